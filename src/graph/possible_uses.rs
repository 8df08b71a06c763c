//! Finds possible undetected uses of a symbol: places where its name appears but the graph has no edge for it.

use std::collections::BTreeSet;

use super::{Graph, Incoming, Node, Route, Symbol};
use crate::extract::lines::{Lines, word_offsets};
use crate::extract::{Parse, Purpose, Role, Skip, words};
use crate::git::{Blob, Reader};
use crate::index::{FileId, Key};
use crate::message::error::Result;
use crate::message::quote::{code, shorten};

/// A skipped file is searched for the name up to this size.
const MAX_SKIPPED_BYTES: u64 = 32 << 20;
const COMMENT_STARTS: [&str; 7] = ["//", "# ", "/*", "* ", "--", "<!--", "{#"];

/// The likeliest to hold a use come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BlindSpot {
    PartlyParsed,
    Template,
    Skipped,
    /// Settings, or code of a language without a parser.
    Unparsed,
    Quotes,
}

#[derive(Clone, Copy)]
pub struct PossibleUse {
    file: FileId,
    line: u32,
    cover: BlindSpot,
}

impl PossibleUse {
    /// As Markdown.
    pub fn describe(self, graph: &Graph<'_>) -> String {
        let place = format!("{}:{}", shorten(graph.view.path(self.file), 120), self.line);
        format!("in {} at {}", self.cover.name(), code(&place))
    }
}

impl BlindSpot {
    fn name(self) -> &'static str {
        match self {
            Self::PartlyParsed => "a partly parsed file",
            Self::Template => "a template",
            Self::Skipped => "a skipped file",
            Self::Unparsed => "a file that is not parsed",
            Self::Quotes => "a string",
        }
    }
}

impl Graph<'_> {
    /// One place for each of at most `most` files that are read. Empty if anything but the node itself uses it.
    pub fn possible_uses(
        &self,
        reader: &Reader,
        node: Node,
        incoming: &Incoming<'_>,
        most: usize,
    ) -> Result<Vec<PossibleUse>> {
        let Some(symbol) = self.if_unused(node, incoming) else { return Ok(Vec::new()) };
        let skipped = self.view.files().filter(|&file| self.view.file(file).status.skip().is_some());
        let files = self.files_with_name(self.name(symbol)).into_iter().chain(skipped);
        let mut covered = Vec::from_iter(files.filter_map(|file| Some((self.cover(file, symbol)?, file))));
        covered.sort_by_key(|&(cover, file)| (cover, self.view.file(file).role == Role::Test));
        let mut found = Vec::new();
        for (cover, file) in covered.into_iter().take(most) {
            let line = self.hiding_line(reader, file, symbol, cover)?;
            found.extend(line.map(|line| PossibleUse { file, line, cover }));
        }
        Ok(found)
    }

    /// A route of a handler that nothing here uses. Its callers may be in any program.
    pub fn hiding_route(&self, node: Node, incoming: &Incoming<'_>) -> Option<String> {
        let symbol = self.if_unused(node, incoming)?;
        let routes = self.routes.around(node.file());
        routes
            .iter()
            .find(|route| route.node() == Some(node) && route.is_served_by(self, symbol))
            .map(Route::label)
    }

    fn if_unused(&self, node: Node, incoming: &Incoming<'_>) -> Option<Symbol> {
        let is_used = incoming.edges.iter().any(|edge| edge.is_use() && edge.subject != node);
        node.symbol().filter(|&symbol| !is_used && !self.is_test(symbol))
    }

    /// The indexed files that may have `name` as a word, in order.
    pub(super) fn files_with_name(&self, name: &str) -> BTreeSet<FileId> {
        let postings = words::terms(name).pop().map(|term| self.view.postings(&term)).unwrap_or_default();
        let with_term =
            postings.into_iter().filter(|posting| posting.in_body > 0).map(|posting| posting.file);
        let with_key =
            [Key::Referenced, Key::Defined].into_iter().flat_map(|key| self.view.files_with(key, name));
        with_term.chain(with_key).collect()
    }

    /// What would keep a use of `symbol` in this file out of the graph.
    fn cover(&self, id: FileId, symbol: Symbol) -> Option<BlindSpot> {
        let file = self.view.file(id);
        let (language, is_kin) = (file.format.language(), self.same_language_family(id, symbol.file));
        match file.status.outcome() {
            _ if !self.may_use(id, symbol.file) => None,
            _ if matches!(file.role, Role::Doc | Role::Locale | Role::Vendored) => None,
            Err(Skip::Minified | Skip::TooLarge) if is_kin => Some(BlindSpot::Skipped),
            Err(_) => None,
            Ok(Parse::Partial | Parse::Abandoned) if is_kin => Some(BlindSpot::PartlyParsed),
            Ok(_) => match language.map(|language| language.purpose) {
                Some(Purpose::Template) => Some(BlindSpot::Template),
                Some(_) if file.role != Role::Config => Some(BlindSpot::Quotes),
                _ => Some(BlindSpot::Unparsed).filter(|_| matches!(file.role, Role::Source | Role::Config)),
            },
        }
    }

    fn hiding_line(
        &self,
        reader: &Reader,
        file: FileId,
        symbol: Symbol,
        cover: BlindSpot,
    ) -> Result<Option<u32>> {
        let text = match cover {
            BlindSpot::Skipped => match reader.blob(self.view.file(file).blob(), MAX_SKIPPED_BYTES)? {
                Blob::Bytes(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
                _ => None,
            },
            _ => self.view.text(reader, file)?,
        };
        let (text, name) = (Lines::new(text.unwrap_or_default()), self.name(symbol));
        let mut lines = text.with_word(name);
        lines.retain(|&number| {
            let line = text.line(number).trim_start();
            let is_comment =
                cover != BlindSpot::Skipped && COMMENT_STARTS.iter().any(|start| line.starts_with(start));
            !is_comment && (cover != BlindSpot::Quotes || is_quoted(line, name))
        });
        if lines.is_empty() || cover == BlindSpot::Skipped {
            return Ok(lines.first().copied());
        }
        let edges = self.relations.edges_naming(file, &BTreeSet::from([name]));
        let namesakes =
            self.symbols_and_fields_in(file).into_iter().filter(|&other| self.name(other) == name);
        let headings = Vec::from_iter(namesakes.filter_map(|other| {
            text.with_word(name).into_iter().find(|line| self.lines(other).contains(line))
        }));
        let is_own = |line: &u32| file == symbol.file && self.lines(symbol).contains(line);
        let is_explained =
            |line: &u32| edges.iter().any(|edge| edge.line == *line) || headings.contains(line);
        Ok(lines.into_iter().find(|line| !is_own(line) && !is_explained(line)))
    }
}

/// As a name is where code looks it up: `"pay"`, `"shop.tasks.pay"`, `"Cart@pay"`, `"pay()"` or Ruby's `:pay`. A
/// word of a sentence does not count.
fn is_quoted(line: &str, name: &str) -> bool {
    word_offsets(line, name).any(|at| {
        let (before, after) = (&line[..at], &line[at + name.len()..]);
        let is_in = |quote: char| before.matches(quote).count() % 2 == 1 && after.contains(quote);
        let is_symbol = before.strip_suffix(':').is_some_and(|rest| rest.ends_with([' ', '(', '[', '&']));
        let is_alone = !before.ends_with(' ') && !after.starts_with(' ');
        is_symbol || ((is_in('"') || is_in('\'')) && (is_alone || after.starts_with('(')))
    })
}
