//! Computes a claim's state at one commit: its review status, its freshness, and the successors that replace it.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::Serialize;
use strum::IntoStaticStr;

use super::format::{Claim, ClaimId, Decision, MIN_ID_DIGITS, Origin, REVIEWED_TIER};
use super::freshness::{AnchorMatch, Freshness};
use super::reviews::Reviews;
use super::verdict_details::VerdictDetails;
use super::{CheckedReview, Knowledge};
use crate::codec::hex;
use crate::message::error::{Error, Result};
use crate::message::quote;

const MAX_LISTED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Proposed,
    Approved,
    Rejected,
    Deferred,
    Retired,
    Superseded,
}

/// One version of a claim, without regard to its predecessors and successors.
pub struct ClaimVersion {
    pub claim: Claim,
    pub reviews: Reviews,
    /// If it has no decision of its own: the rejection of another claim with the same text.
    pub earlier_rejection: Option<CheckedReview>,
    /// Because of its tier, the policy, or that rejection.
    needs_approval: bool,
    /// One for each anchor.
    pub placements: Vec<AnchorMatch>,
    pub freshness: Freshness,
    pub(super) assessment: OnceCell<Rc<VerdictDetails>>,
}

#[derive(Clone)]
pub struct ClaimState {
    version: Rc<ClaimVersion>,
    /// All of its later versions, each after its predecessor.
    pub descendants: Vec<Rc<ClaimVersion>>,
    /// Whether it is stale while an earlier version with the same text is not, as on a branch that lacks a refactoring.
    pub is_premature: bool,
}

/// The review gate's result for a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateResult {
    Cleared,
    /// It is withheld, and an approval would let it pass.
    AwaitsReview,
    Withheld,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn of(decision: Option<Decision>) -> Self {
        match decision {
            Some(Decision::Retire) => Self::Retired,
            Some(Decision::Reject) => Self::Rejected,
            Some(Decision::Approve) => Self::Approved,
            Some(Decision::Defer) => Self::Deferred,
            Some(Decision::Comment) | None => Self::Proposed,
        }
    }
}

impl ClaimVersion {
    pub fn is_approved(&self) -> bool {
        self.reviews.is_approved()
    }

    pub fn is_rejected_or_retired(&self) -> bool {
        self.reviews.is_dismissed()
    }

    /// Whether its reviews, or their absence, allow it to be given to agents.
    pub(super) fn passes_review(&self) -> bool {
        let needs_no_review = !self.needs_approval && self.reviews.broken.is_empty();
        self.is_approved() || (needs_no_review && !self.is_rejected_or_retired())
    }

    /// Whether it takes the place of `ancestor` wherever its code holds.
    pub(super) fn can_replace(&self, ancestor: &Self) -> bool {
        self.passes_review() && (self.is_approved() || !ancestor.is_approved())
    }
}

impl std::ops::Deref for ClaimState {
    type Target = ClaimVersion;

    fn deref(&self) -> &ClaimVersion {
        &self.version
    }
}

impl ClaimState {
    pub fn status(&self) -> Status {
        let is_superseded = !self.is_rejected_or_retired() && self.replacement().is_some();
        if is_superseded { Status::Superseded } else { Status::of(self.reviews.decision) }
    }

    /// Whether it is neither rejected, retired nor superseded.
    pub fn is_live(&self) -> bool {
        !self.is_rejected_or_retired() && self.replacement().is_none()
    }

    /// Whether it is stale and needs to be reconfirmed, edited or retired.
    pub fn needs_reconfirming(&self) -> bool {
        self.freshness.is_stale() && self.is_live() && !self.is_premature
    }

    /// Whether it is stale, and another version of the claim applies instead at this commit.
    pub fn is_shadowed(&self) -> bool {
        self.freshness.is_stale() && (self.is_premature || self.stale_successors().next().is_some())
    }

    /// Whether it is the version of the claim that applies at this commit.
    pub fn is_current(&self) -> bool {
        self.is_live() && !self.is_shadowed()
    }

    /// Of several stale versions of a claim, only the last needs to be reconfirmed.
    pub fn is_latest_stale_version(&self) -> bool {
        self.freshness.is_stale() && self.is_current()
    }

    /// The last descendant that supersedes it here.
    pub fn replacement(&self) -> Option<&ClaimVersion> {
        self.holding_descendants().rfind(|successor| successor.can_replace(self))
    }

    /// The last descendant that holds here, and would supersede it once approved.
    pub fn waiting_successor(&self) -> Option<&ClaimVersion> {
        self.holding_descendants()
            .rfind(|successor| !successor.is_rejected_or_retired())
            .filter(|_| self.is_live())
    }

    /// The descendants that would supersede it if they were not stale too.
    pub fn stale_successors(&self) -> impl Iterator<Item = &ClaimVersion> {
        self.descendants
            .iter()
            .map(Rc::as_ref)
            .filter(|successor| successor.freshness.is_stale() && successor.can_replace(self))
    }

    /// Its last edit that is also stale and awaits approval. Reconfirming the claim must carry that edit along.
    pub fn stale_unapproved_edit(&self) -> Option<&ClaimVersion> {
        let mut successors = self.descendants.iter().map(Rc::as_ref);
        successors
            .rfind(|successor| successor.freshness.is_stale() && !successor.is_rejected_or_retired())
            .filter(|successor| self.is_overtaking(successor))
    }

    pub(super) fn is_overtaking(&self, successor: &ClaimVersion) -> bool {
        self.passes_review() && !successor.can_replace(self) && successor.claim.text != self.claim.text
    }

