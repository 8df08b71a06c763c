//! Retrieval: finds the candidates for a task in the pinned commit, and computes their ranking features.
//!
//! [`files`] makes a cheap pass over all files, from the index. [`file_features`] describes the top files, and
//! [`passages`] reads those that then rank best.

pub mod bm25;
pub mod boosts;
mod central;
mod chunking;
mod commits;
pub mod features;
mod file_features;
mod files;
mod first_pass;
mod knowledge;
mod literals;
mod mentions;
mod passages;
mod query_expansion;
mod questions;
mod scan;
mod symbol_features;
mod symbols;
mod task_features;
mod terms;
mod unranked;
mod words;

pub use central::central_symbols;
pub use file_features::FileCandidate;
pub use files::{FoundFile, Retrieved};
pub use knowledge::KnowledgeMatches;
pub use mentions::Mentions;
pub use passages::{Passage, Passages};
pub use symbol_features::FeatureInputs;
pub use symbols::file_terms;
pub use terms::Terms;
pub use unranked::UnrankedFiles;
pub use words::Words;
