//! From a task and a pinned tree to candidates, each with the plain facts that speak for it.

pub mod bm25;
mod central;
mod commits;
mod files;
mod mentions;
pub mod pointers;
mod questions;
mod recall;
mod signals;
mod symbols;
mod terms;
mod words;

pub use central::central_symbols;
pub use files::{FoundFile, Retrieved};
pub use recall::Recall;
pub use signals::role_weight;
pub use symbols::file_terms;
pub use words::Words;
