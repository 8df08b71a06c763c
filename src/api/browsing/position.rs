//! Compares the commits that the web UI shows with the newest ones, and lists the commits added since.

use crate::api::{OWN_SOURCE, PinnedRepo};
use crate::git::{Ancestors, KnowledgeCommit, LoggedCommit, ObjectId};
use crate::knowledge::KnowledgeStore;
use crate::knowledge::format::layout;
use crate::message::error::{Error, Result};

const MAX_NEWS: usize = 10;
/// In newest-first order, new commits from a merge's other side may come after commits that are already known.
const MAX_WALKED: usize = 200;
const MAX_MESSAGE_BYTES: usize = 1000;

#[derive(Clone)]
pub struct PinStatus {
    /// The first line of the message of the commit that is read.
    pub subject: String,
    /// `None` without commits, and while another source is read.
    pub head: Option<String>,
    pub newest_knowledge: Option<String>,
}

impl PinStatus {
    /// Fails if the knowledge that is read may hold what was redacted since.
    pub fn of(repo: &PinnedRepo<'_>) -> Result<Self> {
        let (repository, code) = (repo.repository, &repo.code);
        let tip = repository.knowledge_tip()?;
        refuse_redacted(repo, tip)?;
        let commit = Ancestors::of(&code.repository).read(code.commit.id(), MAX_MESSAGE_BYTES);
        let head = repository.resolve("HEAD").ok().filter(|_| repo.pins.source == OWN_SOURCE);
        Ok(Self {
            subject: commit
                .and_then(|commit| commit.message.lines().next().map(str::to_owned))
                .unwrap_or_default(),
            head: head.map(|head| head.to_string()),
            newest_knowledge: tip.map(|tip| tip.id().to_string()),
        })
    }
}

/// The latest commits that `new` has and `old` lacks. Both are ids.
pub fn news(repo: &PinnedRepo<'_>, old: Option<&str>, new: &str) -> Result<Vec<LoggedCommit>> {
    let repository = repo.repository;
    let find = |id: &str| repository.find_commit(id).map(|commit| commit.id());
    let (ancestors, old) = (Ancestors::of(repository), old.and_then(find));
    let is_new = |id: &ObjectId| old.is_none_or(|old| !repository.is_ancestor(*id, old));
    let walked = find(new).into_iter().flat_map(|new| ancestors.latest(new, 0)).take(MAX_WALKED);
    let new = walked.map(|commit| commit.id).filter(is_new);
    new.take(MAX_NEWS).map(|id| repository.logged_commit(id)).collect()
}

/// Git keeps a commit for a while after a redaction replaced it, and a bookmark must not show its text again.
fn refuse_redacted(repo: &PinnedRepo<'_>, tip: Option<KnowledgeCommit>) -> Result<()> {
    let repository = repo.repository;
    let Some((own, tip)) = repo.knowledge_commit.zip(tip) else { return Ok(()) };
    if own != tip
        && KnowledgeStore::open(repository, Some(tip))?.has(layout::REDACTIONS)?
        && !repository.is_ancestor(own.id(), tip.id())
    {
        return Err(Error::failure(
            "this knowledge commit is no longer in the history, and may contain redacted text",
        ));
    }
    Ok(())
}
