use crate::cli::Session;
use crate::cli::arguments::{self, PagingArgs};
use crate::error::Result;
use crate::query::Query;

/// Show or draw the relations around a symbol or file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx neighborhood Payout.retry --depth 2 --format mermaid")]
pub struct Args {
    /// An id, a bare or dotted name, or a file
    node: String,
    /// Follow relations N steps in both directions, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = arguments::depth())]
    depth: u32,
    #[command(flatten)]
    paging: PagingArgs<50>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.ask(Query::Neighborhood { node: args.node.clone(), depth: args.depth, paging: args.paging.get() })
}
