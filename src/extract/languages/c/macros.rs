//! Finds the macros in positions where the grammar expects none, so that they can be blanked, and reads the names in
//! them.
//!
//! A macro is recognised by its position: the code is valid without it, and invalid with it.

use std::ops::Range;

use super::tokens::{self, Token, Within};
use crate::extract::syntax::{Draft, Names, RawExpr, RawExprId};
use crate::extract::text::names_in;

#[rustfmt::skip]
const QUALIFIERS: [&str; 17] = [
    "const", "constexpr", "enum", "explicit", "extern", "friend", "inline", "mutable", "register", "restrict", "static", "struct",
    "typedef", "typename", "union", "virtual", "volatile",
];
const TYPES: [&str; 11] =
    ["auto", "bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned", "void"];
#[rustfmt::skip]
const KEYWORDS: [&str; 43] = [
    "alignas", "alignof", "and", "asm", "__asm", "__asm__", "case", "catch", "class", "co_await", "co_return", "co_yield", "concept",
    "decltype", "default", "delete", "do", "else", "final", "for", "goto", "if", "namespace", "new", "noexcept", "not", "operator", "or",
    "override", "private", "protected", "public", "requires", "return", "sizeof", "switch", "template", "throw", "try", "typeof",
    "using", "while", "xor",
];
/// What compilers add, which changes nothing about who uses whom.
const EXTENSIONS: [&str; 9] = [
    "__attribute__",
    "__attribute",
    "__declspec",
    "__stdcall",
    "__cdecl",
    "_Thread_local",
    "__thread",
    "__unused",
    "_Pragma",
];
/// A declaration has no more words before its name.
const MAX_WORDS: usize = 24;

/// A part of the source, and what the grammar is shown in its place, padded with spaces.
pub type Edit = (Range<usize>, &'static str);

pub fn edits(source: &str, tokens: &[Token<'_>]) -> Vec<Edit> {
    let mut finder = Finder { source, tokens, kept: Vec::new(), edits: Vec::new() };
    let mut at = 0;
    while at < tokens.len() {
        at = finder.step(at) + 1;
    }
    finder.edits
}

/// Records the uses in what was blanked, and in the bodies of macros.
pub fn scan<'s>(draft: &mut Draft<'s>, text: &'s str) {
    let first = |draft: &mut Draft<'s>, name, at| match is_reserved(name) {
        true => RawExprId::UNKNOWN,
        false => draft.add(RawExpr::Name { name, at }),
    };
    let mut names = Names { first, bound: Default::default(), has_filters: false };
    let tokens = tokens::of(text);
    for (range, _) in edits(text, &tokens)
        .into_iter()
        .filter(|(range, _)| !text[range.clone()].starts_with(['#', '/', '_']))
    {
        draft.read_expressions(text, range, &names);
    }
    for token in tokens.iter().filter(|token| token.is_directive()) {
        let Some(named) = token.text[1..].trim_start().strip_prefix("define") else { continue };
        let rest = named.trim_start().trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
        let (parameters, body) = rest.split_once(')').filter(|_| rest.starts_with('(')).unwrap_or(("", rest));
        names.bound = names_in(parameters).collect();
        let code = body.split("//").next().unwrap_or(body);
        let code = code
            .trim_end()
            .strip_suffix("*/")
            .and_then(|_| code.rsplit_once("/*"))
            .map_or(code, |(code, _)| code);
        let start = token.range.end - body.len();
        draft.read_expressions(text, start..start + code.len(), &names);
    }
}

struct Finder<'t, 's> {
    source: &'s str,
    tokens: &'t [Token<'s>],
    /// The numbers of the tokens so far that the grammar will see, but for directives.
    kept: Vec<usize>,
    edits: Vec<Edit>,
}

