//! The files that one request reads: a commit's tree, with the work tree laid over it if asked.

use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;
use sha2::{Digest, Sha256};

use super::objects::{Blob, Change, Entry, EntryKind, Objects};
use super::worktree::{self, Overlay};
use super::{KnowledgeCommit, PROPOSALS, Repository, Scope, SourceCommit, Trees, path};
use crate::message::error::{Error, Result};

#[derive(Clone)]
pub struct Snapshot {
    pub repository: Repository,
    pub commit: SourceCommit,
    /// The commit's tree, without the overlay.
    pub tree: ObjectId,
    pub scope: Scope,
    /// Whether the commit could not be had, so that this only stands in for it, with no files.
    pub is_absent: bool,
    overlay: Arc<Overlay>,
}

impl Snapshot {
    /// The code of a commit, below `subpath`.
    pub fn of_code(repository: &Repository, commit: SourceCommit, subpath: &str) -> Result<Self> {
        let snapshot =
            Self::new(repository, commit, Scope { subpath: subpath.to_owned(), is_bundle: false })?;
        if snapshot.reader().objects.is_bundle(snapshot.tree)? {
            return Err(Error::failure(format!(
                "commit {commit} holds knowledge, and is never read as code"
            ))
            .hint("name a commit of the code with --at, and this one with --knowledge")
            .tool_hint("name a commit of the code as `revision`"));
        }
        Ok(snapshot)
    }

    pub fn of_bundle(repository: &Repository, commit: KnowledgeCommit, subpath: &str) -> Result<Self> {
        Self::new(
            repository,
            SourceCommit::new(commit.id()),
            Scope { subpath: subpath.to_owned(), is_bundle: true },
        )
    }

    /// No files, at a commit whose id is all zeros.
    pub fn empty(repository: &Repository) -> Self {
        let hash = repository.local().object_hash();
        let (commit, tree) = (SourceCommit::new(hash.null()), ObjectId::empty_tree(hash));
        Self {
            repository: repository.clone(),
            commit,
            tree,
            scope: Scope::default(),
            is_absent: false,
            overlay: Arc::default(),
        }
    }

    /// `commit` is empty if not even its id is known.
    pub fn absent(repository: &Repository, commit: &str, subpath: &str) -> Self {
        let empty = Self::empty(repository);
        let commit = ObjectId::from_hex(commit.as_bytes()).map_or(empty.commit, SourceCommit::new);
        Self {
            commit,
            scope: Scope { subpath: subpath.to_owned(), is_bundle: false },
            is_absent: true,
            ..empty
        }
    }

    fn new(repository: &Repository, commit: SourceCommit, scope: Scope) -> Result<Self> {
        let tree = Objects::new(repository, scope.clone()).root_tree(commit.id())?;
        Ok(Self {
            repository: repository.clone(),
            commit,
            tree,
            scope,
            is_absent: false,
            overlay: Arc::default(),
        })
    }

    /// Lays uncommitted and untracked files over the commit, which must be `HEAD`.
    /// With `only`, it takes just those paths.
    pub fn with_worktree(self, only: Option<&[String]>) -> Result<Self> {
        let _step = tracing::info_span!("scan the work tree").entered();
        Ok(Self { overlay: Arc::new(Overlay::scan(&self.repository, self.tree, only)?), ..self })
    }

    /// This bundle, or this empty snapshot as one, with more files laid over it.
    pub fn bundle_with(&self, files: impl Iterator<Item = (String, Vec<u8>)>) -> Result<Self> {
        let scope = Scope { is_bundle: true, ..self.scope.clone() };
        Ok(Self { overlay: Arc::new(Overlay::holding(files, self.tree.kind())?), scope, ..self.clone() })
    }

    /// The commit's files, less some.
    pub fn without(&self, paths: impl IntoIterator<Item = String>) -> Self {
        let mut overlay = Overlay::default();
        overlay.change.extend(paths.into_iter().map(|path| (path, None)));
        Self { overlay: Arc::new(overlay), ..self.clone() }
    }

    /// The same commit without the overlay.
    pub fn committed(&self) -> Self {
        Self { overlay: Arc::default(), ..self.clone() }
    }

    /// The same part of the same repository, at another commit.
    pub fn at(&self, commit: SourceCommit) -> Result<Self> {
        Self::of_code(&self.repository, commit, &self.scope.subpath)
    }

    /// When the commit was made, in RFC 3339 form. Empty without one.
    pub fn time(&self) -> String {
        let local = self.repository.local();
        let commit = local.find_commit(self.commit.id()).ok();
        commit
            .and_then(|commit| Some(super::identity::rfc_3339(commit.committer().ok()?.time)))
            .unwrap_or_default()
    }

    pub fn has_overlay(&self) -> bool {
        !self.overlay.change.is_empty()
    }

    /// The paths that the overlay adds, changes or removes.
    pub fn uncommitted_paths(&self) -> impl Iterator<Item = &str> {
        self.overlay.change.keys().map(String::as_str)
    }

    /// Those of them that are neither committed nor staged.
    pub fn untracked_paths(&self) -> impl Iterator<Item = &str> {
        self.overlay.untracked.iter().map(String::as_str)
    }

    pub fn is_untracked(&self, path: &str) -> bool {
        self.overlay.untracked.contains(path)
    }

    /// Names this exact set of files: equal keys mean equal contents at equal paths.
    pub fn key(&self) -> String {
        if !self.has_overlay() {
            return self.tree.to_string();
        }
        let mut hasher = Sha256::new_with_prefix(self.tree.as_bytes());
        for (path, entry) in &self.overlay.change {
            hasher.update(format!("{path}\0{:?}\0", entry.as_ref().map(|entry| (entry.kind, entry.id))));
        }
        format!("work{}", ObjectId::from_bytes_or_panic(&hasher.finalize()))
    }

