//! Formats, joins and matches the paths of routes.

use super::Routes;
use crate::graph::resolver::{LookupKind, Value};
use crate::graph::symbols::Symbol;

use crate::extract::facts::{ExpressionId, PATH_HOLE, Text};
use crate::index::FileId;

/// Stands for a part of a path that cannot be worked out without running the code.
pub const UNKNOWN_PREFIX: &str = "<unknown>";

/// Limits on constants that are built from other constants: the depth, and the pieces and bytes of each.
const MAX_CONSTANTS: usize = 4;
const MAX_PIECES: usize = 24;
const MAX_PATH_BYTES: usize = 1000;

impl Routes<'_> {
    /// With each constant that it names put in.
    pub fn written_path(&self, file: FileId, path: Text) -> String {
        self.spelled_within(file, path, MAX_CONSTANTS)
    }

    fn spelled_within(&self, file: FileId, path: Text, depth: usize) -> String {
        let spell = |(position, part): (usize, &str)| match position % 2 {
            0 => part.to_owned(),
            _ => {
                let constant = part
                    .parse()
                    .ok()
                    .filter(|_| depth > 0)
                    .and_then(|index| self.constant(file, ExpressionId::new(index)));
                constant.map_or(UNKNOWN_PREFIX.to_owned(), |(file, value)| {
                    self.spelled_within(file, value, depth - 1)
                })
            }
        };
        let mut spelled: String = self
            .symbols
            .facts(file)
            .text(path)
            .split(PATH_HOLE)
            .enumerate()
            .take(MAX_PIECES)
            .map(spell)
            .collect();
        spelled.truncate(spelled.floor_char_boundary(MAX_PATH_BYTES));
        spelled
    }

    /// With the file that spells it.
    fn constant(&self, file: FileId, expression: ExpressionId) -> Option<(FileId, Text)> {
        let held = |holder: Symbol| {
            let (facts, definition) = (self.symbols.facts(holder.file), self.symbols.definition(holder));
            let mut named = facts
                .constants
                .iter()
                .filter(|constant| constant.scope == definition.parent && constant.name == definition.name);
            let first = named.next()?.value;
            named.all(|other| other.value == first).then_some((holder.file, first))
        };
        let variables = self.resolver.evaluate(file, expression, LookupKind::Any);
        if let Some(variable) = variables.iter().find_map(Value::symbol).filter(|_| variables.is_certain()) {
            return held(variable);
        }
        // A field's default, as in a class of settings.
        let name = self.symbols.facts(file).key_name(expression)?;
        let class =
            self.resolver.holders_named(file, expression, name).iter().find_map(Value::type_symbol)?;
        self.resolver.fields_of(class, name).into_iter().find_map(held)
    }
}

/// With one slash between two parts that are not empty.
pub fn join(outer: &str, inner: &str) -> String {
    match (outer, inner) {
        ("", only) | (only, "") => only.to_owned(),
        _ => format!("{}/{}", outer.trim_end_matches('/'), inner.trim_start_matches('/')),
    }
}

pub fn absolute(path: &str) -> String {
    if path.starts_with('/') || path.starts_with(UNKNOWN_PREFIX) {
        path.to_owned()
    } else {
        format!("/{path}")
    }
}

/// Whether a part of a path stands for many, in any framework's or template's spelling.
pub fn is_variable(part: &str) -> bool {
    part.contains(['{', '<', ':', '[', '*', '(', '$', '%'])
}

/// However each spells its variables.
pub fn is_same_path(one: &str, other: &str) -> bool {
    let shape = |path: &str| {
        let parts = path.split('/').filter(|part| !part.is_empty());
        parts.map(|part| (!is_variable(part)).then(|| part.to_owned())).collect::<Vec<_>>()
    };
    shape(one) == shape(other)
}

/// Whether a request for `url` could reach the route with this path. In `url`, a part with `{` or `$` was filled in by
/// a template, and at its start it may stand for any prefix.
pub fn matches_url(path: &str, url: &str) -> bool {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let url = url.split_once("://").map_or(url, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
    let is_open = [path, url].map(|text| text.split('/').next().is_some_and(is_variable));
    let [ours, theirs] = [(path, is_open[0]), (url, is_open[1])].map(|(text, is_open)| {
        text.split('/').skip(usize::from(is_open)).filter(|part| !part.is_empty()).collect::<Vec<_>>()
    });
    let fits = ours.len() == theirs.len()
        || (is_open[0] && ours.len() < theirs.len())
        || (is_open[1] && theirs.len() < ours.len());
    let pairs = || ours.iter().rev().zip(theirs.iter().rev());
    fits && pairs().all(|(own, given)| own == given || is_variable(own) || is_filled_in(given, own))
        && pairs().any(|(own, _)| !is_variable(own))
}

/// As `v{version}` may be `v2`. A part that is all hole says nothing.
fn is_filled_in(template: &str, part: &str) -> bool {
    template
        .find(['{', '$', '%', '#'])
        .is_some_and(|at| at > 0 && part.len() > at && part.starts_with(&template[..at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_matches_by_its_fixed_parts() {
        let expected = [
            ("/api/items/{id}", "/api/items/7?full=1", true),
            ("/api/items/:id", "{settings.API}/items/{item.id}", true),
            ("<unknown>/items/", "https://example.com/v2/items", true),
            ("/api/items/{id}", "/api/items/", false),
            ("/api/items/new", "/api/items/${id}", false),
            ("/api/v2/items", "/api/v{version}/items", true),
            ("/api/old/items", "/api/v{version}/items", false),
            ("/{name}", "/anything", false),
        ];
        assert_eq!(expected.map(|(path, url, _)| (path, url, matches_url(path, url))), expected);
    }
}
