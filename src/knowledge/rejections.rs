//! Finds the wider effects of rejections and retirements: on other claims with the same text, on the check of a change,
//! and when a new review policy ignores them.

use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::Timestamp;

use super::findings::is_news;
use super::format::documents::{Tag, words_key};
use super::format::{Claim, ClaimId, Decision, layout};
use super::{CheckedReview, ClaimState, Knowledge};
use crate::message::error::Result;

impl Knowledge<'_> {
    /// The rejection of another claim with the same text. Rejecting an edit does not reject the version that was
    /// edited.
    pub(super) fn earlier_rejection(&self, claim: &Claim) -> Result<Option<CheckedReview>> {
        if self.catalog.0.is_none() {
            return Ok(None);
        }
        let key = words_key(&claim.text);
        if !self.rejections.borrow().contains_key(&key) {
            let found = Rc::new(self.rejections_of(&key)?);
            self.rejections.borrow_mut().insert(key.clone(), found);
        }
        let rejections = self.rejections.borrow()[&key].clone();
        let is_other = |rejected: &Claim| {
            rejected.id != claim.id && self.ancestors(rejected).all(|ancestor| ancestor.id != claim.id)
        };
        Ok(rejections.iter().find(|(rejected, _)| is_other(rejected)).map(|(_, event)| event.clone()))
    }

    /// The approved claims that were retired or rejected since the commit of `base`, and those among `touched` that
    /// would otherwise be findings for the change. A record's time is not verified, so the second list does not use it.
    pub fn withdrawn_since(&self, base: &Self, touched: &[ClaimState]) -> Result<Vec<ClaimState>> {
        let since = base.code.reader.snapshot.time().parse::<Timestamp>().ok();
        let recent = self.catalog.tagged(Tag::Dismisses, &[]).into_iter().filter_map(|(fields, _)| {
            let (id, time) = fields.trim_end_matches('\0').split_once('\0')?;
            time.parse().ok().is_none_or(|time| Some(time) >= since).then(|| ClaimId::new(id))?
        });
        let mut ids: BTreeSet<ClaimId> = recent.collect();
        for state in touched.iter().filter(|state| state.reviews.withdrawal().is_some()) {
            let now = self.compute_verdict(state)?;
            let went_stale =
                state.freshness.is_stale() && !base.claim_state(state.claim.clone())?.freshness.is_stale();
            if went_stale || (now.verdict.is_doubtful() && is_news(state, &now, base)?) {
                ids.insert(state.claim.id.clone());
            }
        }
        let mut all = self.states(ids.iter().filter_map(|id| self.catalog.claim_with_id(id)).collect())?;
        all.retain(|state| state.reviews.withdrawal().is_some());
        Ok(all)
    }

    /// The claims that agents still get although they were rejected or retired, because the policy ignores that
    /// decision.
    pub fn revived(&self) -> Result<Vec<ClaimId>> {
        let tags =
            if self.policy().is_some() { self.catalog.tagged(Tag::Dismisses, &[]) } else { Vec::new() };
        let ids = BTreeSet::from_iter(
            tags.iter().filter_map(|(fields, _)| ClaimId::new(fields.split('\0').next()?)),
        );
        let mut revived = Vec::new();
        for claim in ids.iter().filter_map(|id| self.catalog.claim_with_id(id)) {
            let reviews = self.reviews(&claim.id, (&claim).into())?;
            let as_stated = Decision::of(reviews.events.iter().map(|event| &event.review));
            if as_stated.is_some_and(Decision::dismisses) && !reviews.is_dismissed() {
                let state = self.claim_state(claim)?;
                revived.extend((state.is_live() && state.passes_review()).then(|| state.claim.id.clone()));
            }
        }
        Ok(revived)
    }

    /// The combined result of each claim's reviews, sorted by claim id.
    pub fn all_decisions(&self) -> Result<Vec<(ClaimId, Option<Decision>)>> {
        let decision =
            |claim: Claim| Ok((claim.id.clone(), self.reviews(&claim.id, (&claim).into())?.decision));
        self.catalog.claims().map(decision).collect()
    }

    fn rejections_of(&self, key: &str) -> Result<Vec<(Claim, CheckedReview)>> {
        let mut rejections = Vec::new();
        for (_, file) in self.catalog.tagged(Tag::Words, &[key]) {
            let id = layout::id_in(self.catalog.path(file));
            if self.catalog.tagged(Tag::Dismisses, &[id]).is_empty() {
                continue;
            }
            let Ok(claim) = self.catalog.claim(file) else { continue };
            let reviews = self.reviews(&claim.id, (&claim).into())?;
            rejections.extend(reviews.rejection().map(|event| (claim, event.clone())));
        }
        Ok(rejections)
    }
}
