//! Commands that a reader can copy into a shell at the root.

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

/// It leaves the shell where it was.
pub(super) fn line(Command { run, directory }: &Command) -> String {
    match directory.as_str() {
        "." => run.clone(),
        option if option.starts_with('-') => {
            format!("(cd {} && {run})", quote::shell(&format!("./{option}")))
        }
        plain => format!("(cd {} && {run})", quote::shell(plain)),
    }
}
