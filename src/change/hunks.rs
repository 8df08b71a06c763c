//! Computes the diff hunks of a change, ordered by their importance to a reviewer.

use serde::Serialize;

use super::{ChangedFile, Kind};
use crate::code::Code;
use crate::extract::Role;
use crate::git;
use crate::graph::{Graph, Node, SymbolId};
use crate::index::FileId;
use crate::knowledge::freshness::is_same_code;
use crate::message::error::Result;
use crate::message::quote::shorten;

/// The maximum number of files whose hunks a packet shows.
const MAX_FILES: usize = 200;

#[derive(Clone, Serialize)]
pub struct Hunk {
    pub path: String,
    /// The hunk's lines in the new file, including the context lines.
    pub start_line: u32,
    pub end_line: u32,
    /// The symbol that its first change is in.
    pub symbol: Option<SymbolId>,
    /// As in a unified diff, from its `@@` line on.
    pub text: String,
    pub truncated: bool,
}

/// The sort key of a hunk: lower is more important, and earlier fields take precedence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_formatting: bool,
    /// Non-test code first, then settings, tests and the rest.
    role: u8,
    /// An added file can be shown as an excerpt instead.
    is_added: bool,
    /// Mostly imports.
    is_outside_symbols: bool,
    /// Each file gets a hunk before any gets a second one.
    turn: usize,
}

impl Hunk {
    /// With as many whole lines as fit.
    pub fn shortened(&self, max_bytes: usize) -> Self {
        let start = &self.text[..self.text.floor_char_boundary(max_bytes)];
        let text = match start
            .rfind('\n')
            .filter(|&end| start[..end].contains('\n') && start.len() < self.text.len())
        {
            Some(end) => start[..end].to_owned(),
            None => shorten(&self.text, max_bytes).into_owned(),
        };
        Self {
            truncated: text != self.text,
            text,
            path: self.path.clone(),
            symbol: self.symbol.clone(),
            ..*self
        }
    }
}

/// Skips deleted, generated and vendored files, and untracked files as `git diff` does.
pub fn hunks(before: &Code<'_>, now: &Code<'_>, files: &[ChangedFile]) -> Result<Vec<Hunk>> {
    let (graph, mut ranked) = (now.graph()?, Vec::new());
    let is_read = |&file: &FileId| {
        graph.view.file(file).status.skip().is_none() && graph.view.file(file).role != Role::Vendored
    };
    let tracked = files.iter().filter(|changed| !now.reader.snapshot.is_untracked(&changed.path));
    let readable =
        tracked.filter_map(|changed| Some((changed, graph.view.find(&changed.path).filter(is_read)?)));
    for (changed, file) in readable.take(MAX_FILES) {
        let old_view = before.graph()?.view;
        let old = old_view.find(changed.old_path.as_ref().unwrap_or(&changed.path));
        let old =
            old.map(|old| old_view.text(&before.reader, old)).transpose()?.flatten().unwrap_or_default();
        let diff = git::hunks(&old, &graph.view.text(&now.reader, file)?.unwrap_or_default());
        let lines: Vec<&str> = diff.lines().collect();
        let mut own: Vec<(Rank, Hunk)> = Vec::new();
        for lines in lines.chunk_by(|_, next| !next.starts_with("@@")) {
            let (hunk, node) = hunk(graph, file, lines);
            let rank = Rank {
                is_formatting: is_same_code(&changed.path, &side(lines, '-'), &side(lines, '+')),
                role: match graph.role(node) {
                    Role::Source => 0,
                    Role::Config => 1,
                    Role::Test => 2,
                    _ => 3,
                },
                is_added: changed.change == Kind::Added,
                is_outside_symbols: node.symbol().is_none() && graph.view.file(file).format.is_program(),
                turn: own.iter().filter(|(_, known)| known.symbol.is_some() == hunk.symbol.is_some()).count(),
            };
            own.push((rank, hunk));
        }
        ranked.extend(own);
    }
    ranked.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(ranked.into_iter().map(|(_, hunk)| hunk).collect())
}

/// Also returns the enclosing symbol or file.
fn hunk(graph: &Graph<'_>, file: FileId, lines: &[&str]) -> (Hunk, Node) {
    let start = lines[0]
        .split_once('+')
        .and_then(|(_, rest)| rest.split([',', ' ']).next()?.parse().ok())
        .unwrap_or(1)
        .max(1);
    let (mut line, mut symbol) = (start, None);
    for written in &lines[1..] {
        if !written.starts_with(' ') && written.len() > 1 && symbol.is_none() {
            let is_removed = written.starts_with('-');
            let around = |line: u32| graph.symbol_around(file, &(line..=line));
            // What was removed from the end of a symbol leaves nothing of it at that line.
            symbol = around(line).or_else(|| around(line - 1).filter(|_| is_removed));
        }
        line += u32::from(written.starts_with([' ', '+']));
    }
    let node = symbol.map_or(Node::File(file), Node::Symbol);
    let hunk = Hunk {
        path: graph.view.path(file).to_owned(),
        start_line: start,
        end_line: (line - 1).max(start),
        symbol: symbol.map(|_| graph.id(node)),
        text: lines.join("\n"),
        truncated: false,
    };
    (hunk, node)
}

/// The text before the change for `-`, and after it for `+`.
fn side(lines: &[&str], mark: char) -> String {
    lines[1..]
        .iter()
        .filter_map(|line| line.strip_prefix([' ', mark]))
        .flat_map(|line| [line, "\n"])
        .collect()
}
