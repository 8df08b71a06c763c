//! `ls`: lists a directory. It needs no index.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::git::{self, Blob, EntryKind, Reader, path};
use crate::message::error::Result;
use crate::message::warning::Warning;

const MAX_TARGET_BYTES: u64 = 4096;

/// List a directory
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx ls src --at v2.1")]
pub struct Request {
    /// A path from the repository's root, or ./PATH from the current directory [default: the root]
    #[arg(default_value = "", hide_default_value = true)]
    #[serde(default)]
    #[schemars(description = "")]
    pub path: String,
    /// List all files in the directory and its subdirectories
    #[arg(short, long)]
    #[serde(default)]
    #[schemars(description = "")]
    pub recursive: bool,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<200>,
}

#[derive(Serialize)]
pub struct Entries {
    pub entries: Vec<Entry>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct Entry {
    pub path: String,
    /// `file`, `directory`, `symlink` or `submodule`.
    pub kind: &'static str,
    /// In bytes, for a file that this clone has.
    pub size: Option<u64>,
    /// A symlink's target, or a submodule's commit.
    pub target: Option<String>,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        vec![&mut self.path]
    }
}

impl Operation for Request {
    type Response = Entries;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Entries>> {
        let paging = self.paging.get();
        let listed = |reader: &Reader| {
            let top = super::read::find(reader, &self.path).map_err(|error| repo.explained(error))?;
            match reader.is_folder(&top) {
                true if self.recursive => reader.files(&top.path),
                true => reader.children(&top.path),
                false => Ok(vec![top]),
            }
        };
        // Only symlinks need their blob, which is the target. A regular file needs only its parent directories.
        let as_folder = |entry: git::Entry| match entry.kind {
            EntryKind::File => git::Entry { kind: EntryKind::Directory, ..entry },
            _ => entry,
        };
        repo.fetch_files(|reader| Ok(listed(reader)?.into_iter().map(as_folder).collect()))?;
        let (snapshot, withheld) = repo.admitted_files()?;
        let reader = snapshot.reader();
        let (entries, page) = paging.apply(listed(&reader)?);
        let is_missing = |entry: &&git::Entry| snapshot.submodules.missing_at(&entry.path).is_some();
        let missing = Vec::from_iter(entries.iter().filter(is_missing).map(|entry| entry.path.as_str()));
        let missing = Warning::submodules_missing(&missing).filter(|_| self.recursive || page.total == 1);
        let entries = entries.into_iter().map(|entry| describe(&reader, entry)).collect::<Result<_>>()?;
        Ok(repo.answer(Entries { entries, page }, [withheld, missing, page.warning("entries")]))
    }
}

fn describe(reader: &Reader, entry: git::Entry) -> Result<Entry> {
    let (kind, size, target) = match entry.kind {
        EntryKind::File => ("file", reader.size(entry.id)?, None),
        EntryKind::Directory => ("directory", None, None),
        EntryKind::Submodule => ("submodule", None, Some(entry.id.to_string())),
        EntryKind::Symlink => match reader.blob(entry.id, MAX_TARGET_BYTES)? {
            Blob::Bytes(bytes) => ("symlink", None, Some(path::from_bytes(&bytes).into_owned())),
            Blob::Missing | Blob::TooLarge => ("symlink", None, None),
        },
    };
    Ok(Entry { path: entry.path, kind, size, target })
}
