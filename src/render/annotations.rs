//! Renders the findings of `check` as annotations on lines of code, for GitHub Actions and for [`super::sarif`].

use std::fmt::Write;

use super::verdicts::{remedies, section_remedy};
use crate::api::check::{FailOn, Report};
use crate::api::findings::{RetiredClaim, SectionFinding};
use crate::api::{AnchorRecord, Answer, ClaimRecord, OWN_SOURCE, Verdict};
use crate::extract::text::one_line;
use crate::knowledge::verdict::Doubt;
use crate::message::quote;

pub(super) struct Annotation {
    pub kind: Kind,
    pub level: Level,
    pub location: Option<Location>,
    pub message: String,
    /// The same for the same finding in every run.
    pub identity: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Violated,
    ClaimToRecheck,
    SectionToRecheck,
    StaleClaim,
    StaleSection,
    Broken,
    Conflict,
    RetiredClaim,
    Proposal,
    NewClaim,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Default)]
pub(super) struct Location {
    pub path: String,
    /// The first and the last. `None` for a file that is gone.
    pub lines: Option<(u32, u32)>,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Violated => "Violated claim",
            Self::ClaimToRecheck => "Claim to recheck",
            Self::SectionToRecheck => "Section to recheck",
            Self::StaleClaim => "Stale claim",
            Self::StaleSection => "Stale section",
            Self::Broken => "Broken record",
            Self::Conflict => "Conflict",
            Self::RetiredClaim => "Retired or rejected claim",
            Self::Proposal => "Proposed claim",
            Self::NewClaim => "New claim",
        }
    }
}

pub fn github(answer: &Answer<Report>) -> String {
    let mut out = String::new();
    for Annotation { kind, level, location, message, .. } in annotations(&answer.body) {
        let level = match level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "notice",
        };
        let location = location.map(|Location { path, lines }| {
            let lines = lines.map(|(start, end)| format!("line={start},endLine={end},"));
            format!("file={},{}", property(&path), lines.unwrap_or_default())
        });
        let _ = writeln!(
            out,
            "::{level} {}title={}::{}",
            location.unwrap_or_default(),
            kind.title(),
            data(&message)
        );
    }
    if let Some(rest) = super::check::unlisted(&answer.body) {
        let _ = writeln!(out, "::notice title=Edited code::{}", data(&rest));
    }
    for warning in &answer.warnings {
        let _ = writeln!(out, "::warning title={}::{}", warning.code.name(), data(&warning.message));
    }
    out
}

/// Stale knowledge that is not doubtful is omitted, unless it fails the check.
pub(super) fn annotations(report: &Report) -> Vec<Annotation> {
    let (edited_claims, edited_sections) = super::check::failing_though_likely(report);
    let claims = report.claims_to_recheck.iter().chain(edited_claims);
    let mut all: Vec<Annotation> = claims.flat_map(|claim| of_claim(claim, report)).collect();
    all.extend(
        report.sections_to_recheck.iter().chain(edited_sections).map(|section| of_section(section, report)),
    );

    let of_record = |kind, fails, path: &str, what: String| Annotation {
        kind,
        level: level(fails),
        location: None,
        message: format!("{path}: {what}"),
        identity: path.to_owned(),
    };
    let fails = [FailOn::Any, FailOn::Recheck].contains(&report.fail_on);
    all.extend(
        report
            .broken
            .iter()
            .map(|broken| of_record(Kind::Broken, fails, &broken.path, broken.reason.clone())),
    );
    all.extend(report.conflicts.iter().map(|conflict| {
        let what = format!("the other version is at {}", conflict.kept_at);
        of_record(Kind::Conflict, report.fail_on == FailOn::Any, &conflict.path, what)
    }));
    let notice = |kind, level, claim: &ClaimRecord, more: String| Annotation {
        kind,
        level,
        location: location(&claim.anchors, None),
        message: about(claim) + &more,
        identity: claim.id.as_str().to_owned(),
    };
    all.extend(report.retired_claims.iter().map(|RetiredClaim { claim, review }| {
        let (status, review) = (claim.status.name(), &review.review);
        let by = format!(
            "\nIt was approved, and then {status} by {}: {}",
            review.reviewer,
            one_line(&review.rationale)
        );
        notice(Kind::RetiredClaim, Level::Warning, claim, by)
    }));
    all.extend(
        report.proposals.iter().map(|claim| notice(Kind::Proposal, Level::Note, claim, String::new())),
    );
    all.extend(
        report.new_claims.iter().map(|claim| notice(Kind::NewClaim, Level::Note, claim, String::new())),
    );
    all
}

