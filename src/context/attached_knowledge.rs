//! Collects the claims and sections to attach to a result about code, and warns about doubtful or withheld knowledge.

use std::collections::BTreeSet;

use serde::Serialize;

use super::sections::{SectionMatch, SectionRecord, SectionTrimmer};
use crate::change::Change;
use crate::git::PROPOSALS;
use crate::graph::Node;
use crate::index::View;
use crate::knowledge::format::ClaimId;
use crate::knowledge::freshness::Freshness;
use crate::knowledge::pages::SectionKey;
use crate::knowledge::{AllowedClaim, AnchorRecord, CodeTarget, Knowledge, KnowledgeAboutCode, TrustClass};
use crate::message::error::Result;
use crate::message::quote::{code, count};
use crate::message::warning::{Code, Warning};

const MAX_CLAIMS: usize = 40;
const MAX_SECTIONS: usize = 5;
const MAX_SECTION_BYTES: usize = 800;
const MAX_NAMED_IDS: usize = 2;
/// No count in a warning is shown above this, which bounds its length.
const MAX_COUNT: usize = 9999;

#[derive(Default, Serialize)]
pub struct AttachedKnowledge {
    pub code_knowledge: Vec<AllowedClaim>,
    pub claims_to_recheck: Vec<AllowedClaim>,
    pub sections: Vec<SectionRecord>,
}

/// Counts the knowledge that was found while a result was built, whether or not it was included.
#[derive(Default)]
pub struct KnowledgeCounts {
    seen: BTreeSet<ClaimId>,
    stale: usize,
    awaiting_written: BTreeSet<ClaimId>,
    awaiting_mined: BTreeSet<ClaimId>,
    awaiting_pages: BTreeSet<ClaimId>,
    /// Written claims and sections.
    left_out: usize,
}

impl AttachedKnowledge {
    /// All knowledge about `node`, and what people and agents wrote about `others`.
    pub fn about(knowledge: &Knowledge<'_>, node: Node, others: &[Node]) -> Result<(Self, Vec<Warning>)> {
        let own = match node {
            Node::Symbol(symbol) => vec![CodeTarget::Symbol(symbol), CodeTarget::Path(symbol.file)],
            Node::File(file) => vec![CodeTarget::Contents(file)],
            Node::Folder(file, _) => vec![CodeTarget::Path(file)],
        };
        let others = others
            .iter()
            .map(|other| other.symbol().map_or(CodeTarget::Path(other.file()), CodeTarget::Symbol));
        Self::gather(knowledge, (&[], &[]), &own, others)
    }

    /// The claims that were not mined, with the doubtful ones first.
    #[cfg(feature = "web")]
    pub fn written_claims(&self) -> impl Iterator<Item = &AllowedClaim> {
        self.claims_to_recheck.iter().chain(&self.code_knowledge).filter(|claim| claim.rule.is_none())
    }

    /// Only what people and agents wrote.
    pub fn written_about(
        knowledge: &Knowledge<'_>,
        topics: impl Iterator<Item = CodeTarget>,
    ) -> Result<(Self, Vec<Warning>)> {
        Self::gather(knowledge, (&[], &[]), &[], topics)
    }

    /// What a change makes stale, and what people and agents wrote about the code that it touches.
    pub fn about_change(
        view: &View,
        knowledge: &Knowledge<'_>,
        change: &Change<'_>,
    ) -> Result<(Self, Vec<Warning>)> {
        let symbols = change.effects.iter().filter_map(|effect| effect.node.symbol()).map(CodeTarget::Symbol);
        let files = change.record.files.iter().filter_map(|file| view.find(&file.path)).map(CodeTarget::Path);
        Self::gather(knowledge, (&change.touched_claims, &change.touched_sections), &[], symbols.chain(files))
    }

    /// Starts from the given claims and sections. Includes mined claims only if they are about `own`.
    fn gather(
        knowledge: &Knowledge<'_>,
        (claims, sections): (&[AllowedClaim], &[SectionKey]),
        own: &[CodeTarget],
        others: impl Iterator<Item = CodeTarget>,
    ) -> Result<(Self, Vec<Warning>)> {
        let (mut notes, mut tally, mut mined, mut keys) =
            (Self::default(), KnowledgeCounts::default(), Vec::new(), sections.to_vec());
        claims.iter().for_each(|claim| notes.add_if_room(claim.clone(), &mut tally));
        for (position, topic) in own.iter().copied().chain(others).enumerate() {
            let mut related = knowledge.about(topic)?;
            if position >= own.len() {
                related.forget_mined();
            }
            tally.note_withheld(&related);
            related.written.into_iter().for_each(|claim| notes.add_if_room(claim, &mut tally));
            mined.extend(related.mined);
            related.sections.retain(|key| !keys.contains(key));
            keys.extend(related.sections);
        }
        mined.into_iter().for_each(|claim| notes.add_if_room(claim, &mut tally));
        let cutter = SectionTrimmer { max_bytes: MAX_SECTION_BYTES, task: None };
        for key in keys.iter().take(MAX_SECTIONS) {
            notes.sections.extend(cutter.section(knowledge, &SectionMatch::Code(key))?);
        }
        let cut = Some(tally.left_out + keys.len().saturating_sub(MAX_SECTIONS))
            .filter(|&left_out| left_out > 0)
            .map(|left_out| {
                Code::Truncated.with_audience_message(|audience| {
                    let advice = audience.pick(
                        "`git ctx claim list --filter usable PATH` lists claims.",
                        "Query one symbol to get its claims.",
                    );
                    format!("Claims and sections omitted: {left_out}. {advice}")
                })
            });
        let local = [cut, notes.source_warning(), broken_warning(knowledge)].into_iter().flatten();
        let warnings = tally.warnings(&notes).into_iter().chain(local).collect();
        Ok((notes, warnings))
    }

