//! Decides where a query runs: in this clone, on the service, or in this clone after a fetch.

use super::RequestSettings;
use super::forwarded::Request;
use super::mode::Mode;
use super::service::{Service, ServiceError};
use crate::api::{
    self, Indexing, Network, OWN_SOURCE, OperationKind, PAGES_SOURCE, PinnedRepo, Pins, ReadOptions,
    Repository, Safety, SourceSet,
};
use crate::knowledge::format::is_commit_id;
use crate::message::error::{ErrorKind, Result};
use crate::message::warning::{Code, Warning};
use crate::query::{Format, Printed, Query};

/// One query, in a repository.
struct QueryRouter<'a> {
    repository: &'a Repository,
    query: &'a Query,
    format: Format,
    revision: ReadOptions<'a>,
    mode: Mode,
    indexing: Indexing<'a>,
}

/// The result of running a query locally, with the details that a request to the service would need.
struct Attempt {
    printed: Result<Printed>,
    pins: Pins,
    subpath: String,
    lacked_code: bool,
    /// In a multi-source query: this repository's source name, if it uses a shared knowledge base.
    guest_name: Option<String>,
}

impl RequestSettings<'_> {
    pub fn ask(&self, mut query: Query, format: Format) -> Result<Printed> {
        let at = query.request().revision(self.revision.at)?.map(str::to_owned);
        let sources = api::sources_of(query.request_mut(), self.sources.clone())?;
        let (mode, revision) = (self.mode, ReadOptions { at: at.as_deref(), ..self.revision }.of(&sources));
        let repository = match Repository::discover(self.directory) {
            Ok(repository) => repository,
            Err(error) => {
                let is_outside = error.kind == ErrorKind::Unavailable && !revision.worktree;
                let Some(service) = service(None, mode)?.filter(|_| is_outside) else { return Err(error) };
                return service.ask(&request(&query, format, &revision)).map_err(|refusal| *refusal.error);
            }
        };
        self.root_paths(&revision, query.request_mut(), &repository);
        let printed = QueryRouter {
            repository: &repository,
            query: &query,
            format,
            revision,
            mode,
            indexing: self.indexing,
        }
        .answer()?;
        if let Some(packet) = &printed.packet {
            api::context::keep(&repository, packet);
        }
        Ok(printed)
    }
}