    fn holding_descendants(&self) -> impl DoubleEndedIterator<Item = &ClaimVersion> {
        self.descendants.iter().map(Rc::as_ref).filter(|successor| !successor.freshness.is_stale())
    }
}

impl Knowledge<'_> {
    pub fn claim_state(&self, claim: Claim) -> Result<ClaimState> {
        let version = self.claim_version(claim)?;
        // An id covers its predecessor's, so there can be no cycle.
        let (mut descendants, mut next) = (vec![version.clone()], 0);
        while let Some(parent) = descendants.get(next).cloned() {
            for successor in self.catalog.successors(&parent.claim.id) {
                descendants.push(self.claim_version(successor)?);
            }
            next += 1;
        }
        descendants.remove(0);
        let mut is_premature = false;
        if version.freshness.is_stale() {
            for ancestor in
                self.ancestors(&version.claim).filter(|ancestor| ancestor.text == version.claim.text)
            {
                let ancestor = self.claim_version(ancestor)?;
                is_premature |= !ancestor.freshness.is_stale() && !ancestor.is_rejected_or_retired();
            }
        }
        Ok(ClaimState { version, descendants, is_premature })
    }

    /// Every intact claim that is not mined, sorted by id.
    pub fn written_claims(&self) -> impl Iterator<Item = Claim> {
        self.catalog.claims().filter(|claim| claim.origin != Origin::Mined)
    }

    /// Takes an id prefix. A mined claim is found even if the knowledge base has no copy of it.
    pub fn claim_state_by_id(&self, argument: &str) -> Result<ClaimState> {
        let start = argument.trim().to_ascii_lowercase();
        if start.len() < MIN_ID_DIGITS || !hex::is_digits(&start) {
            return Err(Error::failure(format!("`{argument}` is not a claim id"))
                .hint(format!("give at least {MIN_ID_DIGITS} digits of an id from `git ctx claim list`")));
        }
        let stored = self.catalog.claims_starting(&start).into_iter().map(|file| self.catalog.claim(file));
        let mut claims = stored.collect::<Result<Vec<_>, _>>().map_err(|broken| {
            Error::failure(format!("`{}` is broken", broken.path))
                .because(broken.reason)
                .hint("`git ctx log` shows who changed it; adding the original claim again restores it")
        })?;
        match &claims[..] {
            [] => {
                self.refuse_redacted(&start)?;
                claims = self.mined_starting(&start)?;
            }
            [copy] if copy.origin == Origin::Mined => {
                claims = vec![self.still_mined(copy)?.unwrap_or_else(|| copy.clone())]
            }
            _ => {}
        }
        if claims.len() > 1 {
            let ids = claims.iter().take(MAX_LISTED).map(|claim| claim.id.as_str().to_owned());
            let count = quote::count(claims.len(), "claim");
            return Err(Error::failure(format!("`{argument}` is ambiguous: it matches the ids of {count}"))
                .candidates(ids.collect())
                .hint("give more digits"));
        }
        self.claim_state(claims.pop().ok_or_else(|| {
            Error::failure(format!("no claim's id starts with `{argument}`"))
                .hint("`git ctx claim list` shows the ids")
        })?)
    }

    /// The claim itself, and then its earlier and its later versions.
    pub fn claim_versions(&self, state: &ClaimState) -> Vec<Claim> {
        let later = state.descendants.iter().map(|successor| successor.claim.clone());
        std::iter::once(state.claim.clone()).chain(self.ancestors(&state.claim)).chain(later).collect()
    }

    /// Its predecessors, nearest first.
    pub(super) fn ancestors(&self, claim: &Claim) -> impl Iterator<Item = Claim> {
        let stored = |id: &Option<ClaimId>| self.catalog.claim_with_id(id.as_ref()?);
        std::iter::successors(stored(&claim.supersedes), move |claim| stored(&claim.supersedes))
    }

    fn refuse_redacted(&self, start: &str) -> Result<()> {
        let Some(redaction) = self.catalog.redaction_starting(start) else {
            return Ok(());
        };
        Err(Error::failure(format!("{} was redacted", redaction.label()))
            .hint(format!("`git ctx log {start}` shows who redacted it, and why")))
    }

    fn claim_version(&self, claim: Claim) -> Result<Rc<ClaimVersion>> {
        if let Some(known) = self.version.borrow().get(&claim.id) {
            return Ok(known.clone());
        }
        let placements = match claim.origin {
            Origin::Mined => super::mined::placements(&claim),
            _ => claim.anchors.iter().map(|anchor| self.place(anchor)).collect::<Result<_>>()?,
        };
        let freshness = Freshness::worst(placements.iter().map(|placement| placement.freshness));
        let reviews = self.reviews(&claim.id, (&claim).into())?;
        let is_open = claim.origin != Origin::Mined && !reviews.is_approved() && !reviews.is_dismissed();
        let earlier_rejection = is_open.then(|| self.earlier_rejection(&claim)).transpose()?.flatten();
        let version = Rc::new(ClaimVersion {
            needs_approval: claim.tier >= REVIEWED_TIER
                || earlier_rejection.is_some()
                || self.policy().is_some_and(|policy| policy.requires_approval(claim.origin)),
            reviews,
            earlier_rejection,
            claim,
            placements,
            freshness,
            assessment: OnceCell::new(),
        });
        self.version.borrow_mut().insert(version.claim.id.clone(), version.clone());
        Ok(version)
    }
}
