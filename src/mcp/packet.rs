//! The formats in which an MCP tool returns a packet, and the cost of its items in each.

use serde::Serialize;

use super::reply::{Format, Reply};
use crate::api::Safety;
use crate::api::{Confidence, CostModel, Item, Packed, Packet, Pins, Selection};
use crate::message::Audience;
use crate::message::quote::{code, shorten};
use crate::render::{self, InMarkdown, Markdown};

/// The packet itself, in the reply's format.
pub struct AsPacket<'a> {
    pub pins: &'a Pins,
    pub reply: &'a Reply,
}

/// What `task_context` gives as JSON: the graph of the packet that Markdown would hold, or of a smaller one.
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

impl CostModel for AsPacket<'_> {
    fn item(&self, item: &Item) -> usize {
        match self.reply.format {
            Format::Json => render::compact_json(item).len(),
            Format::Markdown => InMarkdown(self.pins).item(item),
        }
    }

    fn packet(&self, packet: &Packet) -> usize {
        self.reply.size(self.pins, &packet.warnings, packet)
    }

    fn audience(&self) -> Audience {
        self.reply.audience
    }

    /// The caller already knows its query.
    fn max_query_bytes(&self) -> usize {
        if self.reply.format == Format::Json { self.reply.bytes / 25 } else { usize::MAX }
    }
}

impl CostModel for AsGraph<'_> {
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

    fn audience(&self) -> Audience {
        self.reply.audience
    }
}

impl TaskGraph {
    /// The caller already knows its query, so that gets only a small part of the budget's `bytes`.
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
