//! Reads the paths of routes, which may be put together from constants, and stores what was found of routers.

use tree_sitter::Node;
use zerocopy::little_endian::U32;

use super::bind::Binder;
use super::draft::{Declaration, MAX_DEPTH, named_children};
use super::outline::Item;
use super::routers::{Held, Walker};
use super::routing::Piece;
use crate::extract::facts::{Constant, PATH_HOLE, Routing};
use crate::extract::text::one_line;
use crate::message::quote::shorten;

const MAX_PATH_BYTES: usize = 500;
const MAX_WRITTEN_BYTES: usize = 80;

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
        (is_string(&node) || is_sum()).then(|| self.path(node))
    }

    fn add_pieces(&mut self, node: Node<'s>, pieces: &mut Vec<Piece>, depth: usize) {
        let (kind, text) = (node.kind(), self.draft.text(node));
        let is_sum =
            kind.starts_with("binary_") && node.child(1).is_some_and(|operator| operator.kind() == "+");
        match kind {
            _ if depth > MAX_DEPTH || !self.goes_on() => pieces.push(Piece::UNKNOWN),
            "string_start" | "string_end" => {}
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
            _ => match self.lookup(text) {
                Some(Held::Text(known)) if known.len() <= MAX_DEPTH => pieces.extend(known.iter().cloned()),
                Some(_) => pieces.push(Piece::UNKNOWN),
                None => pieces.push(Piece::Value(self.draft.value(node))),
            },
        }
    }
}

pub(super) fn store(binder: &mut Binder<'_, '_>, items: &[Item<'_>], line: &impl Fn(usize) -> U32) {
    let draft = binder.draft;
    let is_telling = draft.routings.iter().any(|routing| routing.step.is_telling());
    for routing in draft.routings.iter().filter(|_| is_telling) {
        let mut path = String::new();
        for piece in &routing.path {
            match piece {
                Piece::Text(text) => path.push_str(&shorten(&text.replace(PATH_HOLE, ""), MAX_PATH_BYTES)),
                Piece::Value(term) => {
                    path.push_str(&format!("{PATH_HOLE}{}{PATH_HOLE}", binder.bind(*term).index()))
                }
            }
        }
        // In a chain of calls, each call's node starts where the first does.
        let start = routing.node.child_by_field_name("arguments").unwrap_or(routing.node).start_byte();
        let stored = Routing {
            step: routing.step,
            conditional: routing.conditional,
            router: U32::new(routing.router.0),
            other: U32::new(routing.other),
            word: binder.facts.text(&routing.word),
            path: binder.facts.text(&path),
            targets: routing.targets.map(|target| binder.bind(target)),
            written: binder.facts.text(&one_line(&shorten(routing.written, MAX_WRITTEN_BYTES))),
            scope: binder.scopes.definition_at(start),
            start_line: line(start),
            end_line: line(routing.node.end_byte().saturating_sub(1).max(start)),
        };
        binder.facts.routings.push(stored);
    }
    for declaration in &draft.declarations {
        let Some(value) = path_constant(draft.slice(declaration.range.clone()), declaration) else {
            continue;
        };
        let holder =
            &binder.scopes[binder.scopes.outside(&declaration.range, |region| !region.is_variable())];
        if holder.is_module() || holder.is_type() {
            let (name, value) = (binder.facts.text(declaration.name), binder.facts.text(value));
            binder.facts.constants.push(Constant { name, scope: holder.definition, value });
        }
    }
    let is_set_once = |item: &&Item<'_>| item.definition.kind.is_variable() && item.more_values.is_empty();
    for Item { definition, .. } in items.iter().filter(is_set_once) {
        let Some(value) = assigned_path(draft.slice(definition.range.clone())) else { continue };
        let scope = binder.scopes[binder.scopes.outside(&definition.range, |region| !region.is_variable())]
            .definition;
        let (name, value) = (binder.facts.text(definition.name), binder.facts.text(value));
        binder.facts.constants.push(Constant { name, scope, value });
    }
}

fn path_constant<'s>(statement: &'s str, declaration: &Declaration<'_>) -> Option<&'s str> {
    assigned_path(statement).filter(|_| {
        !declaration.range.is_empty() && !statement.split('=').next().is_some_and(|names| names.contains(','))
    })
}

/// The string that a statement assigns, if it could be part of a route's path.
fn assigned_path(statement: &str) -> Option<&str> {
    let value = Some(statement).filter(|statement| statement.len() <= MAX_PATH_BYTES)?.split_once('=')?.1;
    let value = value.trim().trim_end_matches(';').trim_end_matches(" as const");
    let inside =
        ['"', '\'', '`'].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))?;
    let is_version = inside.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    Some(inside).filter(|inside| {
        (inside.contains('/') || is_version || *inside == "api")
            && !inside.contains([' ', '"', '\'', '$', '\n'])
    })
}
