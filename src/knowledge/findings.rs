//! Finds everything that needs a person's attention: stale or doubtful claims and sections, broken records, and merge
//! conflicts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Serialize;

use super::format::layout::{self, CONFLICTS, STRUCTURE};
use super::format::structure::Entry;
use super::format::{Anchor, Claim, ClaimId};
use super::freshness::{AnchorMatch, Freshness, never_held};
use super::pages::Page;
use super::verdict::ClaimTerms;
use super::{AnchorRecord, BrokenFile, ClaimState, GateResult, Knowledge, VerdictDetails};
use crate::message::error::Result;

/// All claims and sections, or those that a change may affect.
#[derive(Default)]
pub struct Records {
    /// Sorted by the location of their code.
    pub claims: Vec<ClaimState>,
    pub sections: Vec<CitingSection>,
}

/// Sorts claims by their first anchor. Those without one come last.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct CodeOrder {
    is_unanchored: bool,
    first_anchor: Option<(String, String, u32)>,
    paths: Vec<String>,
    text: String,
    id: ClaimId,
}

/// The claims and sections that are stale or doubtful at one commit.
pub struct Findings<T> {
    pub stale: Vec<T>,
    /// Their code was never in this commit's history: they belong to another branch.
    pub pending: Vec<T>,
    /// The violated items, and then those that need a recheck. They are not necessarily stale.
    pub alarms: Vec<T>,
}

#[derive(Clone)]
pub struct CitingSection {
    pub entry: Entry,
    /// One for each anchor.
    pub placements: Vec<AnchorMatch>,
}

/// A section of a page, compared with the current code.
pub struct CheckedSection {
    pub cited: CitingSection,
    pub assessment: VerdictDetails,
    /// One for each anchor.
    pub references: Vec<AnchorRecord>,
}

/// The losing side of a merge.
#[derive(Serialize)]
pub struct Conflict {
    pub path: String,
    /// Its path in the knowledge base.
    pub kept_at: String,
    /// For a conflict between anchors, the affected sections, each as `PAGE#SECTION`.
    pub sections: Vec<String>,
}

/// A claim or a section.
pub trait Anchored: Clone {
    /// A key that is unique among claims and sections.
    fn key(&self) -> (&str, &str);

    fn anchors(&self) -> impl Iterator<Item = (&Anchor, &AnchorMatch)>;

    fn stale_anchors(&self) -> impl Iterator<Item = &Anchor> {
        self.anchors().filter(|(_, placement)| placement.freshness.is_stale()).map(|(anchor, _)| anchor)
    }

