//! The first ranking pass: a cheap weighted sum over all files, which selects the files to examine closely.

use crate::context::task::Query;
use crate::extract::Role;

/// The score multiplier for anything except non-test code, unless the task is about that kind of file.
const ASIDE: f32 = 0.3;
/// The same for configuration, which is often what a task has to change.
const CONFIG: f32 = 0.6;
/// The score multiplier for non-test code when the task is about tests or docs.
const NOT_ASKED_FOR: f32 = 0.6;

/// The first-pass signals of one file. A signal without a natural scale is a share of the best file's.
#[derive(Clone, Copy, Default)]
pub struct FirstPassFeatures {
    /// BM25F for all of the task, for its title, and for its prose.
    pub words: f32,
    pub title: f32,
    pub prose: f32,
    /// BM25F for the expanded terms, as a share of the best score for the task's title.
    pub derived: f32,
    /// BM25 over the path alone.
    pub path: f32,
    /// The task mentions its path or module.
    pub named_path: f32,
    /// It is in a stack trace. The innermost frame counts most.
    pub stack_frame: f32,
    /// It defines an identifier that the task mentions.
    pub defines_name: f32,
    /// The weight of its boosts.
    pub pointer: f32,
    /// It changed in commits whose messages are like the task.
    pub similar_commits: f32,
    /// BM25 over all the messages of its commits.
    pub messages: f32,
    /// The next three are only computed for the top files. This is the score of its best symbol.
    pub best_symbol: f32,
    /// It often changed together with the test files that match best.
    pub changes_with_tests: f32,
    /// Its score for the prose, times how much of it is code that does something.
    pub logic: f32,
    /// See [`role_weight`].
    pub role_weight: f32,
}

impl FirstPassFeatures {
    /// The file's score from its text and the task alone, ignoring its role and its history.
    pub fn relevance(&self) -> f32 {
        0.1 * self.words
            + 0.27 * self.title
            + 0.27 * self.prose
            + 0.1 * self.derived
            + 0.3 * self.path
            + 0.12 * self.defines_name
            + 0.25 * self.named_path
            + 0.1 * self.stack_frame
            + 0.45 * self.best_symbol
            + self.pointer
    }

    pub fn score(&self) -> f32 {
        let history = 0.38 * self.similar_commits + 0.35 * self.messages + 0.32 * self.changes_with_tests;
        (self.relevance() + history + 0.5 * self.logic) * self.role_weight
    }
}

/// The score multiplier for a role.
pub fn role_weight(query: &Query<'_>, role: Role) -> f32 {
    match role {
        _ if query.subject == Some(role) => 1.0,
        Role::Source if query.subject.is_some() => NOT_ASKED_FOR,
        Role::Source => 1.0,
        Role::Config => CONFIG,
        _ => ASIDE,
    }
}
