//! The routes of FastAPI, Flask and Django.

use crate::extract::facts::Step;
use crate::extract::syntax::{Call, Draft, Node, Piece, RawExpr, Router, Walker, field, named_children};
use crate::extract::syntax::{METHODS, RouteRules};

pub static WEB: RouteRules = RouteRules {
    is_likely,
    visit,
    visit_call,
    is_main_guard: |condition| condition.contains("__name__"),
    parameters,
    router_type: |name| {
        maker(name.trim_matches(['"', '\'']).rsplit('.').next()?)
            .map(|(step, framework, _)| (step, framework))
    },
    calls: &["call"],
    members: &["attribute"],
    functions: &["function_definition", "lambda"],
    assignments: &[("assignment", ["left", "right"], true)],
    wrappers: &["parenthesized_expression"],
    adapters: &["as_view"],
    has_receivers: false,
    ..RouteRules::NONE
};

const PATTERN_MAKERS: [&str; 3] = ["path", "re_path", "url"];

fn is_likely(source: &str) -> bool {
    let clues = [
        "urlpatterns",
        "ROOT_URLCONF",
        "APIRouter",
        "FastAPI",
        "Flask",
        "Blueprint",
        "_router(",
        "_blueprint(",
        "add_url_rule",
        "add_api_route",
    ];
    let is_route = |decorator: &str| {
        let callee = decorator.split(['(', '\n']).next().unwrap_or_default();
        callee.rsplit_once('.').is_some_and(|(_, name)| name != "patch" && is_decorator(name))
    };
    clues.iter().any(|clue| source.contains(clue))
        || source.contains(".patch(\"/")
        || memchr::memchr_iter(b'@', source.as_bytes())
            .any(|at| is_route(&source[at..source.floor_char_boundary(at + 80)]))
}

fn is_decorator(name: &str) -> bool {
    METHODS.contains(&name) || ["route", "api_route", "websocket"].contains(&name)
}

/// With the keyword that gives its own prefix.
fn maker(name: &str) -> Option<(Step, &'static str, &'static str)> {
    match name {
        "FastAPI" => Some((Step::Root, "fastapi", "")),
        "APIRouter" => Some((Step::Part, "fastapi", "prefix")),
        "Flask" | "Quart" => Some((Step::Root, "flask", "")),
        "Blueprint" => Some((Step::Part, "flask", "url_prefix")),
        "DefaultRouter" | "SimpleRouter" => Some((Step::Part, "django", "")),
        _ => None,
    }
}

fn parameters<'s>(draft: &Draft<'s>, function: Node<'s>) -> Vec<(&'s str, Node<'s>)> {
    let named = |parameter: Node<'s>| {
        (draft.text(field(parameter, "name").or(parameter.named_child(0)).unwrap_or(parameter)), parameter)
    };
    let all = field(function, "parameters").map(named_children).unwrap_or_default();
    all.into_iter().map(named).filter(|(name, _)| !["self", "cls"].contains(name)).collect()
}

fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    match node.kind() {
        "decorator" => {
            let call = walker.call(node.named_child(0)?).filter(|call| is_decorator(call.name))?;
            let (object, path) = (call.object?, call.argument(0, "path").or(call.keyword("rule"))?);
            add_routes(walker, &call, object, path, None);
            if let Some(name) = field(field(node.parent()?, "definition")?, "name") {
                let view = walker.draft.name(name);
                walker.draft.register("url ", walker.draft.text(name), name.start_byte(), view);
            }
        }
        "assignment" | "augmented_assignment" => {
            let (target, value) = (field(node, "left")?, field(node, "right")?);
            if walker.draft.text(target) == "ROOT_URLCONF" {
                let (root, patterns) =
                    (walker.make(Step::Root, "django", Vec::new(), node), included(walker, value));
                walker.mount(Step::Mount, root, Vec::new(), patterns, node);
            } else if walker.draft.text(target) == "urlpatterns" || has_patterns(walker, value) {
                // Without a `ROOT_URLCONF`, only a module's patterns that include others may be the root.
                let includes =
                    ["include(", "site.urls"].iter().any(|clue| walker.draft.text(value).contains(clue));
                let before = walker.draft.slice(0..node.start_byte());
                let is_at_margin = before.is_empty() || before.ends_with('\n');
                let step = if includes && is_at_margin { Step::Whole } else { Step::Part };
                let list = walker.make(step, "django", Vec::new(), node);
                add_patterns(walker, list, value);
                walker.assign(target, list, true);
            } else {
                return None;
            }
        }
        _ => return None,
    }
    Some(None)
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<Option<Router>> {
    if let Some((step, framework, keyword)) = maker(call.name) {
        let prefix = walker.path(call.keyword(keyword));
        return Some(Some(walker.make(step, framework, prefix, call.node)));
    }
    let object = call.object?;
    match call.name {
        "include_router" | "register_blueprint" | "mount" => {
            let (child, prefix) = match call.name {
                "mount" => (call.argument(1, "app")?, call.argument(0, "path")),
                _ => (
                    call.argument(0, "router").or(call.keyword("blueprint"))?,
                    call.keyword("prefix").or(call.keyword("url_prefix")),
                ),
            };
            // Flask's prefix takes the place of the blueprint's own.
            let step = if call.keyword("url_prefix").is_some() { Step::Remount } else { Step::Mount };
            let (parent, prefix, child) = (walker.router(object), walker.path(prefix), walker.router(child));
            walker.mount(step, parent, prefix, child, call.node);
        }
        "add_api_route" | "add_url_rule" => {
            let handler = if call.name == "add_api_route" {
                call.argument(1, "endpoint")
            } else {
                call.argument(2, "view_func")
            };
            add_routes(
                walker,
                call,
                object,
                call.argument(0, "path").or(call.keyword("rule"))?,
                Some(handler?),
            );
        }
        "register" if call.arguments.len() >= 2 && walker.string(call.arguments[0]).is_some() => {
            let (router, mut path) = (walker.router(object), walker.path(call.arguments[0]));
            path.push(Piece::Text("/".to_owned()));
            walker.route(router, "any", path, Some(call.arguments[1]), call.node);
        }
        "append" | "extend" if walker.draft.text(object) == "urlpatterns" => {
            let list = walker.router(object);
            add_patterns(walker, list, *call.arguments.first()?);
        }
        _ => return None,
    }
    Some(None)
}

