//! The definitions of a tree, and everything that is known about them without resolving names.

mod dependencies;
mod fields;
mod ids;
mod project;
mod record;
mod search;
mod units;

pub use ids::SymbolId;
pub use record::SymbolRecord;

use super::cache::{Cache, NameCache};
use crate::extract::facts::qualified;
use crate::extract::facts::{
    Arity, Definition, DefinitionFlags, DefinitionId, Facts, Kind, Scope, Testing, Text, short_call_key,
};
use crate::extract::lines::LineRange;
use crate::extract::semantics::{Namespaces, Overloads, Semantics};
use crate::extract::{Language, Role};
use crate::index::{FileId, Key, SourceId, View};
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub file: FileId,
    pub definition: DefinitionId,
}

/// Anything that a relation can start or end at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Symbol(Symbol),
    File(FileId),
    /// A package that is a folder, given by its first source file and the length of the folder's path.
    Folder(FileId, u32),
}

impl Node {
    pub fn file(self) -> FileId {
        match self {
            Self::Symbol(Symbol { file, .. }) | Self::File(file) | Self::Folder(file, _) => file,
        }
    }

    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    pub(super) fn of_scope(file: FileId, scope: Scope) -> Self {
        scope.get().map_or(Self::File(file), |definition| Self::Symbol(Symbol { file, definition }))
    }
}

pub struct Symbols<'v> {
    pub view: &'v View,
    facts: Vec<OnceCell<Box<Facts<'v>>>>,
    ids: Cache<FileId, Rc<[String]>>,
    units: Cache<FileId, Option<&'v str>>,
    /// By source, and the address of a language.
    is_unit: NameCache<(SourceId, usize), bool>,
    has_key: NameCache<(SourceId, Key), bool>,
    root_source: String,
    dependencies: OnceCell<dependencies::Dependencies>,
}

impl<'v> Symbols<'v> {
    pub(super) fn new(view: &'v View, root_source: &str) -> Self {
        Self {
            view,
            facts: view.files().map(|_| OnceCell::new()).collect(),
            ids: Cache::default(),
            units: Cache::default(),
            is_unit: NameCache::default(),
            has_key: NameCache::default(),
            root_source: root_source.to_owned(),
            dependencies: OnceCell::new(),
        }
    }

    pub(super) fn root_source(&self) -> &str {
        &self.root_source
    }

    pub fn name_of_source(&self, source: SourceId) -> &str {
        self.view.name_of(source).unwrap_or(&self.root_source)
    }

    /// The name of the source that has `file`.
    pub fn source(&self, file: FileId) -> String {
        self.name_of_source(self.view.source_of(file)).to_owned()
    }

