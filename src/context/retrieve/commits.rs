//! Ranking signals from git history: the files that changed in commits similar to the task, and those that change
//! together with its tests.

use std::collections::BTreeMap;

use super::bm25::{self, saturate};
use crate::context::task::Query;
use crate::git::{ObjectId, path};
use crate::index::{FileId, History, Key, SourceId, View};

/// The number of best-matching commits that vote for their files.
const VOTERS: usize = 30;
/// The maximum number of paths that are looked up in the tree.
const MAX_PATHS: usize = 100;

#[derive(Default)]
pub struct SimilarCommits {
    /// With the commit that matches best.
    pub votes: BTreeMap<FileId, (f32, ObjectId)>,
    /// From 0 to 1, how much of the task the best commit's message has.
    pub confidence: f32,
    /// The score of all of a file's messages as one text.
    pub messages: BTreeMap<FileId, f32>,
}

impl SimilarCommits {
    pub fn new(history: &History, view: &View, query: &Query<'_>) -> Self {
        let (mut pools, mut lengths) = (vec![0; history.path_count()], Vec::new());
        for commit in 0..history.commit_count() {
            let length = history.length(commit);
            history.paths(commit).for_each(|path| pools[path] += length);
            lengths.push(length);
        }
        let mut found = Self::default();
        found.count_votes(history, view, query, &Texts::new(lengths));
        found.pool_messages(history, view, query, &Texts::new(pools));
        found
    }

    fn count_votes(&mut self, history: &History, view: &View, query: &Query<'_>, messages: &Texts) {
        let (mut scores, mut values) = (vec![0.0; history.commit_count()], Vec::new());
        for term in query.terms.iter().filter(|term| term.in_prose > 0.0) {
            values.push(messages.add_term(&history.commits_with(&term.text), term.in_prose, &mut scores));
        }
        let voters = best(&scores, VOTERS, |commit| commit);
        let Some(top) = voters.first().map(|&commit| scores[commit]) else { return };
        self.confidence = (2.0 * top / bm25::whole_task(&values)).min(1.0);
        for commit in voters {
            let share = scores[commit] / top;
            let vote = share * share / (history.paths(commit).len() as f32).sqrt();
            for file in history.paths(commit).filter_map(|path| file_of(view, history.path(path))) {
                self.votes.entry(file).or_insert_with(|| (0.0, history.id(commit))).0 += vote;
            }
        }
    }

    fn pool_messages(&mut self, history: &History, view: &View, query: &Query<'_>, pools: &Texts) {
        let (mut scores, mut counts) = (vec![0.0; history.path_count()], vec![0; history.path_count()]);
        for term in query.terms.iter().filter(|term| term.in_title > 0.0) {
            let mut holders = Vec::new();
            for (commit, count) in history.commits_with(&term.text) {
                for path in history.paths(commit) {
                    holders.extend((counts[path] == 0).then_some(path));
                    counts[path] += count;
                }
            }
            let holders: Vec<_> =
                holders.into_iter().map(|path| (path, std::mem::take(&mut counts[path]))).collect();
            pools.add_term(&holders, term.in_title, &mut scores);
        }
        for path in best(&scores, MAX_PATHS, |path| history.path(path)) {
            file_of(view, history.path(path))
                .into_iter()
                .for_each(|file| _ = self.messages.entry(file).or_insert(scores[path]));
        }
    }
}

/// The commits that changed each of some files, the latest first.
pub struct Changes(BTreeMap<FileId, Vec<usize>>);

impl Changes {
    pub fn new(history: &History, view: &View, files: impl Iterator<Item = FileId>) -> Self {
        let mut by_path = vec![None; history.path_count()];
        for file in files {
            history.find_path(view.path(file)).into_iter().for_each(|path| by_path[path] = Some(file));
        }
        let mut changes: BTreeMap<FileId, Vec<usize>> = BTreeMap::new();
        for commit in 0..history.commit_count() {
            let changed = history.paths(commit).filter_map(|path| by_path[path]);
            changed.for_each(|file| changes.entry(file).or_default().push(commit));
        }
        Self(changes)
    }

    pub fn of(&self, file: FileId) -> &[usize] {
        self.0.get(&file).map_or(&[], Vec::as_slice)
    }

    /// How often a file changed together with `others`, each of which comes with its share of the best one's score.
    pub fn co_change_score(&self, file: FileId, others: &[(FileId, f32)]) -> f32 {
        let with = |&(other, share): &(FileId, f32)| {
            let (own, other) = (self.of(file), self.of(other));
            let shared = other.iter().filter(|commit| own.binary_search(commit).is_ok()).count();
            // Smoothing: three extra commits on each side keep a single shared commit from scoring high.
            share.powi(3) * shared as f32 / ((own.len() + 3) as f32 * (other.len() + 3) as f32).sqrt()
        };
        others.iter().filter(|(other, _)| *other != file).map(with).sum()
    }
}

/// A collection that BM25 scores, by the length of each text. Empty ones do not count.
struct Texts {
    lengths: Vec<u32>,
    count: usize,
    average: f32,
}

impl Texts {
    fn new(lengths: Vec<u32>) -> Self {
        let count = lengths.iter().filter(|&&length| length > 0).count();
        let average =
            lengths.iter().map(|&length| u64::from(length)).sum::<u64>() as f32 / count.max(1) as f32;
        Self { lengths, count, average }
    }

    /// Gives the most that the term could add.
    fn add_term(&self, holders: &[(usize, u32)], weight: f32, scores: &mut [f32]) -> f32 {
        let value = weight * bm25::idf(holders.len(), self.count);
        for &(text, count) in holders {
            scores[text] += value * saturate(bm25::BODY.frequency(count, self.lengths[text], self.average));
        }
        value
    }
}

/// The positions of the highest scores above zero, highest first. `key` breaks ties.
fn best<K: Ord>(scores: &[f32], count: usize, key: impl Fn(usize) -> K) -> Vec<usize> {
    let mut all: Vec<usize> = (0..scores.len()).filter(|&position| scores[position] > 0.0).collect();
    let order = |&a: &usize, &b: &usize| scores[b].total_cmp(&scores[a]).then_with(|| key(a).cmp(&key(b)));
    if all.len() > count {
        all.select_nth_unstable_by(count, order);
        all.truncate(count);
    }
    all.sort_unstable_by(order);
    all
}

/// A moved file is identified by its name and its directory's name, if only one file has both.
fn file_of(view: &View, old_path: &str) -> Option<FileId> {
    view.find(old_path).or_else(|| {
        let ending = format!("{}/{}", path::file_name(path::parent(old_path)), path::file_name(old_path));
        let found = view.files_among([SourceId::ROOT], Key::Located, &ending);
        found.first().copied().filter(|_| found.len() == 1)
    })
}
