//! `claim reconfirm`: re-anchors stale or doubtful claims to the current code, all in one knowledge commit.

use clap::{ArgGroup, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::clearance::clearance_warnings;
use super::findings::Branch;
use super::reading::Opened;
use super::request::{Access, Operation};
use super::writing::{Authorship, Why, subject, unchanged};
use super::{Answer, Reading, Reviewer};
use crate::knowledge::anchoring::Anchoring;
use crate::knowledge::format::{Anchor, Claim, Decision, Origin};
use crate::knowledge::freshness::Placement;
use crate::knowledge::{Change, ClaimRecord, Knowledge, Standing};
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
    pub why: Why,
    #[command(flatten)]
    #[serde(flatten)]
    pub reviewer: Reviewer,
    #[command(flatten)]
    #[serde(flatten)]
    pub authorship: Authorship,
}

#[derive(Serialize)]
pub struct Reconfirmed {
    /// The successors, and any claim that was named and needed none.
    pub claims: Vec<ClaimRecord>,
    /// The claims that stay stale, because the new location of their code could not be determined.
    pub unplaced: Vec<ClaimRecord>,
}

impl super::Request for Request {
    fn access(&self) -> Access {
        Access::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.anchors.iter_mut().collect()
    }
}

impl Operation for Request {
    type Response = Reconfirmed;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Reconfirmed>> {
        let writer = self.authorship.writer(reading);
        let why = self.why.message.as_deref();
        if self.approve {
            self.reviewer.require_person(reading)?;
        }
        let branch = reading.branch_since(self.base.as_deref())?;
        let (origin, anchoring) = (self.authorship.origin.map(|_| writer.origin), writer.anchoring(reading));
        let decider = self
            .approve
            .then(|| self.reviewer.decider(reading, writer, why.unwrap_or_default()))
            .transpose()?;
        let (successors, drafts, unplaced) =
            reading.with_both(|opened @ Opened { code, knowledge, .. }| {
                let given = writer.anchors(reading, code, &self.anchors)?;
                let (mut successors, mut proposals, mut unplaced) =
                    (Vec::<Claim>::new(), Vec::new(), Vec::new());
                let mut standings = self.chosen(opened, branch.as_ref())?;
                let carried: Vec<_> = standings
                    .iter()
                    .filter_map(|standing| Some(standing.stale_proposal()?.claim.id.clone()))
                    .collect();
                standings.retain(|standing| !carried.contains(&standing.claim.id));
                for standing in standings {
                    match successor(knowledge, &standing, origin, anchoring, &given)? {
                        Some(claim) if successors.iter().any(|known| known.id == claim.id) => {}
                        Some(claim) => {
                            if let Some(proposal) = standing
                                .stale_proposal()
                                .filter(|proposal| claim.supersedes.as_ref() == Some(&proposal.claim.id))
                            {
                                let proposal = knowledge.standing(proposal.claim.clone())?;
                                let anchors = mended(knowledge, &proposal, anchoring)?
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
                        None if !self.ids.is_empty() => return Err(unplaceable(&standing)),
                        None => unplaced.push(knowledge.record(&standing)?),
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
            decider.as_ref().map(|decider| decider.finish(reading, drafts)).transpose()?.unwrap_or_default();
        let claims: Vec<&Claim> = successors.iter().collect();
        let message = match &decider {
            Some(decider) => {
                format!("{}\n\n{}", subject("Reconfirm and approve", &claims), decider.note())
            }
            None => writer.message(&subject("Reconfirm", &claims), why)?,
        };
        let (after, is_new) = reading.write(|bundle| {
            let mut change = Change::new(&message);
            successors.iter().try_for_each(|claim| change.add_claim(bundle, claim))?;
            reviews.iter().try_for_each(|review| change.add_review(review)).map(|()| change)
        })?;
        let (claims, unreplaced) = after.with_knowledge(|knowledge| {
            let record = |claim: &Claim| knowledge.record(&knowledge.standing(claim.clone())?);
            let records = successors.iter().map(record).collect::<Result<Vec<_>>>()?;
            let usable = successors.iter().zip(&records).filter(|(_, record)| record.usable);
            let predecessors =
                usable.filter_map(|(claim, _)| knowledge.catalog.claim_with_id(claim.supersedes.as_ref()?));
            let predecessors =
                predecessors.map(|claim| knowledge.standing(claim)).collect::<Result<Vec<_>>>()?;
            Ok((records, predecessors.iter().filter(|standing| standing.is_live()).count()))
        })?;
        let unreplaced = (unreplaced > 0).then(|| {
            let claims = count(unreplaced, "approved claim");
            Code::ReviewRequired.says(format!(
                "For {claims}, the old version stays stale until the new one is approved too: add `--approve`."
            ))
        });
        let idle = unchanged(is_new || !unplaced.is_empty(), "No claim needs a new anchor");
        let warnings: Vec<_> = [idle, unreplaced].into_iter().chain(clearance_warnings(&claims)).collect();
        Ok(after.answer(Reconfirmed { claims, unplaced }, warnings))
    }
}

impl Request {
    fn chosen(&self, opened: &Opened<'_>, branch: Option<&Branch>) -> Result<Vec<Standing>> {
        let knowledge = &opened.knowledge;
        if branch.is_none() && !self.stale {
            return self.ids.iter().map(|id| knowledge.standing_of(id)).collect();
        }
        let ((all, at_base), mut chosen) = (opened.records_of(branch)?, Vec::new());
        let findings = knowledge.claim_findings(&all.claims, at_base.as_ref())?;
        for standing in findings.alarms.iter().filter(|standing| !standing.freshness.is_stale()) {
            chosen.extend(knowledge.assess(standing)?.doubts_any_anchor().then(|| standing.clone()));
        }
        Ok([findings.stale, chosen].concat())
    }
}

/// The claim anchored to the current code. It may already exist.
fn successor(
    knowledge: &Knowledge<'_>,
    standing: &Standing,
    origin: Option<Origin>,
    anchoring: Anchoring,
    given: &[Anchor],
) -> Result<Option<Claim>> {
    if standing.is_dismissed() {
        let (id, status) = (standing.claim.id.short(), standing.status().name());
        return Err(
            Error::failure(format!("claim {id} is {status}")).hint("approve it first, or add a new claim")
        );
    }
    let anchors = standing.claim.anchors.iter().zip(&standing.placements);
    if !given.is_empty() {
        let holds = |placement: &Placement| standing.freshness.is_stale() && !placement.freshness.is_stale();
        let kept = anchors.filter(|(_, placement)| holds(placement)).map(|(anchor, _)| anchor);
        return knowledge.reconfirmed(standing, origin, kept.chain(given).cloned().collect(), None).map(Some);
    }
    // Anyone may have written an unreviewed successor, so `--approve` must not approve one that drops the assertion.
    let substance = |claim: &Claim| (claim.text.clone(), claim.assertion_id.clone());
    let heir =
        standing.waiting_successor().filter(|heir| substance(&heir.claim) == substance(&standing.claim));
    let holding = standing.replacement().or(heir).or((!standing.freshness.is_stale()).then_some(standing));
    if let Some(holding) = holding {
        if !knowledge.assess(holding)?.doubts_any_anchor() {
            return knowledge.stored_form(&holding.claim).map(Some);
        }
        if holding.claim.id != standing.claim.id {
            return successor(
                knowledge,
                &knowledge.standing(holding.claim.clone())?,
                origin,
                anchoring,
                given,
            );
        }
    }
    mended(knowledge, standing, anchoring)?
        .map(|anchors| knowledge.reconfirmed(standing, origin, anchors, None))
        .transpose()
}

/// `None` if the new location of any anchor is unclear.
fn mended(
    knowledge: &Knowledge<'_>,
    standing: &Standing,
    anchoring: Anchoring,
) -> Result<Option<Vec<Anchor>>> {
    Ok(knowledge
        .mended(&standing.claim.anchors, &standing.placements, &*knowledge.assess(standing)?, anchoring)?
        .ok())
}

fn unplaceable(standing: &Standing) -> Error {
    let id = standing.claim.id.short();
    Error::failure(format!("cannot determine where the code of claim {id} is now, and nothing was written"))
        .because(format!(
            "it cites {}",
            first_few(standing.claim.anchors.iter().map(|anchor| code(&anchor.label())))
        ))
        .hint(format!("give its new location with --on ANCHOR, or run `git ctx claim retire {id} -m WHY`"))
}
