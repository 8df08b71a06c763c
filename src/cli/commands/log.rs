use crate::api::log;
use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::cli::session::Access;
use crate::error::Result;

/// Show who changed which knowledge, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx log --limit 5")]
pub struct Args {
    #[command(flatten)]
    paging: PagingArgs<30>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.perform(Access::ReadKnowledge, |reading| log::log(reading, args.paging.get()))
}
