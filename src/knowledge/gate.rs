//! The review gate: the one place that decides whether a claim or a page is given to agents. Verdicts play no part in
//! it.
//!
//! Output for agents holds claims only as [`AllowedClaim`], which nothing outside this file can construct.

use serde::Serialize;

use super::format::{Claim, Origin};
use super::freshness::Freshness;
use super::{ClaimRecord, ClaimState, GateResult, Knowledge, PageState};
use crate::message::error::Result;

/// The maximum number of a claim's violations, and of its reasons for a recheck, in output for agents.
const MAX_ADMITTED_LINES: usize = 5;

#[derive(Clone, Serialize)]
pub struct AllowedClaim(ClaimRecord);

impl ClaimState {
    pub fn gate_result(&self) -> GateResult {
        let is_no_longer_mined = self.claim.origin == Origin::Mined && self.freshness != Freshness::Fresh;
        if !self.is_live() || !self.reviews.broken.is_empty() || is_no_longer_mined {
            GateResult::Withheld
        } else if !self.passes_review() {
            GateResult::AwaitsReview
        } else {
            GateResult::Cleared
        }
    }
}

impl PageState {
    pub fn gate_result(&self) -> GateResult {
        if self.reviews.is_dismissed() || !self.reviews.broken.is_empty() {
            GateResult::Withheld
        } else if self.needs_approval && !self.reviews.is_approved() {
            GateResult::AwaitsReview
        } else {
            GateResult::Cleared
        }
    }
}

impl Knowledge<'_> {
    /// Whether a file below `knowledge/` may be read. A file that is not a page cannot be approved, so it is withheld
    /// whenever pages need approval.
    pub fn allows_page(&self, file: &str) -> Result<bool> {
        Ok(match self.page_state(file)? {
            Some(page) => page.gate_result() == GateResult::Cleared,
            None => !self.pages_need_approval(),
        })
    }

    pub fn pages_need_approval(&self) -> bool {
        self.policy().is_some_and(|policy| policy.requires_approval(Origin::Agent))
    }

    /// Whether a claim imported from a file of the code replaces that file's text, whether the claim is withheld or
    /// not. Under a policy, an unreviewed claim does not, or anyone could hide a rule by copying it.
    pub fn replaces_imported_text(&self, claim: Claim) -> bool {
        self.policy().is_none()
            || self.claim_state(claim).is_ok_and(|state| state.gate_result() != GateResult::AwaitsReview)
    }

    /// Of several versions of a claim, only the one that applies at this commit passes.
    pub fn allow_claim(&self, state: &ClaimState) -> Result<Option<AllowedClaim>> {
        if state.gate_result() != GateResult::Cleared || state.is_shadowed() {
            return Ok(None);
        }
        // Its other versions may be withheld, so even their ids are omitted.
        let mut record = ClaimRecord { lineage: None, ..self.record(state)? };
        record.violations.truncate(MAX_ADMITTED_LINES);
        record.doubts.truncate(MAX_ADMITTED_LINES);
        Ok(Some(AllowedClaim(record)))
    }
}

impl ClaimRecord {
    /// For a report that an agent may read too. It identifies a withheld claim, but omits its text.
    pub fn without_withheld_text(self) -> Self {
        match self.gate_result {
            GateResult::Cleared => self,
            _ => Self { text: String::new(), quote: None, assertion: None, ..self },
        }
    }
}

impl std::ops::Deref for AllowedClaim {
    type Target = ClaimRecord;

    fn deref(&self) -> &ClaimRecord {
        &self.0
    }
}
