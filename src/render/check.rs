//! What `check` found, in Markdown and as annotations for GitHub Actions.

use std::fmt::Write;

use super::claims::claim_lines;
use super::document::{Document, Markdown};
use super::notes::{listed, place};
use crate::api::check::{FailOn, Report, SectionFinding};
use crate::api::{Answer, Citation, ClaimRecord, OWN_SOURCE};
use crate::codec::hex;
use crate::extract::text::one_line;
use crate::knowledge::audit::Conflict;
use crate::message::quote::{self, code, count};

impl Markdown for Report {
    fn title(&self) -> String {
        let since = self.base.as_ref().map(|base| format!(" since {}", hex::short(base))).unwrap_or_default();
        format!("{}{since}", count(self.total, "finding"))
    }

    fn write(&self, document: &mut Document) {
        document.section("Stale claims", self.stale_claims.iter().map(claim_lines));
        let has_successor = |claim: &ClaimRecord| {
            claim.lineage.as_ref().is_some_and(|lineage| lineage.waiting_successor.is_some())
        };
        if self.stale_claims.iter().any(has_successor) {
            document.block(
                "One that has a successor is mended once a person approves that, with `git ctx review`.",
            );
        }
        if !self.stale_claims.iter().all(has_successor) {
            let which = self
                .base
                .as_ref()
                .map_or("--stale".to_owned(), |base| format!("--base {}", hex::short(base)));
            document.block(&format!(
                "`git ctx review` shows each with its diff. If all still hold, `git ctx claim reconfirm {which}` moves them to today's code."
            ));
        }
        let with_remedy = |section| {
            format!("{}\n  If it still holds: {}", section_line(section), code(&section_remedy(section, "")))
        };
        document.section("Stale sections", self.stale_sections.iter().map(with_remedy));
        document.section(
            "Broken",
            self.broken.iter().map(|broken| format!("{}: {}", code(&broken.path), code(&broken.reason))),
        );
        let other_side = |conflict: &Conflict| {
            let show =
                format!("git show {}", quote::shell(&format!("refs/ctx/knowledge:{}", conflict.kept_at)));
            let sections = listed(" at ", conflict.sections.iter().map(|section| code(section)));
            format!("{}{sections}: {} shows the other side", code(&conflict.path), code(&show))
        };
        document.section("Conflicts", self.conflicts.iter().map(other_side));
        if !self.conflicts.is_empty() {
            document.block("Settle each by writing what should stand: `page put` or `page edit`, `page cite` for a section, or `source update`.");
        }
        document
            .section("Claims that hold here, and not at the base", self.new_claims.iter().map(claim_lines));
        document.section(
            "Pending: their code was never in this history",
            self.pending_claims.iter().map(claim_lines).chain(self.pending_sections.iter().map(section_line)),
        );
    }
}

pub fn github(answer: &Answer<Report>) -> String {
    let (report, mut out) = (&answer.body, String::new());
    let level_of = |fails: bool| if fails { "error" } else { "warning" };
    let level = level_of(report.fail_on == FailOn::Any);
    let mut annotate = |level: &str, title: &str, anchor: Option<&Citation>, message: &str| {
        let _ = writeln!(out, "::{level} {}title={}::{}", location(anchor), property(title), data(message));
    };
    let about =
        |claim: &ClaimRecord| format!("{} ({} {})", one_line(&claim.text), claim.kind, claim.id.short());
    for claim in &report.stale_claims {
        let message =
            format!("{}\nIf it still holds: git ctx claim reconfirm {}", about(claim), claim.id.short());
        annotate(
            level_of(report.fail_on.covers(claim.tier)),
            "Stale claim",
            claim.anchors.iter().find(|anchor| anchor.freshness.is_stale()),
            &message,
        );
    }
    for section in &report.stale_sections {
        let message = format!(
            "The section {} of {} cites this code.\nIf it still holds: {}",
            section.section,
            section.page,
            section_remedy(section, "")
        );
        annotate(
            level,
            "Stale section",
            section.references.iter().find(|anchor| anchor.freshness.is_stale()),
            &message,
        );
    }
    report.broken.iter().for_each(|broken| {
        annotate(level, "Broken record", None, &format!("{}: {}", broken.path, broken.reason))
    });
    for conflict in &report.conflicts {
        annotate(
            level,
            "Conflict",
            None,
            &format!("{}: the other side is at {}", conflict.path, conflict.kept_at),
        );
    }
    report
        .new_claims
        .iter()
        .for_each(|claim| annotate("notice", "New claim", claim.anchors.first(), &about(claim)));
    answer
        .warnings
        .iter()
        .for_each(|warning| annotate("warning", warning.code.name(), None, &warning.message));
    out
}

pub(super) fn section_line(section: &SectionFinding) -> String {
    let stale = section.references.iter().filter(|reference| reference.freshness.is_stale());
    format!(
        "Section {} of {}{}",
        code(&section.section),
        code(&section.page),
        listed(" cites ", stale.map(place))
    )
}

/// `flags` start with a space.
pub(super) fn section_remedy(section: &SectionFinding, flags: &str) -> String {
    let guard = if section.page.starts_with('-') || section.section.starts_with('-') { " --" } else { "" };
    format!(
        "git ctx page cite --reconfirm{flags}{guard} {} {}",
        quote::shell(&section.page),
        quote::shell(&section.section)
    )
}

/// A place in another source is no file of the pull request.
fn location(anchor: Option<&Citation>) -> String {
    match anchor.filter(|anchor| anchor.source == OWN_SOURCE).map(|anchor| (anchor, &anchor.current)) {
        Some((_, Some(place))) => format!(
            "file={},line={},endLine={},",
            property(&place.path),
            place.start_line,
            place.end_line.max(1)
        ),
        Some((anchor, None)) => format!("file={},", property(&anchor.path)),
        None => String::new(),
    }
}

fn data(text: &str) -> String {
    quote::lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
