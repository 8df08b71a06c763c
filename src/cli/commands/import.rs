use std::path::{Path, PathBuf};

use crate::api::transfer::{self, Input, MAX_INPUT_BYTES};
use crate::cli::Session;
use crate::cli::arguments::read_text;
use crate::cli::authorship::{OriginArgs, WhyArgs};
use crate::cli::session::Access;
use crate::error::Result;

/// Bring in an export, a folder of Markdown, a Context workspace, or CodeDecay's memory.json
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx import ../wiki")]
pub struct Args {
    /// A folder or a file; - is a memory.json on stdin
    path: PathBuf,
    #[command(flatten)]
    why: WhyArgs,
    #[command(flatten)]
    origin: OriginArgs,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    let piped = (args.path == Path::new("-")).then(|| read_text(&args.path, MAX_INPUT_BYTES)).transpose()?;
    let input = piped.as_deref().map_or(Input::Path(&args.path), Input::Text);
    session.perform(Access::Write, |reading| {
        transfer::import(reading, args.origin.writer(), &input, args.why.message.as_deref())
    })
}
