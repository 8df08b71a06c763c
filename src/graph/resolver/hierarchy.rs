//! Types: their members and their ancestors.

use super::Resolver;
use super::values::{Ancestor, LookupKind, Value, Values};
use crate::graph::symbols::{Node, Symbol};
use std::rc::Rc;

use crate::extract::facts::{
    BindingKind, DefinitionFlags, Expression, ExpressionId, Inheritance, Kind, LookupOrder, Scope, Text,
};
use crate::index::{FileId, Key};

/// Real hierarchies are far smaller. The limit keeps a generated one from taking quadratic time.
const MAX_ANCESTORS: usize = 128;

/// The definitions of one name that may be members of a type, as far as that is known without resolving a name.
pub(super) struct Members {
    inside: Vec<Symbol>,
    /// Written elsewhere, for a type of its name.
    attached: Vec<Symbol>,
}

impl<'v> Resolver<'v> {
    /// Whether it may inherit members that this tree does not define.
    pub fn has_unknown_base(&self, class: Symbol) -> bool {
        self.ancestors(class).iter().any(|ancestor| !matches!(ancestor, Ancestor::Known(_)))
    }

    /// The member `name` of a type or its ancestors. With `above`, the type's own members are skipped.
    pub fn type_member(&self, of: Symbol, above: bool, name: &str, lookup: LookupKind) -> Values {
        let own = match above {
            true => Values::default(),
            false => self
                .mixed_in(of, LookupOrder::Before, name, lookup)
                .or_else(|| self.own_member(of, name, lookup)),
        };
        own.or_else(|| {
            let mut after_opaque = false;
            for &ancestor in self.ancestors(of).iter() {
                let Ancestor::Known(ancestor) = ancestor else {
                    after_opaque = true;
                    continue;
                };
                let mut found = self.own_member(ancestor, name, lookup);
                if !found.is_empty() {
                    found.guessed |= after_opaque;
                    return found;
                }
            }
            Values::default()
        })
    }

