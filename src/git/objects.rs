//! Reading blobs and trees from object storage, and comparing trees.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;
use gix::objs::tree::EntryKind as Mode;

use super::scope::{MANIFEST, MAX_MANIFEST_BYTES, PROPOSALS, Scope, has_knowledge_mark};
use super::submodules::Submodules;
use super::{Repository, path};
use crate::message::error::{Error, OrFail, Result};
use crate::system::cancel;

/// A tree can repeat its subtrees, so a few kilobytes of objects can describe billions of paths.
const MAX_TREE_ENTRIES: usize = 2_000_000;
const MAX_TREE_PATH_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
    Symlink,
    Submodule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub path: String,
    pub kind: EntryKind,
    pub id: ObjectId,
}

/// What differs between two sets of files: each path's new entry, or `None` where it is gone.
pub type Change = BTreeMap<String, Option<Entry>>;

pub enum Blob {
    Bytes(Vec<u8>),
    /// The object store lacks it, as in a partial clone.
    Missing,
    TooLarge,
}

/// One thread's handle on the object store, and on those of the submodules that it reads through.
pub struct Objects {
    pub local: gix::Repository,
    scope: Scope,
    submodules: Arc<Submodules>,
    /// One for each submodule that is present.
    handles: Vec<OnceCell<gix::Repository>>,
    /// The submodule that had the last object. Reads go directory by directory, so it likely has the next.
    last_holder: Cell<Option<usize>>,
    /// Manifests that were seen in a tree but whose blobs are missing. Each may turn out to mark a knowledge base.
    pub unread_manifests: RefCell<Vec<Entry>>,
}

impl Objects {
    pub fn new(repository: &Repository, scope: Scope) -> Self {
        Self::with_submodules(repository, scope, Arc::default())
    }

    pub fn with_submodules(repository: &Repository, scope: Scope, submodules: Arc<Submodules>) -> Self {
        Self {
            local: repository.local(),
            scope,
            handles: submodules.present.iter().map(|_| OnceCell::new()).collect(),
            submodules,
            last_holder: Cell::default(),
            unread_manifests: RefCell::default(),
        }
    }

    /// `None` if the object is missing.
    pub fn size(&self, id: ObjectId) -> Result<Option<u64>> {
        cancel::checkpoint();
        let header = self.holder_of(id).try_find_header(id).map_err(|cause| corrupt(id, &cause))?;
        Ok(header.map(|header| header.size()))
    }

    pub fn blob(&self, id: ObjectId, max_bytes: u64) -> Result<Blob> {
        match self.size(id)? {
            None => Ok(Blob::Missing),
            Some(size) if size > max_bytes => Ok(Blob::TooLarge),
            Some(_) => {
                let object = self.holder_of(id).try_find_object(id).map_err(|cause| corrupt(id, &cause))?;
                Ok(object.map_or(Blob::Missing, |object| Blob::Bytes(object.detach().data)))
            }
        }
    }

    /// The tree of a directory, or of a submodule's commit if that is available locally.
    pub fn tree_of(&self, path: &str, kind: EntryKind, id: ObjectId) -> Option<ObjectId> {
        match kind {
            EntryKind::Directory => Some(id),
            EntryKind::Submodule if self.submodules.is_at(path) => {
                Some(self.holder_of(id).find_commit(id).ok()?.tree_id().ok()?.detach())
            }
            _ => None,
        }
    }

    /// The repository's own store, unless only a submodule's has the object.
    fn holder_of(&self, id: ObjectId) -> &gix::Repository {
        if self.handles.is_empty() {
            return &self.local;
        }
        let store = |holder: Option<usize>| {
            holder.map_or(&self.local, |index| {
                self.handles[index].get_or_init(|| self.submodules.present[index].holder.local())
            })
        };
        let mut holders = [self.last_holder.get(), None].into_iter().chain((0..self.handles.len()).map(Some));
        self.last_holder.set(holders.find(|&holder| store(holder).has_object(id)).flatten());
        store(self.last_holder.get())
    }

    pub fn root_tree(&self, commit: ObjectId) -> Result<ObjectId> {
        let tree = self
            .local
            .find_commit(commit)
            .or_fail(|| format!("cannot read commit {commit}"))?
            .tree_id()
            .map(Into::into);
        tree.or_fail(|| format!("cannot read commit {commit}"))
    }

    /// The entries directly in `folder`, whose tree is `tree`, as far as the scope sees them.
    pub fn children(&self, folder: &str, tree: ObjectId) -> Result<Vec<Entry>> {
        let mut entries = self.all_children(folder, tree)?;
        if !self.scope.is_knowledge && self.has_manifest(&entries)? {
            return Ok(Vec::new());
        }
        entries
            .retain(|entry| self.scope.reaches(&entry.path) && !self.is_proposals_of_submodule(&entry.path));
        Ok(entries)
    }

    fn is_proposals_of_submodule(&self, folder: &str) -> bool {
        folder.strip_suffix(PROPOSALS).is_some_and(|root| self.submodules.is_at(root.trim_end_matches('/')))
    }

