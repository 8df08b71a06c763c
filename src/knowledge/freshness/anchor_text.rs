//! Holds the text that an anchor cites, and searches files for that text, ignoring formatting.

use std::cell::OnceCell;

use memchr::memmem;

use super::normalize::NormalizedCode;
use crate::code::Code;
use crate::extract::lines::{LineRange, Lines};
use crate::extract::text::names_in;
use crate::extract::words::terms;
use crate::git::path;
use crate::index::{FileId, View};
use crate::knowledge::cited_code::cited_text;
use crate::knowledge::format::{Anchor, digest};
use crate::knowledge::lexer::Dialect;

/// The extensions of the files whose anchors store no nesting. Format 1 fixes the list, whatever languages are read later.
const WITHOUT_NESTING: [&str; 31] = [
    "adoc", "c", "cc", "cjs", "cpp", "cs", "cts", "cxx", "dart", "go", "h", "hh", "hpp", "hxx", "java", "js",
    "json", "jsonc", "jsx", "markdown", "md", "mdx", "mjs", "mts", "proto", "rs", "rst", "toml", "ts", "tsx",
    "zig",
];
/// The maximum number of copies that are distinguished.
const MAX_COPIES: usize = 200;
/// How many lines without a word, such as `}`, may lie at each end of cited lines.
const MAX_WORDLESS_LINES: u32 = 12;
/// How many lines a formatter may split off from code that shared a line with a symbol.
const MAX_SPLIT_LINES: u32 = 40;
/// A file is worth reading if it contains this many of the text's longest terms.
const SIFTING_TERMS: usize = 6;

pub struct AnchorText<'a> {
    pub anchor: &'a Anchor,
    /// Loads the text of an anchor that stores none. It reads an old commit, so it is called only when needed.
    recover: Box<dyn Fn() -> Option<String> + 'a>,
    recovered: OnceCell<Option<String>>,
    normal: OnceCell<Option<NormalizedCode>>,
}

/// How often `region` has the anchor's own lines of `file`, themselves included.
pub fn copies(anchor: &Anchor, file: &Lines, region: &LineRange) -> usize {
    AnchorText::with(anchor, || Some(file.get(&anchor.lines()).to_owned())).find(file, region).len()
}

/// What [`Anchor::under`] holds for lines that start at `line`. A line that leaves its `if` is no longer the same code.
pub fn under(path: &str, file: &Lines, line: u32) -> Option<String> {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let first = (line..=file.count()).map(|line| file.line(line)).find(|text| !text.trim().is_empty())?;
    let (mut depth, mut heads) = (indent(first), Vec::new());
    let stores_nesting = !WITHOUT_NESTING.contains(&path::stem_and_extension(&path.to_ascii_lowercase()).1);
    for text in (1..line).rev().map(|line| file.line(line)).take_while(|_| stores_nesting) {
        let is_statement = !text.trim().is_empty() && !text.trim_start().starts_with(['#', ')', ']', '}']);
        if is_statement && indent(text) < depth {
            depth = indent(text);
            // The symbol itself may be renamed or moved.
            let Some(head) = names_in(text).next().filter(|head| !["def", "class", "async"].contains(head))
            else {
                break;
            };
            heads.insert(0, head);
        }
    }
    (!heads.is_empty()).then(|| heads.join(" "))
}

/// The files that may contain `text`.
pub fn files_with_text(view: &View, text: &str) -> Vec<FileId> {
    let mut holders = holders_of_longest_terms(view, text).into_iter();
    let mut files = holders.next().unwrap_or_default();
    holders.for_each(|other| files.retain(|file| other.binary_search(file).is_ok()));
    files
}

pub fn holders_of_longest_terms(view: &View, text: &str) -> Vec<Vec<FileId>> {
    let mut terms = terms(text);
    terms.sort_by(|one, other| other.len().cmp(&one.len()).then(one.cmp(other)));
    terms.dedup();
    let holders = |term: &String| view.postings(term).into_iter().map(|posting| posting.file).collect();
    terms.iter().take(SIFTING_TERMS).map(holders).collect()
}

impl<'a> AnchorText<'a> {
    pub fn new(code: &'a Code<'_>, anchor: &'a Anchor) -> Self {
        Self::with(anchor, || cited_text(code, anchor))
    }

    fn with(anchor: &'a Anchor, recover: impl Fn() -> Option<String> + 'a) -> Self {
        Self { anchor, recover: Box::new(recover), recovered: OnceCell::new(), normal: OnceCell::new() }
    }

    /// `None` if only its hash is known.
    pub fn text(&self) -> Option<&str> {
        self.anchor.text.as_deref().or_else(|| self.recovered.get_or_init(&self.recover).as_deref())
    }

