//! Finds the call paths from some code to a node, including the calls that a language or a test runner makes
//! implicitly.

use super::Tests;
use crate::graph::edge::{Basis, Edge, Predicate};
use crate::graph::effort::Effort;
use crate::graph::relations::Incoming;
use crate::graph::symbols::{Node, Symbol};
use std::collections::BTreeSet;

use crate::extract::Role;
use crate::extract::facts::{ExpressionId, Kind, Traits};
use crate::git::path;

/// The way from one node to the start of a search.
#[derive(Clone)]
pub(super) struct Trail {
    pub node: Node,
    /// The next node on the way, and how it is reached.
    pub toward: Node,
    pub link: Link,
    pub depth: u32,
    /// The weakest step.
    pub basis: Basis,
    /// Grows with each step, and more with a doubtful one.
    pub cost: u32,
    /// A method on the way that no code of the repository is seen to call.
    pub entry: Option<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    Call,
    Use,
    Implicit,
}

impl Trail {
    fn extended(&self, node: Node, toward: Node, link: Link, basis: Basis) -> Self {
        let doubt = match basis {
            Basis::Exact => 0,
            Basis::Possible | Basis::Name => 1,
            _ => 4,
        };
        let cost = self.cost + doubt + [2, 3, 5][link as usize];
        Self {
            node,
            toward,
            link,
            depth: self.depth + 1,
            basis: self.basis.max(basis),
            cost,
            entry: self.entry,
        }
    }

    fn along(&self, edge: &Edge<'_>) -> Self {
        let link = if edge.predicate == Predicate::Calls { Link::Call } else { Link::Use };
        self.extended(edge.subject, edge.target().unwrap_or(self.node), link, edge.basis)
    }
}

impl<'v> Tests<'v> {
    pub(super) fn first_trails(
        &self,
        start: Node,
        direct: &Incoming<'v>,
        effort: &Effort,
        seen: &mut BTreeSet<Node>,
    ) -> Vec<Trail> {
        let mut edges = direct.edges.clone();
        // A class is tested through its methods too.
        if let Some(class) = start.symbol().filter(|&symbol| self.symbols.kind(symbol).is_type()) {
            let members =
                self.resolver.all_members(class).into_iter().take(effort.followed).map(Node::Symbol);
            let uses = self.uses_of_each(members, effort).flatten();
            edges.extend(uses.filter(|edge| edge.basis <= Basis::Possible));
        }
        let origin = Trail {
            node: start,
            toward: start,
            link: Link::Call,
            depth: 0,
            basis: Basis::Exact,
            cost: 0,
            entry: None,
        };
        self.cheapest(self.onward(&origin, &edges, effort), seen)
    }

    pub(super) fn next_trails(
        &self,
        level: &[Trail],
        effort: &Effort,
        seen: &mut BTreeSet<Node>,
    ) -> Vec<Trail> {
        let leads_on = |trail: &&Trail| {
            trail.basis < Basis::CommonName
                && trail.node.symbol().is_some_and(|symbol| !self.symbols.is_test(symbol))
        };
        let followed = level.iter().filter(leads_on).take(effort.followed);
        let uses = self.uses_of_each(followed.clone().map(|trail| trail.node), effort);
        let trails = followed.zip(uses).flat_map(|(trail, uses)| self.onward(trail, &uses, effort));
        self.cheapest(trails.collect(), seen)
    }

    fn uses_of_each(
        &self,
        nodes: impl Iterator<Item = Node>,
        effort: &Effort,
    ) -> impl Iterator<Item = Vec<Edge<'v>>> {
        self.relations.incoming_of_each(nodes, |files| files.truncate(effort.files)).map(|uses| uses.edges)
    }

    /// The best way from each node that has none yet, best first.
    fn cheapest(&self, mut trails: Vec<Trail>, seen: &mut BTreeSet<Node>) -> Vec<Trail> {
        trails.sort_by_cached_key(|trail| {
            (
                trail.basis >= Basis::CommonName,
                trail.cost,
                self.symbols.role(trail.node) != Role::Source,
                trail.node.file(),
            )
        });
        trails.retain(|trail| seen.insert(trail.node));
        trails
    }

    fn onward(&self, trail: &Trail, edges: &[Edge<'v>], effort: &Effort) -> Vec<Trail> {
        // A test's own request is listed under its route, and one by product code is usually mocked in tests.
        let is_helper = |node| self.symbols.role(node) == Role::Test && self.around(node).is_none();
        let leads_on = |edge: &&Edge<'v>| {
            edge.is_use() && (edge.predicate != Predicate::Requests || is_helper(edge.subject))
        };
        let mut next: Vec<Trail> = edges.iter().filter(leads_on).map(|edge| trail.along(edge)).collect();
        let Some(symbol) = trail.node.symbol() else { return next };
        let implicit = |node, basis| trail.extended(node, trail.node, Link::Implicit, basis);
        if self.symbols.definition(symbol).traits.has(Traits::AUTOMATIC) {
            let tests = self.tests_served_by(symbol).take(effort.enough);
            next.extend(tests.map(|test| implicit(Node::Symbol(test), Basis::Exact)));
        } else if effort.farthest > effort.depth && self.is_called_implicitly(symbol, &next) {
            let owners = self
                .resolver
                .owners(symbol)
                .into_iter()
                .map(|owner| implicit(Node::Symbol(owner), Basis::Possible));
            next.extend(owners.map(|owner| Trail { entry: trail.entry.or(Some(trail.node)), ..owner }));
        }
        next
    }

    /// An operator, or a method that may stand in for one of a type from outside the repository.
    fn is_called_implicitly(&self, method: Symbol, users: &[Trail]) -> bool {
        let name = self.symbols.name(method);
        let is_method = matches!(self.symbols.kind(method), Kind::Method | Kind::Property)
            && !self.symbols.is_constructor(method);
        let is_special = self
            .symbols
            .semantics(method.file)
            .is_some_and(|rules| rules.special_methods.iter().any(|start| name.starts_with(start)));
        let serves_outside = || {
            (self.symbols.definition(method).contract != ExpressionId::UNKNOWN
                && self.resolver.contracts(method).next().is_none())
                || self.resolver.owners(method).iter().any(|&owner| self.resolver.has_unknown_base(owner))
        };
        is_method
            && self.symbols.role(Node::Symbol(method)) != Role::Test
            && (is_special || (users.iter().all(|user| user.basis > Basis::Possible) && serves_outside()))
    }

    /// The tests that a fixture runs for without being asked: those of its class, its file or its folder.
    fn tests_served_by(&self, fixture: Symbol) -> impl Iterator<Item = Symbol> {
        let file_path = self.view.path(fixture.file);
        let is_shared = self.symbols.semantics(fixture.file).and_then(|rules| rules.fixture_file)
            == Some(path::file_name(file_path));
        let files: Vec<_> = if is_shared {
            self.view.files_below(path::parent(file_path)).collect()
        } else {
            vec![fixture.file]
        };
        let class = self.symbols.enclosing(fixture).nth(1);
        files.into_iter().flat_map(|file| self.symbols.symbols_in(file)).filter(move |&test| {
            self.symbols.is_test(test)
                && class.is_none_or(|class| self.symbols.enclosing(test).any(|outer| outer == class))
        })
    }
}
