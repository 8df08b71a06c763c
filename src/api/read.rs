//! `read`: reads files, or ranges of their lines. The text needs no index.

use clap::Args;
use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pages;
use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind};
use super::texts::{Range, Ranges, Text, Texts, cut_warning, lines};
use super::{Answer, PinnedRepo};
use crate::context::AttachedKnowledge;
use crate::extract::Skip;
use crate::extract::text;
use crate::git::{Blob, Entry, EntryKind, PROPOSALS, Reader, path};
use crate::index;
use crate::knowledge::CodeTarget;
use crate::message::error::{Error, Result};
use crate::message::quote::size;
use crate::message::warning::{SUBMODULE_REMEDY, Warning};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// Print files, or ranges of their lines
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[command(after_help = "Example:\n  git ctx read src/pay.py:10-40 README.md --at v2.1")]
pub struct Request {
    #[command(flatten)]
    pub files: Ranges,
    /// Whether to include the claims about the lines, which needs the index.
    #[arg(skip)]
    #[serde(skip)]
    pub with_claims: bool,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.files.ranges.iter_mut().map(|range| &mut range.path).collect()
    }
}

impl Operation for Request {
    type Response = Texts;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Texts>> {
        if repo.reads_pages() {
            return pages::Read { pages: self.files.clone() }.run(repo);
        }
        let ranges = &self.files.split(repo)?;
        let max_lines = self.files.max_lines.max(1);
        let paths: Vec<String> = ranges.iter().flat_map(|range| path::from_argument(&range.path)).collect();
        let paths = || paths.iter().map(String::as_str);
        repo.fetch_files(|reader| {
            Ok([reader.entries(paths())?, index::attribute_files(reader, paths())?].concat())
        })?;
        let reader = repo.snapshot.reader();
        let attributes = index::attributes_of(&reader, paths())?;
        let mut entries = Vec::new();
        let mut read_one = |range: &Range| {
            if repo.is_absent() {
                repo.fail_if_code_missing()?;
            }
            let entry = find(&reader, &range.path)?;
            let (contents, is_lossy) = contents(repo, &reader, &entry, attributes.encoding(&entry.path))?;
            let text = lines(&contents, range, max_lines)?;
            entries.push((entry.clone(), is_lossy));
            Ok(Text { path: entry.path, ..text })
        };
        let describe = |range: &Range| {
            let failed = |error: Error| Text {
                path: range.path.clone(),
                error: Some(repo.explained(error)),
                ..Text::default()
            };
            Text { commit: repo.snapshot.commit.to_string(), ..read_one(range).unwrap_or_else(failed) }
        };
        let files: Vec<Text> = ranges.iter().map(describe).collect();
        let cut = cut_warning(&files, ranges, max_lines);
        let edits = repo.worktree_warning(entries.iter().map(|(entry, _)| (entry.path.as_str(), entry.id)));
        let garbled = entries.iter().filter(|(_, is_lossy)| *is_lossy).map(|(entry, _)| entry.path.as_str());
        let garbled = Warning::undeclared_encoding(&garbled.collect::<Vec<_>>());
        let wants_claims = self.with_claims && repo.has_knowledge()? && !entries.is_empty();
        let (notes, about_notes) = wants_claims.then(|| notes_on(repo, &files)).transpose()?.unzip();
        let warnings = [edits, garbled, cut].into_iter().chain(about_notes.into_iter().flatten().map(Some));
        Ok(repo.answer(Texts { files, notes }, warnings))
    }
}

fn notes_on(repo: &PinnedRepo<'_>, files: &[Text]) -> Result<(AttachedKnowledge, Vec<Warning>)> {
    repo.with_code_and_knowledge(|OpenIndexes { code, knowledge, .. }| {
        let view = code.graph()?.view;
        let topic = |text: &Text| {
            Some(CodeTarget::Lines(view.find(&text.path)?, text.start_line? as u32, text.end_line? as u32))
        };
        AttachedKnowledge::written_about(knowledge, files.iter().filter_map(topic))
    })
}

/// The entry at a path that a user gave.
pub(super) fn find(reader: &Reader, argument: &str) -> Result<Entry> {
    let wanted = path::from_argument(argument)?;
    if let Some(entry) = reader.entry(&wanted)? {
        return Ok(entry);
    }
    if let Some(missing) = reader.snapshot.submodules.missing_at(&wanted) {
        return Err(missing_submodule(&missing.path));
    }
    if path::is_within(&wanted, PROPOSALS) {
        return Err(Error::failure(format!("{PROPOSALS} contains claims, and is never read as code")));
    }
    if let Some((file, _)) = wanted.split_once('#')
        && reader.entry(file)?.is_some()
    {
        return Err(Error::failure(format!("`{argument}` is the id of a symbol, not a path"))
            .hint("show it with `git ctx symbols get`")
            .tool_hints("show it with `code_symbols_get`", "show it with `symbol`"));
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

pub(super) fn missing_submodule(folder: &str) -> Error {
    Error::failure(format!("`{folder}` is a submodule, and its commit is not available locally"))
        .hint(format!("{SUBMODULE_REMEDY} fetches it"))
}

/// Also returns whether any bytes could not be decoded.
fn contents(
    repo: &PinnedRepo<'_>,
    reader: &Reader,
    entry: &Entry,
    encoding: Option<&'static Encoding>,
) -> Result<(String, bool)> {
    let refuse = |why: &str| Error::failure(format!("`{}` {why}", entry.path));
    let bytes = match entry.kind {
        EntryKind::Submodule if !reader.is_folder(entry) => return Err(missing_submodule(&entry.path)),
        EntryKind::Directory | EntryKind::Submodule => {
            return Err(refuse(if entry.kind == EntryKind::Directory {
                "is a directory"
            } else {
                "is a submodule"
            })
            .hint("list it with `git ctx ls`")
            .tool_hints("list it with `list`", "see its contents with `map`"));
        }
        EntryKind::Symlink => {
            return Err(refuse("is a symlink, and links are never followed")
                .hint("`git ctx ls` shows its target")
                .tool_hints("`list` shows its target", "`git ctx ls` shows its target"));
        }
        EntryKind::File => match reader.blob(entry.id, MAX_FILE_BYTES)? {
            Blob::Bytes(bytes) => bytes,
            Blob::TooLarge => {
                return Err(refuse(&format!("is over {}, the limit", size(MAX_FILE_BYTES as usize)))
                    .hint("use `git show`"));
            }
            Blob::Missing => {
                repo.fail_if_code_missing()?;
                return Err(refuse("is missing from this clone").hint(
                    "in a partial clone, `git ctx index` fetches all files, and `git show` fetches this one",
                ));
            }
        },
    };
    match text::decode(&bytes, encoding) {
        Ok(decoded) => Ok((decoded.text.into_owned(), decoded.is_lossy)),
        Err(Skip::LfsPointer) => Err(refuse("is a Git LFS pointer, and its contents are not in git")),
        Err(_) => Err(refuse("is binary")
            .hint("if it is UTF-16, declare that in .gitattributes, as with `encoding=UTF-16LE`")),
    }
}
