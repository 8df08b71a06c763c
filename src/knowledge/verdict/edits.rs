//! Distinguishes an edit that may change a statement's behavior from one that only adapts it to a refactoring.

use std::ops::Range;

use super::alignment::{StatementAlignment, is_member, is_variable};
use crate::extract::words::{is_negation, stem_prefixes, terms};
use crate::knowledge::format::documents::is_constant_name;
use crate::knowledge::statements::{Class, Exit, Statement, StatementToken};

/// These change how a value is held, and not which one it is.
const OWNERSHIP: [&str; 9] = ["&", "mut", "move", "clone", "as_ref", "as_mut", "into", "to_owned", "async"];
const DECLARATIONS: [&str; 7] = ["let", "const", "var", "val", "final", "=", ":="];
const LOGIC: [&str; 20] = [
    "&&", "||", "and", "or", "not", "!", "?", "?:", "??", "if", "unless", "==", "!=", "===", "!==", "<", ">",
    "<=", ">=", "is",
];
/// These only turn a sentence into a string or a plain error: Python's `f"…"`, and Go's `fmt.Errorf` and `errors.New`.
const MESSAGE_MAKERS: [&str; 5] = ["f", "fmt", "Errorf", "errors", "New"];
const ARITHMETIC: [&str; 9] = ["+", "-", "*", "/", "%", "+=", "-=", "++", "--"];

/// How much of a statement a claim depends on.
#[derive(Clone, PartialEq, Eq)]
pub enum Strictness {
    /// The whole statement, since nothing shows which part is meant.
    Total,
    /// These of its tokens. In the rest of the statement, only operators count.
    Exact(Range<usize>),
    /// Its values, its operators, and the words that it shares with the claim.
    Loose,
}

/// One difference between two versions of a statement.
struct Edit<'e> {
    pairing: &'e StatementAlignment<'e>,
    old: &'e Statement,
    new: &'e Statement,
    removed: Range<usize>,
    added: Range<usize>,
    is_in_helper: bool,
}

impl Strictness {
    pub const WHOLE: Self = Self::Exact(0..usize::MAX);
}

impl StatementAlignment<'_> {
    /// Whether the statement has changed in a way that affects a claim.
    pub fn is_edited(&self, old: usize, new: usize, reliance: &Strictness) -> bool {
        self.differences(old, new).into_iter().any(|(removed, added)| {
            let is_in_helper = self.new.is_grafted(new);
            let edit = Edit {
                pairing: self,
                old: &self.old[old],
                new: &self.new[new],
                removed,
                added,
                is_in_helper,
            };
            !edit.names_its_value()
                && !edit.renames_function()
                && (edit.drops_what_is_named() || (edit.is_felt(reliance) && !edit.is_harmless(reliance)))
        })
    }
}

