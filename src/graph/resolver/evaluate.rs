//! Evaluates an expression to its possible values: a definition, a module, or an instance of a type.

use super::Resolver;
use super::values::{Ancestor, Arguments, Shape, Value, Values, Want};
use crate::extract::facts::{Expression, ExpressionId, Kind, Scope, Traits};
use crate::extract::modules::Naming;
use crate::extract::semantics::{DEREFERENCE, Overloads};
use crate::graph::symbols::{Node, Symbol};
use crate::index::FileId;

/// The maximum number of nested pointers that are dereferenced.
const MAX_POINTERS: usize = 4;
/// Aliases of aliases are rare, and this bound ends a cycle of them.
const MAX_ALIASES: usize = 8;

impl Resolver<'_> {
    pub fn evaluate(&self, file: FileId, expression: ExpressionId, want: Want) -> Values {
        let values = self.values.get((file, expression, want), || self.evaluate_anew(file, expression, want));
        values.unwrap_or_else(|| Value::Unknown.into())
    }

    /// Which of its readings a name has in blocks that are run on objects. Any other expression stays as it is.
    pub fn chosen(&self, file: FileId, mut expression: ExpressionId) -> ExpressionId {
        let facts = self.symbols.facts(file);
        while let Expression::Implied(member, outer) = facts.expression(expression) {
            let Expression::Member(object, name) = facts.expression(member) else { break };
            let has_it = |receiver: Value| {
                let own =
                    receiver.type_symbol().map(|of| self.type_member(of, false, facts.text(name), Want::Any));
                !self
                    .with_extensions(file, receiver, facts.text(name), Want::Any, own.unwrap_or_default())
                    .is_empty()
            };
            expression = if self.receivers(file, object, facts.text(name)).iter().any(has_it) {
                member
            } else {
                outer
            };
        }
        expression
    }

    /// Replaces variables, properties and type aliases by what they stand for.
    pub fn settle(&self, values: &Values, want: Want) -> Values {
        let mut settled = values.clone();
        for _ in 0..=MAX_ALIASES {
            let stands_for = |value: Value| value.symbol().filter(|&symbol| self.stands_for_another(symbol));
            if settled.iter().all(|value| stands_for(value).is_none()) {
                return settled;
            }
            settled = settled.flat_map(|value| match stands_for(value) {
                Some(symbol) => {
                    self.evaluate(symbol.file, self.symbols.definition(symbol).value, want).or_unknown()
                }
                None => value.into(),
            });
        }
        Value::Unknown.into()
    }

    /// The types or functions that an expression finally names.
    pub fn denoted(&self, file: FileId, expression: ExpressionId, want: Want) -> Values {
        let values = self.evaluate(file, expression, want);
        self.settle(&values.flat_map(|value| self.main_export(value, want)), want)
    }

    /// The member `name` of a value. Empty if the value is known and has no such member.
    pub fn member(&self, of: Value, name: &str, want: Want) -> Values {
        match of {
            Value::Node(Node::Symbol(symbol)) if self.symbols.kind(symbol) != Kind::Module => {
                let found = self
                    .extended_member(symbol, name, want)
                    .or_else(|| self.type_member(symbol, false, name, want));
                self.of_side(self.substitute(&found, Arguments::NONE), true)
            }
            Value::Node(module) => self.exported(module, name, want),
            Value::Instance(of, arguments) => {
                let is_own = arguments != Arguments::NONE && self.has_field(of, name);
                let found = self.instance_member(of, name, want);
                self.of_side(self.substitute(&found, if is_own { arguments } else { Arguments::NONE }), false)
            }
            Value::Super(of) => self.type_member(of, true, name, want).or_else(|| {
                self.ancestors(of).contains(&Ancestor::Opaque).then_some(Value::Outside).into_iter().collect()
            }),
            Value::Holder(Shape::Tuple, parts) if let Ok(position) = name.parse() => {
                self.argument(parts, position)
            }
            Value::Outside => Value::Outside.into(),
            _ if of.is_outside() && want == Want::Callable => Value::Outside.into(),
            // An outside object's field may well hold one of this repository's.
            _ => Value::Unknown.into(),
        }
    }

    /// Like [`Self::member`], with what only code in `file` can see. Never empty.
    pub fn member_in(&self, file: FileId, of: Value, name: &str, want: Want) -> Values {
        if let Value::Space(space) = of {
            return self
                .in_space(file, &self.spaces.get(space), name, want)
                .or_else(|| Value::Outside.into());
        }
        let found = self.member(of, name, want).or_else(|| match of {
            Value::Instance(of, _) if want == Want::Callable => self.through_blanket(file, of, name),
            // A namespace may have the name of a type.
            Value::Node(Node::Symbol(of)) if self.symbols.namespaces(of.file).is_some() => {
                self.in_space(file, &self.symbols.full_name(of), name, want)
            }
            _ => Values::default(),
        });
        self.with_extensions(file, of, name, want, found).or_unknown()
    }

    /// What the left side of `.name` can be.
    pub fn receivers(&self, file: FileId, object: ExpressionId, name: &str) -> Values {
        let objects = self.evaluate(file, object, Want::Qualifier);
        let Some(rules) = self.symbols.semantics(file) else { return objects };
        let is_wrappers = rules.wrapper_methods.contains(&name);
        if is_wrappers && (objects.wrapped || objects.iter().any(|value| self.holds_wrapped(value))) {
            return Value::Unknown.into();
        }
        let mut receivers = self.bounded(objects.flat_map(|value| match value.symbol() {
            // An object literal's members belong to the variable itself.
            Some(variable)
                if self.symbols.kind(variable).is_variable() && self.has_member(variable, name) =>
            {
                value.into()
            }
            _ => self.settle(&value.into(), Want::Qualifier),
        }));
        for _ in (0..MAX_POINTERS)
            .filter(|_| rules.pointer_target.is_some() && !is_wrappers && name != DEREFERENCE)
        {
            let lacks = |value| matches!(value, Value::Instance(of, _) if self.type_member(of, false, name, Want::Any).is_empty());
            let target =
                |value| Some(value).filter(|&value| lacks(value)).map(|value| self.pointed_to(value));
            let inner =
                receivers.flat_map(|value| target(value).unwrap_or_default().or_else(|| value.into()));
            if inner == std::mem::replace(&mut receivers, inner.clone()) {
                break;
            }
        }
        receivers
    }

    /// What a pointer type of the repository's own leads to. Empty for any other value.
    pub(super) fn pointed_to(&self, pointer: Value) -> Values {
        let Value::Instance(of, arguments) = pointer else { return Values::default() };
        let targets = self
            .symbols
            .semantics(of.file)
            .and_then(|rules| rules.pointer_target)
            .map(|name| self.own_members(of, name));
        let target = |alias: Symbol| {
            let named = self.settle(&Value::of(alias).into(), Want::Type);
            let instance = |value: Value| match value.symbol() {
                Some(of) if of != alias => Value::instance(of),
                Some(_) => Value::Unknown,
                None if value == Value::Outside => Value::OutsideInstance,
                None => value,
            };
            self.bounded(self.substitute(&named.flat_map(|value| instance(value).into()), arguments))
        };
        targets.into_iter().flatten().map(target).collect()
    }

    /// Keeps the values that suit `want` best.
    pub(super) fn best_fit(&self, values: Values, want: Want) -> Values {
        let fit = |value: Value| match (value, want) {
            (Value::Node(Node::Symbol(symbol)), _) => match self.symbols.kind(symbol) {
                // Where a macro is called as a function is, it is one.
                Kind::Macro if self.symbols.namespaces(symbol.file).is_some() => {
                    symbol_fit(Kind::Function, want)
                }
                kind => symbol_fit(kind, want),
            },
            (Value::Node(_), Want::Macro) => 0,
            (Value::Node(_), Want::Qualifier) => 3,
            (Value::Node(_), _) => 1,
            _ => 3,
        };
        let best = values.iter().map(fit).max().unwrap_or(0).max(1);
        values.filter(|value| fit(value) == best).prefer(|value| !self.is_dormant(value))
    }

    pub(super) fn stands_for_another(&self, symbol: Symbol) -> bool {
        let definition = self.symbols.definition(symbol);
        definition.kind.is_variable()
            || definition.kind == Kind::Property
            || (definition.kind == Kind::Type && definition.value != ExpressionId::UNKNOWN)
    }

    pub fn is_dormant(&self, value: Value) -> bool {
        value.symbol().is_some_and(|symbol| self.symbols.definition(symbol).traits.has(Traits::DORMANT))
    }

    fn evaluate_anew(&self, file: FileId, expression: ExpressionId, want: Want) -> Values {
        let facts = self.symbols.facts(file);
        let held = |of| self.bounded(self.settle(&self.evaluate(file, of, Want::Qualifier), Want::Qualifier));
        let holder = |shape, values| Value::Holder(shape, self.arguments(values)).into();
        match facts.expression(expression) {
            Expression::Unknown
            | Expression::Nothing
            | Expression::Local(_)
            | Expression::List(..)
            | Expression::Url(_) => Value::Unknown.into(),
            Expression::File(written) => self.files_named(file, facts.text(written)),
            Expression::Registered(name) => {
                self.registered(file, facts.text(name), want).or_else(|| Value::Outside.into())
            }
            Expression::Literally(definition) => Value::instance(Symbol { file, definition }).into(),
            Expression::Implied(..) => self.evaluate(file, self.chosen(file, expression), want),
            Expression::RunsOn(of) => holder(Shape::Receiver, vec![self.evaluate(file, of, Want::Qualifier)]),
            Expression::Receiver(function) => held(function).flat_map(|value| match value {
                Value::Holder(Shape::Receiver, object) => self.argument(object, 0),
                _ => Values::default(),
            }),
            Expression::Host => self.hosts(file).or_unknown(),
            Expression::Literal => Value::OutsideInstance.into(),
            Expression::BuiltIn(name) => self.outside(file, facts.text(name)).into(),
            Expression::Labelled(_, inner) => self.evaluate(file, inner, want),
            Expression::Name(name, scope) if self.symbols.namespaces(file).is_some() => {
                self.visible_within(file, scope, name, want)
            }
            Expression::Name(name, scope) => {
                self.visible(Node::of_scope(file, scope), facts.text(name), want)
            }
            Expression::Fixture(name, scope) => self.fixture(file, scope, facts.text(name)).or_unknown(),
            Expression::Root => self.space("").into(),
            Expression::Definition(definition) => {
                Value::of(self.first_part(Symbol { file, definition })).into()
            }
            Expression::Import(specifier, scope) => {
                let own = Values::from_iter(self.imported(file, scope, specifier).map(Value::Node));
                own.or_else(|| self.published(file, facts.text(specifier), Naming::Specifier))
                    .or_else(|| Value::Outside.into())
            }
            Expression::Here(scope) => Value::Node(Node::of_scope(file, scope)).into(),
            Expression::Member(object, name) => {
                let name = facts.text(name);
                self.receivers(file, object, name)
                    .flat_map(|receiver| self.member_in(file, receiver, name, want))
            }
            Expression::Call(callee) => self.result_of_call(file, callee),
            Expression::Parameter(callee, position) => self.parameter_of(file, callee, position as usize),
            Expression::Instance(of) => self.instances(file, of, Arguments::NONE),
            Expression::TypeOf(of) => {
                held(of).flat_map(|value| value.type_symbol().map_or(Value::Unknown, Value::of).into())
            }
            Expression::Applied(of, list) => {
                self.instances(file, of, self.arguments(self.listed(file, list)))
            }
            Expression::Tuple(list) => holder(Shape::Tuple, self.listed(file, list)),
            Expression::Function(list) => holder(Shape::Function, self.listed(file, list)),
            Expression::Element(of) => held(of).flat_map(|value| self.element(value)),
            Expression::Nth(of, position) => held(of).flat_map(|value| match value {
                Value::Holder(Shape::Tuple, parts) => self.argument(parts, position as usize),
                _ => self.element(value),
            }),
            Expression::Super(of) => self.denoted(file, of, Want::Qualifier).flat_map(|value| match value {
                Value::Node(Node::Symbol(of)) | Value::Instance(of, _) if self.symbols.kind(of).is_type() => {
                    Value::Super(of).into()
                }
                Value::Node(module) => self.parent_module(module).map_or(Value::Unknown, Value::Node).into(),
                _ => Value::Unknown.into(),
            }),
            Expression::Wrapped(inner) => self.evaluate(file, inner, want).wrapped_if(true),
            Expression::Generic(bound, position) => {
                // An outside bound is often one of several, and says little about the methods called.
                let bound = self.evaluate(file, bound, Want::Qualifier).filter(|bound| !bound.is_outside());
                Value::Variable(position, self.arguments(vec![bound.or_unknown()])).into()
            }
            Expression::Either(one, other) => [one, other]
                .into_iter()
                .map(|option| self.evaluate(file, option, want).or_unknown())
                .collect(),
        }
    }

    /// A class and its instances may each have a method of one name.
    fn of_side(&self, members: Values, is_static: bool) -> Values {
        // Where types tell overloads apart, those of both sides are one set.
        let is_of_side = |symbol| {
            self.symbols.definition(symbol).traits.has(Traits::STATIC) == is_static
                || self.symbols.overloads(symbol) == Overloads::ByType
        };
        members.prefer(|value| value.symbol().is_none_or(is_of_side))
    }

    /// The same, for a name that is used without a receiver in `scope`.
    pub(super) fn of_own_side(&self, members: Values, file: FileId, scope: Scope) -> Values {
        let user = Node::of_scope(file, scope).symbol().map(|user| self.symbols.definition(user));
        self.of_side(members, user.is_none_or(|user| user.kind.is_type() || user.traits.has(Traits::STATIC)))
    }

    fn holds_wrapped(&self, value: Value) -> bool {
        let variable = value.symbol().filter(|&symbol| self.symbols.kind(symbol).is_variable());
        variable.is_some_and(|symbol| {
            self.evaluate(symbol.file, self.symbols.definition(symbol).value, Want::Qualifier).wrapped
        })
    }
}

/// 0 means that it cannot be meant. Among the rest, higher wins.
fn symbol_fit(kind: Kind, want: Want) -> u8 {
    let is_only_a_type = matches!(kind, Kind::Type | Kind::Interface);
    match want {
        Want::Macro => 3 * u8::from(kind == Kind::Macro),
        Want::Any if matches!(kind, Kind::Macro | Kind::Module) => 2,
        Want::Any => 3,
        _ if kind == Kind::Macro => 0,
        Want::Type if kind.is_type() => 3,
        Want::Callable if !is_only_a_type && kind != Kind::Module => 3,
        Want::Qualifier if is_only_a_type => 2,
        Want::Qualifier if !kind.is_function() => 3,
        _ => 1,
    }
}
