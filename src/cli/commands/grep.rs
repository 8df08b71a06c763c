use crate::cli::Session;
use crate::cli::arguments::PagingArgs;
use crate::error::Result;
use crate::query::Query;

/// List the lines that match a pattern
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx grep 'retry_\\w+' src '*.md' --at v2.1")]
pub struct Args {
    /// A regular expression, in the syntax of ripgrep
    pattern: String,
    /// Search only these files, folders or globs
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Match upper and lower case alike
    #[arg(short, long)]
    ignore_case: bool,
    /// Take the pattern as plain text
    #[arg(short = 'F', long)]
    fixed_strings: bool,
    /// Match only whole words
    #[arg(short, long)]
    word_regexp: bool,
    #[command(flatten)]
    paging: PagingArgs<50>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.ask(Query::Grep {
        pattern: args.pattern.clone(),
        paths: args.paths.clone(),
        ignore_case: args.ignore_case,
        fixed: args.fixed_strings,
        words: args.word_regexp,
        paging: args.paging.get(),
    })
}
