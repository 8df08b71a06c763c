//! C and C++. A header may be either, so it is read as C++.

mod declarations;
mod fields;
mod includes;
mod macros;
mod platforms;
mod preprocess;
mod tokens;

use crate::extract::semantics::{Containers, Fields, Namespaces, Overloads, Semantics, has_modifier};
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, named_children};
use crate::extract::syntax::{Language, Mining, Slot, Syntax};

const DEFINITIONS: &str = include_str!("definitions.scm");
const REFERENCES: &str = include_str!("references.scm");
const CPP_QUERIES: &[&str] = &[DEFINITIONS, include_str!("cpp.scm"), REFERENCES];

pub static C: Language = dialect("c", &["c"], || tree_sitter_c::LANGUAGE.into(), &[DEFINITIONS, REFERENCES]);
pub static HEADER: Language = dialect("c", &["h"], || tree_sitter_cpp::LANGUAGE.into(), CPP_QUERIES);
pub static CPP: Language = dialect(
    "cpp",
    &["cc", "cpp", "cxx", "hh", "hpp", "hxx", "c++", "ipp", "tpp", "tcc", "txx", "inl", "cu", "cuh", "ino"],
    || tree_sitter_cpp::LANGUAGE.into(),
    CPP_QUERIES,
);

const fn dialect(
    name: &'static str,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    queries: &'static [&'static str],
) -> Language {
    Language {
        name,
        extensions,
        grammar: Some(grammar),
        queries,
        scan: macros::scan,
        syntax: if queries.len() == CPP_QUERIES.len() { &CPP_SYNTAX } else { &SYNTAX },
        semantics: &SEMANTICS,
        modules: &includes::MODULES,
        ..Language::USUAL
    }
}

static CPP_SYNTAX: Syntax = Syntax { label: Some(|draft, argument| draft.value(argument)), ..C_SYNTAX };
static SYNTAX: Syntax = C_SYNTAX;

const C_SYNTAX: Syntax = Syntax {
    value,
    instance,
    parameter,
    custom: declarations::read,
    preprocess: Some(preprocess::respelled),
    has_conditionals: true,
    mining: &MINING,
    ..Syntax::USUAL
};

const MINING: Mining = Mining {
    raises: &[("throw ", "Throws"), ("throw std::", "Throws")],
    environment: &["getenv("],
    deprecation: &["[[deprecated", "@deprecated"],
    auth_guards: &[],
    shell: &["system(", "popen(", "execv(", "execve(", "execvp(", "execl(", "execlp("],
    sql: &[],
    sql_leads: &[],
};

#[rustfmt::skip]
static SEMANTICS: Semantics = Semantics {
    family: "c",
    is_public: |_, signature| !has_modifier(signature, &["static"]),
    namespaces: Some(&Namespaces { sees_parents: true, opens_inner_spaces: true, needs_include: true, overloads: Overloads::ByType, converts_freely: true, ..Namespaces::USUAL }),
    constructor: Some(""),
    call_method: Some("operator()"),
    fields: Fields { has_bare_constants: true, ..Fields::USUAL },
    inert_bases: &["enable_shared_from_this"],
    makes_outside_value: |_| false,
    wrapper_methods: &["get", "release", "reset", "swap"],
    containers: &Containers { give_element: &["at", "back", "front", "top", "value"], give_container: &["begin"], pass_element: &[], give_keys: &[] },
    common_methods: &[
        "append", "at", "begin", "c_str", "clear", "data", "empty", "end", "erase", "find", "get", "insert", "push_back",
        "reset", "resize", "size",
    ],
    ..Semantics::USUAL
};

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "type_identifier" | "namespace_identifier" | "field_identifier" | "this" => {
            draft.name(node)
        }
        "template_function" | "template_type" => draft.value(field(node, "name")),
        "qualified_identifier" => {
            let start = field(node, "scope").is_none().then_some(RawExprId::ROOT);
            draft.path(start, &names_of(node))
        }
        "field_expression" => {
            let object = draft.value(field(node, "argument"));
            let object =
                if is_through_iterator(draft, node) { draft.add(RawExpr::Element(object)) } else { object };
            draft.member(object, field(node, "field").and_then(|name| names_of(name).pop()))
        }
        "call_expression" => {
            let callee = draft.value(field(node, "function"));
            let name = draft.last_name(callee).map_or("", |(name, _)| name);
            if name.ends_with("_cast") || matches!(name, "make_unique" | "make_shared") {
                let list =
                    field(node, "function").and_then(|function| field(innermost(function), "arguments"));
                return draft.instance(list.and_then(|list| list.named_child(0)));
            }
            draft.add(RawExpr::Call(callee))
        }
        "new_expression" | "cast_expression" | "compound_literal_expression" => {
            draft.instance(field(node, "type"))
        }
        "pointer_expression" => draft.value(field(node, "argument")),
        "parenthesized_expression" => draft.value(node.named_child(0)),
        "conditional_expression" => draft.one_of(node, ["consequence", "alternative"]),
        "subscript_expression" => draft.indexed(field(node, "argument")),
        "null" => RawExprId::NOTHING,
        "string_literal" | "raw_string_literal" | "concatenated_string" => draft.built_in("char"),
        "true" | "false" => draft.built_in("bool"),
        "number_literal" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

/// The names of `a::B<T>::c`.
fn names_of(mut node: Node<'_>) -> Vec<Node<'_>> {
    fn plain(name: Node<'_>) -> Node<'_> {
        field(name, "name").filter(|_| name.kind().starts_with("template_")).unwrap_or(name)
    }
    let mut names = Vec::new();
    while let ("qualified_identifier", Some(rest)) = (node.kind(), field(node, "name")) {
        names.extend(field(node, "scope").map(plain));
        node = rest;
    }
    names.push(plain(node));
    names
}

/// Whether it is `(*it)->name`, where `it` is no pointer to a pointer.
fn is_through_iterator(draft: &mut Draft<'_>, member: Node<'_>) -> bool {
    let name = draft.text(member).strip_prefix("(*").and_then(|rest| rest.split_once(")->"));
    let name = name.filter(|(name, rest)| {
        name.chars().chain(rest.chars()).all(|next| next.is_alphanumeric() || next == '_')
    });
    name.is_some_and(|(name, _)| draft.has_after(".", "begin") && !draft.has_after("**", name))
}

/// The last part of a qualified name, with its arguments.
fn innermost(node: Node<'_>) -> Node<'_> {
    let inner = |outer: &Node<'_>| outer.kind() == "qualified_identifier";
    std::iter::successors(Some(node), |outer| field(*outer, "name").filter(|_| inner(outer)))
        .last()
        .unwrap_or(node)
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "type_identifier" | "qualified_identifier" | "template_type" => {
            let (of, list) = (draft.value(node), field(innermost(node), "arguments"));
            if matches!(draft.last_name(of), Some(("unique_ptr" | "shared_ptr", _))) {
                let held = draft.instance(list.and_then(|list| list.named_child(0)));
                return draft.wrapped(held);
            }
            let arguments = draft.instances(&list.map(named_children).unwrap_or_default());
            draft.applied(of, &arguments)
        }
        "type_descriptor" => draft.instance(field(node, "type")),
        "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
            draft.instance(field(node, "name"))
        }
        "primitive_type" | "sized_type_specifier" => draft.built_in(draft.text(node)),
        _ => RawExprId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    let is_last_before_rest = draft.slice(node.end_byte()..node.end_byte() + 5) == ", ...";
    let slot = match node.kind() {
        _ if draft.text(node) == "void" => return None,
        "parameter_declaration" if !is_last_before_rest => Slot::Required,
        "optional_parameter_declaration" => Slot::Optional,
        _ => Slot::Rest,
    };
    Some((slot, draft.instance(field(node, "type"))))
}
