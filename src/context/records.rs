//! The records that a packet lists, as plain data.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::extract::text::tidy;
use crate::graph::{Graph, Node, Reach, RouteRecord, Status, SymbolId, SymbolRecord};
use crate::index::serialize_by_source;
use crate::knowledge::TrustClass;
use crate::message::quote::shorten;

const MAX_ID_BYTES: usize = 80;

#[derive(Clone, Serialize)]
pub struct Task {
    pub id: String,
    pub query: String,
    /// The request had no task, so `id` only says what it had instead.
    #[serde(skip)]
    pub is_implied: bool,
}

#[derive(Clone, Serialize)]
#[serde(remote = "Self")]
pub struct RankedFile {
    pub source: String,
    pub path: String,
    pub score: f64,
}

#[derive(Clone, Serialize)]
pub struct PacketSymbol {
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    #[serde(skip)]
    pub node: Node,
    #[serde(rename = "match")]
    pub matched: Match,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub callers: Option<CallerCount>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Match {
    Query,
    /// One relation away from a match.
    Neighbor,
    /// Nothing matched, and this is a central symbol.
    Fallback,
}

#[derive(Clone, Serialize)]
pub struct CallerCount {
    pub found: usize,
    pub in_tests: usize,
    /// Calls of the same name that could not be resolved.
    pub unresolved: usize,
    /// Whether every file that has the name was looked at.
    pub complete: bool,
    /// If there is no known caller: a Markdown phrase that says where the name occurs in a possible undetected use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub may_hide: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct CriterionRecord {
    pub id: String,
    pub text: String,
    pub trust_class: TrustClass,
    pub code: Vec<SymbolId>,
    pub tests: Vec<SymbolId>,
    pub required_proof: Vec<RequiredProof>,
    #[serde(skip)]
    pub code_nodes: Vec<Node>,
    #[serde(skip)]
    pub test_nodes: Vec<Node>,
}

#[derive(Clone, Serialize)]
pub struct RequiredProof {
    pub text: String,
    /// `None` if no matching test was found.
    pub test: Option<SymbolId>,
}

#[derive(Clone, Serialize)]
#[serde(remote = "Self")]
pub struct DocRecord {
    pub id: String,
    pub source: String,
    /// `doc`, or `decision` for an ADR or an RFC.
    pub kind: &'static str,
    pub path: String,
    /// Of the whole doc, and of the section that these lines are.
    pub title: String,
    pub section: String,
    pub start_line: u32,
    pub end_line: u32,
    pub status: Option<&'static str>,
    /// A path if it could be found, or else as written.
    pub superseded_by: Option<String>,
    pub trust_class: TrustClass,
    /// The matches and files of the packet that the doc mentions.
    pub mentions: Vec<SymbolId>,
}

#[derive(Clone, Serialize)]
pub struct ReachingRoute {
    #[serde(flatten)]
    pub route: RouteRecord,
    /// The number of calls between its handler and the code. 0 if the code is the handler, or if the route was found by
    /// its path.
    pub depth: u32,
    /// The certainty of the least certain call on the path.
    pub reach: Status,
}

/// A contract, a command, a probe, or an entry of CodeDecay's memory.
#[derive(Clone, Serialize)]
pub struct DeclaredRecord {
    pub kind: &'static str,
    pub name: String,
    pub description: Option<String>,
    /// The command is only listed, never run.
    pub run: Option<String>,
    pub paths: Vec<String>,
    /// The files of the packet that `paths` cover.
    pub applies_to: Vec<String>,
    /// The file that declares it.
    pub file: &'static str,
}

serialize_by_source!(RankedFile { source: path; });
serialize_by_source!(DocRecord { source: path, superseded_by; });

impl ReachingRoute {
    pub fn new(graph: &Graph<'_>, reach: &Reach) -> Self {
        Self { route: graph.routes.record(&reach.route), depth: reach.depth, reach: reach.resolution.into() }
    }
}

impl PacketSymbol {
    pub(super) fn new(graph: &Graph<'_>, node: Node, matched: Match) -> Self {
        Self { symbol: graph.symbol_record(node), node, matched, callers: None }
    }
}

impl Task {
    /// A task of one short line is its own id. A longer one is named by its start and a hash.
    pub fn new(task: &str, query: &str) -> Self {
        let (task, query) = (&tidy(task), tidy(query));
        let first_line = task.lines().next().unwrap_or_default();
        if first_line.len() == task.len() && task.len() <= MAX_ID_BYTES {
            return Self { id: task.to_owned(), query, is_implied: false };
        }
        let hash = crate::codec::hex::encode(&Sha256::digest(task)[..3]);
        Self { id: format!("{}~{hash}", shorten(first_line, MAX_ID_BYTES - 7)), query, is_implied: false }
    }
}
