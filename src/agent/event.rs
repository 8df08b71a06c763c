//! Parses the JSON that an agent client sends to a hook. The clients use different names for the same few fields.

use std::path::PathBuf;

use serde_json::Value;

use super::clients::{HookEventKind, Hooks};
use super::shell::{self, Files};

/// The keys of a tool's input that may hold a path, or a list of them.
const PATH_KEYS: [&str; 10] = [
    "file_path",
    "filePath",
    "notebook_path",
    "absolute_path",
    "target_file",
    "path",
    "paths",
    "files",
    "include",
    "replacements",
];
/// The keys that may hold a patch.
const PATCH_KEYS: [&str; 3] = ["command", "input", "patch"];

/// When it is run by a script, Gemini CLI puts the output of the session-start hooks before the first prompt.
const ADDED_CONTEXT_END: &str = "</hook_context>";

pub struct Event {
    pub name: &'static str,
    pub directory: Option<PathBuf>,
    pub conversation: Option<String>,
    /// Empty for the main agent. A subagent has not seen what the main agent received.
    pub agent: String,
    pub happening: EventPayload,
}

pub enum EventPayload {
    Start {
        /// Whether the conversation was cleared or summarised.
        has_forgotten: bool,
    },
    Compaction,
    Prompt(String),
    /// The paths are as they were passed to the tool.
    Tool {
        files: Files,
        is_done: bool,
    },
}

impl Event {
    /// `None` for an event that needs no response.
    pub fn parse(hooks: &Hooks, json: &str) -> Option<Self> {
        let event: Value = serde_json::from_str(json).ok()?;
        let text = |keys: &[&str]| first_text(&event, keys);
        let named = text(&["hook_event_name", "hookEventName"])?;
        let &(name, moment) = hooks.events.iter().find(|(name, _)| *name == named)?;
        let happening = match moment {
            HookEventKind::Start => {
                EventPayload::Start { has_forgotten: matches!(text(&["source"]), Some("clear" | "compact")) }
            }
            HookEventKind::Compaction => EventPayload::Compaction,
            HookEventKind::Prompt => {
                EventPayload::Prompt(text(&["prompt"])?.rsplit(ADDED_CONTEXT_END).next()?.trim().to_owned())
            }
            HookEventKind::BeforeTool | HookEventKind::AfterTool => EventPayload::Tool {
                files: files_of(hooks, text(&["tool_name"])?, &event["tool_input"])?,
                is_done: moment == HookEventKind::AfterTool,
            },
        };
        Some(Self {
            name,
            directory: text(&["cwd"]).or(event["workspace_roots"][0].as_str()).map(PathBuf::from),
            conversation: text(&["conversation_id", "session_id", "sessionId"]).map(str::to_owned),
            agent: text(&["agent_id"]).unwrap_or_default().to_owned(),
            happening,
        })
    }
}

fn first_text<'v>(object: &'v Value, keys: &[&str]) -> Option<&'v str> {
    keys.iter().find_map(|key| object[key].as_str().filter(|text| !text.is_empty()))
}

fn files_of(hooks: &Hooks, tool: &str, input: &Value) -> Option<Files> {
    let files = if hooks.readers.contains(&tool) {
        Files { read: paths_in(input), edited: Vec::new() }
    } else if hooks.editors.contains(&tool) {
        let patch = input.as_str().or(first_text(input, &PATCH_KEYS));
        let patched = patch.map(shell::patched).unwrap_or_default();
        Files { read: Vec::new(), edited: if patched.is_empty() { paths_in(input) } else { patched } }
    } else if hooks.shells.contains(&tool) {
        let folder = first_text(input, &["workdir", "cwd", "working_directory", "dir_path"]);
        shell::files(first_text(input, &["command", "cmd"])?, folder.unwrap_or_default())
    } else {
        return None;
    };
    Some(files).filter(|files| !files.read.is_empty() || !files.edited.is_empty())
}

fn paths_in(value: &Value) -> Vec<String> {
    match value {
        Value::String(path) => vec![path.clone()],
        Value::Array(items) => items.iter().flat_map(paths_in).collect(),
        Value::Object(_) => PATH_KEYS.iter().flat_map(|key| paths_in(&value[key])).collect(),
        _ => Vec::new(),
    }
}
