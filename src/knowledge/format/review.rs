//! One event in the review of a claim. Events are only ever added.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::canonical::Canonical;
use super::{ClaimId, Flaw, check_id};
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub id: String,
    pub claim: ClaimId,
    pub decision: Decision,
    pub reviewer: String,
    pub rationale: String,
    /// For people to read. No decision depends on it.
    pub time: String,
    /// The events of this claim that the reviewer had before them.
    #[serde(default)]
    pub seen: Vec<String>,
}

impl Decision {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What `events` come to. A decision overrides those that it has seen, and of the rest the strictest wins.
    pub fn of(events: &[Review]) -> Option<Self> {
        let decisions = || events.iter().filter(|event| event.decision != Self::Comment);
        let overridden: BTreeSet<&String> = decisions().flat_map(|later| &later.seen).collect();
        decisions().filter(|event| !overridden.contains(&event.id)).map(|event| event.decision).max()
    }
}

impl Review {
    pub fn sealed(mut self) -> Self {
        self.seen.sort();
        self.id = self.computed_id();
        self
    }

    pub fn parse(text: &str) -> Result<Self, Flaw> {
        let review: Self = yaml::parse(text)?;
        check_id(&review.id, &review.computed_id()).map(|()| review)
    }

    fn computed_id(&self) -> String {
        Canonical::new("review")
            .field("claim", self.claim.as_str())
            .field("decision", self.decision.name())
            .field("reviewer", &self.reviewer)
            .field("rationale", &self.rationale)
            .field("time", &self.time)
            .each("seen", &self.seen)
            .id()
    }
}
