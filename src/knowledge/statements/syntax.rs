//! Classifies statements, using the keywords that most languages share.

use super::{Class, Statement, StatementToken};
use crate::git::path;

const FUNCTIONS: [&str; 6] = ["def", "fn", "fun", "func", "function", "lambda"];
const LOOPS: [&str; 5] = ["for", "foreach", "while", "until", "loop"];
const FAILURES: [&str; 8] = ["raise", "throw", "panic", "bail", "abort", "fail", "unreachable", "fatalError"];
const ERRORS: [&str; 6] = ["err", "error", "errors", "Errorf", "diags", "reject"];
const ASSIGNMENTS: [&str; 11] = ["=", ":=", "+=", "-=", "*=", "/=", "|=", "&=", "||=", "&&=", "??="];
const MUTATORS: [&str; 9] =
    ["clear", "pop", "remove", "delete", "update", "reverse", "sort", "truncate", "discard"];

/// How a statement leaves the code around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Return,
    /// It raises an error, or returns one.
    Failure,
    /// It leaves a loop, or one iteration of it.
    Jump,
}

impl Statement {
    pub fn has_keyword(&self, keywords: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is_keyword(keywords))
    }

    /// Whether it looks like the head of a function or a closure.
    pub fn is_function(&self) -> bool {
        self.has_keyword(&FUNCTIONS) || self.has_closure || self.ends_in_closure() || self.is_bare_method()
    }

    /// Whether a closure's body would come next. In `options || {}`, none does.
    pub(super) fn ends_in_closure(&self) -> bool {
        match self.tokens.iter().rfind(|token| token.nesting() >= 0).map_or("", StatementToken::code) {
            "=>" | "->" => !self.is_arm(),
            "|" => self.tokens.iter().filter(|token| token.code() == "|").count() >= 2,
            "||" => self.is_in("rs"),
            _ => false,
        }
    }

    pub fn is_loop(&self) -> bool {
        self.has_keyword(&LOOPS)
    }

    pub fn is_switch(&self) -> bool {
        self.has_keyword(&["switch", "match"]) || (self.has_keyword(&["when"]) && self.is_in("kt"))
    }

    pub fn is_decorator(&self) -> bool {
        self.tokens[0].is_any(&["@", "#"]) && self.assigned().is_empty()
    }

    /// An entry of an object, such as `timeout: 5`.
    pub fn is_entry(&self) -> bool {
        self.tokens[0].class != Class::Keyword
            && self.tokens.get(1).is_some_and(|second| second.is_any(&[":", "=>"]))
    }

    pub fn mentions_error(&self) -> bool {
        self.tokens.iter().any(|token| {
            token.is_any(&ERRORS) || token.code().starts_with("Err") || token.code().ends_with("Error")
        })
    }

    pub fn exit(&self) -> Option<Exit> {
        let starts_with_failure = self.tokens[0].is_any(&FAILURES) && self.assigned().is_empty();
        if starts_with_failure || self.has_keyword(&FAILURES) {
            Some(Exit::Failure)
        } else if self.has_keyword(&["return"]) {
            Some(if self.mentions_error() { Exit::Failure } else { Exit::Return })
        } else {
            self.has_keyword(&["break", "continue", "next"]).then_some(Exit::Jump)
        }
    }

    /// The variables, members or keys that it assigns to, each as its tokens.
    pub fn assigned(&self) -> Vec<&[StatementToken]> {
        let (tokens, mut depth) = (&self.tokens[..], 0);
        let operator = tokens.iter().position(|token| {
            depth += token.nesting();
            depth == 0 && token.is_any(&ASSIGNMENTS)
        });
        let mutation = || tokens.windows(2).position(|pair| pair[0].is_dot() && pair[1].is_any(&MUTATORS));
        let left = match operator {
            _ if self.is_entry() => &tokens[..1],
            _ if tokens[0].is_any(&["del", "delete"]) => &tokens[1..],
            Some(at) => &tokens[..at],
            None => &tokens[..mutation().filter(|_| tokens[0].class != Class::Keyword).unwrap_or(0)],
        };
        left.split(|token| token.code() == ",")
            .map(without_declaration)
            .filter(|target| !target.is_empty())
            .collect()
    }

    /// The tokens after its `=`.
    pub fn value(&self) -> Option<&[StatementToken]> {
        Some(&self.tokens[self.tokens.iter().position(|token| token.is_any(&["=", ":="]))? + 1..])
    }

    /// Whether it starts with the keyword of a function.
    pub fn is_definition(&self) -> bool {
        self.tokens.iter().take(2).any(|token| token.is_keyword(&FUNCTIONS))
    }

    /// An arm of Rust's `match` or of Kotlin's `when`.
    pub(super) fn is_arm(&self) -> bool {
        let last = self.tokens[self.tokens.len() - 1].code();
        (last == "=>" && self.is_in("rs")) || (last == "->" && self.is_in("kt"))
    }

    /// Such as `void pay(int amount)` before braces.
    fn is_bare_method(&self) -> bool {
        let is_in_head = |token: &StatementToken| {
            !token.is_any(&["=", ".", "using", "lock"])
                && (token.class != Class::Keyword || token.is_any(&["async", "final", "const"]))
        };
        let opener = self.tokens.iter().position(|token| token.code() == "(");
        self.may_be_method
            && opener.is_some_and(|opener| opener > 0 && self.tokens[..opener].iter().all(is_in_head))
    }

    fn is_in(&self, extension: &str) -> bool {
        path::stem_and_extension(&self.excerpt.path).1 == extension
    }
}

/// `x` of `let mut x` or of `int x`.
fn without_declaration(target: &[StatementToken]) -> &[StatementToken] {
    let is_word = |token: &StatementToken| matches!(token.class, Class::Name | Class::Keyword);
    let starts_anew =
        |pair: &[StatementToken]| (is_word(&pair[0]) || pair[0].is_any(&[">", "]"])) && is_word(&pair[1]);
    let target = &target[target.windows(2).rposition(starts_anew).map_or(0, |at| at + 1)..];
    &target[target.iter().take_while(|token| token.is_any(&["*", "(", "[", "$"])).count()..]
}
