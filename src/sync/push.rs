//! Decides what is to be pushed, and pushes it.

use super::Direction;
use super::redaction::Redactor;
use crate::git::{self, KNOWLEDGE_BRANCH, KnowledgeCommit, Pushed, Remote, Repository};
use crate::message::error::{Error, Result};

/// The remote as it was just fetched.
pub struct Destination<'a> {
    repository: &'a Repository,
    remote: &'a Remote,
    direction: Direction,
    /// The commit of the ref that is pushed to, after redacted text is removed from its history.
    pub target: Option<KnowledgeCommit>,
    /// The refs whose histories contain redacted text, with their commits.
    tainted: Vec<(&'a str, KnowledgeCommit)>,
}

impl<'a> Destination<'a> {
    /// `fetched` has a commit for each of the remote's refs that holds a knowledge base.
    pub fn new(
        (repository, remote): (&'a Repository, &'a Remote),
        direction: Direction,
        fetched: &[Option<KnowledgeCommit>],
        cleaner: &mut Redactor<'_>,
    ) -> Result<Self> {
        let (mut target, mut tainted) = (None, Vec::new());
        for (position, (name, commit)) in remote.refs.iter().zip(fetched).enumerate() {
            let Some(commit) = *commit else { continue };
            let clean = cleaner.clean(commit)?;
            target = target.or((position == 0).then_some(clean));
            tainted.extend((clean != commit).then_some((name.as_str(), commit)));
        }
        Ok(Self { repository, remote, direction, target, tainted })
    }

    pub fn has_redacted_text(&self) -> bool {
        !self.tainted.is_empty()
    }

    /// Whether `tip` needs to be pushed. Without a merge first, it is an error if `tip` and the remote have diverged,
    /// or if the remote has a tombstone for something in `tip`.
    pub fn wants(&self, tip: KnowledgeCommit, cleaner: &mut Redactor<'_>) -> Result<bool> {
        let holds =
            |old: KnowledgeCommit, new: KnowledgeCommit| self.repository.is_ancestor(old.id(), new.id());
        match self.direction {
            Direction::Pull => Ok(false),
            Direction::Both => Ok(true),
            Direction::Push => match (cleaner.clean(tip)? == tip, self.target) {
                (true, None) => Ok(true),
                (true, Some(target)) if holds(target, tip) => Ok(true),
                (true, Some(target)) if holds(tip, target) => Ok(false),
                _ => Err(Error::failure(format!(
                    "{} has knowledge that this clone lacks, so nothing was pushed",
                    self.remote.name
                ))
                .hint("run `git ctx sync`, which merges first")),
            },
        }
    }

    /// Pushes to the remote's first ref, and overwrites each other ref that has redacted text and has been merged.
    /// Returns the rejection, if there is one.
    pub fn push(&self, tip: KnowledgeCommit) -> Result<Option<Error>> {
        for (position, name) in self.remote.refs.iter().enumerate() {
            let replaced =
                self.tainted.iter().find(|(tainted, _)| tainted == name).map(|(_, commit)| *commit);
            if position > 0 && (replaced.is_none() || self.direction == Direction::Push) {
                continue;
            }
            if let Pushed::Refused(said) = self.repository.push_knowledge(self.remote, name, tip, replaced)? {
                return Ok(Some(refusal(self.remote, name, replaced.is_some(), &said)));
            }
        }
        Ok(None)
    }
}

fn refusal(remote: &Remote, name: &str, is_forced: bool, said: &str) -> Error {
    let advice = if is_forced {
        "the remote still has redacted text; ask for permission to force-push to that ref once".to_owned()
    } else if name.starts_with("refs/heads/") {
        "ask for permission to push to that branch".to_owned()
    } else {
        format!("if the host accepts only branches, run `git config ctx.remoteRef {KNOWLEDGE_BRANCH}`")
    };
    git::refusal(&format!("{} refused the push to {name}", remote.name), said)
        .hint(format!("local knowledge is kept; {advice}"))
}
