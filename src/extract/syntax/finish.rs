//! Turns a draft into facts: gives each declaration its scope, binds every term, and numbers the lines.

use zerocopy::little_endian::U32;

use super::bind::{Binder, Local, Meaning};
use super::draft::{BlockKind, Declaration, Declares, Draft, DraftReference};
use super::fields;
use super::namespaces::NamespaceTree;
use super::outline::{self, Item};
use super::raw_expr::RawExpr;
use super::scopes::{Owner, Region};
use crate::extract::facts::*;
use crate::message::quote::shorten;

const MAX_TYPE_NAME_BYTES: usize = 80;

pub fn finish(mut draft: Draft<'_>, facts: &mut FactsBuilder) {
    let constants = draft.path_constants();
    let items = outline::outline(&mut draft);
    draft.narrowings.values_mut().for_each(|all| all.sort_by_key(|(range, _)| range.start));
    draft.spaces.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    draft.receivers.sort_by_key(|(range, _)| range.start);
    draft.exported.sort_unstable();
    draft.references.retain(|reference| {
        reference.usage != Usage::Mention || draft.exported.binary_search(&reference.at).is_err()
    });
    draft.references.sort_by_key(|reference| reference.at);
    draft.inheritance.sort_by_key(|inheritance| inheritance.at);
    let scopes = outline::scopes_of(&items, &draft);
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', draft.source.as_bytes()).collect();
    let line = |at: usize| U32::new(newlines.partition_point(|&newline| newline < at) as u32 + 1);
    let mut binder = Binder::new(&draft, &scopes, facts);

    for (index, item) in items.iter().enumerate() {
        declare_definition(&mut binder, DefinitionId::new(index), item);
    }
    let (assignments, declarations): (Vec<_>, Vec<_>) =
        draft.declarations.iter().partition(|declaration| declaration.declares == Declares::Assignment);
    let bindings: Vec<_> = declarations
        .into_iter()
        .chain(assignments)
        .filter_map(|declaration| declare(&mut binder, declaration).map(|binding| (declaration, binding)))
        .collect();

    for &(declaration, (kind, scope)) in &bindings {
        let binding = Binding {
            kind,
            scope,
            name: binder.facts.text(declaration.name),
            value: binder.bind(declaration.value),
            line: line(declaration.at),
        };
        if kind != BindingKind::Stored
            || matches!(binder.facts.expression(binding.value), Expression::Name(..))
        {
            binder.facts.bindings.push(binding);
        }
    }
    let spaces = NamespaceTree::of(&draft);
    for item in &items {
        let definition = define(&mut binder, item, &spaces, &line);
        binder.facts.definitions.push(definition);
    }
    let is_field = |kind| matches!(kind, BindingKind::Field | BindingKind::TypedField);
    let of_fields = bindings.iter().filter(|(_, (kind, _))| is_field(*kind));
    for (item, parent) in
        fields::outline(&binder, &items, of_fields.map(|(declaration, (_, scope))| (*declaration, *scope)))
    {
        let field = define(&mut binder, &item, &spaces, &line);
        binder.facts.fields.push(Definition { parent, ..field });
    }
    for reference in &draft.references {
        let Some(stored) = refer(&mut binder, reference, line(reference.at)) else { continue };
        for &usage in fields::usages(&draft, reference) {
            binder.facts.references.push(Reference { usage, ..stored });
        }
    }
    binder.facts.references.dedup();
    super::requests::store(&mut binder, &line);
    for inheritance in &draft.inheritance {
        let inheritance = Inheritance {
            implements: inheritance.implements,
            place: inheritance.place,
            subtype: binder.enclosing_type(inheritance.at),
            supertype: binder.bind(inheritance.supertype),
            written: type_name(binder.facts, inheritance.written),
            line: line(inheritance.at),
        };
        binder.facts.inheritance.push(inheritance);
    }
    super::route_paths::store(&mut binder, &constants, &line);
    draft.settings.iter().for_each(|(key, value)| facts.add_setting(key, value));
}

