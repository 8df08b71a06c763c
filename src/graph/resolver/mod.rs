//! Resolves names and expressions, through scopes, imports, types and their supertypes.
//!
//! Its queries call each other, and the code being analysed can make them cyclic. [`memo`] makes sure that they end.

mod calls;
mod evaluate;
mod extensions;
mod fields;
mod fixtures;
mod generics;
mod hierarchy;
mod links;
mod memo;
mod modules;
mod namespaces;
mod published;
mod values;

pub use modules::MAIN_EXPORT;
pub use values::{Ancestor, LookupKind, Shape, Value, Values};

use super::cache::{Cache, NameCache, Numbered};
use super::symbols::{Node, Symbol, Symbols};
use crate::extract::facts::{ExpressionId, Inheritance, Scope, Text};
use crate::extract::modules::Tool;
use crate::index::{FileId, SourceId, View};
use memo::Memo;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Resolver<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    values: Memo<(FileId, ExpressionId, LookupKind), Values>,
    globs: Memo<(Node, bool), Rc<[Node]>>,
    ancestors: Memo<Symbol, Rc<[Ancestor]>>,
    /// The namespaces and types that a file takes all names from.
    opened: Memo<FileId, Rc<[Value]>>,
    imports: Cache<(FileId, Scope, Text), Option<Node>>,
    /// The modules that sources publish under a name.
    publishers: Cache<(Tool, String), Rc<[Node]>>,
    includes: Cache<FileId, Rc<FxHashSet<FileId>>>,
    parts: Cache<Symbol, Rc<[Symbol]>>,
    /// The clauses that may be about a type.
    clauses: Cache<Symbol, Rc<[(FileId, &'v Inheritance)]>>,
    members: NameCache<Symbol, Option<Rc<hierarchy::Members>>>,
    /// The part of a type that sets a field, and the field that one declares.
    setters: NameCache<Symbol, Option<Symbol>>,
    fields: NameCache<Symbol, Option<Symbol>>,
    /// The definitions of a full name, and the files of a namespace, by source and language.
    qualified: NameCache<(SourceId, &'static str), Rc<[Symbol]>>,
    space_files: NameCache<(SourceId, &'static str), Rc<[FileId]>>,
    is_defined: NameCache<(), bool>,
    extensions: NameCache<SourceId, Rc<[Symbol]>>,
    /// The numbers of arguments with which a file calls each of its callees, in order.
    arities: Cache<FileId, Rc<[(ExpressionId, u8)]>>,
    lists: Numbered<Rc<[Values]>>,
    /// The names of namespaces and of outside types.
    spaces: Numbered<Rc<str>>,
}

impl<'v> Resolver<'v> {
    pub(super) fn new(symbols: Rc<Symbols<'v>>) -> Self {
        let stack = Rc::default();
        Self {
            view: symbols.view,
            symbols,
            values: Memo::on(&stack),
            globs: Memo::on(&stack),
            ancestors: Memo::on(&stack),
            opened: Memo::on(&stack),
            imports: Cache::default(),
            publishers: Cache::default(),
            includes: Cache::default(),
            parts: Cache::default(),
            clauses: Cache::default(),
            members: NameCache::default(),
            setters: NameCache::default(),
            fields: NameCache::default(),
            qualified: NameCache::default(),
            space_files: NameCache::default(),
            is_defined: NameCache::default(),
            extensions: NameCache::default(),
            arities: Cache::default(),
            lists: Numbered::default(),
            spaces: Numbered::default(),
        }
    }
}
