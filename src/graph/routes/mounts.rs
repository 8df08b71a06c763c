//! Joins the routers of all files into one graph, and finds the prefixes under which each is served.

use super::Routes;
use super::application::Applications;
use super::paths::{UNKNOWN_PREFIX, join};
use crate::graph::resolver::{LookupKind, Value};
use crate::graph::symbols::{Node, Symbol};
use std::collections::{BTreeMap, BTreeSet};

use crate::extract::facts::{DefinitionFlags, Expression, ExpressionId, Routing, Step};
use crate::git::path;
use crate::index::{FileId, Key, SourceId};

/// How many mounts, aliases or calls are followed in a row.
const MAX_STEPS: usize = 24;
/// A router that is served under more prefixes than this gives only the first.
pub(super) const MAX_PREFIXES: usize = 16;

/// One router, however many files speak of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Local(FileId, u32),
    /// That of a file whose statements add routes to no router by name.
    File(FileId),
    Variable(Symbol),
    Result(Symbol),
    Parameter(Node, u32),
    /// By the path of its file or package, and its name.
    Field(String, String),
}

#[derive(Default)]
struct Facts {
    /// How a framework made it, and with which prefix of its own.
    made: Option<Step>,
    prefix: String,
    framework: Option<String>,
    parents: Vec<Parent>,
    /// The routers that it is another name or a copy of.
    origins: Vec<Identity>,
}

struct Parent {
    router: Identity,
    prefix: String,
    replaces_own_prefix: bool,
    conditional: bool,
}

pub struct Mounts<'v> {
    pub(super) applications: Applications<'v>,
    identities: BTreeMap<(FileId, u32), Identity>,
    routers: BTreeMap<Identity, Facts>,
    /// The frameworks of which some router is surely a root.
    rooted: BTreeSet<String>,
}

impl<'v> Mounts<'v> {
    pub fn new(routes: &Routes<'v>, source: SourceId, files: &[FileId]) -> Self {
        let mut mounts = Self {
            applications: Applications::new(routes, source, files),
            identities: BTreeMap::new(),
            routers: BTreeMap::new(),
            rooted: BTreeSet::new(),
        };
        let all = || {
            files.iter().flat_map(|&file| {
                routes.symbols.facts(file).routings.iter().map(move |routing| (file, routing))
            })
        };
        // Only now is it known which variables hold a router of their own, and which only name another.
        all().for_each(|(file, routing)| mounts.identify(routes, file, routing));
        let assigned: BTreeSet<Identity> = mounts.identities.values().cloned().collect();
        for (file, routing) in all().filter(|(_, routing)| routing.step == Step::Named) {
            mounts.follow_name(routes, (file, routing.router.get()), routing.targets[0], &assigned);
        }
        all().for_each(|(file, routing)| mounts.connect(routes, file, routing));
        mounts.spread_frameworks();
        mounts
    }

    /// Its framework, and each prefix with whether it is conditional. `None` if nothing shows that it is a router.
    pub fn prefixes(&self, file: FileId, router: u32) -> Option<(&str, Vec<(String, bool)>)> {
        let router = self.identity(file, router);
        let framework = self.routers.get(&router)?.framework.as_deref()?;
        let mut prefixes = Vec::new();
        self.climb(&router, (String::new(), false), &mut Vec::new(), &mut prefixes);
        Some((framework, prefixes))
    }

    /// Whether some router says where the routes of this file are served.
    pub fn is_file_mounted(&self, file: FileId) -> bool {
        self.routers.get(&Identity::File(file)).is_some_and(|facts| !facts.parents.is_empty())
    }

