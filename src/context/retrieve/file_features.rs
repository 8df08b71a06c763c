//! Selects the files to rank, and computes the features of each.

use super::bm25::share;
use super::commits::Changes;
use super::features::{FileFeatures, logarithm};
use super::files::{FoundFile, LEADING_FILES, Retrieved, logic_share};
use super::symbols::scored_symbols;
use super::terms::{RARE, Scores};
use crate::context::task::Query;
use crate::extract::Role;
use crate::git::path;
use crate::graph::Graph;
use crate::index::{FileId, History, SourceId, View};

/// In addition to the top files, at most this many are ranked because of a boost, a literal or a rare word.
const MAX_OUTSIDERS: usize = 16;
const TELLING_FILES: usize = 3;
const TELLING_TESTS: usize = 5;
/// Source files that are not parsed count as code in full once they are half of all.
const UNPARSED_GAIN: f32 = 2.0;
/// The number of commits after which a change counts half.
const HALF_LIFE: f32 = 150.0;

pub struct FileCandidate {
    pub file: FileId,
    pub features: FileFeatures,
    /// The weight of its boosts.
    pub pointer: f32,
}

impl Retrieved {
    pub fn file_candidates(
        &mut self,
        graph: &Graph<'_>,
        query: &Query<'_>,
        history: &History,
    ) -> Vec<FileCandidate> {
        let positions = self.chosen(graph);
        for &position in positions.iter().filter(|&&position| position >= LEADING_FILES) {
            self.files[position].symbols =
                scored_symbols(graph, &self.words.terms, self.files[position].file);
        }
        let chosen: Vec<&FoundFile> = positions.into_iter().map(|position| &self.files[position]).collect();
        let changes = Changes::new(history, graph.view, chosen.iter().map(|found| found.file));
        let of_unparsed = (UNPARSED_GAIN * unparsed_share(graph.view)).min(1.0);
        let is_code = |file: FileId| match graph.view.file(file) {
            entry if entry.format.is_program() || query.subject == Some(entry.role) => 1.0,
            entry if entry.role == Role::Source => of_unparsed,
            _ => 0.0,
        };
        let candidate = |found: &&FoundFile| FileCandidate {
            file: found.file,
            features: FileFeatures { is_code: is_code(found.file), ..self.own_features(graph, found) },
            pointer: found.signals.pointer,
        };
        let mut candidates: Vec<FileCandidate> = chosen.iter().map(candidate).collect();
        self.add_shares(&chosen, &mut candidates);
        self.add_names(graph, &mut candidates);
        add_history(&changes, &mut candidates);
        impute_history(graph.view, &mut candidates);
        candidates
    }

    /// Positions in [`Self::files`].
    fn chosen(&self, graph: &Graph<'_>) -> Vec<usize> {
        let is_outsider = |&position: &usize| {
            let FoundFile { file, signals, .. } = &self.files[position];
            let is_code = !matches!(graph.view.file(*file).role, Role::Test | Role::Doc);
            signals.pointer + self.literal_in(*file, ..) > 0.0
                || (is_code && self.words.of(*file).rarest.title >= RARE)
        };
        let leading = self.files.len().min(LEADING_FILES);
        (0..leading).chain((leading..self.files.len()).filter(is_outsider).take(MAX_OUTSIDERS)).collect()
    }

    /// The features that do not depend on other candidates.
    fn own_features(&self, graph: &Graph<'_>, found: &FoundFile) -> FileFeatures {
        let (signals, terms) = (&found.signals, &self.words.terms);
        let (words, entry) = (self.words.of(found.file), graph.view.file(found.file));
        let coverage = words.found.share_of(terms.matchable_weight());
        let named = self.mentions.symbols.iter().filter(|(symbol, _)| symbol.file == found.file);
        FileFeatures {
            title_coverage: coverage.title,
            prose_coverage: coverage.prose,
            identifier_coverage: coverage.identifiers,
            rare_title_word: words.rarest.title,
            rare_identifier: words.rarest.identifiers,
            literal: self.literal_in(found.file, ..),
            named_path: signals.named_path,
            stack_frame: signals.stack_frame,
            defines_name: signals.defines_name.min(1.0),
            defines_named: named.map(|(_, strength)| *strength).fold(0.0, f32::max),
            similar_commits: signals.similar_commits.min(2.0),
            messages: signals.messages.min(2.0),
            changes_with_tests: signals.changes_with_tests.min(2.0),
            logic: logic_share(graph, found.file),
            logic_prose: signals.logic.min(1.0),
            size: logarithm(entry.body_terms.get() as usize),
            definitions: logarithm(entry.definitions.get() as usize),
            role_weight: signals.role_weight,
            task_size: logarithm(terms.own_count()),
            ..FileFeatures::default()
        }
    }

