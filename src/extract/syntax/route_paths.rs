//! Reads the paths of routes, which may be put together from constants, and stores what was found of routers.

use std::ops::Range;

use zerocopy::little_endian::U32;

use super::bind::Binder;
use super::draft::{Declares, Draft, MAX_DEPTH, named_children};
use super::routers::{TrackedValue, Walker};
use super::routing::Piece;
use super::tree::Node;
use crate::extract::facts::{Constant, Kind, PATH_HOLE, Routing, Text};
use crate::extract::text::one_line;
use crate::message::quote::shorten;

const MAX_PATH_BYTES: usize = 500;
const MAX_WRITTEN_BYTES: usize = 80;
/// A name that holds one of these is taken for that of a path.
const PATH_WORDS: [&str; 7] = ["prefix", "path", "base", "url", "root", "route", "version"];

impl<'s> Walker<'_, 's> {
    /// Empty without a node.
    pub fn path(&mut self, node: impl Into<Option<Node<'s>>>) -> Vec<Piece> {
        let Some(node) = node.into() else { return Vec::new() };
        let mut pieces = Vec::new();
        self.add_pieces(node, &mut pieces, 0);
        // A constant is copied to each of its uses.
        let mut room = MAX_PATH_BYTES;
        pieces.retain_mut(|piece| {
            let is_kept = room > 0;
            if let Piece::Text(text) = piece
                && text.len() > room
            {
                *text = shorten(text, room).into_owned();
            }
            room = room.saturating_sub(if let Piece::Text(text) = piece { text.len().max(1) } else { 1 });
            is_kept
        });
        pieces
    }

    /// Like [`Self::path`], for frameworks in which `/` below a prefix is just that prefix.
    pub fn path_or_prefix(&mut self, node: impl Into<Option<Node<'s>>>) -> Vec<Piece> {
        let pieces = self.path(node);
        if matches!(&pieces[..], [Piece::Text(only)] if only == "/") { Vec::new() } else { pieces }
    }

    /// The text of a plain string.
    pub fn string(&mut self, node: Node<'s>) -> Option<String> {
        let text = |piece| if let Piece::Text(text) = piece { Some(text) } else { None };
        self.literal(node)?.into_iter().map(text).collect()
    }

    /// `None` unless it is a string, or a sum that has one.
    pub(super) fn literal(&mut self, node: Node<'s>) -> Option<Vec<Piece>> {
        let is_string = |node: &Node<'_>| node.kind().contains("string");
        let is_sum = || node.kind().starts_with("binary_") && named_children(node).iter().any(is_string);
        let has_default = || {
            let text = self.draft.text(node);
            text.len() <= MAX_WRITTEN_BYTES && text.contains("env") && text.ends_with([')', '"', '\''])
        };
        (is_string(&node) || is_sum() || has_default()).then(|| self.path(node))
    }

    fn add_pieces(&mut self, node: Node<'s>, pieces: &mut Vec<Piece>, depth: usize) {
        let (kind, text) = (node.kind(), self.draft.text(node));
        let is_sum =
            kind.starts_with("binary_") && node.child(1).is_some_and(|operator| operator.kind() == "+");
        match kind {
            _ if depth > MAX_DEPTH || !self.consume_step() => pieces.push(Piece::UNKNOWN),
            "string_start" | "string_end" => {}
            // Kotlin's grammar does not know `$name`.
            "string_literal"
                if text.contains('$')
                    && !text.contains("${")
                    && let Some((found, _)) = self.draft.string_at(node.start_byte()) =>
            {
                pieces.extend(found)
            }
            "escape_sequence" | "regex" => pieces.push(Piece::Text(text.to_owned())),
            _ if kind.ends_with("_content") || kind.ends_with("_fragment") => {
                let is_template =
                    node.parent().is_some_and(|string| self.draft.text(string).starts_with(['f', 'F']));
                pieces.push(Piece::Text(if is_template {
                    text.replace("{{", "{").replace("}}", "}")
                } else {
                    text.to_owned()
                }));
            }
            _ if let Some(formatted) = (self.web.formatted)(self.draft, node) => pieces.extend(formatted),
            _ if is_sum
                || kind.contains("string")
                || ["interpolation", "template_substitution"].contains(&kind)
                || self.web.wrappers.contains(&kind) =>
            {
                named_children(node).into_iter().for_each(|part| self.add_pieces(part, pieces, depth + 1));
            }
            _ => match self.lookup(text).cloned() {
                Some(TrackedValue::Text(known)) if known.len() <= MAX_DEPTH => pieces.extend(known),
                Some(_) => pieces.push(Piece::UNKNOWN),
                // Such as a setting with a default, or a format.
                None if text.contains(['(', ' '])
                    && let Some((found, end)) = self.draft.string_at(node.start_byte())
                    && end == node.end_byte() =>
                {
                    pieces.extend(found)
                }
                None => pieces.push(Piece::Value(self.draft.value(node))),
            },
        }
    }
}

