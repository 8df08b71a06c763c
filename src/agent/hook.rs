//! Handles one hook event from an agent client. The hook prints nothing unless it has reliable, new information.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use super::clients::{Client, Layout};
use super::conversation::{self, Conversation};
use super::event::{Event, EventPayload};
use super::shell;
use crate::api::agent_hooks::HookContext;
use crate::api::{Repository, path_in_work_tree};
use crate::message::error::{ErrorKind, OrFail, Result};
use crate::render::InMarkdown;
use crate::render::notices::{self, Notice};

/// Well below the 10,000 characters at which clients truncate a response, or move it to a file.
const MAX_BYTES: usize = 6000;
/// Per event.
const MAX_FILES: usize = 20;

/// The paths of an event, relative to the repository root.
#[derive(Default)]
struct Paths {
    /// Read or edited.
    all: Vec<String>,
    /// Set only after the edit has been made.
    edited: Vec<String>,
}

/// The JSON response for the client, if there is anything to report. `directory` is used if the event names none.
pub fn answer(client: &Client, input: &str, directory: &Path) -> Result<Option<String>> {
    let Some(event) = Event::parse(&client.hooks, input) else { return Ok(None) };
    let directory = directory.join(event.directory.as_deref().unwrap_or(directory));
    let repository = Repository::discover(&directory)?;
    let Some(root) = repository.work_dir() else { return Ok(None) };
    let paths = paths_of(&event, &repository, &directory);
    if matches!(event.happening, EventPayload::Tool { .. }) && paths.all.is_empty() {
        return Ok(None);
    }

    // If the state cannot be saved, the same notices would repeat on every event, so none are sent.
    let (own, unwritable) =
        (repository.git_dir().join("ctx"), || "cannot save the state of this conversation".to_owned());
    let folder = own.join("conversations");
    let mut conversation =
        Conversation::open(&folder, client.name, event.conversation.as_deref()).or_fail(unwritable)?;
    let earlier_edits = conversation.update(|memory| {
        if matches!(event.happening, EventPayload::Compaction | EventPayload::Start { has_forgotten: true }) {
            memory.forget(&event.agent);
        }
        memory.note_edits(&paths.edited);
        memory.edited.clone()
    });
    let touched = [earlier_edits.or_fail(unwritable)?, paths.all.clone()].concat();
    let is_start = matches!(event.happening, EventPayload::Start { .. });
    if is_start {
        conversation::remove_old(&folder);
    }
    let mut notices = match HookContext::open(&repository, touched)
        .and_then(|briefing| notices(client, &event, &briefing, &paths))
    {
        Err(error) if error.kind == ErrorKind::Unavailable => {
            index_in_background(root, &own.join("indexing"))
                .or_fail(|| "cannot start indexing".to_owned())?;
            Vec::from_iter(is_start.then(|| notices::greeting(None)))
        }
        notices => notices?,
    };
    conversation
        .update(|memory| {
            let alarms = notices.iter().filter(|notice| notice.reports_breakage());
            memory.note_alarms(&paths.edited, alarms.flat_map(|alarm| &alarm.keys));
            notices.retain(|notice| memory.tell(&event.agent, &notice.keys));
        })
        .or_fail(unwritable)?;
    Ok((!notices.is_empty()).then(|| reply(client, &event, &notices::joined(&notices, MAX_BYTES))))
}

fn paths_of(event: &Event, repository: &Repository, directory: &Path) -> Paths {
    let EventPayload::Tool { files, is_done } = &event.happening else { return Paths::default() };
    let rooted = |given: String| path_in_work_tree(repository, directory, &given);
    let expanded = |given: &String| shell::expand(directory, given, MAX_FILES);
    let edited: Vec<String> =
        files.edited.iter().flat_map(expanded).filter_map(rooted).take(MAX_FILES).collect();
    let read = files
        .read
        .iter()
        .flat_map(expanded)
        .filter(|given| directory.join(given).is_file())
        .filter_map(rooted);
    let mut all: Vec<String> = edited.iter().cloned().chain(read).take(MAX_FILES).collect();
    all.sort();
    all.dedup();
    Paths { all, edited: if *is_done { edited } else { Vec::new() } }
}

fn notices(client: &Client, event: &Event, briefing: &HookContext<'_>, paths: &Paths) -> Result<Vec<Notice>> {
    Ok(match &event.happening {
        EventPayload::Compaction => Vec::new(),
        EventPayload::Start { .. } => vec![notices::greeting(Some(&briefing.overview()?))],
        EventPayload::Prompt(prompt) => {
            let packet = briefing.packet(prompt, &InMarkdown(briefing.pins()))?;
            Vec::from_iter(packet.map(|packet| notices::packet(&packet, client.hooks.keeps_prompt_context)))
        }
        EventPayload::Tool { files, is_done } => {
            let after = (!paths.edited.is_empty()).then(|| briefing.after_edit(&paths.edited)).transpose()?;
            let about = briefing.about(&paths.all, !is_done && !files.edited.is_empty())?;
            after.iter().flat_map(notices::after_edit).chain(notices::about(&about, &paths.all)).collect()
        }
    })
}

fn reply(client: &Client, event: &Event, text: &str) -> String {
    let reply = match (client.hooks.layout, &event.happening) {
        (Layout::Cursor, EventPayload::Prompt(_)) => json!({"continue": true, "additional_context": text}),
        (Layout::Cursor, _) => json!({"additional_context": text}),
        _ => json!({"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}),
    };
    format!("{reply}\n")
}

/// The process has the locked file as its stdin, so the lock lasts as long as it does and no second one is started.
fn index_in_background(root: &Path, lock: &Path) -> io::Result<()> {
    let lock = File::create(lock)?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["index", "--worktree", "--offline"]).current_dir(root);
    command.stdin(lock).stdout(Stdio::null()).stderr(Stdio::null());
    // A client may kill the hook's whole process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map(drop)
}