impl<'s> Finder<'_, 's> {
    /// Gives the number of the last token that it has dealt with.
    fn step(&mut self, at: usize) -> usize {
        let token = &self.tokens[at];
        if token.is_directive() {
            self.directive(token);
            return at;
        }
        let end = self
            .tokens
            .get(at + 1)
            .filter(|next| next.text == "(")
            .and_then(|next| next.partner)
            .unwrap_or(at);
        match token.text {
            // A pointer to a member.
            _ if self.text(at + 1) == "::" && self.member_pointer(at).is_some() => {
                return self.replace(at, self.member_pointer(at).unwrap_or(at), "");
            }
            _ if token.is_name() && !is_reserved(token.text) => {
                if EXTENSIONS.contains(&token.text)
                    || self.is_statement(at, end)
                    || self.is_attribute(at, end)
                    || self.is_beside_literal(at, end)
                {
                    return self.replace(at, end, "");
                } else if self.before(1) == "if" {
                    return self.replace(at, at, "");
                } else if self.is_type(at, end) {
                    self.kept.push(at);
                    return self.replace(at + 1, end, "");
                }
                self.type_arguments(at, end);
            }
            _ if let Some((end, new)) = self.unknown_syntax(at) => return self.replace(at, end, new),
            _ => {}
        }
        self.kept.push(at);
        at
    }

    /// Plain C++ that the grammar does not know, with its last token and what takes its place.
    fn unknown_syntax(&self, at: usize) -> Option<(usize, &'static str)> {
        let (token, before, next) = (&self.tokens[at], self.before(1), self.text(at + 1));
        let up_to = |ends: &[&str]| (at..at + 4 * MAX_WORDS).find(|&last| ends.contains(&self.text(last)));
        let last_mark = (at..at + MAX_WORDS)
            .take_while(|&one| ["*", "&", "const"].contains(&self.text(one)))
            .last()
            .unwrap_or(at);
        match (token.text, next) {
            ("{", _) if before == "=" && token.within == Within::Arguments => {
                token.partner.filter(|&end| [",", ")"].contains(&self.text(end + 1))).map(|end| (end, "0"))
            }
            // A default for a parameter without a name.
            ("*" | "&", _)
                if self.text(last_mark + 1) == "="
                    && self.tokens[last_mark].range.end < self.tokens[last_mark + 1].range.start =>
            {
                Some((last_mark, ""))
            }
            ("typename", _) if before == "using" => Some((at, "")),
            ("(", _) if before == "new" && self.text(at + 2) == ")" && self.text(at + 3) == ";" => {
                Some((at + 2, "_"))
            }
            ("*", "[") => Some((at, "")),
            ("*", ">") if self.before(2) == "=" => Some((at, "")),
            ("->" | ".", "*") => Some((at + 1, "+")),
            ("operator", "new" | "delete") if token.is_in_function => Some((at + 1, "_")),
            ("template", "class" | "struct") => up_to(&[";"]).map(|end| (end, "")),
            (":", _) if before == "enum" => up_to(&["{"]).map(|open| (open - 1, "")),
            ("<", _) if self.before(2) == "~" => up_to(&[">"]).map(|end| (end, "")),
            (word, "{") if TYPES.contains(&word) && ["(", "=", ","].contains(&before) => Some((at, "_")),
            _ => None,
        }
    }

    /// The last token of `A::B::` before a star.
    fn member_pointer(&self, at: usize) -> Option<usize> {
        let marks = (at + 1..at + MAX_WORDS).step_by(2).take_while(|&mark| self.text(mark) == "::");
        marks.last().filter(|&mark| self.text(mark + 1) == "*")
    }

    fn directive(&mut self, token: &Token<'s>) {
        let (start, word) = (token.range.start, token.text[1..].trim_start());
        let is_idle = ["", "error", "undef"].contains(&names_in(word).next().unwrap_or_default());
        if is_idle || token.within == Within::List && !word.starts_with("if") && !word.starts_with('e') {
            return self.edits.push((token.range.clone(), ""));
        }
        // A comment ends the body of a macro for the grammar.
        let comments = token.text.match_indices("/*").filter(|_| word.starts_with("define"));
        for (offset, _) in
            comments.filter(|(offset, _)| token.text[..*offset].matches('"').count().is_multiple_of(2))
        {
            let end = token.text[offset..].find("*/").map_or(token.text.len(), |length| offset + length + 2);
            let is_inside = end < token.text.trim_end().len();
            self.edits.extend(is_inside.then_some((start + offset..start + end, "")));
        }
        for (offset, call) in token.text.match_indices("__has_include") {
            let rest = &token.text[offset + call.len()..];
            let length = rest.find(')').filter(|_| rest.trim_start().starts_with('('));
            self.edits
                .extend(length.map(|length| (start + offset..start + offset + call.len() + length + 1, "1")));
        }
    }

    /// `DECLARE(x)` and `END` without a semicolon, or `for_each(x, list)` before a block.
    fn is_statement(&self, at: usize, end: usize) -> bool {
        let (token, next, has_arguments) = (&self.tokens[at], self.next_code(end), end > at);
        let is_word = self.tokens.get(next).is_some_and(Token::is_name);
        if token.within == Within::List {
            return ["{", ","].contains(&self.before(1))
                && is_capitals(token.text)
                && is_word
                && next > end + 1;
        }
        if !self.starts_statement() || token.within == Within::Arguments {
            return false;
        }
        let ends_line = self
            .tokens
            .get(next)
            .is_none_or(|next| self.source[self.tokens[end].range.end..next.range.start].contains('\n'));
        match self.text(next) {
            "{" => has_arguments && token.within == Within::Statements,
            ";" if token.within == Within::Declarations && is_capitals(token.text) => has_arguments,
            ";" => has_arguments && [",", "static"].contains(&self.text(at + 2)),
            _ if !has_arguments && !is_capitals(token.text) => false,
            "" | "}" => true,
            word if has_arguments && is_capitals(token.text) && is_capitals(word) => true,
            "const" | "noexcept" | "override" | "try" | "requires" if has_arguments => {
                is_capitals(token.text) && ends_line
            }
            word if is_word && ends_line => {
                let starts_declaration = self.words_from(next) > 1
                    || is_capitals(word)
                    || has_arguments && !is_capitals(token.text);
                starts_declaration
                    || is_reserved(word)
                    || token.within == Within::Statements
                    || next > end + 1
            }
            _ => false,
        }
    }

    /// One word too many in a declaration, before its type, before its name or after it.
    fn is_attribute(&self, at: usize, end: usize) -> bool {
        let (name, next) = (self.tokens[at].text, self.text(end + 1));
        let is_before_name = self.tokens.get(end + 1).is_some_and(Token::is_name);
        if ["class", "struct", "union", "enum"].contains(&self.before(1)) {
            return is_before_name
                && !is_reserved(next)
                && (end > at || ["{", ":", "final"].contains(&self.text(end + 2)));
        }
        let is_first = ![".", "->", "::", "~"].contains(&self.before(1));
        if is_first
            && is_before_name
            && self.words_from(end + 1) > 1
            && (is_capitals(name) || end == at && !is_capitals(next))
        {
            return true;
        }
        let is_type = |word: &str| is_word(word) && (!is_reserved(word) || TYPES.contains(&word));
        let (one, two) = (self.before(1), self.before(2));
        match one {
            _ if !is_capitals(name) => false,
            _ if TYPES.contains(&one) && next == "*" && end == at => true,
            // A calling convention.
            "(" => {
                next == "*"
                    && is_type(two)
                    && !self.tokens[at].is_in_function
                    && (3..5).any(|ahead| self.text(end + ahead) == ")" && self.text(end + ahead + 1) == "(")
            }
            _ if is_before_name && !is_reserved(next) && !is_capitals(next) => {
                is_type(one) || one == "*" || one == "&"
            }
            _ if ![";", "=", ",", "{", ")", ":", "override", "const"].contains(&next)
                && !is_capitals(next) =>
            {
                false
            }
            "]" => two != "]" && self.before(3) != "delete" && self.tokens[at].within != Within::List,
            ")" | "const" | "override" => {
                self.follows_parameters() && self.tokens[at].within == Within::Declarations
            }
            _ => {
                is_word(one)
                    && !is_reserved(one)
                    && !is_capitals(one)
                    && (is_type(two) || ["*", "&", ">"].contains(&two))
            }
        }
    }

    /// `"%" PRIu64 "\n"` or `40 MB`.
    fn is_beside_literal(&self, at: usize, end: usize) -> bool {
        let (name, before) = (self.tokens[at].text, self.before(1));
        let follows = before.ends_with('"') && before != "\"C\""
            || before.starts_with(|first: char| first.is_ascii_digit());
        name.bytes().take(2).all(|byte| byte.is_ascii_uppercase())
            && (follows || self.text(end + 1).starts_with('"'))
    }

    /// `LIST_OF(item) items;`
    fn is_type(&self, at: usize, end: usize) -> bool {
        let is_named = self
            .tokens
            .get(end + 1)
            .is_some_and(|next| next.is_name() && !is_reserved(next.text) && !is_capitals(next.text));
        let is_tag = self.before(1) == "struct" && self.text(end + 1) == "{";
        end > at && (is_tag || is_named && (self.starts_statement() || QUALIFIERS.contains(&self.before(1))))
    }

    /// `va_arg(list, char *)`: a macro takes types, and nothing, as arguments.
    fn type_arguments(&mut self, at: usize, end: usize) {
        let before = self.before(1);
        let is_declared =
            is_word(before) && !KEYWORDS.contains(&before) || ["<", "::", "~"].contains(&before);
        let is_call = self.tokens[at].is_in_function
            && self.tokens[at].within != Within::Declarations
            && !is_declared
            && self.tokens[at].text != "offsetof"
            && (before != "*" || self.tokens[at].text == "va_arg");
        let mut start = at + 2;
        while is_call && start < end {
            let mut stop = start;
            while stop < end && self.text(stop) != "," {
                stop = self.tokens[stop].partner.filter(|&partner| partner > stop).unwrap_or(stop) + 1;
            }
            let words = &self.tokens[start..stop.min(end)];
            let is_plain = words.iter().all(|word| word.is_name() || word.text == "*");
            let is_type = words.last().is_some_and(|last| last.text == "*")
                || words
                    .first()
                    .is_some_and(|first| TYPES.contains(&first.text) || QUALIFIERS.contains(&first.text));
            let is_operator = matches!(words, [first, ..] if words.len() <= 2 && words.iter().all(|word| "<>=!+-*/%&|^".contains(word.text)) && !first.is_name());
            if is_plain && is_type || is_operator {
                self.replace(start, stop - 1, "0");
            }
            start = stop + 1;
        }
    }

    /// How many words of a type and a name start at a token. A built-in type and a name count as two however many they are.
    fn words_from(&self, mut at: usize) -> usize {
        let (mut count, mut ends_in_capitals, mut has_type) = (0, false, false);
        for _ in 0..MAX_WORDS {
            match self.text(at) {
                word if TYPES.contains(&word) => has_type = true,
                word if QUALIFIERS.contains(&word) || word == "*" || word == "&" => {}
                "::" => at += 1,
                "operator" => return count + 1,
                "<" if count > 0
                    && let Some(end) =
                        (at..at + MAX_WORDS).find(|&end| [">", ";"].contains(&self.text(end))) =>
                {
                    at = end - usize::from(self.text(end) == ";")
                }
                word if is_word(word) && !is_reserved(word) && !EXTENSIONS.contains(&word) => {
                    (count, ends_in_capitals) = (count + 1, is_capitals(word))
                }
                _ => break,
            }
            at += 1;
        }
        if has_type { 2 } else { count - usize::from(ends_in_capitals) }
    }

    fn starts_statement(&self) -> bool {
        matches!(self.before(1), "" | ";" | "{" | "}" | "else")
            || self.before(1) == ":"
                && ["public", "private", "protected", "default"].contains(&self.before(2))
    }

    fn follows_parameters(&self) -> bool {
        let closer = self
            .kept
            .iter()
            .rev()
            .take(3)
            .map(|&number| &self.tokens[number])
            .find(|token| token.text == ")");
        let name =
            closer.and_then(|closer| closer.partner?.checked_sub(1)).map_or("", |number| self.text(number));
        name == ")" || is_word(name) && !is_reserved(name)
    }

    fn replace(&mut self, first: usize, last: usize, new: &'static str) -> usize {
        self.edits.push((self.tokens[first].range.start..self.tokens[last].range.end, new));
        last
    }

    fn next_code(&self, at: usize) -> usize {
        at + 1 + self.tokens[at + 1..].iter().take_while(|token| token.is_directive()).count()
    }

    fn text(&self, at: usize) -> &'s str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The kept token this many places back.
    fn before(&self, places: usize) -> &'s str {
        self.kept.len().checked_sub(places).map_or("", |index| self.text(self.kept[index]))
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && !text.ends_with('"')
}

fn is_reserved(word: &str) -> bool {
    QUALIFIERS.contains(&word) || TYPES.contains(&word) || KEYWORDS.contains(&word)
}

fn is_capitals(word: &str) -> bool {
    is_word(word) && word.len() > 2 && !word.contains(char::is_lowercase)
}
