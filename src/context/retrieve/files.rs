//! Finds all files that match a task, and collects their first-pass signals.

use std::collections::BTreeMap;

use super::boosts::{self, Boost};
use super::commits::{Changes, SimilarCommits};
use super::first_pass::{FirstPassFeatures, role_weight};
use super::mentions::Mentions;
use super::symbols::{ScoredSymbol, scored_symbols};
use super::words::Words;
use crate::context::task::{Filter, Query};
use crate::extract::Role;
use crate::graph::{Graph, Node};
use crate::index::{FileId, History};

/// Expensive signals are only computed for this many top files.
pub(super) const LEADING_FILES: usize = 40;
/// Symbols are also scored for this many top test files.
const TESTS_WITH_SYMBOLS: usize = 3;
/// This many top test files boost the files that changed together with them.
const TELLING_TESTS: usize = 10;
/// A lower best score for changing with the tests is not scaled up to 1.
const LEAST_WITH_TESTS: f32 = 0.3;

pub struct Retrieved {
    /// Best first, by the first pass.
    pub files: Vec<FoundFile>,
    pub words: Words,
    pub mentions: Mentions,
    pub commits: SimilarCommits,
    pub pointers: Vec<Boost>,
    /// Empty until they are searched for.
    pub(super) literals: Vec<LiteralLine>,
    scores: Vec<f32>,
    best_relevance: f32,
}

pub struct FoundFile {
    pub file: FileId,
    pub signals: FirstPassFeatures,
    /// In source order. Empty also for a file too far down to have them scored.
    pub symbols: Vec<ScoredSymbol>,
}

/// A line that has one of the task's literals.
pub struct LiteralLine {
    pub file: FileId,
    /// It counts from 0.
    pub line: usize,
    /// 1 if its file alone has a literal of the title, and less the more files do.
    pub strength: f32,
    pub text: String,
}

impl Retrieved {
    /// Scores by text alone, without history or boosts.
    pub fn by_words(graph: &Graph<'_>, query: &Query<'_>, filter: &Filter) -> Self {
        let found = (Words::new(graph.view, query), Mentions::new(graph, query));
        Self::new(graph, query, filter, found, &History::default(), Vec::new())
    }

    pub fn new(
        graph: &Graph<'_>,
        query: &Query<'_>,
        filter: &Filter,
        (words, mentions): (Words, Mentions),
        history: &History,
        pointers: Vec<Boost>,
    ) -> Self {
        let mut retrieved = Self {
            files: Vec::new(),
            words,
            mentions,
            commits: SimilarCommits::new(history, graph.view, query),
            pointers,
            literals: Vec::new(),
            scores: vec![0.0; graph.view.files().len()],
            best_relevance: 0.0,
        };
        let mut files = retrieved.first_pass(graph, query, filter);
        retrieved.look_closer(graph, history, &mut files);
        files.iter().for_each(|found| retrieved.scores[found.file.index()] = found.signals.score());
        let leaders = files.iter().take(LEADING_FILES).map(|found| &found.signals);
        let first = leaders.clone().next().map_or(f32::MIN_POSITIVE, FirstPassFeatures::relevance);
        let best_relevance =
            leaders.map(|signals| signals.relevance() * signals.role_weight).fold(first, f32::max);
        Self { files, best_relevance, ..retrieved }
    }

    /// The files of a role, best first, each with its share of the best file's relevance.
    pub fn of_role(&self, graph: &Graph<'_>, role: Role) -> impl Iterator<Item = (&FoundFile, f32)> {
        let of_role = self.files.iter().filter(move |found| graph.view.file(found.file).role == role);
        of_role.map(|found| (found, found.signals.relevance() / self.best_relevance))
    }

    pub fn find(&self, file: FileId) -> Option<&FoundFile> {
        self.files.iter().find(|found| found.file == file)
    }

    /// As a share of the best file's, whatever its role.
    pub fn relevance(&self, file: FileId) -> f32 {
        self.find(file).map_or(0.0, |found| found.signals.relevance() / self.best_relevance)
    }

    /// That of the first pass, and 0 for a file that does not match.
    pub fn score(&self, file: FileId) -> f32 {
        self.scores[file.index()]
    }

