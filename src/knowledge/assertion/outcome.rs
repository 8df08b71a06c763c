//! The result of checking an assertion: its violations, and which of them are known exceptions.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::extract::text::one_line;
use crate::knowledge::format::{Exception, digest};
use crate::knowledge::verdict::{Cause, Doubt};
use crate::message::quote::shorten;

const MAX_TEXT_BYTES: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Violation {
    pub path: String,
    pub line: u32,
    pub text: String,
    /// Which kind of check it fails, as a phrase.
    pub reason: String,
    /// The hash by which a known exception matches it.
    pub sha256: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub violations: Vec<Violation>,
    /// Lines that are violations if an inferred relation is correct.
    pub suspects: Vec<Violation>,
    pub excused: Vec<Violation>,
    pub doubts: Vec<Doubt>,
}

impl Violation {
    pub(super) fn new(path: &str, line: u32, text: &str, reason: &str, what: Option<&str>) -> Self {
        let dense: String = what.unwrap_or(text).split_whitespace().collect();
        let text = shorten(&one_line(text), MAX_TEXT_BYTES).into_owned();
        Self { path: path.to_owned(), line, text, reason: reason.to_owned(), sha256: digest(&dense) }
    }

    pub fn exception(&self) -> Exception {
        Exception { path: self.path.clone(), sha256: self.sha256.clone() }
    }
}

impl Outcome {
    /// Each known exception allows one line, so another copy of that line is a violation. Exceptions follow file
    /// renames.
    pub(super) fn excusing(mut self, exceptions: &[Exception], exists: impl Fn(&str) -> bool) -> Self {
        let mut unused = FxHashMap::<(Option<String>, String), usize>::default();
        for Exception { path, sha256 } in exceptions {
            *unused.entry((exists(path).then(|| path.clone()), sha256.clone())).or_default() += 1;
        }
        let mut spend = |path: Option<String>, sha256: &str| {
            let left = unused.get_mut(&(path, sha256.to_owned())).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        };
        let mut is_excused = |found: &mut Violation| {
            spend(Some(found.path.clone()), &found.sha256) || spend(None, &found.sha256)
        };
        self.suspects.retain(|suspect| {
            !self.violations.iter().any(|sure| (&sure.path, sure.line) == (&suspect.path, suspect.line))
        });
        for list in [&mut self.violations, &mut self.suspects] {
            list.sort_by(|one, other| {
                (&one.path, one.line, &one.sha256).cmp(&(&other.path, other.line, &other.sha256))
            });
            list.dedup_by(|one, other| {
                (&one.path, one.line, &one.sha256) == (&other.path, other.line, &other.sha256)
            });
            self.excused.extend(list.extract_if(.., &mut is_excused));
        }
        self.doubts.extend(self.suspects.iter().map(|suspect| Doubt {
            line: Some(suspect.line),
            diff: format!("+ {}\n", suspect.text),
            ..Doubt::about(Cause::Inferred, &suspect.path, &suspect.reason)
        }));
        self
    }
}
