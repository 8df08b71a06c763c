//! Renders results about files and the index as Markdown.

use indicatif::HumanBytes;

use super::document::{Document, Markdown};
use super::project::bare_package_line;
use crate::api::describe::{Description, FileProblem};
use crate::api::files::Files;
use crate::api::grep::Matches;
use crate::api::index::{Cleared, Indexed};
use crate::api::list::Entries;
use crate::api::texts::Texts;
use crate::message::quote::{self, code, count};

impl Markdown for Description {
    fn title(&self) -> String {
        "The repository".to_owned()
    }

    fn write(&self, document: &mut Document) {
        let counts = &self.counts;
        let (files, symbols) = (count(counts.files, "file"), count(counts.symbols, "symbol"));
        document.block(&format!(
            "{files}: {} indexed ({} of them for tests) and {} skipped. {symbols}.",
            counts.indexed, counts.test_files, counts.skipped
        ));
        let mut rows = vec![
            format!("| {:<10} | {:>7} | {:>10} |", "Language", "Files", "Symbols"),
            "| ---------- | ------: | ---------: |".to_owned(),
        ];
        rows.extend(self.languages.iter().map(|language| {
            let symbols = if language.parsed { language.symbols.to_string() } else { "text only".to_owned() };
            format!("| {:<10} | {:>7} | {symbols:>10} |", language.name, language.files)
        }));
        document.block(&rows.join("\n"));
        let others = self.sources.iter().skip(1);
        document.section(
            "Other sources",
            others.map(|source| {
                format!("{} at {}", code(&source.name), crate::codec::hex::short(&source.commit))
            }),
        );
        document.section("Packages", self.packages.iter().map(bare_package_line));
        let gap_line = |gap: &FileProblem| format!("{}: {}", code(&gap.path), gap.reason);
        document.section("Skipped", self.skipped.iter().map(gap_line));
        document.section("Partly parsed", self.partly_parsed.iter().map(gap_line));
    }
}

impl Markdown for Files {
    fn title(&self) -> String {
        count(self.page.total, "file")
    }

    fn write(&self, document: &mut Document) {
        for run in self.files.chunk_by(|a, b| a.matched == b.matched) {
            document.section(&format!("By {}", run[0].matched), run.iter().map(|file| code(&file.path)));
        }
    }
}

impl Markdown for Texts {
    fn title(&self) -> String {
        "Text".to_owned()
    }

    fn write(&self, document: &mut Document) {
        for file in &self.files {
            let (Some(start), Some(end), Some(total), Some(text)) =
                (file.start_line, file.end_line, file.total_lines, &file.text)
            else {
                continue;
            };
            match total {
                0 => document.block(&format!("{} is empty.", code(&file.path))),
                _ if (start, end) == (1, total) => document.cite(&file.path, (start, end), "", text),
                _ => document.cite(&file.path, (start, end), &format!(", of {total} lines"), text),
            }
            file.page.iter().for_each(|parts| super::knowledge_base::write_references(document, parts));
        }
        self.notes.iter().for_each(|notes| super::attached_knowledge::write(document, notes, &[]));
    }
}

impl Markdown for Matches {
    fn title(&self) -> String {
        count(self.page.total, "matching line")
    }

    fn write(&self, document: &mut Document) {
        let lines: Vec<_> = self
            .matches
            .iter()
            .map(|found| format!("{}:{}:{}", quote::line(&found.path), found.line, found.text))
            .collect();
        if !lines.is_empty() {
            document.block(&quote::fenced("text", &lines.join("\n")));
        }
    }
}

impl Markdown for Entries {
    fn title(&self) -> String {
        format!("{} {}", self.page.total, if self.page.total == 1 { "entry" } else { "entries" })
    }

    fn write(&self, document: &mut Document) {
        document.list(self.entries.iter().map(|entry| match (entry.kind, entry.size, &entry.target) {
            ("directory", ..) => code(&format!("{}/", entry.path)),
            (_, Some(size), _) => format!("{} ({})", code(&entry.path), HumanBytes(size)),
            (kind, _, Some(target)) => format!("{} ({kind} to {})", code(&entry.path), code(target)),
            (kind, ..) => format!("{} ({kind}, missing from this clone)", code(&entry.path)),
        }));
    }
}

impl Markdown for Indexed {
    fn title(&self) -> String {
        "Index".to_owned()
    }

    fn write(&self, document: &mut Document) {
        let work = match (self.blobs_read, self.blobs_reused) {
            (0, 0) => "No blob had to be read".to_owned(),
            (read, reused) => format!("{} read, {reused} reused", count(read, "blob")),
        };
        let work = match self.blobs_fetched {
            0 => work,
            fetched => format!("{work}, {fetched} fetched"),
        };
        let cache = match &self.cache_directory {
            Some(directory) => format!("{} in {}", HumanBytes(self.cache_bytes as u64), code(directory)),
            None => "Not cached: neither the git directory nor the user's cache directory can be written"
                .to_owned(),
        };
        let contents = format!(
            "{} with {}; {} skipped",
            count(self.files, "file"),
            count(self.symbols as usize, "symbol"),
            self.skipped
        );
        document.list([contents, work, cache]);
    }
}

pub fn cleared(cleared: &Cleared) -> String {
    format!(
        "Cleared the index and freed {}. The next command that needs it rebuilds it.\n",
        HumanBytes(cleared.freed_bytes)
    )
}
