//! Renders the output of `sync`, `init` and the pre-push hook.

use super::attached_knowledge::{kind_of, listed, places, text_of};
use super::check::section_line;
use super::document::{Document, Markdown};
use super::reviews::{past_tense, redaction_line, write_decisions};
use super::verdicts::{claims_and_sections, doubts, reasons, remedies, section_remedy};
use crate::api::findings::SectionFinding;
use crate::api::hook::{HookFile, Outcome, Report, StaleRef};
use crate::api::sharing::{Direction, Initialized, Synced};
use crate::api::{ClaimRecord, Verdict};
use crate::codec::hex;
use crate::message::quote::{self, code, count};

/// More would push the first ones off the screen.
const MAX_LISTED: usize = 10;

impl Markdown for Synced {
    fn title(&self) -> String {
        format!("{} with {}", if self.dry_run { "Dry run of a sync" } else { "Synced" }, code(&self.remote))
    }

    fn write(&self, document: &mut Document) {
        let [received, sent] =
            if self.dry_run { ["Would receive", "Would send"] } else { ["Received", "Sent"] };
        let lines = [(received, self.received, Direction::Push), (sent, self.sent, Direction::Pull)];
        document.list(
            lines
                .into_iter()
                .filter(|(.., without)| self.direction != *without)
                .map(|(verb, counts, _)| format!("{verb} {counts}.")),
        );
        if self.forced {
            let verb = if self.dry_run { "would be" } else { "was" };
            document.block(&format!(
                "The push {verb} forced, to remove redacted text from the remote's history."
            ));
        }
        document.section(
            "Conflicts: both versions are kept, and `git ctx check` shows how to resolve them",
            self.conflicts.iter().map(|path| code(path)),
        );
        write_decisions(document, &self.decisions, &self.redactions);
    }
}

impl Markdown for Initialized {
    fn title(&self) -> String {
        "Set up".to_owned()
    }

    fn write(&self, document: &mut Document) {
        let remote = code(self.remote.as_deref().unwrap_or_default());
        let lines = [
            (!self.received.is_empty()).then(|| format!("Received {} from {remote}.", self.received)),
            self.created.then(|| "Created an empty knowledge base in `refs/ctx/knowledge`. Add a claim with `git ctx claim add`.".to_owned()),
            self.tracked.then(|| format!("`git fetch` tracks the knowledge of {remote}. `git ctx sync` merges it, and shares yours.")),
            self.remote.is_none().then(|| "There is no remote to share knowledge through.".to_owned()),
            (!self.policy_files.is_empty()).then(|| {
                let files = listed("Wrote ", self.policy_files.iter().map(|file| code(file)));
                format!("{files}. The review policy applies from the commit that has it, and `git ctx review` then shows what needs approval. On that commit, `git ctx check --base HEAD~` lists the earlier decisions that no longer count.")
            }),
            (!self.has_policy && self.policy_files.is_empty()).then(|| {
                "There is no review policy, so an agent's notes and pages are given to agents without review. `git ctx init --policy` adds one to `.ctx.yaml`, and `--signers` also requires signed decisions.".to_owned()
            }),
        ];
        document.list(lines.into_iter().flatten());
    }
}

pub fn hook_file(file: &HookFile) -> String {
    let path = quote::line(&file.path);
    let note = file.note.as_ref().map(|note| format!(" {note}")).unwrap_or_default();
    match file.outcome {
        Outcome::Installed => format!("Installed the pre-push hook in {path}.{note}\n"),
        Outcome::Removed => format!("Removed the pre-push hook from {path}.{note}\n"),
        Outcome::Manual => format!("Left {path} alone.{note}\n\n    {}\n", file.line),
        Outcome::Unchanged => format!("Nothing to change in {path}.{note}\n"),
    }
}

