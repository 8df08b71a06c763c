//! Pins a request to its two commits, and wraps each answer with its pins and warnings.

use std::sync::Arc;

use serde::Serialize;

use super::context::Safety;
use super::supply::{Network, Supply};
use crate::error::{Error, Result};
use crate::extract::config::{CONFIG_FILE, Config};
use crate::git::{Entry, KnowledgeCommit, ObjectId, Reader, Repository, Snapshot};
use crate::graph::Graph;
use crate::index::{self, Extractor, Indexer, Indexing};
use crate::knowledge::format::{OWN_SOURCE, PAGES_SOURCE, is_commit_id, layout};
use crate::knowledge::{Bundle, Change, Code as SourceCode, Knowledge};
use crate::proof::{Proofs, Store};
use crate::warning::{self, Code, Warning};

/// Which code and which knowledge to read.
#[derive(Clone, Copy, Default)]
pub struct Revision<'a> {
    /// `None` means `HEAD`, or a registered source's recorded commit.
    pub at: Option<&'a str>,
    /// `None` means the knowledge ref, if there is one.
    pub knowledge: Option<&'a str>,
    /// `None` means `self`.
    pub source: Option<&'a str>,
    pub worktree: bool,
    /// Whether code that is missing may be fetched.
    pub network: Network,
}

/// What happened to a request before it came to be read here.
#[derive(Clone, Default)]
pub struct Circumstances {
    pub safety: Safety,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Serialize)]
pub struct Pins {
    pub source: String,
    /// `None` only for a command about knowledge, in a repository without commits.
    pub source_commit: Option<String>,
    pub knowledge_commit: Option<String>,
    pub worktree: bool,
}

#[derive(Serialize)]
pub struct Answer<T> {
    pub pins: Pins,
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub body: T,
}

/// A repository at fixed pins. Every operation takes one.
#[derive(Clone)]
pub struct Reading<'r> {
    pub(super) repository: &'r Repository,
    /// The files that are read: the code, or for the source `knowledge` the pages.
    pub(super) snapshot: Snapshot,
    pub(super) code: Snapshot,
    pub(super) knowledge_commit: Option<KnowledgeCommit>,
    pub pins: Pins,
    /// Whether the user may take this commit's files for those on disk.
    pub(super) stands_for_checkout: bool,
    pub(super) indexing: Indexing<'r>,
    pub(super) supply: Arc<Supply>,
    /// What was done before the reading began.
    safety: Safety,
    /// About this clone or server, for every answer.
    pub(super) local_warnings: Vec<Warning>,
}

/// What a [`Reading`] has resolved. A server holds it for all of its calls.
#[derive(Clone)]
pub(super) struct Pinned {
    snapshot: Snapshot,
    code: Snapshot,
    knowledge_commit: Option<KnowledgeCommit>,
    pins: Pins,
    stands_for_checkout: bool,
}

impl Pinned {
    fn new(
        repository: &Repository,
        source: &str,
        code: Snapshot,
        knowledge_commit: Option<KnowledgeCommit>,
        worktree: bool,
    ) -> Result<Self> {
        let snapshot = match (source, knowledge_commit) {
            (PAGES_SOURCE, Some(commit)) => Bundle::open(repository, knowledge_commit)
                .and_then(|_| Snapshot::of_bundle(repository, commit, layout::PAGES))?,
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
        };
        Ok(Self { snapshot, code, knowledge_commit, pins, stands_for_checkout: false })
    }
}

impl<T> Answer<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        Answer { pins: self.pins, warnings: self.warnings, body: change(self.body) }
    }
}

