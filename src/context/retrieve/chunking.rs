//! Splits a file into passages: a few consecutive lines that belong to one symbol and end at a natural break.

use std::ops::Range;

use crate::extract::facts::Usage;
use crate::extract::lines::Lines;
use crate::graph::{Graph, Node, Symbol};
use crate::index::FileId;

/// A run of lines is split if it exceeds this many lines, or this many bytes.
const MAX_LINES: usize = 12;
const MAX_BYTES: usize = 700;
const MIN_LINES: usize = 4;
/// Definitions inside a function of at most this many lines count as part of that function.
const SMALL_FUNCTION_LINES: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// Nothing but white space and punctuation.
    Empty,
    Comment,
    Import,
    Code,
}

/// Lines are zero-based here, and ranges have an exclusive end.
#[derive(Default)]
pub struct Layout<'s> {
    pub lines: Vec<(&'s str, LineKind)>,
    /// In source order, each with its innermost symbol, or else the file.
    pub passages: Vec<(Node, Range<usize>)>,
}

impl<'s> Layout<'s> {
    pub fn new(graph: &Graph<'_>, file: FileId, text: &'s Lines) -> Self {
        let mut layout = Self { lines: classified(graph, file, text), passages: Vec::new() };
        let owners = layout.owners(graph, file);
        let mut start = 0;
        for run in owners.chunk_by(|one, other| one == other) {
            if let Some(owner) = run[0] {
                layout.cut(owner, start..start + run.len());
            }
            start += run.len();
        }
        if layout.passages.is_empty() {
            layout.cut(Node::File(file), 0..owners.len());
        }
        layout
    }

    /// Imports and the comment above a symbol have no owner. They make passages only in a file that has nothing else.
    fn owners(&self, graph: &Graph<'_>, file: FileId) -> Vec<Option<Node>> {
        let of_file = |(_, kind): &(&str, LineKind)| (*kind != LineKind::Import).then_some(Node::File(file));
        let mut owners: Vec<Option<Node>> = self.lines.iter().map(of_file).collect();
        let is_small_function = |outer: Symbol| {
            graph.kind(outer).is_function() && graph.lines(outer).count() <= SMALL_FUNCTION_LINES
        };
        for symbol in graph.symbols_in(file) {
            let definition = graph.definition(symbol);
            let end = (definition.end_line.get() as usize).min(owners.len());
            let [doc, start] =
                [definition.doc_line, definition.start_line].map(|line| (line.get() as usize - 1).min(end));
            let is_import = self.lines[start..end].iter().all(|(_, kind)| *kind == LineKind::Import);
            if !is_import && !graph.enclosing(symbol).skip(1).any(is_small_function) {
                owners[doc.min(start)..start].fill(None);
                owners[start..end].fill(Some(Node::Symbol(symbol)));
            }
        }
        owners
    }

    fn cut(&mut self, owner: Node, run: Range<usize>) {
        let is_blank = |line: &usize| self.lines[*line].0.trim_ascii().is_empty();
        let end = run.clone().rfind(|line| !is_blank(line)).map_or(run.start, |last| last + 1);
        let mut next = run.start;
        while let Some(start) = (next..end).find(|line| !is_blank(line)) {
            let mut bytes = 0;
            let fits = |line: &usize| {
                bytes += self.lines[*line].0.len() + 1;
                bytes <= MAX_BYTES
            };
            let longest = (start..end).take(MAX_LINES).take_while(fits).count().max(1);
            next = start + longest;
            if next < end {
                let latest = next.min(end.saturating_sub(MIN_LINES - 1));
                next =
                    (start + MIN_LINES..=latest).max_by_key(|&line| self.pause_before(line)).unwrap_or(next);
            }
            let last = (start..next).rfind(|line| !is_blank(line)).unwrap_or(start);
            if self.lines[start..next].iter().any(|(_, kind)| *kind != LineKind::Empty) {
                self.passages.push((owner, start..last + 1));
            }
        }
    }

    /// How good a place the start of this line is to end a passage.
    fn pause_before(&self, line: usize) -> isize {
        let ((above, above_kind), (text, kind)) = (self.lines[line - 1], self.lines[line]);
        let code = text.trim_ascii_start();
        let goes_on = kind == LineKind::Empty
            || code.starts_with([')', ']', '}', '.', '|', '&'])
            || code.starts_with("el");
        let ends_docstring = above_kind == LineKind::Comment && above.trim_end().ends_with("\"\"\"");
        let follows_comment = above_kind == LineKind::Comment && !ends_docstring;
        let bonuses =
            [(above.trim_ascii().is_empty(), 6), (ends_docstring, 20), (follows_comment, -6), (goes_on, -40)];
        bonuses.iter().filter(|(holds, _)| *holds).map(|(_, bonus)| bonus).sum::<isize>()
            - indentation(text) as isize
    }
}

pub fn indentation(line: &str) -> usize {
    line.bytes().map_while(|byte| if byte == b'\t' { Some(4) } else { (byte == b' ').then_some(1) }).sum()
}

/// Comments are detected by how a line starts, which is accurate enough for ranking.
fn classified<'s>(graph: &Graph<'_>, file: FileId, text: &'s Lines) -> Vec<(&'s str, LineKind)> {
    let language = graph.view.file(file).format.language().filter(|language| language.is_program());
    let has_docstrings = language.is_some_and(|language| language.name == "python");
    let mut closer = None;
    let mut kind_of = |line: &str| {
        let code = line.trim_ascii();
        if let Some(end) = closer {
            closer = closer.filter(|_| !code.contains(end));
            return if code.is_empty() { LineKind::Empty } else { LineKind::Comment };
        }
        let docstring = code
            .trim_start_matches('r')
            .strip_prefix("\"\"\"")
            .filter(|_| has_docstrings && code != "\"\"\")");
        let opened =
            docstring.map(|rest| ("\"\"\"", rest)).or(code.strip_prefix("/*").map(|rest| ("*/", rest)));
        if let Some((end, rest)) = opened {
            closer = Some(end).filter(|end| !rest.contains(end));
            return LineKind::Comment;
        }
        if has_docstrings && code.contains('"') && code.matches("\"\"\"").count() == 1 {
            closer = Some("\"\"\"");
        }
        match () {
            () if code.starts_with("//") || code.starts_with("# ") || code.starts_with("#:") => {
                LineKind::Comment
            }
            () if !code.contains(char::is_alphanumeric) => LineKind::Empty,
            () if language.is_some() && starts_import(line) => LineKind::Import,
            () => LineKind::Code,
        }
    };
    let mut lines: Vec<_> = text.as_str().lines().map(|line| (line, kind_of(line))).collect();
    let imports = graph.facts(file).references.iter().filter(|reference| reference.usage == Usage::Import);
    for reference in imports.filter(|reference| reference.scope.get().is_none()) {
        lines
            .get_mut(reference.line.get() as usize - 1)
            .into_iter()
            .for_each(|line| line.1 = LineKind::Import);
    }
    lines
}

fn starts_import(line: &str) -> bool {
    ["import ", "from ", "} from ", "use ", "#include", "package ", "'use strict'"]
        .iter()
        .any(|start| line.starts_with(start))
}
