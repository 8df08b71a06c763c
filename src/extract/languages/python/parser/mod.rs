//! A recursive descent parser for valid Python, which builds the tree that tree-sitter's grammar would, about ten times
//! as fast.
//!
//! It does not recover from errors. It gives up at the first thing that it does not know, and tree-sitter then parses
//! the file: a syntax error, Python 2, a `match` statement, or the type parameters and aliases of Python 3.12.
//!
//! The trees differ only where the grammar is wrong, as when it takes `*a.b` for `(*a).b`, or `type(a).b = c` for an alias.

mod expressions;
mod lexer;
mod statements;
#[cfg(test)]
mod tests;

use lexer::{Class, Token};

use crate::extract::syntax::{Grammar, Start, Tree, TreeBuilder};

/// Of brackets, blocks and operators. It bounds the recursion.
const MAX_NESTING: usize = 100;

pub fn parse(grammar: &'static Grammar, source: &str) -> Option<Tree> {
    let tokens = lexer::tokens(source)?;
    let tree = TreeBuilder::new(grammar, 2 * tokens.len());
    let mut parser = Parser { tokens: &tokens, next: 0, first_unplaced: 0, depth: 0, tree };
    parser.skip_extras();
    let module = parser.tree.start();
    parser.statements(0)?;
    parser.place_extras();
    parser.tree.close_over(module, "module", tokens[0].start..source.len() as u32);
    Some(parser.tree.finish())
}

/// Each of its methods adds one node or a row of siblings to the tree, or else gives `None`.
struct Parser<'t, 's> {
    tokens: &'t [Token<'s>],
    /// The position of the next token that is not an extra.
    next: usize,
    /// The comments from here to `next` are not in the tree yet. Each belongs to the innermost node that has code on
    /// both sides of it, so they are added only when the next code is.
    first_unplaced: usize,
    depth: usize,
    tree: TreeBuilder,
}

type Step<'t, 's> = fn(&mut Parser<'t, 's>) -> Option<()>;

impl<'t, 's> Parser<'t, 's> {
    fn token(&self) -> &'t Token<'s> {
        &self.tokens[self.next]
    }

    /// The text of the next token if it is a keyword, an operator or a bracket. Otherwise empty.
    fn fixed(&self) -> &'s str {
        if self.token().class == Class::Fixed { self.token().text } else { "" }
    }

    /// The next token and those after it, without extras and without all that brackets hold.
    fn outer_tokens(&self) -> impl Iterator<Item = &'t Token<'s>> + use<'t, 's> {
        self.outer_tokens_from(self.next)
    }

    fn outer_tokens_from(&self, position: usize) -> impl Iterator<Item = &'t Token<'s>> + use<'t, 's> {
        let tokens = self.tokens;
        std::iter::successors(tokens.get(position), |token| tokens.get(token.closer as usize + 1))
            .filter(|token| !matches!(token.class, Class::Extra(_)))
    }

    /// Whether one of `texts` follows the next token or, if that is a bracket, its closing one.
    fn is_followed_by(&self, texts: &[&str]) -> bool {
        self.outer_tokens()
            .nth(1)
            .is_some_and(|token| token.class == Class::Fixed && texts.contains(&token.text))
    }

    /// Where a node that begins with the next token starts.
    fn start(&mut self) -> Start {
        self.place_extras();
        self.tree.start()
    }

    fn close(&mut self, start: Start, kind: &str) -> Option<()> {
        self.tree.close(start, kind);
        Some(())
    }

    fn node(&mut self, kind: &str, children: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let start = self.start();
        children(self)?;
        self.close(start, kind)
    }

    fn field(&mut self, name: &str, step: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        step(self)?;
        self.tree.put_in_field(name);
        Some(())
    }

    fn nested(&mut self, step: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_NESTING).then(|| step(self))??;
        self.depth -= 1;
        Some(())
    }

    /// Items with commas between them and perhaps after them, for as long as `goes_on`. Says whether there was a comma.
    fn list(
        &mut self,
        goes_on: fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<bool> {
        item(self)?;
        let has_comma = self.fixed() == ",";
        while self.take(",") && goes_on(self) {
            item(self)?;
        }
        Some(has_comma)
    }

    /// A list, perhaps empty, with its brackets.
    fn bracketed(
        &mut self,
        [opener, closer]: [&str; 2],
        item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.expect(opener)?;
        if self.is_inside_brackets() {
            self.list(Self::is_inside_brackets, item)?;
        }
        self.expect(closer)
    }

    /// Whether the next token is a bracket with nothing in it.
    fn is_empty_bracket(&self) -> bool {
        self.outer_tokens_from(self.next + 1).next().is_some_and(|first| first.closer == self.token().closer)
    }

    fn is_inside_brackets(&self) -> bool {
        !matches!(self.fixed(), ")" | "]" | "}")
    }

    fn identifier(&mut self) -> Option<()> {
        (self.token().class == Class::Name).then(|| self.leaf("identifier"))
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.take(text).then_some(())
    }

    #[inline]
    fn take(&mut self, text: &str) -> bool {
        let is_next = self.fixed() == text;
        if is_next {
            self.take_any();
        }
        is_next
    }

    /// Adds the next token under its own text.
    fn take_any(&mut self) {
        self.place_extras();
        self.tree.token(self.token().text, self.token().range());
        self.advance();
    }

    /// Adds the next token as a node of this kind.
    fn leaf(&mut self, kind: &str) {
        let start = self.start();
        self.tree.close_over(start, kind, self.token().range());
        self.advance();
    }

    fn advance(&mut self) {
        self.next += 1;
        self.first_unplaced = self.next;
        self.skip_extras();
    }

    fn skip_extras(&mut self) {
        while let Class::Extra(_) = self.token().class {
            self.next += 1;
        }
    }

    fn place_extras(&mut self) {
        self.place_extras_while(|_| true);
    }

    fn place_extras_while(&mut self, belongs: impl Fn(&Token<'s>) -> bool) {
        while let token @ Token { class: Class::Extra(kind), .. } = &self.tokens[self.first_unplaced]
            && belongs(token)
        {
            self.tree.extra(kind, token.range());
            self.first_unplaced += 1;
        }
    }
}