    /// `below` is what lies between `router` and the route.
    fn climb<'m>(
        &'m self,
        router: &'m Identity,
        below: (String, bool),
        way: &mut Vec<&'m Identity>,
        found: &mut Vec<(String, bool)>,
    ) {
        if way.contains(&router) || way.len() > MAX_STEPS || found.len() >= MAX_PREFIXES {
            return;
        }
        let Some(facts) = self.routers.get(router) else {
            return found.push((join(UNKNOWN_PREFIX, &below.0), below.1));
        };
        let path = join(&facts.prefix, &below.0);
        let before = found.len();
        way.push(router);
        for parent in &facts.parents {
            // A prefix that replaces a router's own does so through all its other names.
            let inner = if parent.replaces_own_prefix {
                path.strip_prefix(self.own_prefix(router, 0)).unwrap_or(&path)
            } else {
                &path
            };
            let above = (join(&parent.prefix, inner), below.1 || parent.conditional);
            self.climb(&parent.router, above, way, found);
        }
        way.pop();
        if found.len() == before {
            found.push((if self.is_root(router, 0) { path } else { join(UNKNOWN_PREFIX, &path) }, below.1));
        }
    }

    fn own_prefix(&self, router: &Identity, depth: usize) -> &str {
        match self.routers.get(router) {
            Some(Facts { prefix, origins, .. }) if prefix.is_empty() && depth < MAX_STEPS => {
                origins.first().map_or("", |origin| self.own_prefix(origin, depth + 1))
            }
            facts => facts.map_or("", |facts| &facts.prefix),
        }
    }

    fn is_root(&self, router: &Identity, depth: usize) -> bool {
        let Some(facts) = self.routers.get(router).filter(|_| depth < MAX_STEPS) else { return false };
        match facts.made {
            Some(Step::Root) => true,
            Some(Step::Whole) => {
                !facts.framework.as_ref().is_some_and(|framework| self.rooted.contains(framework))
            }
            _ => facts
                .origins
                .iter()
                .take(MAX_PREFIXES)
                .any(|origin| self.is_root(origin, depth + MAX_STEPS / 6)),
        }
    }

    fn identity(&self, file: FileId, router: u32) -> Identity {
        self.identities.get(&(file, router)).cloned().unwrap_or(Identity::Local(file, router))
    }

    fn identify(&mut self, routes: &Routes<'_>, file: FileId, routing: &Routing) {
        let facts = routes.symbols.facts(file);
        let identity = match routing.step {
            Step::Assigned if matches!(facts.expression(routing.targets[0]), Expression::Name(..)) => {
                symbol_of(routes, file, routing.targets[0], LookupKind::Any).map(Identity::Variable)
            }
            Step::Assigned if matches!(facts.expression(routing.targets[0]), Expression::Here(_)) => {
                Some(Identity::File(file))
            }
            Step::Parameter => {
                Some(Identity::Parameter(Node::of_scope(file, routing.scope), routing.other.get()))
            }
            Step::Field => {
                let (file_path, is_shared) = (
                    routes.view.path(file),
                    routes
                        .symbols
                        .language(file)
                        .is_some_and(|language| language.semantics.folder_is_package),
                );
                Some(Identity::Field(
                    if is_shared { path::parent(file_path) } else { file_path }.to_owned(),
                    facts.text(routing.word).to_owned(),
                ))
            }
            _ => None,
        };
        let Some(identity) = identity else { return };
        match self.identities.get(&(file, routing.router.get())).cloned() {
            Some(first) if first != identity => self.derive(identity, first),
            _ => _ = self.identities.insert((file, routing.router.get()), identity),
        }
    }

    fn follow_name(
        &mut self,
        routes: &Routes<'_>,
        place: (FileId, u32),
        mut expression: ExpressionId,
        assigned: &BTreeSet<Identity>,
    ) {
        if self.identities.contains_key(&place) {
            return;
        }
        let mut file = place.0;
        for _ in 0..MAX_STEPS {
            let facts = routes.symbols.facts(file);
            if let Expression::File(_) = facts.expression(expression) {
                if let Some(Value::Node(Node::File(loaded))) =
                    routes.resolver.evaluate(file, expression, LookupKind::Any).iter().next()
                {
                    self.identities.insert(place, Identity::File(loaded));
                }
                return;
            }
            if let Expression::Call(callee) = facts.expression(expression) {
                match (symbol_of(routes, file, callee, LookupKind::Callable), facts.expression(callee)) {
                    (Some(function), _) => {
                        return self.derive(self.identity(place.0, place.1), Identity::Result(function));
                    }
                    // A builder's method gives the router that it is called on.
                    (None, Expression::Member(object, _)) => expression = object,
                    (None, _) => return,
                }
                continue;
            }
            let Some(variable) = symbol_of(routes, file, expression, LookupKind::Any) else { return };
            let (identity, value) = (Identity::Variable(variable), routes.symbols.definition(variable).value);
            let is_alias = matches!(
                routes.symbols.facts(variable.file).expression(value),
                Expression::Name(..) | Expression::Member(..) | Expression::Import(..)
            );
            if assigned.contains(&identity) || !is_alias {
                self.identities.entry(place).or_insert(identity.clone());
            }
            if assigned.contains(&identity) || !routes.symbols.kind(variable).is_variable() {
                return;
            }
            (file, expression) = (variable.file, value);
        }
    }

    fn connect(&mut self, routes: &Routes<'_>, file: FileId, routing: &Routing) {
        let (router, word) =
            (self.identity(file, routing.router.get()), routes.symbols.facts(file).text(routing.word));
        let (prefix, conditional) = (|| routes.written_path(file, routing.path), routing.conditional);
        match routing.step {
            Step::Root | Step::Part | Step::Whole => {
                self.rooted.extend((routing.step == Step::Root).then(|| word.to_owned()));
                let facts = self.routers.entry(router).or_default();
                facts.framework = Some(word.to_owned());
                facts.made = facts.made.filter(|made| *made != Step::Part).or(Some(routing.step));
                facts.prefix = Some(prefix())
                    .filter(|prefix| !prefix.is_empty())
                    .unwrap_or(std::mem::take(&mut facts.prefix));
            }
            Step::Mount | Step::Remount => {
                let parent = Parent {
                    router,
                    prefix: prefix(),
                    replaces_own_prefix: routing.step == Step::Remount,
                    conditional,
                };
                self.attach(self.identity(file, routing.other.get()), parent);
            }
            Step::Passed => {
                let callee = symbol_of(routes, file, routing.targets[0], LookupKind::Callable);
                if let Some(function) = callee.or_else(|| extension_named(routes, file, routing.targets[0])) {
                    let parent =
                        Parent { router, prefix: String::new(), replaces_own_prefix: false, conditional };
                    self.attach(Identity::Parameter(Node::Symbol(function), routing.other.get()), parent);
                }
            }
            Step::Returned => {
                let function = Node::of_scope(file, routing.scope)
                    .symbol()
                    .filter(|&function| routes.symbols.kind(function).is_function());
                // One that is only handed back stays where its caller put it.
                if let Some(function) = function.filter(|_| !matches!(router, Identity::Parameter(..))) {
                    self.derive(Identity::Result(function), router);
                }
            }
            _ => {}
        }
    }

    /// `copy` serves all that `origin` does. What is added to it later is not the origin's, which a factory may give
    /// to many callers.
    fn derive(&mut self, copy: Identity, origin: Identity) {
        self.routers.entry(copy.clone()).or_default().origins.push(origin.clone());
        self.attach(
            origin,
            Parent { router: copy, prefix: String::new(), replaces_own_prefix: false, conditional: false },
        );
    }

    fn attach(&mut self, child: Identity, parent: Parent) {
        self.routers.entry(parent.router.clone()).or_default();
        let parents = &mut self.routers.entry(child.clone()).or_default().parents;
        if child != parent.router
            && parents.iter().all(|known| (&known.router, &known.prefix) != (&parent.router, &parent.prefix))
        {
            parents.push(parent);
        }
    }

    /// What is mounted on a router, or has one mounted on it, is a router of that framework.
    fn spread_frameworks(&mut self) {
        let mut neighbors: BTreeMap<Identity, Vec<Identity>> = BTreeMap::new();
        for (child, parent) in self
            .routers
            .iter()
            .flat_map(|(child, facts)| facts.parents.iter().map(move |parent| (child, &parent.router)))
        {
            neighbors.entry(child.clone()).or_default().push(parent.clone());
            neighbors.entry(parent.clone()).or_default().push(child.clone());
        }
        let mut pending: Vec<(Identity, String)> = self
            .routers
            .iter()
            .filter_map(|(router, facts)| Some((router.clone(), facts.framework.clone()?)))
            .collect();
        while let Some((router, framework)) = pending.pop() {
            for other in neighbors.remove(&router).into_iter().flatten() {
                if let Some(facts) = self.routers.get_mut(&other).filter(|facts| facts.framework.is_none()) {
                    facts.framework = Some(framework.clone());
                    pending.push((other, framework.clone()));
                }
            }
        }
    }
}

