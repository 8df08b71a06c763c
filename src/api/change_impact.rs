//! `change-impact`: finds the callers, subtypes, routes and tests that a change to a symbol, or a branch, can break.

use std::collections::BTreeSet;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::graph_warnings::{
    hidden_use_warning, no_change_warning, unread_code_warnings, unresolved_calls_warning,
};
use super::pinned_repo::OpenIndexes;
use super::request::{MAX_DEPTH, depth_parser, number};
use super::request::{Operation, OperationKind};
use super::tests::with_commands;
use super::{Answer, PageInfo, Paging, PinnedRepo};
use crate::change::{Change, ChangeRecord, Extent};
use crate::context::{AttachedKnowledge, ReachingRoute};
use crate::git::Reader;
use crate::graph::{
    self, Graph, Incoming, MAX_FOLLOWED, Node, Predicate, Reach, RelatedTest, RelationRecord, SearchLimits,
    Status, SymbolRecord, TestRecord,
};
use crate::message::error::{Error, Result};
use crate::message::warning::{Code, Warning};
use crate::project::TestCommands;

/// Generated code can use one symbol thousands of times in one function.
const MAX_USES_OF_A_CALLER: usize = 20;

/// List the callers, routes and tests that a change to a symbol, or a whole branch, can break
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(
    after_help = "Examples:\n  git ctx change-impact Payout.retry --depth 2\n  git ctx change-impact --base main"
)]
pub struct Request {
    /// A symbol's id or name (such as Payout.retry), or a file. Omit it to analyze the change given by --base or
    /// --worktree
    #[arg(conflicts_with = "base")]
    #[serde(alias = "symbol_id")]
    #[schemars(rename = "symbol_id", description = "Id, name or file")]
    pub symbol: Option<String>,
    /// Analyze everything that has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    #[schemars(description = "Branch that a change started from")]
    pub base: Option<String>,
    /// The commit at which the change ends; the same as --at
    #[arg(long, value_name = "REV")]
    #[serde(skip_serializing)]
    #[schemars(description = "Last commit of the change")]
    pub head: Option<String>,
    /// Follow callers up to N levels, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = depth_parser())]
    #[serde(default = "number::<u32, 1>")]
    #[schemars(description = "1 to 10")]
    pub depth: u32,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<40>,
}

#[derive(Serialize)]
pub struct Impact {
    /// Exactly one of these two is given.
    pub symbol: Option<SymbolRecord>,
    pub change: Option<ChangeRecord>,
    /// How many steps were followed. With 1, the callers are the direct ones.
    pub depth: u32,
    /// Nearest and most certain first. `page` refers to this list.
    pub callers: Vec<Caller>,
    /// The uses by these callers, followed by overrides, subtypes at any depth, and (for a file) imports.
    pub relations: Vec<RelationRecord>,
    pub routes: Vec<ReachingRoute>,
    pub tests: Vec<TestRecord>,
    pub tests_total: usize,
    /// The commands that run the listed tests.
    #[serde(flatten)]
    pub commands: TestCommands,
    /// Calls of the same name that could not be resolved.
    pub unresolved_calls: usize,
    /// About the symbols and these callers.
    #[serde(flatten)]
    pub notes: AttachedKnowledge,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct Caller {
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    /// The status of the least certain step on the path to it.
    pub status: Status,
    pub depth: u32,
}

/// The edges, routes and tests that reach some nodes.
struct Dependents<'a, 'v> {
    nodes: &'a [Node],
    incoming: Incoming<'v>,
    routes: Vec<Reach>,
    tests: Vec<RelatedTest>,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadBoth
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.symbol.iter_mut().collect()
    }

    fn base_mut(&mut self) -> Option<&mut String> {
        self.base.as_mut()
    }

    fn head(&self) -> Option<&str> {
        self.head.as_deref()
    }
}

