//! The routes that Kotlin declares in nested blocks: those of Spring's router and of Ktor.

use crate::extract::facts::Step;
use crate::extract::languages::java::controllers;
use crate::extract::syntax::{
    METHODS, Node, RouteRules, Router, Walker, child_of_kind, field, last_child, named_children,
};

pub const WEB: RouteRules = RouteRules {
    is_likely: |source| {
        controllers::is_likely(source)
            || ["outer {", "io.ktor.server"].iter().any(|clue| source.contains(clue))
    },
    visit,
    ..RouteRules::NONE
};

/// A call, with the block that may follow it.
struct Line<'s> {
    callee: Node<'s>,
    name: &'s str,
    arguments: Vec<Node<'s>>,
    block: Option<Node<'s>>,
}

fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    let receiver = child_of_kind(node, &["user_type"]).filter(|_| node.kind() == "function_declaration");
    let (router, body) = match Line::read(walker, node) {
        Some(Line { name: "router" | "coRouter", block, .. }) => {
            (walker.make(Step::Root, "spring", Vec::new(), node), block?)
        }
        Some(Line { name: "routing", block, .. }) => {
            (walker.make(Step::Root, "ktor", Vec::new(), node), block?)
        }
        _ if receiver.is_some_and(|of| matches!(walker.draft.text(of), "Route" | "Routing")) => {
            let (router, name) = (walker.make(Step::Whole, "ktor", Vec::new(), node), field(node, "name")?);
            walker.take_as_parameter(router, name, 0);
            (router, child_of_kind(node, &["function_body"])?)
        }
        _ => return controllers::add_class(walker, node).and(None),
    };
    read(walker, body, router);
    Some(None)
}

fn read<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>, router: Router) {
    walker.within(node, |walker| {
        let Some(line) = Line::read(walker, node) else {
            return named_children(node).into_iter().for_each(|child| read(walker, child, router));
        };
        let first = line.arguments.first().copied();
        // Spring has `"/a".nest { … }` and `path("/a").nest { … }`.
        let object = line.callee.named_child(0).map(|object| {
            Line::read(walker, object)
                .map_or(Some(object), |call| call.arguments.first().copied().filter(|_| call.name == "path"))
        });
        let method = line.name.to_ascii_lowercase();
        match (line.name, line.block) {
            (_, block) if METHODS.contains(&method.as_str()) => {
                let path = walker.path(first.filter(|_| block.is_some() || line.arguments.len() > 1));
                match block {
                    Some(block) => walker.route_inline(router, &method, path, block, node),
                    None => walker.route(router, &method, path, line.arguments.last().copied(), node),
                }
            }
            ("route" | "nest", Some(block)) => {
                let prefix = walker.path(if line.name == "route" { first } else { object.flatten() });
                let group = walker.group(router, prefix, node);
                read(walker, block, group);
            }
            (_, Some(block)) => read(walker, block, router),
            (_, None) => walker.pass(router, line.callee, 0),
        }
    });
}

impl<'s> Line<'s> {
    fn read(walker: &Walker<'_, 's>, node: Node<'s>) -> Option<Self> {
        let first = node.named_child(0).filter(|_| node.kind() == "call_expression")?;
        let block = child_of_kind(node, &["annotated_lambda"]).and_then(last_child);
        let head = if block.is_some() && first.kind() == "call_expression" { first } else { node };
        let (callee, list) = (head.named_child(0)?, child_of_kind(head, &["value_arguments"]));
        let arguments =
            list.map(named_children).unwrap_or_default().into_iter().filter_map(last_child).collect();
        Some(Self { callee, name: walker.draft.text(last_child(callee).unwrap_or(callee)), arguments, block })
    }
}
