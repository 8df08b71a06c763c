//! Groups scored passages into one match per symbol, and separates the matches to show from the weak ones.

use std::collections::BTreeSet;
use std::ops::Range;

use super::scores::Candidates;
use crate::graph::Node;

/// The maximum number of symbols that are compared.
const MAX_MATCHES: usize = 200;
/// The share of the best match's probability that another needs.
const WEAKEST: f32 = 0.004;
/// The same for one that has none of the task's words.
const WORDLESS: f32 = 0.1;
/// The same for a match in another file that has only some of the best match's words, if the best match is at least as
/// probable as `CLEAR_BEST`.
const LOOK_ALIKE: f32 = 0.1;
const CLEAR_BEST: f32 = 0.3;

#[derive(Clone)]
pub struct RankedMatch {
    /// A file node represents the file's top-level code.
    pub node: Node,
    /// The probability that it contains the code to edit.
    pub probability: f32,
    /// The positions of the task's own terms that it has.
    pub terms: Vec<usize>,
    /// In source order.
    pub passages: Vec<RankedPassage>,
}

#[derive(Clone)]
pub struct RankedPassage {
    /// Zero-based, with an exclusive end.
    pub lines: Range<usize>,
    pub bytes: usize,
    pub probability: f32,
    /// Whether it has any of the terms.
    pub has_words: bool,
    /// Its index among the candidates, or `None` for lines that a boost selected.
    pub candidate: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RejectReason {
    Weak,
    LookAlike,
    NoRoom,
    NotChanged,
}

impl RankedMatch {
    pub fn best_passage(&self) -> &RankedPassage {
        let best = self.passages.iter().min_by(|one, other| other.probability.total_cmp(&one.probability));
        best.expect("a match has a passage")
    }

    pub fn bytes(&self) -> usize {
        self.passages.iter().map(|passage| passage.bytes).sum()
    }
}

/// Each best first. `own_terms` is the number of the task's own terms.
pub(super) fn matches(
    candidates: &Candidates<'_>,
    probabilities: &[f32],
    own_terms: usize,
) -> (Vec<RankedMatch>, Vec<(RankedMatch, RejectReason)>) {
    let symbols = &candidates.found.symbols;
    let unscored = |node| RankedMatch { node, probability: 0.0, terms: Vec::new(), passages: Vec::new() };
    let mut all: Vec<_> = symbols.iter().map(|symbol| (symbol, unscored(symbol.node))).collect();
    for (position, (passage, &probability)) in candidates.found.passages.iter().zip(probabilities).enumerate()
    {
        let (_, ranked) = &mut all[passage.symbol];
        ranked.probability += probability;
        ranked.terms.extend(passage.terms.iter().map(|(term, _)| *term).filter(|&term| term < own_terms));
        ranked.passages.push(RankedPassage {
            lines: passage.lines.clone(),
            bytes: passage.bytes,
            probability,
            has_words: !passage.terms.is_empty(),
            candidate: Some(position),
        });
    }
    all.sort_by(|(_, one), (_, other)| other.probability.total_cmp(&one.probability));
    all.truncate(MAX_MATCHES);

    // Expanded terms count too, since one may be the only term that matches the code.
    let terms_of = |ranked: &RankedMatch| {
        let passages = ranked.passages.iter().filter_map(|passage| passage.candidate);
        let terms = passages.flat_map(|position| &candidates.found.passages[position].terms);
        BTreeSet::from_iter(terms.map(|(term, _)| *term))
    };
    let of_best = all.first().map(|(_, best)| terms_of(best)).unwrap_or_default();
    let (mut kept, mut missed) = (Vec::<RankedMatch>::new(), Vec::new());
    for (symbol, mut ranked) in all {
        ranked.terms.sort_unstable();
        ranked.terms.dedup();
        let Some(best) = kept.first() else {
            kept.push(ranked);
            continue;
        };
        let (share, features) = (ranked.probability / best.probability, &symbol.features);
        let is_pointed_at = symbol.pointer + features.named > 0.0;
        let has_words = features.words > 0.0 || ranked.passages.iter().any(|passage| passage.has_words);
        let own = terms_of(&ranked);
        let is_look_alike = best.probability >= CLEAR_BEST
            && ranked.node.file() != best.node.file()
            && own.is_subset(&of_best)
            && own.len() < of_best.len();
        match () {
            () if share < WEAKEST || (share < WORDLESS && !has_words && !is_pointed_at) => {
                missed.push((ranked, RejectReason::Weak))
            }
            () if share < LOOK_ALIKE && is_look_alike && !is_pointed_at => {
                missed.push((ranked, RejectReason::LookAlike))
            }
            () => kept.push(ranked),
        }
    }
    (kept, missed)
}
