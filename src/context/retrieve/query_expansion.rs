//! Query expansion: adds terms that are not in the task but are likely to match its code.

use std::collections::BTreeSet;

use super::terms::Scores;
use super::words::Words;
use crate::context::file_text::{FileText, FileTextCache};
use crate::context::task::{Part, Query};
use crate::extract::{Role, words};
use crate::index::{FileId, View};
use crate::message::error::Result;

const PREFIXES: [&str; 6] = ["de", "un", "re", "dis", "in", "non"];
/// In their stemmed form.
const SUFFIXES: [&str; 14] =
    ["ization", "ation", "ator", "ion", "at", "er", "or", "abl", "iti", "ment", "al", "iz", "li", "iv"];
const SHORTEST_ROOT: usize = 4;
/// The share of a word's weight that its other forms take over, if no file has the word itself.
const STAND_IN: f32 = 0.7;
/// The maximum number of title terms whose other forms are looked up, and of word sequences that are joined.
const MAX_INFLECTED: usize = 16;
const MAX_JOINED: usize = 400;
/// A name that occurs in more files than this is too common to help.
const MAX_KEY_HOLDERS: usize = 40;
const MAX_KEYS: usize = 24;
/// Names are taken from this many lines of a file, if they have this fraction of the best line's words.
const BEST_LINES: usize = 4;
const NEAR_BEST: f32 = 0.7;
/// A line with this fraction of the title counts as quoted, and its key then weighs as much as this many title words.
const QUOTED: f32 = 0.6;
const KEY_WORDS: f32 = 2.0;
const MAX_BRIDGE_TERMS: u32 = 40_000;

impl Words {
    pub fn add_derived(&mut self, view: &View, query: &Query<'_>, sources: &FileTextCache<'_>) -> Result<()> {
        let zero = Scores::default();
        for (term, weight) in joined(query) {
            self.add_if_new(view, &term, Scores { joined: weight, ..zero }, usize::MAX);
        }
        let titled =
            query.terms.iter().enumerate().filter(|(_, term)| term.in_title > 0.0 && !term.is_identifier);
        for (position, term) in titled.take(MAX_INFLECTED) {
            let stands_in = if self.terms[position].holders == 0 { STAND_IN } else { 0.0 };
            let weights = Scores {
                forms: 1.0,
                title: stands_in * term.in_title,
                prose: stands_in * term.in_prose,
                ..zero
            };
            forms(&term.text).iter().for_each(|form| self.add_if_new(view, form, weights, usize::MAX));
        }
        let is_text = |file| {
            let entry = view.file(file);
            !entry.format.is_program() && !matches!(entry.role, Role::Doc | Role::Test | Role::Vendored)
        };
        let Some(file) = self.best_file(view, is_text) else { return Ok(()) };
        for (key, strength) in sources.get(file)?.map(|source| self.keys_in(&source)).unwrap_or_default() {
            let stands_in = if strength >= QUOTED { KEY_WORDS * strength } else { 0.0 };
            let weights = Scores { keys: strength, title: stands_in, prose: stands_in, ..zero };
            words::terms(&key)
                .last()
                .into_iter()
                .for_each(|term| self.add_if_new(view, term, weights, MAX_KEY_HOLDERS));
            if strength >= QUOTED && view.file(file).role == Role::Locale {
                self.translation_keys.push(key);
            }
        }
        Ok(())
    }

    fn best_file(&self, view: &View, is_wanted: impl Fn(FileId) -> bool) -> Option<FileId> {
        let score = |file: FileId| {
            let scores = self.of(file).scores();
            scores.title + 0.3 * scores.prose
        };
        let is_short = |file| view.file(file).body_terms.get() <= MAX_BRIDGE_TERMS;
        let found = view.files().filter(|&file| score(file) > 0.0 && is_short(file) && is_wanted(file));
        found.min_by(|&one, &other| score(other).total_cmp(&score(one)))
    }

    /// The identifiers on the lines that have most of the title, each with its line's share of the title.
    fn keys_in(&self, source: &FileText) -> Vec<(String, f32)> {
        let lines: Vec<&str> = source.lines.as_str().lines().collect();
        let whole = self.terms.matchable_weight().title;
        let coverage = |line: &&str| {
            let values =
                self.terms.positions_in(line).into_iter().map(|position| self.terms[position].values().title);
            let values: Vec<f32> = values.filter(|&value| value > 0.0).collect();
            if values.len() > 1 { values.iter().sum::<f32>() / whole } else { 0.0 }
        };
        let mut best: Vec<(usize, f32)> = lines.iter().map(coverage).enumerate().collect();
        best.retain(|(_, coverage)| *coverage > 0.0);
        best.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut names = Vec::new();
        for &(number, coverage) in best.iter().take(BEST_LINES).filter(|line| line.1 >= NEAR_BEST * best[0].1)
        {
            words::each_word(lines[number], |word| {
                names.extend((words::terms(word).len() > 1).then(|| (word.to_owned(), coverage)));
            });
        }
        names.truncate(MAX_KEYS);
        names
    }
}

/// "file upload permissions" gives the terms of `file_upload`, `upload_permissions` and `FILE_UPLOAD_PERMISSIONS`.
fn joined(query: &Query<'_>) -> Vec<(String, f32)> {
    let mut joined = Vec::new();
    for (line, part) in query.lines().filter(|(_, part)| *part != Part::Other) {
        let mut all = Vec::new();
        words::each_word(line, |word| all.push(word));
        let weight = if part == Part::Title { 2.0 } else { 1.0 };
        let runs = all.windows(2).chain(all.windows(3)).take(MAX_JOINED.saturating_sub(joined.len()));
        let runs =
            runs.filter(|run| run.iter().all(|word| word.is_ascii()) && !words::terms(run[0]).is_empty());
        joined.extend(runs.filter_map(|run| Some((words::terms(&run.join("_")).pop()?, weight))));
    }
    joined
}

/// Words of the same root, and the abbreviations that are a word's start, as `config` is that of "configuration".
fn forms(term: &str) -> BTreeSet<String> {
    if !term.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return BTreeSet::new();
    }
    let is_root = |root: &&str| root.len() >= SHORTEST_ROOT;
    let bare = PREFIXES.iter().filter_map(|prefix| term.strip_prefix(prefix)).filter(is_root);
    let mut forms = BTreeSet::new();
    for word in bare.chain([term]) {
        let roots = SUFFIXES.iter().filter_map(|suffix| word.strip_suffix(suffix)).chain([word]);
        for root in roots.filter(is_root) {
            forms.extend(SUFFIXES.iter().chain(&[""]).map(|suffix| format!("{root}{suffix}")));
        }
    }
    forms.extend((SHORTEST_ROOT..term.len().saturating_sub(2)).map(|length| term[..length].to_owned()));
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_one_root_and_abbreviations_are_forms_of_each_other() {
        let pairs = [
            ("deactivate", "active"),
            ("validation", "validator"),
            ("configuration", "config"),
            ("parse", "parser"),
        ];
        for (word, other) in pairs {
            assert!(forms(&words::terms(word)[0]).contains(&words::terms(other)[0]), "{word}");
        }
        assert!(!forms("read").contains("ad"));
    }
}
