//! Adds the code of a packet: the best matches in full and the rest by their signatures, relations, and tests.

use std::collections::btree_map::Entry;
use std::ops::Range;

use super::assemble::Assembly;
use super::excerpt::{Evidence, Hits, Source};
use super::matches::{self, Candidate, Miss};
use super::packet::{CallerCount, Match, Packet, PacketSymbol};
use super::task::Label;
use super::widen;
use crate::error::Result;
use crate::extract::Role;
use crate::graph::{Edge, Node, RelatedTest};
use crate::index::FileId;
use crate::quote::code;

/// The percentage of the budget that the excerpt of each match may take at first; the last stands for all others.
const EXCERPT_PERCENT: [usize; 4] = [16, 11, 8, 6];
const MIN_EXCERPT_BYTES: usize = 240;
const MAX_PASSAGE_BYTES: usize = 1200;
/// Excerpts and then signatures stop at these percentages of the budget, to leave the rest for what is around them.
const EXCERPTS_UP_TO_PERCENT: usize = 60;
const SIGNATURES_UP_TO_PERCENT: usize = 70;
/// However small they are, there is one excerpt and one test for so many bytes of the budget.
const BYTES_PER_EXCERPT: usize = 2500;
const BYTES_PER_TEST: usize = 2500;
/// Matches are at most one of so many nodes.
const NODES_PER_MATCH: usize = 3;

pub struct Excerpt {
    pub node: Node,
    /// The lines that it may show.
    within: Range<usize>,
    hits: Hits,
    max_bytes: usize,
    may_grow: bool,
}

impl Assembly<'_, '_> {
    pub(super) fn add_matches(&mut self, candidates: Vec<Candidate>) -> Result<()> {
        let usual = (self.budget.bytes / BYTES_PER_EXCERPT).max(2);
        // How many are shown in full, how long they are in halves of the usual, and the nodes for each match.
        let (in_full, halves, nodes_per_match) = match self.label {
            Label::None => (usual, 2, NODES_PER_MATCH),
            Label::Explain => (usual, 4, NODES_PER_MATCH),
            Label::PlanChange => (usual, 1, NODES_PER_MATCH + 1),
            Label::Find => (1, 1, 1),
        };
        let peers: Vec<Node> = candidates.iter().take(in_full).map(|candidate| candidate.node).collect();
        let mut room = 1;
        for (rank, candidate) in candidates.iter().enumerate() {
            let (node, percent) =
                (candidate.node, EXCERPT_PERCENT[rank.min(EXCERPT_PERCENT.len() - 1)] * halves / 2);
            let up_to = if rank < 2 { 100 } else { EXCERPTS_UP_TO_PERCENT };
            let is_added = match node {
                _ if rank >= room => false,
                Node::Symbol(_) if rank >= in_full => self.add_signature(node)?,
                Node::Symbol(_) => {
                    self.add_symbol(node, &peers, percent, up_to)? || self.add_signature(node)?
                }
                _ if self.graph.role(node) == Role::Doc => {
                    self.add_doc(node.file(), &peers, percent, true)?
                }
                _ => rank < usual && self.add_passage(node.file(), percent, up_to)?,
            };
            self.packet.shown.matches = self.packet.evidence.len();
            if is_added {
                self.matched.push(candidate.clone())
            } else {
                self.missed.push((candidate.clone(), Miss::NoRoom))
            }
            if rank == 0 {
                self.show_frame(&candidates);
                room = (self.budget.max_nodes - self.packet.node_count() + 1).div_ceil(nodes_per_match);
            }
        }
        if candidates.is_empty() {
            self.show_frame(&[]);
        }
        Ok(())
    }

    /// The part of a file that has the most of the task's words.
    pub(super) fn add_passage(&mut self, file: FileId, percent: usize, up_to: usize) -> Result<bool> {
        let graph = self.graph;
        let Some(within) = self.source(file)?.map(|source| source.extent(graph, Node::File(file))) else {
            return Ok(false);
        };
        Ok(self.add_excerpt(Node::File(file), within, (percent, up_to), |_| {}))
    }

