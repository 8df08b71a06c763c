//! Decides who answers a query: this clone, a service, or this clone after a fetch.

use clap::ValueEnum;

use super::Session;
use super::progress;
use crate::api::context::Safety;
use crate::api::{self, Circumstances, Network, Pins, Prompts, Reading, Repository, Revision};
use crate::error::{Error, ErrorKind, Result};
use crate::knowledge::format::{OWN_SOURCE, PAGES_SOURCE, is_commit_id};
use crate::mcp::{Refusal, Request, Service};
use crate::query::{Format, Matter, Printed, Query};
use crate::warning::{Code, Warning};

const MODE_VARIABLE: &str = "CONTEXT_QUERY_ACCESS_MODE";
const ADDRESS_VARIABLE: &str = "CTX_SERVICE_URL";
const ADDRESS_KEY: &str = "ctx.service";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    Auto,
    Remote,
    Local,
    #[value(skip)]
    Offline,
}

impl Mode {
    pub fn of_environment() -> Result<Self> {
        let Some(value) = variable(MODE_VARIABLE) else { return Ok(Self::Auto) };
        Self::from_str(&value, true).map_err(|_| {
            Error::usage(format!("{MODE_VARIABLE} is `{value}`")).hint("set it to auto, remote or local")
        })
    }

    pub fn network(self, prompts: Prompts) -> Network {
        match self {
            Self::Auto | Self::Local => Network::Allowed(prompts),
            Self::Remote => Network::Forbidden("the access mode `remote` never fetches; --access local does"),
            Self::Offline => Network::Forbidden("leave out --offline to get it"),
        }
    }
}

/// One query, in a repository.
struct Asking<'a> {
    repository: &'a Repository,
    query: &'a Query,
    format: Format,
    revision: Revision<'a>,
    mode: Mode,
}

/// An answer from this machine, with what a service would need to give a better one.
struct Attempt {
    printed: Result<Printed>,
    pins: Pins,
    subpath: String,
    lacked_code: bool,
}

/// Also gives the repository, if there is one.
pub fn ask(session: &Session, query: &Query, format: Format) -> Result<(Printed, Option<Repository>)> {
    let (mode, revision) = (session.mode()?, session.revision()?);
    let repository = match session.repository() {
        Ok(repository) => repository,
        Err(error) => {
            let is_outside = error.kind == ErrorKind::Unavailable && !revision.worktree;
            let Some(service) = service(None, mode)?.filter(|_| is_outside) else { return Err(error) };
            let asked = service.ask(&request(query, format, &revision));
            return asked.map(|printed| (printed, None)).map_err(|refusal| refusal.error);
        }
    };
    let printed = Asking { repository: &repository, query, format, revision, mode }.answer()?;
    Ok((printed, Some(repository)))
}

