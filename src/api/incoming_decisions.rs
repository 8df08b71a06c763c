//! Finds the approvals, retirements and rejections among synced or imported reviews, so that the user is told of them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::extract::text;
use crate::git::{ObjectId, Trees, path};
use crate::knowledge::CheckedReview;
use crate::knowledge::format::layout::{self, MAX_FILE_BYTES, Role};
use crate::knowledge::format::structure::Structure;
use crate::knowledge::format::{Claim, ClaimId, Decision, Review};
use crate::knowledge::policy::{OwnerGroups, Policy};
use crate::message::error::Result;

#[derive(Default, Serialize)]
pub struct Decisions {
    pub approvals: Vec<DecisionRecord>,
    /// Retirements and rejections of claims that had been approved.
    pub retirements: Vec<DecisionRecord>,
    /// In a fresh clone of the team's own remote, as in CI, all approvals are new, so listing them is not useful.
    #[serde(skip)]
    pub is_first: bool,
}

#[derive(Serialize)]
pub struct DecisionRecord {
    /// The claim's text. `None` for a page.
    pub text: Option<String>,
    /// The page whose current version it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
    #[serde(flatten)]
    pub event: CheckedReview,
}

/// The files of the knowledge base, including the new reviews.
pub(super) struct Files<'a> {
    pub trees: &'a Trees,
    pub root: ObjectId,
    /// Those that are not in the tree yet.
    pub pending: &'a [(&'a str, &'a [u8])],
}

impl Decisions {
    /// Adds the decisions among the review files `arrived`. It has no access to the code, so it ignores code owners.
    pub(super) fn add<'p>(
        &mut self,
        arrived: impl Iterator<Item = &'p str>,
        files: &Files<'_>,
        policy: Option<&Policy>,
    ) -> Result<()> {
        let mut pages = None;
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
            if claim.is_none() && pages.is_none() {
                pages = Some(files.pages_by_version()?);
            }
            list.push(DecisionRecord {
                page: pages.as_ref().and_then(|pages| pages.get(&review.claim).cloned()),
                text: claim.map(|claim| claim.text),
                event: CheckedReview::new(review, policy, &OwnerGroups::new()),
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

    fn pages_by_version(&self) -> Result<BTreeMap<ClaimId, String>> {
        let structure =
            Structure::parse(&self.text(layout::STRUCTURE)?.unwrap_or_default()).unwrap_or_default();
        let mut pages = BTreeMap::new();
        for file in self.below(layout::PAGES)?.into_iter().filter(|file| Role::of(file) == Role::Page) {
            pages.extend(self.text(&file)?.map(|text| (structure.version_of(&file, &text), file)));
        }
        Ok(pages)
    }

    fn below(&self, folder: &str) -> Result<Vec<String>> {
        let pending = self.pending.iter().map(|(file, _)| *file).filter(|file| path::is_within(file, folder));
        Ok(self.trees.below(self.root, folder)?.into_keys().chain(pending.map(str::to_owned)).collect())
    }

    fn has_approval(&self, claim: &ClaimId) -> Result<bool> {
        for file in self.below(&layout::reviews(claim))? {
            if self.review(&file)?.is_some_and(|review| review.decision == Decision::Approve) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