impl<'r> Reading<'r> {
    /// There may be no code: the repository has none, or a source could not be had. [`Self::with_code`] insists.
    pub fn open(repository: &'r Repository, revision: &Revision<'_>, indexing: Indexing<'r>) -> Result<Self> {
        let source = revision.source.unwrap_or(OWN_SOURCE);
        if revision.worktree && source != OWN_SOURCE {
            return Err(
                Error::usage("--worktree is for this repository's own code").hint("leave out it or --source")
            );
        }
        let named = revision.knowledge.or(revision.at.filter(|_| source == PAGES_SOURCE));
        let knowledge_commit = match named {
            Some(named) => Bundle::open(repository, Some(repository.resolve_knowledge(named)?))?.commit,
            None => repository.knowledge_tip()?,
        };
        let supply = Arc::new(Supply::new(revision.network));
        let code = match source {
            OWN_SOURCE => own_code(repository, revision, &supply)?,
            PAGES_SOURCE => own_code(repository, &Revision::default(), &supply)?,
            _ => {
                let registration = Bundle::open(repository, knowledge_commit)?.registration(source)?;
                supply.source(repository, source, &registration, revision.at)?
            }
        };
        let stands_for_checkout = source == OWN_SOURCE && revision.at.is_none() && !revision.worktree;
        let pinned = Pinned::new(repository, source, code, knowledge_commit, revision.worktree)?;
        let local_warnings = Vec::from_iter(
            (named.is_none() && is_behind(repository, knowledge_commit)).then(Warning::knowledge_behind),
        );
        Ok(Self {
            local_warnings,
            ..Self::at(repository, Pinned { stands_for_checkout, ..pinned }, indexing, supply)
        })
    }

    pub(super) fn at(
        repository: &'r Repository,
        pinned: Pinned,
        indexing: Indexing<'r>,
        supply: Arc<Supply>,
    ) -> Self {
        let Pinned { snapshot, code, knowledge_commit, pins, stands_for_checkout } = pinned;
        let (safety, local_warnings) = (Safety::default(), Vec::new());
        Self {
            repository,
            snapshot,
            code,
            knowledge_commit,
            pins,
            stands_for_checkout,
            indexing,
            supply,
            safety,
            local_warnings,
        }
    }

    pub(super) fn pinned(self) -> Pinned {
        let Self { snapshot, code, knowledge_commit, pins, stands_for_checkout, .. } = self;
        Pinned { snapshot, code, knowledge_commit, pins, stands_for_checkout }
    }

    /// The same knowledge over other code.
    pub(super) fn over(&self, source: &str, code: Snapshot) -> Result<Self> {
        let worktree = source == PAGES_SOURCE && self.pins.worktree;
        let pinned = Pinned::new(self.repository, source, code, self.knowledge_commit, worktree)?;
        Ok(Self::at(self.repository, pinned, self.indexing, self.supply.clone()))
    }

    pub fn under(mut self, circumstances: &Circumstances) -> Self {
        self.safety = circumstances.safety;
        self.local_warnings.extend(circumstances.warnings.iter().cloned());
        self
    }

    pub(super) fn safety(&self) -> Safety {
        Safety { network_used: self.safety.network_used || self.supply.has_used_network(), ..self.safety }
    }

    /// Whether the commit itself could not be had.
    pub fn is_absent(&self) -> bool {
        self.snapshot.is_absent
    }

    /// Fails if anything that was needed so far could not be had.
    pub fn refuse_lack(&self) -> Result<()> {
        self.supply.lack().cloned().map_or(Ok(()), Err)
    }

    pub fn subpath(&self) -> &str {
        &self.code.scope.subpath
    }

    /// Fails without a commit's code, unless the pages are read.
    pub fn with_code(self) -> Result<Self> {
        self.refuse_lack()?;
        if self.pins.source_commit.is_none() && !self.reads_pages() {
            self.repository.resolve("HEAD")?;
            return Err(Error::failure("HEAD had no commits when this server started").hint("restart it"));
        }
        Ok(self)
    }

    pub fn reads_pages(&self) -> bool {
        self.pins.source == PAGES_SOURCE
    }

    pub(super) fn bundle(&self) -> Result<Bundle> {
        Bundle::open(self.repository, self.knowledge_commit)
    }

