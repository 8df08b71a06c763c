use clap::builder::RangedU64ValueParser;

use crate::api::read::DEFAULT_MAX_LINES;
use crate::cli::Session;
use crate::error::Result;
use crate::query::Query;

/// Print files, or ranges of their lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx read src/pay.py:10-40 README.md --at v2.1")]
pub struct Args {
    /// A path from the repository's root, with the lines A to B, A to the end (A-), or A alone
    #[arg(value_name = "PATH[:A-B]", required = true)]
    pub ranges: Vec<String>,
    /// Print at most N lines of each file
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_LINES, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub limit: usize,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.ask(Query::Read { ranges: args.ranges.clone(), max_lines: args.limit })
}
