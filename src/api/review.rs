//! Records decisions on claims, and finds the claims that wait for one.

use std::collections::BTreeSet;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::PagingArguments;
use super::claims::{ClaimDetails, Selection, details};
use super::reading::Opened;
use super::request::one_of;
use super::request::{Access, Operation};
use super::writing::{Reason, Secrets, require_reviewer, subject};
use super::{Answer, Page, Reading};
use crate::context::broken_warning;
use crate::knowledge::audit::Records;
use crate::knowledge::format::{Claim, Decision, Origin};
use crate::knowledge::{Change, ClaimRecord, Clearance, Knowledge, Standing, Status};
use crate::message::error::Result;
use crate::message::quote::count;
use crate::message::warning::Code;

// The front end says which decision it is, as the command line does by the subcommand.
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct Decide {
    #[arg(skip = Decision::Comment)]
    pub decision: Decision,
    /// Ids of claims, or their first digits
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
    /// Why
    #[arg(short, long, value_name = "WHY", allow_hyphen_values = true)]
    pub message: String,
    /// Who decides [default: git's user, in a terminal]
    #[arg(long, value_name = "NAME")]
    pub reviewer: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub secrets: Secrets,
}

#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    /// Only claims about these files, folders or globs
    #[arg(value_name = "PATH")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// Only claims about what has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Only claims of this origin [default: all but mined]
    #[arg(long, value_parser = one_of(Origin::VARIANTS, Origin::name))]
    pub origin: Option<Origin>,
    /// Also those whose code was edited, but not the lines that they rest on
    #[arg(long)]
    #[serde(default)]
    pub all: bool,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<200, 10>,
}

#[derive(Serialize)]
pub struct Decided {
    pub decision: Decision,
    pub claims: Vec<ClaimRecord>,
}

#[derive(Serialize)]
pub struct Queue {
    /// Violated claims, then those to recheck, then unreviewed ones, then deferred ones.
    pub queue: Vec<ClaimDetails>,
    /// How many are left out that are stale and need no look.
    pub likely: usize,
    #[serde(flatten)]
    pub page: Page,
}

impl super::Request for Decide {
    fn access(&self) -> Access {
        Access::Write
    }
}

/// One commit for all of the claims, or none if any of them is unknown.
impl Operation for Decide {
    type Response = Decided;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Decided>> {
        let decision = self.decision;
        let reviewer = self.reviewer.as_deref();
        if !matches!(decision, Decision::Comment | Decision::Retire) {
            require_reviewer(reading, reviewer)?;
        }
        let signature =
            self.secrets.writer(reading).sign(reading, Reason { reviewer, rationale: &self.message })?;
        let events = reading.with_knowledge(|knowledge| {
            let mut standings =
                self.ids.iter().map(|id| knowledge.standing_of(id)).collect::<Result<Vec<_>>>()?;
            for position in 0..standings.len() {
                standings.extend(match decision {
                    Decision::Retire => knowledge.retired_with(&standings[position])?,
                    Decision::Reject => knowledge.rejected_with(&standings[position])?,
                    _ => Vec::new(),
                });
            }
            let mut seen = BTreeSet::new();
            standings.retain(|standing| seen.insert(standing.claim.id.clone()));
            let event = |standing: &Standing| {
                Ok((
                    knowledge.stored_form(&standing.claim)?,
                    signature.review(knowledge, &standing.claim, decision),
                ))
            };
            standings.iter().map(event).collect::<Result<Vec<_>>>()
        })?;
        let claims: Vec<&Claim> = events.iter().map(|(claim, _)| claim).collect();
        let verb = match decision {
            Decision::Comment => "Comment on",
            Decision::Approve => "Approve",
            Decision::Defer => "Defer",
            Decision::Reject => "Reject",
            Decision::Retire => "Retire",
        };
        let (after, _) = reading.write(|bundle| {
            let mut change = Change::new(format!("{}\n\n{}", subject(verb, &claims), signature.note()));
            for (claim, review) in &events {
                change.add_claim(bundle, claim)?;
                change.add_review(review)?;
            }
            Ok(change)
        })?;
        let claims = after.with_knowledge(|knowledge| {
            let record = |claim: &&Claim| knowledge.record(&knowledge.standing_of(claim.id.as_str())?);
            claims.iter().map(record).collect::<Result<Vec<_>>>()
        })?;
        let stale = claims
            .iter()
            .filter(|claim| {
                decision == Decision::Approve
                    && claim.clearance == Clearance::Cleared
                    && claim.can_be_reconfirmed
                    && !claim.usable
            })
            .count();
        let stale = (stale > 0).then(|| {
            Code::StaleClaim.says(format!(
                "The code of {} has changed. `git ctx claim reconfirm` moves a claim to today's.",
                count(stale, "claim")
            ))
        });
        Ok(after.answer(Decided { decision, claims }, [stale]))
    }
}

