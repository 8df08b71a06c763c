//! Finds the symbols that differ between two commits. Formatting is ignored, and a change to a member does not count as
//! a change to its container.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{ChangedFile, Kind};
use crate::code::Code;
use crate::extract::Role;
use crate::extract::lines::Lines;
use crate::graph::{Graph, Node, Symbol, SymbolId, SymbolRecord};
use crate::knowledge::freshness::{BagOfWords, is_same_code};
use crate::message::error::Result;

/// The maximum number of deleted symbols, and of added symbols, that are compared to detect renames.
const MAX_COMPARED: usize = 500;
/// The fraction of their words, excluding their names, that two symbols must share to count as a rename or a move.
const RENAMED: f32 = 0.85;
/// Shorter bodies, such as `pass`, are often identical by chance.
const MIN_RENAMED_BYTES: usize = 30;

#[derive(Clone, Serialize)]
pub struct ChangedSymbol {
    /// As it is now or, if deleted, as it was at the base.
    #[serde(flatten)]
    pub symbol: SymbolRecord,
    pub change: Kind,
    /// Only for one that was renamed or moved.
    pub old_id: Option<SymbolId>,
    #[serde(skip)]
    pub node: Option<Node>,
    /// In the graph of the base.
    #[serde(skip)]
    pub old: Option<Symbol>,
}

struct Version {
    symbol: Symbol,
    /// Without the lines of the definitions inside it.
    own_text: String,
}

pub fn changed(before: &Code<'_>, now: &Code<'_>, files: &[ChangedFile]) -> Result<Vec<ChangedSymbol>> {
    let (old_graph, graph) = (before.graph()?, now.graph()?);
    let (mut pairs, mut deleted, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        let mut old_ones = versions(before, file.old_path.as_ref().unwrap_or(&file.path))?;
        for (name, mut namesakes) in versions(now, &file.path)? {
            let mut earlier = old_ones.remove(&name).unwrap_or_default();
            namesakes.retain(|new| {
                let same =
                    earlier.iter().position(|old| is_same_code(&file.path, &old.own_text, &new.own_text));
                same.map(|position| earlier.remove(position)).is_none()
            });
            let paired = earlier.len().min(namesakes.len());
            deleted.extend(earlier.drain(paired..));
            added.extend(namesakes.drain(paired..));
            pairs.extend(
                earlier
                    .iter()
                    .zip(namesakes)
                    .map(|(old, new)| (Kind::Modified, Some(old.symbol), Some(new.symbol))),
            );
        }
        deleted.extend(old_ones.into_values().flatten());
    }
    let renamed = take_renames(old_graph, graph, &mut deleted, &mut added);
    pairs.extend(renamed.into_iter().map(|(old, new)| (Kind::Renamed, Some(old), Some(new))));
    pairs.extend(deleted.iter().map(|old| (Kind::Deleted, Some(old.symbol), None)));
    pairs.extend(added.iter().map(|new| (Kind::Added, None, Some(new.symbol))));

    let describe = |(change, old, new): (Kind, Option<Symbol>, Option<Symbol>)| {
        let node = Node::Symbol(new.or(old)?);
        let (symbol, role) = match new {
            Some(_) => (graph.symbol_record(node), graph.role(node)),
            None => (old_graph.symbol_record(node), old_graph.role(node)),
        };
        let old_id = old.filter(|_| change == Kind::Renamed).map(|old| old_graph.id(Node::Symbol(old)));
        let changed = ChangedSymbol { symbol, change, old_id, node: new.map(Node::Symbol), old };
        Some((role != Role::Source, changed))
    };
    let mut all: Vec<_> = pairs.into_iter().filter_map(describe).collect();
    all.sort_by_cached_key(|(is_aside, changed)| {
        (*is_aside, changed.symbol.path.clone(), changed.symbol.start_line)
    });
    Ok(all.into_iter().map(|(_, changed)| changed).collect())
}

