//! Finds the symbols that have no known use, each with the reasons why a use may have gone undetected.
//!
//! Code that a runtime or a framework is known to call is never reported: route handlers, overrides and entry points.

mod caveats;
mod mentions;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use caveats::CaveatFinder;
pub use caveats::{Caveat, Confidence};

use super::{Edge, Graph, Node, Predicate, Resolution, Symbol};
use crate::extract::Role;
use crate::extract::facts::{ExpressionId, Kind};
use crate::extract::semantics::has_modifier;
use crate::git::Reader;
use crate::index::{FileId, Key};
use crate::message::error::Result;

pub struct Unused {
    pub symbol: Symbol,
    pub confidence: Confidence,
    pub caveats: Vec<Caveat>,
}

/// The unused symbols of the non-test code in `files`, most certain first. A type represents its members.
pub fn unused(graph: &Graph<'_>, reader: &Reader, files: &[FileId]) -> Result<Vec<Unused>> {
    let handlers: BTreeSet<Symbol> =
        graph.routes.all().iter().filter_map(|route| route.node()?.symbol()).collect();
    let is_started = |symbol: Symbol| {
        let entry_points = graph.semantics(symbol.file).map_or(&[][..], |rules| rules.entry_points);
        handlers.contains(&symbol) || entry_points.contains(&graph.name(symbol))
    };
    let mut by_name: BTreeMap<&str, BTreeSet<Symbol>> = BTreeMap::new();
    for symbol in files.iter().flat_map(|&file| graph.symbols_in(file)) {
        let serves_route = graph.resolver.owners(symbol).iter().any(|owner| handlers.contains(owner));
        if is_candidate(graph, symbol)
            && !is_started(symbol)
            && !serves_route
            && !is_called_implicitly(graph, symbol)
        {
            by_name.entry(graph.name(symbol)).or_default().insert(symbol);
        }
    }
    let (examiner, mut found) = (CaveatFinder::new(graph, reader)?, Vec::new());
    for (name, mut symbols) in by_name {
        let edges = drop_used(graph, name, &mut symbols);
        symbols.retain(|&symbol| {
            let is_alive = |member| is_started(member) || is_used_outside(graph, member, symbol);
            !is_used_by_alias(graph, symbol)
                && (graph.kind(symbol).is_function()
                    || !graph.resolver.all_members(symbol).into_iter().any(is_alive))
        });
        found.extend(examiner.examine(name, &symbols, &edges)?);
    }
    let sure: BTreeSet<Symbol> = found
        .iter()
        .filter(|unused| unused.confidence != Confidence::Low)
        .map(|unused| unused.symbol)
        .collect();
    found.retain(|unused| holders(graph, unused.symbol).all(|holder| !sure.contains(&holder)));
    found.sort_by_key(|unused| (unused.confidence, unused.symbol));
    Ok(found)
}

/// Fields are left out, since libraries read them to store or show an object. So are modules, which may be loaded by their
/// names, and shell scripts and schemas, whose users are other programs.
fn is_candidate(graph: &Graph<'_>, symbol: Symbol) -> bool {
    let kind = graph.kind(symbol);
    let is_in_module = || holders(graph, symbol).all(|outer| graph.kind(outer) == Kind::Module);
    graph.role(Node::Symbol(symbol)) == Role::Source
        && graph.view.file(symbol.file).format.is_program()
        && graph.view.file(symbol.file).format.manifest().is_none()
        && graph.resolver.first_part(symbol) == symbol
        && !describes_other_code(graph, symbol)
        && (kind.is_function()
            || (kind.is_type() && kind != Kind::Mixin)
            || kind == Kind::Macro
            || (kind.is_variable() && is_in_module()))
}

/// The declarations of TypeScript say what some other code has.
fn describes_other_code(graph: &Graph<'_>, symbol: Symbol) -> bool {
    let is_declaration = |holder| matches!(graph.kind(holder), Kind::Module | Kind::Interface | Kind::Type);
    graph.semantics(symbol.file).is_some_and(|rules| rules.explicit_exports)
        && (graph.view.path(symbol.file).ends_with(".d.ts") || holders(graph, symbol).any(is_declaration))
}

/// A constructor, an operator, or what stands in for a member of another type.
fn is_called_implicitly(graph: &Graph<'_>, symbol: Symbol) -> bool {
    let (name, signature) = (graph.name(symbol), graph.signature(symbol));
    let special = graph.semantics(symbol.file).map_or(&[][..], |rules| rules.special_methods);
    graph.is_constructor(symbol)
        || !name.contains(char::is_alphabetic)
        || name.contains(['[', '('])
        || special.iter().any(|start| name.starts_with(start))
        || has_modifier(signature, &["override", "operator"])
        || graph.definition(symbol).contract != ExpressionId::UNKNOWN
        || graph.relations.is_override(symbol)
}

/// Takes out of `symbols` those that a reference of their name leads to. Gives all such references if any symbol is left.
fn drop_used<'v>(graph: &Graph<'v>, name: &str, symbols: &mut BTreeSet<Symbol>) -> Vec<Edge<'v>> {
    let files = [Key::Referenced, Key::Supertype, Key::Defined]
        .into_iter()
        .flat_map(|key| graph.view.files_with(key, name));
    let mut files = Vec::from_iter(BTreeSet::from_iter(files));
    // Most things are used where they are defined, and the search ends once each has a use.
    files.sort_by_key(|&file| symbols.iter().all(|symbol| symbol.file != file));
    let (names, mut edges) = (BTreeSet::from([name]), Vec::new());
    for file in files {
        if symbols.is_empty() {
            break;
        }
        for edge in graph.relations.edges_naming(file, &names) {
            if let Some(target) =
                edge.target().and_then(Node::symbol).filter(|&target| is_use_of(graph, &edge, target))
            {
                symbols.remove(&target);
            }
            edges.push(edge);
        }
    }
    edges
}

fn is_used_by_alias(graph: &Graph<'_>, symbol: Symbol) -> bool {
    !graph.view.files_with(Key::Aliased, graph.name(symbol)).is_empty()
        && graph
            .relations
            .incoming(Node::Symbol(symbol))
            .edges
            .iter()
            .any(|edge| is_use_of(graph, edge, symbol))
}

fn is_used_outside(graph: &Graph<'_>, member: Symbol, holder: Symbol) -> bool {
    let edges = graph.relations.incoming(Node::Symbol(member)).edges;
    edges
        .iter()
        .any(|edge| edge.is_use() && edge.resolution <= Resolution::Name && is_use_of(graph, edge, holder))
}

/// An import is no use, and neither is anything that a symbol does with itself.
fn is_use_of(graph: &Graph<'_>, edge: &Edge<'_>, target: Symbol) -> bool {
    let is_own = edge
        .subject
        .symbol()
        .is_some_and(|subject| subject == target || holders(graph, subject).any(|holder| holder == target));
    edge.predicate != Predicate::Imports && !is_own
}

/// What a symbol is written in or attached to, innermost first.
fn holders(graph: &Graph<'_>, symbol: Symbol) -> impl Iterator<Item = Symbol> {
    let attached = graph.enclosing(symbol).filter(|&step| graph.is_attached(step));
    attached.flat_map(|step| graph.resolver.owners(step)).chain(graph.enclosing(symbol).skip(1))
}
