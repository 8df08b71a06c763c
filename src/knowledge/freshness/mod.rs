//! Computes freshness: finds an anchor's code at the commit being read, and reports whether it is still the same.

mod anchor_text;
mod copies;
mod history;
mod locate;
mod normalize;
mod reanchor;
mod similarity;

pub use anchor_text::{copies, files_with_text, under};
pub use copies::without_copies;
pub use history::never_held;
pub use locate::place;
pub use normalize::{comment_words, is_same_code};
pub use reanchor::{lookalikes, suggest_location};
use serde::Serialize;
pub use similarity::BagOfWords;
use strum::IntoStaticStr;

use crate::extract::lines::LineRange;
use crate::graph::{Graph, Node, Symbol};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Freshness {
    Fresh,
    Moved,
    Unanchored,
    Unknown,
    Changed,
    Gone,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CodeLocation {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    /// The id of the symbol or file that it is, or of the symbol that it lies in.
    pub symbol: Option<String>,
}

#[derive(Clone, Debug)]
pub struct AnchorMatch {
    pub freshness: Freshness,
    /// Where the code is now. For lines that have changed, this is their whole symbol or file.
    pub current: Option<CodeLocation>,
}

impl Freshness {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_stale(self) -> bool {
        self >= Self::Changed
    }

    pub fn worst(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().max().unwrap_or(Self::Unanchored)
    }
}

impl CodeLocation {
    pub fn new(path: &str, lines: LineRange) -> Self {
        Self { path: path.to_owned(), start_line: *lines.start(), end_line: *lines.end(), symbol: None }
    }

    pub fn of_symbol(graph: &Graph<'_>, symbol: Symbol, lines: LineRange) -> Self {
        let node = Node::Symbol(symbol);
        Self { symbol: Some(graph.id(node).to_string()), ..Self::new(graph.path(node), lines) }
    }

    pub fn of_whole(graph: &Graph<'_>, symbol: Symbol) -> Self {
        Self::of_symbol(graph, symbol, graph.lines(symbol))
    }

    pub fn lines(&self) -> LineRange {
        self.start_line..=self.end_line
    }
}

impl AnchorMatch {
    pub const UNKNOWN: Self = Self { freshness: Freshness::Unknown, current: None };
    const GONE: Self = Self { freshness: Freshness::Gone, current: None };

    fn changed(place: CodeLocation) -> Self {
        Self { freshness: Freshness::Changed, current: Some(place) }
    }
}
