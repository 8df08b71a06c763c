//! Fetches the commits and blobs that a request lacks, where that is allowed, and records what was unavailable.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::codec::hex;
use crate::extract::config::{CONFIG_FILE, Globs};
use crate::git::{
    Entry, FetchOptions, GITMODULES, MissingSubmodule, Prompts, Reader, Repository, Snapshot, SourceCommit,
    SourceStore,
};
use crate::knowledge::format::{Registration, check_remote, is_commit_id};
use crate::knowledge::sources;
use crate::message::error::{Error, ErrorKind, Result};
use crate::message::quote::{code, count, shorten};
use crate::message::warning::{Code, Warning};
use crate::system::parallel;

/// How long a query waits in total for fetches from several remotes, unless `ctx.sourceTimeout` is set.
const DEFAULT_TIMEOUT_SECONDS: u64 = 15;
const MAX_TIMEOUT_SECONDS: u64 = 86_400;

/// Whether a request may fetch.
#[derive(Clone, Copy)]
pub enum Network {
    Allowed(Prompts),
    /// Has the hint to show when code is missing.
    Forbidden(&'static str),
}

impl Default for Network {
    fn default() -> Self {
        Self::Forbidden("`git ctx source fetch` fetches it")
    }
}

#[derive(Default)]
pub(in crate::api) struct Supply {
    network: Network,
    /// Set if it fetches from one of many remotes.
    among_many: Option<FetchOptions>,
    is_used: AtomicBool,
    lack: OnceLock<Error>,
    deadline: OnceLock<Instant>,
    /// The sources and submodules that were skipped, each with the reason.
    left_out: Mutex<Vec<(String, Error)>>,
}

/// The deadline for remotes, if a query starts to wait now.
pub(in crate::api) fn deadline(repository: &Repository) -> Instant {
    let seconds = repository.config_size("ctx.sourceTimeout").unwrap_or(DEFAULT_TIMEOUT_SECONDS);
    Instant::now() + Duration::from_secs(seconds.min(MAX_TIMEOUT_SECONDS))
}

impl Supply {
    pub fn new(network: Network) -> Self {
        Self { network, ..Self::default() }
    }

    /// Counts from the request's first wait, so that submodules and sources share it.
    pub fn deadline(&self, repository: &Repository) -> Instant {
        *self.deadline.get_or_init(|| deadline(repository))
    }

    /// Runs `work` for several remotes in parallel, each with its own `Supply`, so that one failure does not affect the
    /// others. An item that fails is skipped, and reported under the name that `label` returns.
    pub fn for_each<T: Sync, U: Send>(
        &self,
        items: &[T],
        label: impl Fn(&T) -> String,
        work: impl Fn(&T, &Self) -> Result<U> + Sync,
        deadline: Option<Instant>,
    ) -> Vec<Option<U>> {
        let outcomes = parallel::map(items, |item| {
            let own = self.for_one_of_many(deadline);
            let outcome =
                work(item, &own).and_then(|done| own.first_failure().cloned().map_or(Ok(done), Err));
            self.is_used.fetch_or(own.has_used_network(), Ordering::Relaxed);
            (outcome, own.left_out.into_inner().unwrap_or_else(PoisonError::into_inner))
        });
        let mut left_out = self.left_out.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = items.iter().zip(outcomes).map(|(item, (outcome, within))| {
            left_out.extend(within);
            outcome.map_err(|error| left_out.push((label(item), error))).ok()
        });
        kept.collect()
    }

    pub fn for_one_of_many(&self, deadline: Option<Instant>) -> Self {
        Self { among_many: Some(FetchOptions::among_many(deadline)), ..Self::new(self.network) }
    }

    pub fn has_left_out(&self) -> bool {
        !self.left_out.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub fn has_used_network(&self) -> bool {
        self.is_used.load(Ordering::Relaxed)
    }

    /// Why the first missing commit or blob could not be fetched.
    pub fn first_failure(&self) -> Option<&Error> {
        self.lack.get()
    }

    pub fn warning(&self) -> Option<Warning> {
        let left_out = self.left_out.lock().unwrap_or_else(PoisonError::into_inner);
        let names = Vec::from_iter(left_out.iter().map(|(name, _)| name));
        self.first_failure()
            .map(unavailable)
            .or_else(|| Some(Warning::left_out(&names, &left_out.first()?.1)))
    }

    /// A source's code at `revision`, or else at its registered commit. The snapshot is absent if that cannot be
    /// fetched now. A commit that the remote does not have is an error.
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
        let (store, what) = (SourceStore::of_registered(repository, &wanted.remote), format!("`{name}`"));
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
        let store = SourceStore::of_registered(repository, remote);
        match store.find(revision) {
            Some((_, commit)) => Ok(commit.to_string()),
            None => store.resolve(revision, self.permission(|| format!("`{revision}` of `{name}`"))?),
        }
    }

