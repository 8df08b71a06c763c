//! Fills a packet in order of worth, keeping each addition only if the whole still fits the budget.

use std::collections::{BTreeMap, BTreeSet};

use super::annotate::Backlog;
use super::code::Excerpt;
use super::criteria::{self, missing_proof_warning};
use super::excerpt::Source;
use super::gaps::Gaps;
use super::matches::{self, Candidate, LISTED_FILES, Miss};
use super::notes::{Tally, broken_warning};
use super::packet::{CONTEXT_RULES, Match, Packet, PacketSymbol, RankedFile, Shown, Task};
use super::retrieve::Recall;
use super::retrieve::Retrieved;
use super::retrieve::Words;
use super::retrieve::central_symbols;
use super::retrieve::pointers;
use super::selection::Selection;
use super::task::Criterion;
use super::task::Filter;
use super::task::Query;
use super::task::{Label, Question};
use super::widen::Surroundings;
use crate::change::Change;
use crate::error::Result;
use crate::extract::config::Config;
use crate::extract::words;
use crate::git::path;
use crate::graph::{Graph, Node, Symbol};
use crate::index::FileId;
use crate::knowledge::Knowledge;
use crate::proof::Proofs;
use crate::warning::{self, Code, LOCAL_MESSAGE_BYTES, Warning};

/// The percentage of the budget that the criteria may take, and the same for the change.
const BRIEF_PERCENT: usize = 25;
const MIN_BRIEF_BYTES: usize = 600;
/// A round gives each match one more user, use and test. So many come before longer excerpts.
const EARLY_ROUNDS: usize = 2;
/// So many come before all else that surrounds the code, for a change that is being planned.
const PLANNING_ROUNDS: usize = 5;
const BYTES_PER_ROUND: usize = 4000;
const MAX_ROUNDS: usize = 20;
/// Below this, the title and the warnings' sentences would leave no room for code.
const MIN_BYTES_FOR_SENTENCES: usize = 1600;
/// The share of the best score at which a file is listed in Markdown, though nothing of it is shown.
const LISTED_SHARE: f32 = 0.5;

pub struct Budget<'a> {
    pub bytes: usize,
    pub max_nodes: usize,
    /// The size of a packet in the format that the budget bounds.
    pub measure: &'a dyn Fn(&Packet) -> usize,
}

/// All that a packet is made for.
pub struct Brief<'a, 'v> {
    /// Empty if there are only criteria or a change.
    pub task: &'a str,
    pub query: &'a str,
    pub filter: &'a Filter,
    pub criteria: &'a [Criterion],
    pub change: Option<&'a Change<'v>>,
    pub config: &'a Config,
    pub proofs: &'a Proofs,
    /// Those that are known beforehand.
    pub warnings: Vec<Warning>,
}

