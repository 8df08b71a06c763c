//! Finds the graph neighbours of a match: its users, what it uses, and the routes and tests that reach it.

use std::collections::BTreeSet;

use crate::context::records::CallerCount;
use crate::context::retrieve::Retrieved;
use crate::context::search::Search;
use crate::extract::Role;
use crate::graph::{
    Edge, Graph, Incoming, Node, Predicate, Reach, RelatedTest, Resolution, SearchLimits, Symbol,
};
use crate::message::error::Result;

/// A popular symbol's users are looked for in this many files, the most relevant first.
const MAX_FILES: usize = 48;
/// The maximum number of files searched for possible uses of a symbol that has no known callers.
const MAX_HIDING_FILES: usize = 4;
/// The share of the best score at which a file counts as matching the task.
const RELEVANT: f32 = 0.4;
const TESTS: SearchLimits = SearchLimits { depth: 2, farthest: 0, followed: 3, files: 16, enough: 1 };
const ROUTES: SearchLimits = SearchLimits { depth: 3, farthest: 0, followed: 3, files: 8, enough: 1 };
/// The maximum number of a match's routes for which tests are searched for HTTP requests.
const REQUESTED_ROUTES: usize = 2;
const MAX_COMPARED_TESTS: usize = 300;

/// Each list is in priority order.
pub struct Neighbors<'v> {
    pub node: Node,
    /// All of the match's outgoing edges, whether or not they are selected.
    pub uses: Vec<Edge<'v>>,
    pub routes: Vec<Reach>,
    pub incoming: Vec<Edge<'v>>,
    pub outgoing: Vec<Edge<'v>>,
    pub tests: Vec<RelatedTest>,
    /// `None` if they were not looked for, or if having none says nothing.
    pub callers: Option<CallerCount>,
}

/// The only lookup for a weaker match: the routes that it serves, and their tests.
pub fn own_routes<'v>(search: &Search<'_, 'v>, node: Node) -> Result<Neighbors<'v>> {
    let (graph, reader) = (search.graph, search.sources.reader);
    let (routes, mut tests) =
        (graph.relations.routes_reaching(node, &Incoming::default(), &ROUTES), Vec::new());
    graph.tests.add_requests(reader, &routes[..routes.len().min(REQUESTED_ROUTES)], &mut tests)?;
    Ok(Neighbors {
        node,
        uses: Vec::new(),
        routes,
        incoming: Vec::new(),
        outgoing: Vec::new(),
        tests,
        callers: None,
    })
}

