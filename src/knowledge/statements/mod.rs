//! Represents a piece of code as a tree of statements, without its comments and its formatting.
//!
//! It uses no grammar, since stored text may be any run of lines in any language. Braces and indentation give the tree.

mod annotations;
mod flow;
mod inlining;
mod parse;
mod syntax;
mod token;

use std::ops::Range;
use std::rc::Rc;

pub use flow::ConditionalExit;
pub use syntax::Exit;
pub use token::{Class, StatementToken};

use super::lexer::Dialect;
use crate::extract::lines::{LineRange, Lines};

/// One statement, the head of a block, or an entry between braces.
#[derive(Clone)]
pub struct Statement {
    /// Excludes the tokens of nested statements.
    pub tokens: Vec<StatementToken>,
    pub parent: Option<usize>,
    pub excerpt: Rc<Excerpt>,
    /// Whether braces follow it, in a language where that may be all that marks a method.
    may_be_method: bool,
    /// Whether it has a closure with braces, such as the first argument of `setTimeout(() => { … }, 5)`.
    has_closure: bool,
}

/// The text that statements were read from.
pub struct Excerpt {
    pub path: String,
    pub first_line: u32,
    pub text: Lines,
}

/// Each statement comes before those inside it.
#[derive(Clone)]
pub struct Tree(Vec<Statement>);

impl Excerpt {
    pub fn line_of(&self, token: &StatementToken) -> u32 {
        self.first_line + self.text.number_at(token.offset) - 1
    }

    pub fn line(&self, number: u32) -> &str {
        self.text.line(number + 1 - self.first_line).trim_end()
    }
}

impl Statement {
    pub fn first_line(&self) -> u32 {
        self.excerpt.line_of(&self.tokens[0])
    }

    /// The lines that have any of its tokens, in order.
    pub fn lines(&self) -> Vec<u32> {
        let mut lines: Vec<u32> = self.tokens.iter().map(|token| self.excerpt.line_of(token)).collect();
        lines.dedup();
        lines
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter(|token| token.class == Class::Name).map(|token| token.text.as_str())
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.tokens == other.tokens
    }
}

impl Tree {
    /// A type annotation or a docstring stays only if it `is_kept`.
    pub fn parse(
        path: &str,
        first_line: u32,
        text: &str,
        is_kept: &dyn Fn(&[StatementToken]) -> bool,
    ) -> Self {
        let (dialect, text) = (Dialect::of(path), Lines::new(text.to_owned()));
        let excerpt = Rc::new(Excerpt { path: path.to_owned(), first_line, text });
        let mut tree = Self(parse::statements(&excerpt, dialect));
        tree.0.iter_mut().for_each(|statement| annotations::strip(statement, dialect, is_kept));
        tree.filtered(|position| !tree[position].tokens.is_empty())
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.0.len()
    }

    /// From the first line of these statements to their last.
    pub fn lines_of(&self, positions: Range<usize>) -> LineRange {
        let last = self[positions.clone()].iter().flat_map(Statement::lines).max();
        self[positions.start].first_line()..=last.unwrap_or_default()
    }

