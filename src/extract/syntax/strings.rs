//! Reads a string that is built from literals and names, as paths and URLs are.
//!
//! It works on the text, since languages write these in nearly the same way while their grammars differ.

use super::brackets::closing_bracket;
use super::draft::Draft;
use super::raw_expr::{RawExpr, RawExprId};
use super::routing::Piece;

/// No more of an expression is read.
const MAX_BYTES: usize = 500;
const MAX_NESTING: usize = 4;
const JOINERS: [&str; 5] = ["+", ". ", ".. ", "<> ", "~ "];
/// What follows one of these is the value unless something else is configured.
const DEFAULTS: [&str; 4] = ["||", "??", "?:", "or "];
/// Functions that fill their first argument from the others, and those that only wrap it.
const FORMATTERS: [&str; 3] = ["Sprintf", "format", "Format"];
const WRAPPERS: [&str; 8] = ["URI", "URL", "Uri", "create", "parse", "String", "base_path", "encodeURI"];
/// Functions that give a setting, or else their second argument.
const SETTING_READERS: [&str; 6] = ["get", "getenv", "env", "fetch", "getOrDefault", "getProperty"];

impl<'s> Draft<'s> {
    /// The string that starts at a position, and where it ends. `None` if no literal or name starts there.
    pub fn string_at(&mut self, at: usize) -> Option<(Vec<Piece>, usize)> {
        let end = self.source.floor_char_boundary(at + MAX_BYTES);
        let mut cursor = Cursor { text: self.source.get(..end).filter(|_| at <= end)?, at, depth: 0 };
        Some((cursor.expression(self)?, cursor.at))
    }

    /// The text of the plain literal that starts at a position.
    pub fn literal_at(&self, at: usize) -> Option<&'s str> {
        let text = self.source.get(at..)?.trim_start();
        let quote = text.chars().next().filter(|first| matches!(first, '"' | '\'' | '`'))?;
        let (inside, _) = text[1..text.floor_char_boundary(MAX_BYTES)].split_once(quote)?;
        Some(inside).filter(|inside| !inside.contains(['$', '{', '\n', '\\']))
    }

    /// The path that `written` spells, such as `a.b`, `A::B` or `$this->c`.
    pub fn dotted(&mut self, written: &'s str, at: usize) -> RawExprId {
        let mut names = written.split(['.', ':', '-', '>']).filter(|name| !name.is_empty());
        let is_path = written.chars().all(|next| is_in_name(next) || ".:->".contains(next));
        let Some(first) = names.next().filter(|_| is_path) else { return RawExprId::UNKNOWN };
        let first = self.add(RawExpr::Name { name: first, at });
        names.fold(first, |object, name| self.add(RawExpr::Member { object, name, at }))
    }
}

struct Cursor<'s> {
    text: &'s str,
    at: usize,
    depth: usize,
}

impl<'s> Cursor<'s> {
    fn rest(&self) -> &'s str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Passes white space and the first of `words` that follows it.
    fn take(&mut self, words: &[&str]) -> bool {
        let rest = self.rest().trim_start();
        let word = words.iter().find(|word| rest.starts_with(**word));
        word.map(|word| self.at = self.text.len() - rest.len() + word.len()).is_some()
    }

    fn expression(&mut self, draft: &mut Draft<'s>) -> Option<Vec<Piece>> {
        let mut pieces = self.operand(draft)?;
        loop {
            let is_default = self.take(&DEFAULTS);
            // PHP's dot may touch a quote on either side.
            let is_dot = self.text.get(..self.at)?.ends_with(['"', '\'']) && self.rest().starts_with(".$")
                || self.rest().starts_with(".'")
                || self.rest().starts_with(".\"");
            if !is_default && !self.take(if is_dot { &["."] } else { &JOINERS }) {
                return Some(pieces);
            }
            let next = self.operand(draft).unwrap_or_else(|| vec![Piece::UNKNOWN]);
            pieces = if is_default { next } else { [pieces, next].concat() };
        }
    }

