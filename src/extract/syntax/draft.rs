//! What has been seen in a file so far, by byte position, before any name is looked up.
//!
//! The queries fill most of it. A language's own functions add terms, imports and exports through the methods here.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::raw_expr::{RawExpr, RawExprId};
use super::tree::Node;
use crate::extract::facts::{Arity, DefinitionFlags, GLOB, Kind, LookupOrder, Usage};
use crate::extract::modules::PACKAGE_CLAUSE;
use crate::extract::semantics::Semantics;
use crate::extract::syntax::{Language, Syntax};
use crate::extract::text::names_in;

/// How deep an expression is followed. Past this, its value is unknown.
pub(super) const MAX_DEPTH: usize = 48;

pub struct DraftDefinition<'s> {
    pub name: &'s str,
    pub kind: Kind,
    pub range: Range<usize>,
    pub body: Option<usize>,
    /// With the name it is written under.
    pub owner: Option<(RawExprId, &'s str)>,
    pub value: RawExprId,
    /// With the list of its parameters' types.
    pub signature: (Arity, RawExprId),
    pub traits: DefinitionFlags,
}

#[derive(Clone, Copy)]
pub(super) enum BlockKind<'s> {
    Plain,
    Function,
    /// Code in which the word for `self` means something unknown.
    Unbound,
    /// Adds members to a type from outside its definition.
    Extension {
        owner: RawExprId,
        owner_name: &'s str,
        /// A value of the type, with the arguments that it has here.
        instance: RawExprId,
        contract: Option<RawExprId>,
    },
}

pub(super) struct Block<'s> {
    pub kind: BlockKind<'s>,
    pub range: Range<usize>,
    pub body: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Declares {
    /// A symbol in a module, a field in a class, a local variable elsewhere.
    Variable,
    Constant,
    /// A variable that belongs to the whole function, whichever block declares it.
    Hoisted,
    /// A variable that is never a symbol, such as that of a loop.
    Local,
    /// A new value for a variable that is declared elsewhere.
    Assignment,
    Parameter,
    TypeParameter,
    /// A field of the enclosing class.
    Field,
    /// Says that the name belongs to an outer scope.
    Outer,
    /// Says that another file defines the name.
    Elsewhere,
    Import,
    Export,
    Registered,
    /// A member of the object that is [`Term::Literally`] there.
    Member,
    /// A function that is put into a field.
    Stored,
}

pub(super) struct Declaration<'s> {
    pub declares: Declares,
    pub name: &'s str,
    pub at: usize,
    /// The whole statement, which is the symbol's extent if it becomes one.
    pub range: Range<usize>,
    /// With shadowing, where the name starts to mean this declaration.
    pub visible_from: usize,
    pub value: RawExprId,
    /// Whether `value` comes from a declared type, which outranks anything assigned.
    pub typed: bool,
}

pub(super) struct DraftReference<'s> {
    pub usage: Usage,
    pub arguments: u8,
    pub labels: RawExprId,
    pub target: RawExprId,
    pub written: &'s str,
    pub at: usize,
}

pub(super) struct DraftInheritance<'s> {
    pub place: LookupOrder,
    pub implements: bool,
    pub supertype: RawExprId,
    pub written: &'s str,
    pub at: usize,
}

/// Something said about the innermost definition around a position.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Mark {
    Test,
    TestName,
    TestSupport,
    Property,
    /// It only declares what a sibling of the same name implements, or is a property's setter.
    Secondary,
    Trait(DefinitionFlags),
    /// The range is its documentation.
    Doc,
}