impl super::Request for Waiting {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl Operation for Waiting {
    type Response = Queue;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Queue>> {
        let paging = self.paging.get();
        let selection = Selection { origin: self.origin, kind: None, paths: &self.paths };
        let branch = reading.branch_since(self.base.as_deref())?;
        reading.with_both(|opened @ Opened { code, knowledge, .. }| {
            let (all, at_base) = match &branch {
                Some(_) if self.origin != Some(Origin::Mined) => {
                    let (Records { mut claims, .. }, at_base) = opened.records_of(branch.as_ref())?;
                    selection.narrow(&mut claims).map(|()| (claims, at_base))?
                }
                _ => (
                    selection.standings(opened)?,
                    branch.as_ref().map(|branch| opened.knowledge_at(&branch.base)),
                ),
            };
            let changed =
                branch.as_ref().map(|branch| code.reader.change_since(branch.base.tree)).transpose()?;
            let is_touched = |standing: &&Standing| {
                let mut places =
                    standing.placements.iter().filter_map(|placement| placement.current.as_ref());
                changed.as_ref().is_none_or(|changed| places.any(|place| changed.contains_key(&place.path)))
            };
            let findings = knowledge.claim_findings(&all, at_base.as_ref())?;
            let with_successors = |standing: &Standing| successor_or(knowledge, standing.clone());
            let stale = findings.each_once().map(with_successors).collect::<Result<Vec<_>>>()?;
            let (alarms, edited) = stale.split_at(findings.alarms.len());
            let mut unreviewed: Vec<&Standing> =
                all.iter().filter(|standing| awaits_decision(standing)).filter(is_touched).collect();
            // These need a person anyway.
            let (unapproved, edited): (Vec<_>, Vec<_>) =
                edited.iter().partition(|standing| standing.clearance() == Clearance::AwaitsReview);
            unreviewed.extend(unapproved);
            unreviewed.sort_by_key(|standing| standing.status() == Status::Deferred);
            let (shown, likely) = if self.all { (edited, 0) } else { (Vec::new(), edited.len()) };
            let mut waiting: Vec<&Standing> = alarms.iter().chain(unreviewed).chain(shown).collect();
            let mut seen = BTreeSet::new();
            waiting.retain(|standing| seen.insert(standing.claim.id.clone()));

            let (waiting, page) = paging.apply(waiting);
            let queue = waiting.iter().map(|standing| details(knowledge, standing)).collect::<Result<_>>()?;
            let stray = selection.stray_path(reading, &page)?;
            Ok(reading.answer(
                Queue { queue, likely, page },
                [stray, reading.no_knowledge_warning(), broken_warning(knowledge), page.warning("claims")],
            ))
        })
    }
}

/// Of several edits that nobody has reviewed, only the last is worth a person's time.
fn awaits_decision(standing: &Standing) -> bool {
    standing.clearance() == Clearance::AwaitsReview
        && !standing.freshness.is_stale()
        && standing.waiting_successor().is_none()
}

/// What is left to do for a claim that has been reconfirmed is to approve its successor.
fn successor_or(knowledge: &Knowledge<'_>, standing: Standing) -> Result<Standing> {
    match standing.waiting_successor() {
        Some(heir) => knowledge.standing(heir.claim.clone()),
        None => Ok(standing),
    }
}
