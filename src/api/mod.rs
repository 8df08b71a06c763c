//! The operations of `git ctx`, each with a typed request and response. Front ends use only these.

pub mod all_sources;
mod asserting;
pub mod authoring;
pub mod briefing;
#[cfg(feature = "web")]
pub mod browsing;
pub mod change_impact;
pub mod check;
pub mod claims;
mod clearance;
pub mod context;
pub mod criteria;
mod deciding;
pub mod decisions;
pub mod describe;
pub mod doctor;
pub mod exhibit;
pub mod export;
pub mod files;
pub mod findings;
mod gaps;
pub mod grep;
pub mod hook;
pub mod import;
pub mod index;
pub mod list;
mod location;
pub mod log;
pub mod map;
pub mod neighborhood;
pub mod outline;
mod own_records;
pub mod page_edits;
pub mod page_reviews;
pub mod pages;
mod paging;
pub mod path;
pub mod policy_file;
mod policy_warnings;
pub mod proof;
mod proposing;
pub mod queue;
pub mod read;
mod reading;
pub mod reconfirm;
pub mod redact;
pub mod relations;
mod request;
pub mod review;
pub mod routes;
mod selecting;
pub mod sharing;
pub mod source_update;
pub mod sources;
pub mod subclasses;
pub mod survey;
pub mod symbols;
pub mod tests;
pub mod texts;
pub mod unused;
mod writing;

pub use deciding::Reviewer;
pub use location::{path_in_work_tree, root_paths, sources_of};
pub use paging::{Page, Paging, PagingArguments};
pub use reading::{Answer, Network, Pins, Reading, Revision, Safety, Several, Sources, served, unavailable};
pub use request::{Access, MAX_TASK_BYTES, Operation, Request, one_of};

pub use crate::change::{ChangeRecord, ChangedFile, ChangedSymbol, Hunk, Kind as ChangeKind};
pub use crate::context::{
    CallerCount, Confidence, CriterionRecord, DeclaredRecord, DocRecord, Evidence, Explanation, Item, Level,
    Match, MatchedCode, Measure, Notes, Packed, Packet, ReachingRoute, SectionRecord, Selection,
};
pub use crate::git::{Prompts, Repository, allows_colour, global_config, pager, shell};
pub use crate::graph::{
    FieldAccess, Predicate, RelationRecord, RouteRecord, RouteStatus, Status, SymbolRecord, TestRecord,
};
pub use crate::index::Indexing;
pub use crate::knowledge::format::{Decision, OWN_SOURCE, Origin, PAGES_SOURCE};
pub use crate::knowledge::freshness::Freshness;
pub use crate::knowledge::{
    Citation, ClaimRecord, Clearance, Event, Status as ClaimStatus, TrustClass, Verdict,
};
pub use crate::project::{
    Command, EntryPoint, NamedCommand, OwnerRecord, PackageRecord, Place, RuleRecord, TestCommands,
};
pub use crate::proof::{Observation, ReportRecord};
pub use writing::{Authorship, Secrets, Why};
