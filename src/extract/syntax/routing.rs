//! What a statement does with a router, as a draft holds it.

use tree_sitter::Node;

use super::terms::TermId;
use crate::extract::facts::Step;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Router(pub(super) u32);

/// See `Routing` for the fields.
pub(super) struct DraftRouting<'s> {
    pub step: Step,
    pub conditional: bool,
    pub router: Router,
    pub other: u32,
    pub word: String,
    pub path: Vec<Piece>,
    pub targets: [TermId; 2],
    pub written: &'s str,
    pub node: Node<'s>,
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    /// A constant, perhaps of another file.
    Value(TermId),
}

impl Piece {
    pub const UNKNOWN: Self = Self::Value(TermId::UNKNOWN);
}
