//! Resolves a name to a field. The field's value is resolved by [`super::hierarchy`].

use super::Resolver;
use super::values::{LookupKind, Shape, Value, Values};
use crate::extract::facts::{BindingKind, Expression, ExpressionId, GLOB, Kind, Scope, Text};
use crate::extract::semantics::ImplicitReceiver;
use crate::graph::symbols::{Node, Symbol};
use crate::index::{FileId, Key};

/// An import of an import is followed this far.
const MAX_ALIASES: usize = 4;

impl Resolver<'_> {
    /// The fields or properties named `name` that a type has, its own first and then those of its ancestors.
    pub fn fields_of(&self, class: Symbol, name: &str) -> Vec<Symbol> {
        let ancestors = self.ancestors(class);
        let classes = [class].into_iter().chain(ancestors.iter().filter_map(|ancestor| ancestor.known()));
        classes.filter_map(|class| self.own_field(class, name)).collect()
    }

    /// What the field `name` is looked for in, for an expression that ends in that name or in an accessor's.
    pub fn holders_named(&self, file: FileId, expression: ExpressionId, name: &str) -> Values {
        self.holders_within(file, expression, name, MAX_ALIASES)
    }

    /// The functions that any code puts into the field that `callee` is.
    pub fn stored_functions(&self, file: FileId, callee: ExpressionId) -> Vec<Symbol> {
        let facts = self.symbols.facts(file);
        let Expression::Member(_, name) = facts.expression(callee) else { return Vec::new() };
        let name = facts.text(name);
        let field_in = |file, target| {
            let holders = self.holders_named(file, target, name);
            holders
                .iter()
                .filter_map(Value::type_symbol)
                .find_map(|class| self.fields_of(class, name).first().copied())
        };
        let files = self.view.files_in_same_source(file, Key::Bound, name);
        let Some(field) = (!files.is_empty()).then(|| field_in(file, callee)).flatten() else {
            return Vec::new();
        };
        let in_file = |other: FileId| {
            let facts = self.symbols.facts(other);
            let is_this_field = move |line| {
                let on_line = facts.references
                    [facts.references.partition_point(|reference| reference.line < line)..]
                    .iter();
                let mut uses = on_line
                    .take_while(|reference| reference.line == line)
                    .filter(|reference| facts.key_name(reference.target) == Some(name));
                uses.any(|reference| field_in(other, reference.target) == Some(field))
            };
            let stores = facts
                .bindings_named(name)
                .iter()
                .filter(move |binding| binding.kind == BindingKind::Stored && is_this_field(binding.line));
            stores.flat_map(move |binding| {
                Vec::from_iter(self.evaluate(other, binding.value, LookupKind::Callable).symbols())
            })
        };
        let stored = files.into_iter().flat_map(in_file);
        stored.filter(|&function| self.symbols.kind(function).is_function()).collect()
    }

    /// Whether it is a member of a builder that a tool generates for a type.
    pub fn is_on_builder(&self, file: FileId, expression: ExpressionId) -> bool {
        let Expression::Member(object, _) = self.symbols.facts(file).expression(expression) else {
            return false;
        };
        self.evaluate(file, object, LookupKind::Qualifier)
            .iter()
            .any(|value| matches!(value, Value::Holder(Shape::Builder, _)))
    }

    /// What a method gives that no code defines: the field behind an accessor, or a builder.
    pub(super) fn generated_result(&self, file: FileId, receiver: Value, name: &str) -> Values {
        let Some(rules) = self.symbols.semantics(file).filter(|rules| rules.fields.apart_from_methods) else {
            return Values::default();
        };
        match (receiver, name) {
            (Value::Holder(Shape::Builder, built), "build") => self.argument(built, 0),
            (Value::Holder(Shape::Builder, _), _) => receiver.into(),
            (_, "builder" | "toBuilder") if let Some(class) = receiver.type_symbol() => {
                Value::Holder(Shape::Builder, self.arguments(vec![Value::instance(class).into()])).into()
            }
            (Value::Instance(..), _) => match (rules.fields.behind_accessor)(name) {
                Some((field, false)) => self.resolve_aliases(
                    &self.member(receiver, &field, LookupKind::Qualifier),
                    LookupKind::Qualifier,
                ),
                _ => Values::default(),
            },
            _ => Values::default(),
        }
    }

    fn holders_within(&self, file: FileId, expression: ExpressionId, name: &str, steps: usize) -> Values {
        let facts = self.symbols.facts(file);
        let expression = self.chosen(file, expression);
        match facts.expression(expression) {
            Expression::Member(object, _) => {
                self.receivers(file, object, name).flat_map(|receiver| match receiver {
                    Value::Holder(Shape::Builder, built) => self.argument(built, 0),
                    Value::Super(class) => self
                        .ancestors(class)
                        .iter()
                        .filter_map(|base| base.known())
                        .take(1)
                        .map(Value::of)
                        .collect(),
                    _ => receiver.into(),
                })
            }
            Expression::Name(text, scope) if steps > 0 && !self.symbols.files_defining(name).is_empty() => {
                let around = self.around_with(file, scope, text, name);
                let aliases = facts
                    .bindings_named(facts.text(text))
                    .iter()
                    .filter(|binding| binding.kind == BindingKind::Alias);
                let imported = || {
                    aliases
                        .map(|alias| self.holders_within(file, alias.value, name, steps - 1))
                        .collect::<Values>()
                };
                let is_free = || self.evaluate(file, expression, LookupKind::Any).symbols().next().is_none();
                around
                    .or_else(|| imported().filter(|holder| holder.type_symbol().is_some()))
                    .or_else(|| if is_free() { self.opened_with(file, name) } else { Values::default() })
            }
            _ => Values::default(),
        }
    }

    /// The innermost type around `scope` that has the field, as an instance.
    fn around_with(&self, file: FileId, scope: Scope, text: Text, name: &str) -> Values {
        let is_implied =
            self.symbols.namespaces(file).is_some_and(|rules| rules.implied != ImplicitReceiver::Nobody);
        let mut around = self.types_around(file, scope, text).take_while(|_| is_implied);
        around
            .find(|&class| !self.fields_of(class, name).is_empty())
            .map(Value::instance)
            .into_iter()
            .collect()
    }

    /// The types with this field whose names `file` takes in wholesale, or sees without asking.
    fn opened_with(&self, file: FileId, name: &str) -> Values {
        let has_field =
            |holder: Value| holder.symbol().is_some_and(|class| self.own_field(class, name).is_some());
        if !self.symbols.semantics(file).is_some_and(|rules| rules.fields.has_bare_constants) {
            let globs = self.symbols.facts(file).bindings_named(GLOB).iter();
            return globs
                .map(|glob| self.evaluate(file, glob.value, LookupKind::Qualifier).filter(has_field))
                .collect();
        }
        let enums = self.symbols.linked_fields_named(file, name).filter(|field| {
            self.symbols.same_language_family(field.file, file) && self.symbols.may_use(file, field.file)
        });
        let enums = enums
            .flat_map(|field| self.owners(field))
            .filter(|&owner| self.symbols.kind(owner) == Kind::Enum);
        let all: Values = enums.map(Value::of).collect();
        let is_seen = |holder: Value| holder.symbol().is_some_and(|owner| self.sees(file, owner.file));
        all.clone().filter(is_seen).or_else(|| all.guessed_if(true))
    }

    fn own_field(&self, class: Symbol, name: &str) -> Option<Symbol> {
        let inside = |part: &Symbol| {
            let is_its = |member: &Symbol| {
                Node::of_scope(part.file, self.symbols.definition(*member).parent) == Node::Symbol(*part)
                    && self.symbols.holds_data(*member)
            };
            self.symbols.symbols_and_fields_named(part.file, name).find(is_its)
        };
        let attached = || {
            let extends = self.symbols.namespaces(class.file).is_some()
                && self.symbols.has_linked_file(class.file, Key::Owner, self.symbols.name(class));
            let is_its =
                |field: &Symbol| self.symbols.is_attached(*field) && self.owners(*field).contains(&class);
            extends.then(|| self.symbols.linked_fields_named(class.file, name).find(is_its)).flatten()
        };
        self.fields.get(class, name, || self.parts(class).iter().find_map(inside)).or_else(attached)
    }
}