    /// Its file must have a [`Self::source`]. `also` adds what goes with the excerpt. Says whether it all fitted.
    pub(super) fn add_excerpt(
        &mut self,
        node: Node,
        within: Range<usize>,
        (percent, up_to): (usize, usize),
        also: impl Fn(&mut Packet),
    ) -> bool {
        let allowed = (self.budget.bytes * percent / 100).max(MIN_EXCERPT_BYTES);
        let allowed = if node.symbol().is_some() { allowed } else { allowed.min(MAX_PASSAGE_BYTES) };
        let (source, mut pointers) = (self.read_source(node), self.ranking.pointers.iter());
        let meant = pointers.find_map(|pointer| pointer.lines.clone().filter(|_| pointer.node == node));
        let meant = meant.map(|lines| {
            (*lines.start() as usize - 1).max(within.start)..(*lines.end() as usize).min(within.end)
        });
        let is_whole = node.symbol().is_some() && source.head(within.clone(), allowed) == within;
        let (hits, within) = match meant.filter(|meant| !meant.is_empty() && !is_whole) {
            Some(meant) => (Hits::default(), meant),
            None => (source.hits(within.clone(), self.query), within),
        };
        let mut excerpt =
            Excerpt { node, within, hits, max_bytes: allowed, may_grow: node.symbol().is_some() };
        let tries = if self.excerpts.is_empty() { 3 } else { 1 };
        for max_bytes in [allowed, allowed / 2, allowed / 4].into_iter().take(tries) {
            excerpt.max_bytes = max_bytes;
            let evidence = self.cut(&excerpt);
            if self.attempt(up_to, |packet| {
                packet.evidence.push(evidence);
                also(packet);
            }) {
                self.excerpts.push(excerpt);
                return true;
            }
        }
        false
    }

    pub(super) fn source(&mut self, file: FileId) -> Result<Option<&Source>> {
        Ok(match self.sources.entry(file) {
            Entry::Occupied(known) => known.into_mut().as_ref(),
            Entry::Vacant(place) => {
                place.insert(Source::read(&self.knowledge.code.reader, self.graph, file)?).as_ref()
            }
        })
    }

    /// The tests of the criteria and of the change, that of the best match, and the one with the most of the task's words.
    pub(super) fn add_first_tests(&mut self) {
        let mut tests = Vec::new();
        for criterion in &self.packet.requirements[..self.packet.shown.criteria] {
            let reason = format!("has the words of {}", code(&criterion.id));
            tests.extend(criterion.test_nodes.first().map(|&node| RelatedTest { node, reason, basis: None }));
        }
        tests.extend(self.brief.change.iter().flat_map(|change| change.tests.iter().take(2)).cloned());
        let nearest = self.around.first().and_then(|around| around.tests.first());
        tests.extend(nearest.cloned());
        // Beside a test of the best match, one in another language is about other code.
        let is_near =
            |test: &Node| nearest.is_none_or(|nearest| self.graph.are_kin(nearest.node.file(), test.file()));
        let by_words = matches::best_test(self.graph, self.ranking)
            .filter(|test| self.brief.has_words() && is_near(test));
        tests.extend(by_words.map(|node| RelatedTest {
            node,
            reason: "has the task's words".to_owned(),
            basis: None,
        }));
        for test in tests {
            let reaching =
                self.around.iter().flat_map(|around| &around.tests).find(|other| other.node == test.node);
            self.add_test(&reaching.cloned().unwrap_or(test));
        }
    }

    pub(super) fn add_rounds(&mut self, rounds: Range<usize>) {
        let all = std::mem::take(&mut self.around);
        for round in rounds {
            // Each round passes over more of the weaker matches, unless there is plenty of room.
            let reach = (self.budget.bytes / 2000).max(4).saturating_sub(2 * round).max(2);
            for around in all.iter().take(reach) {
                let lists = match self.label {
                    Label::PlanChange if round > 0 => &[&around.incoming][..],
                    Label::Explain => &[&around.outgoing, &around.unresolved, &around.incoming],
                    _ => &[&around.incoming, &around.outgoing, &around.unresolved],
                };
                lists.iter().filter_map(|edges| edges.get(round)).for_each(|edge| self.add_relation(edge));
                around.tests.get(round).into_iter().for_each(|test| self.add_test(test));
            }
            self.brief
                .change
                .iter()
                .flat_map(|change| change.tests.get(round + 2))
                .for_each(|test| self.add_test(test));
        }
        self.around = all;
    }

    pub(super) fn lengthen_excerpts(&mut self) {
        for index in 0..self.excerpts.len() {
            let (excerpt, evidence) = (&mut self.excerpts[index], &self.packet.evidence[index]);
            if !evidence.truncated || !excerpt.may_grow {
                continue;
            }
            let spare = self.budget.bytes.saturating_sub((self.budget.measure)(&self.packet));
            excerpt.max_bytes = evidence.text.len() + (spare * 2 / 3).min(excerpt.max_bytes);
            let longer = self.cut(&self.excerpts[index]);
            // More of the best match is always welcome. The others must become whole by it.
            if index > 0 && longer.truncated {
                continue;
            }
            let shorter = std::mem::replace(&mut self.packet.evidence[index], longer);
            if !self.fits(100) {
                self.packet.evidence[index] = shorter;
            }
        }
    }

