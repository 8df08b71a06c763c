//! Reads a rule file as claims: one for each block of its text, about the files of its scope.

use super::memory::ImportedEntry;
use crate::extract::lines::Lines;
use crate::extract::rules::{Block, Rules, Scope};
use crate::extract::text::tidy;
use crate::git::path;
use crate::knowledge::format::documents::{Tag, opening};
use crate::knowledge::format::{Claim, FormatError, MAX_CLAIM_BYTES, Origin};
use crate::knowledge::record_index::RecordIndex;
use crate::message::quote::size;

/// Precedes the description of a rule that has no scope, so that a task with those words still finds it.
const APPLIES_TO: &str = "\nApplies to: ";

pub fn words_of(block: &Block, text: &Lines) -> String {
    let lead: String = block.lead.iter().map(|&line| text.line(line)).collect();
    tidy(&(lead + text.get(&block.lines)))
}

/// The claims that were imported from a block. They are matched by text alone, so that a new scope or description does
/// not bring back a rejected claim.
pub fn imported_as(catalog: RecordIndex<'_>, words: &str) -> impl Iterator<Item = Claim> {
    let is_same = move |claim: &Claim| claim.text.split(APPLIES_TO).next() == words.split(APPLIES_TO).next();
    let alike = catalog.tagged(Tag::Opening, &[&opening(words)]);
    alike.into_iter().filter_map(move |(_, file)| catalog.claim(file).ok()).filter(is_same)
}

/// `folder` is where the file's scope starts.
pub fn claim_of_block(
    rules: &Rules,
    block: &Block,
    text: &Lines,
    folder: &str,
    origin: Origin,
) -> Result<ImportedEntry, FormatError> {
    let mut words = words_of(block, text);
    if matches!(rules.scope, Scope::Described) && !rules.description.is_empty() {
        words = tidy(&(words + APPLIES_TO + &rules.description));
    }
    if words.len() > MAX_CLAIM_BYTES {
        return Err(format!(
            "the text from line {} is over {}, the limit",
            block.lines.start(),
            size(MAX_CLAIM_BYTES)
        ));
    }
    let paths = match &rules.scope {
        Scope::Folder => vec![path::join(folder, "**")],
        Scope::Globs(globs) => globs
            .written
            .iter()
            .filter(|glob| !glob.starts_with('!'))
            .map(|glob| pathspec(folder, glob))
            .collect(),
        Scope::Described => Vec::new(),
    };
    ImportedEntry::new(
        words,
        Some(paths.clone()),
        Claim { kind: "note".to_owned(), origin, ..Claim::default() },
    )
    .map_err(|flaw| format!("{flaw}, in the globs {}", paths.join(", ")))
}

/// In a rule file, a glob without a slash matches at any depth.
fn pathspec(folder: &str, glob: &str) -> String {
    let is_anywhere = !glob.trim_end_matches('/').contains('/') && !glob.starts_with('*');
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    path::join(folder, &if is_anywhere { format!("**/{glob}") } else { glob.to_owned() })
}
