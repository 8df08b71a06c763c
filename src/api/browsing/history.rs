//! Finds the knowledge commits that changed one claim or page, like `log`, but with a cache for the web UI.
//!
//! Git compares the trees of every commit to find them, and a knowledge base has about one commit per claim. So the
//! server asks git once what each commit changed, and caches that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use crate::api::PinnedRepo;
use crate::api::log::paths_of;
use crate::git::{Ancestors, LoggedCommit, ObjectId, Repository};
use crate::knowledge::format::layout::Role;
use crate::message::error::Result;

/// Up to this many commits on top of the last tip are read one by one, which avoids listing all commits again.
const MAX_STEPS: usize = 100;

#[derive(Default)]
pub struct HistoryCache(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// The last tip and its ancestors, newest first.
    order: Vec<ObjectId>,
    compared: BTreeSet<ObjectId>,
    by_path: BTreeMap<String, Vec<ObjectId>>,
}

pub struct History {
    /// Newest first.
    pub latest: Vec<LoggedCommit>,
    pub total: usize,
}

impl HistoryCache {
    /// `id` is a claim's, or the path of a page. A page's history is that of its text.
    pub fn of(&self, repo: &PinnedRepo<'_>, id: &str, limit: usize) -> Result<History> {
        let paths = match Role::of(id) {
            Role::Page => vec![id.to_owned()],
            _ => repo.with_knowledge(|knowledge| paths_of(knowledge, id))?,
        };
        let commits = self.with_known(repo, |known| known.changing(&paths))?;
        let latest = commits.iter().take(limit).map(|&commit| repo.repository.logged_commit(commit));
        Ok(History { latest: latest.collect::<Result<_>>()?, total: commits.len() })
    }

    pub fn warm_up(&self, repo: &PinnedRepo<'_>) -> Result<()> {
        self.with_known(repo, |_| ())
    }

    fn with_known<T: Default>(&self, repo: &PinnedRepo<'_>, ask: impl FnOnce(&Known) -> T) -> Result<T> {
        let Some(tip) = repo.knowledge_commit else { return Ok(T::default()) };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.move_to(repo.repository, tip.id())?;
        Ok(ask(&known))
    }
}

impl Known {
    fn move_to(&mut self, repository: &Repository, tip: ObjectId) -> Result<()> {
        if self.order.first() == Some(&tip) {
            return Ok(());
        }
        let ancestors = Ancestors::of(repository);
        let only_parent =
            |&id: &ObjectId| <[_; 1]>::try_from(ancestors.read(id, 0)?.parents).ok().map(|[parent]| parent);
        let mut steps = Vec::from_iter(std::iter::successors(Some(tip), only_parent).take(MAX_STEPS));
        let order = match steps.iter().position(|step| self.order.first() == Some(step)) {
            Some(new) => {
                steps.truncate(new);
                [&steps[..], &self.order].concat()
            }
            None => repository.ancestry(tip, &[])?,
        };
        let new = BTreeSet::from_iter(order.iter().copied().filter(|commit| !self.compared.contains(commit)));
        for (commit, path) in repository.changes_of(&new)? {
            self.by_path.entry(path).or_default().push(commit);
        }
        self.compared.extend(new);
        self.order = order;
        Ok(())
    }

    /// Each of `paths` is a file or a directory.
    fn changing(&self, paths: &[String]) -> Vec<ObjectId> {
        let within = |path: &String| {
            let below = self.by_path.range(format!("{path}/")..format!("{path}0"));
            self.by_path.get(path).into_iter().chain(below.map(|(_, commits)| commits)).flatten()
        };
        let commits = BTreeSet::from_iter(paths.iter().flat_map(within));
        self.order.iter().copied().filter(|commit| commits.contains(commit)).collect()
    }
}