    pub fn is_knowledge(&self, tree: ObjectId) -> Result<bool> {
        self.has_manifest(&self.all_children("", tree)?)
    }

    fn has_manifest(&self, entries: &[Entry]) -> Result<bool> {
        let is_manifest =
            |entry: &&Entry| entry.kind == EntryKind::File && path::file_name(&entry.path) == MANIFEST;
        let Some(manifest) = entries.iter().find(is_manifest) else { return Ok(false) };
        let blob = self.blob(manifest.id, MAX_MANIFEST_BYTES)?;
        if matches!(blob, Blob::Missing) {
            self.unread_manifests.borrow_mut().push(manifest.clone());
        }
        Ok(matches!(blob, Blob::Bytes(bytes) if has_knowledge_mark(&bytes)))
    }

    fn all_children(&self, folder: &str, tree: ObjectId) -> Result<Vec<Entry>> {
        cancel::checkpoint();
        let object = self.holder_of(tree).find_tree(tree).map_err(|cause| {
            Error::failure(format!("cannot read the directory `{folder}/` (tree {tree})")).cause(&cause).hint(
                "in a treeless clone, run `git ls-tree -r REV` once to fetch it; otherwise run `git fsck`",
            )
        })?;
        let decoded = object.decode().map_err(|cause| corrupt(tree, &cause))?;
        let entries = decoded.entries.iter().map(|entry| Entry {
            path: path::join(folder, &path::from_bytes(entry.filename)),
            id: entry.oid.to_owned(),
            kind: match entry.mode.kind() {
                Mode::Tree => EntryKind::Directory,
                Mode::Blob | Mode::BlobExecutable => EntryKind::File,
                Mode::Link => EntryKind::Symlink,
                Mode::Commit => EntryKind::Submodule,
            },
        });
        Ok(entries.collect())
    }

    pub fn find(&self, root: ObjectId, wanted: &str) -> Result<Option<Entry>> {
        let mut entry = Entry { path: String::new(), kind: EntryKind::Directory, id: root };
        while entry.path != wanted {
            let Some(tree) = self.tree_of(&entry.path, entry.kind, entry.id) else { return Ok(None) };
            let children = self.children(&entry.path, tree)?;
            let depth = entry.path.len();
            let next = |child: &Entry| child.path.len() > depth && path::is_within(wanted, &child.path);
            match children.into_iter().find(next) {
                Some(child) => entry = child,
                None => return Ok(None),
            }
        }
        Ok(Some(entry))
    }

    /// How the files below `folder` differ between two of its trees. Subtrees that are equal are not read. Without an
    /// `old` tree, this lists every file. A submodule counts as a directory, or as a file if its commit is not
    /// available locally.
    pub fn diff(&self, folder: &str, old: Option<ObjectId>, new: ObjectId) -> Result<Change> {
        let mut change = Change::new();
        let mut pending = vec![(folder.to_owned(), old, Some(new))];
        let (mut seen, mut bytes) = (0, 0);
        while let Some((folder, old, new)) = pending.pop() {
            let mut sides: BTreeMap<String, [Option<(EntryKind, ObjectId)>; 2]> = BTreeMap::new();
            for (side, tree) in [old, new].into_iter().enumerate() {
                let Some(tree) = tree else { continue };
                for entry in self.children(&folder, tree)? {
                    sides.entry(entry.path).or_default()[side] = Some((entry.kind, entry.id));
                }
            }
            seen += sides.len();
            if seen > MAX_TREE_ENTRIES {
                return Err(Error::failure(format!(
                    "this commit has over {MAX_TREE_ENTRIES} paths, the limit"
                )));
            }
            bytes += sides.keys().map(String::len).sum::<usize>();
            if bytes > MAX_TREE_PATH_BYTES {
                let limit = crate::message::quote::size(MAX_TREE_PATH_BYTES);
                return Err(Error::failure(format!(
                    "the paths of this commit are over {limit} in total, the limit"
                )));
            }
            for (path, [old, new]) in sides.into_iter().filter(|(_, [old, new])| old != new) {
                let tree_of = |&(kind, id): &(EntryKind, ObjectId)| self.tree_of(&path, kind, id);
                let trees = [old, new].map(|side| side.as_ref().and_then(tree_of));
                let [old_file, new_file] = [old, new].map(|side| side.filter(|side| tree_of(side).is_none()));
                if trees != [None, None] {
                    pending.push((path.clone(), trees[0], trees[1]));
                }
                if old_file != new_file {
                    let entry = new_file.map(|(kind, id)| Entry { path: path.clone(), kind, id });
                    change.insert(path, entry);
                }
            }
        }
        Ok(change)
    }
}

fn corrupt(id: ObjectId, cause: &dyn std::error::Error) -> Error {
    Error::failure(format!("cannot read object {id}"))
        .cause(cause)
        .hint("check the repository with `git fsck`")
}
