//! The tokens of a statement: names, keywords, literals and operators.

use crate::knowledge::lexer::{Dialect, Kind, tokenize};

/// Keywords of many languages, which are rarely names in the others. A [`Dialect`] has the rest.
#[rustfmt::skip]
const KEYWORDS: [&str; 41] = [
    "and", "as", "assert", "async", "await", "break", "case", "catch", "class", "const", "continue", "default", "do",
    "elif", "else", "elseif", "elsif", "except", "finally", "for", "foreach", "if", "in", "instanceof", "is", "let",
    "mut", "new", "not", "or", "raise", "return", "switch", "synchronized", "throw", "try", "typeof", "unless", "var",
    "while", "yield",
];
/// These are usual names of variables too, and are keywords only where a statement can start.
const SOFT_KEYWORDS: [&str; 9] =
    ["begin", "default", "ensure", "go", "guard", "match", "next", "val", "when"];
const AFTER_VARIABLE: [&str; 10] = ["=", ":=", ",", ")", "]", "[", "==", "!=", "+", "-"];
const LITERALS: [&str; 9] = ["true", "false", "True", "False", "None", "null", "nil", "undefined", "nullptr"];
#[rustfmt::skip]
const OPERATORS: [&str; 24] = [
    "||", "!=", "<=", ">=", "->", "::", ":=", "+=", "-=", "*=", "/=", "|=", "&=", "?.", "??", "?:", "&.", "..", "===",
    "!==", "||=", "&&=", "??=", "...",
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Class {
    #[default]
    Name,
    Keyword,
    String,
    /// A number, or a word such as `true`.
    Literal,
    Mark,
}

#[derive(Clone, Eq)]
pub struct StatementToken {
    pub class: Class,
    pub text: String,
    /// Its first byte in the excerpt.
    pub offset: usize,
    pub(super) starts_line: bool,
}

impl StatementToken {
    /// Its text, unless it is a string, whose contents must not be mistaken for code.
    pub fn code(&self) -> &str {
        if self.class == Class::String { "\"" } else { &self.text }
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.code())
    }

    pub fn is_keyword(&self, keywords: &[&str]) -> bool {
        self.class == Class::Keyword && self.is_any(keywords)
    }

    pub fn is_value(&self) -> bool {
        matches!(self.class, Class::String | Class::Literal)
    }

    /// Whether a member's name follows it.
    pub fn is_dot(&self) -> bool {
        self.is_any(&[".", "?.", "&.", "::", "->"])
    }

    /// 1 for an opening bracket, and -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is_any(&["(", "["])) - i32::from(self.is_any(&[")", "]"]))
    }
}

impl PartialEq for StatementToken {
    fn eq(&self, other: &Self) -> bool {
        (self.class, &self.text) == (other.class, &other.text)
    }
}

pub(super) fn tokens(text: &str, dialect: &Dialect) -> Vec<StatementToken> {
    let mut tokens: Vec<StatementToken> = Vec::new();
    let lexemes = tokenize(text, dialect).0.into_iter();
    for lexeme in lexemes.filter(|lexeme| !matches!(lexeme.kind, Kind::Line(_)) && lexeme.syntax() != "\n") {
        let last = tokens.last_mut();
        let is_member = last.as_ref().is_some_and(|last| last.is_any(&[".", "?.", "&.", "::", "$"]));
        let word = lexeme.text.as_str();
        let class = match lexeme.kind {
            Kind::String => Class::String,
            Kind::Word if word.starts_with(|first: char| first.is_ascii_digit()) => Class::Literal,
            Kind::Word if is_member || !dialect.has_brackets => Class::Name,
            Kind::Word if LITERALS.contains(&word) => Class::Literal,
            Kind::Word if KEYWORDS.contains(&word) || dialect.keywords.contains(&word) => Class::Keyword,
            Kind::Word => Class::Name,
            Kind::Mark | Kind::Line(_) => Class::Mark,
        };
        let continues = |last: &&mut StatementToken| {
            let is_operator = OPERATORS.iter().any(|both| both.strip_prefix(&last.text) == Some(word));
            // In Ruby, these end a method's name.
            let ends_name = || {
                dialect.lines_end_statements
                    && last.class != Class::Mark
                    && ["?", "!"].contains(&word)
                    && !text[lexeme.offset + 1..].starts_with('=')
            };
            let is_adjacent = last.class != Class::String && last.offset + last.text.len() == lexeme.offset;
            class == Class::Mark && is_adjacent && (is_operator || ends_name())
        };
        match last.filter(continues) {
            Some(last) => last.text += word,
            None => tokens.push(StatementToken {
                class,
                text: lexeme.text,
                offset: lexeme.offset,
                starts_line: lexeme.starts_line,
            }),
        }
    }
    // `#count` is the member `count`, made private.
    tokens.dedup_by(|name, mark| {
        let is_private = dialect.has_private_names && mark.code() == "#";
        if is_private {
            (mark.class, mark.text) = (Class::Name, std::mem::take(&mut name.text));
        }
        is_private
    });
    for position in 0..tokens.len() {
        if tokens[position].is_keyword(&SOFT_KEYWORDS) && !is_meant_as_keyword(&tokens, position) {
            tokens[position].class = Class::Name;
        }
    }
    tokens
}

fn is_meant_as_keyword(tokens: &[StatementToken], position: usize) -> bool {
    let next = tokens.get(position + 1).filter(|next| !next.starts_line);
    let is_used = next.is_some_and(|next| next.is_dot() || next.is_any(&AFTER_VARIABLE));
    let is_operand =
        !tokens[position].starts_line && tokens[position - 1].is_any(&["(", ",", "==", "!=", "return"]);
    match tokens[position].text.as_str() {
        "default" => next.is_some_and(|next| next.is_any(&[":", "->"])),
        _ => !is_used && !is_operand,
    }
}
