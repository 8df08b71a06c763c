//! Follows an import into another source, which publishes the package that it names.

use std::rc::Rc;

use super::Resolver;
use super::values::{Value, Values};
use crate::extract::Role;
use crate::extract::modules::{Import, Naming, Registry};
use crate::graph::symbols::{Node, Symbol};
use crate::index::{FileId, Key};

impl Resolver<'_> {
    /// For a specifier that leads nowhere in the source of `file`. It is a guess unless a manifest asks for the package.
    pub(super) fn published(&self, file: FileId, specifier: &str, naming: Naming) -> Values {
        let Some(registry) = self.registry_naming(file, naming) else {
            return Values::default();
        };
        let import = Import { from: self.view.own_path(file), inside: &[], specifier };
        let Some(wanted) = (registry.wanted)(&self.symbols.project(self.view.source_of(file)), &import)
        else {
            return Values::default();
        };
        let modules = self.publishers.get((registry.tool, wanted.clone()), || {
            let has_packages = |&source: &_| {
                let mut manifests = self.symbols.packages_of(source).iter();
                manifests.any(|&manifest| self.symbols.registry_of(manifest) == Some(registry.tool))
            };
            let found = self.view.sources().filter(has_packages).filter_map(|source| {
                self.node_at(source, (registry.locate)(&self.symbols.project(source), &wanted)?, file)
            });
            Rc::from_iter(found.filter(|module| !self.symbols.packages_holding(module.file()).is_empty()))
        });
        let (modules, is_guess) = self.wanted_of(file, modules.to_vec(), Node::file);
        Values::from_iter(modules.into_iter().map(Value::Node)).guessed_if(is_guess)
    }

    /// Whether the namespaces of `file` go on in other sources, as Java's do.
    pub(super) fn shares_namespaces(&self, file: FileId) -> bool {
        self.registry_naming(file, Naming::Namespace).is_some()
    }

    fn registry_naming(&self, file: FileId, naming: Naming) -> Option<&'static Registry> {
        self.view
            .is_joined()
            .then(|| self.view.file(file).format.registry())?
            .filter(|registry| registry.naming == naming)
    }

    /// The definitions with this full name in other sources, and whether they are a guess.
    pub(super) fn published_as(&self, file: FileId, full: &str) -> (Vec<Symbol>, bool) {
        let mut found = self.defined_in(self.view.files_with(Key::Qualified, full), file, full);
        found.retain(|symbol| self.view.file(symbol.file).role != Role::Test);
        self.wanted_of(file, found, |symbol| symbol.file)
    }

    /// Of what other sources offer, that which a manifest asks for. Failing that, all of it, as a guess.
    fn wanted_of<T: Copy>(
        &self,
        user: FileId,
        mut offered: Vec<T>,
        file_of: impl Fn(T) -> FileId,
    ) -> (Vec<T>, bool) {
        offered.retain(|&one| !self.symbols.share_source(user, file_of(one)));
        let declared =
            Vec::from_iter(offered.iter().copied().filter(|&one| self.symbols.declares(user, file_of(one))));
        if declared.is_empty() { (offered, true) } else { (declared, false) }
    }
}
