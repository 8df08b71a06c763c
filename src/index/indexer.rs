//! Provides the views that one request needs, and reruns the request if one of them turns out to be damaged.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use typed_arena::Arena;

use super::cache::Cache;
use super::gather::{Extractor, IndexStats, Progress};
use super::history::History;
use super::memo::Memo;
use super::pages::Damaged;
use super::tree_view::TreeView;
use super::update::Updater;
use super::view::View;
use super::view_cache::ViewCache;
use crate::git::{Repository, Snapshot};
use crate::message::error::{Error, Result};
use crate::message::warning::Warning;
use crate::system::parallel;

/// Each attempt gets rid of one damaged layer, and a request reads a few. After these, the whole cache is set aside.
const MAX_ATTEMPTS: usize = 5;

/// How a front end wants the index to be handled.
#[derive(Clone, Copy)]
pub struct Indexing<'a> {
    pub progress: Progress<'a>,
    pub view_cache: Option<&'a ViewCache>,
    /// Whether only the work of a moment may be done. Any more is an error of the kind `Unavailable`.
    pub is_time_limited: bool,
}

impl Indexing<'_> {
    pub const QUIET: Self = Self { progress: &|_, _| {}, view_cache: None, is_time_limited: false };
    pub const TIME_LIMITED: Self = Self { is_time_limited: true, ..Self::QUIET };
}

pub struct Indexer<'a> {
    /// Whose cache is used, whichever repository a snapshot is from.
    repository: &'a Repository,
    indexing: Indexing<'a>,
    /// Damaged layers, which may be impossible to delete.
    discarded: &'a [PathBuf],
    views: Arena<View>,
    trees: RefCell<BTreeMap<String, Arc<TreeView>>>,
    work: Cell<IndexStats>,
    memos: RefCell<BTreeMap<String, Memo>>,
}

