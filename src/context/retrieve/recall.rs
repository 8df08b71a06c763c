//! Finds claims and passages of pages by the task's words.
//!
//! A word is worth what it is worth in the code. The bundle's own statistics would let a withheld claim move the
//! ranking.

use rustc_hash::FxHashMap;

use super::bm25::{self, saturate};
use super::pointers::{self, Pointer};
use crate::context::task::Query;
use crate::error::Result;
use crate::extract::terms;
use crate::graph::Graph;
use crate::index::{FileId, View};
use crate::knowledge::format::layout::Role;
use crate::knowledge::{Admitted, Knowledge, Verdict};

/// The share of the task that a claim or a passage of a page must have, to be found by its words.
const RECALLED_SHARE: f32 = 0.4;
const MAX_CLAIMS: usize = 5;
const MAX_PAGES: usize = 8;
/// The length in terms of a passage that is neither short nor long.
const USUAL_PASSAGE_TERMS: f32 = 150.0;

#[derive(Default)]
pub struct Recall {
    /// Usable claims, best first, each with the share of the task that it covers.
    claims: Vec<(Admitted, f32)>,
    /// Best first: each page's path, and the first line of the passage.
    pub passages: Vec<(String, u32)>,
}

impl Recall {
    pub fn new(knowledge: &Knowledge<'_>, query: &Query<'_>, term_values: &[f32]) -> Result<Self> {
        let Some(view) = knowledge.catalog.0 else { return Ok(Self::default()) };
        // By file: the worth of the terms that it has, and the same with their frequency.
        let mut scores = FxHashMap::<FileId, (f32, f32)>::default();
        for (term, value) in query.terms.iter().zip(term_values) {
            for posting in view.postings(&term.text).into_iter().filter(|posting| posting.in_body > 0) {
                let length = view.file(posting.file).body_terms.get();
                let score = scores.entry(posting.file).or_default();
                score.0 += value;
                score.1 +=
                    value * saturate(bm25::BODY.frequency(posting.in_body, length, USUAL_PASSAGE_TERMS));
            }
        }
        let whole = bm25::whole_task(term_values);
        let mut found: Vec<_> =
            scores.into_iter().filter(|(_, (worth, _))| *worth >= RECALLED_SHARE * whole).collect();
        found.sort_unstable_by(|(a, one), (b, other)| other.1.total_cmp(&one.1).then(a.cmp(b)));
        let having = |role| found.iter().filter(move |(file, _)| Role::of(view.path(*file)) == role);

        let mut claims = Vec::new();
        for (file, (worth, _)) in having(Role::Claim) {
            if claims.len() == MAX_CLAIMS {
                break;
            }
            let Some(claim) =
                knowledge.catalog.claim(*file).ok().filter(|claim| claim.is_about(&knowledge.code.source))
            else {
                continue;
            };
            let admitted =
                knowledge.admit(&knowledge.standing(claim)?).filter(|claim| claim.verdict == Verdict::Usable);
            claims.extend(admitted.map(|claim| (claim, (worth / whole).min(1.0))));
        }

        let pages = having(Role::Page).take(MAX_PAGES);
        let mut passages: Vec<_> =
            pages.flat_map(|(file, _)| passages_of(view, *file, query, term_values, whole)).collect();
        passages.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(Self { claims, passages: passages.into_iter().map(|(passage, _)| passage).collect() })
    }

    /// At the code that the claims are about, each by its claim's share of the task.
    pub fn pointers(&self, graph: &Graph<'_>, source: &str) -> Vec<Pointer> {
        let mut nodes = Vec::new();
        for (claim, share) in &self.claims {
            let places = claim
                .anchors
                .iter()
                .filter(|anchor| anchor.source == source)
                .filter_map(|anchor| anchor.current.as_ref());
            let ids = places.map(|place| place.symbol.as_ref().unwrap_or(&place.path));
            nodes.extend(ids.flat_map(|id| graph.matches(id)).map(|node| Pointer {
                node,
                weight: pointers::CLAIM_WORDS * share,
                reason: format!("the claim {} on it has the task's words", claim.id.short()),
                is_lead: false,
                lines: None,
            }));
        }
        nodes
    }

    /// The claims that have no code to be found by, or none that is here.
    pub fn unanchored(&self) -> impl Iterator<Item = &Admitted> {
        self.claims
            .iter()
            .map(|(claim, _)| claim)
            .filter(|claim| claim.anchors.iter().all(|anchor| anchor.current.is_none()))
    }
}

fn passages_of(
    view: &View,
    page: FileId,
    query: &Query<'_>,
    term_values: &[f32],
    whole: f32,
) -> Vec<((String, u32), f32)> {
    let (lengths, page_terms) = terms::decode(view.terms(page));
    let mut scores = vec![(0.0, 0.0); lengths.len()];
    for term in page_terms {
        let Some(position) = std::str::from_utf8(term.text).ok().and_then(|text| query.position(text)) else {
            continue;
        };
        for place in term.places() {
            let index = place.definition.index();
            let in_body = bm25::BODY.frequency(place.count, lengths[index], USUAL_PASSAGE_TERMS);
            scores[index].0 += term_values[position];
            scores[index].1 += term_values[position]
                * saturate(in_body + if place.in_name { bm25::SYMBOL_NAME } else { 0.0 });
        }
    }
    let scored =
        view.facts(page).definitions().zip(scores).filter(|(_, (worth, _))| *worth >= RECALLED_SHARE * whole);
    scored
        .map(|((_, passage), (_, score))| ((view.path(page).to_owned(), passage.start_line.get()), score))
        .collect()
}