pub struct Draft<'s> {
    pub(super) syntax: &'static Syntax,
    pub(super) semantics: &'static Semantics,
    pub(super) has_namespaces: bool,
    pub source: &'s str,
    made_names: &'s Arena<u8>,
    /// Each with its path, which goes on from that of the one around it.
    pub(super) spaces: Vec<(Range<usize>, String)>,
    /// What functions return, by position, and whether it is yielded.
    pub(super) results: Vec<(usize, RawExprId, bool)>,
    /// What a default build leaves out.
    pub(super) compiled_out: Vec<Range<usize>>,
    pub(super) terms: Vec<RawExpr<'s>>,
    pub(super) definitions: Vec<DraftDefinition<'s>>,
    pub(super) blocks: Vec<Block<'s>>,
    pub(super) declarations: Vec<Declaration<'s>>,
    pub(super) references: Vec<DraftReference<'s>>,
    pub(super) inheritance: Vec<DraftInheritance<'s>>,
    pub(super) routings: Vec<super::routing::DraftRouting<'s>>,
    pub(super) requests: Vec<super::routing::DraftRequest>,
    /// Blocks that may be run on an object, whose members they then name without it.
    pub(super) receivers: Vec<(Range<usize>, RawExprId)>,
    /// What names stand for in the whole file, for a language that spells them out while it is read.
    pub short_names: FxHashMap<&'s str, &'s str>,
    pub(super) marks: Vec<(Mark, Range<usize>)>,
    pub comments: Vec<Range<usize>>,
    pub(super) attributes: Vec<Range<usize>>,
    pub(super) settings: Vec<(&'s str, &'s str)>,
    pub(super) narrowings: FxHashMap<&'s str, Vec<(Range<usize>, RawExprId)>>,
    /// The positions of the names that are exported.
    pub(super) exported: Vec<usize>,
    /// The positions of names that already have a meaning. This is how an earlier pattern beats a later one.
    claimed: FxHashSet<usize>,
    /// The positions of the names that only a type can have, such as those that follow `new`.
    pub(super) type_names: FxHashSet<usize>,
    values: FxHashMap<usize, RawExprId>,
    followers: FxHashMap<&'static str, FxHashSet<&'s str>>,
    depth: usize,
}

impl<'s> Draft<'s> {
    pub(super) fn new(language: &Language, source: &'s str, made_names: &'s Arena<u8>) -> Self {
        Self {
            syntax: language.syntax,
            semantics: language.semantics,
            requests: Vec::new(),
            short_names: FxHashMap::default(),
            receivers: Vec::new(),
            has_namespaces: language.semantics.namespaces.is_some(),
            made_names,
            spaces: Vec::new(),
            results: Vec::new(),
            compiled_out: Vec::new(),
            source,
            terms: vec![RawExpr::Unknown, RawExpr::Nothing, RawExpr::Literal, RawExpr::Root],
            definitions: Vec::new(),
            blocks: Vec::new(),
            declarations: Vec::new(),
            references: Vec::new(),
            inheritance: Vec::new(),
            routings: Vec::new(),
            marks: Vec::new(),
            comments: Vec::new(),
            attributes: Vec::new(),
            settings: Vec::new(),
            exported: Vec::new(),
            narrowings: FxHashMap::default(),
            claimed: FxHashSet::default(),
            type_names: FxHashSet::default(),
            values: FxHashMap::default(),
            followers: FxHashMap::default(),
            depth: 0,
        }
    }

    pub fn text(&self, node: Node<'_>) -> &'s str {
        self.slice(node.byte_range())
    }

    pub fn slice(&self, range: Range<usize>) -> &'s str {
        self.source.get(range).unwrap_or_default()
    }

    /// All of the source that follows a node.
    pub fn after(&self, node: Node<'_>) -> &'s str {
        self.slice(node.end_byte()..self.source.len())
    }

    /// Whether the source has `name` right after `lead` anywhere, in code or not.
    pub fn has_after(&mut self, lead: &'static str, name: &str) -> bool {
        let source = self.source;
        let next = |(at, _): (usize, &str)| names_in(&source[at + lead.len()..]).next();
        self.followers
            .entry(lead)
            .or_insert_with(|| source.match_indices(lead).filter_map(next).collect())
            .contains(name)
    }

    /// A name that the source implies and does not spell.
    pub fn synthetic_name(&self, name: &str) -> &'s str {
        self.made_names.alloc_str(name)
    }