pub fn surroundings<'v>(search: &Search<'_, 'v>, node: Node) -> Result<Neighbors<'v>> {
    let (graph, reader, ranking) = (search.graph, search.sources.reader, &search.retrieved);
    let found = graph.relations.incoming_from(node, |files| {
        files.sort_by(|&a, &b| {
            (b == node.file()).cmp(&(a == node.file())).then(ranking.score(b).total_cmp(&ranking.score(a)))
        });
        files.truncate(MAX_FILES);
    });
    let users: BTreeSet<Node> =
        found.edges.iter().filter(|edge| edge.is_use()).map(|edge| edge.subject).collect();
    let callers = CallerCount {
        found: users.len(),
        in_tests: users.iter().filter(|&&user| graph.role(user) == Role::Test).count(),
        unresolved: found.unresolved_call_count(),
        complete: found.files_left_out == 0,
        may_hide: graph
            .possible_uses(reader, node, &found, MAX_HIDING_FILES)?
            .first()
            .map(|place| place.describe(graph)),
    };
    // A test that is two steps from a type or a constant rarely has anything to do with it.
    let is_function = node.symbol().is_some_and(|symbol| graph.kind(symbol).is_function());
    let mut tests =
        graph.tests.of(node, &found, &SearchLimits { depth: if is_function { 2 } else { 1 }, ..TESTS });
    // Any number of handlers use a type or a constant, and that says nothing about the task.
    let routes = graph.relations.routes_reaching(
        node,
        &found,
        &SearchLimits { depth: if is_function { ROUTES.depth } else { 0 }, ..ROUTES },
    );
    // The tests of one among many routes say nothing about the code that they all share.
    if routes.len() <= REQUESTED_ROUTES || routes[0].depth == 0 {
        graph.tests.add_requests(reader, &routes[..routes.len().min(REQUESTED_ROUTES)], &mut tests)?;
    }
    // Of the many tests of one function, the task is about those that have its other words.
    let worth = |test: &RelatedTest| {
        let positions =
            search.terms().positions_in(test.node.symbol().map_or("", |symbol| graph.name(symbol)));
        positions.into_iter().map(|position| search.terms()[position].values().all).sum::<f32>()
    };
    let compared = tests.len().min(MAX_COMPARED_TESTS);
    tests[..compared].sort_by_cached_key(|test| (!test.reaches(), std::cmp::Reverse(worth(test) as u32)));
    let uses = graph.relations.outgoing_but_fields(node);

    let mut incoming = found.edges;
    let is_member = |user: Node| {
        user != node
            && user
                .symbol()
                .is_some_and(|user| graph.enclosing(user).any(|outer| Node::Symbol(outer) == node))
    };
    incoming.retain(|edge| !is_member(edge.subject));
    // Tests have a list of their own.
    incoming.retain(|edge| graph.role(node) == Role::Test || graph.role(edge.subject) != Role::Test);
    let mut outgoing: Vec<_> = uses.iter().copied().filter(|edge| edge.target().is_some()).collect();
    // The call of a class says enough about that of its constructor.
    let types_called: BTreeSet<u32> = outgoing
        .iter()
        .filter(|edge| is_call_of(edge, |callee| graph.kind(callee).is_type()))
        .map(|edge| edge.line)
        .collect();
    outgoing.retain(|edge| {
        !(types_called.contains(&edge.line) && is_call_of(edge, |callee| graph.is_constructor(callee)))
    });
    // The route already shows how a handler relates to its router.
    let is_router = |edge: &Edge<'_>| {
        edge.target().and_then(Node::symbol).is_some_and(|target| graph.kind(target).is_variable())
            && routes
                .iter()
                .any(|reach| reach.route.file == edge.file && reach.route.lines.contains(&edge.line))
    };
    outgoing.retain(|edge| !is_router(edge));
    // Its route says who calls a handler.
    let expects_callers =
        is_function && graph.tests.around(node) != Some(node) && routes.iter().all(|reach| reach.depth > 0);
    let callers = (expects_callers || callers.found + callers.unresolved > 0).then_some(callers);
    Ok(Neighbors {
        node,
        uses,
        routes,
        incoming: best_first(graph, ranking, incoming, |edge| edge.subject),
        outgoing: best_first(graph, ranking, outgoing, |edge| edge.target().unwrap_or(node)),
        tests,
        callers,
    })
}

fn is_call_of(edge: &Edge<'_>, is_wanted: impl Fn(Symbol) -> bool) -> bool {
    edge.predicate == Predicate::Calls && edge.target().and_then(Node::symbol).is_some_and(is_wanted)
}

/// Keeps one edge per neighbour, and a weak edge only if that neighbour also matches the task.
fn best_first<'v>(
    graph: &Graph<'v>,
    ranking: &Retrieved,
    mut edges: Vec<Edge<'v>>,
    other_end: impl Fn(&Edge<'v>) -> Node,
) -> Vec<Edge<'v>> {
    let score = |edge: &Edge<'v>| ranking.score(other_end(edge).file());
    edges.retain(|edge| {
        let is_weak = edge.resolution == Resolution::SharedName
            || (edge.predicate == Predicate::References && other_end(edge) != edge.subject);
        edge.predicate != Predicate::Imports
            && edge.resolution < Resolution::CommonName
            && (!is_weak || score(edge) >= RELEVANT * ranking.files[0].signals.score())
    });
    let class = |edge: &Edge<'v>| {
        (
            graph.role(other_end(edge)) != Role::Source,
            edge.resolution >= Resolution::Name,
            edge.predicate == Predicate::References,
            edge.resolution,
        )
    };
    edges.sort_by(|a, b| class(a).cmp(&class(b)).then(score(b).total_cmp(&score(a))).then(a.cmp(b)));
    let mut ends = BTreeSet::new();
    edges.retain(|edge| ends.insert(other_end(edge)));
    edges
}
