//! Rust.

mod imports;
mod locate;
mod macros;
mod manifest;
mod web;

use super::is_capitalized;
use crate::extract::facts::Usage;
use crate::extract::semantics::{Containers, DEREFERENCE, Fields, Semantics};
use crate::extract::syntax::{Draft, Node, Part, RawExpr, RawExprId, field, last_child, named_children};
use crate::extract::syntax::{Language, Mining, Pattern, Slot, Syntax};

pub static RUST: Language = Language {
    name: "rust",
    extensions: &["rs"],
    grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &SYNTAX,
    semantics: &SEMANTICS,
    modules: &locate::MODULES,
    web: &web::WEB,
    ..Language::USUAL
};

static SYNTAX: Syntax = Syntax {
    value,
    instance,
    pattern,
    part,
    parameter,
    custom,
    preprocess: Some(macros::preprocess_items),
    definition_starts: &[
        "pub ",
        "pub(",
        "fn ",
        "async fn ",
        "impl",
        "struct ",
        "enum ",
        "trait ",
        "mod ",
        "#[",
    ],
    self_value: "self",
    self_type: "Self",
    mining: &MINING,
    ..Syntax::USUAL
};

#[rustfmt::skip]
static MINING: Mining = Mining {
    raises: &[("Err(", "Fails with"), ("bail!(", "Fails with"), ("panic!(", "Panics with")],
    environment: &["env::var(", "env::var_os(", "env!(", "option_env!("],
    deprecation: &["#[deprecated"],
    auth_guards: &["#[protect(", "#[has_permissions(", "#[has_roles(", "login_required!(", "permission_required!(",
        "require_auth(", "require_role(", "require_permission("],
    shell: &["Command::new("],
    sql: &[".execute(", ".execute_batch(", ".batch_execute(", ".query(", ".query_row(", ".prepare(", "sqlx::query(",
        "sqlx::query_as(", "sql_query("],
    sql_leads: &["&format!("],
};

#[rustfmt::skip]
static SEMANTICS: Semantics = Semantics {
    family: "rust",
    is_public: |_, signature| signature.starts_with("pub "),
    virtual_methods: false,
    fields: Fields { apart_from_methods: true, ..Fields::USUAL },
    inner_modules_see_outer: false,
    inert_bases: &["Clone", "Copy", "Debug", "Send", "Sized", "Sync", "Unpin"],
    makes_outside_value: |name| is_capitalized(name) || matches!(name, "new" | "with_capacity"),
    wrapper_methods: &["as_mut", "as_ref", "clone", "deref", "deref_mut", "fmt", "get_mut", "get_ref", "set"],
    pointer_target: Some("Target"),
    containers: &Containers {
        give_element: &["borrow", "borrow_mut", "expect", "get_or_init", "get_or_insert_with", "unwrap",
            "unwrap_or", "unwrap_or_default", "unwrap_or_else", "unwrap_unchecked"],
        give_container: &["as_deref", "as_deref_mut", "as_mut", "as_pin_mut", "as_ptr", "as_ref", "as_slice", "back", "cloned",
            "context", "copied", "drain", "filter", "find", "first", "front", "get", "get_mut", "into_iter", "iter",
            "iter_mut", "last", "last_mut", "lock", "map_err", "next", "ok", "ok_or", "ok_or_else", "or", "or_else",
            "peek", "peekable", "pop", "pop_back", "pop_front", "read", "rev", "skip", "take", "upgrade", "values",
            "values_mut", "with_context", "write"],
        pass_element: &["all", "and_then", "any", "filter", "filter_map", "find", "find_map", "flat_map", "for_each",
            "is_none_or", "is_ok_and", "is_some_and", "map", "position", "retain", "skip_while", "sort_by_key",
            "take_while", "try_for_each", "try_with", "with"],
        give_keys: &["drain", "filter", "first", "into_iter", "iter", "iter_mut"],
    },
    common_methods: &[
        "and_then", "as_mut", "as_ref", "as_str", "clear", "clone", "collect", "contains", "expect", "extend",
        "filter", "first", "fmt", "get", "get_mut", "insert", "into", "into_iter", "is_empty", "is_err",
        "is_none", "is_ok", "is_some", "iter", "iter_mut", "join", "last", "len", "load", "lock", "map",
        "map_err", "max", "min", "next", "ok", "pop", "push", "read", "remove", "store", "take", "to_owned",
        "to_string", "unwrap", "unwrap_or", "unwrap_or_default", "unwrap_or_else", "write",
    ],
    ..Semantics::USUAL
};

