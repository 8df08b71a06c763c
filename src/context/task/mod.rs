//! Parses a task and its requirements into plain data. Nothing here reads a repository.

mod filter;
mod intent;
mod literals;
mod parts;
mod query;
mod requirements;

pub use filter::Filter;
pub use intent::{Question, TaskMode, is_task};
pub use literals::literals;
pub use parts::Part;
pub use query::{PathMention, Query};
pub use requirements::{Criterion, Requirements};
