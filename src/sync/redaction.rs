//! Carries out tombstones: takes what they name out of any history, and out of all else that this clone keeps.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::git::{KnowledgeCommit, Move, Repository, Rewrite, Snapshot, Trees};
use crate::index::Cache;
use crate::knowledge::Bundle;
use crate::knowledge::format::Redaction;
use crate::knowledge::format::layout::{MAX_FILE_BYTES, Role};
use crate::knowledge::policy::Policy;
use crate::knowledge::redacted::{Redacted, tombstones};
use crate::message::error::{ErrorKind, OrFail, Result};
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};

/// The JSON of the latest packet, in the folder `ctx` of each git directory.
pub const LAST_PACKET: &str = "task-context.json";

/// Cleans histories by the tombstones of our tip and of some other commits.
pub struct Cleaner<'r> {
    repository: &'r Repository,
    redacted: Redacted,
    rewrite: Rewrite<'r>,
    /// The tombstones that count, and that our tip lacks.
    pub news: Vec<Redaction>,
    /// About new ones that do not count, and name something that we have.
    pub warnings: Vec<Warning>,
}

impl<'r> Cleaner<'r> {
    /// `own` are about to be written here, and are taken to count.
    pub fn new(
        repository: &'r Repository,
        tip: Option<KnowledgeCommit>,
        theirs: &[KnowledgeCommit],
        own: &[Redaction],
    ) -> Result<Self> {
        let trees = Trees::of(repository);
        let (known, mut all) = (tombstones(&trees, trees.root(tip)?)?, BTreeMap::new());
        for &other in theirs {
            all.extend(tombstones(&trees, trees.root(Some(other))?)?);
        }
        all.extend(known.clone());
        let (mut counted, mut news, mut warnings) = (own.to_vec(), own.to_vec(), Vec::new());
        let mut is_clean = own.is_empty();
        if !all.is_empty() {
            let (policies, held) = (signer_policies(repository)?, trees.below(trees.root(tip)?, "")?);
            let holds = |redacted: Redacted| held.keys().any(|file| redacted.covers(file));
            for (file, tombstone) in all {
                let is_new = !known.contains_key(&file);
                match refusal(&policies, &tombstone) {
                    None => {
                        news.extend(is_new.then(|| tombstone.clone()));
                        counted.push(tombstone);
                    }
                    Some(reason) if is_new && holds(Redacted::of([&tombstone])) => {
                        warnings.push(ignored_warning(&tombstone, &reason));
                    }
                    Some(_) => {}
                }
            }
            // An old tombstone may only now have come to count.
            is_clean = news.is_empty() && !holds(Redacted::of(&counted));
        }
        let rewrite = Rewrite::new(repository, tip.filter(|_| is_clean));
        Ok(Self { repository, redacted: Redacted::of(&counted), rewrite, news, warnings })
    }

    /// The same commit, if its history holds nothing that is redacted.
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

/// Moves the ref as `decide` says, which is given the tip with its history cleaned. The new history and the tombstones
/// that explain it arrive in one swap, so a kill leaves the old state or the new.
pub fn move_cleanly<'r>(
    repository: &'r Repository,
    theirs: &[KnowledgeCommit],
    own: &[Redaction],
    mut decide: impl FnMut(Option<KnowledgeCommit>, &mut Cleaner<'r>) -> Result<Move>,
) -> Result<(Option<KnowledgeCommit>, bool)> {
    // It guards the new objects from a collection until the ref leads to them.
    let mut held = None;
    let moved = repository.move_knowledge(|tip| {
        let cleaner = held.insert(Cleaner::new(repository, tip, theirs, own)?);
        let clean = tip.map(|tip| cleaner.clean(tip)).transpose()?;
        let decided = decide(clean, cleaner)?;
        if clean != tip || !cleaner.news.is_empty() {
            let mark = purge_mark(repository);
            crate::system::atomic::write(&mark, b"")
                .or_fail(|| format!("cannot write {}", mark.display()))?;
        }
        Ok(match (decided, clean) {
            (Move::Stay, Some(clean)) if Some(clean) != tip => {
                Move::To(clean, "Remove redacted text".to_owned())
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

/// Leaves no ref, reflog or cache of ours that has redacted text, or leads to it.
pub fn purge(repository: &Repository) -> Result<()> {
    let mut cleaner = Cleaner::new(repository, repository.knowledge_tip()?, &[], &[])?;
    repository.forget_old_history(|commit| match Bundle::open(repository, Some(commit)) {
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

/// It is there from before the ref moves until [`purge`] is through.
fn purge_mark(repository: &Repository) -> PathBuf {
    repository.common_dir().join("ctx").join("purge-pending")
}

/// Those that have signers, of `HEAD` and of the remote's default branch. A sync reads no source commit, and a clone on
/// an old branch must neither obey a forger nor defy a new colleague.
fn signer_policies(repository: &Repository) -> Result<Vec<Policy>> {
    let default = repository.knowledge_remote(None).ok().flatten().map(|remote| remote.default_branch());
    let mut policies = Vec::new();
    for revision in default.as_deref().into_iter().chain(["HEAD"]) {
        let Ok(code) =
            repository.resolve(revision).and_then(|commit| Snapshot::of_code(repository, commit, ""))
        else {
            continue;
        };
        match Policy::of(&code) {
            Err(error) if error.kind == ErrorKind::Unavailable && revision != "HEAD" => {}
            policy => policies.extend(policy?.filter(Policy::wants_signatures)),
        }
    }
    Ok(policies)
}

/// Why a tombstone does not count. It does if any of the policies allows its key.
fn refusal(policies: &[Policy], tombstone: &Redaction) -> Option<String> {
    let refusals =
        policies.iter().map(|policy| policy.signer(tombstone.signature.as_ref(), &tombstone.time)?.err());
    refusals.collect::<Option<Vec<_>>>()?.pop()
}

fn ignored_warning(tombstone: &Redaction, reason: &str) -> Warning {
    Code::IgnoredDecision.says(format!(
        "The redaction of {} by {} does not count, since {}. This clone keeps the text and shares it again, unless a signer runs `git ctx redact` on it.",
        code(&tombstone.label()),
        code(&tombstone.reviewer),
        code(reason)
    ))
}
