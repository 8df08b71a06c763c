//! Java.

mod beans;
pub(super) mod controllers;
mod functional;
pub(super) mod manifests;

use super::is_capitalized;
use crate::extract::facts::{GLOB, Usage};
use crate::extract::semantics::{Containers, Namespaces, Overloads, Semantics, has_modifier};
use crate::extract::syntax::{
    Draft, Node, RawExpr, RawExprId, child_of_kind, field, last_child, leaves, named_children,
};
use crate::extract::syntax::{Language, Mining, Slot, Syntax};

pub static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    scan: controllers::scan,
    syntax: &Syntax {
        value,
        instance,
        parameter,
        label: Some(|draft, argument| draft.value(argument)),
        custom,
        mining: &MINING,
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    modules: &manifests::MODULES,
    web: &functional::WEB,
    ..Language::USUAL
};

#[rustfmt::skip]
pub(super) const MINING: Mining = Mining {
    raises: &[("throw new ", "Throws")],
    environment: &["System.getenv("],
    deprecation: &["@Deprecated", "@deprecated"],
    auth_guards: &["@PreAuthorize(", "@PostAuthorize(", "@Secured(", "@RolesAllowed("],
    shell: &["ProcessBuilder(", "getRuntime().exec("],
    sql: &[".executeQuery(", ".executeUpdate(", ".execute(", ".prepareStatement(", ".createNativeQuery(", ".query(",
        ".queryForObject(", ".queryForList(", ".update("],
    sql_leads: &[],
};

