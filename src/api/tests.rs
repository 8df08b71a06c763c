//! Finds the tests that reach a symbol or a change, and the commands that run them.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::graph_warnings::{
    hidden_use_warning, no_change_warning, unread_code_warnings, unresolved_calls_warning,
};
use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::change::{Change, Extent};
use crate::git::Reader;
use crate::graph::{Graph, RelatedTest, SearchLimits, SymbolId, SymbolRecord, TestRecord};
use crate::index::SourceId;
use crate::message::error::{Error, Result};
use crate::project::{self, TestCommands};

/// List the tests that reach a symbol, nearest first, and the commands that run them
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx tests for-symbol Payout.retry")]
pub struct ForSymbol {
    /// A symbol's id or name (such as Payout.retry), or a file
    #[serde(alias = "symbol_id")]
    #[schemars(rename = "symbol_id", description = "Id, name or file")]
    pub symbol: String,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<20>,
}

/// List the tests to run for a change, and the commands that run them
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Examples:\n  git ctx tests for-change\n  git ctx tests for-change --base main")]
pub struct ForChange {
    /// Use the changes since the merge base with REV [default: uncommitted edits, or with --at that commit's own
    /// changes]
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<50>,
}

#[derive(Serialize)]
pub struct Tests {
    pub symbol: SymbolRecord,
    /// Nearest first.
    pub tests: Vec<TestRecord>,
    /// The commands that run the listed tests.
    #[serde(flatten)]
    pub commands: TestCommands,
    /// Calls of the same name that could not be resolved.
    pub unresolved_calls: usize,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct TestsOfChange {
    /// The commit that the change is measured from.
    pub base: String,
    /// The tests that are part of the change, then the nearest tests of each changed symbol, interleaved.
    pub tests: Vec<TestRecord>,
    /// The commands that run the listed tests.
    #[serde(flatten)]
    pub commands: TestCommands,
    /// Changed functions that no test is known to reach.
    pub untested: Vec<SymbolId>,
    #[serde(flatten)]
    pub page: PageInfo,
}

impl super::Request for ForSymbol {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.symbol]
    }
}

impl Operation for ForSymbol {
    type Response = Tests;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Tests>> {
        let paging = self.paging.get();
        repo.with_graph(|graph| {
            let node = graph.lookup(&self.symbol)?;
            let incoming = graph.relations.incoming(node);
            let (_, tests) =
                graph.tests.with_routes(&repo.snapshot.reader(), node, &incoming, &SearchLimits::THOROUGH)?;
            let (tests, page) = paging.apply(tests);
            let (tests, commands) = with_commands(graph, &repo.snapshot.reader(), &tests);
            let body = Tests {
                symbol: graph.symbol_record(node),
                tests,
                commands,
                unresolved_calls: incoming.unresolved_call_count(),
                page,
            };
            Ok(repo.answer(
                body,
                [
                    unresolved_calls_warning(incoming.unresolved_call_count()),
                    hidden_use_warning(graph, &repo.snapshot.reader(), node, &incoming)?,
                    page.warning("tests"),
                ]
                .into_iter()
                .chain(unread_code_warnings(graph)),
            ))
        })
    }
}

impl super::Request for ForChange {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn base_mut(&mut self) -> Option<&mut String> {
        self.base.as_mut()
    }
}

impl Operation for ForChange {
    type Response = TestsOfChange;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<TestsOfChange>> {
        repo.config()?;
        let base = match repo.base_of_change(self.base.as_deref())? {
            Some(base) => base,
            None => repo.fork_point(&format!("{}^", repo.code.commit)).map_err(|_| {
                Error::failure("this commit has no parent in this clone to compare it with")
                    .hint("name a base")
            })?,
        };
        let (paging, proofs) = (self.paging.get(), repo.proofs());
        repo.with_sources(|opened @ OpenIndexes { code, knowledge, .. }| {
            let change =
                Change::since(opened.code_at(&base), code, knowledge, Extent::THOROUGH, |id| proofs.ran(id))?;
            let ((tests, page), (untested, untested_page)) =
                (paging.apply(change.tests), paging.apply(change.record.untested));
            let (tests, commands) = with_commands(code.graph()?, &code.reader, &tests);
            let warnings = [
                change.warning,
                change.record.files.is_empty().then(no_change_warning),
                PageInfo::joint_warning(&[(page, "tests"), (untested_page, "untested functions")]),
            ]
            .into_iter()
            .chain(unread_code_warnings(code.graph()?));
            Ok(repo.answer(
                TestsOfChange { base: change.record.base, tests, commands, untested, page },
                warnings,
            ))
        })
    }
}

pub(super) fn with_commands(
    graph: &Graph<'_>,
    reader: &Reader,
    tests: &[RelatedTest],
) -> (Vec<TestRecord>, TestCommands) {
    let records = tests.iter().map(|test| graph.tests.record(test)).collect();
    // Tests of another source must be run in a checkout of that source, so they get no command.
    let own =
        tests.iter().map(|test| test.node).filter(|test| graph.view.source_of(test.file()) == SourceId::ROOT);
    (records, project::test_commands(graph, reader, own))
}
