//! Finds the uses of an external package, by the names under which it is imported.

use super::Relations;
use crate::extract::facts::Usage;
use crate::extract::facts::{BindingKind, Expression, ExpressionId, Facts};
use crate::graph::Resolution;
use crate::graph::edge::Edge;
use crate::graph::resolver::MAIN_EXPORT;
use crate::index::FileId;

/// Of an expression, with the aliases on its way.
const MAX_STEPS: usize = 16;

impl Relations<'_> {
    /// The lines of `file` that import, call or mention `name`, or anything below it. `os.system`, `net/http` and
    /// `std::fs` are such names.
    pub fn lines_using_outside(&self, file: FileId, name: &str) -> Vec<u32> {
        let (facts, wanted) = (self.symbols.facts(file), segments(name).collect::<Vec<_>>());
        let is_wanted = |spelled: Vec<&str>| {
            spelled.len() >= wanted.len()
                && wanted.iter().zip(spelled).all(|(one, other)| one.eq_ignore_ascii_case(other))
        };
        let mut lines = Vec::new();
        for reference in facts.references {
            let as_written = || segments(facts.text(reference.written)).collect();
            if spelled_out(*facts, reference.target, MAX_STEPS)
                .map_or_else(|| reference.usage == Usage::Import && is_wanted(as_written()), is_wanted)
            {
                let mut edges: Vec<Edge<'_>> = Vec::new();
                self.add_reference(file, reference, &mut edges);
                let is_inside = edges
                    .iter()
                    .any(|edge| edge.target().is_some() && edge.resolution <= Resolution::Possible);
                lines.extend((!is_inside).then_some(reference.line.get()));
            }
        }
        lines
    }
}

/// The names on the way to a value, starting with those of the module that it is imported from.
fn spelled_out(facts: Facts<'_>, expression: ExpressionId, steps: usize) -> Option<Vec<&str>> {
    let steps = steps.checked_sub(1)?;
    match facts.expression(expression) {
        Expression::Root => Some(Vec::new()),
        Expression::Import(specifier, _) => Some(segments(facts.text(specifier)).collect()),
        Expression::Member(object, name) => {
            let own = segments(facts.text(name)).filter(|name| *name != MAIN_EXPORT);
            Some(spelled_out(facts, object, steps)?.into_iter().chain(own).collect())
        }
        Expression::Name(name, _) => {
            let name = facts.text(name);
            let alias = facts.bindings_named(name).iter().find(|binding| binding.kind == BindingKind::Alias);
            // In `use serde;`, the alias leads to its own name.
            alias
                .and_then(|alias| spelled_out(facts, alias.value, steps))
                .or_else(|| Some(segments(name).collect()))
        }
        Expression::Instance(inner) | Expression::Either(inner, _) => spelled_out(facts, inner, steps),
        _ => None,
    }
}

/// `os` and `path` of `os.path`, however a language parts them.
pub fn segments(name: &str) -> impl Iterator<Item = &str> {
    name.trim_start_matches("node:").split(['.', '/', ':', '\\']).filter(|segment| !segment.is_empty())
}
