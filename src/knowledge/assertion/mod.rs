//! Checks a claim's assertion against the code of one commit.
//!
//! Only a text match or an `exact` relation is a violation. An inferred relation, or a subject or target that no longer
//! exists, asks for a recheck and never passes.

mod calls;
mod outcome;
mod targets;
mod text;
mod uses;

use std::collections::BTreeSet;

pub use outcome::{Outcome, Violation};
pub use targets::{resolved_callee, resolved_target};
pub use text::compile;

use super::format::{Assertion, AssertionTarget, Claim, Rules, digest};
use super::freshness::CodeLocation;
use super::verdict::{Cause, Doubt};
use crate::code::Code;
use crate::extract::Role;
use crate::extract::lines::LineRange;
use crate::extract::text::Skip;
use crate::graph::{Graph, Symbol};
use crate::index::FileId;
use crate::message::error::Result;
use crate::message::quote;

/// What an assertion checks: an anchor's current code, or one file of the claim's paths.
struct Subject {
    file: FileId,
    lines: LineRange,
    /// The symbol that the subject is, or lies in.
    symbol: Option<Symbol>,
}

/// One run of one assertion.
struct Run<'r, 'i> {
    code: &'r Code<'i>,
    graph: &'r Graph<'i>,
    subjects: Vec<Subject>,
    /// If set, only these files are searched for violations.
    only: Option<&'r BTreeSet<&'r str>>,
    outcome: Outcome,
}

/// `places` are where the claim's anchors are now. Without any, the subjects are the files of its paths.
pub fn outcome(
    code: &Code<'_>,
    claim: &Claim,
    assertion: &Assertion,
    places: &[CodeLocation],
) -> Result<Outcome> {
    let key = digest(&format!("{} {places:?}", claim.id.as_str()));
    code.memoized(key, || run(code, claim, assertion, places, None))
}

/// Whether an edit to only `paths` can affect the outcome. This is cheap, however many files the claim covers.
pub fn bears_on(
    code: &Code<'_>,
    claim: &Claim,
    assertion: &Assertion,
    places: &[CodeLocation],
    paths: &BTreeSet<&str>,
) -> Result<bool> {
    let outcome = run(code, claim, assertion, places, Some(paths))?;
    Ok(!outcome.violations.is_empty() || !outcome.doubts.is_empty())
}

fn run(
    code: &Code<'_>,
    claim: &Claim,
    assertion: &Assertion,
    places: &[CodeLocation],
    only: Option<&BTreeSet<&str>>,
) -> Result<Outcome> {
    let _step = tracing::debug_span!("run an assertion", claim = claim.id.short()).entered();
    let graph = code.graph()?;
    let mut run = Run { code, graph, subjects: Vec::new(), only, outcome: Outcome::default() };
    match places {
        [] => claim.paths.iter().for_each(|glob| run.add_files(glob)),
        _ => run.subjects.extend(places.iter().filter_map(|place| Subject::at(graph, place))),
    }
    run.subjects.sort_by_key(|subject| (subject.file, *subject.lines.start()));
    run.subjects.dedup_by(|one, other| (one.file, &one.lines) == (other.file, &other.lines));
    run.leave_out_unread();

    let Rules { must_match, never_match, must_call, never_use, only_used_from } = &assertion.rules;
    run.match_text(&claim.id, must_match, never_match)?;
    must_call
        .iter()
        .filter_map(|target| AssertionTarget::parse(target))
        .try_for_each(|target| run.must_call(target))?;
    never_use
        .iter()
        .filter_map(|target| AssertionTarget::parse(target))
        .try_for_each(|target| run.never_use(target))?;
    if assertion.rules.targets().count() < must_call.len() + never_use.len() {
        run.doubt(Cause::Unknown, "", "its assertion has a target of an unknown kind");
    }
    run.only_used_from(only_used_from)?;
    Ok(run.outcome.excusing(&assertion.exceptions, |path| graph.view.find(path).is_some()))
}

impl Subject {
    fn is_whole_file(&self) -> bool {
        *self.lines.end() == u32::MAX
    }

    fn at(graph: &Graph<'_>, place: &CodeLocation) -> Option<Self> {
        let file = graph.view.find(&place.path)?;
        let is_file = place.symbol.as_ref().is_none_or(|id| *id == place.path);
        let symbol =
            place.symbol.as_deref().filter(|_| !is_file).and_then(|id| graph.matches(id).first()?.symbol());
        Some(Self { file, lines: place.lines(), symbol })
    }
}

impl Run<'_, '_> {
    fn add_files(&mut self, glob: &str) {
        if self.require_files(glob) {
            let files = self.graph.view.files_matching(glob).filter(|&file| self.is_looked_at(file));
            let subjects: Vec<_> =
                files.map(|file| Subject { file, lines: 1..=u32::MAX, symbol: None }).collect();
            self.subjects.extend(subjects);
        }
    }

    /// Whether any file matches `glob`.
    fn require_files(&mut self, glob: &str) -> bool {
        let has_files = self.graph.view.files_matching(glob).next().is_some();
        if !has_files {
            self.outcome.doubts.push(Doubt::unmatched(glob));
        }
        has_files
    }

    /// Binary and excluded files are not checked. Any other file that cannot be read is a reason for a recheck.
    fn leave_out_unread(&mut self) {
        let view = self.graph.view;
        let skip = |subject: &Subject| view.file(subject.file).status.skip();
        let is_unread = |subject: &&Subject| {
            skip(subject) == Some(Skip::Missing) && view.file(subject.file).role != Role::Other
        };
        if let Some(path) = self.subjects.iter().find(is_unread).map(|subject| view.path(subject.file)) {
            self.doubt(Cause::Unknown, path, format!("{} is not in this clone", quote::code(path)));
        }
        let had_subjects = !self.subjects.is_empty();
        self.subjects.retain(|subject| skip(subject).is_none());
        if had_subjects && self.subjects.is_empty() && self.only.is_none() && self.outcome.doubts.is_empty() {
            self.doubt(Cause::Unknown, "", "none of its files is indexed");
        }
    }

    /// An assertion on relations would wrongly pass a file in a language for which no relations are extracted.
    fn require_graph(&mut self) {
        let has_graph =
            self.subjects.iter().any(|subject| self.graph.view.file(subject.file).format.is_program());
        if !has_graph && !self.subjects.is_empty() && self.only.is_none() {
            self.doubt(
                Cause::Unknown,
                "",
                "none of its files is in a language with call and import analysis",
            );
        }
    }

    fn is_looked_at(&self, file: FileId) -> bool {
        self.only.is_none_or(|paths| paths.contains(self.graph.view.path(file)))
    }

    fn doubt(&mut self, cause: Cause, path: &str, reason: impl Into<String>) {
        self.outcome.doubts.push(Doubt::about(cause, path, reason));
    }

    /// `what` distinguishes the violation from others in its file, where the line's text would not.
    fn violation(&self, file: FileId, line: u32, reason: &str, what: Option<&str>) -> Result<Violation> {
        let path = self.graph.view.path(file);
        let text = self.code.text(path)?.map(|text| text.line(line).to_owned()).unwrap_or_default();
        let text =
            if text.is_ascii() { text } else { self.code.as_declared(path, &(line..=line)).unwrap_or(text) };
        Ok(Violation::new(path, line, &text, reason, what))
    }
}
