//! Retrieval: finds the candidates for a task in the pinned commit, and computes their ranking features.
//!
//! [`files`] makes a cheap pass over all files, from the index. [`file_features`] describes the top files, and
//! [`passages`] reads those that then rank best.

mod aside;
pub mod bm25;
mod central;
mod commits;
mod derived;
pub mod features;
mod file_features;
mod files;
mod layout;
mod literals;
mod mentions;
mod passages;
pub mod pointers;
mod questions;
mod recall;
mod scan;
mod signals;
mod symbol_features;
mod symbols;
mod task_features;
mod terms;
mod words;

pub use aside::Aside;
pub use central::central_symbols;
pub use file_features::FileCandidate;
pub use files::{FoundFile, Retrieved};
pub use mentions::Mentions;
pub use passages::{Passage, Passages};
pub use recall::Recall;
pub use symbol_features::Clues;
pub use symbols::file_terms;
pub use terms::Terms;
pub use words::Words;