/// Pointers and guards whose methods are, by `Deref`, those of the type inside.
const SEEN_THROUGH: [&str; 10] = [
    "Box",
    "Arc",
    "Rc",
    "Pin",
    "Ref",
    "RefMut",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "ManuallyDrop",
];

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match node.kind() {
        "token_tree" => macros::read_arguments(draft, node),
        "ordered_field_declaration_list" => {
            let types: Vec<_> = node.children_by_field_name("type").collect();
            for (name, of) in ["0", "1", "2", "3"].into_iter().zip(types) {
                draft.typed_field(name, of);
            }
        }
        "enum_variant" => {
            match (field(node, "name"), field(node, "body").filter(|body| body.kind().starts_with("ordered")))
            {
                // What it holds is a field of its enum, under the variant's name.
                (Some(name), Some(body)) => {
                    let held = draft.instance(body);
                    draft.field_at(draft.text(name), node.byte_range(), held);
                    draft.take_name(name);
                }
                (name, _) => name.into_iter().for_each(|name| draft.enum_constant(name, node)),
            }
        }
        "struct_expression" => {
            let object = draft.value(node);
            for part in field(node, "body")
                .map(named_children)
                .unwrap_or_default()
                .into_iter()
                .filter(|part| !part.kind().starts_with("base_"))
            {
                let Some(name) = field(part, "field").or(last_child(part)) else { continue };
                draft.use_field(Usage::Initial, object, name);
                draft.store(name, field(part, "value"));
            }
        }
        _ => imports::read(draft, node),
    }
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "type_identifier" | "self" => draft.name(node),
        "scoped_identifier" | "scoped_type_identifier" => path(draft, node),
        "field_expression" => draft.select(node, "value", "field"),
        "generic_function" => draft.value(field(node, "function")),
        "call_expression" => call(draft, node),
        "struct_expression" => draft.instance(field(node, "name")),
        "type_cast_expression" => draft.instance(field(node, "type")),
        "reference_expression" => draft.value(field(node, "value")),
        // `(self.f)()` calls a field, never the method of its name.
        "parenthesized_expression"
            if is_callee(node)
                && node.named_child(0).is_some_and(|inner| inner.kind() == "field_expression") =>
        {
            RawExprId::UNKNOWN
        }
        "parenthesized_expression" | "await_expression" => draft.value(node.named_child(0)),
        "unary_expression" if draft.text(node).starts_with('*') => {
            let pointer = draft.value(node.named_child(0));
            draft.implied_call(pointer, DEREFERENCE)
        }
        "try_expression" => draft.wrap(RawExpr::Element, node.named_child(0)),
        "index_expression" if node.named_child(1).is_some_and(|index| index.kind() == "range_expression") => {
            draft.value(node.named_child(0))
        }
        "index_expression" => draft.indexed(node.named_child(0)),
        "tuple_expression" => {
            let parts: Vec<_> = named_children(node).into_iter().map(|part| draft.value(part)).collect();
            draft.tuple(&parts)
        }
        "unsafe_block" | "block" | "else_clause" | "expression_statement"
            if !draft.text(node).ends_with(';') =>
        {
            draft.value(named_children(node).last().copied())
        }
        "expression_statement" if leaves(draft, node.named_child(0)) => RawExprId::NOTHING,
        _ if leaves(draft, Some(node)) => RawExprId::NOTHING,
        "if_expression" => draft.one_of(node, ["consequence", "alternative"]),
        "match_expression" => {
            let arms = field(node, "body").map(named_children).unwrap_or_default();
            let options: Vec<_> = arms.into_iter().map(|arm| draft.value(field(arm, "value"))).collect();
            draft.either(options)
        }
        "string_literal" | "raw_string_literal" | "integer_literal" | "array_expression"
        | "range_expression" => RawExprId::LITERAL,
        "macro_invocation"
            if field(node, "macro").is_some_and(|name| matches!(draft.text(name), "vec" | "format")) =>
        {
            RawExprId::LITERAL
        }
        _ => RawExprId::UNKNOWN,
    }
}

