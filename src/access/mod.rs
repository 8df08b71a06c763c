//! Decides where and how a request runs, for every front end.
//!
//! [`asking`] runs a query in this clone, on a [`service`], or in this clone after a fetch. [`forwarded`] is the
//! protocol between a client and a service. Any other request runs locally, through [`Caller::open`].

mod asking;
pub mod forwarded;
mod mode;
mod service;
mod settings;

use std::path::Path;

pub use mode::Mode;
pub use settings::{ENDPOINT, TOKEN_VARIABLE, token};

use crate::api::sharing::{self, Synced};
use crate::api::{self, Access, Answer, Indexing, Origin, Reading, Repository, Request, Revision, Sources};
use crate::message::error::{Error, Result};

/// Who makes a request, from which directory, and for which commits.
pub struct Caller<'a> {
    /// Where the search for the repository starts, and what `./x` is relative to.
    pub directory: &'a Path,
    /// Does not include the sources.
    pub revision: Revision<'a>,
    pub sources: Sources,
    pub mode: Mode,
    /// The origin of writes, unless the request sets one.
    pub origin: Origin,
    pub indexing: Indexing<'a>,
}

impl Caller<'_> {
    /// Resolves the commits that `request` reads, and runs `operation` at them in this clone.
    pub fn open<R: Request, T>(
        &self,
        mut request: R,
        operation: impl FnOnce(R, &Reading<'_>) -> Result<T>,
    ) -> Result<T> {
        let access = request.access();
        if self.revision.knowledge.is_some() && matches!(access, Access::Write | Access::Register) {
            return Err(
                Error::usage("a write always builds on the newest knowledge").hint("leave out --knowledge")
            );
        }
        let repository = Repository::discover(self.directory)?;
        let sources = api::sources_of(&mut request, self.sources.clone())?;
        let revision = self.revision.of(&sources);
        self.root_paths(&revision, &mut request, &repository);
        let revision = match access {
            Access::Register => Revision { network: self.revision.network, ..Revision::default() },
            _ => Revision { at: request.revision(revision.at)?, ..revision },
        };
        let mut reading = Reading::open(&repository, &revision, self.indexing)?;
        reading.caller = self.origin;
        match access {
            Access::ReadCode | Access::ReadBoth => operation(request, &reading.with_code()?),
            Access::ReadKnowledge => operation(request, &reading),
            Access::Write | Access::Register => {
                reading.refuse_lack().and_then(|()| operation(request, &reading))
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
    fn root_paths(&self, revision: &Revision<'_>, request: &mut dyn Request, repository: &Repository) {
        if revision.is_of_own_source() {
            api::root_paths(request, repository, Some(self.directory));
        }
    }
}
