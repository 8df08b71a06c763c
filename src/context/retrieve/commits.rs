//! What earlier commits say about a task: which files changed for such words, and which change with its tests.

use std::collections::BTreeMap;

use super::bm25::{self, saturate};
use crate::context::task::Query;
use crate::git::{ObjectId, path};
use crate::index::{FileId, History, Key, View};

/// So many of the commits that match best vote for their files.
const VOTERS: usize = 30;
/// So many paths are looked up in the tree.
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

/// For each of `files`, how often it changed together with the `tests`, each of which comes with its share of the
/// best one's score.
pub fn changed_with(history: &History, view: &View, files: &[FileId], tests: &[(FileId, f32)]) -> Vec<f32> {
    let number = |file| history.find_path(view.path(file));
    let all: Vec<_> = files.iter().copied().chain(tests.iter().map(|(test, _)| *test)).map(number).collect();
    let mut changes: Vec<Option<Vec<usize>>> = vec![None; history.path_count()];
    all.iter().flatten().for_each(|&path| changes[path] = Some(Vec::new()));
    for commit in 0..history.commit_count() {
        history
            .paths(commit)
            .for_each(|path| changes[path].iter_mut().for_each(|commits| commits.push(commit)));
    }
    let commits = |path: &Option<usize>| path.and_then(|path| changes[path].as_deref()).unwrap_or_default();
    let (of_files, of_tests) = all.split_at(files.len());
    let score = |own: &Option<usize>| {
        let others = tests.iter().zip(of_tests).filter(|(_, test)| *test != own);
        let with = |(&(_, share), test): (&(FileId, f32), _)| {
            let shared =
                commits(test).iter().filter(|commit| commits(own).binary_search(commit).is_ok()).count();
            let [own, test] = [own, test].map(|path| (commits(path).len() + 3) as f32);
            share * share * share * shared as f32 / (own * test).sqrt()
        };
        others.map(with).sum()
    };
    of_files.iter().map(score).collect()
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

/// The positions of the highest scores above zero, highest first. `key` settles ties.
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

/// A file that has moved is known by its name and its folder's, if only one has those.
fn file_of(view: &View, old_path: &str) -> Option<FileId> {
    view.find(old_path).or_else(|| {
        let ending = format!("{}/{}", path::file_name(path::parent(old_path)), path::file_name(old_path));
        let found = view.files_with(Key::Located, &ending);
        found.first().copied().filter(|_| found.len() == 1)
    })
}
