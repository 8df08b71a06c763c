//! What a statement does with a router, and the requests that it sends, as a draft holds them.

use super::raw_expr::RawExprId;
use super::tree::Node;
use crate::extract::facts::Step;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Router(pub(super) u32);

/// See `Routing` for the fields.
pub struct DraftRouting<'s> {
    pub step: Step,
    pub conditional: bool,
    pub router: Router,
    pub other: u32,
    pub word: String,
    pub path: Vec<Piece>,
    pub version: String,
    pub operation: &'s str,
    /// Where its handler starts, if that is written in place.
    pub inline_at: Option<usize>,
    pub targets: [RawExprId; 2],
    pub written: &'s str,
    pub node: Node<'s>,
}

pub(super) struct DraftRequest {
    pub method: String,
    pub url: Vec<Piece>,
    pub at: usize,
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    /// A constant, perhaps of another file.
    Value(RawExprId),
}

impl Piece {
    pub const UNKNOWN: Self = Self::Value(RawExprId::UNKNOWN);
}
