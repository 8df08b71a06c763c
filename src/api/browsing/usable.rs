//! Collects all usable knowledge with its cited code, for the static site. It includes nothing that is withheld.

use super::page::Content;
use crate::api::exhibit::{self, Exhibit};
use crate::api::reading::withheld_pages_warning;
use crate::api::{Answer, Reading};
use crate::context::{broken_warning, unavailable_warning};
use crate::knowledge::Admitted;
use crate::message::error::Result;

pub struct Usable {
    /// What `claim list --filter usable` gives, each with an exhibit for each anchor.
    pub claims: Vec<(Admitted, Vec<Exhibit>)>,
    /// What `page list` gives.
    pub pages: Vec<Content>,
    /// How many claims are omitted because they need approval or are doubtful.
    pub left_out: usize,
}

pub fn all(reading: &Reading<'_>) -> Result<Answer<Usable>> {
    reading.refuse_pages()?;
    let withheld = withheld_pages_warning(&reading.withheld_pages()?);
    reading.with_knowledge(|knowledge| {
        let mut usable = Usable { claims: Vec::new(), pages: Vec::new(), left_out: 0 };
        for standing in knowledge.all_standings()? {
            let Some(claim) = knowledge.admit(&standing)?.filter(|claim| claim.usable) else {
                usable.left_out += usize::from(standing.is_current());
                continue;
            };
            usable
                .claims
                .push((claim, exhibit::of_all(knowledge, &standing.claim.anchors, &standing.placements)?));
        }
        for file in knowledge.catalog.page_paths() {
            if let Some(page) = knowledge.admits_page(file)?.then(|| knowledge.page(file)).flatten() {
                usable.pages.push(Content::of(knowledge, &page)?);
            }
        }
        let unavailable = unavailable_warning(usable.claims.iter().flat_map(|(claim, _)| &claim.anchors));
        let warnings =
            [reading.no_knowledge_warning(), broken_warning(knowledge), withheld.clone(), unavailable];
        Ok(reading.answer(usable, warnings))
    })
}
