//! What a task wants beside its words: a kind of packet, by a label, or the answer to a question.

use super::rank::Pointer;
use super::weights;
use crate::extract::Role;
use crate::graph::{Basis, Effort, Graph, Node};
use crate::quote::code;

/// A name that means more symbols is only a word. So many answers lead a packet.
const MAX_SUBJECTS: usize = 4;
const MAX_ANSWERS: usize = 8;
/// Each further answer is worth this much of the one before.
const NEXT_ANSWER: f32 = 0.95;
/// What an excerpt shows before and after a call.
const LINES_AROUND: u32 = 4;
const SEARCH: Effort = Effort { depth: 3, farthest: 5, followed: 12, files: 64, enough: MAX_ANSWERS };

/// What the budget is spent on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Label {
    #[default]
    None,
    /// Long excerpts, what they use, and docs.
    Explain,
    /// Callers and tests.
    PlanChange,
    /// Many places, and little about each.
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question<'t> {
    Callers(&'t str),
    Tests(&'t str),
}

impl Label {
    /// The label that a task starts with, and the rest of it. A label is in lower case, unless a colon follows it.
    pub fn split(task: &str) -> (Self, &str) {
        let task = task.trim();
        let (first, rest) = task.split_once(char::is_whitespace).unwrap_or((task, ""));
        let word = first.strip_suffix(':').map_or(first.to_owned(), str::to_lowercase);
        match word.as_str() {
            "explain" => (Self::Explain, rest),
            "plan-change" => (Self::PlanChange, rest),
            "find" => (Self::Find, rest),
            _ => (Self::None, task),
        }
    }
}

impl<'t> Question<'t> {
    /// It must be the whole of a task.
    pub fn of(task: &'t str) -> Option<Self> {
        let is_filler = |word: &&str| {
            ["the", "all", "function", "method", "class", "is", "are", "do", "does", "list", "show"]
                .contains(&&*word.to_lowercase())
        };
        let words: Vec<&str> = task
            .trim_end_matches(['?', '.', ' '])
            .split_whitespace()
            .filter(|word| !is_filler(word))
            .take(5)
            .collect();
        let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
        let name = |position: usize| words[position].trim_matches(['`', '"', '\'']);
        Some(match lower.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["who" | "what", "calls" | "uses", _] | ["callers" | "users" | "uses" | "usages", "of", _] => {
                Self::Callers(name(2))
            }
            ["where", _, "called" | "used"] => Self::Callers(name(1)),
            ["test" | "tests", "for" | "of" | "covering", _] | ["who" | "what", "tests" | "covers", _] => {
                Self::Tests(name(2))
            }
            ["which" | "what", "test" | "tests", "cover" | "covers" | "exercise" | "reach" | "call", _] => {
                Self::Tests(name(3))
            }
            ["where" | "how", _, "tested"] => Self::Tests(name(1)),
            _ => return None,
        })
    }

    pub fn name(self) -> &'t str {
        let (Self::Callers(name) | Self::Tests(name)) = self;
        name
    }

    /// The answers, best first. There are none if the name is of no symbol.
    pub fn pointers(self, graph: &Graph<'_>) -> Vec<Pointer> {
        let mut subjects = graph.matches(self.name());
        if subjects.iter().any(|&node| graph.role(node) == Role::Source) {
            subjects.retain(|&node| graph.role(node) == Role::Source);
        }
        let answers = subjects
            .iter()
            .filter(|_| subjects.len() <= MAX_SUBJECTS)
            .map(|&subject| self.answers(graph, subject));
        let mut pointers = crate::change::in_turns(answers.collect());
        pointers.truncate(MAX_ANSWERS);
        for (pointer, place) in pointers.iter_mut().zip(0..) {
            pointer.weight *= NEXT_ANSWER.powi(place);
        }
        pointers
    }

    fn answers(self, graph: &Graph<'_>, subject: Node) -> Vec<Pointer> {
        let pointer =
            |node, reason, lines| Pointer { node, weight: weights::ANSWER, reason, is_lead: true, lines };
        let incoming = graph.incoming(subject);
        if let Self::Tests(_) = self {
            let tests = graph.tests_for(subject, &incoming, &SEARCH).into_iter();
            return tests.take(MAX_ANSWERS).map(|test| pointer(test.node, test.reason, None)).collect();
        }
        let mut callers = graph.callers(&[subject], &incoming, 1).0;
        callers.retain(|caller| caller.basis < Basis::CommonName && caller.node != subject);
        callers.sort_by_key(|caller| graph.role(caller.node) != Role::Source);
        let of_caller = |caller: crate::graph::Caller<'_>| {
            let (edge, doubt) =
                (caller.edges[0], if caller.basis == Basis::Exact { "" } else { " (inferred)" });
            let reason = format!("{} {}{doubt}", edge.predicate.name(), code(self.name()));
            pointer(
                caller.node,
                reason,
                Some(edge.line.saturating_sub(LINES_AROUND).max(1)..=edge.line + LINES_AROUND),
            )
        };
        callers.into_iter().take(MAX_ANSWERS).map(of_caller).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_the_whole_task() {
        let expected = [
            ("Who calls `Payout.retry()`?", Some(Question::Callers("Payout.retry()"))),
            ("where is the function send used", Some(Question::Callers("send"))),
            ("which tests cover Payout::retry", Some(Question::Tests("Payout::retry"))),
            ("tests for failed payouts", None),
            ("who calls send twice is charged twice", None),
        ];
        assert_eq!(expected.map(|(task, _)| (task, Question::of(task))), expected);
    }

    #[test]
    fn a_title_that_starts_like_a_label_has_none() {
        assert_eq!(Label::split("Explain: payouts"), (Label::Explain, "payouts"));
        assert_eq!(Label::split("Find and replace crashes").0, Label::None);
    }
}
