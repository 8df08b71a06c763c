//! The terms that are searched for, and what each is worth in one tree.

use std::ops::{AddAssign, Mul};

use rustc_hash::FxHashMap;

use crate::extract::words;

/// One number for each part of the search, so that one pass over a text scores it for all of them.
#[derive(Clone, Copy, Default)]
pub struct Scores {
    pub all: f32,
    pub title: f32,
    pub prose: f32,
    /// Identifiers of several words, such as `retry_payout`.
    pub identifiers: f32,
    /// Other forms of the title's words, such as "active" for "deactivate".
    pub forms: f32,
    /// Words that stand next to each other in the task, as one identifier.
    pub joined: f32,
    /// Names that stand beside the task's words in a translation, a template or a config file.
    pub keys: f32,
    /// The same in a doc.
    pub documented: f32,
}

pub struct Term {
    pub text: String,
    /// How many files have it.
    pub holders: usize,
    pub idf: f32,
    /// In each part of the search.
    pub weights: Scores,
}

/// The query's own terms have the positions that they have there. Those that were derived from them follow.
#[derive(Default)]
pub struct Terms {
    all: Vec<Term>,
    positions: FxHashMap<String, usize>,
    /// The positions, in the byte order of their terms.
    sorted: Vec<usize>,
}

impl Scores {
    /// Combines each part with the same part of `other`.
    pub fn with(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            all: combine(self.all, other.all),
            title: combine(self.title, other.title),
            prose: combine(self.prose, other.prose),
            identifiers: combine(self.identifiers, other.identifiers),
            forms: combine(self.forms, other.forms),
            joined: combine(self.joined, other.joined),
            keys: combine(self.keys, other.keys),
            documented: combine(self.documented, other.documented),
        }
    }

    /// The highest of each part.
    pub fn best(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::default(), |best, next| best.with(next, f32::max))
    }

    pub fn share_of(self, whole: Self) -> Self {
        self.with(whole, super::bm25::share)
    }
}

impl AddAssign for Scores {
    fn add_assign(&mut self, other: Self) {
        *self = self.with(other, |own, other| own + other);
    }
}

impl Mul<f32> for Scores {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self.with(self, |own, _| own * factor)
    }
}

impl Term {
    /// Its weights times its IDF.
    pub fn values(&self) -> Scores {
        self.weights * self.idf
    }

    /// Whether the task itself has it.
    pub fn is_own(&self) -> bool {
        self.weights.all > 0.0
    }
}

impl Terms {
    pub(super) fn push(&mut self, term: Term) {
        let place = self.sorted.partition_point(|&known| self.all[known].text < term.text);
        self.sorted.insert(place, self.all.len());
        self.positions.insert(term.text.clone(), self.all.len());
        self.all.push(term);
    }

    pub fn position(&self, term: &str) -> Option<usize> {
        self.positions.get(term).copied()
    }

    /// The positions of the terms that `text` has, in order and each once.
    pub fn positions_in(&self, text: &str) -> Vec<usize> {
        let mut positions = Vec::new();
        words::each_word(text, |word| words::each_term(word, |term| positions.extend(self.position(term))));
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// Each with its position.
    pub fn in_byte_order(&self) -> impl Iterator<Item = (usize, &Term)> {
        self.sorted.iter().map(|&position| (position, &self.all[position]))
    }

    /// For each of the query's own terms, its weight in the whole task times its IDF.
    pub fn own_values(&self) -> Vec<f32> {
        self.all.iter().take_while(|term| term.is_own()).map(|term| term.values().all).collect()
    }
}

impl std::ops::Deref for Terms {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.all
    }
}
