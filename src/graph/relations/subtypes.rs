//! Finds what inherits from or implements a type, at any depth.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Relations;
use crate::graph::edge::{Basis, Edge, Object, Predicate};
use crate::graph::symbols::{Node, Symbol};
use crate::index::Key;

pub struct Subtype<'v> {
    /// From it to the supertype through which it was found.
    pub edge: Edge<'v>,
    /// 1 for a direct one.
    pub depth: u32,
    /// The weakest step on the way.
    pub basis: Basis,
}

impl<'v> Relations<'v> {
    /// Each once, nearest first.
    pub fn subtypes(&self, of: Symbol) -> Vec<Subtype<'v>> {
        self.subtypes_while(of, |_| true)
    }

    /// Like [`Self::subtypes`], but one that is not wanted is left out, with all that lies below it.
    pub(super) fn subtypes_while(&self, of: Symbol, is_wanted: impl Fn(Symbol) -> bool) -> Vec<Subtype<'v>> {
        let (mut found, mut seen) = (Vec::<Subtype<'v>>::new(), BTreeSet::from([Node::Symbol(of)]));
        let mut expand = |base: Symbol, depth: u32, basis: Basis| {
            let mut edges = self.heritage_of(base);
            edges.retain(|edge| edge.subject.symbol().is_none_or(&is_wanted) && seen.insert(edge.subject));
            Vec::from_iter(edges.into_iter().map(|edge| Subtype {
                edge,
                depth,
                basis: basis.max(edge.basis),
            }))
        };
        found.extend(expand(of, 1, Basis::Exact));
        let mut next = 0;
        while let Some(&Subtype { edge, depth, basis }) = found.get(next) {
            next += 1;
            found.extend(edge.subject.symbol().into_iter().flat_map(|base| expand(base, depth + 1, basis)));
        }
        found
    }

    /// The edges from the direct subtypes of `base`, most certain first.
    fn heritage_of(&self, base: Symbol) -> Vec<Edge<'v>> {
        let mut edges = Vec::new();
        for name in BTreeSet::from_iter(self.names_of(base)) {
            let is_own = |edge: &&Edge<'v>| edge.target() == Some(Node::Symbol(base));
            edges.extend(self.heritage_naming(name).iter().filter(is_own));
        }
        edges.extend(self.dispatch.implicit_implementers(base).into_iter().map(|implementer| {
            let (object, line) = (Object::Node(Node::Symbol(base)), *self.symbols.lines(implementer).start());
            Edge::new(Node::Symbol(implementer), Predicate::Implements, object, line, Basis::Possible)
        }));
        self.sort_surest_first(&mut edges);
        edges
    }

    /// Many types may share a name, and each would resolve all of these again.
    fn heritage_naming(&self, name: &'v str) -> Rc<[Edge<'v>]> {
        self.heritage.get(name, || {
            let mut edges = Vec::new();
            for file in self.view.files_with(Key::Supertype, name) {
                let facts = self.symbols.facts(file);
                let clauses =
                    facts.heritage.iter().filter(|clause| facts.key_name(clause.supertype) == Some(name));
                clauses.for_each(|clause| self.add_heritage(file, clause, &mut edges));
            }
            edges.into()
        })
    }
}
