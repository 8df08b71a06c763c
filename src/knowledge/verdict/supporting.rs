//! Finds the supporting statements, which a claim or a section depends on: those in its quote, or else those with the
//! identifiers and literals of its text, or else all cited statements.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ClaimTerms;
use super::edits::Strictness;
use crate::extract::lines::LineRange;
use crate::extract::words::terms;
use crate::knowledge::format::Anchor;
use crate::knowledge::format::documents::qualified_name;
use crate::knowledge::statements::{Statement, Tree};

/// How many of the claim's terms must be in the code, unless an identifier or a literal is.
const MIN_TERMS: usize = 2;
/// A statement is a supporting statement if it has at least this share of the highest weight.
const MIN_WEIGHT: f32 = 0.5;
/// The weight of an identifier or a literal, relative to a plain word.
const IDENTIFIER_WEIGHT: f32 = 2.0;

#[derive(Clone)]
pub struct SupportingStatements {
    pub parts: Vec<Part>,
    pub kind: Kind,
    /// A quote that is all comment, without its white space.
    pub comment: Option<String>,
    /// The cited symbol's qualified name. It says which code is meant, and not which of its lines.
    pub own_name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Quote,
    Words,
    Whole,
}

#[derive(Clone)]
pub struct Part {
    pub statement: usize,
    pub reliance: Strictness,
}

impl SupportingStatements {
    /// `tree` may have more than the anchor's own lines.
    pub fn of(tree: &Tree, anchor: &Anchor, wording: &ClaimTerms<'_>) -> Self {
        let cited: Vec<usize> =
            tree.positions().filter(|&at| is_within(&tree[at], &anchor.lines())).collect();
        let own_name = anchor.target().symbol().map_or("", qualified_name);
        let quoted = wording.quote.map(|quote| by_quote(tree, &cited, quote)).unwrap_or_default();
        let (kind, parts, comment) = match quoted {
            Some(parts) if !parts.is_empty() => (Kind::Quote, parts, None),
            found => {
                let comment = found.and(wording.quote).map(without_layout);
                match by_words(tree, &cited, own_name, wording) {
                    Some(parts) => (Kind::Words, parts, comment),
                    None => (Kind::Whole, cited.into_iter().map(Part::whole).collect(), comment),
                }
            }
        };
        let mut supporting = Self { parts, kind, comment, own_name: own_name.to_owned() };
        supporting.add_bodies(tree, wording);
        supporting
    }

    pub fn whole(tree: &Tree) -> Self {
        let parts = tree.positions().map(Part::whole).collect();
        Self { parts, kind: Kind::Whole, comment: None, own_name: String::new() }
    }

    /// The same supporting statements in a tree where statements were joined. `places` has each one's position there.
    pub fn moved(&self, places: &[usize]) -> Self {
        let moved = |part: &Part| {
            let statement = places[part.statement];
            let is_joined =
                places.get(places.partition_point(|&place| place < statement) + 1) == Some(&statement);
            let is_widened = is_joined && part.reliance != Strictness::Total;
            Part { statement, reliance: if is_widened { Strictness::WHOLE } else { part.reliance.clone() } }
        };
        let mut parts: Vec<Part> = self.parts.iter().map(moved).collect();
        parts.dedup_by_key(|part| part.statement);
        Self { parts, ..self.clone() }
    }

    pub fn statements(&self) -> impl Iterator<Item = usize> + Clone {
        self.parts.iter().map(|part| part.statement)
    }

    /// Its statements and the conditions around them, in order.
    pub fn with_guards(&self, tree: &Tree) -> BTreeSet<usize> {
        let around = self.statements().flat_map(|statement| tree.ancestors(statement));
        around.filter(|&outer| tree.is_guard(outer)).chain(self.statements()).collect()
    }

    pub fn has(&self, statement: usize) -> bool {
        self.parts.binary_search_by_key(&statement, |part| part.statement).is_ok()
    }

    /// A condition means nothing without its body, so add its exit, its only statement, or those with the claim's
    /// terms.
    fn add_bodies(&mut self, tree: &Tree, wording: &ClaimTerms<'_>) {
        let is_bare =
            |head: &usize| tree.is_guard(*head) && !tree.descendants(*head).any(|inner| self.has(inner));
        let is_outcome = |head: usize, inner: usize| {
            tree[inner].exit().is_some()
                || tree.descendants(head).len() == 1
                || tree[inner].tokens.iter().any(|token| wording.names(token))
        };
        let bodies = self.statements().filter(is_bare).flat_map(|head| {
            tree.children(head)
                .filter(move |&inner| is_outcome(head, inner))
                .map(|inner| Part { statement: inner, reliance: Strictness::Loose })
        });
        let bodies: Vec<Part> = bodies.collect();
        self.parts.extend(bodies);
        self.parts.sort_by_key(|part| part.statement);
    }
}

