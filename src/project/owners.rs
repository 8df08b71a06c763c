//! Finds the CODEOWNERS file that counts, and the owners of some files.

use serde::Serialize;

use crate::extract::owners::{Dialect, MAX_OWNERS, Owners, has_sections};
use crate::extract::text::{self, MAX_INDEXED_BYTES};
use crate::git::{Blob, EntryKind, Reader};
use crate::index::View;
use crate::message::error::Result;

/// So many files are looked up.
const MAX_PATHS: usize = 100;

#[derive(Clone, Serialize)]
pub struct OwnerRecord {
    /// A user, a team or a mail address, as written.
    pub owner: String,
    /// The files of the answer that it owns.
    pub paths: Vec<String>,
    /// Of the rule for the first of them.
    pub section: Option<String>,
    pub file: &'static str,
    pub line: u32,
}

/// In the order of `paths`.
pub fn owners_of(reader: &Reader, view: &View, paths: &[&str]) -> Result<Vec<OwnerRecord>> {
    let Some((file, rules)) = find(reader, view)? else { return Ok(Vec::new()) };
    let mut records: Vec<OwnerRecord> = Vec::new();
    for &path in paths.iter().take(MAX_PATHS) {
        for (rule, owner) in rules
            .of(path)
            .into_iter()
            .flat_map(|rule| rule.owners.iter().map(move |owner| (rule, owner)))
            .take(MAX_OWNERS)
        {
            match records.iter_mut().find(|known| known.owner.eq_ignore_ascii_case(owner)) {
                Some(known) if known.paths.iter().any(|known| known == path) => {}
                Some(known) => known.paths.push(path.to_owned()),
                None => records.push(OwnerRecord {
                    owner: owner.clone(),
                    paths: vec![path.to_owned()],
                    section: rule.section.clone(),
                    file,
                    line: rule.line,
                }),
            }
        }
    }
    Ok(records)
}

/// The tree alone decides the dialect, so that every clone answers alike, whatever its remote.
fn find(reader: &Reader, view: &View) -> Result<Option<(&'static str, Owners)>> {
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