/// Of several definitions of one name, as after `urlpatterns += …`, the first stands for all.
fn symbol_of(
    routes: &Routes<'_>,
    file: FileId,
    expression: ExpressionId,
    lookup: LookupKind,
) -> Option<Symbol> {
    routes
        .resolver
        .evaluate(file, expression, lookup)
        .flat_map(|value| routes.resolver.main_export(value, lookup))
        .iter()
        .filter_map(Value::symbol)
        .min()
}

/// The only extension method of that name, which is what a router of a framework's own type must be passed to.
fn extension_named(routes: &Routes<'_>, file: FileId, callee: ExpressionId) -> Option<Symbol> {
    let name = routes.symbols.facts(file).key_name(callee)?;
    let namesakes = routes
        .view
        .files_with(Key::Defined, name)
        .into_iter()
        .flat_map(|file| routes.symbols.symbols_named(file, name));
    let is_extension = |&method: &Symbol| {
        routes.symbols.definition(method).traits.has(DefinitionFlags::EXTENSION)
            || routes.symbols.is_attached(method)
    };
    let mut extensions = namesakes
        .filter(|method| {
            routes.symbols.same_language_family(method.file, file)
                && routes.symbols.namespaces(file).is_some()
        })
        .filter(is_extension);
    extensions.next().filter(|_| extensions.next().is_none())
}
