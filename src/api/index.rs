//! `index`: builds the index ahead of the first query, or deletes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind};
use super::{Answer, PinnedRepo};
use crate::git::{Repository, Snapshot};
use crate::index::Cache;
use crate::message::error::Result;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Build {}

/// Unlike every other response, this one is about the cache, and so depends on its state.
#[derive(Serialize)]
pub struct Indexed {
    pub files: usize,
    pub skipped: usize,
    pub symbols: u64,
    pub blobs_read: usize,
    pub blobs_reused: usize,
    /// From the remote of a partial clone or of a source.
    pub blobs_fetched: usize,
    pub cache_bytes: usize,
    /// `None` if no directory could be written.
    pub cache_directory: Option<String>,
}

#[derive(Serialize)]
pub struct Cleared {
    pub freed_bytes: u64,
}

impl super::Request for Build {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }
}

impl Operation for Build {
    type Response = Indexed;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Indexed>> {
        repo.refuse_pages()?;
        let repo = &repo.with_submodules()?;
        let knowledge =
            repo.knowledge_commit.map(|commit| Snapshot::of_knowledge(repo.repository, commit, ""));
        let of_knowledge = knowledge.map(|store| repo.supply.files(&store?, |reader| reader.files("")));
        let blobs_fetched = of_knowledge.transpose()?.unwrap_or(0) + repo.supply_all()?;
        // The knowledge is indexed in a request of its own, so that the counts below are of the code alone.
        repo.with_code_and_knowledge(|_| Ok(()))?;
        repo.with_sources(|OpenIndexes { code, .. }| {
            let (graph, history) = code.graph_and_history()?;
            let view = graph.view;
            let work = code.indexer.work();
            let (totals, layers) = (view.totals(), view.root().layer_files().collect::<Vec<_>>());
            let directory = layers.last().and_then(|(file, _)| (*file)?.parent());
            let indexed = Indexed {
                files: totals.files.get() as usize,
                skipped: view.files().len() - totals.files.get() as usize,
                symbols: totals.definitions.get(),
                blobs_read: work.blobs_read,
                blobs_reused: work.blobs_reused,
                blobs_fetched,
                cache_bytes: layers.iter().map(|(_, bytes)| bytes).sum::<usize>() + history.bytes(),
                cache_directory: directory.map(|directory| {
                    dunce::canonicalize(directory).as_deref().unwrap_or(directory).display().to_string()
                }),
            };
            Ok(repo.answer(indexed, view.warnings().into_iter().map(Some)))
        })
    }
}

/// Unlike [`Build`], it fetches only what a query would.
pub fn warm(repo: &PinnedRepo<'_>) -> Result<()> {
    repo.with_code_and_knowledge(|opened| opened.code.graph_and_history().map(drop))
}

pub fn clear(repository: &Repository) -> Result<Cleared> {
    Ok(Cleared { freed_bytes: Cache::of(repository).clear()? })
}
