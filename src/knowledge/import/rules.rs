//! Reads a rule file as claims: one for each block of its text, about the files of its scope.

use super::memory::Remembered;
use crate::extract::lines::Lines;
use crate::extract::rules::{Block, Rules, Scope};
use crate::extract::text::tidy;
use crate::git::path;
use crate::knowledge::format::{Claim, Flaw, MAX_CLAIM_BYTES, Origin};
use crate::message::quote::size;

/// `folder` is where the file's scope starts.
pub fn claim_of_block(
    rules: &Rules,
    block: &Block,
    text: &Lines,
    folder: &str,
    origin: Origin,
) -> Result<Remembered, Flaw> {
    let lead: String = block.lead.iter().map(|&line| text.line(line)).collect();
    let words = tidy(&(lead + text.get(&block.lines)));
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
    Remembered::new(words, Some(paths), Claim { kind: "note".to_owned(), origin, ..Claim::default() })
}

/// In a rule file, a glob without a slash matches at any depth.
fn pathspec(folder: &str, glob: &str) -> String {
    let is_anywhere = !glob.trim_end_matches('/').contains('/') && !glob.starts_with('*');
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    path::join(folder, &if is_anywhere { format!("**/{glob}") } else { glob.to_owned() })
}
