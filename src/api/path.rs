//! `path`: finds the call chains from one symbol to another.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::graph_warnings::{hidden_use_warning, unread_code_warnings};
use super::request::{MAX_DEPTH, Operation, OperationKind, depth_parser, number};
use super::{Answer, PinnedRepo};
use crate::graph::{Graph, MAX_VISITED, Node, RelationRecord, SymbolRecord, matches_url};
use crate::message::error::Result;
use crate::message::warning::Code;

const DEFAULT_PATHS: usize = 3;
const MAX_PATHS: usize = 100;

/// Show the call chains from one symbol to another
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(
    after_help = "Examples:\n  git ctx path nightly Payout.send\n  git ctx path \"POST /payouts/7/retry\" shop/bank.py"
)]
pub struct Request {
    /// Where to start: a symbol's id or name, a file, or a route. A type or file includes everything defined in it
    #[schemars(description = "A symbol, a file, or a route such as \"POST /orders\"")]
    pub from: String,
    /// Where to end: a symbol's id or name, or a file
    #[schemars(description = "A symbol or a file")]
    pub to: String,
    /// Follow at most N steps, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = MAX_DEPTH, value_parser = depth_parser())]
    #[serde(default = "number::<u32, { MAX_DEPTH as usize }>")]
    #[schemars(skip)]
    pub depth: u32,
    /// List at most N paths, up to 100
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PATHS)]
    #[serde(default = "number::<usize, DEFAULT_PATHS>")]
    #[schemars(description = "How many paths; 3 by default")]
    pub limit: usize,
}

#[derive(Serialize)]
pub struct Paths {
    pub from: SymbolRecord,
    pub to: SymbolRecord,
    /// Most certain first, then shortest. Each step starts where the previous one ends. Only the last may be
    /// unresolved.
    pub paths: Vec<Vec<RelationRecord>>,
    pub depth: u32,
    /// Calls of the name of `to` that could not be resolved.
    pub unresolved_calls: usize,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.from, &mut self.to]
    }
}

impl Operation for Request {
    type Response = Paths;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Paths>> {
        let depth = self.depth.clamp(1, MAX_DEPTH);
        repo.with_code_alone(|code| {
            let graph = code.graph()?;
            let from =
                graph.lookup(&self.from).or_else(|unknown| handler_of(graph, &self.from).ok_or(unknown))?;
            let to = graph.lookup(&self.to)?;
            let chains = graph.relations.chains(from, to, depth, self.limit.clamp(1, MAX_PATHS));
            let records = |chain: &Vec<_>| chain.iter().map(|edge| graph.relations.record(edge)).collect();
            let incoming = graph.relations.incoming(to);
            let paths = Paths {
                from: graph.symbol_record(from),
                to: graph.symbol_record(to),
                paths: chains.found.iter().map(records).collect(),
                depth,
                unresolved_calls: incoming.unresolved_call_count(),
            };
            let cut = chains.is_cut.then(|| {
                Code::Truncated.with_message(format!(
                    "The search stopped after {MAX_VISITED} symbols. Start closer to the target."
                ))
            });
            let hidden = hidden_use_warning(graph, &repo.snapshot.reader(), to, &incoming)?;
            let versions = code.version_warning(paths.paths.iter().flatten(), [])?;
            Ok(repo.answer(paths, [hidden, cut, versions].into_iter().chain(unread_code_warnings(graph))))
        })
    }
}

/// `written` is a path or a URL, optionally after a method. `None` unless it resolves to exactly one handler.
fn handler_of(graph: &Graph<'_>, written: &str) -> Option<Node> {
    let (method, url) = written.split_once(' ').map_or((None, written), |(method, url)| (Some(method), url));
    let routes = graph.routes.all();
    let takes_method =
        |own: &str| own == "ANY" || method.is_none_or(|method| method.eq_ignore_ascii_case(own));
    let mut meant: Vec<_> =
        routes.iter().filter(|route| url.starts_with('/') && takes_method(&route.method)).collect();
    let is_spelled = meant.iter().any(|route| route.path == url);
    meant.retain(|route| if is_spelled { route.path == url } else { matches_url(&route.path, url) });
    let first = meant.first()?.node();
    first.filter(|_| meant.iter().all(|route| route.node() == first))
}