    /// Builds or updates the index first, if it has to.
    pub(super) fn with_graph<T>(&self, answer: impl Fn(&Graph<'_>) -> Result<T>) -> Result<T> {
        self.config()?;
        self.supply_index()?;
        Indexer::run(self.repository, self.indexing, |indexer| {
            answer(&Graph::new(indexer.view(&self.code, &Extractor::CODE)?))
        })
    }

    /// `answer` may run more than once, and so must not write.
    pub(super) fn with_knowledge<T>(&self, answer: impl Fn(&Knowledge<'_>) -> Result<T>) -> Result<T> {
        self.supply_index()?;
        self.with_knowledge_at_hand(answer)
    }

    /// Like [`Self::with_knowledge`], but it fetches nothing.
    pub(super) fn with_knowledge_at_hand<T>(
        &self,
        answer: impl Fn(&Knowledge<'_>) -> Result<T>,
    ) -> Result<T> {
        let bundle = self.bundle()?;
        Indexer::run(self.repository, self.indexing, |indexer| {
            answer(&Knowledge::open(indexer, &bundle, self.source_code(indexer))?)
        })
    }

    /// Like [`Self::with_knowledge`], for an answer that needs no claim or page.
    pub(super) fn with_sources<T>(&self, answer: impl Fn(&Knowledge<'_>) -> Result<T>) -> Result<T> {
        self.supply_index()?;
        let bundle = self.bundle()?;
        Indexer::run(self.repository, self.indexing, |indexer| {
            answer(&Knowledge::without_records(indexer, &bundle, self.source_code(indexer)))
        })
    }

    /// The code where this commit's history left that of `base`.
    pub(super) fn fork_point(&self, base: &str) -> Result<Snapshot> {
        self.pins
            .source_commit
            .as_ref()
            .map_or_else(|| self.repository.resolve("HEAD").map(drop), |_| Ok(()))?;
        self.code.at(self.code.repository.fork_point(base, self.code.commit)?)
    }

    /// What a change is measured from: the fork point of `base`, or else `HEAD` under uncommitted files.
    pub(super) fn base_of_change(&self, base: Option<&str>) -> Result<Option<Snapshot>> {
        match base {
            Some(base) => self.fork_point(base).map(Some),
            None => Ok(self.pins.worktree.then(|| self.code.committed())),
        }
    }

    /// The code's `.ctx.yaml`. Every answer that rests on the index asks, since a broken one excludes nothing.
    pub(super) fn config(&self) -> Result<Option<Config>> {
        self.refuse_pages()?;
        self.supply_files(|reader| reader.entries([CONFIG_FILE]))?;
        index::config(&self.code.reader())
    }

    /// Fetches the chosen files of a source. What the user's own clone lacks is only reported.
    pub(super) fn supply_files(&self, choose: impl FnOnce(&Reader) -> Result<Vec<Entry>>) -> Result<()> {
        if self.fetches_files() { self.supply.files(&self.code, choose).map(drop) } else { Ok(()) }
    }

    /// Fetches all that the index reads, and says how many blobs that took.
    pub(super) fn supply_all(&self) -> Result<usize> {
        let config = self.supply.files(&self.code, |reader| reader.entries([CONFIG_FILE]))?;
        let rest = self.supply.files(&self.code, |reader| {
            let exclude = index::config(reader).ok().flatten().unwrap_or_default().exclude;
            Ok(reader.files("")?.into_iter().filter(|entry| !exclude.covers(&entry.path)).collect())
        })?;
        Ok(config + rest)
    }

    /// The index says whether anything is missing, which spares a warm request the walk of the tree.
    fn supply_index(&self) -> Result<()> {
        let lacks_files = |indexer: &Indexer<'_>| {
            Ok(indexer.view(&self.code, &Extractor::CODE)?.missing_files().next().is_some())
        };
        if self.fetches_files() && Indexer::run(self.repository, self.indexing, lacks_files)? {
            self.supply_all()?;
        }
        Ok(())
    }

    fn fetches_files(&self) -> bool {
        let holder = &self.code.repository;
        !self.reads_pages()
            && (self.pins.source != OWN_SOURCE || holder.store().is_some())
            && holder.is_partial()
            && !self.is_absent()
    }

    pub(super) fn proofs(&self) -> Proofs {
        Proofs::open(Store::of(self.repository), &self.pins.source, &self.code)
    }

    /// Commits what `change` makes of the newest bundle. Gives the same code with the knowledge that results, and
    /// whether anything changed.
    pub(super) fn write(&self, change: impl FnMut(&Bundle) -> Result<Change>) -> Result<(Self, bool)> {
        let written = Bundle::write(self.repository, change)?;
        let pins = Pins {
            knowledge_commit: written.commit.map(|commit| commit.id().to_string()),
            ..self.pins.clone()
        };
        let mut after = Self { knowledge_commit: written.commit, pins, ..self.clone() };
        after.local_warnings.extend(written.settled.iter().map(|loser| {
            Code::Conflict.says(format!(
                "This settles a conflict. `git show {}` has the side that was dropped.",
                loser.id
            ))
        }));
        Ok((after, written.is_new))
    }

    pub(super) fn refuse_pages(&self) -> Result<()> {
        if !self.reads_pages() {
            return Ok(());
        }
        Err(Error::usage("the source `knowledge` is the pages, and only read, grep and ls take it")
            .hint("leave out --source"))
    }

    fn source_code<'i>(&self, indexer: &'i Indexer<'i>) -> SourceCode<'i> {
        SourceCode::new(indexer, if self.reads_pages() { OWN_SOURCE } else { &self.pins.source }, &self.code)
    }

    pub fn answer<T>(&self, body: T, warnings: impl IntoIterator<Item = Option<Warning>>) -> Answer<T> {
        let warnings = warnings.into_iter().chain([self.lack_warning()]);
        let mut warnings = warnings.flatten().chain(self.local_warnings.clone()).collect();
        warning::tidy(&mut warnings);
        Answer { pins: self.pins.clone(), warnings, body }
    }

    /// What [`Self::answer`] adds to an answer for code that could not be had, as a line of any format.
    pub(super) fn unavailable_bytes(&self) -> usize {
        let lack = self.lack_warning();
        let all =
            self.local_warnings.iter().chain(&lack).filter(|warning| warning.code == Code::SourceUnavailable);
        all.map(|warning| serde_json::json!(warning).to_string().len() + 1).sum()
    }

    /// A service's refusal says more than that nothing was fetched in its place.
    fn lack_warning(&self) -> Option<Warning> {
        let is_explained = self.local_warnings.iter().any(|warning| warning.code == Code::SourceUnavailable);
        self.supply.warning().filter(|_| !is_explained)
    }

    /// Warns if any of these files has uncommitted edits.
    pub(super) fn worktree_warning<'p>(
        &self,
        files: impl IntoIterator<Item = (&'p str, ObjectId)>,
    ) -> Option<Warning> {
        if !self.stands_for_checkout {
            return None;
        }
        let (reader, mut seen) = (self.snapshot.reader(), std::collections::BTreeSet::new());
        let edited =
            files.into_iter().filter(|&(path, id)| seen.insert(path) && reader.differs_on_disk(path, id));
        Warning::worktree_differs(&edited.map(|(path, _)| path).collect::<Vec<_>>())
    }

    /// Like [`Self::worktree_warning`], for files of the index.
    pub(super) fn edits_warning<'p>(
        &self,
        graph: &Graph<'_>,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Option<Warning> {
        let with_blob = |path| {
            let file = graph.view.file(graph.view.find(path)?);
            file.status.skip().is_none().then(|| (path, file.blob()))
        };
        self.worktree_warning(paths.into_iter().filter_map(with_blob))
    }
}

/// Whether a fetch has brought knowledge that is not merged. What is wrong with the remote is for `sync` to say.
fn is_behind(repository: &Repository, own: Option<KnowledgeCommit>) -> bool {
    let remote = repository.knowledge_remote(None).ok().flatten();
    let tracked = remote.and_then(|remote| repository.tracked_knowledge(&remote).ok()).unwrap_or_default();
    let is_merged =
        |theirs: &KnowledgeCommit| own.is_some_and(|own| repository.is_ancestor(theirs.id(), own.id()));
    tracked
        .iter()
        .flatten()
        .any(|theirs| !is_merged(theirs) && Bundle::open(repository, Some(*theirs)).is_ok())
}

pub(super) fn own_code(
    repository: &Repository,
    revision: &Revision<'_>,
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
    let snapshot = Snapshot::of_code(repository, commit, "")?;
    if !revision.worktree {
        return Ok(snapshot);
    }
    if revision.at.is_some() && repository.resolve("HEAD")? != commit {
        return Err(Error::usage(
            "--worktree lays uncommitted files over HEAD, and --at names another commit",
        )
        .hint("leave out one of the two"));
    }
    snapshot.with_worktree()
}
