//! The reason why a claim needs a recheck, with a short diff that shows it.

use serde::{Deserialize, Serialize};

use crate::knowledge::statements::Statement;
use crate::message::quote::{self, shorten};

/// The limit for each side of a diff.
const MAX_LINES: usize = 4;
const MAX_LINE_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Edited,
    Removed,
    Guard,
    EarlyExit,
    Overwritten,
    Input,
    Reordered,
    NamedEdit,
    Gone,
    UnmatchedPaths,
    Inferred,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doubt {
    pub cause: Cause,
    /// A phrase in Markdown. It never repeats the claim's text.
    pub reason: String,
    /// Empty if the reason is not about a single file.
    pub path: String,
    /// A line of the current code.
    pub line: Option<u32>,
    /// Old lines after `-`, and current lines after `+`. It may be empty.
    pub diff: String,
}

impl Doubt {
    pub fn about(cause: Cause, path: &str, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into(), path: path.to_owned(), line: None, diff: String::new() }
    }

    pub fn unmatched(glob: &str) -> Self {
        Self::about(Cause::UnmatchedPaths, "", format!("no file matches {}", quote::code(glob)))
    }

    /// Shows the lines of `old` and `new` that the other side lacks.
    pub(super) fn showing(cause: Cause, reason: &str, old: &[&Statement], new: &[&Statement]) -> Self {
        let [before, after] = [old, new].map(|side| {
            let mut lines: Vec<(u32, &str)> = side
                .iter()
                .flat_map(|statement| {
                    statement.lines().into_iter().map(|line| (line, statement.excerpt.line(line)))
                })
                .collect();
            lines.dedup();
            lines
        });
        let [removed, added] = [[&before, &after], [&after, &before]].map(|[own, other]| {
            let is_own =
                |(_, text): &&(u32, &str)| other.iter().all(|(_, known)| known.trim() != text.trim());
            own.iter().filter(is_own).take(MAX_LINES).copied().collect::<Vec<_>>()
        });
        let diff = side('-', &removed) + &side('+', &added);
        let path = new.iter().chain(old).next().map_or("", |statement| &statement.excerpt.path);
        let line = added.first().or(after.first()).map(|(line, _)| *line);
        Self { line, diff, ..Self::about(cause, path, reason) }
    }

    /// Locates the reason at `line` of `path`, if it shows no line of the current code.
    pub(super) fn or_at(self, path: &str, line: u32) -> Self {
        if self.line.is_some() { self } else { Self { path: path.to_owned(), line: Some(line), ..self } }
    }
}

/// Without the indentation that all of the lines share.
fn side(sign: char, lines: &[(u32, &str)]) -> String {
    let margin = lines.iter().map(|(_, text)| text.len() - text.trim_ascii_start().len()).min().unwrap_or(0);
    lines.iter().map(|(_, text)| format!("{sign} {}\n", shorten(&text[margin..], MAX_LINE_BYTES))).collect()
}
