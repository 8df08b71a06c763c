//! Turns answers into text. Everything that a user or a repository wrote goes through [`crate::message::quote`].

mod bundle;
mod change;
mod check;
mod claims;
mod doctor;
mod document;
mod excerpts;
mod graph;
mod json;
mod measure;
mod mermaid;
mod notes;
mod packet;
mod proof;
mod setting;
mod sharing;
mod tree;

pub use check::github;
pub use claims::{claim_lines, past_tense, queue_item};
pub use doctor::diagnosis;
pub use document::{Document, Markdown, framed, heading, markdown};
pub use json::{compact_json, json};
pub use measure::InMarkdown;
pub use mermaid::{Graphed, mermaid};
pub use sharing::{hook_file, verdict};
pub use tree::cleared;
