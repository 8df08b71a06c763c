//! Renders commands that a reader can paste into a shell at the repository root.

use super::document::Document;
use crate::api::{Command, TestCommands};
use crate::message::quote::{self, count};

pub(super) fn write(
    document: &mut Document,
    TestCommands { commands, tests_without_command }: &TestCommands,
) {
    if commands.is_empty() {
        return;
    }
    let rest = match tests_without_command {
        0 => String::new(),
        _ => format!(", except {} with an unknown runner", count(*tests_without_command, "test")),
    };
    let script = quote::fenced("sh", &Vec::from_iter(commands.iter().map(line)).join("\n"));
    document.block(&format!("To run these{rest}, from the root:\n{script}"));
}

/// The command does not change the shell's working directory.
pub(super) fn line(Command { run, directory }: &Command) -> String {
    match directory.as_str() {
        "." => run.clone(),
        option if option.starts_with('-') => {
            format!("(cd {} && {run})", quote::shell(&format!("./{option}")))
        }
        plain => format!("(cd {} && {run})", quote::shell(plain)),
    }
}