/// Whether an expression never gives a value.
fn leaves(draft: &Draft<'_>, node: Option<Node<'_>>) -> bool {
    node.is_some_and(|node| match node.kind() {
        "return_expression" | "continue_expression" | "break_expression" => true,
        "macro_invocation" => {
            ["panic!", "unreachable!", "todo!", "bail!"].iter().any(|name| draft.text(node).starts_with(name))
        }
        _ => false,
    })
}

fn is_callee(node: Node<'_>) -> bool {
    node.next_sibling().is_some_and(|next| next.kind() == "arguments")
}

fn call<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let callee = draft.value(field(node, "function"));
    let argument = field(node, "arguments").and_then(|arguments| arguments.named_child(0));
    let (object, name) = match draft.term(callee) {
        RawExpr::Member { object, name, .. } => (object, name),
        RawExpr::Name { name: "Some" | "Ok", .. } => {
            let held = draft.value(argument);
            return draft.applied(RawExprId::LITERAL, &[held]);
        }
        _ => return draft.add(RawExpr::Call(callee)),
    };
    match (draft.last_name(object), name, argument) {
        (Some((pointer, _)), "new" | "pin" | "new_unchecked" | "clone", Some(inner))
            if SEEN_THROUGH.contains(&pointer) =>
        {
            let inner = draft.value(inner);
            draft.wrapped(inner)
        }
        (_, "clone", None) => object,
        (Some((of, _)), _, _) if is_capitalized(of) && is_capitalized(name) => {
            draft.add(RawExpr::Instance(object))
        }
        // Usually derived, so there is no definition whose return type could say this.
        (Some((of, _)), "default", None) if is_capitalized(of) && of != "Default" => {
            draft.add(RawExpr::Instance(object))
        }
        _ => draft.add(RawExpr::Call(callee)),
    }
}

