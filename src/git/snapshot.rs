//! The files that one request reads: a commit's tree and its submodules, optionally overlaid with uncommitted changes.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;
use sha2::{Digest, Sha256};

use super::objects::{Blob, Change, Entry, EntryKind, Objects};
use super::submodules::Submodules;
use super::worktree::{self, Overlay};
use super::{KnowledgeCommit, PROPOSALS, Repository, Scope, SourceCommit, Trees, gitmodules, path};
use crate::message::error::{Error, Result};

#[derive(Clone)]
pub struct Snapshot {
    pub repository: Repository,
    pub commit: SourceCommit,
    /// The commit's tree, without the overlay.
    pub tree: ObjectId,
    pub scope: Scope,
    /// Whether the commit is unavailable, so that this is only an empty placeholder.
    pub is_absent: bool,
    pub submodules: Arc<Submodules>,
    /// The other sources of a multi-source request, by name. Only an index and [`Reader::of_source`] see them.
    pub others: Arc<[(String, Snapshot)]>,
    overlay: Arc<Overlay>,
}

impl Snapshot {
    /// The code of a commit, below `subpath`.
    pub fn of_code(repository: &Repository, commit: SourceCommit, subpath: &str) -> Result<Self> {
        let snapshot =
            Self::new(repository, commit, Scope { subpath: subpath.to_owned(), is_knowledge: false })?;
        if snapshot.reader().objects.is_knowledge(snapshot.tree)? {
            return Err(Error::failure(format!(
                "commit {commit} is a knowledge commit, and cannot be read as code"
            ))
            .hint("pass a code commit to --at, and this commit to --knowledge")
            .tool_hint("pass a code commit as `revision`"));
        }
        Ok(Self {
            submodules: Arc::new(gitmodules::find(repository, snapshot.tree, &snapshot.scope)?),
            ..snapshot
        })
    }

    pub fn of_knowledge(repository: &Repository, commit: KnowledgeCommit, subpath: &str) -> Result<Self> {
        Self::new(
            repository,
            SourceCommit::new(commit.id()),
            Scope { subpath: subpath.to_owned(), is_knowledge: true },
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
            submodules: Arc::default(),
            others: Arc::default(),
            overlay: Arc::default(),
        }
    }

