//! Splits Python into tokens. Each function returns `None` for text that it does not support.

use super::MAX_NESTING;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A keyword, an operator or a bracket.
    Fixed,
    Name,
    /// A whole node of this kind.
    Leaf(&'static str),
    /// The same, for a node that may stand anywhere.
    Extra(&'static str),
    StringStart,
    /// A run of text in a string. The escapes within it follow as tokens.
    StringContent,
    /// Text after the colon of an interpolation, which gets no node.
    FormatText,
    /// The end of a logical line.
    Newline,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub class: Class,
    pub text: &'s str,
    pub start: u32,
    /// The indentation of its line.
    pub indent: u32,
    /// For an opening bracket, the position of its closing one among the tokens. For any other token, its own.
    pub closer: u32,
}

impl Token<'_> {
    pub fn range(&self) -> std::ops::Range<u32> {
        self.start..self.start + self.text.len() as u32
    }
}

pub fn tokens(source: &str) -> Option<Vec<Token<'_>>> {
    let tokens = Vec::with_capacity(source.len() / 6);
    let mut lexer = Lexer { source, at: 0, indent: 0, tokens, open_brackets: Vec::new() };
    lexer.take_indent();
    let mut is_in_statement = false;
    while let Some(&byte) = lexer.rest().first() {
        if byte == b'\n' && lexer.open_brackets.is_empty() {
            if std::mem::take(&mut is_in_statement) {
                lexer.push(Class::Newline, 0);
            }
            lexer.at += 1;
            lexer.take_indent();
        } else {
            is_in_statement |= lexer.token()?;
        }
    }
    if is_in_statement {
        lexer.push(Class::Newline, 0);
    }
    lexer.indent = 0;
    lexer.push(Class::End, 0);
    lexer.open_brackets.is_empty().then_some(lexer.tokens)
}

struct Lexer<'s> {
    source: &'s str,
    at: usize,
    indent: u32,
    tokens: Vec<Token<'s>>,
    /// Positions among the tokens.
    open_brackets: Vec<usize>,
}

struct Quoting<'s> {
    quote: &'s [u8],
    is_raw: bool,
    is_bytes: bool,
    is_format: bool,
}

