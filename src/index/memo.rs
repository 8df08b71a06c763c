//! Caches results that depend only on one tree and this program, from one request to the next.

use std::collections::BTreeMap;

use super::cache::{Cache, CacheFileKind};
use super::pages::PageWriter;
use crate::git::Snapshot;

pub(super) struct Memo {
    pub snapshot: Snapshot,
    /// JSON, by the key that its maker chose.
    pub results: BTreeMap<String, String>,
    pub has_news: bool,
}

impl Memo {
    pub fn open(cache: &Cache<'_>, snapshot: &Snapshot) -> Self {
        let pages = cache.open_pages(&key(snapshot), CacheFileKind::Memo);
        let results = pages.and_then(|pages| serde_json::from_slice(pages.get(0..pages.length())).ok());
        Self { snapshot: snapshot.clone(), results: results.unwrap_or_default(), has_news: false }
    }

    /// Of two requests that do so at once, the later one wins, and the other's results are worked out again.
    pub fn publish(&self, cache: &Cache<'_>) {
        let write = |out: &mut dyn std::io::Write| {
            let mut pages = PageWriter::new(out);
            pages.put(&serde_json::to_vec(&self.results)?)?;
            pages.finish()
        };
        cache.publish_pages(&key(&self.snapshot), CacheFileKind::Memo, &write, None);
    }
}

fn key(snapshot: &Snapshot) -> String {
    format!("{}.{}", snapshot.key(), env!("PROGRAM_FINGERPRINT"))
}
