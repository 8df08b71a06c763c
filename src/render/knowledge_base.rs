//! Renders the pages, sources and history of the knowledge base as Markdown.

use super::attached_knowledge::{listed, reference_line};
use super::check::section_line;
use super::claims::claim_lines;
use super::document::{Document, Markdown};
use super::reviews::write_decisions;
use crate::api::Verdict;
use crate::api::all_sources::{AllSources, Failed};
use crate::api::export::Exported;
use crate::api::import::{Imported, NewClaim};
use crate::api::log::Log;
use crate::api::page_edits::{Cited, Removed, Stored};
use crate::api::pages::{PageSummary, Pages};
use crate::api::source_update::{Fetched, Updated};
use crate::api::sources::{Registered, SourceRecord, Sources};
use crate::api::texts::PageParts;
use crate::codec::hex;
use crate::extract::text::one_line;
use crate::message::quote::shorten;
use crate::message::quote::{code, count};

/// Of the subject of one change in the log, and of its reason.
const MAX_LOGGED_BYTES: usize = 400;

impl Markdown for Pages {
    fn title(&self) -> String {
        count(self.page.total, "page")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.pages.iter().map(page_line));
    }
}

impl Markdown for Stored {
    fn title(&self) -> String {
        "Page".to_owned()
    }

    fn write(&self, document: &mut Document) {
        document.list([page_line(&self.page)]);
    }
}

impl Markdown for Cited {
    fn title(&self) -> String {
        format!(
            "{} of section {} of {}",
            count(self.references.len(), "anchor"),
            code(&self.section),
            code(&self.page)
        )
    }

    fn write(&self, document: &mut Document) {
        document.list(self.references.iter().map(reference_line));
    }
}

impl Markdown for Removed {
    fn title(&self) -> String {
        format!("Removed {}", code(&self.removed))
    }

    fn write(&self, _: &mut Document) {}
}

impl Markdown for Sources {
    fn title(&self) -> String {
        count(self.page.total, "source")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.sources.iter().map(source_line));
    }
}

impl Markdown for Registered {
    fn title(&self) -> String {
        "Source".to_owned()
    }

    fn write(&self, document: &mut Document) {
        document.list([source_line(&self.source)]);
    }
}

impl Markdown for Fetched {
    fn title(&self) -> String {
        match self.blobs_fetched {
            0 => "The source is available locally".to_owned(),
            files => format!("Fetched {}", count(files, "file")),
        }
    }

    fn write(&self, document: &mut Document) {
        document.list([source_line(&self.source)]);
    }
}

impl Markdown for Updated {
    fn title(&self) -> String {
        "Source".to_owned()
    }

    fn write(&self, document: &mut Document) {
        document.list([source_line(&self.source)]);
        write_stale(document, &[self], |updated| {
            format!("Stale since {}", hex::short(&updated.previous_commit))
        });
    }
}

impl Markdown for AllSources<Fetched> {
    fn title(&self) -> String {
        let files = self.sources.iter().map(|fetched| fetched.blobs_fetched).sum();
        format!("Fetched {} of {}", count(files, "file"), count(self.sources.len(), "source"))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.sources.iter().map(|fetched| source_line(&fetched.source)));
        write_failed(document, &self.failed);
    }
}

impl Markdown for AllSources<Updated> {
    fn title(&self) -> String {
        let moved = self.sources.iter().filter(|updated| updated.previous_commit != updated.source.commit);
        format!("Moved {} of {}", moved.count(), count(self.sources.len() + self.failed.len(), "source"))
    }

    fn write(&self, document: &mut Document) {
        let moved = Vec::from_iter(
            self.sources.iter().filter(|updated| updated.previous_commit != updated.source.commit),
        );
        document.list(moved.iter().map(|Updated { source, previous_commit, .. }| {
            format!(
                "{}: from {} to {}",
                code(&source.name),
                hex::short(previous_commit),
                hex::short(&source.commit)
            )
        }));
        write_failed(document, &self.failed);
        write_stale(document, &moved, |updated| format!("Now stale in {}", code(&updated.source.name)));
    }
}

/// The warning gives the reason of the first.
fn write_failed(document: &mut Document, failed: &[Failed]) {
    let lines = failed.iter().map(|failed| format!("{}: {}", code(&failed.name), code(&failed.reason)));
    document.section("Failed", lines.filter(|_| failed.len() > 1));
}

