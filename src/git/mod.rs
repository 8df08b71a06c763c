//! Access to git: repositories, revisions, trees and blobs. Nothing here knows what a file means. It writes only
//! objects, refs under `refs/ctx/`, git's config, and the stores of other sources.

mod address;
mod ancestors;
mod binary;
mod commit;
mod config;
mod credentials;
mod durable;
mod fetch_options;
mod gitmodules;
mod history;
mod hunks;
mod identity;
mod knowledge_ref;
mod objects;
mod open;
mod partial;
pub mod path;
mod path_filter;
mod pattern;
mod remote;
mod repository;
mod rewrite;
mod scope;
mod signing;
mod snapshot;
mod store;
mod submodules;
mod trees;
mod worktree;

pub use address::{WebAddress, path_of_file_url};
pub use ancestors::{Ancestor, Ancestors};
pub use binary::SERVICE_TOKEN_VARIABLE;
pub use binary::{Prompts, left_lock, refusal, shell, version};
pub use commit::{KnowledgeCommit, SourceCommit};
pub use config::{allows_colour, global_config, pager};
pub use credentials::without_credentials;
pub use fetch_options::FetchOptions;
pub use gitmodules::GITMODULES;
pub use gix::ObjectId;
#[cfg(feature = "web")]
pub use history::LoggedCommit;
pub use hunks::{hunks, replacements};
pub use knowledge_ref::{Draft, RefUpdate};
pub use objects::{Blob, Change, Entry, EntryKind};
pub use path_filter::PathFilter;
pub use pattern::{Pattern, matches_wildcards};
pub use remote::{KNOWLEDGE_BRANCH, Pushed, Remote};
pub use repository::Repository;
pub use rewrite::Rewrite;
pub use scope::{KNOWLEDGE_MARK, KNOWLEDGE_TAG, MANIFEST, PROPOSALS, Scope, has_knowledge_mark};
pub use snapshot::{Reader, Snapshot};
pub use store::SourceStore;
pub use submodules::{MissingSubmodule, Submodules};
pub use trees::Trees;