impl<'s> Lexer<'s> {
    /// Takes one token or space, and says whether it was code.
    fn token(&mut self) -> Option<bool> {
        match self.rest() {
            [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => {
                self.at += 1 + self.rest()[1..].iter().take_while(|&&byte| byte == b' ').count();
                return Some(false);
            }
            [b'#', ..] => {
                let length = memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
                self.push(Class::Extra("comment"), length);
                return Some(false);
            }
            [b'\\', b'\n', ..] => self.push(Class::Extra("line_continuation"), 2),
            [b'\\', b'\r', b'\n', ..] => self.push(Class::Extra("line_continuation"), 3),
            [b'"' | b'\'', ..] => self.string(0)?,
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number()?,
            [b'(' | b'[' | b'{', ..] => self.open_bracket()?,
            [b')' | b']' | b'}', ..] => self.close_bracket()?,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => self.word()?,
            [b'.', b'.', b'.', ..] => self.push(Class::Leaf("ellipsis"), 3),
            rest => self.push(Class::Fixed, operator_length(rest)?),
        }
        Some(true)
    }

    fn take_indent(&mut self) {
        self.indent = 0;
        while let Some(&space @ (b' ' | b'\t')) = self.rest().first() {
            self.indent += if space == b' ' { 1 } else { 8 };
            self.at += 1;
        }
    }

    fn open_bracket(&mut self) -> Option<()> {
        self.open_brackets.push(self.tokens.len());
        self.push(Class::Fixed, 1);
        (self.open_brackets.len() <= MAX_NESTING).then_some(())
    }

    fn close_bracket(&mut self) -> Option<()> {
        let opener = self.open_brackets.pop()?;
        self.tokens[opener].closer = self.tokens.len() as u32;
        self.push(Class::Fixed, 1);
        Some(())
    }

    fn word(&mut self) -> Option<()> {
        let mut length =
            self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
        if self.rest().get(length).is_some_and(|byte| !byte.is_ascii()) {
            let rest = &self.source[self.at..];
            length = rest
                .find(|next: char| !next.is_alphabetic() && !next.is_ascii_digit() && next != '_')
                .unwrap_or(rest.len());
        }
        let word = &self.source[self.at..self.at + length];
        let class = match word {
            "" => return None,
            _ if length <= 2
                && matches!(self.rest().get(length), Some(b'"' | b'\''))
                && word.bytes().all(|byte| b"bfrtuBFRTU".contains(&byte)) =>
            {
                return self.string(length);
            }
            "True" => Class::Leaf("true"),
            "False" => Class::Leaf("false"),
            "None" => Class::Leaf("none"),
            _ if is_keyword(word) => Class::Fixed,
            _ => Class::Name,
        };
        self.push(class, length);
        Some(())
    }

    fn number(&mut self) -> Option<()> {
        let rest = self.rest();
        // An underscore may stand only between two digits.
        let skip = |from: usize, radix: u32| {
            let is_digit = |at: usize| rest.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
            let is_separator = |at: usize| at > from && rest.get(at) == Some(&b'_') && is_digit(at + 1);
            (from..).find(|&at| !is_digit(at) && !is_separator(at)).unwrap_or(from)
        };
        let radix = match rest {
            [b'0', b'x' | b'X', ..] => 16,
            [b'0', b'o' | b'O', ..] => 8,
            [b'0', b'b' | b'B', ..] => 2,
            _ => 10,
        };
        if radix != 10 {
            let length = Some(skip(2, radix)).filter(|&length| length > 2)?;
            self.push(Class::Leaf("integer"), length);
            return Some(());
        }
        let whole = skip(0, 10);
        let mut length = if rest.get(whole) == Some(&b'.') { skip(whole + 1, 10) } else { whole };
        match rest[length..] {
            [b'e' | b'E', b'0'..=b'9', ..] => length = skip(length + 1, 10),
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => length = skip(length + 2, 10),
            _ => {}
        }
        let kind = if length == whole { "integer" } else { "float" };
        self.push(Class::Leaf(kind), length + usize::from(matches!(rest.get(length), Some(b'j' | b'J'))));
        Some(())
    }

    fn string(&mut self, prefix_length: usize) -> Option<()> {
        let (prefix, quoted) = self.rest().split_at(prefix_length);
        let has = |letter: u8| prefix.iter().any(|own| own.eq_ignore_ascii_case(&letter));
        let quote = &quoted[..if quoted.starts_with(&[quoted[0]; 3]) { 3 } else { 1 }];
        let quoting =
            Quoting { quote, is_raw: has(b'r'), is_bytes: has(b'b'), is_format: has(b'f') || has(b't') };
        // The grammar has no node for a line continuation before a string.
        while self.tokens.pop_if(|last| last.class == Class::Extra("line_continuation")).is_some() {}
        self.push(Class::StringStart, prefix_length + quote.len());
        loop {
            self.string_content(&quoting)?;
            if self.rest().starts_with(quote) {
                self.push(Class::Leaf("string_end"), quote.len());
                return Some(());
            }
            self.interpolation()?;
        }
    }

    /// Stops at the closing quote, or at an interpolation.
    fn string_content(&mut self, quoting: &Quoting<'_>) -> Option<()> {
        let start = self.at;
        let position = self.tokens.len();
        self.push(Class::StringContent, 0);
        loop {
            self.at += self
                .rest()
                .iter()
                .position(|byte| matches!(byte, b'"' | b'\'' | b'\\' | b'{' | b'}' | b'\n' | 0))?;
            match self.rest() {
                rest if rest.starts_with(quoting.quote) => break,
                [b'{', b'{', ..] | [b'}', b'}', ..] if quoting.is_format => {
                    self.push(Class::Leaf("escape_interpolation"), 2)
                }
                [b'{', ..] if quoting.is_format => break,
                [b'}', ..] if quoting.is_format => return None,
                [b'\n', ..] if quoting.quote.len() == 1 => return None,
                [0, ..] => return None,
                [b'\\', b'\r', b'\n', ..] if quoting.is_raw => self.at += 3,
                [b'\\', b'\\' | b'"' | b'\'' | b'\n', ..] if quoting.is_raw => self.at += 2,
                [b'\\', b'N' | b'u' | b'U', ..] if quoting.is_bytes => self.at += 2,
                [b'\\', after @ ..] if !quoting.is_raw => match escape_length(after) {
                    Some(length) => self.push(Class::Leaf("escape_sequence"), 1 + length),
                    None => self.push(Class::Fixed, 1),
                },
                _ => self.at += 1,
            }
        }
        self.tokens[position].text = &self.source[start..self.at];
        self.tokens.pop_if(|_| start == self.at);
        Some(())
    }

    fn interpolation(&mut self) -> Option<()> {
        self.open_bracket()?;
        let depth = self.open_brackets.len();
        loop {
            match self.rest() {
                [b'}', ..] if self.open_brackets.len() == depth => return self.close_bracket(),
                [b'!', b'a'..=b'z', ..] => self.push(Class::Leaf("type_conversion"), 2),
                [b':', ..] if self.open_brackets.len() == depth => self.format_specifier()?,
                [b')' | b']', ..] if self.open_brackets.len() == depth => return None,
                _ => drop(self.token()?),
            }
        }
    }

    fn format_specifier(&mut self) -> Option<()> {
        self.push(Class::Fixed, 1);
        loop {
            match self.rest().iter().position(|byte| matches!(byte, b'{' | b'}' | b'\n'))? {
                0 if self.rest()[0] == b'{' => self.interpolation()?,
                0 => return (self.rest()[0] == b'}').then_some(()),
                length => self.push(Class::FormatText, length),
            }
        }
    }

    fn push(&mut self, class: Class, length: usize) {
        self.tokens.push(Token {
            class,
            text: &self.source[self.at..self.at + length],
            start: self.at as u32,
            indent: self.indent,
            closer: self.tokens.len() as u32,
        });
        self.at += length;
    }

    fn rest(&self) -> &'s [u8] {
        &self.source.as_bytes()[self.at..]
    }
}

