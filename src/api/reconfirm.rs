//! `claim reconfirm`: re-anchors stale or doubtful claims to the current code, all in one knowledge commit.

use clap::{ArgGroup, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::findings::Branch;
use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind};
use super::withheld_warnings::withheld_warnings;
use super::writing::{MessageArgs, OriginArgs, subject, unchanged};
use super::{Answer, PinnedRepo, Reviewer};
use crate::knowledge::anchor_builder::AnchorBuilder;
use crate::knowledge::format::{Anchor, Claim, Decision, Origin};
use crate::knowledge::freshness::AnchorMatch;
use crate::knowledge::{ClaimRecord, ClaimState, Knowledge, KnowledgeEdit};
use crate::message::error::{Error, Result};
use crate::message::quote::{code, count, first_few};
use crate::message::warning::Code;

/// State that stale or doubtful claims are still true, and anchor them to the current code
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  git ctx claim reconfirm --base main --approve -m \"Only renamed\"")]
#[command(group(ArgGroup::new("which").required(true).args(["ids", "base", "stale"])))]
pub struct Request {
    /// Claim ids, or prefixes of them
    #[arg(value_name = "ID")]
    #[serde(default)]
    pub ids: Vec<String>,
    /// Reconfirm all claims that became stale or need a recheck since the merge base with REV
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Reconfirm all claims that `check` finds stale or in need of a recheck
    #[arg(long)]
    #[serde(default)]
    pub stale: bool,
    /// Anchor the claim to this symbol, file or line range; may be repeated [default: where its code seems to be now]
    #[arg(long = "on", value_name = "ANCHOR", conflicts_with_all = ["base", "stale"])]
    #[serde(default)]
    pub anchors: Vec<String>,
    /// Also approve the new versions of the claims
    #[arg(long, requires = "message")]
    #[serde(default)]
    pub approve: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub why: MessageArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub reviewer: Reviewer,
    #[command(flatten)]
    #[serde(flatten)]
    pub origin_args: OriginArgs,
}

#[derive(Serialize)]
pub struct Reconfirmed {
    /// The successors, and any claim that was named and needed none.
    pub claims: Vec<ClaimRecord>,
    /// The claims that stay stale, because the new location of their code could not be determined.
    pub unplaced: Vec<ClaimRecord>,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.anchors.iter_mut().collect()
    }
}

impl Operation for Request {
    type Response = Reconfirmed;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Reconfirmed>> {
        let writer = self.origin_args.writer(repo);
        let why = self.why.message.as_deref();
        if self.approve {
            self.reviewer.require_person(repo)?;
        }
        let branch = repo.branch_since(self.base.as_deref())?;
        let (origin, anchoring) = (self.origin_args.origin.map(|_| writer.origin), writer.anchoring(repo));
        let decider =
            self.approve.then(|| self.reviewer.decider(repo, writer, why.unwrap_or_default())).transpose()?;
        let (successors, drafts, unplaced) =
            repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
                let given = writer.anchors(repo, code, &self.anchors)?;
                let (mut successors, mut proposals, mut unplaced) =
                    (Vec::<Claim>::new(), Vec::new(), Vec::new());
                let mut states = self.chosen(opened, branch.as_ref())?;
                let carried: Vec<_> = states
                    .iter()
                    .filter_map(|state| Some(state.stale_unapproved_edit()?.claim.id.clone()))
                    .collect();
                states.retain(|state| !carried.contains(&state.claim.id));
                for state in states {
                    match successor(knowledge, &state, origin, anchoring, &given)? {
                        Some(claim) if successors.iter().any(|known| known.id == claim.id) => {}
                        Some(claim) => {
                            if let Some(proposal) = state
                                .stale_unapproved_edit()
                                .filter(|proposal| claim.supersedes.as_ref() == Some(&proposal.claim.id))
                            {
                                let proposal = knowledge.claim_state(proposal.claim.clone())?;
                                let anchors = reanchored(knowledge, &proposal, anchoring)?
                                    .unwrap_or_else(|| claim.anchors.clone());
                                proposals.push(knowledge.reconfirmed(
                                    &proposal,
                                    origin,
                                    anchors,
                                    Some(&claim),
                                )?);
                            }
                            successors.push(claim);
                        }
                        None if !self.ids.is_empty() => return Err(unplaceable(&state)),
                        None => unplaced.push(knowledge.record(&state)?),
                    }
                }
                let approve = |claim: &Claim| {
                    Some(decider.as_ref()?.draft(knowledge, &claim.id, claim.into(), Decision::Approve))
                };
                let drafts = successors.iter().filter_map(approve).collect::<Result<Vec<_>>>()?;
                // An unreviewed edit is re-anchored too, but is not approved.
                successors.extend(proposals);
                Ok((successors, drafts, unplaced))
            })?;

        let reviews =
            decider.as_ref().map(|decider| decider.finish(repo, drafts)).transpose()?.unwrap_or_default();
        let claims: Vec<&Claim> = successors.iter().collect();
        let message = match &decider {
            Some(decider) => {
                format!("{}\n\n{}", subject("Reconfirm and approve", &claims), decider.note())
            }
            None => writer.message(&subject("Reconfirm", &claims), why)?,
        };
        let (after, is_new) = repo.write(|store| {
            let mut change = KnowledgeEdit::new(&message);
            successors.iter().try_for_each(|claim| change.add_claim(store, claim))?;
            reviews.iter().try_for_each(|review| change.add_review(review)).map(|()| change)
        })?;
        let (claims, unreplaced) = after.with_knowledge(|knowledge| {
            let record = |claim: &Claim| knowledge.record(&knowledge.claim_state(claim.clone())?);
            let records = successors.iter().map(record).collect::<Result<Vec<_>>>()?;
            let usable = successors.iter().zip(&records).filter(|(_, record)| record.usable);
            let predecessors =
                usable.filter_map(|(claim, _)| knowledge.catalog.claim_with_id(claim.supersedes.as_ref()?));
            let predecessors =
                predecessors.map(|claim| knowledge.claim_state(claim)).collect::<Result<Vec<_>>>()?;
            Ok((records, predecessors.iter().filter(|state| state.is_live()).count()))
        })?;
        let unreplaced = (unreplaced > 0).then(|| {
            let claims = count(unreplaced, "approved claim");
            Code::ReviewRequired.with_message(format!(
                "For {claims}, the old version stays stale until the new one is approved too: add `--approve`."
            ))
        });
        let idle = unchanged(is_new || !unplaced.is_empty(), "No claim needs a new anchor");
        let warnings: Vec<_> = [idle, unreplaced].into_iter().chain(withheld_warnings(&claims)).collect();
        Ok(after.answer(Reconfirmed { claims, unplaced }, warnings))
    }
}

