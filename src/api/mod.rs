//! One typed request and response for each operation. Front ends answer through these alone.

mod answer;
pub mod authoring;
pub mod change_impact;
pub mod check;
pub mod claims;
pub mod context;
pub mod describe;
pub mod doctor;
pub mod exhibit;
pub mod files;
mod gaps;
pub mod grep;
pub mod hook;
pub mod index;
pub mod list;
pub mod log;
pub mod neighborhood;
pub mod page_edits;
pub mod pages;
mod paging;
mod pins;
pub mod proof;
pub mod read;
mod reading;
pub mod reconfirm;
pub mod relations;
pub mod review;
pub mod routes;
pub mod served;
pub mod sharing;
pub mod source_update;
pub mod sources;
mod supply;
pub mod symbols;
pub mod tests;
pub mod transfer;
mod writing;

pub use answer::{Answer, Circumstances};
pub use paging::{Page, Paging};
pub use pins::{Pins, Revision};
pub use reading::Reading;
pub use supply::{Network, unavailable};

pub use crate::change::{ChangeRecord, ChangedFile, ChangedSymbol, Kind as ChangeKind};
pub use crate::context::{
    CallerCount, Confidence, CriterionRecord, DeclaredRecord, DocRecord, Evidence, Explanation, Item, Level,
    Match, MatchedCode, Measure, Notes, Packed, Packet, ReachingRoute, Requirements, SectionRecord,
    Selection,
};
pub use crate::git::{Prompts, Repository, allows_colour, global_config, pager, shell};
pub use crate::graph::{
    Predicate, RelationRecord, RouteRecord, RouteStatus, Status, SymbolRecord, TestRecord,
};
pub use crate::index::Indexing;
pub use crate::knowledge::format::{Decision, Forge, KINDS, OWN_SOURCE, Origin, PAGES_SOURCE};
pub use crate::knowledge::freshness::Freshness;
pub use crate::knowledge::{Citation, ClaimRecord, Status as ClaimStatus, TrustClass, Verdict};
pub use crate::project::{OwnerRecord, PackageRecord};
pub use crate::proof::{Observation, ReportRecord};
pub use writing::{Reason, Writer};

/// Of a walk through the graph.
pub const MAX_DEPTH: u32 = 10;
