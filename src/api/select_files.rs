//! Resolves the paths and globs of a request to files of the index.

use std::collections::BTreeSet;

use super::PinnedRepo;
use super::read::find;
use crate::git::{PathFilter, path};
use crate::graph::Graph;
use crate::index::FileId;
use crate::message::error::Result;

/// Deduplicated, in the order of the patterns. No pattern means all files. A pattern that matches nothing is an error.
pub(super) fn files_named(
    repo: &PinnedRepo<'_>,
    graph: &Graph<'_>,
    patterns: &[String],
) -> Result<Vec<FileId>> {
    if patterns.is_empty() {
        return Ok(graph.view.files().collect());
    }
    PathFilter::new(patterns)?;
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    for pattern in patterns {
        let plain = path::from_argument(pattern)?;
        let literal: Vec<FileId> =
            graph.view.find(&plain).into_iter().chain(graph.view.files_below(&plain)).collect();
        let found = if literal.is_empty() { graph.view.files_matching(&plain).collect() } else { literal };
        if found.is_empty() {
            find(&repo.snapshot.reader(), pattern)?;
        }
        files.extend(found.into_iter().filter(|&file| seen.insert(file)));
    }
    Ok(files)
}
