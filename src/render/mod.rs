//! Renders responses as text. Everything that a user or a repository wrote goes through [`crate::message::quote`].

mod annotations;
mod attached_knowledge;
mod change;
mod check;
mod claims;
mod commands;
mod cost_model;
mod doctor;
mod document;
mod excerpts;
mod graph;
mod inventory;
mod json;
mod knowledge_base;
mod map;
mod mermaid;
mod navigation;
pub mod notices;
mod packet;
mod project;
mod proof;
mod reviews;
mod sarif;
mod sharing;
mod tree;
mod verdicts;

pub use annotations::github;
pub use claims::{claim_lines, likely_note, queue_item};
pub use cost_model::InMarkdown;
pub use doctor::diagnosis;
pub use document::{Document, Markdown, framed, heading, markdown};
pub use json::{compact_json, json};
pub use mermaid::{ToGraph, mermaid};
pub use reviews::{claims_and_pages, past_tense, queue_page};
pub use sarif::sarif;
pub use sharing::{hook_file, hook_report};
pub use tree::cleared;
#[cfg(feature = "web")]
pub use {graph::verb, verdicts::assertion};
