//! Registers, lists and removes sources: other repositories, each at one commit.

use std::path::{Path, PathBuf};

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::PagingArguments;
use super::page_edits::Removed;
use super::request::one_of;
use super::request::{Operation, OperationKind};
use super::writing::unchanged;
use super::{Answer, PageInfo, PinnedRepo, registration_guard};
use crate::codec::{hex, is_default};
use crate::git::without_credentials;
use crate::git::{EntryKind, Repository, Snapshot, SourceStore, path};
use crate::index::Cache;
use crate::knowledge::KnowledgeEdit;
use crate::knowledge::format::{Forge, Registration, check_name, check_remote, is_commit_id, layout};
use crate::knowledge::sources::{self, mapping_key};
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote::code;
use crate::message::warning::Code;

/// List the sources, and show which are available locally
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx source list")]
pub struct List {
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<100>,
}

/// Register a repository as a source, at the commit given by --at (by default its HEAD)
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(
    after_help = "Examples:\n  git ctx source add ledger https://example.com/ledger.git --at v3.2 --subpath core\n  git ctx source add ledger ../ledger"
)]
pub struct Add {
    /// A name for the source, to use with --source
    pub name: String,
    /// The repository's URL, or the path of a local clone. With a clone, code is read from it, and the URL of its
    /// origin is registered
    #[arg(value_name = "URL|PATH")]
    pub location: String,
    /// Register only this directory of the repository
    #[arg(long, value_name = "DIR")]
    pub subpath: Option<String>,
    /// The software that a self-hosted remote runs, used to build links to its code
    #[arg(long, value_parser = one_of(Forge::VARIANTS, Forge::name))]
    pub forge: Option<Forge>,
    /// The revision of the source.
    #[arg(skip)]
    pub at: Option<String>,
}

/// Unregister a source. Claims and sections that cite it are kept
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx source remove ledger")]
pub struct Remove {
    /// The name of a registered source
    pub name: String,
}

#[derive(Serialize)]
pub struct SourceRecord {
    pub name: String,
    pub remote: String,
    pub commit: String,
    pub subpath: Option<String>,
    pub forge: Option<String>,
    /// The local clone that it is read from.
    pub path: Option<String>,
    /// Whether its registered commit is available locally, in that clone or fetched. Files are fetched on demand.
    pub available: bool,
    /// Whether its remote is this clone's `origin`, so that it is read as `self`.
    #[serde(skip_serializing_if = "is_default")]
    pub is_self: bool,
}

