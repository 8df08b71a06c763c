use crate::api::claims::{self, ClaimFilter};
use crate::api::review::Decide;
use crate::api::{Decision, claim_edits, reconfirm};
use crate::cli::global_args::{Format, GlobalArgs};
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::render;

/// Add, list and update claims: statements about the code
#[derive(clap::Subcommand)]
pub enum Command {
    Add(claim_edits::Add),
    List(claims::List),
    Show(claims::Show),
    Edit(claim_edits::Edit),
    Reconfirm(reconfirm::Request),
    /// Retire claims that no longer apply, along with their earlier versions
    #[command(after_help = "Example:\n  git ctx claim retire 3f9a -m \"Retries were removed\"")]
    Retire(Decide),
}

pub fn run(globals: &GlobalArgs, command: Command) -> Result<()> {
    match command {
        Command::Add(request) => globals.perform(request),
        Command::List(request) if request.filter == Some(ClaimFilter::Usable) => {
            globals.ask(claims::ListUsable(claims::List { filter: None, ..request }))
        }
        Command::List(request) => {
            let readable = (globals.format == Format::Markdown).then_some(ClaimFilter::Current);
            globals.perform(claims::List { filter: request.filter.or(readable), ..request })
        }
        Command::Show(request) => globals.perform(request),
        Command::Edit(request) => globals.perform(request),
        Command::Reconfirm(request) => reconfirm(globals, request),
        Command::Retire(request) => globals.perform(Decide { decision: Decision::Retire, ..request }),
    }
}

fn reconfirm(globals: &GlobalArgs, request: reconfirm::Request) -> Result<()> {
    globals.allow_format(None)?;
    let answer = globals.run(request)?;
    globals.print(&answer, render::markdown)?;
    match answer.body.unplaced.len() {
        0 => Ok(()),
        left => Err(Error::failure(format!("{} could not be re-anchored", count(left, "stale claim")))
            .hint("run `git ctx claim reconfirm ID --on ANCHOR`, or `git ctx claim retire ID -m WHY`")),
    }
}
