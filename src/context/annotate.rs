//! Adds the knowledge about what a packet shows: claims, sections of pages, and what the code says of itself.

use super::assemble::Assembly;
use super::packet::{Match, Packet};
use super::retrieve::Recall;
use super::sections::{Cutter, Lead};
use crate::error::Result;
use crate::graph::Node;
use crate::knowledge::pages::SectionKey;
use crate::knowledge::{Admitted, Topic};
use crate::warning::Code;

/// Past the first few, claims stop at this percentage of the budget, to leave room for relations and tests.
const CLAIMS_UP_TO_PERCENT: usize = 88;
const FIRST_CLAIMS: usize = 3;
/// At first, claims are at most one of so many nodes.
const NODES_PER_FIRST_CLAIM: usize = 5;
/// After so many claims did not fit, no more are tried.
const MAX_MISSES: usize = 8;
/// No format gives a written claim in less.
const MIN_CLAIM_BYTES: usize = 30;
const SECTION_PERCENT: usize = 6;
const MIN_SECTION_BYTES: usize = 200;
/// There is one section, and one mined claim about a neighbour, for so many bytes of the budget, and one more.
const BYTES_PER_SECTION: usize = 4000;
const BYTES_PER_MINED_CLAIM: usize = 2500;

/// What was met on the way, and is added after more pressing things.
#[derive(Default)]
pub struct Backlog {
    sections: Vec<SectionKey>,
    written: Vec<Admitted>,
    /// Whether written claims no longer wait.
    is_open: bool,
    mined_of_matches: Vec<Admitted>,
    mined_of_neighbors: Vec<Admitted>,
}

impl Assembly<'_, '_> {
    /// What the change makes stale, and what is about the matches, the listed files and the task itself.
    pub(super) fn add_claims(&mut self, recall: &Recall) -> Result<()> {
        if let Some(change) = self.brief.change {
            change.stale_claims.iter().for_each(|claim| self.add_claim(claim.clone()));
            self.backlog.sections.clone_from(&change.stale_sections);
        }
        let shown: Vec<Node> = self.matched.iter().map(|candidate| candidate.node).collect();
        let symbols = shown.iter().filter_map(|node| node.symbol()).map(Topic::Symbol);
        let listed =
            self.ranking.files.iter().zip(self.packet.shown.files).filter(|(_, is_listed)| *is_listed);
        let listed = listed.map(|(scored, _)| scored.file);
        let mut files: Vec<_> = shown.iter().map(|node| node.file()).collect();
        files.extend(listed);
        let mut seen = std::collections::BTreeSet::new();
        files.retain(|&file| seen.insert(file));
        for topic in symbols.chain(files.into_iter().map(Topic::Path)) {
            let mined = self.add_written(topic, true)?;
            self.backlog.mined_of_matches.extend(mined);
        }
        recall.unanchored().for_each(|claim| self.add_claim(claim.clone()));
        Ok(())
    }

    /// Those that waited for routes, tests, docs and owners to get their place.
    pub(super) fn add_later_claims(&mut self) {
        self.backlog.is_open = true;
        std::mem::take(&mut self.backlog.written).into_iter().for_each(|claim| self.try_claim(claim));
    }

    pub(super) fn add_claims_of_neighbors(&mut self) -> Result<()> {
        let listed = self.packet.symbols.iter().filter(|listed| listed.matched != Match::Query);
        let nodes: Vec<Node> = listed.map(|listed| listed.node).collect();
        for symbol in nodes.into_iter().filter_map(Node::symbol) {
            if self.annotated.insert(symbol) {
                let mined = self.add_written(Topic::Symbol(symbol), false)?;
                self.backlog.mined_of_neighbors.extend(mined);
            }
        }
        Ok(())
    }

