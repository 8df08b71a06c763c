//! Splits a sequence of tokens into statements, and finds the parent of each.

use std::rc::Rc;

use super::token::{Class, StatementToken, tokens};
use super::{Excerpt, Statement};
use crate::knowledge::lexer::Dialect;

/// A line that ends in one of these continues on the next line. A line that starts with one continues the previous
/// line.
const JOINING: [&str; 17] =
    [".", "?.", "&.", "=", ":=", "+=", "&&", "||", "??", "?:", "+", "==", "===", "!=", "!==", "=>", "?"];
const ALSO_AT_END: [&str; 8] = [",", "-", "*", "/", "%", "\\", "and", "or"];
const ALSO_AT_START: [&str; 7] = ["{", ":", "->", "|", "where", "throws", "<<"];
const LATER_BRANCHES: [&str; 4] = ["else", "elseif", "catch", "finally"];
const HEADS_WITH_PARENTHESES: [&str; 6] = ["if", "else", "elseif", "for", "foreach", "while"];

struct Parser<'p> {
    excerpt: &'p Rc<Excerpt>,
    dialect: &'p Dialect,
    statements: Vec<Statement>,
    /// The top of the text, and then each pair of braces that is open.
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    owner: Option<usize>,
    /// The statement that is being read, and how many of its brackets are open.
    current: Option<usize>,
    depth: i32,
    /// The statements that a more indented line would lie in, each with its indentation.
    heads: Vec<(usize, usize)>,
    /// A head that has just ended, and holds what follows on its line.
    open_head: Option<usize>,
    /// The last statement that braces were opened for.
    braced: Option<usize>,
}

pub fn statements(excerpt: &Rc<Excerpt>, dialect: &Dialect) -> Vec<Statement> {
    let mut parser = Parser { excerpt, dialect, statements: Vec::new(), blocks: vec![Block::default()] };
    let mut tokens = tokens(excerpt.text.as_str(), dialect).into_iter().peekable();
    let mut last: Option<StatementToken> = None;
    while let Some(token) = tokens.next() {
        if last.as_ref().is_some_and(|last| parser.ends_between(last, &token)) {
            parser.block().current = None;
        }
        parser.take(token.clone(), tokens.peek());
        last = Some(token);
    }
    parser.statements
}

