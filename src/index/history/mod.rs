//! Indexes the messages and changed files of a commit's latest ancestors.
//!
//! One commit's history is stored in full. For a commit a few steps later, those steps are read from git, followed by
//! as much of the stored history as the limit allows. Either way it holds the same commits in the same order.

mod stored;

use gix::ObjectId;
use rustc_hash::FxHashMap;
use stored::{Number, Stored};

use super::cache::{Cache, CacheFileKind};
use crate::extract::words;
use crate::git::{Ancestor, Ancestors, Snapshot};
use crate::index::work_limits;
use crate::message::error::Result;
use crate::system::parallel;

const MAX_COMMITS: usize = 5000;
/// A commit that changes more says little about any one file.
const MAX_FILES: usize = 30;
const MAX_MESSAGE_BYTES: usize = 1000;
/// Each step is compared with its parent in every request.
const MAX_STEPS: usize = 8;
const COMMITS_PER_TASK: usize = 500;

/// Commits are numbered from the latest, and paths in no particular order.
#[derive(Default)]
pub struct History {
    steps: Vec<(Commit, Vec<Number>)>,
    stored: Option<Stored>,
    /// Those that only the steps have. Their numbers follow the stored ones.
    new_paths: Vec<String>,
}

struct Commit {
    id: ObjectId,
    /// In order. A commit that counts for no file has none.
    terms: Vec<String>,
    paths: Vec<String>,
}

impl History {
    /// `None` unless the cache has the history of this commit, or of one a few steps earlier.
    pub(super) fn cached(cache: &Cache<'_>, snapshot: &Snapshot) -> Option<Self> {
        let ancestors = Ancestors::of(&snapshot.repository);
        let key = keys(snapshot);
        let open = |id| Stored::new(cache.open_pages(&key(id), CacheFileKind::History)?);
        let (mut steps, mut next) = (Vec::new(), snapshot.commit.id());
        while steps.len() <= MAX_STEPS {
            if let Some(stored) = open(next) {
                let steps = steps
                    .iter()
                    .map(|step| Some(Commit::new(step, ancestors.changed_paths(step, None, MAX_FILES)?)));
                let steps = steps.collect::<Option<_>>();
                return Some(steps.map_or_else(Self::default, |steps| Self::new(steps, stored)));
            }
            let step = ancestors.read(next, MAX_MESSAGE_BYTES).filter(|step| step.parents.len() == 1)?;
            next = step.parents[0];
            steps.push(step);
        }
        None
    }

    /// Reads the history from git, and caches it.
    pub(super) fn build(cache: &Cache<'_>, snapshot: &Snapshot, is_time_limited: bool) -> Result<Self> {
        let ancestors = Ancestors::of(&snapshot.repository);
        work_limits::refuse_if(
            is_time_limited
                && ancestors.latest(snapshot.commit.id(), 0).nth(work_limits::MAX_COMMITS).is_some(),
        )?;
        // Without some tree, as in a treeless clone, it would depend on what has been fetched so far.
        let Some(commits) = read_all(cache, snapshot, &ancestors) else { return Ok(Self::default()) };
        let (key, bytes) = (keys(snapshot)(snapshot.commit.id()), stored::encode(&commits));
        let pages =
            cache.publish_pages(&key, CacheFileKind::History, &|out| stored::write(&bytes, out), None);
        Ok(Stored::new(pages).map_or_else(Self::default, |stored| Self::new(Vec::new(), stored)))
    }

    pub fn commit_count(&self) -> usize {
        (self.steps.len() + self.stored.as_ref().map_or(0, Stored::commit_count)).min(MAX_COMMITS)
    }

    pub fn path_count(&self) -> usize {
        self.stored_paths() + self.new_paths.len()
    }

    pub fn id(&self, commit: usize) -> ObjectId {
        self.either(commit, |step, _| step.id, Stored::id)
    }

    /// Of its message, in terms.
    pub fn length(&self, commit: usize) -> u32 {
        self.either(commit, |step, _| step.terms.len() as u32, Stored::length)
    }

    /// In the order of their text.
    pub fn paths(&self, commit: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.either(commit, |_, numbers| numbers, Stored::paths).iter().copied().map(stored::value)
    }

    pub fn path(&self, number: usize) -> &str {
        match (number.checked_sub(self.stored_paths()), &self.stored) {
            (None, Some(stored)) => stored.path(number),
            (new, _) => &self.new_paths[new.unwrap_or(number)],
        }
    }

    pub fn find_path(&self, path: &str) -> Option<usize> {
        let new = || Some(self.stored_paths() + self.new_paths.iter().position(|new| new == path)?);
        self.stored.as_ref()?.find_path(path).or_else(new)
    }