    /// A test or a doc may have more than the best code, and is capped.
    fn add_shares(&self, chosen: &[&FoundFile], candidates: &mut [FileCandidate]) {
        let shares = |scores: &dyn Fn(&FoundFile) -> Scores| {
            let best = Scores::best(chosen.iter().map(|found| scores(found) * found.signals.role_weight));
            Vec::from_iter(
                chosen.iter().map(|found| scores(found).with(best, |own, best| share(own, best).min(2.0))),
            )
        };
        let words = shares(&|found| self.words.of(found.file).scores());
        let paths = shares(&|found| self.words.of(found.file).path);
        let symbols = shares(&|found| Scores::best(found.symbols.iter().map(|symbol| symbol.scores)));
        let unpointed = |found: &FoundFile| {
            super::first_pass::FirstPassFeatures { pointer: 0.0, ..found.signals }.score()
        };
        let best = chosen.iter().map(|found| unpointed(found)).fold(0.0, f32::max);
        for (index, FileCandidate { features, .. }) in candidates.iter_mut().enumerate() {
            *features = FileFeatures {
                first_pass: share(unpointed(chosen[index]), best),
                words: words[index].all,
                title: words[index].title,
                prose: words[index].prose,
                identifiers: words[index].identifiers,
                forms: words[index].forms,
                joined: words[index].joined,
                keys: words[index].keys,
                path_words: paths[index].all,
                path_title: paths[index].title,
                path_forms: paths[index].forms,
                best_symbol: symbols[index].all,
                best_symbol_title: symbols[index].title,
                ..*features
            };
        }
    }

    fn add_names(&self, graph: &Graph<'_>, candidates: &mut [FileCandidate]) {
        let names: Vec<&str> =
            candidates.iter().map(|candidate| module_name(graph, candidate.file)).collect();
        let tests = self.of_role(graph, Role::Test).take(TELLING_TESTS);
        let tests: Vec<String> =
            tests.map(|(test, _)| letters(&subject_of_test(graph.view.path(test.file)))).collect();
        for (FileCandidate { features, .. }, name) in candidates.iter_mut().zip(&names) {
            let coverage = self.words.terms.name_coverage(name);
            features.name_in_title = coverage.title;
            features.name_in_task = coverage.all;
            features.namesakes = logarithm(names.iter().filter(|other| *other == name).count() - 1);
            let own = letters(name);
            features.has_matching_test =
                tests.iter().position(|test| *test == own).map_or(0.0, |rank| 1.0 / (rank + 1) as f32);
        }
    }
}

/// The share of the source files that are templates, styles, or in a language that is not parsed.
fn unparsed_share(view: &View) -> f32 {
    let sources = || view.files().map(|file| view.file(file)).filter(|entry| entry.role == Role::Source);
    share(sources().filter(|entry| !entry.format.is_program()).count() as f32, sources().count() as f32)
}

fn add_history(changes: &Changes, candidates: &mut [FileCandidate]) {
    let recent =
        |commits: &[usize]| commits.iter().map(|&age| HALF_LIFE / (HALF_LIFE + age as f32)).sum::<f32>();
    let most = candidates.iter().map(|candidate| changes.of(candidate.file).len()).max().unwrap_or(0);
    let most_recent =
        candidates.iter().map(|candidate| recent(changes.of(candidate.file))).fold(0.0, f32::max);
    let best: Vec<_> =
        candidates.iter().take(TELLING_FILES).map(|best| (best.file, best.features.first_pass)).collect();
    for FileCandidate { file, features, .. } in candidates {
        let commits = changes.of(*file);
        features.has_history = f32::from(most > 0);
        features.commits = share(logarithm(commits.len()), logarithm(most));
        features.recent_commits = share(recent(commits), most_recent).sqrt();
        features.last_change = recent(&commits[..commits.len().min(1)]);
        features.changes_with_best = changes.co_change_score(*file, &best).min(1.0);
    }
}

/// Only the source at the root has a history. The files of others get its candidates' average, since zeros would say
/// that they never change.
fn impute_history(view: &View, candidates: &mut [FileCandidate]) {
    let of_history: [fn(&mut FileFeatures) -> &mut f32; 7] = [
        |features| &mut features.commits,
        |features| &mut features.recent_commits,
        |features| &mut features.last_change,
        |features| &mut features.changes_with_best,
        |features| &mut features.similar_commits,
        |features| &mut features.messages,
        |features| &mut features.changes_with_tests,
    ];
    let (mut own, mut others): (Vec<_>, Vec<_>) =
        candidates.iter_mut().partition(|candidate| view.source_of(candidate.file) == SourceId::ROOT);
    for feature in of_history {
        let sum: f32 = own.iter_mut().map(|candidate| *feature(&mut candidate.features)).sum();
        others
            .iter_mut()
            .for_each(|candidate| *feature(&mut candidate.features) = share(sum, own.len() as f32));
    }
}

/// For a file such as `index.js`, this is the name of its directory.
fn module_name<'v>(graph: &Graph<'v>, file: FileId) -> &'v str {
    let path = graph.view.path(file);
    let stem = path::stem_and_extension(path).0;
    match graph.view.file(file).format.language() {
        Some(language) if language.modules.folder_stems.contains(&stem) => {
            path::file_name(path::parent(path))
        }
        _ => stem,
    }
}

/// A test file's name without the words for "test", or its directory's name if nothing else is left.
fn subject_of_test(test: &str) -> String {
    let stem = path::stem_and_extension(test).0.to_lowercase();
    let rest = ["tests", "test", "spec"].iter().fold(stem, |rest, word| rest.replace(word, ""));
    if letters(&rest).is_empty() { path::file_name(path::parent(test)).to_owned() } else { rest }
}

fn letters(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
