//! Renders knowledge search results and the knowledge overview as Markdown.

use super::attached_knowledge::listed;
use super::document::{Document, Markdown};
use super::reviews::claims_and_pages;
use crate::api::inventory::Entry;
use crate::api::inventory::overview::{Folder, Overview};
use crate::api::inventory::search::Found;
use crate::codec::hex;
use crate::extract::text::one_line;
use crate::message::quote::{code, count, shorten};

const MAX_TEXT_BYTES: usize = 300;

impl Markdown for Found {
    fn title(&self) -> String {
        count(self.page.total, "result")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.entries.iter().map(entry_lines));
    }
}

impl Markdown for Overview {
    fn title(&self) -> String {
        claims_and_pages(self.counts.claims, self.counts.pages)
    }

    fn write(&self, document: &mut Document) {
        let counts = self.counts;
        document.block(&format!(
            "Usable: {}. Doubtful: {}. Awaiting review: {}. Changes are counted over the latest {}.",
            counts.usable,
            counts.in_doubt,
            counts.waiting,
            count(self.commits, "commit")
        ));
        document.section("Often changed, with no knowledge", self.without_knowledge.iter().map(folder_line));
        let with_doubts = |folder: &Folder| {
            let all = folder.counts.claims + folder.counts.pages;
            format!("{}, {} of {all} doubtful", folder_line(folder), folder.counts.in_doubt)
        };
        document.section("With doubtful knowledge", self.doubtful.iter().map(with_doubts));
    }
}

fn entry_lines(entry: &Entry) -> String {
    let name = if entry.is_page { code(&entry.id) } else { hex::short(&entry.id).to_owned() };
    let status = entry.status.map(|status| format!(", {}", status.name())).unwrap_or_default();
    format!(
        "{name} {}\n  {}{status}, {}{}{}{}",
        code(&shorten(&one_line(&entry.text), MAX_TEXT_BYTES)),
        code(&entry.kind),
        entry.verdict.name(),
        if entry.withheld { ", withheld" } else { "" },
        listed("; on ", entry.about.iter().map(|label| code(label))),
        listed("; owned by ", entry.owners.iter().map(|owner| code(owner))),
    )
}

fn folder_line(folder: &Folder) -> String {
    let name = if folder.path.is_empty() { "." } else { &folder.path };
    format!("{}: {}", code(name), count(folder.commits, "commit"))
}