fn add_routes<'s>(
    walker: &mut Walker<'_, 's>,
    call: &Call<'s>,
    object: Node<'s>,
    path: Node<'s>,
    handler: Option<Node<'s>>,
) {
    let listed = call.keyword("methods").map(|list| {
        named_children(list).into_iter().filter_map(|method| walker.string(method)).collect::<Vec<_>>()
    });
    let is_class = handler.is_some_and(|handler| walker.draft.text(handler).contains(".as_view("));
    let methods = match listed {
        _ if METHODS.contains(&call.name) || call.name == "websocket" => vec![call.name.to_owned()],
        Some(listed) if !listed.is_empty() => listed,
        None if !is_class => vec!["get".to_owned()],
        _ => vec!["any".to_owned()],
    };
    let is_loose = walker.is_usual_parameter(object) && call.name == "route";
    let (router, path) = (walker.router(object), walker.path(path));
    if is_loose {
        walker.mark(Step::Part, "flask", router, Vec::new(), object);
    }
    methods.iter().for_each(|method| walker.route(router, method, path.clone(), handler, call.node));
}

fn has_patterns<'s>(walker: &Walker<'_, 's>, value: Node<'s>) -> bool {
    let first = Some(value)
        .filter(|value| ["list", "tuple"].contains(&value.kind()))
        .and_then(|list| named_children(list).first().copied());
    first
        .and_then(|first| walker.call(first))
        .is_some_and(|call| PATTERN_MAKERS.contains(&call.name) && call.arguments.len() >= 2)
}

/// Adds all the URL patterns that an expression lists.
fn add_patterns<'s>(walker: &mut Walker<'_, 's>, list: Router, value: Node<'s>) {
    let mut pending = vec![(list, value)];
    while let Some((list, node)) = pending.pop() {
        let Some(call) = walker.call(node) else {
            if ["identifier", "attribute"].contains(&node.kind()) {
                let other = included(walker, node);
                walker.mount(Step::Mount, list, Vec::new(), other, node);
            } else if ["list", "tuple", "binary_operator", "list_splat", "parenthesized_expression"]
                .contains(&node.kind())
            {
                pending.extend(named_children(node).into_iter().rev().map(|part| (list, part)));
            }
            continue;
        };
        let Some((route, view)) = call
            .argument(0, "route")
            .zip(call.argument(1, "view"))
            .filter(|_| PATTERN_MAKERS.contains(&call.name))
        else {
            let language = vec![Piece::Text("<language>/".to_owned())];
            let list = if call.name == "i18n_patterns" { walker.group(list, language, node) } else { list };
            pending.extend(
                call.arguments
                    .iter()
                    .rev()
                    .filter(|_| call.name.ends_with("patterns"))
                    .map(|&part| (list, part)),
            );
            continue;
        };
        let mut path = walker.path(route);
        for piece in path.iter_mut().filter(|_| call.name != "path") {
            if let Piece::Text(text) = piece {
                *text = text.trim_start_matches('^').trim_end_matches('$').to_owned();
            }
        }
        let Some(inner) =
            walker.call(view).filter(|call| call.name == "include").and_then(|call| call.argument(0, "arg"))
        else {
            walker.route(list, "any", path, Some(view), node);
            let view = walker.latest().map(|route| route.targets[0]);
            if let Some((name, view)) = call.keyword("name").and_then(|name| walker.string(name)).zip(view) {
                walker.draft.register("url ", &name, node.start_byte(), view);
            }
            continue;
        };
        // A pair is the patterns and their application's name.
        let inner =
            named_children(inner).first().copied().filter(|_| inner.kind() == "tuple").unwrap_or(inner);
        if inner.kind() == "list" {
            pending.push((walker.group(list, path, node), inner));
        } else {
            let other = included(walker, inner);
            walker.mount(Step::Mount, list, path, other, node);
        }
    }
}

/// The patterns that a module's dotted path, a module, a list or a REST framework's router stands for.
fn included<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Router {
    let at = node.start_byte();
    let named = match named_children(node)[..] {
        [_, content, _] if node.kind() == "string" => {
            walker.draft.add(RawExpr::Import { specifier: walker.draft.text(content), at })
        }
        [object, name]
            if walker.draft.text(name) == "urls" && walker.draft.text(object).ends_with("router") =>
        {
            return walker.router(object);
        }
        _ => walker.draft.value(node),
    };
    let (router, of_module) =
        (walker.fresh(), walker.draft.add(RawExpr::Member { object: named, name: "urlpatterns", at }));
    [of_module, named].into_iter().for_each(|target| walker.tie(Step::Named, router, target, node));
    router
}
