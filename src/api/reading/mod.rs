//! What every operation reads through: the code, its graph and the knowledge, at one pair of pins.

mod answer;
mod chosen;
mod gating;
mod pins;
mod safety;
pub mod served;
mod several;
mod supply;

use std::sync::Arc;

pub use answer::Answer;
pub use chosen::{Several, Sources};
pub(super) use gating::withheld_pages_warning;
pub use pins::{Pins, Revision};
pub use safety::Safety;
use supply::Supply;
pub use supply::{Network, unavailable};
pub(super) use supply::{deadline, excluded};

use crate::code::{Code, Codebases};
use crate::extract::config::{CONFIG_FILE, Config};
use crate::git::{Entry, KnowledgeCommit, Reader, Repository, Snapshot, path};
use crate::graph::Graph;
use crate::index::{self, Extractor, Indexer, Indexing};
use crate::knowledge::format::{OWN_SOURCE, Origin, PAGES_SOURCE};
use crate::knowledge::{Bundle, Change, Knowledge};
use crate::message::error::{Error, Result};
use crate::message::warning::{self, Warning};
use crate::proof::{Proofs, Store};

/// A repository at fixed pins. Every operation takes one.
#[derive(Clone)]
pub struct Reading<'r> {
    pub(super) repository: &'r Repository,
    /// The files that are read: the code, or for the source `knowledge` the pages.
    pub(super) snapshot: Snapshot,
    pub(super) code: Snapshot,
    /// The source of `code`, less the others that are read beside it. Empty if there are only those.
    root_source: String,
    /// Whether several sources were asked for.
    is_across: bool,
    /// That of `self`, by which its anchors are judged whichever source is read.
    own_code: Option<Snapshot>,
    /// The code whose review policy applies, if that is not `own_code`.
    policy_code: Option<Snapshot>,
    pub(super) knowledge_commit: Option<KnowledgeCommit>,
    pub pins: Pins,
    /// Whether the user may take this commit's files for those on disk.
    pub(super) stands_for_checkout: bool,
    pub(super) indexing: Indexing<'r>,
    pub(super) supply: Arc<Supply>,
    /// What was done before the reading began.
    pub(super) safety: Safety,
    /// How this front end gets to see uncommitted files.
    pub uncommitted_hint: Option<&'static str>,
    /// Who writes, unless the request says otherwise.
    pub caller: Origin,
    /// Whether a write fails unless the knowledge that is read is still the newest.
    pub refuses_newer: bool,
    /// About this clone or server, for every answer.
    pub(super) local_warnings: Vec<Warning>,
}

/// The code and the knowledge of a reading, with their indexes open. Knowledge is lent the code, and the request owns both.
pub(super) struct Opened<'i> {
    pub code: &'i Code<'i>,
    pub knowledge: Knowledge<'i>,
    codebases: &'i Codebases<'i>,
}

impl<'i> Opened<'i> {
    /// The same source at another commit.
    pub fn code_at(&self, snapshot: &Snapshot) -> &'i Code<'i> {
        self.codebases.open(&self.code.source, snapshot)
    }

    pub fn knowledge_at(&self, snapshot: &Snapshot) -> Knowledge<'i> {
        self.knowledge.against(self.code_at(snapshot))
    }
}

impl<'r> Reading<'r> {
    /// Whether the commit itself could not be had.
    pub fn is_absent(&self) -> bool {
        self.snapshot.is_absent
    }

    /// Fails if anything that was needed so far could not be had.
    pub fn refuse_lack(&self) -> Result<()> {
        self.supply.lack().cloned().map_or(Ok(()), Err)
    }

    /// Whether it does without any code that was needed, or without one of several sources.
    pub fn lacks_code(&self) -> bool {
        self.supply.lack().is_some() || self.supply.has_left_out()
    }

    /// Each source that has code here, by its name and with the folder that its paths start with.
    pub(super) fn each_source(&self, root: &Snapshot) -> Vec<(String, String, Snapshot)> {
        let others =
            root.others.iter().map(|(name, code)| (name.clone(), path::of_source(name, ""), code.clone()));
        let own = if self.reads_pages() { PAGES_SOURCE } else { &self.root_source };
        [(own.to_owned(), String::new(), root.alone())].into_iter().chain(others).collect()
    }

    /// Tells all the code that claims are judged by from any other.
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
        self.refuse_lack()?;
        if self.pins.source_commit.is_none() && !self.reads_pages() && !self.is_across {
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
        self.with_code_alone(|code| answer(code.graph()?))
    }

