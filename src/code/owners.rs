//! Finds the CODEOWNERS file that applies.

use crate::extract::owners::{Dialect, Owners, has_sections};
use crate::extract::text::{self, MAX_INDEXED_BYTES};
use crate::git::{Blob, EntryKind, Reader};
use crate::index::View;
use crate::message::error::Result;

/// With its path. The tree alone decides the dialect, so that all clones agree, whatever their remote.
pub fn find_owners(reader: &Reader, view: &View) -> Result<Option<(&'static str, Owners)>> {
    let first = |dialect: Dialect| dialect.places().into_iter().find(|place| view.find(place).is_some());
    let Some(file) = first(Dialect::GitHub).or(first(Dialect::GitLab)) else { return Ok(None) };
    // Through the reader, since `.ctx.yaml` may exclude the file from the index.
    let Some(entry) = reader.entry(file)?.filter(|entry| entry.kind == EntryKind::File) else {
        return Ok(None);
    };
    let Blob::Bytes(bytes) = reader.blob(entry.id, MAX_INDEXED_BYTES)? else { return Ok(None) };
    let text = text::decode_document(&bytes).unwrap_or_default();
    let has_folder = |folder| view.files_below(folder).next().is_some();
    let is_on_gitlab =
        (view.find(".gitlab-ci.yml").is_some() || has_folder(".gitlab")) && !has_folder(".github");
    let is_gitlab = match [Dialect::GitHub, Dialect::GitLab].map(|dialect| dialect.places().contains(&file)) {
        [true, true] => is_on_gitlab || has_sections(&text),
        [_, is_gitlab] => is_gitlab,
    };
    Ok(Some((file, Owners::parse(&text, if is_gitlab { Dialect::GitLab } else { Dialect::GitHub }))))
}
