//! What a change can break: the callers, subtypes, routes and tests of one symbol, or of all that differs from a base.

use std::collections::BTreeSet;

use serde::Serialize;

use super::gaps::{open_calls_warning, unread_code_warning};
use super::{Answer, Page, Paging, Reading};
use crate::change::{Change, ChangeRecord};
use crate::context::{Notes, ReachingRoute};
use crate::error::{Error, Result};
use crate::graph::{
    self, Effort, Graph, Incoming, MAX_FOLLOWED, Node, Predicate, Reach, RelatedTest, RelationRecord, Status,
    SymbolRecord, TestRecord,
};
use crate::warning::{Code, Warning};

/// Generated code can use one symbol thousands of times in one function.
const MAX_USES_OF_A_CALLER: usize = 20;

#[derive(Serialize)]
pub struct Impact {
    /// Exactly one of these two is given.
    pub symbol: Option<SymbolRecord>,
    pub change: Option<ChangeRecord>,
    /// How many steps were followed. With 1, the callers are the direct ones.
    pub depth: u32,
    /// Nearest and surest first. The page is of this list.
    pub callers: Vec<Caller>,
    /// The uses by these callers, and then what inherits, implements, overrides or (for a file) imports it.
    pub relations: Vec<RelationRecord>,
    pub routes: Vec<ReachingRoute>,
    pub tests: Vec<TestRecord>,
    pub tests_total: usize,
    /// Calls of the same name that could not be resolved.
    pub unresolved_calls: usize,
    /// About the symbols and these callers.
    #[serde(flatten)]
    pub notes: Notes,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Serialize)]
pub struct Caller {
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    /// That of the weakest step on its way.
    pub status: Status,
    pub depth: u32,
}

/// All that leads to some nodes.
struct Inflow<'a, 'v> {
    nodes: &'a [Node],
    incoming: Incoming<'v>,
    routes: Vec<Reach>,
    tests: Vec<RelatedTest>,
}

pub fn of_symbol(
    reading: &Reading<'_>,
    argument: &str,
    depth: u32,
    paging: Paging,
) -> Result<Answer<Impact>> {
    reading.config()?;
    reading.with_knowledge(|knowledge| {
        let graph = knowledge.code.graph()?;
        let node = graph.lookup(argument)?;
        let incoming = graph.incoming(node);
        let (routes, tests) =
            graph.routes_and_tests(&knowledge.code.reader, node, &incoming, &Effort::THOROUGH)?;
        let (impact, callers, mut warnings) =
            describe(graph, Inflow { nodes: &[node], incoming, routes, tests }, depth, paging);
        let (notes, about_notes) = Notes::about(knowledge, node, &callers)?;
        warnings.extend(about_notes.into_iter().map(Some));
        Ok(reading.answer(Impact { symbol: Some(graph.symbol_record(node)), notes, ..impact }, warnings))
    })
}

