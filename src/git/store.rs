//! A private bare repository for the commits of one remote: each at depth 1, and with only the blobs that were needed.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gix::ObjectId;
use sha2::{Digest, Sha256};

use super::binary::{self, Call};
use super::partial::{BATCH_BLOBS, FETCH, blob_fetch, lines};
use super::repository::Upstream;
use super::{FetchOptions, Repository, SourceCommit, address, without_credentials};
use crate::codec::hex;
use crate::message::error::{Error, ErrorKind, OrFail, Result};

/// Each fetch adds a pack, and a lookup tries them all.
const MAX_PACKS: usize = 64;
/// The messages with which a reachable remote refuses to send an object.
const NOT_THERE: [&str; 3] = ["not our ref", "couldn't find remote ref", "no such remote ref"];
const NOT_ADVERTISED: &str = "unadvertised object";
/// The settings of the user's own clone that say how to reach a host. The store would otherwise see only global ones.
const TRANSPORT_KEYS: &str = r"^(protocol|url|credential|http|ssh)\.|^core\.(sshcommand|gitproxy|askpass)$";
/// Without a URL in their name, these settings would be sent to whatever host a registration names.
const UNSCOPED_SECRETS: [&str; 2] = ["http.extraheader", "http.cookiefile"];
/// A remote that has timed out is not retried for this long. A file of this name records when that happened.
const REST: Duration = Duration::from_secs(60);
const TIMED_OUT: &str = "timed-out";
const LOCK_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct SourceStore {
    upstream: Arc<Upstream>,
    directory: PathBuf,
}

impl SourceStore {
    /// For a URL that has passed the checks of a registration.
    pub fn of_registered(host: &Repository, address: &str) -> Self {
        Self::new(Upstream { host: host.clone(), address: address.to_owned(), is_users_own: false })
    }

    /// For commits that the user's own clone lacks. `None` without a knowledge remote.
    pub fn of_own(host: &Repository) -> Option<Self> {
        let remote = host.knowledge_remote(None).ok()??;
        let address = host.remote_url(remote.address()).unwrap_or_else(|| remote.address().to_owned());
        let folder = host.work_dir().unwrap_or(host.common_dir()).join(&address);
        let address = if folder.exists() { folder.to_string_lossy().into_owned() } else { address };
        Some(Self::new(Upstream { host: host.clone(), address, is_users_own: true }))
    }

    fn new(upstream: impl Into<Arc<Upstream>>) -> Self {
        let upstream = upstream.into();
        let name = hex::encode(&Sha256::digest(without_credentials(&upstream.address))[..10]);
        let directory = upstream.host.common_dir().join("ctx").join("sources").join(format!("{name}.git"));
        Self { upstream, directory }
    }

    /// Only a commit whose fetch has finished counts. It may be abbreviated.
    pub fn find(&self, commit: &str) -> Option<(Repository, SourceCommit)> {
        let mut repository = Repository::open(&self.directory).ok()?;
        repository.upstream = Some(self.upstream.clone());
        let found = repository.resolve(Some(commit).filter(|commit| hex::is_digits(commit))?).ok()?;
        repository.find_ref(&commit_ref(&found.to_string())).ok()??;
        Some((repository, found))
    }

    /// The commit that a branch, a tag or `HEAD` of the remote names now.
    pub fn resolve(&self, name: &str, fetching: FetchOptions) -> Result<String> {
        let peeled = format!("{name}^{{}}");
        let arguments = ["ls-remote", "--", &self.upstream.address, name, &peeled];
        let listed =
            self.call(&arguments, fetching)?.reply()?.map_err(|said| self.unreachable(&said, fetching))?;
        let listed = String::from_utf8_lossy(&listed);
        let id_of = |wanted: &str| {
            listed.lines().filter_map(|line| line.split_once('\t')).find(|(_, name)| *name == wanted)
        };
        let found = ["", "refs/", "refs/tags/", "refs/heads/"]
            .iter()
            .find_map(|prefix| id_of(&format!("{prefix}{peeled}")).or(id_of(&format!("{prefix}{name}"))));
        found.map(|(id, _)| id.to_owned()).ok_or_else(|| {
            Error::failure(format!("{} has no branch or tag `{name}`", self.name()))
                .hint("name a branch, a tag or a full commit id with --at")
                .tool_hint("name a branch, a tag or a full commit id as `revision`")
        })
    }

