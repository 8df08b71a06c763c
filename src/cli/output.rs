//! Writes to stdout and stderr. All errors are printed here.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::message::error::{Error, ErrorKind, OrFail, Result};
use crate::message::quote::{self, shorten};

/// An error may quote an argument, which may be a whole pasted file.
const MAX_MESSAGE_BYTES: usize = 2000;

pub fn print(text: &str) -> Result<()> {
    print_to(io::stdout().lock(), text)
}

/// A closed pipe, as with `head`, is not an error.
pub fn print_to(mut stdout: impl Write, text: &str) -> Result<()> {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.or_fail(|| "cannot write the output".to_owned()),
    }
}

/// Prints to stderr, for messages that are not the command's output.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// For an error that must not fail whatever runs this command.
pub fn warn(outcome: &str, error: &Error) {
    say(&format!("git ctx: {outcome}: {}\n", quote::line(&shorten(&error.to_string(), MAX_MESSAGE_BYTES))));
}

pub fn report(error: &Error) -> ExitCode {
    let mut lines = vec![format!("error: {}", shorten(&error.message, MAX_MESSAGE_BYTES))];
    lines.extend(error.candidates.iter().map(|candidate| format!("  {}", quote::line(candidate))));
    lines.extend(error.causes.iter().map(|cause| format!("cause: {}", shorten(cause, MAX_MESSAGE_BYTES))));
    lines.extend(error.hint.iter().map(|hint| format!("hint: {hint}")));
    let _ = writeln!(io::stderr(), "{}", quote::lines(&lines.join("\n")));
    match error.kind {
        ErrorKind::Failure | ErrorKind::Unavailable => ExitCode::FAILURE,
        ErrorKind::Usage => ExitCode::from(2),
    }
}

/// Prints clap's message, which is a usage error or requested help.
pub fn report_usage(error: &clap::Error) -> ExitCode {
    let text = error.render().to_string();
    if !error.use_stderr() {
        return print(&text).map_or_else(|error| report(&error), |()| ExitCode::SUCCESS);
    }
    // Git keeps `git ctx --help` for itself, and fails without a manual page.
    let text = text.replace("try '--help'", "try '-h'");
    let _ = write!(io::stderr(), "{}", quote::lines(&text));
    ExitCode::from(2)
}
