//! Parses git's input to the pre-push hook, and finds the base to compare each pushed commit with.

use std::collections::BTreeSet;

use crate::git::{Repository, Snapshot, SourceCommit};
use crate::message::error::Result;

/// A push of all tags has thousands of refs, and nobody reads about more than a few.
const MAX_UPDATES: usize = 32;
/// The maximum number of published commits, among those that the new commits build on, to compare with.
const MAX_BOUNDARIES: usize = 4;

/// One line of the hook's input.
pub struct Update<'a> {
    pub new: &'a str,
    pub remote_ref: &'a str,
    pub old: &'a str,
}

pub struct Push {
    pub remote_ref: String,
    pub code: Snapshot,
    /// What the remote had before, or else what the new commits build on. `None` if it has none of this history.
    pub base: Option<Snapshot>,
    /// The files that this push changes, and that no other published commit has changed in the same way.
    pub paths: BTreeSet<String>,
    /// The commits that are new to the remote.
    pub commits: BTreeSet<String>,
}

/// A local ref is given as it was typed, and may have spaces, so lines are read from their end.
pub fn updates(input: &str) -> Vec<Update<'_>> {
    let update = |line| {
        let mut fields = str::split_whitespace(line).rev();
        let (old, remote_ref, new) = (fields.next()?, fields.next()?, fields.next()?);
        [old, new].iter().all(|id| crate::codec::hex::is_digits(id)).then_some(Update {
            new,
            remote_ref,
            old,
        })
    };
    input.lines().filter_map(update).collect()
}

/// Omits deletions, refs that hold no code, and new refs to commits that the remote has already.
pub fn pushes(repository: &Repository, remote: &str, updates: &[Update<'_>]) -> Result<Vec<Push>> {
    let code_at = |id: &str| Snapshot::of_code(repository, repository.resolve(id).ok()?, "").ok();
    let mut updates: Vec<_> =
        updates.iter().filter(|update| !update.remote_ref.starts_with("refs/notes/")).collect();
    updates.sort_by_key(|update| !update.remote_ref.starts_with("refs/heads/"));
    let (mut pushes, mut tips) = (Vec::<Push>::new(), Vec::<SourceCommit>::new());
    for update in updates.into_iter().take(MAX_UPDATES) {
        let Some(code) = code_at(update.new) else { continue };
        let old = code_at(update.old);
        // A tag on a commit of this same push adds nothing to it.
        if old.is_none() && tips.iter().any(|tip| repository.is_ancestor(code.commit.id(), tip.id())) {
            continue;
        }
        let (commits, boundaries) =
            repository.unpublished(code.commit, old.as_ref().map(|old| old.commit), remote)?;
        let mut bases: Vec<Snapshot> = old.into_iter().collect();
        for boundary in boundaries.into_iter().take(MAX_BOUNDARIES) {
            if bases.iter().all(|base| base.commit != boundary) {
                bases.push(code.at(boundary)?);
            }
        }
        if bases.is_empty() && commits.is_empty() {
            continue;
        }
        let differing =
            bases.iter().map(|base| Ok(code.reader().change_since(base.tree)?.into_keys().collect()));
        let differing = differing.collect::<Result<Vec<BTreeSet<String>>>>()?;
        tips.push(code.commit);
        pushes.push(Push {
            remote_ref: update.remote_ref.to_owned(),
            base: bases.into_iter().next(),
            paths: differing.into_iter().reduce(|one, other| &one & &other).unwrap_or_default(),
            commits: commits.iter().map(ToString::to_string).collect(),
            code,
        });
    }
    Ok(pushes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_are_updates() {
        let found = updates(
            "HEAD@{2 days ago} a1 refs/heads/x 00\r\n\nnoise\n(delete) 00 refs/heads/y b2\nx y z w\n",
        );
        assert_eq!(
            found.iter().map(|update| [update.new, update.remote_ref, update.old]).collect::<Vec<_>>(),
            [["a1", "refs/heads/x", "00"], ["00", "refs/heads/y", "b2"]]
        );
    }
}
