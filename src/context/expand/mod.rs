//! Finds the context around the best matches (callers, tests, docs, knowledge and so on), and gives each item a
//! priority.

mod docs;
mod knowledge;
mod links;
mod neighbors;
mod project;
mod rules;

use std::ops::Range;

pub use neighbors::Neighbors;

use super::file_text::{Evidence, FileText};
use super::item::{CandidateItem, Item, Prerequisite, Priority};
use super::rank::Level;
use super::records::{Match, PacketSymbol};
use super::retrieve::central_symbols;
use super::search::Search;
use super::task::TaskMode;
use crate::extract::Role;
use crate::graph::Node;
use crate::index::FileId;
use crate::knowledge::KnowledgeAboutCode;
use crate::message::error::Result;
use crate::message::warning::Warning;

/// One match per this many bytes of budget counts as a best match, if it has this fraction of the first one's
/// probability.
const BYTES_PER_BEST_MATCH: usize = 2500;
const AMONG_BEST: f32 = 0.1;
/// If all matches together take less than this percentage of the budget, spare items are looked up too.
const ROOMY_PERCENT: usize = 70;
const MIN_EXCERPT_BYTES: usize = 240;
/// The percentage of the budget that one hunk of a change may take, and about the least that one does.
const HUNK_PERCENT: usize = 15;
const MIN_HUNK_BYTES: usize = 80;

#[derive(Default)]
pub struct Expansion<'v> {
    /// Within one priority, the most important come first.
    pub offers: Vec<CandidateItem>,
    /// One for each of the best matches that is a symbol.
    pub around: Vec<Neighbors<'v>>,
    /// The claims that await review, by what they are about.
    pub withheld: Vec<(Node, KnowledgeAboutCode)>,
    pub version_warning: Option<Warning>,
}

struct Expander<'a, 'v> {
    search: &'a Search<'a, 'v>,
    label: TaskMode,
    level: Level,
    /// The budget.
    bytes: usize,
    has_room: bool,
    /// The few matches that the rest of the packet is about.
    best: Vec<Node>,
    found: Expansion<'v>,
}

/// `bytes` is the budget, which limits how much is looked up.
pub fn expand<'v>(search: &Search<'_, 'v>, bytes: usize) -> Result<Expansion<'v>> {
    let (graph, matches) = (search.graph, &search.ranking.matches);
    let best = matches.iter().filter(|ranked| search.score(ranked) >= AMONG_BEST);
    let mut expander = Expander {
        search,
        label: search.input.label(),
        level: search.level(),
        bytes,
        has_room: matches.iter().map(|ranked| ranked.bytes()).sum::<usize>() < bytes * ROOMY_PERCENT / 100,
        best: best.map(|ranked| ranked.node).take((bytes / BYTES_PER_BEST_MATCH).max(2)).collect(),
        found: Expansion::default(),
    };
    if search.retrieved.files.is_empty() {
        let central = search.input.has_words().then(|| central_symbols(graph, search.input.filter));
        for node in central.into_iter().flatten().map(Node::Symbol) {
            expander.offer(
                Item::Fallback(PacketSymbol::new(graph, node, Match::Fallback)),
                Priority::Spare,
                Prerequisite::Nothing,
            );
        }
        expander.add_hunks();
        expander.add_knowledge()?;
        expander.add_rules()?;
        return Ok(expander.found);
    }
    for node in expander.best.clone().into_iter().filter(|&node| graph.role(node) == Role::Doc) {
        expander.add_matching_doc(node.file())?;
    }
    expander.look_around()?;
    if expander.label != TaskMode::Find {
        expander.add_tests();
    }
    expander.add_routes();
    expander.add_relations();
    expander.add_declared();
    expander.add_docs()?;
    expander.add_owners()?;
    expander.add_proof();
    expander.add_config()?;
    expander.add_packages();
    expander.add_hunks();
    expander.add_knowledge()?;
    expander.add_rules()?;
    let relations = expander.found.offers.iter().filter_map(|offer| match &offer.item {
        Item::Relation(relation, _) => Some(relation),
        _ => None,
    });
    let version_warning =
        search.code.version_warning(relations, expander.best.iter().map(|node| node.file()))?;
    Ok(Expansion { version_warning, ..expander.found })
}

impl Expander<'_, '_> {
    fn offer(&mut self, item: Item, worth: Priority, need: Prerequisite) {
        self.found.offers.push(CandidateItem { item, worth, need });
    }

    fn add_hunks(&mut self) {
        for hunk in self.search.input.hunks.iter().take(self.bytes / MIN_HUNK_BYTES) {
            let max_bytes = (self.bytes * HUNK_PERCENT / 100).max(MIN_EXCERPT_BYTES);
            self.offer(Item::Hunk(hunk.shortened(max_bytes)), Priority::Changed, Prerequisite::Nothing);
        }
    }

    /// Whether a file is in the same source as one of the best matches. Other files can only qualify by text match.
    fn is_beside_best(&self, file: FileId) -> bool {
        self.best.is_empty() || self.best.iter().any(|node| self.search.graph.share_source(node.file(), file))
    }

    /// The context of a low-confidence match is not relevant to the task.
    fn unless_guess(&self, worth: Priority) -> Priority {
        if self.level == Level::Low { Priority::Spare } else { worth }
    }

    /// The part of some lines that has most of the task's words, within a percentage of the budget.
    fn excerpt(&self, file: FileId, source: &FileText, within: Range<usize>, percent: usize) -> Evidence {
        let max_bytes = (self.bytes * percent / 100).max(MIN_EXCERPT_BYTES);
        let lines =
            source.best_window(within, max_bytes, self.search.query, &self.search.terms().own_values());
        source.cite(self.search.graph, Node::File(file), lines)
    }
}
