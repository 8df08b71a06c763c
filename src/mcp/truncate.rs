//! Shortens each kind of response when it exceeds its budget.

use serde::Serialize;

use crate::api::AttachedKnowledge;
use crate::api::change_impact::Impact;
use crate::api::describe::Description;
use crate::api::files::Files;
use crate::api::grep::Matches;
use crate::api::list::Entries;
use crate::api::neighborhood::Neighborhood;
use crate::api::outline::Outline;
use crate::api::path::Paths;
use crate::api::relations::Relations;
use crate::api::routes::Routes;
use crate::api::subclasses::Subclasses;
use crate::api::symbols::{Details, Symbols};
use crate::api::tests::{Tests, TestsOfChange};
use crate::api::texts::Texts;
use crate::api::unused::UnusedSymbols;
use crate::message::quote::shorten;
use crate::message::warning::{Code, Warning};
use crate::render::Markdown;

/// About what a claim takes, with its labels.
const BYTES_PER_CLAIM: usize = 250;

/// A response that gets shorter when it is requested with a lower limit.
pub trait Truncate: Serialize + Markdown {
    /// The lowest limit that returns everything that it currently contains.
    fn length(&self) -> usize;

    /// Truncates the parts that the limit does not bound, in proportion to the limit. Reports what was omitted.
    fn trim(&mut self, _limit: usize, _bytes: usize) -> Option<Warning> {
        None
    }
}

macro_rules! fit_by_page {
    ($($answer:ty),*) => {$(
        impl Truncate for $answer {
            fn length(&self) -> usize {
                self.page.length
            }
        }
    )*};
}

fit_by_page!(
    Files,
    Symbols,
    Relations,
    Neighborhood,
    Tests,
    Matches,
    Entries,
    Outline,
    Routes,
    Subclasses,
    UnusedSymbols
);

impl Truncate for TestsOfChange {
    fn length(&self) -> usize {
        self.tests.len().max(self.untested.len())
    }
}

impl Truncate for Paths {
    fn length(&self) -> usize {
        self.paths.len()
    }
}

impl Truncate for Description {
    fn length(&self) -> usize {
        self.skipped.len().max(self.partly_parsed.len()).max(self.packages.len())
    }
}

impl Truncate for Details {
    fn length(&self) -> usize {
        self.relations.len().max(self.members.len()).max(notes_length(&self.notes))
    }

    fn trim(&mut self, limit: usize, _: usize) -> Option<Warning> {
        let members = self.members.len().saturating_sub(limit);
        self.members.truncate(limit);
        left_out(&[(members, "Members"), (trim_notes(&mut self.notes, limit), "Claims and sections")])
    }
}

impl Truncate for Impact {
    fn length(&self) -> usize {
        let of_change = self.change.as_ref().map_or(0, |change| change.longest_list());
        [
            self.callers.len(),
            self.relations.len(),
            self.routes.len(),
            self.tests.len(),
            notes_length(&self.notes),
            of_change,
        ]
        .into_iter()
        .max()
        .unwrap_or(0)
    }

    fn trim(&mut self, limit: usize, _: usize) -> Option<Warning> {
        let all = self.relations.len();
        self.relations
            .dedup_by(|later, kept| (&later.subject, &later.object) == (&kept.subject, &kept.object));
        left_out(&[
            (all - self.relations.len(), "Repeated uses by one caller"),
            (trim_notes(&mut self.notes, limit), "Claims and sections"),
        ])
    }
}

impl Truncate for Texts {
    fn length(&self) -> usize {
        self.files.iter().filter_map(|file| Some(file.end_line? + 1 - file.start_line?)).max().unwrap_or(0)
    }

    /// Claims keep a third of the budget. A line is only truncated if a single line is too long.
    fn trim(&mut self, limit: usize, bytes: usize) -> Option<Warning> {
        let share = bytes / 2 / self.files.len().max(1);
        let texts = self
            .files
            .iter_mut()
            .filter_map(|file| file.text.as_mut())
            .filter(|text| limit == 1 && text.len() > share);
        let ends = texts.map(|text| *text = shorten(text, share).into_owned()).count();
        let notes = self
            .notes
            .as_mut()
            .map_or(0, |notes| trim_notes(notes, (bytes / BYTES_PER_CLAIM).min(3 * limit)));
        left_out(&[(ends, "Ends of long lines"), (notes, "Claims and sections")])
    }
}

/// A claim is about three times as long as a relation.
fn notes_length(notes: &AttachedKnowledge) -> usize {
    3 * notes.code_knowledge.len().max(notes.claims_to_recheck.len()).max(notes.sections.len())
}

/// Returns how many were dropped.
fn trim_notes(notes: &mut AttachedKnowledge, limit: usize) -> usize {
    let count = |notes: &AttachedKnowledge| {
        notes.code_knowledge.len() + notes.claims_to_recheck.len() + notes.sections.len()
    };
    let (before, most) = (count(notes), limit.div_ceil(3));
    notes.code_knowledge.truncate(most);
    notes.claims_to_recheck.truncate(most);
    notes.sections.truncate(most / 2);
    before - count(notes)
}

fn left_out(counts: &[(usize, &str)]) -> Option<Warning> {
    let sentences: Vec<String> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what} omitted: {count}."))
        .collect();
    (!sentences.is_empty()).then(|| Code::Truncated.with_message(sentences.join(" ")))
}
