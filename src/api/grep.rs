//! `grep`: searches the text of files for a pattern, in parallel. It needs no index.

use clap::Args;
use encoding_rs::Encoding;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::pinned_repo::excluded;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, Paging, PinnedRepo};
use crate::extract::Skip;
use crate::extract::attributes::Attributes;
use crate::extract::text::{self, Decoded, MAX_INDEXED_BYTES};
use crate::git::{Blob, Entry, EntryKind, PathFilter, Reader, Snapshot, path};
use crate::index::{self, serialize_by_source};
use crate::message::error::{Error, Result};
use crate::message::warning::Warning;
use crate::system::cancel::Cancellation;

const MAX_PATTERN_BYTES: usize = 64 << 10;
/// A longer line is truncated to the part around its match.
const MAX_LINE_BYTES: usize = 300;
/// The number of files searched at a time. It bounds the memory for matches that are not on the page of results.
const BATCH_FILES: usize = 512;

/// List the lines that match a pattern
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx grep 'retry_\\w+' src '*.md' --at v2.1")]
pub struct Request {
    /// A regular expression, in the syntax of ripgrep
    #[serde(alias = "query")]
    #[schemars(rename = "query", description = "")]
    pub pattern: String,
    /// Search only these files, directories or globs
    #[arg(value_name = "PATH")]
    #[serde(default)]
    #[schemars(description = "Paths or globs")]
    pub paths: Vec<String>,
    /// Ignore case
    #[arg(short, long)]
    #[serde(default)]
    #[schemars(description = "")]
    pub ignore_case: bool,
    /// Treat the pattern as plain text
    #[arg(short = 'F', long = "fixed-strings")]
    #[serde(default, alias = "fixed_strings")]
    #[schemars(rename = "fixed_strings", description = "")]
    pub fixed: bool,
    /// Match only whole words
    #[arg(short, long = "word-regexp")]
    #[serde(default)]
    #[schemars(skip)]
    pub words: bool,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<50>,
}

#[derive(Serialize)]
pub struct Matches {
    pub matches: Vec<Match>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Clone, Serialize)]
#[serde(remote = "Self")]
pub struct Match {
    pub source: String,
    pub path: String,
    pub line: usize,
    pub text: String,
}

serialize_by_source!(Match { source: path; });

/// A file's first matching lines with their numbers, and how many it has.
type Found = (Vec<(usize, String)>, usize);