#[rustfmt::skip]
pub(super) const SEMANTICS: Semantics = Semantics {
    family: "jvm",
    entry_points: &[
        "main", "equals", "hashCode", "toString", "finalize", "readObject", "writeObject", "readResolve",
        "writeReplace", "Companion",
    ],
    is_public: |_, signature| has_modifier(signature, &["public", "protected"]),
    namespaces: Some(&Namespaces { overloads: Overloads::ByType, ..Namespaces::USUAL }),
    constructor: Some(""),
    fields: beans::FIELDS,
    inert_bases: &["Object"],
    makes_outside_value: |name| is_capitalized(name) || name == "assertThat",
    is_open_type: |name| {
        matches!(name, "Any" | "AutoCloseable" | "Callable" | "Closeable" | "Comparable" | "Comparator" | "Object" | "Runnable")
    },
    containers: &Containers {
        give_element: &["computeIfAbsent", "first", "get", "getFirst", "getLast", "getOrDefault", "getValue", "last",
            "next", "orElse", "orElseGet", "orElseThrow", "peek", "poll", "pop", "single"],
        give_container: &["distinct", "filter", "findAny", "findFirst", "iterator", "limit", "reversed", "sorted",
            "stream", "subList", "toList", "values"],
        pass_element: &["all", "allMatch", "any", "anyMatch", "filter", "find", "first", "flatMap", "forEach",
            "ifPresent", "map", "mapNotNull", "noneMatch", "removeIf", "sortedBy"],
        give_keys: &["filter", "first", "iterator"],
    },
    common_methods: &[
        "add", "addAll", "append", "apply", "build", "clear", "close", "contains", "equals", "filter", "flush", "forEach",
        "get", "getClass", "getMessage", "getName", "getValue", "hasNext", "hashCode", "isEmpty", "iterator", "length",
        "map", "next", "put", "read", "remove", "run", "set", "size", "toInt", "toList", "toLong", "toString", "write",
    ],
    ..Semantics::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let path = || child_of_kind(node, &["scoped_identifier", "identifier"]);
    match (node.kind(), child_of_kind(node, &["class_body"])) {
        ("package_declaration", _) => {
            draft.package(0, path().map_or("", |path| draft.text(path)));
            draft.mark_handled(node);
        }
        ("import_declaration", _) => {
            draft.import(
                &path().map(leaves).unwrap_or_default(),
                child_of_kind(node, &["asterisk"]).map(|_| GLOB),
            );
            draft.mark_handled(node);
        }
        ("enum_constant", body) => {
            let Some(name) = field(node, "name") else { return };
            draft.enum_constant(name, node);
            if let Some(body) = body {
                let of = node.parent().and_then(|list| field(list.parent()?, "name"));
                let of = draft.value(of);
                draft.define_anonymous(draft.text(name), &[of], body);
            }
        }
        // A constant of an enum is named there without its type.
        ("switch_label", _) => {
            let switch = std::iter::successors(Some(node), Node::parent).nth(3);
            let subject = draft.value(switch.and_then(|switch| field(switch, "condition")));
            let names = named_children(node).into_iter().filter(|name| name.kind() == "identifier");
            names.for_each(|name| draft.use_field(Usage::Mention, subject, name));
        }
        (_, Some(body)) => {
            let of = draft.type_of(field(node, "type"));
            draft.define_anonymous("new", &[of], body);
        }
        _ => {}
    }
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "type_identifier" | "this" => draft.name(node),
        "super" => draft.base(node),
        "field_access" if field(node, "field").is_some_and(|name| name.kind() == "this") => {
            draft.wrap(RawExpr::Instance, field(node, "object"))
        }
        "field_access" => draft.select(node, "object", "field"),
        "scoped_identifier" | "scoped_type_identifier" | "method_reference"
            if node.named_child_count() > 1 =>
        {
            let object = draft.value(node.named_child(0));
            draft.member(object, last_child(node))
        }
        "method_invocation" => {
            let callee = match (field(node, "object"), field(node, "name")) {
                (None, Some(name)) => draft.free_name(name),
                _ => draft.select(node, "object", "name"),
            };
            draft.add(RawExpr::Call(callee))
        }
        "explicit_constructor_invocation" => other_constructor(draft, node).unwrap_or(RawExprId::UNKNOWN),
        "object_creation_expression" | "cast_expression" => draft.instance(field(node, "type")),
        "parenthesized_expression" => draft.value(node.named_child(0)),
        "assignment_expression" => draft.value(field(node, "right")),
        "ternary_expression" => draft.one_of(node, ["consequence", "alternative"]),
        "array_access" => draft.indexed(field(node, "array")),
        "lambda_expression" => draft.closure(),
        "binary_expression"
            if node
                .named_child(0)
                .into_iter()
                .chain(last_child(node))
                .any(|side| side.kind() == "string_literal")
                && child_of_kind(node, &["+"]).is_some() =>
        {
            draft.built_in("String")
        }
        "null_literal" => RawExprId::NOTHING,
        "string_literal" => draft.built_in("String"),
        "class_literal" => draft.built_in("Class"),
        "character_literal" => draft.built_in("char"),
        "true" | "false" => draft.built_in("boolean"),
        "decimal_integer_literal" => {
            draft.built_in(if draft.text(node).ends_with(['l', 'L']) { "long" } else { "int" })
        }
        kind if kind.ends_with("_literal") => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

/// `super(…)` and `this(…)` construct a class.
fn other_constructor<'s>(draft: &mut Draft<'s>, call: Node<'s>) -> Option<RawExprId> {
    let (word, class) =
        (field(call, "constructor")?, std::iter::successors(Some(call), Node::parent).nth(4)?);
    let named = match word.kind() {
        "super" => draft.type_of(field(class, "superclass")?.named_child(0)),
        _ => draft.value(field(class, "name")),
    };
    let callee = draft.moved(named, word);
    Some(draft.add(RawExpr::Call(callee)))
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "type_identifier" if draft.text(node) == "var" => RawExprId::UNKNOWN,
        "type_identifier" | "scoped_type_identifier" => draft.wrap(RawExpr::Instance, node),
        "generic_type" => {
            let of = draft.type_of(node.named_child(0));
            draft.applied_to(of, node.named_child(1))
        }
        "array_type" => draft.sequence(field(node, "element")),
        "wildcard" | "annotated_type" => draft.instance(last_child(node)),
        "catch_type" => draft.any_of(&named_children(node)),
        "integral_type" | "floating_point_type" | "boolean_type" => draft.built_in(draft.text(node)),
        "void_type" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    match node.kind() {
        "formal_parameter" => Some((Slot::Required, draft.instance(field(node, "type")))),
        "spread_parameter" => Some((
            Slot::Rest,
            draft.instance(named_children(node).into_iter().find(|part| part.kind() != "modifiers")),
        )),
        _ => None,
    }
}