impl Request {
    fn chosen(&self, opened: &OpenIndexes<'_>, branch: Option<&Branch>) -> Result<Vec<ClaimState>> {
        let knowledge = &opened.knowledge;
        if branch.is_none() && !self.stale {
            return self.ids.iter().map(|id| knowledge.claim_state_by_id(id)).collect();
        }
        let ((all, at_base), mut chosen) = (opened.records_of(branch)?, Vec::new());
        let findings = knowledge.claim_findings(&all.claims, at_base.as_ref())?;
        for state in findings.alarms.iter().filter(|state| !state.freshness.is_stale()) {
            chosen.extend(knowledge.compute_verdict(state)?.doubts_any_anchor().then(|| state.clone()));
        }
        Ok([findings.stale, chosen].concat())
    }
}

/// The claim anchored to the current code. It may already exist.
fn successor(
    knowledge: &Knowledge<'_>,
    state: &ClaimState,
    origin: Option<Origin>,
    anchoring: AnchorBuilder,
    given: &[Anchor],
) -> Result<Option<Claim>> {
    if state.is_rejected_or_retired() {
        let (id, status) = (state.claim.id.short(), state.status().name());
        return Err(
            Error::failure(format!("claim {id} is {status}")).hint("approve it first, or add a new claim")
        );
    }
    let anchors = state.claim.anchors.iter().zip(&state.placements);
    if !given.is_empty() {
        let holds = |placement: &AnchorMatch| state.freshness.is_stale() && !placement.freshness.is_stale();
        let kept = anchors.filter(|(_, placement)| holds(placement)).map(|(anchor, _)| anchor);
        return knowledge.reconfirmed(state, origin, kept.chain(given).cloned().collect(), None).map(Some);
    }
    // Anyone may have written an unreviewed successor, so `--approve` must not approve one that drops the assertion.
    let substance = |claim: &Claim| (claim.text.clone(), claim.assertion_id.clone());
    let waiting =
        state.waiting_successor().filter(|successor| substance(&successor.claim) == substance(&state.claim));
    let holding = state.replacement().or(waiting).or((!state.freshness.is_stale()).then_some(state));
    if let Some(holding) = holding {
        if !knowledge.compute_verdict(holding)?.doubts_any_anchor() {
            return knowledge.stored_version(&holding.claim).map(Some);
        }
        if holding.claim.id != state.claim.id {
            return successor(
                knowledge,
                &knowledge.claim_state(holding.claim.clone())?,
                origin,
                anchoring,
                given,
            );
        }
    }
    reanchored(knowledge, state, anchoring)?
        .map(|anchors| knowledge.reconfirmed(state, origin, anchors, None))
        .transpose()
}

/// `None` if the new location of any anchor is unclear.
fn reanchored(
    knowledge: &Knowledge<'_>,
    state: &ClaimState,
    anchoring: AnchorBuilder,
) -> Result<Option<Vec<Anchor>>> {
    Ok(knowledge
        .reanchored(&state.claim.anchors, &state.placements, &*knowledge.compute_verdict(state)?, anchoring)?
        .ok())
}

fn unplaceable(state: &ClaimState) -> Error {
    let id = state.claim.id.short();
    Error::failure(format!("cannot determine where the code of claim {id} is now, and nothing was written"))
        .because(format!(
            "it cites {}",
            first_few(state.claim.anchors.iter().map(|anchor| code(&anchor.label())))
        ))
        .hint(format!("give its new location with --on ANCHOR, or run `git ctx claim retire {id} -m WHY`"))
}
