//! The tests that reach a symbol.

use serde::Serialize;

use super::gaps::{open_calls_warning, unread_code_warning};
use super::{Answer, Page, Paging, Reading};
use crate::error::Result;
use crate::graph::{Effort, SymbolRecord, TestRecord};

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

pub fn for_symbol(reading: &Reading<'_>, argument: &str, paging: Paging) -> Result<Answer<Tests>> {
    reading.with_graph(|graph| {
        let node = graph.lookup(argument)?;
        let incoming = graph.incoming(node);
        let (_, tests) =
            graph.routes_and_tests(&reading.snapshot.reader(), node, &incoming, &Effort::THOROUGH)?;
        let (tests, page) = paging.apply(tests);
        let tests = tests.iter().map(|test| graph.test_record(test)).collect();
        let body =
            Tests { symbol: graph.symbol_record(node), tests, unresolved_calls: incoming.open_calls(), page };
        Ok(reading.answer(
            body,
            [open_calls_warning(incoming.open_calls()), page.warning("tests"), unread_code_warning(graph)],
        ))
    })
}
