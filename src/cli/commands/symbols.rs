use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// Find symbols, or show one
#[derive(clap::Subcommand)]
pub enum Command {
    /// Find symbols by the words of their name
    #[command(after_help = "Example:\n  git ctx symbols search \"payout retry\"")]
    Search {
        /// A name, or words of one in any order
        #[arg(required = true)]
        query: Vec<String>,
        /// Only symbols of this language
        #[arg(long)]
        language: Option<String>,
        #[command(flatten)]
        paging: PagingArgs<20>,
    },
    /// Show a symbol's code, members and relations
    #[command(after_help = "Example:\n  git ctx symbols get 'src/pay.py#Payout.retry'")]
    Get {
        /// An id, a bare or dotted name, or a file
        symbol: String,
        #[command(flatten)]
        paging: PagingArgs<50>,
    },
}

pub fn run(session: &Session, command: &Command) -> Result<()> {
    session.ask(match command {
        Command::Search { query, language, paging } => {
            Query::Symbols { query: query.join(" "), language: language.clone(), paging: paging.get() }
        }
        Command::Get { symbol, paging } => Query::Symbol { symbol: symbol.clone(), paging: paging.get() },
    })
}
