//! Computes a page's review status under a review policy. A review applies to one version: the text and all its
//! anchors.

use std::collections::BTreeSet;

use super::format::documents::DIGEST;
use super::format::layout::{self, Role};
use super::format::structure::page_version;
use super::format::{Anchor, ClaimId, MIN_ID_DIGITS};
use super::policy::Owned;
use super::reviews::Reviews;
use super::{GateResult, Knowledge, KnowledgeStore, Status};
use crate::git::{KnowledgeCommit, path};
use crate::message::error::Result;

pub struct PageState {
    pub id: ClaimId,
    /// Includes the prefix `knowledge/`.
    pub path: String,
    pub reviews: Reviews,
    pub anchors: Vec<Anchor>,
    /// A page has no origin. One that a person writes is approved by that write.
    pub(super) needs_approval: bool,
}

impl PageState {
    pub fn status(&self) -> Status {
        Status::of(self.reviews.decision)
    }

    pub fn owned(&self) -> Owned<'_> {
        Owned::Page(&self.anchors)
    }
}

impl Knowledge<'_> {
    /// `None` without a policy, since pages are then not reviewed, and for a file that is not a readable page.
    pub fn page_state(&self, file: &str) -> Result<Option<PageState>> {
        if self.policy().is_none() || Role::of(file) != Role::Page {
            return Ok(None);
        }
        let Some(digest) = self.catalog.setting(file, DIGEST) else { return Ok(None) };
        let entries = self.catalog.citations(Some(layout::page_name(file)));
        let id = page_version(file, digest, &entries);
        let anchors = Vec::from_iter(entries.into_iter().flat_map(|entry| entry.citations.anchors));
        Ok(Some(PageState {
            reviews: self.reviews(&id, Owned::Page(&anchors))?,
            id,
            path: file.to_owned(),
            anchors,
            needs_approval: self.pages_need_approval(),
        }))
    }

    /// In the order of their paths. Empty without a policy.
    pub(super) fn page_states(&self) -> Result<Vec<PageState>> {
        self.catalog.page_paths().filter_map(|file| self.page_state(file).transpose()).collect()
    }

    pub fn waiting_pages(&self) -> Result<Vec<PageState>> {
        let mut pages = self.page_states()?;
        pages.retain(|page| page.gate_result() == GateResult::AwaitsReview);
        Ok(pages)
    }

    /// The page that `argument` names, or whose version id starts with it. A matching claim id takes precedence.
    pub fn page_named(&self, argument: &str) -> Result<Option<String>> {
        let start = argument.trim().to_ascii_lowercase();
        if !crate::codec::hex::is_digits(&start) {
            let file = layout::page(argument).ok().filter(|file| Role::of(file) == Role::Page);
            return Ok(file.filter(|file| argument.ends_with(".md") || self.catalog.find(file).is_some()));
        }
        if start.len() < MIN_ID_DIGITS || !self.catalog.claims_starting(&start).is_empty() {
            return Ok(None);
        }
        let mut pages = self.page_states()?;
        pages.retain(|page| page.id.as_str().starts_with(&start));
        Ok(pages.pop().filter(|_| pages.is_empty()).map(|page| page.path))
    }

    /// The files of the reviews of all versions of a page. A review names only a version, so the page is looked at
    /// in each commit that added a review without a claim.
    pub fn reviews_of_page(&self, file: &str) -> Result<Vec<&str>> {
        let (catalog, repository) = (self.catalog, self.repository());
        let subject = |review: &str| ClaimId::new(path::file_name(path::parent(review)));
        let mut reviews = Vec::from_iter(
            catalog.files_of(layout::REVIEWS, Role::Review).map(|review| catalog.path(review)),
        );
        reviews
            .retain(|review| subject(review).is_some_and(|id| catalog.find(&layout::claim(&id)).is_none()));
        let Some(tip) = self.store.commit.filter(|_| !reviews.is_empty()) else { return Ok(Vec::new()) };
        let mut versions = BTreeSet::new();
        for commit in repository
            .ancestry(tip.id(), &Vec::from_iter(reviews.iter().map(|review| (*review).to_owned())))?
        {
            let store = KnowledgeStore::open(repository, Some(KnowledgeCommit::new(commit)))?;
            let Some(text) = store.text(file)? else { continue };
            versions.insert(store.structure().unwrap_or_default().version_of(file, &text));
        }
        reviews.retain(|review| subject(review).is_some_and(|id| versions.contains(&id)));
        Ok(reviews)
    }
}
