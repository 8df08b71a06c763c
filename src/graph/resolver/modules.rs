//! Looks names up in modules: their definitions, imports, re-exports and globs.

use super::Resolver;
use super::values::{LookupKind, Value, Values};
use crate::graph::symbols::{Node, Symbol};
use std::rc::Rc;

use crate::extract::Language;
use crate::extract::facts::{BindingKind, GLOB, GLOBAL, Kind, Scope, Text};
use crate::extract::modules::{Import, Location, Naming, PACKAGE_CLAUSE, PARENT_MODULE};
use crate::git::path;
use crate::index::{FileId, Key, SourceId};

/// The export that stands for a whole module.
pub const MAIN_EXPORT: &str = "default";

impl Resolver<'_> {
    /// What a bare name means to code in `module`.
    pub(super) fn visible(&self, module: Node, name: &str, lookup: LookupKind) -> Values {
        let file = module.file();
        let Some(language) = self.symbols.language(file) else { return Values::default() };
        let semantics = language.semantics;
        let mut found = self.declared(module, name, false, lookup);
        if semantics.folder_is_package {
            found = found
                .or_else(|| self.in_package(path::parent(self.view.path(file)), Some(file), name, lookup));
        }
        found.or_else(|| self.through_globs(module, name, false, lookup)).or_else(|| {
            match self.parent_in_file(module) {
                Some(outer) if semantics.inner_modules_see_outer => self.visible(outer, name, lookup),
                _ if semantics.has_globals => self
                    .registered(file, &format!("{GLOBAL}{name}"), lookup)
                    .or_else(|| Value::Outside.into()),
                _ => {
                    let (source, own) = (self.view.source_of(file), self.view.own_path(file));
                    let global = || {
                        let location = (language.modules.global)(&self.symbols.project(source), own, name);
                        let module = location.and_then(|location| self.node_at(source, location, file));
                        Values::from_iter(module.map(Value::Node))
                            .or_else(|| self.published(file, name, Naming::Global))
                    };
                    let may_be_module = matches!(lookup, LookupKind::Qualifier | LookupKind::Any);
                    may_be_module.then(global).unwrap_or_default().or_else(|| Value::Outside.into())
                }
            }
        })
    }

    /// What `module.name` means to other code.
    pub fn exported(&self, module: Node, name: &str, lookup: LookupKind) -> Values {
        let Some(language) = self.symbols.language(module.file()) else { return Values::default() };
        let listed = language.semantics.explicit_exports;
        let submodule = || {
            let (source, own) = self.view.split(self.symbols.path(module));
            let location = (language.modules.submodule)(&self.symbols.project(source), own, name)
                .filter(|_| module.symbol().is_none());
            location
                .and_then(|location| self.node_at(source, location, module.file()))
                .map(Value::Node)
                .into_iter()
                .collect()
        };
        // CommonJS lets a module be one object, whose members are then the module's.
        let in_main_export = || match self.declared(module, MAIN_EXPORT, true, LookupKind::Qualifier) {
            main if name == MAIN_EXPORT || !listed => main,
            main => main.flat_map(|value| match value.symbol() {
                Some(symbol) => self.type_member(symbol, false, name, lookup),
                None => Values::default(),
            }),
        };
        let found = self
            .declared(module, name, listed, lookup)
            .or_else(|| self.through_globs(module, name, listed, lookup));
        found.or_else(submodule).or_else(in_main_export).or_else(|| {
            // Importing the default of a module that has none gives all its exports.
            (listed && name == MAIN_EXPORT).then_some(Value::Node(module)).into_iter().collect()
        })
    }

    /// A module that is called or inherited from stands for its main export. Any other value stays as it is.
    pub fn main_export(&self, value: Value, lookup: LookupKind) -> Values {
        let Value::Node(module @ Node::File(_)) = value else { return value.into() };
        self.declared(module, MAIN_EXPORT, true, lookup).or_else(|| value.into())
    }

    pub(super) fn imported(&self, file: FileId, scope: Scope, specifier: Text) -> Option<Node> {
        self.imports.get((file, scope, specifier), || {
            self.locate(Node::of_scope(file, scope), self.symbols.facts(file).text(specifier))
        })
    }

    pub(super) fn parent_module(&self, module: Node) -> Option<Node> {
        self.parent_in_file(module).or_else(|| self.locate(module, PARENT_MODULE))
    }

    /// The top-level definitions named `name` in the files of a folder. With `seen_from`, only that file's package
    /// counts. Without, the package that other folders import does.
    fn in_package(&self, folder: &str, seen_from: Option<FileId>, name: &str, lookup: LookupKind) -> Values {
        let clause = |file| self.symbols.facts(file).setting(PACKAGE_CLAUSE);
        let is_member = |&file: &FileId| {
            let is_package = |clause: &str| {
                self.symbols.semantics(file).is_some_and(|rules| (rules.is_importable)(clause))
            };
            path::parent(self.view.path(file)) == folder
                && seen_from.map_or_else(
                    || clause(file).is_some_and(is_package),
                    |other| clause(other) == clause(file),
                )
        };
        let files = self
            .view
            .files_among([self.view.split(folder).0], Key::Defined, name)
            .into_iter()
            .filter(is_member);
        self.best_fit(files.flat_map(|file| self.definitions_in(file, Scope::FILE, name)).collect(), lookup)
    }

    fn locate(&self, module: Node, specifier: &str) -> Option<Node> {
        let file = module.file();
        let inner_modules = module.symbol().into_iter().flat_map(|symbol| self.symbols.enclosing(symbol));
        let mut inside: Vec<&str> = inner_modules.map(|symbol| self.symbols.name(symbol)).collect();
        inside.reverse();
        let (source, import) = (
            self.view.source_of(file),
            Import { from: self.view.own_path(file), inside: &inside, specifier },
        );
        self.node_at(
            source,
            (self.symbols.language(file)?.modules.locate)(&self.symbols.project(source), &import)?,
            file,
        )
    }

    pub(super) fn node_at(&self, source: SourceId, location: Location, importer: FileId) -> Option<Node> {
        match location {
            Location::File(own) => {
                self.view.tree(source).find(&own).map(|file| Node::File(self.view.joined_id(source, file)))
            }
            Location::Folder(own) => {
                let folder = path::join(self.view.folder_of(source), &own);
                // The first file's language says how the folder is read, so a template in it will not do.
                let family = |file| self.symbols.semantics(file).map(|rules| rules.family);
                let first = self.view.files_below(&folder).find(|&file| family(file) == family(importer))?;
                Some(Node::Folder(first, folder.len() as u32))
            }
        }
    }

    fn parent_in_file(&self, module: Node) -> Option<Node> {
        let outer = self
            .symbols
            .enclosing(module.symbol()?)
            .skip(1)
            .find(|&outer| self.symbols.kind(outer) == Kind::Module);
        Some(outer.map_or(Node::File(module.file()), Node::Symbol))
    }

    /// What the module itself defines or binds under `name`; with `exports`, only what it lists as exported.
    fn declared(&self, module: Node, name: &str, exports: bool, lookup: LookupKind) -> Values {
        let (file, scope) = match module {
            Node::File(file) => (file, Scope::FILE),
            Node::Symbol(Symbol { file, definition }) => (file, definition.into()),
            Node::Folder(file, _)
                if self
                    .symbols
                    .language(file)
                    .is_some_and(|language| language.semantics.folder_is_package) =>
            {
                return self.in_package(self.symbols.path(module), None, name, lookup);
            }
            Node::Folder(..) => return Values::default(),
        };
        let definitions = self.definitions_in(file, scope, name).filter(|_| !exports).map(Values::from);
        let found = self
            .best_fit(definitions.chain(self.bound(file, scope, name, exports, lookup)).collect(), lookup);
        if found.is_empty() {
            found
        } else {
            [found, self.replacements(file, scope, name)].into_iter().collect()
        }
    }

    /// What globs further down the module give under a name that it has declared.
    fn replacements(&self, file: FileId, scope: Scope, name: &str) -> Values {
        let facts = self.symbols.facts(file);
        let replaces = |language: &Language| {
            language.semantics.glob_replaces && (language.semantics.glob_includes)(name)
        };
        if !self.symbols.language(file).is_some_and(replaces) || facts.bindings_named(GLOB).is_empty() {
            return Values::default();
        }
        let defined = facts
            .definitions_named(name)
            .filter(|(_, definition)| definition.parent == scope)
            .map(|(_, definition)| definition.start_line);
        let bound = facts
            .bindings_named(name)
            .iter()
            .filter(|binding| binding.scope == scope)
            .map(|binding| binding.line);
        let last = defined.chain(bound).max();
        let later = facts.bindings_named(GLOB).iter().filter(|glob| Some(glob.line) > last);
        let modules = later.flat_map(|glob| {
            self.evaluate(file, glob.value, LookupKind::Qualifier).iter().collect::<Vec<_>>()
        });
        // Only a module's own definitions count, so that globs which import each other cannot lead back here.
        let sources =
            modules.filter_map(
                |value| if let Value::Node(Node::File(source)) = value { Some(source) } else { None },
            );
        sources.flat_map(|source| self.definitions_in(source, Scope::FILE, name)).collect()
    }

    fn definitions_in(&self, file: FileId, scope: Scope, name: &str) -> impl Iterator<Item = Value> {
        let is_in_scope = move |&symbol: &Symbol| {
            let definition = self.symbols.definition(symbol);
            definition.parent == scope
                && definition.owner_name == Text::EMPTY
                && !matches!(definition.kind, Kind::Test | Kind::Suite)
        };
        self.symbols.symbols_named(file, name).filter(is_in_scope).map(Value::of)
    }

    pub(super) fn bound(
        &self,
        file: FileId,
        scope: Scope,
        name: &str,
        exports: bool,
        lookup: LookupKind,
    ) -> impl Iterator<Item = Values> {
        let kind = if exports { BindingKind::Export } else { BindingKind::Alias };
        let bindings = self
            .symbols
            .facts(file)
            .bindings_named(name)
            .iter()
            .filter(move |binding| binding.scope == scope && binding.kind == kind);
        bindings.map(move |binding| self.evaluate(file, binding.value, lookup))
    }

    /// Searches the modules whose names `module` takes in wholesale, nearest first.
    fn through_globs(&self, module: Node, name: &str, exports: bool, lookup: LookupKind) -> Values {
        // Most names that get here are built in. Ruling them out first also keeps `use std::io::*` from having to
        // resolve the globs of every module that another glob reaches.
        let is_unknown = || {
            [Key::Defined, Key::Bound]
                .into_iter()
                .all(|key| self.symbols.files_seen_from(module.file(), key, name).is_empty())
        };
        if self.symbols.facts(module.file()).bindings_named(GLOB).is_empty() || is_unknown() {
            return Values::default();
        }
        let mut level = self.globs(module, exports).to_vec();
        if level.is_empty()
            || !self
                .symbols
                .language(module.file())
                .is_some_and(|language| (language.semantics.glob_includes)(name))
        {
            return Values::default();
        }
        let mut seen = rustc_hash::FxHashSet::from_iter([module]);
        while !level.is_empty() {
            level.retain(|&source| seen.insert(source));
            let found: Values =
                level.iter().map(|&source| self.declared(source, name, exports, lookup)).collect();
            if !found.is_empty() {
                return self.best_fit(found, lookup);
            }
            level = level.iter().flat_map(|&source| self.globs(source, exports).to_vec()).collect();
        }
        Values::default()
    }

    fn globs(&self, module: Node, exports: bool) -> Rc<[Node]> {
        let sources = self.globs.get((module, exports), || {
            let scope = match module {
                Node::Folder(..) => return Rc::default(),
                Node::File(_) => Scope::FILE,
                Node::Symbol(symbol) => symbol.definition.into(),
            };
            let mut sources = Vec::new();
            for values in self.bound(module.file(), scope, GLOB, exports, LookupKind::Qualifier) {
                sources.extend(
                    values
                        .iter()
                        .filter_map(|value| if let Value::Node(node) = value { Some(node) } else { None }),
                );
                // A later glob may name something that an earlier one brought in.
                self.globs.set((module, exports), sources.as_slice().into());
            }
            sources.into()
        });
        sources.unwrap_or_default()
    }
}
