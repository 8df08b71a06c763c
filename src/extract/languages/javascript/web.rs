//! The routes of Express, Hono, NestJS and Next.js.

use tree_sitter::Node;

use crate::extract::facts::Step;
use crate::extract::modules::Project;
use crate::extract::syntax::{Call, Draft, Piece, Router, Term, Walker, field, named_children};
use crate::extract::syntax::{FileRoute, METHODS, Web};
use crate::git::path;

pub static WEB: Web = Web {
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
    file_routes: Some(next_route),
    ..Web::NONE
};

/// A name that holds one of these is taken for a path, and any other for a middleware.
const PATH_WORDS: [&str; 6] = ["prefix", "path", "base", "url", "root", "version"];
const NEXT_HANDLERS: [(&str, &str); 7] = [
    ("GET", "GET"),
    ("POST", "POST"),
    ("PUT", "PUT"),
    ("PATCH", "PATCH"),
    ("DELETE", "DELETE"),
    ("HEAD", "HEAD"),
    ("OPTIONS", "OPTIONS"),
];

fn is_likely(source: &str) -> bool {
    let takes_path = |name: &&str| {
        source.match_indices(*name).any(|(at, _)| {
            let rest = source[at + name.len()..].strip_prefix('(').map_or("", str::trim_start);
            source[..at].ends_with('.')
                && rest.starts_with(['"', '\'', '`'])
                && rest[1..].starts_with(['/', '$'])
        })
    };
    ["express", "Hono", "Router(", "@Controller", "setGlobalPrefix"].iter().any(|clue| source.contains(clue))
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
        "class_declaration" => {
            let exported = node.parent().filter(|parent| parent.kind() == "export_statement");
            let decorators = [Some(node), exported].into_iter().flatten().flat_map(named_children);
            let call = decorators
                .filter_map(|decorator| decorator_call(walker, decorator))
                .find(|call| call.name == "Controller")?;
            add_controller(walker, &call, field(node, "body")?);
        }
        "public_field_definition" | "field_definition" => {
            let (router, name) =
                (walker.visit(field(node, "value")?), field(node, "name").or(field(node, "property"))?);
            router.into_iter().for_each(|router| walker.hold_in_field(walker.draft.text(name), router, node));
        }
        "export_statement" if field(node, "value").is_some_and(|value| walker.call(value).is_some()) => {
            let (router, at) = (walker.visit(field(node, "value")?), node.start_byte());
            let export = walker.draft.add(Term::Name { name: "default", at });
            router.into_iter().for_each(|router| walker.tie(Step::Assigned, router, export, node));
        }
        _ => return None,
    }
    Some(None)
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<Option<Router>> {
    let made = match call.name {
        "express" => Some((Step::Root, "express")),
        "Router" => Some((Step::Part, "express")),
        "Hono" | "OpenAPIHono" => Some((Step::Whole, "hono")),
        _ => None,
    };
    if let Some((step, framework)) = made {
        return Some(Some(walker.make(step, framework, Vec::new(), call.node)));
    }
    let (object, (&first, rest)) = (call.object?, call.arguments.split_first()?);
    let router = match (call.name, rest) {
        ("setGlobalPrefix", _) => {
            let prefix = walker.path(first);
            walker.make(Step::GlobalPrefix, "nestjs", prefix, call.node)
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
        walker.mark(Step::Part, "express", router, Vec::new(), object);
    }
    let is_handler = handler
        .is_some_and(|handler| !["object", "string", "number", "template_string"].contains(&handler.kind()));
    for path in path.map_or(vec![Vec::new()], |path| paths(walker, path)).into_iter().filter(|_| is_handler) {
        if walker.goes_on() {
            methods.iter().for_each(|method| walker.route(router, method, path.clone(), handler, call.node));
        }
    }
    router
}

fn add_controller<'s>(walker: &mut Walker<'_, 's>, controller: &Call<'s>, body: Node<'s>) {
    let prefix = controller.arguments.first().and_then(|&argument| match argument.kind() {
        "object" => named_children(argument)
            .into_iter()
            .find(|pair| field(*pair, "key").is_some_and(|key| walker.draft.text(key) == "path"))
            .and_then(|pair| field(pair, "value")),
        _ => Some(argument),
    });
    // TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it.
    let parts = named_children(body)
        .into_iter()
        .flat_map(|member| [member].into_iter().chain(named_children(member)));
    let decorators: Vec<Call<'s>> = parts.filter_map(|part| decorator_call(walker, part)).collect();
    for prefix in prefix.map_or(vec![Vec::new()], |prefix| paths(walker, prefix)) {
        if !walker.goes_on() {
            return;
        }
        let router = walker.make(Step::Whole, "nestjs", prefix, controller.node);
        for call in &decorators {
            if !walker.goes_on() {
                return;
            }
            let method = call.name.to_ascii_lowercase().replace("all", "any");
            let paths = call.arguments.first().map_or(vec![Vec::new()], |&path| paths(walker, path));
            for path in paths.into_iter().filter(|_| METHODS.contains(&&*method) || method == "any") {
                walker.route(router, &method, path, None, call.node);
            }
        }
    }
}

fn decorator_call<'s>(walker: &Walker<'_, 's>, node: Node<'s>) -> Option<Call<'s>> {
    walker.call(node.named_child(0).filter(|_| node.kind() == "decorator")?)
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

fn listed(node: Node<'_>) -> Vec<Node<'_>> {
    if node.kind() == "array" { named_children(node) } else { vec![node] }
}

fn paths<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Vec<Vec<Piece>> {
    listed(node).into_iter().map(|path| walker.path_or_prefix(path)).collect()
}

/// In Next.js a file's place is its route. Without `project`, this only says whether the place could be one.
fn next_route(project: Option<&dyn Project>, file: &str) -> Option<FileRoute> {
    let (stem, extension) = path::stem_and_extension(file);
    let mut tops = path::ancestors(file)
        .filter(|folder| ["app", "pages"].contains(&path::file_name(folder)))
        .collect::<Vec<_>>();
    tops.reverse();
    let is_next = |top: &&str| {
        let root = path::parent(top)
            .strip_suffix("src")
            .map_or(path::parent(top), |root| root.trim_end_matches('/'));
        project.is_none_or(|project| {
            let depends = project
                .facts(&path::join(root, "package.json"))
                .is_some_and(|facts| facts.dependencies().any(|name| name == "next"));
            depends
                || ["js", "mjs", "ts"]
                    .iter()
                    .any(|ending| project.has_file(&path::join(root, &format!("next.config.{ending}"))))
        })
    };
    // Exports named after methods in `app/**/route.ts` are sign enough.
    let top = tops
        .iter()
        .copied()
        .find(is_next)
        .or(tops.first().copied().filter(|top| stem == "route" && top.ends_with("app")))?;
    let below = &file[top.len() + 1..file.len() - extension.len() - 1];
    let (place, handlers): (_, &[_]) = match (path::file_name(top), stem) {
        _ if below.split('/').any(|name| name.starts_with('_')) => return None,
        ("app", "route") => (path::parent(below), &NEXT_HANDLERS),
        ("app", "page") => (path::parent(below), &[("default", "GET")]),
        ("app", _) => return None,
        _ if below.starts_with("api/") => (below, &[("default", "ANY")]),
        _ => (below, &[("default", "GET")]),
    };
    let place = if stem == "index" { path::parent(place) } else { place };
    let names = place
        .split('/')
        .filter(|name| !(name.starts_with('@') || name.starts_with('(') && name.ends_with(')')));
    Some(FileRoute { framework: "nextjs", path: names.collect::<Vec<_>>().join("/"), handlers })
}