    /// Innermost first.
    pub fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self[position].parent, |&outer| self[outer].parent)
    }

    pub fn descendants(&self, position: usize) -> Range<usize> {
        let is_inside = |other: &usize| self[*other].parent.is_some_and(|parent| parent >= position);
        position + 1..(position + 1..self.len()).find(|other| !is_inside(other)).unwrap_or(self.len())
    }

    pub fn children(&self, position: usize) -> impl Iterator<Item = usize> {
        self.descendants(position).filter(move |&inner| self[inner].parent == Some(position))
    }

    /// Whether it was grafted in, from another text than the first statement's.
    pub fn is_grafted(&self, position: usize) -> bool {
        !Rc::ptr_eq(&self[position].excerpt, &self[0].excerpt)
    }

    /// Whether it is the first statement of what was grafted in.
    pub fn starts_graft(&self, position: usize) -> bool {
        self[position].parent.is_some_and(|outer| !Rc::ptr_eq(&self[position].excerpt, &self[outer].excerpt))
    }

    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        self.ancestors(inner).any(|ancestor| ancestor == outer)
    }

    /// Its earlier siblings, nearest first.
    pub fn earlier_siblings(&self, position: usize) -> impl Iterator<Item = usize> {
        let parent = self[position].parent;
        (parent.map_or(0, |parent| parent + 1)..position)
            .rev()
            .filter(move |&other| self[other].parent == parent)
    }

    /// The statement with its decorators, and with those inside it.
    pub fn definition(&self, position: usize) -> Self {
        let decorators = self.earlier_siblings(position).take_while(|&earlier| self[earlier].is_decorator());
        let span = decorators.last().unwrap_or(position)..self.descendants(position).end;
        self.filtered(|other| span.contains(&other))
    }

    /// Inserts `inner` as the first children of the statement at `position`.
    pub fn graft(&mut self, position: usize, inner: Self) {
        for parent in self.0.iter_mut().filter_map(|statement| statement.parent.as_mut()) {
            *parent += if *parent > position { inner.len() } else { 0 };
        }
        let adopt = |statement: Statement| Statement {
            parent: Some(statement.parent.map_or(position, |parent| parent + position + 1)),
            ..statement
        };
        self.0.splice(position + 1..position + 1, inner.0.into_iter().map(adopt));
    }

    /// The children of an omitted statement move up a level.
    fn filtered(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let (mut kept, mut places) = (Vec::new(), Vec::<Option<usize>>::new());
        for (position, statement) in self.iter().enumerate() {
            let parent = statement.parent.and_then(|parent| places[parent]);
            places.push(if is_kept(position) { Some(kept.len()) } else { parent });
            kept.extend(is_kept(position).then(|| Statement { parent, ..statement.clone() }));
        }
        Self(kept)
    }
}

impl std::ops::Deref for Tree {
    type Target = [Statement];

    fn deref(&self) -> &[Statement] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each statement on a line, indented by its depth.
    fn shape(path: &str, text: &str) -> String {
        let tree = Tree::parse(path, 1, text, &|_| false);
        let line = |position: usize| {
            let tokens: Vec<&str> = tree[position].tokens.iter().map(|token| token.text.as_str()).collect();
            format!("{}{}\n", ">".repeat(tree.ancestors(position).count()), tokens.join(" "))
        };
        tree.positions().map(line).collect()
    }

    #[test]
    fn blocks_nest_however_they_are_written() {
        let expected = "if a\n>b ( )\nelse\n>c ( )\nd ( )\n";
        let spellings = [
            ("a.py", "if a:\n  b()\nelse: c()\nd()"),
            ("a.js", "if (a) { b(); } else { c() }\nd()"),
            ("a.c", "if (a)\n  b();\nelse c();\nd();"),
            ("a.cs", "if (a)\n{\n  b();\n}\nelse\n{\n  c();\n}\nd();"),
            ("a.go", "if a {\nb()\n} else {\nc()\n}\nd()"),
            ("a.rb", "if a\n  b()\nelse\n  c()\nend\nd()"),
        ];
        for (path, text) in spellings {
            assert_eq!(shape(path, text), expected, "{path}");
        }
    }

    #[test]
    fn annotations_docstrings_and_pragmas_are_left_out() {
        let pairs = [
            (
                "a.py",
                "def f(a, b=1):\n  c = a",
                "@override\ndef f(a: X[int, str], b: int = 1) -> Y | None:\n  'Doc'\n  c: Z = cast(Z, a)",
            ),
            (
                "a.ts",
                "function f(a) { const b = a }",
                "function f(a: Map<A, B>): void { const b: C = a as C; }",
            ),
            ("a.rs", "fn f(a: A) { let b = a; }", "#[inline]\npub fn f(a: &B<C, D>) -> E { let b: u8 = a; }"),
            ("a.php", "function f($a) { g($a); }", "function f(?int $a): void { g($a); }"),
        ];
        for (path, plain, annotated) in pairs {
            assert_eq!(shape(path, annotated), shape(path, plain), "{path}");
        }
    }
}
