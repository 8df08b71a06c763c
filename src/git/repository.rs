//! An open repository, and turning a revision into a commit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::ObjectId;

use super::binary::Call;
use super::{SourceCommit, open};
use crate::message::error::{Error, OrFail, Result};

#[derive(Clone)]
pub struct Repository {
    shared: Arc<gix::ThreadSafeRepository>,
    common_dir: PathBuf,
    reftable: bool,
    /// Set if it is the private store of a source.
    pub(super) upstream: Option<Arc<Upstream>>,
}

/// Where the private store of a source gets its objects.
pub(super) struct Upstream {
    /// The clone that keeps the store, and whose settings say how to reach a host.
    pub host: Repository,
    pub address: String,
    /// If false, somebody else wrote the URL, and git treats it like a submodule's.
    pub is_users_own: bool,
}

impl Repository {
    /// Finds the repository that holds `directory`, honouring `GIT_DIR` as git does.
    pub fn discover(directory: &Path) -> Result<Self> {
        open::discover(directory).map(Self::new)
    }

    /// Opens the repository whose root or git directory is `directory`, whatever the environment says.
    pub fn open(directory: &Path) -> Result<Self> {
        open::open(directory).map(Self::new)
    }

    /// With its config as it is now.
    pub fn reopened(&self) -> Result<Self> {
        Self::open(self.git_dir())
    }

    fn new(shared: gix::ThreadSafeRepository) -> Self {
        let local = shared.to_thread_local();
        let storage = local.config_snapshot().string("extensions.refStorage");
        let reftable = storage.is_some_and(|format| format.eq_ignore_ascii_case(b"reftable"));
        Self { common_dir: local.common_dir().to_owned(), reftable, upstream: None, shared: Arc::new(shared) }
    }

    /// Whether it is the private store of a source.
    pub fn is_store(&self) -> bool {
        self.upstream.is_some()
    }

    /// Whether it is the store of commits that the user's own clone lacks.
    pub fn is_own_store(&self) -> bool {
        self.upstream.as_ref().is_some_and(|upstream| upstream.is_users_own)
    }

