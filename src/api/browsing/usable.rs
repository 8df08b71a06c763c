//! Collects all usable knowledge with its cited code, for the static site. It includes nothing that is withheld.

use super::page::Content;
use crate::api::anchor_evidence::{self, AnchorEvidence};
use crate::api::pinned_repo::withheld_pages_warning;
use crate::api::{Answer, PinnedRepo};
use crate::context::{broken_warning, unavailable_warning};
use crate::knowledge::AllowedClaim;
use crate::message::error::Result;

pub struct Usable {
    /// What `claim list --filter usable` gives, each with an exhibit for each anchor.
    pub claims: Vec<(AllowedClaim, Vec<AnchorEvidence>)>,
    /// What `page list` gives.
    pub pages: Vec<Content>,
    /// How many claims are omitted because they need approval or are doubtful.
    pub left_out: usize,
}

pub fn all(repo: &PinnedRepo<'_>) -> Result<Answer<Usable>> {
    repo.refuse_pages()?;
    let withheld = withheld_pages_warning(&repo.withheld_pages()?);
    repo.with_knowledge(|knowledge| {
        let mut usable = Usable { claims: Vec::new(), pages: Vec::new(), left_out: 0 };
        for state in knowledge.all_claim_states()? {
            let Some(claim) = knowledge.allow_claim(&state)?.filter(|claim| claim.usable) else {
                usable.left_out += usize::from(state.is_current());
                continue;
            };
            usable
                .claims
                .push((claim, anchor_evidence::of_all(knowledge, &state.claim.anchors, &state.placements)?));
        }
        for file in knowledge.catalog.page_paths() {
            if let Some(page) = knowledge.allows_page(file)?.then(|| knowledge.page(file)).flatten() {
                usable.pages.push(Content::of(knowledge, &page)?);
            }
        }
        let unavailable = unavailable_warning(usable.claims.iter().flat_map(|(claim, _)| &claim.anchors));
        let warnings =
            [repo.no_knowledge_warning(), broken_warning(knowledge), withheld.clone(), unavailable];
        Ok(repo.answer(usable, warnings))
    })
}
