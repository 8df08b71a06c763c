//! The routes of Rails.

use crate::extract::facts::Step;
use crate::extract::languages::resources::{below, camel, plural, singular};
use crate::extract::syntax::{METHODS, Node, RouteRules};
use crate::extract::syntax::{Piece, RawExpr, RawExprId, Router, Walker, field, named_children};

pub const WEB: RouteRules = RouteRules {
    is_likely: |source| source.contains("routes.draw") || is_part(source),
    visit,
    ..RouteRules::NONE
};

/// Each with its method, whether it is about one member, and what follows in its path.
const ACTIONS: [(&str, &str, bool, &str); 8] = [
    ("index", "get", false, ""),
    ("create", "post", false, ""),
    ("new", "get", false, "new"),
    ("show", "get", true, ""),
    ("edit", "get", true, "edit"),
    ("update", "patch", true, ""),
    ("update", "put", true, ""),
    ("destroy", "delete", true, ""),
];

/// What the blocks around a line have set.
#[derive(Clone)]
struct Scope<'s> {
    router: Router,
    path: String,
    module: String,
    controller: String,
    /// The paths of the innermost resource.
    collection: String,
    member: String,
    /// Where members are served without their parents, if they are.
    shallow: Option<String>,
    /// The block that holds all routes, and so the concerns.
    top: Node<'s>,
}

/// One line of the file: `word "first", key: value do … end`.
struct Line<'s> {
    node: Node<'s>,
    names: Vec<String>,
    options: Vec<(String, Vec<String>)>,
}

/// A file that `draw` loads has routes at its left margin.
fn is_part(source: &str) -> bool {
    let starts = ["resources :", "resource :", "namespace :", "scope "];
    !source.contains("task ")
        && source.lines().any(|line| {
            starts.iter().any(|start| line.starts_with(start))
                || line.starts_with("get ") && line.contains('#')
        })
}

fn visit<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Option<Option<Router>> {
    let (router, block) = if node.kind() == "program" && !walker.draft.source.contains("routes.draw") {
        let router = walker.make(Step::Part, "rails", Vec::new(), node);
        walker.hold_in_file(router, node);
        (router, node)
    } else {
        let block = field(node, "block")
            .filter(|_| field(node, "method").is_some_and(|name| walker.draft.text(name) == "draw"))?;
        let owner = field(field(node, "receiver")?, "receiver")?;
        let is_engine = !walker.draft.text(owner).to_lowercase().contains("application");
        let router = walker.make(if is_engine { Step::Part } else { Step::Root }, "rails", Vec::new(), node);
        if is_engine {
            walker.name(Step::Named, router, owner);
        }
        (router, block)
    };
    let [path, module, controller, collection, member] = Default::default();
    read(
        walker,
        block,
        &Scope { router, path, module, controller, collection, member, shallow: None, top: block },
    );
    Some(None)
}

fn read<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>, scope: &Scope<'s>) {
    walker.within(node, |walker| match field(node, "method").filter(|_| field(node, "receiver").is_none()) {
        Some(word) => {
            let line = Line::read(walker, node);
            for inner in add(walker, walker.draft.text(word), &line, scope) {
                let named = if walker.draft.text(word) == "concerns" {
                    &line.names
                } else {
                    line.values("concerns").unwrap_or_default()
                };
                let concerns =
                    Vec::from_iter(named.iter().filter_map(|name| concern(walker, scope.top, name)));
                concerns
                    .into_iter()
                    .chain(field(node, "block"))
                    .for_each(|block| read(walker, block, &inner));
            }
        }
        None => named_children(node).into_iter().for_each(|child| read(walker, child, scope)),
    });
}

fn concern<'s>(walker: &Walker<'_, 's>, top: Node<'s>, name: &str) -> Option<Node<'s>> {
    let is_it = |line: &Node<'s>| {
        walker
            .draft
            .text(*line)
            .strip_prefix("concern :")
            .is_some_and(|rest| rest.split_whitespace().next() == Some(name))
    };
    field(named_children(field(top, "body").unwrap_or(top)).into_iter().find(is_it)?, "block")
}

