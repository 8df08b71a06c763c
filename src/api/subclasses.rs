//! `subclasses`: lists the types that inherit from or implement a type, at any depth.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::graph_warnings::unread_code_warnings;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PagingArguments, PinnedRepo};
use crate::graph::{Predicate, Status, SymbolRecord};
use crate::message::error::{Error, Result};

/// List the types that inherit from or implement a type, directly or indirectly
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx subclasses Payout")]
pub struct Request {
    /// The id or the name of a class, an interface or a trait
    pub symbol: String,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<100>,
}

#[derive(Serialize)]
pub struct Subclasses {
    pub symbol: SymbolRecord,
    /// Nearest first.
    pub subclasses: Vec<Subclass>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct Subclass {
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    /// The id of the type that it directly `inherits` or `implements`.
    pub base: String,
    pub predicate: Predicate,
    /// The status of the least certain step on the path to it.
    pub status: Status,
    /// 1 for a direct one.
    pub depth: u32,
}

impl super::Request for Request {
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

impl Operation for Request {
    type Response = Subclasses;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Subclasses>> {
        repo.with_graph(|graph| {
            let node = graph.lookup(&self.symbol)?;
            let symbol = graph.symbol_record(node);
            let base = node.symbol().filter(|&base| !graph.kind(base).is_function()).ok_or_else(|| {
                Error::failure(format!("`{}` is a {}, and has no subclasses", symbol.id, symbol.kind))
                    .hint("name a class, an interface or a trait")
            })?;
            let (found, page) = self.paging.get().apply(graph.relations.subtypes(base));
            let subclasses = found.iter().map(|subtype| Subclass {
                symbol: graph.symbol_record(subtype.edge.subject),
                base: graph.relations.record(&subtype.edge).object,
                predicate: subtype.edge.predicate,
                status: subtype.resolution.into(),
                depth: subtype.depth,
            });
            let body = Subclasses { symbol, subclasses: subclasses.collect(), page };
            Ok(repo.answer(body, [page.warning("subclasses")].into_iter().chain(unread_code_warnings(graph))))
        })
    }
}
