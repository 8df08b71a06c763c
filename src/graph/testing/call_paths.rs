//! Finds the call paths from some code to a node, including the calls that a language or a test runner makes
//! implicitly.

use super::Tests;
use crate::graph::edge::{Edge, Predicate, Resolution};
use crate::graph::relations::Incoming;
use crate::graph::search_limits::SearchLimits;
use crate::graph::symbols::{Node, Symbol};
use std::collections::BTreeSet;

use crate::extract::Role;
use crate::extract::facts::{DefinitionFlags, ExpressionId, Kind};
use crate::git::path;

/// The way from one node to the start of a search.
#[derive(Clone)]
pub(super) struct CallPath {
    pub node: Node,
    /// The next node on the way, and how it is reached.
    pub toward: Node,
    pub link: Link,
    pub depth: u32,
    /// The weakest step.
    pub resolution: Resolution,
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

impl CallPath {
    fn extended(&self, node: Node, toward: Node, link: Link, resolution: Resolution) -> Self {
        let doubt = match resolution {
            Resolution::Exact => 0,
            Resolution::Possible | Resolution::Name => 1,
            _ => 4,
        };
        let cost = self.cost + doubt + [2, 3, 5][link as usize];
        Self {
            node,
            toward,
            link,
            depth: self.depth + 1,
            resolution: self.resolution.max(resolution),
            cost,
            entry: self.entry,
        }
    }

    fn along(&self, edge: &Edge<'_>) -> Self {
        let link = if edge.predicate == Predicate::Calls { Link::Call } else { Link::Use };
        self.extended(edge.subject, edge.target().unwrap_or(self.node), link, edge.resolution)
    }
}

impl<'v> Tests<'v> {
    pub(super) fn first_paths(
        &self,
        start: Node,
        direct: &Incoming<'v>,
        limits: &SearchLimits,
        seen: &mut BTreeSet<Node>,
    ) -> Vec<CallPath> {
        let mut edges = direct.edges.clone();
        // A class is tested through its methods too.
        if let Some(class) = start.symbol().filter(|&symbol| self.symbols.kind(symbol).is_type()) {
            let members =
                self.resolver.all_members(class).into_iter().take(limits.followed).map(Node::Symbol);
            let uses = self.uses_of_each(members, limits).flatten();
            edges.extend(uses.filter(|edge| edge.resolution <= Resolution::Possible));
        }
        let origin = CallPath {
            node: start,
            toward: start,
            link: Link::Call,
            depth: 0,
            resolution: Resolution::Exact,
            cost: 0,
            entry: None,
        };
        self.cheapest(self.onward(&origin, &edges, limits), seen)
    }

    pub(super) fn next_paths(
        &self,
        level: &[CallPath],
        limits: &SearchLimits,
        seen: &mut BTreeSet<Node>,
    ) -> Vec<CallPath> {
        let leads_on = |call_path: &&CallPath| {
            call_path.resolution < Resolution::CommonName
                && call_path.node.symbol().is_some_and(|symbol| !self.symbols.is_test(symbol))
        };
        let followed = level.iter().filter(leads_on).take(limits.followed);
        let uses = self.uses_of_each(followed.clone().map(|call_path| call_path.node), limits);
        let call_paths =
            followed.zip(uses).flat_map(|(call_path, uses)| self.onward(call_path, &uses, limits));
        self.cheapest(call_paths.collect(), seen)
    }

    fn uses_of_each(
        &self,
        nodes: impl Iterator<Item = Node>,
        limits: &SearchLimits,
    ) -> impl Iterator<Item = Vec<Edge<'v>>> {
        self.relations.incoming_of_each(nodes, |files| files.truncate(limits.files)).map(|uses| uses.edges)
    }

    /// The best way from each node that has none yet, best first.
    fn cheapest(&self, mut call_paths: Vec<CallPath>, seen: &mut BTreeSet<Node>) -> Vec<CallPath> {
        call_paths.sort_by_cached_key(|call_path| {
            (
                call_path.resolution >= Resolution::CommonName,
                call_path.cost,
                self.symbols.role(call_path.node) != Role::Source,
                call_path.node.file(),
            )
        });
        call_paths.retain(|call_path| seen.insert(call_path.node));
        call_paths
    }

    fn onward(&self, call_path: &CallPath, edges: &[Edge<'v>], limits: &SearchLimits) -> Vec<CallPath> {
        // A test's own request is listed under its route, and one by product code is usually mocked in tests.
        let is_helper = |node| self.symbols.role(node) == Role::Test && self.around(node).is_none();
        let leads_on = |edge: &&Edge<'v>| {
            edge.is_use() && (edge.predicate != Predicate::Requests || is_helper(edge.subject))
        };
        let mut next: Vec<CallPath> =
            edges.iter().filter(leads_on).map(|edge| call_path.along(edge)).collect();
        let Some(symbol) = call_path.node.symbol() else { return next };
        let implicit =
            |node, resolution| call_path.extended(node, call_path.node, Link::Implicit, resolution);
        if self.symbols.definition(symbol).traits.has(DefinitionFlags::AUTOMATIC) {
            let tests = self.tests_served_by(symbol).take(limits.enough);
            next.extend(tests.map(|test| implicit(Node::Symbol(test), Resolution::Exact)));
        } else if limits.farthest > limits.depth && self.is_called_implicitly(symbol, &next) {
            let owners = self
                .resolver
                .owners(symbol)
                .into_iter()
                .map(|owner| implicit(Node::Symbol(owner), Resolution::Possible));
            next.extend(
                owners.map(|owner| CallPath { entry: call_path.entry.or(Some(call_path.node)), ..owner }),
            );
        }
        next
    }

    /// An operator, or a method that may stand in for one of a type from outside the repository.
    fn is_called_implicitly(&self, method: Symbol, users: &[CallPath]) -> bool {
        let name = self.symbols.name(method);
        let is_method = matches!(self.symbols.kind(method), Kind::Method | Kind::Property)
            && !self.symbols.is_constructor(method);
        let is_special = self
            .symbols
            .semantics(method.file)
            .is_some_and(|rules| rules.special_methods.iter().any(|start| name.starts_with(start)));
        let serves_outside = || {
            (self.symbols.definition(method).contract != ExpressionId::UNKNOWN
                && self.resolver.implemented_traits(method).next().is_none())
                || self.resolver.owners(method).iter().any(|&owner| self.resolver.has_unknown_base(owner))
        };
        is_method
            && self.symbols.role(Node::Symbol(method)) != Role::Test
            && (is_special
                || (users.iter().all(|user| user.resolution > Resolution::Possible) && serves_outside()))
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
