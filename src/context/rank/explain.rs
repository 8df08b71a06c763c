//! Explains a ranking: which features contributed most to each passage's score.

use serde::Serialize;

use super::rounded;
use super::scores::{Candidates, FILE_INPUTS, FILES, PASSAGE_INPUTS, PASSAGES};
use crate::graph::SymbolId;

const MAX_FEATURES: usize = 6;
const MAX_FILE_FEATURES: usize = 3;
const LEAST_EFFECT: f32 = 0.05;

#[derive(Clone, Serialize)]
pub struct Explanation {
    pub id: SymbolId,
    pub probability: f64,
    /// Of its best passage, which the features are about.
    pub start_line: u32,
    pub end_line: u32,
    /// The boosts that it got in addition to its features.
    pub pointers: Vec<String>,
    pub features: Vec<Effect>,
    /// The features behind `file.rank_score`.
    pub file_features: Vec<Effect>,
}

#[derive(Clone, Default, Serialize)]
pub struct Effect {
    pub name: String,
    pub value: f64,
    /// Its contribution to the score, compared with its mean over all candidates. Adding 1 multiplies the odds by e.
    pub effect: f64,
}

impl Candidates<'_> {
    /// For each of some passages, its strongest features and those of its file, strongest first.
    pub fn effects(&self, passages: &[usize]) -> Vec<[Vec<Effect>; 2]> {
        let usual = mean(self.found.passages.iter().map(|passage| self.inputs(passage)));
        let usual_file = mean(self.files.iter().map(|file| file.candidate.features.values().to_vec()));
        let of_passage = |&position: &usize| {
            let passage = &self.found.passages[position];
            let values = self.inputs(passage);
            let file = self.files[self.found.symbols[passage.symbol].file].candidate.features.values();
            [
                strongest(PASSAGES.effects(&values, &usual), &PASSAGE_INPUTS, &values, MAX_FEATURES),
                strongest(FILES.effects(&file, &usual_file), &FILE_INPUTS, &file, MAX_FILE_FEATURES),
            ]
        };
        passages.iter().map(of_passage).collect()
    }
}

fn strongest(mut effects: Vec<(usize, f32)>, names: &[String], values: &[f32], most: usize) -> Vec<Effect> {
    effects.retain(|(_, effect)| effect.abs() >= LEAST_EFFECT);
    effects.sort_by(|one, other| other.1.abs().total_cmp(&one.1.abs()));
    let named = |(column, effect): (usize, f32)| Effect {
        name: names[column].clone(),
        value: rounded(values[column]),
        effect: rounded(effect),
    };
    effects.into_iter().take(most).map(named).collect()
}

fn mean(rows: impl ExactSizeIterator<Item = Vec<f32>>) -> Vec<f32> {
    let count = rows.len() as f32;
    let sums = rows.reduce(|sums, row| sums.into_iter().zip(row).map(|(sum, value)| sum + value).collect());
    sums.into_iter().flatten().map(|sum| sum / count).collect()
}
