//! Gets the commits and blobs that one request lacks, as far as it may, and remembers what it went without.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::codec::hex;
use crate::git::{Entry, Prompts, Reader, Repository, Snapshot, SourceCommit, Store};
use crate::knowledge::format::{Registration, is_commit_id};
use crate::knowledge::sources;
use crate::message::error::{Error, ErrorKind, Result};
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};

/// Whether a request may fetch.
#[derive(Clone, Copy)]
pub enum Network {
    Allowed(Prompts),
    /// With what to do about missing code instead.
    Forbidden(&'static str),
}

impl Default for Network {
    fn default() -> Self {
        Self::Forbidden("`git ctx source fetch` gets it")
    }
}

#[derive(Default)]
pub(in crate::api) struct Supply {
    network: Network,
    is_used: AtomicBool,
    lack: OnceLock<Error>,
}

impl Supply {
    pub fn new(network: Network) -> Self {
        Self { network, ..Self::default() }
    }

    pub fn has_used_network(&self) -> bool {
        self.is_used.load(Ordering::Relaxed)
    }

    /// Why the first thing that was needed could not be had.
    pub fn lack(&self) -> Option<&Error> {
        self.lack.get()
    }

    pub fn warning(&self) -> Option<Warning> {
        self.lack().map(unavailable)
    }

    /// A source's code at `revision`, or else at its recorded commit. It is absent if that cannot be had now. A commit
    /// that the remote does not have is an error.
    pub fn source(
        &self,
        repository: &Repository,
        name: &str,
        registration: &Registration,
        revision: Option<&str>,
    ) -> Result<Snapshot> {
        let absent = |commit: &str| {
            Snapshot::absent(repository, commit, registration.subpath.as_deref().unwrap_or_default())
        };
        let commit = match self.resolve(
            repository,
            name,
            &registration.remote,
            revision.unwrap_or(&registration.commit),
        ) {
            Err(error) => return self.go_without(error).map(|()| absent("")),
            Ok(commit) => commit,
        };
        let wanted = Registration { commit, ..registration.clone() };
        if let Some(snapshot) = sources::local(repository, name, &wanted)? {
            return Ok(snapshot);
        }
        let (store, what) = (Store::of_registered(repository, &wanted.remote), format!("`{name}`"));
        let fetched = self.commit(&store, &what, &wanted.commit)?;
        fetched.map_or(Ok(absent(&wanted.commit)), |found| sources::code(&wanted, found))
    }

    /// The full id that `revision` names: in the source's clone if it has one, else on its remote.
    pub fn resolve(
        &self,
        repository: &Repository,
        name: &str,
        remote: &str,
        revision: &str,
    ) -> Result<String> {
        if is_commit_id(&revision.to_ascii_lowercase()) {
            return Ok(revision.to_ascii_lowercase());
        }
        if let Some(clone) = sources::mapped_clone(repository, name)? {
            return Ok(clone.resolve(revision)?.to_string());
        }
        let store = Store::of_registered(repository, remote);
        match store.find(revision) {
            Some((_, commit)) => Ok(commit.to_string()),
            None => store.resolve(revision, self.permission(|| format!("`{revision}` of `{name}`"))?),
        }
    }

    /// A commit of the user's own repository that this clone lacks. `None` if there is nowhere to get it from.
    pub fn own_commit(&self, repository: &Repository, commit: &str) -> Result<Option<Snapshot>> {
        let Some(store) = Store::of_own(repository) else { return Ok(None) };
        let found = store
            .find(commit)
            .map_or_else(|| self.commit(&store, "this repository", commit), |found| Ok(Some(found)));
        let open = |(holder, commit)| Snapshot::of_code(&holder, commit, "");
        found?.map_or(Ok(Snapshot::absent(repository, commit, "")), open).map(Some)
    }

    /// Fetches those of the chosen files that are missing, in one go. Says how many it got.
    pub fn files(
        &self,
        snapshot: &Snapshot,
        choose: impl FnOnce(&Reader) -> Result<Vec<Entry>>,
    ) -> Result<usize> {
        if !snapshot.repository.is_partial() {
            return Ok(0);
        }
        let reader = snapshot.reader();
        let missing = reader.missing_for(&choose(&reader)?);
        if missing.is_empty() {
            return Ok(0);
        }
        let what = || format!("the text of {}", crate::message::quote::count(missing.len(), "file"));
        match self.permission(what).and_then(|prompts| snapshot.repository.fetch_blobs(&missing, prompts)) {
            Ok(()) => Ok(missing.len()),
            Err(error) => self.go_without(error).map(|()| 0),
        }
    }

    fn commit(&self, store: &Store, whose: &str, commit: &str) -> Result<Option<(Repository, SourceCommit)>> {
        let permission = self.permission(|| format!("commit {} of {whose}", hex::short(commit)));
        match permission.and_then(|prompts| store.fetch_commit(commit, prompts)) {
            Ok(found) => Ok(Some(found)),
            Err(error) => self.go_without(error).map(|()| None),
        }
    }

    fn permission(&self, what: impl FnOnce() -> String) -> Result<Prompts> {
        match self.network {
            Network::Forbidden(hint) => Err(Error::unavailable(format!("{} is not here", what()))
                .hint(hint)
                .tool_hint("this server does not fetch")),
            // One failure is enough to wait for.
            Network::Allowed(prompts) => self.lack().cloned().map_or(Ok(prompts), Err).inspect(|_| {
                self.is_used.store(true, Ordering::Relaxed);
            }),
        }
    }

    fn go_without(&self, error: Error) -> Result<()> {
        if error.kind != ErrorKind::Unavailable {
            return Err(error);
        }
        self.lack.get_or_init(|| error);
        Ok(())
    }
}

/// A packet has little room, so the causes are left to the error.
pub fn unavailable(error: &Error) -> Warning {
    Code::SourceUnavailable.says(code(&crate::message::quote::shorten(&error.briefly(), 400)))
}
