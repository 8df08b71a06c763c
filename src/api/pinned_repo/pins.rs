//! Resolves the revisions that a request names to commits, once, at the start of the request.

use std::sync::Arc;

use serde::Serialize;

use super::fetch::{Network, Supply};
use super::{PinnedRepo, Safety, SourceSet, Sources};
use crate::git::{KnowledgeCommit, Repository, Snapshot};
use crate::index::Indexing;
use crate::knowledge::KnowledgeStore;
use crate::knowledge::format::{OWN_SOURCE, Origin, PAGES_SOURCE, is_commit_id, layout};
use crate::message::error::{Error, Result};
use crate::message::warning::Warning;

/// With at most this many sources, the output always lists the commit of each.
const FEW_SOURCES: usize = 8;

/// Which code and which knowledge to read.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// `None` means `HEAD`, or a source's registered commit.
    pub at: Option<&'a str>,
    /// `None` means the knowledge ref, if there is one.
    pub knowledge: Option<&'a str>,
    /// `None` means `self`.
    pub source: Option<&'a str>,
    /// Used instead of `source`. `at` and `worktree` then apply to `self`.
    pub several: Option<&'a SourceSet>,
    pub worktree: bool,
    /// Whether code that is missing may be fetched.
    pub network: Network,
    /// Whether submodules of `self` may be fetched too. Their URLs come from the repository's own files, so a plain
    /// query never fetches them.
    pub fetches_submodules: bool,
}

#[derive(Clone, Serialize)]
pub struct Pins {
    pub source: String,
    /// `None` only for a command about knowledge, in a repository without commits.
    pub source_commit: Option<String>,
    pub knowledge_commit: Option<String>,
    pub worktree: bool,
    /// Each source that was read, if several were asked for. The keys above are then those of the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourcePin>,
}

#[derive(Clone, Serialize)]
pub struct SourcePin {
    pub name: String,
    pub commit: String,
}

/// What a [`PinnedRepo`] has resolved. A server holds it for all of its calls.
#[derive(Clone)]
pub(in crate::api) struct Pinned {
    snapshot: Snapshot,
    code: Snapshot,
    own_code: Option<Snapshot>,
    knowledge_commit: Option<KnowledgeCommit>,
    pins: Pins,
    stands_for_checkout: bool,
}

impl<'a> ReadOptions<'a> {
    pub fn of(self, sources: &'a Sources) -> Self {
        Self { source: sources.one.as_deref(), several: sources.several.as_ref(), ..self }
    }

    pub fn is_of_own_source(&self) -> bool {
        self.several.map_or(self.source.is_none_or(|source| source == OWN_SOURCE), SourceSet::has_self)
    }

    pub fn names_source(&self) -> bool {
        self.source.is_some() || self.several.is_some()
    }
}

impl Pins {
    /// For a format with a budget. With many sources, it keeps only the first and those for which `is_cited` is true.
    /// The knowledge commit determines the commits of the others.
    pub fn briefly(&self, is_cited: impl Fn(&str) -> bool) -> Self {
        let mut pins = self.clone();
        pins.sources.retain(|pin| {
            self.sources.len() <= FEW_SOURCES || pin.name == self.source || is_cited(&pin.name)
        });
        pins
    }
}

impl Pinned {
    fn new(
        repository: &Repository,
        source: &str,
        code: Snapshot,
        own_code: Option<Snapshot>,
        knowledge_commit: Option<KnowledgeCommit>,
        worktree: bool,
    ) -> Result<Self> {
        let snapshot = match (source, knowledge_commit) {
            (PAGES_SOURCE, Some(commit)) => KnowledgeStore::open(repository, knowledge_commit)
                .and_then(|_| Snapshot::of_knowledge(repository, commit, layout::PAGES))?,
            (PAGES_SOURCE, None) => Snapshot::empty(repository),
            _ => code.clone(),
        };
        let pins = Pins {
            source: source.to_owned(),
            source_commit: Some(snapshot.commit)
                .filter(|commit| !commit.id().is_null())
                .map(|commit| commit.to_string()),
            knowledge_commit: knowledge_commit.map(|commit| commit.id().to_string()),
            worktree,
            sources: Vec::new(),
        };
        let own_code =
            if [OWN_SOURCE, PAGES_SOURCE].contains(&source) { Some(code.clone()) } else { own_code };
        Ok(Self { snapshot, code, own_code, knowledge_commit, pins, stands_for_checkout: false })
    }
}