impl Part {
    fn whole(statement: usize) -> Self {
        Self { statement, reliance: Strictness::Total }
    }
}

/// The lines of `text`, which `anchor` cites, that the claim depends on, with their conditions. `None` if that is every
/// line.
pub fn lines_rested_on(anchor: &Anchor, text: &str, wording: &ClaimTerms<'_>) -> Option<Vec<u32>> {
    let tree = wording.tree(&anchor.path, *anchor.lines().start(), text);
    let supporting = Some(SupportingStatements::of(&tree, anchor, wording))
        .filter(|supporting| supporting.kind != Kind::Whole)?;
    let lines: BTreeSet<u32> =
        supporting.with_guards(&tree).into_iter().flat_map(|at| tree[at].lines()).collect();
    Some(lines.into_iter().collect())
}

/// Without white space, and without the marks that start the lines of a comment.
pub fn without_layout(text: &str) -> String {
    let lines = text.lines().map(|line| line.trim_start().trim_start_matches(['/', '*', '#', '!']));
    lines.flat_map(str::split_whitespace).collect()
}

fn is_within(statement: &Statement, lines: &LineRange) -> bool {
    statement.tokens.iter().any(|token| lines.contains(&statement.excerpt.line_of(token)))
}

/// `None` if the text lacks the quote. Empty if it lies in a comment.
fn by_quote(tree: &Tree, cited: &[usize], quote: &str) -> Option<Vec<Part>> {
    let text = tree.first()?.excerpt.text.as_str();
    let (mut dense, mut offsets) = (String::new(), Vec::new());
    for (offset, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        dense.push(character);
        offsets.resize(dense.len(), offset);
    }
    let needle: String = quote.split_whitespace().collect();
    let copies = dense.match_indices(&needle).filter(|_| !needle.is_empty());
    let spans: Vec<Range<usize>> =
        copies.map(|(at, _)| offsets[at]..offsets[at + needle.len() - 1] + 1).collect();
    let part = |&statement: &usize| {
        let is_quoted = |at: &usize| {
            let token = &tree[statement].tokens[*at];
            let next = spans.partition_point(|span| span.end <= token.offset);
            spans.get(next).is_some_and(|span| span.start < token.offset + token.text.len().max(1))
        };
        let mut quoted = (0..tree[statement].tokens.len()).filter(is_quoted);
        let first = quoted.next()?;
        Some(Part { statement, reliance: Strictness::Exact(first..quoted.next_back().unwrap_or(first) + 1) })
    };
    (!spans.is_empty()).then(|| cited.iter().filter_map(part).collect())
}

/// The more statements contain a word, the less it weighs. `None` if too few of the claim's words are in the code.
fn by_words(tree: &Tree, cited: &[usize], own_name: &str, wording: &ClaimTerms<'_>) -> Option<Vec<Part>> {
    let own_terms = terms(own_name);
    let clues = |&statement: &usize| -> FxHashSet<(String, bool)> {
        let tokens =
            tree[statement].tokens.iter().filter(|token| own_name.split('.').all(|name| name != token.text));
        let named =
            tokens.clone().filter(|token| wording.names(token)).map(|token| (token.text.clone(), true));
        let plain = wording.shared_terms(tokens).into_iter().filter(|term| !own_terms.contains(term));
        named.chain(plain.map(|term| (term, false))).collect()
    };
    let clues: Vec<_> = cited.iter().map(clues).collect();
    let mut counts: FxHashMap<&(String, bool), usize> = FxHashMap::default();
    clues.iter().flatten().for_each(|clue| *counts.entry(clue).or_default() += 1);
    if counts.len() < MIN_TERMS && counts.keys().all(|(_, is_named)| !is_named) {
        return None;
    }
    let weight = |own: &FxHashSet<(String, bool)>| -> f32 {
        own.iter()
            .map(|clue| if clue.1 { IDENTIFIER_WEIGHT } else { 1.0 } / (counts[clue] as f32).sqrt())
            .sum()
    };
    let heaviest = clues.iter().map(weight).fold(0.0, f32::max);
    let is_meant = |own: &FxHashSet<_>| {
        weight(own) >= MIN_WEIGHT * heaviest || own.iter().any(|clue| clue.1 && counts[clue] <= 2)
    };
    let part = |(&statement, own): (&usize, &FxHashSet<(String, bool)>)| {
        let is_named = own.iter().any(|(_, is_named)| *is_named);
        Part { statement, reliance: if is_named { Strictness::WHOLE } else { Strictness::Loose } }
    };
    Some(cited.iter().zip(&clues).filter(|(_, own)| is_meant(own)).map(part).collect())
}
