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
    [
        review.map(|message| Code::ReviewRequired.with_message(message)),
        quote_warning(claims),
        owners_warning(claims.iter().map(|claim| &claim.missing_owners)),
    ]
}

fn quote_warning(claims: &[ClaimRecord]) -> Option<Warning> {
    let mut misquoted = claims.iter().filter(|claim| claim.quote_found == Some(false));
    let first = misquoted.next()?.id.short();
    let others = match misquoted.count() {
        0 => String::new(),
        more => format!(", and the same goes for {}", count(more, "other claim")),
    };
    Some(Code::QuoteNotFound.with_message(format!(
        "The quote of claim {first} was not found in its anchors{others}. Such a claim is tier 4, which agents get only once it is approved."
    )))
}

pub(super) fn owners_warning<'g>(missing: impl Iterator<Item = &'g OwnerGroups>) -> Option<Warning> {
    let groups = BTreeSet::from_iter(missing.flatten().map(|owners| code(&owners.join(" or "))));
    (!groups.is_empty()).then(|| {
        let groups = Vec::from_iter(groups).join(", and ");
        Code::ReviewRequired
            .with_message(format!("Some of the files have other owners, who have to approve too: {groups}."))
    })
}
