//! Renders claims and their reviews as Markdown for people.

use super::attached_knowledge::{head, kind_of, listed, places, reference_line, text_of};
use super::document::{Document, Markdown};
use super::reviews::{claims_and_pages, event_line, owner_lines, page_line, past_tense, write_page_briefly};
use super::verdicts::{assertion, reasons};
use crate::api::claim_edits::{SupportingLines, WrittenClaim};
use crate::api::claims::{ClaimDetails, Claims};
use crate::api::queue::Queue;
use crate::api::reconfirm::Reconfirmed;
use crate::api::review::Decided;
use crate::api::{CheckedReview, ClaimRecord, ClaimStatus, GateResult, Verdict};
use crate::codec::hex;
use crate::extract::file_kind::language_name;
use crate::extract::text::one_line;
use crate::knowledge::related_claims::{RelatedClaim, Relation};
use crate::message::quote::{self, code, count};

const MAX_BRIEF_LINES: usize = 20;
const MAX_BRIEF_RELATED: usize = 2;

impl Markdown for Claims {
    fn title(&self) -> String {
        count(self.page.total, "claim")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.claims.iter().map(claim_lines));
        if self.superseded > 0 {
            document.block(&format!("`--filter all` adds {}.", count(self.superseded, "superseded claim")));
        }
    }
}

impl Markdown for WrittenClaim {
    fn title(&self) -> String {
        format!("Claim {}", self.claim.id.short())
    }

    fn write(&self, document: &mut Document) {
        let asserts = assertion(&self.claim).map(|asserts| format!("\n  {asserts}")).unwrap_or_default();
        document.list([format!("{}{asserts}{}", claim_lines(&self.claim), reasons(&self.claim))]);
        for SupportingLines { anchor, whole, lines } in &self.rests_on {
            let numbered: String =
                lines.iter().map(|line| format!("{:>4} {}\n", line.line, line.text)).collect();
            document.block(&match whole {
                true => format!(
                    "The claim depends on all of {}, so most edits there will flag it for a recheck.",
                    code(anchor)
                ),
                false => format!(
                    "The claim depends on these lines of {}:\n{}",
                    code(anchor),
                    quote::fenced("text", &head(&numbered))
                ),
            });
        }
        if let Some(file) = &self.file {
            document.block(&format!("It is proposed in {}. Commit that file with your change.", code(file)));
        } else if !self.rests_on.is_empty() {
            document.block(&format!(
                "To choose the lines yourself: `git ctx claim edit {} --quote TEXT`.",
                self.claim.id.short()
            ));
        }
        write_related(document, &self.related);
    }
}

impl Markdown for Reconfirmed {
    fn title(&self) -> String {
        format!("Reconfirmed {}", count(self.claims.len(), "claim"))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.claims.iter().map(claim_lines));
        document.section(
            "Still stale: no clear new location was found for their code",
            self.unplaced.iter().map(claim_lines),
        );
    }
}

impl Markdown for Decided {
    fn title(&self) -> String {
        format!("{} {}", past_tense(self.decision), claims_and_pages(self.claims.len(), self.pages.len()))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.claims.iter().map(claim_lines).chain(self.pages.iter().map(page_line)));
    }
}

impl Markdown for ClaimDetails {
    fn title(&self) -> String {
        format!("Claim {}", self.claim.id.as_str())
    }

    fn write(&self, document: &mut Document) {
        write_details(document, self, false);
    }
}

impl Markdown for Queue {
    fn title(&self) -> String {
        format!("{} to review", claims_and_pages(self.page.total, self.pages.len()))
    }

    fn write(&self, document: &mut Document) {
        for details in &self.queue {
            document.block(&format!("## Claim {}", details.claim.id.short()));
            write_details(document, details, true);
        }
        self.pages.iter().for_each(|page| write_page_briefly(document, page));
        likely_note(self).into_iter().for_each(|note| document.block(&note));
        if !self.queue.is_empty() || !self.pages.is_empty() {
            document.block("In a terminal, `git ctx review` steps through these. Elsewhere, use `git ctx review approve ID -m WHY --reviewer NAME`.");
        }
    }
}

/// Counts the claims that the queue leaves out.
pub fn likely_note(queue: &Queue) -> Option<String> {
    let claims = count(queue.likely, "claim");
    (queue.likely > 0).then(|| {
        format!("Omitted as likely still true: {claims} whose code was edited. `--all` includes them.")
    })
}

/// One claim of the queue, with its position in it.
pub fn queue_item(details: &ClaimDetails, number: usize, total: usize) -> String {
    let mut document = Document::default();
    document.block(&format!("## Claim {} ({number} of {total})", details.claim.id.short()));
    write_details(&mut document, details, true);
    document.into_text()
}

pub fn claim_lines(claim: &ClaimRecord) -> String {
    format!("{} {}\n  {}{}", claim.id.short(), text_of(claim), state(claim), places("; on ", claim))
        + &earlier_rejection(claim)
}

