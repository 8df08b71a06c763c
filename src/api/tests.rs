//! The tests that reach a symbol.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::gaps::{open_calls_warning, unread_code_warning};
use super::request::{Access, Operation};
use super::{Answer, Page, Reading};
use crate::graph::{Effort, SymbolRecord, TestRecord};
use crate::message::error::Result;

/// List the tests that reach a symbol, nearest first
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx tests for-symbol Payout.retry")]
pub struct ForSymbol {
    /// An id, a bare or dotted name, or a file
    #[serde(alias = "symbol_id")]
    #[schemars(rename = "symbol_id", description = "Id, name or file")]
    pub symbol: String,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<20>,
}

#[derive(Serialize)]
pub struct Tests {
    pub symbol: SymbolRecord,
    /// Nearest first.
    pub tests: Vec<TestRecord>,
    /// Calls of the same name that could not be resolved.
    pub unresolved_calls: usize,
    #[serde(flatten)]
    pub page: Page,
}

impl super::Request for ForSymbol {
    fn access(&self) -> Access {
        Access::ReadCode
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.symbol]
    }
}

impl Operation for ForSymbol {
    type Response = Tests;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Tests>> {
        let paging = self.paging.get();
        reading.with_graph(|graph| {
            let node = graph.lookup(&self.symbol)?;
            let incoming = graph.relations.incoming(node);
            let (_, tests) =
                graph.tests.with_routes(&reading.snapshot.reader(), node, &incoming, &Effort::THOROUGH)?;
            let (tests, page) = paging.apply(tests);
            let tests = tests.iter().map(|test| graph.tests.record(test)).collect();
            let body = Tests {
                symbol: graph.symbol_record(node),
                tests,
                unresolved_calls: incoming.open_calls(),
                page,
            };
            Ok(reading.answer(
                body,
                [
                    open_calls_warning(incoming.open_calls()),
                    page.warning("tests"),
                    unread_code_warning(graph),
                ],
            ))
        })
    }
}