impl Asking<'_> {
    fn answer(&self) -> Result<Printed> {
        let nothing = Circumstances::default();
        let stays_here = matches!(self.query, Query::Context(_)) && self.revision.source.is_none();
        if stays_here && matches!(self.mode, Mode::Auto | Mode::Local) {
            return self.here(Network::Forbidden("add `--source self` to get it"), &nothing)?.printed;
        }
        let Some(service) = service(Some(self.repository), self.mode)?.filter(|_| !self.revision.worktree)
        else {
            let network = match self.mode {
                Mode::Remote => Network::Forbidden("set CTX_SERVICE_URL, or use --access local to fetch it"),
                _ => self.revision.network,
            };
            return self.here(network, &nothing)?.printed;
        };
        let at_hand = self.here(Network::default(), &nothing);
        let Some(request) = self.request_beyond(&at_hand)? else { return at_hand?.printed };
        service.ask(&request).or_else(|refusal| self.after(refusal))
    }

    /// `None` if a service has nothing to add.
    fn request_beyond(&self, at_hand: &Result<Attempt>) -> Result<Option<Request>> {
        let mut request = request(self.query, self.format, &self.revision);
        let is_own = self.revision.is_of_own_source();
        let Ok(attempt) = at_hand else {
            let is_full_id = self.revision.at.is_some_and(is_commit_id);
            return Ok((!self.has_knowledge()? && !is_own || is_full_id || self.lacks_named_knowledge())
                .then(|| self.at_own_commit(request)));
        };
        let warnings = attempt.printed.as_ref().map_or(&[][..], |printed| &printed.warnings);
        let lacks_knowledge =
            attempt.pins.knowledge_commit.is_none() && (!is_own || self.query.matter() != Matter::Code);
        let is_registered = !is_own && self.revision.source != Some(PAGES_SOURCE);
        let lacks_cited = warnings.iter().any(|warning| warning.code == Code::SourceUnavailable);
        let lacks_commit =
            attempt.pins.source_commit.is_none() && is_own && self.query.matter() == Matter::Code;
        if !(attempt.lacked_code
            || lacks_knowledge
            || lacks_commit
            || self.mode == Mode::Remote && (is_registered || lacks_cited))
        {
            return Ok(None);
        }
        if self.revision.source != Some(PAGES_SOURCE) {
            request.revision = attempt.pins.source_commit.clone().or(request.revision);
        }
        request.knowledge = attempt.pins.knowledge_commit.clone();
        request.subpath = request.knowledge.as_ref().map(|_| attempt.subpath.clone());
        let is_local_state =
            |warning: &&Warning| [Code::WorktreeDiffers, Code::KnowledgeBehind].contains(&warning.code);
        request.warnings = warnings.iter().filter(is_local_state).cloned().collect();
        Ok(Some(self.at_own_commit(request)))
    }

    /// A name means what it means in this clone, if it has the code.
    fn at_own_commit(&self, mut request: Request) -> Request {
        if self.revision.is_of_own_source() {
            let resolved = |name: &str| self.repository.resolve(name).ok().map(|commit| commit.to_string());
            request.revision = resolved(self.revision.at.unwrap_or("HEAD")).or(request.revision);
            if let Some(base) = request.query.base_mut() {
                *base = resolved(base).unwrap_or(base.clone());
            }
        }
        request
    }

    /// Gives what this machine has, or in the mode `auto` can fetch.
    fn after(&self, Refusal { error, was_sent }: Refusal) -> Result<Printed> {
        let safety = Safety { network_used: true, hosted_service_used: was_sent, ..Safety::default() };
        let is_made_good = self.mode == Mode::Auto && self.has_knowledge()?;
        let warnings = Vec::from_iter((!is_made_good).then(|| api::unavailable(&error)));
        let attempt = self.here(self.revision.network, &Circumstances { safety, warnings });
        match attempt {
            Ok(Attempt { printed: Ok(printed), lacked_code: true, .. }) if !is_made_good => {
                Ok(Printed { failure: printed.failure.map(|_| error), ..printed })
            }
            Ok(attempt) if attempt.pins.source_commit.is_some() || attempt.printed.is_ok() => attempt.printed,
            Err(own) if self.has_knowledge()? && !self.lacks_named_knowledge() => Err(own),
            _ => Err(error),
        }
    }

    fn here(&self, network: Network, circumstances: &Circumstances) -> Result<Attempt> {
        let revision = Revision { network, ..self.revision };
        progress::shown(|indexing| {
            Ok(self.attempt(Reading::open(self.repository, &revision, indexing)?.under(circumstances)))
        })
    }

    fn attempt(&self, reading: Reading<'_>) -> Attempt {
        let is_own = reading.pins.source == OWN_SOURCE;
        let printed = match self.query.matter() {
            Matter::Knowledge => self.query.answer(&reading, self.format),
            _ if reading.is_absent() && !is_own => self.query.answer(&reading, self.format),
            _ => reading.clone().with_code().and_then(|reading| self.query.answer(&reading, self.format)),
        };
        let (lacked_code, subpath) = (reading.refuse_lack().is_err(), reading.subpath().to_owned());
        Attempt { printed, lacked_code, subpath, pins: reading.pins }
    }

    fn has_knowledge(&self) -> Result<bool> {
        Ok(self.repository.knowledge_tip()?.is_some())
    }

    fn lacks_named_knowledge(&self) -> bool {
        self.revision.knowledge.is_some_and(|named| self.repository.resolve(named).is_err())
    }
}

fn request(query: &Query, format: Format, revision: &Revision<'_>) -> Request {
    let owned = |given: Option<&str>| given.map(str::to_owned);
    Request {
        query: query.clone(),
        format,
        source: owned(revision.source.or(Some(OWN_SOURCE))),
        revision: owned(revision.at),
        knowledge: owned(revision.knowledge),
        subpath: None,
        warnings: Vec::new(),
    }
}

/// `None` if none is set, or the mode does not use one.
fn service(repository: Option<&Repository>, mode: Mode) -> Result<Option<Service>> {
    if !matches!(mode, Mode::Auto | Mode::Remote) {
        return Ok(None);
    }
    if let Some(address) = variable(ADDRESS_VARIABLE) {
        return Service::at(&address, ADDRESS_VARIABLE).map(Some);
    }
    let address = repository.map_or_else(|| api::global_config(ADDRESS_KEY), |own| own.config(ADDRESS_KEY));
    address
        .filter(|address| !address.is_empty())
        .map(|address| Service::at(&address, ADDRESS_KEY))
        .transpose()
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    Some(value).filter(|value| !value.is_empty())
}
