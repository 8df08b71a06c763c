//! Views that stay open from one request of a server to the next, with their pages mapped and verified.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::tree_view::TreeView;

/// Enough for the code, the knowledge, and a few other commits or sources. It bounds a server's memory. A query across
/// sources adds room for those.
const MAX_VIEWS: usize = 6;

/// Most recently used last.
#[derive(Default)]
pub struct ViewCache {
    held: Mutex<Vec<CachedView>>,
    joined: AtomicUsize,
}

struct CachedView {
    key: String,
    view: Arc<TreeView>,
    stamps: Vec<Option<(u64, SystemTime)>>,
}

impl ViewCache {
    /// A page is verified only once, so a view whose files were touched since is let go.
    pub(super) fn get(&self, key: &str) -> Option<Arc<TreeView>> {
        let mut all = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let position = all.iter().position(|held| held.key == key)?;
        let held = Some(all.remove(position)).filter(|held| held.stamps == stamps(&held.view))?;
        all.push(held);
        all.last().map(|held| held.view.clone())
    }

    /// One that lacks blobs is not kept, since git may fetch them.
    pub(super) fn put(&self, key: String, view: &Arc<TreeView>) {
        let mut all = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|held| held.key != key);
        all.extend(view.missing_files().next().is_none().then(|| CachedView {
            key,
            view: view.clone(),
            stamps: stamps(view),
        }));
        let excess = all.len().saturating_sub(MAX_VIEWS + self.joined.load(Ordering::Relaxed));
        all.drain(..excess);
    }

    pub(super) fn make_room(&self, sources: usize) {
        self.joined.fetch_max(sources, Ordering::Relaxed);
    }

    pub(super) fn clear(&self) {
        self.held.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

fn stamps(view: &TreeView) -> Vec<Option<(u64, SystemTime)>> {
    let stamp = |(file, _): (Option<&std::path::Path>, _)| {
        let metadata = file?.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    view.layer_files().map(stamp).collect()
}
