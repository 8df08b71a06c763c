//! Infers what a call returns, and what it passes to a function among its arguments.

use std::collections::BTreeSet;

use super::Resolver;
use super::values::{Arguments, LookupKind, Shape, Value, Values};
use crate::extract::facts::{DefinitionFlags, Expression, ExpressionId, Kind, Usage};
use crate::extract::semantics::{Containers, DEREFERENCE, INDEX, OPTIONAL_LABEL};
use crate::graph::symbols::Symbol;
use crate::index::FileId;

/// The position of a block that follows a call.
const LAST: usize = u32::MAX as usize;

impl Resolver<'_> {
    pub(super) fn result_of_call(&self, file: FileId, callee: ExpressionId) -> Values {
        let of_container = |rules: &Containers, shape, arguments, name: &str| {
            let all = self.all_arguments(arguments);
            let held = if shape == Shape::Map { all.last() } else { all.first() };
            match held.filter(|_| shape != Shape::Map || !rules.give_keys.contains(&name)) {
                Some(held) if [INDEX, DEREFERENCE].contains(&name) || rules.give_element.contains(&name) => {
                    held.clone()
                }
                Some(held) if rules.give_container.contains(&name) => {
                    Value::Holder(Shape::Sequence, self.arguments(vec![held.clone()])).into()
                }
                _ => Value::Unknown.into(),
            }
        };
        let result =
            self.through_call(file, callee, of_container, |value| self.result_of(file, callee, value));
        match self.symbols.facts(file).expression(callee) {
            Expression::Member(object, name)
                if result == Value::Unknown.into()
                    && self.evaluate(file, callee, LookupKind::Callable).symbols().next().is_none() =>
            {
                let name = self.symbols.facts(file).text(name);
                self.receivers(file, object, name)
                    .flat_map(|receiver| self.generated_result(file, receiver, name).or_unknown())
            }
            _ => result,
        }
    }

    /// The type of a parameter of what `callee` can be. A function that is written as an argument has that type, and
    /// so its own parameters are those of the type.
    pub(super) fn parameter_of(&self, file: FileId, callee: ExpressionId, position: usize) -> Values {
        let of_container = |rules: &Containers, shape, arguments, name: &str| {
            let passes = shape == Shape::Sequence
                && [0, LAST].contains(&position)
                && rules.pass_element.contains(&name);
            let signature = vec![Value::Unknown.into(), self.argument(arguments, 0), Value::Unknown.into()];
            let function = passes.then(|| Value::Holder(Shape::Function, self.arguments(signature)));
            function.into_iter().collect()
        };
        let (label, callee) = match self.symbols.facts(file).expression(callee) {
            Expression::Labelled(label, callee) => (Some(self.symbols.facts(file).text(label)), callee),
            _ => (None, callee),
        };
        // The last parameter may take the rest.
        let parameter = |value: Value| {
            if let Some(label) = label {
                return self
                    .functions_of(value)
                    .into_iter()
                    .map(|function| self.parameter_labelled(function, label))
                    .collect();
            }
            let lists = self.parameter_lists(value);
            lists.iter().filter_map(|all| all.get(position).or(all.last()).cloned()).collect()
        };
        self.through_call(file, callee, of_container, parameter).or_unknown()
    }

    /// The constructors that run when a type is called.
    pub fn constructors(&self, of: Symbol) -> Values {
        match self
            .symbols
            .semantics(of.file)
            .and_then(|rules| rules.constructor)
            .filter(|_| self.symbols.kind(of).is_type())
        {
            Some("") => self.own_members(of, self.symbols.name(of)).into_iter().map(Value::of).collect(),
            Some(name) => self.type_member(of, false, name, LookupKind::Callable),
            None => Values::default(),
        }
    }

    /// The methods that run when an object is called. Empty for any other value.
    pub fn call_methods(&self, object: Value) -> Values {
        let Value::Instance(of, _) = object else { return Values::default() };
        let name = self.symbols.semantics(of.file).and_then(|rules| rules.call_method);
        name.map(|name| self.type_member(of, false, name, LookupKind::Callable)).unwrap_or_default()
    }

    /// Applies `step` to each function that is called, for the type arguments of its receiver.
    fn through_call(
        &self,
        file: FileId,
        callee: ExpressionId,
        of_container: impl Fn(&Containers, Shape, Arguments, &str) -> Values,
        step: impl Fn(Value) -> Values,
    ) -> Values {
        let facts = self.symbols.facts(file);
        let apply = |receiver: Value, called: Value| {
            let arguments = called.symbol().map(|member| self.arguments_for(receiver, member));
            let meant =
                self.resolve_aliases(&self.main_export(called, LookupKind::Callable), LookupKind::Callable);
            let found = self
                .bounded(meant)
                .flat_map(|value| self.call_methods(value).or_else(|| value.into()))
                .flat_map(&step);
            // What a function value says has been put in terms of this code already.
            arguments.map_or(found.clone(), |arguments| self.substitute(&found, arguments))
        };
        let (written, callee) = (callee, self.chosen(file, callee));
        let called = |overloads: Values| self.as_called(file, written, overloads);
        let Expression::Member(object, name) = facts.expression(callee) else {
            return called(self.evaluate(file, callee, LookupKind::Callable))
                .flat_map(|one| apply(Value::Unknown, one));
        };
        let name = facts.text(name);
        self.receivers(file, object, name).flat_map(|receiver| {
            match (receiver, self.symbols.semantics(file)) {
                (Value::Holder(shape @ (Shape::Sequence | Shape::Map), arguments), Some(rules)) => {
                    of_container(rules.containers, shape, arguments, name)
                }
                _ if name == DEREFERENCE => self.pointed_to(receiver).or_else(|| receiver.into()),
                _ => called(self.member_in(file, receiver, name, LookupKind::Callable))
                    .flat_map(|one| apply(receiver, one)),
            }
        })
    }

    /// Of overloads, those that take as many arguments as some call of `callee` in the file has.
    fn as_called(&self, file: FileId, callee: ExpressionId, overloads: Values) -> Values {
        if overloads.symbols().nth(1).is_none() {
            return overloads;
        }
        let all = self.arities.get(file, || {
            let calls = self.symbols.facts(file).references.iter().filter(|one| one.usage == Usage::Call);
            BTreeSet::from_iter(calls.map(|call| (call.target, call.arguments))).into_iter().collect()
        });
        let own = || {
            all[all.partition_point(|&(other, _)| other < callee)..]
                .iter()
                .take_while(|(other, _)| *other == callee)
        };
        overloads.prefer(|one| {
            one.symbol().is_none_or(|one| own().any(|&(_, count)| self.symbols.takes(one, count)))
        })
    }

    fn result_of(&self, file: FileId, callee: ExpressionId, value: Value) -> Values {
        let Some(symbol) = value.symbol() else {
            let name = self.symbols.facts(file).key_name(callee).filter(|_| value == Value::Outside);
            if name
                .zip(self.symbols.semantics(file))
                .is_some_and(|(name, rules)| (rules.makes_outside_value)(name))
            {
                let is_type = name.filter(|name| name.starts_with(char::is_uppercase));
                return self.outside(file, is_type.unwrap_or_default()).into();
            }
            return self
                .signatures(value)
                .map(|signature| self.argument(signature, 0))
                .collect::<Values>()
                .or_unknown();
        };
        let definition = self.symbols.definition(symbol);
        let is_constructor_function = definition.kind == Kind::Function
            && definition.value == ExpressionId::UNKNOWN
            && self.symbols.name(symbol).starts_with(char::is_uppercase)
            && self.symbols.semantics(symbol.file).is_some_and(|rules| rules.explicit_exports);
        if definition.kind.is_type() || is_constructor_function {
            return Value::instance(symbol).into();
        }
        let result = self.evaluate(symbol.file, definition.value, LookupKind::Qualifier).or_unknown();
        let hands_out =
            definition.traits.has(DefinitionFlags::FIXTURE) && definition.traits.has(DefinitionFlags::YIELDS);
        if hands_out { result.flat_map(|generator| self.element(generator)) } else { result }
    }

    fn functions_of(&self, called: Value) -> Vec<Symbol> {
        match called.symbol() {
            Some(class) if self.symbols.kind(class).is_type() => self.constructors(class).symbols().collect(),
            function => Vec::from_iter(function),
        }
    }

    fn parameter_labelled(&self, function: Symbol, label: &str) -> Values {
        let facts = self.symbols.facts(function.file);
        let mut all = facts.listed(self.symbols.definition(function).parameters);
        let found = all
            .find(|&one| facts.label(one).is_some_and(|own| own.trim_end_matches(OPTIONAL_LABEL) == label));
        found.map(|one| self.evaluate(function.file, one, LookupKind::Qualifier)).unwrap_or_default()
    }

    fn parameter_lists(&self, called: Value) -> Vec<Vec<Values>> {
        let own = |function: Symbol| self.listed(function.file, self.symbols.definition(function).parameters);
        let of_types = self.signatures(called).map(|signature| self.all_arguments(signature)[1..].to_vec());
        self.functions_of(called).into_iter().map(own).chain(of_types).collect()
    }

    /// Of a function's type, or of an interface that can be called.
    fn signatures(&self, value: Value) -> impl Iterator<Item = Arguments> {
        let functions = match value {
            Value::Instance(of, arguments) if self.symbols.kind(of).is_interface() => self.substitute(
                &self.evaluate(of.file, self.symbols.definition(of).value, LookupKind::Qualifier),
                arguments,
            ),
            _ => value.into(),
        };
        let signature =
            |value| if let Value::Holder(Shape::Function, all) = value { Some(all) } else { None };
        functions.iter().filter_map(signature).collect::<Vec<_>>().into_iter()
    }
}