/// One for each offending line, or else one for the claim.
fn of_claim(claim: &ClaimRecord, report: &Report) -> Vec<Annotation> {
    let level = level(report.fail_on.covers(claim.verdict, claim.freshness, Some(claim.tier)));
    let remedy = remedies(claim, "").swap_remove(0);
    let lead = if remedy.0 == "still true" { "If it still holds" } else { "Or" };
    let message = |why: String| format!("{}{why}\n{lead}: {}", about(claim), remedy.1);
    let violations = claim.violations.iter().map(|found| Annotation {
        kind: Kind::Violated,
        level,
        location: claim
            .is_in_own_source
            .then(|| Location { path: found.path.clone(), lines: Some((found.line, found.line)) }),
        message: message(format!("\n{}:{} {}: {}", found.path, found.line, found.reason, found.text)),
        identity: format!("{} {} {}", claim.id.as_str(), found.path, found.text),
    });
    let own = (claim.verdict != Verdict::Violated).then(|| Annotation {
        kind: if claim.verdict.is_doubtful() { Kind::ClaimToRecheck } else { Kind::StaleClaim },
        level,
        location: location(&claim.anchors, claim.doubts.first().filter(|_| claim.is_in_own_source)),
        message: message(explained(claim.doubts.first())),
        identity: claim.id.as_str().to_owned(),
    });
    violations.chain(own).collect()
}

fn of_section(section: &SectionFinding, report: &Report) -> Annotation {
    let doubt = section.doubts.first();
    let is_own = section.references.iter().all(|reference| reference.source == OWN_SOURCE);
    Annotation {
        kind: if section.verdict.is_doubtful() { Kind::SectionToRecheck } else { Kind::StaleSection },
        level: level(report.fail_on.covers(section.verdict, section.freshness, None)),
        location: location(&section.references, doubt.filter(|_| is_own)),
        message: format!(
            "The section {} of {} cites this code.{}\nIf it still holds: {}",
            section.section,
            section.page,
            explained(doubt),
            section_remedy(section, "")
        ),
        identity: format!("{}#{}", section.page, section.section),
    }
}

fn level(fails: bool) -> Level {
    if fails { Level::Error } else { Level::Warning }
}

fn about(claim: &ClaimRecord) -> String {
    format!("{} ({} {})", one_line(&claim.text), claim.kind, claim.id.short())
}

fn explained(doubt: Option<&Doubt>) -> String {
    doubt
        .map(|doubt| format!("\nWhy: {}\n{}", doubt.reason, doubt.diff).trim_end().to_owned())
        .unwrap_or_default()
}

/// The line that caused the recheck, or else the worst anchor. Locations in other sources are not in the pull request.
fn location(anchors: &[AnchorRecord], doubt: Option<&Doubt>) -> Option<Location> {
    if let Some((doubt, line)) = doubt.and_then(|doubt| Some((doubt, doubt.line?))) {
        return Some(Location { path: doubt.path.clone(), lines: Some((line, line)) });
    }
    let anchor = anchors.iter().find(|anchor| anchor.freshness.is_stale()).or(anchors.first());
    let anchor = anchor.filter(|anchor| anchor.source == OWN_SOURCE)?;
    Some(match anchor.place() {
        Some(place) => Location {
            path: place.path.clone(),
            lines: Some((place.start_line.max(1), place.end_line.max(1))),
        },
        None => Location { path: anchor.path.clone(), lines: None },
    })
}

fn data(text: &str) -> String {
    quote::lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
