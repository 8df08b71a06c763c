//! Lists a folder. It needs no index.

use serde::Serialize;

use super::{Answer, Page, Paging, Reading};
use crate::error::Result;
use crate::git::{self, Blob, EntryKind, Reader, path};

const MAX_TARGET_BYTES: u64 = 4096;

#[derive(Serialize)]
pub struct Entries {
    pub entries: Vec<Entry>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Serialize)]
pub struct Entry {
    pub path: String,
    /// `file`, `directory`, `symlink` or `submodule`.
    pub kind: &'static str,
    /// In bytes, for a file that this clone has.
    pub size: Option<u64>,
    /// What a symlink says, or a submodule's commit.
    pub target: Option<String>,
}

pub fn list(
    reading: &Reading<'_>,
    argument: &str,
    recursive: bool,
    paging: Paging,
) -> Result<Answer<Entries>> {
    let listed = |reader: &Reader| {
        let top = super::read::find(reader, argument).map_err(|error| reading.explained(error))?;
        match top.kind {
            EntryKind::Directory if recursive => reader.files(&top.path),
            EntryKind::Directory => reader.children(&top.path),
            _ => Ok(vec![top]),
        }
    };
    // A link's blob is its target. No other is needed, so a file counts only for the folders above it.
    let as_folder = |entry: git::Entry| match entry.kind {
        EntryKind::File => git::Entry { kind: EntryKind::Directory, ..entry },
        _ => entry,
    };
    reading.supply_files(|reader| Ok(listed(reader)?.into_iter().map(as_folder).collect()))?;
    let reader = reading.snapshot.reader();
    let (entries, page) = paging.apply(listed(&reader)?);
    let entries = entries.into_iter().map(|entry| describe(&reader, entry)).collect::<Result<_>>()?;
    Ok(reading.answer(Entries { entries, page }, [page.warning("entries")]))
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
