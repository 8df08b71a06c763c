//! Renders the findings of `check` as Markdown.

use super::attached_knowledge::{listed, place};
use super::claims::claim_lines;
use super::document::{Document, Markdown};
use super::reviews::event_line;
use super::verdicts::{doubts, reasons, remedies, section_remedy};
use crate::api::check::Report;
use crate::api::findings::{RetiredClaim, SectionFinding};
use crate::api::{AnchorRecord, ClaimRecord, Verdict};
use crate::codec::hex;
use crate::knowledge::findings::Conflict;
use crate::message::quote::{self, code, count};

impl Markdown for Report {
    fn title(&self) -> String {
        let since = self.base.as_ref().map(|base| format!(" since {}", hex::short(base))).unwrap_or_default();
        let alarms =
            self.verdicts.violated + self.verdicts.recheck + self.broken.len() + self.conflicts.len();
        format!("{}{since}", count(alarms + self.likely_failures, "finding"))
    }

    fn write(&self, document: &mut Document) {
        let with_remedy = |claim: &ClaimRecord| {
            let (when, command) = remedies(claim, "").swap_remove(0);
            format!("{}{}\n  - {when}: {}", claim_lines(claim), reasons(claim), code(&command))
        };
        for (verdict, heading) in [(Verdict::Violated, "Violated"), (Verdict::Recheck, "Claims to recheck")] {
            document.section(
                heading,
                self.claims_to_recheck.iter().filter(|claim| claim.verdict == verdict).map(with_remedy),
            );
        }
        let with_remedy = |section: &SectionFinding| {
            format!(
                "{}{}\n  - still true: {}",
                section_line(section),
                doubts(&section.doubts),
                code(&section_remedy(section, ""))
            )
        };
        document.section("Sections to recheck", self.sections_to_recheck.iter().map(with_remedy));

        let (edited_claims, edited_sections) = failing_though_likely(self);
        let edited = edited_claims
            .iter()
            .copied()
            .map(claim_lines)
            .chain(edited_sections.into_iter().map(with_remedy));
        document.section("Stale, and likely still true; `--fail-on recheck` lets these pass", edited);
        unlisted(self).into_iter().for_each(|rest| document.block(&rest));
        if self.claims_to_recheck.iter().chain(edited_claims).any(|claim| claim.can_be_reconfirmed) {
            let which = self
                .base
                .as_ref()
                .map_or("--stale".to_owned(), |base| format!("--base {}", hex::short(base)));
            document.block(&format!(
                "`git ctx review` steps through the claims to recheck. If all still hold, `git ctx claim reconfirm {which} --approve -m WHY` re-anchors and approves them."
            ));
        }
        document.section(
            "Broken",
            self.broken.iter().map(|broken| format!("{}: {}", code(&broken.path), code(&broken.reason))),
        );
        let other_side = |conflict: &Conflict| {
            let show =
                format!("git show {}", quote::shell(&format!("refs/ctx/knowledge:{}", conflict.kept_at)));
            let sections = listed(" at ", conflict.sections.iter().map(|section| code(section)));
            format!("{}{sections}: {} shows the other version", code(&conflict.path), code(&show))
        };
        document.section("Conflicts", self.conflicts.iter().map(other_side));
        if !self.conflicts.is_empty() {
            document.block("To resolve a conflict, write the version that you want to keep: use `page put` or `page edit` for a page, `page cite` for a section, or `source update` for a source.");
        }
        let retired = |RetiredClaim { claim, review }: &RetiredClaim| {
            format!("{}\n  - {}", claim_lines(claim), event_line(review))
        };
        document.section(
            "Approved claims that were retired or rejected",
            self.retired_claims.iter().map(retired),
        );
        document.section(
            "Proposals; `git ctx import --proposals` imports them",
            self.proposals.iter().map(claim_lines),
        );
        document.section(
            "Claims that hold at this commit, but not at the base",
            self.new_claims.iter().map(claim_lines),
        );
        document.section(
            "Pending: their code was never in this history",
            self.pending_claims.iter().map(claim_lines).chain(self.pending_sections.iter().map(section_line)),
        );
    }
}

/// The claims and sections that are stale but not doubtful, and still fail the check.
pub(super) fn failing_though_likely(report: &Report) -> (Vec<&ClaimRecord>, Vec<&SectionFinding>) {
    let fails = |verdict: Verdict, freshness, tier| {
        !verdict.is_doubtful() && report.fail_on.covers(verdict, freshness, tier)
    };
    (
        report
            .stale_claims
            .iter()
            .filter(|claim| fails(claim.verdict, claim.freshness, Some(claim.tier)))
            .collect(),
        report
            .stale_sections
            .iter()
            .filter(|section| fails(section.verdict, section.freshness, None))
            .collect(),
    )
}

/// A sentence that counts the remaining stale claims and sections.
pub(super) fn unlisted(report: &Report) -> Option<String> {
    let (claims, sections) = failing_though_likely(report);
    let rest = report.verdicts.likely + report.verdicts.holds - claims.len() - sections.len();
    (rest > 0).then(|| {
        format!("Claims and sections whose code was edited, and that are likely still true: {rest}.")
    })
}

pub(super) fn section_line(section: &SectionFinding) -> String {
    let is_shown =
        |reference: &&AnchorRecord| reference.freshness.is_stale() || !section.freshness.is_stale();
    format!(
        "Section {} of {}{}",
        code(&section.section),
        code(&section.page),
        listed(" cites ", section.references.iter().filter(is_shown).map(place))
    )
}