    /// The text of a name that may be written as a string.
    pub fn unquoted(&self, node: Node<'_>) -> &'s str {
        let text = self.text(node);
        let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        ['"', '\'', '`'].into_iter().find_map(inside).unwrap_or(text)
    }

    /// The value of an expression. It is remembered, since each link of a chain of calls asks for the one before.
    pub fn value(&mut self, node: impl Into<Option<Node<'s>>>) -> RawExprId {
        let Some(node) = node.into() else { return RawExprId::UNKNOWN };
        if let Some(&known) = self.values.get(&node.id()) {
            return known;
        }
        let value = self.nested(|draft| (draft.syntax.value)(draft, node)).unwrap_or(RawExprId::UNKNOWN);
        if value != RawExprId::UNKNOWN && !node.is_leaf() {
            self.values.insert(node.id(), value);
        }
        value
    }

    /// A value of the type that `node` spells.
    pub fn instance(&mut self, node: impl Into<Option<Node<'s>>>) -> RawExprId {
        let instance = node.into().and_then(|node| self.nested(|draft| (draft.syntax.instance)(draft, node)));
        instance.unwrap_or(RawExprId::UNKNOWN)
    }

    /// Runs one level of a recursion, unless it is already too deep.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }

    /// Records a use of `target`, unless its name already has a meaning.
    pub fn refer(&mut self, usage: Usage, target: RawExprId, written: &'s str) {
        self.refer_with(usage, target, written, None);
    }

    /// The same, with the number of a call's arguments.
    pub fn refer_with(
        &mut self,
        usage: Usage,
        target: RawExprId,
        written: &'s str,
        arguments: Option<usize>,
    ) {
        let Some((name, at)) = self.last_name(target) else { return };
        if self.claim(at) {
            let is_path = |text: &str| {
                (1..=80).contains(&text.len()) && !text.contains(['(', '[', '{', '<', '"', '\'', '\n', ' '])
            };
            self.references.push(DraftReference {
                usage,
                arguments: arguments.and_then(|count| count.try_into().ok()).unwrap_or(Arity::UNKNOWN),
                labels: RawExprId::UNKNOWN,
                target,
                at,
                written: if is_path(written) { written } else { name },
            });
        }
    }

    /// Records a call with the nodes of its arguments, for a language whose overloads they tell apart.
    pub fn call(&mut self, callee: RawExprId, written: &'s str, arguments: &[Node<'s>]) {
        let index = self.references.len();
        self.refer_with(Usage::Call, callee, written, Some(arguments.len()));
        if self.references.len() == index {
            return;
        }
        if let Some(label) = self.syntax.label {
            let labels: Vec<RawExprId> = arguments.iter().map(|&argument| label(self, argument)).collect();
            self.references[index].labels = self.list(&labels);
        }
        self.syntax.keywords.into_iter().for_each(|read| read(self, callee, arguments));
    }

    /// Gives a name to the root namespace, for when nothing else has that name.
    pub fn name_root(&mut self, name: Node<'s>) {
        self.bind(Declares::Elsewhere, self.text(name), name.start_byte(), RawExprId::ROOT);
    }

    /// Gives `target` the name `name` in the scope around `at`.
    pub fn alias(&mut self, name: &'s str, at: usize, target: RawExprId) {
        self.bind(Declares::Import, name, at, target);
    }

    /// Brings all names of `module` into the module around `at`.
    pub fn glob(&mut self, at: usize, module: RawExprId) {
        self.alias(GLOB, at, module);
    }

