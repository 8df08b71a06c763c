//! Gets syntax trees for a file, in bounded time, and keeps one syntax error from hiding the rest of the file.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, Parser, Point, Range, Tree};

use super::conditionals::{blanked, splitting};
use super::grammar::Grammar;
use super::tree;
use crate::extract::Parse;
use crate::extract::syntax::Syntax;
use crate::system::cancel;

/// The parser reports progress about every hundred steps. Real code needs about one report for each hundred
/// bytes. Counting reports instead of seconds keeps the result the same on every machine.
const BYTES_PER_REPORT: usize = 8;
const SPARE_REPORTS: usize = 1000;
/// Each report stands for up to 10 KB of nodes. Real code of the largest size needs fewer.
const MAX_REPORTS: usize = 50_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The trees cover disjoint parts of `source`, in order.
pub fn parse(grammar: &'static Grammar, syntax: &Syntax, source: &str) -> (Vec<tree::Tree>, Parse) {
    if let Some(tree) = syntax.own_parser.and_then(|parse| parse(grammar, source)) {
        return (vec![tree], Parse::Complete);
    }
    let (trees, parse) = whole_or_in_pieces(grammar, syntax, source);
    (trees.into_iter().map(|parsed| tree::Tree::copy_of(&parsed, grammar)).collect(), parse)
}

fn whole_or_in_pieces(grammar: &Grammar, syntax: &Syntax, source: &str) -> (Vec<Tree>, Parse) {
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&grammar.language).expect("a test loads every grammar");
        let splits = if syntax.has_conditionals { splitting(source) } else { Vec::new() };
        let preprocessed = preprocessed(
            syntax,
            source,
            splits.iter().flat_map(|split| split.around(&split.first)).collect(),
        );
        let readings: Vec<&str> = preprocessed.as_deref().into_iter().chain([source]).collect();
        let whole = best_reading(parser, &readings, None);
        if whole.as_ref().is_some_and(is_clean) {
            return (whole.into_iter().collect(), Parse::Complete);
        }
        // An unclosed bracket makes the parser misparse all that follows it, so try each top-level piece alone.
        let pieces = pieces(source, syntax.definition_starts);
        if pieces.len() == 1 {
            let parse = if whole.is_some() { Parse::Partial } else { Parse::Abandoned };
            return (whole.into_iter().collect(), parse);
        }
        let trees: Vec<Tree> =
            pieces.iter().filter_map(|&piece| best_reading(parser, &readings, Some(piece))).collect();
        let parse = if trees.len() < pieces.len() {
            Parse::Abandoned
        } else if trees.iter().all(is_clean) {
            Parse::Complete
        } else {
            Parse::Partial
        };
        match whole {
            // A piece may also have been cut inside a string or comment, which the whole tree reads better.
            Some(whole) if misread_bytes(&whole) < trees.iter().map(misread_bytes).sum() => {
                (vec![whole], Parse::Partial)
            }
            _ => (trees, parse),
        }
    })
}

/// A tree in which each conditional that splits a statement has its last branch, and where those branches lie.
pub fn other_branches(
    grammar: &'static Grammar,
    syntax: &Syntax,
    source: &str,
) -> Option<(tree::Tree, Vec<std::ops::Range<usize>>)> {
    let splits =
        Some(splitting(source)).filter(|splits| splits.iter().any(|split| !split.last.is_empty()))?;
    let left_out = splits
        .iter()
        .flat_map(|split| split.around(if split.last.is_empty() { &split.first } else { &split.last }));
    let reading = preprocessed(syntax, source, left_out.collect())?;
    let tree = PARSER.with_borrow_mut(|parser| {
        parser.set_language(&grammar.language).ok()?;
        best_reading(parser, &[&reading], None)
    })?;
    Some((tree::Tree::copy_of(&tree, grammar), splits.into_iter().map(|split| split.last).collect()))
}

/// `None` if it is the same as `source`.
fn preprocessed(syntax: &Syntax, source: &str, left_out: Vec<std::ops::Range<usize>>) -> Option<String> {
    let chosen = blanked(source, left_out);
    syntax.preprocess.and_then(|preprocess| preprocess(chosen.as_deref().unwrap_or(source))).or(chosen)
}

/// The first reading without errors, or else the one with the fewest.
fn best_reading(parser: &mut Parser, readings: &[&str], part: Option<Range>) -> Option<Tree> {
    let mut trees = Vec::new();
    for reading in readings {
        match bounded(parser, reading.as_bytes(), part) {
            Some(tree) if is_clean(&tree) => return Some(tree),
            tree => trees.extend(tree),
        }
    }
    trees.into_iter().rev().min_by_key(errors)
}

fn errors(tree: &Tree) -> usize {
    flawed_nodes(tree).filter(|node| node.is_error() || node.is_missing()).count()
}

/// The root, and each node that is or holds an error.
fn flawed_nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![tree.root_node()];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children(&mut node.walk()).filter(Node::has_error));
        Some(node)
    })
}

fn bounded(parser: &mut Parser, bytes: &[u8], part: Option<Range>) -> Option<Tree> {
    parser.reset();
    parser.set_included_ranges(part.as_slice()).ok()?;
    let length = part.map_or(bytes.len(), |part| part.end_byte - part.start_byte);
    let mut reports_left = (length / BYTES_PER_REPORT + SPARE_REPORTS).min(MAX_REPORTS);
    let mut report = |_: &_| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 || cancel::is_cancelled() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    let tree = parser.parse_with_options(
        &mut |offset, _| bytes.get(offset..).unwrap_or_default(),
        None,
        Some(options),
    );
    cancel::checkpoint();
    tree
}

fn is_clean(tree: &Tree) -> bool {
    !tree.root_node().has_error()
}

/// The size of the top-level nodes that hold an error.
fn misread_bytes(tree: &Tree) -> usize {
    let root = tree.root_node();
    if root.is_error() {
        return root.byte_range().len();
    }
    root.children(&mut root.walk()).filter(|node| node.has_error()).map(|node| node.byte_range().len()).sum()
}

/// Cuts before each line that starts a definition at the left margin.
fn pieces(source: &str, starts: &[&str]) -> Vec<Range> {
    let mut cuts = vec![(0, Point::new(0, 0))];
    let (mut offset, mut rows, mut after_decorator) = (0, 0, false);
    for line in source.split_inclusive('\n') {
        if offset > 0 && !after_decorator && starts.iter().any(|start| line.starts_with(start)) {
            cuts.push((offset, Point::new(rows, 0)));
        }
        after_decorator = line.starts_with('@')
            || line.starts_with("#[")
            || (after_decorator && line.starts_with([' ', ')', '/']));
        offset += line.len();
        rows += 1;
    }
    cuts.push((source.len(), Point::new(rows, 0)));
    let piece = |pair: &[(usize, Point)]| Range {
        start_byte: pair[0].0,
        start_point: pair[0].1,
        end_byte: pair[1].0,
        end_point: pair[1].1,
    };
    cuts.windows(2).map(piece).collect()
}
