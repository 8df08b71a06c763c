//! Applies tombstones: removes their targets from the knowledge history, and from this clone's refs, reflogs and
//! caches.

use std::fs;
use std::path::PathBuf;

use crate::git::{KnowledgeCommit, RefUpdate, Repository, Rewrite, Trees};
use crate::index::Cache;
use crate::knowledge::KnowledgeStore;
use crate::knowledge::format::Tombstone;
use crate::knowledge::format::layout::{MAX_FILE_BYTES, Role};
use crate::knowledge::policy::Policy;
use crate::knowledge::redacted_files::{Redacted, tombstones};
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};

/// The JSON of the latest packet, in the `ctx` directory of each git directory.
pub const LAST_PACKET: &str = "task-context.json";

/// Rewrites histories to apply the tombstones of our tip and of some other commits.
pub struct Redactor<'r> {
    repository: &'r Repository,
    redacted: Redacted,
    rewrite: Rewrite<'r>,
    /// The tombstones that count, and that our tip lacks.
    pub news: Vec<Tombstone>,
    /// Warnings about new tombstones that do not count, and name something that we have.
    pub warnings: Vec<Warning>,
}

impl<'r> Redactor<'r> {
    /// `own` are about to be written here. It is an error if one of them would not count.
    pub fn new(
        repository: &'r Repository,
        tip: Option<KnowledgeCommit>,
        theirs: &[KnowledgeCommit],
        own: &[Tombstone],
    ) -> Result<Self> {
        let trees = Trees::of(repository);
        let known = tombstones(&trees, trees.root(tip)?)?;
        let mut all = known.clone();
        for &other in theirs {
            all.extend(tombstones(&trees, trees.root(Some(other))?)?);
        }
        let policy = if all.is_empty() && own.is_empty() { None } else { Policy::of_team(repository)? };
        let refusal = |tombstone: &Tombstone| policy.as_ref()?.refuses(tombstone);
        if let Some(reason) = own.iter().find_map(refusal) {
            let error = Error::failure("other clones would ignore this redaction, and nothing was written");
            return Err(error
                .because(reason)
                .hint("redactions follow the review policy of the remote's default branch; run this command on that branch"));
        }
        let is_in = |redacted: &Redacted, tip: Option<_>| {
            tip.map_or(Ok(false), |tip| redacted.is_in(repository, tip))
        };
        let (counting, ignored): (Vec<_>, Vec<_>) =
            all.iter().partition(|(_, tombstone)| refusal(tombstone).is_none());
        let is_new = |(file, _): &&(&String, &Tombstone)| !known.contains_key(*file);
        let news = Vec::from_iter(
            counting.iter().filter(is_new).map(|(_, tombstone)| *tombstone).chain(own).cloned(),
        );
        let redacted = Redacted::of(counting.iter().map(|(_, tombstone)| *tombstone).chain(own));
        let mut warnings = Vec::new();
        for (_, tombstone) in ignored.iter().filter(is_new) {
            let is_repeated = counting.iter().any(|(_, other)| other.target == tombstone.target);
            if !is_repeated && is_in(&Redacted::of([*tombstone]), tip)? {
                warnings.extend(refusal(tombstone).map(|reason| ignored_warning(tombstone, &reason)));
            }
        }
        // An old tombstone may only now have come to count.
        let is_clean = redacted.is_empty() || (news.is_empty() && !is_in(&redacted, tip)?);
        Ok(Self {
            repository,
            redacted,
            rewrite: Rewrite::new(repository, tip.filter(|_| is_clean)),
            news,
            warnings,
        })
    }

    /// Returns the same commit if its history contains nothing that is redacted.
    pub fn clean(&mut self, tip: KnowledgeCommit) -> Result<KnowledgeCommit> {
        if self.redacted.is_empty() {
            return Ok(tip);
        }
        let (steps, trees) = (self.rewrite.steps(tip)?, Trees::of(self.repository));
        for step in &steps {
            let mut claims = Vec::new();
            for entry in step.change.values().flatten().filter(|entry| Role::of(&entry.path) == Role::Claim) {
                claims.extend(trees.bytes(entry, MAX_FILE_BYTES)?.map(|bytes| (entry.path.as_str(), bytes)));
            }
            self.redacted.follow(claims.iter().map(|(file, bytes)| (*file, bytes.as_slice())));
        }
        self.rewrite.apply(tip, steps, |file| self.redacted.covers(file))
    }
}

/// Moves the ref as `decide` says, which is given the tip with its history redacted. The new history and the tombstones
/// that explain it arrive in one swap, so a killed process leaves either the old state or the new.
pub fn move_cleanly<'r>(
    repository: &'r Repository,
    theirs: &[KnowledgeCommit],
    own: &[Tombstone],
    mut decide: impl FnMut(Option<KnowledgeCommit>, &mut Redactor<'r>) -> Result<RefUpdate>,
) -> Result<(Option<KnowledgeCommit>, bool)> {
    // It protects the new objects from garbage collection until the ref points to them.
    let mut held = None;
    let moved = repository.move_knowledge(|tip| {
        let cleaner = held.insert(Redactor::new(repository, tip, theirs, own)?);
        let clean = tip.map(|tip| cleaner.clean(tip)).transpose()?;
        let decided = decide(clean, cleaner)?;
        if clean != tip || !cleaner.news.is_empty() {
            let mark = purge_mark(repository);
            crate::system::atomic::write(&mark, b"")
                .or_fail(|| format!("cannot write {}", mark.display()))?;
        }
        Ok(match (decided, clean) {
            (RefUpdate::Stay, Some(clean)) if Some(clean) != tip => {
                RefUpdate::To(clean, "Remove redacted text".to_owned())
            }
            (decided, _) => decided,
        })
    })?;
    finish_purge(repository).map(|()| moved)
}

/// Does what a killed process has left undone, if anything.
pub fn finish_purge(repository: &Repository) -> Result<()> {
    if purge_mark(repository).exists() { purge(repository) } else { Ok(()) }
}

/// Removes redacted text, and anything that points to it, from our refs, reflogs and caches.
pub fn purge(repository: &Repository) -> Result<()> {
    let mut cleaner = Redactor::new(repository, repository.knowledge_tip()?, &[], &[])?;
    repository.forget_old_history(|commit| match KnowledgeStore::open(repository, Some(commit)) {
        Ok(_) => cleaner.clean(commit),
        Err(_) => Ok(commit),
    })?;
    Cache::of(repository).clear_knowledge()?;
    let linked = fs::read_dir(repository.common_dir().join("worktrees")).into_iter().flatten().flatten();
    let git_dirs = linked.map(|entry| entry.path()).chain([repository.common_dir().to_owned()]);
    for file in git_dirs.map(|folder| folder.join("ctx").join(LAST_PACKET)).chain([purge_mark(repository)]) {
        match fs::remove_file(&file) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            removed => removed.or_fail(|| format!("cannot delete {}", file.display()))?,
        }
    }
    Ok(())
}

/// A marker file that exists from before the ref moves until [`purge`] has finished.
fn purge_mark(repository: &Repository) -> PathBuf {
    repository.common_dir().join("ctx").join("purge-pending")
}

fn ignored_warning(tombstone: &Tombstone, reason: &str) -> Warning {
    Code::IgnoredDecision.with_message(format!(
        "The redaction of {} by {} does not count, since {}. This clone keeps the text and shares it again, unless a signer runs `git ctx redact` on it. If that key is new, run `git fetch` and sync again.",
        code(&tombstone.label()),
        code(&tombstone.reviewer),
        code(reason)
    ))
}
