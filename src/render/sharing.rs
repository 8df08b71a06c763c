//! What `sync`, `init` and the hook say.

use super::check::{section_line, section_remedy};
use super::document::{Document, Markdown};
use super::notes::{kind_of, places, text_of};
use crate::api::ClaimRecord;
use crate::api::hook::{HookFile, Outcome, StaleRef, Verdict};
use crate::api::sharing::{Direction, Initialized, Synced};
use crate::codec::hex;
use crate::knowledge::freshness::Freshness;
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
        document.section(
            "Conflicts: both sides are kept, and `git ctx check` says how to choose",
            self.conflicts.iter().map(|path| code(path)),
        );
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
            self.created.then(|| "Began `refs/ctx/knowledge`, since there was none. `git ctx claim add` fills it.".to_owned()),
            self.tracked.then(|| format!("`git fetch` tracks the knowledge of {remote}. `git ctx sync` merges it, and shares yours.")),
            self.remote.is_none().then(|| "There is no remote to share knowledge through.".to_owned()),
        ];
        document.list(lines.into_iter().flatten());
    }
}

pub fn hook_file(file: &HookFile) -> String {
    let path = quote::line(&file.path);
    let note = file.note.as_ref().map(|note| format!(" {note}")).unwrap_or_default();
    match file.outcome {
        Outcome::Installed => format!("Installed the hook in {path}.{note}\n"),
        Outcome::Removed => format!("Removed the hook from {path}.{note}\n"),
        Outcome::Manual => format!("Left {path} alone.{note}\n\n    {}\n", file.line),
        Outcome::Unchanged => format!("Nothing to change in {path}.{note}\n"),
    }
}

/// Nothing at all if all is well.
pub fn verdict(verdict: &Verdict) -> String {
    let mut lines: Vec<String> = verdict.refs.iter().flat_map(stale_lines).collect();
    if let Some(synced) = &verdict.synced {
        let Synced { remote, sent, received, conflicts, .. } = &synced.body;
        lines.push(format!("git ctx: sent {sent} to {}, and received {received}.", quote::line(remote)));
        lines.extend(synced.warnings.iter().map(|warning| format!("git ctx: {}", warning.message)));
        lines.extend((!conflicts.is_empty()).then(|| {
            format!("git ctx: {} to settle; see `git ctx check`.", count(conflicts.len(), "conflict"))
        }));
    }
    let lead = if verdict.blocked { "" } else { "your code goes ahead, but " };
    lines.extend(
        verdict.sync_error.iter().map(|error| format!("git ctx: {lead}{}", quote::line(&error.to_string()))),
    );
    if !verdict.unsent.is_empty() && verdict.sync_error.is_none() {
        lines.push(format!("git ctx: not shared yet: {}. Run `git ctx sync`.", verdict.unsent));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn stale_lines(stale: &StaleRef) -> Vec<String> {
    let at = if stale.is_head { String::new() } else { format!(" --at {}", hex::short(&stale.commit)) };
    let kinds = [(stale.stale_claims.len(), "claim"), (stale.stale_sections.len(), "section")];
    let what: Vec<String> =
        kinds.iter().filter(|(number, _)| *number > 0).map(|&(number, noun)| count(number, noun)).collect();
    let mut lines = vec![format!(
        "git ctx: pushing {} makes {} stale:",
        quote::line(stale.name.trim_start_matches("refs/heads/")),
        what.join(" and ")
    )];
    let of_claim = |claim: &ClaimRecord| {
        let (id, text) = (
            claim.id.short(),
            if claim.text.is_empty() { "A withheld claim".to_owned() } else { text_of(claim) },
        );
        let keep = match claim.lineage.as_ref().and_then(|lineage| lineage.waiting_successor.as_ref()) {
            Some(heir) => format!("to approve:  git ctx review approve {} -m WHY{at}", heir.short()),
            None => format!("still true:  git ctx claim reconfirm {id}{at}"),
        };
        let is_gone = claim.anchors.iter().any(|anchor| anchor.freshness == Freshness::Gone);
        let moved = if is_gone {
            format!("\n    elsewhere:   git ctx claim reconfirm {id} --on SYMBOL{at}")
        } else {
            String::new()
        };
        format!(
            "- {text} ({} {id}){}\n    {keep}{moved}\n    no longer:   git ctx claim retire {id} -m WHY",
            kind_of(claim),
            places(" on ", claim)
        )
    };
    let of_section =
        |section| format!("- {}\n    still true:  {}", section_line(section), section_remedy(section, &at));
    lines.extend(
        stale
            .stale_claims
            .iter()
            .map(of_claim)
            .chain(stale.stale_sections.iter().map(of_section))
            .take(MAX_LISTED),
    );
    if stale.stale_claims.len() + stale.stale_sections.len() > MAX_LISTED {
        let base =
            stale.base.as_ref().map(|base| format!(" --base {}", hex::short(base))).unwrap_or_default();
        lines.push(format!("- … `git ctx check{base}{at}` lists all, and `git ctx review{base}{at}` steps through the claims."));
    }
    lines
}
