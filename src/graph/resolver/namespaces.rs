//! Looks up names in scopes that are not tied to a file: the types around a use, and namespaces that any file can add
//! to.

use super::Resolver;
use super::values::{LookupKind, Value, Values};
use crate::graph::symbols::{Node, Symbol};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::extract::Role;
use crate::extract::facts::{
    Binding, BindingKind, DefinitionFlags, Expression, ExpressionId, GLOB, Kind, Scope, Text, USING,
    qualified,
};
use crate::extract::modules::PACKAGE_CLAUSE;
use crate::extract::semantics::{GLOBAL_IMPORTS, ImplicitReceiver};
use crate::git::path;
use crate::index::{FileId, Key, SourceId};

impl<'v> Resolver<'v> {
    pub(super) fn space(&self, name: &str) -> Value {
        Value::Space(self.spaces.number(name.into()))
    }

    /// What a bare name means to code in `scope`.
    pub(super) fn visible_within(
        &self,
        file: FileId,
        scope: Scope,
        name: Text,
        lookup: LookupKind,
    ) -> Values {
        let (facts, Some(rules)) = (self.symbols.facts(file), self.symbols.namespaces(file)) else {
            return Values::default();
        };
        let own = match scope.get() {
            Some(definition) => facts.text(facts.definition(definition).space),
            None => facts.setting(PACKAGE_CLAUSE).unwrap_or_default(),
        };
        let spaces = || {
            // A member that is defined apart from its class sees the namespace of the class.
            let class = rules.needs_include.then(|| self.types_around(file, scope, name).last()).flatten();
            let home = class.map(|of| self.symbols.facts(of.file).text(self.symbols.definition(of).space));
            let innermost = home.filter(|home| home.len() > own.len()).unwrap_or(own);
            let parents = std::iter::successors(Some(innermost), |space| {
                space.rsplit_once('.').map(|(outer, _)| outer)
            });
            parents.take(if rules.sees_parents { usize::MAX } else { 1 }).filter(|space| !space.is_empty())
        };
        let members = if rules.implied != ImplicitReceiver::Nobody {
            self.in_types_around(file, scope, name, lookup)
        } else {
            Values::default()
        };
        let name = facts.text(name);
        let in_space =
            |space| Some(self.in_space(file, space, name, lookup)).filter(|found| !found.is_empty());
        let names_root = |binding: &Binding| {
            lookup == LookupKind::Qualifier && facts.expression(binding.value) == Expression::Root
        };
        members
            .or_else(|| self.in_suites_around(file, scope, name))
            .or_else(|| self.bound(file, Scope::FILE, name, false, lookup).collect())
            .or_else(|| spaces().find_map(in_space).unwrap_or_default())
            .or_else(|| self.in_opened_spaces(file, name, lookup))
            .or_else(|| self.in_space(file, "", name, lookup))
            .or_else(|| {
                facts
                    .bindings_named(name)
                    .iter()
                    .any(names_root)
                    .then(|| self.space(""))
                    .into_iter()
                    .collect()
            })
            .or_else(|| self.taken_by_headers(file, name, lookup))
            .or_else(|| Value::Outside.into())
    }

    /// What `using other::name;` brings into a namespace, in the headers that `file` includes.
    fn taken_by_headers(&self, file: FileId, name: &str, lookup: LookupKind) -> Values {
        if !self.symbols.needs_include(file) {
            return Values::default();
        }
        let key = format!("{USING}{name}");
        let headers = self
            .view
            .files_in_same_source(file, Key::Bound, &key)
            .into_iter()
            .filter(|&header| self.sees(file, header));
        let taken = |header| {
            let bindings = self.symbols.facts(header).bindings_named(&key).iter();
            bindings.map(move |binding| self.evaluate(header, binding.value, lookup))
        };
        headers.flat_map(taken).collect()
    }

