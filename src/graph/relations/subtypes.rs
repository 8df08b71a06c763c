//! Finds what inherits from or implements a type, at any depth.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Relations;
use crate::graph::edge::{Edge, Object, Predicate, Resolution};
use crate::graph::symbols::{Node, Symbol};
use crate::index::Key;

pub struct Subtype<'v> {
    /// From it to the supertype through which it was found.
    pub edge: Edge<'v>,
    /// 1 for a direct one.
    pub depth: u32,
    /// The weakest step on the way.
    pub resolution: Resolution,
}

impl<'v> Relations<'v> {
    /// Each once, nearest first.
    pub fn subtypes(&self, of: Symbol) -> Vec<Subtype<'v>> {
        self.subtypes_while(of, |_| true)
    }

    /// Like [`Self::subtypes`], but one that is not wanted is left out, with all that lies below it.
    pub(super) fn subtypes_while(&self, of: Symbol, is_wanted: impl Fn(Symbol) -> bool) -> Vec<Subtype<'v>> {
        let (mut found, mut seen) = (Vec::<Subtype<'v>>::new(), BTreeSet::from([Node::Symbol(of)]));
        let mut expand = |base: Symbol, depth: u32, resolution: Resolution| {
            let mut edges = self.inheritance_of(base);
            edges.retain(|edge| edge.subject.symbol().is_none_or(&is_wanted) && seen.insert(edge.subject));
            Vec::from_iter(edges.into_iter().map(|edge| Subtype {
                edge,
                depth,
                resolution: resolution.max(edge.resolution),
            }))
        };
        found.extend(expand(of, 1, Resolution::Exact));
        let mut next = 0;
        while let Some(&Subtype { edge, depth, resolution }) = found.get(next) {
            next += 1;
            found.extend(
                edge.subject.symbol().into_iter().flat_map(|base| expand(base, depth + 1, resolution)),
            );
        }
        found
    }

    /// The edges from the direct subtypes of `base`, most certain first.
    fn inheritance_of(&self, base: Symbol) -> Vec<Edge<'v>> {
        let mut edges = Vec::new();
        for name in BTreeSet::from_iter(self.names_of(base)) {
            let is_own = |edge: &&Edge<'v>| edge.target() == Some(Node::Symbol(base));
            edges.extend(self.inheritance_naming(name).iter().filter(is_own));
        }
        edges.extend(self.dispatch.implicit_implementers(base).into_iter().map(|implementer| {
            let (object, line) = (Object::Node(Node::Symbol(base)), *self.symbols.lines(implementer).start());
            Edge::new(Node::Symbol(implementer), Predicate::Implements, object, line, Resolution::Possible)
        }));
        self.sort_by_certainty(&mut edges);
        edges
    }

    /// Many types may share a name, and each would resolve all of these again.
    fn inheritance_naming(&self, name: &'v str) -> Rc<[Edge<'v>]> {
        self.inheritance.get(name, || {
            let mut edges = Vec::new();
            for file in self.view.files_with(Key::Supertype, name) {
                let facts = self.symbols.facts(file);
                let clauses =
                    facts.inheritance.iter().filter(|clause| facts.key_name(clause.supertype) == Some(name));
                clauses.for_each(|clause| self.add_inheritance(file, clause, &mut edges));
            }
            edges.into()
        })
    }
}
