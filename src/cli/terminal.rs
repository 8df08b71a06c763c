//! Shows Markdown to a person: in colour, and through git's pager if it is longer than the screen.

use std::io::{self, IsTerminal, Write};
use std::process::Stdio;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::output::{self, print};
use crate::api;
use crate::message::error::Result;

const HEADING: Style = Style::new().bold();
const FENCE: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default();
const CODE: Style = AnsiColor::Cyan.on_default();

pub fn show(markdown: &str) -> Result<()> {
    let is_terminal = io::stdout().is_terminal();
    // Git sets this where it has started the pager itself.
    if !is_terminal && std::env::var_os("GIT_PAGER_IN_USE").is_none_or(|value| value.is_empty()) {
        return print(markdown);
    }
    // Stdout may be a pipe to a pager, so decide on colour by the terminal that stderr is on.
    let choice =
        if is_terminal { AutoStream::choice(&io::stdout()) } else { AutoStream::choice(&io::stderr()) };
    let is_plain = choice == ColorChoice::Never || !api::allows_colour();
    let text = if is_plain { markdown.to_owned() } else { coloured(markdown) };
    let rows = terminal_size::terminal_size().map_or(24, |(_, height)| usize::from(height.0));
    let pager = (is_terminal && text.lines().count() >= rows).then(api::pager).flatten();
    match pager.map(|pager| page(&pager, &text)) {
        Some(Ok(true)) => Ok(()),
        _ if is_terminal => output::print_to(AutoStream::always(io::stdout().lock()), &text),
        _ => print(&text),
    }
}

/// Says whether the pager could be run.
fn page(pager: &str, text: &str) -> io::Result<bool> {
    let mut command = api::shell();
    for (name, default) in [("LESS", "FRX"), ("LV", "-c")] {
        command.env(name, std::env::var_os(name).unwrap_or_else(|| default.into()));
    }
    let mut child = command.args(["-c", pager]).stdin(Stdio::piped()).spawn()?;
    // The reader may quit before the end.
    let _ = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    Ok(!matches!(child.wait()?.code(), Some(126 | 127)))
}

/// Only adds escapes. What lies between fences is left as it is.
fn coloured(markdown: &str) -> String {
    let (mut text, mut fence) = (String::new(), None);
    for line in markdown.lines() {
        let ticks = line.len() - line.trim_start_matches('`').len();
        let is_fence = ticks >= 3
            && !line[ticks..].contains('`')
            && fence.is_none_or(|open| ticks >= open && line.len() == ticks);
        if is_fence {
            fence = fence.xor(Some(ticks));
        }
        text += &match line {
            _ if is_fence => format!("{FENCE}{line}{FENCE:#}"),
            _ if fence.is_some() => line.to_owned(),
            _ if line.starts_with('#') => format!("{HEADING}{line}{HEADING:#}"),
            _ if line.starts_with("- Warning") => format!("{WARNING}{line}{WARNING:#}"),
            _ if line.contains("``") || line.matches('`').count() % 2 == 1 => line.to_owned(),
            _ => {
                let span = |(place, part)| {
                    if place % 2 == 1 { format!("{CODE}`{part}`{CODE:#}") } else { String::from(part) }
                };
                line.split('`').enumerate().map(span).collect()
            }
        };
        text.push('\n');
    }
    text
}