    /// The definitions named `name` in a namespace that `file` can reach, or else the namespace of that name.
    pub(super) fn in_space(&self, file: FileId, space: &str, name: &str, lookup: LookupKind) -> Values {
        let full = qualified(space, name);
        let is_product = self.view.file(file).role == Role::Source;
        let mut found = self.named_fully(file, &full);
        let needs_include = self.symbols.needs_include(file);
        if needs_include && found.is_empty() && lookup == LookupKind::Callable {
            found = self.defined_apart(file, space, name);
        }
        let mut is_guess = false;
        if found.is_empty() && !space.is_empty() && self.shares_namespaces(file) {
            (found, is_guess) = self.published_as(file, &full);
        }
        found.retain(|symbol| !is_product || self.view.file(symbol.file).role != Role::Test);
        // Functions of several units may be overloads of each other.
        if found.iter().all(|&other| {
            !self.symbols.kind(other).is_function()
                || self.symbols.signature(other) == self.symbols.signature(found[0])
        }) {
            self.symbols.keep_visible(file, &mut found);
        }
        if let Some(&first) = found.first().filter(|&&first| self.is_open(first)) {
            return Values::from(Value::of(self.first_part(first))).guessed_if(is_guess);
        }
        let found = match needs_include {
            true => self.linked(file, found, name),
            false => found.into_iter().map(Value::of).collect(),
        };
        let is_own = |value: Value| value.symbol().is_some_and(|symbol| symbol.file == file);
        let found = self.best_fit(found, lookup);
        // A function of another file may be an overload of this one's.
        let found = if found
            .symbols()
            .any(|symbol| self.symbols.kind(symbol).is_function() || self.symbols.kind(symbol) == Kind::Macro)
        {
            found
        } else {
            found.prefer(is_own)
        };
        let is_public = |value: Value| {
            value.symbol().is_none_or(|symbol| !self.is_private(symbol) || self.sees(file, symbol.file))
        };
        found.filter(is_public).guessed_if(is_guess).or_else(|| {
            let exists = lookup != LookupKind::Callable && !self.files_of_space(file, &full).is_empty();
            exists.then(|| self.space(&full)).into_iter().collect()
        })
    }

    /// The folder that a namespace's files lie in, and whether that is all of them.
    pub fn namespace_folder(&self, seen_from: FileId, space: u32) -> Option<(Node, bool)> {
        let files = self.files_of_space(seen_from, &self.spaces.get(space));
        let folder = |file: &FileId| path::parent(self.view.path(*file));
        let first = files
            .iter()
            .min_by_key(|file| (self.view.file(**file).role != Role::Source, folder(file).len()))?;
        let is_only = files.iter().all(|file| path::is_within(folder(file), folder(first)));
        let start = self
            .view
            .files_below(folder(first))
            .find(|&file| self.symbols.same_language_family(file, *first))?;
        Some((Node::Folder(start, folder(first).len() as u32), is_only))
    }

    /// Those of the source of `seen_from`, or else of the others.
    fn files_of_space(&self, seen_from: FileId, space: &str) -> Rc<[FileId]> {
        self.space_files.get(self.viewpoint(seen_from), space, || {
            let mut files = self.view.files_in_same_source(seen_from, Key::Namespace, space);
            if files.is_empty() && self.shares_namespaces(seen_from) {
                files = self.view.files_with(Key::Namespace, space);
                files.retain(|&file| self.symbols.same_language_family(file, seen_from));
            }
            files.into()
        })
    }

    /// Files with the same source and language see the same namespaces.
    fn viewpoint(&self, file: FileId) -> (SourceId, &'static str) {
        (self.view.source_of(file), self.symbols.language(file).map_or("", |language| language.name))
    }

    /// Whether other files can add to this type.
    pub(super) fn is_open(&self, symbol: Symbol) -> bool {
        self.symbols.definition(symbol).traits.has(DefinitionFlags::OPEN)
    }

