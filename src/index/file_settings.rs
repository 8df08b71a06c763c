//! Reads a tree's file settings: which files are excluded, which are generated or vendored, and how they are encoded.

use std::collections::BTreeSet;

use encoding_rs::Encoding;

use crate::codec::user_document::MAX_FORM_BYTES;
use crate::extract::Format;
use crate::extract::attributes::{ATTRIBUTES_FILE, Attributes};
use crate::extract::config::{CONFIG_FILE, Config, Globs};
use crate::extract::{Role, text};
use crate::git::{Blob, Entry, EntryKind, Reader, path};
use crate::message::error::{Error, Result};
use crate::message::quote::size;

#[derive(Default)]
pub(super) struct FileSettings {
    exclude: Globs,
    attributes: Attributes,
}

impl FileSettings {
    /// Knows enough to judge `entries`. They are all of the tree's if `is_whole`.
    pub fn of(reader: &Reader, entries: &[Entry], is_whole: bool) -> Result<Self> {
        if reader.snapshot.scope.is_knowledge {
            return Ok(Self::default());
        }
        let attributes = if is_whole {
            attributes_among(reader, entries)?
        } else {
            attributes_of(reader, entries.iter().map(|entry| entry.path.as_str()))?
        };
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

    pub fn role(&self, file: &str, format: Format) -> Role {
        match Role::of(file) {
            _ if self.attributes.is_vendored(file) => Role::Vendored,
            // A script whose name says nothing.
            Role::Other if format.language().is_some() => Role::Source,
            role => role,
        }
    }

    pub fn encoding(&self, file: &str) -> Option<&'static Encoding> {
        self.attributes.encoding(file)
    }
}

/// The `.gitattributes` files that can say something about any of `paths`.
pub fn attribute_files<'p>(reader: &Reader, paths: impl IntoIterator<Item = &'p str>) -> Result<Vec<Entry>> {
    let folders: BTreeSet<&str> = paths.into_iter().flat_map(path::ancestors).collect();
    reader.entries(folders.into_iter().map(|folder| path::join(folder, ATTRIBUTES_FILE)))
}

pub fn attributes_of<'p>(reader: &Reader, paths: impl IntoIterator<Item = &'p str>) -> Result<Attributes> {
    attributes_among(reader, &attribute_files(reader, paths)?)
}

/// Reads those of `entries` that are `.gitattributes` files.
pub fn attributes_among(reader: &Reader, entries: &[Entry]) -> Result<Attributes> {
    let is_wanted =
        |entry: &&Entry| entry.kind == EntryKind::File && path::file_name(&entry.path) == ATTRIBUTES_FILE;
    let mut files = Vec::new();
    for entry in entries.iter().filter(is_wanted) {
        if let Blob::Bytes(bytes) = reader.blob(entry.id, MAX_FORM_BYTES as u64)? {
            files.push((entry.path.as_str(), text::decode_document(&bytes).unwrap_or_default().into_owned()));
        }
    }
    Ok(Attributes::parse(files, reader.snapshot.uncommitted_paths()))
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
        Blob::Bytes(bytes) => match text::decode_document(&bytes) {
            Ok(text) => Config::parse(&text),
            Err(skip) => Err(Error::failure(format!("{CONFIG_FILE} is not text: {}", skip.reason()))),
        },
    };
    parsed.map(Some).map_err(|error| match error.hint {
        Some(_) => error,
        None if reader.is_uncommitted(CONFIG_FILE) => error.hint("fix that line, and try again"),
        None => error
            .hint("fix it and commit, or add --worktree to read the uncommitted fix")
            .tool_hint("fix it and commit"),
    })
}
