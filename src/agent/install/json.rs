//! Edits a client's JSON settings, keeping comments and layout. Errors are strings that the caller uses as the cause.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};

use super::entry::{PROGRAM, SERVER_NAME, Setup, without_toolset};
use crate::agent::clients::{Client, HookEventKind, Hooks, Layout, Server};

const HOOKS: &str = "hooks";
const VERSION: &str = "version";

pub fn with_server(server: &Server, text: &str, setup: Setup) -> Result<String, String> {
    edited(text, |top| {
        let entry = object_in(&object_in(top, server.key)?, SERVER_NAME)?;
        if entry.get("url").or(entry.get("httpUrl")).is_some() {
            return Err(format!("it already has a remote server named {SERVER_NAME}"));
        }
        if entry.get("command").is_none() {
            if server.has_type && entry.get("type").is_none() {
                entry.append("type", "stdio".into());
            }
            entry.append("command", PROGRAM.into());
        }
        set_arguments(&entry, &setup.arguments(server, arguments(&entry)));
        if let Some(key) = server.load_at_start.filter(|key| setup.with_hooks && entry.get(key).is_none()) {
            entry.append(key, true.into());
        }
        Ok(())
    })
}

/// An entry with the user's own settings is kept, and gets all tools.
pub fn without_server(server: &Server, text: &str) -> Result<String, String> {
    edited(text, |top| {
        let Some(servers) = top.object_value(server.key) else { return Ok(()) };
        let Some(entry) = servers.object_value(SERVER_NAME) else { return Ok(()) };
        let Some(others) = without_toolset(&arguments(&entry)) else { return Ok(()) };
        let is_ours =
            |key: &str| ["type", "command", "args"].contains(&key) || Some(key) == server.load_at_start;
        let has_own_keys = entry
            .properties()
            .iter()
            .any(|property| !property.decoded_name().is_some_and(|key| is_ours(&key)));
        if has_own_keys || text_in(&entry, "command").as_deref() != Some(PROGRAM) {
            set_arguments(&entry, &others);
            return Ok(());
        }
        remove(&servers, SERVER_NAME);
        remove_if_empty(top, server.key);
        Ok(())
    })
}

/// An event that already has our hook is left unchanged, including any edits by the user.
pub fn with_hooks(client: &Client, text: &str) -> Result<String, String> {
    edited(text, |top| {
        if client.hooks.layout == Layout::Cursor && top.get(VERSION).is_none() {
            top.insert(0, VERSION, 1.into());
        }
        let events = object_in(top, HOOKS)?;
        for &(event, moment) in client.hooks.events {
            let list = events.array_value_or_create(event).ok_or_else(|| format!("{event} is not a list"))?;
            if !list.elements().iter().flat_map(hooks_in).any(|hook| is_our_hook(client, &hook)) {
                list.append(element(client, moment));
            }
        }
        Ok(())
    })
}

pub fn without_hooks(client: &Client, text: &str) -> Result<String, String> {
    edited(text, |top| {
        let Some(events) = top.object_value(HOOKS) else { return Ok(()) };
        for event in events.properties().iter().filter_map(|property| property.decoded_name()) {
            for element in events.array_value(&event).map(|list| list.elements()).unwrap_or_default() {
                let (ours, others): (Vec<_>, Vec<_>) =
                    hooks_in(&element).into_iter().partition(|hook| is_our_hook(client, hook));
                if others.is_empty() && !ours.is_empty() {
                    element.remove();
                    remove_if_empty(&events, &event);
                    remove_if_empty(top, HOOKS);
                } else {
                    ours.into_iter().for_each(CstNode::remove);
                }
            }
        }
        Ok(())
    })
}

/// Whether the file has no settings and no comments. A format version does not count as a setting.
pub fn is_blank(text: &str) -> bool {
    let squeezed: String = text.split_whitespace().collect();
    ["{}", r#"{"version":1}"#].contains(&squeezed.as_str())
}

fn edited(text: &str, edit: impl FnOnce(&CstObject) -> Result<(), String>) -> Result<String, String> {
    let root = CstRootNode::parse(text, &Default::default()).map_err(|error| error.to_string())?;
    edit(&root.object_value_or_create().ok_or("the file is not an object")?)?;
    Ok(root.to_string())
}

/// Earlier releases treat `agent` as a usage error, whose exit code would block the agent's step.
fn element(client: &Client, moment: HookEventKind) -> CstInputValue {
    let Hooks { layout, timeout, readers, editors, shells, .. } = client.hooks;
    let tools = match moment {
        HookEventKind::BeforeTool => editors.to_vec(),
        HookEventKind::AfterTool => [readers, editors, shells].concat(),
        _ => Vec::new(),
    };
    let matcher = (!tools.is_empty()).then(|| ("matcher", tools.join("|").into()));
    let command = format!("{PROGRAM} agent hook {} || true", client.name);
    let hook = vec![
        ("type", "command".into()),
        ("command", command.into()),
        ("timeout", CstInputValue::Number(timeout.to_string())),
    ];
    let object = |pairs: Vec<(&str, CstInputValue)>| {
        CstInputValue::Object(pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    };
    object(match layout {
        Layout::Grouped => {
            matcher.into_iter().chain([(HOOKS, CstInputValue::Array(vec![object(hook)]))]).collect()
        }
        Layout::Flat => hook,
        Layout::Cursor => hook.into_iter().skip(1).chain(matcher).collect(),
    })
}

/// The hooks of a group, or else the element itself.
fn hooks_in(element: &CstNode) -> Vec<CstNode> {
    element
        .as_object()
        .and_then(|group| group.array_value(HOOKS))
        .map_or_else(|| vec![element.clone()], |list| list.elements())
}

fn is_our_hook(client: &Client, hook: &CstNode) -> bool {
    let command = hook.as_object().and_then(|hook| text_in(&hook, "command"));
    command.is_some_and(|command| {
        command.contains("ctx") && command.contains(&format!(" agent hook {}", client.name))
    })
}

fn object_in(outer: &CstObject, key: &str) -> Result<CstObject, String> {
    outer.object_value_or_create(key).ok_or_else(|| format!("{key} is not an object"))
}

fn text_in(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn arguments(entry: &CstObject) -> Vec<String> {
    let words = entry.array_value("args").map(|list| list.elements()).unwrap_or_default();
    words.iter().filter_map(|word| word.as_string_lit()?.decoded_value().ok()).collect()
}

fn set_arguments(entry: &CstObject, new: &[String]) {
    let list = CstInputValue::Array(new.iter().map(|word| word.as_str().into()).collect());
    match entry.get("args") {
        Some(_) if new == arguments(entry) => {}
        Some(property) => property.set_value(list),
        None => _ = entry.append("args", list),
    }
}

fn remove(object: &CstObject, key: &str) {
    object.get(key).into_iter().for_each(|property| property.remove());
}

/// A container with a comment in it does not count as empty.
fn remove_if_empty(object: &CstObject, key: &str) {
    let value = object.get(key).and_then(|property| property.value()).map(|value| value.to_string());
    if value.is_some_and(|value| {
        value.chars().all(|character| character.is_whitespace() || "[]{},".contains(character))
    }) {
        remove(object, key);
    }
}
