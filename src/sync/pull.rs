//! Merges fetched commits into the knowledge ref.

use super::redaction::{Redactor, move_cleanly};
use super::{Counts, SyncResult, merge};
use crate::git::{KnowledgeCommit, ObjectId, RefUpdate, Remote, Repository, Trees};
use crate::knowledge::KnowledgeStore;
use crate::message::error::Result;

/// The result of one merge.
struct PullResult {
    before: ObjectId,
    merged: merge::Merged,
}

/// Returns the tip and its tree.
pub fn pull(
    repository: &Repository,
    remote: &Remote,
    theirs: &[KnowledgeCommit],
    exchange: &mut SyncResult,
) -> Result<(Option<KnowledgeCommit>, ObjectId)> {
    let (trees, message) = (Trees::of(repository), format!("Merge knowledge from {}", remote.name));
    let holds = |old: KnowledgeCommit, new: KnowledgeCommit| repository.is_ancestor(old.id(), new.id());
    let mut tip = repository.knowledge_tip()?;
    for &other in theirs {
        let mut last = None;
        (tip, _) = move_cleanly(repository, theirs, &[], |own, cleaner| {
            let (other, own_tree) = (cleaner.clean(other)?, trees.root(own)?);
            let arrival = PullResult::of(repository, (own.as_slice(), own_tree), other)?;
            let tree = arrival.merged.tree;
            last = Some((arrival, cleaner.news.clone(), cleaner.warnings.clone()));
            Ok(if tree == own_tree && own.is_some_and(|own| holds(other, own)) {
                RefUpdate::Stay
            } else if tree == trees.root(Some(other))? && own.is_none_or(|own| holds(own, other)) {
                RefUpdate::To(other, message.clone())
            } else {
                RefUpdate::Commit {
                    tree,
                    parents: own.into_iter().chain([other]).collect(),
                    message: message.clone(),
                }
            })
        })?;
        if let Some((arrival, redactions, warnings)) = last {
            arrival.add_to(exchange, &trees)?;
            exchange.note_tombstones(redactions, warnings);
        }
    }
    Ok((tip, trees.root(tip)?))
}

/// Like [`pull`], but does not move the ref. Returns the tree that the ref would get.
pub fn plan(
    repository: &Repository,
    theirs: &[KnowledgeCommit],
    exchange: &mut SyncResult,
) -> Result<(Option<KnowledgeCommit>, ObjectId)> {
    let (trees, tip) = (Trees::of(repository), repository.knowledge_tip()?);
    let mut cleaner = Redactor::new(repository, tip, theirs, &[])?;
    let mut ours = Vec::from_iter(tip.map(|tip| cleaner.clean(tip)).transpose()?);
    let mut tree = trees.root(ours.first().copied())?;
    for &other in theirs {
        let other = cleaner.clean(other)?;
        let arrival = PullResult::of(repository, (&ours, tree), other)?;
        tree = arrival.merged.tree;
        ours.push(other);
        arrival.add_to(exchange, &trees)?;
    }
    exchange.note_tombstones(cleaner.news, cleaner.warnings);
    Ok((ours.first().copied(), tree))
}

impl PullResult {
    fn of(
        repository: &Repository,
        ours: (&[KnowledgeCommit], ObjectId),
        other: KnowledgeCommit,
    ) -> Result<Self> {
        ours.0.iter().try_for_each(|&own| KnowledgeStore::open(repository, Some(own)).map(drop))?;
        Ok(Self { before: ours.1, merged: merge::commits(&Trees::of(repository), ours, other)? })
    }

    fn add_to(self, exchange: &mut SyncResult, trees: &Trees) -> Result<()> {
        exchange.received += Counts::between(trees, self.before, self.merged.tree)?;
        exchange.received_trees.push([self.before, self.merged.tree]);
        exchange.conflicts.extend(self.merged.conflicts);
        Ok(())
    }
}
