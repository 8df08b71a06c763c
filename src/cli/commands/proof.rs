use std::path::PathBuf;

use crate::api::proof::{self, MAX_REPORT_BYTES};
use crate::cli::input::{input_name, read_text};
use crate::cli::session::Session;
use crate::message::error::Result;

/// Record test results and coverage in this clone, for packets to cite
#[derive(clap::Subcommand)]
pub enum Command {
    /// Record a report for the tree of HEAD, or of --at
    #[command(after_help = "Example:\n  pytest --junitxml=report.xml && git ctx proof add report.xml")]
    Add {
        /// JUnit XML or LCOV, or - for stdin
        file: PathBuf,
    },
    List(proof::List),
    Clear(proof::Clear),
}

pub fn run(session: &Session, command: Command) -> Result<()> {
    match command {
        Command::Add { file } => {
            session.perform(proof::Add { name: input_name(&file), text: read_text(&file, MAX_REPORT_BYTES)? })
        }
        Command::List(request) => session.perform(request),
        Command::Clear(request) => session.perform(request),
    }
}
