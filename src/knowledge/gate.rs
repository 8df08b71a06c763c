//! The review gate: the one place that decides whether a claim or a page is given to agents. Verdicts play no part in
//! it.
//!
//! Output for agents holds claims only as [`Admitted`], which nothing outside this file can construct.

use serde::Serialize;

use super::format::{Claim, Origin};
use super::freshness::Freshness;
use super::{ClaimRecord, Clearance, Knowledge, PageStanding, Standing};
use crate::message::error::Result;

/// The maximum number of a claim's violations, and of its reasons for a recheck, in output for agents.
const MAX_ADMITTED_LINES: usize = 5;

#[derive(Clone, Serialize)]
pub struct Admitted(ClaimRecord);

impl Standing {
    pub fn clearance(&self) -> Clearance {
        let is_no_longer_mined = self.claim.origin == Origin::Mined && self.freshness != Freshness::Fresh;
        if !self.is_live() || !self.reviews.broken.is_empty() || is_no_longer_mined {
            Clearance::Withheld
        } else if !self.is_cleared() {
            Clearance::AwaitsReview
        } else {
            Clearance::Cleared
        }
    }
}

impl PageStanding {
    pub fn clearance(&self) -> Clearance {
        if self.reviews.is_dismissed() || !self.reviews.broken.is_empty() {
            Clearance::Withheld
        } else if self.needs_approval && !self.reviews.is_approved() {
            Clearance::AwaitsReview
        } else {
            Clearance::Cleared
        }
    }
}

impl Knowledge<'_> {
    /// Whether a file below `knowledge/` may be read. A file that is not a page cannot be approved, so it is withheld
    /// whenever pages need approval.
    pub fn admits_page(&self, file: &str) -> Result<bool> {
        Ok(match self.page_standing(file)? {
            Some(page) => page.clearance() == Clearance::Cleared,
            None => !self.holds_back_pages(),
        })
    }

    pub fn holds_back_pages(&self) -> bool {
        self.policy().is_some_and(|policy| policy.holds_back(Origin::Agent))
    }

    /// Whether a claim imported from a file of the code replaces that file's text, whether the claim is withheld or
    /// not. Under a policy, an unreviewed claim does not, or anyone could hide a rule by copying it.
    pub fn takes_over(&self, claim: Claim) -> bool {
        self.policy().is_none()
            || self.standing(claim).is_ok_and(|standing| standing.clearance() != Clearance::AwaitsReview)
    }

    /// Of several versions of a claim, only the one that applies at this commit passes.
    pub fn admit(&self, standing: &Standing) -> Result<Option<Admitted>> {
        if standing.clearance() != Clearance::Cleared || standing.is_outranked() {
            return Ok(None);
        }
        // Its other versions may be withheld, so even their ids are omitted.
        let mut record = ClaimRecord { lineage: None, ..self.record(standing)? };
        record.violations.truncate(MAX_ADMITTED_LINES);
        record.doubts.truncate(MAX_ADMITTED_LINES);
        Ok(Some(Admitted(record)))
    }
}

impl ClaimRecord {
    /// For a report that an agent may read too. It identifies a withheld claim, but omits its text.
    pub fn for_anyone(self) -> Self {
        match self.clearance {
            Clearance::Cleared => self,
            _ => Self { text: String::new(), quote: None, assertion: None, ..self },
        }
    }
}

impl std::ops::Deref for Admitted {
    type Target = ClaimRecord;

    fn deref(&self) -> &ClaimRecord {
        &self.0
    }
}
