//! The one decision on whether a claim may reach an agent.
//!
//! Answers for agents hold claims only as [`Admitted`], which nothing outside this file can make.

use serde::Serialize;

use super::format::Origin;
use super::freshness::Freshness;
use super::{ClaimRecord, Knowledge, Standing, Verdict};

#[derive(Clone, Serialize)]
pub struct Admitted(ClaimRecord);

impl Standing {
    pub fn verdict(&self) -> Verdict {
        let is_no_longer_mined = self.claim.origin == Origin::Mined && self.freshness != Freshness::Fresh;
        if !self.is_live() || !self.reviews.broken.is_empty() || is_no_longer_mined {
            Verdict::Withheld
        } else if !self.is_cleared() {
            Verdict::AwaitsReview
        } else if self.freshness.is_stale() {
            Verdict::Stale
        } else {
            Verdict::Usable
        }
    }
}

impl Knowledge<'_> {
    pub fn admit(&self, standing: &Standing) -> Option<Admitted> {
        let passes = matches!(standing.verdict(), Verdict::Usable | Verdict::Stale);
        // Its relatives may be withheld, so not even their ids go along.
        passes.then(|| Admitted(ClaimRecord { lineage: None, ..self.record(standing) }))
    }

    /// For a report that an agent may read too. It names a withheld claim, and gives none of its words.
    pub fn record_for_anyone(&self, standing: &Standing) -> ClaimRecord {
        let record = self.record(standing);
        if self.admit(standing).is_some() {
            record
        } else {
            ClaimRecord { text: String::new(), quote: None, ..record }
        }
    }
}

impl std::ops::Deref for Admitted {
    type Target = ClaimRecord;

    fn deref(&self) -> &ClaimRecord {
        &self.0
    }
}