impl<'r> PinnedRepo<'r> {
    /// There may be no code, if the repository has no commits or a source is unavailable. [`Self::with_code`] requires
    /// it.
    pub fn open(
        repository: &'r Repository,
        revision: &ReadOptions<'_>,
        indexing: Indexing<'r>,
    ) -> Result<Self> {
        let source = revision.source.unwrap_or(OWN_SOURCE);
        let named = revision.knowledge.or(revision.at.filter(|_| source == PAGES_SOURCE));
        let knowledge_commit = match named {
            Some(named) => {
                KnowledgeStore::open(repository, Some(repository.resolve_knowledge(named)?))?.commit
            }
            None => repository.knowledge_tip()?,
        };
        let is_named = ![OWN_SOURCE, PAGES_SOURCE].contains(&source);
        let is_own = is_named && KnowledgeStore::open(repository, knowledge_commit)?.own_names().has(source);
        let source = if is_own { OWN_SOURCE } else { source };
        if revision.worktree && source != OWN_SOURCE {
            return Err(Error::usage("--worktree is for this repository's own code")
                .hint("leave out --worktree or --source"));
        }
        let supply = Arc::new(Supply::new(revision.network));
        let is_registered = is_named && !is_own;
        let head =
            is_registered.then(|| own_code(repository, &ReadOptions::default(), &supply).ok()).flatten();
        let code = match source {
            OWN_SOURCE => own_code(repository, revision, &supply)?,
            PAGES_SOURCE => own_code(repository, &ReadOptions::default(), &supply)?,
            _ => {
                let registration =
                    KnowledgeStore::open(repository, knowledge_commit)?.registration(source)?;
                supply.source(repository, source, &registration, revision.at)?
            }
        };
        let stands_for_checkout = source == OWN_SOURCE && revision.at.is_none() && !revision.worktree;
        let pinned = Pinned::new(repository, source, code, head, knowledge_commit, revision.worktree)?;
        tracing::info!(
            source,
            commit = pinned.pins.source_commit,
            knowledge = pinned.pins.knowledge_commit,
            "pinned"
        );
        let local_warnings = Vec::from_iter(
            (named.is_none() && is_behind(repository, knowledge_commit)).then(Warning::knowledge_behind),
        );
        let repo = Self {
            local_warnings,
            ..Self::at(repository, Pinned { stands_for_checkout, ..pinned }, indexing, supply)
        };
        match revision.several {
            Some(several) => repo.across(several, revision.at.is_some() || revision.worktree),
            None => Ok(repo),
        }
    }

    pub(in crate::api) fn at(
        repository: &'r Repository,
        pinned: Pinned,
        indexing: Indexing<'r>,
        supply: Arc<Supply>,
    ) -> Self {
        let Pinned { snapshot, code, own_code, knowledge_commit, pins, stands_for_checkout } = pinned;
        Self {
            repository,
            root_source: if pins.source == PAGES_SOURCE { OWN_SOURCE } else { &pins.source }.to_owned(),
            is_across: false,
            snapshot,
            code,
            own_code,
            policy_code: None,
            knowledge_commit,
            pins,
            stands_for_checkout,
            indexing,
            supply,
            safety: Safety::default(),
            caller: Origin::Agent,
            refuses_newer: false,
            uncommitted_hint: Some("uncommitted files need --worktree"),
            local_warnings: Vec::new(),
        }
    }

    pub(in crate::api) fn pinned(self) -> Pinned {
        let Self { snapshot, code, own_code, knowledge_commit, pins, stands_for_checkout, .. } = self;
        Pinned { snapshot, code, own_code, knowledge_commit, pins, stands_for_checkout }
    }

    /// Overlays only these files of the working tree on `HEAD`.
    pub(in crate::api) fn with_edits(&self, paths: &[String]) -> Result<Self> {
        let mut edited = self.over(OWN_SOURCE, self.code.clone().with_worktree(Some(paths))?)?;
        edited.pins.worktree = edited.code.has_overlay();
        Ok(Self { stands_for_checkout: true, ..edited })
    }

    /// The same knowledge, with other code.
    pub(in crate::api) fn over(&self, source: &str, code: Snapshot) -> Result<Self> {
        let worktree = source == PAGES_SOURCE && self.pins.worktree;
        let pinned = Pinned::new(
            self.repository,
            source,
            code,
            self.own_code.clone(),
            self.knowledge_commit,
            worktree,
        )?;
        Ok(Self::at(self.repository, pinned, self.indexing, self.supply.clone()))
    }
}

pub(in crate::api) fn own_code(
    repository: &Repository,
    revision: &ReadOptions<'_>,
    supply: &Supply,
) -> Result<Snapshot> {
    let full_id =
        revision.at.map(str::to_ascii_lowercase).filter(|at| is_commit_id(at) && !revision.worktree);
    if let Some(missing) = full_id.filter(|id| repository.lacks(id))
        && let Some(fetched) = supply.own_commit(repository, &missing)?
    {
        return Ok(fetched);
    }
    let commit = match repository.resolve(revision.at.unwrap_or("HEAD")) {
        Err(_) if revision.at.is_none() && !revision.worktree && repository.is_unborn()? => {
            return Ok(Snapshot::empty(repository));
        }
        resolved => resolved?,
    };
    let mut snapshot = Snapshot::of_code(repository, commit, "")?;
    if revision.fetches_submodules && !snapshot.submodules.missing.is_empty() {
        snapshot = supply.submodules(&snapshot, Some(supply.deadline(repository)))?;
    }
    if !revision.worktree {
        return Ok(snapshot);
    }
    if revision.at.is_some() && repository.resolve("HEAD")? != commit {
        return Err(Error::usage(
            "--worktree adds uncommitted changes to HEAD, but --at names another commit",
        )
        .hint("leave out one of the two"));
    }
    snapshot.with_worktree(None)
}

/// Whether there is fetched knowledge that is not merged yet. Problems with the remote are left for `sync` to report.
fn is_behind(repository: &Repository, own: Option<KnowledgeCommit>) -> bool {
    let remote = repository.knowledge_remote(None).ok().flatten();
    let tracked = remote.and_then(|remote| repository.tracked_knowledge(&remote).ok()).unwrap_or_default();
    let is_merged =
        |theirs: &KnowledgeCommit| own.is_some_and(|own| repository.is_ancestor(theirs.id(), own.id()));
    tracked
        .iter()
        .flatten()
        .any(|theirs| !is_merged(theirs) && KnowledgeStore::open(repository, Some(*theirs)).is_ok())
}
