//! `import`: adds knowledge from files, or from the proposals of a commit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::decisions::{Decisions, Files};
use super::page_reviews::after_writing;
use super::pages::malformed_warning;
use super::request::{Access, Operation};
use super::writing::{Authorship, Why, Writer, unchanged};
use super::{Answer, Reading};
use crate::codec::is_default;
use crate::git::{Move, Trees};
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::format::{Claim, ClaimId, Origin, REVIEWED_TIER, Redaction};
use crate::knowledge::import::{self, Remembered};
use crate::knowledge::policy::Policy;
use crate::knowledge::redacted::tombstone;
use crate::knowledge::{Bundle, Change};
use crate::message::error::Result;
use crate::message::quote::count;
use crate::message::warning::{Code, Warning};
use crate::sync::Counts;
use crate::sync::redaction::move_cleanly;

pub const MAX_INPUT_BYTES: usize = layout::MAX_FILE_BYTES;

/// Import proposals, an export, Markdown files, Cursor's .mdc rules, a Context workspace, or CodeDecay's memory.json
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Examples:\n  git ctx import ../wiki\n  git ctx import --proposals --dry-run")]
pub struct Import {
    /// The directory or file to import; - reads a memory.json from stdin
    #[arg(required_unless_present = "proposals")]
    pub path: Option<PathBuf>,
    /// The text of a `memory.json`, used instead of the path.
    #[arg(skip)]
    pub text: Option<String>,
    /// Import the claims in .ctx/proposals of the commit being read. They keep their origin, and importing does not
    /// approve them
    #[arg(long, conflicts_with_all = ["path", "origin"])]
    #[serde(default, skip_serializing_if = "is_default")]
    pub proposals: bool,
    /// Show what would be imported, without writing anything
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub dry_run: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub why: Why,
    #[command(flatten)]
    #[serde(flatten)]
    pub authorship: Authorship,
}

/// How `import` and `export` serialize [`Counts`] in JSON.
#[derive(Serialize)]
#[serde(remote = "Counts")]
pub(super) struct Written {
    claims: usize,
    reviews: usize,
    pages: usize,
    sources: usize,
    #[serde(skip_serializing_if = "is_default")]
    redactions: usize,
    #[serde(rename = "others")]
    other_files: usize,
}

#[derive(Default, Serialize)]
pub struct Imported {
    /// `proposals`, `export`, `markdown`, `rules`, `context-workspace` or `codedecay`.
    pub input: &'static str,
    pub dry_run: bool,
    #[serde(with = "Written")]
    pub written: Counts,
    pub claims: Vec<NewClaim>,
    /// The paths of the pages that are written.
    pub pages: Vec<String>,
    /// The pages and registrations that were overwritten. The knowledge ref's history keeps the earlier versions.
    pub replaced: Vec<String>,
    #[serde(flatten)]
    pub decisions: Decisions,
    pub redactions: Vec<Redaction>,
}

#[derive(Serialize)]
pub struct NewClaim {
    pub id: ClaimId,
    pub text: String,
    pub kind: String,
    pub tier: u8,
    pub origin: Origin,
    /// What its anchors cite, and its globs.
    pub about: Vec<String>,
}

impl super::Request for Import {
    fn access(&self) -> Access {
        Access::Write
    }
}

impl Operation for Import {
    type Response = Imported;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Imported>> {
        let (writer, policy) = (self.authorship.writer(reading), reading.policy()?);
        let mut import = self.read(reading, writer)?;
        let redacted = import.drop_redacted(&reading.bundle()?)?;
        let message =
            writer.message(&format!("Import knowledge ({})", import.kind), self.why.message.as_deref())?;
        let mut imported = Imported::default();
        let mut plan = |bundle: &Bundle| {
            let mut change = Change::new(&message);
            import.apply(bundle, &mut change)?;
            imported = Imported {
                input: import.kind,
                dry_run: self.dry_run,
                ..Imported::of(bundle, &change, policy.as_ref())?
            };
            Ok(change)
        };
        let (after, waiting_pages) = if self.dry_run {
            let bundle = reading.bundle()?;
            bundle.draft(plan(&bundle)?)?;
            (reading.clone(), None)
        } else {
            let (mut after, _) = reading.write(plan)?;
            if !imported.redactions.is_empty() {
                after = after
                    .with_knowledge_at(move_cleanly(reading.repository, &[], &[], |_, _| Ok(Move::Stay))?.0);
            }
            // The person who imports an export did not write its pages, so they are not approved automatically.
            let author = if import.kind == "export" { writer.with_origin(Origin::Agent) } else { writer };
            after_writing(after, author, &imported.pages)?
        };
        let is_new = !imported.written.is_empty();
        let idle = if self.proposals {
            "There are no new proposals"
        } else {
            "Everything is already in the knowledge base"
        };
        let redacted = (redacted > 0)
            .then(|| Code::Withdrawn.says(format!("Skipped {} as redacted.", count(redacted, "file"))));
        let warnings = [
            unchanged(is_new, idle),
            (import.kind != "export").then(|| waiting_warning(&imported.claims, policy.as_ref())).flatten(),
            waiting_pages,
            malformed_warning(&import.flaws),
            withdrawn_warning(&after, &import.memory.withdrawn)?,
            redacted,
        ];
        Ok(after.answer(imported, warnings))
    }
}