/// What has been found so far, source after source.
struct Search<'a> {
    pattern: Regex,
    paging: Paging,
    repo: &'a PinnedRepo<'a>,
    matches: Vec<Match>,
    total: usize,
    /// Each skipped file, with the reason.
    skipped: Vec<(String, &'static str)>,
    missing_submodules: Vec<String>,
    edits: Option<Warning>,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl Operation for Request {
    type Response = Matches;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Matches>> {
        let mut search = Search {
            pattern: compile(self)?,
            paging: self.paging.get(),
            repo,
            matches: Vec::new(),
            total: 0,
            skipped: Vec::new(),
            missing_submodules: Vec::new(),
            edits: None,
        };
        let filter = PathFilter::new(&self.paths)?;
        let (snapshot, withheld) = repo.admitted_files()?;
        // A path that is named explicitly is searched even if it is excluded.
        let is_bounded = self.paths.is_empty() && !repo.reads_pages();
        if is_bounded {
            repo.config()?;
        }
        let wanted = |reader: &Reader, folder: &str, all: &[Entry]| {
            let exclude = if is_bounded { excluded(reader) } else { Default::default() };
            let is_wanted = |entry: &&Entry| {
                let holds_named = |named: &String| {
                    entry.kind == EntryKind::Submodule && path::is_within(named, &entry.path)
                };
                (filter.accepts_in_any_source(&path::join(folder, &entry.path))
                    || self.paths.iter().any(holds_named))
                    && !exclude.covers(&entry.path)
            };
            Vec::from_iter(all.iter().filter(is_wanted).cloned())
        };
        repo.fetch_files(|reader| {
            let mut files = wanted(reader, "", &reader.files("")?);
            files.retain(|entry| entry.kind == EntryKind::File);
            Ok([index::attribute_files(reader, files.iter().map(|file| file.path.as_str()))?, files].concat())
        })?;
        let mut has_files = false;
        for (source, folder, code) in repo.each_source(&snapshot) {
            let reader = code.reader();
            let all = reader.files("")?;
            let files = wanted(&reader, &folder, &all);
            has_files |= !files.is_empty();
            search.add((&source, &folder), &code, files, &index::attributes_among(&reader, &all)?)?;
        }
        if !has_files && !self.paths.is_empty() && !repo.is_code_missing() {
            let error =
                Error::failure(format!("no file in this commit matches `{}`", self.paths.join("`, `")));
            return Err(repo.explained(error.hint_or_uncommitted("paths start at the repository's root")));
        }
        let Search { matches, total, skipped, missing_submodules, edits, paging, .. } = search;
        let page = paging.page(total);
        let warnings = [
            edits,
            Warning::skipped_files(&Vec::from_iter(
                skipped.iter().map(|(file, reason)| (file.as_str(), *reason)),
            )),
            Warning::submodules_missing(&Vec::from_iter(missing_submodules.iter().map(String::as_str))),
            withheld,
            page.warning("matches"),
        ];
        Ok(repo.answer(Matches { matches, page }, warnings))
    }
}

impl Search<'_> {
    fn add(
        &mut self,
        (source, folder): (&str, &str),
        code: &Snapshot,
        mut files: Vec<Entry>,
        attributes: &Attributes,
    ) -> Result<()> {
        let submodules = files.iter().filter(|entry| code.submodules.missing_at(&entry.path).is_some());
        self.missing_submodules.extend(submodules.map(|entry| path::join(folder, &entry.path)));
        files.retain(|entry| entry.kind == EntryKind::File);
        let (cancellation, mut matched_files) = (Cancellation::current(), Vec::new());
        for batch in files.chunks(BATCH_FILES) {
            let wanted = self.paging.offset.saturating_add(self.paging.limit).saturating_sub(self.total);
            let pattern = &self.pattern;
            let search_one = |reader: &mut Reader, entry: &Entry| {
                cancellation
                    .within(|| search(reader, entry, attributes.encoding(&entry.path), pattern, wanted))
            };
            let outcomes: Vec<_> =
                batch.par_iter().with_min_len(32).map_init(|| code.reader(), search_one).collect();
            for (entry, outcome) in batch.iter().zip(outcomes) {
                let file = || path::join(folder, &entry.path);
                match outcome? {
                    Ok((found, count)) => {
                        let before = self.matches.len();
                        let on_page = found
                            .into_iter()
                            .zip(self.total..)
                            .filter(|(_, index)| self.paging.holds(*index));
                        self.matches.extend(on_page.map(|((line, text), _)| Match {
                            source: source.to_owned(),
                            path: file(),
                            line,
                            text,
                        }));
                        matched_files
                            .extend((self.matches.len() > before).then_some((entry.path.as_str(), entry.id)));
                        self.total += count;
                    }
                    Err(Skip::Binary | Skip::LfsPointer) => {}
                    Err(skip) => self.skipped.push((file(), skip.reason())),
                }
            }
        }
        if folder.is_empty() {
            self.edits = self.repo.worktree_warning(matched_files);
        }
        Ok(())
    }
}

fn compile(request: &Request) -> Result<Regex> {
    if request.pattern.len() > MAX_PATTERN_BYTES {
        return Err(Error::usage(format!(
            "the pattern is over {}, the limit",
            crate::message::quote::size(MAX_PATTERN_BYTES)
        )));
    }
    let build = |pattern: &str| {
        RegexBuilder::new(pattern).case_insensitive(request.ignore_case).multi_line(true).build().map_err(
            |cause| {
                Error::usage("the pattern is not a valid regular expression")
                    .cause(&cause)
                    .hint("search for plain text with --fixed-strings")
                    .tool_hint("search for plain text with `fixed_strings`")
            },
        )
    };
    let pattern = if request.fixed { regex::escape(&request.pattern) } else { request.pattern.to_owned() };
    let plain = build(&pattern)?;
    if request.words { build(&format!(r"\b{{start-half}}(?:{pattern})\b{{end-half}}")) } else { Ok(plain) }
}

fn search(
    reader: &Reader,
    entry: &Entry,
    encoding: Option<&'static Encoding>,
    pattern: &Regex,
    wanted: usize,
) -> Result<Result<Found, Skip>> {
    let bytes = match reader.blob(entry.id, MAX_INDEXED_BYTES)? {
        Blob::Bytes(bytes) => bytes,
        Blob::Missing => return Ok(Err(Skip::Missing)),
        Blob::TooLarge => return Ok(Err(Skip::TooLarge)),
    };
    Ok(text::decode(&bytes, encoding).map(|Decoded { text, .. }| {
        let (mut found, mut count) = (Vec::new(), 0);
        // Most files have no match, and one search of the whole is far quicker than one of each line.
        let lines = pattern.is_match(&text).then(|| text.lines()).into_iter().flatten();
        for (line, number) in lines.zip(1..) {
            let Some(hit) = pattern.find(line) else { continue };
            count += 1;
            if found.len() < wanted {
                found.push((number, around(line, hit.start())));
            }
        }
        (found, count)
    }))
}

fn around(line: &str, at: usize) -> String {
    let start = if line.len() <= MAX_LINE_BYTES {
        0
    } else {
        line.floor_char_boundary(at.saturating_sub(MAX_LINE_BYTES / 3))
    };
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        crate::message::quote::shorten(&line[start..], MAX_LINE_BYTES)
    )
}
