//! Opens knowledge pages, and links their sections to the code that they cite.

use serde::Serialize;

use super::format::Anchor;
use super::format::layout::{self, Role};
use super::format::sections::{Outline, Passage};
use super::format::structure::{Entry, SectionAnchors};
use super::{AnchorRecord, Knowledge, KnowledgeStore};
use crate::extract::lines::{LineRange, Lines, overlap};
use crate::git::{self, EntryKind, path};
use crate::message::error::{Error, Result};

const MAX_NEAR_PAGES: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SectionKey {
    /// Without the prefix `knowledge/`.
    pub page: String,
    pub id: String,
}

pub struct Page {
    /// With the prefix `knowledge/`.
    pub path: String,
    pub text: Lines,
    pub outline: Outline,
}

impl Page {
    pub fn new(path: &str, text: String) -> Self {
        let text = Lines::new(text);
        Self { path: path.to_owned(), outline: Outline::of(&text), text }
    }

    /// `argument` is the page's name as a user typed it.
    pub fn open(store: &KnowledgeStore, argument: &str) -> Result<Self> {
        let file = layout::page(argument)?;
        if let Some(text) = store.text(&file)? {
            return Ok(Self::new(&file, text));
        }
        if store.is_redacted(&file)? {
            return Err(Error::failure(format!("`{file}` was redacted")));
        }
        let pages = store.reader.files(layout::PAGES)?.into_iter().map(|entry| entry.path);
        let is_near = |other: &String| {
            Role::of(other) == Role::Page
                && strsim::jaro(path::file_name(other), path::file_name(&file)) > 0.85
        };
        let near: Vec<String> = pages.filter(is_near).take(MAX_NEAR_PAGES).collect();
        let lead = if near.is_empty() { "" } else { "; near matches are" };
        Err(Error::failure(format!("there is no page `{file}`{lead}"))
            .candidates(near)
            .hint("`git ctx page list` lists the pages")
            .tool_hints(
                "`list` with the source `knowledge` lists the pages",
                "`git ctx page list` lists the pages",
            ))
    }

    pub fn name(&self) -> &str {
        layout::page_name(&self.path)
    }

    /// Its first heading, or else its name.
    pub fn title(&self) -> &str {
        Some(self.outline.title()).filter(|title| !title.is_empty()).unwrap_or(self.name())
    }

    pub fn has_section(&self, id: &str) -> bool {
        self.outline.sections.iter().any(|section| section.id == id)
    }

    pub fn section_text(&self, id: &str) -> Option<&str> {
        let lines = &self.outline.sections.iter().find(|section| section.id == id)?.lines;
        Some(self.text.get(&(lines.start() + 1..=lines.end() - 1)))
    }

    pub fn passages(&self) -> Vec<Passage> {
        self.outline.passages(&self.text)
    }

    /// What the sections that overlap `lines` cite, in their order and without duplicates. `entries` are this page's.
    pub fn cited_by(&self, lines: &LineRange, entries: &[Entry]) -> SectionAnchors {
        let mut all = SectionAnchors::default();
        let read = self.outline.sections.iter().filter(|section| overlap(&section.lines, lines));
        for entry in read.flat_map(|section| entries.iter().filter(|entry| entry.section == section.id)) {
            let is_same = |one: &Anchor, other: &Anchor| {
                (&one.source, &one.path, one.lines()) == (&other.source, &other.path, other.lines())
                    && (one.sha256 == other.sha256
                        || one.commit == other.commit && one.dirty == other.dirty && !one.dirty)
            };
            for anchor in &entry.citations.anchors {
                if !all.anchors.iter().any(|known| is_same(known, anchor)) {
                    all.anchors.push(anchor.clone());
                }
            }
            for other in &entry.citations.other_references {
                if !all.other_references.contains(other) {
                    all.other_references.push(other.clone());
                }
            }
        }
        all
    }
}

impl Knowledge<'_> {
    /// Unlike [`Page::open`], this takes the exact path, and reads no tree.
    pub fn page(&self, file: &str) -> Option<Page> {
        let id =
            self.catalog.0?.file(self.catalog.find(file).filter(|_| Role::of(file) == Role::Page)?).blob();
        let text = self.store.text_of(&git::Entry { path: file.to_owned(), kind: EntryKind::File, id });
        Some(Page::new(file, text.ok()?))
    }

    /// Fails unless the page is there, or was once.
    pub fn require_page_in_history(&self, file: &str) -> Result<()> {
        let paths = [file.to_owned(), layout::redactions(file)];
        let changes =
            self.store.commit.map(|tip| self.repository().ancestry(tip.id(), &paths)).transpose()?;
        if changes.unwrap_or_default().is_empty() { Page::open(self.store, file).map(drop) } else { Ok(()) }
    }

    pub fn references(&self, anchors: &[Anchor]) -> Result<Vec<AnchorRecord>> {
        anchors.iter().map(|anchor| Ok(self.citation(anchor, self.place(anchor)?))).collect()
    }
}

/// Reports each of a page's `entries` that has anchors for a section which is not marked in the page.
pub fn lost_sections(page: Option<&Page>, entries: &[Entry]) -> impl Iterator<Item = String> {
    let is_lost = move |entry: &&Entry| page.is_none_or(|page| !page.has_section(&entry.section));
    let cites =
        |entry: &&Entry| !entry.citations.anchors.is_empty() || !entry.citations.other_references.is_empty();
    entries.iter().filter(cites).filter(is_lost).map(|Entry { page, section, .. }| {
        format!("there are anchors for the section `{section}`, but `{page}` has no marker for it")
    })
}