    /// In order, each with how often its message has the term.
    pub fn commits_with(&self, term: &str) -> Vec<(usize, u32)> {
        let count = |(step, _): &(Commit, _)| step.terms.iter().filter(|own| *own == term).count() as u32;
        let steps = self.steps.iter().map(count).enumerate().filter(|&(_, count)| count > 0);
        let stored = self.stored.iter().flat_map(|stored| stored.commits_with(term));
        let stored = stored.map(|(commit, count)| (commit + self.steps.len(), count));
        steps.chain(stored.take_while(|&(commit, _)| commit < MAX_COMMITS)).collect()
    }

    /// Of the stored part.
    pub fn bytes(&self) -> usize {
        self.stored.as_ref().map_or(0, |stored| stored.pages.stored_length())
    }

    fn new(steps: Vec<Commit>, stored: Stored) -> Self {
        let mut history = Self { stored: Some(stored), ..Self::default() };
        for step in steps {
            let mut number = |path: &String| {
                history.find_path(path).unwrap_or_else(|| {
                    history.new_paths.push(path.clone());
                    history.path_count() - 1
                }) as u32
            };
            let numbers = step.paths.iter().map(|path| number(path).to_le_bytes()).collect();
            history.steps.push((step, numbers));
        }
        history
    }

    fn stored_paths(&self) -> usize {
        self.stored.as_ref().map_or(0, Stored::path_count)
    }

    fn either<'h, T>(
        &'h self,
        commit: usize,
        of_step: impl FnOnce(&'h Commit, &'h [Number]) -> T,
        of_stored: impl FnOnce(&'h Stored, usize) -> T,
    ) -> T {
        match (commit.checked_sub(self.steps.len()), &self.stored) {
            (Some(number), Some(stored)) => of_stored(stored, number),
            _ => of_step(&self.steps[commit].0, &self.steps[commit].1),
        }
    }
}

impl Commit {
    fn new(ancestor: &Ancestor, paths: Vec<String>) -> Self {
        let is_trailer = |line: &&str| {
            line.split_once(": ").is_some_and(|(key, _)| key.contains('-') && !key.contains(' '))
        };
        let mut lines = ancestor.message.lines().filter(|_| !paths.is_empty());
        let lines = lines.next().into_iter().chain(lines.filter(|line| !is_trailer(line)));
        let mut terms: Vec<String> = lines.flat_map(words::terms).collect();
        terms.sort_unstable();
        Self { id: ancestor.id, terms, paths }
    }
}

/// Names a commit's history in the cache. In a shallow clone, it also depends on where the clone ends.
fn keys(snapshot: &Snapshot) -> impl Fn(ObjectId) -> String {
    let depth = snapshot.repository.depth_tag();
    move |commit| format!("{commit}{depth}")
}

/// Comparing trees is nearly all of the work, and is spared for each commit that another stored history has.
fn read_all(cache: &Cache<'_>, snapshot: &Snapshot, ancestors: &Ancestors) -> Option<Vec<Commit>> {
    // A clone that has become shallow since must answer as one that always was.
    let stored = cache.all_pages(CacheFileKind::History).filter(|_| !snapshot.repository.is_shallow());
    let donors: Vec<Stored> = stored.filter_map(Stored::new).collect();
    let mut known = FxHashMap::default();
    for donor in &donors {
        known.extend(
            (0..donor.commit_count())
                .filter(|&commit| donor.is_settled(commit))
                .map(|commit| (donor.id(commit), (donor, commit))),
        );
    }
    let all: Vec<Ancestor> =
        ancestors.latest(snapshot.commit.id(), MAX_MESSAGE_BYTES).take(MAX_COMMITS).collect();
    let read = |some: &[Ancestor]| {
        let ancestors = Ancestors::of(&snapshot.repository);
        let paths = |ancestor: &Ancestor, next| match known.get(&ancestor.id) {
            Some(&(donor, commit)) => Some(donor.path_texts(commit)),
            _ => ancestors.changed_paths(ancestor, next, MAX_FILES),
        };
        some.iter()
            .enumerate()
            .map(|(at, ancestor)| Some(Commit::new(ancestor, paths(ancestor, some.get(at + 1))?)))
            .collect::<Option<Vec<_>>>()
    };
    // Not on rayon's threads, which may all be parsing until the index is done.
    let tasks = Vec::from_iter(all.chunks(COMMITS_PER_TASK));
    let mut helpers = vec![(); rayon::current_num_threads().min(tasks.len()).saturating_sub(1)];
    let parts = parallel::share(&tasks, |some| read(some), &mut helpers, |(), some| read(some));
    Some(parts.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
}