    fn assessment(&self, knowledge: &Knowledge<'_>) -> Result<Rc<VerdictDetails>>;

    /// The same item, evaluated against other code.
    fn at(&self, base: &Knowledge<'_>) -> Result<Self>;
}

impl CodeOrder {
    pub fn of(claim: &Claim) -> Self {
        let first = claim.anchors.first();
        Self {
            is_unanchored: first.is_none(),
            first_anchor: first.map(|anchor| (anchor.source.clone(), anchor.path.clone(), anchor.start_line)),
            paths: claim.paths.clone(),
            text: claim.text.clone(),
            id: claim.id.clone(),
        }
    }
}

impl Anchored for ClaimState {
    fn key(&self) -> (&str, &str) {
        (self.claim.id.as_str(), "")
    }

    fn anchors(&self) -> impl Iterator<Item = (&Anchor, &AnchorMatch)> {
        self.claim.anchors.iter().zip(&self.placements)
    }

    fn assessment(&self, knowledge: &Knowledge<'_>) -> Result<Rc<VerdictDetails>> {
        knowledge.compute_verdict(self)
    }

    fn at(&self, base: &Knowledge<'_>) -> Result<Self> {
        base.claim_state(self.claim.clone())
    }
}

impl Anchored for CitingSection {
    fn key(&self) -> (&str, &str) {
        (&self.entry.page, &self.entry.section)
    }

    fn anchors(&self) -> impl Iterator<Item = (&Anchor, &AnchorMatch)> {
        self.entry.citations.anchors.iter().zip(&self.placements)
    }

    fn assessment(&self, knowledge: &Knowledge<'_>) -> Result<Rc<VerdictDetails>> {
        knowledge.assess_section(self).map(Rc::new)
    }

    fn at(&self, base: &Knowledge<'_>) -> Result<Self> {
        base.placed(self.entry.clone())
    }
}

impl<T: Anchored> Findings<T> {
    pub(super) fn of_stale(stale: Vec<T>) -> Self {
        Self { stale, pending: Vec::new(), alarms: Vec::new() }
    }

    /// The doubtful items, and then the remaining stale ones.
    pub fn each_once(&self) -> impl Iterator<Item = &T> {
        let mut seen = BTreeSet::new();
        self.alarms.iter().chain(&self.stale).filter(move |item| seen.insert(item.key()))
    }
}

impl CitingSection {
    pub fn freshness(&self) -> Freshness {
        Freshness::worst(self.placements.iter().map(|placement| placement.freshness))
    }
}

impl<'i> Knowledge<'i> {
    pub fn all_records(&self) -> Result<Records> {
        let sections = self.catalog.citations(None).into_iter().map(|entry| self.placed(entry));
        Ok(Records { claims: self.all_claim_states()?, sections: sections.collect::<Result<_>>()? })
    }

    /// Omits items that are only about other repositories sharing the knowledge base. Those repositories check them.
    pub fn keep_own(&self, records: &mut Records) {
        records.claims.retain(|state| self.is_responsible_for(&state.claim));
        records.sections.retain(|section| {
            let anchors = &section.entry.citations.anchors;
            anchors.is_empty() || anchors.iter().any(|anchor| self.answers_for(self.source_of(anchor)))
        });
    }

    pub fn all_claim_states(&self) -> Result<Vec<ClaimState>> {
        self.states(self.written_claims().collect())
    }

    /// The state of each claim, sorted by the location of its code.
    pub fn states(&self, mut claims: Vec<Claim>) -> Result<Vec<ClaimState>> {
        // This order also reads each file once.
        claims.sort_by_cached_key(CodeOrder::of);
        claims.into_iter().map(|claim| self.claim_state(claim)).collect()
    }

    fn placed(&self, entry: Entry) -> Result<CitingSection> {
        let placements =
            entry.citations.anchors.iter().map(|anchor| self.place(anchor)).collect::<Result<_>>()?;
        Ok(CitingSection { entry, placements })
    }

    pub fn assess_section(&self, section: &CitingSection) -> Result<VerdictDetails> {
        self.assess_section_of(self.page(&layout::page_path(&section.entry.page)).as_ref(), section)
    }

    /// For a page that is open already.
    pub fn assessed_section(&self, page: &Page, id: &str) -> Result<CheckedSection> {
        let cited = self.section(page.name(), id)?;
        let assessment = self.assess_section_of(Some(page), &cited)?;
        let references = self.citations(&cited.entry.citations.anchors, &cited.placements, &assessment);
        Ok(CheckedSection { cited, assessment, references })
    }

    fn assess_section_of(&self, page: Option<&Page>, section: &CitingSection) -> Result<VerdictDetails> {
        let text = page.and_then(|page| page.section_text(&section.entry.section)).unwrap_or_default();
        self.assess_words(&ClaimTerms::new(text, None), &section.entry.citations.anchors, &section.placements)
    }

    /// `page` is without `knowledge/`.
    pub fn section(&self, page: &str, id: &str) -> Result<CitingSection> {
        let citations = self.catalog.citations_of(page, id);
        self.placed(Entry { page: page.to_owned(), section: id.to_owned(), citations })
    }

    /// With `base`, only items that became stale or doubtful since then. Of several versions of a claim, only the last
    /// is returned.
    pub fn claim_findings(&self, all: &[ClaimState], base: Option<&Self>) -> Result<Findings<ClaimState>> {
        let mut found =
            self.sort_out(all.iter().filter(|state| state.needs_reconfirming()).cloned().collect(), base)?;
        for list in [&mut found.stale, &mut found.pending] {
            let ids: BTreeSet<ClaimId> = list.iter().map(|state| state.claim.id.clone()).collect();
            list.retain(|state| !state.stale_successors().any(|successor| ids.contains(&successor.claim.id)));
        }
        self.with_claim_alarms(found, all, base)
    }

    pub fn section_findings(
        &self,
        all: &[CitingSection],
        base: Option<&Self>,
    ) -> Result<Findings<CitingSection>> {
        let stale = all.iter().filter(|section| section.freshness().is_stale()).cloned().collect();
        self.with_alarms(self.sort_out(stale, base)?, all.iter(), base)
    }

    /// A reconfirmed claim that awaits approval is fixed along with its predecessor, so it is not reported separately.
    pub(super) fn with_claim_alarms(
        &self,
        found: Findings<ClaimState>,
        all: &[ClaimState],
        base: Option<&Self>,
    ) -> Result<Findings<ClaimState>> {
        let mut found = self.with_alarms(found, all.iter().filter(|state| state.is_current()), base)?;
        let successors = found.alarms.iter().flat_map(|state| {
            state.descendants.iter().filter(|successor| successor.claim.text == state.claim.text)
        });
        let successors: BTreeSet<ClaimId> = successors.map(|successor| successor.claim.id.clone()).collect();
        found.alarms.retain(|state| {
            state.gate_result() == GateResult::Cleared || !successors.contains(&state.claim.id)
        });
        Ok(found)
    }

    /// Adds the stale items that are doubtful, and those of `others` that have become doubtful since `base`.
    pub(super) fn with_alarms<'t, T: Anchored + 't>(
        &self,
        found: Findings<T>,
        others: impl Iterator<Item = &'t T>,
        base: Option<&Self>,
    ) -> Result<Findings<T>> {
        let listed: BTreeSet<_> = found.stale.iter().chain(&found.pending).map(T::key).collect();
        let others = others.filter(|item| !listed.contains(&item.key())).map(|item| (item.clone(), base));
        let mut alarms = Vec::new();
        for (item, base) in found.stale.iter().map(|item| (item.clone(), None)).chain(others) {
            let now = item.assessment(self)?;
            if now.verdict.is_doubtful() && base.map_or(Ok(true), |base| is_news(&item, &now, base))? {
                alarms.push((Reverse(now.verdict), item));
            }
        }
        alarms.sort_by_key(|(verdict, _)| *verdict);
        Ok(Findings { alarms: alarms.into_iter().map(|(_, item)| item).collect(), ..found })
    }

    /// Whether the claim's code is unchanged at the commit being read, but not at `base`.
    pub fn is_new_since(&self, state: &ClaimState, base: &Self) -> Result<bool> {
        let holds = state.is_live() && state.freshness <= Freshness::Moved;
        Ok(holds && base.claim_state(state.claim.clone())?.freshness.is_stale())
    }

    pub fn broken(&self) -> Result<Vec<BrokenFile>> {
        let (mut broken, entries) = (self.catalog.all_flaws(), self.catalog.citations(None));
        for of_page in entries.chunk_by(|one, other| one.page == other.page) {
            let page = self.page(&layout::page_path(&of_page[0].page));
            broken.extend(
                super::pages::lost_sections(page.as_ref(), of_page)
                    .map(|reason| BrokenFile { path: layout::STRUCTURE.to_owned(), reason }),
            );
        }
        broken.extend(self.proposals.broken.iter().cloned());
        broken.sort();
        Ok(broken)
    }

    pub fn conflicts(&self) -> Vec<Conflict> {
        let conflict = |file| {
            let kept_at = self.catalog.path(file);
            let path = layout::conflicted_path(kept_at);
            let entries = if path == STRUCTURE { self.store.losing_sections(kept_at) } else { Vec::new() };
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

    fn sort_out<T: Anchored>(&self, items: Vec<T>, base: Option<&Self>) -> Result<Findings<T>> {
        let Some(base) = base else {
            let is_foreign = self.foreign(&items)?;
            let (mut stale, mut pending) = (Vec::new(), Vec::new());
            for (item, is_foreign) in items.into_iter().zip(is_foreign) {
                if is_foreign { pending.push(item) } else { stale.push(item) }
            }
            return Ok(Findings { stale, pending, alarms: Vec::new() });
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
        Ok(Findings::of_stale(stale))
    }

    /// For each item, whether any of its stale anchors cites code that was never in this commit's history.
    fn foreign<T: Anchored>(&self, items: &[T]) -> Result<Vec<bool>> {
        let mut by_source: BTreeMap<&str, (Vec<usize>, Vec<&Anchor>)> = BTreeMap::new();
        for (position, item) in items.iter().enumerate() {
            for anchor in item.stale_anchors() {
                let (positions, anchors) = by_source.entry(self.source_of(anchor)).or_default();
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

/// Whether a doubtful item has a finding that it did not have at `base`.
pub(super) fn is_news<T: Anchored>(item: &T, now: &VerdictDetails, base: &Knowledge<'_>) -> Result<bool> {
    let earlier = item.at(base)?;
    let before = earlier.assessment(base)?;
    // It was made on the branch, and so could not hold at the base.
    let has_come = item.stale_anchors().next().is_none() && earlier.stale_anchors().next().is_some();
    let is_worse = now.doubts.len() > before.doubts.len()
        && item.stale_anchors().count() <= earlier.stale_anchors().count()
        && now.traces.is_empty();
    Ok(!before.verdict.is_doubtful() || has_come || is_worse || !now.violations_since(&before).is_empty())
}
