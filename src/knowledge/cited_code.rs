//! Finds the file, symbol or text that an anchor cites, at a given commit.

use std::rc::Rc;

use super::format::documents::{own_name, qualified_name};
use super::format::{Anchor, digest};
use crate::code::Code;
use crate::extract::facts::Kind;
use crate::extract::lines::Lines;
use crate::graph::{Graph, Symbol};
use crate::index::FileId;
use crate::message::error::Result;

/// The anchor's file as it was at the anchor's commit, if this clone has that.
pub fn file_as_cited(code: &Code<'_>, anchor: &Anchor) -> Option<Rc<Lines>> {
    code.text_as_of(&anchor.commit, &anchor.path)
}

/// Whether the file at `path` is as it was at the anchor's commit. `None` if this clone lacks that commit.
pub fn is_file_as_cited(code: &Code<'_>, anchor: &Anchor, path: &str) -> Result<Option<bool>> {
    let before = code.blob_as_of(&anchor.commit, path);
    let now = code.blob_at(path)?;
    Ok(before.map(|before| before == now))
}

/// What an anchor cites: from the record, or else from its commit.
pub fn cited_text(code: &Code<'_>, anchor: &Anchor) -> Option<String> {
    anchor.text.clone().or_else(|| {
        let text = file_as_cited(code, anchor)?.get(&anchor.lines()).to_owned();
        anchor.sha256.as_ref().is_none_or(|sha256| *sha256 == digest(&text)).then_some(text)
    })
}

/// The symbols of a file that `local` may refer to, with an exact id match first. The suffix after `~` can change while
/// its symbol does not.
pub fn symbols_called(graph: &Graph<'_>, file: FileId, local: &str) -> Vec<Symbol> {
    let named = graph.symbols_and_fields_named(file, own_name(local));
    let mut symbols: Vec<Symbol> =
        named.filter(|&symbol| graph.qualified_name(symbol) == qualified_name(local)).collect();
    // A test's title may itself hold dots and tildes.
    if symbols.is_empty() && local.contains([' ', '~', '.']) {
        let titled = graph.symbols_in(file).filter(|&symbol| local.contains(graph.name(symbol)));
        symbols.extend(
            titled.filter(|&symbol| [local, qualified_name(local)].contains(&&*graph.qualified_name(symbol))),
        );
    }
    // A field is not the same thing as a symbol whose name it has, or that it replaces.
    let is_field = |symbol: &Symbol| graph.kind(*symbol) == Kind::Field;
    let means_field = local.contains("~field") || symbols.iter().all(is_field);
    symbols.retain(|symbol| is_field(symbol) == means_field);
    if symbols.len() > 1 {
        symbols.sort_by_key(|&symbol| graph.local_id(symbol) != local);
    }
    symbols
}
