//! `neighborhood`: the part of the code graph around one node, in both directions.

use std::collections::BTreeSet;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::graph_warnings::{hidden_use_warning, unread_code_warnings, unresolved_calls_warning};
use super::request::{MAX_DEPTH, depth_parser, number};
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::graph::{Edge, MAX_FOLLOWED, Node, Predicate, RelationRecord, Resolution, SymbolRecord};
use crate::message::error::Result;
use crate::message::warning::Code;

/// Show or draw the relations around a symbol or file
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx neighborhood Payout.retry --depth 2 --format mermaid")]
pub struct Request {
    /// A symbol's id or name (such as Payout.retry), or a file
    #[serde(alias = "node_id")]
    #[schemars(rename = "node_id", description = "Id, name or file")]
    pub node: String,
    /// Follow relations up to N steps in both directions, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = depth_parser())]
    #[serde(default = "number::<u32, 1>")]
    #[schemars(description = "1 to 10")]
    pub depth: u32,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<50>,
}

#[derive(Serialize)]
pub struct Neighborhood {
    /// The node itself, and then the ends of the relations.
    pub symbols: Vec<SymbolRecord>,
    /// Nearest first, with one entry for each subject, predicate and object. `page` refers to this list.
    pub relations: Vec<RelationRecord>,
    pub depth: u32,
    /// Calls of the node's name that could not be resolved.
    pub unresolved_calls: usize,
    #[serde(flatten)]
    pub page: PageInfo,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.node]
    }
}

impl Operation for Request {
    type Response = Neighborhood;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Neighborhood>> {
        let paging = self.paging.get();
        let depth = self.depth.clamp(1, MAX_DEPTH);
        repo.with_code_alone(|code| {
            let graph = code.graph()?;
            let center = graph.lookup(&self.node)?;
            let incoming = graph.relations.incoming(center);
            let (mut edges, mut said) = (Vec::new(), BTreeSet::new());
            let (mut reached, mut is_cut) = (BTreeSet::from([center]), false);
            let mut level = graph.relations.edges_around(center, &incoming);
            for step in 1..=depth {
                // Code that imports a symbol in order to use it is already listed for that use.
                level.retain(|edge| edge.predicate != Predicate::Imports || center.symbol().is_none());
                level.retain(|edge| said.insert((edge.subject, edge.predicate, edge.object)));
                let sure = level.iter().filter(|edge| edge.resolution < Resolution::CommonName);
                let mut next: Vec<Node> = sure
                    .flat_map(ends)
                    .filter(|end| end.symbol().is_some() && reached.insert(*end))
                    .collect();
                edges.append(&mut level);
                if step < depth {
                    is_cut |= next.len() > MAX_FOLLOWED;
                    next.truncate(MAX_FOLLOWED);
                    level.extend(
                        next.into_iter()
                            .flat_map(|node| {
                                graph.relations.edges_around(node, &graph.relations.incoming(node))
                            })
                            .filter(|edge| edge.target().is_some()),
                    );
                }
            }

            let (edges, page) = paging.apply(edges);
            let mut listed = BTreeSet::new();
            let nodes =
                [center].into_iter().chain(edges.iter().flat_map(ends)).filter(|node| listed.insert(*node));
            let body = Neighborhood {
                symbols: nodes.map(|node| graph.symbol_record(node)).collect(),
                relations: edges.iter().map(|edge| graph.relations.record(edge)).collect(),
                depth,
                unresolved_calls: incoming.unresolved_call_count(),
                page,
            };
            let versions = code.version_warning(&body.relations, [center.file()])?;
            let cut = is_cut.then(|| {
                Code::Truncated
                    .with_message(format!("Only {MAX_FOLLOWED} symbols of each level were followed further."))
            });
            Ok(repo.answer(
                body,
                [
                    unresolved_calls_warning(incoming.unresolved_call_count()),
                    hidden_use_warning(graph, &repo.snapshot.reader(), center, &incoming)?,
                    page.warning("relations"),
                    cut,
                    versions,
                ]
                .into_iter()
                .chain(unread_code_warnings(graph)),
            ))
        })
    }
}

fn ends(edge: &Edge<'_>) -> impl Iterator<Item = Node> + use<> {
    [edge.subject].into_iter().chain(edge.target())
}
