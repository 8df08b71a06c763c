//! Finds what a symbol comparison misses in a change's text: rewritten routes, and the line where each edit starts.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::{ChangedFile, Effect};
use crate::code::Code;
use crate::graph::{Handler, Node, Reach, Resolution};
use crate::message::error::Result;

/// The maximum number of changed files that a packet has excerpts of.
const MAX_FOCUSED_FILES: usize = 100;

/// The routes whose declaration changed. An inline handler is not a symbol, so only this detects changes to it.
pub fn rewritten_routes(before: &Code<'_>, now: &Code<'_>, files: &[ChangedFile]) -> Result<Vec<Reach>> {
    let (graph, mut found, mut old_texts) = (now.graph()?, Vec::new(), BTreeMap::new());
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for route in graph.routes.all().iter() {
        let Ok(position) = files.binary_search_by(|file| file.path.as_str().cmp(graph.view.path(route.file)))
        else {
            continue;
        };
        let file = &files[position];
        let old = match old_texts.entry(position) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unread) => unread.insert(
                before.text(file.old_path.as_ref().unwrap_or(&file.path))?.map(|old| squeezed(old.as_str())),
            ),
        };
        let is_kept = old
            .as_ref()
            .zip(now.text(&file.path)?)
            .is_some_and(|(old, new)| old.contains(&squeezed(new.get(&route.lines))));
        // A decorator is part of its function, which is compared as a symbol.
        let is_decorator = matches!(route.handler, Handler::Symbol(symbol) if symbol.file == route.file
            && graph.lines(symbol).contains(route.lines.start()));
        if !is_kept && !is_decorator {
            found.push(Reach { route: route.clone(), depth: 0, resolution: Resolution::Exact });
        }
    }
    Ok(found)
}

pub fn first_lines(
    before: &Code<'_>,
    now: &Code<'_>,
    files: &[ChangedFile],
    effects: &[Effect<'_>],
) -> Result<BTreeMap<Node, u32>> {
    let (graph, mut found) = (now.graph()?, BTreeMap::new());
    for changed in files.iter().take(MAX_FOCUSED_FILES) {
        let (old, new) =
            (before.text(changed.old_path.as_ref().unwrap_or(&changed.path))?, now.text(&changed.path)?);
        let Some(((old, new), file)) = old.zip(new).zip(graph.view.find(&changed.path)) else { continue };
        let known: BTreeSet<&str> = old.as_str().lines().map(str::trim).collect();
        for node in effects
            .iter()
            .map(|effect| effect.node)
            .filter(|node| node.file() == file)
            .chain([Node::File(file)])
        {
            let record = graph.symbol_record(node);
            found.extend(
                (record.start_line..=record.end_line)
                    .find(|&line| !known.contains(new.line(line).trim()))
                    .map(|line| (node, line)),
            );
        }
    }
    Ok(found)
}
