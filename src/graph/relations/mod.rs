//! The relations that start or end at a node, and the callers of its callers.

mod callers;
mod chains;
mod external;
mod fields;
mod incoming;
mod named;
#[cfg(feature = "web")]
mod names;
mod outgoing;
mod reach;
mod requests;
mod subtypes;
mod workers;

pub use callers::{Caller, MAX_FOLLOWED};
pub use chains::MAX_VISITED;
pub use external::segments;
pub use incoming::Incoming;
#[cfg(feature = "web")]
pub use names::NameUse;
pub use reach::Reach;

use super::cache::{Cache, NameCache};
use super::dispatch::Dispatch;
use super::edge::{Edge, FieldAccess, Object, Predicate, Resolution, Status};
use super::resolver::Resolver;
use super::routes::Routes;
use super::symbols::{Node, SymbolId, Symbols};
use crate::index::{FileId, View, serialize_by_source};
use serde::Serialize;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub struct Relations<'v> {
    view: &'v View,
    pub(super) symbols: Rc<Symbols<'v>>,
    pub(super) resolver: Rc<Resolver<'v>>,
    pub(super) dispatch: Rc<Dispatch<'v>>,
    pub(super) routes: Rc<Routes<'v>>,
    workers: RefCell<Vec<workers::Worker<'v>>>,
    /// By the name of their supertype, as it is written.
    inheritance: Cache<&'v str, Rc<[Edge<'v>]>>,
    /// Each file's references, by the name that they end in.
    by_name: Cache<FileId, Rc<named::ReferencesByName<'v>>>,
    /// The edges in a file whose target is written with a name.
    named_edges: NameCache<FileId, Arc<[Edge<'v>]>>,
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
    /// Makes all the parts that it uses.
    pub(super) fn new(symbols: Symbols<'v>) -> Self {
        let symbols = Rc::new(symbols);
        let resolver = Rc::new(Resolver::new(symbols.clone()));
        let dispatch = Rc::new(Dispatch::new(symbols.clone(), resolver.clone()));
        let routes = Rc::new(Routes::new(symbols.clone(), resolver.clone()));
        Self {
            view: symbols.view,
            symbols,
            resolver,
            dispatch,
            routes,
            workers: RefCell::default(),
            inheritance: Cache::default(),
            by_name: Cache::default(),
            named_edges: NameCache::default(),
        }
    }

    /// A relation into another source is `exact` only if that is a declared dependency, at any depth.
    fn edge(
        &self,
        subject: Node,
        predicate: Predicate,
        object: Object<'v>,
        line: u32,
        resolution: Resolution,
    ) -> Edge<'v> {
        let is_undeclared =
            matches!(object, Object::Node(node) if !self.symbols.may_use(subject.file(), node.file()));
        Edge::new(
            subject,
            predicate,
            object,
            line,
            if is_undeclared { resolution.max(Resolution::Possible) } else { resolution },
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
            status: edge.resolution.into(),
            path: self.view.path(edge.file).to_owned(),
            line: edge.line,
        }
    }
}
