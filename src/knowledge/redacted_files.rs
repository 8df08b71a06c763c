//! Finds the files of the knowledge base that a set of tombstones removes.

use std::collections::BTreeMap;

use super::format::layout::{self, CONFLICTS, Role};
use super::format::{Claim, RedactedKind, Tombstone};
use super::policy::Policy;
use crate::extract::text;
use crate::git::{KnowledgeCommit, ObjectId, Repository, Trees, path};
use crate::message::error::Result;

#[derive(Default)]
pub struct Redacted {
    /// By id or path. A claim comes with its [`Tombstone::words`].
    targets: BTreeMap<(RedactedKind, String), Option<String>>,
}

/// The intact tombstones in a knowledge tree, by path.
pub fn tombstones(trees: &Trees, root: ObjectId) -> Result<BTreeMap<String, Tombstone>> {
    let mut found = BTreeMap::new();
    for entry in trees.below(root, layout::REDACTIONS)?.into_values().flatten() {
        let bytes = trees.bytes(&entry, layout::MAX_FILE_BYTES)?.unwrap_or_default();
        found.extend(tombstone(&entry.path, &bytes).map(|redaction| (entry.path, redaction)));
    }
    Ok(found)
}

/// The tombstones that are applied.
pub fn in_force(repository: &Repository, commit: Option<KnowledgeCommit>) -> Result<Vec<Tombstone>> {
    let trees = Trees::of(repository);
    let mut all = Vec::from_iter(tombstones(&trees, trees.root(commit)?)?.into_values());
    if !all.is_empty()
        && let Some(policy) = Policy::of_team(repository)?
    {
        all.retain(|tombstone| policy.refuses(tombstone).is_none());
    }
    Ok(all)
}

/// `None` for any other file, and for a broken one.
pub fn tombstone(file: &str, bytes: &[u8]) -> Option<Tombstone> {
    if Role::of(file) != Role::Redaction {
        return None;
    }
    let text = text::decode_document(bytes).ok()?;
    Tombstone::parse(&text).ok().filter(|redaction| layout::redaction(redaction) == file)
}

impl Redacted {
    pub fn of<'r>(tombstones: impl IntoIterator<Item = &'r Tombstone>) -> Self {
        let mut redacted = Self::default();
        for Tombstone { kind, target, words, .. } in tombstones {
            let known = redacted.targets.entry((*kind, target.clone())).or_default();
            *known = words.clone().max(known.take());
        }
        redacted
    }

    pub(super) fn of_names(names: impl Iterator<Item = (RedactedKind, String)>) -> Self {
        Self { targets: names.map(|name| (name, None)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Whether the history of `tip` contains anything redacted. Only a page can be in the history but not at the tip.
    pub fn is_in(&self, repository: &Repository, tip: KnowledgeCommit) -> Result<bool> {
        let trees = Trees::of(repository);
        let pages = self.targets.keys().filter(|(kind, _)| *kind == RedactedKind::Page);
        let pages = Vec::from_iter(pages.map(|(_, file)| file.clone()));
        Ok(trees.below(trees.root(Some(tip))?, "")?.keys().any(|file| self.covers(file))
            || (!pages.is_empty() && !repository.ancestry(tip.id(), &pages)?.is_empty()))
    }

    /// A claim is removed with its reviews, which may quote it, and a page with the losing sides of its conflicts.
    pub fn covers(&self, file: &str) -> bool {
        let has = |kind, target: &str| self.targets.contains_key(&(kind, target.to_owned()));
        match Role::of(file) {
            Role::Claim => has(RedactedKind::Claim, layout::id_in(file)),
            Role::Review => {
                has(RedactedKind::Review, layout::id_in(file))
                    || has(RedactedKind::Claim, path::file_name(path::parent(file)))
            }
            Role::Page => has(RedactedKind::Page, file),
            _ => path::is_within(file, CONFLICTS) && has(RedactedKind::Page, layout::conflicted_path(file)),
        }
    }

    /// Adds those of `files` that supersede a redacted claim and repeat its text, as reconfirming it does.
    pub fn follow<'f>(&mut self, files: impl IntoIterator<Item = (&'f str, &'f [u8])>) {
        let successor = |(file, bytes): (&str, &[u8])| {
            let text = text::decode_document(bytes).ok().filter(|text| text.contains("supersedes"))?;
            let claim = Claim::parse(&text).ok().filter(|claim| layout::claim(&claim.id) == file)?;
            Some((claim.supersedes.clone()?, Some(Tombstone::words_of(&claim)), claim.id))
        };
        let mut successors = Vec::from_iter(files.into_iter().filter_map(successor));
        let key = |id: &super::format::ClaimId| (RedactedKind::Claim, id.as_str().to_owned());
        while let Some(at) =
            successors.iter().position(|(earlier, words, _)| self.targets.get(&key(earlier)) == Some(words))
        {
            let (_, words, id) = successors.swap_remove(at);
            self.targets.insert(key(&id), words);
        }
    }
}
