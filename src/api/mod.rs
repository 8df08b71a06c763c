//! The operations of `git ctx`, each with a typed request and response. Front ends use only these.

pub mod agent_hooks;
pub mod all_sources;
pub mod anchor_evidence;
mod assertion_args;
#[cfg(feature = "web")]
pub mod browsing;
pub mod change_impact;
pub mod check;
pub mod claim_edits;
pub mod claims;
pub mod context;
pub mod criteria;
pub mod describe;
pub mod doctor;
pub mod export;
pub mod files;
pub mod findings;
mod graph_warnings;
pub mod grep;
pub mod hook;
pub mod import;
pub mod incoming_decisions;
pub mod index;
pub mod inventory;
pub mod list;
mod location;
pub mod log;
pub mod map;
pub mod neighborhood;
pub mod outline;
pub mod page_edits;
pub mod page_reviews;
pub mod pages;
mod paging;
pub mod path;
mod pinned_repo;
pub mod policy_file;
mod policy_warnings;
pub mod proof;
mod proposals;
pub mod queue;
pub mod read;
pub mod reconfirm;
pub mod redact;
mod registration_guard;
pub mod relations;
mod request;
pub mod review;
mod review_writer;
pub mod routes;
mod select_files;
pub mod sharing;
pub mod source_update;
pub mod sources;
pub mod subclasses;
pub mod symbols;
pub mod tests;
pub mod texts;
pub mod unused;
mod withheld_warnings;
mod writing;

pub use location::{path_in_work_tree, root_paths, sources_of};
pub use paging::{PageInfo, Paging, PagingArguments};
pub use pinned_repo::{
    Answer, Network, PinnedRepo, Pins, ReadOptions, Safety, SourceSet, Sources, served, unavailable,
};
pub use request::{MAX_TASK_BYTES, Operation, OperationKind, Request, one_of};
pub use review_writer::Reviewer;

pub use crate::change::{ChangeRecord, ChangedFile, ChangedSymbol, Hunk, Kind as ChangeKind};
pub use crate::context::{
    AttachedKnowledge, CallerCount, Confidence, CostModel, CriterionRecord, DeclaredRecord, DocRecord,
    Evidence, Explanation, Item, Level, Match, MatchedCode, Packed, Packet, ReachingRoute, SectionRecord,
    Selection,
};
pub use crate::git::{Prompts, Repository, allows_colour, global_config, pager, shell};
pub use crate::graph::{
    FieldAccess, Predicate, RelationRecord, RouteRecord, RouteStatus, Status, SymbolRecord, TestRecord,
};
pub use crate::index::Indexing;
pub use crate::knowledge::format::{Decision, OWN_SOURCE, Origin, PAGES_SOURCE};
pub use crate::knowledge::freshness::Freshness;
pub use crate::knowledge::{
    AnchorRecord, CheckedReview, ClaimRecord, GateResult, Status as ClaimStatus, TrustClass, Verdict,
};
pub use crate::project::{
    Command, EntryPoint, MapEntry, NamedCommand, OwnerRecord, PackageRecord, RuleRecord, TestCommands,
};
pub use crate::proof::{ProofRecord, ReportRecord};
pub use writing::{MessageArgs, OriginArgs, SecretsArgs};
