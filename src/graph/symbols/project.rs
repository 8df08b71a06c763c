//! Answers what a language's import rules ask about the tree of one source.

use super::Symbols;
use crate::extract::Role;
use crate::extract::facts::{Facts, PACKAGE_SETTING, bare_stem};
use crate::extract::modules::Project;
use crate::git::path;
use crate::index::{Key, SourceId, TreeView};

/// It takes and gives paths as that source has them alone.
pub struct SourceProject<'s, 'v> {
    symbols: &'s Symbols<'v>,
    source: SourceId,
    tree: &'v TreeView,
}

impl<'v> Symbols<'v> {
    pub fn project(&self, source: SourceId) -> SourceProject<'_, 'v> {
        SourceProject { symbols: self, source, tree: self.view.tree(source) }
    }
}

impl SourceProject<'_, '_> {
    fn paths_with(&self, key: Key, name: &str) -> Vec<&str> {
        self.tree.files_with(key, name).into_iter().map(|file| self.tree.path(file)).collect()
    }
}

impl Project for SourceProject<'_, '_> {
    fn has_file(&self, path: &str) -> bool {
        self.tree.find(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.tree.files_below(path).next().is_some()
    }

    fn is_test(&self, path: &str) -> bool {
        Role::of(path) == Role::Test
    }

    fn is_vendored(&self, path: &str) -> bool {
        Role::of(path) == Role::Vendored
    }

    fn find_in(&self, folder: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<&str> {
        self.tree
            .files_below(folder)
            .map(|file| self.tree.path(file))
            .find(|file| path::parent(file) == folder && is_wanted(file))
    }

    fn facts(&self, path: &str) -> Option<Facts<'_>> {
        self.tree.find(path).map(|file| *self.symbols.facts(self.symbols.view.joined_id(self.source, file)))
    }

    fn files_named(&self, folder: &str, name: &str) -> Vec<&str> {
        self.paths_with(Key::Located, &format!("{folder}/{name}"))
    }

    fn files_with_stem(&self, path: &str) -> Vec<&str> {
        self.paths_with(Key::Stem, bare_stem(path))
    }

    fn manifests_of(&self, name: &str, file_name: &str) -> Vec<&str> {
        let mut manifests = self.paths_with(Key::Package, name);
        manifests.retain(|manifest| !name.is_empty() && path::file_name(manifest) == file_name);
        manifests
    }

    fn packages(&self) -> Vec<(&str, &str)> {
        let named = |&manifest| {
            Some((
                self.symbols.view.own_path(manifest),
                self.symbols.facts(manifest).setting(PACKAGE_SETTING)?,
            ))
        };
        self.symbols.packages_of(self.source).iter().filter_map(named).collect()
    }
}