#[derive(Serialize)]
pub struct Sources {
    pub sources: Vec<SourceRecord>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct Registered {
    pub source: SourceRecord,
}

impl super::Request for List {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for List {
    type Response = Sources;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Sources>> {
        let paging = self.paging.get();
        let store = repo.store()?;
        let (mut sources, mut warnings) = (Vec::new(), Vec::new());
        for name in store.source_names()? {
            match store.registration(&name) {
                Ok(registration) => sources.push(record(repo.repository, &name, registration, None)),
                Err(_) => warnings.push(Some(Code::BrokenRecord.with_message(format!(
                    "{} is broken. See `git ctx check`.",
                    code(&layout::source(&name))
                )))),
            }
        }
        if repo.safety().hosted_service_used {
            // A path on the service's machine means nothing to its client.
            sources.iter_mut().for_each(|source| source.path = None);
        }
        let (sources, page) = paging.apply(sources);
        Ok(repo.answer(
            Sources { sources, page },
            warnings.into_iter().chain([repo.no_knowledge_warning(), page.warning("sources")]),
        ))
    }
}

impl super::Request for Add {
    fn access(&self) -> OperationKind {
        OperationKind::Register
    }
}

/// For a name that is registered already, a local clone only sets the mapping.
impl Operation for Add {
    type Response = Registered;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Registered>> {
        let name = &self.name;
        check_name(name)
            .map_err(|flaw| Error::usage(format!("`{name}` is not a valid source name")).because(flaw))?;
        let folder = local_folder(&self.location)?;
        let clone = folder.as_deref().map(Repository::open).transpose()?;
        let known = repo.store()?.registration(name).ok();
        let wanted = match (known, clone.as_ref().zip(folder.as_deref())) {
            (Some(known), Some((clone, _))) => Registration {
                commit: self
                    .at
                    .as_deref()
                    .map_or(Ok(known.commit), |at| clone.resolve(at).map(|commit| commit.to_string()))?,
                subpath: subpath_of(self)?.or(known.subpath),
                forge: self.forge.map(|forge| forge.name().to_owned()).or(known.forge),
                remote: known.remote,
            },
            (_, clone) => registration(repo, self, clone)?,
        };
        let put_aside = registration_guard::check_adding(repo, &wanted)?;
        let (after, is_new) = repo.write(|store| {
            let mut change =
                KnowledgeEdit::new(format!("Add source {name} at {}", hex::short(&wanted.commit)));
            match store.registration(name) {
                Ok(stored) if stored == wanted => {}
                Ok(_) => {
                    return Err(Error::failure(format!(
                        "the source `{name}` is registered already, with other settings"
                    ))
                    .hint(format!("move it with `git ctx source update {name}`, or remove it first")));
                }
                Err(_) => change.put_registration(store, name, &wanted)?,
            }
            Ok(change)
        })?;
        if let Some(folder) = &folder {
            repo.repository.set_config(&mapping_key(name), Some(&folder.to_string_lossy()))?;
        }
        let source = record(repo.repository, name, wanted, folder);
        Ok(after.answer(
            Registered { source },
            [
                unchanged(is_new || clone.is_some(), "The source is already registered with these settings"),
                put_aside,
            ],
        ))
    }
}

impl super::Request for Remove {
    fn access(&self) -> OperationKind {
        OperationKind::Register
    }
}

impl Operation for Remove {
    type Response = Removed;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Removed>> {
        let name = self.name.as_str();
        registration_guard::check_removing(repo, name)?;
        let removed = repo.store()?.registration(name).ok();
        let (after, _) = repo.write(|store| {
            if !store.source_names()?.iter().any(|known| known == name) {
                store.registration(name)?;
            }
            let mut change = KnowledgeEdit::new(format!("Remove source {name}"));
            change.remove(layout::source(name));
            Ok(change)
        })?;
        repo.repository.set_config(&mapping_key(name), None)?;
        let store = after.store()?;
        let others: Vec<_> =
            store.source_names()?.iter().flat_map(|other| store.registration(other)).collect();
        if let Some(removed) =
            removed.filter(|removed| others.iter().all(|other| other.remote != removed.remote))
        {
            let store = SourceStore::of_registered(repo.repository, &removed.remote);
            Cache::of(repo.repository).of_source(store.directory()).clear()?;
            store.delete();
        }
        let is_cited = after.with_knowledge(|knowledge| Ok(knowledge.catalog.cites(name)))?;
        let orphaned = is_cited.then(|| {
            Code::SourceUnavailable
                .with_message("Claims or sections still cite it. Their freshness is now `unknown`.")
        });
        Ok(after.answer(Removed { removed: layout::source(name) }, [orphaned]))
    }
}

fn registration(
    repo: &PinnedRepo<'_>,
    request: &Add,
    clone: Option<(&Repository, &Path)>,
) -> Result<Registration> {
    let remote = match clone {
        Some((clone, folder)) => clone
            .remote_url("origin")
            .map_or(folder.to_string_lossy().into_owned(), |url| without_credentials(&url)),
        None => request.location.to_owned(),
    };
    check_remote(&remote).map_err(|flaw| {
        Error::failure("this source cannot be registered")
            .because(flaw)
            .hint("give a plain URL; git's own settings supply credentials")
    })?;
    let at = request.at.as_deref().unwrap_or("HEAD");
    let commit = match clone {
        Some((clone, _)) => clone.resolve(at)?.to_string(),
        None => repo.supply.resolve(repo.repository, &request.name, &remote, at)?,
    };
    let forge = request.forge.map(|forge| forge.name().to_owned());
    let registration = Registration { remote, commit, subpath: subpath_of(request)?, forge };
    match clone {
        Some((clone, _)) => {
            check_subpath(&sources::code(
                &registration,
                (clone.clone(), clone.resolve(&registration.commit)?),
            )?)?;
        }
        // A full id is taken on trust, so that a source can be registered where it cannot be reached.
        None if is_commit_id(&at.to_ascii_lowercase()) => {}
        None => check_subpath(&repo.supply.source(repo.repository, &request.name, &registration, None)?)?,
    }
    Ok(registration)
}

/// `None` for a URL.
fn local_folder(location: &str) -> Result<Option<PathBuf>> {
    if !Path::new(location).exists() && (location.contains(':') || location.starts_with('-')) {
        return Ok(None);
    }
    dunce::canonicalize(location)
        .map(Some)
        .or_fail(|| format!("`{location}` is neither a URL nor a directory"))
}

fn subpath_of(request: &Add) -> Result<Option<String>> {
    Ok(request.subpath.as_deref().map(path::from_argument).transpose()?.filter(|subpath| !subpath.is_empty()))
}

/// Unavailable code passes the check.
pub(super) fn check_subpath(code: &Snapshot) -> Result<()> {
    let subpath = &code.scope.subpath;
    if code.is_absent || code.reader().entry(subpath)?.is_some_and(|entry| entry.kind == EntryKind::Directory)
    {
        return Ok(());
    }
    Err(Error::failure(format!(
        "`{subpath}` is not a directory in commit {}",
        hex::short(&code.commit.to_string())
    ))
    .hint("--subpath starts at the source's root"))
}

/// `folder` is a mapping that was set since the repository was opened.
pub(super) fn record(
    repository: &Repository,
    name: &str,
    registration: Registration,
    folder: Option<PathBuf>,
) -> SourceRecord {
    let folder = folder.or_else(|| repository.config_path(&mapping_key(name)));
    let clone = folder.as_deref().and_then(|folder| Repository::open(folder).ok());
    let is_self = registration.subpath.is_none() && repository.recognizer()(&registration.remote);
    SourceRecord {
        name: name.to_owned(),
        is_self,
        available: is_self
            || sources::local(repository, name, &registration).is_ok_and(|code| code.is_some())
            || clone.is_some_and(|clone| clone.find_commit(&registration.commit).is_some()),
        remote: registration.remote,
        commit: registration.commit,
        subpath: registration.subpath,
        forge: registration.forge,
        path: folder.map(|folder| folder.display().to_string()),
    }
}
