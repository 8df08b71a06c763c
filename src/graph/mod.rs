//! A tree's symbols and the relations between them.
//!
//! Nothing is linked ahead of time. A reference is resolved when it is asked for, from the facts of the few files
//! on its way, and remembered for the rest of the request.

mod calls;
mod dispatch;
mod edges;
mod evaluate;
mod fixtures;
mod generics;
mod hierarchy;
mod ids;
mod incoming;
mod lookup;
mod memo;
mod modules;
mod namespaces;
mod overloads;
mod reach;
mod records;
mod routes;
mod search;
mod tests_for;
mod trails;
mod values;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use edges::{Basis, Edge, Object, Predicate};
pub use ids::SymbolId;
pub use incoming::Incoming;
use memo::{Memo, Numbered};
pub use reach::{Caller, MAX_FOLLOWED};
pub use records::{RelationRecord, Status, SymbolRecord, TestRecord};
pub use routes::{Handler, Reach, Route, RouteRecord, RouteStatus, UNKNOWN_PREFIX, matches_url};
pub use tests_for::{Effort, RelatedTest};

use crate::extract::Role;
use crate::extract::facts::{Definition, DefinitionId, ExpressionId, Facts, Kind, Scope, Testing, Text};
use crate::extract::languages::{Language, Semantics};
use crate::extract::lines::{LineRange, Lines};
use crate::index::{FileId, View};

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

    fn of_scope(file: FileId, scope: Scope) -> Self {
        scope.get().map_or(Self::File(file), |definition| Self::Symbol(Symbol { file, definition }))
    }
}

/// One request's graph. It is cheap to make, and must not be shared between threads.
pub struct Graph<'v> {
    pub view: &'v View,
    facts: Vec<OnceCell<Box<Facts<'v>>>>,
    depth: memo::Depth,
    routes: OnceCell<Rc<[Route]>>,
    ids: Memo<FileId, Rc<[String]>>,
    /// Several routes are often requested in one file.
    test_texts: RefCell<FxHashMap<FileId, Option<Rc<Lines>>>>,
    values: Memo<(FileId, ExpressionId, evaluate::Want), values::Values>,
    imports: Memo<(FileId, Scope, Text), Option<Node>>,
    globs: Memo<(Node, bool), Rc<[Node]>>,
    ancestors: Memo<Symbol, Rc<[hierarchy::Ancestor]>>,
    methods: Memo<&'v str, Rc<[Symbol]>>,
    overriders: Memo<(Symbol, &'v str), Rc<[Symbol]>>,
    lists: Numbered<Rc<[values::Values]>>,
    spaces: Numbered<Rc<str>>,
    parts: Memo<Symbol, Rc<[Symbol]>>,
    /// The namespaces and types that a file takes all names from.
    opened: Memo<FileId, Rc<[values::Value]>>,
    includes: Memo<FileId, Rc<FxHashSet<FileId>>>,
    /// By method name, language, and whether tests count. Empty if there are too many.
    candidates: Memo<(&'v str, &'static str, bool), Rc<[Symbol]>>,
}

impl<'v> Graph<'v> {
    pub fn new(view: &'v View) -> Self {
        Self {
            view,
            facts: view.files().map(|_| OnceCell::new()).collect(),
            depth: Default::default(),
            routes: OnceCell::new(),
            ids: Memo::default(),
            test_texts: RefCell::default(),
            values: Memo::default(),
            imports: Memo::default(),
            globs: Memo::default(),
            ancestors: Memo::default(),
            methods: Memo::default(),
            overriders: Memo::default(),
            lists: Numbered::default(),
            spaces: Numbered::default(),
            parts: Memo::default(),
            opened: Memo::default(),
            includes: Memo::default(),
            candidates: Memo::default(),
        }
    }

    #[inline]
    pub fn facts(&self, file: FileId) -> Facts<'v> {
        **self.facts[file.index()].get_or_init(|| Box::new(self.view.facts(file)))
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

    fn language(&self, file: FileId) -> Option<&'static Language> {
        self.view.file(file).format.language()
    }

    fn semantics(&self, file: FileId) -> Option<&'static Semantics> {
        self.language(file).map(|language| language.semantics)
    }

    pub fn are_kin(&self, one: FileId, other: FileId) -> bool {
        self.language(one).zip(self.language(other)).is_some_and(|(one, other)| one.is_kin_of(other))
    }
}
