//! Scores files and symbols by the task's words, with BM25F.

use rustc_hash::FxHashMap;

use super::query::Query;
use super::weights::{self, saturate};
use crate::extract::{terms, words};
use crate::graph::{Graph, Symbol};
use crate::index::{FileId, View};

pub struct ScoredSymbol {
    pub symbol: Symbol,
    pub score: f32,
    /// The positions of the query's terms that it has.
    pub terms: Vec<usize>,
}

pub struct Lexical {
    /// For each of the query's terms.
    pub rarities: Vec<f32>,
    /// For each of the query's terms, its weight times its rarity.
    pub term_values: Vec<f32>,
    /// By file: over body, defined names and path.
    pub words: Vec<f32>,
    /// The same, for the task's first line alone, and for its prose alone.
    pub title: Vec<f32>,
    pub prose: Vec<f32>,
    /// By file: over the path alone.
    pub paths: Vec<f32>,
}

impl Lexical {
    pub fn new(view: &View, query: &Query<'_>) -> Self {
        let totals = view.totals();
        let file_count = totals.files.get() as f32;
        let [body, names, path] = [totals.body_terms, totals.name_terms, totals.path_terms]
            .map(|sum| sum.get() as f32 / file_count);
        let rarity = |holders| weights::rarity(holders, totals.files.get() as usize);
        let zeros = vec![0.0; view.files().len()];
        let mut scores = Self {
            rarities: Vec::new(),
            term_values: Vec::new(),
            words: zeros.clone(),
            title: zeros.clone(),
            prose: zeros.clone(),
            paths: zeros,
        };
        let mut breadth = vec![0_u32; view.files().len()];
        for (position, (term, weight)) in query.terms.iter().enumerate() {
            let (in_title, in_prose) = (query.in_title[position] / weight, query.in_prose[position] / weight);
            let postings = view.postings(term);
            let value = weight * rarity(postings.len());
            let path_value = weight * rarity(postings.iter().filter(|posting| posting.in_path > 0).count());
            for posting in postings {
                let file = view.file(posting.file);
                let in_path = weights::PATH.frequency(posting.in_path, file.path_terms.get(), path);
                let frequency = in_path
                    + weights::BODY.frequency(posting.in_body, file.body_terms.get(), body)
                    + weights::DEFINED_NAMES.frequency(posting.in_names, file.name_terms.get(), names);
                breadth[posting.file.index()] += 1;
                let gain = value * saturate(frequency);
                scores.words[posting.file.index()] += gain;
                scores.title[posting.file.index()] += in_title * gain;
                scores.prose[posting.file.index()] += in_prose * gain;
                scores.paths[posting.file.index()] += path_value * saturate(in_path / weights::PATH.weight);
            }
            scores.term_values.push(value);
            scores.rarities.push(value / weight);
        }
        for all in [&mut scores.words, &mut scores.title, &mut scores.prose] {
            all.iter_mut()
                .zip(&breadth)
                .for_each(|(score, &terms)| *score *= weights::breadth(terms as usize));
        }
        scores
    }

    /// The symbols of a file that have any of the task's words, in source order.
    pub fn symbols(&self, graph: &Graph<'_>, query: &Query<'_>, file: FileId) -> Vec<ScoredSymbol> {
        let (facts, totals) = (graph.facts(file), graph.view.totals());
        if facts.definition_count() == 0 {
            return Vec::new();
        }
        let average_length = totals.definition_terms.get() as f32 / totals.definitions.get() as f32;
        let (lengths, file_terms) = terms::decode(graph.view.terms(file));
        // For each definition, the terms that it has: their positions in the query, and how much each counts.
        let mut found: Vec<Vec<(usize, f32)>> = vec![Vec::new(); lengths.len()];
        let mut wanted = query.terms.iter().map(|(term, _)| term.as_bytes()).enumerate().peekable();
        for term in file_terms {
            while wanted.next_if(|(_, text)| *text < term.text).is_some() {}
            let Some(&(position, text)) = wanted.peek() else { break };
            for place in term.places().take_while(|_| text == term.text) {
                let index = place.definition.index();
                let in_body = weights::SYMBOL_BODY.frequency(place.count, lengths[index], average_length);
                found[index]
                    .push((position, in_body + if place.in_name { weights::SYMBOL_NAME } else { 0.0 }));
            }
        }

        let mut containers: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        let mut score = |symbol: Symbol, mut terms: Vec<(usize, f32)>| {
            if let Some(name) = facts.container_name(graph.definition(symbol)) {
                let in_name = || words::terms(name).iter().filter_map(|term| query.position(term)).collect();
                terms.extend(
                    containers
                        .entry(name)
                        .or_insert_with(in_name)
                        .iter()
                        .map(|&position| (position, weights::CONTAINER_NAME)),
                );
                terms.sort_by_key(|(position, _)| *position);
            }
            let runs = || terms.chunk_by(|a, b| a.0 == b.0);
            let worth = |run: &[(usize, f32)]| {
                self.term_values[run[0].0] * saturate(run.iter().map(|(_, frequency)| frequency).sum())
            };
            let score = runs().map(worth).sum::<f32>() * weights::breadth(runs().count());
            ScoredSymbol { symbol, score, terms: runs().map(|run| run[0].0).collect() }
        };
        let matching = graph.symbols_in(file).zip(found).filter(|(_, terms)| !terms.is_empty());
        matching.map(|(symbol, terms)| score(symbol, terms)).collect()
    }
}

/// The positions of the query's terms that a file has, in its text or its path.
pub fn file_terms(graph: &Graph<'_>, query: &Query<'_>, file: FileId) -> Vec<usize> {
    let in_text = terms::decode(graph.view.terms(file))
        .1
        .filter_map(|term| query.position(std::str::from_utf8(term.text).ok()?));
    let mut positions: Vec<usize> = in_text.collect();
    positions.extend(words::terms(graph.view.path(file)).iter().filter_map(|term| query.position(term)));
    positions.sort_unstable();
    positions.dedup();
    positions
}
