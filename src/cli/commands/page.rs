use std::path::PathBuf;

use crate::api::page_edits::{self, Cite, MAX_PAGE_BYTES, Put, Remove, Target};
use crate::api::{Operation, pages};
use crate::cli::editor;
use crate::cli::input::read_text;
use crate::cli::session::Session;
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

pub fn run(session: &Session, command: Command) -> Result<()> {
    match command {
        Command::Put { target, file } => {
            session.perform(Put { target, text: read_text(&file, MAX_PAGE_BYTES)?, is_edit: false })
        }
        Command::Edit(target) => edit(session, Put { target, text: String::new(), is_edit: true }),
        Command::Cite(request) => session.perform(request),
        Command::Read(request) => session.ask(request),
        Command::List(request) => session.ask(request),
        Command::Rm(request) => session.perform(request),
    }
}

fn edit(session: &Session, request: Put) -> Result<()> {
    session.allow_format(None)?;
    let answer = session.call(|caller| {
        caller.open(request, |request, reading| {
            let (file, text) = page_edits::draft(reading, &request.target.page)?;
            let store = |text: &str| Put { text: text.to_owned(), ..request }.run(reading);
            editor::edit(
                &session.repository()?,
                path::file_name(&file),
                &text.unwrap_or_default(),
                MAX_PAGE_BYTES,
                store,
            )
        })
    })?;
    session.print(&answer, render::markdown)
}
