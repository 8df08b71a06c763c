//! The HTTP routes of a tree, each with its full mounted path and its handler.

mod application;
mod controllers;
mod matching;
mod mounts;
mod openapi;
mod paths;

use super::cache::Cache;
use super::edge::{Edge, Resolution};
use super::resolver::{LookupKind, Resolver, Value};
use super::symbols::{Node, Symbol, Symbols};
use crate::index::View;
use std::rc::Rc;

use mounts::Mounts;
use paths::is_same_path;
pub use paths::{UNKNOWN_PREFIX, is_variable, matches_url};
use serde::Serialize;

use crate::extract::Role;
use crate::extract::config::{CONFIG_FILE, Endpoint};
use crate::extract::facts::{DefinitionFlags, Routing, Step};
use crate::extract::lines::LineRange;
use crate::index::{FileId, Key, SourceId, serialize_by_source};

pub struct Routes<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    by_sources: Cache<Vec<SourceId>, Rc<[Route]>>,
    /// By source, method and URL.
    served: Cache<(SourceId, String, String), Vec<(Route, Resolution)>>,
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
    /// The description of the API that gave its prefix, where the code does not show that.
    pub prefix_from: Option<FileId>,
    /// Its name there.
    operation: String,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Handler {
    Symbol(Symbol),
    /// A function without a name at the route's lines: its own symbol, or else the node that it lies in.
    Inline(Node),
    /// As it is written.
    Unresolved(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(remote = "Self")]
pub struct RouteRecord {
    pub source: String,
    pub method: String,
    pub path: String,
    /// An id or, if unresolved, the name as written. `None` for an endpoint that is only declared.
    pub handler: Option<String>,
    pub status: RouteStatus,
    pub framework: Option<String>,
    pub conditional: bool,
    pub file: String,
    pub line: u32,
    /// The OpenAPI file that gave the start of its path, where the code does not show that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix_from: Option<String>,
}

serialize_by_source!(RouteRecord { source: handler, file, prefix_from; });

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
        let handler = match self.handler {
            Handler::Symbol(handler) => Some(handler),
            Handler::Inline(node) => node
                .symbol()
                .filter(|&own| symbols.definition(own).traits.has(DefinitionFlags::INLINE_HANDLER)),
            Handler::Unresolved(_) => None,
        };
        handler.is_some_and(|handler| {
            handler.file == symbol.file && symbols.enclosing(symbol).any(|outer| outer == handler)
        })
    }
}

