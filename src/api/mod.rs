//! One typed request and response for each operation. Front ends call these and nothing below them.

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

pub use paging::{Page, Paging};
pub use reading::{Answer, Circumstances, Pins, Reading, Revision};
pub use supply::{Network, unavailable};

pub use crate::change::{ChangeRecord, ChangedFile, ChangedSymbol, Kind as ChangeKind};
pub use crate::context::{
    CallerCount, CriterionRecord, DeclaredRecord, DocRecord, Evidence, Match, Notes, Packet, PacketSymbol,
    ReachingRoute, Requirements, SectionRecord, Selection,
};
pub use crate::git::{Prompts, Repository, global_config, pager};
pub use crate::graph::{Predicate, RelationRecord, RouteRecord, Status, SymbolRecord, TestRecord};
pub use crate::index::Indexing;
pub use crate::knowledge::format::{Decision, Forge, KINDS, Origin};
pub use crate::knowledge::freshness::Freshness;
pub use crate::knowledge::{Citation, ClaimRecord, TrustClass, Verdict};
pub use crate::project::{OwnerRecord, PackageRecord};
pub use crate::proof::{Observation, ReportRecord};
pub use writing::{Reason, Writer};

/// Of a walk through the graph.
pub const MAX_DEPTH: u32 = 10;
