//! `import`: adds knowledge from files, or from the proposals of a commit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::incoming_decisions::{Decisions, Files};
use super::page_reviews::after_writing;
use super::pages::malformed_warning;
use super::request::{Operation, OperationKind};
use super::writing::{MessageArgs, OriginArgs, Writer, unchanged};
use super::{Answer, PinnedRepo};
use crate::codec::is_default;
use crate::git::{RefUpdate, Trees};
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::format::{Claim, ClaimId, Origin, REVIEWED_TIER, Tombstone};
use crate::knowledge::import::{self, ImportedEntry};
use crate::knowledge::policy::Policy;
use crate::knowledge::redacted_files::tombstone;
use crate::knowledge::{KnowledgeEdit, KnowledgeStore};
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
    pub why: MessageArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub origin_args: OriginArgs,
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
    pub redactions: Vec<Tombstone>,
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
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }
}

impl Operation for Import {
    type Response = Imported;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Imported>> {
        let (writer, policy) = (self.origin_args.writer(repo), repo.policy()?);
        let mut import = self.read(repo, writer)?;
        let redacted = import.drop_redacted(&repo.store()?)?;
        let message =
            writer.message(&format!("Import knowledge ({})", import.kind), self.why.message.as_deref())?;
        let mut imported = Imported::default();
        let mut plan = |store: &KnowledgeStore| {
            let mut change = KnowledgeEdit::new(&message);
            import.apply(store, &mut change)?;
            imported = Imported {
                input: import.kind,
                dry_run: self.dry_run,
                ..Imported::of(store, &change, policy.as_ref())?
            };
            Ok(change)
        };
        let (after, waiting_pages) = if self.dry_run {
            let store = repo.store()?;
            store.draft(plan(&store)?)?;
            (repo.clone(), None)
        } else {
            let (mut after, _) = repo.write(plan)?;
            if !imported.redactions.is_empty() {
                after = after.with_knowledge_at(
                    move_cleanly(repo.repository, &[], &[], |_, _| Ok(RefUpdate::Stay))?.0,
                );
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
        let redacted = (redacted > 0).then(|| {
            Code::Withdrawn.with_message(format!("Skipped {} as redacted.", count(redacted, "file")))
        });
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
    fn read(&self, repo: &PinnedRepo<'_>, writer: Writer) -> Result<import::Import> {
        let (repository, origin, screen) = (repo.repository, writer.origin, writer.screen());
        let mut import = match (&self.text, &self.path) {
            (Some(text), _) => import::Import::of_memory(repository, text, origin, screen)?,
            (_, Some(path)) => import::Import::read(repository, path, origin, screen)?,
            _ => repo.with_local_code_and_knowledge(|opened| {
                import::Import::of_proposals(&opened.knowledge.proposals, screen)
            })?,
        };
        if !import.rules.is_empty() {
            let known = repo.with_local_code_and_knowledge(|opened| {
                let is_known = |rule: &&ImportedEntry| {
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
    fn of(store: &KnowledgeStore, change: &KnowledgeEdit, policy: Option<&Policy>) -> Result<Self> {
        let (trees, pending) = (Trees::of(&store.reader.snapshot.repository), Vec::from_iter(change.files()));
        let mut imported = Self { written: Counts::of(change.paths()), ..Self::default() };
        imported.decisions.add(
            change.paths(),
            &Files { trees: &trees, root: trees.root(store.commit)?, pending: &pending },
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
            if matches!(role, Role::Page | Role::Source) && store.has(file)? {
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
    let is_held_back = |claim: &NewClaim| policy.is_some_and(|policy| policy.requires_approval(claim.origin));
    let waiting = claims.iter().filter(|claim| claim.tier >= REVIEWED_TIER || is_held_back(claim)).count();
    let noun = if claims.iter().any(is_held_back) { "claim" } else { "tier 4 claim" };
    (waiting > 0).then(|| {
        Code::ReviewRequired.with_message(format!(
            "Until a person approves with `git ctx review`, agents do not get {}.",
            count(waiting, noun)
        ))
    })
}

/// Only a person can retire a claim that an earlier import created from such an event.
fn withdrawn_warning(repo: &PinnedRepo<'_>, events: &[ImportedEntry]) -> Result<Option<Warning>> {
    if events.is_empty() {
        return Ok(None);
    }
    let live = repo.with_local_code_and_knowledge(|opened| {
        let ids: BTreeSet<_> = events.iter().flat_map(ImportedEntry::ids).collect();
        let all = opened.knowledge.all_claim_states()?;
        let live = all.iter().filter(|state| state.is_live() && ids.contains(&state.claim.id));
        Ok(Vec::from_iter(live.map(|state| state.claim.id.short().to_owned())).join(" "))
    })?;
    let advice = if live.is_empty() {
        live
    } else {
        format!(" Some were imported earlier: run `git ctx claim retire {live} -m WHY`.")
    };
    let events = count(events.len(), "learning event");
    Ok(Some(
        Code::Withdrawn
            .with_message(format!("Skipped {events} as rejected, superseded, expired or revoked.{advice}")),
    ))
}
