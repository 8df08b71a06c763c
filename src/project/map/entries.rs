//! Selects the directories and files that best show the layout of some code.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::extract::facts::Scope;
use crate::extract::file_kind::language_name;
use crate::extract::{Role, words};
use crate::git::path;
use crate::graph::{Graph, Node, Symbol, SymbolId};
use crate::index::{FileId, Key};

const SOURCE_WEIGHT: usize = 20;

const MAIN_SYMBOLS: usize = 3;
/// A directory is treated as just a path to its subdirectory if that has this percentage of its code.
const PASSAGE_PERCENT: usize = 90;
/// The uses of a name that more files define cannot be credited to any one of them.
const MAX_NAMESAKES: usize = 2;

/// A directory with everything below it, or a file.
#[derive(Clone, Serialize)]
pub struct MapEntry {
    pub path: String,
    /// That of most of its contents: `source`, `test`, `doc`, `example`, `config`, `vendored`, `locale` or `other`.
    pub role: &'static str,
    pub language: &'static str,
    pub files: usize,
    pub symbols: usize,
    /// Those that lie directly in it and whose names most files use.
    pub main_symbols: Vec<SymbolId>,
}

/// The directories directly in `top`, and then the deeper ones with the most code. A parent always precedes its
/// children.
pub fn folders(graph: &Graph<'_>, top: &str, described: usize) -> Vec<MapEntry> {
    let view = graph.view;
    let mut contents: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for file in view.files_below(top) {
        let folders = path::ancestors(view.path(file)).take_while(|folder| *folder != top);
        folders.for_each(|folder| contents.entry(folder).or_default().push(file));
    }
    let weights: BTreeMap<&str, usize> =
        contents.iter().map(|(folder, files)| (*folder, weight(graph, files))).collect();
    let mut heaviest_child: BTreeMap<&str, usize> = BTreeMap::new();
    for (folder, &own) in &weights {
        let known = heaviest_child.entry(path::parent(folder)).or_default();
        *known = own.max(*known);
    }
    let is_listed = |folder: &&str| {
        let is_passage =
            heaviest_child.get(folder).is_some_and(|child| child * 100 >= weights[folder] * PASSAGE_PERCENT);
        path::parent(folder) == top || (weights[folder] > 0 && !is_passage)
    };
    let mut listed: Vec<&str> = contents.keys().copied().filter(is_listed).collect();
    // A directory counts half as much for each listed ancestor, so that the map is broad before it is deep.
    let worth = |folder: &str| {
        let above = path::ancestors(folder).take_while(|outer| *outer != top).filter(is_listed).count();
        weights[folder].checked_shr(above as u32).unwrap_or(0)
    };
    let is_hidden = |folder: &str| path::file_name(folder).starts_with('.');
    listed.sort_by_key(|folder| {
        (
            is_hidden(folder),
            path::parent(folder) != top,
            Reverse(worth(folder)),
            Reverse(contents[folder].len()),
        )
    });
    let describe =
        |(position, folder): (usize, &str)| place(graph, folder, &contents[folder], position < described);
    listed.into_iter().enumerate().map(describe).collect()
}

/// Those directly in `top` that define anything, the largest first.
pub fn files(graph: &Graph<'_>, top: &str, described: usize) -> Vec<MapEntry> {
    let view = graph.view;
    let is_listed =
        |&file: &FileId| path::parent(view.path(file)) == top && view.file(file).definitions.get() > 0;
    let mut files: Vec<FileId> = view.files_below(top).filter(is_listed).collect();
    files.sort_by_key(|&file| Reverse(weight(graph, &[file])));
    let describe =
        |(position, file): (usize, FileId)| place(graph, view.path(file), &[file], position < described);
    files.into_iter().enumerate().map(describe).collect()
}

/// The number of symbols in non-test code.
fn weight(graph: &Graph<'_>, files: &[FileId]) -> usize {
    let files = files.iter().map(|&file| graph.view.file(file));
    files.filter(|file| file.role == Role::Source).map(|file| file.definitions.get() as usize).sum()
}

fn place(graph: &Graph<'_>, own_path: &str, files: &[FileId], is_described: bool) -> MapEntry {
    let view = graph.view;
    let symbols = |file: FileId| view.file(file).definitions.get() as usize;
    // Translations and data often outnumber the code that they belong to, and are not counted.
    let size = |file: FileId| if view.file(file).role == Role::Locale { 0 } else { 1 + symbols(file) };
    // Tests next to their code often outnumber it, but do not make its directory a test directory.
    let share =
        |file: FileId| size(file) * if view.file(file).role == Role::Source { SOURCE_WEIGHT } else { 1 };
    let is_direct = |&file: &FileId| [view.path(file), path::parent(view.path(file))].contains(&own_path);
    let direct = files.iter().copied().filter(|file| is_described && is_direct(file));
    MapEntry {
        path: own_path.to_owned(),
        role: commonest(files.iter().map(|&file| (view.file(file).role.name(), share(file)))),
        language: commonest(files.iter().map(|&file| (language_name(view.path(file)), size(file)))),
        files: files.len(),
        symbols: files.iter().map(|&file| symbols(file)).sum(),
        main_symbols: main_symbols(graph, direct),
    }
}

/// Names are counted, and not resolved. One plain word, such as `get`, is mostly used for something else.
fn main_symbols(graph: &Graph<'_>, files: impl Iterator<Item = FileId>) -> Vec<SymbolId> {
    let holders = |key, symbol| graph.view.files_with(key, graph.name(symbol)).len();
    let is_telling = |&symbol: &Symbol| {
        let kind = graph.kind(symbol);
        graph.definition(symbol).parent == Scope::FILE
            && !graph.is_attached(symbol)
            && (kind.is_type() || (kind.is_function() && words::terms(graph.name(symbol)).len() > 1))
            && graph.role(Node::Symbol(symbol)) == Role::Source
            && holders(Key::Defined, symbol) <= MAX_NAMESAKES
    };
    let mut symbols: Vec<Symbol> = files.flat_map(|file| graph.symbols_in(file)).filter(is_telling).collect();
    // Where names must be imported, one that no file imports is used only as something else.
    let users = |symbol: Symbol| match graph.semantics(symbol.file).is_some_and(|rules| rules.has_modules()) {
        true => holders(Key::Bound, symbol),
        false => holders(Key::Referenced, symbol) + holders(Key::Supertype, symbol),
    };
    symbols.retain(|&symbol| users(symbol) > 1);
    symbols.sort_by_cached_key(|&symbol| Reverse(users(symbol)));
    symbols.dedup_by_key(|symbol| graph.name(*symbol));
    symbols.into_iter().take(MAIN_SYMBOLS).map(|symbol| graph.id(Node::Symbol(symbol))).collect()
}

fn commonest(names: impl Iterator<Item = (&'static str, usize)>) -> &'static str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.for_each(|(name, size)| *counts.entry(name).or_default() += size);
    counts.into_iter().max_by_key(|(_, count)| *count).map_or("", |(name, _)| name)
}
