//! Finds the claims that may repeat or contradict another. It compares search terms, and only makes suggestions.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::format::documents::Tag;
use super::format::{Anchor, Claim, ClaimId};
use super::lookup::{AnchorParent, is_nested};
use super::{ClaimRecord, Knowledge, Status};
use crate::extract::lines::overlap;
use crate::extract::text::names_in;
use crate::extract::words::{is_negation, number_of, terms};
use crate::git::path;
use crate::index::FileId;
use crate::message::error::Result;

const MAX_SIMILAR: usize = 5;
/// How many of the claims that share the most terms are compared, in addition to those on the same files.
const MAX_BY_WORDS: usize = 30;
/// The share of their terms that two claims must have in common: if either has no anchor or both cite one file, and if
/// they cite different files. On the same code, one term is enough.
const MIN_SHARED: [f32; 2] = [0.5, 0.75];

#[derive(Serialize)]
pub struct RelatedClaim {
    pub may: Relation,
    #[serde(flatten)]
    pub claim: ClaimRecord,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Repeat,
    /// One of the two is negated, or they have different numbers.
    Contradict,
}

impl Knowledge<'_> {
    /// The most similar come first. Other versions of the claim are omitted, and so are retired and superseded claims.
    pub fn similar_to(&self, claim: &Claim) -> Result<Vec<RelatedClaim>> {
        let forms = self.claim_versions(&self.claim_state(claim.clone())?);
        let family: BTreeSet<ClaimId> = forms.into_iter().map(|form| form.id).collect();
        let others =
            self.claims_of(&self.owners_like(claim)).into_iter().filter(|other| !family.contains(&other.id));
        let mut scored: Vec<(f32, Claim)> =
            others.filter_map(|other| Some((similarity(claim, &other)?, other))).collect();
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));

        let mut similar = Vec::new();
        for (_, other) in scored {
            let state = self.claim_state(other)?;
            if state.is_current() || state.status() == Status::Rejected {
                similar.push(RelatedClaim {
                    may: relation(&claim.text, &state.claim.text),
                    claim: self.record(&state)?,
                });
            }
            if similar.len() == MAX_SIMILAR {
                break;
            }
        }
        Ok(similar)
    }

    fn owners_like(&self, claim: &Claim) -> BTreeSet<AnchorParent> {
        let Some(view) = self.catalog.0 else { return BTreeSet::new() };
        let mut counts = FxHashMap::<FileId, usize>::default();
        for term in BTreeSet::from_iter(terms(&claim.text)) {
            let postings = view.postings(&term).into_iter().filter(|posting| posting.in_body > 0);
            postings.for_each(|posting| *counts.entry(posting.file).or_default() += 1);
        }
        let mut by_words = Vec::from_iter(counts);
        by_words
            .sort_unstable_by_key(|&(file, count)| (Reverse(count), view.file(file).body_terms.get(), file));
        let on_files = claim
            .anchors
            .iter()
            .flat_map(|anchor| self.catalog.tagged(Tag::File, &[&anchor.source, &anchor.path]));
        let on_globs = claim.paths.iter().flat_map(|glob| {
            self.catalog.tagged(Tag::Glob, &[claim.recorded_source(), path::start_of_glob(glob)])
        });
        let by_words = by_words.into_iter().take(MAX_BY_WORDS).map(|(file, _)| file);
        on_files.chain(on_globs).map(|(_, file)| file).chain(by_words).map(AnchorParent::Claim).collect()
    }
}

/// `None` if they are not similar enough to be shown.
fn similarity(one: &Claim, other: &Claim) -> Option<f32> {
    let [own, others] = [one, other].map(|claim| BTreeSet::from_iter(terms(&claim.text)));
    let shared = 2.0 * own.intersection(&others).count() as f32 / (own.len() + others.len()).max(1) as f32;
    let pairs =
        || one.anchors.iter().flat_map(|anchor| other.anchors.iter().map(move |rival| (anchor, rival)));
    let is_on_same_code = pairs().any(|(anchor, rival)| is_same_code(anchor, rival))
        || (!one.paths.is_empty()
            && (&one.source, &one.root_commit, &one.paths)
                == (&other.source, &other.root_commit, &other.paths));
    let is_near = pairs().next().is_none() || pairs().any(|(anchor, rival)| anchor.path == rival.path);
    let is_alike = match is_on_same_code {
        true => shared > 0.0 || (one.quote.is_some() && one.quote == other.quote),
        false => shared >= MIN_SHARED[usize::from(!is_near)],
    };
    is_alike.then_some(shared + f32::from(u8::from(is_on_same_code)))
}

fn is_same_code(one: &Anchor, other: &Anchor) -> bool {
    (&one.source, &one.path) == (&other.source, &other.path)
        && match one.target().symbol().zip(other.target().symbol()) {
            Some((own, others)) => is_nested(own, others),
            None => one.symbol == other.symbol && overlap(&one.lines(), &other.lines()),
        }
}

fn relation(one: &str, other: &str) -> Relation {
    let [own, others] = [one, other].map(|text| {
        let words: Vec<String> = names_in(text).map(str::to_lowercase).collect();
        let is_negated = words.iter().any(|word| is_negation(word));
        (is_negated, words.iter().filter_map(|word| number_of(word)).collect::<BTreeSet<_>>())
    });
    // "Never more than three" repeats "at most three".
    let differs = if own.1.is_empty() || others.1.is_empty() { own.0 != others.0 } else { own.1 != others.1 };
    if differs { Relation::Contradict } else { Relation::Repeat }
}
