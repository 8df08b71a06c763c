//! The routes of NestJS: controllers, the modules that hold them, and what the application puts before them.

use super::options::{listed, option, paths};
use crate::extract::facts::{NO_VERSION, Step};
use crate::extract::syntax::{Call, METHODS, Node, Piece, Router, Walker, field, named_children};

const FRAMEWORK: &str = "nestjs";

/// `None` if it is neither a controller nor a module.
pub fn add_class<'s>(walker: &mut Walker<'_, 's>, class: Node<'s>) -> Option<()> {
    let exported = class.parent().filter(|parent| parent.kind() == "export_statement");
    let decorators = [Some(class), exported].into_iter().flatten().flat_map(named_children);
    let call = decorators
        .filter_map(|decorator| decorator_call(walker, decorator))
        .find(|call| matches!(call.name, "Controller" | "Module"))?;
    let (router, options) =
        (walker.make(Step::Whole, FRAMEWORK, Vec::new(), call.node), call.arguments.first().copied());
    walker.name(Step::Assigned, router, field(class, "name")?);
    if call.name == "Controller" {
        return add_controller(walker, router, options, field(class, "body")?);
    }
    let listed_under = |walker: &Walker<'_, 's>, key| {
        options.and_then(|options| option(walker, options, key)).map(listed).unwrap_or_default()
    };
    for controller in listed_under(walker, "controllers") {
        let child = walker.router(controller);
        walker.mount(Step::Mount, router, Vec::new(), child, controller);
    }
    for import in listed_under(walker, "imports") {
        if let Some(routes) =
            walker.call(import).filter(|call| walker.draft.text(call.callee).starts_with("RouterModule."))
        {
            let root = walker.make(Step::Whole, FRAMEWORK, Vec::new(), import);
            add_modules(walker, root, *routes.arguments.first()?);
        }
    }
    Some(())
}

/// `setGlobalPrefix` and `enableVersioning`.
pub fn configure<'s>(walker: &mut Walker<'_, 's>, call: &Call<'s>) -> Option<()> {
    let (first, last) = (*call.arguments.first()?, *call.arguments.last()?);
    if call.name == "setGlobalPrefix" {
        let prefix = walker.path(first);
        walker.make(Step::GlobalPrefix, FRAMEWORK, prefix, call.node);
        for exempt in option(walker, last, "exclude").map(listed).unwrap_or_default() {
            let path = walker.path(option(walker, exempt, "path").unwrap_or(exempt));
            walker.make(Step::Exempt, FRAMEWORK, path, exempt);
        }
    } else if option(walker, first, "type").is_none_or(|kind| walker.draft.text(kind).ends_with("URI")) {
        let prefix =
            option(walker, first, "prefix").map_or(Some("v".to_owned()), |prefix| walker.string(prefix));
        let default = versions(walker, option(walker, first, "defaultVersion")).pop();
        walker.make(Step::Versioned, FRAMEWORK, vec![Piece::Text(prefix.unwrap_or_default())], call.node);
        walker.latest()?.version = default?;
    }
    Some(())
}

/// A list of `{ path, module, children }`, in which a child may be a bare module.
fn add_modules<'s>(walker: &mut Walker<'_, 's>, parent: Router, list: Node<'s>) {
    for entry in listed(list) {
        walker.within(entry, |walker| {
            let prefix = walker.path(option(walker, entry, "path"));
            let group = walker.group(parent, prefix, entry);
            if let Some(module) =
                option(walker, entry, "module").or(Some(entry).filter(|entry| entry.kind() == "identifier"))
            {
                let module = walker.router(module);
                walker.mount(Step::Mount, group, Vec::new(), module, entry);
            }
            option(walker, entry, "children")
                .into_iter()
                .for_each(|children| add_modules(walker, group, children));
        });
    }
}

fn add_controller<'s>(
    walker: &mut Walker<'_, 's>,
    own: Router,
    options: Option<Node<'s>>,
    body: Node<'s>,
) -> Option<()> {
    let prefix = options
        .and_then(|given| if given.kind() == "object" { option(walker, given, "path") } else { Some(given) });
    let version = options.and_then(|options| option(walker, options, "version"));
    // TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it.
    let members = named_children(body);
    for prefix in prefix.map_or(vec![Vec::new()], |prefix| paths(walker, prefix)) {
        let router = walker.group(own, prefix, body);
        for member in members.split_inclusive(|member| member.kind() != "decorator") {
            let parts = member.iter().copied().chain(named_children(*member.last()?));
            let decorators = Vec::from_iter(parts.filter_map(|part| decorator_call(walker, part)));
            let own_version = decorators
                .iter()
                .find(|call| call.name == "Version")
                .and_then(|call| call.arguments.first().copied());
            for call in &decorators {
                let method = call.name.to_ascii_lowercase().replace("all", "any");
                let paths = call.arguments.first().map_or(vec![Vec::new()], |&path| paths(walker, path));
                for path in paths.into_iter().filter(|_| METHODS.contains(&&*method) || method == "any") {
                    for version in versions(walker, own_version.or(version)) {
                        walker
                            .consume_step()
                            .then(|| walker.route(router, &method, path.clone(), None, call.node))?;
                        walker.latest()?.version = version;
                    }
                }
            }
            walker.consume_step().then_some(())?;
        }
    }
    Some(())
}

/// One that is empty if none is given.
fn versions<'s>(walker: &mut Walker<'_, 's>, given: Option<Node<'s>>) -> Vec<String> {
    let spell = |version| match walker.draft.text(version) {
        "VERSION_NEUTRAL" => NO_VERSION.to_owned(),
        _ => walker.string(version).unwrap_or_else(|| "<unknown>".to_owned()),
    };
    given.map_or(vec![String::new()], |given| listed(given).into_iter().map(spell).collect())
}

fn decorator_call<'s>(walker: &Walker<'_, 's>, node: Node<'s>) -> Option<Call<'s>> {
    walker.call(node.named_child(0).filter(|_| node.kind() == "decorator")?)
}