fn write_stale(document: &mut Document, moved: &[&Updated], heading: impl Fn(&Updated) -> String) {
    for updated in moved {
        let stale = updated
            .stale_claims
            .iter()
            .map(claim_lines)
            .chain(updated.stale_sections.iter().map(section_line));
        document.section(&heading(updated), stale);
    }
    if moved.iter().any(|updated| updated.stale_claims.len() + updated.stale_sections.len() > 0) {
        document.block("`git ctx check` shows how to fix each one.");
    }
}

impl Markdown for Log {
    fn title(&self) -> String {
        format!("{} to the knowledge base", count(self.page.total, "change"))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.entries.iter().map(|entry| {
            let body = shorten(&entry.body, MAX_LOGGED_BYTES);
            let paragraphs = body.split("\n\n").filter(|paragraph| !paragraph.is_empty());
            let mut why: String =
                paragraphs.map(|paragraph| format!("\n  {}", code(&one_line(paragraph)))).collect();
            if entry.body.len().max(entry.subject.len()) > MAX_LOGGED_BYTES {
                why += &format!("\n  `git show --no-patch {}` has the rest.", hex::short(&entry.commit));
            }
            format!(
                "{} {} {}\n  {}{why}",
                hex::short(&entry.commit),
                entry.time,
                code(&entry.author),
                code(&shorten(&entry.subject, MAX_LOGGED_BYTES))
            )
        }));
    }
}

impl Markdown for Imported {
    fn title(&self) -> String {
        format!(
            "{} {} ({})",
            if self.dry_run { "Would import" } else { "Imported" },
            self.written,
            self.input
        )
    }

    fn write(&self, document: &mut Document) {
        if self.dry_run || self.input == "proposals" {
            let line = |NewClaim { id, text, kind, tier, origin, about }: &NewClaim| {
                let about = listed("; on ", about.iter().map(|place| code(place)));
                format!(
                    "{} {}\n  {} (tier {tier}, {}){about}",
                    id.short(),
                    code(&one_line(text)),
                    code(kind),
                    origin.name()
                )
            };
            document.list(self.claims.iter().map(line).chain(self.pages.iter().map(|path| code(path))));
        }
        let heading =
            if self.dry_run { "Would replace" } else { "Replaced; `git ctx log` shows the earlier versions" };
        document.section(heading, self.replaced.iter().map(|path| code(path)));
        write_decisions(document, &self.decisions, &self.redactions);
    }
}

impl Markdown for Exported {
    fn title(&self) -> String {
        format!("Exported {} to {}", self.written, code(&self.directory))
    }

    fn write(&self, _: &mut Document) {}
}

pub(super) fn write_references(document: &mut Document, parts: &PageParts) {
    let others =
        parts.other_references.iter().map(|other| code(&serde_json::to_string(other).unwrap_or_default()));
    let lines: Vec<String> = parts.references.iter().map(reference_line).chain(others).collect();
    if !lines.is_empty() {
        document.block("Anchors:");
        document.list(lines);
    }
    for (verdict, lead) in [
        (Verdict::Recheck, "Sections to recheck: "),
        (Verdict::Likely, "Sections that are likely still true: "),
    ] {
        let ids = parts.verdicts.iter().filter(|(_, own)| **own == verdict).map(|(id, _)| code(id));
        Some(listed(lead, ids))
            .filter(|line| !line.is_empty())
            .into_iter()
            .for_each(|line| document.block(&line));
    }
}

fn page_line(page: &PageSummary) -> String {
    let title = if page.title.is_empty() { String::new() } else { format!(": {}", code(&page.title)) };
    let sections = listed("; sections ", page.sections.iter().map(|section| code(&section.id)));
    format!("{}{title} ({}{sections})", code(&page.path), count(page.lines as usize, "line"))
}

fn source_line(source: &SourceRecord) -> String {
    let subpath =
        source.subpath.as_ref().map(|subpath| format!(", below {}", code(subpath))).unwrap_or_default();
    let access = match (&source.path, source.available) {
        _ if source.is_self => "this repository, which is read as `self`".to_owned(),
        (Some(path), true) => format!("read from {}", code(path)),
        (Some(path), false) => {
            format!(
                "not available locally: {} lacks that commit, so it is fetched when it is read",
                code(path)
            )
        }
        (None, true) => "available".to_owned(),
        (None, false) => "not available locally, so it is fetched when it is read".to_owned(),
    };
    format!(
        "{}: {} at {}{subpath}; {access}",
        code(&source.name),
        code(&source.remote),
        hex::short(&source.commit)
    )
}
