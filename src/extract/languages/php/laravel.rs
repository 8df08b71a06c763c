//! The routes of Laravel.

use crate::extract::facts::Step;
use crate::extract::languages::resources::{below, singular};
use crate::extract::syntax::METHODS;
use crate::extract::syntax::{
    Node, Piece, RawExpr, RawExprId, Router, Walker, field, last_child, named_children,
};

pub fn add_file<'s>(walker: &mut Walker<'_, 's>, file: Node<'s>) -> Option<Option<Router>> {
    let router = walker.make(Step::Root, "laravel", Vec::new(), file);
    walker.hold_in_file(router, file);
    read(walker, file, &Scope { router, path: String::new(), controller: RawExprId::UNKNOWN });
    Some(None)
}

/// Each with its method, whether it is about one member, and what follows in its path. An API has no forms.
const ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "get", false, ""),
    ("create", "get", false, "create"),
    ("store", "post", false, ""),
    ("show", "get", true, ""),
    ("edit", "get", true, "edit"),
    ("update", "put", true, ""),
    ("update", "patch", true, ""),
    ("destroy", "delete", true, ""),
];

#[derive(Clone)]
struct Scope {
    router: Router,
    path: String,
    controller: RawExprId,
}

/// One call of a chain such as `Route::prefix('a')->group(…)`.
struct Link<'s> {
    node: Node<'s>,
    name: &'s str,
    arguments: Vec<Node<'s>>,
}

fn read<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>, scope: &Scope) {
    walker.within(node, |walker| match chain(walker, node) {
        Some(links) => follow(walker, &links, scope.clone()),
        None if node.kind().starts_with("require") || node.kind().starts_with("include") => {
            load(walker, node, scope)
        }
        None if field(node, "name").is_some_and(|name| walker.draft.text(name) == "withRouting") => {
            configure(walker, node, scope)
        }
        None => named_children(node).into_iter().for_each(|child| read(walker, child, scope)),
    });
}

/// Serves the routes of the file whose path `node` ends in.
fn load<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>, scope: &Scope) {
    let written = walker.draft.text(node);
    if let Some(file) = written.split(['"', '\'']).rfind(|part| part.ends_with(".php")) {
        let child = walker
            .of_file(&if written.contains("__DIR__") { format!(".{file}") } else { file.to_owned() }, node);
        walker.mount(Step::Mount, scope.router, vec![Piece::Text(scope.path.clone())], child, node);
    }
}

/// `withRouting(api: …, apiPrefix: …, then: …)`.
fn configure<'s>(walker: &mut Walker<'_, 's>, call: Node<'s>, scope: &Scope) {
    let arguments = field(call, "arguments").map(named_children).unwrap_or_default();
    let named = |walker: &Walker<'_, 's>, key| {
        arguments
            .iter()
            .find(|given| field(**given, "name").is_some_and(|name| walker.draft.text(name) == key))
            .copied()
            .and_then(last_child)
    };
    let path = named(walker, "apiPrefix").map_or("api".to_owned(), |prefix| text(walker, prefix));
    for file in named(walker, "api").map(items).unwrap_or_default() {
        load(walker, file, &Scope { path: path.clone(), ..scope.clone() });
    }
    ["then", "using"]
        .into_iter()
        .filter_map(|key| named(walker, key))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|body| read(walker, body, scope));
}

/// `None` unless it starts at `Route::`.
fn chain<'s>(walker: &Walker<'_, 's>, mut node: Node<'s>) -> Option<Vec<Link<'s>>> {
    let mut links = Vec::new();
    loop {
        let arguments =
            named_children(field(node, "arguments")?).into_iter().filter_map(last_child).collect();
        links.push(Link { node, name: walker.draft.text(field(node, "name")?), arguments });
        if let Some(class) = field(node, "scope") {
            links.reverse();
            return (walker.draft.text(class).rsplit('\\').next() == Some("Route")).then_some(links);
        }
        node = field(node, "object")?;
    }
}

fn follow<'s>(walker: &mut Walker<'_, 's>, links: &[Link<'s>], mut scope: Scope) {
    for link in links {
        match (link.name, &link.arguments[..]) {
            ("prefix", &[prefix]) => scope.path = below(&scope.path, &text(walker, prefix)),
            ("controller", &[class]) => scope.controller = walker.draft.value(class),
            ("group", &[ref options @ .., body]) => {
                for option in options.iter().copied().flat_map(named_children) {
                    match named_children(option)[..] {
                        [key, value] if text(walker, key) == "prefix" => {
                            scope.path = below(&scope.path, &text(walker, value))
                        }
                        [key, value] if text(walker, key) == "controller" => {
                            scope.controller = walker.draft.value(value)
                        }
                        _ => {}
                    }
                }
                if body.kind().ends_with("_function") {
                    read(walker, body, &scope)
                } else {
                    items(body).into_iter().for_each(|file| load(walker, file, &scope))
                }
            }
            ("resource" | "apiResource", &[name, class, ..]) => {
                add_resource(walker, links, link, [name, class], &scope)
            }
            ("resources" | "apiResources", &[list, ..]) => {
                for entry in named_children(list) {
                    if let [name, class] = named_children(entry)[..] {
                        add_resource(walker, links, link, [name, class], &scope);
                    }
                }
            }
            ("match", &[methods, path, handler]) => {
                for method in strings(walker, &[methods]) {
                    add_single(walker, &method, [path, handler], link, &scope);
                }
            }
            (method, &[path, handler]) if method == "any" || METHODS.contains(&method) => {
                add_single(walker, method, [path, handler], link, &scope);
            }
            _ => {}
        }
    }
}

