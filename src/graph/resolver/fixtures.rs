//! Finds the function that a test runner calls to fill a parameter of a test.

use super::Resolver;
use super::values::{LookupKind, Value, Values};
use crate::extract::facts::{DefinitionFlags, FIXTURE_PLUGINS, Scope};
use crate::git::path;
use crate::graph::symbols::Node;
use crate::index::FileId;

impl Resolver<'_> {
    /// The nearest one: of the class, of the module, or of a shared file in a folder above, or of a plugin. One that asks for its own
    /// name gets the next.
    pub(super) fn fixture(&self, file: FileId, user: Scope, name: &str) -> Values {
        let user = Node::of_scope(file, user).symbol();
        let is_fixture = |value: Value| {
            value.symbol().is_some_and(|found| {
                Some(found) != user && self.symbols.definition(found).traits.has(DefinitionFlags::FIXTURE)
            })
        };
        let classes = user.into_iter().flat_map(|user| self.owners(user));
        let of_classes = classes.map(|class| self.type_member(class, false, name, LookupKind::Callable));
        let shared = self.symbols.semantics(file).and_then(|rules| rules.fixture_file).unwrap_or_default();
        let above =
            self.view.ancestors(file).filter_map(|folder| self.view.find(&path::join(folder, shared)));
        let plugins =
            || {
                let modules = self.registered(file, FIXTURE_PLUGINS, LookupKind::Qualifier);
                Vec::from_iter(modules.iter().filter_map(|value| {
                    if let Value::Node(module) = value { Some(module.file()) } else { None }
                }))
            };
        let of_modules = [file]
            .into_iter()
            .chain(above)
            .chain(std::iter::once_with(plugins).flatten())
            .map(|module| self.visible(Node::File(module), name, LookupKind::Callable));
        of_classes
            .chain(of_modules)
            .map(|found| found.filter(is_fixture))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }
}
