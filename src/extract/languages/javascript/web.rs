//! The routes of Express, Koa, Fastify and Hono.

use super::options::{listed, option, paths};
use super::{nest, next};
use crate::extract::facts::Step;
use crate::extract::syntax::{Call, Draft, Node, RawExpr, Router, Walker, field, named_children};
use crate::extract::syntax::{METHODS, RouteRules};

pub static WEB: RouteRules = RouteRules {
    is_likely,
    visit,
    visit_call,
    parameters,
    router_type: |name| match name
        .trim_start_matches([':', ' '])
        .trim_start_matches("express.")
        .split('<')
        .next()?
    {
        "Express" | "Application" => Some((Step::Root, "express")),
        "Router" => Some((Step::Part, "express")),
        "Hono" | "OpenAPIHono" => Some((Step::Whole, "hono")),
        "Koa" => Some((Step::Whole, "koa")),
        "FastifyInstance" => Some((Step::Whole, "fastify")),
        _ => None,
    },
    calls: &["call_expression", "new_expression"],
    members: &["member_expression"],
    functions: &["arrow_function", "function_expression", "function_declaration", "method_definition"],
    assignments: &[
        ("variable_declarator", ["name", "value"], true),
        ("assignment_expression", ["left", "right"], false),
    ],
    wrappers: &["parenthesized_expression", "await_expression", "non_null_expression"],
    adapters: &["bind"],
    has_receivers: false,
    file_routes: Some(next::route_of),
    ..RouteRules::NONE
};

/// A name that holds one of these is taken for a path, and any other for a middleware.
const PATH_WORDS: [&str; 6] = ["prefix", "path", "base", "url", "root", "version"];

fn is_likely(source: &str) -> bool {
    let takes_path = |name: &&str| {
        source.match_indices(*name).any(|(at, _)| {
            let rest = source[at + name.len()..].strip_prefix('(').map_or("", str::trim_start);
            source[..at].ends_with('.')
                && rest.starts_with(['"', '\'', '`'])
                && rest[1..].starts_with(['/', '$'])
        })
    };
    [
        "express",
        "Hono",
        "Router(",
        "Koa",
        "astify",
        "@Controller",
        "@Module",
        "setGlobalPrefix",
        "enableVersioning",
    ]
    .iter()
    .any(|clue| source.contains(clue))
        || METHODS.iter().chain(&["use", "route", "all"]).any(takes_path)
}

fn parameters<'s>(draft: &Draft<'s>, function: Node<'s>) -> Vec<(&'s str, Node<'s>)> {
    let all = field(function, "parameters")
        .map(named_children)
        .unwrap_or_else(|| field(function, "parameter").into_iter().collect());
    all.into_iter()
        .map(|parameter| (draft.text(field(parameter, "pattern").unwrap_or(parameter)), parameter))
        .collect()
}

fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    match node.kind() {
        "class_declaration" => nest::add_class(walker, node)?,
        "public_field_definition" | "field_definition" => {
            let (router, name) =
                (walker.visit(field(node, "value")?), field(node, "name").or(field(node, "property"))?);
            router.into_iter().for_each(|router| walker.hold_in_field(walker.draft.text(name), router, node));
        }
        "export_statement" if field(node, "value").is_some_and(|value| walker.call(value).is_some()) => {
            let (router, at) = (walker.visit(field(node, "value")?), node.start_byte());
            let export = walker.draft.add(RawExpr::Name { name: "default", at });
            router.into_iter().for_each(|router| walker.tie(Step::Assigned, router, export, node));
        }
        _ => return None,
    }
    Some(None)
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<Option<Router>> {
    let is_koa = walker.draft.has_after("koa-", "router") || walker.draft.has_after("@koa/", "router");
    let made = match call.name {
        "express" => Some((Step::Root, "express")),
        "Router" | "KoaRouter" => Some((Step::Part, if is_koa { "koa" } else { "express" })),
        "Koa" => Some((Step::Whole, "koa")),
        "Fastify" | "fastify" => Some((Step::Root, "fastify")),
        "Hono" | "OpenAPIHono" => Some((Step::Whole, "hono")),
        _ => None,
    };
    if let Some((step, framework)) = made {
        let prefix = call.arguments.first().and_then(|&options| option(walker, options, "prefix"));
        let prefix = walker.path(prefix);
        return Some(Some(walker.make(step, framework, prefix, call.node)));
    }
    let (&first, rest) = call.arguments.split_first()?;
    if let ("mount", None, &[child]) =
        (call.name, call.object, if rest.is_empty() { &call.arguments } else { rest })
    {
        let (outer, prefix, child) = (
            walker.fresh(),
            walker.path_or_prefix(Some(first).filter(|_| !rest.is_empty())),
            walker.router(child),
        );
        walker.mount(Step::Mount, outer, prefix, child, call.node);
        return Some(Some(outer));
    }
    let object = call.object?;
    let router = match (call.name, rest) {
        ("setGlobalPrefix" | "enableVersioning", _) => return nest::configure(walker, call).map(|()| None),
        ("prefix", []) if is_koa => {
            let (router, prefix) = (walker.router(object), walker.path(first));
            walker.mark(Step::Part, "koa", router, prefix, call.node);
            router
        }
        // Fastify calls a plugin with a router of its own.
        ("register", _) if walker.draft.source.contains("astify") => {
            let prefix = rest.first().and_then(|&options| option(walker, options, "prefix"));
            let (parent, prefix) = (walker.router(object), walker.path(prefix));
            let group = walker.group(parent, prefix, call.node);
            if walker.is_function(first) {
                _ = walker.visit_callback(first, Some(group))
            } else {
                walker.pass(group, first, 0)
            }
            parent
        }
        ("route", [])
            if let Some((url, handler)) =
                option(walker, first, "url").zip(option(walker, first, "handler")) =>
        {
            let (router, path) = (walker.router(object), walker.path_or_prefix(url));
            for method in listed(option(walker, first, "method")?) {
                walker.route(router, walker.draft.unquoted(method), path.clone(), Some(handler), call.node);
            }
            router
        }
        // On a variable, it gives a router of its own. In a chain, it is the prefix of the one being made.
        ("basePath", []) if walker.call(object).is_some() => {
            let (router, prefix) = (walker.router(object), walker.path(first));
            walker.mark(Step::Whole, "hono", router, prefix, call.node);
            router
        }
        ("route" | "basePath", []) => {
            let (parent, prefix) = (walker.router(object), walker.path_or_prefix(first));
            walker.group(parent, prefix, call.node)
        }
        ("use" | "route", _) => {
            let (parent, has_prefix) = (walker.router(object), !rest.is_empty() && is_path(walker, first));
            let prefixes = if has_prefix { paths(walker, first) } else { vec![Vec::new()] };
            for &argument in if has_prefix { rest } else { &call.arguments } {
                let child = walker.router(argument);
                prefixes
                    .iter()
                    .for_each(|prefix| walker.mount(Step::Mount, parent, prefix.clone(), child, call.node));
            }
            parent
        }
        ("on", [path, .., _]) => {
            let methods: Vec<String> =
                listed(first).into_iter().filter_map(|method| walker.string(method)).collect();
            let is_method = |method: &String| method.chars().all(|letter| letter.is_ascii_uppercase());
            let methods =
                Some(methods).filter(|methods| !methods.is_empty() && methods.iter().all(is_method))?;
            add_routes(walker, call, &methods, Some(*path))
        }
        (name, _) if METHODS.contains(&name) || name == "all" => {
            // After `route(PATH)`, the methods take only handlers.
            let path = Some(first)
                .filter(|_| !rest.is_empty() && (is_path(walker, first) || !follows_route(walker, object)));
            // In Hono, a method without a path has that of the call before it.
            let mut chain = std::iter::successors(walker.call(object), |call| walker.call(call.object?))
                .take(METHODS.len());
            let earlier = chain
                .find(|call| call.arguments.len() > 1)
                .filter(|call| METHODS.contains(&call.name))
                .map(|call| call.arguments[0]);
            let path =
                path.or(earlier.filter(|&earlier| is_path(walker, earlier) && !is_path(walker, first)));
            if path.is_none() && !follows_route(walker, object) {
                return None;
            }
            add_routes(walker, call, &[name.replace("all", "any")], path)
        }
        _ => return None,
    };
    Some(Some(router))
}

fn add_routes<'s>(
    walker: &mut Walker<'_, 's>,
    call: &Call<'s>,
    methods: &[String],
    path: Option<Node<'s>>,
) -> Router {
    let (object, handler) =
        (call.object.unwrap_or(call.callee), call.arguments.last().and_then(|&last| listed(last).pop()));
    let is_loose = walker.is_usual_parameter(object) && walker.draft.text(object) != "api";
    let router = walker.router(object);
    if is_loose && path.and_then(|path| walker.string(path)).is_some_and(|path| path.starts_with('/')) {
        let framework = if walker.draft.text(object) == "fastify" { "fastify" } else { "express" };
        walker.mark(Step::Part, framework, router, Vec::new(), object);
    }
    let is_handler = handler
        .is_some_and(|handler| !["object", "string", "number", "template_string"].contains(&handler.kind()));
    for path in path.map_or(vec![Vec::new()], |path| paths(walker, path)).into_iter().filter(|_| is_handler) {
        if walker.consume_step() {
            methods.iter().for_each(|method| walker.route(router, method, path.clone(), handler, call.node));
        }
    }
    router
}

fn follows_route<'s>(walker: &Walker<'_, 's>, object: Node<'s>) -> bool {
    let mut chain =
        std::iter::successors(walker.call(object), |call| walker.call(call.object?)).take(METHODS.len() + 2);
    chain.any(|call| call.name == "route" && call.arguments.len() == 1)
}

fn is_path(walker: &Walker<'_, '_>, node: Node<'_>) -> bool {
    let name = walker.draft.text(node);
    let is_named_so = || {
        PATH_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word))
            || !name.contains(char::is_lowercase)
    };
    match node.kind() {
        "identifier" | "member_expression" => is_named_so(),
        "array" => node.named_child(0).is_some_and(|first| first.kind().contains("string")),
        kind => ["string", "template_string", "binary_expression", "regex"].contains(&kind),
    }
}
