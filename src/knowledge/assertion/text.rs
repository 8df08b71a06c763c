//! Checks the assertions on text: `must_match` and `never_match`.

use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashSet;

use super::{Run, Subject, Violation};
use crate::extract::lines::Lines;
use crate::git::Snapshot;
use crate::knowledge::format::ClaimId;
use crate::knowledge::verdict::Cause;
use crate::message::error::Result;

/// As in `git ctx grep`, `^` and `$` match at each line. A pattern may also span lines.
pub fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).multi_line(true).build()
}

impl Run<'_, '_> {
    /// An assertion may cover every file, and a commit changes few. So the blobs that passed are cached, across trees.
    pub(super) fn match_text(
        &mut self,
        claim: &ClaimId,
        required: &[String],
        banned: &[String],
    ) -> Result<()> {
        let subjects = self.subjects.iter().filter(|subject| self.is_looked_at(subject.file));
        let subjects: Vec<&Subject> = subjects.filter(|_| required.len() + banned.len() > 0).collect();
        let (no_tree, indexer) = (Snapshot::empty(&self.code.reader.snapshot.repository), self.code.indexer);
        let is_broad = self.only.is_none()
            && subjects.len() > 1
            && subjects.iter().all(|subject| subject.is_whole_file());
        let passed_before: String =
            is_broad.then(|| indexer.recall(&no_tree, claim.as_str())).flatten().unwrap_or_default();
        let passed_before: FxHashSet<&str> = passed_before.split(' ').collect();

        let (mut passed, mut violations, mut patterns) = (Vec::new(), Vec::new(), None);
        for subject in subjects {
            let file = self.graph.view.file(subject.file);
            let key = format!(
                "{}{}",
                file.blob().to_hex_with_len(16),
                file.format.encoding().map_or("", |encoding| encoding.name())
            );
            let found = match passed_before.contains(key.as_str()) {
                true => Vec::new(),
                false => match patterns.get_or_insert_with(|| Patterns::new(required, banned)) {
                    Some(patterns) => self.violations_in(subject, patterns)?,
                    None => break,
                },
            };
            passed.extend(found.is_empty().then_some(key));
            violations.extend(found);
        }
        if is_broad {
            indexer.remember(&no_tree, claim.as_str().to_owned(), &passed.join(" "));
        }
        if matches!(patterns, Some(None)) {
            self.doubt(Cause::Unknown, "", "its assertion has a pattern that is not valid");
        }
        self.outcome.violations.extend(violations);
        Ok(())
    }

    fn violations_in(
        &self,
        subject: &Subject,
        Patterns { required, banned }: &Patterns,
    ) -> Result<Vec<Violation>> {
        let path = self.graph.view.path(subject.file);
        let file = Lines::new(self.graph.view.text(&self.code.reader, subject.file)?.unwrap_or_default());
        let (text, first) = (file.get(&subject.lines), *subject.lines.start());
        let name = subject.symbol.map(|symbol| self.graph.qualified_name(symbol)).unwrap_or_default();
        let lacking = required.iter().filter(|pattern| !pattern.is_match(text)).map(|pattern| {
            let what = format!("must_match {pattern} {name}");
            Violation::new(path, first, file.line(first), "lacks the required text", Some(&what))
        });

        let start = file.get(&(1..=first - 1)).len();
        let matches = banned
            .iter()
            .flat_map(|pattern| pattern.find_iter(text))
            .filter(|found| found.start() < text.len());
        // A pattern such as `^\s*print` also takes the blank lines above.
        let first_letter = |found: regex::Match<'_>| {
            found.start() + found.as_str().find(|letter: char| !letter.is_whitespace()).unwrap_or(0)
        };
        let lines: BTreeSet<u32> = matches.map(|found| file.number_at(start + first_letter(found))).collect();
        let offending = lines
            .into_iter()
            .map(|line| Violation::new(path, line, file.line(line), "contains forbidden text", None));
        Ok(lacking.chain(offending).collect())
    }
}

struct Patterns {
    required: Vec<Regex>,
    banned: Vec<Regex>,
}

impl Patterns {
    /// `None` if a pattern is invalid, which can happen if another version stored it.
    fn new(required: &[String], banned: &[String]) -> Option<Self> {
        let compiled =
            |patterns: &[String]| patterns.iter().map(|pattern| compile(pattern).ok()).collect::<Option<_>>();
        Some(Self { required: compiled(required)?, banned: compiled(banned)? })
    }
}
