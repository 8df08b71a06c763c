//! Type arguments: what a container holds, and what a generic type's members are for one use of it.

use super::Resolver;
use super::values::{Arguments, LookupKind, Shape, Value, Values};
use crate::graph::symbols::Symbol;
use std::rc::Rc;

use crate::extract::facts::{ExpressionId, Kind};
use crate::extract::semantics::Overloads;
use crate::index::FileId;

/// Arguments of arguments are followed this far.
const MAX_NESTING: usize = 5;

impl Resolver<'_> {
    /// The values of a list of expressions.
    pub(super) fn listed(&self, file: FileId, list: ExpressionId) -> Vec<Values> {
        let items = self.symbols.facts(file).listed(list);
        items.map(|item| self.evaluate(file, item, LookupKind::Qualifier).or_unknown()).collect()
    }

    pub(super) fn arguments(&self, values: Vec<Values>) -> Arguments {
        if values.is_empty() { Arguments::NONE } else { Arguments(self.lists.number(values.into()) + 1) }
    }

    pub(super) fn argument(&self, arguments: Arguments, position: usize) -> Values {
        self.all_arguments(arguments).get(position).cloned().unwrap_or_default().or_unknown()
    }

    pub fn all_arguments(&self, arguments: Arguments) -> Rc<[Values]> {
        arguments.0.checked_sub(1).map(|number| self.lists.get(number)).unwrap_or_default()
    }

    /// A value of each type that `of` names.
    pub(super) fn instances(&self, file: FileId, of: ExpressionId, arguments: Arguments) -> Values {
        let name = self.symbols.facts(file).key_name(of).unwrap_or_default();
        let instance = |value: Value, arguments: Arguments| match value {
            Value::Node(_) => {
                match value
                    .symbol()
                    .filter(|&of| self.symbols.kind(of).is_type() && !self.is_opaque_alias(of))
                {
                    Some(of) => Value::Instance(of, arguments),
                    None => Value::Unknown,
                }
            }
            Value::Outside
                if self.symbols.semantics(file).is_some_and(|rules| (rules.is_open_type)(name)) =>
            {
                Value::Unknown
            }
            Value::Outside | Value::OutsideInstance if arguments == Arguments::NONE => {
                self.outside(file, name)
            }
            Value::Outside | Value::OutsideInstance => {
                let is_map = self.symbols.semantics(file).is_some_and(|rules| (rules.is_map)(name));
                Value::Holder(if is_map { Shape::Map } else { Shape::Sequence }, arguments)
            }
            Value::Instance(..) | Value::Holder(..) | Value::Variable(..) | Value::Named(_) => value,
            _ => Value::Unknown,
        };
        let named = self
            .evaluate(file, of, LookupKind::Type)
            .flat_map(|value| self.main_export(value, LookupKind::Type));
        named.flat_map(|value| match value.symbol().filter(|&alias| self.stands_for_another(alias)) {
            Some(_) => {
                let meant = self.resolve_aliases(&value.into(), LookupKind::Type);
                let unnamed = |value| {
                    if value == Value::Outside {
                        Value::OutsideInstance
                    } else {
                        instance(value, Arguments::NONE)
                    }
                };
                let instances = meant.flat_map(|value| unnamed(value).into());
                self.substitute(&instances.wrapped_if(meant.wrapped), arguments)
            }
            None => instance(value, arguments).into(),
        })
    }

    /// A value of the outside type of this name.
    pub(super) fn outside(&self, file: FileId, name: &str) -> Value {
        let has_overloads =
            self.symbols.namespaces(file).is_some_and(|rules| rules.overloads != Overloads::None);
        if has_overloads && !name.is_empty() {
            Value::Named(self.spaces.number(name.into()))
        } else {
            Value::OutsideInstance
        }
    }

    /// That of a value's type, if it is known.
    pub fn type_name(&self, value: Value) -> Option<Rc<str>> {
        match value {
            Value::Instance(of, _) => Some(self.symbols.name(of).into()),
            Value::Named(number) => Some(self.spaces.get(number)),
            _ => None,
        }
    }

    /// Puts `arguments` in the place of type parameters. One that has none becomes its bound.
    pub(super) fn substitute(&self, values: &Values, arguments: Arguments) -> Values {
        self.substitute_within(values, arguments, MAX_NESTING)
    }

    /// What it is inside the generic code itself.
    pub fn bounded(&self, values: Values) -> Values {
        if !values.iter().any(|value| matches!(value, Value::Variable(..))) {
            return values;
        }
        let bound = |value| match value {
            Value::Variable(_, bound) => self.argument(bound, 0),
            other => other.into(),
        };
        let is_variable = |value| matches!(value, Value::Variable(..));
        values.flat_map(bound).filter(|value| !is_variable(value)).or_unknown().wrapped_if(values.wrapped)
    }

    /// What iterating over a value or unwrapping it gives.
    pub fn element(&self, of: Value) -> Values {
        match of {
            Value::Holder(Shape::Sequence, arguments) => self.argument(arguments, 0),
            _ => Value::Unknown.into(),
        }
    }

    /// The arguments that apply to `member` when it is reached through `receiver`. Those of a base are not followed.
    pub(super) fn arguments_for(&self, receiver: Value, member: Symbol) -> Arguments {
        match receiver {
            Value::Instance(of, arguments)
                if arguments != Arguments::NONE && self.owners(member).contains(&of) =>
            {
                arguments
            }
            _ => Arguments::NONE,
        }
    }

    fn substitute_within(&self, values: &Values, arguments: Arguments, depth: usize) -> Values {
        let is_generic = |value| match value {
            Value::Instance(_, inner) => inner != Arguments::NONE,
            _ => matches!(value, Value::Holder(..) | Value::Variable(..)),
        };
        if !values.iter().any(is_generic) {
            return values.clone();
        }
        let Some(depth) = depth.checked_sub(1) else { return Value::Unknown.into() };
        let inside = |inner: Arguments| {
            let all = self.all_arguments(inner);
            self.arguments(
                all.iter().map(|values| self.substitute_within(values, arguments, depth)).collect(),
            )
        };
        let step = |value| match value {
            Value::Instance(of, inner) => Value::Instance(of, inside(inner)).into(),
            Value::Holder(shape, inner) => Value::Holder(shape, inside(inner)).into(),
            Value::Variable(position, bound) => {
                let given = self.argument(arguments, position as usize);
                if given == Value::Unknown.into() { self.argument(inside(bound), 0) } else { given }
            }
            other => other.into(),
        };
        values.flat_map(step).wrapped_if(values.wrapped)
    }

    /// An associated type has no members of its own: it stands for whatever each implementation picks.
    fn is_opaque_alias(&self, symbol: Symbol) -> bool {
        self.symbols.kind(symbol) == Kind::Type
            && self
                .symbols
                .enclosing(symbol)
                .nth(1)
                .is_some_and(|outer| self.symbols.kind(outer).is_interface())
    }
}