impl Import {
    fn read(&self, reading: &Reading<'_>, writer: Writer) -> Result<import::Import> {
        let (repository, origin, screen) = (reading.repository, writer.origin, writer.screen());
        let mut import = match (&self.text, &self.path) {
            (Some(text), _) => import::Import::of_memory(repository, text, origin, screen)?,
            (_, Some(path)) => import::Import::read(repository, path, origin, screen)?,
            _ => reading.with_both_at_hand(|opened| {
                import::Import::of_proposals(&opened.knowledge.proposals, screen)
            })?,
        };
        if !import.rules.is_empty() {
            let known = reading.with_both_at_hand(|opened| {
                let is_known = |rule: &&Remembered| {
                    import::imported_as(opened.knowledge.catalog, &rule.claim.text).next().is_some()
                };
                Ok(BTreeSet::from_iter(
                    import.rules.iter().filter(is_known).map(|rule| rule.claim.id.clone()),
                ))
            })?;
            import.rules.retain(|rule| !known.contains(&rule.claim.id));
        }
        Ok(import)
    }
}

impl Imported {
    fn of(bundle: &Bundle, change: &Change, policy: Option<&Policy>) -> Result<Self> {
        let (trees, pending) =
            (Trees::of(&bundle.reader.snapshot.repository), Vec::from_iter(change.files()));
        let mut imported = Self { written: Counts::of(change.paths()), ..Self::default() };
        imported.decisions.add(
            change.paths(),
            &Files { trees: &trees, root: trees.root(bundle.commit)?, pending: &pending },
            policy,
        )?;
        for &(file, bytes) in &pending {
            let role = Role::of(file);
            match role {
                Role::Claim => {
                    imported.claims.extend(Claim::parse(&String::from_utf8_lossy(bytes)).map(NewClaim::from))
                }
                Role::Page => imported.pages.push(file.to_owned()),
                _ => imported.redactions.extend(tombstone(file, bytes)),
            }
            if matches!(role, Role::Page | Role::Source) && bundle.has(file)? {
                imported.replaced.push(file.to_owned());
            }
        }
        Ok(imported)
    }
}

impl From<Claim> for NewClaim {
    fn from(Claim { id, text, kind, tier, origin, anchors, paths, .. }: Claim) -> Self {
        Self {
            id,
            text,
            kind,
            tier,
            origin,
            about: anchors.iter().map(|anchor| anchor.label()).chain(paths).collect(),
        }
    }
}

fn waiting_warning(claims: &[NewClaim], policy: Option<&Policy>) -> Option<Warning> {
    let is_held_back = |claim: &NewClaim| policy.is_some_and(|policy| policy.holds_back(claim.origin));
    let waiting = claims.iter().filter(|claim| claim.tier >= REVIEWED_TIER || is_held_back(claim)).count();
    let noun = if claims.iter().any(is_held_back) { "claim" } else { "tier 4 claim" };
    (waiting > 0).then(|| {
        Code::ReviewRequired.says(format!(
            "Until a person approves with `git ctx review`, agents do not get {}.",
            count(waiting, noun)
        ))
    })
}

/// Only a person can retire a claim that an earlier import created from such an event.
fn withdrawn_warning(reading: &Reading<'_>, events: &[Remembered]) -> Result<Option<Warning>> {
    if events.is_empty() {
        return Ok(None);
    }
    let live = reading.with_both_at_hand(|opened| {
        let ids: BTreeSet<_> = events.iter().flat_map(Remembered::ids).collect();
        let all = opened.knowledge.all_standings()?;
        let live = all.iter().filter(|standing| standing.is_live() && ids.contains(&standing.claim.id));
        Ok(Vec::from_iter(live.map(|standing| standing.claim.id.short().to_owned())).join(" "))
    })?;
    let advice = if live.is_empty() {
        live
    } else {
        format!(" Some were imported earlier: run `git ctx claim retire {live} -m WHY`.")
    };
    let events = count(events.len(), "learning event");
    Ok(Some(
        Code::Withdrawn
            .says(format!("Skipped {events} as rejected, superseded, expired or revoked.{advice}")),
    ))
}
