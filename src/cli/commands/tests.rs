use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// Find tests
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the tests that reach a symbol, nearest first
    #[command(after_help = "Example:\n  git ctx tests for-symbol Payout.retry")]
    ForSymbol {
        /// An id, a bare or dotted name, or a file
        symbol: String,
        #[command(flatten)]
        paging: PagingArgs<20>,
    },
}

pub fn run(session: &Session, Command::ForSymbol { symbol, paging }: &Command) -> Result<()> {
    session.ask(Query::Tests { symbol: symbol.clone(), paging: paging.get() })
}
