//! [`PinnedRepo`] gives every operation its access to the code, the code graph and the knowledge base, at pinned commits.

mod answer;
mod fetch;
mod multi_source;
mod pins;
mod policy;
mod safety;
pub mod served;
mod source_set;

use std::sync::Arc;

pub use answer::Answer;
use fetch::Supply;
pub use fetch::{Network, unavailable};
pub(super) use fetch::{deadline, excluded};
pub use pins::{Pins, ReadOptions};
pub(super) use policy::withheld_pages_warning;
pub use safety::Safety;
pub use source_set::{SourceSet, Sources};

use crate::code::{Code, Codebases};
use crate::extract::config::{CONFIG_FILE, Config};
use crate::git::{Entry, KnowledgeCommit, Reader, Repository, Snapshot, path};
use crate::graph::Graph;
use crate::index::{self, Extractor, Indexer, Indexing};
use crate::knowledge::format::{OWN_SOURCE, Origin, PAGES_SOURCE};
use crate::knowledge::{Knowledge, KnowledgeEdit, KnowledgeStore};
use crate::message::error::{Error, Result};
use crate::message::warning::{self, Warning};
use crate::proof::{Proofs, Store};

/// A repository at pinned commits. Every operation takes one.
#[derive(Clone)]
pub struct PinnedRepo<'r> {
    pub(super) repository: &'r Repository,
    /// The files that are read: the code, or for the source `knowledge` the pages.
    pub(super) snapshot: Snapshot,
    pub(super) code: Snapshot,
    /// The source at the root of `code`. Empty in a multi-source request that does not include `self`.
    root_source: String,
    /// Whether several sources were asked for.
    is_across: bool,
    /// The code of `self`, against which its anchors are evaluated whichever source is read.
    own_code: Option<Snapshot>,
    /// The code whose review policy applies, if that is not `own_code`.
    policy_code: Option<Snapshot>,
    pub(super) knowledge_commit: Option<KnowledgeCommit>,
    pub pins: Pins,
    /// Whether the user may assume that this commit's files are the ones on disk.
    pub(super) stands_for_checkout: bool,
    pub(super) indexing: Indexing<'r>,
    pub(super) supply: Arc<Supply>,
    /// What the request did before this was opened.
    pub(super) safety: Safety,
    /// The hint on how to include uncommitted files in this front end.
    pub uncommitted_hint: Option<&'static str>,
    /// The origin of writes, unless the request sets one.
    pub caller: Origin,
    /// Whether a write fails unless the knowledge that is read is still the newest.
    pub refuses_newer: bool,
    /// Warnings about this clone or server, which are added to every response.
    pub(super) local_warnings: Vec<Warning>,
}

/// The code and the knowledge, with their indexes open. The knowledge borrows the code, and the request owns both.
pub(super) struct OpenIndexes<'i> {
    pub code: &'i Code<'i>,
    pub knowledge: Knowledge<'i>,
    codebases: &'i Codebases<'i>,
}

impl<'i> OpenIndexes<'i> {
    /// The same source at another commit.
    pub fn code_at(&self, snapshot: &Snapshot) -> &'i Code<'i> {
        self.codebases.open(&self.code.source, snapshot)
    }

    pub fn knowledge_at(&self, snapshot: &Snapshot) -> Knowledge<'i> {
        self.knowledge.against(self.code_at(snapshot))
    }
}

impl<'r> PinnedRepo<'r> {
    /// Whether the commit itself is unavailable.
    pub fn is_absent(&self) -> bool {
        self.snapshot.is_absent
    }

    /// Fails if anything that was needed so far is unavailable.
    pub fn fail_if_code_missing(&self) -> Result<()> {
        self.supply.first_failure().cloned().map_or(Ok(()), Err)
    }

    /// Whether any needed code is unavailable, or one of several sources was skipped.
    pub fn is_code_missing(&self) -> bool {
        self.supply.first_failure().is_some() || self.supply.has_left_out()
    }

    /// Each available source, with its name and the prefix of its paths.
    pub(super) fn each_source(&self, root: &Snapshot) -> Vec<(String, String, Snapshot)> {
        let others =
            root.others.iter().map(|(name, code)| (name.clone(), path::of_source(name, ""), code.clone()));
        let own = if self.reads_pages() { PAGES_SOURCE } else { &self.root_source };
        [(own.to_owned(), String::new(), root.alone())].into_iter().chain(others).collect()
    }

