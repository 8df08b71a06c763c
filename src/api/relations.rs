//! Lists relations by any of their parts.

use serde::Serialize;

use super::gaps::{open_calls_warning, unread_code_warning};
use super::{Answer, Page, Paging, Reading};
use crate::error::Result;
use crate::graph::{Edge, Graph, Node, Predicate, RelationRecord, Status};

pub struct Request<'a> {
    pub subject: Option<&'a str>,
    pub predicate: Option<Predicate>,
    /// A symbol, a file, or an unresolved name as it is written.
    pub object: Option<&'a str>,
    pub status: Option<Status>,
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Relations {
    pub relations: Vec<RelationRecord>,
    #[serde(flatten)]
    pub page: Page,
}

pub fn search(reading: &Reading<'_>, request: &Request<'_>) -> Result<Answer<Relations>> {
    reading.with_graph(|graph| {
        let subject = request.subject.map(|subject| graph.lookup(subject)).transpose()?;
        let mut open_calls = 0;
        let edges: Box<dyn Iterator<Item = Edge<'_>>> = match (subject, request.object) {
            (None, None) => Box::new(graph.view.files().flat_map(|file| graph.outgoing(Node::File(file)))),
            (Some(subject), None) => Box::new(graph.outgoing(subject).into_iter()),
            (_, Some(object)) => {
                let mut edges;
                (edges, open_calls) = ending_at(graph, object, request.status)?;
                edges.retain(|edge| {
                    subject.is_none_or(|subject| subject == edge.subject || subject == Node::File(edge.file))
                });
                graph.sort_surest_first(&mut edges);
                Box::new(edges.into_iter())
            }
        };
        let is_wanted = |edge: &Edge<'_>| {
            request.predicate.is_none_or(|predicate| predicate == edge.predicate)
                && request.status.is_none_or(|status| status == edge.basis.into())
        };
        let (edges, page) = request.paging.apply(edges.filter(is_wanted));
        let relations = edges.iter().map(|edge| graph.relation_record(edge)).collect();
        let asks_for_callers =
            subject.is_none() && request.predicate.is_none_or(|predicate| predicate == Predicate::Calls);
        let warnings = [
            open_calls_warning(open_calls).filter(|_| asks_for_callers),
            page.warning("relations"),
            unread_code_warning(graph),
        ];
        Ok(reading.answer(Relations { relations, page }, warnings))
    })
}

/// The edges to `object`, and how many calls that are not among them may lead there.
fn ending_at<'v>(graph: &Graph<'v>, object: &str, status: Option<Status>) -> Result<(Vec<Edge<'v>>, usize)> {
    let asks_for_unresolved = status == Some(Status::Unresolved);
    match graph.lookup(object) {
        Ok(node) => {
            let incoming = graph.incoming(node);
            let open_calls = incoming.open_calls();
            Ok(if asks_for_unresolved { (incoming.unresolved, 0) } else { (incoming.edges, open_calls) })
        }
        Err(ambiguous) if !asks_for_unresolved && !graph.matches(object).is_empty() => Err(ambiguous),
        Err(unknown) => Some(graph.unresolved_named(object))
            .filter(|edges| !edges.is_empty())
            .map(|edges| (edges, 0))
            .ok_or(unknown),
    }
}