/// Gives the scopes in which the line's block is read.
fn add<'s>(walker: &mut Walker<'_, 's>, word: &str, line: &Line<'s>, scope: &Scope<'s>) -> Vec<Scope<'s>> {
    let first = line.names.first().map_or("", String::as_str);
    let module = |own| below(&scope.module, line.option("module").unwrap_or(own));
    let path = || below(&scope.path, line.option("path").unwrap_or(first));
    let inner = match word {
        "namespace" => Scope { path: path(), module: module(first), ..scope.clone() },
        "scope" => {
            let controller = line.option("controller").unwrap_or(&scope.controller).to_owned();
            Scope { path: path(), module: module(""), controller, ..scope.clone() }
        }
        "controller" => Scope { controller: first.to_owned(), ..scope.clone() },
        "member" => Scope { path: scope.member.clone(), ..scope.clone() },
        "collection" => Scope { path: scope.collection.clone(), ..scope.clone() },
        "resources" | "resource" => {
            let scope = Scope { module: module(""), ..scope.clone() };
            return line
                .names
                .iter()
                .map(|name| add_resource(walker, word == "resources", name, line, &scope))
                .collect();
        }
        "concern" => return Vec::new(),
        "shallow" => Scope { shallow: Some(scope.path.clone()), ..scope.clone() },
        "draw" | "mount" => {
            let mounted = field(line.node, "arguments")
                .and_then(|list| list.named_child(0))
                .map(|first| field(first, "key").unwrap_or(first));
            let child = match mounted.filter(|_| word == "mount") {
                Some(engine) => walker.router(engine),
                None => walker.of_file(&format!("routes/{first}.rb"), line.node),
            };
            let at = if word == "mount" {
                walker.draft.text(line.node).split(['"', '\'']).nth(1).unwrap_or_default()
            } else {
                ""
            };
            walker.mount(
                Step::Mount,
                scope.router,
                vec![Piece::Text(below(&scope.path, at))],
                child,
                line.node,
            );
            return Vec::new();
        }
        _ if METHODS.contains(&word) || matches!(word, "root" | "match") => {
            add_single(walker, word, line, scope);
            return Vec::new();
        }
        _ => scope.clone(),
    };
    vec![inner]
}

fn add_resource<'s>(
    walker: &mut Walker<'_, 's>,
    is_many: bool,
    name: &str,
    line: &Line<'s>,
    scope: &Scope<'s>,
) -> Scope<'s> {
    let collection = below(&scope.path, line.option("path").unwrap_or(name));
    let shallow = scope.shallow.clone().or(walker
        .draft
        .text(field(line.node, "arguments").unwrap_or(line.node))
        .contains("shallow: true")
        .then(|| {
            // What namespaces have put before it stays.
            let outer = scope.collection.rsplit_once('/').map_or("", |(outer, _)| outer);
            if scope.collection.is_empty() { &scope.path } else { outer }.to_owned()
        }));
    let own = shallow
        .as_ref()
        .filter(|_| is_many)
        .map_or(collection.clone(), |base| below(base, line.option("path").unwrap_or(name)));
    let with_key = |key: String| if is_many { below(&own, &key) } else { collection.clone() };
    let key = line.option("param").unwrap_or("id");
    let inner = Scope {
        controller: line
            .option("controller")
            .map_or_else(|| if is_many { name.to_owned() } else { plural(name) }, str::to_owned),
        member: with_key(format!(":{key}")),
        path: with_key(format!(":{}_{key}", singular(name))),
        collection,
        shallow,
        ..scope.clone()
    };
    for (action, method, is_member, ending) in ACTIONS {
        let lists = |key| line.values(key).map(|actions| actions.iter().any(|listed| listed == action));
        if lists("only").unwrap_or(true)
            && !lists("except").unwrap_or(false)
            && (is_many || action != "index")
        {
            let path = below(if is_member { &inner.member } else { &inner.collection }, ending);
            add_route(walker, method, &path, Some((&inner.controller, action)), line, &inner);
        }
    }
    inner
}

