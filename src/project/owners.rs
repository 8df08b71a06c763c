//! Finds the owners of some files.

use serde::Serialize;

use crate::code::find_owners;
use crate::extract::owners::MAX_OWNERS;
use crate::git::Reader;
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
                    file,
                    line: rule.line,
                }),
            }
        }
    }
    Ok(records)
}
