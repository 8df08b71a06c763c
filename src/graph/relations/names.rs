//! Resolves the names on some lines of a file, so that a reader can go to their definitions.

use super::Relations;
use crate::extract::facts::{Expression, ExpressionId};
use crate::extract::lines::LineRange;
use crate::graph::edge::{Edge, Resolution};
use crate::graph::symbols::Node;
use crate::index::FileId;

/// One use of a name. The index knows its line, and not its column.
pub struct NameUse<'v> {
    pub line: u32,
    pub name: &'v str,
    /// Whether it is looked up in something else, as after a dot.
    pub is_member: bool,
    /// `None` if nothing is known of it, or if only its name speaks for a target.
    pub target: Option<(Node, Resolution)>,
}

impl<'v> Relations<'v> {
    pub fn names_within(&self, file: FileId, lines: &LineRange) -> Vec<NameUse<'v>> {
        let facts = self.symbols.facts(file);
        let name_use = |line: u32, expression: ExpressionId, edges: Vec<Edge<'v>>| {
            let name = facts.key_name(expression)?;
            let is_member = matches!(facts.expression(expression), Expression::Member(..));
            Some(NameUse { line, name, is_member, target: self.meant(name, &edges) })
        };
        let references = facts.references.iter().filter(|reference| lines.contains(&reference.line.get()));
        let references = references.filter_map(|reference| {
            let mut edges = Vec::new();
            self.add_reference(file, reference, &mut edges);
            self.add_field_uses(file, reference, &mut edges);
            name_use(reference.line.get(), reference.target, edges)
        });
        let clauses = facts.inheritance.iter().filter(|clause| lines.contains(&clause.line.get()));
        let clauses = clauses.filter_map(|clause| {
            let mut edges = Vec::new();
            self.add_inheritance(file, clause, &mut edges);
            name_use(clause.line.get(), clause.supertype, edges)
        });
        references.chain(clauses).collect()
    }

    /// A call of a class also leads to its constructor, and the name means the class.
    fn meant(&self, name: &str, edges: &[Edge<'v>]) -> Option<(Node, Resolution)> {
        let is_namesake = |node: Node| node.symbol().is_some_and(|symbol| self.symbols.name(symbol) == name);
        let targets = edges.iter().filter_map(|edge| Some((edge.target()?, edge.resolution)));
        targets
            .filter(|(_, resolution)| *resolution <= Resolution::Possible)
            .min_by_key(|&(node, resolution)| (resolution, !is_namesake(node)))
    }
}