    pub fn is_exactly(&self, candidate: &str) -> bool {
        match (&self.anchor.text, &self.anchor.sha256) {
            (None, Some(sha256)) => digest(candidate) == *sha256,
            _ => self.text() == Some(candidate),
        }
    }

    /// Whether `candidate` is the same code, however it is formatted.
    pub fn is(&self, candidate: &str) -> bool {
        let dialect = Dialect::of(&self.anchor.path);
        let normal = || self.normal.get_or_init(|| Some(NormalizedCode::of(self.text()?, dialect))).as_ref();
        self.is_exactly(candidate)
            || normal().is_some_and(|normal| *normal == NormalizedCode::of(candidate, dialect))
    }

    /// Whether `lines` of `file` are the same code, or lie in it. A symbol that shared a line with its class was cited
    /// with that line, and a formatter gives it lines of its own.
    pub fn covers(&self, file: &Lines, lines: &LineRange) -> bool {
        let around = lines.start().saturating_sub(MAX_SPLIT_LINES).max(1)..=lines.end() + MAX_SPLIT_LINES;
        let holds = |run: &LineRange| run.contains(lines.start()) && run.contains(lines.end());
        self.is(file.get(lines)) || (self.text().is_some() && self.find(file, &around).iter().any(holds))
    }

    /// Each run of lines within `region` that is the same code, in order.
    pub fn find(&self, file: &Lines, region: &LineRange) -> Vec<LineRange> {
        let needle: String = names_in(self.text().unwrap_or_default()).map(delimited).collect();
        let mut found = self.by_words(&needle, file, region);
        if found.is_empty() {
            found = self.by_length(file, region);
        }
        found.retain(|lines| self.is_as_deep(file, lines));
        found
    }

    pub fn is_as_deep(&self, file: &Lines, lines: &LineRange) -> bool {
        self.anchor.symbol.is_some()
            || self.anchor.sha256.is_none()
            || under(&self.anchor.path, file, *lines.start()) == self.anchor.under
    }

    /// Without the text, that is none.
    pub fn likely_files(&self, view: &View) -> Vec<FileId> {
        files_with_text(view, self.text().unwrap_or_default())
    }

    /// A formatter changes what lies between words, and never the words.
    fn by_words(&self, needle: &str, file: &Lines, region: &LineRange) -> Vec<LineRange> {
        if needle.is_empty() {
            return Vec::new();
        }
        let (mut haystack, mut line_ends) = (String::new(), Vec::new());
        for line in file.get(region).lines() {
            haystack.extend(names_in(line).map(delimited));
            line_ends.push(haystack.len());
        }
        let line_at = |offset| region.start() + line_ends.partition_point(|&end| end <= offset) as u32;
        let is_wordless = |line: &u32| region.contains(line) && names_in(file.line(*line)).next().is_none();
        let widened = |at: usize| {
            let (first, last) = (line_at(at), line_at(at + needle.len() - 1));
            let above = (1..first).rev().take(MAX_WORDLESS_LINES as usize).take_while(is_wordless);
            let below = (last + 1..=last + MAX_WORDLESS_LINES).take_while(is_wordless).count() as u32;
            let starts = std::iter::once(first).chain(above);
            let mut runs = starts.flat_map(|start| (last..=last + below).map(move |end| start..=end));
            let exact = runs.clone().find(|lines| self.anchor.text.as_deref() == Some(file.get(lines)));
            exact.or_else(|| runs.find(|lines| self.is(file.get(lines))))
        };
        memmem::find_iter(haystack.as_bytes(), needle).take(MAX_COPIES).filter_map(widened).collect()
    }

    /// For text without words, or of which only the hash is known.
    fn by_length(&self, file: &Lines, region: &LineRange) -> Vec<LineRange> {
        let length = self.anchor.end_line - self.anchor.start_line;
        let last = (*region.end()).min(file.count()).saturating_sub(length);
        let is_there = |lines: &LineRange| match self.text() {
            Some(text) => text == file.get(lines),
            None => self.is_exactly(file.get(lines)),
        };
        (*region.start()..=last)
            .map(|start| start..=start + length)
            .filter(is_there)
            .take(MAX_COPIES)
            .collect()
    }
}

fn delimited(word: &str) -> String {
    format!("<{word}>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_is_stored_for_the_files_that_format_1_stored_it_for() {
        let file = Lines::new("if (ready) {\n    launch();\n}\n".to_owned());
        for path in ["a.py", "a.kt", "a.lua", "a.vue", "a.cu", "a.ipp", "a.csx", "Jakefile"] {
            assert_eq!(under(path, &file, 2).as_deref(), Some("if"), "{path}");
        }
        for path in ["a.cpp", "a.H", "a.cs", "a.js", "a.dart", "a.proto"] {
            assert_eq!(under(path, &file, 2), None, "{path}");
        }
    }
}
