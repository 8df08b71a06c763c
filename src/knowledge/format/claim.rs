//! The stored form of a claim: one statement about code. A claim is immutable, so an edit creates a successor.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::canonical::Canonical;
use super::{Anchor, Assertion, FormatError, check_id};
use crate::codec::hex;
use crate::codec::is_default;
use crate::codec::yaml;

/// The tier that needs approval before agents get the claim.
pub const REVIEWED_TIER: u8 = 4;

/// The minimum length of an id prefix that names a record.
pub const MIN_ID_DIGITS: usize = 4;

/// The size limit for the text, the quote or the reason in one write.
pub const MAX_CLAIM_BYTES: usize = 16 << 10;

/// A claim's id must cover its assertion, and version 0.1.0 must get the same id. So the assertion's id is stored among
/// the paths, after this mark, where that version takes it for a glob that matches nothing.
const ASSERTION_MARK: &str = ":(assertion)";
/// The same for [`Claim::root_commit`].
const REPOSITORY_MARK: &str = ":(repository)";

/// Each kind with its lowest tier.
pub const KINDS: [(&str, u8); 9] = [
    ("note", 3),
    ("behaviour", 3),
    ("doc", 3),
    ("command", 3),
    ("regression", 3),
    ("architecture", REVIEWED_TIER),
    ("workflow", REVIEWED_TIER),
    ("safety", REVIEWED_TIER),
    ("invariant", REVIEWED_TIER),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClaimId(String);

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    Human,
    #[default]
    Agent,
    Mined,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Claim {
    pub id: ClaimId,
    pub text: String,
    pub kind: String,
    pub tier: u8,
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "is_default")]
    pub supersedes: Option<ClaimId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub quote_found: Option<bool>,
    /// The source that `paths` refer to, if it is not `self`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub paths: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchors: Vec<Anchor>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub assertion: Option<Assertion>,
    /// It is stored as one of the paths, after [`ASSERTION_MARK`]. A successor that version 0.1.0 has made has only this,
    /// and the assertion of its predecessor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub assertion_id: Option<String>,
    /// Identifies the repository that `self` means, for the paths of a claim in a shared knowledge base that has no
    /// name for that repository. It is stored as one of the paths, after [`REPOSITORY_MARK`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub root_commit: Option<String>,
    /// For a mined claim: what mined it, and from which symbol.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
}

/// A kind that this version does not know needs review.
fn tier_of(kind: &str) -> u8 {
    KINDS.iter().find(|(known, _)| *known == kind).map_or(REVIEWED_TIER, |(_, tier)| *tier)
}

impl ClaimId {
    /// `None` unless `text` is a full id.
    pub fn new(text: &str) -> Option<Self> {
        (text.len() == 64 && hex::is_digits(text)).then(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> &str {
        hex::short(&self.0)
    }
}

impl Origin {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Claim {
    /// Sorts its lists, raises its tier as far as its contents require, and computes its id.
    pub fn sealed(mut self) -> Self {
        self.anchors.sort_by(|one, other| one.identity().cmp(&other.identity()));
        self.anchors.dedup_by(|one, other| one.identity() == other.identity());
        self.paths.sort();
        self.paths.dedup();
        self.assertion.iter_mut().for_each(Assertion::sort);
        self.assertion_id = self.assertion.as_ref().map(Assertion::id);
        self.tier = self.tier.max(self.lowest_tier());
        self.id = ClaimId(self.computed_id());
        self
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let mut claim: Self = yaml::parse(text)?;
        let mut take = |mark: &str| {
            let marked = claim.paths.iter().position(|glob| glob.starts_with(mark));
            marked.map(|at| claim.paths.remove(at).split_off(mark.len()))
        };
        (claim.assertion_id, claim.root_commit) = (take(ASSERTION_MARK), take(REPOSITORY_MARK));
        check_id(claim.id.as_str(), &claim.computed_id())?;
        // The id does not cover these, so anyone could add them to an approved claim.
        match claim.origin {
            Origin::Mined => claim.supersedes = None,
            Origin::Human | Origin::Agent => (claim.rule, claim.symbol) = (None, None),
        }
        claim.anchors.iter().try_for_each(Anchor::check)?;
        if claim.tier < claim.lowest_tier() {
            return Err("its tier is too low for its kind or its quote".to_owned());
        }
        if claim.anchors.iter().any(|anchor| anchor.sha256.is_none()) {
            return Err("an anchor has no hash".to_owned());
        }
        if claim.assertion.as_ref().is_some_and(|assertion| Some(assertion.id()) != claim.assertion_id) {
            return Err("its assertion does not match its id".to_owned());
        }
        Ok(claim)
    }

    pub fn write(&self) -> String {
        yaml::write(&Self {
            paths: self.stored_paths(),
            assertion_id: None,
            root_commit: None,
            ..self.clone()
        })
    }

    /// The source that its `paths` are in, as it is recorded.
    pub fn recorded_source(&self) -> &str {
        self.source.as_deref().unwrap_or(super::OWN_SOURCE)
    }

    fn stored_paths(&self) -> Vec<String> {
        let mut paths = self.paths.clone();
        for (mark, value) in [(ASSERTION_MARK, &self.assertion_id), (REPOSITORY_MARK, &self.root_commit)] {
            if let Some(marked) = value.as_ref().map(|value| format!("{mark}{value}")) {
                paths.insert(paths.partition_point(|glob| *glob < marked), marked);
            }
        }
        paths
    }

    fn lowest_tier(&self) -> u8 {
        if self.quote.is_some() && self.quote_found != Some(true) {
            REVIEWED_TIER
        } else {
            tier_of(&self.kind)
        }
    }

    fn computed_id(&self) -> String {
        if self.origin == Origin::Mined {
            let encoding =
                Canonical::new("mined claim").each("rule", &self.rule).each("symbol", &self.symbol);
            return encoding.field("text", &self.text).id();
        }
        let encoding = Canonical::new("claim")
            .field("text", &self.text)
            .field("kind", &self.kind)
            .field("tier", &self.tier.to_string())
            .field("origin", self.origin.name())
            .each("supersedes", self.supersedes.as_ref().map(ClaimId::as_str))
            .each("quote", &self.quote)
            .each("quote_found", self.quote_found.map(|found| found.to_string()))
            .each("source", &self.source)
            .each("path", self.stored_paths());
        self.anchors.iter().fold(encoding, |encoding, anchor| anchor.encode(encoding)).id()
    }
}
