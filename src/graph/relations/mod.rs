//! The relations that start or end at a node, and the callers of its callers.

mod callers;
mod chains;
mod fields;
mod incoming;
mod outgoing;
mod outside;
mod reach;
mod requests;
mod subtypes;

pub use callers::{Caller, MAX_FOLLOWED};
pub use chains::MAX_VISITED;
pub use incoming::Incoming;
pub use outside::segments;
pub use reach::Reach;

use super::dispatch::Dispatch;
use super::edge::{Edge, FieldAccess, Object, Predicate, Status};
use super::resolver::Resolver;
use super::routes::Routes;
use super::symbols::{SymbolId, Symbols};
use crate::index::View;
use serde::Serialize;
use std::rc::Rc;

pub struct Relations<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    dispatch: Rc<Dispatch<'v>>,
    routes: Rc<Routes<'v>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RelationRecord {
    pub subject: SymbolId,
    pub predicate: Predicate,
    /// An id or, if unresolved, the name as written.
    pub object: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<FieldAccess>,
    pub status: Status,
    pub path: String,
    pub line: u32,
}

impl<'v> Relations<'v> {
    pub(super) fn new(
        symbols: Rc<Symbols<'v>>,
        resolver: Rc<Resolver<'v>>,
        dispatch: Rc<Dispatch<'v>>,
        routes: Rc<Routes<'v>>,
    ) -> Self {
        Self { view: symbols.view, symbols, resolver, dispatch, routes }
    }

    pub fn record(&self, edge: &Edge<'_>) -> RelationRecord {
        RelationRecord {
            subject: self.symbols.id(edge.subject),
            predicate: edge.predicate,
            object: match edge.object {
                Object::Node(node) => self.symbols.id(node).to_string(),
                Object::Name(name) => name.to_owned(),
            },
            access: edge.access,
            status: edge.basis.into(),
            path: self.view.path(edge.file).to_owned(),
            line: edge.line,
        }
    }
}
