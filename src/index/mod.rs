//! Facts and postings for any tree, cached in immutable memory-mapped layers.
//!
//! The cache is disposable, and its state never affects the output: a [`View`] over a base and a delta numbers its
//! files and orders its postings exactly as a fresh base does.

mod cache;
mod file_settings;
#[cfg(test)]
mod fuzz;
mod gather;
mod history;
mod indexer;
mod keys;
mod layer;
mod memo;
mod pages;
mod postings;
mod source_prefix;
mod spool;
mod tree_view;
mod update;
mod view;
mod view_cache;
mod work_limits;
mod write;

pub use cache::Cache;
pub use file_settings::{attribute_files, attributes_among, attributes_of, config};
pub use gather::{Extractor, Progress};
pub use history::History;
pub use indexer::{Indexer, Indexing};
pub use keys::Key;
pub use source_prefix::SourcePrefixed;
pub(crate) use source_prefix::serialize_by_source;
pub use tree_view::{FileId, TreeView};
pub use view::{SourceId, View};
pub use view_cache::ViewCache;
