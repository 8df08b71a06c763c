//! Exchanges knowledge with a remote: fetch, merge in object storage, push, and again if somebody else came first.

mod counts;
pub mod hook_file;
mod merge;
pub mod pushes;
mod structure;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

pub use counts::Counts;

use crate::git::{
    self, KNOWLEDGE_BRANCH, KnowledgeCommit, Move, ObjectId, Pushed, Remote, Repository, Trees,
};
use crate::knowledge::Bundle;
use crate::message::error::{Error, Result};
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};

/// In each round one clone gets through, so this many can race.
const MAX_ROUNDS: u32 = 40;
/// A push that is refused so often while the remote stands still was not refused for a race.
const MAX_IDLE_ROUNDS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Both,
    Pull,
    Push,
}

#[derive(Default)]
pub struct Exchange {
    pub received: Counts,
    pub sent: Counts,
    /// Whether the remote's ref was moved, which may be for history alone.
    pub pushed: bool,
    /// The files that this merge gave a conflict.
    pub conflicts: Vec<String>,
    /// The remote's refs that hold knowledge.
    pub found: Vec<String>,
    pub warnings: Vec<Warning>,
}

pub fn sync(
    repository: &Repository,
    remote: &Remote,
    direction: Direction,
    is_dry: bool,
) -> Result<Exchange> {
    let (trees, last_seen) = (Trees::of(repository), last_seen(repository, remote)?);
    let mut exchange = Exchange::default();
    let (mut refused, mut idle_rounds) = (None::<(Option<KnowledgeCommit>, String)>, 0);
    for round in 0..MAX_ROUNDS {
        let fetched = repository.fetch_knowledge(remote)?;
        let target = fetched[0];
        match refused.take() {
            Some((earlier, said)) if earlier == target && idle_rounds + 1 == MAX_IDLE_ROUNDS => {
                return Err(refusal(remote, &said));
            }
            Some((earlier, _)) => idle_rounds = if earlier == target { idle_rounds + 1 } else { 0 },
            None => exchange.warnings.extend(rewind_warning(repository, remote, last_seen, target)),
        }
        let theirs = bundles(repository, remote, &fetched, &mut exchange)?;
        let (tip, tree) = match direction {
            Direction::Push => (repository.knowledge_tip()?, trees.root(repository.knowledge_tip()?)?),
            _ => pull(repository, remote, &theirs, is_dry, &mut exchange)?,
        };
        let to_send = match direction {
            Direction::Pull => None,
            Direction::Push if !leads_on(repository, remote, target, tip)? => None,
            Direction::Both | Direction::Push => tip.filter(|&tip| is_dry || Some(tip) != target),
        };
        let Some(tip) = to_send else {
            remember(repository, remote, target.filter(|_| !is_dry));
            return Ok(exchange);
        };
        exchange.sent = Counts::between(&trees, trees.root(target)?, tree)?;
        if is_dry {
            return Ok(exchange);
        }
        Bundle::open(repository, Some(tip))?;
        match repository.push_knowledge(remote, tip)? {
            Pushed::Yes => {
                remember(repository, remote, Some(tip));
                return Ok(Exchange { pushed: true, ..exchange });
            }
            Pushed::Refused(said) => refused = Some((target, said)),
        }
        let jitter = RandomState::new().hash_one(round) % (30 * u64::from(round + 1).min(10));
        std::thread::sleep(Duration::from_millis(20 + jitter));
    }
    Err(Error::failure(format!(
        "the knowledge of {} keeps moving, and none of {MAX_ROUNDS} pushes came first",
        remote.name
    ))
    .hint("local knowledge is kept; sync again"))
}

/// What this clone has and the remote lacked when it was last seen. It asks no remote.
pub fn unsent(repository: &Repository, remote: &Remote) -> Result<Counts> {
    let (trees, Some(tip)) = (Trees::of(repository), repository.knowledge_tip()?) else {
        return Ok(Counts::default());
    };
    let tracked: Vec<KnowledgeCommit> = repository.tracked_knowledge(remote)?.into_iter().flatten().collect();
    let shared = if tracked.is_empty() { None } else { trees.merge_bases(tip, &tracked)?.first().copied() };
    Counts::between(&trees, trees.root(shared)?, trees.root(Some(tip))?)
}

/// Whether `tip` can be pushed onto `target` as it is. It is an error if each has commits that the other lacks.
fn leads_on(
    repository: &Repository,
    remote: &Remote,
    target: Option<KnowledgeCommit>,
    tip: Option<KnowledgeCommit>,
) -> Result<bool> {
    let Some((target, tip)) = target.zip(tip) else { return Ok(tip.is_some()) };
    if repository.is_ancestor(target.id(), tip.id()) {
        return Ok(true);
    }
    if repository.is_ancestor(tip.id(), target.id()) {
        return Ok(false);
    }
    Err(Error::failure(format!("{} has knowledge that this clone lacks, so nothing was pushed", remote.name))
        .hint("run `git ctx sync`, which merges first"))
}

