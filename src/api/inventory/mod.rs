//! The inventory: the state of every claim and page at the pinned commits, and the queries that need all of them.
//!
//! Evaluating ten thousand claims takes seconds. A server therefore caches its latest inventories, and after a write
//! evaluates only the entries that the write can have changed.

mod build;
#[cfg(feature = "web")]
mod cache;
mod entry;
pub mod overview;
#[cfg(feature = "web")]
pub mod queue;
pub mod search;

use std::sync::Arc;

#[cfg(feature = "web")]
pub use cache::InventoryCache;
pub use entry::{Entry, PAGE_KIND};

use super::{Answer, PinnedRepo};
use crate::message::warning::Warning;

pub struct Inventory {
    /// The claims in the order of their code, and then the pages in that of their paths.
    entries: Vec<Arc<Entry>>,
    /// About the knowledge as a whole.
    warnings: Vec<Warning>,
}

impl Inventory {
    fn answer<T>(&self, repo: &PinnedRepo<'_>, body: T, cut: Option<Warning>) -> Answer<T> {
        repo.answer(body, self.warnings.iter().cloned().map(Some).chain([repo.no_knowledge_warning(), cut]))
    }
}
