//! Combines the reviews of a claim or a page into a decision, counting only those that the review policy accepts.

use std::collections::BTreeSet;

use serde::Serialize;

use super::format::{AGENT_OF, ClaimId, Decision, Review, Signable};
use super::policy::{Owned, OwnerGroups, Policy, Signer};
use super::{BrokenFile, Knowledge};
use crate::message::error::Result;

#[derive(Clone, Default)]
pub struct Reviews {
    /// Each review comes after the reviews that it has seen.
    pub events: Vec<CheckedReview>,
    /// Any of these may have been a rejection, and so withholds the claim.
    pub broken: Vec<BrokenFile>,
    pub decision: Option<Decision>,
    /// If it is approved only for some of its files: the owners of the others.
    pub missing_owners: OwnerGroups,
}

/// A review, with whether the policy counts it.
#[derive(Clone, Serialize)]
pub struct CheckedReview {
    #[serde(flatten)]
    pub review: Review,
    /// Whether it is signed by a key that the policy allows.
    pub verified: bool,
    /// The principals of that key.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "principals")]
    pub signer: Option<Signer>,
    /// What `ssh-keygen -Y verify` needs on its input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signed_text: Option<String>,
    /// Why it is ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored: Option<String>,
}

impl CheckedReview {
    /// The review's signature must have been checked against it.
    pub fn new(review: Review, policy: Option<&Policy>, owners: &OwnerGroups) -> Self {
        let found = policy.and_then(|policy| policy.signer(review.signature.as_ref(), &review.time));
        let mut event = Self {
            verified: matches!(found, Some(Ok(_))),
            ignored: found.clone().and_then(Result::err),
            signer: found.and_then(Result::ok),
            signed_text: review.signature.as_ref().map(|_| review.canonical()),
            review,
        };
        if event.counts() && !owners.is_empty() && !owners.iter().any(|group| event.is_by_one_of(group)) {
            let names = BTreeSet::from_iter(owners.iter().flatten().map(String::as_str));
            event.ignored = Some(format!(
                "the reviewer is not one of the code owners: {}",
                Vec::from_iter(names).join(", ")
            ));
        }
        event.ignored.take_if(|_| event.review.decision == Decision::Comment);
        event
    }

    pub fn counts(&self) -> bool {
        self.ignored.is_none()
    }

    /// Without a signer, this uses the name that the review states.
    fn is_by_one_of(&self, owners: &[String]) -> bool {
        let stated = || self.review.reviewer.split([' ', '<', '>']);
        owners.iter().any(|owner| match &self.signer {
            Some(signer) => signer.is(owner),
            None => stated().any(|word| word.eq_ignore_ascii_case(owner)),
        })
    }
}

impl Reviews {
    pub fn is_approved(&self) -> bool {
        self.decision == Some(Decision::Approve) && self.broken.is_empty()
    }

    pub fn is_dismissed(&self) -> bool {
        self.decision.is_some_and(Decision::dismisses)
    }

    /// Whether any approval counts, even one that was overridden.
    pub fn was_approved(&self) -> bool {
        self.approvals().next().is_some()
    }

    /// The latest review with the winning decision.
    pub fn deciding(&self) -> Option<&CheckedReview> {
        self.events.iter().rfind(|event| event.counts() && Some(event.review.decision) == self.decision)
    }

    /// The rejection that still applies, even if the claim was retired afterwards.
    pub fn rejection(&self) -> Option<&CheckedReview> {
        let decision = Decision::of(self.counting().filter(|review| review.decision != Decision::Retire));
        let is_rejection =
            |event: &&CheckedReview| event.counts() && event.review.decision == Decision::Reject;
        self.events.iter().rfind(is_rejection).filter(|_| decision == Some(Decision::Reject))
    }

    /// Whether a person has approved, deferred or rejected it.
    pub fn was_decided(&self) -> bool {
        self.counting().any(|review| !matches!(review.decision, Decision::Comment | Decision::Retire))
    }

    /// The rejection or retirement of something that had been approved.
    pub fn withdrawal(&self) -> Option<&CheckedReview> {
        self.deciding().filter(|_| self.is_dismissed() && self.was_approved())
    }

    fn approvals(&self) -> impl Iterator<Item = &CheckedReview> {
        self.events.iter().filter(|event| event.counts() && event.review.decision == Decision::Approve)
    }

    fn counting(&self) -> impl Iterator<Item = &Review> + Clone {
        self.events.iter().filter(|event| event.counts()).map(|event| &event.review)
    }

    /// Only a person can approve, so only a person can undo an approval.
    fn ignore_agents(&mut self) {
        let is_of_agent = |event: &CheckedReview| {
            event.review.reviewer.starts_with(AGENT_OF) && event.review.decision == Decision::Retire
        };
        if self.was_approved() {
            for event in self.events.iter_mut().filter(|event| is_of_agent(event)) {
                event.ignored.get_or_insert_with(|| "only a person can retire an approved claim".to_owned());
            }
        }
    }

    /// One owner's approval does not override another's: they add up.
    fn without_approval(&self, owners: OwnerGroups) -> OwnerGroups {
        let contrary = self.counting().filter(|review| review.decision > Decision::Approve);
        let overridden: BTreeSet<&String> = contrary.flat_map(|review| &review.seen).collect();
        let state = || self.approvals().filter(|event| !overridden.contains(&event.review.id));
        owners.into_iter().filter(|group| !state().any(|event| event.is_by_one_of(group))).collect()
    }
}

impl Knowledge<'_> {
    pub fn reviews(&self, id: &ClaimId, owned: Owned<'_>) -> Result<Reviews> {
        self.weighed(id, || self.owners(owned))
    }

    /// Empty unless the policy asks for owners. An approved successor replaces an approved claim, so it needs that
    /// claim's owners too, whichever files it cites itself.
    pub fn owners(&self, owned: Owned<'_>) -> Result<OwnerGroups> {
        let Some(ownership) = &self.ownership else { return Ok(OwnerGroups::new()) };
        let mut inherited = OwnerGroups::new();
        if let Owned::Claim(claim) = owned {
            for ancestor in Vec::from_iter(self.ancestors(claim)).iter().rev() {
                let own = ownership.groups(ancestor.into())?;
                if self.weighed(&ancestor.id, || Ok(&own | &inherited))?.is_approved() {
                    inherited = own;
                }
            }
        }
        Ok(&ownership.groups(owned)? | &inherited)
    }

    fn weighed(&self, id: &ClaimId, owners: impl FnOnce() -> Result<OwnerGroups>) -> Result<Reviews> {
        let (stored, mut broken) = self.catalog.reviews(id);
        let policy = self.policy();
        // Someone who can write a broken file must not be able to withhold a claim that way.
        if policy.is_some_and(Policy::wants_signatures) {
            broken.clear();
        }
        let owners = if stored.is_empty() { OwnerGroups::new() } else { owners()? };
        let events = stored.into_iter().map(|review| CheckedReview::new(review, policy, &owners)).collect();
        let mut reviews = Reviews { events, broken, ..Reviews::default() };
        if policy.is_some() {
            reviews.ignore_agents();
        }
        reviews.decision = Decision::of(reviews.counting());
        if reviews.decision == Some(Decision::Approve) {
            reviews.missing_owners = reviews.without_approval(owners);
            reviews.decision.take_if(|_| !reviews.missing_owners.is_empty());
        }
        Ok(reviews)
    }
}

fn principals<S: serde::Serializer>(signer: &Option<Signer>, serializer: S) -> Result<S::Ok, S::Error> {
    signer.as_ref().map(Signer::name).serialize(serializer)
}
