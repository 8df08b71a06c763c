//! The command line: parses arguments, calls one operation, and prints its output or its error.

mod commands;
mod editor;
mod global_args;
mod input;
mod logging;
mod output;
mod progress;
mod queue;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use commands::Command;
use global_args::GlobalArgs;

/// Cited context for coding agents, for any commit, straight from git's objects
#[derive(Parser)]
#[command(name = "git-ctx", bin_name = "git ctx", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  git ctx context \"allow admins to retry failed payouts\"\n\nFor one command, run `git ctx help COMMAND`."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    globals: GlobalArgs,
}

/// Runs `git ctx` with the arguments of this process. The code is 0 on success, 1 on failure and 2 on wrong usage.
pub fn main() -> ExitCode {
    let code = run();
    // An agent client treats any other exit code as blocking or failing the agent's step, so the agent hook exits with
    // 0 even if its own arguments are wrong.
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let first_command = words.iter().position(|word| word.to_str().is_some_and(Command::has_subcommand));
    let is_agent_hook =
        first_command.is_some_and(|at| words[at..].starts_with(&["agent".into(), "hook".into()]));
    if is_agent_hook { ExitCode::SUCCESS } else { code }
}

fn run() -> ExitCode {
    let cli = match parse_arguments() {
        Ok(cli) => cli,
        Err(error) => return output::report_usage(&error),
    };
    logging::start(cli.globals.verbose);
    match cli.globals.enter().and_then(|()| cli.command.run(&cli.globals)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => output::report(&error),
    }
}

/// Builds only the command that is named, since building all of them takes a tenth of a quick command's time. Help and
/// errors may mention other commands, so for those it parses again with all commands built.
fn parse_arguments() -> Result<Cli, clap::Error> {
    Cli::try_parse().or_else(|_| Cli::from_arg_matches(&all_commands().try_get_matches()?))
}

fn all_commands() -> clap::Command {
    let mut command = Cli::command();
    command.build();
    command
}
