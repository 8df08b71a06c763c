//! Adds the signals up into one order of files, each with its symbols scored.

use std::collections::BTreeMap;

use super::filter::Filter;
use super::lexical::{Lexical, ScoredSymbol};
use super::named::Named;
use super::precedents::{Precedents, changed_with};
use super::query::Query;
use super::weights;
use crate::extract::Role;
use crate::extract::lines::LineRange;
use crate::graph::{Graph, Node};
use crate::index::{FileId, History};

/// Scoring symbols reads a file's own terms, so it is done for this many of the best files only.
const FILES_WITH_SYMBOLS: usize = 40;
/// The same for the best files of each role that a packet shows beside the code.
const ASIDES_WITH_SYMBOLS: usize = 3;
/// So many of the best test files speak for the files that changed with them.
const TELLING_TESTS: usize = 10;

pub struct Ranking {
    /// Best first. Only files that match at all.
    pub files: Vec<ScoredFile>,
    /// For each of the query's terms, its weight times its rarity.
    pub term_values: Vec<f32>,
    pub rarities: Vec<f32>,
    pub(super) named: Named,
    pub(super) precedents: Precedents,
    pub pointers: Vec<Pointer>,
    scores: Vec<f32>,
    best_relevance: f32,
}

/// Points at code for a reason other than the words that it has.
pub struct Pointer {
    pub node: Node,
    /// What it adds to the score of its file, and of its symbol.
    pub weight: f32,
    pub reason: String,
    /// Whether it is shown however it scores.
    pub is_lead: bool,
    /// The part of it that is meant, if an excerpt cannot have it all.
    pub lines: Option<LineRange>,
}

pub struct ScoredFile {
    pub file: FileId,
    pub score: f32,
    /// What its own text and the task give it, whatever its role and its history.
    pub relevance: f32,
    /// In source order. Empty also for a file too far down to have them scored.
    pub symbols: Vec<ScoredSymbol>,
    /// Whether it often changed together with the tests that match best.
    pub follows_tests: bool,
    /// How much of each signal it keeps, by its role.
    standing: f32,
}

impl Ranking {
    pub fn new(graph: &Graph<'_>, query: &Query<'_>, filter: &Filter) -> Self {
        Self::with_pointers(
            graph,
            query,
            filter,
            Lexical::new(graph.view, query),
            &History::default(),
            Vec::new(),
        )
    }

