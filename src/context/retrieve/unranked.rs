//! Finds the files that are excluded from ranking unless the task names them, such as rule files and scratch files.

use std::collections::BTreeSet;

use super::mentions::Mentions;
use crate::git::Reader;
use crate::graph::{Graph, Node, Resolution, Symbol};
use crate::index::{FileId, Key};

/// The maximum number of untracked files that are checked for uses by tracked code. The rest count as scratch files.
const MAX_EXAMINED: usize = 20;

pub struct UnrankedFiles {
    /// Rule files are selected separately, by their scopes.
    pub rules: BTreeSet<FileId>,
    /// Untracked, and used by no tracked file: notes, logs and trials, which often have the task's very words.
    pub scratch: BTreeSet<FileId>,
}

impl UnrankedFiles {
    /// There are no `mentions` if the user gave no words.
    pub fn new(graph: &Graph<'_>, reader: &Reader, mentions: Option<&Mentions>) -> Self {
        let untracked: BTreeSet<FileId> =
            reader.snapshot.untracked_paths().filter_map(|path| graph.view.find(path)).collect();
        let is_used = |&file: &FileId| {
            let edges = graph.relations.incoming(Node::File(file)).edges;
            edges
                .iter()
                .any(|edge| edge.resolution <= Resolution::Possible && !untracked.contains(&edge.file))
        };
        let code = untracked.iter().copied().filter(|&file| graph.view.file(file).definitions.get() > 0);
        let used: BTreeSet<FileId> = code.take(MAX_EXAMINED).filter(is_used).collect();
        let mut aside = Self {
            rules: graph.view.files_with(Key::Rules, "").into_iter().collect(),
            scratch: &untracked - &used,
        };
        if let Some(mentions) = mentions {
            let is_named = |file: &FileId| {
                // A name that tracked code has too may only have been copied.
                let is_its_name = |symbol: &Symbol| {
                    symbol.file == *file
                        && graph
                            .view
                            .files_with(Key::Defined, graph.name(*symbol))
                            .iter()
                            .all(|own| untracked.contains(own))
                };
                mentions.paths.contains_key(file)
                    || mentions.whole == [Node::File(*file)]
                    || mentions
                        .symbols
                        .keys()
                        .copied()
                        .chain(mentions.whole.iter().filter_map(|node| node.symbol()))
                        .any(|symbol| is_its_name(&symbol))
            };
            // An imported rule is only given to agents through the review gate, even if the task names its file.
            aside.rules.retain(|file| !is_named(file) || graph.view.path(*file).ends_with(".mdc"));
            aside.scratch.retain(|file| !is_named(file) && !aside.rules.contains(file));
        }
        aside
    }
}
