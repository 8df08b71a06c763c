//! The one decision on whether a claim or a page may reach an agent. No verdict has a say in it.
//!
//! Answers for agents hold claims only as [`Admitted`], which nothing outside this file can make.

use serde::Serialize;

use super::format::{Claim, Origin};
use super::freshness::Freshness;
use super::{ClaimRecord, Clearance, Knowledge, PageStanding, Standing};
use crate::message::error::Result;

/// An answer for an agent has so many of a claim's offending lines, and of its doubts.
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
    /// Whether a file below `knowledge/` may be read. One that is no page cannot be approved, and so stays behind
    /// wherever pages have to be.
    pub fn admits_page(&self, file: &str) -> Result<bool> {
        Ok(match self.page_standing(file)? {
            Some(page) => page.clearance() == Clearance::Cleared,
            None => !self.holds_back_pages(),
        })
    }

    pub fn holds_back_pages(&self) -> bool {
        self.policy().is_some_and(|policy| policy.holds_back(Origin::Agent))
    }

    /// Whether a claim that was imported from a file of the code is served or withheld in that file's place. Under a
    /// policy, one that nobody has decided on is not, or anyone could hide a rule by copying it.
    pub fn takes_over(&self, claim: Claim) -> bool {
        self.policy().is_none()
            || self.standing(claim).is_ok_and(|standing| standing.clearance() != Clearance::AwaitsReview)
    }

    /// Of several forms of one claim, only the one that counts here passes.
    pub fn admit(&self, standing: &Standing) -> Result<Option<Admitted>> {
        if standing.clearance() != Clearance::Cleared || standing.is_outranked() {
            return Ok(None);
        }
        // Its relatives may be withheld, so not even their ids go along.
        let mut record = ClaimRecord { lineage: None, ..self.record(standing)? };
        record.violations.truncate(MAX_ADMITTED_LINES);
        record.doubts.truncate(MAX_ADMITTED_LINES);
        Ok(Some(Admitted(record)))
    }
}

impl ClaimRecord {
    /// For a report that an agent may read too. It names a withheld claim, and gives none of its words.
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
