//! Scores the symbols of one file by the task's words, from the index alone.

use rustc_hash::FxHashMap;

use super::bm25::{self, saturate};
use super::terms::{Scores, Terms};
use crate::extract::terms::decode;
use crate::graph::{Graph, Symbol};
use crate::index::FileId;

pub struct ScoredSymbol {
    pub symbol: Symbol,
    pub scores: Scores,
    /// The positions of the task's own terms that it has.
    pub terms: Vec<usize>,
}

/// The symbols of a file that have any of the terms, in source order.
pub fn scored_symbols(graph: &Graph<'_>, terms: &Terms, file: FileId) -> Vec<ScoredSymbol> {
    let (facts, totals) = (graph.facts(file), graph.view.totals());
    if facts.definition_count() == 0 {
        return Vec::new();
    }
    let average_length = totals.definition_terms.get() as f32 / totals.definitions.get() as f32;
    let (lengths, file_terms) = decode(graph.view.terms(file));
    // For each definition, the terms that it has: their positions, and how much each counts.
    let mut found: Vec<Vec<(usize, f32)>> = vec![Vec::new(); lengths.len()];
    let mut wanted =
        terms.in_byte_order().map(|(position, term)| (position, term.text.as_bytes())).peekable();
    for term in file_terms {
        while wanted.next_if(|(_, text)| *text < term.text).is_some() {}
        let Some(&(position, text)) = wanted.peek() else { break };
        for place in term.places().take_while(|_| text == term.text) {
            let index = place.definition.index();
            let in_body = bm25::SYMBOL_BODY.frequency(place.count, lengths[index], average_length);
            found[index].push((position, in_body + if place.in_name { bm25::SYMBOL_NAME } else { 0.0 }));
        }
    }

    let mut containers: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut score = |symbol: Symbol, mut frequencies: Vec<(usize, f32)>| {
        if let Some(name) = facts.container_name(graph.definition(symbol)) {
            let in_name = containers.entry(name).or_insert_with(|| terms.positions_in(name));
            frequencies.extend(in_name.iter().map(|&position| (position, bm25::CONTAINER_NAME)));
        }
        frequencies.sort_by_key(|(position, _)| *position);
        let (mut scores, mut own_terms) = (Scores::default(), Vec::new());
        for run in frequencies.chunk_by(|a, b| a.0 == b.0) {
            let position = run[0].0;
            scores += terms[position].values() * saturate(run.iter().map(|(_, frequency)| frequency).sum());
            own_terms.extend(terms[position].is_own().then_some(position));
        }
        ScoredSymbol {
            symbol,
            scores: scores * bm25::coordination_factor(own_terms.len().max(1)),
            terms: own_terms,
        }
    };
    let matching = graph.symbols_in(file).zip(found).filter(|(_, frequencies)| !frequencies.is_empty());
    matching.map(|(symbol, frequencies)| score(symbol, frequencies)).collect()
}

/// The positions of the task's own terms that a file has, in its text or its path.
pub fn file_terms(graph: &Graph<'_>, terms: &Terms, file: FileId) -> Vec<usize> {
    let in_text = decode(graph.view.terms(file)).1;
    let mut positions = terms.positions_in(graph.view.path(file));
    positions.extend(in_text.filter_map(|term| terms.position(std::str::from_utf8(term.text).ok()?)));
    positions.retain(|&position| terms[position].is_own());
    positions.sort_unstable();
    positions.dedup();
    positions
}
