use std::path::PathBuf;

use crate::api::proof::{self, MAX_REPORT_BYTES};
use crate::cli::Session;
use crate::cli::arguments::{PagingArgs, input_name, read_text};
use crate::cli::session::Access;
use crate::error::Result;

/// Record test results and coverage in this clone, for packets to cite
#[derive(clap::Subcommand)]
pub enum Command {
    /// Record a report for the tree of HEAD, or of --at
    #[command(after_help = "Example:\n  pytest --junitxml=report.xml && git ctx proof add report.xml")]
    Add {
        /// JUnit XML or LCOV, or - for stdin
        file: PathBuf,
    },
    /// List the reports, and say which are about this tree
    #[command(after_help = "Example:\n  git ctx proof list")]
    List {
        #[command(flatten)]
        paging: PagingArgs<100>,
    },
    /// Forget all reports
    #[command(after_help = "Example:\n  git ctx proof clear")]
    Clear,
}

pub fn run(session: &Session, command: &Command) -> Result<()> {
    match command {
        Command::Add { file } => {
            let text = read_text(file, MAX_REPORT_BYTES)?;
            session.perform(Access::ReadCode, |reading| proof::add(reading, &input_name(file), &text))
        }
        Command::List { paging } => {
            session.perform(Access::ReadCode, |reading| proof::list(reading, paging.get()))
        }
        Command::Clear => session.perform(Access::ReadCode, proof::clear),
    }
}
