//! The rules on text: `must_match` and `never_match`.

use regex::{Regex, RegexBuilder};

use super::{Run, Violation};
use crate::extract::lines::Lines;
use crate::knowledge::verdict::Cause;
use crate::message::error::Result;

/// As in `git ctx grep`, `^` and `$` match at each line. A pattern may also span lines.
pub fn compile(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).multi_line(true).build()
}

impl Run<'_, '_> {
    pub(super) fn match_text(&mut self, required: &[String], banned: &[String]) -> Result<()> {
        let subjects: Vec<_> =
            self.subjects.iter().filter(|subject| self.is_looked_at(subject.file)).collect();
        if subjects.is_empty() || required.len() + banned.len() == 0 {
            return Ok(());
        }
        let compiled = |patterns: &[String]| {
            patterns.iter().map(|pattern| compile(pattern)).collect::<Result<Vec<_>, _>>()
        };
        let (Ok(required), Ok(banned)) = (compiled(required), compiled(banned)) else {
            self.doubt(Cause::Unknown, "", "its assertion has a pattern that is not valid");
            return Ok(());
        };
        let mut violations = Vec::new();
        for subject in subjects {
            let path = self.graph.view.path(subject.file);
            let file = Lines::new(self.graph.view.text(&self.code.reader, subject.file)?.unwrap_or_default());
            let (text, first) = (file.get(&subject.lines), *subject.lines.start());
            let name = subject.symbol.map(|symbol| self.graph.qualified_name(symbol)).unwrap_or_default();
            for pattern in required.iter().filter(|pattern| !pattern.is_match(text)) {
                let what = format!("must_match {pattern} {name}");
                violations.push(Violation::new(
                    path,
                    first,
                    file.line(first),
                    "lacks the text that it must have",
                    Some(&what),
                ));
            }
            let start = file.get(&(1..=first - 1)).len();
            for found in banned
                .iter()
                .flat_map(|pattern| pattern.find_iter(text))
                .filter(|found| found.start() < text.len())
            {
                // A pattern such as `^\s*print` also takes the blank lines above.
                let blank = found.len() - found.as_str().trim_start().len();
                let line =
                    file.number_at(start + found.start() + if blank < found.len() { blank } else { 0 });
                if violations.last().is_none_or(|last: &Violation| {
                    (last.path.as_str(), last.line) != (path, line) || last.reason != BANNED
                }) {
                    violations.push(Violation::new(path, line, file.line(line), BANNED, None));
                }
            }
        }
        self.outcome.violations.extend(violations);
        Ok(())
    }
}

const BANNED: &str = "has text that it must not have";