    /// The definitions that make up a type. The first stands for all: the one in a file of its name, if there is one.
    pub(super) fn parts(&self, of: Symbol) -> Rc<[Symbol]> {
        if !self.is_open(of) {
            return [of].into();
        }
        self.parts.get(of, || {
            let mut parts = self.named_fully(of.file, &self.symbols.full_name(of));
            parts.retain(|&part| self.is_open(part));
            self.symbols.keep_visible(of.file, &mut parts);
            let is_named = |part: &Symbol| {
                let stem = path::stem_and_extension(self.view.path(part.file)).0;
                stem.replace('_', "").eq_ignore_ascii_case(self.symbols.name(of))
            };
            parts
                .sort_by_cached_key(|part| (self.view.file(part.file).role != Role::Source, !is_named(part)));
            if parts.contains(&of) { parts.into() } else { [of].into() }
        })
    }

    pub fn first_part(&self, of: Symbol) -> Symbol {
        if self.is_open(of) { self.parts(of).first().copied().unwrap_or(of) } else { of }
    }

    /// The types whose members code in `scope` can name, innermost first. `name` is what is being looked up.
    pub fn types_around(&self, file: FileId, scope: Scope, name: Text) -> impl Iterator<Item = Symbol> {
        let facts = self.symbols.facts(file);
        let around =
            Node::of_scope(file, scope).symbol().into_iter().flat_map(|inner| self.symbols.enclosing(inner));
        around.flat_map(move |outer| {
            let definition = self.symbols.definition(outer);
            let owners = match facts.expression(definition.owner) {
                // The name of the owner itself is not looked up in the owner.
                _ if definition.owner == ExpressionId::UNKNOWN
                    || facts.first_name(definition.owner) == Some(name) =>
                {
                    Vec::new()
                }
                // A type parameter stands for its bound.
                Expression::Generic(..) => {
                    self.extended_by(outer).iter().filter_map(Value::type_symbol).collect()
                }
                _ => self.owners(outer),
            };
            definition.kind.is_type().then(|| self.first_part(outer)).into_iter().chain(owners)
        })
    }

    fn in_types_around(&self, file: FileId, scope: Scope, text: Text, lookup: LookupKind) -> Values {
        let (name, mut may_be_hidden) = (self.symbols.facts(file).text(text), false);
        for outer in self.types_around(file, scope, text) {
            // A base's name is not looked up among what the type inherits, which depends on the answer.
            let is_base = self.inheritance(outer).iter().any(|(file, clause)| {
                let facts = self.symbols.facts(*file);
                facts.first_name(clause.supertype).is_some_and(|first| facts.text(first) == name)
            });
            if self.symbols.name(outer) == name && !is_base {
                return Value::of(outer).into();
            }
            let found = if is_base {
                self.own_member(outer, name, lookup)
            } else {
                self.with_extensions(
                    file,
                    Value::instance(outer),
                    name,
                    lookup,
                    self.type_member(outer, false, name, lookup),
                )
            };
            // A constructor has the name of its type, and only the type can be meant by it.
            let found = found
                .filter(|value| value.symbol().is_none_or(|member| !self.symbols.is_constructor(member)));
            let found = if lookup == LookupKind::Type {
                found.filter(|value| value.symbol().is_some_and(|inner| self.symbols.kind(inner).is_type()))
            } else {
                found
            };
            if !found.is_empty() {
                let is_method = found.symbols().any(|member| self.symbols.kind(member).is_function());
                return self.of_own_side(found, file, scope).guessed_if(may_be_hidden && is_method);
            }
            may_be_hidden |= !is_base && lookup == LookupKind::Callable && self.has_unknown_base(outer);
        }
        Values::default()
    }

