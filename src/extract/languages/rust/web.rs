//! The routes of axum and actix-web.

use crate::extract::facts::Step;
use crate::extract::syntax::{Call, Draft, Node, Piece, RawExpr, Router, Walker, field, named_children};
use crate::extract::syntax::{METHODS, RouteRules};

pub static WEB: RouteRules = RouteRules {
    is_likely: |source| {
        ["axum", "actix", "Router", ".service(", "ServiceConfig", "(\"/"]
            .iter()
            .any(|clue| source.contains(clue))
    },
    visit,
    visit_call,
    formatted,
    parameters,
    router_type: |name| name.ends_with("ServiceConfig").then_some((Step::Part, "actix-web")),
    calls: &["call_expression"],
    members: &["field_expression", "scoped_identifier"],
    functions: &["function_item", "closure_expression"],
    assignments: &[
        ("let_declaration", ["pattern", "value"], true),
        ("assignment_expression", ["left", "right"], false),
    ],
    wrappers: &[
        "parenthesized_expression",
        "block",
        "reference_expression",
        "await_expression",
        "try_expression",
    ],
    adapters: &[],
    has_receivers: false,
    ..RouteRules::NONE
};

fn parameters<'s>(draft: &Draft<'s>, function: Node<'s>) -> Vec<(&'s str, Node<'s>)> {
    let all = field(function, "parameters").map(named_children).unwrap_or_default().into_iter();
    let named =
        |parameter: Node<'s>| (draft.text(field(parameter, "pattern").unwrap_or(parameter)), parameter);
    all.filter(|parameter| parameter.kind() != "self_parameter").map(named).collect()
}

/// An attribute such as `#[get("/")]` makes its function a service.
fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    let attribute = node.named_child(0).filter(|_| node.kind() == "attribute_item")?;
    let name = walker.draft.text(attribute.named_child(0)?).trim_start_matches("actix_web::");
    let strings: Vec<Node<'s>> = named_children(field(attribute, "arguments")?)
        .into_iter()
        .filter(|part| part.kind() == "string_literal")
        .collect();
    let methods: Vec<String> = match name {
        "route" => strings
            .iter()
            .skip(1)
            .filter_map(|&method| walker.string(method))
            .filter(|method| METHODS.contains(&&*method.to_ascii_lowercase()))
            .collect(),
        _ => vec![METHODS.into_iter().find(|method| *method == name)?.to_owned()],
    };
    let function = std::iter::successors(Some(node), Node::next_named_sibling)
        .take(16)
        .find(|next| next.kind() == "function_item")?;
    let (path, name) = (walker.path(*strings.first()?), field(function, "name")?);
    let service = walker.make(Step::Part, "actix-web", Vec::new(), node);
    let own = walker.draft.add(RawExpr::Name { name: walker.draft.text(name), at: node.start_byte() });
    walker.tie(Step::Assigned, service, own, node);
    methods.iter().for_each(|method| walker.route(service, method, path.clone(), None, node));
    Some(None)
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<Option<Router>> {
    let is_method = call.callee.kind() == "field_expression";
    let owner =
        call.object.map_or("", |object| walker.draft.text(object).split("::<").next().unwrap_or_default());
    let made = match (owner.rsplit("::").next()?, call.name, &call.arguments[..]) {
        _ if is_method => None,
        ("Router", "new", []) => Some((Step::Whole, "axum", None)),
        ("App", "new", []) => Some((Step::Root, "actix-web", None)),
        ("web" | "", "scope" | "resource", &[prefix]) if !walker.is_function(prefix) => {
            Some((Step::Part, "actix-web", Some(prefix)))
        }
        _ => return None,
    };
    if let Some((step, framework, prefix)) = made {
        let prefix = walker.path(prefix);
        return Some(Some(walker.make(step, framework, prefix, call.node)));
    }
    let is_known = matches!(
        (call.name, call.arguments.len()),
        ("route", 1 | 2) | ("nest", 2) | ("merge" | "service" | "configure" | "to", 1)
    );
    let (router, last) = (walker.router(call.object.filter(|_| is_known)?), *call.arguments.last()?);
    let first = call.arguments.first().copied().filter(|_| call.arguments.len() == 2);
    match call.name {
        "route" => add_routes(walker, router, first, last, call.node),
        "to" => walker.route(router, "any", Vec::new(), Some(last), call.node),
        "configure" if walker.is_function(last) => walker.visit_function(last, Some(router)),
        "configure" => walker.pass(router, last, 0),
        _ => {
            let prefix = walker.path(first);
            let children = if last.kind() == "tuple_expression" { named_children(last) } else { vec![last] };
            for child in children {
                let child = walker.router(child);
                walker.mount(Step::Mount, router, prefix.clone(), child, call.node);
            }
        }
    }
    Some(Some(router))
}

/// Reads axum's `get(list).post(add)`, and actix-web's `web::get().to(list)`.
fn add_routes<'s>(
    walker: &mut Walker<'_, 's>,
    router: Router,
    path: Option<Node<'s>>,
    chain: Node<'s>,
    node: Node<'s>,
) {
    let calls: Vec<Call<'s>> =
        std::iter::successors(walker.call(chain), |call| walker.call(call.object?)).take(32).collect();
    let to = calls.iter().find(|call| call.name == "to").and_then(|call| call.arguments.first().copied());
    let path: Vec<Piece> = if to.is_some() { walker.path(path) } else { walker.path_or_prefix(path) };
    for call in calls.iter().rev() {
        let method =
            if call.name == "route" || (call.name == "to" && calls.len() == 1) { "any" } else { call.name };
        let handler = to.or(call.arguments.first().copied());
        if handler.is_some() && (METHODS.contains(&method) || method == "any") {
            walker.route(router, method, path.clone(), handler, node);
        }
    }
}

/// `format!("{API}/users/{{id}}")`, with names inside the braces or after the string.
fn formatted<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<Vec<Piece>> {
    let (text, mut pieces) = (draft.text(node).strip_prefix("format!")?, Vec::new());
    let mut parts = text.trim_end_matches(')').splitn(3, '"').skip(1);
    let (mut rest, mut arguments) =
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default().split(',').skip(1));
    while let Some((before, after)) = rest.split_once('{') {
        let is_escaped = after.starts_with('{');
        let (inside, after) = after.split_once(if is_escaped { "}}" } else { "}" }).unwrap_or((after, ""));
        let name = if inside.is_empty() { arguments.next().unwrap_or_default().trim() } else { inside };
        pieces.push(Piece::Text(before.to_owned()));
        pieces.push(match is_escaped {
            true => Piece::Text(format!("{inside}}}")),
            false => Piece::Value(draft.add(RawExpr::Name { name, at: node.start_byte() })),
        });
        rest = after;
    }
    pieces.push(Piece::Text(rest.to_owned()));
    Some(pieces)
}