    pub(super) fn with_pointers(
        graph: &Graph<'_>,
        query: &Query<'_>,
        filter: &Filter,
        lexical: Lexical,
        history: &History,
        pointers: Vec<Pointer>,
    ) -> Self {
        let (view, named) = (graph.view, Named::new(graph, query));
        let precedents = Precedents::new(history, view, query);
        let mut pointed: BTreeMap<Node, f32> = BTreeMap::new();
        for pointer in &pointers {
            for node in [pointer.node, Node::File(pointer.node.file())] {
                let weight = pointed.entry(node).or_default();
                *weight = weight.max(pointer.weight);
            }
        }
        let pointed_weight = |file| pointed.get(&Node::File(file)).copied().unwrap_or(0.0);
        let is_whole = |file| named.whole.iter().any(|node| node.file() == file);
        let is_found = |file: FileId| {
            lexical.words[file.index()] > 0.0
                || named.paths.contains_key(&file)
                || precedents.votes.contains_key(&file)
                || is_whole(file)
                || pointed_weight(file) > 0.0
        };
        let is_wanted = |file| {
            view.file(file).status.skip().is_none() && (filter.is_empty() || filter.accepts(view.path(file)))
        };
        let found = view.files().filter(|&file| is_found(file) && is_wanted(file));
        let unscored = |file| ScoredFile {
            file,
            score: 0.0,
            relevance: 0.0,
            symbols: Vec::new(),
            follows_tests: false,
            standing: if named.whole == [Node::File(file)] {
                1.0
            } else {
                standing(query, view.file(file).role)
            },
        };
        let mut files: Vec<_> = found.map(unscored).collect();

        let at = |strengths: &BTreeMap<FileId, f32>, file| strengths.get(&file).copied().unwrap_or(0.0);
        let by_words = [
            (weights::WORDS, &lexical.words),
            (weights::TITLE, &lexical.title),
            (weights::PROSE, &lexical.prose),
            (weights::PATH_ALONE, &lexical.paths),
        ];
        for (weight, scores) in by_words {
            add_signal(&mut files, weight, |scored| scores[scored.file.index()]);
        }
        add_signal(&mut files, weights::DEFINES_NAME, |scored| at(&named.definers, scored.file));
        for scored in &mut files {
            // These are shares of one already. The best of a few vague mentions must not count as a sure one.
            let pointed = weights::NAMED_PATH * at(&named.paths, scored.file)
                + weights::STACK_FRAME * at(&named.frames, scored.file)
                + pointed_weight(scored.file);
            scored.relevance += pointed + if is_whole(scored.file) { weights::WHOLE_TASK } else { 0.0 };
            scored.score = scored.relevance * scored.standing;
        }
        let votes = |scored: &ScoredFile| precedents.votes.get(&scored.file).map_or(0.0, |(votes, _)| *votes);
        add_to_score(&mut files, weights::VOTES * precedents.confidence, 0.0, votes);
        add_to_score(&mut files, weights::MESSAGES, 0.0, |scored| at(&precedents.messages, scored.file));
        sort(&mut files);

        let mut tests = 0;
        for (position, scored) in files.iter_mut().enumerate() {
            let is_test = view.file(scored.file).role == Role::Test;
            tests += usize::from(is_test);
            if position < FILES_WITH_SYMBOLS || (is_test && tests <= ASIDES_WITH_SYMBOLS) {
                scored.symbols = lexical.symbols(graph, query, scored.file);
            }
        }
        let best_symbol =
            |scored: &ScoredFile| scored.symbols.iter().map(|symbol| symbol.score).fold(0.0, f32::max);
        add_for_leaders(graph, history, &lexical, &mut files);
        let scale = add_signal(&mut files, weights::BEST_SYMBOL, best_symbol);
        sort(&mut files);

        let mut scores = vec![0.0; view.files().len()];
        for scored in &mut files {
            scores[scored.file.index()] = scored.score;
            for ScoredSymbol { symbol, score, .. } in &mut scored.symbols {
                *score = *score / scale + weights::NAMED_SYMBOL * named.symbols.get(symbol).unwrap_or(&0.0);
            }
            if pointed_weight(scored.file) == 0.0 && !is_whole(scored.file) {
                continue;
            }
            for (node, gain) in named
                .whole
                .iter()
                .map(|&node| (node, 1.0))
                .chain(pointed.iter().map(|(node, weight)| (*node, *weight)))
            {
                let Some(symbol) = node.symbol().filter(|symbol| symbol.file == scored.file) else {
                    continue;
                };
                match scored.symbols.binary_search_by_key(&symbol, |known| known.symbol) {
                    Ok(position) => scored.symbols[position].score += gain,
                    Err(position) => scored
                        .symbols
                        .insert(position, ScoredSymbol { symbol, score: gain, terms: Vec::new() }),
                }
            }
        }
        let leaders = files.iter().take(FILES_WITH_SYMBOLS);
        let best_relevance =
            leaders.map(|scored| scored.relevance * scored.standing).fold(f32::MIN_POSITIVE, f32::max);
        let best_relevance =
            files.first().map_or(best_relevance, |first| best_relevance.max(first.relevance));
        let Lexical { term_values, rarities, .. } = lexical;
        Self { files, term_values, rarities, named, precedents, pointers, scores, best_relevance }
    }

    /// The files of a role that have at least a share of the best file's relevance, best first.
    pub fn relevant(&self, graph: &Graph<'_>, role: Role, share: f32) -> impl Iterator<Item = &ScoredFile> {
        let of_role = self.files.iter().filter(move |scored| graph.view.file(scored.file).role == role);
        of_role.filter(move |scored| scored.relevance >= share * self.best_relevance)
    }

