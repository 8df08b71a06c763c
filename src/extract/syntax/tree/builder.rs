//! Builds a tree from its leaves up, for a parser of our own. Kinds and fields use their names in the grammar.

use std::ops::Range;

use super::{Entry, Tree};
use crate::extract::syntax::grammar::{FieldId, Grammar, KindId};

pub struct TreeBuilder {
    grammar: &'static Grammar,
    /// In post-order, so each follows its descendants.
    nodes: Vec<Built>,
}

/// A place among the nodes that have been added. Closing a node there makes all later ones its descendants.
#[derive(Clone, Copy)]
pub struct Start(u32);

/// A node that has been added.
#[derive(Clone, Copy)]
pub struct Added(usize);

struct Built {
    kind: KindId,
    field: Option<FieldId>,
    is_extra: bool,
    bytes: Range<u32>,
    /// The position of its first descendant, or its own.
    first: u32,
}

impl TreeBuilder {
    pub fn new(grammar: &'static Grammar, expected_nodes: usize) -> Self {
        Self { grammar, nodes: Vec::with_capacity(expected_nodes) }
    }

    pub fn start(&self) -> Start {
        Start(self.nodes.len() as u32)
    }

    /// Adds a keyword or punctuation.
    pub fn token(&mut self, text: &str, bytes: Range<u32>) {
        self.add(self.start(), text, false, bytes);
    }

    /// Adds a leaf that may stand anywhere, as a comment does.
    pub fn extra(&mut self, kind: &str, bytes: Range<u32>) {
        self.add(self.start(), kind, true, bytes).is_extra = true;
    }

    /// Adds a node that spans its descendants, of which it must have some.
    pub fn close(&mut self, start: Start, kind: &str) {
        self.add(start, kind, true, self.bytes_since(start));
    }

    /// The same, for a keyword of several words.
    pub fn close_token(&mut self, start: Start, text: &str) {
        self.add(start, text, false, self.bytes_since(start));
    }

    /// Adds a node with an extent of its own.
    pub fn close_over(&mut self, start: Start, kind: &str, bytes: Range<u32>) {
        self.add(start, kind, true, bytes);
    }

    pub fn last(&self) -> Added {
        Added(self.nodes.len() - 1)
    }

    pub fn last_kind(&self) -> &'static str {
        self.grammar.kind_name(self.nodes[self.last().0].kind)
    }

    /// Puts the last node into a field of its future parent.
    pub fn put_in_field(&mut self, name: &str) {
        self.set_field(self.last(), name);
    }

    pub fn set_field(&mut self, node: Added, name: &str) {
        self.nodes[node.0].field = self.grammar.find_field(name);
    }

    /// The last node is the root.
    pub fn finish(self) -> Tree {
        let mut entries = vec![Entry::default(); self.nodes.len()];
        // The first descendant and the final index of each ancestor.
        let mut ancestors: Vec<(u32, u32)> = Vec::new();
        for (position, node) in self.nodes.iter().enumerate().rev() {
            while ancestors.pop_if(|(first, _)| *first > position as u32).is_some() {}
            // In pre-order, a node follows its ancestors and all that was complete before it began.
            let index = node.first + ancestors.len() as u32;
            entries[index as usize] = Entry {
                kind: node.kind,
                field: node.field,
                is_extra: node.is_extra,
                start_byte: node.bytes.start,
                end_byte: node.bytes.end,
                parent: ancestors.last().map_or(0, |&(_, index)| index),
                end: index + 1 + (position as u32 - node.first),
            };
            ancestors.push((node.first, index));
        }
        Tree { grammar: self.grammar, entries }
    }

    fn add(&mut self, start: Start, kind: &str, is_named: bool, bytes: Range<u32>) -> &mut Built {
        let kind =
            self.grammar.find_kind(kind, is_named).expect("a parser adds only the kinds of its grammar");
        self.nodes.push_mut(Built { kind, field: None, is_extra: false, bytes, first: start.0 })
    }

    fn bytes_since(&self, start: Start) -> Range<u32> {
        self.nodes[start.0 as usize].bytes.start..self.nodes[self.last().0].bytes.end
    }
}