    /// A cache key that identifies all the code that claims are evaluated against.
    #[cfg(feature = "web")]
    pub(super) fn code_key(&self) -> String {
        let key = |code: &Snapshot| {
            format!(
                "{} {} {} {} {}",
                code.commit,
                code.key(),
                code.tag(),
                code.submodules.tag(),
                code.repository.depth_tag()
            )
        };
        let all = Vec::from_iter([&self.code].into_iter().chain(&self.own_code).map(key));
        format!("{} {}", self.pins.source, all.join(" "))
    }

    pub fn subpath(&self) -> &str {
        &self.code.scope.subpath
    }

    /// Fails without a commit's code, unless the pages are read.
    pub fn with_code(self) -> Result<Self> {
        self.fail_if_code_missing()?;
        if self.pins.source_commit.is_none() && !self.reads_pages() && !self.is_across {
            self.repository.resolve("HEAD")?;
            return Err(Error::failure("HEAD had no commits when this server started").hint("restart it"));
        }
        Ok(self)
    }

    pub fn reads_pages(&self) -> bool {
        self.pins.source == PAGES_SOURCE
    }

    pub(super) fn store(&self) -> Result<KnowledgeStore> {
        KnowledgeStore::open(self.repository, self.knowledge_commit)
    }

    /// Builds or updates the index first, if it has to.
    pub(super) fn with_graph<T>(&self, answer: impl Fn(&Graph<'_>) -> Result<T>) -> Result<T> {
        self.with_code_alone(|code| answer(code.graph()?))
    }

    /// Like [`Self::with_graph`], for an operation that also needs the commits of the sources.
    pub(super) fn with_code_alone<T>(&self, answer: impl Fn(&Code<'_>) -> Result<T>) -> Result<T> {
        self.config()?;
        self.supply_index()?;
        self.indexed(|indexer| {
            answer(Codebases::new(indexer, None, OWN_SOURCE).open(&self.root_source, &self.code))
        })
    }

    /// `answer` may run more than once, and so must not write.
    pub(super) fn with_code_and_knowledge<T>(
        &self,
        answer: impl Fn(&OpenIndexes<'_>) -> Result<T>,
    ) -> Result<T> {
        self.supply_index()?;
        self.with_local_code_and_knowledge(answer)
    }

    /// Like [`Self::with_code_and_knowledge`], for an operation that needs only the knowledge.
    pub(super) fn with_knowledge<T>(&self, answer: impl Fn(&Knowledge<'_>) -> Result<T>) -> Result<T> {
        self.with_code_and_knowledge(|opened| answer(&opened.knowledge))
    }

    /// Like [`Self::with_code_and_knowledge`], but it fetches nothing.
    pub(super) fn with_local_code_and_knowledge<T>(
        &self,
        answer: impl Fn(&OpenIndexes<'_>) -> Result<T>,
    ) -> Result<T> {
        self.opened(true, answer)
    }

    /// Like [`Self::with_code_and_knowledge`], for an operation that needs no claim or page.
    pub(super) fn with_sources<T>(&self, answer: impl Fn(&OpenIndexes<'_>) -> Result<T>) -> Result<T> {
        self.supply_index()?;
        self.opened(false, answer)
    }

    /// The code at the merge base of this commit and `base`.
    pub(super) fn fork_point(&self, base: &str) -> Result<Snapshot> {
        if self.root_source.is_empty() {
            return Err(Error::usage(
                "when reading several sources, only `self` can be compared with a base",
            )
            .hint("add `--source self`")
            .tool_hint("add `self` to the sources"));
        }
        if self.pins.source_commit.is_none() {
            self.repository.resolve("HEAD")?;
        }
        self.code.at(self.code.repository.fork_point(base, self.code.commit)?)
    }

    /// The base of a change: the merge base with `base`, or else `HEAD` if uncommitted changes are included.
    pub(super) fn base_of_change(&self, base: Option<&str>) -> Result<Option<Snapshot>> {
        match base {
            Some(base) => self.fork_point(base).map(Some),
            None => Ok(self.pins.worktree.then(|| self.code.committed())),
        }
    }

    /// The code's `.ctx.yaml`. Every operation that uses the index calls this, since a broken file would exclude
    /// nothing.
    pub(super) fn config(&self) -> Result<Option<Config>> {
        self.refuse_pages()?;
        self.fetch_files(|reader| reader.entries([CONFIG_FILE]))?;
        index::config(&self.code.reader())
    }

    /// Fetches the chosen files of a source. What the user's own clone lacks is only reported.
    pub(super) fn fetch_files(&self, choose: impl FnOnce(&Reader) -> Result<Vec<Entry>>) -> Result<()> {
        if self.fetches_files() { self.supply.files(&self.code, choose).map(drop) } else { Ok(()) }
    }

    /// A copy for fetching from one of many remotes, so that its failure does not affect the others.
    pub(super) fn for_one_of_many(&self, deadline: Option<std::time::Instant>) -> Self {
        Self { supply: Arc::new(self.supply.for_one_of_many(deadline)), ..self.clone() }
    }

    /// Fetches the submodules that are missing, however long that takes.
    pub(super) fn with_submodules(&self) -> Result<Self> {
        let mut code = self.supply.submodules(&self.code, None)?;
        if code.submodules.tag() == self.code.submodules.tag() {
            return Ok(self.clone());
        }
        if self.pins.worktree {
            code = code.with_worktree(None)?;
        }
        Ok(Self { snapshot: code.clone(), code, ..self.clone() })
    }

    /// Fetches all that the index reads, and says how many blobs that took.
    pub(super) fn supply_all(&self) -> Result<usize> {
        self.supply.indexed_files(&self.code)
    }

    /// Asks the index whether any file is missing, which avoids walking the tree when the cache is warm.
    fn supply_index(&self) -> Result<()> {
        let lacks_files = |indexer: &Indexer<'_>| {
            Ok(indexer.view(&self.code.alone(), &Extractor::CODE)?.root().missing_files().next().is_some())
        };
        if self.fetches_files() && self.indexed(lacks_files)? {
            self.supply_all()?;
        }
        Ok(())
    }

    fn fetches_files(&self) -> bool {
        let holder = &self.code.repository;
        !self.reads_pages()
            && (![OWN_SOURCE, ""].contains(&self.root_source.as_str()) || holder.is_store())
            && holder.is_partial()
            && !self.is_absent()
    }

    pub(super) fn proofs(&self) -> Proofs {
        Proofs::open(Store::of(self.repository), &self.pins.source, &self.code)
    }

    /// Applies `change` to the newest knowledge commit. Returns the same code with the resulting knowledge, and whether
    /// anything changed.
    pub(super) fn write(
        &self,
        mut change: impl FnMut(&KnowledgeStore) -> Result<KnowledgeEdit>,
    ) -> Result<(Self, bool)> {
        let written = KnowledgeStore::write(self.repository, |store| {
            if self.refuses_newer && store.commit != self.knowledge_commit {
                return Err(Error::failure(
                    "the knowledge base has changed since it was read, and nothing was written",
                ));
            }
            change(store)
        })?;
        let mut after = self.with_knowledge_at(written.commit);
        after.local_warnings.extend(written.settled.iter().map(|loser| {
            warning::Code::Conflict.with_message(format!(
                "This resolves a conflict. `git show {}` shows the side that was dropped.",
                loser.id
            ))
        }));
        Ok((after, written.is_new))
    }

    pub(super) fn with_knowledge_at(&self, knowledge_commit: Option<KnowledgeCommit>) -> Self {
        let pins = Pins {
            knowledge_commit: knowledge_commit.map(|commit| commit.id().to_string()),
            ..self.pins.clone()
        };
        Self { knowledge_commit, pins, ..self.clone() }
    }

    /// This repository's source name, if it uses a shared knowledge base.
    pub fn guest_name(&self) -> Option<String> {
        let store = self.store().ok()?;
        store.own_names().is_registered_sharer().then(|| store.own_names().for_records().to_owned())
    }

    pub(super) fn refuse_pages(&self) -> Result<()> {
        if !self.reads_pages() {
            return Ok(());
        }
        Err(Error::usage("the source `knowledge` contains the pages, and works only with read, grep and ls")
            .hint("leave out --source")
            .tool_hints(
                "leave out `source`, or use `read`, `search` or `list`",
                "leave out `source`, or use `read`",
            ))
    }

    fn indexed<T>(&self, answer: impl Fn(&Indexer<'_>) -> Result<T>) -> Result<T> {
        Indexer::run(self.repository, self.indexing, answer).map_err(|error| self.explained(error))
    }

    fn opened<T>(&self, with_records: bool, answer: impl Fn(&OpenIndexes<'_>) -> Result<T>) -> Result<T> {
        let (store, policy) = (self.store()?, with_records.then(|| self.policy()).transpose()?.flatten());
        self.indexed(|indexer| {
            let codebases = &Codebases::new(indexer, self.own_code.clone(), store.own_names().for_records());
            let code = codebases.open(&self.root_source, &self.code);
            let knowledge = match with_records {
                true => Knowledge::open(codebases, &store, code, policy.as_ref())?,
                false => Knowledge::without_records(codebases, &store, code),
            };
            answer(&OpenIndexes { code, knowledge, codebases })
        })
    }
}
