//! `relations search`: lists relations, filtered by subject, predicate, object or status.

mod whole_tree;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::PagingArguments;
use super::graph_warnings::{hidden_use_warning, unread_code_warnings, unresolved_calls_warning};
use super::request::one_of;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::git::Reader;
use crate::graph::{Edge, Graph, Node, Predicate, RelationRecord, Status};
use crate::message::error::Result;
use crate::message::warning::Warning;

/// List the relations that match all the given filters
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(
    after_help = "Examples:\n  git ctx relations search --predicate inherits --object Payout\n  git ctx relations search --object requests.post"
)]
pub struct Search {
    /// Only relations from this symbol. A file includes everything defined in it
    #[arg(long, value_name = "SYMBOL")]
    #[schemars(description = "")]
    pub subject: Option<String>,
    /// Only relations of this kind
    #[arg(long, value_parser = one_of(Predicate::VARIANTS, Predicate::name))]
    #[schemars(description = "")]
    pub predicate: Option<Predicate>,
    /// Only relations to this symbol or file, or to an external name as it is written in the code
    #[arg(long, value_name = "SYMBOL")]
    #[schemars(description = "")]
    pub object: Option<String>,
    /// Only relations with this level of certainty
    #[arg(long, value_parser = one_of(Status::VARIANTS, Status::name))]
    #[serde(alias = "resolution_status")]
    #[schemars(rename = "resolution_status", description = "")]
    pub status: Option<Status>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<50>,
    /// Whether a search of the whole tree may stop before it knows its total. JSON always has the total.
    #[arg(skip)]
    #[serde(skip)]
    pub may_stop_counting: bool,
}

#[derive(Serialize)]
pub struct Relations {
    pub relations: Vec<RelationRecord>,
    #[serde(flatten)]
    pub page: PageInfo,
}

impl super::Request for Search {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.subject.iter_mut().chain(&mut self.object).collect()
    }
}

impl Operation for Search {
    type Response = Relations;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Relations>> {
        repo.with_code_alone(|code| {
            let graph = code.graph()?;
            let subject = self.subject.as_deref().map(|subject| graph.lookup(subject)).transpose()?;
            let mut gaps = [None, None];
            let page_of =
                |edges: Vec<_>| self.paging.get().apply(edges.into_iter().filter(|edge| self.wants(edge)));
            let (edges, page) = match (subject, self.object.as_deref()) {
                (None, None) if self.may_stop_counting => whole_tree::first_found(graph, self),
                (None, None) => whole_tree::counted(code, graph, self)?,
                (Some(subject), None) => page_of(graph.relations.outgoing(subject)),
                (_, Some(object)) => {
                    let mut edges;
                    (edges, gaps) = ending_at(graph, &repo.snapshot.reader(), object, self.status)?;
                    edges.retain(|edge| {
                        subject
                            .is_none_or(|subject| subject == edge.subject || subject == Node::File(edge.file))
                    });
                    graph.relations.sort_by_certainty(&mut edges);
                    page_of(edges)
                }
            };
            let relations: Vec<_> = edges.iter().map(|edge| graph.relations.record(edge)).collect();
            let asks_for_callers = subject.is_none() && self.predicate.is_none_or(Predicate::is_use);
            let gaps = gaps.into_iter().filter(|_| asks_for_callers);
            let warnings = gaps
                .chain([page.warning("relations"), code.version_warning(&relations, [])?])
                .chain(unread_code_warnings(graph));
            Ok(repo.answer(Relations { relations, page }, warnings))
        })
    }
}

impl Search {
    fn wants(&self, edge: &Edge<'_>) -> bool {
        self.predicate.is_none_or(|predicate| predicate == edge.predicate)
            && self.status.is_none_or(|status| status == edge.resolution.into())
    }
}

/// The edges to `object`, and warnings of the uses that may be missing from them.
fn ending_at<'v>(
    graph: &Graph<'v>,
    reader: &Reader,
    object: &str,
    status: Option<Status>,
) -> Result<(Vec<Edge<'v>>, [Option<Warning>; 2])> {
    let asks_for_unresolved = status == Some(Status::Unresolved);
    match graph.lookup(object) {
        Ok(node) if asks_for_unresolved => Ok((graph.relations.incoming(node).unresolved, [None, None])),
        Ok(node) => {
            let incoming = graph.relations.incoming(node);
            let gaps = [
                unresolved_calls_warning(incoming.unresolved_call_count()),
                hidden_use_warning(graph, reader, node, &incoming)?,
            ];
            Ok((incoming.edges, gaps))
        }
        Err(ambiguous) if !asks_for_unresolved && !graph.matches(object).is_empty() => Err(ambiguous),
        Err(unknown) => Some(graph.relations.unresolved_named(object))
            .filter(|edges| !edges.is_empty())
            .map(|edges| (edges, [None, None]))
            .ok_or(unknown),
    }
}
