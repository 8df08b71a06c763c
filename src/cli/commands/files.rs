use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// Find files
#[derive(clap::Subcommand)]
pub enum Command {
    /// Find files by their path, and then by their words
    #[command(after_help = "Examples:\n  git ctx files search payout\n  git ctx files search '*.proto'")]
    Search {
        /// Words, a part of a path, or a glob
        #[arg(required = true)]
        query: Vec<String>,
        /// Only files of this language
        #[arg(long)]
        language: Option<String>,
        #[command(flatten)]
        paging: PagingArgs<20>,
    },
}

pub fn run(session: &Session, Command::Search { query, language, paging }: &Command) -> Result<()> {
    session.ask(Query::Files { query: query.join(" "), language: language.clone(), paging: paging.get() })
}
