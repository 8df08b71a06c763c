//! `unused`: lists the symbols with no known use.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::graph_warnings::unread_code_warnings;
use super::request::{Operation, OperationKind};
use super::select_files::files_named;
use super::{Answer, PageInfo, PagingArguments, PinnedRepo};
use crate::graph::unused::{Caveat, Confidence, unused};
use crate::graph::{Node, SymbolRecord};
use crate::message::error::Result;

/// List the symbols with no known use, and why a use may have gone undetected
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx unused shop")]
pub struct Request {
    /// Only symbols in these files, directories or globs. Uses anywhere in the repository still count
    #[arg(value_name = "PATH")]
    #[serde(default)]
    pub paths: Vec<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<50>,
}

#[derive(Serialize)]
pub struct UnusedSymbols {
    /// Highest confidence first.
    pub symbols: Vec<UnusedSymbol>,
    /// Of the whole list.
    pub counts: Counts,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct UnusedSymbol {
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    pub confidence: Confidence,
    pub caveats: Vec<Caveat>,
}

#[derive(Serialize)]
pub struct Counts {
    pub high: usize,
    pub medium: usize,
    pub low: usize,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl Operation for Request {
    type Response = UnusedSymbols;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<UnusedSymbols>> {
        repo.with_graph(|graph| {
            let all = unused(graph, &repo.snapshot.reader(), &files_named(repo, graph, &self.paths)?)?;
            let count = |confidence| all.iter().filter(|unused| unused.confidence == confidence).count();
            let counts = Counts {
                high: count(Confidence::High),
                medium: count(Confidence::Medium),
                low: count(Confidence::Low),
            };
            let (found, page) = self.paging.get().apply(all);
            let symbols = found.into_iter().map(|unused| UnusedSymbol {
                symbol: graph.symbol_record(Node::Symbol(unused.symbol)),
                confidence: unused.confidence,
                caveats: unused.caveats,
            });
            let body = UnusedSymbols { symbols: symbols.collect(), counts, page };
            let edits =
                repo.edits_warning(graph, body.symbols.iter().map(|unused| unused.symbol.path.as_str()));
            Ok(repo.answer(
                body,
                [edits, page.warning("symbols")].into_iter().chain(unread_code_warnings(graph)),
            ))
        })
    }
}
