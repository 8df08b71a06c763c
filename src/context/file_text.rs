//! Gives access to a file's text by line, and extracts cited excerpts from it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;

use super::task::Query;
use crate::extract::lines::Lines;
use crate::extract::words;
use crate::git::{Reader, SourceCommit};
use crate::graph::{Graph, Node, SymbolId};
use crate::index::{FileId, View, serialize_by_source};
use crate::message::error::Result;

/// An excerpt that starts with its symbol shows the signature, so it is preferred unless another is this much better.
const HEAD_PREFERENCE: f32 = 1.25;
/// How many lines an excerpt shows before its first line that matches the task.
const LEAD_LINES: usize = 2;

#[derive(Clone, Debug, Serialize)]
#[serde(remote = "Self")]
pub struct Evidence {
    pub source: String,
    /// `None` for a passage that belongs to no symbol.
    pub symbol: Option<SymbolId>,
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub commit: String,
    /// Whether the text comes from the working tree, and so is not in `commit`.
    pub uncommitted: bool,
    pub text: String,
    /// Whether it shows only a part of its symbol or file.
    pub truncated: bool,
}

serialize_by_source!(Evidence { source: symbol, path; });

/// A file's text, by line. Line ranges are zero-based here, with an exclusive end.
pub struct FileText {
    /// At least one.
    pub(super) lines: Lines,
    commit: SourceCommit,
    uncommitted: bool,
}

/// The files that one request has read.
pub struct FileTextCache<'a> {
    pub reader: &'a Reader,
    view: &'a View,
    read: RefCell<BTreeMap<FileId, Option<Rc<FileText>>>>,
}

impl<'a> FileTextCache<'a> {
    pub fn new(reader: &'a Reader, view: &'a View) -> Self {
        Self { reader, view, read: RefCell::default() }
    }

    /// `None` as for [`FileText::read`].
    pub fn get(&self, file: FileId) -> Result<Option<Rc<FileText>>> {
        if let Some(known) = self.read.borrow().get(&file) {
            return Ok(known.clone());
        }
        let source = FileText::read(self.reader, self.view, file)?.map(Rc::new);
        Ok(self.read.borrow_mut().entry(file).or_insert(source).clone())
    }
}

impl FileText {
    /// `None` if the file is not text, or its blob was removed from this clone after indexing.
    pub fn read(reader: &Reader, view: &View, file: FileId) -> Result<Option<Self>> {
        let uncommitted = reader.is_uncommitted(view.path(file));
        Ok(view
            .text(reader, file)?
            .map(|text| Self::new(text, view.reader_of(reader, file).commit(), uncommitted)))
    }

    pub(super) fn new(text: String, commit: SourceCommit, uncommitted: bool) -> Self {
        Self { lines: Lines::new(if text.is_empty() { "\n".to_owned() } else { text }), commit, uncommitted }
    }

    /// The lines of a symbol, or all of a file's.
    pub fn extent(&self, graph: &Graph<'_>, node: Node) -> Range<usize> {
        let Some(definition) = node.symbol().map(|symbol| graph.definition(symbol)) else {
            return 0..self.lines.count() as usize;
        };
        definition.start_line.get() as usize - 1
            ..(definition.end_line.get() as usize).min(self.lines.count() as usize)
    }

    pub(super) fn text(&self, lines: Range<usize>) -> &str {
        self.lines.get(&(lines.start as u32 + 1..=lines.end as u32))
    }

    /// The line of a symbol that has its name, which decorators may come before.
    pub(super) fn naming_line(&self, graph: &Graph<'_>, node: Node) -> Range<usize> {
        let (extent, name) =
            (self.extent(graph, node), node.symbol().map_or("", |symbol| graph.name(symbol)));
        let names_it = |line: &usize| {
            let text = self.text(*line..line + 1).trim_start();
            text.contains(name) && !text.starts_with(['@', '#'])
        };
        let line = extent.clone().find(names_it).unwrap_or(extent.start);
        line..extent.end.min(line + 1)
    }

