//! Finds and fetches the blobs that a partial clone, or the store of a source, lacks.

use gix::ObjectId;

use super::{FetchOptions, Repository, binary};
use crate::message::error::{Error, ErrorKind, Result};

/// Servers bound the size of a request.
pub(super) const BATCH_BLOBS: usize = 10_000;

pub(super) const FETCH: [&str; 7] = [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--no-auto-gc",
    "--filter=blob:none",
];

impl Repository {
    /// Whether it may lack blobs that a remote has promised.
    pub fn is_partial(&self) -> bool {
        self.is_store() || self.promisor().is_some()
    }

    pub(super) fn fetch_promised(&self, ids: &[ObjectId], fetching: FetchOptions) -> Result<()> {
        let Some(remote) = self.promisor() else { return Ok(()) };
        for batch in ids.chunks(BATCH_BLOBS) {
            let fetch = self.git(&blob_fetch(&remote)).prompts(fetching.prompts);
            let fetch = fetch.until(fetching.deadline).input(lines(batch));
            fetch.reply()?.map_err(|said| {
                let error = binary::refusal(&format!("cannot fetch files from {remote}"), &said);
                Error { kind: ErrorKind::Unavailable, ..error }.hint("check that `git fetch` works there")
            })?;
        }
        Ok(())
    }

    /// The objects among `ids` that it lacks, without duplicates.
    pub fn missing(&self, mut ids: Vec<ObjectId>) -> Vec<ObjectId> {
        ids.sort_unstable();
        ids.dedup();
        let mut is_here = self.presence();
        ids.retain(|id| !is_here(id));
        ids
    }

    /// Checks whether an object is available locally. Meant for long lists that are likely all missing.
    pub fn presence(&self) -> impl FnMut(&ObjectId) -> bool + use<> {
        let mut objects = self.local().objects;
        move |id| {
            let is_here = gix::objs::Exists::exists(&objects, id);
            // Looking for new packs after every miss would dominate, and the first miss has already done it.
            if !is_here {
                objects.refresh_never();
            }
            is_here
        }
    }

    fn promisor(&self) -> Option<String> {
        let local = self.local();
        let promises = |name: &String| {
            local.config_snapshot().boolean(format!("remote.{name}.promisor").as_str()) == Some(true)
        };
        let mut names = local.remote_names().into_iter().map(|name| name.to_string());
        self.config("extensions.partialClone").or_else(|| names.find(promises))
    }
}

/// The ids go on stdin. Negotiating would tell the server that these blobs are here, since their commit is.
pub(super) fn blob_fetch(remote: &str) -> Vec<&str> {
    [&["-c", "fetch.negotiationAlgorithm=noop"], &FETCH[..], &["--stdin", "--", remote]].concat()
}

pub(super) fn lines(ids: &[ObjectId]) -> String {
    ids.iter().map(|id| format!("{id}\n")).collect()
}
