//! Full-text search for the claims and page passages that match a task.
//!
//! Terms are weighted by their IDF in the code. Statistics from the knowledge base would let a withheld claim affect
//! the ranking.

use rustc_hash::FxHashMap;

use super::bm25::{self, saturate};
use super::boosts::{self, Boost};
use super::terms::Terms;
use crate::code::Code;
use crate::context::task::{Part, Query};
use crate::extract::terms;
use crate::graph::{Graph, Node};
use crate::index::{FileId, View};
use crate::knowledge::format::Claim;
use crate::knowledge::format::layout::Role;
use crate::knowledge::{AllowedClaim, Knowledge, Verdict};
use crate::message::error::Result;

/// The fraction of the task that a claim or a page passage must contain to match.
const RECALLED_SHARE: f32 = 0.4;
const MAX_CLAIMS: usize = 5;
/// The maximum number of a task's sentences that are matched separately, their weight relative to the title, and the
/// minimum number of terms in one.
const MAX_SENTENCES: usize = 100;
const SENTENCE_WEIGHT: f32 = 0.7;
const SENTENCE_TERMS: usize = 2;
const MAX_PAGES: usize = 8;
/// The typical length of a passage in terms, for length normalization.
const USUAL_PASSAGE_TERMS: f32 = 150.0;

#[derive(Default)]
pub struct KnowledgeMatches {
    /// Best first, each with the share of the task that it covers.
    claims: Vec<(AllowedClaim, f32)>,
    /// Best first: each page's path, and the first line of the passage.
    pub passages: Vec<(String, u32)>,
}

/// The parts of a task that a claim may match: all of it, its title, and each sentence. A claim that matches a short
/// task is therefore still found when more text is added to the task.
struct Parts {
    /// For each term, the parts that have it, with the share of each that it is.
    by_term: Vec<Vec<(usize, f32)>>,
    count: usize,
}

impl Parts {
    fn new(query: &Query<'_>, terms: &Terms) -> Self {
        let mut parts = Self { by_term: vec![Vec::new(); query.terms.len()], count: 0 };
        parts.add(terms.own_values().into_iter().enumerate().collect(), 1.0);
        let by_idf = |text| {
            Vec::from_iter(
                terms.positions_in(text).into_iter().map(|position| (position, terms[position].idf)),
            )
        };
        let title = query.lines().find(|(_, part)| *part == Part::Title);
        parts.add(by_idf(title.map_or("", |(line, _)| line)), 1.0);
        let prose = query.lines().filter(|(_, part)| *part != Part::Other);
        let sentences = prose.flat_map(|(line, _)| line.split(". ")).take(MAX_SENTENCES);
        sentences.for_each(|sentence| parts.add(by_idf(sentence), SENTENCE_WEIGHT));
        parts
    }

    fn add(&mut self, values: Vec<(usize, f32)>, weight: f32) {
        let whole = bm25::whole_task(&Vec::from_iter(values.iter().map(|(_, value)| *value)));
        values
            .into_iter()
            .for_each(|(term, value)| self.by_term[term].push((self.count, weight * value / whole)));
        self.count += 1;
    }

    /// The most that a text with these terms has of any part.
    fn share(&self, terms: &[usize]) -> f32 {
        let mut shares = vec![(0.0, 0); self.count];
        for &(part, share) in terms.iter().flat_map(|&term| &self.by_term[term]) {
            shares[part] = (shares[part].0 + share, shares[part].1 + 1);
        }
        let counted =
            shares.into_iter().enumerate().filter(|(part, (_, count))| *part < 2 || *count >= SENTENCE_TERMS);
        counted.map(|(_, (share, _))| share).fold(0.0, f32::max).min(1.0)
    }
}