    /// The helpers that the groups of tests around `scope` define, those of the innermost that has any.
    fn in_suites_around(&self, file: FileId, scope: Scope, name: &str) -> Values {
        let around =
            Node::of_scope(file, scope).symbol().into_iter().flat_map(|inner| self.symbols.enclosing(inner));
        let helpers = |suite: Symbol| {
            let is_its = |helper: &Symbol| {
                self.symbols.kind(*helper).is_function()
                    && self.symbols.definition(*helper).parent == suite.definition.into()
            };
            self.symbols.symbols_named(file, name).filter(is_its).map(Value::of).collect::<Values>()
        };
        let suites = around.filter(|&outer| matches!(self.symbols.kind(outer), Kind::Suite | Kind::Test));
        suites.map(helpers).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// In the namespaces and types whose names `file` takes in wholesale.
    fn in_opened_spaces(&self, file: FileId, name: &str, lookup: LookupKind) -> Values {
        let is_nested = self.symbols.namespaces(file).is_some_and(|rules| rules.opens_inner_spaces);
        let finds_spaces = is_nested && lookup == LookupKind::Qualifier;
        if !finds_spaces
            && !self.is_defined.get((), name, || !self.view.files_with(Key::Defined, name).is_empty())
        {
            return Values::default();
        }
        let opened = self.opened.get(file, || {
            let files =
                [file].into_iter().chain(self.view.files_in_same_source(file, Key::Tag, GLOBAL_IMPORTS));
            let globs = files.filter(|&other| self.symbols.same_language_family(other, file));
            let globs =
                globs.flat_map(|file| self.bound(file, Scope::FILE, GLOB, false, LookupKind::Qualifier));
            let mut opened = Vec::from_iter(globs.flat_map(|values| values.iter().collect::<Vec<_>>()));
            if is_nested {
                self.open_inner_spaces(file, &mut opened);
            }
            opened.into()
        });
        let within = |&value: &Value| match value {
            Value::Space(space) => self
                .in_space(file, &self.spaces.get(space), name, lookup)
                .filter(|found| finds_spaces || found.symbol().is_some()),
            Value::Node(Node::Symbol(of)) => self.type_member(of, false, name, lookup),
            _ => Values::default(),
        };
        self.best_fit(opened.unwrap_or_default().iter().map(within).collect(), lookup)
    }

    /// After `using namespace audio;`, `using namespace mpeg;` may open `audio::mpeg`.
    fn open_inner_spaces(&self, file: FileId, opened: &mut Vec<Value>) {
        let facts = self.symbols.facts(file);
        for glob in facts.bindings_named(GLOB) {
            let (mut names, mut rest) = (Vec::new(), glob.value);
            while let Expression::Member(outer, name) = facts.expression(rest) {
                names.insert(0, facts.text(name));
                rest = outer;
            }
            let inner = opened.iter().rev().filter(|_| !names.is_empty()).find_map(|&outer| {
                let Value::Space(outer) = outer else { return None };
                Some(qualified(&self.spaces.get(outer), &names.join(".")))
                    .filter(|full| !self.files_of_space(file, full).is_empty())
            });
            opened.extend(inner.map(|full| self.space(&full)).filter(|inner| !opened.contains(inner)));
        }
    }

    /// The functions that are defined as `Space::name`, which reads like a method until `Space` is looked up.
    fn defined_apart(&self, seen_from: FileId, space: &str, name: &str) -> Vec<Symbol> {
        let key = format!("{}.{name}", space.rsplit('.').next().unwrap_or(space));
        let files = self.view.files_in_same_source(seen_from, Key::Member, &key).into_iter();
        let is_its = |function: &Symbol| {
            let owner = self.symbols.definition(*function).owner;
            self.evaluate(function.file, owner, LookupKind::Qualifier) == self.space(space).into()
        };
        files.flat_map(|file| self.symbols.symbols_named(file, name)).filter(is_its).collect()
    }

    fn named_fully(&self, seen_from: FileId, full: &str) -> Vec<Symbol> {
        let find = || {
            self.defined_in(self.view.files_in_same_source(seen_from, Key::Qualified, full), seen_from, full)
                .into()
        };
        self.qualified.get(self.viewpoint(seen_from), full, find).to_vec()
    }

    pub(super) fn defined_in(&self, files: Vec<FileId>, seen_from: FileId, full: &str) -> Vec<Symbol> {
        let name = full.rsplit('.').next().unwrap_or(full);
        let symbols = files
            .into_iter()
            .filter(|&file| self.symbols.same_language_family(file, seen_from))
            .flat_map(|file| self.symbols.symbols_named(file, name));
        symbols
            .filter(|&symbol| {
                self.symbols.facts(symbol.file).is_in_namespace(self.symbols.definition(symbol))
                    && self.symbols.full_name(symbol) == full
            })
            .collect()
    }

    /// As C does it: what the included files define, or else what is defined under a declaration that they have.
    /// Anything else is a guess, since headers may be found in ways that only the build knows.
    fn linked(&self, file: FileId, mut found: Vec<Symbol>, name: &str) -> Values {
        let values = |symbols: Vec<Symbol>| symbols.into_iter().map(Value::of).collect::<Values>();
        let (own, seen): (Vec<Symbol>, Vec<Symbol>) = found
            .iter()
            .filter(|symbol| self.sees(file, symbol.file))
            .partition(|symbol| symbol.file == file);
        // A header's macro may replace what the file itself defines.
        let is_macro = |symbol: &Symbol| self.symbols.kind(*symbol) == Kind::Macro;
        let nearest = match own.is_empty() {
            true => seen,
            false => own.into_iter().chain(seen.into_iter().filter(is_macro)).collect(),
        };
        found.retain(|&symbol| !self.is_private(symbol) && !nearest.contains(&symbol));
        let declares = |header: &FileId| {
            self.sees(file, *header)
                && self
                    .symbols
                    .facts(*header)
                    .bindings_named(name)
                    .iter()
                    .any(|binding| binding.kind == BindingKind::Declared)
        };
        let headers: Vec<FileId> =
            self.view.files_in_same_source(file, Key::Bound, name).into_iter().filter(declares).collect();
        let is_declared = |symbol: &Symbol| {
            !self.symbols.kind(*symbol).is_type()
                && headers.iter().any(|&header| header == file || self.sees(symbol.file, header))
        };
        if nearest.iter().any(|&symbol| self.is_private(symbol) || self.symbols.kind(symbol).is_type()) {
            return values(nearest);
        }
        let declared = nearest.iter().copied().chain(found.iter().copied().filter(is_declared));
        let top = |file| self.view.own_path(file).split('/').next();
        // Other parts of a tree often have macros of their own for the system's functions.
        let is_likely =
            |symbol: &&Symbol| self.symbols.kind(**symbol) != Kind::Macro || top(symbol.file) == top(file);
        // A header may declare a type by its name alone, and a program has only one of that name.
        let is_only_type = matches!(found[..], [only] if self.symbols.kind(only).is_type());
        values(declared.collect())
            .or_else(|| values(found.iter().filter(is_likely).copied().collect()).guessed_if(!is_only_type))
    }

    fn is_private(&self, symbol: Symbol) -> bool {
        self.symbols.definition(symbol).traits.has(DefinitionFlags::PRIVATE)
    }

    /// Whether `other` is the file itself, or one that it includes, however indirectly.
    pub(super) fn sees(&self, file: FileId, other: FileId) -> bool {
        let included = || {
            let (mut seen, mut pending) = (FxHashSet::from_iter([file]), vec![file]);
            while let Some(next) = pending.pop() {
                let facts = self.symbols.facts(next);
                let includes =
                    facts.bindings_named(GLOB).iter().filter_map(|glob| self.included(next, glob.value));
                pending.extend(includes.filter(|&header| seen.insert(header)));
            }
            Rc::new(seen)
        };
        file == other || self.includes.get(file, included).contains(&other)
    }

    fn included(&self, file: FileId, glob: ExpressionId) -> Option<FileId> {
        let Expression::Import(specifier, scope) = self.symbols.facts(file).expression(glob) else {
            return None;
        };
        self.imported(file, scope, specifier).map(Node::file)
    }
}