    /// As many lines from the start of `within` as fit, and at least one.
    pub fn head(&self, within: Range<usize>, max_bytes: usize) -> Range<usize> {
        let fitting =
            within.clone().take_while(|last| self.text(within.start..last + 1).len() <= max_bytes).count();
        within.start..within.start + fitting.max(1).min(within.len())
    }

    /// The lines of `within` that fit and say the most about the task, and at least one.
    pub(super) fn best_window(
        &self,
        within: Range<usize>,
        max_bytes: usize,
        query: &Query<'_>,
        term_values: &[f32],
    ) -> Range<usize> {
        let hits = self.hits(within.clone(), query);
        let worth = |lines: &Range<usize>| {
            let mut terms: Vec<usize> = hits.within(lines).iter().map(|&(_, term)| term).collect();
            terms.sort_unstable();
            // A word counts once in full, and its repeats add a little.
            terms
                .chunk_by(|a, b| a == b)
                .map(|run| term_values[run[0]] * (1.5 - 0.5 / run.len() as f32))
                .sum::<f32>()
        };
        let head = self.head(within.clone(), max_bytes);
        if head == within {
            return head;
        }
        let mut best = (worth(&head) * HEAD_PREFERENCE, head);
        for run in hits.within(&within).chunk_by(|a, b| a.0 == b.0) {
            let line = run[0].0;
            let earliest = line.saturating_sub(LEAD_LINES).max(within.start);
            let is_near = |start: usize| self.text(start..line).len() < max_bytes / 4;
            let start = (earliest..line)
                .rev()
                .take_while(|&start| !self.is_blank(start) && is_near(start))
                .last()
                .unwrap_or(line);
            let window = self.head(start..within.end, max_bytes);
            if worth(&window) > best.0 {
                best = (worth(&window), window);
            }
        }
        best.1
    }

    /// Where the task's words are, within some lines.
    pub(super) fn hits(&self, within: Range<usize>, query: &Query<'_>) -> Hits {
        let (mut hits, mut splitter) = (Vec::new(), words::Splitter::default());
        for line in within {
            words::each_word(self.text(line..line + 1), |word| {
                splitter.each_term(word, |term| hits.extend(query.position(term).map(|term| (line, term))));
            });
        }
        Hits(hits)
    }

    pub fn evidence(
        &self,
        graph: &Graph<'_>,
        node: Node,
        mut lines: Range<usize>,
        max_bytes: usize,
    ) -> Evidence {
        let is_whole = lines == self.extent(graph, node);
        while lines.len() > 1 && self.is_blank(lines.end - 1) {
            lines.end -= 1;
        }
        let text = self.text(lines.clone());
        let text = text.strip_suffix('\n').unwrap_or(text);
        Evidence {
            source: graph.source(node.file()),
            symbol: node.symbol().map(|_| graph.id(node)),
            path: graph.path(node).to_owned(),
            start_line: lines.start as u32 + 1,
            end_line: lines.end.max(1) as u32,
            commit: self.commit.to_string(),
            uncommitted: self.uncommitted,
            text: crate::message::quote::shorten(text, max_bytes).into_owned(),
            truncated: !is_whole || text.len() > max_bytes,
        }
    }

    /// Exactly these lines, however long they are.
    pub(super) fn cite(&self, graph: &Graph<'_>, node: Node, lines: Range<usize>) -> Evidence {
        self.evidence(graph, node, lines, usize::MAX)
    }

    fn is_blank(&self, line: usize) -> bool {
        self.text(line..line + 1).trim().is_empty()
    }
}

/// Each occurrence of one of the query's terms, as its line and the term's position. In line order.
#[derive(Default)]
pub(super) struct Hits(Vec<(usize, usize)>);

impl Hits {
    /// Each term's position, and how often it occurs.
    pub fn counts(&self) -> Vec<(usize, u32)> {
        let mut terms: Vec<usize> = self.0.iter().map(|&(_, term)| term).collect();
        terms.sort_unstable();
        terms.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect()
    }

    fn within(&self, lines: &Range<usize>) -> &[(usize, usize)] {
        let from = |line: usize| self.0.partition_point(|&(at, _)| at < line);
        &self.0[from(lines.start)..from(lines.end)]
    }
}
