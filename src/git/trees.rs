//! Reads, compares and writes knowledge trees, for a merge that has no commit yet.

use gix::ObjectId;
use gix::objs::tree::EntryKind as Mode;

use super::objects::Objects;
use super::{Blob, Change, Entry, EntryKind, KnowledgeCommit, Repository, Scope};
use crate::message::error::{Error, OrFail, Result};

pub struct Trees(Objects);

impl Trees {
    pub fn of(repository: &Repository) -> Self {
        Self(Objects::new(repository, Scope { subpath: String::new(), is_knowledge: true }))
    }

    /// The empty tree without a commit.
    pub fn root(&self, commit: Option<KnowledgeCommit>) -> Result<ObjectId> {
        commit.map_or(Ok(ObjectId::empty_tree(self.0.local.object_hash())), |commit| {
            self.0.root_tree(commit.id())
        })
    }

    pub fn diff(&self, old: ObjectId, new: ObjectId) -> Result<Change> {
        self.0.diff("", Some(old), new)
    }

    /// The files below `folder`, by their paths.
    pub fn below(&self, root: ObjectId, folder: &str) -> Result<Change> {
        match self.0.find(root, folder)?.filter(|entry| entry.kind == EntryKind::Directory) {
            Some(found) => self.0.diff(folder, None, found.id),
            None => Ok(Change::new()),
        }
    }

    /// Also `None` for a directory.
    pub fn file(&self, root: ObjectId, path: &str) -> Result<Option<Entry>> {
        Ok(self.0.find(root, path)?.filter(|entry| entry.kind != EntryKind::Directory))
    }

    /// `None` if it is not a regular file, or is too large.
    pub fn bytes(&self, entry: &Entry, max_bytes: usize) -> Result<Option<Vec<u8>>> {
        match Some(entry)
            .filter(|entry| entry.kind == EntryKind::File)
            .map(|entry| self.0.blob(entry.id, max_bytes as u64))
            .transpose()?
        {
            Some(Blob::Bytes(bytes)) => Ok(Some(bytes)),
            Some(Blob::Missing) => Err(Error::failure(format!(
                "`{}` is missing from this clone, so nothing was merged",
                entry.path
            ))
            .hint(format!("run `git cat-file -p {}` to fetch it", entry.id))),
            _ => Ok(None),
        }
    }

    pub fn write_file(&self, path: &str, bytes: &[u8]) -> Result<Entry> {
        let id = self.0.local.write_blob(bytes).or_fail(|| self.unwritable())?.detach();
        Ok(Entry { path: path.to_owned(), kind: EntryKind::File, id })
    }

    pub fn edited(&self, root: ObjectId, change: &Change) -> Result<ObjectId> {
        let mut editor = self
            .0
            .local
            .find_tree(root)
            .and_then(|tree| tree.edit())
            .or_fail(|| format!("cannot read tree {root}"))?;
        // Removals come first, since a file may be replaced by a directory of the same name.
        let (removed, put): (Vec<_>, Vec<_>) = change.iter().partition(|(_, entry)| entry.is_none());
        for (path, entry) in removed.into_iter().chain(put) {
            match entry {
                None => editor.remove(path),
                Some(Entry { kind: EntryKind::Symlink, id, .. }) => editor.upsert(path, Mode::Link, *id),
                Some(Entry { kind: EntryKind::Submodule, id, .. }) => editor.upsert(path, Mode::Commit, *id),
                Some(Entry { id, .. }) => editor.upsert(path, Mode::Blob, *id),
            }
            .or_fail(|| format!("cannot store `{path}`"))?;
        }
        Ok(editor.write().or_fail(|| self.unwritable())?.detach())
    }

    /// The best common ancestors of `one` and all of `others`, in the order of their ids.
    pub fn merge_bases(
        &self,
        one: KnowledgeCommit,
        others: &[KnowledgeCommit],
    ) -> Result<Vec<KnowledgeCommit>> {
        let others: Vec<ObjectId> = others.iter().map(|commit| commit.id()).collect();
        let found = self
            .0
            .local
            .merge_bases_many(one.id(), &others)
            .or_fail(|| "cannot compare the knowledge histories".to_owned())?;
        let mut bases: Vec<ObjectId> = found.into_iter().map(gix::Id::detach).collect();
        bases.sort();
        Ok(bases.into_iter().map(KnowledgeCommit::new).collect())
    }

    fn unwritable(&self) -> String {
        format!("cannot write objects to {}", self.0.local.common_dir().display())
    }
}
