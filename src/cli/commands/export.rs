use std::path::PathBuf;

use crate::api::transfer;
use crate::cli::Session;
use crate::cli::session::Access;
use crate::error::Result;

/// Write all knowledge as plain files, withheld claims too
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx export ../knowledge-backup")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.perform(Access::ReadKnowledge, |reading| transfer::export(reading, &args.folder))
}
