//! Reads the expressions in a template: names, member accesses and calls.
//!
//! Every template language has its own expressions, but all write these three in the same way.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::brackets::closing_bracket;
use super::draft::{Draft, MAX_DEPTH};
use super::raw_expr::{RawExpr, RawExprId};
use super::strings::is_in_name;
use crate::extract::facts::Usage;

#[rustfmt::skip]
const KEYWORDS: [&str; 32] = [
    "and", "as", "async", "await", "const", "else", "false", "False", "for", "foreach", "function", "if", "in", "instanceof",
    "is", "let", "new", "nil", "None", "not", "null", "of", "or", "return", "track", "true", "True", "typeof", "undefined",
    "unless", "var", "while",
];

/// What the names in a template's expressions mean.
pub struct Names<'s> {
    /// The first name of a path, given its position.
    pub first: fn(&mut Draft<'s>, &'s str, usize) -> RawExprId,
    /// Those that the template binds itself, as a loop does. Where in the file they are bound is not looked at.
    pub bound: FxHashSet<&'s str>,
    /// Whether a name after `|` is that of a filter.
    pub has_filters: bool,
}

impl<'s> Draft<'s> {
    /// Records the uses in `range` of `text`, which has the offsets of this draft's source.
    pub fn read_expressions(&mut self, text: &'s str, range: Range<usize>, names: &Names<'s>) {
        self.nested(|draft| draft.read_run(&text[..range.end], range.start, names));
    }

    fn read_run(&mut self, text: &'s str, mut at: usize, names: &Names<'s>) {
        // The value of the path that ends at `at`, and how many links it has.
        let mut path: Option<(RawExprId, usize)> = None;
        while let Some(next) = text.get(at..).and_then(|rest| rest.chars().next()) {
            let (before, rest) = (text[..at].trim_end(), &text[at..]);
            if matches!(next, '"' | '\'') {
                at += rest[1..].find(next).map_or(1, |length| length + 2);
                path = None;
            } else if matches!(next, '(' | '[')
                && let Some((callee, links)) = path
            {
                let close = closing_bracket(text, at);
                self.read_expressions(text, at + 1..close, names);
                let result = if next == '(' { self.add(RawExpr::Call(callee)) } else { RawExprId::UNKNOWN };
                (at, path) = (close + 1, Some((result, links + 1)));
            } else if is_in_name(next) && next != '@' {
                let name = rest.split(|next| !is_in_name(next) || next == '@').next().unwrap_or(rest);
                let links = path.map_or(0, |(_, links)| links + 1);
                let object = path.filter(|_| links < MAX_DEPTH).map(|(object, _)| object);
                path = self
                    .read_name([before, name, &rest[name.len()..]], at, object, names)
                    .map(|term| (term, links));
                at += name.len();
            } else {
                path = path.filter(|_| ".?!->:".contains(next));
                at += next.len_utf8();
            }
        }
    }

    fn read_name(
        &mut self,
        [before, name, after]: [&'s str; 3],
        at: usize,
        object: Option<RawExprId>,
        names: &Names<'s>,
    ) -> Option<RawExprId> {
        let is_member = (before.ends_with('.') && !before.ends_with(".."))
            || before.ends_with("->")
            || before.ends_with("::");
        let is_filter = names.has_filters && before.ends_with('|') && !before.ends_with("||");
        let is_key = after.starts_with(':') && !after.starts_with("::") && before.ends_with(['{', ',', '(']);
        let is_assigned =
            after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>']));
        let term = match () {
            () if name.starts_with(|first: char| first.is_ascii_digit()) => return None,
            () if is_member => {
                self.add(RawExpr::Member { object: object.unwrap_or(RawExprId::UNKNOWN), name, at })
            }
            () if is_filter => {
                self.use_registered(Usage::Call, "filter ", name, at);
                return None;
            }
            () if is_key || KEYWORDS.contains(&name) => return None,
            () if names.bound.contains(name) => return Some(RawExprId::UNKNOWN),
            () => (names.first)(self, name, at),
        };
        let usage = match () {
            () if after.starts_with('(') => Usage::Call,
            () if is_assigned => Usage::Write,
            () => Usage::Mention,
        };
        self.refer(usage, term, name);
        Some(term)
    }
}
