//! Every number that ranking depends on. docs/ranking.md explains the signals.
//!
//! Each signal is divided by its best value before it is weighted, so the weights can be compared.

/// How quickly repeats of a term stop counting, in BM25's sense.
pub const SATURATION: f32 = 2.0;

/// A part of a file or symbol, as BM25F sees it.
pub struct Field {
    pub weight: f32,
    /// From 0 to 1, how much length counts against it.
    pub length_effect: f32,
}

pub const BODY: Field = Field { weight: 1.0, length_effect: 0.75 };
pub const PATH: Field = Field { weight: 5.0, length_effect: 0.5 };
pub const DEFINED_NAMES: Field = Field { weight: 3.0, length_effect: 0.5 };

pub const MESSAGE: Field = Field { weight: 1.0, length_effect: 0.75 };

pub const SYMBOL_BODY: Field = Field { weight: 1.0, length_effect: 0.6 };
/// What a term counts for in a symbol's own name, and in the name of the type around it.
pub const SYMBOL_NAME: f32 = 3.0;
pub const CONTAINER_NAME: f32 = 1.0;

/// The signals of a file. First its words: for the whole task, for its first line, and for its prose.
pub const WORDS: f32 = 0.1;
pub const TITLE: f32 = 0.27;
pub const PROSE: f32 = 0.27;
pub const PATH_ALONE: f32 = 0.3;
pub const BEST_SYMBOL: f32 = 0.45;
pub const NAMED_PATH: f32 = 0.25;
pub const STACK_FRAME: f32 = 0.1;
pub const DEFINES_NAME: f32 = 0.12;
pub const VOTES: f32 = 0.38;
pub const MESSAGES: f32 = 0.35;
pub const WITH_TESTS: f32 = 0.32;
pub const LOGIC: f32 = 0.5;
/// A lower best score for changing with the tests is not scaled up to the full weight.
pub const LEAST_WITH_TESTS: f32 = 0.3;
/// For a task that is nothing but a path or a symbol's name. It outweighs all else.
pub const WHOLE_TASK: f32 = 4.0;
/// For a caller or a test that a question asks for. Even the last outweighs what it is asked about.
pub const ANSWER: f32 = 12.0;

/// For the file and the symbol of a usable claim that has all of the task's words.
pub const CLAIM_WORDS: f32 = 1.5;
/// The share of the task that a claim or a passage of a page must have, to be found by its words.
pub const RECALLED_SHARE: f32 = 0.4;

/// For the handler of a route whose URL the task has, a criterion's candidate, and changed code beside a task.
pub const NAMED_ROUTE: f32 = 1.0;
pub const CRITERION: f32 = 0.3;
pub const CHANGED: f32 = 0.3;

/// The share of a criterion's words that makes code or a test its candidate.
pub const CRITERION_SHARE: f32 = 0.3;
/// The share of a required proof's words that a test must have; of the criterion's, if the proof names only its kind; and
/// of the criterion's and the task's that its file must. A gap that is hidden does more harm than one that is not there.
pub const PROOF_SHARE: f32 = 0.8;
pub const BARE_PROOF_SHARE: f32 = 0.6;
pub const TOPIC_SHARE: f32 = 0.25;

/// The most that a doc or a config file gains by naming the matches, where the best file has 1.
pub const NAMING_FILE: f32 = 0.6;
/// What a term counts for in the title of a doc's section, and what a section gains by naming a match.
pub const SECTION_TITLE: f32 = 6.0;
pub const NAMES_MATCH: f32 = 0.15;

/// Added to a symbol's words, which have the weight 1, if the task names it or one of its lines.
pub const NAMED_SYMBOL: f32 = 0.5;

/// What is left of the score of anything but product code, unless the task is about its kind.
pub const ASIDE: f32 = 0.3;
/// The same for configuration, which is often what a task has to change.
pub const CONFIG: f32 = 0.6;
/// What is left of the score of product code when the task is about tests or docs.
pub const NOT_ASKED_FOR: f32 = 0.6;

/// How many times a term of the task's first line counts.
pub const FIRST_LINE: f32 = 3.0;

/// The weight of a term that the task has `count` times.
pub fn repeated(count: f32) -> f32 {
    9.0 * count / (count + 8.0)
}

/// The factor for having `terms` different terms of the task. It keeps one rare word of a short task from
/// outweighing all the others, and is the same for all serious matches of a long one.
pub fn breadth(terms: usize) -> f32 {
    (terms.min(4) as f32).sqrt()
}

/// What a commit gives each of its `files`, if its message has `share` of the best one's score.
pub fn vote(share: f32, files: usize) -> f32 {
    share * share / (files as f32).sqrt()
}

/// The factor for all votes, if the best message has `share` of the task.
pub fn confidence(share: f32) -> f32 {
    (2.0 * share).min(1.0)
}

/// For a file and a test that were `shared` by so many of their `commits`. `share` is that of the test's score.
pub fn together(share: f32, shared: usize, commits: [usize; 2]) -> f32 {
    share * share * share * shared as f32 / ((commits[0] + 3) as f32 * (commits[1] + 3) as f32).sqrt()
}

/// From 0 to 1, how much of a file is code that does something, as opposed to declarations and comments.
pub fn logic(references: usize, terms: u32) -> f32 {
    (references as f32 / (terms + 100) as f32 / 0.3).min(1.0)
}

/// What counts as all of a task, for a text as short as a claim: its best four terms, and a little of the rest.
pub fn whole_task(term_values: &[f32]) -> f32 {
    let mut values = term_values.to_vec();
    values.sort_by(|a, b| b.total_cmp(a));
    values.iter().enumerate().map(|(rank, value)| if rank < 4 { *value } else { 0.15 * value }).sum()
}

impl Field {
    /// How much `count` occurrences count in a field of this `length`.
    pub fn frequency(&self, count: u32, length: u32, average_length: f32) -> f32 {
        let relative_length = length as f32 / average_length.max(1.0);
        self.weight * count as f32 / (1.0 - self.length_effect + self.length_effect * relative_length)
    }
}

pub fn saturate(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// What it says that `holders` of `all` have a term.
pub fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}
