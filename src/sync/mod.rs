//! Syncs the knowledge base with a remote: fetches, merges in object storage, pushes, and retries if another push won.

mod counts;
pub mod hook_file;
mod merge;
pub mod pre_push;
mod pull;
mod push;
pub mod redaction;
mod structure;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

pub use counts::Counts;
use push::Destination;
use redaction::Redactor;

use crate::git::{self, KNOWLEDGE_BRANCH, KnowledgeCommit, ObjectId, Remote, Repository, Trees};
use crate::knowledge::KnowledgeStore;
use crate::knowledge::format::Tombstone;
use crate::message::error::{Error, Result};
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};

/// In each round one clone gets through, so this many can race.
const MAX_ROUNDS: u32 = 40;
/// If a push is rejected this many times while the remote does not change, the cause is not a race.
const MAX_IDLE_ROUNDS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Both,
    Pull,
    Push,
}

#[derive(Default)]
pub struct SyncResult {
    pub received: Counts,
    pub sent: Counts,
    /// Our tree before and after each merge.
    pub received_trees: Vec<[ObjectId; 2]>,
    /// The remote's tree before and after the push.
    pub sent_trees: Option<[ObjectId; 2]>,
    /// The tombstones that were received and applied.
    pub redactions: Vec<Tombstone>,
    /// Whether the remote's ref was moved, which may be for history alone.
    pub pushed: bool,
    /// Whether the push replaces a history that contains redacted text.
    pub is_forced: bool,
    /// The files that this merge gave a conflict.
    pub conflicts: Vec<String>,
    /// The remote's refs that hold knowledge.
    pub found: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// One round of a sync, after its fetch.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    repository: &'a Repository,
    remote: &'a Remote,
    direction: Direction,
    is_dry: bool,
    /// Where the remote was at the last sync. Only the first round has it.
    seen: Option<KnowledgeCommit>,
}

impl SyncResult {
    fn note_tombstones(&mut self, redactions: Vec<Tombstone>, warnings: Vec<Warning>) {
        for redaction in redactions {
            if self.redactions.iter().all(|known| known.id != redaction.id) {
                self.redactions.push(redaction);
            }
        }
        for warning in warnings {
            if self.warnings.iter().all(|known| known.message != warning.message) {
                self.warnings.push(warning);
            }
        }
    }
}

pub fn sync(
    repository: &Repository,
    remote: &Remote,
    direction: Direction,
    is_dry: bool,
) -> Result<SyncResult> {
    let (mut seen, mut exchange) = (last_seen(repository, remote)?, SyncResult::default());
    let (mut refused, mut idle_rounds) = (None::<(Vec<Option<KnowledgeCommit>>, Error)>, 0);
    if !is_dry {
        redaction::finish_purge(repository)?;
    }
    for round in 0..MAX_ROUNDS {
        let fetched = repository.fetch_knowledge(remote)?;
        match refused.take() {
            Some((earlier, error)) if earlier == fetched && idle_rounds + 1 == MAX_IDLE_ROUNDS => {
                return Err(error);
            }
            Some((earlier, _)) => idle_rounds = if earlier == fetched { idle_rounds + 1 } else { 0 },
            None => {}
        }
        let attempt = Attempt { repository, remote, direction, is_dry, seen: seen.take() };
        match attempt.run(&fetched, &mut exchange)? {
            Some(error) => refused = Some((fetched, error)),
            None => return Ok(exchange),
        }
        let jitter = RandomState::new().hash_one(round) % (30 * u64::from(round + 1).min(10));
        std::thread::sleep(Duration::from_millis(20 + jitter));
    }
    Err(Error::failure(format!(
        "the knowledge ref of {} keeps changing, and all {MAX_ROUNDS} attempts to push lost the race",
        remote.name
    ))
    .hint("local knowledge is kept; sync again"))
}

impl Attempt<'_> {
    /// Returns the remote's rejection, if there is one.
    fn run(&self, fetched: &[Option<KnowledgeCommit>], exchange: &mut SyncResult) -> Result<Option<Error>> {
        let (Self { repository, remote, direction, is_dry, seen }, trees) =
            (*self, Trees::of(self.repository));
        let usable = stores(repository, remote, fetched, exchange)?;
        let theirs = Vec::from_iter(usable.iter().flatten().copied());
        let (tip, tree) = match direction {
            Direction::Push => (repository.knowledge_tip()?, trees.root(repository.knowledge_tip()?)?),
            _ if is_dry => pull::plan(repository, &theirs, exchange)?,
            _ => pull::pull(repository, remote, &theirs, exchange)?,
        };
        let mut cleaner = Redactor::new(repository, tip, &theirs, &[])?;
        let destination = Destination::new((repository, remote), direction, &usable, &mut cleaner)?;
        let (mut target, is_tainted) = (destination.target, destination.has_redacted_text());
        exchange.warnings.extend(rewind_warning(repository, remote, &mut cleaner, seen, fetched[0]));
        match tip {
            Some(tip) if destination.wants(tip, &mut cleaner)? => {
                exchange.sent = Counts::between(&trees, trees.root(target)?, tree)?;
                (exchange.sent_trees, exchange.is_forced) = (Some([trees.root(target)?, tree]), is_tainted);
                if !is_dry && (Some(tip) != target || is_tainted) {
                    KnowledgeStore::open(repository, Some(tip))?;
                    if let Some(refusal) = destination.push(tip)? {
                        return Ok(Some(refusal));
                    }
                    (exchange.pushed, target) = (true, Some(tip));
                }
            }
            _ => exchange.warnings.extend(is_tainted.then(|| tainted_warning(remote))),
        }
        remember(repository, remote, target.filter(|_| !is_dry));
        // The fetch has brought the text into the tracking refs.
        if is_tainted && !is_dry {
            redaction::purge(repository)?;
        }
        Ok(None)
    }
}

