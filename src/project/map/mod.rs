//! Builds the overview of a directory for `map`: its packages, entry points, layout and commands.

mod commands;
mod entries;
mod entry_points;

pub use commands::{NamedCommand, commands};
pub use entries::MapEntry;
pub use entry_points::EntryPoint;
use serde::Serialize;

use super::packages::{PackageRecord, all_packages};
use crate::extract::config::Config;
use crate::extract::rules;
use crate::git::{Reader, path};
use crate::graph::Graph;

const GUIDES: [&str; 3] = ["readme", "contributing", "architecture"];

/// Each list starts with the items that are most useful to a newcomer.
#[derive(Clone, Serialize)]
pub struct Map {
    pub packages: Vec<PackageRecord>,
    pub entry_points: Vec<EntryPoint>,
    pub folders: Vec<MapEntry>,
    /// The source files directly in the directory.
    pub files: Vec<MapEntry>,
    pub commands: Vec<NamedCommand>,
    /// The paths of its README and the like, and of its rule files.
    pub guides: Vec<String>,
}

impl Map {
    /// Only the first `described` directories and files are given their main symbols.
    pub fn of(graph: &Graph<'_>, reader: &Reader, config: &Config, top: &str, described: usize) -> Self {
        let all = all_packages(graph.view);
        let around = all
            .iter()
            .filter(|package| package.holds(top))
            .max_by_key(|package| package.manifest.len())
            .cloned();
        let mut packages: Vec<_> =
            all.into_iter().filter(|package| path::is_within(&package.manifest, top)).collect();
        packages.sort_by_key(|package| {
            (package.manifest.matches('/').count(), std::cmp::Reverse(package.dependents.len()))
        });
        packages.extend(around.filter(|_| packages.is_empty()));
        let is_guide = |file: &&str| {
            let is_near =
                [top.to_owned(), path::join(top, "docs")].iter().any(|folder| path::parent(file) == folder);
            (is_near
                && GUIDES.iter().any(|guide| path::stem_and_extension(file).0.eq_ignore_ascii_case(guide)))
                || rules::folder_of(file) == Some(top)
        };
        let mut guides: Vec<String> = graph
            .view
            .files_below(top)
            .map(|file| graph.view.path(file))
            .filter(is_guide)
            .map(str::to_owned)
            .collect();
        guides.sort_by_key(|guide| guide.matches('/').count());
        Self {
            entry_points: entry_points::of(graph, top),
            folders: entries::folders(graph, top, described),
            files: entries::files(graph, top, described),
            commands: commands(graph, reader, config, top),
            packages,
            guides,
        }
    }

    /// Truncates the map to at most this many directories, and fewer of everything else. Directories and files are then
    /// sorted by path.
    pub fn shortened(&self, folders: usize) -> Self {
        fn first<T: Clone>(items: &[T], count: usize) -> Vec<T> {
            items.iter().take(count).cloned().collect()
        }
        let in_order = |mut places: Vec<MapEntry>| {
            places.sort_by(|one, other| one.path.split('/').cmp(other.path.split('/')));
            places
        };
        Self {
            packages: first(&self.packages, folders.div_ceil(3)),
            entry_points: first(&self.entry_points, folders.div_ceil(4)),
            folders: in_order(first(&self.folders, folders)),
            files: in_order(first(&self.files, folders.div_ceil(2))),
            commands: first(&self.commands, folders.div_ceil(2)),
            guides: first(&self.guides, folders.div_ceil(4)),
        }
    }

    /// The length of each list, with its name.
    pub fn lengths(&self) -> [(usize, &'static str); 6] {
        [
            (self.packages.len(), "package"),
            (self.entry_points.len(), "entry point"),
            (self.folders.len(), "folder"),
            (self.files.len(), "file"),
            (self.commands.len(), "command"),
            (self.guides.len(), "guide"),
        ]
    }
}
