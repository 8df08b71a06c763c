//! What a tree says about its own files: which to leave out, and which are generated or vendored.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::extract::attributes::{ATTRIBUTES_FILE, Attributes, Marks};
use crate::extract::config::{CONFIG_FILE, Config, Globs};
use crate::extract::{Role, text};
use crate::form::MAX_FORM_BYTES;
use crate::git::{Blob, Entry, EntryKind, Reader, path};
use crate::quote::size;

#[derive(Default)]
pub(super) struct Policy {
    exclude: Globs,
    /// By folder.
    attributes: BTreeMap<String, Attributes>,
}

impl Policy {
    /// Knows enough to judge `entries`. They are all of the tree's if `is_whole`.
    pub fn of(reader: &Reader, entries: &[Entry], is_whole: bool) -> Result<Self> {
        if reader.snapshot.scope.is_bundle {
            return Ok(Self::default());
        }
        let mut files: Vec<Entry> = entries
            .iter()
            .filter(|entry| is_whole && path::file_name(&entry.path) == ATTRIBUTES_FILE)
            .cloned()
            .collect();
        let folders: BTreeSet<&str> =
            entries.iter().filter(|_| !is_whole).flat_map(|entry| path::ancestors(&entry.path)).collect();
        for folder in folders {
            files.extend(reader.entry(&path::join(folder, ATTRIBUTES_FILE))?);
        }
        let mut attributes = BTreeMap::new();
        for file in files.iter().filter(|file| file.kind == EntryKind::File) {
            if let Blob::Bytes(bytes) = reader.blob(file.id, MAX_FORM_BYTES as u64)? {
                let text = text::decode(&bytes).unwrap_or_default();
                attributes.insert(path::parent(&file.path).to_owned(), Attributes::parse(&text));
            }
        }
        // A request reports its own commit's broken file. That of a commit which it compares with must not stop it.
        let exclude = config(reader).ok().flatten().unwrap_or_default().exclude;
        Ok(Self { exclude, attributes })
    }

    pub fn depends_on(file: &str) -> bool {
        file == CONFIG_FILE || path::file_name(file) == ATTRIBUTES_FILE
    }

    pub fn excludes(&self, file: &str) -> bool {
        self.exclude.covers(file)
    }

    pub fn role(&self, file: &str) -> Role {
        let mut marks = Marks::default();
        for folder in path::ancestors(file) {
            if let Some(attributes) = self.attributes.get(folder) {
                attributes.apply(file[folder.len()..].trim_start_matches('/'), &mut marks);
            }
        }
        if marks.contains(&Some(true)) { Role::Vendored } else { Role::of(file) }
    }
}

/// A tree's `.ctx.yaml`. `None` if it has none, or this clone lacks its blob.
pub fn config(reader: &Reader) -> Result<Option<Config>> {
    let Some(entry) = reader.entry(CONFIG_FILE)?.filter(|entry| entry.kind == EntryKind::File) else {
        return Ok(None);
    };
    let parsed = match reader.blob(entry.id, MAX_FORM_BYTES as u64)? {
        Blob::Missing => return Ok(None),
        Blob::TooLarge => {
            Err(Error::failure(format!("{CONFIG_FILE} is over {}, the limit", size(MAX_FORM_BYTES))))
        }
        Blob::Bytes(bytes) => match text::decode(&bytes) {
            Ok(text) => Config::parse(&text),
            Err(skip) => Err(Error::failure(format!("{CONFIG_FILE} is not text: {}", skip.reason()))),
        },
    };
    parsed.map(Some).map_err(|error| match error.hint {
        Some(_) => error,
        None if reader.is_uncommitted(CONFIG_FILE) => error.hint("mend that line, and try again"),
        None => error.hint("mend it and commit, or add --worktree to read the mended file"),
    })
}
