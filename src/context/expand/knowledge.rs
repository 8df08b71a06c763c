//! Selects the knowledge that a packet may include: written claims, sections of pages, and mined claims.

use std::collections::BTreeSet;

use super::Expander;
use crate::context::item::{Item, Prerequisite, Priority};
use crate::context::sections::{SectionMatch, SectionTrimmer};
use crate::graph::Node;
use crate::knowledge::pages::SectionKey;
use crate::knowledge::{AllowedClaim, CodeTarget, Status};
use crate::message::error::Result;
use crate::system::interleave::interleave;

/// Claims are looked up for one match per this many bytes of budget, which is more matches than the packet can list.
const BYTES_PER_MATCH: usize = 280;
const SECTION_PERCENT: usize = 6;
const MIN_SECTION_BYTES: usize = 200;
/// A packet gets one section per this many bytes of budget, plus one.
const BYTES_PER_SECTION: usize = 4000;

impl Expander<'_, '_> {
    /// Adds the knowledge that the change makes stale, and that about the matches, their files, their neighbours and
    /// the task.
    pub(super) fn add_knowledge(&mut self) -> Result<()> {
        let (search, mut sections) = (self.search, Vec::new());
        let topics = self.topics();
        if let Some(change) = search.input.change {
            change.touched_claims.iter().for_each(|claim| {
                self.offer(Item::Claim(claim.clone()), Priority::Essential, Prerequisite::Nothing)
            });
            sections.extend(change.touched_sections.iter().map(|key| (key.clone(), Prerequisite::Nothing)));
        }
        for node in topics {
            let mut related = search
                .knowledge
                .about(node.symbol().map_or(CodeTarget::Path(node.file()), CodeTarget::Symbol))?;
            // An excerpt already shows what a mined claim says, so a withheld one is only reported if the task asks for
            // it.
            if !search.retrieved.mentions.whole.contains(&node) {
                related.awaiting_mined.clear();
            }
            for claim in std::mem::take(&mut related.written) {
                self.offer(Item::Claim(claim), Priority::Essential, Prerequisite::Listed(node));
            }
            for claim in std::mem::take(&mut related.mined) {
                if let Some(worth) = self.worth_of_mined(&claim, node) {
                    self.offer(Item::Claim(claim), worth, Prerequisite::Listed(node));
                }
            }
            for key in std::mem::take(&mut related.sections) {
                sections.extend(
                    sections
                        .iter()
                        .all(|(known, _)| *known != key)
                        .then_some((key, Prerequisite::Listed(node))),
                );
            }
            self.found.withheld.push((node, related));
        }
        search.knowledge_matches.claims().for_each(|claim| {
            self.offer(Item::Claim(claim.clone()), Priority::Essential, Prerequisite::Nothing)
        });
        self.add_sections(&sections)
    }

    /// Each match is followed by its file. Without a knowledge ref, only the best matches can have claims that count.
    fn topics(&self) -> Vec<Node> {
        if self.search.knowledge.catalog.0.is_none() {
            return self.best.clone();
        }
        let matches = self.search.ranking.matches.iter().take(self.bytes / BYTES_PER_MATCH + 1);
        let listed = self
            .found
            .offers
            .iter()
            .filter(|offer| !matches!(offer.item, Item::Test(..) | Item::Fallback(_)));
        let nodes = matches.flat_map(|ranked| [ranked.node, Node::File(ranked.node.file())]);
        let mut seen = BTreeSet::new();
        nodes.chain(listed.flat_map(|offer| offer.item.lists())).filter(|node| seen.insert(*node)).collect()
    }

    /// An approved mined claim has the priority of a written claim. Any other only repeats the code, so it is relevant
    /// only if the task is about that symbol or matches the claim's text.
    fn worth_of_mined(&self, claim: &AllowedClaim, node: Node) -> Option<Priority> {
        let is_asked_about = self.search.retrieved.mentions.whole.contains(&node)
            || (claim.kind != "doc" && self.search.terms().title_coverage(&claim.text) > 0.0);
        match claim.status {
            Status::Approved => Some(Priority::Essential),
            _ => (self.best.contains(&node) && is_asked_about).then_some(Priority::Spare),
        }
    }

    /// Interleaves the sections that cite the packet's code with those that match the task.
    fn add_sections(&mut self, citing: &[(SectionKey, Prerequisite)]) -> Result<()> {
        let (search, room) = (self.search, self.bytes / BYTES_PER_SECTION + 1);
        let by_code = citing.iter().map(|(key, need)| (SectionMatch::Code(key), *need));
        let by_words = search
            .knowledge_matches
            .passages
            .iter()
            .map(|(path, line)| (SectionMatch::Words(path, *line), Prerequisite::Nothing));
        let (max_bytes, values) =
            ((self.bytes * SECTION_PERCENT / 100).max(MIN_SECTION_BYTES), search.terms().own_values());
        let cutter = SectionTrimmer { max_bytes, task: Some((search.query, &values)) };
        let leads = interleave(vec![by_code.take(room).collect(), by_words.take(room).collect()]);
        let mut offered: Vec<Item> = Vec::new();
        for (lead, need) in leads {
            let Some(section) = cutter.section(search.knowledge, &lead)?.map(Item::Section) else { continue };
            if offered.len() < room && offered.iter().all(|known| !known.repeats(&section)) {
                self.offer(
                    section.clone(),
                    if offered.is_empty() { Priority::Essential } else { Priority::Useful },
                    need,
                );
                offered.push(section);
            }
        }
        Ok(())
    }
}
