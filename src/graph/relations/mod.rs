//! The relations that start or end at a node, and the callers of its callers.

mod callers;
mod chains;
mod incoming;
mod outgoing;
mod outside;
mod subtypes;

pub use callers::{Caller, MAX_FOLLOWED};
pub use chains::MAX_VISITED;
pub use incoming::Incoming;
pub use outside::segments;

use super::dispatch::Dispatch;
use super::edge::{Edge, Object, Predicate, Status};
use super::resolver::Resolver;
use super::symbols::{SymbolId, Symbols};
use crate::index::View;
use serde::Serialize;
use std::rc::Rc;

pub struct Relations<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    dispatch: Rc<Dispatch<'v>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RelationRecord {
    pub subject: SymbolId,
    pub predicate: Predicate,
    /// An id or, if unresolved, the name as written.
    pub object: String,
    pub status: Status,
    pub path: String,
    pub line: u32,
}

impl<'v> Relations<'v> {
    pub(super) fn new(
        symbols: Rc<Symbols<'v>>,
        resolver: Rc<Resolver<'v>>,
        dispatch: Rc<Dispatch<'v>>,
    ) -> Self {
        Self { view: symbols.view, symbols, resolver, dispatch }
    }

    pub fn record(&self, edge: &Edge<'_>) -> RelationRecord {
        RelationRecord {
            subject: self.symbols.id(edge.subject),
            predicate: edge.predicate,
            object: match edge.object {
                Object::Node(node) => self.symbols.id(node).to_string(),
                Object::Name(name) => name.to_owned(),
            },
            status: edge.basis.into(),
            path: self.view.path(edge.file).to_owned(),
            line: edge.line,
        }
    }
}