fn declare_definition<'s>(binder: &mut Binder<'_, 's>, id: DefinitionId, item: &Item<'s>) {
    let definition = &item.definition;
    let region = binder.scopes.outside(&definition.range, |region| !region.is_variable());
    let is_member = binder.scopes[region].is_type();
    let is_attached = definition.traits.has(DefinitionFlags::INLINE_HANDLER)
        || matches!(definition.kind, Kind::Method | Kind::Property) && !is_member;
    if !is_attached && !matches!(definition.kind, Kind::Test | Kind::Suite) {
        let visible_from = if is_member { definition.range.end } else { 0 };
        binder.declare(
            region,
            definition.name,
            Local {
                meaning: Meaning::Definition(id),
                visible_from,
                is_member,
                statement: [definition.range.start, definition.range.end],
            },
        );
    }
}

/// Makes a declaration visible in its scope. If other files can reach it, says what binding it becomes.
fn declare<'s>(binder: &mut Binder<'_, 's>, declaration: &Declaration<'s>) -> Option<(BindingKind, Scope)> {
    let (scopes, syntax) = (binder.scopes, binder.draft.syntax);
    let Declaration { declares, name, at, value, typed, .. } = *declaration;
    let field = if typed { BindingKind::TypedField } else { BindingKind::Field };
    let index = match declares {
        Declares::Export => return Some((BindingKind::Export, scopes.module_at(at))),
        Declares::Import if name == GLOB => return Some((BindingKind::Alias, scopes.module_at(at))),
        Declares::Registered => return Some((BindingKind::Registered, Scope::FILE)),
        Declares::Member => {
            return scopes.definition_at(at).get().map(|holder| (BindingKind::TypedField, holder.into()));
        }
        Declares::Stored => return Some((BindingKind::Stored, Scope::FILE)),
        Declares::Elsewhere => return Some((BindingKind::Declared, Scope::FILE)),
        // The members of an object literal that a module's variable holds are as fixed as a type's.
        Declares::Field if scopes[scopes.innermost(at, |_| true)].is_variable() => {
            return Some((BindingKind::TypedField, scopes.definition_at(at)));
        }
        Declares::Field => {
            let class = binder.enclosing_type(at);
            let Expression::Definition(class) = binder.facts.expression(class) else { return None };
            return Some((field, class.into()));
        }
        Declares::Assignment => binder.find(name, at)?.0,
        Declares::Hoisted => scopes.innermost(at, |region| region.is_function() || region.is_module()),
        _ => scopes.innermost(at, |region| !region.is_variable()),
    };
    let region = &scopes[index];
    if region.is_module() {
        let is_named = !matches!(declares, Declares::Outer | Declares::Parameter | Declares::TypeParameter);
        return is_named.then_some((BindingKind::Alias, region.definition));
    }
    let is_receiver = name == syntax.self_value || name == syntax.self_type;
    // `self: Pin<&mut Self>` says more than the enclosing type does.
    let is_receiver = is_receiver && !(typed && syntax.shadowing);
    if declares == Declares::Parameter
        && is_receiver
        && scopes[scopes.outside(&region.range, |_| true)].is_type()
    {
        return None;
    }
    let is_member = region.is_type() && declares != Declares::TypeParameter;
    let meaning = match declares {
        Declares::Outer => Meaning::Outer,
        Declares::Import => Meaning::Import(value),
        _ if typed => Meaning::Typed(value),
        _ => Meaning::Value(value),
    };
    let visible_from = match declares {
        Declares::TypeParameter => 0,
        Declares::Parameter => region.body,
        _ if syntax.shadowing || is_member => declaration.visible_from,
        _ if region.is_function() => region.body,
        _ => 0,
    };
    binder.declare(
        index,
        name,
        Local {
            meaning,
            visible_from,
            is_member,
            statement: [declaration.range.start, declaration.range.end],
        },
    );
    is_member.then_some((field, region.definition))
}

