//! The approvals and the withdrawals among reviews that arrive from elsewhere. Neither may pass unannounced.

use serde::Serialize;

use crate::extract::text;
use crate::git::{ObjectId, Trees};
use crate::knowledge::Event;
use crate::knowledge::format::layout::{self, MAX_FILE_BYTES, Role};
use crate::knowledge::format::{Claim, ClaimId, Decision, Review};
use crate::knowledge::policy::{OwnerGroups, Policy};
use crate::message::error::Result;

#[derive(Default, Serialize)]
pub struct Decisions {
    pub approvals: Vec<DecisionRecord>,
    /// Retirements and rejections of claims that had been approved.
    pub retirements: Vec<DecisionRecord>,
}

#[derive(Serialize)]
pub struct DecisionRecord {
    /// Of the claim. `None` for a page.
    pub text: Option<String>,
    #[serde(flatten)]
    pub event: Event,
}

/// The files of a bundle, once the reviews have arrived.
pub(super) struct Files<'a> {
    pub trees: &'a Trees,
    pub root: ObjectId,
    /// Those that are not in the tree yet.
    pub pending: &'a [(&'a str, &'a [u8])],
}

impl Decisions {
    /// Adds those among the reviews at `arrived`. It knows no code, and so nothing of owners.
    pub(super) fn add<'p>(
        &mut self,
        arrived: impl Iterator<Item = &'p str>,
        files: &Files<'_>,
        policy: Option<&Policy>,
    ) -> Result<()> {
        for file in arrived.filter(|file| Role::of(file) == Role::Review) {
            let Some(review) = files.review(file)? else { continue };
            let list = match review.decision {
                Decision::Approve => &mut self.approvals,
                decision if decision.dismisses() && files.has_approval(&review.claim)? => {
                    &mut self.retirements
                }
                _ => continue,
            };
            let claim = files.text(&layout::claim(&review.claim))?.and_then(|text| Claim::parse(&text).ok());
            list.push(DecisionRecord {
                text: claim.map(|claim| claim.text),
                event: Event::new(review, policy, &OwnerGroups::new()),
            });
        }
        Ok(())
    }
}

impl Files<'_> {
    fn text(&self, file: &str) -> Result<Option<String>> {
        let bytes = match self.pending.binary_search_by_key(&file, |(own, _)| own) {
            Ok(at) => Some(self.pending[at].1.to_vec()),
            Err(_) => self
                .trees
                .file(self.root, file)?
                .map(|entry| self.trees.bytes(&entry, MAX_FILE_BYTES))
                .transpose()?
                .flatten(),
        };
        Ok(bytes.and_then(|bytes| text::decode_document(&bytes).ok().map(String::from)))
    }

    fn review(&self, file: &str) -> Result<Option<Review>> {
        Ok(self
            .text(file)?
            .and_then(|text| Review::parse(&text).ok())
            .filter(|review| layout::review(review) == file))
    }

    fn has_approval(&self, claim: &ClaimId) -> Result<bool> {
        let folder = layout::reviews(claim);
        let stored = self.trees.below(self.root, &folder)?;
        let pending = self.pending.iter().map(|(file, _)| *file).filter(|file| file.starts_with(&folder));
        for file in stored.keys().map(String::as_str).chain(pending) {
            if self.review(file)?.is_some_and(|review| review.decision == Decision::Approve) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
