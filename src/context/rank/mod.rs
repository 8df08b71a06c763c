//! Ranks candidates: turns features into probabilities and a confidence. The functions are pure, and the trained
//! weights are data.

mod confidence;
mod explain;
#[cfg(feature = "fitting")]
pub mod fitting;
mod matches;
mod model;
mod scores;

pub use confidence::{Confidence, Level};
pub use explain::Explanation;
pub use matches::{RankedMatch, RankedPassage, RejectReason};
pub use scores::{Candidates, RankedFile, rank_files};

use super::retrieve::features::TaskFeatures;
use crate::index::FileId;

/// How much of a file's final score is the probability of its passages, and not its own.
const PASSAGE_SHARE: f32 = 0.5;

/// The text of a file in `models`. A build for training can override it.
macro_rules! model_text {
    ($name:literal) => {{
        let text = include_str!(concat!("models/", $name)).to_owned();
        #[cfg(feature = "fitting")]
        let text = crate::context::rank::fitting::model_text($name).unwrap_or(text);
        text
    }};
}
use model_text;

pub struct Ranking {
    /// Best first, each with its score.
    pub files: Vec<(FileId, f32)>,
    /// The matches to show and the rejected ones, each best first.
    pub matches: Vec<RankedMatch>,
    pub missed: Vec<(RankedMatch, RejectReason)>,
    pub level: Level,
}

impl Ranking {
    /// `files` are all that were ranked, whether or not they were read.
    pub fn new(
        files: &[RankedFile],
        candidates: &Candidates<'_>,
        task: &TaskFeatures,
        own_terms: usize,
    ) -> Self {
        let probabilities = candidates.probabilities();
        let (matches, missed) = matches::matches(candidates, &probabilities, own_terms);
        let inputs = confidence::inputs(
            task,
            candidates,
            &probabilities,
            matches.first().map_or(0.0, |best| best.probability),
        );
        #[cfg(feature = "fitting")]
        fitting::dump_confidence(&inputs);

        let mut in_passages = vec![0.0; candidates.files.len()];
        for (passage, probability) in candidates.found.passages.iter().zip(&probabilities) {
            in_passages[candidates.found.symbols[passage.symbol].file] += probability;
        }
        let score = |RankedFile { candidate, probability }: &RankedFile| {
            let read = candidates.files.iter().position(|read| read.candidate.file == candidate.file);
            let by_passages = read.map_or(0.0, |position| in_passages[position]);
            let as_lead = (candidate.pointer - scores::STRONGEST_POINTER).max(0.0);
            (candidate.file, (1.0 - PASSAGE_SHARE) * probability + PASSAGE_SHARE * by_passages + as_lead)
        };
        let mut files: Vec<_> = files.iter().map(score).collect();
        files.sort_by(|one, other| other.1.total_cmp(&one.1));
        Self {
            files,
            level: if matches.is_empty() { Level::Low } else { Level::of(&inputs) },
            matches,
            missed,
        }
    }
}

/// Rounds a score for output.
pub fn rounded(score: f32) -> f64 {
    // Adding zero turns -0 into 0.
    (f64::from(score) * 1000.0).round() / 1000.0 + 0.0
}
