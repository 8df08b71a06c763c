//! Links the names in a file's text to the definitions that they resolve to.

use std::collections::BTreeMap;

use crate::extract::highlight::{Class, Token};
use crate::extract::lines::{LineRange, Lines};
use crate::graph::{Graph, NameUse, Node, Status, SymbolRecord};
use crate::index::FileId;

pub struct Link {
    pub target: SymbolRecord,
    /// `None` where the name is defined.
    pub status: Option<Status>,
}

/// A token that is a name.
#[derive(Clone, Copy)]
struct Written {
    offset: usize,
    follows_dot: bool,
    is_defined: bool,
}

/// Keyed by token offset. A name that occurs twice on a line gets no link if its uses cannot be distinguished.
pub(super) fn within(
    graph: &Graph<'_>,
    file: FileId,
    text: &Lines,
    tokens: &[Token],
    lines: &LineRange,
) -> BTreeMap<usize, Link> {
    let mut written = BTreeMap::<(&str, u32), Vec<Written>>::new();
    for token in
        tokens.iter().filter(|token| matches!(token.class, Class::Name | Class::Type | Class::Definition))
    {
        let (offset, line) = (token.range.start, text.number_at(token.range.start));
        if lines.contains(&line) {
            let before = &text.as_str()[..offset];
            written.entry((&text.as_str()[token.range.clone()], line)).or_default().push(Written {
                offset,
                follows_dot: [".", "->", "::"].iter().any(|mark| before.ends_with(mark)),
                is_defined: token.class == Class::Definition,
            });
        }
    }

    let mut links = BTreeMap::new();
    for symbol in graph.symbols_and_fields_in(file) {
        let (name, own) = (graph.name(symbol), graph.lines(symbol));
        if !lines.contains(own.start()) {
            continue;
        }
        let candidates = written.range((name, *own.start())..=(name, *own.end()));
        let candidates = candidates.flat_map(|(key, all)| all.iter().map(move |token| (*key, *token)));
        // A decorator may have the name first.
        let is_function = graph.kind(symbol).is_function();
        if let Some((key, token)) = candidates.min_by_key(|(_, token)| is_function && !token.is_defined) {
            written.entry(key).or_default().retain(|other| other.offset != token.offset);
            links.insert(
                token.offset,
                Link { target: graph.symbol_record(Node::Symbol(symbol)), status: None },
            );
        }
    }

    let mut uses = BTreeMap::<_, Vec<NameUse<'_>>>::new();
    for name_use in graph.relations.names_within(file, lines) {
        uses.entry((name_use.name, name_use.line)).or_default().push(name_use);
    }
    for (key, uses) in &uses {
        let tokens = written.get(key).map_or(&[][..], Vec::as_slice);
        for token in tokens {
            let alike = tokens.iter().filter(|other| other.follows_dot == token.follows_dot).count();
            let target = agreed(uses.iter(), tokens.len())
                .or_else(|| agreed(uses.iter().filter(|used| used.is_member == token.follows_dot), alike));
            links.extend(target.map(|(node, status)| {
                (token.offset, Link { target: graph.symbol_record(node), status: Some(status) })
            }));
        }
    }
    links
}

/// The target that all of `uses` resolve to, if there are at least as many uses as `tokens`.
fn agreed<'u>(uses: impl Iterator<Item = &'u NameUse<'u>>, tokens: usize) -> Option<(Node, Status)> {
    let targets: Vec<_> = uses.map(|used| used.target).collect::<Option<_>>()?;
    let &(node, resolution) = targets.iter().max_by_key(|(_, resolution)| *resolution)?;
    (targets.len() >= tokens && targets.iter().all(|(other, _)| *other == node))
        .then_some((node, resolution.into()))
}