    /// The names of the tags that point at a commit.
    pub fn tags_at(&self, commit: SourceCommit) -> Vec<String> {
        let arguments =
            ["for-each-ref", "--format=%(refname:lstrip=2)", "--points-at", &commit.to_string(), "refs/tags"];
        self.git(&arguments)
            .in_other_repository()
            .text("")
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// What the names of its refs start with, if it is read as one namespace.
    pub(super) fn namespace(&self) -> Option<String> {
        self.shared.refs.namespace.as_ref().map(|prefix| prefix.as_bstr().to_string())
    }

    /// Changes with the objects that `git replace` puts in the place of others. Empty without any.
    pub fn replacement_tag(&self) -> String {
        let pairs = self.shared.objects.replacements();
        let bytes: Vec<u8> = pairs.flat_map(|(old, new)| [old.as_bytes(), new.as_bytes()].concat()).collect();
        if bytes.is_empty() { String::new() } else { format!("-r{:08x}", crc32fast::hash(&bytes)) }
    }

    /// The git directory that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The git directory of this worktree alone.
    pub fn git_dir(&self) -> &Path {
        self.shared.git_dir()
    }

    /// `None` in a bare repository.
    pub fn work_dir(&self) -> Option<&Path> {
        self.shared.work_dir()
    }

    pub fn is_shallow(&self) -> bool {
        self.common_dir.join("shallow").exists()
    }

    /// The commit with this full id. `None` if it is not a commit, or this clone lacks it.
    pub fn find_commit(&self, hex: &str) -> Option<SourceCommit> {
        let local = self.local();
        let id = ObjectId::from_hex(hex.as_bytes()).ok().filter(|id| id.kind() == local.object_hash())?;
        local.find_commit(id).ok().map(|_| SourceCommit(id))
    }

    /// Whether this is the full id of an object that it could hold, and does not.
    pub fn lacks(&self, hex: &str) -> bool {
        let local = self.local();
        ObjectId::from_hex(hex.as_bytes())
            .is_ok_and(|id| id.kind() == local.object_hash() && !local.has_object(id))
    }

    /// The root commit, following first parents. `None` in a shallow clone, where it is unknown.
    pub fn root_commit(&self, tip: SourceCommit) -> Option<String> {
        let call = self.git(&["rev-list", "--first-parent", "--max-parents=0", &tip.to_string(), "--"]);
        call.text("").ok().filter(|_| !self.is_shallow())
    }

    /// Whether it is certainly not a clone of the repository with this root commit.
    pub fn lacks_history_of(&self, root: &str) -> bool {
        !self.is_shallow() && self.find_commit(root).is_none()
    }

    /// Whether `HEAD` names a branch that has no commit yet.
    pub fn is_unborn(&self) -> Result<bool> {
        Ok(self.parse_revision("HEAD")?.is_none())
    }

    pub fn resolve(&self, revision: &str) -> Result<SourceCommit> {
        let Some(id) = self.parse_revision(revision)? else {
            return Err(self.unknown_revision(revision));
        };
        let local = self.local();
        let object = local.try_find_object(id).or_fail(|| format!("cannot read `{revision}`"))?;
        let object = object.ok_or_else(|| self.unknown_revision(revision))?;
        let object = object.peel_tags_to_end().or_fail(|| format!("cannot read the tag `{revision}`"))?;
        if object.kind != gix::object::Kind::Commit {
            return Err(Error::failure(format!("`{revision}` is a {}, not a commit", object.kind))
                .hint("name a branch, a tag or a commit"));
        }
        Ok(SourceCommit(object.id))
    }

    pub(super) fn local(&self) -> gix::Repository {
        self.shared.to_thread_local()
    }

    pub(super) fn git(&self, arguments: &[&str]) -> Call {
        Call::new(self.shared.git_dir(), self.work_dir(), arguments)
    }

    /// Like [`Self::git`], but paths start at the root, wherever the user is.
    pub(super) fn git_at_root(&self, arguments: &[&str]) -> Call {
        Call::new(self.shared.git_dir(), None, &[&["--bare"], arguments].concat())
    }

    /// Like [`Self::git`], from the root of the working tree.
    pub(super) fn git_in_work_tree(&self, arguments: &[&str]) -> Call {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let root = absolute(self.work_dir().unwrap_or(self.git_dir()));
        Call::new(&absolute(self.git_dir()), Some(&root), arguments).within(&root)
    }

    /// Takes a full name. Unlike with a revision, a damaged ref is an error, and is not treated as missing.
    pub(super) fn find_ref(&self, name: &str) -> Result<Option<ObjectId>> {
        if self.reftable {
            return self.parse_revision(name);
        }
        let (local, unreadable) = (self.local(), || format!("cannot read the ref {name}"));
        let found = local.try_find_reference(name).or_fail(unreadable)?;
        found.map(|mut found| Ok(found.peel_to_id().or_fail(unreadable)?.detach())).transpose()
    }

    fn parse_revision(&self, revision: &str) -> Result<Option<ObjectId>> {
        if !self.reftable {
            return Ok(self.local().rev_parse_single(revision).ok().map(gix::Id::detach));
        }
        let output =
            self.git(&["rev-parse", "--quiet", "--verify", "--end-of-options", revision]).reply()?.ok();
        Ok(output.and_then(|hex| ObjectId::from_hex(hex.trim_ascii()).ok()))
    }

    fn unknown_revision(&self, revision: &str) -> Error {
        if revision == "HEAD" {
            return Error::failure("HEAD has no commits yet")
                .hint("make a first commit, or name another branch with --at REV")
                .tool_hint("make a first commit");
        }
        let hint = if self.is_shallow() {
            "this clone is shallow: check the spelling, or get more history with `git fetch --unshallow`"
        } else {
            "check the spelling, give more digits of a commit id, or get the commit with `git fetch`"
        };
        Error::failure(format!("unknown revision `{revision}`")).hint(hint)
    }
}