fn add_single<'s>(
    walker: &mut Walker<'_, 's>,
    method: &str,
    [path, handler]: [Node<'s>; 2],
    link: &Link<'s>,
    scope: &Scope,
) {
    let path = below(&scope.path, &text(walker, path));
    let (class, action) = match (handler.kind(), &named_children(handler)[..]) {
        ("anonymous_function" | "arrow_function", _) => {
            return walker.route_inline(
                scope.router,
                method,
                vec![Piece::Text(format!("/{path}"))],
                handler,
                link.node,
            );
        }
        ("array_creation_expression", &[class, action]) => {
            (walker.draft.value(last_child(class)), text(walker, last_child(action).unwrap_or(action)))
        }
        ("string" | "encapsed_string", _) => {
            let written = text(walker, handler);
            match written.split_once('@') {
                Some((class, action)) => {
                    let names = ["App", "Http", "Controllers"]
                        .into_iter()
                        .chain(class.split('\\').filter(|name| !name.is_empty()));
                    let draft = &mut *walker.draft;
                    let step = |object, name| {
                        draft.add(RawExpr::Member { object, name: draft.synthetic_name(name), at: 0 })
                    };
                    (names.fold(RawExprId::ROOT, step), action.to_owned())
                }
                None => (scope.controller, written),
            }
        }
        _ => (walker.draft.value(handler), "__invoke".to_owned()),
    };
    add_route(walker, method, &path, (class, &action), link, scope);
}

fn add_resource<'s>(
    walker: &mut Walker<'_, 's>,
    links: &[Link<'s>],
    link: &Link<'s>,
    [name, class]: [Node<'s>; 2],
    scope: &Scope,
) {
    let (mut collection, mut member) = (String::new(), scope.path.clone());
    for part in text(walker, name).split('.') {
        collection = below(&member, part);
        member = format!(
            "{collection}/{{{}}}",
            singular(part.rsplit('/').next().unwrap_or(part)).replace('-', "_")
        );
    }
    // Each may be a method of the chain, or a key among the last argument's options.
    let option = |word: &str| {
        let entries = link
            .arguments
            .last()
            .filter(|_| link.arguments.len() > 1)
            .copied()
            .map(named_children)
            .unwrap_or_default();
        let value = |entry| {
            if let [key, value] = named_children(entry)[..] {
                (text(walker, key) == word).then_some(vec![value])
            } else {
                None
            }
        };
        entries.into_iter().find_map(value)
    };
    let listed = |word| {
        links
            .iter()
            .find(|link| link.name == word)
            .map(|link| link.arguments.clone())
            .or_else(|| option(word))
            .map(|all| strings(walker, &all))
    };
    if listed("shallow").is_some() {
        member = below(
            &scope.path,
            &Vec::from_iter(member.rsplitn(3, '/').take(2)).into_iter().rev().collect::<Vec<_>>().join("/"),
        );
    }
    let (only, except, class) = (listed("only"), listed("except"), walker.draft.value(class));
    for (action, method, is_member, ending) in ACTIONS {
        let lists = |actions: &Vec<String>| actions.iter().any(|listed| listed == action);
        if only.as_ref().is_none_or(lists)
            && !except.as_ref().is_some_and(lists)
            && (link.name.starts_with("resource") || ending.is_empty())
        {
            add_route(
                walker,
                method,
                &below(if is_member { &member } else { &collection }, ending),
                (class, action),
                link,
                scope,
            );
        }
    }
}

fn add_route<'s>(
    walker: &mut Walker<'_, 's>,
    method: &str,
    path: &str,
    (class, action): (RawExprId, &str),
    link: &Link<'s>,
    scope: &Scope,
) {
    let draft = &mut *walker.draft;
    let written = format!("{}@{action}", draft.last_name(class).map_or("", |(name, _)| name));
    let target = draft.add(RawExpr::Member { object: class, name: draft.synthetic_name(action), at: 0 });
    walker.route_to(
        scope.router,
        method,
        vec![Piece::Text(format!("/{path}"))],
        (target, &written),
        link.node,
    );
}

fn text<'s>(walker: &Walker<'_, 's>, node: Node<'s>) -> String {
    let is_plain = node.kind().ends_with("string")
        && named_children(node).iter().all(|part| part.kind() != "variable_name");
    if is_plain { walker.draft.unquoted(node) } else { "<unknown>" }.to_owned()
}

/// Given one by one, or as an array.
fn strings<'s>(walker: &Walker<'_, 's>, arguments: &[Node<'s>]) -> Vec<String> {
    arguments.iter().copied().flat_map(items).map(|item| text(walker, item)).collect()
}

/// Those of an array, or else the node itself.
pub fn items(node: Node<'_>) -> Vec<Node<'_>> {
    match node.kind() {
        "array_creation_expression" => named_children(node).into_iter().filter_map(last_child).collect(),
        _ => vec![node],
    }
}
