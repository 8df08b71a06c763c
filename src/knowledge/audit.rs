//! Finds all that needs a person's hand: stale claims and sections, broken records, and conflicts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::format::layout::{self, CONFLICTS, STRUCTURE};
use super::format::structure::Entry;
use super::format::{Anchor, ClaimId};
use super::freshness::{Freshness, Placement, never_held};
use super::{Broken, Knowledge, Standing};
use crate::message::error::Result;

/// What is stale at one commit.
pub struct Staleness<T> {
    pub stale: Vec<T>,
    /// Their code was never in this commit's history: they belong to another branch.
    pub pending: Vec<T>,
}

pub struct CitingSection {
    pub entry: Entry,
    /// One for each anchor.
    pub placements: Vec<Placement>,
}

/// The losing side of a merge.
#[derive(Serialize)]
pub struct Conflict {
    pub path: String,
    /// Where the bundle keeps it.
    pub kept_at: String,
    /// For a conflict of citations, each as `PAGE#SECTION`.
    pub sections: Vec<String>,
}

/// A claim or a section.
trait Anchored {
    fn anchors(&self) -> impl Iterator<Item = (&Anchor, &Placement)>;

    fn stale_anchors(&self) -> impl Iterator<Item = &Anchor> {
        self.anchors().filter(|(_, placement)| placement.freshness.is_stale()).map(|(anchor, _)| anchor)
    }
}

impl Anchored for Standing {
    fn anchors(&self) -> impl Iterator<Item = (&Anchor, &Placement)> {
        self.claim.anchors.iter().zip(&self.placements)
    }
}

impl Anchored for CitingSection {
    fn anchors(&self) -> impl Iterator<Item = (&Anchor, &Placement)> {
        self.entry.citations.anchors.iter().zip(&self.placements)
    }
}

impl CitingSection {
    pub fn freshness(&self) -> Freshness {
        Freshness::worst(self.placements.iter().map(|placement| placement.freshness))
    }
}

impl<'i> Knowledge<'i> {
    /// How every written claim stands, in the order of their code.
    pub fn all_standings(&self) -> Result<Vec<Standing>> {
        let mut claims: Vec<_> = self.written_claims().collect();
        // This order also reads each file once.
        claims.sort_by_cached_key(|claim| {
            let first = claim
                .anchors
                .first()
                .map(|anchor| (anchor.source.clone(), anchor.path.clone(), anchor.start_line));
            (first.is_none(), first, claim.paths.clone(), claim.text.clone())
        });
        claims.into_iter().map(|claim| self.standing(claim)).collect()
    }

    pub fn all_sections(&self) -> Result<Vec<CitingSection>> {
        self.catalog.citations(None).into_iter().map(|entry| self.placed(entry)).collect()
    }

    pub(super) fn placed(&self, entry: Entry) -> Result<CitingSection> {
        let placements =
            entry.citations.anchors.iter().map(|anchor| self.place(anchor)).collect::<Result<_>>()?;
        Ok(CitingSection { entry, placements })
    }

    /// With `base`, only those that went stale since. Of several forms of one claim, only the last is given.
    pub fn stale_claims(&self, all: &[Standing], base: Option<&Self>) -> Result<Staleness<Standing>> {
        let mut found =
            self.sort_out(all.iter().filter(|standing| standing.needs_mending()).cloned().collect(), base)?;
        for list in [&mut found.stale, &mut found.pending] {
            let ids: BTreeSet<ClaimId> = list.iter().map(|standing| standing.claim.id.clone()).collect();
            list.retain(|standing| !standing.stale_heirs().any(|heir| ids.contains(&heir.claim.id)));
        }
        Ok(found)
    }

    pub fn stale_sections(
        &self,
        all: Vec<CitingSection>,
        base: Option<&Self>,
    ) -> Result<Staleness<CitingSection>> {
        self.sort_out(all.into_iter().filter(|section| section.freshness().is_stale()).collect(), base)
    }

    /// Whether the claim's code holds here and does not at `base`.
    pub fn is_new_since(&self, standing: &Standing, base: &Self) -> Result<bool> {
        let holds = standing.is_live() && standing.freshness <= Freshness::Moved;
        Ok(holds && base.standing(standing.claim.clone())?.freshness.is_stale())
    }

    pub fn broken(&self) -> Result<Vec<Broken>> {
        let (mut broken, entries) = (self.catalog.all_flaws(), self.catalog.citations(None));
        for of_page in entries.chunk_by(|one, other| one.page == other.page) {
            let page = self.page(&format!("{}/{}", layout::PAGES, of_page[0].page));
            broken.extend(
                super::pages::lost_sections(page.as_ref(), of_page)
                    .map(|reason| Broken { path: layout::STRUCTURE.to_owned(), reason }),
            );
        }
        broken.sort();
        Ok(broken)
    }

    pub fn conflicts(&self) -> Vec<Conflict> {
        let conflict = |file| {
            let kept_at = self.catalog.path(file);
            let path = layout::contested(kept_at);
            let entries = if path == STRUCTURE { self.bundle.losing_sections(kept_at) } else { Vec::new() };
            Conflict {
                path: path.to_owned(),
                kept_at: kept_at.to_owned(),
                sections: entries
                    .into_iter()
                    .flatten()
                    .map(|entry| format!("{}#{}", entry.page, entry.section))
                    .collect(),
            }
        };
        self.catalog.files_below(CONFLICTS).into_iter().map(conflict).collect()
    }

    fn sort_out<T: Anchored>(&self, items: Vec<T>, base: Option<&Self>) -> Result<Staleness<T>> {
        let Some(base) = base else {
            let is_foreign = self.foreign(&items)?;
            let (mut stale, mut pending) = (Vec::new(), Vec::new());
            for (item, is_foreign) in items.into_iter().zip(is_foreign) {
                if is_foreign { pending.push(item) } else { stale.push(item) }
            }
            return Ok(Staleness { stale, pending });
        };
        // Its code was there at the base, or it came and went since.
        let (mut stale, mut doubtful) = (Vec::new(), Vec::new());
        for item in items {
            let at_base =
                item.stale_anchors().map(|anchor| base.place(anchor)).collect::<Result<Vec<_>>>()?;
            let held = at_base.iter().any(|placement| placement.freshness <= Freshness::Moved);
            if held { stale.push(item) } else { doubtful.push(item) }
        }
        let is_foreign = self.foreign(&doubtful)?.into_iter().zip(base.foreign(&doubtful)?);
        stale.extend(
            doubtful
                .into_iter()
                .zip(is_foreign)
                .filter(|(_, (here, there))| !here && *there)
                .map(|(item, _)| item),
        );
        Ok(Staleness { stale, pending: Vec::new() })
    }

    /// For each item, whether any of its stale anchors cites code that was never in this commit's history.
    fn foreign<T: Anchored>(&self, items: &[T]) -> Result<Vec<bool>> {
        let mut by_source: BTreeMap<&str, (Vec<usize>, Vec<&Anchor>)> = BTreeMap::new();
        for (position, item) in items.iter().enumerate() {
            for anchor in item.stale_anchors() {
                let (positions, anchors) = by_source.entry(&anchor.source).or_default();
                positions.push(position);
                anchors.push(anchor);
            }
        }
        let mut is_foreign = vec![false; items.len()];
        for (source, (positions, anchors)) in by_source {
            let Some(code) = self.code_of(source) else { continue };
            positions
                .into_iter()
                .zip(never_held(code, &anchors)?)
                .for_each(|(position, never)| is_foreign[position] |= never);
        }
        Ok(is_foreign)
    }
}