impl Operation for Request {
    type Response = Impact;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Impact>> {
        let depth = self.depth.clamp(1, MAX_DEPTH);
        match (&self.symbol, &self.base) {
            (Some(_), Some(_)) => {
                Err(Error::usage("a symbol and a base cannot be given together").hint("give one of the two"))
            }
            (Some(symbol), None) => of_symbol(repo, symbol, depth, self.paging.get()),
            (None, base) => of_change(repo, base.as_deref(), depth, self.paging.get()),
        }
    }
}

fn of_symbol(repo: &PinnedRepo<'_>, argument: &str, depth: u32, paging: Paging) -> Result<Answer<Impact>> {
    repo.config()?;
    repo.with_code_and_knowledge(|OpenIndexes { code, knowledge, .. }| {
        let graph = code.graph()?;
        let node = graph.lookup(argument)?;
        let incoming = graph.relations.incoming(node);
        let (routes, tests) =
            graph.tests.with_routes(&code.reader, node, &incoming, &SearchLimits::THOROUGH)?;
        let hidden = hidden_use_warning(graph, &code.reader, node, &incoming)?;
        let (impact, callers, mut warnings) = describe(
            graph,
            &code.reader,
            Dependents { nodes: &[node], incoming, routes, tests },
            depth,
            paging,
        );
        let (notes, about_notes) = AttachedKnowledge::about(knowledge, node, &callers)?;
        warnings.extend(
            about_notes
                .into_iter()
                .map(Some)
                .chain([hidden, code.version_warning(&impact.relations, [node.file()])?]),
        );
        Ok(repo.answer(Impact { symbol: Some(graph.symbol_record(node)), notes, ..impact }, warnings))
    })
}

/// Without `base`, the change is the uncommitted one.
fn of_change(
    repo: &PinnedRepo<'_>,
    base: Option<&str>,
    depth: u32,
    paging: Paging,
) -> Result<Answer<Impact>> {
    repo.config()?;
    let base = repo.base_of_change(base)?.ok_or_else(|| {
        Error::usage("no symbol or change was given")
            .hint("name a symbol, or give --base REV or --worktree")
            .tool_hints("give `symbol_id` or `base`", "give `symbol` or `base`")
    })?;
    let proofs = repo.proofs();
    repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
        let graph = code.graph()?;
        let mut change =
            Change::since(opened.code_at(&base), code, knowledge, Extent::USUAL, |id| proofs.ran(id))?;
        let (nodes, mut incoming) =
            (change.effects.iter().map(|effect| effect.node).collect::<Vec<_>>(), Incoming::default());
        for effect in &change.effects {
            incoming.edges.extend(&effect.incoming.edges);
            incoming.unresolved.extend(&effect.incoming.unresolved);
        }
        // Skip callers that are themselves part of the change.
        incoming.edges.retain(|edge| !nodes.contains(&edge.subject));
        incoming.unresolved = Vec::from_iter(BTreeSet::from_iter(incoming.unresolved));
        let (routes, tests) = (std::mem::take(&mut change.routes), std::mem::take(&mut change.tests));
        let (impact, _, mut warnings) = describe(
            graph,
            &code.reader,
            Dependents { nodes: &nodes, incoming, routes, tests },
            depth,
            paging,
        );
        let (notes, about_notes) = AttachedKnowledge::about_change(graph.view, knowledge, &change)?;

        warnings.extend([change.warning, change.record.files.is_empty().then(no_change_warning)]);
        warnings.push(code.version_warning(&impact.relations, [])?);
        let (change, cut) = paged_change(change.record, paging);
        warnings.extend(about_notes.into_iter().map(Some).chain([cut]));
        Ok(repo.answer(Impact { change: Some(change), notes, ..impact }, warnings))
    })
}