fn operator_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'*', b'*', b'=', ..] | [b'/', b'/', b'=', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => {
            Some(3)
        }
        [b'*', b'*', ..] | [b'/', b'/', ..] | [b'<', b'<', ..] | [b'>', b'>', ..] | [b'-', b'>', ..] => {
            Some(2)
        }
        [first, b'=', ..] if b"+-*/@%&|^<>=!:".contains(first) => Some(2),
        [first, ..] if b".,=:+-*/@%&|^<>~;".contains(first) => Some(1),
        _ => None,
    }
}

/// Of what follows a backslash.
fn escape_length(text: &[u8]) -> Option<usize> {
    let hex = |digits: usize| text.get(1..=digits)?.iter().all(u8::is_ascii_hexdigit).then_some(1 + digits);
    match text {
        [b'x', ..] => hex(2),
        [b'u', ..] => hex(4),
        [b'U', ..] => hex(8),
        [b'0'..=b'9', ..] => Some(text.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count()),
        [b'N', b'{', name @ ..] => {
            let length =
                name.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b" -".contains(byte)).count();
            (name.get(length) == Some(&b'}')).then_some(length + 3)
        }
        [b'\r', b'\n', ..] => Some(2),
        [first, ..] => b"\n'\"abfrntv\\".contains(first).then_some(1),
        [] => None,
    }
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word,
        "and" | "as" | "assert" | "async" | "await" | "break" | "class" | "continue" | "def" | "del" | "elif" | "else"
        | "except" | "finally" | "for" | "from" | "global" | "if" | "import" | "in" | "is" | "lambda" | "nonlocal"
        | "not" | "or" | "pass" | "raise" | "return" | "try" | "while" | "with" | "yield")
}
