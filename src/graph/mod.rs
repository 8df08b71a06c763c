//! A tree's symbols and the relations between them.
//!
//! Nothing is linked ahead of time. A reference is resolved on demand, from the facts of the few files involved, and
//! cached for the rest of the request.
//!
//! Each part has one job, and uses only those before it: [`Symbols`], [`Resolver`], [`Dispatch`](dispatch::Dispatch),
//! [`Routes`], [`Relations`] and [`Tests`].

mod cache;
mod dispatch;
mod edge;
mod lookup;
mod possible_uses;
mod relations;
mod resolver;
mod routes;
mod search_limits;
mod symbols;
mod testing;
pub mod unused;

use std::ops::Deref;
use std::rc::Rc;

pub use edge::{Edge, FieldAccess, Object, Predicate, Resolution, Status};
#[cfg(feature = "web")]
pub use relations::NameUse;
pub use relations::Relations;
pub use relations::{Caller, Incoming, MAX_FOLLOWED, MAX_VISITED, Reach, RelationRecord, segments};
use resolver::Resolver;
use routes::Routes;
pub use routes::{Handler, Route, RouteRecord, RouteStatus, UNKNOWN_PREFIX, matches_url};
pub use search_limits::SearchLimits;
pub use symbols::{Node, Symbol, SymbolId, SymbolRecord, Symbols};
use testing::Tests;
pub use testing::{RelatedTest, TestRecord};

use crate::index::View;

/// One request's graph. It is cheap to make, and must not be shared between threads.
///
/// Nearly every use of it asks about a symbol, so it dereferences to its [`Symbols`].
pub struct Graph<'v> {
    symbols: Rc<Symbols<'v>>,
    pub resolver: Rc<Resolver<'v>>,
    pub relations: Rc<Relations<'v>>,
    pub routes: Rc<Routes<'v>>,
    pub tests: Tests<'v>,
}

impl<'v> Graph<'v> {
    /// `source` is the name of the one at the view's root.
    pub fn new(view: &'v View, source: &str) -> Self {
        let relations = Rc::new(Relations::new(Symbols::new(view, source)));
        Self {
            symbols: relations.symbols.clone(),
            resolver: relations.resolver.clone(),
            routes: relations.routes.clone(),
            tests: Tests::new(relations.clone()),
            relations,
        }
    }
}

impl<'v> Deref for Graph<'v> {
    type Target = Symbols<'v>;

    fn deref(&self) -> &Symbols<'v> {
        &self.symbols
    }
}