/// A path such as `crate::a::B::new`, in which `self` is the module.
fn path<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "scoped_identifier" | "scoped_type_identifier" => {
            let outer = field(node, "path")
                .map(|outer| draft.nested(|draft| path(draft, outer)).unwrap_or(RawExprId::UNKNOWN));
            field(node, "name").map_or(RawExprId::UNKNOWN, |name| imports::step(draft, outer, name))
        }
        "identifier" | "type_identifier" | "self" | "super" | "crate" => imports::step(draft, None, node),
        _ => draft.type_of(node),
    }
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let source = draft.slice(0..node.end_byte());
    let says_nothing = |bound: &Node<'s>| {
        matches!(bound.kind(), "lifetime" | "removed_trait_bound")
            || source.get(bound.byte_range()).is_some_and(|name| SEMANTICS.inert_bases.contains(&name))
    };
    let first_type = |list: Node<'s>| named_children(list).into_iter().find(|child| !says_nothing(child));
    match node.kind() {
        "type_identifier" if draft.text(node) == "_" => RawExprId::UNKNOWN,
        "type_identifier" | "scoped_type_identifier" | "scoped_identifier" | "identifier" => {
            draft.wrap(RawExpr::Instance, node)
        }
        "reference_type" => draft.instance(field(node, "type")),
        "qualified_type" => draft.instance(field(node, "alias")),
        "dynamic_type" | "abstract_type" => draft.instance(field(node, "trait")),
        "trait_bounds" | "bracketed_type" => draft.instance(first_type(node)),
        "bounded_type" => {
            let is_telling = |bound: &Node<'s>| !says_nothing(&field(*bound, "trait").unwrap_or(*bound));
            draft.instance(named_children(node).into_iter().find(is_telling))
        }
        "generic_type" | "generic_type_with_turbofish" => {
            let base = field(node, "type");
            let is_seen_through = base
                .is_some_and(|base| SEEN_THROUGH.contains(&draft.text(field(base, "name").unwrap_or(base))));
            if !is_seen_through {
                let mut arguments = field(node, "type_arguments").map(named_children).unwrap_or_default();
                arguments.retain(|argument| argument.kind() != "lifetime");
                let (of, arguments) = (draft.type_of(base), draft.instances(&arguments));
                return draft.applied(of, &arguments);
            }
            let inner = draft.instance(field(node, "type_arguments").and_then(first_type));
            draft.wrapped(inner)
        }
        "type_binding" => draft.instance(field(node, "type")),
        "pointer_type" => draft.sequence(field(node, "type")),
        "array_type" => draft.sequence(field(node, "element")),
        "tuple_type" | "ordered_field_declaration_list" => {
            let mut types = named_children(node);
            types.retain(|of| !matches!(of.kind(), "attribute_item" | "visibility_modifier"));
            let parts = draft.instances(&types);
            draft.tuple(&parts)
        }
        "function_type" => {
            let parameters =
                draft.instances(&field(node, "parameters").map(named_children).unwrap_or_default());
            let result = draft.instance(field(node, "return_type"));
            draft.function(result, &parameters)
        }
        "primitive_type" | "unit_type" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn pattern(node: Node<'_>, text: &str) -> Pattern {
    match node.kind() {
        // A capitalised name in a pattern is a constant or a variant.
        "identifier" if is_capitalized(text) => Pattern::Nothing,
        "identifier" | "shorthand_field_identifier" | "type_identifier" => Pattern::Name,
        "tuple_struct_pattern" | "struct_pattern" | "parameter" => Pattern::Except("type"),
        "scoped_identifier" | "macro_invocation" => Pattern::Nothing,
        _ => Pattern::Children,
    }
}

fn part<'s>(draft: &mut Draft<'s>, part: Part<'s>, whole: RawExprId) -> RawExprId {
    let of = field(part.whole, "type");
    match part.whole.kind() {
        "ref_pattern" | "mut_pattern" | "reference_pattern" | "field_pattern" | "captured_pattern" => whole,
        "struct_pattern" => {
            let holder = draft.instance(of);
            field(part.node, "name")
                .into_iter()
                .for_each(|name| draft.use_field(Usage::Lookup, holder, name));
            draft.member(holder, field(part.node, "name"))
        }
        _ if part.follows(draft, "..") => RawExprId::UNKNOWN,
        "tuple_pattern" => draft.nth(whole, part.position),
        "tuple_struct_pattern" => {
            let path = draft.value(of);
            match draft.term(path) {
                RawExpr::Name { name: "Some" | "Ok", .. } | RawExpr::Member { name: "Ready", .. } => {
                    draft.add(RawExpr::Element(whole))
                }
                RawExpr::Member { object, name, at } => {
                    let object = draft.add(RawExpr::Instance(object));
                    let held = draft.add(RawExpr::Member { object, name, at });
                    draft.nth(held, part.position)
                }
                _ => RawExprId::UNKNOWN,
            }
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    let of =
        field(node, "type").filter(|_| field(node, "pattern").is_some_and(|name| name.kind() != "self"))?;
    // Only a type parameter or a type that says so can be a closure's.
    let may_be_function = of.byte_range().len() <= 2 || draft.text(of).contains("Fn");
    Some((Slot::Required, if may_be_function { draft.instance(of) } else { RawExprId::UNKNOWN }))
}