impl KnowledgeMatches {
    pub fn new(knowledge: &Knowledge<'_>, code: &Code<'_>, query: &Query<'_>, terms: &Terms) -> Result<Self> {
        let Some(view) = knowledge.catalog.0 else { return Ok(Self::default()) };
        let (term_values, parts) = (terms.own_values(), Parts::new(query, terms));
        // By file: the terms that it has, and its score for them.
        let mut scores = FxHashMap::<FileId, (Vec<usize>, f32)>::default();
        for (position, (term, value)) in query.terms.iter().zip(&term_values).enumerate() {
            for posting in view.postings(&term.text).into_iter().filter(|posting| posting.in_body > 0) {
                let length = view.file(posting.file).body_terms.get();
                let score = scores.entry(posting.file).or_default();
                score.0.push(position);
                score.1 +=
                    value * saturate(bm25::BODY.frequency(posting.in_body, length, USUAL_PASSAGE_TERMS));
            }
        }
        let shares = scores.into_iter().map(|(file, (own, score))| (file, (parts.share(&own), score)));
        let mut found: Vec<_> = shares.filter(|(_, (share, _))| *share >= RECALLED_SHARE).collect();
        found.sort_unstable_by(|(a, one), (b, other)| other.1.total_cmp(&one.1).then(a.cmp(b)));
        let having = |role| found.iter().filter(move |(file, _)| Role::of(view.path(*file)) == role);

        let mut claims = Vec::new();
        for (file, (share, _)) in having(Role::Claim) {
            if claims.len() == MAX_CLAIMS {
                break;
            }
            let is_about =
                |claim: &Claim| knowledge.sources_of(claim).iter().any(|source| code.reads(source));
            let Some(claim) = knowledge.catalog.claim(*file).ok().filter(is_about) else {
                continue;
            };
            // A claim whose code has changed is shown with that code, but does not boost it.
            let is_wanted =
                |claim: &AllowedClaim| claim.verdict != Verdict::Recheck || !claim.freshness.is_stale();
            let admitted = knowledge.allow_claim(&knowledge.claim_state(claim)?)?.filter(is_wanted);
            claims.extend(admitted.map(|claim| (claim, *share)));
        }

        let is_admitted = |(file, _): &&(FileId, _)| knowledge.allows_page(view.path(*file)).unwrap_or(false);
        let pages = having(Role::Page).filter(is_admitted).take(MAX_PAGES);
        let mut passages: Vec<_> =
            pages.flat_map(|(file, _)| passages_of(view, *file, query, &term_values, &parts)).collect();
        passages.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(Self { claims, passages: passages.into_iter().map(|(passage, _)| passage).collect() })
    }

    /// Boosts the code that the claims cite, each by the fraction of the task that its claim matches.
    pub fn pointers(&self, graph: &Graph<'_>, code: &Code<'_>) -> Vec<Boost> {
        let mut nodes = Vec::new();
        for (claim, share) in &self.claims {
            let ids = claim.anchors.iter().filter_map(|anchor| {
                let place = anchor.place()?;
                code.prefixed_path(&anchor.source, place.symbol.as_ref().unwrap_or(&place.path))
            });
            let is_in = |id: &str, node: &Node| graph.view.split(id).0 == graph.view.source_of(node.file());
            let meant = ids.flat_map(|id| {
                Vec::from_iter(graph.matches(&id).into_iter().filter(|node| is_in(&id, node)))
            });
            nodes.extend(meant.map(|node| Boost {
                node,
                weight: boosts::CLAIM_WORDS * share,
                reason: format!("the claim {} about it matches the task", claim.id.short()),
                is_lead: false,
                lines: None,
            }));
        }
        nodes
    }

    /// Best first.
    pub fn claims(&self) -> impl Iterator<Item = &AllowedClaim> {
        self.claims.iter().map(|(claim, _)| claim)
    }
}

fn passages_of(
    view: &View,
    page: FileId,
    query: &Query<'_>,
    term_values: &[f32],
    parts: &Parts,
) -> Vec<((String, u32), f32)> {
    let (lengths, page_terms) = terms::decode(view.terms(page));
    let mut scores = vec![(Vec::new(), 0.0); lengths.len()];
    for term in page_terms {
        let Some(position) = std::str::from_utf8(term.text).ok().and_then(|text| query.position(text)) else {
            continue;
        };
        for place in term.places() {
            let index = place.definition.index();
            let in_body = bm25::BODY.frequency(place.count, lengths[index], USUAL_PASSAGE_TERMS);
            scores[index].0.push(position);
            scores[index].1 += term_values[position]
                * saturate(in_body + if place.in_name { bm25::SYMBOL_NAME } else { 0.0 });
        }
    }
    let scored =
        view.facts(page).definitions().zip(scores).filter(|(_, (own, _))| parts.share(own) >= RECALLED_SHARE);
    scored
        .map(|((_, passage), (_, score))| ((view.path(page).to_owned(), passage.start_line.get()), score))
        .collect()
}
