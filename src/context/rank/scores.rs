//! Scores files and passages with the trained models, and adds their boosts.

use std::sync::LazyLock;

use super::model::{Model, softmax};
use crate::context::retrieve::features::{FileFeatures, PassageFeatures, SymbolFeatures};
use crate::context::retrieve::{FileCandidate, Passage, Passages};

/// What a boost of weight 1 adds to the score of its file, and again to those of its symbol's passages. Adding 1
/// multiplies the odds by e.
const POINTER_SCALE: f32 = 3.0;
/// Boosts are capped at this weight, since a stronger one forces its match to be shown anyway.
pub(super) const STRONGEST_POINTER: f32 = 1.5;

pub static FILE_INPUTS: LazyLock<Vec<String>> =
    LazyLock::new(|| prefixed("file", FileFeatures::NAMES).collect());
pub static PASSAGE_INPUTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let own = prefixed("symbol", SymbolFeatures::NAMES).chain(prefixed("passage", PassageFeatures::NAMES));
    prefixed("file", &["rank_score"]).chain(FILE_INPUTS.iter().cloned()).chain(own).collect()
});

pub(super) static FILES: LazyLock<Model> =
    LazyLock::new(|| Model::new(&super::model_text!("files.json"), &FILE_INPUTS));
pub(super) static PASSAGES: LazyLock<Model> =
    LazyLock::new(|| Model::new(&super::model_text!("passages.json"), &PASSAGE_INPUTS));

pub struct RankedFile {
    pub candidate: FileCandidate,
    /// The probability that the task is about this file, among all candidates.
    pub probability: f32,
}

/// Best first.
pub fn rank_files(candidates: Vec<FileCandidate>) -> Vec<RankedFile> {
    let score =
        |candidate: &FileCandidate| FILES.score(&candidate.features.values()) + bonus(candidate.pointer);
    let probabilities = softmax(&Vec::from_iter(candidates.iter().map(score)));
    let ranked = candidates.into_iter().zip(probabilities);
    let mut ranked: Vec<_> =
        ranked.map(|(candidate, probability)| RankedFile { candidate, probability }).collect();
    ranked.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    ranked
}

/// The files that were read, and their passages.
pub struct Candidates<'c> {
    pub files: Vec<&'c RankedFile>,
    pub found: &'c Passages,
}

impl Candidates<'_> {
    /// In the order of [`PASSAGE_INPUTS`].
    pub fn inputs(&self, passage: &Passage) -> Vec<f32> {
        let symbol = &self.found.symbols[passage.symbol];
        let file = self.files[symbol.file];
        let rank_score = file.probability.max(1e-4).ln();
        [
            &[rank_score],
            &file.candidate.features.values()[..],
            &symbol.features.values(),
            &passage.features.values(),
        ]
        .concat()
    }

    /// For each passage, the probability that it is the one to edit.
    pub(super) fn probabilities(&self) -> Vec<f32> {
        let score = |passage: &Passage| {
            PASSAGES.score(&self.inputs(passage)) + bonus(self.found.symbols[passage.symbol].pointer)
        };
        softmax(&Vec::from_iter(self.found.passages.iter().map(score)))
    }
}

fn bonus(pointer: f32) -> f32 {
    POINTER_SCALE * pointer.min(STRONGEST_POINTER)
}

pub(super) fn prefixed<'n>(kind: &'n str, names: &'n [&str]) -> impl Iterator<Item = String> + 'n {
    names.iter().map(move |name| format!("{kind}.{name}"))
}
