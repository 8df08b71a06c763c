use std::path::PathBuf;

use crate::api::proof::{self, MAX_REPORT_BYTES};
use crate::cli::global_args::GlobalArgs;
use crate::cli::input::{input_name, read_text};
use crate::message::error::Result;

/// Record test results and coverage in this clone, for `context` to include
#[derive(clap::Subcommand)]
pub enum Command {
    /// Record a test or coverage report for the code at HEAD, or at --at
    #[command(after_help = "Example:\n  pytest --junitxml=report.xml && git ctx proof add report.xml")]
    Add {
        /// A JUnit XML or LCOV file (- for stdin)
        file: PathBuf,
    },
    List(proof::List),
    Clear(proof::Clear),
}

pub fn run(globals: &GlobalArgs, command: Command) -> Result<()> {
    match command {
        Command::Add { file } => {
            globals.perform(proof::Add { name: input_name(&file), text: read_text(&file, MAX_REPORT_BYTES)? })
        }
        Command::List(request) => globals.perform(request),
        Command::Clear(request) => globals.perform(request),
    }
}
