use crate::api::doctor;
use crate::cli::global_args::GlobalArgs;
use crate::message::error::{Error, Result};
use crate::message::quote;
use crate::render;

/// Diagnose problems with the setup, and say how to fix them
///
/// Checks git, the knowledge base, the cache, the pre-push hook, the remote, the sources and the review policy. Exits
/// with 1 if there is a problem. A feature that is simply not set up only gets a note.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx doctor --offline")]
pub struct Args {}

pub fn run(globals: &GlobalArgs, _: &Args) -> Result<()> {
    globals.allow_format(None)?;
    let diagnosis = doctor::diagnose(globals.repository(), globals.offline);
    globals.print(&diagnosis, render::diagnosis)?;
    match diagnosis.problems() {
        0 => Ok(()),
        problems => Err(Error::failure(format!("found {}", quote::count(problems, "problem")))),
    }
}
