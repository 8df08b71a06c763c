//! The routes of ASP.NET Core: attributes on controllers, and minimal APIs.

use crate::extract::facts::Step;
use crate::extract::languages::annotations::Annotation;
use crate::extract::syntax::{
    Call, Node, Piece, Router, Walker, child_after, child_of_kind, field, last_child, named_children,
};
use crate::extract::syntax::{METHODS, RouteRules};

const FRAMEWORK: &str = "aspnet";

pub const WEB: RouteRules = RouteRules {
    is_likely: |source| ["[Http", "Route(", "RoutePrefix(", ".Map"].iter().any(|clue| source.contains(clue)),
    visit,
    visit_call,
    parameters: |draft, function| {
        let all = field(function, "parameters").map(named_children).unwrap_or_default().into_iter();
        all.map(|parameter| (draft.text(field(parameter, "name").unwrap_or(parameter)), parameter)).collect()
    },
    router_type: |name| match name {
        "RouteGroupBuilder" => Some((Step::Part, FRAMEWORK)),
        "IEndpointRouteBuilder" => Some((Step::Root, FRAMEWORK)),
        _ => None,
    },
    fill: |path, controller, action| {
        let path = path.replace("[action]", action.trim_end_matches("Async"));
        path.trim_start_matches('~').replace("[controller]", controller.trim_end_matches("Controller"))
    },
    calls: &["invocation_expression"],
    members: &["member_access_expression"],
    functions: &["method_declaration", "lambda_expression", "local_function_statement"],
    wrappers: &["argument", "parenthesized_expression"],
    ..RouteRules::NONE
};

fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    match node.kind() {
        "class_declaration" => add_controller(walker, node).and(None),
        "variable_declarator" => {
            let (name, router) = (field(node, "name")?, walker.visit(child_after(node, "=")?));
            router.into_iter().for_each(|router| walker.assign(name, router, true));
            Some(None)
        }
        _ => None,
    }
}

fn visit_call<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<Option<Router>> {
    let (object, word) = (call.object?, call.name.strip_prefix("Map").unwrap_or_default().to_lowercase());
    if word != "group" && !(METHODS.contains(&&*word) && call.arguments.len() == 2) {
        // Any other method of a router may be an extension that adds routes to it.
        let router = walker.visit(object);
        router.into_iter().for_each(|router| walker.pass(router, call.callee, 0));
        for (position, &argument) in call.arguments.iter().enumerate() {
            walker.visit(argument).into_iter().for_each(|passed| walker.pass(passed, call.callee, position));
        }
        return Some(router);
    }
    let path = walker.path_or_prefix(last_child(*call.arguments.first()?));
    let router =
        walker.visit(object).unwrap_or_else(|| walker.make(Step::Root, FRAMEWORK, Vec::new(), object));
    if word == "group" {
        return Some(Some(walker.group(router, path, call.node)));
    }
    walker.route(router, &word, path, last_child(call.arguments[1]), call.node);
    Some(None)
}

fn add_controller<'s>(walker: &mut Walker<'_, 's>, class: Node<'s>) -> Option<()> {
    let (name, own) = (field(class, "name")?, Annotation::all(walker.draft, class));
    let routes = own.iter().filter(|attribute| matches!(attribute.name, "Route" | "RoutePrefix"));
    let prefixes: Vec<_> = routes.filter_map(|route| template(walker, route)).collect();
    let base = child_of_kind(class, &["base_list"]).and_then(|list| list.named_child(0));
    // A base that is not in the tree may bring a prefix, unless it is the framework's own.
    let may_inherit = walker.draft.text(name).ends_with("Controller")
        && base.is_some_and(|base| {
            !["Controller", "ControllerBase", "ApiController"].contains(&walker.draft.text(base))
        });
    if prefixes.is_empty() && may_inherit {
        walker.mark_class(Step::Prefix, vec![Piece::UNKNOWN], name).other = 1;
    }
    prefixes.into_iter().for_each(|prefix| _ = walker.mark_class(Step::Prefix, prefix, name));
    let mut router = None;
    for method in named_children(field(class, "body")?)
        .into_iter()
        .filter(|member| member.kind() == "method_declaration")
    {
        for (verb, path, node) in actions(walker, method) {
            let is_absolute = matches!(path.first(), Some(Piece::Text(text)) if text.starts_with(['/', '~']));
            let router = *router.get_or_insert_with(|| walker.make(Step::Root, FRAMEWORK, Vec::new(), class));
            let action = walker.consume_step().then(|| walker.action(router, verb, path, node))?;
            // Without any template, a convention that is set up elsewhere decides.
            (action.other, action.written) = (is_absolute.into(), "<unknown>/[controller]/[action]");
        }
    }
    Some(())
}

/// A verb without a template of its own takes those of the method's `Route` attributes.
fn actions<'s>(walker: &mut Walker<'_, 's>, method: Node<'s>) -> Vec<(&'s str, Vec<Piece>, Node<'s>)> {
    let attributes = Annotation::all(walker.draft, method);
    let routes = attributes.iter().filter(|attribute| attribute.name == "Route");
    let shared: Vec<_> = routes.filter_map(|route| Some((template(walker, route)?, route.node))).collect();
    let mut found = Vec::new();
    for attribute in &attributes {
        let Some(verb) =
            attribute.name.strip_prefix("Http").filter(|verb| METHODS.contains(&&*verb.to_lowercase()))
        else {
            continue;
        };
        match template(walker, attribute) {
            None if !shared.is_empty() => found.extend(
                shared
                    .iter()
                    .take_while(|_| walker.consume_step())
                    .map(|(path, _)| (verb, path.clone(), attribute.node)),
            ),
            own => found.push((verb, own.unwrap_or_default(), attribute.node)),
        }
    }
    if found.is_empty() {
        shared.into_iter().map(|(path, node)| ("ANY", path, node)).collect()
    } else {
        found
    }
}

fn template<'s>(walker: &mut Walker<'_, 's>, attribute: &Annotation<'s>) -> Option<Vec<Piece>> {
    attribute.values(&["", "template"]).first().map(|&path| walker.path(path))
}