    fn operand(&mut self, draft: &mut Draft<'s>) -> Option<Vec<Piece>> {
        self.take(&["&", "new ", ""]);
        let (start, rest) = (self.at, self.rest());
        let mut length = 0;
        while let Some(name) =
            rest[length..].split(|next| !is_in_name(next)).next().filter(|name| !name.is_empty())
        {
            length += name.len();
            let goes_on = |mark: &&str| {
                rest[length..].strip_prefix(mark).is_some_and(|next| next.starts_with(char::is_alphabetic))
            };
            let Some(mark) = [".", "::", "->"].into_iter().find(goes_on) else { break };
            length += mark.len();
        }
        let (name, after) = rest.split_at(length);
        self.at += length;
        match after.trim_start_matches('!').chars().next() {
            Some(quote @ ('"' | '\'' | '`')) if length <= 2 && !after.starts_with('!') => {
                self.literal(draft, name, quote)
            }
            _ if name.is_empty() => None,
            Some('(' | '[') => Some(self.call(draft, name).unwrap_or_else(|| vec![Piece::UNKNOWN])),
            _ => Some(vec![Piece::Value(draft.dotted(name, start))]),
        }
    }

    fn call(&mut self, draft: &mut Draft<'s>, callee: &str) -> Option<Vec<Piece>> {
        self.take(&["!"]);
        let close = closing_bracket(self.text, self.at);
        let mut inner = Self { text: &self.text[..close], at: self.at + 1, depth: self.depth + 1 };
        self.at = (close + 1).min(self.text.len());
        let name =
            callee.rsplit(['.', ':']).next().filter(|_| inner.depth <= MAX_NESTING && inner.at <= close)?;
        let first = inner.expression(draft)?;
        let mut next = || inner.take(&[","]).then(|| inner.expression(draft)).flatten();
        match first.as_slice() {
            [Piece::Text(format)] if FORMATTERS.contains(&name) => Some(filled(format, next)),
            _ if SETTING_READERS.contains(&name) => next(),
            _ => Some(first).filter(|_| WRAPPERS.contains(&name)),
        }
    }

    fn literal(&mut self, draft: &mut Draft<'s>, prefix: &str, quote: char) -> Option<Vec<Piece>> {
        let (mut pieces, mut plain) = (Vec::new(), String::new());
        let has_braces = prefix.contains(['f', 'F', '$']);
        self.at += 1;
        loop {
            let rest = self.rest();
            let next = rest.chars().next().filter(|&next| next != '\n')?;
            let opener = ["${", "#{", "\\(", "{$"].into_iter().find(|opener| rest.starts_with(opener));
            let (hole, length) = match opener {
                _ if next == quote => break,
                _ if has_braces && (rest.starts_with("{{") || rest.starts_with("}}")) => (None, 2),
                _ if has_braces && next == '{' || opener == Some("{$") => self.hole(0),
                Some(_) => self.hole(1),
                None if next == '$' && rest[1..].starts_with(char::is_alphabetic) => {
                    let length = 1 + rest[1..].find(|next| !is_in_name(next)).unwrap_or(0);
                    (Some(&rest[1..length]), length)
                }
                None => (None, next.len_utf8()),
            };
            match hole {
                Some(hole) => {
                    pieces.extend((!plain.is_empty()).then(|| Piece::Text(std::mem::take(&mut plain))));
                    pieces.push(Piece::Value(draft.dotted(hole.trim(), self.at)));
                }
                None => plain.push(next),
            }
            self.at += length;
        }
        self.at += 1;
        pieces.extend((!plain.is_empty() || pieces.is_empty()).then_some(Piece::Text(plain)));
        Some(pieces)
    }

    /// What lies within the bracket that is `skipped` bytes ahead, and how many bytes there are up to its end.
    fn hole(&self, skipped: usize) -> (Option<&'s str>, usize) {
        let close = closing_bracket(self.text, self.at + skipped);
        (self.text.get(self.at + skipped + 1..close), close + 1 - self.at)
    }
}

/// `format` with each `%s` or `{}` replaced by the next argument.
fn filled(format: &str, mut next: impl FnMut() -> Option<Vec<Piece>>) -> Vec<Piece> {
    let marked = ["%s", "%d", "%v"].iter().fold(format.to_owned(), |text, verb| text.replace(verb, "{}"));
    let mut pieces = Vec::new();
    for (position, part) in marked.split("{}").enumerate() {
        if position > 0 {
            pieces.extend(next().unwrap_or_else(|| vec![Piece::UNKNOWN]));
        }
        pieces.push(Piece::Text(part.to_owned()));
    }
    pieces
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '@')
}