/// By qualified name, each in source order. Generated and vendored files have none worth listing.
fn versions(code: &Code<'_>, path: &str) -> Result<BTreeMap<String, Vec<Version>>> {
    let (graph, mut versions) = (code.graph()?, BTreeMap::<_, Vec<_>>::new());
    let has_symbols = |&file: &_| {
        // Whoever updates a submodule wants to see what changed, even if it is in a vendored directory.
        let is_followed = graph.view.file(file).role != Role::Vendored
            || code.reader.snapshot.submodules.holding(path).is_some();
        graph.view.file(file).definitions.get() > 0 && is_followed
    };
    let Some(file) = graph.view.find(path).filter(has_symbols) else { return Ok(versions) };
    let Some(text) = code.text(path)? else { return Ok(versions) };
    let symbols: Vec<Symbol> = graph.symbols_in(file).collect();
    for (symbol, own_text) in symbols.iter().copied().zip(own_texts(graph, &symbols, &text)) {
        versions.entry(graph.qualified_name(symbol)).or_default().push(Version { symbol, own_text });
    }
    Ok(versions)
}

fn own_texts(graph: &Graph<'_>, symbols: &[Symbol], text: &Lines) -> Vec<String> {
    let lines_of = |symbol: Symbol| {
        graph.definition(symbol).start_line.get()..=graph.definition(symbol).end_line.get().min(text.count())
    };
    // Outer definitions come first, so the innermost one is left owning each line.
    let mut owners = vec![None; text.count() as usize + 1];
    for &symbol in symbols {
        (graph.definition(symbol).doc_line.get()..=*lines_of(symbol).end())
            .for_each(|line| owners[line as usize] = Some(symbol));
    }
    let own_text = |&symbol: &Symbol| {
        let lines = lines_of(symbol);
        // Definitions that share a line all own that line.
        let is_own = |line: &u32| line == lines.start() || owners[*line as usize] == Some(symbol);
        lines.clone().filter(is_own).map(|line| text.line(line)).collect()
    };
    symbols.iter().map(own_text).collect()
}

fn take_renames(
    old_graph: &Graph<'_>,
    graph: &Graph<'_>,
    deleted: &mut Vec<Version>,
    added: &mut Vec<Version>,
) -> Vec<(Symbol, Symbol)> {
    fn bags<'t>(graph: &Graph<'_>, versions: &'t [Version]) -> Vec<(Symbol, bool, BagOfWords<'t>)> {
        let bag = |Version { symbol, own_text }: &'t Version| {
            let name = graph.name(*symbol);
            (
                *symbol,
                own_text.trim().len() >= name.len() + MIN_RENAMED_BYTES,
                BagOfWords::of(own_text).without(name),
            )
        };
        versions.iter().take(MAX_COMPARED).map(bag).collect()
    }
    let (new_bags, mut alike) = (bags(graph, added), Vec::new());
    for (old, is_telling, bag) in bags(old_graph, deleted) {
        for (new, _, other) in new_bags.iter().filter(|(new, ..)| graph.kind(*new) == old_graph.kind(old)) {
            let keeps_name = graph.name(*new) == old_graph.name(old);
            let keeps_file = graph.view.path(new.file) == old_graph.view.path(old.file);
            if keeps_name || (is_telling && keeps_file) {
                alike.push((bag.similarity(other), keeps_name, old, *new));
            }
        }
    }
    alike.retain(|(similarity, ..)| *similarity >= RENAMED);
    alike.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1)));
    let mut pairs: Vec<(Symbol, Symbol)> = Vec::new();
    for (.., old, new) in alike {
        if pairs.iter().all(|taken| taken.0 != old && taken.1 != new) {
            pairs.push((old, new));
        }
    }
    deleted.retain(|version| pairs.iter().all(|(old, _)| *old != version.symbol));
    added.retain(|version| pairs.iter().all(|(_, new)| *new != version.symbol));
    pairs
}