impl Indexer<'_> {
    /// Runs `answer`. If a layer proves damaged, it is rebuilt and `answer` runs again, so `answer` must not write.
    pub fn run<T>(
        repository: &Repository,
        indexing: Indexing<'_>,
        answer: impl Fn(&Indexer<'_>) -> Result<T>,
    ) -> Result<T> {
        let (answer, mut discarded) = (&answer, Vec::new());
        for attempt in 1..=MAX_ATTEMPTS + 1 {
            let (views, work) = (Arena::new(), Cell::default());
            let indexer = Indexer {
                repository,
                indexing,
                discarded: &discarded,
                views,
                trees: RefCell::default(),
                work,
                memos: RefCell::default(),
            };
            let damaged = match catch_unwind(AssertUnwindSafe(move || {
                answer(&indexer).inspect(|_| indexer.publish_memos())
            })) {
                Ok(result) => return result,
                Err(payload) => payload.downcast::<Damaged>().unwrap_or_else(|other| resume_unwind(other)),
            };
            indexing.view_cache.into_iter().for_each(ViewCache::clear);
            tracing::debug!(layer = ?damaged.0, "a layer of the index is damaged, and is being rebuilt");
            let all = (attempt == MAX_ATTEMPTS).then(|| Cache::of(repository).files());
            for path in damaged.0.into_iter().chain(all.into_iter().flatten()) {
                let _ = std::fs::remove_file(&path);
                discarded.push(path);
            }
        }
        Err(Error::failure("the index is still damaged after being rebuilt")
            .hint("check the disk and the memory of this machine"))
    }

    /// Builds or updates the index first, if it has to. Snapshots of one scope must always get the same extractor.
    pub fn view(&self, snapshot: &Snapshot, extractor: &Extractor) -> Result<&View> {
        self.indexing
            .view_cache
            .into_iter()
            .for_each(|view_cache| view_cache.make_room(snapshot.others.len()));
        let (mut trees, mut failures) = (vec![self.tree(snapshot, extractor)?], Vec::new());
        for (name, other) in snapshot.others.iter() {
            let tree = self.tree(other, extractor).or_else(|error| {
                failures.push(Warning::left_out(&[name], &error));
                self.tree(&Snapshot::empty(self.repository), extractor)
            });
            trees.push(tree?);
        }
        Ok(self.views.alloc(View::new(snapshot, trees, failures)))
    }

    fn tree(&self, snapshot: &Snapshot, extractor: &Extractor) -> Result<Arc<TreeView>> {
        let (Indexing { progress, view_cache, is_time_limited }, key) = (self.indexing, key_of(snapshot));
        let known = self.trees.borrow().get(&key).cloned();
        if let Some(tree) = known.or_else(|| view_cache?.get(&key)) {
            return Ok(tree);
        }
        let what = if snapshot.scope.is_knowledge { "knowledge" } else { "code" };
        let _step = tracing::info_span!("open the index", of = what, commit = %snapshot.commit).entered();
        let cache = self.cache_of(snapshot);
        let mut updater =
            Updater { cache: &cache, extractor, progress, is_time_limited, work: self.work.get() };
        let tree = Arc::new(updater.view(snapshot)?);
        view_cache.into_iter().for_each(|view_cache| view_cache.put(key.clone(), &tree));
        self.work.set(updater.work);
        Ok(self.trees.borrow_mut().entry(key).or_insert(tree).clone())
    }

    /// The history is empty for a subdirectory, since commit messages are about the rest of the repository too. If it
    /// has to be built, `meanwhile` runs at the same time, so that a first query does not wait for both in turn.
    pub fn history<T>(
        &self,
        snapshot: &Snapshot,
        meanwhile: impl FnOnce() -> Result<T>,
    ) -> Result<(History, T)> {
        if !snapshot.scope.subpath.is_empty() || snapshot.commit.id().is_null() || snapshot.is_absent {
            return Ok((History::default(), meanwhile()?));
        }
        let cache = self.cache_of(snapshot);
        let cached = tracing::info_span!("read the history").in_scope(|| History::cached(&cache, snapshot));
        if let Some(history) = cached {
            return Ok((history, meanwhile()?));
        }
        let is_time_limited = self.indexing.is_time_limited;
        let build = || {
            let _step = tracing::info_span!("index the history").entered();
            History::build(&cache, snapshot, is_time_limited)
        };
        let (other, history) = parallel::join(meanwhile, build);
        let other = other?;
        Ok((history?, other))
    }

    /// What a request has kept under `key` for exactly these files.
    pub fn recall<T: DeserializeOwned>(&self, snapshot: &Snapshot, key: &str) -> Option<T> {
        self.with_memo(snapshot, |memo| serde_json::from_str(memo.results.get(key)?).ok())
    }

    /// Keeps a result that depends on nothing but `key` and the snapshot's files.
    pub fn remember(&self, snapshot: &Snapshot, key: String, result: &impl Serialize) {
        let Ok(json) = serde_json::to_string(result) else { return };
        self.with_memo(snapshot, |memo| {
            memo.has_news |= memo.results.get(&key) != Some(&json);
            memo.results.insert(key, json);
        });
    }

    /// What the views so far have cost.
    pub fn work(&self) -> IndexStats {
        self.work.get()
    }

    fn cache_of(&self, snapshot: &Snapshot) -> Cache<'_> {
        Cache::of(self.repository).within(snapshot, self.discarded)
    }

    fn with_memo<T>(&self, snapshot: &Snapshot, work: impl FnOnce(&mut Memo) -> T) -> T {
        let (mut memos, key) = (self.memos.borrow_mut(), key_of(snapshot));
        work(memos.entry(key).or_insert_with(|| Memo::open(&self.cache_of(snapshot), snapshot)))
    }

    fn publish_memos(&self) {
        let memos = self.memos.take().into_values().filter(|memo| memo.has_news);
        memos.for_each(|memo| memo.publish(&self.cache_of(&memo.snapshot)));
    }
}

fn key_of(snapshot: &Snapshot) -> String {
    snapshot.key() + &snapshot.tag() + &snapshot.submodules.tag()
}
