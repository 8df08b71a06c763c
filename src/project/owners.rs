//! Finds the owners of some files.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::code::{Code, find_owners};
use crate::extract::owners::MAX_OWNERS;
use crate::git::{Reader, path};
use crate::index::View;
use crate::message::error::Result;

/// The maximum number of files that are looked up.
const MAX_PATHS: usize = 100;

#[derive(Clone, Serialize)]
pub struct OwnerRecord {
    /// A user, a team or a mail address, as written.
    pub owner: String,
    /// The files of the result that it owns.
    pub paths: Vec<String>,
    /// The CODEOWNERS section of the rule that matches the first path.
    pub section: Option<String>,
    pub file: String,
    pub line: u32,
}

/// By the CODEOWNERS of each path's own source.
pub fn owners_across(code: &Code<'_>, paths: &[&str]) -> Result<Vec<OwnerRecord>> {
    let (view, mut records, mut seen) = (code.graph()?.view, Vec::new(), BTreeSet::new());
    for source in paths.iter().map(|path| view.split(path).0).filter(|source| seen.insert(*source)) {
        let own = paths.iter().map(|path| view.split(path)).filter(|(other, _)| *other == source);
        let (part, whole) = (code.part(source), |own: &String| path::join(view.folder_of(source), own));
        let found = owners_of(&part.reader, part.graph()?.view, &Vec::from_iter(own.map(|(_, path)| path)))?;
        records.extend(found.into_iter().map(|record| OwnerRecord {
            paths: record.paths.iter().map(whole).collect(),
            file: whole(&record.file),
            ..record
        }));
    }
    Ok(records)
}

/// In the order of `paths`.
fn owners_of(reader: &Reader, view: &View, paths: &[&str]) -> Result<Vec<OwnerRecord>> {
    let Some((file, rules)) = find_owners(reader, view)? else { return Ok(Vec::new()) };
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
                    file: file.to_owned(),
                    line: rule.line,
                }),
            }
        }
    }
    Ok(records)
}
