//! Splits a piece of code into tokens, knowing only how its language writes strings and comments.

mod dialect;
mod strings;

pub use dialect::Dialect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Mark,
    String,
    /// A line break, with the change in the depth of indentation.
    Line(i32),
}

#[derive(Eq)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    pub starts_line: bool,
    /// Its first byte in the text.
    pub offset: usize,
}

/// Operators that mean something else with a space inside.
const PAIRS: [&str; 6] = ["=>", "++", "--", "==", "&&", "**"];
/// A line break ends the statement after these, where semicolons are optional.
const ENDING_WORDS: [&str; 4] = ["return", "break", "continue", "yield"];

impl Token {
    /// Its text, unless it is a string, whose contents must not be mistaken for punctuation.
    pub fn syntax(&self) -> &str {
        if self.kind == Kind::String { "\"" } else { &self.text }
    }

    pub fn ends_value(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::String) || [")", "]", ">", "!"].contains(&self.syntax())
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.text) == (other.kind, &other.text)
    }
}

/// The tokens of the code, and the words of its comments.
pub fn tokenize(text: &str, dialect: &Dialect) -> (Vec<Token>, Vec<String>) {
    let mut lexer =
        Lexer { dialect, tokens: Vec::new(), comment_words: Vec::new(), indents: Vec::new(), depth: 0 };
    // The indentation of the line, until its first token is taken.
    let (mut rest, mut indent) = (text, Some(0));
    while let Some(character) = rest.chars().next() {
        let length = if character == '\n' {
            indent = Some(0);
            1
        } else if character.is_whitespace() {
            indent = indent.map(|width| if character == '\t' { width / 8 * 8 + 8 } else { width + 1 });
            character.len_utf8()
        } else if rest.starts_with("\\\n") && (dialect.has_layout || dialect.lines_end_statements) {
            2
        } else if let Some(length) = lexer.comment(rest) {
            length
        } else {
            lexer.token(rest, text.len() - rest.len(), indent.take())
        };
        rest = &rest[length..];
    }
    (lexer.tokens, lexer.comment_words)
}

struct Lexer<'d> {
    dialect: &'d Dialect,
    tokens: Vec<Token>,
    comment_words: Vec<String>,
    indents: Vec<usize>,
    depth: usize,
}

impl Lexer<'_> {
    /// Consumes the comment that `rest` starts with, and returns its length.
    fn comment(&mut self, rest: &str) -> Option<usize> {
        let is_attribute = self.dialect.block_comments && rest.starts_with("#[");
        let length = if self.dialect.line_comments.iter().any(|mark| rest.starts_with(mark)) && !is_attribute
        {
            rest.find('\n').unwrap_or(rest.len())
        } else if self.dialect.block_comments && rest.starts_with("/*") {
            rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            return None;
        };
        let lines = rest[..length]
            .trim_end_matches("*/")
            .lines()
            .map(|line| line.trim_start().trim_start_matches(['/', '*', '#', '!']));
        self.comment_words.extend(lines.flat_map(str::split_whitespace).map(str::to_owned));
        Some(length)
    }

    /// Consumes the token that `rest` starts with, and returns its length.
    fn token(&mut self, rest: &str, offset: usize, indent: Option<usize>) -> usize {
        indent.into_iter().for_each(|width| self.start_line(rest, offset, width));
        let (kind, length, text) = match strings::at_start(rest, self.dialect, self.tokens.last()) {
            Some((length, contents)) => (Kind::String, length, contents),
            None => {
                let (kind, length) = self.word_or_mark(rest);
                let text = self.string_prefix(rest, length).unwrap_or_else(|| rest[..length].to_owned());
                (kind, length, text)
            }
        };
        let token = Token { kind, text, starts_line: indent.is_some(), offset };
        match token.syntax() {
            "(" | "[" | "{" if self.dialect.has_brackets => self.depth += 1,
            ")" | "]" | "}" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.tokens.extend(Some(token).filter(|token| token.kind != Kind::Word || !token.text.is_empty()));
        length
    }

    /// Python's letters before a quote mean the same in any case and order, and `u` means nothing.
    fn string_prefix(&self, rest: &str, length: usize) -> Option<String> {
        let mut letters: Vec<char> = rest[..length].to_ascii_lowercase().chars().collect();
        let is_prefix =
            self.dialect.has_layout && self.dialect.free_quotes && rest[length..].starts_with(['"', '\'']);
        letters.sort_unstable();
        (is_prefix && letters.iter().all(|letter| "bfru".contains(*letter)))
            .then(|| letters.into_iter().filter(|letter| *letter != 'u').collect())
    }

    fn start_line(&mut self, rest: &str, offset: usize, width: usize) {
        let ends_statement = |last: &Token| match self.dialect.lines_end_statements {
            // `pay\nlater` is two statements, and `pay later` one call.
            true => self.ends_expression() && !rest.starts_with(['.', '&', ')', ']', '}', '?', ':']),
            false => {
                self.dialect.optional_semicolons
                    && ENDING_WORDS.contains(&last.syntax())
                    && !rest.starts_with('}')
            }
        };
        if self.tokens.last().is_some_and(ends_statement) {
            self.tokens.push(Token { kind: Kind::Mark, text: "\n".to_owned(), starts_line: false, offset });
        }
        if !self.dialect.has_layout || self.depth > 0 {
            return;
        }
        // A piece may start deeper than it ends, and so leave levels that it was never seen to enter.
        let is_further_out = self.indents.first().is_some_and(|&outermost| width < outermost);
        let before = self.indents.len() as i32 + i32::from(is_further_out);
        self.indents.retain(|&outer| outer < width);
        self.indents.push(width);
        let kind = Kind::Line(self.indents.len() as i32 - before);
        self.tokens.push(Token { kind, text: String::new(), starts_line: true, offset });
    }

    /// Whether a statement could end after the tokens so far. A `?` may be the last letter of a name.
    fn ends_expression(&self) -> bool {
        match &self.tokens[..] {
            [.., name, last] if last.syntax() == "?" => name.offset + name.text.len() == last.offset,
            [.., last] => {
                (last.ends_value() || last.syntax() == "}") && !["and", "or"].contains(&last.syntax())
            }
            [] => false,
        }
    }

    fn word_or_mark(&self, rest: &str) -> (Kind, usize) {
        let is_word = |character: char| match self.dialect.has_brackets {
            true => character.is_alphanumeric() || character == '_',
            false => {
                !character.is_whitespace()
                    && !self.dialect.quotes.iter().any(|quote| quote.starts_with(character))
            }
        };
        match rest.find(|character| !is_word(character)).unwrap_or(rest.len()) {
            0 if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Kind::Mark, 2),
            0 => (Kind::Mark, rest.ceil_char_boundary(1)),
            length => (Kind::Word, length),
        }
    }
}
