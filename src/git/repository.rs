//! Finding a repository and turning a revision into a commit.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::ObjectId;

use super::Store;
use super::binary::Call;
use crate::error::{Error, OrFail, Result};

/// The commit whose code a request reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceCommit(ObjectId);

impl SourceCommit {
    pub(super) fn new(id: ObjectId) -> Self {
        Self(id)
    }

    pub fn id(self) -> ObjectId {
        self.0
    }
}

impl fmt::Display for SourceCommit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone)]
pub struct Repository {
    shared: Arc<gix::ThreadSafeRepository>,
    common_dir: PathBuf,
    reftable: bool,
    /// Set if it is the private store of a source.
    store: Option<Arc<Store>>,
}

impl Repository {
    /// Finds the repository that holds `directory`, honouring `GIT_DIR` as git does.
    pub fn discover(directory: &Path) -> Result<Self> {
        // As in git, a ceiling directory that is not above `directory` is no error.
        let options =
            gix::discover::upwards::Options { match_ceiling_dir_or_error: false, ..Default::default() };
        let shared = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
            directory,
            options,
            |options, _| with_room_for_packs(options),
        )
        .map_err(|cause| {
            if cause.downcast_any_ref::<gix::discover::upwards::Error>().is_some() {
                Error::unavailable(format!("not a git repository: {}", directory.display()))
                    .hint("run this inside a repository, or name one with -C DIR")
            } else {
                Error::failure(format!("cannot open the repository at {}", directory.display()))
                    .cause(&cause)
                    .hint("check that `git status` works there")
            }
        })?;
        Ok(Self::new(shared))
    }

    /// Opens the repository whose root or git directory is `directory`, whatever the environment says.
    pub fn open(directory: &Path) -> Result<Self> {
        let shared = gix::ThreadSafeRepository::open_opts(directory, with_room_for_packs(Default::default()));
        shared
            .map(Self::new)
            .or_fail(|| format!("{} is not the root of a git repository", directory.display()))
    }

    /// With its config as it is now.
    pub fn reopened(&self) -> Result<Self> {
        Self::open(self.git_dir())
    }

    fn new(shared: gix::ThreadSafeRepository) -> Self {
        let local = shared.to_thread_local();
        let storage = local.config_snapshot().string("extensions.refStorage");
        let reftable = storage.is_some_and(|format| format.eq_ignore_ascii_case(b"reftable"));
        Self { common_dir: local.common_dir().to_owned(), reftable, store: None, shared: Arc::new(shared) }
    }

    pub(super) fn into_store(self, store: Arc<Store>) -> Self {
        Self { store: Some(store), ..self }
    }

    pub fn store(&self) -> Option<&Store> {
        self.store.as_deref()
    }

    /// The git directory that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// That of this worktree alone.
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

    /// The commit with this full id. `None` if it is none, or this clone lacks it.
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

    /// Takes a full name. Unlike a revision, a ref that is damaged is an error, and does not pass for a missing one.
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
                .hint("make a first commit, or name another branch with --at REV");
        }
        let hint = if self.is_shallow() {
            "this clone is shallow: check the spelling, or get more history with `git fetch --unshallow`"
        } else {
            "check the spelling, give more digits of a commit id, or get the commit with `git fetch`"
        };
        Error::failure(format!("unknown revision `{revision}`")).hint(hint)
    }
}

/// gix fixes the number of packs that it can hold when it opens a repository, and a server outlives many fetches.
fn with_room_for_packs(options: gix::open::Options) -> gix::open::Options {
    options.object_store_slots(gix::odb::store::init::Slots::AsNeededByDiskState {
        multiplier: 2.0,
        minimum: 256,
    })
}
