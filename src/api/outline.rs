//! `outline`: lists the symbols that files define, in order and with their nesting.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::graph_warnings::unread_files_warning;
use super::request::{Operation, OperationKind};
use super::select_files::files_named;
use super::{Answer, PageInfo, PagingArguments, PinnedRepo};
use crate::graph::{Graph, Node, Symbol, SymbolId, SymbolRecord};
use crate::message::error::Result;

/// List the symbols that files define, with their nesting and signatures
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx outline shop/payouts.py")]
pub struct Request {
    /// Files, directories or globs
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<500>,
}

#[derive(Serialize)]
pub struct Outline {
    /// By file, and then in source order.
    pub symbols: Vec<Nested>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct Nested {
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    /// The enclosing symbol, or else the type that it is attached to, as by an `impl` or a receiver.
    pub parent: Option<SymbolId>,
    /// 0 at the top of a file.
    pub depth: usize,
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
    type Response = Outline;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Outline>> {
        repo.with_graph(|graph| {
            let files = files_named(repo, graph, &self.paths)?;
            let (symbols, page) =
                self.paging.get().apply(files.iter().flat_map(|&file| graph.symbols_and_fields_in(file)));
            let symbols: Vec<Nested> = symbols.into_iter().map(|symbol| nested(graph, symbol)).collect();
            let warnings = [
                repo.edits_warning(graph, symbols.iter().map(|nested| nested.symbol.path.as_str())),
                unread_files_warning(graph, files),
                page.warning("symbols"),
            ];
            Ok(repo.answer(Outline { symbols, page }, warnings))
        })
    }
}

fn nested(graph: &Graph<'_>, symbol: Symbol) -> Nested {
    let owner = graph.is_attached(symbol).then(|| graph.resolver.owners(symbol).first().copied()).flatten();
    let parent = owner.or(graph.enclosing(symbol).nth(1));
    let beside = owner.filter(|owner| owner.file == symbol.file);
    Nested {
        symbol: graph.symbol_record(Node::Symbol(symbol)),
        parent: parent.map(|parent| graph.id(Node::Symbol(parent))),
        depth: beside.map_or(graph.enclosing(symbol).count() - 1, |owner| graph.enclosing(owner).count()),
    }
}
