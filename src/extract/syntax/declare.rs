//! Records definitions and declarations. The queries get here through [`super::rules`], and a language's own functions
//! directly.

use std::ops::Range;

use super::draft::{
    Declaration, Declares, Draft, DraftDefinition, DraftInheritance, MAX_DEPTH, field, named_children,
};
use super::raw_expr::{MAX_LISTED, RawExpr, RawExprId};
use super::tree::Node;
use crate::extract::facts::{Arity, DefinitionFlags, Kind, LookupOrder};
use crate::extract::syntax::{Pattern, Slot};

/// How many of a file's latest definitions are compared with a field.
const MAX_METHODS: usize = 2000;

impl<'s> Draft<'s> {
    /// `None` if the name already has a meaning.
    pub fn define(
        &mut self,
        kind: Kind,
        name: Node<'s>,
        whole: Node<'s>,
    ) -> Option<&mut DraftDefinition<'s>> {
        let text = Some(self.unquoted(name)).filter(|text| !text.is_empty())?;
        self.claim(name.start_byte()).then(|| self.define_as(kind, text, whole.byte_range()))
    }

    pub fn define_as(&mut self, kind: Kind, name: &'s str, range: Range<usize>) -> &mut DraftDefinition<'s> {
        self.definitions.push(DraftDefinition::new(name, kind, range));
        self.definitions.last_mut().expect("it was just added")
    }

    /// A function, given its name, its `parameters` and `body`, and a value of its result.
    pub fn define_function(
        &mut self,
        name: &'s str,
        whole: Node<'s>,
        [parameters, body]: [Option<Node<'s>>; 2],
        result: RawExprId,
    ) -> &mut DraftDefinition<'s> {
        let signature = parameters.map_or((Arity::ANY, RawExprId::UNKNOWN), |list| self.signature(list));
        let definition = self.define_as(Kind::Function, name, whole.byte_range());
        (definition.signature, definition.value) = (signature, result);
        definition.body = body.map(|body| body.start_byte());
        definition
    }

    /// A class without a name of its own. It is named by `word` and its first supertype.
    pub fn define_anonymous(&mut self, word: &str, supertypes: &[RawExprId], body: Node<'s>) {
        let named = |of: &RawExprId| Some((*of, self.last_name(*of)?.0));
        let (named, at) = (supertypes.iter().filter_map(named).collect::<Vec<_>>(), body.start_byte());
        let name = self.synthetic_name(&format!("{word}({})", named.first().map_or("", |(_, name)| name)));
        self.define_as(Kind::Class, name, body.byte_range());
        let clause = |(supertype, written)| DraftInheritance {
            place: LookupOrder::Above,
            implements: false,
            supertype,
            written,
            at,
        };
        self.inheritance.extend(named.into_iter().map(clause));
    }

    /// How many arguments a list of parameters takes, and their types if any could be a function's.
    pub fn signature(&mut self, list: Node<'s>) -> (Arity, RawExprId) {
        let read = self.syntax.parameter;
        let all: Vec<_> =
            named_children(list).into_iter().filter_map(|parameter| read(self, parameter)).collect();
        let count =
            |wanted: &[Slot]| all.iter().filter(|(slot, _)| wanted.contains(slot)).count().min(200) as u8;
        let most = if count(&[Slot::Rest]) > 0 { u8::MAX } else { count(&[Slot::Required, Slot::Optional]) };
        let types: Vec<RawExprId> = all.iter().map(|(_, of)| *of).collect();
        let is_telling = types.iter().any(|of| ![RawExprId::UNKNOWN, RawExprId::LITERAL].contains(of));
        (
            Arity { least: count(&[Slot::Required]), most },
            if is_telling { self.list(&types) } else { RawExprId::UNKNOWN },
        )
    }

    /// Declares the names of `pattern`, whose whole has `value`. They are visible from `given.visible_from`.
    pub fn declare(
        &mut self,
        declares: Declares,
        pattern: Node<'s>,
        statement: Range<usize>,
        given: DeclaredValue,
    ) {
        let names = match declares {
            Declares::Field => vec![(pattern, given.value)],
            _ => self.pattern_values(pattern, given.value),
        };
        for (name, value) in names {
            let is_method = |last: &DraftDefinition<'_>| last.kind == Kind::Method && last.range == statement;
            // A field that is set to a function where it is declared has become a method.
            if declares == Declares::Field
                && self.is_handled(name.start_byte())
                && self.definitions.iter().rev().take(MAX_METHODS).any(is_method)
            {
                continue;
            }
            // A field may be named by what is also a parameter or an embedded type, so it claims nothing.
            if declares == Declares::Field || self.claim(name.start_byte()) {
                self.declarations.push(Declaration {
                    declares,
                    name: self.unquoted(name),
                    at: name.start_byte(),
                    range: statement.clone(),
                    visible_from: given.visible_from.max(pattern.end_byte()),
                    value,
                    typed: given.is_typed && value != RawExprId::UNKNOWN,
                });
            }
        }
    }

    /// Gives the parameters of a function that is written in place the types that `expected` has for them.
    pub fn declare_passed(&mut self, expected: RawExprId, parameters: &[Node<'s>]) {
        let is_untyped = |(_, parameter): &(u32, &Node<'s>)| field(**parameter, "type").is_none();
        for (position, &parameter) in
            (0..).zip(parameters).filter(is_untyped).filter(|_| expected != RawExprId::UNKNOWN)
        {
            let value = self.add(RawExpr::Parameter(expected, position));
            self.declare(Declares::Parameter, parameter, parameter.byte_range(), DeclaredValue::value(value));
        }
    }

    /// The same for a block that lists its `parameters`, or else calls the first `implicit`.
    pub fn declare_block(
        &mut self,
        expected: RawExprId,
        block: Node<'s>,
        parameters: Option<Node<'s>>,
        implicit: &'s str,
    ) {
        let Some(mut parameters) = parameters.map(named_children) else {
            let first = self.add(RawExpr::Parameter(expected, 0));
            return self.imply_variable(implicit, block.start_byte(), first);
        };
        parameters.truncate(parameters.iter().take_while(|one| one.named_child_count() == 1).count());
        self.declare_passed(expected, &parameters);
    }

    /// Lets the enclosing type implement a supertype that no pattern has taken for its base class.
    pub fn implement_if_unclaimed(&mut self, node: Node<'s>) {
        let of = self.type_of(node);
        if self.last_name(of).is_some_and(|(_, at)| !self.is_handled(at)) {
            self.inherit(node, true);
        }
    }

    /// Gives the enclosing type a supertype.
    pub fn inherit(&mut self, node: Node<'s>, implements: bool) -> RawExprId {
        let (supertype, written) = self.named_type(node);
        self.inheritance.push(DraftInheritance {
            place: LookupOrder::Above,
            implements,
            supertype,
            written,
            at: node.start_byte(),
        });
        supertype
    }

    /// Gives the enclosing type the methods of a module.
    pub fn mix_in(&mut self, node: Node<'s>, place: LookupOrder) {
        self.inherit(node, false);
        self.inheritance.last_mut().into_iter().for_each(|clause| clause.place = place);
    }

    /// The type that `node` spells, and its name. A type without one, such as a tuple, is named by its text.
    /// Extending a type says more than mentioning it, so the name is claimed.
    pub fn named_type(&mut self, node: Node<'s>) -> (RawExprId, &'s str) {
        let term = self.type_of(node);
        let Some((name, at)) = self.last_name(term) else { return (term, self.text(node)) };
        self.claim(at);
        (term, name)
    }

    /// The nodes of the names that a pattern binds.
    pub fn pattern_names(&mut self, pattern: Node<'s>) -> Vec<Node<'s>> {
        self.pattern_values(pattern, RawExprId::UNKNOWN).into_iter().map(|(name, _)| name).collect()
    }

    fn pattern_values(&mut self, pattern: Node<'s>, value: RawExprId) -> Vec<(Node<'s>, RawExprId)> {
        let (mut names, mut pending) = (Vec::new(), vec![(pattern, value, 0)]);
        while let Some((node, value, depth)) = pending.pop() {
            let left_out = match (self.syntax.pattern)(node, self.text(node)) {
                Pattern::Name => {
                    names.push((node, value));
                    continue;
                }
                Pattern::Children if depth < MAX_DEPTH => None,
                Pattern::Except(name) if depth < MAX_DEPTH => field(node, name),
                _ => continue,
            };
            let (mut children, mut commas) = (Vec::new(), 0);
            for child in node.children() {
                commas += usize::from(child.kind() == ",");
                if child.is_named() && !child.is_extra() && Some(child) != left_out {
                    children.push((commas, child));
                }
            }
            for (position, child) in children.into_iter().rev() {
                let part = (self.syntax.part)(self, Part { whole: node, node: child, position }, value);
                pending.push((child, part, depth + 1));
            }
        }
        names
    }
}

/// What a declaration says about its pattern.
#[derive(Clone, Copy)]
pub struct DeclaredValue {
    pub value: RawExprId,
    pub is_typed: bool,
    /// With shadowing, up to here the names keep their older meaning.
    pub visible_from: usize,
}

impl DeclaredValue {
    pub fn value(value: RawExprId) -> Self {
        Self { value, is_typed: false, visible_from: 0 }
    }

    pub fn typed(value: RawExprId) -> Self {
        Self { is_typed: true, ..Self::value(value) }
    }
}

/// One child of a pattern.
#[derive(Clone, Copy)]
pub struct Part<'s> {
    pub whole: Node<'s>,
    pub node: Node<'s>,
    /// The number of commas before it, since a hole or a wildcard takes a place without being a named node.
    pub position: usize,
}

impl Part<'_> {
    /// Whether something that takes any number of items, written `rest`, comes before it or is it. Past the items that
    /// a list keeps, that is not looked for.
    pub fn follows(&self, draft: &Draft<'_>, rest: &str) -> bool {
        self.position >= MAX_LISTED
            || draft.slice(self.whole.start_byte()..self.node.end_byte()).contains(rest)
    }
}

impl<'s> DraftDefinition<'s> {
    pub(super) fn new(name: &'s str, kind: Kind, range: Range<usize>) -> Self {
        let (unknown, traits) = (RawExprId::UNKNOWN, DefinitionFlags::NONE);
        Self {
            name,
            kind,
            range,
            body: None,
            owner: None,
            value: unknown,
            signature: (Arity::ANY, unknown),
            traits,
        }
    }
}
