//! The functional routes of Spring's WebFlux and MVC, in Java.

use super::controllers;
use crate::extract::facts::Step;
use crate::extract::languages::annotations::Annotation;
use crate::extract::syntax::{
    METHODS, Node, Piece, RawExpr, RouteRules, Router, Walker, field, named_children,
};

pub const WEB: RouteRules = RouteRules {
    is_likely: |source| controllers::is_likely(source) || source.contains("RouterFunction"),
    visit,
    parameters: |draft, function| {
        let Some(list) = field(function, "parameters") else { return Vec::new() };
        let all = if list.kind() == "identifier" { vec![list] } else { named_children(list) };
        all.into_iter()
            .map(|parameter| (draft.text(field(parameter, "name").unwrap_or(parameter)), parameter))
            .collect()
    },
    functions: &["method_declaration", "lambda_expression"],
    assignments: &[("variable_declarator", ["name", "value"], true)],
    wrappers: &["parenthesized_expression"],
    ..RouteRules::NONE
};

const FRAMEWORK: &str = "spring";

fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    let has_functions =
        walker.draft.has_after(".function.", "server") || walker.draft.has_after("servlet.", "function");
    match node.kind() {
        "method_invocation" if has_functions => visit_call(walker, node),
        "method_declaration" if !has_functions => Some(None),
        // The application serves what a bean is. Any other router is served wherever it is put.
        "method_declaration"
            if Annotation::all(walker.draft, node).iter().any(|annotation| annotation.name == "Bean") =>
        {
            let name = field(node, "name").filter(|_| {
                field(node, "type").is_some_and(|of| walker.draft.text(of).starts_with("RouterFunction"))
            })?;
            let (root, bean, method) = (
                walker.make(Step::Root, FRAMEWORK, Vec::new(), name),
                walker.fresh(),
                walker.draft.free_name(name),
            );
            let result = walker.draft.add(RawExpr::Call(method));
            walker.tie(Step::Named, bean, result, name);
            walker.mount(Step::Mount, root, Vec::new(), bean, name);
            None
        }
        _ => controllers::add_class(walker, node).and(None),
    }
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: Node<'s>) -> Option<Option<Router>> {
    let (name, arguments) =
        (walker.draft.text(field(call, "name")?), named_children(field(call, "arguments")?));
    let object = field(call, "object").filter(|object| {
        !walker.draft.text(*object).starts_with(char::is_uppercase) || object.kind() != "identifier"
    });
    let is_verb = METHODS.iter().any(|method| method.to_ascii_uppercase() == name);
    let known = object.and_then(|object| walker.visit(object));
    let router = match known {
        Some(router) => router,
        None if object.is_none() && matches!(name, "route" | "nest") => {
            walker.make(Step::Whole, FRAMEWORK, Vec::new(), call)
        }
        None if matches!(name, "and" | "andOther" | "andRoute" | "andNest")
            && walker.draft.text(object?).ends_with(')')
            && !has_predicate(walker, object?) =>
        {
            let (router, named) = (walker.fresh(), walker.fresh());
            walker.name(Step::Named, named, object?);
            walker.mount(Step::Mount, router, Vec::new(), named, call);
            router
        }
        None => {
            walker.visit_all(&arguments);
            return Some(None);
        }
    };
    match (name, &arguments[..]) {
        (_, [first, ..]) if is_verb => {
            let is_handler =
                |argument: &&Node<'s>| matches!(argument.kind(), "method_reference" | "lambda_expression");
            let handler = *arguments.iter().find(is_handler).or(arguments.last())?;
            let path = if *first == handler || has_predicate(walker, *first) {
                condition(walker, *first).1
            } else {
                walker.path(*first)
            };
            walker.route(router, name, path, Some(handler), call);
            let list = field(call, "arguments")?;
            let operation = walker
                .draft
                .text(list)
                .find("operationId(")
                .and_then(|at| walker.draft.literal_at(list.start_byte() + at + "operationId(".len()));
            walker.latest()?.operation = operation.unwrap_or_default();
        }
        ("route" | "andRoute", &[predicate, handler, ..]) => {
            let (method, path) = condition(walker, predicate);
            walker.route(router, method, path, Some(handler), call);
        }
        ("path" | "nest" | "andNest", &[prefix, inner, ..]) => {
            let prefix = if name == "path" { walker.path(prefix) } else { condition(walker, prefix).1 };
            let group = walker.group(router, prefix, call);
            add_inner(walker, group, inner);
        }
        ("add" | "and" | "andOther", &[inner]) => add_inner(walker, router, inner),
        _ => {}
    }
    Some(Some(router))
}

/// `inner` is a router, a function that gives one, or a function that adds to `parent`.
fn add_inner<'s>(walker: &mut Walker<'_, 's>, parent: Router, inner: Node<'s>) {
    let child = match inner.kind() {
        "lambda_expression"
            if field(inner, "parameters").is_some_and(|list| walker.draft.text(list) != "()") =>
        {
            walker.visit_callback(inner, Some(parent));
            return;
        }
        "lambda_expression" => {
            let body = field(inner, "body").unwrap_or(inner);
            let last = named_children(body)
                .pop()
                .filter(|_| body.kind() == "block")
                .and_then(|last| last.named_child(0));
            walker.router(last.unwrap_or(body))
        }
        "method_reference" => {
            let (child, result) = (walker.fresh(), walker.draft.wrap(RawExpr::Call, inner));
            walker.tie(Step::Named, child, result, inner);
            walker.pass(parent, inner, 0);
            child
        }
        _ => walker.router(inner),
    };
    walker.mount(Step::Mount, parent, Vec::new(), child, inner);
}

fn has_predicate(walker: &Walker<'_, '_>, node: Node<'_>) -> bool {
    let start = walker
        .draft
        .text(node)
        .trim_start_matches("RequestPredicates.")
        .split('(')
        .next()
        .unwrap_or_default();
    ["path", "accept", "contentType", "method"].contains(&start)
        || METHODS.iter().any(|method| method.to_ascii_uppercase() == start)
}

/// The method and the path that a predicate such as `GET("/owls").and(accept(…))` asks for.
fn condition<'s>(walker: &mut Walker<'_, 's>, predicate: Node<'s>) -> (&'s str, Vec<Piece>) {
    let (mut method, mut path, mut pending) = ("any", None, vec![predicate]);
    while let Some(node) = pending.pop().filter(|_| walker.consume_step()) {
        let (name, first) = (
            field(node, "name").map_or("", |name| walker.draft.text(name)),
            field(node, "arguments").and_then(|list| list.named_child(0)),
        );
        match name {
            "and" | "or" => {
                pending.extend(first.filter(|_| name == "and").into_iter().chain(field(node, "object")))
            }
            "path" => path = Some(walker.path(first)),
            "method" => {
                method = first.and_then(|verb| walker.draft.text(verb).rsplit('.').next()).unwrap_or(method)
            }
            _ if METHODS.contains(&&*name.to_ascii_lowercase()) => {
                (method, path) = (name, Some(walker.path(first)))
            }
            "accept" | "contentType" | "all" | "headers" | "queryParam" => {}
            _ if matches!(node.kind(), "lambda_expression" | "method_reference") => {}
            _ => path = path.or(Some(vec![Piece::UNKNOWN]).filter(|_| node == predicate)),
        }
    }
    (method, path.unwrap_or_default())
}
