//! The two JSON forms of a packet, and what things cost in each.

use serde::Serialize;

use super::reply::Reply;
use crate::api::context::Safety;
use crate::api::{Confidence, Item, Measure, Packed, Packet, Pins, Selection};
use crate::quote::{code, shorten};
use crate::render::{self, InMarkdown, Markdown};

/// What `code_context` gives.
pub struct InJson<'a> {
    pub pins: &'a Pins,
    pub reply: &'a Reply,
}

/// What `task_context` gives: the graph of the packet that Markdown would hold, or of a smaller one.
pub struct AsGraph<'a> {
    pub pins: &'a Pins,
    pub reply: &'a Reply,
}

#[derive(Serialize)]
pub struct TaskGraph {
    confidence: Confidence,
    #[serde(flatten)]
    selection: Selection,
    safety: Safety,
}

impl Measure for InJson<'_> {
    fn item(&self, item: &Item) -> usize {
        render::compact_json(item).len()
    }

    fn packet(&self, packet: &Packet) -> usize {
        self.reply.size(self.pins, &packet.warnings, packet)
    }
}

impl Measure for AsGraph<'_> {
    fn item(&self, item: &Item) -> usize {
        InMarkdown(self.pins).item(item)
    }

    fn packet(&self, packet: &Packet) -> usize {
        InMarkdown(self.pins).packet(packet)
    }

    fn reply(&self, Packed { packet, selection }: &Packed) -> usize {
        let graph = TaskGraph::new(packet, selection.clone(), Safety::default(), self.reply.bytes);
        self.reply.size(self.pins, &packet.warnings, &graph).max(self.packet(packet))
    }
}

impl TaskGraph {
    /// The caller has its own words, so they get only a small part of the budget's `bytes`.
    pub fn new(packet: &Packet, mut selection: Selection, safety: Safety, bytes: usize) -> Self {
        let Selection { query, rejected, .. } = &mut selection;
        rejected.truncate(bytes / 2000);
        query.task = shorten(&query.task, bytes / 10).into_owned();
        query.tokens.truncate(bytes / 100);
        Self { confidence: packet.confidence.clone(), selection, safety }
    }
}

impl Markdown for TaskGraph {
    fn title(&self) -> String {
        "The graph of a task".to_owned()
    }

    fn write(&self, document: &mut render::Document) {
        document.list(self.selection.selected.iter().map(|selected| code(&selected.id)));
    }
}