    /// A static method that the class or an ancestor has from a module, unless a nearer one defines it itself.
    pub(super) fn extended_member(&self, of: Symbol, name: &str, lookup: LookupKind) -> Values {
        if !self.is_open(of) {
            return Values::default();
        }
        let is_static = |value: Value| {
            value
                .symbol()
                .is_some_and(|method| self.symbols.definition(method).traits.has(DefinitionFlags::STATIC))
        };
        let ancestors = self.ancestors(of);
        let classes = [of].into_iter().chain(ancestors.iter().filter_map(|ancestor| ancestor.known()));
        let in_class = |class| {
            self.own_member(class, name, lookup)
                .filter(is_static)
                .or_else(|| self.mixed_in(class, LookupOrder::Static, name, lookup))
        };
        classes.map(in_class).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The member of the last module that `of` takes in at this place and that has one.
    fn mixed_in(&self, of: Symbol, place: LookupOrder, name: &str, lookup: LookupKind) -> Values {
        if !self.is_open(of) || lookup == LookupKind::Type {
            return Values::default();
        }
        let clauses = self.inheritance(of).into_iter().rev().filter(|(_, clause)| clause.place == place);
        let modules = clauses.filter(|(file, clause)| self.symbols.facts(*file).text(clause.written) != name);
        let modules = modules.flat_map(|(file, clause)| {
            Vec::from_iter(self.resolve_definitions(file, clause.supertype, LookupKind::Type).symbols())
        });
        modules
            .map(|module| self.own_member(module, name, lookup))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Like [`Self::type_member`], but for an instance, whose field a subclass may have set.
    pub(super) fn instance_member(&self, of: Symbol, name: &str, lookup: LookupKind) -> Values {
        let found = self.type_member(of, false, name, lookup);
        let is_open =
            self.symbols.language(of.file).is_some_and(|language| language.semantics.virtual_methods);
        let holds_instance = found.iter().any(|value| matches!(value, Value::Instance(..)));
        if !is_open
            || !holds_instance
            || !self.symbols.has_linked_file(of.file, Key::Supertype, self.symbols.name(of))
        {
            return found;
        }
        let setters = self.symbols.files_linked_to(of.file, Key::Field, name).into_iter().flat_map(|file| {
            let fields = self
                .symbols
                .facts(file)
                .bindings_named(name)
                .iter()
                .filter(|binding| binding.kind == BindingKind::Field);
            fields.filter_map(move |binding| Node::of_scope(file, binding.scope).symbol())
        });
        let subclasses = setters.filter(|&class| self.ancestors(class).contains(&Ancestor::Known(of)));
        [found].into_iter().chain(subclasses.map(|class| self.field(class, name, lookup))).collect()
    }

    /// The definitions named `name` that are written in `of`, or attached to it from anywhere.
    pub fn own_members(&self, of: Symbol, name: &str) -> Vec<Symbol> {
        let Some(found) = self.members.get(of, name, || self.possible_members(of, name)) else {
            return Vec::new();
        };
        let attached = found.attached.iter().filter(|&&member| self.owners(member).contains(&of));
        let mut members = Vec::from_iter(found.inside.iter().chain(attached).copied());
        // A type's own method hides those that it has through traits.
        let is_inherent =
            |member: &Symbol| self.symbols.definition(*member).contract == ExpressionId::UNKNOWN;
        if members.iter().any(is_inherent) {
            members.retain(is_inherent);
        }
        members
    }

    fn possible_members(&self, of: Symbol, name: &str) -> Option<Rc<Members>> {
        let is_inside = |&member: &Symbol| {
            let definition = self.symbols.definition(member);
            // The methods among a component's options are written in its variable, under a name that is no type's.
            definition.parent == Scope::from(of.definition)
                && (definition.owner_name == Text::EMPTY || self.symbols.kind(of).is_variable())
        };
        let (end, namesakes) =
            (self.symbols.definition(of).end_line, self.symbols.symbols_named(of.file, name));
        let within = namesakes
            .skip_while(|member| *member <= of)
            .take_while(|&member| self.symbols.definition(member).start_line <= end);
        let mut members: Vec<Symbol> = within.filter(is_inside).collect();
        if self.symbols.kind(of).is_function() {
            members.retain(|&member| self.symbols.definition(member).traits.has(DefinitionFlags::RETURNED));
        }
        // Where methods can be overloaded, those attached from elsewhere add to those inside.
        let may_have_more =
            || self.is_open(of) || self.symbols.has_linked_file(of.file, Key::Owner, self.symbols.name(of));
        let mut attached = Vec::new();
        if (members.is_empty() || self.symbols.namespaces(of.file).is_some()) && may_have_more() {
            let files = self.symbols.files_linked_to(
                of.file,
                Key::Member,
                &format!("{}.{name}", self.symbols.name(of)),
            );
            let named = files.into_iter().flat_map(|file| self.symbols.symbols_named(file, name));
            let has_owner_name = |member: Symbol| {
                self.symbols.facts(member.file).text(self.symbols.definition(member).owner_name)
                    == self.symbols.name(of)
                    || (self.is_open(of) && !(member.file == of.file && is_inside(&member)))
            };
            attached.extend(
                named.filter(|&member| self.symbols.kind(member) != Kind::Test && has_owner_name(member)),
            );
        }
        (members.len() + attached.len() > 0).then(|| Rc::new(Members { inside: members, attached }))
    }

    /// The type that a member belongs to. Conditional compilation can make that several.
    pub fn owners(&self, member: Symbol) -> Vec<Symbol> {
        let definition = self.symbols.definition(member);
        if definition.owner_name == Text::EMPTY {
            return self
                .symbols
                .enclosing(member)
                .nth(1)
                .filter(|&outer| self.symbols.kind(outer).is_type())
                .map(|outer| self.first_part(outer))
                .into_iter()
                .collect();
        }
        self.extended_types(member.file, definition.owner)
    }

    /// The types that an `impl` or a receiver names. A type parameter names none, whatever its bound.
    pub fn extended_types(&self, file: FileId, owner: ExpressionId) -> Vec<Symbol> {
        if matches!(self.symbols.facts(file).expression(owner), Expression::Generic(..)) {
            return Vec::new();
        }
        let named = self.evaluate(file, owner, LookupKind::Type);
        let is_alias = |symbol: &Symbol| self.symbols.kind(*symbol) == Kind::Type;
        let aliased = |value: Value| {
            if value.symbol().filter(is_alias).is_some() {
                self.resolve_aliases(&value.into(), LookupKind::Type)
            } else {
                value.into()
            }
        };
        named.flat_map(aliased).iter().filter_map(Value::type_symbol).collect()
    }

    /// In the order that members are looked up in.
    pub fn ancestors(&self, of: Symbol) -> Rc<[Ancestor]> {
        let by_depth =
            self.symbols.language(of.file).is_some_and(|language| language.semantics.structural_interfaces);
        let order = || if by_depth { self.ancestors_by_depth(of) } else { self.linearized_ancestors(of) };
        self.ancestors.get(of, order).unwrap_or_else(|| [Ancestor::Opaque].into())
    }

    /// As for inheritance: each base with its own ancestors, but one that several share after all of them.
    fn linearized_ancestors(&self, of: Symbol) -> Rc<[Ancestor]> {
        let mut all = Vec::new();
        for base in self.bases(of) {
            all.push(base);
            if let Ancestor::Known(base) = base {
                all.extend(self.ancestors(base).iter());
            }
        }
        all.truncate(4 * MAX_ANCESTORS);
        let is_last = |&(index, ancestor): &(usize, &Ancestor)| {
            *ancestor != Ancestor::Known(of) && !all[index + 1..].contains(ancestor)
        };
        all.iter().enumerate().filter(is_last).map(|(_, ancestor)| *ancestor).take(MAX_ANCESTORS).collect()
    }

    /// As for embedding: the shallowest first. A name cannot be at one depth twice, so an opaque type hides only
    /// what is deeper.
    fn ancestors_by_depth(&self, of: Symbol) -> Rc<[Ancestor]> {
        let (mut all, mut level) = (vec![Ancestor::Known(of)], vec![of]);
        while !level.is_empty() && all.len() < MAX_ANCESTORS {
            let mut bases: Vec<Ancestor> = level.drain(..).flat_map(|known| self.bases(known)).collect();
            bases.sort_by_key(|base| *base == Ancestor::Opaque);
            for base in bases {
                if let (false, Ancestor::Known(known)) = (all.contains(&base), base) {
                    level.push(known);
                }
                all.extend(Some(base).filter(|base| !all.contains(base)));
            }
        }
        all[1..].into()
    }

    fn bases(&self, of: Symbol) -> Vec<Ancestor> {
        let mut bases = Vec::new();
        for (file, inheritance) in
            self.inheritance(of).into_iter().filter(|(_, clause)| clause.place == LookupOrder::Above)
        {
            let written = self.symbols.facts(file).text(inheritance.written);
            let is_inert = self
                .symbols
                .language(file)
                .is_some_and(|language| language.semantics.inert_bases.contains(&written));
            for base in self.resolve_definitions(file, inheritance.supertype, LookupKind::Type).iter() {
                match base.type_symbol() {
                    // A generic type may have the name of its base.
                    Some(base) if base == of => {}
                    Some(base) => bases.push(Ancestor::Known(base)),
                    None if inheritance.implements || is_inert || self.symbols.kind(of).is_interface() => {}
                    None => bases.push(Ancestor::Opaque),
                }
            }
        }
        // What is mixed in hides the base class, and a later mixin an earlier one.
        let is_mixin = |base: &mut Ancestor| {
            matches!(*base, Ancestor::Known(known) if matches!(self.symbols.kind(known), Kind::Mixin | Kind::Trait))
                && self.symbols.namespaces(of.file).is_some()
        };
        let mixins: Vec<Ancestor> = bases.extract_if(.., is_mixin).collect();
        mixins.into_iter().rev().chain(bases).collect()
    }

    /// The clauses that give `of` a supertype, each with the file that it is written in.
    pub fn inheritance(&self, of: Symbol) -> Vec<(FileId, &'v Inheritance)> {
        if !self.symbols.kind(of).is_type() {
            return Vec::new();
        }
        let is_about = |&(file, clause): &(FileId, &Inheritance)| {
            matches!(self.symbols.facts(file).expression(clause.subtype), Expression::Definition(_))
                || self.extended_types(file, clause.subtype).contains(&of)
        };
        self.clauses.get(of, || self.possible_clauses(of)).iter().copied().filter(is_about).collect()
    }

    fn possible_clauses(&self, of: Symbol) -> Rc<[(FileId, &'v Inheritance)]> {
        let name = self.symbols.name(of);
        let mut files = self.symbols.files_linked_to(of.file, Key::Extended, name);
        let parts = self.parts(of);
        files.extend(parts.iter().map(|part| part.file));
        files.sort_unstable_by_key(|&file| (file != of.file, file));
        files.dedup();
        let clauses = files
            .into_iter()
            .flat_map(|file| self.symbols.facts(file).inheritance.iter().map(move |clause| (file, clause)));
        let is_about = |&(file, clause): &(FileId, &Inheritance)| match self
            .symbols
            .facts(file)
            .expression(clause.subtype)
        {
            Expression::Definition(definition) => parts.contains(&Symbol { file, definition }),
            _ => self.symbols.facts(file).key_name(clause.subtype) == Some(name),
        };
        clauses.filter(is_about).collect()
    }

    /// The traits of this repository that a member is written to implement.
    pub fn implemented_traits(&self, member: Symbol) -> impl Iterator<Item = Symbol> {
        let contract = self.symbols.definition(member).contract;
        let traits = match contract {
            ExpressionId::UNKNOWN => Values::default(),
            _ => self.resolve_definitions(member.file, contract, LookupKind::Type),
        };
        traits.iter().filter_map(Value::symbol).collect::<Vec<_>>().into_iter()
    }

    /// The definitions written inside a symbol, and then those attached to it from anywhere.
    pub fn all_members(&self, of: Symbol) -> Vec<Symbol> {
        let files = self.symbols.files_linked_to(of.file, Key::Owner, self.symbols.name(of)).into_iter();
        let is_attached = |&member: &Symbol| {
            self.symbols.facts(member.file).text(self.symbols.definition(member).owner_name)
                == self.symbols.name(of)
                && self.owners(member).contains(&of)
        };
        self.symbols
            .members(of)
            .chain(files.flat_map(|file| self.symbols.symbols_in(file)).filter(is_attached))
            .collect()
    }

    pub(super) fn has_member(&self, of: Symbol, name: &str) -> bool {
        self.has_field(of, name) || !self.own_members(of, name).is_empty()
    }

    pub(super) fn has_field(&self, of: Symbol, name: &str) -> bool {
        self.symbols
            .facts(of.file)
            .bindings_named(name)
            .iter()
            .any(|binding| binding.scope == Scope::from(of.definition))
    }

    pub fn own_member(&self, of: Symbol, name: &str, lookup: LookupKind) -> Values {
        let members = self.own_members(of, name);
        // In Rust, a field and the method that returns it share a name.
        let prefers_member = lookup == LookupKind::Callable
            || members.iter().any(|&member| self.symbols.kind(member) != Kind::Method);
        let is_method = members.iter().any(|&member| self.symbols.kind(member) == Kind::Method);
        let mut members = members
            .into_iter()
            .map(Value::of)
            .collect::<Values>()
            .prefer(|member| !self.is_compiled_out(member));
        // Elsewhere, assigning to a field of a method's name replaces the method.
        let is_field = || {
            self.symbols.facts(of.file).bindings_named(name).iter().any(|binding| {
                binding.scope == Scope::from(of.definition) && binding.kind == BindingKind::Field
            })
        };
        members.guessed = is_method
            && self
                .symbols
                .semantics(of.file)
                .is_some_and(|rules| rules.virtual_methods && !rules.fields.apart_from_methods)
            && is_field();
        if prefers_member {
            members.or_else(|| self.field(of, name, lookup))
        } else {
            self.field(of, name, lookup).or_else(|| members)
        }
    }

    fn field(&self, of: Symbol, name: &str, lookup: LookupKind) -> Values {
        let Some(of) = self.setters.get(of, name, || self.setter(of, name)) else { return Values::default() };
        let facts = self.symbols.facts(of.file);
        let named = facts.bindings_named(name);
        let all = || named.iter().filter(|binding| binding.scope == Scope::from(of.definition));
        let kind = if all().any(|binding| binding.kind == BindingKind::TypedField) {
            BindingKind::TypedField
        } else {
            BindingKind::Field
        };
        let given = all()
            .filter(|binding| binding.kind == kind && facts.expression(binding.value) != Expression::Nothing);
        let mut values = given
            .map(|binding| self.evaluate(of.file, binding.value, lookup).or_unknown())
            .collect::<Values>()
            .or_unknown();
        // A field that holds a class or function, as in `form_class = Form`, is there to be replaced.
        let holds_symbol = values.iter().any(|value| value.symbol().is_some());
        values.guessed |= holds_symbol && self.symbols.kind(of).is_type();
        values
    }

    /// The part of a type that gives the field `name` a value.
    fn setter(&self, of: Symbol, name: &str) -> Option<Symbol> {
        if self.has_field(of, name) {
            return Some(of);
        }
        let parts =
            Some(of).filter(|&of| self.is_open(of) && self.first_part(of) == of).map(|of| self.parts(of))?;
        parts.iter().copied().take(MAX_ANCESTORS).find(|&part| self.has_field(part, name))
    }

    /// The method that a type has through `impl<T: Bound> Trait for T`, if `file` has that trait in scope.
    pub(super) fn through_blanket(&self, file: FileId, of: Symbol, name: &str) -> Values {
        let provided = |method: Symbol| {
            let contract =
                *self.owners(method).first().filter(|&&owner| self.symbols.kind(owner) == Kind::Trait)?;
            let facts = self.symbols.facts(contract.file);
            let bounds =
                facts.inheritance.iter().find_map(|clause| match facts.expression(clause.subtype) {
                    Expression::Generic(bound, _)
                        if facts.text(clause.written) == self.symbols.name(contract) =>
                    {
                        Some(bound)
                    }
                    _ => None,
                })?;
            let is_in_scope = self.symbols.facts(file).find_text(self.symbols.name(contract)).is_some()
                || self
                    .visible(Node::File(file), self.symbols.name(contract), LookupKind::Type)
                    .symbols()
                    .any(|seen| seen == contract);
            let bound = self
                .evaluate(contract.file, bounds, LookupKind::Qualifier)
                .iter()
                .find_map(Value::type_symbol);
            let is_met =
                bound.is_none_or(|bound| bound == of || self.ancestors(of).contains(&Ancestor::Known(bound)));
            (is_in_scope && is_met).then(|| Values::from(Value::of(method)).guessed_if(bound.is_none()))
        };
        let has_traits = self.symbols.semantics(file).is_some_and(|rules| rules.pointer_target.is_some());
        let files =
            if has_traits { self.symbols.files_seen_from(file, Key::Defined, name) } else { Vec::new() };
        files
            .into_iter()
            .flat_map(|other| self.symbols.symbols_named(other, name))
            .filter_map(provided)
            .collect()
    }
}