/// Without `base`, the change is the uncommitted one.
pub fn of_change(
    reading: &Reading<'_>,
    base: Option<&str>,
    depth: u32,
    paging: Paging,
) -> Result<Answer<Impact>> {
    reading.config()?;
    let base = reading.base_of_change(base)?.ok_or_else(|| {
        Error::usage("nothing says what has changed").hint("name a symbol, or give --base REV or --worktree")
    })?;
    let proofs = reading.proofs();
    reading.with_knowledge(|knowledge| {
        let (graph, mut change) =
            (knowledge.code.graph()?, Change::since(knowledge, &base, |id| proofs.ran(id))?);
        let (nodes, mut incoming) =
            (change.effects.iter().map(|effect| effect.node).collect::<Vec<_>>(), Incoming::default());
        for effect in &change.effects {
            incoming.edges.extend(&effect.incoming.edges);
            incoming.unresolved.extend(&effect.incoming.unresolved);
        }
        // What changed along with it has been seen to.
        incoming.edges.retain(|edge| !nodes.contains(&edge.subject));
        incoming.unresolved = Vec::from_iter(BTreeSet::from_iter(incoming.unresolved));
        let (routes, tests) = (std::mem::take(&mut change.routes), std::mem::take(&mut change.tests));
        let (impact, _, mut warnings) =
            describe(graph, Inflow { nodes: &nodes, incoming, routes, tests }, depth, paging);
        let (notes, about_notes) = Notes::about_change(knowledge, &change)?;

        let ChangeRecord { base, files, symbols, dangling, untested } = change.record;
        warnings.extend([change.warning, files.is_empty().then(unchanged_warning)]);
        let (files, symbols, dangling, untested) =
            (paging.apply(files), paging.apply(symbols), paging.apply(dangling), paging.apply(untested));
        let pages = [
            (files.1, "changed files"),
            (symbols.1, "changed symbols"),
            (dangling.1, "dangling uses"),
            (untested.1, "untested functions"),
        ];
        warnings.extend(about_notes.into_iter().map(Some).chain([Page::joint_warning(&pages)]));
        let change = ChangeRecord {
            base,
            files: files.0,
            symbols: symbols.0,
            dangling: dangling.0,
            untested: untested.0,
        };
        Ok(reading.answer(Impact { change: Some(change), notes, ..impact }, warnings))
    })
}

pub(super) fn unchanged_warning() -> Warning {
    Code::Unchanged.says("No file differs from the base.")
}

/// Without its subject and its knowledge. Also gives the callers that are on the page.
fn describe<'v>(
    graph: &Graph<'v>,
    inflow: Inflow<'_, 'v>,
    depth: u32,
    paging: Paging,
) -> (Impact, Vec<Node>, Vec<Option<Warning>>) {
    let Inflow { nodes, incoming, routes, tests } = inflow;
    let (callers, is_cut) = graph.callers(nodes, &incoming, depth);
    let ((callers, page), (tests, tests_page), (routes, routes_page)) =
        (paging.apply(callers), paging.apply(tests), paging.apply(routes));
    let mut dependents = incoming.edges.clone();
    let is_of_file = nodes.iter().all(|node| node.symbol().is_none());
    dependents.retain(|edge| !edge.is_use() && (edge.predicate != Predicate::Imports || is_of_file));
    graph.sort_surest_first(&mut dependents);
    let (dependents, dependents_page) = paging.apply(dependents);

    let uses = callers.iter().flat_map(|caller| caller.edges.iter().take(MAX_USES_OF_A_CALLER));
    let record = |caller: &graph::Caller<'_>| Caller {
        symbol: graph.symbol_record(caller.node),
        status: caller.basis.into(),
        depth: caller.depth,
    };
    let impact = Impact {
        symbol: None,
        change: None,
        depth,
        callers: callers.iter().map(record).collect(),
        relations: uses.chain(&dependents).map(|edge| graph.relation_record(edge)).collect(),
        routes: routes.iter().map(|reach| ReachingRoute::new(graph, reach)).collect(),
        tests: tests.iter().map(|test| graph.test_record(test)).collect(),
        tests_total: tests_page.total,
        unresolved_calls: incoming.open_calls(),
        notes: Notes::default(),
        page,
    };
    let has_more_uses = callers.iter().any(|caller| caller.edges.len() > MAX_USES_OF_A_CALLER);
    let pages = [
        (page, "callers"),
        (dependents_page, "other dependents"),
        (routes_page, "routes"),
        (tests_page, "tests"),
    ];
    let warnings = vec![
        open_calls_warning(incoming.open_calls()),
        Page::joint_warning(&pages),
        is_cut.then(|| {
            Code::Truncated.says(format!("Only {MAX_FOLLOWED} callers of each level were followed further."))
        }),
        has_more_uses.then(|| {
            Code::Truncated.says(format!("At most {MAX_USES_OF_A_CALLER} uses by one caller are listed."))
        }),
        unread_code_warning(graph),
    ];
    (impact, callers.iter().map(|caller| caller.node).collect(), warnings)
}
