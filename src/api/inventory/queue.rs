//! The review queue as a list of entries, in the order of `git ctx review`.

use std::sync::Arc;

use super::{Entry, Inventory};
use crate::api::claims::about_paths;
use crate::api::queue::{QueueRequest, Reason};
use crate::api::{Answer, PinnedRepo};
use crate::message::error::Result;

pub struct Listed {
    /// The claims, and then the pages.
    pub entries: Vec<Arc<Entry>>,
    /// How many stale claims are omitted because they need no recheck.
    pub likely: usize,
    /// The pages with a doubtful section, which `check` reports but the queue does not include.
    pub doubtful_pages: usize,
}

impl Inventory {
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().map(AsRef::as_ref).find(|entry| entry.id == id)
    }

    /// Uses only the request's `paths` and `all`.
    pub fn queue(&self, request: &QueueRequest, repo: &PinnedRepo<'_>) -> Result<Answer<Listed>> {
        let is_about = about_paths(&request.paths)?;
        let is_wanted =
            |entry: &&Arc<Entry>| entry.queued.is_some() && is_about(&entry.facts.files, &entry.facts.globs);
        let mut entries = Vec::from_iter(self.entries.iter().filter(is_wanted).cloned());
        let claims = entries.partition_point(|entry| !entry.is_page);
        entries[..claims].sort_by(|one, other| one.queued.cmp(&other.queued));
        let likely =
            entries.extract_if(.., |entry| entry.reason() == Some(Reason::Likely) && !request.all).count();
        let doubtful_pages = self.entries.iter().filter(|entry| entry.is_page && entry.is_doubtful()).count();
        Ok(self.answer(repo, Listed { entries, likely, doubtful_pages }, None))
    }
}
