//! Finds the additional tests to run for a change, beyond those that reach its changed symbols.

use super::{ChangedFile, ChangedSymbol, Extent, Kind};
use crate::code::Code;
use crate::extract::Role;
use crate::graph::{Node, RelatedTest, RelationRecord};
use crate::knowledge::freshness::is_same_code;
use crate::message::error::Result;
use crate::message::quote::code;

/// One list for each file that changed only outside its symbols, each changed test helper, and each dangling use.
pub fn further(
    (before, now): (&Code<'_>, &Code<'_>),
    files: &[ChangedFile],
    symbols: &[ChangedSymbol],
    dangling: &[RelationRecord],
    Extent { limits, symbols: most, .. }: Extent<'_>,
) -> Result<Vec<Vec<RelatedTest>>> {
    let (graph, mut starts, mut lists) = (now.graph()?, Vec::new(), Vec::new());
    for relation in dangling {
        let reason = format!("still uses {}", code(&relation.object));
        starts
            .extend(graph.matches(relation.subject.as_str()).into_iter().map(|user| (user, reason.clone())));
    }
    let is_helper = |&node: &Node| graph.role(node) == Role::Test && graph.tests.around(node).is_none();
    starts.extend(
        symbols
            .iter()
            .filter_map(|changed| changed.node)
            .filter(is_helper)
            .map(|helper| (helper, String::new())),
    );
    let is_plain = |file: &&ChangedFile| {
        file.change == Kind::Modified && symbols.iter().all(|changed| changed.symbol.path != file.path)
    };
    for changed in files.iter().filter(is_plain).take(most) {
        let Some(file) = graph.view.find(&changed.path).filter(|&file| graph.language(file).is_some()) else {
            continue;
        };
        let texts = before.text(&changed.path)?.zip(now.text(&changed.path)?);
        if texts.is_some_and(|(old, new)| !is_same_code(&changed.path, old.as_str(), new.as_str())) {
            starts.push((Node::File(file), "is part of the change".to_owned()));
        }
    }
    for (start, reason) in starts.into_iter().take(most) {
        lists.push(match graph.tests.around(start) {
            Some(node) => vec![RelatedTest { node, reason, resolution: None }],
            None => {
                let users = graph.relations.incoming_nearest(start, limits.files);
                graph.tests.with_routes(&now.reader, start, &users, limits)?.1
            }
        });
    }
    Ok(lists)
}
