//! Builds the records of a decision: identifies the reviewer, signs them, and refuses any that the policy would ignore.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PinnedRepo;
use super::writing::Writer;
use crate::codec::is_default;
use crate::extract::text::one_line;
use crate::knowledge::format::{AGENT_OF, ClaimId, Decision, NAMESPACE, Origin, Review, Signable, Signature};
use crate::knowledge::policy::{Owned, OwnerGroups, Policy};
use crate::knowledge::{CheckedReview, Knowledge};
use crate::message::error::{Error, Result};

#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct Reviewer {
    /// The person who makes the decision [default: git's user, if run in a terminal]
    #[arg(id = "reviewer", long = "reviewer", value_name = "NAME")]
    #[serde(rename = "reviewer")]
    pub name: Option<String>,
    /// Sign the decision with git's SSH signing key [default: on if the review policy has signers]
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub sign: bool,
}

/// A validated reviewer and reason.
pub(super) struct ReviewWriter {
    pub reviewer: String,
    pub rationale: String,
    pub time: String,
    is_person: bool,
    signs: bool,
    policy: Option<Policy>,
}

/// A review that is not signed yet.
pub(super) struct UnsignedReview {
    pub review: Review,
    owners: OwnerGroups,
}

impl Reviewer {
    /// A caller that is not known to be a person must name the person who decided.
    pub(super) fn require_person(&self, repo: &PinnedRepo<'_>) -> Result<()> {
        if self.is_person(repo) { Ok(()) } else { Err(no_person("a review")) }
    }

    /// The name that a person's decision would be recorded under, if git has one, and whether it would be signed.
    #[cfg(feature = "web")]
    pub fn preview(&self, repo: &PinnedRepo<'_>) -> (Option<String>, bool) {
        let name = self.name.clone().or_else(|| Some(repo.repository.identity().ok()?.name));
        (name, self.sign || repo.policy().ok().flatten().is_some_and(|policy| policy.wants_signatures()))
    }

    pub(super) fn decider(
        &self,
        repo: &PinnedRepo<'_>,
        writer: Writer,
        rationale: &str,
    ) -> Result<ReviewWriter> {
        let rationale =
            writer.text("the reason", rationale).map_err(|error| error.or_hint("say why with -m"))?;
        let identity = repo.repository.identity()?;
        let reviewer = match &self.name {
            Some(name) => one_line(&writer.text("the reviewer's name", name)?),
            None if repo.caller == Origin::Human => identity.name,
            None => format!("{AGENT_OF}{}", identity.name),
        };
        let (is_person, policy) = (self.is_person(repo), repo.policy()?);
        Ok(ReviewWriter { reviewer, rationale, time: identity.time, is_person, signs: self.sign, policy })
    }

    fn is_person(&self, repo: &PinnedRepo<'_>) -> bool {
        self.name.is_some() || repo.caller == Origin::Human
    }
}

impl ReviewWriter {
    /// Under a review policy, only a person may undo a person's decision.
    pub fn may_withdraw(&self, takes_person: bool) -> Result<()> {
        if takes_person && self.policy.is_some() && !self.is_person {
            return Err(no_person("under the review policy, withdrawing reviewed knowledge"));
        }
        Ok(())
    }

    pub fn draft(
        &self,
        knowledge: &Knowledge<'_>,
        id: &ClaimId,
        owned: Owned<'_>,
        decision: Decision,
    ) -> Result<UnsignedReview> {
        Ok(self.draft_for(knowledge, id, knowledge.owners(owned)?, decision))
    }

    /// Marks only the reviews in the pinned knowledge commit as seen, so a concurrent review is not overridden.
    pub fn draft_for(
        &self,
        knowledge: &Knowledge<'_>,
        id: &ClaimId,
        owners: OwnerGroups,
        decision: Decision,
    ) -> UnsignedReview {
        let review = Review {
            id: String::new(),
            claim: id.clone(),
            decision,
            reviewer: self.reviewer.clone(),
            rationale: self.rationale.clone(),
            time: self.time.clone(),
            seen: knowledge.catalog.reviews(id).0.into_iter().map(|earlier| earlier.id).collect(),
            signature: None,
        };
        UnsignedReview { review: review.sealed(), owners }
    }

    /// The reviews as they are to be stored. A comment decides nothing, and so is signed only on request.
    pub fn finish(&self, repo: &PinnedRepo<'_>, drafts: Vec<UnsignedReview>) -> Result<Vec<Review>> {
        let (mut reviews, owners): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|draft| (draft.review, draft.owners)).unzip();
        if self.signs || reviews.iter().any(|review| review.decision != Decision::Comment) {
            self.sign(repo, &mut reviews)?;
        }
        for (review, owners) in reviews.iter().zip(&owners) {
            self.require_authority(review.clone(), owners)?;
        }
        Ok(reviews)
    }

    /// Signs if the user or the policy asks for it.
    pub fn sign(&self, repo: &PinnedRepo<'_>, records: &mut [impl Signable]) -> Result<()> {
        if records.is_empty() || !(self.signs || self.needs_signatures()) {
            return Ok(());
        }
        let texts = Vec::from_iter(records.iter().map(Signable::canonical));
        for (record, armored) in records.iter_mut().zip(repo.repository.sign(NAMESPACE, &texts)?) {
            record.sign(Signature::new(&armored));
            record.check().map_err(|flaw| {
                Error::failure("the signature that was made cannot be verified, and nothing was written")
                    .because(flaw)
                    .hint("use an Ed25519, ECDSA or RSA key")
            })?;
        }
        Ok(())
    }

    /// Fails unless the policy would count a decision with `signature` on the subject of `draft`.
    pub fn require_authority_over(&self, draft: UnsignedReview, signature: Option<Signature>) -> Result<()> {
        self.require_authority(Review { signature, ..draft.review }, &draft.owners)
    }

    /// The end of a commit's message.
    pub fn note(&self) -> String {
        format!("{}\n\nReviewer: {}", self.rationale, self.reviewer)
    }

    fn needs_signatures(&self) -> bool {
        self.policy.as_ref().is_some_and(Policy::wants_signatures)
    }

    fn require_authority(&self, review: Review, owners: &OwnerGroups) -> Result<()> {
        let event = CheckedReview::new(review, self.policy.as_ref(), owners);
        let Some(reason) = &event.ignored else { return Ok(()) };
        let hint = if event.verified {
            "ask a code owner; a key counts for the users and teams that are its principals in the signers file"
        } else if event.review.signature.is_some() && self.needs_signatures() {
            "your key must be in the committed signers file; `git ctx init --signers` adds it to the one on disk"
        } else {
            "ask a code owner, and give --reviewer their name as it is written in CODEOWNERS"
        };
        Err(Error::failure("this decision would not count, and nothing was written")
            .because(reason)
            .hint(hint))
    }
}

fn no_person(what: &str) -> Error {
    Error::usage(format!("{what} is a person's decision, and stdin is not a terminal"))
        .hint("name the person who decided with --reviewer NAME")
}
