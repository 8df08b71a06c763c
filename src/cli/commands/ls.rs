use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// List a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx ls src --at v2.1")]
pub struct Args {
    /// A path from the repository's root [default: the root]
    path: Option<String>,
    /// List all files below it
    #[arg(short, long)]
    recursive: bool,
    #[command(flatten)]
    paging: PagingArgs<200>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.ask(Query::List {
        path: args.path.clone().unwrap_or_default(),
        recursive: args.recursive,
        paging: args.paging.get(),
    })
}
