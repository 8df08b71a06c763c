//! The routes of net/http, gin, chi, Echo, Fiber and gorilla/mux.

use crate::extract::facts::Step;
use crate::extract::syntax::{Call, Draft, Node, Piece, Router, Walker, field, named_children};
use crate::extract::syntax::{METHODS, RouteRules};

pub static WEB: RouteRules = RouteRules {
    is_likely: |source| {
        ["Handle", "gin.", "chi.", "echo.", "fiber.", "mux.", "NewServeMux", ".Group(", "(\"/"]
            .iter()
            .any(|clue| source.contains(clue))
    },
    visit,
    visit_call,
    parameters,
    router_type,
    calls: &["call_expression"],
    members: &["selector_expression"],
    functions: &["function_declaration", "method_declaration", "func_literal"],
    assignments: &[
        ("short_var_declaration", ["left", "right"], true),
        ("var_spec", ["name", "value"], true),
        ("const_spec", ["name", "value"], true),
        ("assignment_statement", ["left", "right"], false),
    ],
    wrappers: &["parenthesized_expression", "expression_list"],
    adapters: &[],
    has_receivers: true,
    ..RouteRules::NONE
};

fn router_type(name: &str) -> Option<(Step, &'static str)> {
    match name.trim_start_matches('*') {
        "gin.Engine" => Some((Step::Root, "gin")),
        "gin.RouterGroup" | "gin.IRouter" | "gin.IRoutes" => Some((Step::Part, "gin")),
        "chi.Router" | "chi.Mux" => Some((Step::Whole, "chi")),
        "echo.Echo" => Some((Step::Root, "echo")),
        "echo.Group" => Some((Step::Part, "echo")),
        "fiber.App" => Some((Step::Whole, "fiber")),
        "fiber.Router" => Some((Step::Part, "fiber")),
        "mux.Router" => Some((Step::Whole, "gorilla")),
        "http.ServeMux" => Some((Step::Whole, "net/http")),
        _ => None,
    }
}

fn parameters<'s>(draft: &Draft<'s>, function: Node<'s>) -> Vec<(&'s str, Node<'s>)> {
    let names = |declaration: Node<'s>| {
        let names = named_children(declaration).into_iter().filter(|name| name.kind() == "identifier");
        names.map(move |name| (draft.text(name), declaration))
    };
    field(function, "parameters")
        .map(named_children)
        .unwrap_or_default()
        .into_iter()
        .flat_map(names)
        .collect()
}

/// A struct's field says by its type that it holds a router.
fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    let (name, of) =
        field(node, "name").zip(field(node, "type")).filter(|_| node.kind() == "field_declaration")?;
    let (step, framework) = router_type(walker.draft.text(of))?;
    let router = walker.make(step, framework, Vec::new(), node);
    walker.hold_in_field(walker.draft.text(name), router, node);
    Some(None)
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<Option<Router>> {
    let object = call.object?;
    let made = match (walker.draft.text(object), call.name) {
        ("gin", "Default" | "New") => Some((Step::Root, "gin")),
        ("chi", "NewRouter" | "NewMux") => Some((Step::Whole, "chi")),
        ("echo", "New") => Some((Step::Root, "echo")),
        ("fiber", "New") => Some((Step::Whole, "fiber")),
        ("mux", "NewRouter") => Some((Step::Whole, "gorilla")),
        ("http", "NewServeMux") => Some((Step::Whole, "net/http")),
        _ => None,
    };
    if let Some((step, framework)) = made {
        return Some(Some(walker.make(step, framework, Vec::new(), call.node)));
    }
    let method = call.name.to_ascii_lowercase();
    match (call.name, &call.arguments[..]) {
        ("Route", &[prefix, body]) => add_group(walker, call, object, Some(prefix), body),
        // Gin's group takes a prefix, and chi's a function.
        ("Group", &[body]) if walker.is_function(body) => add_group(walker, call, object, None, body),
        ("Group", &[prefix, ..]) => {
            let (parent, prefix) = (walker.router(object), walker.path(prefix));
            return Some(Some(walker.group(parent, prefix, call.node)));
        }
        ("Subrouter", []) => {
            let inner = walker.call(object).filter(|inner| inner.name == "PathPrefix")?;
            let (parent, prefix) =
                (walker.router(inner.object?), walker.path(inner.arguments.first().copied()));
            return Some(Some(walker.group(parent, prefix, call.node)));
        }
        ("Methods", methods) => {
            let inner = walker
                .call(object)
                .filter(|inner| inner.name.starts_with("Handle") && inner.arguments.len() == 2)?;
            let (router, path) = (walker.router(inner.object?), walker.path(inner.arguments[0]));
            for &method in methods {
                walker.route(
                    router,
                    method_in(walker.draft.text(method)).unwrap_or("any"),
                    path.clone(),
                    Some(inner.arguments[1]),
                    inner.node,
                );
            }
        }
        ("Mount", &[prefix, child]) => {
            let (parent, prefix, child) = (walker.router(object), walker.path(prefix), walker.router(child));
            walker.mount(Step::Mount, parent, prefix, child, call.node);
        }
        ("Handle" | "HandleFunc", &[pattern, handler]) => add_pattern(walker, call, object, pattern, handler),
        ("Handle" | "Method" | "MethodFunc" | "Match", &[methods, path, .., handler]) => {
            let (router, path) = (walker.router(object), walker.path(path));
            let listed = field(methods, "body").map_or(vec![methods], named_children);
            for method in listed {
                let method = method_in(walker.draft.text(method)).unwrap_or("any");
                walker.route(router, method, path.clone(), Some(handler), call.node);
            }
        }
        (_, &[path, ref handlers @ ..])
            if !handlers.is_empty() && (METHODS.contains(&&*method) || method == "any") =>
        {
            // Echo takes middleware after the handler, and the others before it.
            let is_first = walker.draft.has_after("/labstack/", "echo");
            let handler = handlers[if is_first { 0 } else { handlers.len() - 1 }];
            let (router, path) = (walker.router(object), walker.path(path));
            walker.route(router, &method, path, Some(handler), call.node);
            return Some(Some(router));
        }
        _ => return None,
    }
    Some(None)
}