/// Gives the tip and its tree. In a dry run the tip stays, and the tree is the one that it would get.
fn pull(
    repository: &Repository,
    remote: &Remote,
    theirs: &[KnowledgeCommit],
    is_dry: bool,
    exchange: &mut Exchange,
) -> Result<(Option<KnowledgeCommit>, ObjectId)> {
    let trees = Trees::of(repository);
    let tip = repository.knowledge_tip()?;
    let mut planned = (tip.into_iter().collect::<Vec<_>>(), trees.root(tip)?);
    for &other in theirs {
        let mut merged = None;
        let mut plan = |ours: &[KnowledgeCommit], tree: ObjectId| {
            ours.iter().try_for_each(|&own| Bundle::open(repository, Some(own)).map(drop))?;
            let outcome = merge::commits(&trees, (ours, tree), other)?;
            let result = outcome.tree;
            merged = Some((tree, outcome));
            Ok::<_, Error>(result)
        };
        if is_dry {
            planned.1 = plan(&planned.0, planned.1)?;
            planned.0.push(other);
        } else {
            let message = format!("Merge knowledge from {}", remote.name);
            let (tip, _) = repository.move_knowledge(|tip| {
                let (own_tree, holds) = (trees.root(tip)?, |old: KnowledgeCommit, new: KnowledgeCommit| {
                    repository.is_ancestor(old.id(), new.id())
                });
                Ok(match plan(tip.as_slice(), own_tree)? {
                    tree if tree == own_tree && tip.is_some_and(|tip| holds(other, tip)) => Move::Stay,
                    tree if tree == trees.root(Some(other))? && tip.is_none_or(|tip| holds(tip, other)) => {
                        Move::Forward(other, message.clone())
                    }
                    tree => Move::Commit { tree, other_parent: Some(other), message: message.clone() },
                })
            })?;
            planned = (tip.into_iter().collect(), trees.root(tip)?);
        }
        if let Some((before, outcome)) = merged {
            exchange.received += Counts::between(&trees, before, outcome.tree)?;
            exchange.conflicts.extend(outcome.conflicts);
        }
    }
    Ok((planned.0.first().copied(), planned.1))
}

/// The fetched commits that can be merged. A newer format stops all, and so does anything else at the ref that is pushed to.
fn bundles(
    repository: &Repository,
    remote: &Remote,
    fetched: &[Option<KnowledgeCommit>],
    exchange: &mut Exchange,
) -> Result<Vec<KnowledgeCommit>> {
    let (trees, mut usable) = (Trees::of(repository), Vec::new());
    let has_manifest =
        |commit| Ok::<_, Error>(trees.file(trees.root(Some(commit))?, git::MANIFEST)?.is_some());
    exchange.found.clear();
    for (position, (name, commit)) in remote.refs.iter().zip(fetched).enumerate() {
        let Some(commit) = *commit else { continue };
        match Bundle::open(repository, Some(commit)) {
            Ok(_) => {
                usable.push(commit);
                exchange.found.push(name.clone());
            }
            Err(_) if position > 0 && !has_manifest(commit)? => {}
            Err(error) => {
                let hint = match has_manifest(commit)? {
                    true => error.hint,
                    false => Some(format!(
                        "set ctx.remoteRef to a ref that holds no code, such as {KNOWLEDGE_BRANCH}"
                    )),
                };
                let message =
                    format!("cannot use {name} of {}, and nothing was merged or pushed", remote.name);
                let causes = [error.message].into_iter().chain(error.causes).collect();
                return Err(Error { causes, hint, ..Error::failure(message) });
            }
        }
    }
    Ok(usable)
}

fn refusal(remote: &Remote, said: &str) -> Error {
    let hint = match remote.refs[0].starts_with("refs/heads/") {
        true => "local knowledge is kept; ask for the right to push to that branch".to_owned(),
        false => format!(
            "local knowledge is kept; if the host takes only branches, run `git config ctx.remoteRef {KNOWLEDGE_BRANCH}`"
        ),
    };
    git::refusal(&format!("{} refused the push to {}", remote.name, remote.refs[0]), said).hint(hint)
}

fn rewind_warning(
    repository: &Repository,
    remote: &Remote,
    seen: Option<ObjectId>,
    now: Option<KnowledgeCommit>,
) -> Option<Warning> {
    let what = match (seen?, now) {
        (_, None) => "deleted",
        (seen, Some(now)) if !repository.is_ancestor(seen, now.id()) => "rewound",
        _ => return None,
    };
    Some(Code::RemoteRewound.says(format!(
        "{} of {} was {what} since the last sync. Local knowledge is kept, and a push brings it back.",
        code(&remote.refs[0]),
        code(&remote.name)
    )))
}

/// A plain `git fetch` moves the tracking ref, and would hide a rewind. So a sync also leaves a note of its own.
fn last_seen(repository: &Repository, remote: &Remote) -> Result<Option<ObjectId>> {
    let noted = std::fs::read(note(repository, remote))
        .ok()
        .and_then(|hex| ObjectId::from_hex(hex.trim_ascii()).ok());
    Ok(noted.or(repository.tracked_knowledge(remote)?[0].map(KnowledgeCommit::id)))
}

fn remember(repository: &Repository, remote: &Remote, commit: Option<KnowledgeCommit>) {
    if let Some(commit) = commit {
        let _ = crate::system::atomic::write(&note(repository, remote), commit.id().to_string().as_bytes());
    }
}

fn note(repository: &Repository, remote: &Remote) -> PathBuf {
    repository.common_dir().join("ctx").join("synced").join(remote.file_name())
}
