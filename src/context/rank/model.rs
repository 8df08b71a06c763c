//! The ranking model, which maps named features to a score: a weighted sum plus one small hidden layer.
//!
//! The weights are data, which `benches/ranking/fit.py` writes. Sums run in a fixed order, so a score is the same on
//! every run.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Model {
    bias: f32,
    inputs: Vec<Input>,
    hidden_biases: Vec<f32>,
    hidden_weights: Vec<f32>,
    /// The scores at which a higher class begins, for a model that classifies.
    #[serde(default)]
    pub thresholds: Vec<f32>,
}

#[derive(Deserialize)]
struct Input {
    name: String,
    weight: f32,
    /// One for each hidden unit.
    hidden: Vec<f32>,
    /// Its position among the values that are scored.
    #[serde(skip)]
    column: usize,
}

impl Model {
    /// `names` are those of the values that it will be given, in their order.
    pub fn new(json: &str, names: &[String]) -> Self {
        let mut model: Self = serde_json::from_str(json).expect("a test reads each model");
        for input in &mut model.inputs {
            input.column =
                names.iter().position(|name| *name == input.name).expect("a test finds each input");
        }
        model
    }

    pub fn score(&self, values: &[f32]) -> f32 {
        let (mut score, mut hidden) = (self.bias, self.hidden_biases.clone());
        for input in self.inputs.iter().filter(|input| values[input.column] != 0.0) {
            let value = values[input.column];
            score += input.weight * value;
            hidden.iter_mut().zip(&input.hidden).for_each(|(sum, weight)| *sum += weight * value);
        }
        let softsign = |sum: f32| sum / (1.0 + sum.abs());
        score
            + hidden
                .into_iter()
                .zip(&self.hidden_weights)
                .map(|(sum, weight)| weight * softsign(sum))
                .sum::<f32>()
    }

    /// For each input, its column, and how much lower the score would be if it had its `usual` value.
    pub fn effects(&self, values: &[f32], usual: &[f32]) -> Vec<(usize, f32)> {
        let (score, mut changed) = (self.score(values), values.to_vec());
        let effect = |&Input { column, .. }: &Input| {
            changed[column] = usual[column];
            let effect = score - self.score(&changed);
            changed[column] = values[column];
            (column, effect)
        };
        self.inputs.iter().map(effect).collect()
    }
}

/// Turns scores into probabilities that add up to 1.
pub fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut shares: Vec<f32> = scores.iter().map(|score| (score - best).exp()).collect();
    let sum: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= sum);
    shares
}