    /// Tells apart, in the name of a file, the ways in which one tree can be read.
    pub fn tag(&self) -> String {
        self.scope.tag() + &self.repository.replacement_tag()
    }

    /// A handle for the calling thread.
    pub fn reader(&self) -> Reader {
        Reader { snapshot: self.clone(), objects: Objects::new(&self.repository, self.scope.clone()) }
    }
}

pub struct Reader {
    pub snapshot: Snapshot,
    objects: Objects,
}

impl Reader {
    pub fn commit(&self) -> SourceCommit {
        self.snapshot.commit
    }

    /// Whether the text at `path` comes from the work tree, and is not the commit's.
    pub fn is_uncommitted(&self, path: &str) -> bool {
        self.snapshot.overlay.change.contains_key(path)
    }

    pub fn blob(&self, id: ObjectId, max_bytes: u64) -> Result<Blob> {
        self.snapshot.overlay.blob(id, max_bytes).unwrap_or_else(|| self.objects.blob(id, max_bytes))
    }

    /// `None` if the object is missing.
    pub fn size(&self, id: ObjectId) -> Result<Option<u64>> {
        self.snapshot.overlay.size(id).map_or_else(|| self.objects.size(id), |size| Ok(Some(size)))
    }

    /// The blobs that must be fetched before `entries` can be given out: their own, and that of any manifest above them.
    pub fn missing_for(&self, entries: &[Entry]) -> Vec<ObjectId> {
        let manifests = self.objects.unread_manifests.take();
        let is_above = |manifest: &&Entry| {
            entries.iter().any(|entry| path::is_within(&entry.path, path::parent(&manifest.path)))
        };
        let blobs = entries.iter().filter(|entry| matches!(entry.kind, EntryKind::File | EntryKind::Symlink));
        let blobs = blobs.filter(|entry| !self.is_uncommitted(&entry.path));
        self.snapshot
            .repository
            .missing(blobs.chain(manifests.iter().filter(is_above)).map(|entry| entry.id).collect())
    }

    /// Those of `paths` that exist.
    pub fn entries(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Entry>> {
        paths.into_iter().filter_map(|path| self.entry(path.as_ref()).transpose()).collect()
    }

    pub fn entry(&self, wanted: &str) -> Result<Option<Entry>> {
        if let Some(Some(entry)) = self.snapshot.overlay.change.get(wanted) {
            return Ok(Some(entry.clone()));
        }
        if wanted.is_empty() || self.overlaid(wanted).next().is_none() {
            return self.objects.find(self.snapshot.tree, wanted);
        }
        // The overlay may have made this folder, or emptied it.
        Ok((!self.files(wanted)?.is_empty()).then(|| self.folder(wanted)))
    }

    /// The entry at `path` of another commit's tree.
    pub fn entry_in(&self, tree: ObjectId, path: &str) -> Result<Option<Entry>> {
        self.objects.find(tree, path)
    }

    /// Every entry at or below `top` that is not a folder, in path order.
    pub fn files(&self, top: &str) -> Result<Vec<Entry>> {
        let mut files = match self.objects.find(self.snapshot.tree, top)? {
            Some(folder) if folder.kind == EntryKind::Directory => self.objects.diff(top, None, folder.id)?,
            file => Change::from([(top.to_owned(), file)]),
        };
        files.extend(self.overlaid(top).map(|(path, entry)| (path.clone(), entry.clone())));
        Ok(files.into_values().flatten().collect())
    }

    /// The plain files of the folder of proposals, which nothing else gives.
    pub fn proposals(&self) -> Result<Vec<Entry>> {
        let mut files = Trees::of(&self.snapshot.repository).below(self.snapshot.tree, PROPOSALS)?;
        files.extend(self.snapshot.overlay.proposals.clone());
        Ok(files.into_values().flatten().filter(|entry| entry.kind == EntryKind::File).collect())
    }

    /// The entries directly in `folder`, in path order.
    pub fn children(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut children = BTreeMap::new();
        if let Some(entry) = self.objects.find(self.snapshot.tree, folder)?
            && entry.kind == EntryKind::Directory
        {
            let committed = self.objects.children(folder, entry.id)?;
            children.extend(committed.into_iter().map(|entry| (entry.path.clone(), Some(entry))));
        }
        let mut touched: Vec<&str> = self
            .overlaid(folder)
            .filter_map(|(path, _)| {
                std::iter::once(path.as_str())
                    .chain(path::ancestors(path))
                    .find(|step| path::parent(step) == folder)
            })
            .collect();
        touched.dedup();
        for child in touched {
            children.insert(child.to_owned(), self.entry(child)?);
        }
        Ok(children.into_values().flatten().collect())
    }

    /// What turns the files of `tree` into this snapshot's.
    pub fn change_since(&self, tree: ObjectId) -> Result<Change> {
        let mut change = self.objects.diff("", Some(tree), self.snapshot.tree)?;
        change.extend(self.snapshot.overlay.change.clone());
        Ok(change)
    }

    /// Those of `files` that are edited in the work tree. Each comes with its blob.
    pub fn edited_on_disk<'p>(&self, files: &[(&'p str, ObjectId)]) -> Vec<&'p str> {
        worktree::edited(&self.snapshot.repository, &self.objects, files)
    }

    fn overlaid(&self, top: &str) -> impl Iterator<Item = (&String, &Option<Entry>)> {
        self.snapshot.overlay.change.iter().filter(move |(path, _)| path::is_within(path, top))
    }

    fn folder(&self, path: &str) -> Entry {
        Entry { path: path.to_owned(), kind: EntryKind::Directory, id: self.snapshot.tree.kind().null() }
    }
}
