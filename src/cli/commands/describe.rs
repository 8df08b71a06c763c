use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// Count files and symbols by language, and list what is not indexed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx describe --at v2.1")]
pub struct Args {
    #[command(flatten)]
    paging: PagingArgs<20>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.ask(Query::Describe { paging: args.paging.get() })
}
