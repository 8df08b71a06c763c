//! Detects code that a library or a framework may use by convention, because of its shape or its location.

use std::collections::BTreeSet;

use super::CaveatFinder;
use crate::extract::facts::{DefinitionFlags, Kind, Reference, Usage};
use crate::extract::lines::Lines;
use crate::extract::semantics::{Overloads, has_modifier};
use crate::extract::words;
use crate::git::path;
use crate::graph::resolver::MAIN_EXPORT;
use crate::graph::{Graph, Node, Resolution, Symbol};
use crate::index::FileId;

impl CaveatFinder<'_, '_> {
    pub(super) fn convention(
        &self,
        symbol: Symbol,
        text: &Lines,
        owner: Option<Symbol>,
        is_public: bool,
    ) -> Option<&'static str> {
        let (graph, rules) = (self.graph, self.graph.semantics(symbol.file)?);
        let is_member = matches!(graph.kind(symbol), Kind::Method | Kind::Property);
        let has_modules = rules.has_modules();
        let is_extension = |member: Symbol| graph.definition(member).traits.has(DefinitionFlags::EXTENSION);
        let (is_variable, own_text) = (graph.kind(symbol).is_variable(), text.get(&graph.lines(symbol)));
        let is_own_call = |reference: &Reference| {
            reference.usage == Usage::Call && graph.lines(symbol).contains(&reference.line.get())
        };
        match () {
            () if is_member && owner.is_none() => Some("its object may be passed to a library"),
            () if graph.kind(symbol).is_interface() && text.as_str().contains("declare global") => {
                Some("it may add to a global type")
            }
            () if is_variable && graph.facts(symbol.file).references.iter().any(is_own_call) => {
                Some("its value comes from a call, which may register it or do other work")
            }
            () if graph.kind(symbol) == Kind::Constant
                && (!own_text.contains('=') || own_text.contains("iota")) =>
            {
                Some("it is one of a numbered series, and the values of those after it depend on it")
            }
            () if graph.members(symbol).any(is_extension) => {
                Some("its extension methods are called without its name")
            }
            () if !is_public => None,
            () if is_default_export(graph, symbol) => {
                Some("it is its file's default export, which an `import()` may load")
            }
            () if is_variable && has_modules && is_settings(graph.view.path(symbol.file)) => {
                Some("a framework may read it as a setting")
            }
            () if is_duck_typed(graph, symbol)
                && owner.is_some_and(|owner| !self.family(owner).is_instantiated) =>
            {
                Some("nothing in this repository instantiates its class, so a framework may")
            }
            () if is_member && rules.structural_interfaces => Some("it may implement an external interface"),
            () if is_member && rules.namespaces.is_some() && is_accessor(graph, symbol) => {
                Some("a serializer or a template may use it as a property")
            }
            () if !is_member && has_modules && !self.is_imported(symbol.file) => {
                Some("nothing imports its file, which a framework may load by its path")
            }
            () => None,
        }
    }

    /// An importer has the name of the file, or of the folder that it stands for.
    fn is_imported(&self, file: FileId) -> bool {
        self.is_imported.get(file, || {
            let (graph, own) = (self.graph, self.graph.view.path(file));
            let stem = path::stem_and_extension(own).0;
            let is_folder =
                graph.language(file).is_some_and(|language| language.modules.folder_stems.contains(&stem));
            let term = words::terms(if is_folder { path::file_name(path::parent(own)) } else { stem }).pop();
            let naming = term.map(|term| {
                BTreeSet::from_iter(graph.view.postings(&term).into_iter().map(|posting| posting.file))
            });
            let choose = |files: &mut Vec<FileId>| {
                files.retain(|other| naming.as_ref().is_none_or(|naming| naming.contains(other)));
            };
            graph
                .relations
                .incoming_from(Node::File(file), choose)
                .edges
                .iter()
                .any(|edge| edge.resolution <= Resolution::Possible)
        })
    }
}

/// Whether any object that has a method of its name may be the one that a call is meant for.
pub(super) fn is_duck_typed(graph: &Graph<'_>, symbol: Symbol) -> bool {
    let is_static = graph.definition(symbol).traits.has(DefinitionFlags::STATIC)
        || has_modifier(graph.signature(symbol), &["static"]);
    matches!(graph.kind(symbol), Kind::Method | Kind::Property)
        && !is_static
        && graph.semantics(symbol.file).is_some_and(|rules| {
            rules.virtual_methods && rules.namespaces.is_none_or(|spaces| spaces.overloads == Overloads::None)
        })
}

fn is_default_export(graph: &Graph<'_>, symbol: Symbol) -> bool {
    let (facts, name) = (graph.facts(symbol.file), graph.name(symbol));
    facts.bindings_named(MAIN_EXPORT).iter().any(|export| facts.key_name(export.value) == Some(name))
}

fn is_settings(path: &str) -> bool {
    path.split(['/', '.', '_']).any(|word| ["settings", "config", "conf", "configuration"].contains(&word))
}

pub(super) fn is_accessor(graph: &Graph<'_>, symbol: Symbol) -> bool {
    let starts = |start: &&str| {
        graph.name(symbol).strip_prefix(*start).is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    graph.kind(symbol) == Kind::Property
        || graph.name(symbol).ends_with('=')
        || ["get", "set", "is"].iter().any(starts)
}
