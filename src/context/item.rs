//! The items that compete for a packet's budget, and their priorities.

use serde::Serialize;

use super::file_text::Evidence;
use super::records::{DeclaredRecord, DocRecord, PacketSymbol, ReachingRoute};
use super::sections::SectionRecord;
use crate::change::Hunk;
use crate::graph::{Node, RelationRecord, TestRecord};
use crate::knowledge::AllowedClaim;
use crate::knowledge::format::Origin;
use crate::project::{OwnerRecord, PackageRecord, RuleRecord};
use crate::proof::ProofRecord;

/// It is serialised only to measure its size as JSON.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Item {
    Code(MatchedCode),
    /// With the symbols at its ends.
    Relation(RelationRecord, Vec<PacketSymbol>),
    Test(TestRecord, #[serde(skip)] Node),
    /// With its handler.
    Route(ReachingRoute, Vec<PacketSymbol>),
    Claim(AllowedClaim),
    Section(SectionRecord),
    Rule(RuleRecord),
    Hunk(Hunk),
    Doc {
        record: DocRecord,
        evidence: Option<Evidence>,
        is_match: bool,
    },
    Config(Evidence),
    Owner(OwnerRecord),
    Package(PackageRecord),
    Declared(DeclaredRecord),
    Proof(ProofRecord),
    /// A central symbol, where nothing matched.
    Fallback(PacketSymbol),
}

/// The part of one match that a packet includes.
#[derive(Clone, Serialize)]
pub struct MatchedCode {
    #[serde(skip)]
    pub node: Node,
    /// `None` for the top level of a file.
    pub symbol: Option<PacketSymbol>,
    /// Its excerpts in source order, or a single line if it is only listed as a location.
    pub evidence: Vec<Evidence>,
    /// Its first and last line, if it is only listed as a location.
    #[serde(skip)]
    pub place: Option<(u32, u32)>,
    /// Whether Markdown gives the comment above it.
    #[serde(skip)]
    pub has_doc: bool,
}

/// A candidate item that adds context to the code.
pub struct CandidateItem {
    pub item: Item,
    pub worth: Priority,
    pub need: Prerequisite,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Included however much code there is: a written claim, the best test.
    Essential,
    /// Shows what a change did. These items share a large part of the budget.
    Changed,
    /// Relevant to the task. These items share a small part of the budget.
    Useful,
    /// Included only if budget remains after the code.
    Spare,
}

/// What must be in the packet before an item is of any use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prerequisite {
    Nothing,
    /// This symbol or file, in any way.
    Listed(Node),
    Excerpt(Node),
}

impl Item {
    /// Whether it counts against `--max-nodes`.
    pub(super) fn is_node(&self) -> bool {
        match self {
            Self::Code(code) => code.place.is_none(),
            Self::Relation(..) | Self::Hunk(_) => false,
            Self::Claim(claim) => claim.origin != Origin::Mined,
            _ => true,
        }
    }

    /// Whether the two items are duplicates, so that a packet needs only one.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Relation(one, _), Self::Relation(other, _)) => {
                (&one.subject, &one.object) == (&other.subject, &other.object)
            }
            (Self::Claim(one), Self::Claim(other)) => one.id == other.id,
            (Self::Section(one), Self::Section(other)) => {
                (&one.path, one.start_line) == (&other.path, other.start_line)
            }
            (Self::Doc { record: one, .. }, Self::Doc { record: other, .. }) => one.path == other.path,
            (Self::Proof(one), Self::Proof(other)) => one.symbol == other.symbol,
            _ => false,
        }
    }

    /// The symbols and files that the item lists in addition to the matches.
    pub(super) fn lists(&self) -> Vec<Node> {
        match self {
            Self::Relation(_, symbols) | Self::Route(_, symbols) => {
                symbols.iter().map(|listed| listed.node).collect()
            }
            Self::Test(_, node) => vec![*node],
            Self::Fallback(listed) => vec![listed.node],
            _ => Vec::new(),
        }
    }
}
