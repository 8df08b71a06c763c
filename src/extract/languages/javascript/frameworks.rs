//! What frameworks do with the functions and classes that they are given: wrap them, load them later, keep them in a
//! store, or make them known to templates.

use super::{imports, objects};
use crate::extract::facts::{COMPONENT, Usage};
use crate::extract::languages::templates::{self, tags::component_name};
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, last_child, named_children};

#[rustfmt::skip]
const WRAPPERS: [&str; 12] = [
    "memo", "forwardRef", "observer", "styled", "connect", "compose", "debounce", "throttle", "memoize", "once", "cache", "markRaw",
];
const LOADERS: [&str; 3] = ["dynamic", "defineAsyncComponent", "loadable"];
const STORES: [&str; 6] =
    ["create", "createStore", "createWithEqualityFn", "defineStore", "createSlice", "createContainer"];
/// The members of a store that lead to its actions, and the options that hold those.
const STORE_PARTS: [&str; 4] = ["actions", "getters", "reducers", "mutations"];
/// The methods that make their second argument known under their first.
#[rustfmt::skip]
const REGISTRARS: [(&str, &str); 7] = [
    ("component", COMPONENT), ("define", COMPONENT), ("filter", "filter "), ("addFilter", "filter "),
    ("registerFilter", "filter "), ("registerHelper", "tag "), ("addGlobal", "tag "),
];

/// `None` unless the call is one of a framework whose result is known.
pub fn result<'s>(draft: &mut Draft<'s>, call: Node<'s>) -> Option<RawExprId> {
    let (callee, arguments) =
        (field(call, "function")?, field(call, "arguments").filter(|list| list.kind() == "arguments")?);
    // As in `connect(…)(View)` and `create<State>()(…)`.
    let maker = field(callee, "function").unwrap_or(callee);
    let (name, first) = (draft.text(field(maker, "property").unwrap_or(maker)), arguments.named_child(0)?);
    let body = field(first, "body").filter(|_| first.kind() == "arrow_function");
    let is_default = || call.parent().is_some_and(|outer| outer.kind() == "export_statement");
    match first.kind() {
        _ if STORES.contains(&name) && maker.kind() == "identifier" => store(draft, call, arguments),
        "identifier" if name == "inject" => Some(draft.wrap(RawExpr::Instance, first)),
        "identifier" | "call_expression"
            if WRAPPERS.contains(&name) || is_named_with(name) || is_default() =>
        {
            let options = [draft.value(first), draft.wrap(RawExpr::Call, callee)];
            Some(draft.either(options))
        }
        _ if LOADERS.contains(&name) || name.to_ascii_lowercase().contains("lazy") => loaded(draft, body?),
        // A selector, as in `useTray((tray) => tray.addCup)`.
        _ if name.starts_with("use") && body?.kind() == "member_expression" => {
            let parameter =
                field(first, "parameter").or_else(|| field(first, "parameters")?.named_child(0))?;
            let (object, selected) = (field(body?, "object")?, field(body?, "property")?);
            let state = draft
                .text(parameter)
                .starts_with(draft.text(object))
                .then(|| draft.wrap(RawExpr::Call, callee))?;
            let selected = draft.member(state, Some(selected));
            draft.refer(Usage::Mention, selected, "");
            Some(selected)
        }
        _ => None,
    }
}

/// Angular's and Lit's classes are known to templates by what their decorators say.
pub fn decorator<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (holder, at) = (node.parent()?, node.start_byte());
    let class = draft.value(field(field(holder, "declaration").unwrap_or(holder), "name")?);
    let options = field(node.named_child(0)?, "arguments")?.named_child(0)?;
    if options.kind() == "string" {
        draft.register(COMPONENT, &component_name(draft.unquoted(options)), at, class);
    }
    for (key, value) in
        named_children(options).into_iter().filter_map(|pair| field(pair, "key").zip(field(pair, "value")))
    {
        let written = draft.unquoted(value);
        match draft.text(key) {
            "selector" => {
                for selector in written.split(',').map(str::trim) {
                    match selector.split_once('[') {
                        Some((_, attribute)) => {
                            draft.register("attribute ", attribute.split([']', '=']).next()?, at, class)
                        }
                        None => draft.register(COMPONENT, &component_name(selector), at, class),
                    }
                }
            }
            "name" => {
                let transform = draft.add(RawExpr::Member { object: class, name: "transform", at });
                draft.register("filter ", written, at, transform);
            }
            "template" => templates::read(draft, draft.source, value.byte_range(), |draft, name, at| {
                let object = draft.add(RawExpr::Name { name: "this", at });
                draft.add(RawExpr::Member { object, name, at })
            }),
            _ => {}
        }
    }
    Some(())
}

/// Finds what is registered by a call, and the templates that are rendered by their names.
pub fn scan<'s>(draft: &mut Draft<'s>, _: &'s str) {
    for (callee, at) in
        draft.calls_of(|name| name == "render" || REGISTRARS.iter().any(|(known, _)| *known == name))
    {
        let Some(name) = draft.literal_at(at) else { continue };
        let Some(&(_, kind)) = REGISTRARS.iter().find(|(known, _)| *known == callee) else {
            draft.use_file(name, at + 1);
            continue;
        };
        let after = draft.source[at + name.len() + 2..].trim_start_matches([',', ' ', '\n']);
        let value = draft.dotted(after.split([')', ',', '\n']).next().unwrap_or_default(), at);
        if value != RawExprId::UNKNOWN {
            draft.register(
                kind,
                &if kind == COMPONENT { component_name(name) } else { name.to_owned() },
                at,
                value,
            );
        }
    }
}

fn is_named_with(name: &str) -> bool {
    name.strip_prefix("with").is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// `import("./Atlas")` gives its default export, and `import("./a").then((m) => ({ default: m.Atlas }))` another.
fn loaded<'s>(draft: &mut Draft<'s>, body: Node<'s>) -> Option<RawExprId> {
    let (call, export) = match field(field(body, "function")?, "object") {
        Some(call) => (
            call,
            draft
                .text(field(body, "arguments")?)
                .rsplit_once('.')?
                .1
                .split([' ', '}', ')', ',', '\n'])
                .next()?,
        ),
        None => (body, "default"),
    };
    let object = imports::loaded_module(draft, call)?;
    let component = draft.add(RawExpr::Member { object, name: export, at: call.end_byte() - 1 });
    draft.refer(Usage::Mention, component, export);
    Some(component)
}

/// The stores of Zustand, Pinia and Redux Toolkit. Their actions are members of the variable that holds them.
fn store<'s>(draft: &mut Draft<'s>, call: Node<'s>, arguments: Node<'s>) -> Option<RawExprId> {
    let at = call.start_byte();
    let options =
        last_child(arguments).filter(|last| last.kind() == "object").map(named_children).unwrap_or_default();
    let is_part =
        |option: &Node<'s>| field(*option, "key").is_some_and(|key| STORE_PARTS.contains(&draft.text(key)));
    let parts =
        Vec::from_iter(options.into_iter().filter(is_part).filter_map(|option| field(option, "value")));
    if parts.is_empty() && !draft.text(arguments).contains("=>") {
        return None;
    }
    parts.into_iter().for_each(|part| _ = objects::returned(draft, part));
    let state = draft.add(RawExpr::Literally { at });
    let hook = draft.function(state, &[]);
    [("getState", hook), ("actions", state), ("use", state)]
        .into_iter()
        .for_each(|(name, value)| draft.literal_member(name, at, value));
    Some(hook)
}
