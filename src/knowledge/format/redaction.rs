//! The stored form of a tombstone, which names a record or a page that every clone must erase from its history.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::canonical::Canonical;
use super::{Claim, ClaimId, FormatError, Signable, Signature, digest};
use crate::codec::{is_default, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RedactedKind {
    Claim,
    Review,
    Page,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tombstone {
    pub id: String,
    pub kind: RedactedKind,
    /// A record's id, or a page's path.
    pub target: String,
    /// For a claim: identifies the successors that repeat its text, which other clones may have created in the
    /// meantime.
    #[serde(default, skip_serializing_if = "is_default")]
    pub words: Option<String>,
    pub reviewer: String,
    pub rationale: String,
    pub time: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<Signature>,
}

impl RedactedKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Tombstone {
    pub fn sealed(self) -> Self {
        Self { id: digest(&self.canonical()), ..self }
    }

    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let redaction: Self = yaml::parse(text)?;
        let is_named = match redaction.kind {
            RedactedKind::Page => {
                redaction.target.starts_with("knowledge/")
                    && redaction.target.ends_with(".md")
                    && !redaction.target.contains("/../")
                    && !redaction.target.contains(char::is_control)
            }
            RedactedKind::Claim | RedactedKind::Review => ClaimId::new(&redaction.target).is_some(),
        };
        if !is_named {
            return Err(format!("its target is not a valid {}", redaction.kind.name()));
        }
        redaction.check().map(|()| redaction)
    }

    /// The value of `words` for this claim.
    pub fn words_of(claim: &Claim) -> String {
        Canonical::new("redacted words").field("text", &claim.text).id()
    }

    /// Such as "claim 3f9a77c01b2e".
    pub fn label(&self) -> String {
        let name = match self.kind {
            RedactedKind::Page => &self.target,
            RedactedKind::Claim | RedactedKind::Review => crate::codec::hex::short(&self.target),
        };
        format!("{} {name}", self.kind.name())
    }
}

impl Signable for Tombstone {
    fn canonical(&self) -> String {
        Canonical::new("redaction")
            .field("kind", self.kind.name())
            .field("target", &self.target)
            .each("words", &self.words)
            .field("reviewer", &self.reviewer)
            .field("rationale", &self.rationale)
            .field("time", &self.time)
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
