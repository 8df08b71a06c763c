//! Evaluates an expression to its possible values: a definition, a module, or an instance of a type.

use super::Resolver;
use super::values::{Ancestor, Arguments, LookupKind, Shape, Value, Values};
use crate::extract::facts::{DefinitionFlags, Expression, ExpressionId, Kind, Scope};
use crate::extract::modules::Naming;
use crate::extract::semantics::{DEREFERENCE, Overloads};
use crate::graph::symbols::{Node, Symbol};
use crate::index::FileId;

/// The maximum number of nested pointers that are dereferenced.
const MAX_POINTERS: usize = 4;
/// Aliases of aliases are rare, and this bound ends a cycle of them.
const MAX_ALIASES: usize = 8;

impl Resolver<'_> {
    pub fn evaluate(&self, file: FileId, expression: ExpressionId, lookup: LookupKind) -> Values {
        let values =
            self.values.get((file, expression, lookup), || self.evaluate_uncached(file, expression, lookup));
        values.unwrap_or_else(|| Value::Unknown.into())
    }

    /// Which of its readings a name has in blocks that are run on objects. Any other expression stays as it is.
    pub fn chosen(&self, file: FileId, mut expression: ExpressionId) -> ExpressionId {
        let facts = self.symbols.facts(file);
        while let Expression::Implied(member, outer) = facts.expression(expression) {
            let Expression::Member(object, name) = facts.expression(member) else { break };
            let has_it = |receiver: Value| {
                let own = receiver
                    .type_symbol()
                    .map(|of| self.type_member(of, false, facts.text(name), LookupKind::Any));
                !self
                    .with_extensions(
                        file,
                        receiver,
                        facts.text(name),
                        LookupKind::Any,
                        own.unwrap_or_default(),
                    )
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
    pub fn resolve_aliases(&self, values: &Values, lookup: LookupKind) -> Values {
        let mut settled = values.clone();
        for _ in 0..=MAX_ALIASES {
            let stands_for = |value: Value| value.symbol().filter(|&symbol| self.stands_for_another(symbol));
            if settled.iter().all(|value| stands_for(value).is_none()) {
                return settled;
            }
            settled = settled.flat_map(|value| match stands_for(value) {
                Some(symbol) => {
                    self.evaluate(symbol.file, self.symbols.definition(symbol).value, lookup).or_unknown()
                }
                None => value.into(),
            });
        }
        Value::Unknown.into()
    }

    /// The types or functions that an expression finally names.
    pub fn resolve_definitions(&self, file: FileId, expression: ExpressionId, lookup: LookupKind) -> Values {
        let values = self.evaluate(file, expression, lookup);
        self.resolve_aliases(&values.flat_map(|value| self.main_export(value, lookup)), lookup)
    }

    /// The member `name` of a value. Empty if the value is known and has no such member.
    pub fn member(&self, of: Value, name: &str, lookup: LookupKind) -> Values {
        match of {
            Value::Node(Node::Symbol(symbol)) if self.symbols.kind(symbol) != Kind::Module => {
                let found = self
                    .extended_member(symbol, name, lookup)
                    .or_else(|| self.type_member(symbol, false, name, lookup));
                self.of_side(self.substitute(&found, Arguments::NONE), true)
            }
            Value::Node(module) => self.exported(module, name, lookup),
            Value::Instance(of, arguments) => {
                let is_own = arguments != Arguments::NONE && self.has_field(of, name);
                let found = self.instance_member(of, name, lookup);
                self.of_side(self.substitute(&found, if is_own { arguments } else { Arguments::NONE }), false)
            }
            Value::Super(of) => self.type_member(of, true, name, lookup).or_else(|| {
                self.ancestors(of).contains(&Ancestor::Opaque).then_some(Value::Outside).into_iter().collect()
            }),
            Value::Holder(Shape::Tuple, parts) if let Ok(position) = name.parse() => {
                self.argument(parts, position)
            }
            Value::Outside => Value::Outside.into(),
            _ if of.is_external() && lookup == LookupKind::Callable => Value::Outside.into(),
            // An outside object's field may well hold one of this repository's.
            _ => Value::Unknown.into(),
        }
    }

    /// Like [`Self::member`], with what only code in `file` can see. Never empty.
    pub fn member_in(&self, file: FileId, of: Value, name: &str, lookup: LookupKind) -> Values {
        if let Value::Space(space) = of {
            return self
                .in_space(file, &self.spaces.get(space), name, lookup)
                .or_else(|| Value::Outside.into());
        }
        let found = self.member(of, name, lookup).or_else(|| match of {
            Value::Instance(of, _) if lookup == LookupKind::Callable => self.through_blanket(file, of, name),
            // A namespace may have the name of a type.
            Value::Node(Node::Symbol(of)) if self.symbols.namespaces(of.file).is_some() => {
                self.in_space(file, &self.symbols.full_name(of), name, lookup)
            }
            _ => Values::default(),
        });
        self.with_extensions(file, of, name, lookup, found).or_unknown()
    }

    /// What the left side of `.name` can be.
    pub fn receivers(&self, file: FileId, object: ExpressionId, name: &str) -> Values {
        let objects = self.evaluate(file, object, LookupKind::Qualifier);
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
            _ => self.resolve_aliases(&value.into(), LookupKind::Qualifier),
        }));
        for _ in (0..MAX_POINTERS)
            .filter(|_| rules.pointer_target.is_some() && !is_wrappers && name != DEREFERENCE)
        {
            let lacks = |value| matches!(value, Value::Instance(of, _) if self.type_member(of, false, name, LookupKind::Any).is_empty());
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
            let named = self.resolve_aliases(&Value::of(alias).into(), LookupKind::Type);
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

    /// Keeps the values that suit `lookup` best.
    pub(super) fn best_fit(&self, values: Values, lookup: LookupKind) -> Values {
        let fit = |value: Value| match (value, lookup) {
            (Value::Node(Node::Symbol(symbol)), _) => match self.symbols.kind(symbol) {
                // Where a macro is called as a function is, it is one.
                Kind::Macro if self.symbols.namespaces(symbol.file).is_some() => {
                    symbol_fit(Kind::Function, lookup)
                }
                kind => symbol_fit(kind, lookup),
            },
            (Value::Node(_), LookupKind::Macro) => 0,
            (Value::Node(_), LookupKind::Qualifier) => 3,
            (Value::Node(_), _) => 1,
            _ => 3,
        };
        let best = values.iter().map(fit).max().unwrap_or(0).max(1);
        values.filter(|value| fit(value) == best).prefer(|value| !self.is_compiled_out(value))
    }

    pub(super) fn stands_for_another(&self, symbol: Symbol) -> bool {
        let definition = self.symbols.definition(symbol);
        definition.kind.is_variable()
            || definition.kind == Kind::Property
            || (definition.kind == Kind::Type && definition.value != ExpressionId::UNKNOWN)
    }

    pub fn is_compiled_out(&self, value: Value) -> bool {
        value
            .symbol()
            .is_some_and(|symbol| self.symbols.definition(symbol).traits.has(DefinitionFlags::COMPILED_OUT))
    }

    fn evaluate_uncached(&self, file: FileId, expression: ExpressionId, lookup: LookupKind) -> Values {
        let facts = self.symbols.facts(file);
        let held = |of| {
            self.bounded(
                self.resolve_aliases(&self.evaluate(file, of, LookupKind::Qualifier), LookupKind::Qualifier),
            )
        };
        let holder = |shape, values| Value::Holder(shape, self.arguments(values)).into();
        match facts.expression(expression) {
            Expression::Unknown
            | Expression::Nothing
            | Expression::Local(_)
            | Expression::List(..)
            | Expression::Url(_) => Value::Unknown.into(),
            Expression::File(written) => self.files_named(file, facts.text(written)),
            Expression::Registered(name) => {
                self.registered(file, facts.text(name), lookup).or_else(|| Value::Outside.into())
            }
            Expression::Literally(definition) => Value::instance(Symbol { file, definition }).into(),
            Expression::Implied(..) => self.evaluate(file, self.chosen(file, expression), lookup),
            Expression::RunsOn(of) => {
                holder(Shape::Receiver, vec![self.evaluate(file, of, LookupKind::Qualifier)])
            }
            Expression::Receiver(function) => held(function).flat_map(|value| match value {
                Value::Holder(Shape::Receiver, object) => self.argument(object, 0),
                _ => Values::default(),
            }),
            Expression::Host => self.hosts(file).or_unknown(),
            Expression::Literal => Value::OutsideInstance.into(),
            Expression::BuiltIn(name) => self.outside(file, facts.text(name)).into(),
            Expression::Labelled(_, inner) => self.evaluate(file, inner, lookup),
            Expression::Name(name, scope) if self.symbols.namespaces(file).is_some() => {
                self.visible_within(file, scope, name, lookup)
            }
            Expression::Name(name, scope) => {
                self.visible(Node::of_scope(file, scope), facts.text(name), lookup)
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
                    .flat_map(|receiver| self.member_in(file, receiver, name, lookup))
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
            Expression::Super(of) => {
                self.resolve_definitions(file, of, LookupKind::Qualifier).flat_map(|value| match value {
                    Value::Node(Node::Symbol(of)) | Value::Instance(of, _)
                        if self.symbols.kind(of).is_type() =>
                    {
                        Value::Super(of).into()
                    }
                    Value::Node(module) => {
                        self.parent_module(module).map_or(Value::Unknown, Value::Node).into()
                    }
                    _ => Value::Unknown.into(),
                })
            }
            Expression::Wrapped(inner) => self.evaluate(file, inner, lookup).wrapped_if(true),
            Expression::Generic(bound, position) => {
                // An outside bound is often one of several, and says little about the methods called.
                let bound =
                    self.evaluate(file, bound, LookupKind::Qualifier).filter(|bound| !bound.is_external());
                Value::Variable(position, self.arguments(vec![bound.or_unknown()])).into()
            }
            Expression::Either(one, other) => [one, other]
                .into_iter()
                .map(|option| self.evaluate(file, option, lookup).or_unknown())
                .collect(),
        }
    }

    /// A class and its instances may each have a method of one name.
    fn of_side(&self, members: Values, is_static: bool) -> Values {
        // Where types tell overloads apart, those of both sides are one set.
        let is_of_side = |symbol| {
            self.symbols.definition(symbol).traits.has(DefinitionFlags::STATIC) == is_static
                || self.symbols.overloads(symbol) == Overloads::ByType
        };
        members.prefer(|value| value.symbol().is_none_or(is_of_side))
    }

    /// The same, for a name that is used without a receiver in `scope`.
    pub(super) fn of_own_side(&self, members: Values, file: FileId, scope: Scope) -> Values {
        let user = Node::of_scope(file, scope).symbol().map(|user| self.symbols.definition(user));
        self.of_side(
            members,
            user.is_none_or(|user| user.kind.is_type() || user.traits.has(DefinitionFlags::STATIC)),
        )
    }

    fn holds_wrapped(&self, value: Value) -> bool {
        let variable = value.symbol().filter(|&symbol| self.symbols.kind(symbol).is_variable());
        variable.is_some_and(|symbol| {
            self.evaluate(symbol.file, self.symbols.definition(symbol).value, LookupKind::Qualifier).wrapped
        })
    }
}

/// 0 means that it cannot be meant. Among the rest, higher wins.
fn symbol_fit(kind: Kind, lookup: LookupKind) -> u8 {
    let is_only_a_type = matches!(kind, Kind::Type | Kind::Interface);
    match lookup {
        LookupKind::Macro => 3 * u8::from(kind == Kind::Macro),
        LookupKind::Any if matches!(kind, Kind::Macro | Kind::Module) => 2,
        LookupKind::Any => 3,
        _ if kind == Kind::Macro => 0,
        LookupKind::Type if kind.is_type() => 3,
        LookupKind::Callable if !is_only_a_type && kind != Kind::Module => 3,
        LookupKind::Qualifier if is_only_a_type => 2,
        LookupKind::Qualifier if !kind.is_function() => 3,
        _ => 1,
    }
}