    /// As a share of the best file's, whatever its role.
    pub fn relevance(&self, file: FileId) -> f32 {
        self.files
            .iter()
            .find(|scored| scored.file == file)
            .map_or(0.0, |scored| scored.relevance / self.best_relevance)
    }

    /// Whether the task spells its path.
    pub fn is_named(&self, file: FileId) -> bool {
        self.named.paths.contains_key(&file)
    }

    /// Whether the task names it, or something else than its words leads to it.
    pub fn is_pointed_at(&self, node: Node) -> bool {
        self.named.whole.contains(&node)
            || self.pointers.iter().any(|pointer| pointer.node == node)
            || node
                .symbol()
                .map_or(self.is_named(node.file()), |symbol| self.named.symbols.get(&symbol) >= Some(&0.5))
    }

    /// 0 for a file that does not match.
    pub fn score(&self, file: FileId) -> f32 {
        self.scores[file.index()]
    }
}

/// How much of its relevance something in this role keeps.
pub fn standing(query: &Query<'_>, role: Role) -> f32 {
    match role {
        _ if query.subject == Some(role) => 1.0,
        Role::Source if query.subject.is_some() => weights::NOT_ASKED_FOR,
        Role::Source => 1.0,
        Role::Config => weights::CONFIG,
        _ => weights::ASIDE,
    }
}

/// The signals that cost too much for any but the best files: changing with the task's tests, and holding logic.
fn add_for_leaders(graph: &Graph<'_>, history: &History, lexical: &Lexical, files: &mut [ScoredFile]) {
    let view = graph.view;
    let tests = files.iter().filter(|scored| view.file(scored.file).role == Role::Test).take(TELLING_TESTS);
    let best = tests.clone().next().map_or(1.0, |best| best.score.max(f32::MIN_POSITIVE));
    let tests: Vec<_> = tests.map(|test| (test.file, test.score / best)).collect();
    let count = files.len().min(FILES_WITH_SYMBOLS);
    let leaders = &mut files[..count];
    let ids: Vec<FileId> = leaders.iter().map(|scored| scored.file).collect();
    let together: BTreeMap<_, _> =
        ids.iter().copied().zip(changed_with(history, view, &ids, &tests)).collect();
    add_to_score(leaders, weights::WITH_TESTS, weights::LEAST_WITH_TESTS, |scored| together[&scored.file]);

    let prose = |scored: &ScoredFile| lexical.prose[scored.file.index()];
    let most = divisor(leaders, 0.0, prose);
    for scored in leaders {
        let logic = weights::logic(
            graph.facts(scored.file).references.len(),
            view.file(scored.file).body_terms.get(),
        );
        scored.score += weights::LOGIC * logic * prose(scored) / most * scored.standing;
        scored.follows_tests = together[&scored.file] >= weights::LEAST_WITH_TESTS;
    }
}

/// Adds `signal` to score and relevance, scaled so that the file that gains the most gains `weight`. Gives the divisor.
fn add_signal(files: &mut [ScoredFile], weight: f32, signal: impl Fn(&ScoredFile) -> f32) -> f32 {
    let best = divisor(files, 0.0, &signal);
    for scored in files {
        let gain = weight * signal(scored) / best;
        scored.relevance += gain;
        scored.score += gain * scored.standing;
    }
    best
}

/// The same for a signal that says nothing about a file's text. It is divided by at least `least`.
fn add_to_score(files: &mut [ScoredFile], weight: f32, least: f32, signal: impl Fn(&ScoredFile) -> f32) {
    let best = divisor(files, least, &signal);
    files.iter_mut().for_each(|scored| scored.score += weight * signal(scored) / best * scored.standing);
}

fn divisor(files: &[ScoredFile], least: f32, signal: impl Fn(&ScoredFile) -> f32) -> f32 {
    files.iter().map(|scored| signal(scored) * scored.standing).fold(least.max(f32::MIN_POSITIVE), f32::max)
}

fn sort(files: &mut [ScoredFile]) {
    files.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file)));
}
