use std::path::PathBuf;

use crate::api::page_edits::{self, Cite, MAX_PAGE_BYTES, Put, Remove, Target};
use crate::api::{Operation, pages};
use crate::cli::editor;
use crate::cli::global_args::GlobalArgs;
use crate::cli::input::read_text;
use crate::git::path;
use crate::message::error::Result;
use crate::render;

/// Write and read pages: Markdown documents whose sections cite code
#[derive(clap::Subcommand)]
pub enum Command {
    /// Store a Markdown file as a page
    #[command(after_help = "Example:\n  git ctx page put payouts/retries.md notes.md")]
    Put {
        #[command(flatten)]
        target: Target,
        /// The Markdown file to store (- for stdin)
        file: PathBuf,
    },
    /// Edit a page in git's editor
    #[command(after_help = "Example:\n  git ctx page edit payouts/retries.md")]
    Edit(Target),
    Cite(Cite),
    Read(pages::Read),
    List(pages::List),
    Rm(Remove),
}

pub fn run(globals: &GlobalArgs, command: Command) -> Result<()> {
    match command {
        Command::Put { target, file } => {
            globals.perform(Put { target, text: read_text(&file, MAX_PAGE_BYTES)?, is_edit: false })
        }
        Command::Edit(target) => edit(globals, Put { target, text: String::new(), is_edit: true }),
        Command::Cite(request) => globals.perform(request),
        Command::Read(request) => globals.ask(request),
        Command::List(request) => globals.ask(request),
        Command::Rm(request) => globals.perform(request),
    }
}

fn edit(globals: &GlobalArgs, request: Put) -> Result<()> {
    globals.allow_format(None)?;
    let answer = globals.call(|caller| {
        caller.open(request, |request, repo| {
            let (file, text) = page_edits::draft(repo, &request.target.page)?;
            let store = |text: &str| Put { text: text.to_owned(), ..request }.run(repo);
            editor::edit(
                &globals.repository()?,
                path::file_name(&file),
                &text.unwrap_or_default(),
                MAX_PAGE_BYTES,
                store,
            )
        })
    })?;
    globals.print(&answer, render::markdown)
}
