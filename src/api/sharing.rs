//! `sync` and `init`: shares the knowledge base through a remote, and sets a clone up for that.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::incoming_decisions::{Decisions, Files};
use super::policy_file::{self, PolicyArgs};
use super::{Answer, Indexing, PinnedRepo, ReadOptions, Repository};
use crate::git::{ObjectId, Remote, Trees};
use crate::knowledge::KnowledgeStore;
use crate::knowledge::format::Tombstone;
use crate::message::error::{Error, Result};
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};
use crate::sync::{self, SyncResult};
pub use crate::sync::{Counts, Direction};

/// Fetch the team's knowledge, merge it with yours, and push the result
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Examples:\n  git ctx sync\n  git ctx sync upstream --pull")]
pub struct Sync {
    /// A remote's name or URL [default: ctx.remote, or else origin]
    pub remote: Option<String>,
    /// Only fetch and merge
    #[arg(long, conflicts_with = "push")]
    #[serde(default)]
    pub pull: bool,
    /// Only push, and fail if that needs a merge
    #[arg(long)]
    #[serde(default)]
    pub push: bool,
    /// Fetch, and show what would be received and sent, without merging or pushing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize)]
pub struct Synced {
    pub remote: String,
    pub remote_ref: String,
    pub dry_run: bool,
    pub received: Counts,
    pub sent: Counts,
    pub pushed: bool,
    /// Whether the push replaces a history that holds redacted text.
    pub forced: bool,
    /// The files that have a conflict after this merge.
    pub conflicts: Vec<String>,
    /// The approvals that were received, and the retirements that were received or sent.
    #[serde(flatten)]
    pub decisions: Decisions,
    /// The tombstones that were received.
    pub redactions: Vec<Tombstone>,
    #[serde(skip)]
    pub direction: Direction,
}

#[derive(Default, Serialize)]
pub struct Initialized {
    pub remote: Option<String>,
    pub received: Counts,
    /// Whether this command created the knowledge ref.
    pub created: bool,
    /// Whether a plain `git fetch` now tracks the knowledge.
    pub tracked: bool,
    /// Whether `HEAD` has a review policy, also a broken one.
    pub has_policy: bool,
    /// The files of the working tree that were written for a new policy.
    pub policy_files: Vec<String>,
}

impl Sync {
    pub fn run(&self, repository: &Repository) -> Result<Answer<Synced>> {
        let direction = match (self.pull, self.push) {
            (true, _) => Direction::Pull,
            (_, true) => Direction::Push,
            _ => Direction::Both,
        };
        let remote = repository.knowledge_remote(self.remote.as_deref())?.ok_or_else(|| {
            Error::failure("there is no remote `origin` to share knowledge through")
                .hint("name one, or set it with `git config ctx.remote NAME`")
        })?;
        let is_first = self.remote.is_none() && repository.knowledge_tip()?.is_none();
        let exchange = sync::sync(repository, &remote, direction, self.dry_run)?;
        let decisions = Decisions { is_first, ..decisions(repository, &exchange)? };
        let SyncResult { received, sent, pushed, is_forced, conflicts, redactions, warnings, .. } = exchange;
        let synced = Synced {
            remote: remote.name,
            remote_ref: remote.refs[0].clone(),
            dry_run: self.dry_run,
            received,
            sent,
            pushed,
            forced: is_forced,
            conflicts,
            decisions,
            redactions,
            direction,
        };
        answer(repository, synced, warnings)
    }
}

/// The sync has already happened, so an unreadable policy is left for the next query to report.
fn decisions(repository: &Repository, exchange: &SyncResult) -> Result<Decisions> {
    let policy =
        PinnedRepo::open(repository, &ReadOptions::default(), Indexing::QUIET)?.policy().ok().flatten();
    let trees = Trees::of(repository);
    let between = |pairs: &[[ObjectId; 2]]| {
        let mut decisions = Decisions::default();
        for &[old, root] in pairs {
            let files = Files { trees: &trees, root, pending: &[] };
            decisions.add(trees.diff(old, root)?.keys().map(String::as_str), &files, policy.as_ref())?;
        }
        Ok::<_, Error>(decisions)
    };
    let mut decisions = between(&exchange.received_trees)?;
    decisions.retirements.extend(between(exchange.sent_trees.as_slice())?.retirements);
    Ok(decisions)
}

/// It runs automatically in a package's scripts, so a failure is only a warning. It never pushes.
pub fn init(repository: &Repository, is_offline: bool, adopt: PolicyArgs) -> Result<Answer<Initialized>> {
    let head = PinnedRepo::open(repository, &ReadOptions::default(), Indexing::QUIET)?;
    let mut done = Initialized {
        has_policy: !matches!(head.policy(), Ok(None)),
        policy_files: policy_file::write(&head, adopt)?,
        ..Initialized::default()
    };
    let warnings = set_up(repository, is_offline, &mut done).unwrap_or_else(|error| {
        vec![
            Code::NotSynced
                .with_message(format!("The knowledge was not synced: {}", code(&error.one_line_summary()))),
        ]
    });
    answer(repository, done, warnings)
}

fn set_up(repository: &Repository, is_offline: bool, done: &mut Initialized) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    let remote = repository.knowledge_remote(None)?;
    done.remote = remote.as_ref().map(|remote| remote.name.clone());
    repository.refuse_overwritten_ref()?;
    if let Some(remote) = remote {
        done.tracked = track(repository, &remote, &remote.refs[..1])?;
        if is_offline {
            return Err(offline());
        }
        let exchange = sync::sync(repository, &remote, Direction::Pull, false)?;
        track(repository, &remote, &exchange.found)?;
        (done.received, warnings) = (exchange.received, exchange.warnings);
    }
    done.created = KnowledgeStore::begin(repository)?;
    Ok(warnings)
}

pub fn offline() -> Error {
    Error::unavailable("knowledge is neither fetched nor pushed with --offline")
        .hint("run `git ctx sync` without it")
}

fn track(repository: &Repository, remote: &Remote, names: &[String]) -> Result<bool> {
    // The repository's config is as it was when it was opened, so it does not show what was added since.
    let repository = repository.reopened()?;
    names
        .iter()
        .filter(|_| remote.is_configured)
        .try_for_each(|name| repository.track_knowledge(remote, name))?;
    Ok(remote.is_configured)
}

fn answer<T>(repository: &Repository, body: T, warnings: Vec<Warning>) -> Result<Answer<T>> {
    let mut repo = PinnedRepo::open(repository, &ReadOptions::default(), Indexing::QUIET)?;
    repo.local_warnings.clear();
    Ok(repo.answer(body, warnings.into_iter().map(Some)))
}
