//! One event in the review of a claim. Events are only ever added.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::canonical::Canonical;
use super::{ClaimId, Flaw, Signable, Signature, digest};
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

/// Starts the reviewer of a decision that no person was named for.
pub const AGENT_OF: &str = "an agent of ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub id: String,
    /// Or else a version of a page.
    pub claim: ClaimId,
    pub decision: Decision,
    pub reviewer: String,
    pub rationale: String,
    /// It orders no decisions. A key's validity dates are compared with it.
    pub time: String,
    /// The events of this claim that the reviewer had before them.
    #[serde(default)]
    pub seen: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
}

impl Decision {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it takes a claim out of use.
    pub fn dismisses(self) -> bool {
        matches!(self, Self::Reject | Self::Retire)
    }

    /// What `events` come to. A decision overrides those that it has seen, and of the rest the strictest wins.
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

    pub fn parse(text: &str) -> Result<Self, Flaw> {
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
