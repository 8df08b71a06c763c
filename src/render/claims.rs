//! Claims and their reviews for people, in Markdown.

use super::document::{Document, Markdown};
use super::notes::{kind_of, places, reference_line, text_of};
use crate::api::authoring::Authored;
use crate::api::claims::{ClaimDetails, Claims};
use crate::api::reconfirm::Reconfirmed;
use crate::api::review::{Decided, Queue};
use crate::api::{ClaimRecord, ClaimStatus, Decision, Verdict};
use crate::extract::file_kind::language_name;
use crate::extract::text::one_line;
use crate::message::quote::{self, code, count};

const MAX_CODE_LINES: usize = 60;

impl Markdown for Claims {
    fn title(&self) -> String {
        count(self.page.total, "claim")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.claims.iter().map(claim_lines));
    }
}

impl Markdown for Authored {
    fn title(&self) -> String {
        format!("Claim {}", self.claim.id.short())
    }

    fn write(&self, document: &mut Document) {
        document.list([claim_lines(&self.claim)]);
    }
}

impl Markdown for Reconfirmed {
    fn title(&self) -> String {
        format!("Reconfirmed {}", count(self.claims.len(), "claim"))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.claims.iter().map(claim_lines));
        document.section(
            "Left stale: nothing is clearly what became of their code",
            self.unplaced.iter().map(claim_lines),
        );
    }
}

impl Markdown for Decided {
    fn title(&self) -> String {
        format!("{} {}", past_tense(self.decision), count(self.claims.len(), "claim"))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.claims.iter().map(claim_lines));
    }
}

impl Markdown for ClaimDetails {
    fn title(&self) -> String {
        format!("Claim {}", self.claim.id.as_str())
    }

    fn write(&self, document: &mut Document) {
        write_details(document, self);
    }
}

impl Markdown for Queue {
    fn title(&self) -> String {
        format!("{} to review", count(self.page.total, "claim"))
    }

    fn write(&self, document: &mut Document) {
        for details in &self.queue {
            document.block(&format!("## Claim {}", details.claim.id.short()));
            write_details(document, details);
        }
        if !self.queue.is_empty() {
            document.block("In a terminal, `git ctx review` steps through these. Elsewhere, use `git ctx review approve ID -m WHY --reviewer NAME`.");
        }
    }
}

/// One claim of the queue, with its position in it.
pub fn queue_item(details: &ClaimDetails, number: usize, total: usize) -> String {
    let mut document = Document::default();
    document.block(&format!("## Claim {} ({number} of {total})", details.claim.id.short()));
    write_details(&mut document, details);
    document.into_text()
}

pub fn past_tense(decision: Decision) -> &'static str {
    match decision {
        Decision::Comment => "Commented on",
        Decision::Approve => "Approved",
        Decision::Defer => "Deferred",
        Decision::Reject => "Rejected",
        Decision::Retire => "Retired",
    }
}

pub fn claim_lines(claim: &ClaimRecord) -> String {
    format!("{} {}\n  {}{}", claim.id.short(), text_of(claim), state(claim), places("; on ", claim))
}

fn state(claim: &ClaimRecord) -> String {
    let lineage = claim.lineage.as_ref();
    let heir =
        lineage.and_then(|lineage| lineage.superseded_by.as_ref()).map(|id| format!(" by {}", id.short()));
    let waiting = lineage.and_then(|lineage| lineage.waiting_successor.as_ref());
    let verdict = match claim.verdict {
        Verdict::Usable => "usable",
        Verdict::Stale => "stale",
        Verdict::AwaitsReview => "withheld until approved",
        Verdict::Withheld => "withheld",
    };
    format!(
        "{} (tier {}, {}), {}{}, {verdict}{}",
        kind_of(claim),
        claim.tier,
        claim.origin.name(),
        claim.status.name(),
        heir.filter(|_| claim.status == ClaimStatus::Superseded).unwrap_or_default(),
        waiting.map(|id| format!(", successor {} awaits approval", id.short())).unwrap_or_default()
    )
}

fn write_details(document: &mut Document, details: &ClaimDetails) {
    let claim = &details.claim;
    document.block(&quote::fenced("text", &claim.text));
    let mut facts = vec![state(claim)];
    let predecessor = claim.lineage.as_ref().and_then(|lineage| lineage.supersedes.as_ref());
    let before = details.previous_text.as_ref().map(|text| format!(", which says {}", code(&one_line(text))));
    facts.extend(predecessor.map(|id| format!("supersedes {}{}", id.short(), before.unwrap_or_default())));
    let missing = if claim.quote_found == Some(true) { "" } else { ", which is in none of its anchors" };
    facts.extend(claim.quote.iter().map(|quote| format!("quotes {}{missing}", code(&one_line(quote)))));
    facts.extend(claim.paths.iter().map(|glob| format!("applies to {}", code(glob))));
    facts.extend(details.reviews.iter().map(|review| {
        let verb = past_tense(review.decision).to_lowercase();
        format!(
            "{verb} by {} at {}: {}",
            code(&review.reviewer),
            code(&review.time),
            code(&one_line(&review.rationale))
        )
    }));
    facts.extend(details.broken_reviews.iter().map(|broken| {
        format!("withheld because {} is broken: {}", code(&broken.path), code(&broken.reason))
    }));
    document.list(facts);

    for diff in &details.previous_diffs {
        document
            .block(&format!("Since the form that it supersedes:\n{}", quote::fenced("diff", &head(diff))));
    }
    for (anchor, exhibit) in claim.anchors.iter().zip(&details.evidence) {
        let shown = match (&exhibit.diff, &exhibit.text) {
            (Some(diff), _) if !diff.is_empty() => Some(quote::fenced("diff", &head(diff))),
            (_, text) => text.as_ref().map(|text| quote::fenced(language_name(&anchor.path), &head(text))),
        };
        document.block(&format!(
            "{}{}",
            reference_line(anchor),
            shown.map(|shown| format!("\n{shown}")).unwrap_or_default()
        ));
        if let Some(suggestion) =
            exhibit.suggestion.as_ref().filter(|suggestion| **suggestion != anchor.label())
        {
            document.block(&format!("Suggested anchor: {}", code(suggestion)));
        }
    }
}

fn head(text: &str) -> String {
    let shown: String = text.split_inclusive('\n').take(MAX_CODE_LINES).collect();
    match text.lines().count().saturating_sub(MAX_CODE_LINES) {
        0 => shown,
        rest => format!("{shown}… and {} more", count(rest, "line")),
    }
}
