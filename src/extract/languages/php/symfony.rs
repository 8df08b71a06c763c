//! The routes of Symfony: `#[Route]` on controllers and their methods, and `@Route` in their comments.

use super::laravel::items;
use crate::extract::facts::Step;
use crate::extract::syntax::{METHODS, Node, Piece, Walker, field, last_child, leaves, named_children};
use crate::extract::text::names_in;

struct Declared<'s> {
    path: Vec<Piece>,
    methods: Vec<&'s str>,
    node: Node<'s>,
}

pub fn add_class<'s>(walker: &mut Walker<'_, 's>, class: Node<'s>) -> Option<()> {
    let (name, members) = (
        field(class, "name").filter(|_| class.kind() == "class_declaration")?,
        named_children(field(class, "body")?),
    );
    let (own, router) = (declared(walker, class), walker.make(Step::Root, "symfony", Vec::new(), class));
    let mut routes = Vec::new();
    members.iter().for_each(|&member| routes.extend(declared(walker, member)));
    // A class without routes on its methods is itself the handler.
    let invoked = members
        .iter()
        .find_map(|member| field(*member, "name").filter(|name| walker.draft.text(*name) == "__invoke"));
    match invoked.filter(|_| routes.is_empty()) {
        Some(node) => routes.extend(own.into_iter().map(|route| Declared { node, ..route })),
        None => {
            own.into_iter().take(1).for_each(|route| _ = walker.mark_class(Step::Prefix, route.path, name))
        }
    }
    for Declared { path, methods, node } in routes {
        for method in if methods.is_empty() { vec!["any"] } else { methods } {
            walker.consume_step().then(|| walker.action(router, method, path.clone(), node))?;
        }
    }
    Some(())
}

fn declared<'s>(walker: &mut Walker<'_, 's>, declaration: Node<'s>) -> Vec<Declared<'s>> {
    let verbs = |text: &'s str| {
        names_in(text).filter(|word| METHODS.contains(&&*word.to_ascii_lowercase())).collect()
    };
    let mut found = Vec::new();
    for attribute in field(declaration, "attributes")
        .map(named_children)
        .unwrap_or_default()
        .into_iter()
        .flat_map(named_children)
    {
        if attribute
            .named_child(0)
            .and_then(|name| leaves(name).pop())
            .is_none_or(|name| walker.draft.text(name) != "Route")
        {
            continue;
        }
        let arguments = field(attribute, "parameters").map(named_children).unwrap_or_default();
        let named = |key| {
            arguments
                .iter()
                .find(|given| field(**given, "name").map(|name| walker.draft.text(name)) == key)
                .copied()
                .and_then(last_child)
        };
        let (paths, methods) = (
            named(Some("path")).or(named(None)).map(items),
            named(Some("methods")).map_or("", |list| walker.draft.text(list)),
        );
        for path in paths.map_or(vec![None], |paths| paths.into_iter().map(Some).collect()) {
            let path =
                path.and_then(|path| walker.draft.string_at(path.start_byte())).map(|(pieces, _)| pieces);
            found.push(Declared { path: path.unwrap_or_default(), methods: verbs(methods), node: attribute });
        }
    }
    let comment = declaration.prev_named_sibling().filter(|before| before.kind() == "comment");
    for annotation in comment.map_or("", |comment| walker.draft.text(comment)).split("@Route(").skip(1) {
        let path = annotation
            .trim_start_matches([' ', '*', '\n'])
            .trim_start_matches("path=")
            .strip_prefix('"')
            .and_then(|rest| rest.split('"').next());
        let methods = annotation
            .split_once("methods=")
            .map_or("", |(_, rest)| rest.split(['}', ')']).next().unwrap_or(rest));
        let node = field(declaration, "name").unwrap_or(declaration);
        found.push(Declared {
            path: vec![Piece::Text(path.unwrap_or_default().to_owned())],
            methods: verbs(methods),
            node,
        });
    }
    found
}
