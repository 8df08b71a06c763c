//! Estimates a packet's confidence: how likely it is that the best passages are the code to edit.

use std::sync::LazyLock;

use serde::Serialize;
use strum::IntoStaticStr;

use super::model::Model;
use super::scores::{Candidates, prefixed};
use crate::context::retrieve::Passage;
use crate::context::retrieve::features::{TaskFeatures, features};

/// About as much code as a packet of the default budget shows.
const USUAL_CODE_BYTES: usize = 6000;

pub static CONFIDENCE_INPUTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    prefixed("task", TaskFeatures::NAMES).chain(prefixed("result", ResultFeatures::NAMES)).collect()
});
static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::new(&super::model_text!("confidence.json"), &CONFIDENCE_INPUTS));

#[derive(Clone, Serialize)]
pub struct Confidence {
    pub level: Level,
    /// The words of the task's title and prose that occur in no file.
    pub unmatched_words: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Level {
    Low,
    Medium,
    High,
}

features! {
    /// Features of the ranking's result.
    pub struct ResultFeatures {
        /// The probability of the passages that a packet has room for, of the best symbol, and of the best file.
        shown,
        best_symbol,
        best_file,
        /// The rest are features of passages and of their symbols and files, averaged by probability.
        title_coverage,
        title_coverage_in_place,
        file_title_coverage,
        file_prose_coverage,
        file_identifier_coverage,
        file_name_in_title,
        named_path,
        name_in_title,
        named,
        rare_title_word,
        title_pairs,
        triples,
        quoted_lines,
        literal,
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Takes the values of [`CONFIDENCE_INPUTS`].
    pub(super) fn of(inputs: &[f32]) -> Self {
        let score = MODEL.score(inputs);
        [Self::Low, Self::Medium, Self::High]
            [MODEL.thresholds.iter().filter(|&&least| score >= least).count()]
    }
}

/// In the order of [`CONFIDENCE_INPUTS`].
pub(super) fn inputs(
    task: &TaskFeatures,
    candidates: &Candidates<'_>,
    probabilities: &[f32],
    best_symbol: f32,
) -> Vec<f32> {
    let mut best: Vec<(&Passage, f32)> =
        candidates.found.passages.iter().zip(probabilities.iter().copied()).collect();
    best.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut bytes = 0;
    best.retain(|(passage, _)| {
        bytes += passage.bytes;
        bytes - passage.bytes < USUAL_CODE_BYTES
    });
    let shown: f32 = best.iter().map(|(_, probability)| probability).sum();
    let best_file = candidates.files.first().map_or(0.0, |file| file.probability);
    let mut result = ResultFeatures { shown, best_symbol, best_file, ..ResultFeatures::default() };
    for (passage, probability) in best {
        let symbol = &candidates.found.symbols[passage.symbol];
        let (file, weight) = (&candidates.files[symbol.file].candidate.features, probability / shown);
        result.title_coverage += weight * passage.features.title_coverage;
        result.title_coverage_in_place += weight * passage.features.title_coverage_in_place;
        result.file_title_coverage += weight * file.title_coverage;
        result.file_prose_coverage += weight * file.prose_coverage;
        result.file_identifier_coverage += weight * file.identifier_coverage;
        result.file_name_in_title += weight * file.name_in_title;
        result.named_path += weight * file.named_path;
        result.name_in_title += weight * symbol.features.name_in_title;
        result.named += weight * symbol.features.named;
        result.rare_title_word += weight * passage.features.rare_title_word;
        result.title_pairs += weight * passage.features.title_pairs;
        result.literal += weight * passage.features.literal;
        result.triples += weight * passage.features.triples;
        result.quoted_lines += weight * passage.features.quoted_lines;
    }
    [&task.values()[..], &result.values()].concat()
}
