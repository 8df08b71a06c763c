//! Scala. It shares its packages with Java and Kotlin, and a class and its companion count as one type.

use super::{is_capitalized, java};
use crate::extract::facts::{DefinitionFlags, GLOB, Kind, Usage};
use crate::extract::semantics::{Fields, Namespaces, Semantics};
use crate::extract::syntax::{
    Draft, Language, Mining, Node, Pattern, RawExpr, RawExprId, Slot, Syntax, child_of_kind, field,
    last_child, leaves, named_children,
};

pub static SCALA: Language = Language {
    name: "scala",
    extensions: &["scala", "sc", "sbt"],
    interpreters: &["scala", "scala-cli", "amm"],
    grammar: Some(|| tree_sitter_scala::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        instance,
        pattern,
        parameter,
        count_arguments: |list| Some(if list.kind() == "arguments" { named_children(list).len() } else { 1 }),
        keywords: Some(|draft, callee, arguments| {
            let named = arguments.iter().filter(|argument| argument.kind() == "assignment_expression");
            draft.initialise(callee, named.filter_map(|argument| field(*argument, "left")));
        }),
        custom: |draft, node| _ = read(draft, node),
        mining: &Mining { environment: &["sys.env(", "sys.env.get(", "System.getenv("], ..java::MINING },
        ..Syntax::USUAL
    },
    semantics: &Semantics {
        namespaces: Some(&Namespaces { classes_are_values: true, ..Namespaces::USUAL }),
        constructor: Some("apply"),
        call_method: Some("apply"),
        fields: Fields::USUAL,
        is_public: Semantics::USUAL.is_public,
        ..java::SEMANTICS
    },
    modules: &java::manifests::MODULES,
    ..Language::USUAL
};

fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (name, body) = (field(node, "name"), field(node, "body"));
    match node.kind() {
        "package_clause" | "package_object" => {
            match body {
                Some(body) => draft.namespace(body.byte_range(), draft.text(name?)),
                None => draft.package(node.start_byte(), draft.text(name?)),
            }
            draft.mark_handled(name?);
        }
        "import_declaration" => import(draft, node),
        "simple_enum_case" | "full_enum_case" => draft.enum_constant(name?, node),
        "instance_expression" => {
            let of = draft.type_of(node.named_child(0));
            draft.define_anonymous("new", &[of], child_of_kind(node, &["template_body"])?);
        }
        "infix_expression" => {
            let method = draft.select(node, "left", "operator");
            draft.refer_with(Usage::Call, method, "", Some(1));
        }
        "function_definition" | "function_declaration" => {
            let name = name.filter(|&name| draft.take_name(name))?;
            let list = child_of_kind(node, &["parameters"]);
            let result = match field(node, "return_type") {
                Some(declared) => draft.instance(declared),
                None => draft.value(body),
            };
            let definition = draft.define_function(draft.unquoted(name), node, [list, body], result);
            // Without brackets it is read as a field is.
            if list.is_none()
                && node.parent()?.kind().ends_with("_body")
                && node.parent()?.parent()?.kind() != "package_object"
            {
                definition.kind = Kind::Property;
            }
        }
        kind => {
            let written = draft.text(name?);
            let has_companion = draft.has_after("object ", written)
                && ["class ", "trait ", "enum "].into_iter().any(|word| draft.has_after(word, written));
            let kind = [("trait_definition", Kind::Trait), ("enum_definition", Kind::Enum)]
                .into_iter()
                .find(|(known, _)| *known == kind);
            let definition = draft.define(kind.map_or(Kind::Class, |(_, kind)| kind), name?, node)?;
            definition.body = body.map(|body| body.start_byte());
            definition.traits.add(if has_companion { DefinitionFlags::OPEN } else { DefinitionFlags::NONE });
        }
    }
    Some(())
}

/// `import a.B`, `import a.{B => C, D}` and `import a._`.
fn import<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let (mut path, last): (Vec<_>, Vec<_>) =
        named_children(node).into_iter().partition(|part| part.kind() == "identifier");
    path.retain(|name| draft.text(*name) != "_root_");
    let selected = last.into_iter().flat_map(|last| {
        if last.kind() == "namespace_selectors" { named_children(last) } else { vec![last] }
    });
    let selected = Vec::from_iter(selected);
    if selected.is_empty() {
        draft.import(&path, None);
    }
    for selector in selected {
        match selector.kind() {
            "namespace_wildcard" => draft.import(&path, Some(GLOB)),
            _ => draft.import(
                &[&path[..], &[field(selector, "name").unwrap_or(selector)]].concat(),
                field(selector, "alias").map(|alias| draft.text(alias)),
            ),
        }
    }
    draft.mark_handled(node);
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" if draft.text(node) == "super" => draft.base(node),
        "identifier" | "type_identifier" => draft.name(node),
        "field_expression" => draft.select(node, "value", "field"),
        "stable_type_identifier" | "stable_identifier" => draft.path(None, &leaves(node)),
        "generic_function" => draft.value(field(node, "function")),
        // A second list of arguments belongs to the same call.
        "call_expression" => match field(node, "function") {
            Some(inner) if inner.kind() == "call_expression" => draft.value(inner),
            callee => draft.wrap(RawExpr::Call, callee),
        },
        "instance_expression" => draft.instance(node.named_child(0)),
        "parenthesized_expression" | "block" | "indented_block" => draft.value(last_child(node)),
        "null_literal" | "throw_expression" => RawExprId::NOTHING,
        "string" | "interpolated_string_expression" | "integer_literal" | "boolean_literal" => {
            RawExprId::LITERAL
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "type_identifier" | "stable_type_identifier" => draft.wrap(RawExpr::Instance, node),
        "generic_type" => {
            let of = draft.type_of(field(node, "type"));
            draft.applied_to(of, field(node, "type_arguments"))
        }
        "lazy_parameter_type" | "compound_type" | "annotated_type" => draft.instance(node.named_child(0)),
        _ => RawExprId::UNKNOWN,
    }
}

fn pattern(node: Node<'_>, text: &str) -> Pattern {
    match node.kind() {
        // In a `case`, a capitalised name is a value to compare with.
        "identifier"
            if is_capitalized(text)
                && node.parent().is_some_and(|outer| outer.kind().starts_with("case_")) =>
        {
            Pattern::Nothing
        }
        "identifier" => Pattern::Name,
        "case_class_pattern" | "typed_pattern" => Pattern::Except("type"),
        "tuple_pattern" | "capture_pattern" | "identifiers" => Pattern::Children,
        _ => Pattern::Nothing,
    }
}

/// An implicit parameter may be left out.
fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    let is_implicit = node.parent().is_some_and(|list| {
        ["(implicit ", "(using "].iter().any(|start| draft.text(list).starts_with(start))
    });
    let slot = match field(node, "default_value") {
        _ if draft.text(node).ends_with('*') => Slot::Rest,
        None if !is_implicit => Slot::Required,
        _ => Slot::Optional,
    };
    Some((slot, RawExprId::UNKNOWN))
}
