//! Kotlin. It shares its packages and its annotated controllers with Java.

mod declarations;
mod preprocess;
mod specs;
mod web;

use super::java;
use crate::extract::semantics::{ImplicitReceiver, Namespaces, Overloads, Semantics, TRAILING_BLOCK};
use crate::extract::syntax::{
    Draft, Node, RawExpr, RawExprId, child_after, child_of_kind, field, last_child, named_children,
};
use crate::extract::syntax::{Language, Mining, Slot, Syntax};

pub static KOTLIN: Language = Language {
    name: "kotlin",
    extensions: &["kt", "kts"],
    grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    interpreters: &["kotlin"],
    scan: |draft, text| {
        preprocess::add_type_arguments(draft, text);
        java::controllers::scan(draft, text);
    },
    syntax: &Syntax {
        value,
        instance,
        parameter,
        label: Some(label),
        keywords: Some(|draft, callee, arguments| {
            let is_named = |argument: &&Node<'_>| argument.child(1).is_some_and(|sign| sign.kind() == "=");
            draft.initialise(
                callee,
                arguments.iter().filter(is_named).filter_map(|argument| argument.child(0)),
            );
        }),
        custom: declarations::read,
        preprocess: Some(preprocess::respelled),
        mining: &Mining { raises: &[("throw ", "Throws"), ("error(", "Fails with")], ..java::MINING },
        ..Syntax::USUAL
    },
    semantics: &Semantics {
        namespaces: Some(&Namespaces {
            implied: ImplicitReceiver::AnyObject,
            overloads: Overloads::ByType,
            classes_are_values: true,
            has_extensions: true,
            ..Namespaces::USUAL
        }),
        call_method: Some("invoke"),
        is_public: Semantics::USUAL.is_public,
        ..java::SEMANTICS
    },
    modules: &java::manifests::MODULES,
    web: &web::WEB,
    ..Language::USUAL
};

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" if draft.text(node) == "null" => RawExprId::NOTHING,
        "identifier" if matches!(draft.text(node), "true" | "false") => draft.built_in("Boolean"),
        "identifier" => draft.name(node),
        "this_expression" if node.named_child_count() == 0 => draft.this(node),
        "this_expression" if draft.text(node)["this@".len()..].starts_with(char::is_uppercase) => {
            draft.wrap(RawExpr::Instance, node.named_child(0))
        }
        "super_expression" => draft.base(node),
        "user_type" => {
            let mut names = named_children(node);
            names.retain(|name| name.kind() == "identifier");
            draft.path(None, &names)
        }
        "navigation_expression" if draft.text(node).ends_with("::class") => draft.built_in("KClass"),
        "navigation_expression" if draft.text(node).ends_with("::class.java") => draft.built_in("Class"),
        "navigation_expression" => {
            let object = draft.value(node.named_child(0));
            draft.member(object, last_child(node))
        }
        "callable_reference" => draft.value(last_child(node)),
        "call_expression" => call(draft, node),
        "as_expression" => draft.instance(field(node, "right")),
        "parenthesized_expression" | "property_delegate" => draft.value(node.named_child(0)),
        // The grammar reads `!a.b()` as `(!a).b()`.
        "unary_expression"
            if draft.text(node).ends_with("!!") || draft.after(node).starts_with(['.', '?', '(']) =>
        {
            draft.value(field(node, "argument"))
        }
        "binary_expression" if child_of_kind(node, &["?:"]).is_some() => {
            draft.one_of(node, ["left", "right"])
        }
        "return_expression" | "throw_expression" => RawExprId::NOTHING,
        "index_expression" => draft.indexed(node.named_child(0)),
        "string_literal" | "multiline_string_literal" => draft.built_in("String"),
        "number_literal" if draft.text(node).bytes().all(|byte| byte.is_ascii_digit()) => {
            draft.built_in("Int")
        }
        "number_literal" => RawExprId::LITERAL,
        "lambda_literal" => draft.closure(),
        _ => RawExprId::UNKNOWN,
    }
}

fn call<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let Some(callee) = node.named_child(0) else { return RawExprId::UNKNOWN };
    let block = child_of_kind(node, &["annotated_lambda"]).and_then(last_child);
    let name = draft.text(if callee.kind() == "navigation_expression" {
        last_child(callee).unwrap_or(callee)
    } else {
        callee
    });
    match (block, name) {
        (Some(_), _) if callee.kind() == "call_expression" => draft.value(callee),
        (Some(block), "lazy") => draft.value(last_child(block)),
        (Some(_), "apply" | "also") => draft.value(callee.named_child(0)),
        (None, "listOf" | "mutableListOf" | "arrayListOf" | "setOf" | "mutableSetOf") => {
            draft.applied_to(RawExprId::LITERAL, child_of_kind(node, &["type_arguments"]))
        }
        _ => draft.wrap(RawExpr::Call, callee),
    }
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "user_type" => {
            let of = draft.value(node);
            draft.applied_to(of, last_child(node).filter(|list| list.kind() == "type_arguments"))
        }
        "nullable_type" | "parenthesized_type" | "type_projection" | "parameter" => {
            draft.instance(last_child(node))
        }
        "function_type" => {
            let list =
                child_of_kind(node, &["function_type_parameters"]).map(named_children).unwrap_or_default();
            let (result, parameters) = (draft.instance(last_child(node)), draft.instances(&list));
            let function = draft.function(result, &parameters);
            match node.named_child(0).filter(|first| first.kind() != "function_type_parameters") {
                Some(receiver) => {
                    let receiver = draft.instance(receiver);
                    let receiver = draft.add(RawExpr::RunsOn(receiver));
                    draft.either([function, receiver])
                }
                None => function,
            }
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    let of = child_after(node, ":").filter(|_| node.kind().ends_with("parameter"))?;
    let slot = match node.next_sibling() {
        _ if draft.slice(0..node.start_byte()).trim_end().ends_with("vararg") => Slot::Rest,
        _ if child_of_kind(node, &["modifiers"])
            .is_some_and(|words| draft.text(words).contains("vararg")) =>
        {
            Slot::Rest
        }
        Some(next) if next.kind() == "=" => Slot::Optional,
        _ if child_of_kind(node, &["="]).is_some() => Slot::Optional,
        _ => Slot::Required,
    };
    let of = draft.instance(of);
    Some((slot, draft.labelled(child_of_kind(node, &["identifier"]), of)))
}

fn label<'s>(draft: &mut Draft<'s>, argument: Node<'s>) -> RawExprId {
    if argument.kind() == "lambda_literal" {
        let block = draft.closure();
        return draft.add(RawExpr::Labelled(TRAILING_BLOCK, block));
    }
    let value = draft.value(last_child(argument));
    draft.labelled(argument.named_child(0).filter(|_| argument.named_child_count() > 1), value)
}