fn earlier_rejection(claim: &ClaimRecord) -> String {
    let line = |event: &CheckedReview| {
        format!("\n  - a claim with the same text, {}, was {}", event.review.claim.short(), event_line(event))
    };
    claim.earlier_rejection.as_deref().map(line).unwrap_or_default()
}

fn state(claim: &ClaimRecord) -> String {
    let lineage = claim.lineage.as_ref();
    let successor =
        lineage.and_then(|lineage| lineage.superseded_by.as_ref()).map(|id| format!(" by {}", id.short()));
    let waiting = lineage.and_then(|lineage| lineage.waiting_successor.as_ref());
    let verdict = match (claim.gate_result, claim.verdict) {
        (GateResult::Withheld, _) => "withheld",
        (GateResult::AwaitsReview, Verdict::Violated) => "violated, withheld until approved",
        (GateResult::AwaitsReview, Verdict::Recheck) => "needs a recheck, withheld until approved",
        (GateResult::AwaitsReview, _) => "withheld until approved",
        (GateResult::Cleared, Verdict::Likely) if claim.usable => "usable, likely still true",
        (GateResult::Cleared, _) if claim.usable => "usable",
        (GateResult::Cleared, Verdict::Violated) => "violated",
        (GateResult::Cleared, Verdict::Recheck) => "needs a recheck",
        (GateResult::Cleared, _) => "stale",
    };
    format!(
        "{} (tier {}, {}), {}{}, {verdict}{}",
        kind_of(claim),
        claim.tier,
        claim.origin.name(),
        claim.status.name(),
        successor.filter(|_| claim.status == ClaimStatus::Superseded).unwrap_or_default(),
        waiting.map(|id| format!(", successor {} awaits approval", id.short())).unwrap_or_default()
    )
}

/// If `is_brief`, the lines in the reasons for a recheck replace a long diff.
fn write_details(document: &mut Document, details: &ClaimDetails, is_brief: bool) {
    let claim = &details.claim;
    document.block(&quote::fenced("text", &claim.text));
    let mut facts = vec![state(claim) + &earlier_rejection(claim) + &reasons(claim)];
    let predecessor = claim.lineage.as_ref().and_then(|lineage| lineage.supersedes.as_ref());
    let before = details.previous_text.as_ref().map(|text| format!(", which says {}", code(&one_line(text))));
    facts.extend(predecessor.map(|id| format!("supersedes {}{}", id.short(), before.unwrap_or_default())));
    let missing = if claim.quote_found == Some(true) { "" } else { ", which is in none of its anchors" };
    facts.extend(claim.quote.iter().map(|quote| format!("quotes {}{missing}", code(&one_line(quote)))));
    let emptiness = |glob| if claim.unmatched_paths.contains(glob) { ", which matches no file" } else { "" };
    facts.extend(claim.paths.iter().map(|glob| {
        format!(
            "applies to {}{}{}",
            code(glob),
            super::attached_knowledge::source_of_paths(claim),
            emptiness(glob)
        )
    }));
    let excused =
        details.known_exceptions.iter().map(|found| code(&format!("{}:{}", found.path, found.line)));
    facts.extend(assertion(claim).map(|asserts| asserts + &listed(", at ", excused)));
    // `redact` takes a review by its id.
    let with_id =
        |event: &CheckedReview| format!("{} (review {})", event_line(event), hex::short(&event.review.id));
    facts.extend(
        details.reviews.iter().map(|event| if is_brief { event_line(event) } else { with_id(event) }),
    );
    facts.extend(owner_lines(&details.owners, &claim.missing_owners));
    facts.extend(details.broken_reviews.iter().map(|broken| {
        format!("withheld because {} is broken: {}", code(&broken.path), code(&broken.reason))
    }));
    document.list(facts);

    for diff in &details.previous_diffs {
        document.block(&format!(
            "Code changes since its previous version:\n{}",
            quote::fenced("diff", &head(diff))
        ));
    }
    let has_shown_lines = claim.doubts.iter().any(|doubt| !doubt.diff.is_empty());
    for (anchor, exhibit) in claim.anchors.iter().zip(&details.evidence) {
        let shown = match (&exhibit.diff, &exhibit.text) {
            (Some(diff), _) if is_brief && has_shown_lines && diff.lines().count() > MAX_BRIEF_LINES => {
                Some(format!("`git ctx claim show {}` has the whole diff.", claim.id.short()))
            }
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
    write_related(
        document,
        &details.related[..details.related.len().min(if is_brief { MAX_BRIEF_RELATED } else { usize::MAX })],
    );
}

fn write_related(document: &mut Document, related: &[RelatedClaim]) {
    let kinds = [(Relation::Contradict, "It may contradict:"), (Relation::Repeat, "It may repeat:")];
    for (relation, lead) in
        kinds.into_iter().filter(|(relation, _)| related.iter().any(|other| other.may == *relation))
    {
        document.block(lead);
        document.list(
            related.iter().filter(|other| other.may == relation).map(|other| claim_lines(&other.claim)),
        );
    }
}