    /// `commit` is empty if not even its id is known.
    pub fn absent(repository: &Repository, commit: &str, subpath: &str) -> Self {
        let empty = Self::empty(repository);
        let commit = ObjectId::from_hex(commit.as_bytes()).map_or(empty.commit, SourceCommit::new);
        Self {
            commit,
            scope: Scope { subpath: subpath.to_owned(), is_knowledge: false },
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
            submodules: Arc::default(),
            others: Arc::default(),
            overlay: Arc::default(),
        })
    }

    /// Overlays uncommitted and untracked files on the commit, which must be `HEAD`. With `only`, it takes just those
    /// paths.
    pub fn with_worktree(self, only: Option<&[String]>) -> Result<Self> {
        let _step = tracing::info_span!("scan the working tree").entered();
        let within = |folder: &str| {
            let holder = |file: &str| self.submodules.holding(file).map_or("", |submodule| &submodule.path);
            let own = only?.iter().filter(|file| holder(file) == folder);
            Some(Vec::from_iter(own.map(|file| path::relative(file, folder).to_owned())))
        };
        let mut overlay = Overlay::scan(&self.repository, self.tree, within("").as_deref())?;
        for submodule in self.submodules.present.iter().filter(|submodule| submodule.is_checked_out) {
            let only = within(&submodule.path);
            overlay.add_below(
                &submodule.path,
                Overlay::scan(&submodule.holder, submodule.tree, only.as_deref())?,
            );
        }
        Ok(Self { overlay: Arc::new(overlay), ..self })
    }

    /// This knowledge snapshot, or this empty snapshot as one, with more files overlaid.
    pub fn store_with(&self, files: impl Iterator<Item = (String, Vec<u8>)>) -> Result<Self> {
        let scope = Scope { is_knowledge: true, ..self.scope.clone() };
        Ok(Self { overlay: Arc::new(Overlay::holding(files, self.tree.kind())?), scope, ..self.clone() })
    }

    /// The commit's files, with some removed.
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
        Ok(Self {
            others: self.others.clone(),
            ..Self::of_code(&self.repository, commit, &self.scope.subpath)?
        })
    }

    /// Without the other sources.
    pub fn alone(&self) -> Self {
        Self { others: Arc::default(), ..self.clone() }
    }

    pub fn beside(self, others: Vec<(String, Self)>) -> Self {
        Self { others: others.into(), ..self }
    }

    /// The tree of another commit of the same repository.
    pub fn tree_at(&self, commit: SourceCommit) -> Result<ObjectId> {
        Ok(Self::new(&self.repository, commit, Scope::default())?.tree)
    }

    /// The repositories that have its objects: its own, and those of its submodules.
    pub fn object_stores(&self) -> impl Iterator<Item = &Repository> {
        [&self.repository]
            .into_iter()
            .chain(self.submodules.present.iter().map(|submodule| &submodule.holder))
    }

    /// Whether its store has been told that all the files which an index reads are there.
    pub fn is_noted_whole(&self) -> bool {
        self.whole_note().exists()
    }

    pub fn note_whole(&self) {
        let _ = std::fs::write(self.whole_note(), "");
    }

    fn whole_note(&self) -> std::path::PathBuf {
        self.repository.common_dir().join(format!("whole-{}{}", self.commit, self.scope.tag()))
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

    /// The overlay's paths that are neither committed nor staged.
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

    /// Distinguishes, in a file name, the ways in which one tree can be read.
    pub fn tag(&self) -> String {
        self.scope.tag() + &self.repository.replacement_tag()
    }

    /// A handle for the calling thread.
    pub fn reader(&self) -> Reader {
        let objects = Objects::with_submodules(&self.repository, self.scope.clone(), self.submodules.clone());
        Reader {
            snapshot: self.clone(),
            objects,
            others: self.others.iter().map(|_| OnceCell::new()).collect(),
        }
    }
}

pub struct Reader {
    pub snapshot: Snapshot,
    objects: Objects,
    others: Vec<OnceCell<Reader>>,
}

impl Reader {
    /// This reader for 0, and then the readers of the snapshot's other sources.
    pub fn of_source(&self, position: usize) -> &Self {
        position
            .checked_sub(1)
            .map_or(self, |other| self.others[other].get_or_init(|| self.snapshot.others[other].1.reader()))
    }

    pub fn commit(&self) -> SourceCommit {
        self.snapshot.commit
    }

    /// Whether the text at `path` comes from the working tree, and is not the commit's.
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

    /// The blobs that must be fetched before `entries` can be returned: their own, and that of any manifest above them.
    /// They are grouped by the partial repository that lacks them.
    pub fn missing_for(&self, entries: &[Entry]) -> Vec<(&Repository, Vec<ObjectId>)> {
        let manifests = self.objects.unread_manifests.take();
        let is_above = |manifest: &&Entry| {
            entries.iter().any(|entry| path::is_within(&entry.path, path::parent(&manifest.path)))
        };
        let blobs = entries.iter().filter(|entry| matches!(entry.kind, EntryKind::File | EntryKind::Symlink));
        let blobs = blobs.filter(|entry| !self.is_uncommitted(&entry.path));
        let mut by_submodule: BTreeMap<&str, (&Repository, Vec<ObjectId>)> = BTreeMap::new();
        for entry in blobs.chain(manifests.iter().filter(is_above)) {
            let (folder, holder) = match self.snapshot.submodules.holding(&entry.path) {
                Some(submodule) => (submodule.path.as_str(), &submodule.holder),
                None => ("", &self.snapshot.repository),
            };
            by_submodule.entry(folder).or_insert((holder, Vec::new())).1.push(entry.id);
        }
        let partial = by_submodule.into_values().filter(|(holder, _)| holder.is_partial());
        partial
            .map(|(holder, ids)| (holder, holder.missing(ids)))
            .filter(|(_, ids)| !ids.is_empty())
            .collect()
    }