    /// Imports what `names` lead to from the root namespace, under its last name or as `alias`, which may be [`GLOB`].
    pub fn import(&mut self, names: &[Node<'s>], alias: Option<&'s str>) {
        let (Some(&first), Some(&last)) = (names.first(), names.last()) else { return };
        let target = self.path(Some(RawExprId::ROOT), names);
        self.refer(Usage::Import, target, self.slice(first.start_byte()..last.end_byte()));
        self.alias(alias.unwrap_or(self.unquoted(last)), last.start_byte(), target);
    }

    /// Declares a variable that the source does not, such as Kotlin's `it`, in the scope around `at`.
    pub fn imply_variable(&mut self, name: &'s str, at: usize, value: RawExprId) {
        self.bind(Declares::Local, name, at, value);
    }

    /// Declares a type parameter that is written outside the definition around `at`.
    pub fn imply_type_parameter(&mut self, name: &'s str, at: usize) {
        let value = self.add(RawExpr::Generic(RawExprId::UNKNOWN, u32::MAX));
        self.bind(Declares::TypeParameter, name, at, value);
    }

    /// Exporting a name is no use of it.
    pub fn export(&mut self, name: &'s str, at: usize, target: RawExprId) {
        if let RawExpr::Name { at, .. } = self.term(target) {
            self.exported.push(at);
        }
        self.bind(Declares::Export, name, at, target);
    }

    /// Gives the enclosing type a field whose name the source does not spell.
    pub fn typed_field(&mut self, name: &'s str, of: Node<'s>) {
        let (value, at) = (self.instance(of), of.start_byte());
        self.declarations.push(Declaration {
            declares: Declares::Field,
            name,
            at,
            range: at..at,
            visible_from: 0,
            value,
            typed: true,
        });
    }

    /// Makes `name` mean `value` within `range` alone, whatever it means around it.
    pub fn narrow(&mut self, name: &'s str, range: Range<usize>, value: RawExprId) {
        self.narrowings.entry(name).or_default().push((range, value));
    }

    pub fn set_receiver(&mut self, block: Range<usize>, receiver: RawExprId) {
        self.receivers.push((block, receiver));
    }

    /// Says that a method belongs to the object that the code around it returns.
    pub fn mark_returned(&mut self, method: Node<'_>) {
        self.marks.push((Mark::Trait(DefinitionFlags::RETURNED), method.byte_range()));
    }

    /// Gives the object that is written at a position a member.
    pub fn literal_member(&mut self, name: &'s str, at: usize, value: RawExprId) {
        self.bind(Declares::Member, name, at, value);
    }

    /// Puts the definitions in `range` into a namespace, whose names any punctuation may part.
    pub fn namespace(&mut self, range: Range<usize>, written: &str) {
        let path = names_in(written).take(MAX_DEPTH).collect::<Vec<_>>().join(".");
        self.spaces.push((range, path));
    }

    /// The same for the rest of the file, whose other code is then seen from there too.
    pub fn package(&mut self, from: usize, written: &str) {
        self.namespace(from..usize::MAX, written);
        let path = self.spaces.last().map_or("", |(_, path)| self.synthetic_name(path));
        self.setting(PACKAGE_CLAUSE, path);
    }

    /// Says that a build with the default options leaves out the definitions in `range`.
    pub fn mark_compiled_out(&mut self, range: Range<usize>) {
        self.compiled_out.push(range);
    }

    pub fn is_compiled_out(&self, at: usize) -> bool {
        self.compiled_out.iter().any(|range| range.contains(&at))
    }

    /// Makes `range` a function without a symbol, whose parameters are visible from `body`.
    pub fn function_scope(&mut self, range: Range<usize>, body: Option<usize>) {
        self.blocks.push(Block { kind: BlockKind::Function, range, body });
    }

    pub fn setting(&mut self, key: &'s str, value: &'s str) {
        self.settings.push((key, value));
    }

    /// Keeps later patterns away from every name in `node`.
    pub fn mark_handled(&mut self, node: Node<'_>) {
        self.claimed.extend(node.descendants().filter(|inner| inner.is_leaf()).map(Node::start_byte));
    }

    /// Gives a name its meaning, if it has none yet.
    pub fn take_name(&mut self, name: Node<'_>) -> bool {
        self.claim(name.start_byte())
    }

    /// Whether the name at this position was still free.
    pub fn claim(&mut self, at: usize) -> bool {
        self.claimed.insert(at)
    }

    pub fn is_handled(&self, at: usize) -> bool {
        self.claimed.contains(&at)
    }

    pub(super) fn bind(&mut self, declares: Declares, name: &'s str, at: usize, value: RawExprId) {
        self.declarations.push(Declaration {
            declares,
            name,
            at,
            range: at..at,
            visible_from: 0,
            value,
            typed: false,
        });
    }
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// The named children of `node`, without comments.
pub fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children().filter(|child| !child.is_extra()).collect()
}

/// The first child that has one of the kinds.
pub fn child_of_kind<'t>(node: Node<'t>, kinds: &[&str]) -> Option<Node<'t>> {
    node.children().find(|child| kinds.contains(&child.kind()))
}

/// The names of a path, however its grammar nests them.
pub fn leaves(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(next) = pending.pop() {
        let children = named_children(next);
        found.extend(children.is_empty().then_some(next));
        pending.extend(children.into_iter().rev());
    }
    found
}

pub fn last_child(node: Node<'_>) -> Option<Node<'_>> {
    named_children(node).pop()
}

/// What follows the first `token` among the children of `node`.
pub fn child_after<'t>(node: Node<'t>, token: &str) -> Option<Node<'t>> {
    node.children().skip_while(|child| child.kind() != token).skip(1).find(|child| !child.is_extra())
}