    /// Like [`Self::with_graph`], for an answer that also asks which commits the sources are at.
    pub(super) fn with_code_alone<T>(&self, answer: impl Fn(&Code<'_>) -> Result<T>) -> Result<T> {
        self.config()?;
        self.supply_index()?;
        self.indexed(|indexer| {
            answer(Codebases::new(indexer, None, OWN_SOURCE).open(&self.root_source, &self.code))
        })
    }

    /// `answer` may run more than once, and so must not write.
    pub(super) fn with_both<T>(&self, answer: impl Fn(&Opened<'_>) -> Result<T>) -> Result<T> {
        self.supply_index()?;
        self.with_both_at_hand(answer)
    }

    /// Like [`Self::with_both`], for an answer that only asks the knowledge.
    pub(super) fn with_knowledge<T>(&self, answer: impl Fn(&Knowledge<'_>) -> Result<T>) -> Result<T> {
        self.with_both(|opened| answer(&opened.knowledge))
    }

    /// Like [`Self::with_both`], but it fetches nothing.
    pub(super) fn with_both_at_hand<T>(&self, answer: impl Fn(&Opened<'_>) -> Result<T>) -> Result<T> {
        self.opened(true, answer)
    }

    /// Like [`Self::with_both`], for an answer that needs no claim or page.
    pub(super) fn with_sources<T>(&self, answer: impl Fn(&Opened<'_>) -> Result<T>) -> Result<T> {
        self.supply_index()?;
        self.opened(false, answer)
    }

    /// The code where this commit's history left that of `base`.
    pub(super) fn fork_point(&self, base: &str) -> Result<Snapshot> {
        if self.root_source.is_empty() {
            return Err(Error::usage("among several sources, only `self` can have a change")
                .hint("add `--source self`")
                .tool_hint("add `self` to the sources"));
        }
        if self.pins.source_commit.is_none() {
            self.repository.resolve("HEAD")?;
        }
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

    /// For work on one of many remotes, whose failure is its own.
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

    /// The index says whether anything is missing, which spares a warm request the walk of the tree.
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

    /// Commits what `change` makes of the newest bundle. Gives the same code with the knowledge that results, and
    /// whether anything changed.
    pub(super) fn write(&self, mut change: impl FnMut(&Bundle) -> Result<Change>) -> Result<(Self, bool)> {
        let written = Bundle::write(self.repository, |bundle| {
            if self.refuses_newer && bundle.commit != self.knowledge_commit {
                return Err(Error::failure("the knowledge has changed meanwhile, and nothing was written"));
            }
            change(bundle)
        })?;
        let mut after = self.with_knowledge_at(written.commit);
        after.local_warnings.extend(written.settled.iter().map(|loser| {
            warning::Code::Conflict.says(format!(
                "This settles a conflict. `git show {}` has the side that was dropped.",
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

    /// What this repository is registered as, in knowledge that another one holds.
    pub fn guest_name(&self) -> Option<String> {
        let bundle = self.bundle().ok()?;
        bundle.own_names().is_named_guest().then(|| bundle.own_names().for_records().to_owned())
    }

    pub(super) fn refuse_pages(&self) -> Result<()> {
        if !self.reads_pages() {
            return Ok(());
        }
        Err(Error::usage("the source `knowledge` is the pages, and only read, grep and ls take it")
            .hint("leave out --source")
            .tool_hints(
                "leave out `source`, or use `read`, `search` or `list`",
                "leave out `source`, or use `read`",
            ))
    }

    fn indexed<T>(&self, answer: impl Fn(&Indexer<'_>) -> Result<T>) -> Result<T> {
        Indexer::run(self.repository, self.indexing, answer).map_err(|error| self.explained(error))
    }

    fn opened<T>(&self, with_records: bool, answer: impl Fn(&Opened<'_>) -> Result<T>) -> Result<T> {
        let (bundle, policy) = (self.bundle()?, with_records.then(|| self.policy()).transpose()?.flatten());
        self.indexed(|indexer| {
            let codebases = &Codebases::new(indexer, self.own_code.clone(), bundle.own_names().for_records());
            let code = codebases.open(&self.root_source, &self.code);
            let knowledge = match with_records {
                true => Knowledge::open(codebases, &bundle, code, policy.as_ref())?,
                false => Knowledge::without_records(codebases, &bundle, code),
            };
            answer(&Opened { code, knowledge, codebases })
        })
    }
}