impl QueryRouter<'_> {
    fn answer(&self) -> Result<Printed> {
        let stays_here = matches!(self.query, Query::Context(_)) && !self.revision.names_source();
        if stays_here && matches!(self.mode, Mode::Auto | Mode::Local) {
            return self.here(Network::Forbidden("add `--source self` to fetch it"))?.printed;
        }
        let Some(service) = service(Some(self.repository), self.mode)?.filter(|_| !self.needs_own_clone())
        else {
            let network = match self.mode {
                Mode::Remote => Network::Forbidden("set CTX_SERVICE_URL, or use --access local to fetch it"),
                _ => self.revision.network,
            };
            return self.here(network)?.printed;
        };
        let at_hand = self.here(Network::default());
        let Some(request) = self.request_beyond(&at_hand)? else { return at_hand?.printed };
        service.ask(&request).or_else(|refusal| self.after(refusal))
    }

    /// A service has no working tree, and reads a repository that uses a shared knowledge base only at its registered
    /// commit.
    fn needs_own_clone(&self) -> bool {
        let names_commit =
            self.revision.at.is_some() || self.query.clone().request_mut().base_mut().is_some();
        self.revision.worktree
            || self.revision.several.is_some() && names_commit && self.repository.has_foreign_knowledge()
    }

    /// `None` if a service has nothing to add.
    fn request_beyond(&self, at_hand: &Result<Attempt>) -> Result<Option<Request>> {
        let mut request = request(self.query, self.format, &self.revision);
        let is_own = self.revision.is_of_own_source() && self.revision.several.is_none();
        let Ok(attempt) = at_hand else {
            let is_full_id = self.revision.at.is_some_and(is_commit_id);
            return Ok((!self.has_knowledge()? && !is_own || is_full_id || self.lacks_named_knowledge())
                .then(|| self.at_own_commit(request)));
        };
        let warnings = attempt.printed.as_ref().map_or(&[][..], |printed| &printed.warnings);
        let lacks_knowledge = attempt.pins.knowledge_commit.is_none()
            && (!is_own || self.query.access() != OperationKind::ReadCode);
        let is_registered = !is_own && self.revision.source != Some(PAGES_SOURCE);
        let lacks_cited = warnings.iter().any(|warning| warning.code == Code::SourceUnavailable);
        let lacks_commit =
            attempt.pins.source_commit.is_none() && is_own && self.query.access() == OperationKind::ReadCode;
        if !(attempt.lacked_code
            || lacks_knowledge
            || lacks_commit
            || self.mode == Mode::Remote && (is_registered || lacks_cited))
        {
            return Ok(None);
        }
        let has_self = attempt.pins.source == OWN_SOURCE;
        if self.revision.source != Some(PAGES_SOURCE) && (self.revision.several.is_none() || has_self) {
            request.revision = attempt.pins.source_commit.clone().or(request.revision);
        }
        request.knowledge = attempt.pins.knowledge_commit.clone();
        request.subpath = request.knowledge.as_ref().map(|_| attempt.subpath.clone());
        let is_local_state =
            |warning: &&Warning| [Code::WorktreeDiffers, Code::KnowledgeBehind].contains(&warning.code);
        request.warnings = warnings.iter().filter(is_local_state).cloned().collect();
        match &attempt.guest_name {
            Some(name) if has_self => Ok(Some(as_source(request, name))),
            _ => Ok(Some(self.at_own_commit(request))),
        }
    }

    /// Resolves revision names in this clone where possible, since they may name other commits on the service.
    fn at_own_commit(&self, mut request: Request) -> Request {
        if self.revision.is_of_own_source() {
            let resolved = |name: &str| self.repository.resolve(name).ok().map(|commit| commit.to_string());
            request.revision = resolved(self.revision.at.unwrap_or("HEAD")).or(request.revision);
            if let Some(base) = request.query.request_mut().base_mut() {
                *base = resolved(base).unwrap_or(base.clone());
            }
        }
        request
    }

    /// After the service failed, falls back to the local code, which the mode `auto` may fetch.
    fn after(&self, ServiceError { error, was_sent }: ServiceError) -> Result<Printed> {
        let safety = Safety { network_used: true, hosted_service_used: was_sent, ..Safety::default() };
        let is_made_good = self.mode == Mode::Auto && self.has_knowledge()?;
        let warnings = Vec::from_iter((!is_made_good).then(|| api::unavailable(&error)));
        let attempt =
            self.open(self.revision.network).map(|repo| self.attempt(repo.after(safety, &warnings)));
        match attempt {
            Ok(Attempt { printed: Ok(printed), lacked_code: true, .. }) if !is_made_good => {
                Ok(Printed { failure: printed.failure.map(|_| *error), ..printed })
            }
            Ok(attempt) if attempt.pins.source_commit.is_some() || attempt.printed.is_ok() => attempt.printed,
            Err(own) if self.has_knowledge()? && !self.lacks_named_knowledge() => Err(own),
            _ => Err(*error),
        }
    }

    fn here(&self, network: Network) -> Result<Attempt> {
        self.open(network).map(|repo| self.attempt(repo))
    }

    fn open(&self, network: Network) -> Result<PinnedRepo<'_>> {
        let is_asked_for = self.revision.names_source() || self.mode == Mode::Local;
        let fetches_submodules = is_asked_for && self.query.access() != OperationKind::ReadKnowledge;
        PinnedRepo::open(
            self.repository,
            &ReadOptions { network, fetches_submodules, ..self.revision },
            self.indexing,
        )
    }

    fn attempt(&self, repo: PinnedRepo<'_>) -> Attempt {
        let is_own = repo.pins.source == OWN_SOURCE;
        let printed = match self.query.access() {
            OperationKind::ReadKnowledge => self.query.answer(&repo, self.format),
            _ if repo.is_absent() && !is_own => self.query.answer(&repo, self.format),
            _ => repo.clone().with_code().and_then(|repo| self.query.answer(&repo, self.format)),
        };
        let (lacked_code, subpath) = (repo.is_code_missing(), repo.subpath().to_owned());
        let guest_name = self.revision.several.and_then(|_| repo.guest_name());
        Attempt { printed, lacked_code, subpath, guest_name, pins: repo.pins }
    }

    fn has_knowledge(&self) -> Result<bool> {
        Ok(self.repository.knowledge_tip()?.is_some())
    }

    fn lacks_named_knowledge(&self) -> bool {
        self.revision.knowledge.is_some_and(|named| self.repository.resolve(named).is_err())
    }
}

fn request(query: &Query, format: Format, revision: &ReadOptions<'_>) -> Request {
    let owned = |given: Option<&str>| given.map(str::to_owned);
    Request {
        query: query.clone(),
        format,
        source: owned(revision.source.or(Some(OWN_SOURCE))),
        several: revision.several.cloned(),
        revision: owned(revision.at),
        knowledge: owned(revision.knowledge),
        subpath: None,
        warnings: Vec::new(),
    }
}

/// To the service, `self` is the repository that it runs in, and this one is the source `name`.
fn as_source(mut request: Request, name: &str) -> Request {
    if let Some(SourceSet::Named(names)) = &mut request.several {
        names.remove(OWN_SOURCE);
        names.insert(name.to_owned());
    }
    request.revision = None;
    request.warnings.push(Code::PinBehind.with_message(format!(
        "The service read this repository as the source `{name}`, at its registered commit. `--access local` reads your HEAD."
    )));
    request
}

/// `None` if none is set, or the mode does not use one.
fn service(repository: Option<&Repository>, mode: Mode) -> Result<Option<Service>> {
    if matches!(mode, Mode::Auto | Mode::Remote) { Service::configured(repository) } else { Ok(None) }
}