/// The packet leaves room for one more warning of [`LOCAL_MESSAGE_BYTES`].
pub fn assemble<'v>(
    knowledge: &Knowledge<'v>,
    brief: &Brief<'_, 'v>,
    budget: &Budget<'_>,
) -> Result<(Packet, Selection)> {
    let (task, label) = (brief.searched_task(), Label::split(brief.task).0);
    let (graph, query) = (knowledge.code.graph()?, Query::new(&task.query));
    let answers = Question::of(&task.query).map(|question| question.pointers(graph)).unwrap_or_default();
    let lexical = Words::new(graph.view, &query);
    let recall = Recall::new(knowledge, &query, &lexical.terms.own_values())?;
    let filter = brief.filter.without(if brief.criteria.is_empty() {
        Vec::new()
    } else {
        criteria::their_files(graph)
    });
    let link = |criterion| criteria::link(graph, &filter, brief.query, criterion);
    let requirements: Vec<_> = brief.criteria.iter().map(link).collect();
    let mut pointers = answers;
    pointers.extend(recall.pointers(graph, &knowledge.code.source));
    pointers.extend(
        pointers::of_routes(&pointers::named_routes(graph, &query)).into_iter().chain(pointers::of_criteria(
            &Vec::from_iter(
                requirements
                    .iter()
                    .map(|linked: &super::CriterionRecord| (linked.id.as_str(), &linked.code_nodes[..])),
            ),
        )),
    );
    pointers.extend(
        brief.change.into_iter().flat_map(|change| pointers::of_change(graph, change, brief.has_words())),
    );
    pointers.retain(|pointer| filter.accepts(graph.path(pointer.node)));
    let ranking = Retrieved::new(graph, &query, &filter, lexical, &knowledge.code.history(), pointers);

    let listed = ranking.files.iter().take(LISTED_FILES);
    let mut packet = Packet {
        warnings: brief.warnings.clone(),
        files: listed
            .map(|scored| RankedFile::new(graph.view.path(scored.file), scored.signals.score()))
            .collect(),
        requirements,
        change: brief.change.map(|change| change.record.clone()),
        shown: Shown { sentences: budget.bytes >= MIN_BYTES_FOR_SENTENCES, ..Shown::default() },
        ..Packet::new(task.clone(), budget.max_nodes)
    };
    let is_named = |file| {
        let path = graph.view.path(file);
        let terms = words::terms(path::file_name(path).split('.').next().unwrap_or_default());
        !terms.is_empty()
            && terms.iter().all(|term| query.position(term).is_some())
            && brief.filter.accepts(path)
    };
    let skipped = Warning::skipped_files(&matches::skipped(graph, is_named));
    packet.warnings.extend(
        [skipped, broken_warning(knowledge), missing_proof_warning(&packet.requirements)]
            .into_iter()
            .flatten(),
    );
    // These hold the place of warnings that are known only at the end. They are there whatever is stale or withheld,
    // so that a withheld claim cannot change what is selected.
    let local = Code::WorktreeDiffers.says(" ".repeat(LOCAL_MESSAGE_BYTES));
    let reserved: Vec<Warning> = [local, Warning::knowledge_behind()]
        .into_iter()
        .chain(Tally::longest_warnings())
        .chain(Gaps::MOST.warnings())
        .collect();
    packet.warnings.extend(reserved.iter().cloned());

    let mut assembly = Assembly {
        graph,
        knowledge,
        brief,
        label,
        query: &query,
        ranking: &ranking,
        budget,
        packet,
        size: 0,
        tally: Tally::default(),
        backlog: Backlog::default(),
        annotated: BTreeSet::new(),
        sources: BTreeMap::new(),
        excerpts: Vec::new(),
        matched: Vec::new(),
        missed: Vec::new(),
        around: Vec::new(),
        tests: Vec::new(),
    };
    if ranking.files.is_empty() {
        assembly.fill_with_fallback(&recall)?
    } else {
        assembly.fill(&recall)?
    }
    let gaps = Gaps::of(&assembly);
    let (selection, Assembly { mut packet, tally, .. }) = (Selection::of(&assembly), assembly);
    packet.warnings.retain(|warning| reserved.iter().all(|held| held.message != warning.message));
    packet.warnings.extend(gaps.warnings().into_iter().chain(tally.warnings(&packet.notes)));
    warning::tidy(&mut packet.warnings);
    Ok((packet, selection))
}

pub(super) struct Assembly<'a, 'v> {
    pub graph: &'a Graph<'v>,
    pub knowledge: &'a Knowledge<'v>,
    pub brief: &'a Brief<'a, 'v>,
    pub label: Label,
    pub query: &'a Query<'a>,
    pub ranking: &'a Retrieved,
    pub budget: &'a Budget<'a>,
    pub packet: Packet,
    /// Of the packet, when it last fitted.
    pub size: usize,
    pub tally: Tally,
    pub backlog: Backlog,
    /// The neighbours whose claims have been looked up.
    pub annotated: BTreeSet<Symbol>,
    pub sources: BTreeMap<FileId, Option<Source>>,
    /// One for each of the packet's evidence.
    pub excerpts: Vec<Excerpt>,
    /// The matches that are shown, and the candidates that are not.
    pub matched: Vec<Candidate>,
    pub missed: Vec<(Candidate, Miss)>,
    /// One for each matched symbol.
    pub around: Vec<Surroundings<'v>>,
    /// One for each of the packet's tests.
    pub tests: Vec<Node>,
}

impl Brief<'_, '_> {
    pub(super) fn has_words(&self) -> bool {
        !self.words().trim().is_empty() || !self.criteria.is_empty()
    }

    /// A label is not searched for, unless nothing else is there.
    fn words(&self) -> &str {
        let rest = if self.query == self.task { Label::split(self.query).1 } else { self.query };
        if rest.is_empty() && self.criteria.is_empty() && self.change.is_none() { self.query } else { rest }
    }

    /// Criteria follow the task, whose first line counts most.
    fn searched_task(&self) -> Task {
        let criteria =
            self.criteria.iter().map(|criterion| criterion.text.as_str()).collect::<Vec<_>>().join(" ");
        let (name, query) = match self.change {
            Some(change) if !self.has_words() => ("the change", pointers::words_of(change)),
            _ => ("the requirements", format!("{}\n{criteria}", self.words().trim_end())),
        };
        Task::new(if self.task.trim().is_empty() { name } else { self.task }, &query)
    }
}

impl Assembly<'_, '_> {
    fn fill_with_fallback(&mut self, recall: &Recall) -> Result<()> {
        if self.brief.has_words() && self.knowledge.code.exists() {
            let within = if self.brief.filter.is_empty() { "" } else { " within `--language` and `--path`" };
            let message = format!(
                "No file{within} has any word of the task. Try other words, or `git ctx grep PATTERN`."
            );
            self.packet.warnings.push(Code::NoMatch.says(message));
        }
        self.show(|shown| shown.rules = 1);
        self.show_brief();
        self.add_claims(recall)?;
        self.add_later_claims();
        self.add_sections(recall)?;
        let central =
            if self.brief.has_words() { central_symbols(self.graph, self.brief.filter) } else { Vec::new() };
        for node in central.into_iter().map(Node::Symbol) {
            let symbol = PacketSymbol::new(self.graph, node, Match::Fallback);
            self.attempt(100, |packet| packet.symbols.push(symbol));
        }
        self.add_claims_of_neighbors()
    }