impl Parser<'_> {
    fn block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("the top is never closed")
    }

    fn ends_between(&mut self, last: &StatementToken, next: &StatementToken) -> bool {
        let dialect = self.dialect;
        if self.block().depth > 0 {
            return false;
        }
        if !dialect.has_brackets {
            // Prose has sentences, and anything else has lines.
            let is_apart = self.excerpt.line_of(next) > self.excerpt.line_of(last) + 1;
            return if dialect.has_layout { next.starts_line } else { is_apart || last.text.ends_with('.') };
        }
        if last.code() == "}" && next.is_keyword(&LATER_BRANCHES) {
            return true;
        }
        if dialect.has_layout && self.blocks.len() == 1 {
            return next.starts_line;
        }
        // In Rust and Kotlin, a line may end in the `?` of a value or a type.
        let goes_on = (last.is_any(&JOINING) && last.code() != "?") || last.is_any(&ALSO_AT_END);
        let is_open_argument = last.code() == "," && self.block().current.is_none();
        (next.starts_line || (last.code() == "}" && next.class != Class::Mark))
            && (!goes_on || is_open_argument)
            && !next.is_any(&JOINING)
            && !next.is_any(&ALSO_AT_START)
    }

    fn take(&mut self, token: StatementToken, next: Option<&StatementToken>) {
        let is_outside_brackets = self.block().depth == 0;
        match token.code() {
            _ if !self.dialect.has_brackets => drop(self.add(token)),
            "{" => {
                if let Some(head) = self.block().current.map(|head| &mut self.statements[head]) {
                    head.may_be_method |= is_outside_brackets && self.dialect.has_bare_methods;
                    head.has_closure |= !is_outside_brackets && head.ends_in_closure();
                }
                self.block().braced = self.block().current;
                let owner = self.block().current.or(self.block().open_head.take());
                let owner = owner.or(self.block().owner);
                self.blocks.push(Block { owner, ..Block::default() });
            }
            "}" if self.blocks.len() > 1 => drop(self.blocks.pop()),
            "}" => self.block().current = None,
            ";" if is_outside_brackets && !self.is_in_clause() => self.block().current = None,
            "," if is_outside_brackets && self.ends_entry(next) => self.block().current = None,
            "end" if self.dialect.lines_end_statements && token.starts_line && is_outside_brackets => {}
            _ => {
                self.block().depth = (self.block().depth + token.nesting()).max(0);
                let position = self.add(token);
                if self.block().depth == 0 && self.ends_head(position, next) {
                    (self.block().current, self.block().open_head) = (None, Some(position));
                }
            }
        }
    }

    fn current_tokens(&self) -> &[StatementToken] {
        let current = self.blocks.last().and_then(|block| block.current);
        current.map_or(&[], |position| &self.statements[position].tokens)
    }

    /// Go's `if a := b(); a {` is one head.
    fn is_in_clause(&self) -> bool {
        let is_head = |first: &StatementToken| first.is_keyword(&["if", "else", "for", "switch"]);
        let is_before_braces = self.blocks.last().is_some_and(|block| block.braced != block.current);
        self.current_tokens().first().is_some_and(is_head)
            && is_before_braces
            && !self.dialect.lines_end_statements
    }

    /// Whether a comma here separates the entries of an object or the arms of a match.
    fn ends_entry(&self, next: Option<&StatementToken>) -> bool {
        let tokens = self.current_tokens();
        let has_key = tokens.get(1).is_some_and(|second| second.is_any(&[":", "=>"]));
        let is_arm =
            self.dialect.has_arms && tokens.first().is_none_or(|first| first.class != Class::Keyword);
        self.blocks.len() > 1
            && tokens.first().is_none_or(|first| !first.is_keyword(&["case"]))
            && (has_key || is_arm || next.is_none_or(|next| next.starts_line || next.code() == "}"))
    }

    /// Whether the statement is a whole head of a block that needs no braces.
    fn ends_head(&self, position: usize, next: Option<&StatementToken>) -> bool {
        let tokens = &self.statements[position].tokens;
        let (first, last) = (&tokens[0], &tokens[tokens.len() - 1]);
        let starts_statement = next
            .is_some_and(|next| next.class != Class::Mark && !next.is_keyword(&["in", "is", "as", "else"]));
        match last.code() {
            ":" if self.dialect.has_layout => {
                let has_lambda = tokens.iter().any(|token| token.is_keyword(&["lambda"]));
                first.class == Class::Keyword && (!has_lambda || first.code() != "return")
            }
            ":" => first.is_keyword(&["case", "default"]),
            "=>" => self.dialect.has_arms,
            _ if self.dialect.has_layout || self.dialect.lines_end_statements || self.dialect.has_arms => {
                false
            }
            "else" => tokens.len() == 1 && starts_statement && next.is_some_and(|next| next.code() != "if"),
            ")" => {
                let opener = tokens.iter().find(|token| token.class != Class::Keyword);
                first.is_keyword(&HEADS_WITH_PARENTHESES)
                    && opener.is_some_and(|opener| opener.code() == "(")
                    && (starts_statement || next.is_some_and(|next| next.is_any(&["$", "{"])))
            }
            _ => false,
        }
    }

    /// Adds the token to the current statement, or to a new one. Returns that statement.
    fn add(&mut self, token: StatementToken) -> usize {
        if let Some(position) = self.block().current {
            self.statements[position].tokens.push(token);
            return position;
        }
        let (position, dialect) = (self.statements.len(), self.dialect);
        let line = self.excerpt.line(self.excerpt.line_of(&token));
        let indent = line.len() - line.trim_start().len();
        let is_any_a_head = dialect.has_layout || dialect.lines_end_statements;
        let open_head = self.block().open_head.take();
        let is_case = |head: usize| self.statements[head].tokens[0].is_keyword(&["case", "default"]);
        // Without braces, a head other than a case holds one statement, however that is indented.
        let holds_next = |head: &usize| !token.starts_line || !(is_any_a_head || is_case(*head));
        let open_head = open_head.filter(holds_next);
        let sibling =
            self.statements.last().filter(|_| !token.starts_line && is_any_a_head).map(|last| last.parent);

        let block = self.block();
        if token.starts_line {
            block.heads.retain(|&(_, outer)| outer < indent);
        }
        let by_indent = block.heads.iter().rfind(|&&(_, outer)| outer < indent).map(|&(head, _)| head);
        let sibling = sibling.flatten().filter(|_| block.owner.is_none());
        let parent = open_head.or(sibling).or(by_indent).or(block.owner);
        if token.starts_line && (is_any_a_head || token.is_keyword(&["case", "default"])) {
            block.heads.push((position, indent));
        }
        block.current = Some(position);
        self.statements.push(Statement {
            tokens: vec![token],
            parent,
            excerpt: self.excerpt.clone(),
            may_be_method: false,
            has_closure: false,
        });
        position
    }
}
