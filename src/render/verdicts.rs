//! Renders why a claim or a section is doubtful, and the commands that fix it.

use crate::api::findings::SectionFinding;
use crate::api::{AnchorRecord, ClaimRecord, ClaimStatus, GateResult, Verdict};
use crate::knowledge::format::{AssertionTarget, REVIEWED_TIER};
use crate::knowledge::freshness::Freshness;
use crate::knowledge::verdict::{Cause, Doubt};
use crate::message::quote::{self, code, count};

/// The maximum number of violating lines, and of reasons for a recheck, that are shown for one claim.
const MAX_SHOWN: usize = 5;

/// The violating lines, and each reason for a recheck with its diff. Each starts on a new line within a list item.
pub(super) fn reasons(claim: &ClaimRecord) -> String {
    violations(claim) + &doubts(&claim.doubts)
}

pub(super) fn violations(claim: &ClaimRecord) -> String {
    let shown = claim.violations.iter().take(MAX_SHOWN);
    let lines = shown.map(|found| {
        format!("\n  - {} {}: {}", location(&found.path, Some(found.line)), found.reason, code(&found.text))
    });
    lines.chain(more(claim.violation_count, "line")).collect()
}

pub(super) fn doubts(doubts: &[Doubt]) -> String {
    let with_diff = |doubt: &Doubt| {
        let diff = Some(&doubt.diff)
            .filter(|diff| !diff.is_empty())
            .map(|diff| format!("\n{}", quote::fenced("diff", diff)));
        format!("\n  - {}{}", doubt_line(doubt), diff.unwrap_or_default().replace('\n', "\n    "))
    };
    doubts.iter().take(MAX_SHOWN).map(with_diff).chain(more(doubts.len(), "reason")).collect()
}

pub(super) fn doubt_line(doubt: &Doubt) -> String {
    match doubt.line {
        Some(_) => format!("{}: {}", location(&doubt.path, doubt.line), doubt.reason),
        None => doubt.reason.clone(),
    }
}

/// The claim's assertion, written as the flags that create it.
pub fn assertion(claim: &ClaimRecord) -> Option<String> {
    let assertion = claim.assertion.as_ref()?;
    let flags = assertion.rules.lists().into_iter().flat_map(|(name, list)| {
        list.iter().map(move |value| {
            let value =
                match AssertionTarget::parse(value).filter(|_| ["must_call", "never_use"].contains(&name)) {
                    Some(AssertionTarget::Symbol(plain) | AssertionTarget::Paths(plain)) => plain,
                    _ => value,
                };
            code(&format!("--{} {}", name.replace('_', "-"), quote::shell(value)))
        })
    });
    let exceptions = Some(assertion.known_exceptions).filter(|&known| known > 0);
    let exceptions = exceptions.map(|known| format!(", with {}", count(known, "known exception")));
    Some(format!("asserts {}{}", Vec::from_iter(flags).join(", "), exceptions.unwrap_or_default()))
}

/// Each command that may fix the claim, with a label that says when to use it. `flags` start with a space.
pub(super) fn remedies(claim: &ClaimRecord, flags: &str) -> Vec<(&'static str, String)> {
    let (id, has) = (claim.id.short(), |cause| claim.doubts.iter().any(|doubt| doubt.cause == cause));
    let successor = claim.lineage.as_ref().and_then(|lineage| lineage.waiting_successor.as_ref());
    // Otherwise the successor would wait for approval, and the claim would stay as it is.
    let needs_approval = claim.tier >= REVIEWED_TIER
        || claim.status == ClaimStatus::Approved
        || claim.gate_result != GateResult::Cleared;
    let approval = if needs_approval { " --approve -m WHY" } else { "" };
    let is_lost = |anchor: &AnchorRecord| anchor.freshness == Freshness::Gone && anchor.followed_to.is_none();
    let mut remedies =
        Vec::from_iter(claim.text.is_empty().then(|| ("to read", format!("git ctx claim show {id}{flags}"))));
    if let Some(successor) = successor {
        remedies.push(("to approve", format!("git ctx review approve {} -m WHY{flags}", successor.short())));
    } else if claim.verdict == Verdict::Violated || has(Cause::Inferred) {
        remedies.push(("to allow", format!("git ctx claim edit {id} --allow-existing{flags}")));
    } else if claim.anchors.iter().any(is_lost) {
        remedies.push(("if moved", format!("git ctx claim reconfirm {id} --on SYMBOL{approval}{flags}")));
    } else if claim.can_be_reconfirmed {
        remedies.push(("still true", format!("git ctx claim reconfirm {id}{approval}{flags}")));
    } else if claim.freshness != Freshness::Unknown {
        let part = if claim.assertion.is_some() && claim.unmatched_paths.is_empty() {
            "--no-assertion"
        } else {
            "--paths GLOB"
        };
        remedies.push(("to change", format!("git ctx claim edit {id} {part}{flags}")));
    }
    remedies.push(("to retire", format!("git ctx claim retire {id} -m WHY")));
    remedies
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

/// Such as "2 claims and 1 section". Empty if both are none.
pub(super) fn claims_and_sections(claims: usize, sections: usize) -> String {
    let kinds = [(claims, "claim"), (sections, "section")].into_iter().filter(|(number, _)| *number > 0);
    Vec::from_iter(kinds.map(|(number, noun)| count(number, noun))).join(" and ")
}

fn location(path: &str, line: Option<u32>) -> String {
    code(&format!("{path}{}", line.map(|line| format!(":{line}")).unwrap_or_default()))
}

fn more(total: usize, noun: &str) -> Option<String> {
    (total > MAX_SHOWN).then(|| format!("\n  - … and {} more", count(total - MAX_SHOWN, noun)))
}
