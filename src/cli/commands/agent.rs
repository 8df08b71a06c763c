use std::path::Path;

use clap::builder::TypedValueParser;

use crate::agent::install::{Installed, InstalledFile, Outcome, Setup};
use crate::agent::{self, CLIENTS, Client};
use crate::api::one_of;
use crate::cli::global_args::{GlobalArgs, current_directory};
use crate::cli::input::{is_person, read_text};
use crate::cli::output;
use crate::message::error::Result;

/// An event includes the tool's whole result, which may be an image.
const MAX_EVENT_BYTES: usize = 16 << 20;

/// Set up a coding agent to get context and knowledge automatically
#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the MCP server, agent hooks and a skill to an agent client's settings for this project
    #[command(after_help = "Example:\n  git ctx agent install claude")]
    Install {
        /// The agent client to set up
        #[arg(value_parser = client_parser())]
        client: &'static Client,
        /// Print what would be added, without writing anything
        #[arg(long)]
        print: bool,
    },
    /// Remove what `agent install` added
    #[command(after_help = "Example:\n  git ctx agent uninstall claude")]
    Uninstall {
        /// The agent client whose settings to remove it from
        #[arg(value_parser = client_parser())]
        client: &'static Client,
    },
    /// Handle an agent client's event from stdin. Always exits with 0; if it prints nothing, -v shows why
    #[command(
        after_help = "Example:\n  echo '{\"hook_event_name\": \"SessionStart\"}' | git ctx agent hook claude"
    )]
    Hook {
        /// The agent client that sends the event
        #[arg(value_parser = client_parser())]
        client: &'static Client,
    },
}

static CLIENT_LIST: [&Client; CLIENTS.len()] = CLIENTS.each_ref();

pub fn client_parser() -> impl TypedValueParser<Value = &'static Client> {
    one_of(&CLIENT_LIST, |client| client.name)
}

pub fn run(globals: &GlobalArgs, command: &Command) -> Result<()> {
    globals.allow_format(None)?;
    match *command {
        Command::Install { client, print } => install(globals, client, Setup::WHOLE, print),
        Command::Uninstall { client } => globals
            .print(&client.uninstall(&globals.repository()?)?, |removed| summary(removed, |_| String::new())),
        Command::Hook { client } => {
            // Clients show whatever a hook writes to stderr, so our own errors go only to the log.
            std::panic::set_hook(Box::new(|panic| tracing::info!(%panic, "the hook failed")));
            if let Ok(Err(error)) = std::panic::catch_unwind(|| hook(client)) {
                tracing::info!(%error, "the hook is silent");
            }
            Ok(())
        }
    }
}

pub fn install(globals: &GlobalArgs, client: &Client, setup: Setup, is_printed: bool) -> Result<()> {
    let installed =
        if is_printed { client.snippets(setup) } else { client.install(&globals.repository()?, setup)? };
    globals.print(&installed, |installed| summary(installed, |path| format!("{path} is set up already.\n")))
}

fn hook(client: &Client) -> Result<()> {
    if is_person() {
        output::say(
            "This command is run by an agent client, which sends it an event on stdin. See `git ctx help agent`.\n",
        );
        return Ok(());
    }
    let reply = agent::answer(client, &read_text(Path::new("-"), MAX_EVENT_BYTES)?, &current_directory()?)?;
    output::print(&reply.unwrap_or_default())
}

/// A single file is printed without a header, so that it can be piped.
fn summary(installed: &Installed, unchanged: fn(&str) -> String) -> String {
    let line = |file: &InstalledFile| match (&file.text, file.outcome) {
        (Some(text), _) if installed.files.len() == 1 => text.clone(),
        (Some(text), _) => format!("==> {} <==\n{text}\n", file.path),
        (_, Outcome::Written) => format!("Wrote {}.\n", file.path),
        (_, Outcome::Removed) => format!("Removed {}.\n", file.path),
        (_, Outcome::Kept) => format!("Kept {}, which has been edited.\n", file.path),
        _ => unchanged(&file.path),
    };
    let is_printed = installed.files.iter().any(|file| file.text.is_some());
    installed.files.iter().map(line).chain((!is_printed).then(|| format!("{}\n", installed.next))).collect()
}
