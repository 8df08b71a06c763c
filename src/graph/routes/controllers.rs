//! The routes of controllers, which may inherit their prefix and their actions from a base class or an interface.

use std::collections::{BTreeMap, BTreeSet};

use super::mounts::{MAX_PREFIXES, Mounts};
use super::paths::join;
use super::{Handler, Route, Routes};
use crate::extract::Role;
use crate::extract::facts::{Routing, Step};
use crate::extract::semantics::has_modifier;
use crate::graph::resolver::{Ancestor, LookupKind};
use crate::graph::symbols::{Node, Symbol};
use crate::index::{FileId, Key};

/// What each class says itself. Each record comes with its file, since a class may have parts in several.
type Classes<'v> = BTreeMap<Symbol, Vec<(FileId, &'v Routing)>>;

impl<'v> Routes<'v> {
    pub(super) fn add_actions(&self, mounts: &Mounts<'_>, files: &[FileId], routes: &mut Vec<Route>) {
        let mut classes = Classes::new();
        for &file in files {
            let is_of_class = |routing: &&Routing| {
                matches!(routing.step, Step::Action | Step::Prefix | Step::Controller | Step::Client)
            };
            for routing in self.symbols.facts(file).routings.iter().filter(is_of_class) {
                let around = Node::of_scope(file, routing.scope)
                    .symbol()
                    .into_iter()
                    .flat_map(|inner| self.symbols.enclosing(inner));
                if let Some(class) = around.into_iter().find(|&outer| self.symbols.kind(outer).is_type()) {
                    classes.entry(self.resolver.first_part(class)).or_default().push((file, routing));
                }
            }
        }
        let has = |class: &Symbol, step| {
            classes.get(class).is_some_and(|all| all.iter().any(|(_, routing)| routing.step == step))
        };
        let mut served = BTreeSet::new();
        for &class in classes.keys().filter(|class| has(class, Step::Action)) {
            let family = self.with_heirs(class);
            let is_concrete = |member: &Symbol| {
                !self.symbols.kind(*member).is_interface()
                    && !has_modifier(self.symbols.signature(*member), &["abstract"])
            };
            let is_marked = family.iter().any(|member| has(member, Step::Controller));
            let serving = family
                .iter()
                .filter(|member| is_concrete(member) && (!is_marked || has(member, Step::Controller)));
            let serving = Vec::from_iter(serving.copied());
            // An interface that nothing here implements or calls through still says what some service serves.
            let is_alone = serving.is_empty() && !family.iter().any(|member| has(member, Step::Client));
            served.extend(serving.into_iter().chain(is_alone.then_some(class)));
        }
        served.into_iter().for_each(|class| self.add_actions_of(class, &classes, mounts, routes));
    }

    fn add_actions_of(
        &self,
        class: Symbol,
        classes: &Classes<'v>,
        mounts: &Mounts<'_>,
        routes: &mut Vec<Route>,
    ) {
        let ancestors = self.resolver.ancestors(class);
        let line = Vec::from_iter(
            [class].into_iter().chain(ancestors.iter().filter_map(|ancestor| ancestor.known())),
        );
        let of = |holder: &Symbol, step| {
            classes.get(holder).into_iter().flatten().filter(move |(_, routing)| routing.step == step)
        };
        let prefixes_of = |holder: &Symbol| {
            let has_known_base =
                || matches!(self.resolver.ancestors(*holder).first(), Some(Ancestor::Known(_)));
            let own = of(holder, Step::Prefix).filter(|(_, prefix)| prefix.other == 0 || !has_known_base());
            Some(Vec::from_iter(own.map(|(file, prefix)| self.written_path(*file, prefix.path))))
                .filter(|all| !all.is_empty())
        };
        let prefixes = line.iter().find_map(prefixes_of).unwrap_or_else(|| vec![String::new()]);
        // The nearest class that gives a method any route gives it all.
        let mut mapped_by = BTreeMap::new();
        for (holder, &(file, action)) in
            line.iter().flat_map(|holder| of(holder, Step::Action).map(move |action| (holder, action)))
        {
            let Some(declared) = self.decorated(file, action) else { continue };
            let (name, arity) = (self.symbols.name(declared), self.symbols.definition(declared).arity);
            if *mapped_by.entry((name, arity.most)).or_insert(holder) != holder {
                continue;
            }
            let overriding = || {
                let own = self.resolver.type_member(class, false, name, LookupKind::Callable);
                own.symbols().find(|&method| self.symbols.definition(method).arity.most == arity.most)
            };
            let handler = (*holder != class).then(overriding).flatten().unwrap_or(declared);
            let (own_path, Some(language)) =
                (self.written_path(file, action.path), self.symbols.language(file))
            else {
                continue;
            };
            for prefix in prefixes.iter().take(MAX_PREFIXES) {
                let path = join(if action.other == 0 { prefix } else { "" }, &own_path);
                let path =
                    if path.is_empty() { self.symbols.facts(file).text(action.written) } else { &path };
                let path = (language.web.fill)(path, self.symbols.name(class), name);
                routes.extend(self.mounted(mounts, (file, action), || (path, Handler::Symbol(handler))));
            }
        }
    }

    /// The class, and all of the product's that descend from it.
    fn with_heirs(&self, class: Symbol) -> Vec<Symbol> {
        let (mut family, mut next) = (vec![class], 0);
        while let Some(&base) = family.get(next) {
            next += 1;
            for file in self.view.files_in_same_source(class.file, Key::Supertype, self.symbols.name(base)) {
                let types = self.symbols.symbols_in(file).filter(|&other| self.symbols.kind(other).is_type());
                for subclass in types.map(|subclass| self.resolver.first_part(subclass)) {
                    let is_new = self.view.file(file).role != Role::Test && !family.contains(&subclass);
                    if is_new && self.resolver.ancestors(subclass).contains(&Ancestor::Known(base)) {
                        family.push(subclass);
                    }
                }
            }
        }
        family
    }
}