impl RouteRecord {
    fn declared(symbols: &Symbols<'_>, source: SourceId, endpoint: &Endpoint) -> Self {
        Self {
            source: symbols.name_of_source(source).to_owned(),
            method: endpoint.method.clone(),
            path: endpoint.path.clone(),
            handler: None,
            status: RouteStatus::Declared,
            framework: None,
            conditional: false,
            file: crate::git::path::join(symbols.view.folder_of(source), CONFIG_FILE),
            line: endpoint.line,
            prefix_from: None,
        }
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

impl<'v> Routes<'v> {
    pub(super) fn new(symbols: Rc<Symbols<'v>>, resolver: Rc<Resolver<'v>>) -> Self {
        Self { view: symbols.view, symbols, resolver, by_sources: Cache::default(), served: Cache::default() }
    }

    /// In the order of their paths. Those of tests and of vendored code are left out.
    pub fn all(&self) -> Rc<[Route]> {
        self.of_sources(self.view.sources().collect())
    }

    /// Those of the source of `file`.
    pub fn beside(&self, file: FileId) -> Rc<[Route]> {
        self.of_sources(vec![self.view.source_of(file)])
    }

    /// Those whose handlers may reach `file`: of its own source, and of those that depend on it.
    pub fn around(&self, file: FileId) -> Rc<[Route]> {
        self.of_sources(self.symbols.sources_using(file))
    }

    fn of_sources(&self, sources: Vec<SourceId>) -> Rc<[Route]> {
        self.by_sources.get(sources.clone(), || {
            let mut routes = match sources[..] {
                [source] => self.find(source),
                _ => sources.iter().flat_map(|&source| self.of_sources(vec![source]).to_vec()).collect(),
            };
            let key =
                |route: &Route| (route.path.clone(), route.method.clone(), route.file, *route.lines.start());
            routes.sort_by_cached_key(|route| (key(route), route.conditional));
            routes.dedup_by_key(|route| key(route));
            routes.into()
        })
    }

    /// Each source is an application of its own, and mounts only its own routers.
    fn find(&self, source: SourceId) -> Vec<Route> {
        let files = self.files_that_route(source, Key::Routing, "");
        let (mounts, mut routes) = (Mounts::new(self, source, &files), Vec::new());
        for &file in &files {
            for routing in self.symbols.facts(file).routings.iter().filter(|routing| routing.step.is_route())
            {
                self.add_routes(&mounts, file, routing, &mut routes);
            }
        }
        self.add_actions(&mounts, &files, &mut routes);
        self.files_that_route(source, Key::RoutedByPlace, "")
            .into_iter()
            .for_each(|file| self.add_file_routes(file, &mut routes));
        self.add_described_prefixes(source, &mut routes);
        routes
    }

    /// Those of `endpoints` that no route of their source serves.
    pub fn only_declared(&self, source: SourceId, endpoints: &[Endpoint]) -> Vec<RouteRecord> {
        let is_served = |endpoint: &Endpoint| {
            let serves = |route: &Route| {
                (route.method == endpoint.method || route.method == "ANY" || endpoint.method == "ANY")
                    && is_same_path(&route.path, &endpoint.path)
            };
            self.of_sources(vec![source]).iter().any(serves)
        };
        endpoints
            .iter()
            .filter(|endpoint| !is_served(endpoint))
            .map(|endpoint| RouteRecord::declared(&self.symbols, source, endpoint))
            .collect()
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
            source: self.symbols.source(route.file),
            method: route.method.clone(),
            path: route.path.clone(),
            handler: Some(handler),
            status,
            framework: Some(route.framework.clone()),
            conditional: route.conditional,
            file: self.view.path(route.file).to_owned(),
            line: *route.lines.start(),
            prefix_from: route.prefix_from.map(|file| self.view.path(file).to_owned()),
        }
    }

    fn files_that_route(&self, source: SourceId, key: Key, name: &str) -> Vec<FileId> {
        let mut files = self.view.files_among([source], key, name);
        files.retain(|&file| !matches!(self.view.file(file).role, Role::Test | Role::Vendored));
        files
    }

    fn add_routes(&self, mounts: &Mounts<'_>, file: FileId, routing: &Routing, routes: &mut Vec<Route>) {
        let own = Node::of_scope(file, routing.scope);
        let handler = || match routing.step {
            Step::Inline => Handler::Inline(own),
            Step::Decorated => self.decorated(file, routing).map_or(Handler::Inline(own), Handler::Symbol),
            _ => self.handler_named(file, routing).map_or_else(
                || Handler::Unresolved(self.symbols.facts(file).text(routing.written).to_owned()),
                Handler::Symbol,
            ),
        };
        if self.symbols.role(own) != Role::Test {
            routes.extend(
                self.mounted(mounts, (file, routing), || (self.written_path(file, routing.path), handler())),
            );
        }
    }

    /// One route for each place at which its router is served. `own` gives its path below that, and its handler.
    fn mounted(
        &self,
        mounts: &Mounts<'_>,
        (file, routing): (FileId, &Routing),
        own: impl FnOnce() -> (String, Handler),
    ) -> Vec<Route> {
        let Some((framework, prefixes)) = mounts.prefixes(file, routing.router.get()) else {
            return Vec::new();
        };
        let (facts, (own_path, handler)) = (self.symbols.facts(file), own());
        let by_place = self.symbols.language(file).filter(|_| !mounts.is_file_mounted(file));
        let by_place = by_place.map_or("", |language| (language.web.file_prefix)(self.view.own_path(file)));
        let package = self.package_folder(file);
        let route = |(prefix, conditional): (String, bool)| {
            let path = paths::join(by_place, &paths::join(&prefix, &own_path));
            Route {
                path: paths::absolute(&mounts.applications.complete(
                    framework,
                    package,
                    facts.text(routing.version),
                    &path,
                )),
                method: facts.text(routing.word).to_owned(),
                handler: handler.clone(),
                framework: framework.to_owned(),
                conditional: conditional || routing.conditional,
                file,
                lines: routing.start_line.get()..=routing.end_line.get(),
                prefix_from: None,
                operation: facts.text(routing.operation).to_owned(),
            }
        };
        prefixes.into_iter().map(route).collect()
    }

    fn decorated(&self, file: FileId, routing: &Routing) -> Option<Symbol> {
        let line = routing.start_line.get();
        let holds = |symbol: &Symbol| {
            let definition = self.symbols.definition(*symbol);
            (definition.doc_line.get()..=definition.end_line.get()).contains(&line)
        };
        self.symbols.symbols_in(file).filter(holds).last()
    }

    /// A function or a class if there is one, or else a variable, which may hold a wrapped function.
    fn handler_named(&self, file: FileId, routing: &Routing) -> Option<Symbol> {
        let only = |values: super::resolver::Values| {
            values.iter().find_map(Value::symbol).filter(|_| values.iter().count() == 1)
        };
        let mut functions = routing.targets.iter().filter_map(|&target| {
            only(self.resolver.resolve_definitions(file, target, LookupKind::Callable))
        });
        let variable = || only(self.resolver.evaluate(file, routing.targets[0], LookupKind::Any));
        functions.next().or_else(variable)
    }

    fn add_file_routes(&self, file: FileId, routes: &mut Vec<Route>) {
        let by_place = self.symbols.language(file).and_then(|language| language.web.file_routes);
        let project = self.symbols.project(self.view.source_of(file));
        let Some(found) = by_place.and_then(|route_of| route_of(Some(&project), self.view.own_path(file)))
        else {
            return;
        };
        for &(export, method) in found.handlers {
            let Some(binding) = self.symbols.facts(file).bindings_named(export).first() else { continue };
            let handler = self
                .resolver
                .exported(Node::File(file), export, LookupKind::Any)
                .iter()
                .find_map(Value::symbol);
            routes.push(Route {
                path: paths::absolute(&found.path),
                method: method.to_owned(),
                handler: handler.map_or_else(|| Handler::Unresolved(export.to_owned()), Handler::Symbol),
                framework: found.framework.to_owned(),
                conditional: false,
                file,
                lines: binding.line.get()..=binding.line.get(),
                prefix_from: None,
                operation: String::new(),
            });
        }
    }
}
