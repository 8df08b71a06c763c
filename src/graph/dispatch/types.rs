//! Scores how well an argument matches a parameter, by the types that are visible in the source code.

use std::rc::Rc;

use super::Dispatch;
use crate::extract::facts::{Expression, ExpressionId, Kind, MAX_LISTED};
use crate::graph::resolver::{Ancestor, LookupKind, Shape, Value};
use crate::graph::symbols::Node;
use crate::index::FileId;

/// Built-in types that a value of another kind is never passed for, in lower case.
const KINDS: [&[&str]; 3] = [
    &["string"],
    &["bool", "boolean"],
    &["byte", "double", "float", "int", "integer", "long", "short", "uint", "uint8", "ulong"],
];

/// A parameter or an argument.
#[derive(Clone, PartialEq)]
pub struct Slot<'v> {
    pub label: Option<&'v str>,
    /// Unknown unless it can be of only one type.
    pub value: Value,
    pub type_name: Option<Rc<str>>,
    pub is_guess: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TypeMatch {
    Wrong,
    Open,
    /// The parameter's type is an ancestor of the argument's. A nearer one has a higher number.
    Inherited(usize),
    Same,
}

impl<'v> Dispatch<'v> {
    pub fn slots(&self, file: FileId, list: ExpressionId) -> Vec<Slot<'v>> {
        let facts = self.symbols.facts(file);
        let slot = |item| {
            let inner =
                if let Expression::Labelled(_, inner) = facts.expression(item) { inner } else { item };
            let values = self.resolver.resolve_aliases(
                &self.resolver.evaluate(file, inner, LookupKind::Qualifier),
                LookupKind::Qualifier,
            );
            let values = values.filter(|value| !matches!(value, Value::Holder(Shape::Receiver, _)));
            let value = values
                .iter()
                .next()
                .filter(|_| values.iter().nth(1).is_none() && !values.wrapped)
                .unwrap_or(Value::Unknown);
            // A container has its name only where that is written explicitly.
            let spelled = match facts.expression(inner) {
                Expression::Applied(of, _) => Some(facts.key_name(of).unwrap_or("[]").into()),
                _ => None,
            };
            Slot {
                label: facts.label(item),
                value,
                type_name: self.resolver.type_name(value).or(spelled),
                is_guess: values.guessed,
            }
        };
        facts.listed(list).map(slot).collect()
    }

    pub(super) fn fit(&self, argument: &Slot<'_>, parameter: &Slot<'_>) -> TypeMatch {
        let is_plain = |slot: &Slot<'_>| kind_of(slot).is_some();
        let is_wrong = match (argument.value, parameter.value) {
            _ if argument.type_name.is_some() && argument.type_name == parameter.type_name => {
                return TypeMatch::Same;
            }
            (Value::Holder(Shape::Function, _), Value::Holder(Shape::Function, _)) => return TypeMatch::Same,
            // A function or a constructor that is passed by its name.
            (Value::Node(Node::Symbol(named)), Value::Holder(Shape::Function, signature)) => {
                let (arity, count) =
                    (self.symbols.definition(named).arity, self.resolver.all_arguments(signature).len() - 1);
                let is_free = self.symbols.kind(named) != Kind::Method;
                is_free
                    && (usize::from(arity.most) < count
                        || count + 1 < MAX_LISTED && usize::from(arity.least) > count)
            }
            (_, Value::Instance(base, _)) if self.symbols.kind(base) == Kind::Type => false,
            (Value::Instance(of, _), Value::Instance(base, _)) => {
                let position =
                    self.resolver.ancestors(of).iter().position(|&one| one == Ancestor::Known(base));
                return position
                    .map_or(TypeMatch::Wrong, |position| TypeMatch::Inherited(usize::MAX - position));
            }
            (Value::Named(_) | Value::Holder(..), Value::Instance(base, _)) => {
                let is_open = matches!(argument.value, Value::Holder(Shape::Function, _))
                    || self.symbols.namespaces(base.file).is_some_and(|rules| rules.has_extensions);
                !(is_open && self.symbols.kind(base).is_interface())
            }
            (Value::Named(_), Value::Named(_)) => {
                is_plain(argument) && is_plain(parameter) && kind_of(argument) != kind_of(parameter)
            }
            (Value::Instance(..) | Value::Holder(..), Value::Named(_)) => is_plain(parameter),
            (Value::Named(_), Value::Holder(..)) => is_plain(argument),
            (Value::Holder(Shape::Function, _), Value::Holder(Shape::Map, _))
            | (Value::Holder(Shape::Sequence | Shape::Map, _), Value::Holder(Shape::Function, _)) => true,
            _ => false,
        };
        if is_wrong { TypeMatch::Wrong } else { TypeMatch::Open }
    }
}

impl Slot<'_> {
    /// With the same arguments, if it is a container.
    pub(super) fn has_whole_type_of(&self, other: &Self) -> bool {
        self.has_type_of(other) && (self.value == other.value || !matches!(self.value, Value::Holder(..)))
    }

    pub(super) fn has_type_of(&self, other: &Self) -> bool {
        let are_functions =
            [self, other].iter().all(|slot| matches!(slot.value, Value::Holder(Shape::Function, _)));
        self.type_name == other.type_name
            && (self.type_name.is_some() || self.value == other.value || are_functions)
    }
}

pub(super) fn kind_of(slot: &Slot<'_>) -> Option<usize> {
    let name = slot.type_name.as_ref().filter(|_| matches!(slot.value, Value::Named(_)))?;
    KINDS.iter().position(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}