    /// Fetches a commit and its trees. A server that does not support filters sends the blobs too.
    pub fn fetch_commit(&self, commit: &str, fetching: FetchOptions) -> Result<(Repository, SourceCommit)> {
        self.fetch(commit, &[], fetching)
    }

    /// Fetches a commit with its files.
    pub fn fetch_whole(&self, commit: &str, fetching: FetchOptions) -> Result<(Repository, SourceCommit)> {
        self.fetch(commit, &["--no-filter"], fetching)
    }

    fn fetch(
        &self,
        commit: &str,
        options: &[&str],
        fetching: FetchOptions,
    ) -> Result<(Repository, SourceCommit)> {
        self.create(commit)?;
        let _lock = self.lock(fetching)?;
        if self.find(commit).is_none() {
            // Only a fetch that was killed can have left these, since every fetch holds the lock.
            for leftover in ["shallow.lock", "config.lock", &format!("{}.lock", commit_ref(commit))] {
                let _ = fs::remove_file(self.directory.join(leftover));
            }
            let refspec = format!("{commit}:{}", commit_ref(commit));
            // The commit's tags come along, since they may be all that says which version it is.
            let usual = Vec::from_iter(FETCH.into_iter().filter(|option| *option != "--no-tags"));
            let arguments = [&usual, options, &["--depth=1", "origin", &refspec]].concat();
            let fetch = self.call(&arguments, fetching)?;
            fetch.reply()?.map_err(|said| self.refused(&format!("commit {commit}"), &said, fetching))?;
            self.tidy();
        }
        self.find(commit)
            .ok_or_else(|| Error::failure(format!("{commit} is not a commit of {}", self.name())))
    }

    fn fetch_blobs(&self, ids: &[ObjectId], fetching: FetchOptions) -> Result<()> {
        let _lock = self.lock(fetching)?;
        // The previous holder of the lock may have fetched the same commit.
        for batch in Repository::open(&self.directory)?.missing(ids.to_vec()).chunks(BATCH_BLOBS) {
            let fetch = self.call(&blob_fetch("origin"), fetching)?.input(lines(batch));
            fetch.reply()?.map_err(|said| self.refused("the files of this commit", &said, fetching))?;
        }
        self.tidy();
        Ok(())
    }

    pub fn directory(&self) -> &std::path::Path {
        &self.directory
    }

    /// A store is only a copy, so one that cannot be deleted is left.
    pub fn delete(&self) {
        let _ = fs::remove_dir_all(&self.directory);
    }

    fn name(&self) -> String {
        without_credentials(&self.upstream.address)
    }

    /// Published by rename, so that nobody sees a half-created store. It never contains the URL, which may have a
    /// token.
    fn create(&self, commit: &str) -> Result<()> {
        if self.directory.exists() {
            return Ok(());
        }
        let parent = self.directory.parent().expect("a store lies in a git directory");
        let draft =
            fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(|cause| {
                Error::unavailable(format!("cannot create a source store in {}", parent.display()))
                    .cause(&cause)
                    .hint("make the git directory writable, or read through a service")
            })?;
        let format = if commit.len() > 40 { "--object-format=sha256" } else { "--object-format=sha1" };
        let made = draft.path().join("store");
        let git = |arguments: &[&str]| {
            let call = Call::new(&made, None, arguments)
                .in_other_repository()
                .env("GIT_DEFAULT_REF_FORMAT", "files");
            call.text("cannot create a store for the source")
        };
        git(&["init", "--quiet", "--bare", "--template=", format])?;
        for (key, value) in [
            ("core.repositoryFormatVersion", "1"),
            ("remote.origin.promisor", "true"),
            ("remote.origin.partialCloneFilter", "blob:none"),
        ] {
            git(&["config", key, value])?;
        }
        match fs::rename(&made, &self.directory) {
            Err(_) if self.directory.exists() => Ok(()),
            renamed => renamed.or_fail(|| format!("cannot create {}", self.directory.display())),
        }
    }

