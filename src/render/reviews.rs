//! Renders decisions, signatures, redactions and pages under review as Markdown.

use super::attached_knowledge::{head, listed, reference_line};
use super::document::{Document, Markdown};
use crate::api::incoming_decisions::{DecisionRecord, Decisions};
use crate::api::page_reviews::{PageDetails, PageRecord};
use crate::api::redact::Redacted;
use crate::api::{CheckedReview, Decision};
use crate::codec::hex;
use crate::extract::text::one_line;
use crate::knowledge::format::Tombstone;
use crate::knowledge::policy::OwnerGroups;
use crate::message::quote::{self, code, count, shorten};

/// The maximum number of decisions listed for one sync or import. The rest are counted, with their reviewers.
const MAX_LISTED: usize = 20;
const MAX_QUOTED_BYTES: usize = 200;

impl Markdown for Redacted {
    fn title(&self) -> String {
        format!("Redacted {}", count(self.redactions.len(), "record"))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.redactions.iter().map(|redaction| code(&redaction.label())));
        document.section("What this does not do", self.limits.map(str::to_owned));
    }
}

/// Such as "approved by `Ann` at `…`, signed by `ann@example.com`: `Checked`".
pub(super) fn event_line(event: &CheckedReview) -> String {
    let review = &event.review;
    let signed = match (&event.signer, &review.signature) {
        (Some(signer), _) => format!(", signed by {}", code(&signer.name())),
        (None, Some(_)) if event.counts() => ", signed with a key that no review policy trusts".to_owned(),
        _ => String::new(),
    };
    let ignored = event.ignored.as_ref().map(|reason| format!("; this does not count: {}", code(reason)));
    format!(
        "{} by {} at {}{signed}: {}{}",
        past_tense(review.decision).to_lowercase(),
        code(&review.reviewer),
        code(&review.time),
        code(&one_line(&review.rationale)),
        ignored.unwrap_or_default()
    )
}

pub(super) fn write_decisions(document: &mut Document, decisions: &Decisions, redactions: &[Tombstone]) {
    document.section(
        "Approved claims that are retired or rejected",
        decision_lines(&decisions.retirements, MAX_LISTED),
    );
    document.section(
        "Incoming approvals",
        decision_lines(&decisions.approvals, if decisions.is_first { 0 } else { MAX_LISTED }),
    );
    document.section("Redacted, and erased from the history", redactions.iter().map(redaction_line));
}

pub(super) fn redaction_line(redaction: &Tombstone) -> String {
    format!("{}, by {}: {}", code(&redaction.label()), code(&redaction.reviewer), brief(&redaction.rationale))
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

pub fn claims_and_pages(claims: usize, pages: usize) -> String {
    match (claims, pages) {
        (_, 0) => count(claims, "claim"),
        (0, _) => count(pages, "page"),
        _ => format!("{} and {}", count(claims, "claim"), count(pages, "page")),
    }
}

pub(super) fn owner_lines(all: &OwnerGroups, missing: &OwnerGroups) -> Vec<String> {
    let lead = |owners| if missing.contains(owners) { "still needs the approval of" } else { "owned by" };
    all.iter().map(|owners| format!("{} {}", lead(owners), code(&owners.join(" or ")))).collect()
}

pub(super) fn page_line(page: &PageRecord) -> String {
    let state = if page.usable { "usable" } else { "withheld" };
    format!("{} {}, {}, {state}", page.id.short(), code(&page.path), page.status.name())
}

/// One page of the queue, with its position in it. Whoever is asked to approve it is shown all of it.
pub fn queue_page(details: &PageDetails, number: usize, total: usize) -> String {
    let mut document = Document::default();
    write_page(&mut document, details, &format!(" ({number} of {total})"), &details.text);
    document.into_text()
}

pub(super) fn write_page_briefly(document: &mut Document, details: &PageDetails) {
    write_page(document, details, "", &head(&details.text));
}

fn write_page(document: &mut Document, details: &PageDetails, position: &str, text: &str) {
    document.block(&format!("## Page {}{position}", details.page.id.short()));
    document.list(
        [page_line(&details.page)]
            .into_iter()
            .chain(owner_lines(&details.owners, &details.page.missing_owners))
            .chain(details.page.reviews.iter().map(event_line)),
    );
    document.block(&quote::fenced("markdown", text));
    let others =
        details.other_references.iter().map(|other| code(&serde_json::to_string(other).unwrap_or_default()));
    document.list(details.references.iter().map(reference_line).chain(others));
}

fn decision_lines(records: &[DecisionRecord], listed_at_most: usize) -> Vec<String> {
    let line = |DecisionRecord { text, page, event }: &DecisionRecord| {
        let subject =
            text.as_deref().or(page.as_deref()).map_or("An earlier version of a page".to_owned(), brief);
        format!("{} {subject}\n  {}", hex::short(event.review.claim.as_str()), event_line(event))
    };
    let (shown, rest) = records.split_at(records.len().min(listed_at_most));
    let reviewers =
        std::collections::BTreeSet::from_iter(rest.iter().map(|record| code(&record.event.review.reviewer)));
    let number = if shown.is_empty() {
        crate::message::quote::count(rest.len(), "decision")
    } else {
        format!("… and {} more", rest.len())
    };
    let by = listed(", by ", reviewers.into_iter());
    let more = (!rest.is_empty()).then(|| format!("{number}{by}. `--format json` lists each one."));
    shown.iter().map(line).chain(more).collect()
}

fn brief(text: &str) -> String {
    code(&shorten(&one_line(text), MAX_QUOTED_BYTES))
}
