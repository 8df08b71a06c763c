//! Finds the references of a file that end in a name, and resolves them once in a request.
//!
//! A walk over the callers of callers comes back to the same files, and to the same common names, many times.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::Relations;
use crate::extract::facts::{Expression, Facts, Reference, Text};
use crate::graph::edge::Edge;
use crate::index::FileId;

/// A constructor has the names of all its subclasses. With more than this many, it is quicker to go through a file's own
/// names than to look each of these up in it.
const MANY_NAMES: usize = 64;
/// For fewer files, a second thread costs more than it saves.
const MANY_FILES: usize = 150;

pub(super) struct ReferencesByName<'v> {
    /// Each last name with the position of its reference, in order.
    names: Vec<(Text, u32)>,
    /// The same for imports and files, whose name is only a part of their text.
    modules: Vec<(&'v str, u32)>,
}

impl<'v> ReferencesByName<'v> {
    fn of(facts: &Facts<'v>) -> Self {
        let mut names = Vec::with_capacity(facts.references.len());
        let mut modules = Vec::new();
        for (reference, position) in facts.references.iter().zip(0..) {
            match facts.last_name(reference.target) {
                Some(name) => names.push((name, position)),
                None if matches!(
                    facts.expression(reference.target),
                    Expression::Import(..) | Expression::File(_)
                ) =>
                {
                    modules.extend(facts.key_name(reference.target).map(|name| (name, position)));
                }
                None => {}
            }
        }
        names.sort_unstable();
        Self { names, modules }
    }

    fn positions(&self, facts: &Facts<'v>, name: &str) -> impl Iterator<Item = u32> {
        let text = facts.find_text(name);
        let start = self.names.partition_point(|&(own, _)| Some(own) < text);
        let names = self.names[start..].iter().take_while(move |&&(own, _)| Some(own) == text);
        let modules = self.modules.iter().filter(move |(own, _)| *own == name);
        names.map(|&(_, position)| position).chain(modules.map(|&(_, position)| position))
    }
}

impl<'v> Relations<'v> {
    /// The edges in `file` whose target is written with one of `names`.
    pub fn edges_naming(&self, file: FileId, names: &BTreeSet<&str>) -> Vec<Edge<'v>> {
        self.names_in(file, names)
            .into_iter()
            .flat_map(|name| self.edges_named(file, name).to_vec())
            .collect()
    }

    /// Those of `names` that are worth looking up in `file`.
    pub(super) fn names_in<'n>(
        &self,
        file: FileId,
        names: &'n BTreeSet<impl Borrow<str> + Ord>,
    ) -> Vec<&'n str> {
        if names.len() <= MANY_NAMES {
            return names.iter().map(Borrow::borrow).collect();
        }
        let facts = self.symbols.facts(file);
        let references = self.references_by_name(file);
        let used = references.names.chunk_by(|one, other| one.0 == other.0).map(|run| facts.text(run[0].0));
        let own = used
            .chain(references.modules.iter().map(|&(name, _)| name))
            .chain(facts.inheritance.iter().filter_map(|clause| facts.key_name(clause.supertype)))
            .chain(self.symbols.symbols_in(file).map(|symbol| self.symbols.name(symbol)));
        BTreeSet::from_iter(own.filter_map(|name| names.get(name).map(Borrow::borrow))).into_iter().collect()
    }

    /// Resolves ahead what several searches will need, on all cores if that is much. Each is a file with the names to look for.
    pub(super) fn resolve_ahead(&self, mut wanted: Vec<(FileId, &BTreeSet<Cow<'v, str>>)>) {
        if wanted.len() < MANY_FILES {
            return;
        }
        wanted.retain(|(file, names)| {
            names.len() > MANY_NAMES || !names.iter().all(|name| self.named_edges.has(*file, name))
        });
        wanted.sort_by_key(|(file, _)| *file);
        let by_file = Vec::from_iter(wanted.chunk_by(|one, other| one.0 == other.0));
        if by_file.len() < MANY_FILES {
            return;
        }
        let resolved = self.on_all_cores(&by_file, |relations, searches| {
            let file = searches[0].0;
            let names =
                BTreeSet::from_iter(searches.iter().flat_map(|(_, names)| relations.names_in(file, names)));
            Vec::from_iter(names.into_iter().map(|name| (file, name, relations.edges_named(file, name))))
        });
        for (file, name, edges) in resolved.into_iter().flatten() {
            self.named_edges.get(file, name, || edges);
        }
    }

    pub(super) fn edges_named(&self, file: FileId, name: &str) -> Arc<[Edge<'v>]> {
        self.named_edges.get(file, name, || {
            let facts = self.symbols.facts(file);
            let mut edges = Vec::new();
            for reference in self.references_named(file, &[name]) {
                self.add_reference(file, reference, &mut edges);
            }
            let clauses =
                facts.inheritance.iter().filter(|clause| facts.key_name(clause.supertype) == Some(name));
            clauses.for_each(|clause| self.add_inheritance(file, clause, &mut edges));
            self.symbols.symbols_named(file, name).for_each(|method| self.add_overrides(method, &mut edges));
            edges.into()
        })
    }

    /// In source order.
    pub(super) fn references_named(&self, file: FileId, names: &[&str]) -> Vec<&'v Reference> {
        let facts = self.symbols.facts(file);
        let references = self.references_by_name(file);
        let mut positions = Vec::from_iter(names.iter().flat_map(|name| references.positions(facts, name)));
        positions.sort_unstable();
        positions.into_iter().map(|position| &facts.references[position as usize]).collect()
    }

    fn references_by_name(&self, file: FileId) -> Rc<ReferencesByName<'v>> {
        self.by_name.get(file, || Rc::new(ReferencesByName::of(self.symbols.facts(file))))
    }
}