    /// `peers` are the matches that are likely to be shown in full too.
    fn add_symbol(&mut self, node: Node, peers: &[Node], percent: usize, up_to: usize) -> Result<bool> {
        let graph = self.graph;
        let Some(source) = self.source(node.file())? else { return Ok(false) };
        let mut within = source.extent(graph, node);
        // A class ends where a match inside it starts, so that no line is shown twice.
        let starts = peers
            .iter()
            .filter(|peer| peer.file() == node.file())
            .map(|&peer| source.extent(graph, peer).start);
        within.end = starts.filter(|&start| start > within.start).fold(within.end, usize::min);
        // The count is not known yet. This one is as long as any.
        let callers = Some(CallerCount { found: 0, in_tests: 0, unresolved: 999_999, complete: false });
        let list = |packet: &mut Packet| {
            packet.symbols.push(PacketSymbol { callers, ..PacketSymbol::new(graph, node, Match::Query) })
        };
        if !self.add_excerpt(node, within, (percent, up_to), list) {
            return Ok(false);
        }
        let around =
            widen::surroundings(graph, &self.knowledge.code.reader, (self.query, self.ranking), node)?;
        let is_called =
            node.symbol().is_some_and(|symbol| graph.kind(symbol).is_function() && !graph.is_test(symbol));
        // Its route says who calls a handler.
        let expects_callers = is_called && around.routes.iter().all(|reach| reach.depth > 0);
        if let Some(symbol) = self.packet.symbols.last_mut() {
            symbol.callers = (expects_callers || around.callers.found + around.callers.unresolved > 0)
                .then_some(around.callers);
        }
        self.around.push(around);
        Ok(true)
    }

    /// Its evidence is the line that names it.
    fn add_signature(&mut self, node: Node) -> Result<bool> {
        let graph = self.graph;
        let Some(source) = self.source(node.file())? else { return Ok(false) };
        let within = source.naming_line(graph, node);
        let excerpt =
            Excerpt { node, within, hits: Hits::default(), max_bytes: MIN_EXCERPT_BYTES, may_grow: false };
        let (evidence, symbol) = (
            self.cut(&excerpt),
            PacketSymbol { in_full: false, ..PacketSymbol::new(graph, node, Match::Query) },
        );
        let up_to = if self.excerpts.is_empty() { 100 } else { SIGNATURES_UP_TO_PERCENT };
        let fits = self.attempt(up_to, |packet| {
            packet.evidence.push(evidence);
            packet.symbols.push(symbol);
        });
        if fits {
            self.excerpts.push(excerpt);
            self.around.push(widen::own_routes(graph, &self.knowledge.code.reader, node)?);
        }
        Ok(fits)
    }

    fn read_source(&self, node: Node) -> &Source {
        self.sources[&node.file()].as_ref().expect("an excerpt has a source")
    }

    fn cut(&self, excerpt: &Excerpt) -> Evidence {
        let source = self.read_source(excerpt.node);
        let lines = source.window(
            excerpt.within.clone(),
            excerpt.max_bytes,
            &excerpt.hits,
            &self.ranking.words.terms.own_values(),
        );
        source.evidence(self.graph, excerpt.node, lines, excerpt.max_bytes)
    }

    fn add_relation(&mut self, edge: &Edge<'_>) {
        let (graph, relation) = (self.graph, self.graph.relation_record(edge));
        let is_known = |known: &crate::graph::RelationRecord| {
            (&known.subject, &known.object) == (&relation.subject, &relation.object)
        };
        let shorter_end = relation.object.len().min(relation.subject.as_str().len());
        if self.packet.relations.iter().any(is_known) || !self.may_hold(shorter_end, 100) {
            return;
        }
        self.attempt(100, |packet| {
            packet.relations.push(relation);
            edge.target().into_iter().chain([edge.subject]).for_each(|end| packet.add_neighbor(graph, end));
        });
    }

    fn add_test(&mut self, test: &RelatedTest) {
        let usual = self.budget.bytes / BYTES_PER_TEST + 1 + self.packet.shown.criteria / 2;
        let room = match self.label {
            Label::PlanChange => 2 * usual,
            Label::Explain => 1,
            _ => usual,
        };
        if self.tests.contains(&test.node) || self.tests.len() >= room {
            return;
        }
        let record = self.graph.test_record(test);
        if self.may_hold(record.id.as_str().len(), 100)
            && self.attempt(100, |packet| packet.tests.push(record))
        {
            self.tests.push(test.node);
        }
    }
}