    fn lock(&self, fetching: FetchOptions) -> Result<File> {
        let unwritable = |cause: &dyn std::error::Error| {
            Error::unavailable(format!("cannot write to {}", self.directory.display())).cause(cause)
        };
        let timed_out = self.directory.join(TIMED_OUT).metadata().and_then(|file| file.modified());
        if fetching.deadline.is_some()
            && timed_out.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < REST))
        {
            return Err(self.too_slow());
        }
        let file = File::create(self.directory.join("fetching")).map_err(|cause| unwritable(&cause))?;
        loop {
            match file.try_lock() {
                _ if fetching.is_late() => return Err(self.too_slow()),
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_INTERVAL),
                Err(cause) => return Err(unwritable(&cause)),
            }
        }
    }

    fn tidy(&self) {
        let files = fs::read_dir(self.directory.join("objects/pack")).into_iter().flatten().flatten();
        if files.filter(|file| file.path().extension().is_some_and(|end| end == "pack")).count() > MAX_PACKS {
            let repack = ["repack", "-a", "-d", "-q", "--no-write-bitmap-index"];
            let _ = Call::new(&self.directory, None, &repack).in_other_repository().reply();
        }
    }

    fn call(&self, arguments: &[&str], fetching: FetchOptions) -> Result<Call> {
        let own = ["config", "--local", "--includes", "--null", "--get-regexp", TRANSPORT_KEYS];
        let own = self.upstream.host.git(&own).reply()?.unwrap_or_default();
        let own = String::from_utf8_lossy(&own);
        let own = own.split_terminator('\0').map(|entry| entry.split_once('\n').unwrap_or((entry, "true")));
        let mut settings: Vec<(&str, &str)> =
            own.filter(|(key, _)| self.upstream.is_users_own || !UNSCOPED_SECRETS.contains(key)).collect();
        let origin = self.upstream.host.remote_url("origin");
        if !fetching.is_named
            && origin.as_deref().and_then(address::host_of) != address::host_of(&self.upstream.address)
        {
            settings.splice(0..0, UNSCOPED_SECRETS.map(|key| (key, "")));
        }
        settings.push(("remote.origin.url", &self.upstream.address));
        if self.upstream.host.config("http.lowSpeedTime").is_none() {
            settings.extend([("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", "120")]);
        }
        let call = Call::new(&self.directory, None, arguments).in_other_repository().config(&settings);
        let call = call.prompts(fetching.prompts).until(fetching.deadline);
        let call = call.env("LC_ALL", "C");
        Ok(if self.upstream.is_users_own {
            call
        } else {
            call.env("GIT_PROTOCOL_FROM_USER", "0").without_env("GIT_NAMESPACE")
        })
    }

    fn refused(&self, what: &str, said: &str, fetching: FetchOptions) -> Error {
        let (message, hint) = if NOT_THERE.iter().any(|words| said.contains(words)) {
            (
                "does not have",
                "no other commit is used instead; `git ctx source update` changes a source's registered commit",
            )
        } else if said.contains(NOT_ADVERTISED) {
            (
                "serves only the tips of branches and tags, so it refused",
                "clone it, and pass the clone's directory to `source add`",
            )
        } else {
            return self.unreachable(said, fetching);
        };
        Error::failure(format!("{} {message} {what}", self.name())).hint(hint)
    }

    fn too_slow(&self) -> Error {
        Error::unavailable(format!("{} took too long", self.name()))
            .hint("run `git ctx source fetch`, which has no time limit, or raise ctx.sourceTimeout")
    }

    fn unreachable(&self, said: &str, fetching: FetchOptions) -> Error {
        if fetching.is_late() {
            let _ = fs::write(self.directory.join(TIMED_OUT), "\n");
            return self.too_slow();
        }
        let hint = if said.contains("transport 'file' not allowed") {
            "git does not fetch from a local path that someone else may have configured; to allow it, set protocol.file.allow to always".into()
        } else {
            format!("check that `git ls-remote {}` works", crate::message::quote::shell(&self.name()))
        };
        let said = said.replace(&self.upstream.address, &self.name());
        let error = binary::refusal(&format!("cannot fetch from {}", self.name()), &said).hint(hint);
        Error { kind: ErrorKind::Unavailable, ..error }
    }
}

impl Repository {
    /// Fetches blobs for a store or a partial clone, many in one request.
    pub fn fetch_blobs(&self, ids: &[ObjectId], fetching: FetchOptions) -> Result<()> {
        match &self.upstream {
            Some(upstream) => SourceStore::new(upstream.clone()).fetch_blobs(ids, fetching),
            None => self.fetch_promised(ids, fetching),
        }
    }
}

fn commit_ref(commit: &str) -> String {
    format!("refs/ctx/commits/{commit}")
}