    fn fill(&mut self, recall: &Recall) -> Result<()> {
        self.list_file(0);
        self.show(|shown| shown.rules = 1);
        let (mut by_words, missed) = matches::matches(self.graph, self.query, self.ranking, self.label);
        self.missed = missed;
        if !self.brief.has_words() {
            self.missed.extend(by_words.drain(..).map(|candidate| (candidate, Miss::NotChanged)));
        }
        let candidates = matches::with_leads(self.ranking, by_words);
        self.missed.retain(|(missed, _)| candidates.iter().all(|candidate| candidate.node != missed.node));
        self.add_matches(candidates)?;

        self.add_claims(recall)?;
        match self.label {
            Label::Find => {
                self.add_routes();
                self.add_docs()?;
                return self.add_config();
            }
            Label::Explain => {
                self.add_docs()?;
                self.add_sections(recall)?;
                self.lengthen_excerpts();
            }
            Label::PlanChange => {
                self.add_first_tests();
                self.add_rounds(0..PLANNING_ROUNDS);
            }
            Label::None => {}
        }
        self.add_first_tests();
        self.add_routes();
        let has_docs = self.label == Label::Explain;
        if !has_docs {
            self.add_docs()?;
        }
        self.add_config()?;
        self.add_rounds(0..1);
        self.add_owners()?;
        self.add_declared();
        self.add_proof();
        if !has_docs {
            self.add_sections(recall)?;
        }
        self.add_later_claims();
        self.add_packages();
        self.add_rounds(1..EARLY_ROUNDS);
        self.add_claims_of_neighbors()?;
        self.lengthen_excerpts();
        self.add_rounds(EARLY_ROUNDS..(self.budget.bytes / BYTES_PER_ROUND).min(MAX_ROUNDS));
        self.add_claims_of_neighbors()?;
        self.add_proof();
        self.add_mined();
        Ok(())
    }

    /// What belongs to every packet, and comes right after its best match.
    pub(super) fn show_frame(&mut self, candidates: &[Candidate]) {
        self.show_brief();
        for (position, scored) in self.ranking.files.iter().take(LISTED_FILES).enumerate() {
            let is_in_file = |candidate: &Candidate| candidate.node.file() == scored.file;
            if scored.signals.score() >= LISTED_SHARE * self.ranking.files[0].signals.score()
                || candidates.iter().any(is_in_file)
            {
                self.list_file(position);
            }
        }
        if self.packet.shown.sentences {
            self.show(|shown| shown.rules = CONTEXT_RULES.len());
        }
    }

    /// As many criteria, and as much of the change, as their shares of the budget hold.
    fn show_brief(&mut self) {
        let lengths = self.packet.change.as_ref().map_or(0, |change| change.longest_list());
        let steps = [(self.packet.requirements.len(), [1, 0]), (lengths, [0, 1])];
        for (count, [criteria, changes]) in steps {
            let step = |shown: &mut Shown| {
                (shown.criteria, shown.changes) = (shown.criteria + criteria, shown.changes + changes)
            };
            let up_to = ((self.budget.measure)(&self.packet) * 100 / self.budget.bytes
                + BRIEF_PERCENT.max(MIN_BRIEF_BYTES * 100 / self.budget.bytes))
            .min(100);
            _ = (0..count).all(|_| self.attempt(up_to, |packet| step(&mut packet.shown)));
        }
    }

    fn list_file(&mut self, position: usize) {
        self.show(|shown| shown.files[position] = true);
    }

    fn show(&mut self, change: impl FnOnce(&mut Shown)) {
        self.attempt(100, |packet| change(&mut packet.shown));
    }

    /// Makes an addition, and takes it back unless the packet stays within a percentage of the budget.
    pub(super) fn attempt(&mut self, up_to: usize, add: impl FnOnce(&mut Packet)) -> bool {
        let before = self.packet.extent();
        add(&mut self.packet);
        let fits = self.fits(up_to);
        if !fits {
            self.packet.cut_back(before);
        }
        fits
    }

    /// Measuring is what an attempt costs, and this spares those that cannot succeed.
    pub(super) fn may_hold(&self, bytes: usize, percent: usize) -> bool {
        self.size + bytes <= self.budget.bytes * percent / 100
    }

    pub(super) fn fits(&mut self, percent: usize) -> bool {
        if self.packet.node_count() > self.budget.max_nodes {
            return false;
        }
        let size = (self.budget.measure)(&self.packet);
        let fits = size <= self.budget.bytes * percent / 100;
        self.size = if fits { size } else { self.size };
        fits
    }
}