/// Empty if there is nothing to report.
pub fn hook_report(report: &Report) -> String {
    let mut lines: Vec<String> = report.refs.iter().flat_map(stale_lines).collect();
    if let Some(synced) = &report.synced {
        let Synced { remote, sent, received, conflicts, decisions, redactions, .. } = &synced.body;
        lines.push(format!("git ctx: sent {sent} to {}, and received {received}.", quote::line(remote)));
        lines.extend(
            decisions.retirements.iter().map(|record| &record.event).filter(|event| event.counts()).map(
                |event| {
                    let (review, verb) = (&event.review, past_tense(event.review.decision).to_lowercase());
                    format!(
                        "git ctx: the approved claim {} was {verb} by {}.",
                        review.claim.short(),
                        code(&review.reviewer)
                    )
                },
            ),
        );
        lines.extend(
            redactions.iter().map(|redaction| format!("git ctx: redacted {}", redaction_line(redaction))),
        );
        lines.extend(synced.warnings.iter().map(|warning| format!("git ctx: {}", warning.message)));
        lines.extend((!conflicts.is_empty()).then(|| {
            format!("git ctx: {} to resolve; see `git ctx check`.", count(conflicts.len(), "conflict"))
        }));
    }
    let lead = if report.blocked { "" } else { "the push of your code continues, but " };
    lines.extend(
        report.sync_error.iter().map(|error| format!("git ctx: {lead}{}", quote::line(&error.to_string()))),
    );
    if !report.unsent.is_empty() && report.sync_error.is_none() {
        lines.push(format!("git ctx: not shared yet: {}. Run `git ctx sync`.", report.unsent));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn stale_lines(found: &StaleRef) -> Vec<String> {
    let at = if found.is_head { String::new() } else { format!(" --at {}", hex::short(&found.commit)) };
    let pushing = format!("git ctx: pushing {}", quote::line(found.name.trim_start_matches("refs/heads/")));
    let violated = found.claims_to_recheck.iter().filter(|claim| claim.verdict == Verdict::Violated).count();
    let doubted =
        claims_and_sections(found.claims_to_recheck.len() - violated, found.sections_to_recheck.len());
    let effects = [
        (violated > 0).then(|| format!("violates {}", count(violated, "claim"))),
        (!doubted.is_empty()).then(|| format!("makes {doubted} doubtful")),
    ];
    let effects = Vec::from_iter(effects.into_iter().flatten()).join(", and ");
    let mut lines = Vec::from_iter((found.alarms() > 0).then(|| format!("{pushing} {effects}:")));

    let of_claim = |claim: &ClaimRecord| {
        let remedies = remedies(claim, &at)
            .into_iter()
            .map(|(when, command)| format!("\n    {:<13}{command}", format!("{when}:")));
        let about = format!("({} {}){}", kind_of(claim), claim.id.short(), places(" on ", claim));
        format!("- {} {about}{}{}", text_of(claim), reasons(claim), String::from_iter(remedies))
    };
    let of_section = |section: &SectionFinding| {
        format!(
            "- {}{}\n    still true:  {}",
            section_line(section),
            doubts(&section.doubts),
            section_remedy(section, &at)
        )
    };
    let claims = found.claims_to_recheck.iter().map(of_claim);
    lines.extend(claims.chain(found.sections_to_recheck.iter().map(of_section)).take(MAX_LISTED));
    if found.alarms() > MAX_LISTED {
        let base =
            found.base.as_ref().map(|base| format!(" --base {}", hex::short(base))).unwrap_or_default();
        lines.push(format!("- … `git ctx check{base}{at}` lists all, and `git ctx review{base}{at}` steps through the claims."));
    }

    let edited = claims_and_sections(
        found.stale_claims.iter().filter(|claim| !claim.verdict.is_doubtful()).count(),
        found.stale_sections.iter().filter(|section| !section.verdict.is_doubtful()).count(),
    );
    let also = if found.alarms() > 0 { "git ctx: it also" } else { &pushing };
    lines.extend(
        (!edited.is_empty()).then(|| format!("{also} edits the code of {edited}, likely still true.")),
    );
    lines
}
