//! `export`: writes the knowledge base as plain files.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::import::Written;
use super::request::{Operation, OperationKind};
use super::{Answer, PinnedRepo};
use crate::git::EntryKind;
use crate::knowledge::format::layout;
use crate::message::error::{Error, OrFail, Result};
use crate::sync::Counts;

/// Write the whole knowledge base as plain files, including withheld claims
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx export ../knowledge-backup")]
pub struct Export {
    /// A new or empty directory
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Serialize)]
pub struct Exported {
    pub directory: String,
    #[serde(with = "Written")]
    pub written: Counts,
}

impl super::Request for Export {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for Export {
    type Response = Exported;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Exported>> {
        let directory = self.folder.as_path();
        let store = repo.store()?;
        if store.commit.is_none() {
            return Err(Error::failure("there is no knowledge to export")
                .hint("add some with `git ctx claim add` or `git ctx page put`"));
        }
        require_empty(directory)?;
        let mut files = store.reader.files("")?;
        files.retain(|entry| entry.kind == EntryKind::File);
        files.iter().try_for_each(|entry| layout::check_path(&entry.path))?;
        // Write the manifest first. Without it, an interrupted export would be indexed as source code.
        files.sort_by_key(|entry| entry.path != crate::git::MANIFEST);
        for entry in &files {
            let (file, bytes) = (directory.join(&entry.path), store.bytes_of(entry)?);
            let written =
                fs::create_dir_all(file.parent().unwrap_or(directory)).and_then(|()| fs::write(&file, bytes));
            written.or_fail(|| format!("cannot write {}", file.display()))?;
        }
        let written = Counts::of(files.iter().map(|entry| entry.path.as_str()));
        Ok(repo.answer(Exported { directory: directory.display().to_string(), written }, []))
    }
}

/// Files left by an earlier export might since have been withheld or redacted.
pub fn require_empty(folder: &Path) -> Result<()> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::failure(format!("{} is not empty, and nothing was written", folder.display()))
            .hint("name a new directory, or empty this one"));
    }
    Ok(())
}
