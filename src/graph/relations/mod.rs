//! The relations that start or end at a node, and the callers of its callers.

mod callers;
mod chains;
mod fields;
mod incoming;
#[cfg(feature = "web")]
mod names;
mod outgoing;
mod outside;
mod reach;
mod requests;
mod subtypes;

pub use callers::{Caller, MAX_FOLLOWED};
pub use chains::MAX_VISITED;
pub use incoming::Incoming;
#[cfg(feature = "web")]
pub use names::NameUse;
pub use outside::segments;
pub use reach::Reach;

use super::cache::Cache;
use super::dispatch::Dispatch;
use super::edge::{Basis, Edge, FieldAccess, Object, Predicate, Status};
use super::resolver::Resolver;
use super::routes::Routes;
use super::symbols::{Node, SymbolId, Symbols};
use crate::index::{FileId, View, serialize_by_source};
use serde::Serialize;
use std::rc::Rc;

pub struct Relations<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    dispatch: Rc<Dispatch<'v>>,
    routes: Rc<Routes<'v>>,
    /// By the name of their supertype, as it is written.
    heritage: Cache<&'v str, Rc<[Edge<'v>]>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(remote = "Self")]
pub struct RelationRecord {
    pub subject: SymbolId,
    pub subject_source: String,
    pub predicate: Predicate,
    /// An id or, if unresolved, the name as written.
    pub object: String,
    /// `None` if it is unresolved.
    pub object_source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<FieldAccess>,
    pub status: Status,
    pub path: String,
    pub line: u32,
    /// The file that uses a package of another source, and the one that it uses.
    #[serde(skip)]
    pub crossing: Option<(FileId, FileId)>,
}

serialize_by_source!(RelationRecord { subject_source: subject, path; object_source: object; });

impl<'v> Relations<'v> {
    pub(super) fn new(
        symbols: Rc<Symbols<'v>>,
        resolver: Rc<Resolver<'v>>,
        dispatch: Rc<Dispatch<'v>>,
        routes: Rc<Routes<'v>>,
    ) -> Self {
        Self { view: symbols.view, symbols, resolver, dispatch, routes, heritage: Cache::default() }
    }

    /// A relation into another source is `exact` only if that is a declared dependency, at any depth.
    fn edge(
        &self,
        subject: Node,
        predicate: Predicate,
        object: Object<'v>,
        line: u32,
        basis: Basis,
    ) -> Edge<'v> {
        let is_undeclared =
            matches!(object, Object::Node(node) if !self.symbols.may_use(subject.file(), node.file()));
        Edge::new(
            subject,
            predicate,
            object,
            line,
            if is_undeclared { basis.max(Basis::Possible) } else { basis },
        )
    }

    pub fn record(&self, edge: &Edge<'_>) -> RelationRecord {
        let target = edge.target().map(Node::file);
        let is_crossing = |target: &FileId| {
            edge.predicate != Predicate::Requests && !self.symbols.share_source(edge.file, *target)
        };
        RelationRecord {
            subject: self.symbols.id(edge.subject),
            subject_source: self.symbols.source(edge.subject.file()),
            object_source: target.map(|file| self.symbols.source(file)),
            crossing: target.filter(is_crossing).map(|target| (edge.file, target)),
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