    #[inline]
    pub fn facts(&self, file: FileId) -> &Facts<'v> {
        self.facts[file.index()].get_or_init(|| Box::new(self.view.facts(file)))
    }

    pub fn definition(&self, symbol: Symbol) -> &'v Definition {
        self.facts(symbol.file).definition(symbol.definition)
    }

    pub fn lines(&self, symbol: Symbol) -> LineRange {
        let definition = self.definition(symbol);
        definition.start_line.get()..=definition.end_line.get()
    }

    /// The innermost symbol that holds all of `lines`.
    pub fn symbol_around(&self, file: FileId, lines: &LineRange) -> Option<Symbol> {
        let holds = |symbol: &Symbol| {
            [lines.start(), lines.end()].iter().all(|line| self.lines(*symbol).contains(line))
        };
        self.symbols_in(file).filter(holds).last()
    }

    pub fn kind(&self, symbol: Symbol) -> Kind {
        self.definition(symbol).kind
    }

    pub fn name(&self, symbol: Symbol) -> &'v str {
        self.facts(symbol.file).text(self.definition(symbol).name)
    }

    pub fn signature(&self, symbol: Symbol) -> &'v str {
        self.facts(symbol.file).text(self.definition(symbol).signature)
    }

    pub fn path(&self, node: Node) -> &'v str {
        let path = self.view.path(node.file());
        if let Node::Folder(_, length) = node { &path[..length as usize] } else { path }
    }

    /// In source order.
    pub fn symbols_in(&self, file: FileId) -> impl Iterator<Item = Symbol> + use<'v> {
        self.facts(file).definitions().map(move |(definition, _)| Symbol { file, definition })
    }

    pub fn symbols_named(&self, file: FileId, name: &str) -> impl Iterator<Item = Symbol> + use<'v> {
        self.facts(file).definitions_named(name).map(move |(definition, _)| Symbol { file, definition })
    }

    /// The symbol and the definitions that it is written inside, innermost first.
    pub fn enclosing(&self, symbol: Symbol) -> impl Iterator<Item = Symbol> {
        std::iter::successors(Some(symbol), |&inner| {
            Node::of_scope(inner.file, self.definition(inner).parent).symbol()
        })
    }

    /// Whether it is a member of a type that it is written outside of, as in an `impl` or with a receiver.
    pub fn is_attached(&self, symbol: Symbol) -> bool {
        self.definition(symbol).owner_name != Text::EMPTY
    }

    /// Whether a test runner would run it.
    pub fn is_test(&self, symbol: Symbol) -> bool {
        match self.definition(symbol).testing {
            Testing::Case => true,
            Testing::ByName => {
                self.view.file(symbol.file).role == Role::Test
                    && self.enclosing(symbol).skip(1).all(|outer| self.kind(outer).is_type())
            }
            Testing::No | Testing::Support => false,
        }
    }

    /// The role of a node's file, except that tests inside a source file count as tests.
    pub fn role(&self, node: Node) -> Role {
        let is_for_tests = |outer| matches!(self.definition(outer).testing, Testing::Case | Testing::Support);
        if node.symbol().is_some_and(|symbol| self.enclosing(symbol).any(is_for_tests)) {
            Role::Test
        } else {
            self.view.file(node.file()).role
        }
    }

    pub fn language(&self, file: FileId) -> Option<&'static Language> {
        self.view.file(file).format.language()
    }

    pub fn semantics(&self, file: FileId) -> Option<&'static Semantics> {
        self.language(file).map(|language| language.semantics)
    }

    pub fn same_language_family(&self, one: FileId, other: FileId) -> bool {
        self.language(one).zip(self.language(other)).is_some_and(|(one, other)| one.is_same_family(other))
    }

    /// The definitions written directly inside a symbol, in source order.
    pub fn members(&self, of: Symbol) -> impl Iterator<Item = Symbol> {
        let end = self.definition(of).end_line;
        let later = (of.definition.index() + 1..self.facts(of.file).definition_count())
            .map(move |index| Symbol { file: of.file, definition: DefinitionId::new(index) })
            .take_while(move |&inner| self.definition(inner).start_line <= end);
        later.filter(move |&inner| Node::of_scope(of.file, self.definition(inner).parent) == Node::Symbol(of))
    }

    pub fn is_constructor(&self, symbol: Symbol) -> bool {
        let own_type = || self.facts(symbol.file).container_name(self.definition(symbol));
        let name = self.semantics(symbol.file).and_then(|rules| rules.constructor);
        self.kind(symbol) == Kind::Method
            && name.and_then(|name| if name.is_empty() { own_type() } else { Some(name) })
                == Some(self.name(symbol))
    }

    /// Whether it can be called with this many arguments.
    pub fn takes(&self, callee: Symbol, arguments: u8) -> bool {
        let definition = self.definition(callee);
        let is_on_receiver = || {
            definition.traits.has(DefinitionFlags::EXTENSION)
                && definition.arity.admits(arguments.saturating_add(1))
        };
        arguments == Arity::UNKNOWN
            || !definition.kind.is_function()
            || definition.arity.admits(arguments)
            || is_on_receiver()
            || (arguments < definition.arity.least && self.is_declared_with_defaults(callee, arguments))
    }

    fn is_declared_with_defaults(&self, callee: Symbol, arguments: u8) -> bool {
        let definition = self.definition(callee);
        let is_declared = |class| {
            let key =
                short_call_key(class, self.name(callee), arguments.into(), definition.arity.most.into());
            !self.view.files_in_same_source(callee.file, Key::Bound, &key).is_empty()
        };
        // What stands before `::` may be a namespace.
        self.needs_include(callee.file)
            && self.facts(callee.file).container_name(definition).into_iter().chain([""]).any(is_declared)
    }

    pub fn namespaces(&self, file: FileId) -> Option<&'static Namespaces> {
        self.semantics(file)?.namespaces
    }

    pub fn needs_include(&self, file: FileId) -> bool {
        self.namespaces(file).is_some_and(|rules| rules.needs_include)
    }

    pub fn overloads(&self, function: Symbol) -> Overloads {
        self.namespaces(function.file).map_or(Overloads::None, |rules| rules.overloads)
    }

    pub fn full_name(&self, symbol: Symbol) -> String {
        qualified(self.facts(symbol.file).text(self.definition(symbol).space), self.name(symbol))
    }
}
