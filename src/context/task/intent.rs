//! Detects a task's intent: a mode prefix such as `explain`, or a question such as "who calls X".

use crate::extract::words;

/// Conversational words, which say nothing about the task.
const SMALL_TALK: &str = "again ahead approve change commit continue cool done everything finish fine fix go good great hello hi keep \
    let look looks make next nice now ok okay perfect please proceed push rest revert right run sense sorry sound sounds step \
    stop sure test thank thanks try undo wait work wrong yeah yep yes";
const MIN_TASK_TERMS: usize = 2;

/// The mode prefix of a task, which decides what the budget is spent on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskMode {
    #[default]
    None,
    /// Long excerpts, what they use, and docs.
    Explain,
    /// Callers and tests.
    PlanChange,
    /// Many locations, with little detail about each.
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question<'t> {
    Callers(&'t str),
    Tests(&'t str),
    Subclasses(&'t str),
}

/// Whether a user's prompt is about code at all. "Thanks, go on" is not, even where `go` is a name.
pub fn is_task(prompt: &str) -> bool {
    let is_name = |word: &str| {
        let inside = word.trim_matches(|character: char| !character.is_alphanumeric());
        let has_hump = inside
            .chars()
            .zip(inside.chars().skip(1))
            .any(|(one, next)| one.is_lowercase() && next.is_uppercase());
        word.contains('`') || has_hump || (inside.contains(['_', '.', '/', ':']) && inside.len() > 4)
    };
    let small_talk = words::terms(SMALL_TALK);
    let terms = || words::terms(prompt).into_iter().filter(|term| !small_talk.contains(term));
    let is_command = prompt.trim_start().starts_with(['/', '<'])
        && !prompt.trim_start()[1..].split(' ').next().is_some_and(|first| first.contains('/'));
    !is_command
        && (Question::of(prompt).is_some()
            || prompt.split_whitespace().any(is_name)
            || terms().count() >= MIN_TASK_TERMS)
}

impl TaskMode {
    /// Splits a task into its mode prefix and the rest. A prefix must be in lower case, unless a colon follows it.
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
    /// The question must be the whole task.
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
            ["subclasses" | "subtypes" | "implementations" | "implementers", "of", _]
            | ["who" | "what", "extends" | "implements" | "subclasses", _] => Self::Subclasses(name(2)),
            ["who" | "what", "inherits", "from", _] => Self::Subclasses(name(3)),
            _ => return None,
        })
    }

    pub fn name(self) -> &'t str {
        let (Self::Callers(name) | Self::Tests(name) | Self::Subclasses(name)) = self;
        name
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
        assert_eq!(TaskMode::split("Explain: payouts"), (TaskMode::Explain, "payouts"));
        assert_eq!(TaskMode::split("Find and replace crashes").0, TaskMode::None);
    }
}
