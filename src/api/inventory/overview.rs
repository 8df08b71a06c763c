//! `knowledge overview`: compares the knowledge about each directory with how often its code changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use serde::Serialize;

use super::{Entry, Inventory};
use crate::api::queue::Reason;
use crate::api::request::{Operation, OperationKind};
use crate::api::{Answer, PageInfo, PagingArguments, PinnedRepo};
use crate::code::Code;
use crate::extract::Role;
use crate::git::path;
use crate::message::error::Result;

/// Older commits say little about where people work now.
const MAX_COMMITS: usize = 1000;

/// Show which often-changed directories have no knowledge, and which have doubtful knowledge
#[derive(Clone, Default, Args)]
#[command(after_help = "Example:\n  git ctx knowledge overview")]
pub struct Request {
    #[command(flatten)]
    pub paging: PagingArguments<10>,
}

#[derive(Serialize)]
pub struct Overview {
    /// Of all claims and pages.
    pub counts: Counts,
    /// How many of the latest commits were looked at.
    pub commits: usize,
    /// The directories without knowledge whose non-test code those commits changed. Most changed first.
    pub without_knowledge: Vec<Folder>,
    pub without_knowledge_total: usize,
    /// The directories with doubtful knowledge, in the same order.
    pub doubtful: Vec<Folder>,
    pub doubtful_total: usize,
}

/// What is rejected, retired or superseded does not count.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub claims: usize,
    pub pages: usize,
    pub usable: usize,
    pub in_doubt: usize,
    /// In the review queue.
    pub waiting: usize,
}

/// The counts for a directory's own files, without its subdirectories.
#[derive(Clone, Default, Serialize)]
pub struct Folder {
    /// Empty for the root.
    pub path: String,
    pub commits: usize,
    #[serde(flatten)]
    pub counts: Counts,
}

impl crate::api::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for Request {
    type Response = Overview;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Overview>> {
        self.within(&Inventory::take(repo, None, &|_, _| {})?, repo)
    }
}

impl Request {
    /// `inventory` must be the inventory of `repo`.
    pub fn within(&self, inventory: &Inventory, repo: &PinnedRepo<'_>) -> Result<Answer<Overview>> {
        let (commits, changes) = repo.with_code_alone(changes_by_folder)?;
        let mut counts = Counts::default();
        let mut known: BTreeMap<&str, Counts> = changes.keys().map(|folder| (&**folder, counts)).collect();
        for entry in inventory.entries.iter().filter(|entry| entry.is_live()) {
            counts.add(entry, true);
            for folder in &entry.facts.folders {
                known.entry(folder).or_default().add(entry, !entry.facts.sound_folders.contains(folder));
            }
        }
        let mut folders = Vec::from_iter(known.into_iter().map(|(path, counts)| Folder {
            path: path.to_owned(),
            commits: changes.get(path).copied().unwrap_or(0),
            counts,
        }));
        folders.sort_by_key(|folder| Reverse((folder.commits, folder.counts.in_doubt)));
        let those = |is_meant: fn(Counts) -> bool| {
            self.paging.get().apply(folders.iter().filter(|folder| is_meant(folder.counts)).cloned())
        };
        let (without_knowledge, unknown_page) = those(|counts| counts.claims + counts.pages == 0);
        let (doubtful, doubtful_page) = those(|counts| counts.in_doubt > 0);
        let overview = Overview {
            counts,
            commits,
            without_knowledge,
            without_knowledge_total: unknown_page.total,
            doubtful,
            doubtful_total: doubtful_page.total,
        };
        let pages =
            [(unknown_page, "directories without knowledge"), (doubtful_page, "doubtful directories")];
        Ok(inventory.answer(repo, overview, PageInfo::joint_warning(&pages)))
    }
}

impl Counts {
    fn add(&mut self, entry: &Entry, may_be_in_doubt: bool) {
        self.claims += usize::from(!entry.is_page);
        self.pages += usize::from(entry.is_page);
        self.usable += usize::from(entry.is_usable());
        self.in_doubt += usize::from(may_be_in_doubt && entry.verdict.is_doubtful());
        self.waiting += usize::from(entry.reason().is_some_and(|reason| reason != Reason::Likely));
    }
}

/// The number of commits read and, for each directory, how many of them changed non-test code that it still has.
fn changes_by_folder(code: &Code<'_>) -> Result<(usize, BTreeMap<String, usize>)> {
    if !code.exists() {
        return Ok(Default::default());
    }
    let (graph, history) = code.graph_and_history()?;
    let view = graph.view;
    let is_product = |file: &&str| view.find(file).is_some_and(|file| view.file(file).role == Role::Source);
    let (commits, mut changes) = (history.commit_count().min(MAX_COMMITS), BTreeMap::new());
    for commit in 0..commits {
        let files = history.paths(commit).map(|number| history.path(number)).filter(is_product);
        for folder in BTreeSet::from_iter(files.map(path::parent)) {
            *changes.entry(folder.to_owned()).or_default() += 1;
        }
    }
    Ok((commits, changes))
}
