//! Searches the text of files for a pattern, on all cores. It needs no index.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde::Serialize;

use super::{Answer, Page, Paging, Reading};
use crate::error::{Error, Result};
use crate::extract::Skip;
use crate::extract::text::{self, MAX_INDEXED_BYTES};
use crate::git::{Blob, Entry, EntryKind, PathFilter, Reader};
use crate::warning::Warning;

const MAX_PATTERN_BYTES: usize = 64 << 10;
/// A longer line is cut down to the part around its match.
const MAX_LINE_BYTES: usize = 300;
/// So many files are searched at a time, which bounds the matches that are held but not on the page.
const BATCH_FILES: usize = 512;

pub struct Request<'a> {
    pub pattern: &'a str,
    pub paths: &'a [String],
    pub ignore_case: bool,
    /// Whether the pattern is plain text, and not a regular expression.
    pub fixed: bool,
    pub whole_words: bool,
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Matches {
    pub matches: Vec<Match>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Serialize)]
pub struct Match {
    pub path: String,
    pub line: usize,
    pub text: String,
}

/// A file's first matches, and how many it has.
type Found = (Vec<Match>, usize);

pub fn grep(reading: &Reading<'_>, request: &Request<'_>) -> Result<Answer<Matches>> {
    let (pattern, filter) = (compile(request)?, PathFilter::new(request.paths)?);
    let snapshot = &reading.snapshot;
    // Whoever names a path means it, excluded or not.
    let is_bounded = request.paths.is_empty() && !reading.reads_pages();
    let exclude = if is_bounded { reading.config()?.unwrap_or_default().exclude } else { Default::default() };
    let searched = |reader: &Reader| {
        let mut files = reader.files("")?;
        files.retain(|entry| filter.accepts(&entry.path));
        if files.is_empty() && !request.paths.is_empty() {
            let error =
                Error::failure(format!("no file of this commit is in `{}`", request.paths.join("`, `")));
            return Err(reading.explained(error.hint_or_uncommitted("paths start at the repository's root")));
        }
        files.retain(|entry| entry.kind == EntryKind::File && !exclude.covers(&entry.path));
        Ok(files)
    };
    reading.supply_files(searched)?;
    let files = searched(&snapshot.reader())?;

    let (mut matches, mut matched_files, mut skipped, mut total) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for batch in files.chunks(BATCH_FILES) {
        (reading.indexing.progress)(0, 0);
        let wanted = request.paging.offset.saturating_add(request.paging.limit).saturating_sub(total);
        let search_one = |reader: &mut Reader, entry| search(reader, entry, &pattern, wanted);
        let outcomes: Vec<_> =
            batch.par_iter().with_min_len(32).map_init(|| snapshot.reader(), search_one).collect();
        for (entry, outcome) in batch.iter().zip(outcomes) {
            match outcome? {
                Ok((found, count)) => {
                    let before = matches.len();
                    matches.extend(
                        found
                            .into_iter()
                            .zip(total..)
                            .filter(|(_, index)| request.paging.holds(*index))
                            .map(|(found, _)| found),
                    );
                    matched_files.extend((matches.len() > before).then_some((entry.path.as_str(), entry.id)));
                    total += count;
                }
                Err(Skip::Binary | Skip::LfsPointer) => {}
                Err(skip) => skipped.push((entry.path.as_str(), skip.reason())),
            }
        }
    }
    let page = request.paging.page(total);
    let warnings =
        [reading.worktree_warning(matched_files), Warning::skipped_files(&skipped), page.warning("matches")];
    Ok(reading.answer(Matches { matches, page }, warnings))
}

fn compile(request: &Request<'_>) -> Result<Regex> {
    if request.pattern.len() > MAX_PATTERN_BYTES {
        return Err(Error::usage(format!(
            "the pattern is over {}, the limit",
            crate::quote::size(MAX_PATTERN_BYTES)
        )));
    }
    let build = |pattern: &str| {
        RegexBuilder::new(pattern).case_insensitive(request.ignore_case).multi_line(true).build().map_err(
            |cause| {
                Error::usage("the pattern is not a valid regular expression")
                    .cause(&cause)
                    .hint("search for plain text with --fixed-strings")
            },
        )
    };
    let pattern = if request.fixed { regex::escape(request.pattern) } else { request.pattern.to_owned() };
    let plain = build(&pattern)?;
    if request.whole_words {
        build(&format!(r"\b{{start-half}}(?:{pattern})\b{{end-half}}"))
    } else {
        Ok(plain)
    }
}

fn search(reader: &Reader, entry: &Entry, pattern: &Regex, wanted: usize) -> Result<Result<Found, Skip>> {
    let bytes = match reader.blob(entry.id, MAX_INDEXED_BYTES)? {
        Blob::Bytes(bytes) => bytes,
        Blob::Missing => return Ok(Err(Skip::Missing)),
        Blob::TooLarge => return Ok(Err(Skip::TooLarge)),
    };
    Ok(text::decode(&bytes).map(|text| {
        let (mut found, mut count) = (Vec::new(), 0);
        // Most files have no match, and one search of the whole is far quicker than one of each line.
        let lines = pattern.is_match(&text).then(|| text.lines()).into_iter().flatten();
        for (line, number) in lines.zip(1..) {
            let Some(hit) = pattern.find(line) else { continue };
            count += 1;
            if found.len() < wanted {
                found.push(Match { path: entry.path.clone(), line: number, text: around(line, hit.start()) });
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
    format!("{}{}", if start > 0 { "…" } else { "" }, crate::quote::shorten(&line[start..], MAX_LINE_BYTES))
}
