//! `index`: builds the index ahead of the first query, or deletes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reading::Opened;
use super::request::{Access, Operation};
use super::{Answer, Reading};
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
    fn access(&self) -> Access {
        Access::ReadCode
    }
}

impl Operation for Build {
    type Response = Indexed;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Indexed>> {
        reading.refuse_pages()?;
        let reading = &reading.with_submodules()?;
        let knowledge =
            reading.knowledge_commit.map(|commit| Snapshot::of_bundle(reading.repository, commit, ""));
        let of_knowledge = knowledge.map(|bundle| reading.supply.files(&bundle?, |reader| reader.files("")));
        let blobs_fetched = of_knowledge.transpose()?.unwrap_or(0) + reading.supply_all()?;
        // This indexes the knowledge, whose blobs are not among those that are reported.
        reading.with_both(|_| Ok(()))?;
        reading.with_sources(|Opened { code, .. }| {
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
            Ok(reading.answer(indexed, view.warnings().into_iter().map(Some)))
        })
    }
}

/// Unlike [`Build`], it fetches only what a query would.
pub fn warm(reading: &Reading<'_>) -> Result<()> {
    reading.with_both(|opened| opened.code.graph_and_history().map(drop))
}

pub fn clear(repository: &Repository) -> Result<Cleared> {
    Ok(Cleared { freed_bytes: Cache::of(repository).clear()? })
}
