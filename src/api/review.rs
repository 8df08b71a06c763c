//! Records decisions on claims, and finds the claims that wait for one.

use std::collections::BTreeSet;

use serde::Serialize;

use super::claims::{ClaimDetails, Selection, details};
use super::writing::{Reason, Writer, subject};
use super::{Answer, Page, Paging, Reading};
use crate::context::broken_warning;
use crate::error::Result;
use crate::knowledge::format::{Claim, Decision};
use crate::knowledge::{Change, ClaimRecord, Knowledge, Standing, Status, Verdict};
use crate::quote::count;
use crate::warning::Code;

#[derive(Serialize)]
pub struct Decided {
    pub decision: Decision,
    pub claims: Vec<ClaimRecord>,
}

#[derive(Serialize)]
pub struct Queue {
    /// Stale claims, then unreviewed ones, then deferred ones.
    pub queue: Vec<ClaimDetails>,
    #[serde(flatten)]
    pub page: Page,
}

/// One commit for all of `ids`, or none if any of them is unknown.
pub fn decide(
    reading: &Reading<'_>,
    writer: Writer,
    decision: Decision,
    ids: &[String],
    reason: Reason<'_>,
) -> Result<Answer<Decided>> {
    let signature = writer.sign(reading, reason)?;
    let events = reading.with_knowledge(|knowledge| {
        let mut standings = ids.iter().map(|id| knowledge.standing_of(id)).collect::<Result<Vec<_>>>()?;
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
        let record = |claim: &&Claim| Ok(knowledge.record(&knowledge.standing_of(claim.id.as_str())?));
        claims.iter().map(record).collect::<Result<Vec<_>>>()
    })?;
    let stale = claims
        .iter()
        .filter(|claim| decision == Decision::Approve && claim.verdict == Verdict::Stale)
        .count();
    let stale = (stale > 0).then(|| {
        Code::StaleClaim.says(format!(
            "The code of {} has changed. `git ctx claim reconfirm` moves a claim to today's.",
            count(stale, "claim")
        ))
    });
    Ok(after.answer(Decided { decision, claims }, [stale]))
}

/// With `base`, only the claims about what has changed since.
pub fn queue(
    reading: &Reading<'_>,
    selection: &Selection<'_>,
    base: Option<&str>,
    paging: Paging,
) -> Result<Answer<Queue>> {
    let base = base.map(|base| reading.fork_point(base)).transpose()?;
    reading.with_knowledge(|knowledge| {
        let (all, at_base) =
            (selection.standings(knowledge)?, base.as_ref().map(|base| knowledge.against(base)));
        let changed = base.as_ref().map(|base| knowledge.code.reader.change_since(base.tree)).transpose()?;
        let is_touched = |standing: &&Standing| {
            let mut places = standing.placements.iter().filter_map(|placement| placement.current.as_ref());
            changed.as_ref().is_none_or(|changed| places.any(|place| changed.contains_key(&place.path)))
        };
        let mut waiting = Vec::new();
        for standing in knowledge.stale_claims(&all, at_base.as_ref())?.stale {
            waiting.push(successor_or(knowledge, standing)?);
        }
        let mut unreviewed: Vec<&Standing> =
            all.iter().filter(|standing| awaits_decision(standing)).filter(is_touched).collect();
        unreviewed.sort_by_key(|standing| standing.status() == Status::Deferred);
        waiting.extend(unreviewed.into_iter().cloned());
        let mut seen = BTreeSet::new();
        waiting.retain(|standing| seen.insert(standing.claim.id.clone()));

        let (waiting, page) = paging.apply(waiting);
        let queue = waiting.iter().map(|standing| details(knowledge, standing)).collect::<Result<_>>()?;
        let stray = selection.stray_path(reading, &page)?;
        Ok(reading.answer(Queue { queue, page }, [stray, broken_warning(knowledge), page.warning("claims")]))
    })
}

/// Of several edits that nobody has reviewed, only the last is worth a person's time.
fn awaits_decision(standing: &Standing) -> bool {
    standing.verdict() == Verdict::AwaitsReview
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
