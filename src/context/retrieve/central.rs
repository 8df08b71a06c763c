//! Finds the most widely used symbols of a repository, as a fallback for a task that matches nothing.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::context::task::Filter;
use crate::extract::Role;
use crate::extract::facts::Scope;
use crate::graph::{Graph, Node, Resolution, Symbol};
use crate::index::Key;

const SAMPLE: usize = 8;
const MAX_FROM_ONE_FILE: usize = 2;
/// Counting names is cheap, but also counts uses of other symbols with the same name. So this many top symbols are
/// verified, each in this many files.
const CHECKED_SYMBOLS: usize = 40;
const CHECKED_FILES: usize = 16;

pub fn central_symbols(graph: &Graph<'_>, filter: &Filter) -> Vec<Symbol> {
    let view = graph.view;
    let mut files: Vec<_> = view
        .files()
        .filter(|&file| view.file(file).definitions.get() > 0 && filter.accepts(view.path(file)))
        .collect();
    if files.iter().any(|&file| view.file(file).role == Role::Source) {
        files.retain(|&file| view.file(file).role == Role::Source);
    }
    let mut symbols: Vec<Symbol> = files.into_iter().flat_map(|file| graph.symbols_in(file)).collect();
    symbols.retain(|&symbol| {
        graph.definition(symbol).parent == Scope::FILE && graph.member_name(symbol) == graph.name(symbol)
    });
    let holders = |key, symbol| view.files_with(key, graph.name(symbol)).len();
    symbols.sort_by_cached_key(|&symbol| {
        Reverse(100 * holders(Key::Referenced, symbol) / holders(Key::Defined, symbol))
    });
    symbols.truncate(CHECKED_SYMBOLS);
    symbols.sort_by_cached_key(|&symbol| {
        (Reverse(estimated_users(graph, symbol)), graph.kind(symbol).is_variable())
    });

    let mut sample: Vec<Symbol> = Vec::new();
    for symbol in symbols {
        if sample.len() < SAMPLE
            && sample.iter().filter(|other| other.file == symbol.file).count() < MAX_FROM_ONE_FILE
        {
            sample.push(symbol);
        }
    }
    sample
}

/// Estimates how many files use a symbol, from an even sample of the files that contain its name.
fn estimated_users(graph: &Graph<'_>, symbol: Symbol) -> usize {
    let mut step = 1;
    let incoming = graph.relations.incoming_from(Node::Symbol(symbol), |files| {
        step = files.len().div_ceil(CHECKED_FILES).max(1);
        *files = files.iter().copied().step_by(step).collect();
    });
    let users: BTreeSet<_> = incoming
        .edges
        .iter()
        .filter(|edge| edge.resolution == Resolution::Exact)
        .map(|edge| edge.file)
        .collect();
    users.len() * step
}
