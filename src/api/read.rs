//! Reads files, or ranges of their lines. It needs no index.

use serde::Serialize;

use super::pages::PageParts;
use super::{Answer, Reading};
use crate::error::{Error, Result};
use crate::extract::Skip;
use crate::extract::lines::split_range;
use crate::extract::text;
use crate::git::{Blob, Entry, EntryKind, Reader, path};
use crate::quote::{self, size};
use crate::warning::{Code, Warning};

const MAX_FILE_BYTES: u64 = 64 << 20;
pub const DEFAULT_MAX_LINES: usize = 2000;

pub struct Range {
    pub path: String,
    /// `None` means the first line, and the last.
    pub start_line: Option<usize>,
    pub end_line: Option<usize>,
}

#[derive(Serialize)]
pub struct Texts {
    pub files: Vec<Text>,
}

/// Each file fails on its own: with an `error`, the lines and the text are `None`.
#[derive(Default, Serialize)]
pub struct Text {
    pub path: String,
    pub commit: String,
    pub start_line: Option<usize>,
    pub end_line: Option<usize>,
    pub total_lines: Option<usize>,
    pub text: Option<String>,
    /// Where to go on, if the limit cut the range short.
    pub next_line: Option<usize>,
    pub error: Option<Error>,
    /// Only for a knowledge page.
    #[serde(flatten)]
    pub page: Option<PageParts>,
}

impl Range {
    /// Reads `PATH`, `PATH:A`, `PATH:A-` or `PATH:A-B`. A file whose own name ends like a range is taken whole.
    pub fn parse(reading: &Reading<'_>, argument: &str) -> Result<Self> {
        let whole = Self { path: argument.to_owned(), start_line: None, end_line: None };
        let Some((path, start, end)) = split_range(argument) else { return Ok(whole) };
        if reading.snapshot.reader().entry(argument)?.is_some() {
            return Ok(whole);
        }
        Ok(Self { path: path.to_owned(), start_line: Some(start), end_line: end })
    }
}

pub fn read(reading: &Reading<'_>, ranges: &[Range], max_lines: usize) -> Result<Answer<Texts>> {
    if reading.reads_pages() {
        return super::pages::read(reading, ranges, max_lines);
    }
    reading.supply_files(|reader| {
        reader.entries(ranges.iter().flat_map(|range| path::from_argument(&range.path)))
    })?;
    let (reader, mut entries) = (reading.snapshot.reader(), Vec::new());
    let mut read_one = |range: &Range| {
        if reading.is_absent() {
            reading.refuse_lack()?;
        }
        let entry = find(&reader, &range.path)?;
        let text = lines(&contents(reading, &reader, &entry)?, range, max_lines)?;
        entries.push(entry.clone());
        Ok(Text { path: entry.path, ..text })
    };
    let describe = |range: &Range| {
        let failed = |error: Error| Text {
            path: range.path.clone(),
            error: Some(reading.explained(error)),
            ..Text::default()
        };
        Text { commit: reading.snapshot.commit.to_string(), ..read_one(range).unwrap_or_else(failed) }
    };
    let files: Vec<Text> = ranges.iter().map(describe).collect();
    let cut = cut_warning(&files, ranges, max_lines);
    let edits = reading.worktree_warning(entries.iter().map(|entry| (entry.path.as_str(), entry.id)));
    Ok(reading.answer(Texts { files }, [edits, cut]))
}

pub(super) fn cut_warning(files: &[Text], ranges: &[Range], max_lines: usize) -> Option<Warning> {
    let rests = files.iter().zip(ranges).filter_map(|(file, range)| {
        let end = range.end_line.map(|end| end.to_string()).unwrap_or_default();
        Some(quote::code(&format!("{}:{}-{end}", file.path, file.next_line?)))
    });
    let rests = rests.collect::<Vec<_>>().join(", ");
    (!rests.is_empty()).then(|| {
        Code::Truncated.says(format!("Cut at {}. Go on with {rests}.", quote::count(max_lines, "line")))
    })
}

/// The entry at a path that a user gave.
pub(super) fn find(reader: &Reader, argument: &str) -> Result<Entry> {
    let wanted = path::from_argument(argument)?;
    if let Some(entry) = reader.entry(&wanted)? {
        return Ok(entry);
    }
    if let Some((file, _)) = wanted.split_once('#')
        && reader.entry(file)?.is_some()
    {
        return Err(Error::failure(format!("`{argument}` is the id of a symbol, not a path"))
            .hint("show it with `git ctx symbols get`"));
    }
    let mut namesakes: Vec<String> = reader
        .files("")?
        .into_iter()
        .map(|entry| entry.path)
        .filter(|path| path::file_name(path) == path::file_name(&wanted))
        .collect();
    namesakes.sort_by_key(|path| !path.ends_with(&wanted));
    namesakes.truncate(3);
    let lead = if namesakes.is_empty() { "" } else { "; files of that name are" };
    Err(Error::failure(format!("`{argument}` is not in this commit{lead}"))
        .candidates(namesakes)
        .hint_or_uncommitted("paths start at the repository's root"))
}

fn contents(reading: &Reading<'_>, reader: &Reader, entry: &Entry) -> Result<String> {
    let refuse = |why: &str| Error::failure(format!("`{}` {why}", entry.path));
    let bytes = match entry.kind {
        EntryKind::Directory => return Err(refuse("is a folder").hint("list it with `git ctx ls`")),
        EntryKind::Submodule => return Err(refuse("is a submodule").hint("run git ctx inside it")),
        EntryKind::Symlink => {
            return Err(
                refuse("is a symlink, and links are never followed").hint("`git ctx ls` shows its target")
            );
        }
        EntryKind::File => match reader.blob(entry.id, MAX_FILE_BYTES)? {
            Blob::Bytes(bytes) => bytes,
            Blob::TooLarge => {
                return Err(refuse(&format!("is over {}, the limit", size(MAX_FILE_BYTES as usize)))
                    .hint("use `git show`"));
            }
            Blob::Missing => {
                reading.refuse_lack()?;
                return Err(refuse("is missing from this clone")
                    .hint("in a partial clone, `git ctx index` fetches all files, and `git show` this one"));
            }
        },
    };
    match text::decode(&bytes) {
        Ok(text) => Ok(text.into_owned()),
        Err(Skip::LfsPointer) => Err(refuse("is a Git LFS pointer, and its contents are not in git")),
        Err(_) => Err(refuse("is binary")),
    }
}

pub(super) fn lines(contents: &str, range: &Range, max_lines: usize) -> Result<Text> {
    let total = contents.lines().count();
    let start = range.start_line.unwrap_or(1);
    if start == 0 || range.end_line.is_some_and(|end| end < start) {
        return Err(Error::failure(format!("the range of `{}` is empty", range.path))
            .hint("lines count from 1, and the smaller comes first"));
    }
    if start > total.max(1) {
        return Err(Error::failure(format!("`{}` has only {}", range.path, quote::count(total, "line"))));
    }
    let wanted_end = range.end_line.unwrap_or(total).min(total);
    let end = wanted_end.min((start - 1).saturating_add(max_lines));
    Ok(Text {
        start_line: Some(start),
        end_line: Some(end),
        total_lines: Some(total),
        text: Some(contents.split_inclusive('\n').take(end).skip(start - 1).collect()),
        next_line: (end < wanted_end).then_some(end + 1),
        ..Text::default()
    })
}