/// A variable or a field that may hold a piece of a path.
pub(super) struct PathConstant<'s> {
    name: &'s str,
    statement: Range<usize>,
    value: Vec<Piece>,
}

impl<'s> Draft<'s> {
    pub(super) fn path_constants(&mut self) -> Vec<PathConstant<'s>> {
        let declared = self
            .declarations
            .iter()
            .filter(|declaration| !matches!(declaration.declares, Declares::Local | Declares::Parameter))
            .map(|declaration| (declaration.name, declaration.at, declaration.range.clone()));
        let defined = self.definitions.iter().filter(|definition| definition.kind == Kind::Constant);
        let defined = defined.map(|constant| (constant.name, constant.range.start, constant.range.clone()));
        let mut found = Vec::new();
        for (name, at, statement) in Vec::from_iter(declared.chain(defined)) {
            let after = self.slice(at.saturating_add(name.len())..statement.end);
            let is_short = after.len() <= MAX_PATH_BYTES;
            let Some((_, value)) =
                after.split_once('=').filter(|(names, _)| is_short && !names.contains(','))
            else {
                continue;
            };
            let lower = name.to_ascii_lowercase();
            let is_named_so =
                || !name.contains(char::is_lowercase) || PATH_WORDS.iter().any(|word| lower.contains(word));
            let is_likely =
                value.contains('/') || value.contains("api") || value.contains("v1") || is_named_so();
            let Some((value, end)) = is_likely.then(|| self.string_at(statement.end - value.len())).flatten()
            else {
                continue;
            };
            let is_whole = ["", ";", "as const", "as const;", ".freeze"]
                .contains(&self.slice(end..statement.end).trim());
            if is_whole && value.iter().all(|piece| !matches!(piece, Piece::Text(text) if text.contains(' ')))
            {
                found.push(PathConstant { name, statement, value });
            }
        }
        found
    }
}

/// As [`Routing::path`] is stored.
pub(super) fn spelled(binder: &mut Binder<'_, '_>, pieces: &[Piece]) -> Text {
    let mut path = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => path.push_str(&shorten(&text.replace(PATH_HOLE, ""), MAX_PATH_BYTES)),
            Piece::Value(term) => {
                path.push_str(&format!("{PATH_HOLE}{}{PATH_HOLE}", binder.bind(*term).index()))
            }
        }
    }
    binder.facts.text(&path)
}

pub(super) fn store(
    binder: &mut Binder<'_, '_>,
    constants: &[PathConstant<'_>],
    line: &impl Fn(usize) -> U32,
) {
    let draft = binder.draft;
    let is_telling = draft.routings.iter().any(|routing| routing.step.is_telling());
    for routing in draft.routings.iter().filter(|_| is_telling) {
        // In a chain of calls, each call's node starts where the first does.
        let start = routing.node.child_by_field_name("arguments").unwrap_or(routing.node).start_byte();
        let stored = Routing {
            step: routing.step,
            conditional: routing.conditional,
            router: U32::new(routing.router.0),
            other: U32::new(routing.other),
            word: binder.facts.text(&routing.word),
            path: spelled(binder, &routing.path),
            version: binder.facts.text(&routing.version),
            operation: binder.facts.text(routing.operation),
            targets: routing.targets.map(|target| binder.bind(target)),
            written: binder.facts.text(&one_line(&shorten(routing.written, MAX_WRITTEN_BYTES))),
            scope: binder.scopes.definition_at(routing.inline_at.unwrap_or(start)),
            start_line: line(start),
            end_line: line(routing.node.end_byte().saturating_sub(1).max(start)),
        };
        binder.facts.routings.push(stored);
    }
    for PathConstant { name, statement, value } in constants {
        let holder = &binder.scopes[binder.scopes.outside(statement, |region| !region.is_variable())];
        // A value that is set under a condition takes the place of the default only at times.
        let is_outermost = |statement: &Range<usize>| {
            statement.start == 0 || draft.source[..statement.start].ends_with('\n')
        };
        let has_default = || {
            constants
                .iter()
                .take(MAX_DEPTH)
                .any(|other| other.name == *name && is_outermost(&other.statement))
        };
        if holder.is_type() || (holder.is_module() && (is_outermost(statement) || !has_default())) {
            let (name, value) = (binder.facts.text(name), spelled(binder, value));
            binder.facts.constants.push(Constant { name, scope: holder.definition, value });
        }
    }
}
