//! `redact`: erases text from the knowledge base and its history, in every clone that syncs.

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::{Operation, OperationKind};
use super::review_writer::{ReviewWriter, UnsignedReview};
use super::writing::{SecretsArgs, unchanged};
use super::{Answer, PinnedRepo, Reviewer};
use crate::knowledge::format::{Decision, RedactedKind, Review, Tombstone, layout};
use crate::knowledge::redaction_targets::{Subject, Target};
use crate::knowledge::{Knowledge, KnowledgeEdit, KnowledgeStore};
use crate::message::error::Result;
use crate::message::quote::{self, count};
use crate::message::warning::{Code, Warning};
use crate::sync::redaction::move_cleanly;

/// Erase a claim, review or page from the knowledge base and its history, in every clone that syncs
///
/// This also erases the reviews of the claim or page, and other versions of a claim that have the same text. It cannot
/// be undone, and the next sync force-pushes. The host keeps unreachable objects, and a clone that never syncs keeps
/// everything.
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  git ctx redact 3f9a -m \"It names a customer\"")]
pub struct Redact {
    /// Claim or review ids, prefixes of them, or page names
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
    /// The reason. It is stored permanently, so do not repeat the redacted text
    #[arg(short, long, value_name = "WHY", allow_hyphen_values = true)]
    pub message: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub reviewer: Reviewer,
    #[command(flatten)]
    #[serde(flatten)]
    pub secrets: SecretsArgs,
}

#[derive(Serialize)]
pub struct Redacted {
    pub redactions: Vec<Tombstone>,
    /// What this cannot do, in Markdown.
    pub limits: [&'static str; 4],
}

#[derive(Default)]
struct Plan {
    tombstones: Vec<Tombstone>,
    /// A retirement of each subject. It is never stored, only used to check that the reviewer may redact the subject.
    stand_ins: Vec<UnsignedReview>,
    /// Decisions that are recorded again, so that erasing a record does not give withheld knowledge back to agents.
    kept_decisions: Vec<UnsignedReview>,
    /// Other records that have the same text, or are other versions of a claim.
    others: BTreeSet<String>,
}

const LIMITS: [&str; 4] = [
    "The remote and other clones have the text until each has run `git ctx sync`. Your next sync will force-push.",
    "Old clones, forks and exports keep it, and the host keeps unreachable objects until it prunes them. Rotate any leaked secret.",
    "This clone keeps unreachable objects too, until `git gc --prune=now`.",
    "A running server keeps its pinned knowledge until it is restarted. A proposal's file stays in the code and its history.",
];

impl super::Request for Redact {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }
}

impl Operation for Redact {
    type Response = Redacted;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Redacted>> {
        let decider = self.reviewer.decider(repo, self.secrets.writer(repo), &self.message)?;
        let Plan { mut tombstones, stand_ins, kept_decisions, others } =
            repo.with_knowledge(|knowledge| self.plan(knowledge, &decider))?;
        decider.sign(repo, &mut tombstones)?;
        for stand_in in stand_ins {
            decider.require_authority_over(stand_in, tombstones[0].signature.clone())?;
        }
        let reviews = decider.finish(repo, kept_decisions)?;
        let repository = repo.repository;
        let (tip, is_new) = move_cleanly(repository, &[], &tombstones, |clean, _| {
            let store = KnowledgeStore::open(repository, clean)?;
            repository.move_for(clean, store.draft(change(&store, &tombstones, &reviews, &decider)?)?.0)
        })?;
        let warnings = [unchanged(is_new, "It is redacted already"), others_warning(&others)];
        Ok(repo.with_knowledge_at(tip).answer(Redacted { redactions: tombstones, limits: LIMITS }, warnings))
    }
}

impl Redact {
    fn plan(&self, knowledge: &Knowledge<'_>, decider: &ReviewWriter) -> Result<Plan> {
        let (mut plan, mut targets) = (Plan::default(), BTreeMap::new());
        for argument in &self.ids {
            targets
                .extend(knowledge.targets(argument)?.into_iter().map(|target| (target.name.clone(), target)));
        }
        plan.others = knowledge.others_with_text(&targets)?;
        for Target { kind, name, words, subject, decisions, .. } in targets.into_values() {
            let draft = |(Subject { id, takes_person, owners }, decision)| {
                decider
                    .may_withdraw(takes_person)
                    .map(|()| decider.draft_for(knowledge, &id, owners, decision))
            };
            plan.stand_ins.push(draft((subject, Decision::Retire))?);
            for decision in decisions {
                plan.kept_decisions.push(draft(decision)?);
            }
            let ReviewWriter { reviewer, rationale, time, .. } = decider;
            let tombstone = Tombstone {
                id: String::new(),
                kind,
                target: name,
                words,
                reviewer: reviewer.clone(),
                rationale: rationale.clone(),
                time: time.clone(),
                signature: None,
            };
            plan.tombstones.push(tombstone.sealed());
        }
        Ok(plan)
    }
}

/// `store` must already have the targets removed.
fn change(
    store: &KnowledgeStore,
    tombstones: &[Tombstone],
    reviews: &[Review],
    decider: &ReviewWriter,
) -> Result<KnowledgeEdit> {
    let what = match tombstones {
        [only] => only.label(),
        all => count(all.len(), "record"),
    };
    let mut change = KnowledgeEdit::new(format!("Redact {what}\n\n{}", decider.note()));
    for tombstone in tombstones {
        // A second tombstone is useful only to add a signature, which the policy may now require.
        if tombstone.signature.is_some() || !store.is_redacted(&tombstone.target)? {
            change.add_redaction(tombstone)?;
        }
    }
    for review in reviews {
        change.add_review(review)?;
    }
    let pages = tombstones.iter().filter(|tombstone| tombstone.kind == RedactedKind::Page);
    if let Ok(mut structure) = store.structure()
        && pages.filter(|page| structure.remove(layout::page_name(&page.target), None)).count() > 0
    {
        change.put_structure(&structure);
    }
    Ok(change)
}

fn others_warning(others: &BTreeSet<String>) -> Option<Warning> {
    (!others.is_empty()).then(|| {
        Code::NotErased.with_message(format!(
            "These were not erased, but have the same text or are other versions of the claim: {}. Redact them too if need be.", quote::first_few(others.iter().map(|name| quote::code(name)))
        ))
    })
}
