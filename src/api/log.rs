//! `log`: lists the history of the knowledge base, or of one claim or page.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::git::ObjectId;
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::{Knowledge, KnowledgeStore};
use crate::message::error::Result;

/// Show the history of the knowledge base: who changed what, and why
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Examples:\n  git ctx log --limit 5\n  git ctx log 3f9a")]
pub struct Request {
    /// Show only the history of this page, or of this claim and its other versions
    #[arg(value_name = "ID")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<30>,
    /// In JSON, list at most N paths for each change [default: all]
    #[arg(long, value_name = "N")]
    pub max_paths: Option<usize>,
}

#[derive(Serialize)]
pub struct Log {
    /// Newest first.
    pub entries: Vec<LogEntry>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct LogEntry {
    pub commit: String,
    pub author: String,
    pub time: String,
    pub subject: String,
    /// The rest of the message: a reason and its reviewer.
    pub body: String,
    pub paths: Vec<String>,
    pub paths_total: usize,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for Request {
    type Response = Log;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Log>> {
        let paging = self.paging.get();
        let (repository, store) = (repo.repository, repo.store()?);
        let paths = self.id.as_ref().map(|id| repo.with_knowledge(|knowledge| paths_of(knowledge, id)));
        let paths = paths.transpose()?.unwrap_or_default();
        let commits = store.commit.map(|tip| commits_changing(&store, tip.id(), paths)).transpose()?;
        let (commits, page) = paging.apply(commits.unwrap_or_default());
        let entry = |id| {
            let commit = repository.logged_commit(id)?;
            let paths = repository.paths_changed_by(id, &store.reader.snapshot.scope)?;
            let (subject, body) = commit.subject_and_body();
            Ok(LogEntry {
                commit: commit.id.to_string(),
                subject: subject.to_owned(),
                body: body.to_owned(),
                author: commit.author,
                time: commit.time,
                paths_total: paths.len(),
                paths: paths.into_iter().take(self.max_paths.unwrap_or(usize::MAX)).collect(),
            })
        };
        let entries = commits.into_iter().map(entry).collect::<Result<_>>()?;
        Ok(repo.answer(Log { entries, page }, [repo.no_knowledge_warning(), page.warning("changes")]))
    }
}

/// The files and directories that store what `argument` names, or its tombstone.
pub(super) fn paths_of(knowledge: &Knowledge<'_>, argument: &str) -> Result<Vec<String>> {
    if let Some(page) = knowledge.page_named(argument)? {
        knowledge.require_page_in_history(&page)?;
        let reviews = knowledge.reviews_of_page(&page)?.into_iter().map(str::to_owned);
        return Ok(reviews.chain([layout::redactions(&page), page]).collect());
    }
    let state = match (knowledge.claim_state_by_id(argument), knowledge.catalog.redaction_starting(argument))
    {
        (Err(_), Some(redaction)) => return Ok(vec![layout::redactions(&redaction.target)]),
        (state, _) => state?,
    };
    let forms = knowledge.claim_versions(&state);
    // The predecessor of the earliest version is missing if it was redacted.
    let ids = forms.iter().flat_map(|claim| std::iter::once(&claim.id).chain(&claim.supersedes));
    Ok(ids.flat_map(|id| [layout::claim(id), layout::reviews(id), layout::redactions(id.as_str())]).collect())
}

/// All commits if `paths` is empty. The anchors of all pages share one file, so commits that change one page's anchors
/// are recognized by their subject.
fn commits_changing(store: &KnowledgeStore, tip: ObjectId, mut paths: Vec<String>) -> Result<Vec<ObjectId>> {
    let repository = &store.reader.snapshot.repository;
    let direct = repository.ancestry(tip, &paths)?;
    let Some(page) = paths.iter().find(|path| Role::of(path) == Role::Page) else { return Ok(direct) };
    let (ending, mut commits) = (format!(" of page {}", layout::page_name(page)), Vec::new());
    paths.push(layout::STRUCTURE.to_owned());
    for id in repository.ancestry(tip, &paths)? {
        let cites =
            |message: String| message.lines().next().is_some_and(|subject| subject.ends_with(&ending));
        commits.extend((direct.contains(&id) || cites(repository.logged_commit(id)?.message)).then_some(id));
    }
    Ok(commits)
}