fn add_group<'s>(
    walker: &mut Walker<'_, 's>,
    call: &Call<'s>,
    object: Node<'s>,
    prefix: Option<Node<'s>>,
    body: Node<'s>,
) {
    let (parent, prefix) = (walker.router(object), walker.path(prefix));
    let group = walker.group(parent, prefix, call.node);
    if walker.is_function(body) {
        walker.visit_function(body, Some(group))
    } else {
        walker.pass(group, body, 0)
    }
}

/// A pattern may start with a method, and its handler may be another mux.
fn add_pattern<'s>(
    walker: &mut Walker<'_, 's>,
    call: &Call<'s>,
    object: Node<'s>,
    pattern: Node<'s>,
    handler: Node<'s>,
) {
    let is_default = walker.draft.text(object) == "http";
    let router = if is_default {
        walker.make(Step::Whole, "net/http", Vec::new(), object)
    } else {
        walker.router(object)
    };
    let stripping =
        walker.call(handler).filter(|inner| inner.name == "StripPrefix" && inner.arguments.len() == 2);
    let (prefix, inner) =
        stripping.map_or((None, handler), |inner| (Some(inner.arguments[0]), inner.arguments[1]));
    let known = (!walker.is_function(inner) && call.name == "Handle").then(|| walker.visit(inner)).flatten();
    if known.is_some() || prefix.is_some() {
        let (prefix, child) = (walker.path(prefix), known.unwrap_or_else(|| walker.router(inner)));
        return walker.mount(Step::Mount, router, prefix, child, call.node);
    }
    let (mut path, mut method) = (walker.path(pattern), "any".to_owned());
    if let Some(Piece::Text(first)) = path.first_mut()
        && let Some((verb, rest)) = first.split_once(' ')
    {
        (method, *first) = (verb.to_owned(), rest.trim_start().to_owned());
    }
    // The method may be a constant that is joined on.
    if let Some(verb) = walker
        .draft
        .text(pattern)
        .split('+')
        .next()
        .filter(|start| start.starts_with("http."))
        .and_then(method_in)
        && let [Piece::Value(_), Piece::Text(rest), ..] = &mut path[..]
    {
        (method, *rest) = (verb.to_owned(), rest.trim_start().to_owned());
        path.remove(0);
    }
    // A host may come before the path.
    if let Some(Piece::Text(first)) = path.first_mut() {
        first.drain(..first.find('/').unwrap_or(0));
    }
    walker.route(router, &method, path, Some(handler), call.node);
}

/// Of `"GET"` or `http.MethodGet`.
fn method_in(written: &str) -> Option<&str> {
    let quoted = || written.strip_prefix('"')?.strip_suffix('"');
    written
        .trim()
        .strip_prefix("http.Method")
        .or_else(quoted)
        .filter(|word| word.chars().all(|letter| letter.is_ascii_alphabetic()))
}
