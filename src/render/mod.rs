//! Renders responses as text. Everything that a user or a repository wrote goes through [`crate::message::quote`].

mod annotations;
mod bundle;
mod change;
mod check;
mod claims;
mod commands;
mod doctor;
mod document;
mod excerpts;
mod graph;
mod json;
mod map;
mod measure;
mod mermaid;
mod navigation;
mod notes;
pub mod notices;
mod packet;
mod proof;
mod reviews;
mod sarif;
mod setting;
mod sharing;
mod survey;
mod tree;
mod verdicts;

pub use annotations::github;
pub use claims::{claim_lines, likely_note, queue_item};
pub use doctor::diagnosis;
pub use document::{Document, Markdown, framed, heading, markdown};
pub use json::{compact_json, json};
pub use measure::InMarkdown;
pub use mermaid::{Graphed, mermaid};
pub use reviews::{claims_and_pages, past_tense, queue_page};
pub use sarif::sarif;
pub use sharing::{hook_file, hook_report};
pub use tree::cleared;
#[cfg(feature = "web")]
pub use {graph::verb, verdicts::assertion};