    /// A commit of the user's own repository that this clone lacks. `None` if there is nowhere to get it from.
    pub fn own_commit(&self, repository: &Repository, commit: &str) -> Result<Option<Snapshot>> {
        let Some(store) = SourceStore::of_own(repository) else { return Ok(None) };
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
        if !snapshot.object_stores().any(Repository::is_partial) {
            return Ok(0);
        }
        let (reader, mut fetched) = (snapshot.reader(), 0);
        for (holder, missing) in reader.missing_for(&choose(&reader)?) {
            let what = || format!("the text of {}", count(missing.len(), "file"));
            match self.permission(what).and_then(|fetching| holder.fetch_blobs(&missing, fetching)) {
                Ok(()) => fetched += missing.len(),
                Err(error) => self.go_without(error)?,
            }
        }
        Ok(fetched)
    }

    /// Fetches all that the index reads, and says how many blobs that took.
    pub fn indexed_files(&self, code: &Snapshot) -> Result<usize> {
        let config = self.files(code, |reader| reader.entries([CONFIG_FILE]))?;
        let rest = self.files(code, |reader| {
            let exclude = excluded(reader);
            Ok(reader.files("")?.into_iter().filter(|entry| !exclude.covers(&entry.path)).collect())
        })?;
        Ok(config + rest)
    }

    /// The same code, with any missing submodules that could be fetched. Those that `.ctx.yaml` excludes are skipped.
    pub fn submodules(&self, code: &Snapshot, deadline: Option<Instant>) -> Result<Snapshot> {
        if matches!(self.network, Network::Forbidden(_)) || code.is_absent || code.commit.id().is_null() {
            return Ok(code.clone());
        }
        let was_unread = self.files(code, |reader| reader.entries([GITMODULES]))? > 0;
        let mut code = if was_unread { code.at(code.commit)? } else { code.clone() };
        let (exclude, mut tried) = (excluded(&code.reader()), Vec::new());
        // Each round may reveal nested submodules.
        loop {
            let is_due = |missing: &&MissingSubmodule| {
                missing.store.is_some() && !tried.contains(&missing.path) && !exclude.covers(&missing.path)
            };
            let due = Vec::from_iter(code.submodules.missing.iter().filter(is_due));
            if due.is_empty() {
                return Ok(code);
            }
            self.for_each(
                &due,
                |missing| missing.path.clone(),
                |missing, own| own.submodule(missing),
                deadline,
            );
            tried.extend(due.iter().map(|missing| missing.path.clone()));
            code = code.at(code.commit)?;
        }
    }

    fn submodule(&self, missing: &MissingSubmodule) -> Result<()> {
        check_remote(&missing.written_address).map_err(Error::failure)?;
        let fetch = |store: &SourceStore| {
            store.fetch_whole(&missing.commit.to_string(), self.permission(String::new)?)
        };
        missing.store.iter().try_for_each(|store| fetch(store).map(drop))
    }

    fn commit(
        &self,
        store: &SourceStore,
        whose: &str,
        commit: &str,
    ) -> Result<Option<(Repository, SourceCommit)>> {
        let permission = self.permission(|| format!("commit {} of {whose}", hex::short(commit)));
        match permission.and_then(|fetching| store.fetch_commit(commit, fetching)) {
            Ok(found) => Ok(Some(found)),
            Err(error) => self.go_without(error).map(|()| None),
        }
    }

    fn permission(&self, what: impl FnOnce() -> String) -> Result<FetchOptions> {
        match self.network {
            Network::Forbidden(hint) => {
                Err(Error::unavailable(format!("{} is not available locally", what()))
                    .hint(hint)
                    .tool_hint("this server does not fetch"))
            }
            // After one failure, do not wait for another.
            Network::Allowed(prompts) => {
                self.first_failure().cloned().map_or(Ok(()), Err)?;
                self.is_used.store(true, Ordering::Relaxed);
                Ok(self.among_many.unwrap_or(FetchOptions::named(prompts)))
            }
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

/// A packet's budget is small, so the warning omits the error's causes.
pub fn unavailable(error: &Error) -> Warning {
    Code::SourceUnavailable.with_message(code(&shorten(&error.one_line_summary(), 400)))
}

/// A broken `.ctx.yaml` excludes nothing.
pub(in crate::api) fn excluded(reader: &Reader) -> Globs {
    crate::index::config(reader).ok().flatten().unwrap_or_default().exclude
}
