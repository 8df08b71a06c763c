//! The HTTP routes of a tree, each with its full mounted path and its handler.

mod mounts;
mod paths;
mod reach;

use super::edge::Edge;
use super::relations::Relations;
use super::resolver::{Resolver, Value, Want};
use super::symbols::{Node, Symbol, Symbols};
use crate::index::View;
use std::cell::OnceCell;
use std::rc::Rc;

use mounts::Mounts;
use paths::is_same_path;
pub use paths::{UNKNOWN_PREFIX, is_variable, matches_url};
pub use reach::Reach;
use serde::Serialize;

use crate::extract::Role;
use crate::extract::config::{CONFIG_FILE, Endpoint};
use crate::extract::facts::{Routing, Step};
use crate::extract::lines::LineRange;
use crate::index::{FileId, Key};

pub struct Routes<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    relations: Rc<Relations<'v>>,
    all: OnceCell<Rc<[Route]>>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Route {
    pub path: String,
    /// In upper case, or `ANY`.
    pub method: String,
    pub handler: Handler,
    pub framework: String,
    /// Whether it is added or mounted under an `if`.
    pub conditional: bool,
    /// Where it is declared.
    pub file: FileId,
    pub lines: LineRange,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Handler {
    Symbol(Symbol),
    /// A function without a name, written within this node at the route's lines.
    Inline(Node),
    /// As it is written.
    Unresolved(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RouteRecord {
    pub method: String,
    pub path: String,
    /// An id or, if unresolved, the name as written. `None` for an endpoint that is only declared.
    pub handler: Option<String>,
    pub status: RouteStatus,
    pub framework: Option<String>,
    pub conditional: bool,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RouteStatus {
    Exact,
    Inline,
    Unresolved,
    Declared,
}

impl Route {
    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn node(&self) -> Option<Node> {
        match self.handler {
            Handler::Symbol(symbol) => Some(Node::Symbol(symbol)),
            Handler::Inline(node) => Some(node),
            Handler::Unresolved(_) => None,
        }
    }

    /// Whether its handler makes this use.
    pub fn makes(&self, symbols: &Symbols<'_>, edge: &Edge<'_>) -> bool {
        match self.handler {
            Handler::Inline(_) => edge.file == self.file && self.lines.contains(&edge.line),
            _ => edge.subject.symbol().is_some_and(|subject| self.is_served_by(symbols, subject)),
        }
    }

    /// A class that is a view serves through its methods.
    pub fn is_served_by(&self, symbols: &Symbols<'_>, symbol: Symbol) -> bool {
        matches!(self.handler, Handler::Symbol(handler) if handler.file == symbol.file && symbols.enclosing(symbol).any(|outer| outer == handler))
    }
}

impl RouteRecord {
    pub fn declared(endpoint: &Endpoint) -> Self {
        Self {
            method: endpoint.method.clone(),
            path: endpoint.path.clone(),
            handler: None,
            status: RouteStatus::Declared,
            framework: None,
            conditional: false,
            file: CONFIG_FILE.to_owned(),
            line: endpoint.line,
        }
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

impl<'v> Routes<'v> {
    pub(super) fn new(
        symbols: Rc<Symbols<'v>>,
        resolver: Rc<Resolver<'v>>,
        relations: Rc<Relations<'v>>,
    ) -> Self {
        Self { view: symbols.view, symbols, resolver, relations, all: OnceCell::new() }
    }

    /// In the order of their paths. Those of tests and of vendored code are left out.
    pub fn all(&self) -> Rc<[Route]> {
        let find = || {
            let files = self.files_that_route(Key::Routing);
            let (mounts, mut routes) = (Mounts::new(self, &files), Vec::new());
            for &file in &files {
                for routing in
                    self.symbols.facts(file).routings.iter().filter(|routing| routing.step.is_route())
                {
                    self.add_routes(&mounts, file, routing, &mut routes);
                }
            }
            self.files_that_route(Key::RoutedByPlace)
                .into_iter()
                .for_each(|file| self.add_file_routes(file, &mut routes));
            let key =
                |route: &Route| (route.path.clone(), route.method.clone(), route.file, *route.lines.start());
            routes.sort_by_cached_key(|route| (key(route), route.conditional));
            routes.dedup_by_key(|route| key(route));
            routes.into()
        };
        self.all.get_or_init(find).clone()
    }

    /// Those of `endpoints` that no route of the code serves.
    pub fn only_declared(&self, endpoints: &[Endpoint]) -> Vec<RouteRecord> {
        let is_served = |endpoint: &Endpoint| {
            let serves = |route: &Route| {
                (route.method == endpoint.method || route.method == "ANY" || endpoint.method == "ANY")
                    && is_same_path(&route.path, &endpoint.path)
            };
            self.all().iter().any(serves)
        };
        endpoints.iter().filter(|endpoint| !is_served(endpoint)).map(RouteRecord::declared).collect()
    }

    pub fn record(&self, route: &Route) -> RouteRecord {
        let (handler, status) = match &route.handler {
            Handler::Symbol(symbol) => {
                (self.symbols.id(Node::Symbol(*symbol)).to_string(), RouteStatus::Exact)
            }
            Handler::Inline(node) => (self.symbols.id(*node).to_string(), RouteStatus::Inline),
            Handler::Unresolved(written) => (written.clone(), RouteStatus::Unresolved),
        };
        RouteRecord {
            method: route.method.clone(),
            path: route.path.clone(),
            handler: Some(handler),
            status,
            framework: Some(route.framework.clone()),
            conditional: route.conditional,
            file: self.view.path(route.file).to_owned(),
            line: *route.lines.start(),
        }
    }

    fn files_that_route(&self, key: Key) -> Vec<FileId> {
        let mut files = self.view.files_with(key, "");
        files.retain(|&file| !matches!(self.view.file(file).role, Role::Test | Role::Vendored));
        files
    }

    fn add_routes(&self, mounts: &Mounts, file: FileId, routing: &Routing, routes: &mut Vec<Route>) {
        let Some((framework, prefixes)) = mounts.prefixes(file, routing.router.get()) else { return };
        let (facts, own) = (self.symbols.facts(file), Node::of_scope(file, routing.scope));
        let lines = routing.start_line.get()..=routing.end_line.get();
        let handler = match routing.step {
            _ if self.symbols.role(own) == Role::Test => return,
            Step::Inline => Handler::Inline(own),
            Step::Decorated => self
                .symbols
                .symbol_around(file, &(*lines.start()..=*lines.start()))
                .map_or(Handler::Inline(own), Handler::Symbol),
            _ => self
                .handler_named(file, routing)
                .map_or_else(|| Handler::Unresolved(facts.text(routing.written).to_owned()), Handler::Symbol),
        };
        let by_place = self
            .symbols
            .language(file)
            .map_or("", |language| (language.web.file_prefix)(self.view.path(file)));
        let own_path = self.spelt_path(file, routing.path);
        routes.extend(prefixes.into_iter().map(|(prefix, conditional)| Route {
            path: paths::absolute(&paths::join(by_place, &paths::join(&prefix, &own_path))),
            method: facts.text(routing.word).to_owned(),
            handler: handler.clone(),
            framework: framework.to_owned(),
            conditional: conditional || routing.conditional,
            file,
            lines: lines.clone(),
        }));
    }

    /// A function or a class if there is one, or else a variable, which may hold a wrapped function.
    fn handler_named(&self, file: FileId, routing: &Routing) -> Option<Symbol> {
        let only = |values: super::resolver::Values| {
            values.iter().find_map(Value::symbol).filter(|_| values.iter().count() == 1)
        };
        let mut functions = routing
            .targets
            .iter()
            .filter_map(|&target| only(self.resolver.denoted(file, target, Want::Callable)));
        let variable = || only(self.resolver.evaluate(file, routing.targets[0], Want::Any));
        functions.next().or_else(variable)
    }

    fn add_file_routes(&self, file: FileId, routes: &mut Vec<Route>) {
        let by_place = self.symbols.language(file).and_then(|language| language.web.file_routes);
        let Some(found) = by_place.and_then(|route_of| route_of(Some(&*self.symbols), self.view.path(file)))
        else {
            return;
        };
        for &(export, method) in found.handlers {
            let Some(binding) = self.symbols.facts(file).bindings_named(export).first() else { continue };
            let handler =
                self.resolver.exported(Node::File(file), export, Want::Any).iter().find_map(Value::symbol);
            routes.push(Route {
                path: paths::absolute(&found.path),
                method: method.to_owned(),
                handler: handler.map_or_else(|| Handler::Unresolved(export.to_owned()), Handler::Symbol),
                framework: found.framework.to_owned(),
                conditional: false,
                file,
                lines: binding.line.get()..=binding.line.get(),
            });
        }
    }
}