/// Applies paging to each list of the change, with a warning if any is truncated.
pub(super) fn paged_change(change: ChangeRecord, paging: Paging) -> (ChangeRecord, Option<Warning>) {
    let (files, files_page) = paging.apply(change.files);
    let (symbols, symbols_page) = paging.apply(change.symbols);
    let (dangling, dangling_page) = paging.apply(change.dangling);
    let (untested, untested_page) = paging.apply(change.untested);
    let pages = [
        (files_page, "changed files"),
        (symbols_page, "changed symbols"),
        (dangling_page, "dangling uses"),
        (untested_page, "untested functions"),
    ];
    (ChangeRecord { base: change.base, files, symbols, dangling, untested }, PageInfo::joint_warning(&pages))
}

/// Leaves the symbol, the change and the knowledge empty. Also returns the listed callers.
fn describe<'v>(
    graph: &Graph<'v>,
    reader: &Reader,
    inflow: Dependents<'_, 'v>,
    depth: u32,
    paging: Paging,
) -> (Impact, Vec<Node>, Vec<Option<Warning>>) {
    let Dependents { nodes, incoming, routes, tests } = inflow;
    let (callers, is_cut) = graph.relations.callers(nodes, &incoming, depth);
    let ((callers, page), (tests, tests_page), (routes, routes_page)) =
        (paging.apply(callers), paging.apply(tests), paging.apply(routes));
    let mut dependents = incoming.edges.clone();
    let is_of_file = nodes.iter().all(|node| node.symbol().is_none());
    dependents.retain(|edge| !edge.is_use() && (edge.predicate != Predicate::Imports || is_of_file));
    graph.relations.sort_by_certainty(&mut dependents);
    let types = nodes.iter().filter_map(|node| node.symbol()).filter(|&symbol| graph.kind(symbol).is_type());
    let mut listed = BTreeSet::from_iter(dependents.iter().map(|edge| (edge.subject, edge.object)));
    let successors = types.flat_map(|symbol| graph.relations.subtypes(symbol)).map(|subtype| subtype.edge);
    dependents.extend(
        successors
            .filter(|edge| !nodes.contains(&edge.subject) && listed.insert((edge.subject, edge.object))),
    );
    let (dependents, dependents_page) = paging.apply(dependents);

    let uses = callers.iter().flat_map(|caller| caller.edges.iter().take(MAX_USES_OF_A_CALLER));
    let record = |caller: &graph::Caller<'_>| Caller {
        symbol: graph.symbol_record(caller.node),
        status: caller.resolution.into(),
        depth: caller.depth,
    };
    let (tests, commands) = with_commands(graph, reader, &tests);
    let impact = Impact {
        symbol: None,
        change: None,
        depth,
        callers: callers.iter().map(record).collect(),
        relations: uses.chain(&dependents).map(|edge| graph.relations.record(edge)).collect(),
        routes: routes.iter().map(|reach| ReachingRoute::new(graph, reach)).collect(),
        tests,
        commands,
        tests_total: tests_page.total,
        unresolved_calls: incoming.unresolved_call_count(),
        notes: AttachedKnowledge::default(),
        page,
    };
    let has_more_uses = callers.iter().any(|caller| caller.edges.len() > MAX_USES_OF_A_CALLER);
    let pages = [
        (page, "callers"),
        (dependents_page, "other dependents"),
        (routes_page, "routes"),
        (tests_page, "tests"),
    ];
    let warnings = [
        unresolved_calls_warning(incoming.unresolved_call_count()),
        PageInfo::joint_warning(&pages),
        is_cut.then(|| {
            Code::Truncated
                .with_message(format!("Only {MAX_FOLLOWED} callers of each level were followed further."))
        }),
        has_more_uses.then(|| {
            Code::Truncated
                .with_message(format!("At most {MAX_USES_OF_A_CALLER} uses by one caller are listed."))
        }),
    ]
    .into_iter()
    .chain(unread_code_warnings(graph));
    (impact, callers.iter().map(|caller| caller.node).collect(), warnings.collect())
}
