//! Builds the review queue: the claims and pages that need a decision.

use std::collections::BTreeSet;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::claims::{ClaimDetails, Selection, details};
use super::page_reviews::PageDetails;
use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind, one_of};
use super::{Answer, PageInfo, PagingArguments, PinnedRepo};
use crate::context::broken_warning;
use crate::git::{Change, PathFilter};
use crate::knowledge::findings::{CodeOrder, Records};
use crate::knowledge::format::{Origin, layout};
use crate::knowledge::{ClaimState, GateResult, Knowledge, PageState, Status, Verdict};
use crate::message::error::Result;

#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct QueueRequest {
    /// Only claims and pages about these files, directories or globs
    #[arg(value_name = "PATH")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// Only claims and pages about code that has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Only claims of this origin [default: all but mined]
    #[arg(long, value_parser = one_of(Origin::VARIANTS, Origin::name))]
    pub origin: Option<Origin>,
    /// Also include stale claims whose code was edited in a way that seems unrelated (the verdict `likely`)
    #[arg(long)]
    #[serde(default)]
    pub all: bool,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<200, 10>,
}

#[derive(Serialize)]
pub struct Queue {
    /// Violated claims, then those to recheck, then unreviewed ones, then deferred ones.
    pub queue: Vec<ClaimDetails>,
    /// The pages that need approval under the review policy.
    pub pages: Vec<PageDetails>,
    /// How many stale claims are omitted because they need no recheck.
    pub likely: usize,
    #[serde(flatten)]
    pub page: PageInfo,
}

/// Why a claim or a page is in the queue, in the queue's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Violated,
    Recheck,
    Unreviewed,
    Deferred,
    /// Its code was edited, but not the lines that it depends on.
    Likely,
}

pub(super) struct Queued {
    pub state: ClaimState,
    pub reason: Reason,
    /// Its position among items with the same reason: by whether its code was edited, and then by location. Claims with
    /// edited code come first among doubtful claims, and last among the others.
    pub order: (bool, CodeOrder),
}

impl super::Request for QueueRequest {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl Operation for QueueRequest {
    type Response = Queue;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Queue>> {
        let paging = self.paging.get();
        let selection = Selection { origin: self.origin, kind: None, paths: &self.paths };
        let branch = repo.branch_since(self.base.as_deref())?;
        repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
            let (mut all, at_base) = match &branch {
                Some(_) if self.origin != Some(Origin::Mined) => {
                    let (Records { mut claims, .. }, at_base) = opened.records_of(branch.as_ref())?;
                    selection.narrow(&mut claims).map(|()| (claims, at_base))?
                }
                _ => (
                    selection.states(opened)?,
                    branch.as_ref().map(|branch| opened.knowledge_at(&branch.base)),
                ),
            };
            all.retain(|state| knowledge.is_responsible_for(&state.claim));
            let changed =
                branch.as_ref().map(|branch| code.reader.change_since(branch.base.tree)).transpose()?;
            let is_touched = |state: &ClaimState| {
                let mut places = state.placements.iter().filter_map(|placement| placement.current.as_ref());
                changed.as_ref().is_none_or(|changed| places.any(|place| changed.contains_key(&place.path)))
            };
            let mut waiting = queued(knowledge, &all, at_base.as_ref(), is_touched)?;
            let likely = waiting.extract_if(.., |item| item.reason == Reason::Likely && !self.all).count();
            let (waiting, page) = paging.apply(waiting);
            let queue = waiting.iter().map(|item| details(knowledge, &item.state)).collect::<Result<_>>()?;
            let pages = self.pages(knowledge, changed.as_ref())?;
            let (pages, page_of_pages) = paging.apply(pages);
            let pages =
                pages.into_iter().map(|page| PageDetails::of(knowledge, page)).collect::<Result<_>>()?;
            let cut = PageInfo::joint_warning(&[(page, "claims"), (page_of_pages, "pages")]);
            let stray = selection.stray_path(repo, &page)?.filter(|_| page_of_pages.total == 0);
            Ok(repo.answer(
                Queue { queue, pages, likely, page },
                [stray, repo.no_knowledge_warning(), broken_warning(knowledge), cut],
            ))
        })
    }
}

impl QueueRequest {
    /// A page is about the files that it cites. It has no origin.
    fn pages(&self, knowledge: &Knowledge<'_>, changed: Option<&Change>) -> Result<Vec<PageState>> {
        let (filter, mut pages) = (PathFilter::new(&self.paths)?, knowledge.waiting_pages()?);
        pages.retain(|page| {
            let cited = || page.anchors.iter().map(|anchor| anchor.path.as_str());
            self.origin.is_none()
                && cited().chain([layout::page_name(&page.path)]).any(|path| filter.accepts(path))
                && changed.is_none_or(|changed| cited().any(|path| changed.contains_key(path)))
        });
        Ok(pages)
    }
}

/// The claims of `all` that need review, deduplicated and sorted. A claim's position depends only on its own versions.
pub(super) fn queued<'i>(
    knowledge: &Knowledge<'i>,
    all: &[ClaimState],
    base: Option<&Knowledge<'i>>,
    is_touched: impl Fn(&ClaimState) -> bool,
) -> Result<Vec<Queued>> {
    let (findings, mut queue) = (knowledge.claim_findings(all, base)?, Vec::new());
    for (position, found) in findings.each_once().enumerate() {
        let state = successor_or(knowledge, found.clone())?;
        let is_alarm = position < findings.alarms.len();
        let reason = match is_alarm {
            true if knowledge.compute_verdict(found)?.verdict == Verdict::Violated => Reason::Violated,
            true => Reason::Recheck,
            false if state.gate_result() == GateResult::AwaitsReview => Reason::to_decide(state.status()),
            false => Reason::Likely,
        };
        queue.push(Queued {
            state,
            reason,
            order: (!is_alarm || !found.freshness.is_stale(), CodeOrder::of(&found.claim)),
        });
    }
    queue.extend(all.iter().filter(|state| awaits_decision(state) && is_touched(state)).map(|state| {
        Queued {
            state: state.clone(),
            reason: Reason::to_decide(state.status()),
            order: (false, CodeOrder::of(&state.claim)),
        }
    }));
    queue.sort_by(|one, other| (one.reason, &one.order).cmp(&(other.reason, &other.order)));
    let mut seen = BTreeSet::new();
    queue.retain(|item| seen.insert(item.state.claim.id.clone()));
    Ok(queue)
}

impl Reason {
    /// The reason for an item that is withheld until a person approves it.
    pub(super) fn to_decide(status: Status) -> Self {
        if status == Status::Deferred { Self::Deferred } else { Self::Unreviewed }
    }
}

/// Of several unreviewed edits, only the last needs a review.
fn awaits_decision(state: &ClaimState) -> bool {
    state.gate_result() == GateResult::AwaitsReview
        && !state.freshness.is_stale()
        && state.waiting_successor().is_none()
}

/// If a claim has already been reconfirmed, it is its successor that needs approval.
fn successor_or(knowledge: &Knowledge<'_>, state: ClaimState) -> Result<ClaimState> {
    match state.waiting_successor() {
        Some(successor) => knowledge.claim_state(successor.claim.clone()),
        None => Ok(state),
    }
}
