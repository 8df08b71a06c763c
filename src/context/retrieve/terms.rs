//! The search terms of a task, with their weights and their IDF in the repository.

use std::ops::{AddAssign, Mul};

use rustc_hash::FxHashMap;

use crate::extract::words;

/// The normalized IDF of a term that occurs in three files. See [`Term::normalized_idf`].
pub const RARE: f32 = 0.57;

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
    /// Names that occur next to the task's words in a translation, a template or a config file.
    pub keys: f32,
}

pub struct Term {
    pub text: String,
    /// How many files have it.
    pub holders: usize,
    pub idf: f32,
    /// In each part of the search.
    pub weights: Scores,
}

/// The query's own terms keep their positions from the query. The expanded terms follow.
#[derive(Default)]
pub struct Terms {
    all: Vec<Term>,
    positions: FxHashMap<String, usize>,
    /// The positions, in the byte order of their terms.
    sorted: Vec<usize>,
    findable: Scores,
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

    /// The normalized IDF, in each part that the term belongs to: 1 if it occurs in one file, and less the more files
    /// have it.
    pub fn normalized_idf(&self) -> Scores {
        self.weights.with(self.weights, |weight, _| f32::from(weight > 0.0))
            * (self.holders.max(1) as f32).sqrt().recip()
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
        self.findable += term.values() * f32::from(term.holders > 0);
        self.all.push(term);
    }

    /// The total weight of the terms that occur in at least one file.
    pub fn matchable_weight(&self) -> Scores {
        self.findable
    }

    /// How much of the title's terms that some file has are in `text`, by IDF.
    pub fn title_coverage(&self, text: &str) -> f32 {
        let found =
            self.positions_in(text).into_iter().map(|position| self.all[position].values().title).sum();
        super::bm25::share(found, self.findable.title)
    }

    pub fn own_count(&self) -> usize {
        self.all.partition_point(Term::is_own)
    }

    /// For each part of the search, the share of a name's words that it has. A name that it has whole counts in full.
    pub fn name_coverage(&self, name: &str) -> Scores {
        let (mut found, mut last, mut count) = (Scores::default(), Scores::default(), 0);
        words::each_term(name, |term| {
            let weights =
                self.position(term).map_or(Scores::default(), |position| self.all[position].weights);
            last = weights.with(weights, |weight, _| f32::from(weight > 0.0));
            found += last;
            count += 1;
        });
        found.with(last, |found, last| match count {
            0..3 => found / count.max(1) as f32,
            _ => ((found - last) / (count - 1) as f32).max(last * f32::from(!name.contains(['-', '.', ' ']))),
        })
    }

    pub fn position(&self, term: &str) -> Option<usize> {
        self.positions.get(term).copied()
    }

    /// The positions of the terms that `text` has, in order and each once.
    pub fn positions_in(&self, text: &str) -> Vec<usize> {
        let mut positions = Vec::new();
        words::each_term(text, |term| positions.extend(self.position(term)));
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
        self.all[..self.own_count()].iter().map(|term| term.values().all).collect()
    }
}

impl std::ops::Deref for Terms {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.all
    }
}
