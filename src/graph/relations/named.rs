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

/// A linked list of a file's references for each last name. It is built in one pass, since most files are asked only once.
pub(super) struct ReferencesByName<'v> {
    /// For each of the file's texts, the position of the last reference with that name.
    last: Vec<u32>,
    /// For each reference, the position of the previous one with the same name.
    previous: Vec<u32>,
    /// Imports and files, whose name is only a part of their text, with their positions.
    modules: Vec<(&'v str, u32)>,
}

impl<'v> ReferencesByName<'v> {
    const END: u32 = u32::MAX;

    fn of(facts: &Facts<'v>) -> Self {
        let mut last = vec![Self::END; facts.text_count()];
        let mut previous = vec![Self::END; facts.references.len()];
        let mut modules = Vec::new();
        for (reference, position) in facts.references.iter().zip(0..) {
            if let Some(name) = facts.last_name(reference.target) {
                previous[position as usize] = std::mem::replace(&mut last[name.index()], position);
            } else if let Expression::Import(..) | Expression::File(_) = facts.expression(reference.target) {
                modules.extend(facts.key_name(reference.target).map(|name| (name, position)));
            }
        }
        Self { last, previous, modules }
    }

    fn names(&self, facts: &Facts<'v>) -> impl Iterator<Item = &'v str> {
        let used = (0..self.last.len()).filter(|&text| self.last[text] != Self::END);
        used.map(|text| facts.text(Text::new(text))).chain(self.modules.iter().map(|&(name, _)| name))
    }

    fn positions(&self, facts: &Facts<'v>, name: &str) -> impl Iterator<Item = u32> {
        let link = |position: u32| (position != Self::END).then_some(position);
        let last = facts.find_text(name).and_then(|text| link(self.last[text.index()]));
        let named = std::iter::successors(last, move |&position| link(self.previous[position as usize]));
        named.chain(self.modules.iter().filter(move |(own, _)| *own == name).map(|&(_, position)| position))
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
        let own = references
            .names(facts)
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
