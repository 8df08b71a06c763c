//! What a call gives, and what it passes to a function among its arguments.

use super::Resolver;
use super::values::{Arguments, Shape, Value, Values, Want};
use crate::extract::facts::{Expression, ExpressionId, Kind, Traits};
use crate::extract::semantics::{Containers, DEREFERENCE, INDEX};
use crate::graph::symbols::Symbol;
use crate::index::FileId;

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
                    && self.evaluate(file, callee, Want::Callable).symbols().next().is_none() =>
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
            let passes = shape == Shape::Sequence && position == 0 && rules.pass_element.contains(&name);
            let signature = vec![Value::Unknown.into(), self.argument(arguments, 0), Value::Unknown.into()];
            let function = passes.then(|| Value::Holder(Shape::Function, self.arguments(signature)));
            function.into_iter().collect()
        };
        // What is no function cannot be the type of one, so it is left out. The last parameter may take the rest.
        let parameter = |value: Value| {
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
            Some(name) => self.type_member(of, false, name, Want::Callable),
            None => Values::default(),
        }
    }

    /// The methods that run when an object is called. Empty for any other value.
    pub fn call_methods(&self, object: Value) -> Values {
        let Value::Instance(of, _) = object else { return Values::default() };
        let name = self.symbols.semantics(of.file).and_then(|rules| rules.call_method);
        name.map(|name| self.type_member(of, false, name, Want::Callable)).unwrap_or_default()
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
            let meant = self.settle(&self.main_export(called, Want::Callable), Want::Callable);
            let found = self
                .bounded(meant)
                .flat_map(|value| self.call_methods(value).or_else(|| value.into()))
                .flat_map(&step);
            // What a function value says has been put in terms of this code already.
            arguments.map_or(found.clone(), |arguments| self.substitute(&found, arguments))
        };
        let callee = self.chosen(file, callee);
        let Expression::Member(object, name) = facts.expression(callee) else {
            return self
                .evaluate(file, callee, Want::Callable)
                .flat_map(|called| apply(Value::Unknown, called));
        };
        let name = facts.text(name);
        self.receivers(file, object, name).flat_map(|receiver| {
            match (receiver, self.symbols.semantics(file)) {
                (Value::Holder(shape @ (Shape::Sequence | Shape::Map), arguments), Some(rules)) => {
                    of_container(rules.containers, shape, arguments, name)
                }
                _ if name == DEREFERENCE => self.pointed_to(receiver).or_else(|| receiver.into()),
                _ => self
                    .member_in(file, receiver, name, Want::Callable)
                    .flat_map(|called| apply(receiver, called)),
            }
        })
    }

    fn result_of(&self, file: FileId, callee: ExpressionId, value: Value) -> Values {
        let Some(symbol) = value.symbol() else {
            let name = self.symbols.facts(file).key_name(callee).filter(|_| value == Value::Outside);
            if name
                .zip(self.symbols.semantics(file))
                .is_some_and(|(name, rules)| (rules.makes_outside_value)(name))
            {
                return Value::OutsideInstance.into();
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
        let result = self.evaluate(symbol.file, definition.value, Want::Qualifier).or_unknown();
        let hands_out = definition.traits.has(Traits::FIXTURE) && definition.traits.has(Traits::YIELDS);
        if hands_out { result.flat_map(|generator| self.element(generator)) } else { result }
    }

    fn parameter_lists(&self, called: Value) -> Vec<Vec<Values>> {
        let own = |function: Symbol| self.listed(function.file, self.symbols.definition(function).parameters);
        match called.symbol() {
            Some(class) if self.symbols.kind(class).is_type() => {
                self.constructors(class).symbols().map(own).collect()
            }
            Some(function) => vec![own(function)],
            None => {
                self.signatures(called).map(|signature| self.all_arguments(signature)[1..].to_vec()).collect()
            }
        }
    }

    /// Of a function's type, or of an interface that can be called.
    fn signatures(&self, value: Value) -> impl Iterator<Item = Arguments> {
        let functions = match value {
            Value::Instance(of, arguments) if self.symbols.kind(of).is_interface() => self.substitute(
                &self.evaluate(of.file, self.symbols.definition(of).value, Want::Qualifier),
                arguments,
            ),
            _ => value.into(),
        };
        let signature =
            |value| if let Value::Holder(Shape::Function, all) = value { Some(all) } else { None };
        functions.iter().filter_map(signature).collect::<Vec<_>>().into_iter()
    }
}
