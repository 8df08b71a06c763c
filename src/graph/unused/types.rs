//! Uses a type's hierarchy to decide who may call its members.

use crate::graph::{Graph, Node, Object, Predicate, Symbol};

/// Subtypes of one type that are looked at.
const MAX_SUBTYPES: usize = 50;

/// A type, with the types above and below it and those above these.
pub struct TypeHierarchy {
    /// Whether it inherits or implements anything.
    pub has_supertype: bool,
    /// Whether one of them has a supertype from outside the repository.
    pub reaches_outside: bool,
    /// Whether any code of the repository makes one of them.
    pub is_instantiated: bool,
    /// The other bases of its subtypes, whose members its own may override there.
    sibling_bases: Vec<Symbol>,
}

impl TypeHierarchy {
    pub fn of(graph: &Graph<'_>, class: Symbol) -> Self {
        let subclasses =
            graph.relations.subtypes(class).into_iter().filter_map(|subclass| subclass.edge.subject.symbol());
        let own: Vec<Symbol> = [class].into_iter().chain(subclasses.take(MAX_SUBTYPES)).collect();
        let above = |&symbol: &Symbol| {
            Vec::from_iter(graph.resolver.ancestors(symbol).iter().filter_map(|ancestor| ancestor.known()))
        };
        let sibling_bases: Vec<Symbol> =
            own.iter().flat_map(above).filter(|base| !own.contains(base)).collect();
        let clauses = |symbol: Symbol| {
            graph
                .relations
                .outgoing(Node::Symbol(symbol))
                .into_iter()
                .filter(|edge| matches!(edge.predicate, Predicate::Inherits | Predicate::Implements))
        };
        let has_outside_base = |&symbol: &Symbol| {
            let inert = graph.semantics(symbol.file).map_or(&[][..], |rules| rules.inert_bases);
            let is_notable = |name: &str| {
                !inert.contains(
                    &name.split(['[', '<']).next().and_then(|name| name.rsplit('.').next()).unwrap_or(name),
                )
            };
            clauses(symbol).any(|edge| matches!(edge.object, Object::Name(name) if is_notable(name)))
        };
        let is_made = |&symbol: &Symbol| {
            let uses = graph
                .relations
                .incoming_from(Node::Symbol(symbol), |files| files.truncate(MAX_SUBTYPES))
                .edges;
            uses.iter().any(|edge| edge.predicate == Predicate::Calls)
        };
        Self {
            has_supertype: clauses(class).next().is_some(),
            reaches_outside: own.iter().chain(&sibling_bases).any(has_outside_base),
            is_instantiated: own.iter().any(is_made),
            sibling_bases,
        }
    }

    /// As the method of a mixin does.
    pub fn overrides(&self, graph: &Graph<'_>, name: &str) -> bool {
        self.sibling_bases.iter().any(|&base| !graph.resolver.own_members(base, name).is_empty())
    }
}