fn define<'s>(
    binder: &mut Binder<'_, 's>,
    item: &Item<'s>,
    spaces: &NamespaceTree<'_>,
    line: &impl Fn(usize) -> U32,
) -> Definition {
    let (definition, scopes) = (&item.definition, binder.scopes);
    let is_member = matches!(definition.kind, Kind::Method | Kind::Property);
    let holder: &Region<'s> =
        &scopes[scopes.outside(&definition.range, |region| is_member || !region.is_variable())];
    let (owner, contract) = match holder.owner {
        Owner::Block(BlockKind::Extension { owner, owner_name, contract, .. }) => {
            (Some((owner, owner_name)), contract)
        }
        _ => (definition.owner, None),
    };
    let values: Vec<_> =
        [definition.value].iter().chain(&item.more_values).map(|&value| binder.bind(value)).collect();
    let content_end = binder.draft.slice(0..definition.range.end).trim_end().len();
    Definition {
        name: binder.facts.text(definition.name),
        kind: definition.kind,
        testing: item.testing,
        traits: definition.traits,
        arity: definition.signature.0,
        parameters: binder.bind(definition.signature.1),
        space: match definition.traits.has(DefinitionFlags::UNSCOPED) {
            true => Text::EMPTY,
            false => binder.facts.text(&spaces.at(content_end.saturating_sub(1), &definition.range)),
        },
        parent: holder.definition,
        owner: owner.map_or(ExpressionId::UNKNOWN, |(owner, _)| binder.bind(owner)),
        owner_name: owner.map_or(Text::EMPTY, |(_, name)| type_name(binder.facts, name)),
        contract: contract.map_or(ExpressionId::UNKNOWN, |contract| binder.bind(contract)),
        value: binder.merge(values),
        signature: binder.facts.text(&item.signature),
        doc: binder.facts.text(&item.doc),
        doc_line: line(item.comment_start),
        start_line: line(definition.range.start),
        end_line: line(content_end.max(definition.range.start)),
    }
}

fn refer<'s>(binder: &mut Binder<'_, 's>, reference: &DraftReference<'s>, line: U32) -> Option<Reference> {
    let DraftReference { usage, target, written, at, arguments, labels } = *reference;
    let (name, is_bare) = match binder.draft.term(target) {
        RawExpr::Name { name, .. } => (Some(name), false),
        RawExpr::Bare { name, .. } => (Some(name), true),
        _ => (None, false),
    };
    let names_type = binder.draft.type_names.contains(&at);
    let variable = name.filter(|name| (usage.is_mention() || is_bare) && binder.is_variable(name, at));
    let mut target = match variable {
        // A field often has the name of its type, and does not hide it.
        Some(name) if names_type => binder.own_field(name, at).map(|_| binder.free(name, at))?,
        Some(name) => binder.own_field(name, at)?,
        None => binder.bind(target),
    };
    if let (true, Expression::Call(callee)) = (is_bare, binder.facts.expression(target)) {
        target = callee;
    }
    let is_path = matches!(
        binder.facts.expression(target),
        Expression::Name(..)
            | Expression::Fixture(..)
            | Expression::Member(..)
            | Expression::Definition(_)
            | Expression::Import(..)
            | Expression::File(_)
            | Expression::Implied(..)
            | Expression::Registered(_)
    );
    let is_object = matches!(
        binder.facts.expression(target),
        Expression::Instance(_) | Expression::Applied(..) | Expression::Call(_)
    );
    if let Some(method) = binder.draft.semantics.call_method.filter(|_| is_object && usage == Usage::Call) {
        let method = binder.facts.text(method);
        target = binder.facts.add_expression(Expression::Member(target, method));
    } else if !is_path {
        let local = Expression::Local(binder.facts.text(name.filter(|_| !usage.is_mention())?));
        target = binder.facts.add_expression(local);
    }
    let written = if usage.is_mention() { Text::EMPTY } else { binder.facts.text(written) };
    Some(Reference {
        usage,
        arguments,
        names_type,
        labels: binder.bind(labels),
        target,
        written,
        scope: binder.scopes.definition_at(at),
        line,
    })
}

fn type_name(facts: &mut FactsBuilder, written: &str) -> Text {
    let compact: String = shorten(written, MAX_TYPE_NAME_BYTES).split_whitespace().collect();
    facts.text(&compact)
}
