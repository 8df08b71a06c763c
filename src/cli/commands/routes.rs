use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// List the HTTP routes, each with its full path and its handler
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git ctx routes\n  git ctx routes /api/payouts/7/retry")]
pub struct Args {
    /// Only those that would serve this URL, or whose method, path or handler has this text
    filter: Option<String>,
    #[command(flatten)]
    paging: PagingArgs<200>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.ask(Query::Routes { filter: args.filter.clone(), paging: args.paging.get() })
}
