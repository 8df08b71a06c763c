//! A syntax tree in one array, copied from tree-sitter's in a single walk or built by a parser of our own.
//!
//! tree-sitter's own nodes pass through the grammar's hidden rules at each step, and find a parent by descending from
//! the root. Extraction visits most nodes several times, so the copy is soon paid for.

mod builder;

pub use builder::{Start, TreeBuilder};

use std::iter::successors;
use std::ops::Range;

use super::grammar::{FieldId, Grammar, KindId};

/// Its nodes are in pre-order, so each is followed by its descendants.
pub struct Tree {
    grammar: &'static Grammar,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: u32,
}

#[derive(Clone, Default)]
struct Entry {
    kind: KindId,
    /// The field of its parent that holds it.
    field: Option<FieldId>,
    is_extra: bool,
    start_byte: u32,
    end_byte: u32,
    /// The root names itself.
    parent: u32,
    /// The index after that of its last descendant.
    end: u32,
}

impl Tree {
    pub fn copy_of(parsed: &tree_sitter::Tree, grammar: &'static Grammar) -> Self {
        let mut entries = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut cursor = parsed.walk();
        let mut parent = 0;
        loop {
            let node = cursor.node();
            let index = entries.len() as u32;
            entries.push(Entry {
                kind: node.kind_id(),
                field: cursor.field_id(),
                is_extra: node.is_extra(),
                start_byte: node.start_byte() as u32,
                end_byte: node.end_byte() as u32,
                parent,
                end: index + 1,
            });
            if cursor.goto_first_child() {
                parent = index;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Self { grammar, entries };
                }
                entries[parent as usize].end = entries.len() as u32;
                parent = entries[parent as usize].parent;
            }
        }
    }

    pub fn root_node(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// In pre-order, without those that lie more than `max_depth` levels below the root.
    pub fn nodes_down_to(&self, max_depth: usize) -> impl Iterator<Item = Node<'_>> {
        let mut open_ends: Vec<u32> = Vec::new();
        successors(Some(self.root_node()), move |node| {
            let is_deepest = open_ends.len() == max_depth;
            let index = if is_deepest { node.entry().end } else { node.index + 1 };
            open_ends.push(node.entry().end);
            while open_ends.pop_if(|end| *end <= index).is_some() {}
            (!open_ends.is_empty()).then(|| node.at(index))
        })
    }
}

impl<'t> Node<'t> {
    /// Differs for any two nodes of the trees that exist at one time.
    pub fn id(self) -> usize {
        std::ptr::from_ref(self.entry()).addr()
    }

    /// Its place in the pre-order of its tree.
    pub fn index(self) -> u32 {
        self.index
    }

    pub fn kind(self) -> &'static str {
        self.tree.grammar.kind_name(self.kind_id())
    }

    pub fn kind_id(self) -> KindId {
        self.entry().kind
    }

    /// The field of its parent that holds it.
    pub fn field_id(self) -> Option<FieldId> {
        self.entry().field
    }

    /// Whether it is of a rule of the grammar, and not a keyword or punctuation.
    pub fn is_named(self) -> bool {
        self.tree.grammar.is_named(self.kind_id())
    }

    /// Whether it may stand anywhere, as a comment does.
    pub fn is_extra(self) -> bool {
        self.entry().is_extra
    }

    pub fn start_byte(self) -> usize {
        self.entry().start_byte as usize
    }

    pub fn end_byte(self) -> usize {
        self.entry().end_byte as usize
    }

    pub fn byte_range(self) -> Range<usize> {
        self.start_byte()..self.end_byte()
    }

    pub fn parent(&self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.entry().parent))
    }

    pub fn is_leaf(self) -> bool {
        self.entry().end == self.index + 1
    }

    pub fn children(self) -> Siblings<'t> {
        Siblings { next: self.at(self.index + 1), end: self.entry().end }
    }

    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_named())
    }

    pub fn child(self, position: usize) -> Option<Self> {
        self.children().nth(position)
    }

    pub fn named_child(self, position: usize) -> Option<Self> {
        self.named_children().nth(position)
    }

    pub fn named_child_count(self) -> usize {
        self.named_children().count()
    }

    pub fn children_by_field_name(self, name: &str) -> impl Iterator<Item = Self> {
        let grammar = self.tree.grammar;
        self.children().filter(move |child| child.field_id().is_some_and(|id| grammar.field_name(id) == name))
    }

    pub fn child_by_field_name(self, name: &str) -> Option<Self> {
        self.children_by_field_name(name).next()
    }

    /// Itself and all below it, in pre-order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| self.at(index))
    }

    /// The innermost node that holds the byte at `offset`, or else itself.
    pub fn descendant_at(self, offset: usize) -> Self {
        let below = &self.tree.entries[self.index as usize + 1..self.entry().end as usize];
        let starting_before = below.partition_point(|entry| entry.start_byte as usize <= offset);
        let last = self.at(self.index + starting_before as u32);
        successors(Some(last), Self::parent)
            .find(|node| offset < node.end_byte() || *node == self)
            .unwrap_or(self)
    }

    pub fn later_siblings(self) -> Siblings<'t> {
        Siblings { next: self.at(self.entry().end), end: self.at(self.entry().parent).entry().end }
    }

    pub fn next_sibling(&self) -> Option<Self> {
        self.later_siblings().next()
    }

    pub fn next_named_sibling(&self) -> Option<Self> {
        self.later_siblings().find(|sibling| sibling.is_named())
    }

    pub fn prev_sibling(&self) -> Option<Self> {
        let parent = self.parent()?;
        // The node before this one is the parent, or the last descendant of the sibling.
        successors(Some(self.at(self.index - 1)), Self::parent).take_while(|node| *node != parent).last()
    }

    pub fn prev_named_sibling(&self) -> Option<Self> {
        successors(self.prev_sibling(), Self::prev_sibling).find(|sibling| sibling.is_named())
    }

    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { tree: self.tree, index }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

/// Some children of one node, up to its last.
#[derive(Clone, Copy)]
pub struct Siblings<'t> {
    next: Node<'t>,
    end: u32,
}

impl<'t> Iterator for Siblings<'t> {
    type Item = Node<'t>;

    fn next(&mut self) -> Option<Node<'t>> {
        let node = Some(self.next).filter(|node| node.index < self.end)?;
        self.next.index = node.entry().end;
        Some(node)
    }
}
