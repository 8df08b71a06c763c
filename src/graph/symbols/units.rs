//! The units that a build is made of, such as Maven's modules. Two of them may each define the same name.

use std::collections::BTreeSet;

use super::{Symbol, Symbols};
use crate::git::path;
use crate::index::{FileId, Key};

impl<'v> Symbols<'v> {
    /// Of definitions of one name, those of the unit of `user`. Failing that, those of the units nearest among its dependencies.
    pub fn keep_visible(&self, user: FileId, found: &mut Vec<Symbol>) {
        if found.iter().all(|symbol| symbol.file == found[0].file) {
            return;
        }
        let units = Vec::from_iter(found.iter().map(|symbol| self.unit_of(symbol.file)));
        let mut level =
            Vec::from_iter(self.unit_of(user).filter(|_| units.iter().any(|unit| *unit != units[0])));
        let mut seen = BTreeSet::from_iter(level.iter().copied());
        while !level.is_empty() {
            let is_near = |unit: &Option<&str>| unit.is_some_and(|unit| level.contains(&unit));
            if units.iter().any(is_near) {
                let mut kept = units.iter().map(is_near);
                return found.retain(|_| kept.next() == Some(true));
            }
            let manifests = level.iter().flat_map(|folder| self.view.manifests_in(folder));
            let needed = manifests.flat_map(|manifest| self.facts(manifest).dependencies());
            let folders = needed
                .flat_map(|name| self.view.files_in_same_source(user, Key::Package, name))
                .map(|manifest| path::parent(self.view.path(manifest)));
            level = folders.filter(|folder| seen.insert(folder)).collect();
        }
    }

    /// Its folder.
    pub fn unit_of(&self, file: FileId) -> Option<&'v str> {
        self.units.get(file, || self.find_unit(file))
    }

    fn find_unit(&self, file: FileId) -> Option<&'v str> {
        let (modules, source) = (self.language(file)?.modules, self.view.source_of(file));
        let is_its_tool = |manifest: FileId| {
            modules
                .manifests
                .iter()
                .any(|kind| kind.tool.is_some() && kind.tool == self.view.file(manifest).format.tool())
        };
        let is_unit = |folder: &&str| {
            self.is_unit.get((source, std::ptr::from_ref(modules).addr()), folder, || {
                (modules.is_unit)(&self.project(source), self.view.split(folder).1)
                    || self.view.manifests_in(folder).into_iter().any(is_its_tool)
            })
        };
        self.view.ancestors(file).find(is_unit)
    }
}
