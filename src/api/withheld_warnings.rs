//! After a write or a review, warns about the claims that are still withheld from agents, and says why.

use std::collections::BTreeSet;

use crate::knowledge::policy::OwnerGroups;
use crate::knowledge::{ClaimRecord, GateResult};
use crate::message::quote::{code, count};
use crate::message::warning::{Code, Warning};

pub(super) fn withheld_warnings(claims: &[ClaimRecord]) -> [Option<Warning>; 3] {
    let waiting: Vec<&ClaimRecord> =
        claims.iter().filter(|claim| claim.gate_result == GateResult::AwaitsReview).collect();
    let review = match waiting[..] {
        [] => None,
        [only] => Some(format!(
            "No agent gets it until a person runs `git ctx review approve {} -m WHY`.",
            only.id.short()
        )),
        _ => Some(format!(
            "No agent gets {} of them until a person approves, with `git ctx review`.",
            waiting.len()
        )),
    };
    let misquoted = Vec::from_iter(claims.iter().filter(|claim| claim.quote_found == Some(false)));
    let misquoted = match misquoted[..] {
        [] => None,
        [only] => Some(format!(
            "The quote of claim {} was not found in its anchors, so it is tier 4.",
            only.id.short()
        )),
        _ => Some(format!(
            "The quotes of {} were not found in their anchors, so they are tier 4.",
            count(misquoted.len(), "claim")
        )),
    };
    [
        review.map(|message| Code::ReviewRequired.with_message(message)),
        misquoted.map(|message| {
            Code::QuoteNotFound.with_message(message + " Tier 4 is given to agents only once approved.")
        }),
        owners_warning(claims.iter().map(|claim| &claim.missing_owners)),
    ]
}

pub(super) fn owners_warning<'g>(missing: impl Iterator<Item = &'g OwnerGroups>) -> Option<Warning> {
    let groups = BTreeSet::from_iter(missing.flatten().map(|owners| code(&owners.join(" or "))));
    (!groups.is_empty()).then(|| {
        let groups = Vec::from_iter(groups).join(", and ");
        Code::ReviewRequired
            .with_message(format!("Some of the files have other owners, who have to approve too: {groups}."))
    })
}
