//! Extracts the terms, identifiers and literals from the text of a claim or a section, to match them against code.

use rustc_hash::FxHashSet;

use crate::extract::text::names_in;
use crate::extract::words::{is_negation, number_of, terms};
use crate::knowledge::statements::{Class, StatementToken, Tree};

const ORDER: [&str; 12] = [
    "before",
    "after",
    "first",
    "last",
    "then",
    "order",
    "precedence",
    "ahead",
    "until",
    "while",
    "once",
    "wins",
];
/// How many words after a negation are assumed to be what it rules out.
const NEGATED_WORDS: usize = 4;
/// Words which show that a claim is about types or docstrings.
const ABOUT_ANNOTATIONS: [&str; 4] = ["annotat", "type hint", "docstring", "pragma"];

pub struct ClaimTerms<'w> {
    text: &'w str,
    pub(super) quote: Option<&'w str>,
    words: FxHashSet<&'w str>,
    /// The words that are written as code, such as `max_age`, `retryPayout`, `send()` or a word in backticks.
    identifiers: FxHashSet<&'w str>,
    terms: FxHashSet<String>,
    /// The terms that closely follow a negation.
    ruled_out: FxHashSet<String>,
}

impl<'w> ClaimTerms<'w> {
    pub fn new(text: &'w str, quote: Option<&'w str>) -> Self {
        let is_identifier = |word: &&str| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let (before, after) = (&text[..start], &text[start + word.len()..]);
            let starts_sentence =
                before.trim_end().is_empty() || before.trim_end().ends_with(['.', '#', '-']);
            word.contains(|character: char| character == '_' || character.is_ascii_digit())
                || word.chars().skip(usize::from(starts_sentence)).any(char::is_uppercase)
                || before.ends_with(['`', '"', '.', '$', '@', ':'])
                || after.starts_with(['(', '`', '='])
                || after.strip_prefix('.').is_some_and(|member| member.starts_with(char::is_alphabetic))
        };
        Self {
            text,
            quote,
            words: names_in(text).collect(),
            identifiers: names_in(text).filter(is_identifier).collect(),
            terms: terms(text).into_iter().collect(),
            ruled_out: text.split([',', ';', ':', '.']).flat_map(negated_terms).collect(),
        }
    }

    /// The statements of `text`, with only those annotations that the claim is about.
    pub(super) fn tree(&self, path: &str, first_line: u32, text: &str) -> Tree {
        Tree::parse(path, first_line, text, &|annotation| self.is_about(annotation))
    }

    /// Whether the claim's text has this name, in plain English or as code.
    pub(super) fn has_word(&self, name: &str) -> bool {
        self.words.contains(name.trim_end_matches(['?', '!']))
    }

    pub(super) fn quotes(&self, name: &str) -> bool {
        names_in(self.quote.unwrap_or_default()).any(|quoted| quoted == name)
    }

    pub(super) fn has_identifier(&self, name: &str) -> bool {
        self.identifiers.contains(name.trim_end_matches(['?', '!']))
    }

    /// Whether the claim's text explicitly contains this identifier or literal.
    pub(super) fn names(&self, token: &StatementToken) -> bool {
        match token.class {
            Class::Name => self.has_identifier(&token.text),
            Class::Literal => {
                // "One" and "once" are seldom about a 1 in the code.
                let number = number_of(&token.text).filter(|&number| number != 1);
                self.has_identifier(&token.text)
                    || (number.is_some() && self.words.iter().any(|word| number_of(word) == number))
            }
            Class::String => {
                let mut words = names_in(&token.text).peekable();
                let is_whole = self.text.contains(token.text.trim_start_matches(['"', '\'']));
                is_whole && words.peek().is_some() && words.any(|word| self.has_identifier(word))
            }
            Class::Keyword | Class::Mark => false,
        }
    }

    /// The search terms of names and strings that are also in the claim's text.
    pub(super) fn shared_terms<'a>(
        &self,
        tokens: impl IntoIterator<Item = &'a StatementToken>,
    ) -> FxHashSet<String> {
        let telling = tokens.into_iter().filter(|token| matches!(token.class, Class::Name | Class::String));
        telling.flat_map(|token| terms(&token.text)).filter(|term| self.terms.contains(term)).collect()
    }

    /// Whether the claim is about this type annotation, docstring or pragma.
    fn is_about(&self, annotation: &[StatementToken]) -> bool {
        ABOUT_ANNOTATIONS.iter().any(|topic| self.text.contains(topic))
            || annotation.iter().any(|token| token.class == Class::Name && self.has_identifier(&token.text))
    }

    pub(super) fn rules_out(&self, term: &str) -> bool {
        self.ruled_out.contains(term)
    }

    pub(super) fn is_exclusive(&self) -> bool {
        ["only", "Only", "solely", "else"].iter().any(|word| self.has_word(word))
    }

    /// Whether "only" limits when one thing happens, and not which things do.
    pub(super) fn limits_occasions(&self) -> bool {
        ["only if", "only when", "only after"].iter().any(|phrase| self.text.contains(phrase))
    }

    pub(super) fn speaks_of_parameters(&self) -> bool {
        ["signature", "parameters", "arguments"].iter().any(|word| self.has_word(word))
    }

    pub(super) fn speaks_of_calls(&self) -> bool {
        ["call", "calls", "Calls", "called", "via", "through"].iter().any(|word| self.has_word(word))
    }

    pub(super) fn speaks_of_order(&self) -> bool {
        self.words.iter().any(|word| ORDER.iter().any(|known| known.eq_ignore_ascii_case(word)))
    }

    pub(super) fn is_about_comments(&self) -> bool {
        ["comment", "comments", "noqa", "TODO"].iter().any(|word| self.has_word(word))
    }
}

fn negated_terms(clause: &str) -> Vec<String> {
    let negated = names_in(clause).skip_while(|word| !is_negation(word)).skip(1);
    negated.take(NEGATED_WORDS).flat_map(terms).collect()
}
