//! Renders the map of a directory as Markdown.

use super::attached_knowledge::listed;
use super::commands;
use super::document::{Document, Markdown};
use super::project::bare_package_line;
use crate::api::map::Map;
use crate::api::{EntryPoint, MapEntry, NamedCommand};
use crate::git::path;
use crate::message::quote::{code, count};

impl Markdown for Map {
    fn title(&self) -> String {
        format!("Map of {}", if self.path == "." { "the repository".to_owned() } else { code(&self.path) })
    }

    fn write(&self, document: &mut Document) {
        let map = &self.map;
        document.section("Packages", map.packages.iter().map(bare_package_line));
        document.section("Entry points", map.entry_points.iter().map(entry_line));
        let mut open: Vec<&str> = Vec::new();
        let mut lines = Vec::new();
        for folder in &map.folders {
            open.retain(|outer| path::is_within(&folder.path, outer));
            let size = format!("{}, {} {}", count(folder.files, "file"), folder.language, folder.role);
            let size = size.trim_end_matches(" source").trim_end_matches(" other");
            lines.push(format!(
                "{}- {} ({size}){}",
                "  ".repeat(open.len()),
                code(&format!("{}/", folder.path)),
                names(folder)
            ));
            open.push(&folder.path);
        }
        if !lines.is_empty() {
            document.block("## Directories");
            document.block(&lines.join("\n"));
        }
        let file_line = |file: &MapEntry| {
            format!("{} ({}){}", code(&file.path), count(file.symbols, "symbol"), names(file))
        };
        document.section("Files", map.files.iter().map(file_line));
        document.section("Commands, from the root", map.commands.iter().map(command_line));
        document.section("Guides", map.guides.iter().map(|guide| code(guide)));
    }
}

fn entry_line(entry: &EntryPoint) -> String {
    let what = if entry.routes > 0 { count(entry.routes, "HTTP route") } else { entry.kind.to_owned() };
    format!("{} ({what})", code(entry.id.as_str()))
}

/// Only a declared command has a name that it does not show itself.
fn command_line(NamedCommand { name, command }: &NamedCommand) -> String {
    let line = code(&commands::line(command));
    if command.run.contains(name.as_str()) { line } else { format!("{}: {line}", code(name)) }
}

fn names(place: &MapEntry) -> String {
    listed(": ", place.main_symbols.iter().filter_map(|id| id.as_str().rsplit('#').next()).map(code))
}
