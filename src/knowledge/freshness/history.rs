//! Distinguishes cited code that has changed from code that was never in this history, because its branch is not
//! merged.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::anchor_text::AnchorText;
use crate::code::{self, Code, Contents};
use crate::extract::lines::Lines;
use crate::knowledge::format::{Anchor, Target};
use crate::message::error::Result;

/// For each anchor, whether no commit in the history of `code` ever had its text at its path, nor the lines that its
/// branch added to that text.
///
/// Where that cannot be determined, as in a shallow or partial clone, the text is assumed to have been there.
pub fn never_held(code: &Code<'_>, anchors: &[&Anchor]) -> Result<Vec<bool>> {
    let (repository, tip) = (&code.reader.snapshot.repository, code.reader.commit());
    let mut is_ancestor = FxHashMap::default();
    let mut is_in_doubt = |anchor: &Anchor| {
        let check = || {
            repository
                .find_commit(&anchor.commit)
                .is_some_and(|own| repository.is_ancestor(own.id(), tip.id()))
        };
        !repository.is_shallow()
            && (anchor.dirty || !*is_ancestor.entry(anchor.commit.clone()).or_insert_with(check))
    };
    let doubts: Vec<Option<&Anchor>> =
        anchors.iter().map(|&anchor| is_in_doubt(anchor).then_some(anchor)).collect();
    let paths: BTreeSet<&str> = doubts.iter().flatten().map(|anchor| anchor.path.as_str()).collect();
    let versions = repository.versions(tip, &paths)?;

    // A rebase or a squash merge brings the text without its commit.
    let is_foreign = |anchor: &Anchor| -> Result<bool> {
        let cited = AnchorText::new(code, anchor);
        let mut novel = MergeProgress::of(code, &cited);
        for &blob in versions.get(&anchor.path).into_iter().flatten() {
            let had_it = match code::read(&code.reader, blob)? {
                Contents::Text(file) if anchor.target() == Target::File && cited.is(file.as_str()) => true,
                Contents::Text(file) => {
                    novel.has_landed_in(&file)
                        || (anchor.target() != Target::File && !cited.find(&file, &file.all()).is_empty())
                }
                Contents::Absent => false,
                Contents::Unavailable => true,
            };
            if had_it {
                return Ok(false);
            }
        }
        Ok(true)
    };
    doubts.into_iter().map(|doubt| doubt.map_or(Ok(false), is_foreign)).collect()
}

/// Detects that a branch was merged although the exact cited text never was: it was edited first, or merged with other
/// edits.
struct MergeProgress<'c> {
    /// The cited lines that no version has had so far.
    unseen: BTreeSet<&'c str>,
    all: BTreeSet<&'c str>,
    /// Those that the branch added, if this clone has its commit.
    added: BTreeSet<&'c str>,
    is_subset: bool,
}

impl<'c> MergeProgress<'c> {
    fn of(code: &Code<'_>, cited: &'c AnchorText<'_>) -> Self {
        let (all, repository) =
            (lines_of(cited.text().unwrap_or_default()), &code.reader.snapshot.repository);
        let added = repository.fork_point(&cited.anchor.commit, code.reader.commit()).ok().map(|fork| {
            let before = code.text_as_of(&fork.to_string(), &cited.anchor.path);
            let before = before.as_ref().map(|file| lines_of(file.as_str())).unwrap_or_default();
            all.iter().copied().filter(|line| !before.contains(line)).collect()
        });
        Self { unseen: all.clone(), all, added: added.unwrap_or_default(), is_subset: false }
    }

    fn has_landed_in(&mut self, version: &Lines) -> bool {
        let lines = lines_of(version.as_str());
        // If one version has every line, the branch only removed lines, which proves nothing.
        self.is_subset |= self.all.iter().all(|line| lines.contains(line));
        self.unseen.retain(|line| !lines.contains(line));
        let landed = self.added.iter().filter(|line| lines.contains(*line)).count();
        (self.unseen.is_empty() && !self.is_subset) || (landed > 0 && 2 * landed >= self.added.len())
    }
}

fn lines_of(text: &str) -> BTreeSet<&str> {
    text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect()
}
