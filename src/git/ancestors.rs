//! Walks a commit's latest ancestors, and lists what each changed.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use bstr::ByteSlice;
use gix::ObjectId;
use gix::objs::{FindExt, TreeRefIter};
use gix::odb::pack::cache::lru::MemoryCappedHashmap;
use rustc_hash::FxHashSet;

use super::{Repository, path};
use crate::system::cancel;

/// A tree is read twice in a row: as a parent's, and then as its own commit's.
const TREE_CACHE_BYTES: usize = 4 << 20;
/// The versions of one tree are mostly deltas against each other.
const DELTA_BASE_CACHE_BYTES: usize = 4 << 20;
const MAX_TREE_DEPTH: usize = 64;

pub struct Ancestor {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    pub message: String,
    tree: ObjectId,
    time: i64,
}

/// One thread's handle.
pub struct Ancestors(gix::Repository);

impl Ancestors {
    pub fn of(repository: &Repository) -> Self {
        let mut local = repository.local();
        local.object_cache_size(TREE_CACHE_BYTES);
        local.objects.set_pack_cache(|| Box::new(MemoryCappedHashmap::new(DELTA_BASE_CACHE_BYTES)));
        Self(local)
    }

    /// `None` if this clone lacks it. The message is truncated to `max_bytes`.
    pub fn read(&self, id: ObjectId, max_bytes: usize) -> Option<Ancestor> {
        cancel::checkpoint();
        let mut buffer = Vec::new();
        let commit = self.0.objects.find_commit(&id, &mut buffer).ok()?;
        Some(Ancestor {
            id,
            parents: commit.parents().collect(),
            message: commit.message[..commit.message.len().min(max_bytes)].to_str_lossy().into_owned(),
            tree: commit.tree(),
            time: commit.committer().map_or(0, |committer| committer.seconds()),
        })
    }

    /// `tip` and its ancestors, the latest first. After a commit with one parent that started the walk, the rest is
    /// that parent's own walk.
    pub fn latest(&self, tip: ObjectId, max_bytes: usize) -> impl Iterator<Item = Ancestor> {
        let (mut queue, mut seen, mut found) = (BinaryHeap::new(), FxHashSet::default(), Vec::new());
        let mut unread = vec![tip];
        std::iter::from_fn(move || {
            for commit in
                unread.drain(..).filter(|&id| seen.insert(id)).filter_map(|id| self.read(id, max_bytes))
            {
                queue.push((commit.time, Reverse(found.len())));
                found.push(Some(commit));
            }
            let next: Ancestor = found[queue.pop()?.1.0].take()?;
            unread.clone_from(&next.parents);
            Some(next)
        })
    }

    /// The files that a commit added or edited. Empty for a merge, for a commit whose parent this clone lacks, or if
    /// over `most` files differ. `None` if a tree is missing. `next` is an already loaded commit that may be its
    /// parent.
    pub fn changed_paths(
        &self,
        commit: &Ancestor,
        next: Option<&Ancestor>,
        most: usize,
    ) -> Option<Vec<String>> {
        let tree_of = |id| match next {
            Some(next) if next.id == id => Some(next.tree),
            _ => self.read(id, 0).map(|parent| parent.tree),
        };
        let only_parent = commit.parents.first().filter(|_| commit.parents.len() == 1);
        let Some(parent_tree) = only_parent.copied().and_then(tree_of) else { return Some(Vec::new()) };
        let mut paths = Vec::new();
        let mut pending = vec![(String::new(), Some(parent_tree), commit.tree)];
        let (mut old_bytes, mut new_bytes, mut folders) = (Vec::new(), Vec::new(), 0);
        while let Some((folder, old, new)) = pending.pop() {
            let entries = |tree: Option<ObjectId>, buffer| match tree {
                Some(tree) => self.0.objects.find_tree_iter(&tree, buffer).ok(),
                None => Some(TreeRefIter::from_bytes(&[], new.kind())),
            };
            let mut before = entries(old, &mut old_bytes)?.map_while(Result::ok).peekable();
            for entry in entries(Some(new), &mut new_bytes)?.map_while(Result::ok) {
                while before
                    .next_if(|earlier| {
                        earlier.filename != entry.filename && earlier.cmp(&entry) == Ordering::Less
                    })
                    .is_some()
                {}
                let earlier = before.next_if(|earlier| earlier.filename == entry.filename);
                if earlier.is_some_and(|earlier| earlier.oid == entry.oid) {
                    continue;
                }
                let full = path::join(&folder, &path::from_bytes(entry.filename));
                if entry.mode.is_tree() {
                    let earlier = earlier
                        .filter(|earlier| earlier.mode.is_tree())
                        .map(|earlier| earlier.oid.to_owned());
                    pending.push((full, earlier, entry.oid.to_owned()));
                } else {
                    paths.push(full);
                }
            }
            folders += 1;
            if paths.len() + pending.len() > most || folders > most * MAX_TREE_DEPTH {
                return Some(Vec::new());
            }
        }
        paths.sort_unstable();
        Some(paths)
    }
}

impl Repository {
    /// Changes when a shallow clone is deepened. Empty for a full clone.
    pub fn depth_tag(&self) -> String {
        std::fs::read(self.common_dir().join("shallow"))
            .map_or(String::new(), |ends| format!("-{:08x}", crc32fast::hash(&ends)))
    }
}