/// What this clone has and the remote lacked when it was last seen. This does not contact the remote.
pub fn unsent(repository: &Repository, remote: &Remote) -> Result<Counts> {
    let (trees, Some(tip)) = (Trees::of(repository), repository.knowledge_tip()?) else {
        return Ok(Counts::default());
    };
    let tracked: Vec<KnowledgeCommit> = repository.tracked_knowledge(remote)?.into_iter().flatten().collect();
    let shared = if tracked.is_empty() { None } else { trees.merge_bases(tip, &tracked)?.first().copied() };
    Counts::between(&trees, trees.root(shared)?, trees.root(Some(tip))?)
}

/// The fetched commits, with `None` for one that cannot be merged. A newer format is an error, and so is any unusable
/// commit at the ref that is pushed to.
fn stores(
    repository: &Repository,
    remote: &Remote,
    fetched: &[Option<KnowledgeCommit>],
    exchange: &mut SyncResult,
) -> Result<Vec<Option<KnowledgeCommit>>> {
    let (trees, mut usable) = (Trees::of(repository), vec![None; fetched.len()]);
    let has_manifest =
        |commit| Ok::<_, Error>(trees.file(trees.root(Some(commit))?, git::MANIFEST)?.is_some());
    exchange.found.clear();
    for (position, (name, commit)) in remote.refs.iter().zip(fetched).enumerate() {
        let Some(commit) = *commit else { continue };
        match KnowledgeStore::open(repository, Some(commit)) {
            Ok(_) => {
                usable[position] = Some(commit);
                exchange.found.push(name.clone());
            }
            Err(_) if position > 0 && !has_manifest(commit)? => {}
            Err(error) => {
                let hint = match has_manifest(commit)? {
                    true => error.hint,
                    false => Some(format!(
                        "set ctx.remoteRef to a ref that contains no code, such as {KNOWLEDGE_BRANCH}"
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

fn tainted_warning(remote: &Remote) -> Warning {
    Code::NotErased.with_message(format!(
        "{} still has redacted text. `git ctx sync` rewrites it there.",
        code(&remote.name)
    ))
}

/// A history that differs only by what was redacted has not been rewound.
fn rewind_warning(
    repository: &Repository,
    remote: &Remote,
    cleaner: &mut Redactor<'_>,
    seen: Option<KnowledgeCommit>,
    now: Option<KnowledgeCommit>,
) -> Option<Warning> {
    let holds = |old: KnowledgeCommit, new: KnowledgeCommit| repository.is_ancestor(old.id(), new.id());
    let what = match (seen?, now) {
        (_, None) => "deleted",
        (seen, Some(now))
            if holds(seen, now) || holds(cleaner.clean(seen).ok()?, cleaner.clean(now).ok()?) =>
        {
            return None;
        }
        _ => "rewound",
    };
    Some(Code::RemoteRewound.with_message(format!(
        "{} of {} was {what} since the last sync. Local knowledge is kept, and a push restores it.",
        code(&remote.refs[0]),
        code(&remote.name)
    )))
}

/// A plain `git fetch` moves the tracking ref, and would hide a rewind. So a sync also leaves a note of its own.
fn last_seen(repository: &Repository, remote: &Remote) -> Result<Option<KnowledgeCommit>> {
    let noted = std::fs::read(note(repository, remote))
        .ok()
        .and_then(|hex| ObjectId::from_hex(hex.trim_ascii()).ok());
    Ok(noted.map(KnowledgeCommit::new).or(repository.tracked_knowledge(remote)?[0]))
}

fn remember(repository: &Repository, remote: &Remote, commit: Option<KnowledgeCommit>) {
    if let Some(commit) = commit {
        let _ = crate::system::atomic::write(&note(repository, remote), commit.id().to_string().as_bytes());
    }
}

fn note(repository: &Repository, remote: &Remote) -> PathBuf {
    repository.common_dir().join("ctx").join("synced").join(remote.file_name())
}