impl Edit<'_> {
    fn removed(&self) -> &[StatementToken] {
        &self.old.tokens[self.removed.clone()]
    }

    fn added(&self) -> &[StatementToken] {
        &self.new.tokens[self.added.clone()]
    }

    fn tokens(&self) -> impl Iterator<Item = &StatementToken> {
        self.removed().iter().chain(self.added())
    }

    fn is_felt(&self, reliance: &Strictness) -> bool {
        let has_operator = self.tokens().any(|token| token.is_any(&LOGIC) || token.is_any(&ARITHMETIC));
        match reliance {
            Strictness::Total => true,
            Strictness::Exact(meant) => {
                let overlaps = self.removed.start < meant.end && meant.start < self.removed.end;
                let adjoins =
                    self.removed.is_empty() && (meant.start..=meant.end).contains(&self.removed.start);
                overlaps || adjoins || (has_operator && !self.old.is_function())
            }
            Strictness::Loose => {
                has_operator
                    || self.removed().iter().any(StatementToken::is_value)
                    || self.drops_a_word()
                    || self.adds_a_word()
            }
        }
    }

    fn is_harmless(&self, reliance: &Strictness) -> bool {
        let is_refactor =
            self.is_bookkeeping() || self.changes_signature() || (self.is_in_helper && self.fits_helper());
        let is_beside_the_point = || {
            self.changes_receiver()
                || self.passes_variable()
                || self.takes_new_local()
                || self.follows_rename()
                || self.describes_error()
                || self.renames_loop_variable()
                || self.prolongs_loop(reliance)
        };
        is_refactor || (*reliance != Strictness::Total && is_beside_the_point())
    }

    fn drops_what_is_named(&self) -> bool {
        self.removed()
            .iter()
            .any(|token| self.pairing.wording.names(token) && !self.new.tokens.contains(token))
    }

    fn drops_a_word(&self) -> bool {
        let wording = self.pairing.wording;
        !wording.shared_terms(self.removed()).is_subset(&wording.shared_terms(&self.new.tokens))
    }

    fn adds_a_word(&self) -> bool {
        let wording = self.pairing.wording;
        self.added().iter().any(|token| {
            token.class == Class::Name && wording.has_word(&token.text) && !self.old.tokens.contains(token)
        })
    }

    /// An expression was replaced by a variable or a constant with exactly that value.
    fn names_its_value(&self) -> bool {
        matches!(self.added(), [name] if name.class == Class::Name && self.pairing.value_of(&name.text).is_some_and(|value| value == self.removed()))
    }

    /// Ownership, the keyword that declares a variable, the quotes around a key, or the naming style.
    fn is_bookkeeping(&self) -> bool {
        let is_binary_and = |tokens: &[StatementToken], run: &Range<usize>| {
            let ends_value = |token: &StatementToken| {
                !matches!(token.class, Class::Mark | Class::Keyword) || token.nesting() < 0
            };
            run.clone().any(|at| at > 0 && tokens[at].code() == "&" && ends_value(&tokens[at - 1]))
        };
        let is_ownership = self.tokens().any(|token| token.is_any(&OWNERSHIP))
            && self
                .tokens()
                .all(|token| token.is_any(&OWNERSHIP) || token.is_dot() || token.is_any(&["(", ")"]))
            && !is_binary_and(&self.old.tokens, &self.removed)
            && !is_binary_and(&self.new.tokens, &self.added);
        // `Addr()` for `addr`, or `_count` for `count`.
        let spelling = |tokens: &[StatementToken]| match tokens {
            [name] if name.class == Class::Name || self.removed.start == 0 => {
                Some(name.text.trim_matches('_').to_lowercase())
            }
            [name @ .., open, close] if name.len() < 2 && (open.code(), close.code()) == ("(", ")") => {
                Some(name.first().map(|name| name.text.to_lowercase()).unwrap_or_default())
            }
            _ => None,
        };
        let is_respelled = match (self.removed(), self.added()) {
            ([], added) => spelling(added).is_some_and(|name| name.is_empty()),
            (removed, added) => {
                spelling(removed).is_some()
                    && spelling(removed) == spelling(added)
                    && (self.removed.start == 0 || is_member(&self.old.tokens, self.removed.start))
            }
        };
        // `double x = …` has become `x = …`.
        let is_declared_elsewhere = self.removed.start == 0
            && self.added.is_empty()
            && matches!(self.removed(), [name] if name.class == Class::Name)
            && self.new.tokens.get(1).is_some_and(|second| second.code() == "=");
        is_ownership
            || is_respelled
            || is_declared_elsewhere
            || self.tokens().all(|token| token.is_any(&DECLARATIONS))
    }

    /// The same member is reached by another way, as with `self.shared.config` and `self.handle.config`.
    fn changes_receiver(&self) -> bool {
        let StatementAlignment { old_names, new_names, .. } = self.pairing;
        let goes_on = |tokens: &[StatementToken], run: &Range<usize>| {
            run.is_empty()
                || tokens[run.end - 1].is_dot()
                || tokens.get(run.end).is_some_and(StatementToken::is_dot)
        };
        // `old.balance` and `new.balance` are two things, if the code has both.
        let is_swap = !self.removed.is_empty()
            && !self.added.is_empty()
            && self.removed().iter().all(|token| token.is_dot() || new_names.contains(token.text.as_str()))
            && self.added().iter().all(|token| token.is_dot() || old_names.contains(token.text.as_str()));
        self.tokens().all(|token| token.class == Class::Name || token.is_dot())
            && goes_on(&self.old.tokens, &self.removed)
            && goes_on(&self.new.tokens, &self.added)
            && !is_swap
            && (self.added.is_empty() || !self.drops_a_word())
    }

    /// A plain value now comes through a new parameter, or through a new local that is set once and computes nothing.
    fn takes_new_local(&self) -> bool {
        let is_plain = |tokens: &[StatementToken]| {
            !tokens.iter().any(|token| {
                token.is_value()
                    || token.is_any(&ARITHMETIC)
                    || token.is_any(&["!", "not"])
                    || is_constant_name(&token.text)
            })
        };
        let [name] = self.added() else { return false };
        let is_new = is_variable(&self.new.tokens, self.added.start)
            && !self.pairing.old_names.contains(name.text.as_str());
        let is_derived = |value: &[StatementToken]| {
            is_plain(value)
                && self.removed().iter().any(|token| token.class == Class::Name && value.contains(token))
        };
        let is_parameter =
            || self.pairing.new.iter().any(|head| head.is_function() && head.tokens.contains(name));
        let has_plain_source = match self.pairing.setters(&name.text)[..] {
            [] => is_parameter(),
            [only] => only.value().is_some_and(is_derived),
            _ => false,
        };
        is_new
            && !self.removed.is_empty()
            && is_plain(self.removed())
            && !self.tokens().any(|token| token.is_any(&LOGIC))
            && has_plain_source
    }

    /// A callee or a member now has a similar name, and the old name is nowhere in the repository.
    fn follows_rename(&self) -> bool {
        let ([old], [new]) = (self.removed(), self.added()) else { return false };
        let [old_terms, new_terms] = [old, new].map(|token| terms(&token.text));
        let is_negated =
            |token: &StatementToken| stem_prefixes(&token.text).iter().any(|part| is_negation(part));
        self.pairing.surroundings.retired_names.contains(&old.text)
            && new.class == Class::Name
            && old_terms.iter().any(|term| new_terms.contains(term))
            && is_negated(old) == is_negated(new)
            && !self.drops_a_word()
    }

    /// A call gains an argument that only passes a variable on.
    fn passes_variable(&self) -> bool {
        let tokens = &self.new.tokens;
        let is_passed = |at: usize| match tokens[at].class {
            Class::Name if is_variable(tokens, at) => self
                .pairing
                .value_of(&tokens[at].text)
                .is_none_or(|value| !value.iter().all(StatementToken::is_value)),
            Class::Name => is_member(tokens, at) && !is_constant_name(&tokens[at].text),
            _ => tokens[at].is_dot() || tokens[at].is_any(&[",", "&", "$", "=", ":", "(", ")"]),
        };
        let is_only_argument = |opener: usize| {
            opener + 1 == self.added.start
                && tokens.get(self.added.end).is_some_and(|next| next.code() == ")")
        };
        let is_argument =
            |opener| is_only_argument(opener) || self.added().iter().any(|token| token.code() == ",");
        let is_call = |opener: &usize| !tokens[opener - 1].is_any(&["min", "max", "Min", "Max"]);
        self.removed.is_empty()
            && self.call_around().filter(is_call).is_some_and(is_argument)
            && self.added.clone().all(is_passed)
    }

    /// An error or a human-readable message has different details, but still has the words that it shared with the
    /// claim.
    fn describes_error(&self) -> bool {
        let is_sentence = |token: &StatementToken| {
            let words =
                token.text.split(' ').filter(|word| word.len() > 1 && word.chars().all(char::is_lowercase));
            token.class == Class::String && words.count() >= 2
        };
        let is_reworded = self.tokens().all(|token| is_sentence(token) || token.is_any(&MESSAGE_MAKERS))
            && [self.old, self.new].iter().all(|statement| statement.tokens.iter().any(is_sentence));
        let is_code = |token: &StatementToken| {
            token.class != Class::String
                && (token.text.starts_with(char::is_numeric)
                    || is_constant_name(&token.text)
                    || token.text.contains("Status")
                    || token.text.contains("Err"))
        };
        let is_detail = self.new.exit() == Some(Exit::Failure)
            && self.call_around().is_some()
            && !self.removed().iter().any(is_code)
            && !self.tokens().any(|token| token.is_any(&LOGIC));
        (is_reworded || is_detail) && !self.drops_a_word()
    }

    /// The head of the cited function or type has another name, or another receiver.
    fn renames_function(&self) -> bool {
        let is_name = |next: Option<&StatementToken>| next.is_none_or(|next| next.is_any(&["(", ")", "<"]));
        let is_head = self.old.is_function() || self.old.has_keyword(&["class"]);
        let is_before_parameters =
            self.call_around().is_none() && is_name(self.new.tokens.get(self.added.end));
        is_head
            && self.old.parent.is_none()
            && is_before_parameters
            && self.tokens().all(|token| token.class == Class::Name)
    }

    /// Added or removed parameters are ignored, unless the claim mentions them. Their defaults count.
    fn changes_signature(&self) -> bool {
        let is_default = self.removed().iter().any(StatementToken::is_value)
            || (!self.removed.is_empty()
                && self.removed.start > 0
                && self.old.tokens[self.removed.start - 1].code() == "=");
        self.old.is_function()
            && self.old.parent.is_none()
            && self.old.value().is_none_or(|_| self.call_around().is_some())
            && !is_default
            && !self.pairing.wording.speaks_of_parameters()
    }

    /// What is done with it shows in the loop's statements.
    fn renames_loop_variable(&self) -> bool {
        let binder = self.new.tokens.iter().position(|token| token.is_any(&["in", "of", ":=", ":"]));
        self.new.is_loop()
            && binder >= Some(self.added.end)
            && self.tokens().all(|token| token.class == Class::Name)
    }

    /// A loop has an additional reason to continue. Its statements still run whenever they did.
    fn prolongs_loop(&self, reliance: &Strictness) -> bool {
        self.new.has_keyword(&["while"])
            && *reliance == Strictness::Loose
            && self.removed.is_empty()
            && self.added()[0].is_any(&["||", "or"])
    }

    /// A helper returns what was assigned, and has its own names for what it is given.
    fn fits_helper(&self) -> bool {
        let is_returned = self.removed.start == 0
            && self.added().iter().all(|token| token.code() == "return")
            && self.removed().last().is_none_or(|last| last.is_any(&["=", ":="]));
        let mut heads = self
            .pairing
            .new
            .iter()
            .filter(|head| head.is_function() && std::rc::Rc::ptr_eq(&head.excerpt, &self.new.excerpt));
        let is_parameter = matches!(self.added(), [name] if name.class == Class::Name && heads.any(|head| head.tokens.contains(name)));
        is_returned
            || (is_parameter
                && self.removed().iter().all(|token| token.class == Class::Name || token.is_dot()))
    }

    /// The opening parenthesis of the call in whose arguments the edit lies.
    fn call_around(&self) -> Option<usize> {
        let (tokens, mut depth) = (&self.new.tokens, 0);
        let opener = (1..self.added.start).rev().find(|&at| {
            depth += tokens[at].nesting();
            depth > 0
        })?;
        (tokens[opener].code() == "("
            && (tokens[opener - 1].class == Class::Name || tokens[opener - 1].is_any(&["!", "function"])))
        .then_some(opener)
    }
}
