//! The layout that all Markdown output shares: a title with the commit, warnings, and then blocks.

use crate::api::{Answer, Evidence, OWN_SOURCE, PAGES_SOURCE, Pins};
use crate::codec::hex;
use crate::extract::file_kind::language_name;
use crate::git::path;
use crate::message::Audience;
use crate::message::quote::{self, code};
use crate::message::warning::Warning;

pub trait Markdown {
    fn title(&self) -> String;

    fn write(&self, document: &mut Document);

    /// The note to add when the budget only fits the commit and the warning codes.
    fn terse_note(&self) -> Option<&'static str> {
        None
    }
}

pub fn markdown<T: Markdown>(answer: &Answer<T>) -> String {
    framed(&answer.pins, &answer.warnings, &answer.body, Audience::CommandLine)
}

/// Only the title and the warnings.
pub fn heading<T: Markdown>(answer: &Answer<T>) -> String {
    start(&answer.pins, &answer.warnings, &answer.body).text
}

pub fn framed(pins: &Pins, warnings: &[Warning], body: &impl Markdown, audience: Audience) -> String {
    let mut written = Document { audience, text: String::new() };
    body.write(&mut written);
    let title = body.title();
    let pins = pins.briefly(|source| {
        [&title, &written.text].iter().any(|text| text.contains(&path::of_source(source, "")))
    });
    let mut document = start(&pins, warnings, body);
    if let Some(blocks) = written.text.strip_suffix('\n') {
        document.block(blocks);
    }
    document.text
}

fn pins_text(pins: &Pins) -> String {
    let first = pins.source_commit.as_deref().filter(|_| pins.source != PAGES_SOURCE).map(|commit| {
        let source =
            if pins.source == OWN_SOURCE { String::new() } else { format!(" of {}", code(&pins.source)) };
        format!(
            "{}{source}{}",
            hex::short(commit),
            if pins.worktree { " with any uncommitted changes" } else { "" }
        )
    });
    let knowledge =
        pins.knowledge_commit.as_deref().map(|commit| format!("knowledge {}", hex::short(commit)));
    let others = pins.sources.iter().filter(|pin| pin.name != pins.source);
    let others = others.map(|pin| format!("{} of {}", hex::short(&pin.commit), code(&pin.name)));
    let pinned: Vec<String> = first.into_iter().chain(others).chain(knowledge).collect();
    if pinned.is_empty() { "no commit".to_owned() } else { pinned.join(", ") }
}

fn start(pins: &Pins, warnings: &[Warning], body: &impl Markdown) -> Document {
    let (mut document, commit) = (Document::default(), pins_text(pins));
    if let Some(note) = body.terse_note() {
        let codes: Vec<_> = warnings.iter().map(|warning| warning.code.name()).collect();
        document.block(&format!(
            "At {commit}.{note}{}{}",
            if codes.is_empty() { "" } else { " Warnings: " },
            codes.join(", ")
        ));
    } else {
        document.block(&format!("# {} at {commit}", body.title()));
        document.list(
            warnings.iter().map(|warning| format!("Warning `{}`: {}", warning.code.name(), warning.message)),
        );
    }
    document
}

#[derive(Default)]
pub struct Document {
    text: String,
    pub(super) audience: Audience,
}

impl Document {
    pub fn into_text(self) -> String {
        self.text
    }

    pub fn block(&mut self, text: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(text);
        self.text.push('\n');
    }

    /// Writes nothing for an empty list.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let lines: Vec<String> = items.into_iter().map(|item| format!("- {item}")).collect();
        if !lines.is_empty() {
            self.block(&lines.join("\n"));
        }
    }

    /// A list under a heading, or nothing for an empty one.
    pub fn section(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.block(&format!("## {heading}"));
            self.list(items);
        }
    }

    /// Lines of a file, under the citation that `read` takes and a `note`.
    pub fn cite(&mut self, path: &str, (start_line, end_line): (usize, usize), note: &str, text: &str) {
        let citation = code(&format!("{path}:{start_line}-{end_line}"));
        self.block(&format!("{citation}{note}\n{}", quote::fenced(language_name(path), text)));
    }

    pub fn evidence(&mut self, evidence: &Evidence, note: &str) {
        let note = format!("{}{note}", if evidence.uncommitted { " (uncommitted)" } else { "" });
        self.cite(
            &evidence.path,
            (evidence.start_line as usize, evidence.end_line as usize),
            &note,
            &evidence.text,
        );
    }
}