fn add_single<'s>(walker: &mut Walker<'_, 's>, word: &str, line: &Line<'s>, scope: &Scope<'s>) {
    // In `get "path" => "controller#action"`, the path is the first key.
    let (written, target) = match (word, line.names.first(), line.options.first()) {
        ("root", first, _) => ("", first.map(String::as_str).or(line.option("to"))),
        (_, Some(path), _) => (path.as_str(), line.option("to")),
        (_, None, Some((path, _))) => (path.as_str(), line.option(path)),
        _ => return,
    };
    let outer = match line.option("on") {
        Some("member") => &scope.member,
        Some("collection") => &scope.collection,
        _ => &scope.path,
    };
    let controller = line.option("controller").unwrap_or(&scope.controller);
    let implied = written.trim_matches('/').replace('-', "_");
    let is_elsewhere =
        line.values("to").is_some() || line.names.is_empty() && line.option("action").is_none();
    let handler = match (target, line.option("action")) {
        (Some(target), _) => {
            target.split_once('#').or(Some((controller, target)).filter(|_| !controller.is_empty()))
        }
        (None, _) if is_elsewhere => None,
        (None, None) if controller.is_empty() => implied.rsplit_once('/'),
        (None, action) => Some((controller, action.unwrap_or(&implied))),
    };
    let methods = match word {
        "root" => vec!["get"],
        "match" => line
            .values("via")
            .unwrap_or_default()
            .iter()
            .map(|via| if via == "all" { "any" } else { via })
            .collect(),
        _ => vec![word],
    };
    for method in methods {
        add_route(walker, method, &below(outer, written), handler, line, scope);
    }
}

fn add_route<'s>(
    walker: &mut Walker<'_, 's>,
    method: &str,
    path: &str,
    handler: Option<(&str, &str)>,
    line: &Line<'s>,
    scope: &Scope<'s>,
) {
    let path = vec![Piece::Text(format!("/{path}"))];
    let Some((controller, action)) = handler else {
        let written = line.node.named_child(1).map_or("", |arguments| walker.draft.text(arguments));
        return walker.route_to(scope.router, method, path, (RawExprId::UNKNOWN, written), line.node);
    };
    let controller = below(if controller.starts_with('/') { "" } else { &scope.module }, controller);
    let draft = &mut *walker.draft;
    let class = format!("{controller}_controller").split('/').fold(RawExprId::ROOT, |object, name| {
        draft.add(RawExpr::Member { object, name: draft.synthetic_name(&camel(name)), at: 0 })
    });
    let object = draft.add(RawExpr::Instance(class));
    let target = draft.add(RawExpr::Member { object, name: draft.synthetic_name(action), at: 0 });
    walker.route_to(scope.router, method, path, (target, &format!("{controller}#{action}")), line.node);
}

impl<'s> Line<'s> {
    fn read(walker: &Walker<'_, 's>, node: Node<'s>) -> Self {
        let word = |node: Node<'s>| match node.kind() {
            "string" if named_children(node).iter().any(|part| part.kind() == "interpolation") => {
                Some("<unknown>".to_owned())
            }
            kind if kind.contains("symbol") || kind.contains("string") => Some(
                walker
                    .draft
                    .unquoted(node)
                    .trim_start_matches(if kind.contains("symbol") { ":" } else { "\0" })
                    .to_owned(),
            ),
            _ => None,
        };
        let words = |node: Node<'s>| {
            let all = if node.kind().ends_with("array") { named_children(node) } else { vec![node] };
            all.into_iter().filter_map(word).collect()
        };
        let arguments = field(node, "arguments").map(named_children).unwrap_or_default();
        let option = |&pair: &Node<'s>| Some((word(field(pair, "key")?)?, words(field(pair, "value")?)));
        Self {
            node,
            names: arguments.iter().copied().filter_map(word).collect(),
            options: arguments.iter().filter_map(option).collect(),
        }
    }

    fn values(&self, key: &str) -> Option<&[String]> {
        self.options.iter().find(|(known, _)| known == key).map(|(_, values)| &values[..])
    }

    fn option(&self, key: &str) -> Option<&str> {
        self.values(key)?.first().map(String::as_str)
    }
}