    /// Those that cite the packet's code take turns with those that have the task's words.
    pub(super) fn add_sections(&mut self, recall: &Recall) -> Result<()> {
        let keys = std::mem::take(&mut self.backlog.sections);
        let mut by_code = keys.iter().map(Lead::Code);
        let mut by_words = recall.passages.iter().map(|(path, line)| Lead::Words(path, *line));
        let max_bytes = (self.budget.bytes * SECTION_PERCENT / 100).max(MIN_SECTION_BYTES);
        let cutter = Cutter { max_bytes, task: Some((self.query, &self.ranking.words.terms.own_values())) };
        let room = self.budget.bytes / BYTES_PER_SECTION + 1;
        for lead in (0..room).flat_map(|_| [by_code.next(), by_words.next()]).flatten() {
            if self.packet.notes.sections.len() == room || !self.may_hold(MIN_SECTION_BYTES, 100) {
                break;
            }
            let Some(section) = cutter.section(self.knowledge, &lead)? else { continue };
            let place = |known: &super::SectionRecord| (known.path.clone(), known.start_line);
            if self.packet.notes.sections.iter().all(|known| place(known) != place(&section)) {
                self.attempt_with_sources(100, |packet| packet.notes.sections.push(section));
            }
        }
        let shown = &self.packet.notes.sections;
        let is_shown = |key: &&SectionKey| {
            shown.iter().any(|known| known.path.ends_with(&key.page) && known.id.as_ref() == Some(&key.id))
        };
        self.tally.left_out += keys.iter().filter(|key| !is_shown(key)).count();
        Ok(())
    }

    /// Those whose lines are shown cost nothing in Markdown.
    pub(super) fn add_mined(&mut self) {
        let Backlog { mined_of_matches, mut mined_of_neighbors, .. } = std::mem::take(&mut self.backlog);
        // What a neighbour's doc says is mostly what its name says.
        mined_of_neighbors.retain(|claim| claim.kind != "doc");
        mined_of_neighbors.sort_by_key(|claim| std::cmp::Reverse(claim.tier));
        mined_of_neighbors.truncate(self.budget.bytes / BYTES_PER_MINED_CLAIM + 1);
        for claim in mined_of_matches.into_iter().chain(mined_of_neighbors) {
            if self.tally.is_new(&claim) {
                self.attempt(100, |packet| packet.notes.add(claim));
            }
        }
    }

    /// Gives the mined claims, which are added last. Those that are withheld are worth a warning only for a match.
    fn add_written(&mut self, topic: Topic, is_match: bool) -> Result<Vec<Admitted>> {
        let mut related = self.knowledge.about(topic)?;
        let mined = std::mem::take(&mut related.mined);
        if !is_match {
            related.forget_mined();
        }
        self.tally.note_withheld(&related);
        related.written.into_iter().for_each(|claim| self.add_claim(claim));
        related.sections.retain(|key| !self.backlog.sections.contains(key));
        self.backlog.sections.extend(related.sections);
        Ok(mined)
    }

    fn add_claim(&mut self, claim: Admitted) {
        if !self.tally.is_new(&claim) {
            return;
        }
        if self.backlog.is_open || self.claim_count() < self.budget.max_nodes.div_ceil(NODES_PER_FIRST_CLAIM)
        {
            self.try_claim(claim);
        } else {
            self.backlog.written.push(claim);
        }
    }

    fn claim_count(&self) -> usize {
        self.packet.notes.code_knowledge.len() + self.packet.notes.claims_to_recheck.len()
    }

    fn try_claim(&mut self, claim: Admitted) {
        let up_to = if self.claim_count() < FIRST_CLAIMS { 100 } else { CLAIMS_UP_TO_PERCENT };
        let fits = self.tally.left_out < MAX_MISSES
            && self.may_hold(MIN_CLAIM_BYTES, up_to)
            && self.attempt_with_sources(up_to, |packet| packet.notes.add(claim));
        self.tally.left_out += usize::from(!fits);
    }

    /// What cites a missing source fits only if the warning about that does too.
    fn attempt_with_sources(&mut self, up_to: usize, add: impl FnOnce(&mut Packet)) -> bool {
        let renew = |packet: &mut Packet| {
            packet.warnings.retain(|warning| warning.code != Code::SourceUnavailable);
            packet.warnings.extend(packet.notes.source_warning());
        };
        let fits = self.attempt(up_to, |packet| {
            add(packet);
            renew(packet);
        });
        renew(&mut self.packet);
        fits
    }
}
