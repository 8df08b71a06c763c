//! Extracts the text of a match: as excerpts, or as a location with one representative line.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::excerpts::windows;
use crate::context::expand::Expansion;
use crate::context::file_text::FileText;
use crate::context::item::MatchedCode;
use crate::context::rank::RankedMatch;
use crate::context::records::{Match, PacketSymbol};
use crate::context::search::Search;
use crate::extract::Role;
use crate::message::error::Result;

/// A match with a longer line is not listed as a location, since that list must stay small.
const MAX_PLACE_LINE_BYTES: usize = 200;

/// A match with its file's text.
pub struct ExcerptBuilder<'c, 'v> {
    pub ranked: &'c RankedMatch,
    search: &'c Search<'c, 'v>,
    expansion: &'c Expansion<'v>,
    source: Rc<FileText>,
}

impl<'c, 'v> ExcerptBuilder<'c, 'v> {
    /// One for each match, best first. Docs are left out, because they are shown by their sections.
    pub fn all(search: &'c Search<'c, 'v>, expansion: &'c Expansion<'v>) -> Result<Vec<Self>> {
        let mut cutters = Vec::new();
        for ranked in
            search.ranking.matches.iter().filter(|ranked| search.graph.role(ranked.node) != Role::Doc)
        {
            cutters.extend(search.sources.get(ranked.node.file())?.map(|source| Self {
                ranked,
                search,
                expansion,
                source,
            }));
        }
        Ok(cutters)
    }

    /// `chosen` are positions among its passages.
    pub fn excerpts(&self, chosen: &BTreeSet<usize>) -> MatchedCode {
        let is_empty = |line: usize| !self.source.text(line..line + 1).contains(char::is_alphanumeric);
        let mut windows = windows(&self.ranked.passages, chosen, is_empty);
        // Closing brackets are not part of any passage, but a symbol looks incomplete without them.
        let end = self.source.extent(self.search.graph, self.ranked.node).end;
        if let Some(last) =
            windows.last_mut().filter(|last| end - last.end.min(end) <= 3 && (last.end..end).all(is_empty))
        {
            last.end = last.end.max(end);
        }
        self.code(windows)
    }

    /// The most relevant few lines of the best passage, for a budget that is too small for all of it.
    pub fn glimpse(&self, max_bytes: usize) -> MatchedCode {
        let evidence =
            self.source.evidence(self.search.graph, self.ranked.node, self.best_lines(max_bytes), max_bytes);
        MatchedCode { evidence: vec![evidence], ..self.code(Vec::new()) }
    }

    /// `None` if its line is too long.
    pub fn place(&self) -> Option<MatchedCode> {
        let (graph, node) = (self.search.graph, self.ranked.node);
        let (line, extent) = match node.symbol() {
            Some(_) => (self.source.naming_line(graph, node), self.source.extent(graph, node)),
            None => (self.best_lines(1), self.ranked.best_passage().lines.clone()),
        };
        let is_short = self.source.text(line.clone()).len() <= MAX_PLACE_LINE_BYTES;
        is_short.then(|| MatchedCode {
            place: Some((extent.start as u32 + 1, extent.end as u32)),
            ..self.code(vec![line])
        })
    }

    fn best_lines(&self, max_bytes: usize) -> Range<usize> {
        let within = self.ranked.best_passage().lines.clone();
        self.source.best_window(within, max_bytes, self.search.query, &self.search.terms().own_values())
    }

    fn code(&self, windows: Vec<Range<usize>>) -> MatchedCode {
        let (graph, node) = (self.search.graph, self.ranked.node);
        let around = self.expansion.around.iter().find(|around| around.node == node);
        let callers = around.and_then(|around| around.callers.clone());
        MatchedCode {
            node,
            symbol: node
                .symbol()
                .map(|_| PacketSymbol { callers, ..PacketSymbol::new(graph, node, Match::Query) }),
            evidence: windows.into_iter().map(|lines| self.source.cite(graph, node, lines)).collect(),
            place: None,
            has_doc: self.search.ranking.matches[0].node == node,
        }
    }
}