    fn first_pass(&self, graph: &Graph<'_>, query: &Query<'_>, filter: &Filter) -> Vec<FoundFile> {
        let Self { words, mentions, commits, .. } = self;
        let view = graph.view;
        let mut pointed: BTreeMap<FileId, f32> = BTreeMap::new();
        for pointer in &self.pointers {
            let weight = pointed.entry(pointer.node.file()).or_default();
            *weight = weight.max(pointer.weight);
        }
        let at = |strengths: &BTreeMap<FileId, f32>, file| strengths.get(&file).copied().unwrap_or(0.0);
        let signals_of = |file: FileId| {
            let (scores, is_whole) =
                (words.of(file).scores(), mentions.whole.iter().any(|node| node.file() == file));
            FirstPassFeatures {
                words: scores.all,
                title: scores.title,
                prose: scores.prose,
                derived: scores.forms + scores.joined + scores.keys,
                path: words.of(file).path.all,
                named_path: at(&mentions.paths, file),
                stack_frame: at(&mentions.frames, file),
                defines_name: at(&mentions.definers, file),
                pointer: at(&pointed, file) + if is_whole { boosts::WHOLE_TASK } else { 0.0 },
                similar_commits: commits.votes.get(&file).map_or(0.0, |(votes, _)| *votes),
                messages: at(&commits.messages, file),
                role_weight: match mentions.whole == [Node::File(file)] {
                    true => 1.0,
                    false => role_weight(query, view.file(file).role),
                },
                ..FirstPassFeatures::default()
            }
        };
        let is_wanted = |found: &FoundFile| {
            let FirstPassFeatures { words, derived, named_path, similar_commits, pointer, .. } =
                found.signals;
            words + derived + named_path + similar_commits + pointer > 0.0
                && view.file(found.file).status.skip().is_none()
                && (filter.is_empty() || filter.accepts(view.path(found.file)))
        };
        let all = view.files().map(|file| FoundFile { file, signals: signals_of(file), symbols: Vec::new() });
        let mut files = Vec::with_capacity(view.files().len());
        files.extend(all.filter(is_wanted));
        let best_title =
            files.iter().map(|found| found.signals.title * found.signals.role_weight).fold(0.0, f32::max);
        scale_to_best(&mut files, best_title, |signals| &mut signals.derived);
        let scaled: [fn(&mut FirstPassFeatures) -> &mut f32; 7] = [
            |signals| &mut signals.words,
            |signals| &mut signals.title,
            |signals| &mut signals.prose,
            |signals| &mut signals.path,
            |signals| &mut signals.defines_name,
            |signals| &mut signals.similar_commits,
            |signals| &mut signals.messages,
        ];
        scaled.into_iter().for_each(|signal| scale_to_best(&mut files, 0.0, signal));
        files.iter_mut().for_each(|found| found.signals.similar_commits *= commits.confidence);
        sort(&mut files);
        files
    }

    /// Adds the signals that only the top files get.
    fn look_closer(&self, graph: &Graph<'_>, history: &History, files: &mut [FoundFile]) {
        let (view, mut tests) = (graph.view, Vec::new());
        for (position, found) in files.iter_mut().enumerate() {
            let is_test = view.file(found.file).role == Role::Test;
            if position < LEADING_FILES || (is_test && tests.len() < TESTS_WITH_SYMBOLS) {
                found.symbols = scored_symbols(graph, &self.words.terms, found.file);
                found.signals.best_symbol =
                    found.symbols.iter().map(|symbol| symbol.scores.all).fold(0.0, f32::max);
            }
            if is_test && tests.len() < TELLING_TESTS {
                tests.push((found.file, FirstPassFeatures { best_symbol: 0.0, ..found.signals }.score()));
            }
        }
        scale_to_best(files, 0.0, |signals| &mut signals.best_symbol);

        let count = files.len().min(LEADING_FILES);
        let leaders = &mut files[..count];
        let best_test = tests.first().map_or(1.0, |(_, score)| score.max(f32::MIN_POSITIVE));
        tests.iter_mut().for_each(|(_, score)| *score /= best_test);
        let changes = Changes::new(
            history,
            view,
            leaders.iter().map(|found| found.file).chain(tests.iter().map(|(test, _)| *test)),
        );
        for found in leaders.iter_mut() {
            found.signals.changes_with_tests = changes.co_change_score(found.file, &tests);
            found.signals.logic = found.signals.prose;
        }
        scale_to_best(leaders, LEAST_WITH_TESTS, |signals| &mut signals.changes_with_tests);
        scale_to_best(leaders, 0.0, |signals| &mut signals.logic);
        leaders.iter_mut().for_each(|found| found.signals.logic *= logic_share(graph, found.file));
        sort(files);
    }
}

/// From 0 to 1, how much of a file is code that does something, as opposed to declarations and comments.
pub(super) fn logic_share(graph: &Graph<'_>, file: FileId) -> f32 {
    let terms = graph.view.file(file).body_terms.get();
    (graph.facts(file).references.len() as f32 / (terms + 100) as f32 / 0.3).min(1.0)
}

/// Divides a signal so that the file that gains most by it has 1, but by at least `least`.
fn scale_to_best(files: &mut [FoundFile], least: f32, signal: fn(&mut FirstPassFeatures) -> &mut f32) {
    let gains = files.iter_mut().map(|found| *signal(&mut found.signals) * found.signals.role_weight);
    let best = gains.fold(least.max(f32::MIN_POSITIVE), f32::max);
    files.iter_mut().for_each(|found| *signal(&mut found.signals) /= best);
}

fn sort(files: &mut [FoundFile]) {
    // The bits of a float that is not negative are ordered as it is.
    files.sort_by_cached_key(|found| (std::cmp::Reverse(found.signals.score().to_bits()), found.file));
}
