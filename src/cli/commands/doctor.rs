use crate::api::doctor;
use crate::cli::session::Session;
use crate::message::error::{Error, Result};
use crate::message::quote;
use crate::render;

/// Check git, the knowledge, the cache, the hook, the remote and the sources, and say how to mend each
///
/// It exits with 1 if there is a problem. What is merely not set up is a note.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx doctor --offline")]
pub struct Args {}

pub fn run(session: &Session, _: &Args) -> Result<()> {
    session.allow_format(None)?;
    let diagnosis = doctor::diagnose(session.repository(), session.offline);
    session.print(&diagnosis, render::diagnosis)?;
    match diagnosis.problems() {
        0 => Ok(()),
        problems => Err(Error::failure(format!("found {}", quote::count(problems, "problem")))),
    }
}
