//! Runs queries in tree-sitter's notation over a [`Tree`](super::tree::Tree).
//!
//! tree-sitter's own engine analyses the whole grammar before it runs a query, which takes longer than a warm answer,
//! and it then keeps every partial match alive while it walks. This one only reads the query's text, and tries at each
//! node the patterns that can start at its kind. A test holds the two to the same matches.
//!
//! It has kinds, tokens, wildcards, fields, negated fields, alternations, anchors, `?` and the predicates on text. It
//! has no `*`, `+` or supertypes.

mod matcher;
mod read;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use regex::Regex;

use super::grammar::{FieldId, Grammar, KindId};

/// The number of a name in [`Query::capture_names`].
pub type CaptureId = usize;

pub struct Query {
    pub capture_names: Vec<String>,
    patterns: Vec<Pattern>,
    /// For each kind of node, the numbers of the patterns that can start at it.
    patterns_by_kind: Vec<Vec<usize>>,
}

struct Pattern {
    /// Siblings. Nearly always there is one.
    steps: Vec<Step>,
    predicates: Vec<Predicate>,
}

/// What one node must be like, and where it must stand among its siblings.
#[derive(Default)]
struct Step {
    shape: Shape,
    field: Option<FieldId>,
    captures: Vec<CaptureId>,
    is_optional: bool,
    /// No named node may lie between it and the step before, or the start of its parent.
    is_anchored: bool,
    /// No named node may follow it.
    is_last: bool,
    /// Whether it or a step within it captures. If not, one way to match it is as good as another.
    has_captures: bool,
}

#[derive(Default)]
enum Shape {
    /// `_`
    #[default]
    Any,
    /// `(kind …)`, `"token"`, or `(_ …)` for any named node.
    Node { kind: Option<KindId>, absent_fields: Vec<FieldId>, children: Vec<Step> },
    /// `[…]`
    Either(Vec<Step>),
}

struct Predicate {
    capture: CaptureId,
    test: TextTest,
    is_negated: bool,
}

enum TextTest {
    AnyOf(Vec<String>),
    /// Compiled when a match first gets this far.
    Regex(String, OnceLock<Regex>),
}

impl Query {
    /// The error names the line that cannot be read.
    pub fn new(grammar: &Grammar, text: &str) -> Result<Self, String> {
        let (patterns, capture_names) = read::patterns(grammar, text)?;
        let starting_at = |kind: KindId| {
            let starts = |&number: &usize| patterns[number].steps[0].can_be(kind, grammar.is_named(kind));
            (0..patterns.len()).filter(starts).collect()
        };
        let patterns_by_kind = (0..grammar.kind_count() as KindId).map(starting_at).collect();
        Ok(Self { capture_names, patterns, patterns_by_kind })
    }
}

impl Step {
    fn can_be(&self, kind: KindId, is_named: bool) -> bool {
        match &self.shape {
            Shape::Any => true,
            Shape::Node { kind: own, .. } => own.map_or(is_named, |own| own == kind),
            Shape::Either(options) => options.iter().any(|option| option.can_be(kind, is_named)),
        }
    }
}

impl Predicate {
    fn holds_for(&self, text: &str) -> bool {
        let passes = match &self.test {
            TextTest::AnyOf(texts) => texts.iter().any(|own| own == text),
            TextTest::Regex(source, regex) => {
                regex.get_or_init(|| Regex::new(source).expect("a test compiles every query")).is_match(text)
            }
        };
        passes != self.is_negated
    }
}