    pub fn add(&mut self, claim: AllowedClaim) {
        if claim.usable {
            return self.code_knowledge.push(claim);
        }
        let place = self.claims_to_recheck.partition_point(|known| known.verdict >= claim.verdict);
        self.claims_to_recheck.insert(place, claim);
    }

    pub fn source_warning(&self) -> Option<Warning> {
        let of_claims =
            self.code_knowledge.iter().chain(&self.claims_to_recheck).flat_map(|claim| &claim.anchors);
        unavailable_warning(of_claims.chain(self.sections.iter().flat_map(|section| &section.references)))
    }

    fn add_if_room(&mut self, claim: AllowedClaim, tally: &mut KnowledgeCounts) {
        if !tally.is_new(&claim) {
            return;
        }
        if self.code_knowledge.len() + self.claims_to_recheck.len() < MAX_CLAIMS {
            self.add(claim);
        } else {
            tally.left_out += 1;
        }
    }
}

impl KnowledgeCounts {
    /// A warning of the maximum length that [`Self::withheld_warning`] can return.
    pub fn longest_withheld_warning() -> Warning {
        let id = ClaimId::new(&"0".repeat(64)).expect("that is a whole id");
        withheld_warning(MAX_COUNT, [&id; MAX_NAMED_IDS].into_iter(), "mined claim")
    }

    /// Counts the claim, and says whether this is the first time.
    pub fn is_new(&mut self, claim: &AllowedClaim) -> bool {
        let is_new = self.seen.insert(claim.id.clone());
        self.stale += usize::from(is_new && !claim.usable);
        is_new
    }

    pub fn note_withheld(&mut self, related: &KnowledgeAboutCode) {
        self.awaiting_written.extend(related.awaiting_written.iter().cloned());
        self.awaiting_mined.extend(related.awaiting_mined.iter().cloned());
        self.awaiting_pages.extend(related.awaiting_pages.iter().cloned());
    }

    pub fn warnings(&self, notes: &AttachedKnowledge) -> Vec<Warning> {
        let stale = self.stale
            + notes.sections.iter().filter(|section| section.trust_class == TrustClass::StaleContext).count();
        (stale > 0).then(|| stale_warning(stale)).into_iter().chain(self.withheld_warning()).collect()
    }

    pub fn withheld_warning(&self) -> Option<Warning> {
        let (written, mined, pages) = (&self.awaiting_written, &self.awaiting_mined, &self.awaiting_pages);
        let withheld = written.len() + mined.len() + pages.len();
        let noun = match pages.len() {
            0 if written.is_empty() => "mined claim",
            0 => "claim",
            all if all == withheld => "page",
            _ => "record",
        };
        (withheld > 0).then(|| withheld_warning(withheld, written.iter().chain(pages).chain(mined), noun))
    }
}

pub fn unavailable_warning<'c>(citations: impl IntoIterator<Item = &'c AnchorRecord>) -> Option<Warning> {
    let unknown = citations.into_iter().filter(|citation| citation.freshness == Freshness::Unknown);
    let sources: BTreeSet<String> = unknown.map(|citation| code(&citation.source)).collect();
    (!sources.is_empty()).then(|| {
        let names = Vec::from_iter(sources).join(", ");
        Code::SourceUnavailable.with_message(format!(
            "Code cited in {names} is unavailable and was not checked. See `git ctx source list`."
        ))
    })
}

/// The reasons may quote a withheld record, so only `check` gives them.
pub fn broken_warning(knowledge: &Knowledge<'_>) -> Option<Warning> {
    let files: BTreeSet<String> =
        knowledge.catalog.unreadable().into_iter().map(|broken| broken.path).collect();
    let places = [("the knowledge ref", files.len()), (PROPOSALS, knowledge.proposals.broken.len())];
    let places = places.into_iter().filter(|(_, broken)| *broken > 0);
    let said: String =
        places.map(|(place, broken)| format!("Broken files in {place}, not used: {broken}. ")).collect();
    (!said.is_empty()).then(|| Code::BrokenRecord.with_message(said + "See `git ctx check`."))
}

fn stale_warning(stale: usize) -> Warning {
    Code::StaleClaim
        .with_message(format!("Claims and sections that may no longer be true: {}.", stale.min(MAX_COUNT)))
}

fn withheld_warning<'c>(all: usize, ids: impl Iterator<Item = &'c ClaimId>, noun: &str) -> Warning {
    let named: Vec<&str> = ids.take(MAX_NAMED_IDS).map(ClaimId::short).collect();
    let more = if all > named.len() { ", …" } else { "" };
    let claims = count(all.min(MAX_COUNT), noun);
    Code::ReviewRequired
        .with_message(format!("Withheld until a person approves: {claims} ({}{more}).", named.join(", ")))
}
