//! Turns references into reads and writes of fields.

use super::Relations;
use crate::extract::facts::{DefinitionFlags, Expression, Kind, Reference, Usage};
use crate::graph::edge::{Edge, FieldAccess, Object, Predicate, Resolution};
use crate::graph::resolver::{LookupKind, Value};
use crate::graph::symbols::{Node, Symbol};
use crate::index::FileId;

/// A field that a reference may use.
type Use = (Symbol, FieldAccess, Resolution);

impl<'v> Relations<'v> {
    pub(super) fn add_field_uses(&self, file: FileId, reference: &Reference, edges: &mut Vec<Edge<'v>>) {
        let (subject, line) = (Node::of_scope(file, reference.scope), reference.line.get());
        edges.extend(self.field_uses(file, reference).into_iter().map(|(field, access, resolution)| {
            let object = Object::Node(Node::Symbol(field));
            match reference.usage {
                Usage::Import => self.edge(subject, Predicate::Imports, object, line, resolution),
                _ => Edge {
                    access: Some(access),
                    ..self.edge(subject, Predicate::References, object, line, resolution)
                },
            }
        }));
    }

    /// Whether it calls what no code defines, and a field accounts for.
    pub(super) fn is_accessor_call(&self, file: FileId, reference: &Reference) -> bool {
        let has_accessors = self.symbols.semantics(file).is_some_and(|rules| rules.fields.apart_from_methods);
        has_accessors
            && reference.usage == Usage::Call
            && self
                .field_uses(file, reference)
                .iter()
                .any(|&(.., resolution)| resolution == Resolution::Exact)
    }

    /// A use of a member on a value of unknown type, which may be of any field of that name.
    pub(super) fn open_use(&self, file: FileId, reference: &Reference) -> Option<Edge<'v>> {
        let facts = self.symbols.facts(file);
        let Expression::Member(object, name) = facts.expression(reference.target) else { return None };
        let is_open = matches!(reference.usage, Usage::Mention | Usage::Write)
            && self
                .resolver
                .receivers(file, object, facts.text(name))
                .iter()
                .any(|value| value == Value::Unknown)
            && self.field_uses(file, reference).is_empty();
        let (subject, object) = (Node::of_scope(file, reference.scope), Object::Name(facts.text(name)));
        let edge =
            self.edge(subject, Predicate::References, object, reference.line.get(), Resolution::Unresolved);
        is_open.then_some(Edge { access: Some(access_of(reference.usage)), ..edge })
    }

    fn field_uses(&self, file: FileId, reference: &Reference) -> Vec<Use> {
        let (facts, Some(rules)) = (self.symbols.facts(file), self.symbols.semantics(file)) else {
            return Vec::new();
        };
        let may_be_field = reference.usage != Usage::MacroCall && !reference.names_type;
        let name = facts.last_name(reference.target).filter(|_| may_be_field);
        let Some(written) = name.map(|name| facts.text(name)) else { return Vec::new() };
        let is_call = reference.usage == Usage::Call;
        let is_method = || {
            self.resolver
                .evaluate(file, reference.target, LookupKind::Callable)
                .symbols()
                .any(|callee| self.symbols.name(callee) == written)
        };
        // A builder's method has the name of its field, and takes the value.
        let sets = is_call
            && rules.fields.apart_from_methods
            && reference.arguments == 1
            && self.resolver.is_on_builder(file, reference.target);
        let mut found = self.uses_of(
            file,
            reference,
            written,
            if sets { FieldAccess::Write } else { access_of(reference.usage) },
        );
        if found.is_empty()
            && let Some((name, sets)) = (rules.fields.behind_accessor)(written)
        {
            let access = if sets { FieldAccess::Write } else { access_of(reference.usage) };
            found = self.uses_of(file, reference, &name, access);
        } else if !matches!(reference.usage, Usage::Initial | Usage::Lookup) {
            // A property that is named as it is has been found as code.
            found.retain(|&(field, ..)| self.symbols.kind(field) == Kind::Field);
        }
        if is_call && !found.is_empty() && is_method() { Vec::new() } else { found }
    }

    fn uses_of(&self, file: FileId, reference: &Reference, name: &str, access: FieldAccess) -> Vec<Use> {
        let holders = self.resolver.holders_named(file, reference.target, name);
        let sure = if holders.is_certain() { Resolution::Exact } else { Resolution::Possible };
        let is_keyword = matches!(reference.usage, Usage::Initial | Usage::Lookup);
        let mut found = Vec::new();
        for holder in holders.iter() {
            let Some(class) = holder.type_symbol() else {
                if holder == Value::Unknown && !is_keyword && reference.usage != Usage::Call {
                    let user = Node::of_scope(file, reference.scope);
                    found.extend(
                        self.dispatch
                            .fields_by_name(user, name)
                            .into_iter()
                            .map(|(field, resolution)| (field, access, resolution)),
                    );
                }
                continue;
            };
            let is_assigned =
                |field: Symbol| self.symbols.definition(field).traits.has(DefinitionFlags::ASSIGNED);
            let mut fields = self.resolver.fields_of(class, name);
            // An argument of a constructor sets only what the class declares. The rest is up to the constructor's code.
            fields.retain(|&field| !is_keyword || !is_assigned(field));
            // What a method assigns to is the field of its base, if that has one.
            let same = fields
                .iter()
                .position(|&field| !is_assigned(field))
                .map_or(fields.len(), |declared| declared + 1);
            found.extend(fields[..same].iter().map(|&field| (field, access, sure)));
            if matches!(holder, Value::Instance(..)) && access == FieldAccess::Read && !fields.is_empty() {
                let below = self.dispatch.redeclared(class, self.symbols.name(fields[0]));
                found.extend(below.iter().map(|&field| (field, access, Resolution::Possible)));
            }
        }
        found
    }
}

pub(super) fn access_of(usage: Usage) -> FieldAccess {
    if matches!(usage, Usage::Write | Usage::Initial) { FieldAccess::Write } else { FieldAccess::Read }
}
