//! Scores every file by the task's words, with BM25F over its body, its path and the names that it defines.

use std::ops::RangeInclusive;

use super::bm25::{self, saturate};
use super::terms::{Scores, Term, Terms};
use crate::context::task::Query;
use crate::index::{FileId, View};

#[derive(Clone, Copy, Default)]
pub struct FileWords {
    scores: Scores,
    /// Over the path alone.
    pub path: Scores,
    /// The value of the terms that it has, however often.
    pub found: Scores,
    /// See [`Term::normalized_idf`].
    pub rarest: Scores,
    /// How many of the task's own terms it has.
    term_count: usize,
}

pub struct Words {
    pub terms: Terms,
    /// Those of the messages that the title quotes.
    pub(super) translation_keys: Vec<String>,
    by_file: Vec<FileWords>,
}

impl FileWords {
    pub fn scores(&self) -> Scores {
        self.scores * bm25::coordination_factor(self.term_count.max(1))
    }
}

impl Words {
    pub fn new(view: &View, query: &Query<'_>) -> Self {
        let mut words = Self {
            terms: Terms::default(),
            translation_keys: Vec::new(),
            by_file: vec![FileWords::default(); view.files().len()],
        };
        for term in &query.terms {
            let weights = Scores {
                all: term.weight,
                title: term.in_title,
                prose: term.in_prose,
                identifiers: term.weight * f32::from(term.is_identifier),
                ..Scores::default()
            };
            words.add(view, &term.text, weights, 0..=usize::MAX);
        }
        words
    }

    pub fn of(&self, file: FileId) -> &FileWords {
        &self.by_file[file.index()]
    }

    /// Adds an expanded term, if it is new and occurs in at least one and at most `max_holders` files.
    pub(super) fn add_if_new(&mut self, view: &View, text: &str, weights: Scores, max_holders: usize) {
        if self.terms.position(text).is_none() {
            self.add(view, text, weights, 1..=max_holders);
        }
    }

    fn add(&mut self, view: &View, text: &str, weights: Scores, wanted_holders: RangeInclusive<usize>) {
        let (totals, postings) = (view.totals(), view.postings(text));
        if !wanted_holders.contains(&postings.len()) {
            return;
        }
        let file_count = totals.files.get() as usize;
        let [body_length, names_length, path_length] =
            [totals.body_terms, totals.name_terms, totals.path_terms]
                .map(|sum| sum.get() as f32 / file_count as f32);
        let holders = postings.len();
        let term = Term { text: text.to_owned(), holders, idf: bm25::idf(holders, file_count), weights };
        let path_idf = bm25::idf(postings.iter().filter(|posting| posting.in_path > 0).count(), file_count);
        let (values, normalized_idf) = (term.values(), term.normalized_idf());
        for posting in postings {
            let (file, words) = (view.file(posting.file), &mut self.by_file[posting.file.index()]);
            let frequency = bm25::PATH.frequency(posting.in_path, file.path_terms.get(), path_length)
                + bm25::BODY.frequency(posting.in_body, file.body_terms.get(), body_length)
                + bm25::DEFINED_NAMES.frequency(posting.in_names, file.name_terms.get(), names_length);
            words.scores += values * saturate(frequency);
            words.found += values;
            words.rarest = words.rarest.with(normalized_idf, f32::max);
            words.term_count += usize::from(term.is_own());
            if posting.in_path > 0 {
                let frequency =
                    bm25::PATH_ALONE.frequency(posting.in_path, file.path_terms.get(), path_length);
                words.path += weights * (path_idf * saturate(frequency));
            }
        }
        self.terms.push(term);
    }
}