    /// Those of `paths` that exist.
    pub fn entries(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Entry>> {
        paths.into_iter().filter_map(|path| self.entry(path.as_ref()).transpose()).collect()
    }

    pub fn entry(&self, wanted: &str) -> Result<Option<Entry>> {
        if let Some(Some(entry)) = self.snapshot.overlay.change.get(wanted) {
            return Ok(Some(entry.clone()));
        }
        let is_submodule = self.snapshot.submodules.is_at(wanted);
        if wanted.is_empty() || is_submodule || self.overlaid(wanted).next().is_none() {
            return self.objects.find(self.snapshot.tree, wanted);
        }
        // The overlay may have created this directory, or emptied it.
        Ok((!self.files(wanted)?.is_empty()).then(|| self.folder(wanted)))
    }

    /// Whether it has entries: it is a directory, or a submodule that is available locally.
    pub fn is_folder(&self, entry: &Entry) -> bool {
        self.tree_of(entry).is_some()
    }

    /// The entry at `path` of another commit's tree.
    pub fn entry_in(&self, tree: ObjectId, path: &str) -> Result<Option<Entry>> {
        self.objects.find(tree, path)
    }

    /// Every entry at or below `top` that is not a directory, in path order.
    pub fn files(&self, top: &str) -> Result<Vec<Entry>> {
        let entry = self.objects.find(self.snapshot.tree, top)?;
        let mut files = match entry.as_ref().and_then(|entry| self.tree_of(entry)) {
            Some(tree) => self.objects.diff(top, None, tree)?,
            None => Change::from([(top.to_owned(), entry)]),
        };
        files.extend(self.overlaid(top).map(|(path, entry)| (path.clone(), entry.clone())));
        Ok(files.into_values().flatten().collect())
    }

    /// The regular files in the proposals directory, which no other method returns.
    pub fn proposals(&self) -> Result<Vec<Entry>> {
        let mut files = Trees::of(&self.snapshot.repository).below(self.snapshot.tree, PROPOSALS)?;
        files.extend(self.snapshot.overlay.proposals.clone());
        Ok(files.into_values().flatten().filter(|entry| entry.kind == EntryKind::File).collect())
    }

    /// The entries directly in `folder`, in path order.
    pub fn children(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut children = BTreeMap::new();
        if let Some(tree) =
            self.objects.find(self.snapshot.tree, folder)?.and_then(|entry| self.tree_of(&entry))
        {
            let committed = self.objects.children(folder, tree)?;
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

    /// Those of `files` that are edited in the working tree. Each comes with its blob.
    pub fn edited_on_disk<'p>(&self, files: &[(&'p str, ObjectId)]) -> Vec<&'p str> {
        let is_on_disk = |(file, _): &(&str, ObjectId)| {
            self.snapshot.submodules.holding(file).is_none_or(|submodule| submodule.is_checked_out)
        };
        let files = Vec::from_iter(files.iter().copied().filter(is_on_disk));
        worktree::edited(&self.snapshot.repository, &self.objects, &files)
    }

    fn tree_of(&self, entry: &Entry) -> Option<ObjectId> {
        self.objects.tree_of(&entry.path, entry.kind, entry.id)
    }

    fn overlaid(&self, top: &str) -> impl Iterator<Item = (&String, &Option<Entry>)> {
        self.snapshot.overlay.change.iter().filter(move |(path, _)| path::is_within(path, top))
    }

    fn folder(&self, path: &str) -> Entry {
        Entry { path: path.to_owned(), kind: EntryKind::Directory, id: self.snapshot.tree.kind().null() }
    }
}
