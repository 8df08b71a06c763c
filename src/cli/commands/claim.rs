use crate::api::claims::{self, ClaimFilter};
use crate::api::review::Decide;
use crate::api::{Decision, authoring, reconfirm};
use crate::cli::session::{Format, Session};
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::render;

/// Add, list and update claims: statements about the code
#[derive(clap::Subcommand)]
pub enum Command {
    Add(authoring::Add),
    List(claims::List),
    Show(claims::Show),
    Edit(authoring::Edit),
    Reconfirm(reconfirm::Request),
    /// Retire claims that no longer apply, along with their earlier versions
    #[command(after_help = "Example:\n  git ctx claim retire 3f9a -m \"Retries were removed\"")]
    Retire(Decide),
}

pub fn run(session: &Session, command: Command) -> Result<()> {
    match command {
        Command::Add(request) => session.perform(request),
        Command::List(request) if request.filter == Some(ClaimFilter::Usable) => {
            session.ask(claims::ListUsable(claims::List { filter: None, ..request }))
        }
        Command::List(request) => {
            let readable = (session.format == Format::Markdown).then_some(ClaimFilter::Current);
            session.perform(claims::List { filter: request.filter.or(readable), ..request })
        }
        Command::Show(request) => session.perform(request),
        Command::Edit(request) => session.perform(request),
        Command::Reconfirm(request) => reconfirm(session, request),
        Command::Retire(request) => session.perform(Decide { decision: Decision::Retire, ..request }),
    }
}

fn reconfirm(session: &Session, request: reconfirm::Request) -> Result<()> {
    session.allow_format(None)?;
    let answer = session.run(request)?;
    session.print(&answer, render::markdown)?;
    match answer.body.unplaced.len() {
        0 => Ok(()),
        left => Err(Error::failure(format!("{} could not be re-anchored", count(left, "stale claim")))
            .hint("run `git ctx claim reconfirm ID --on ANCHOR`, or `git ctx claim retire ID -m WHY`")),
    }
}
