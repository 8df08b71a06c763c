//! The parts of BM25F that files, symbols, passages, commit messages and claims are scored with.

/// How quickly repeats of a term stop counting.
const SATURATION: f32 = 2.0;

/// A part of a file or symbol, as BM25F sees it.
pub struct Field {
    weight: f32,
    /// The strength of length normalization, from 0 to 1.
    length_effect: f32,
}

pub const BODY: Field = Field { weight: 1.0, length_effect: 0.75 };
pub const PATH: Field = Field { weight: 5.0, length_effect: 0.5 };
pub const PATH_ALONE: Field = Field { weight: 1.0, ..PATH };
pub const DEFINED_NAMES: Field = Field { weight: 3.0, length_effect: 0.5 };
pub const SYMBOL_BODY: Field = Field { weight: 1.0, length_effect: 0.6 };
pub const PASSAGE: Field = Field { weight: 2.0, length_effect: 0.3 };
/// The weight of a term in a symbol's own name, and in the name of its enclosing type.
pub const SYMBOL_NAME: f32 = 3.0;
pub const CONTAINER_NAME: f32 = 1.0;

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

/// The inverse document frequency of a term that `holders` of `all` texts have.
pub fn idf(holders: usize, all: usize) -> f32 {
    (1.0 + (all as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// The coordination factor for matching `terms` distinct terms of the task. It keeps one rare word of a short task from
/// outweighing all the others, and is the same for all good matches of a long task.
pub fn coordination_factor(terms: usize) -> f32 {
    (terms.min(4) as f32).sqrt()
}

/// The score that counts as a full match for a text as short as a claim: the task's best four terms, and a little of
/// the rest.
pub fn whole_task(term_values: &[f32]) -> f32 {
    let mut values = term_values.to_vec();
    values.sort_by(|a, b| b.total_cmp(a));
    values.iter().enumerate().map(|(rank, value)| if rank < 4 { *value } else { 0.15 * value }).sum()
}

/// `part` of `whole`, or 0 if there is no whole.
pub fn share(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
