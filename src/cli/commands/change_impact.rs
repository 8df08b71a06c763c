use crate::cli::Session;
use crate::cli::arguments::{self, ChangeArgs, PagingArgs};
use crate::error::Result;
use crate::query::Query;

/// List the callers, routes and tests that a change to a symbol, or a whole branch, can break
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  git ctx change-impact Payout.retry --depth 2\n  git ctx change-impact --base main"
)]
pub struct Args {
    /// An id, a bare or dotted name, or a file. Without one, --base or --worktree says what has changed
    #[arg(conflicts_with = "base")]
    symbol: Option<String>,
    #[command(flatten)]
    change: ChangeArgs,
    /// Follow callers N steps, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = arguments::depth())]
    depth: u32,
    #[command(flatten)]
    paging: PagingArgs<40>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.at_head(&args.change)?.ask(Query::ChangeImpact {
        symbol: args.symbol.clone(),
        base: args.change.base.clone(),
        depth: args.depth,
        paging: args.paging.get(),
    })
}
