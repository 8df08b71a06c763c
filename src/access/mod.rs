//! Decides where and how a request runs, for every front end.
//!
//! [`router`] runs a query in this clone, on a [`service`], or in this clone after a fetch. [`forwarded`] is the
//! protocol between a client and a service. Any other request runs locally, through [`RequestSettings::open`].

pub mod forwarded;
mod mode;
mod router;
mod service;
mod settings;

use std::path::Path;

pub use mode::Mode;
pub use settings::{ENDPOINT, TOKEN_VARIABLE, token};

use crate::api::sharing::{self, Synced};
use crate::api::{
    self, Answer, Indexing, OperationKind, Origin, PinnedRepo, ReadOptions, Repository, Request, Sources,
};
use crate::message::error::{Error, Result};

/// Who makes a request, from which directory, and for which commits.
pub struct RequestSettings<'a> {
    /// Where the search for the repository starts, and what `./x` is relative to.
    pub directory: &'a Path,
    /// Does not include the sources.
    pub revision: ReadOptions<'a>,
    pub sources: Sources,
    pub mode: Mode,
    /// The origin of writes, unless the request sets one.
    pub origin: Origin,
    pub indexing: Indexing<'a>,
}

impl RequestSettings<'_> {
    /// Resolves the commits that `request` reads, and runs `operation` at them in this clone.
    pub fn open<R: Request, T>(
        &self,
        mut request: R,
        operation: impl FnOnce(R, &PinnedRepo<'_>) -> Result<T>,
    ) -> Result<T> {
        let access = request.access();
        if self.revision.knowledge.is_some()
            && matches!(access, OperationKind::Write | OperationKind::Register)
        {
            return Err(
                Error::usage("a write always builds on the newest knowledge").hint("leave out --knowledge")
            );
        }
        let repository = Repository::discover(self.directory)?;
        let sources = api::sources_of(&mut request, self.sources.clone())?;
        let revision = self.revision.of(&sources);
        self.root_paths(&revision, &mut request, &repository);
        let revision = match access {
            OperationKind::Register => {
                ReadOptions { network: self.revision.network, ..ReadOptions::default() }
            }
            _ => ReadOptions { at: request.revision(revision.at)?, ..revision },
        };
        let mut repo = PinnedRepo::open(&repository, &revision, self.indexing)?;
        repo.caller = self.origin;
        match access {
            OperationKind::ReadCode | OperationKind::ReadBoth => operation(request, &repo.with_code()?),
            OperationKind::ReadKnowledge => operation(request, &repo),
            OperationKind::Write | OperationKind::Register => {
                repo.fail_if_code_missing().and_then(|()| operation(request, &repo))
            }
        }
    }

    pub fn sync(&self, request: &sharing::Sync) -> Result<Answer<Synced>> {
        if self.revision.at.is_some() || self.revision.knowledge.is_some() {
            return Err(Error::usage("a sync always shares the newest knowledge")
                .hint("leave out --at and --knowledge"));
        }
        if self.mode == Mode::Offline {
            return Err(sharing::offline());
        }
        request.run(&Repository::discover(self.directory)?)
    }

    /// Only paths of `self` can be relative to the caller's directory.
    fn root_paths(&self, revision: &ReadOptions<'_>, request: &mut dyn Request, repository: &Repository) {
        if revision.is_of_own_source() {
            api::root_paths(request, repository, Some(self.directory));
        }
    }
}
