//! Turns a packet into a graph for inspection: what was selected and why, how it is linked, and what was omitted.
//!
//! It is drawn from the finished packet, so it cannot disagree with the Markdown.

mod edges;
mod nodes;
mod reasons;

use std::collections::BTreeSet;

use serde::Serialize;

use super::expand::Neighbors;
use super::packet::Packet;
use super::rank::{RejectReason, rounded};
use super::search::Search;
use crate::graph::Status;
use crate::knowledge::TrustClass;

const MAX_REJECTED: usize = 8;
/// A node that was found through another gets this fraction of that node's score. An unlinked node gets the second
/// value.
const LINKED_SHARE: f32 = 0.6;
const LONE_SCORE: f32 = 0.1;

#[derive(Clone, Serialize)]
pub struct Selection {
    pub query: QueryRecord,
    pub graph: Graph,
    pub selected: Vec<Selected>,
    pub rejected: Vec<Rejected>,
}

#[derive(Clone, Serialize)]
pub struct QueryRecord {
    pub task: String,
    /// The words that were searched for, as written in the task.
    pub tokens: Vec<String>,
    pub source_revision: String,
    pub max_nodes: usize,
}

#[derive(Clone, Serialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Serialize)]
pub struct Node {
    pub id: String,
    pub kind: &'static str,
    pub label: String,
    pub trust_class: TrustClass,
    pub confidence: Confidence,
    pub provenance: Vec<Provenance>,
    pub limitations: Vec<String>,
    pub source: String,
    pub source_revision: String,
    #[serde(skip)]
    reasons: Vec<String>,
    /// `None` if it inherits the score of the node that it is linked to.
    #[serde(skip)]
    score: Option<f32>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    High,
    Medium,
    Low,
}

#[derive(Clone, Serialize)]
pub struct Provenance {
    /// `commit`, `worktree`, `knowledge`, `requirements` or `report`.
    pub origin: &'static str,
    pub path: Option<String>,
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
}

#[derive(Clone, Serialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub kind: &'static str,
    pub status: Status,
    pub detail: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Selected {
    pub rank: usize,
    pub id: String,
    pub score: f64,
    pub reasons: Vec<String>,
    /// As `read` takes them.
    pub evidence: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Rejected {
    pub id: String,
    pub score: f64,
    pub reason: String,
}

/// A finished packet, and how it was found.
struct Subject<'s, 'v> {
    search: &'s Search<'s, 'v>,
    around: &'s [Neighbors<'v>],
    packet: &'s Packet,
}

impl Selection {
    pub(super) fn of<'v>(search: &Search<'_, 'v>, around: &[Neighbors<'v>], packet: &Packet) -> Self {
        let subject = &Subject { search, around, packet };
        let (mut nodes, mut ids) = (nodes::all(subject), BTreeSet::new());
        nodes.retain(|node| ids.len() < packet.room.max_nodes && ids.insert(node.id.clone()));
        let (mut edges, mut seen) = (edges::all(subject), BTreeSet::new());
        edges.retain(|edge| {
            edge.from != edge.to
                && ids.contains(&edge.from)
                && ids.contains(&edge.to)
                && seen.insert((edge.from.clone(), edge.to.clone(), edge.kind))
        });
        for position in 0..nodes.len() {
            let id = &nodes[position].id;
            let ends = edges.iter().filter_map(|edge| {
                if edge.from == *id { Some(&edge.to) } else { (edge.to == *id).then_some(&edge.from) }
            });
            let ends: BTreeSet<&String> = ends.collect();
            let linked =
                nodes.iter().filter(|other| ends.contains(&other.id)).filter_map(|other| other.score);
            let inherited = linked.map(|score| score * LINKED_SHARE).fold(LONE_SCORE, f32::max);
            nodes[position].score.get_or_insert(inherited);
        }
        nodes.sort_by(|one, other| other.score.unwrap_or_default().total_cmp(&one.score.unwrap_or_default()));
        let selected = |(node, rank): (&Node, usize)| Selected {
            rank,
            id: node.id.clone(),
            score: rounded(node.score.unwrap_or_default()),
            reasons: node.reasons.clone(),
            evidence: node.provenance.iter().filter_map(Provenance::citation).collect(),
        };
        let unlisted = search.ranking.matches.iter().filter(|ranked| {
            packet.matches().all(|code| code.node != ranked.node)
                && packet.doc_at(search.graph.path(ranked.node)).is_none()
        });
        let missed = search.ranking.missed.iter().map(|(ranked, miss)| (ranked, *miss));
        let mut missed: Vec<_> =
            unlisted.map(|ranked| (ranked, RejectReason::NoRoom)).chain(missed).collect();
        missed.sort_by(|one, other| other.0.probability.total_cmp(&one.0.probability));
        let rejected = missed.into_iter().map(|(candidate, miss)| Rejected {
            id: search.graph.id(candidate.node).to_string(),
            score: rounded(search.score(candidate)),
            reason: reasons::of_miss(search, candidate, miss),
        });
        Self {
            query: QueryRecord {
                task: if packet.task.is_implied {
                    packet.task.id.clone()
                } else {
                    crate::extract::text::tidy(search.input.task)
                },
                tokens: search.query.words(),
                source_revision: search.code.reader.commit().to_string(),
                max_nodes: packet.room.max_nodes,
            },
            selected: nodes.iter().zip(1..).map(selected).collect(),
            rejected: rejected.filter(|rejected| !ids.contains(&rejected.id)).take(MAX_REJECTED).collect(),
            graph: Graph { nodes, edges },
        }
    }
}

impl Provenance {
    fn citation(&self) -> Option<String> {
        let lines = self.start_line.zip(self.end_line).map(|(start, end)| format!(":{start}-{end}"));
        Some(format!("{}{}", self.path.as_ref()?, lines.unwrap_or_default()))
    }
}

/// The id of a node that is not a symbol or a file.
fn id_of(kind: &str, name: &str) -> String {
    format!("{kind}:{name}")
}
