//! Splits a doc into sections, and reads the status that it declares.

mod headings;
mod status;

pub use status::Status;

use super::lines::{LineRange, Lines};
use super::text::one_line;
use crate::git::path;
use crate::message::quote::shorten;

const MAX_TITLE_BYTES: usize = 100;
const DECISION_FOLDERS: [&str; 10] = [
    "adr",
    "adrs",
    "decisions",
    "decision-records",
    "architecture-decisions",
    "rfc",
    "rfcs",
    "proposals",
    "peps",
    "keps",
];

pub struct Prose {
    /// In order. Each runs from its heading to the next one of any level.
    pub sections: Vec<Section>,
    pub title: String,
    pub status: Status,
}

pub struct Section {
    /// Empty for the text above the first heading.
    pub title: String,
    pub lines: LineRange,
}

impl Prose {
    pub fn of(file: &str, text: &Lines) -> Self {
        let body = front_matter_end(text) + 1;
        let extension = path::stem_and_extension(file).1.to_ascii_lowercase();
        let mut found = match extension.as_str() {
            "md" | "mdx" | "markdown" => headings::markdown(text, body),
            _ => Some(headings::restructured(text, body))
                .filter(|found| !found.is_empty() || extension == "rst")
                .unwrap_or_else(|| headings::markdown(text, body)),
        };
        if found.first().is_none_or(|(line, _)| *line > body) {
            found.insert(0, (body, String::new()));
        }
        let ends = found.iter().skip(1).map(|(line, _)| line - 1).chain([text.count()]);
        let section = |((start, title), end): (&(u32, String), u32)| Section {
            title: shorten(&one_line(&title.replace('`', "")), MAX_TITLE_BYTES).into_owned(),
            lines: *start..=end,
        };
        let mut sections: Vec<Section> = found.iter().zip(ends).map(section).collect();
        sections.retain(|section| !text.get(&section.lines).trim().is_empty());
        let stated = text.get(&(1..=body - 1)).lines().find_map(|line| line.strip_prefix("title:"));
        let first = sections.iter().map(|section| section.title.as_str()).find(|title| !title.is_empty());
        let title = stated.map(|title| title.trim_matches([' ', '"', '\''])).or(first).unwrap_or_default();
        Self {
            title: shorten(title, MAX_TITLE_BYTES).into_owned(),
            status: Status::of(text, &sections, is_decision(file)),
            sections,
        }
    }
}

/// Whether a doc is an ADR, an RFC or the like, by where it lies or by its name.
pub fn is_decision(file: &str) -> bool {
    let lower = file.to_ascii_lowercase();
    let stem = path::stem_and_extension(&lower).0;
    let is_numbered = |mark: &&str| {
        stem.strip_prefix(*mark).is_some_and(|rest| {
            rest.trim_start_matches(['-', '_']).starts_with(|first: char| first.is_ascii_digit())
        })
    };
    let is_frame = matches!(stem, "readme" | "index") || stem.ends_with("template");
    !is_frame
        && (path::parent(&lower).split('/').any(|folder| DECISION_FOLDERS.contains(&folder))
            || ["adr", "rfc"].iter().any(is_numbered))
}

/// The first number in a text, such as the 7 of `adr-0007-queues.md`.
pub fn number_in(text: &str) -> Option<u32> {
    text.split(|character: char| !character.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// 0 without front matter.
pub fn front_matter_end(text: &Lines) -> u32 {
    let fence = text.line(1).trim_end();
    let closing = || (2..=text.count()).find(|&line| text.line(line).trim_end() == fence);
    if matches!(fence, "---" | "+++") { closing().unwrap_or(0) } else { 0 }
}
