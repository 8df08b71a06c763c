//! Computes the features that say how well a task matches the repository as a whole.

use super::bm25::share;
use super::features::{TaskFeatures, logarithm};
use super::symbol_features::FeatureInputs;
use super::terms::Scores;
use crate::index::Key;

impl FeatureInputs<'_, '_> {
    pub fn task_features(&self) -> TaskFeatures {
        let (terms, view) = (&self.retrieved.words.terms, self.graph.view);
        let (mut all, mut found, mut common) = (Scores::default(), Scores::default(), Scores::default());
        for term in terms.iter().filter(|term| term.is_own() && term.text.contains(char::is_alphabetic)) {
            all += term.weights;
            found += term.weights * f32::from(term.holders > 0);
            common += term.weights * share(logarithm(term.holders), logarithm(view.files().len()));
        }
        let (missing, common) = (all.with(found, |all, found| share(all - found, all)), common.share_of(all));
        let is_defined = |name: &str| !view.files_with(Key::Defined, name).is_empty();
        let names = || {
            self.query.names.iter().filter(|mention| {
                mention.name.chars().skip(1).any(|letter| letter == '_' || letter.is_uppercase())
            })
        };
        let defined = names().filter(|mention| is_defined(mention.name)).count();
        TaskFeatures {
            missing_title: missing.title,
            missing_prose: missing.prose,
            missing_words: missing.all,
            missing_identifiers: missing.identifiers,
            common_title: common.title,
            common_prose: common.prose,
            defined_names: logarithm(defined),
            undefined_names: logarithm(names().count() - defined),
            title_size: logarithm(self.query.terms.iter().filter(|term| term.in_title > 0.0).count()),
            size: logarithm(terms.own_count()),
            tree_size: logarithm(view.totals().body_terms.get() as usize),
            similar_commit: self.retrieved.commits.confidence,
        }
    }
}
