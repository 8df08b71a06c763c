//! Exchanges knowledge with a remote: fetch, merge in object storage, push, and again if somebody else came first.

mod counts;
pub mod hook_file;
mod merge;
mod pull;
pub mod pushes;
pub mod redaction;
mod structure;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

pub use counts::Counts;
use redaction::Cleaner;

use crate::git::{self, KNOWLEDGE_BRANCH, KnowledgeCommit, ObjectId, Pushed, Remote, Repository, Trees};
use crate::knowledge::Bundle;
use crate::knowledge::format::Redaction;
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
    /// Our tree before and after each merge.
    pub received_trees: Vec<[ObjectId; 2]>,
    /// The remote's tree before and after the push.
    pub sent_trees: Option<[ObjectId; 2]>,
    /// The tombstones that came, and were carried out.
    pub redactions: Vec<Redaction>,
    /// Whether the remote's ref was moved, which may be for history alone.
    pub pushed: bool,
    /// The files that this merge gave a conflict.
    pub conflicts: Vec<String>,
    /// The remote's refs that hold knowledge.
    pub found: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// One of the remote's refs, with a history that holds redacted text.
struct Tainted<'a> {
    name: &'a str,
    commit: KnowledgeCommit,
}

impl Exchange {
    fn note_tombstones(&mut self, redactions: Vec<Redaction>, warnings: Vec<Warning>) {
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
) -> Result<Exchange> {
    let (trees, last_seen) = (Trees::of(repository), last_seen(repository, remote)?);
    let mut exchange = Exchange::default();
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
        let theirs = bundles(repository, remote, &fetched, &mut exchange)?;
        let (tip, tree) = match direction {
            Direction::Push => (repository.knowledge_tip()?, trees.root(repository.knowledge_tip()?)?),
            _ if is_dry => pull::plan(repository, &theirs, &mut exchange)?,
            _ => pull::pull(repository, remote, &theirs, &mut exchange)?,
        };
        let mut cleaner = Cleaner::new(repository, tip, &theirs, &[])?;
        let mut tainted = Vec::new();
        for (name, commit) in remote.refs.iter().zip(&fetched) {
            let Some(commit) = commit.filter(|commit| theirs.contains(commit)) else { continue };
            tainted.extend((cleaner.clean(commit)? != commit).then_some(Tainted { name, commit }));
        }
        if round == 0 {
            exchange.warnings.extend(rewind_warning(repository, remote, &mut cleaner, last_seen, fetched[0]));
        }
        let target = fetched[0].map(|target| cleaner.clean(target)).transpose()?;
        if direction == Direction::Push && tip.map(|tip| cleaner.clean(tip)).transpose()? != tip {
            return Err(needs_merge(remote));
        }
        let to_send = match direction {
            Direction::Pull => None,
            Direction::Push if !leads_on(repository, remote, target, tip)? => None,
            _ => tip.filter(|&tip| is_dry || Some(tip) != fetched[0] || !tainted.is_empty()),
        };
        let Some(tip) = to_send else {
            if !tainted.is_empty() {
                exchange.warnings.push(tainted_warning(remote));
            }
            if !tainted.is_empty() && !is_dry {
                redaction::purge(repository)?;
            }
            remember(repository, remote, target.filter(|_| !is_dry));
            return Ok(exchange);
        };
        exchange.sent = Counts::between(&trees, trees.root(target)?, tree)?;
        exchange.sent_trees = Some([trees.root(target)?, tree]);
        if is_dry {
            return Ok(exchange);
        }
        Bundle::open(repository, Some(tip))?;
        match push(repository, remote, tip, &tainted, direction)? {
            None => {
                remember(repository, remote, Some(tip));
                if !tainted.is_empty() {
                    redaction::purge(repository)?;
                }
                return Ok(Exchange { pushed: true, ..exchange });
            }
            Some(error) => refused = Some((fetched, error)),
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
    Err(needs_merge(remote))
}

fn needs_merge(remote: &Remote) -> Error {
    Error::failure(format!("{} has knowledge that this clone lacks, so nothing was pushed", remote.name))
        .hint("run `git ctx sync`, which merges first")
}

/// Pushes to the remote's first ref, and over each other that is tainted and has been merged. Gives the refusal, if
/// there is one.
fn push(
    repository: &Repository,
    remote: &Remote,
    tip: KnowledgeCommit,
    tainted: &[Tainted<'_>],
    direction: Direction,
) -> Result<Option<Error>> {
    for (position, name) in remote.refs.iter().enumerate() {
        let replaced = tainted.iter().find(|tainted| tainted.name == name).map(|tainted| tainted.commit);
        if position > 0 && (replaced.is_none() || direction == Direction::Push) {
            continue;
        }
        if let Pushed::Refused(said) = repository.push_knowledge(remote, name, tip, replaced)? {
            return Ok(Some(refusal(remote, name, replaced.is_some(), &said)));
        }
    }
    Ok(None)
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

fn refusal(remote: &Remote, name: &str, is_forced: bool, said: &str) -> Error {
    let advice = if is_forced {
        "the remote still has redacted text; ask for the right to force one push to that ref".to_owned()
    } else if name.starts_with("refs/heads/") {
        "ask for the right to push to that branch".to_owned()
    } else {
        format!("if the host takes only branches, run `git config ctx.remoteRef {KNOWLEDGE_BRANCH}`")
    };
    git::refusal(&format!("{} refused the push to {name}", remote.name), said)
        .hint(format!("local knowledge is kept; {advice}"))
}

fn tainted_warning(remote: &Remote) -> Warning {
    Code::NotErased
        .says(format!("{} still has redacted text. `git ctx sync` rewrites it there.", code(&remote.name)))
}

/// A history that differs only by what was redacted has not been rewound.
fn rewind_warning(
    repository: &Repository,
    remote: &Remote,
    cleaner: &mut Cleaner<'_>,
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
    Some(Code::RemoteRewound.says(format!(
        "{} of {} was {what} since the last sync. Local knowledge is kept, and a push brings it back.",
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
