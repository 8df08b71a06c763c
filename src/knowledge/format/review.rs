//! The stored form of a review: a decision or a comment on a claim or a page. Reviews are append-only.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::canonical::Canonical;
use super::{ClaimId, FormatError, Signable, Signature, digest};
use crate::codec::yaml;

/// From the mildest to the strictest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Decision {
    /// Decides nothing.
    Comment,
    Approve,
    Defer,
    Reject,
    Retire,
}

/// The prefix of the reviewer's name in a decision for which no person was named.
pub const AGENT_OF: &str = "an agent of ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub id: String,
    /// The id of a claim, or of a version of a page.
    pub claim: ClaimId,
    pub decision: Decision,
    pub reviewer: String,
    pub rationale: String,
    /// Never used to order decisions. A key's validity dates are compared with it.
    pub time: String,
    /// The reviews of this claim that the reviewer had already seen.
    #[serde(default)]
    pub seen: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
}

impl Decision {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it rejects or retires a claim.
    pub fn dismisses(self) -> bool {
        matches!(self, Self::Reject | Self::Retire)
    }

    /// The combined result of `events`. A decision overrides those that it has seen, and of the rest the strictest
    /// wins.
    pub fn of<'r>(events: impl Iterator<Item = &'r Review> + Clone) -> Option<Self> {
        let decisions = || events.clone().filter(|event| event.decision != Self::Comment);
        let overridden: BTreeSet<&String> = decisions().flat_map(|later| &later.seen).collect();
        decisions().filter(|event| !overridden.contains(&event.id)).map(|event| event.decision).max()
    }
}

impl Review {
    pub fn sealed(mut self) -> Self {
        self.seen.sort();
        self.seen.dedup();
        self.id = digest(&self.canonical());
        self
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let review: Self = yaml::parse(text)?;
        review.check().map(|()| review)
    }
}

impl Signable for Review {
    fn canonical(&self) -> String {
        Canonical::new("review")
            .field("claim", self.claim.as_str())
            .field("decision", self.decision.name())
            .field("reviewer", &self.reviewer)
            .field("rationale", &self.rationale)
            .field("time", &self.time)
            .each("seen", &self.seen)
            .text()
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn signature(&self) -> Option<&Signature> {
        self.signature.as_ref()
    }

    fn sign(&mut self, signature: Signature) {
        self.signature = Some(signature);
    }
}
