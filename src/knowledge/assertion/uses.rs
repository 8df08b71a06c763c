//! Checks the assertions on dependencies: `never_use` and `only_used_from`.

use std::collections::BTreeSet;

use super::Run;
use super::targets::find_symbol;
use crate::extract::Role;
use crate::extract::words::terms;
use crate::git::PathFilter;
use crate::graph::{Edge, Node, Predicate, Resolution, Symbol, segments};
use crate::index::FileId;
use crate::knowledge::format::AssertionTarget;
use crate::knowledge::freshness::files_with_text;
use crate::knowledge::verdict::Cause;
use crate::message::error::Result;

const BANNED: [&str; 2] = ["uses a forbidden dependency", "may use a forbidden dependency (inferred)"];
const STRAY: [&str; 2] =
    ["uses it outside the allowed paths", "may use it outside the allowed paths (inferred)"];

impl<'i> Run<'_, 'i> {
    pub(super) fn never_use(&mut self, target: AssertionTarget<'_>) -> Result<()> {
        self.require_graph();
        let graph = self.graph;
        let files: BTreeSet<FileId> = self
            .subjects
            .iter()
            .map(|subject| subject.file)
            .filter(|&file| self.is_looked_at(file))
            .collect();
        let mut edges = Vec::new();
        match target {
            AssertionTarget::Package(name) => {
                // A file that uses a package contains its name, so search for that, unless the name is not a single
                // search term.
                let top = segments(name).next().unwrap_or_default();
                let holders = Some(files_with_text(graph.view, top))
                    .filter(|_| terms(top).len() == 1 && self.only.is_none());
                for &file in files
                    .iter()
                    .filter(|file| holders.as_ref().is_none_or(|holders| holders.binary_search(file).is_ok()))
                {
                    for line in graph.relations.lines_using_outside(file, name) {
                        if self.is_in_subject(file, line) {
                            self.outcome.violations.push(self.violation(file, line, BANNED[0], None)?);
                        }
                    }
                }
            }
            AssertionTarget::Symbol(id) => match find_symbol(graph, id) {
                Some(symbol) => edges = self.uses_of(symbol, |file| files.contains(&file)),
                None => self.doubt(Cause::Gone, "", "the symbol that it bans is gone"),
            },
            AssertionTarget::Paths(glob) if self.require_files(glob) && !files.is_empty() => {
                let banned: BTreeSet<FileId> = graph.view.files_matching(glob).collect();
                let all =
                    files.difference(&banned).flat_map(|&file| graph.relations.outgoing(Node::File(file)));
                // A whole directory has a method of nearly any name, so a name that several methods share proves
                // nothing.
                let is_banned = |edge: &Edge<'_>| {
                    edge.resolution <= Resolution::Name
                        && edge.target().is_some_and(|target| banned.contains(&target.file()))
                };
                edges = all.filter(is_banned).collect();
            }
            AssertionTarget::Paths(_) => {}
        }
        edges.retain(|edge| {
            edge.predicate != Predicate::Overrides && self.is_in_subject(edge.file, edge.line)
        });
        self.add_edges(&edges, BANNED)
    }

    /// An import does not count as a use, since a package's index file imports the symbol too.
    pub(super) fn only_used_from(&mut self, globs: &[String]) -> Result<()> {
        if globs.is_empty() {
            return Ok(());
        }
        self.require_graph();
        globs.iter().for_each(|glob| _ = self.require_files(glob));
        let (graph, allowed) = (self.graph, PathFilter::new(globs).unwrap_or_default());
        let is_stray = |file: FileId| self.is_looked_at(file) && !allowed.accepts(graph.view.path(file));
        let uses = self.subjects.iter().flat_map(|subject| match subject.symbol {
            Some(symbol) => self.uses_of(symbol, is_stray),
            None => {
                graph
                    .relations
                    .incoming_from(Node::File(subject.file), |files| files.retain(|&file| is_stray(file)))
                    .edges
            }
        });
        let counts = |edge: &Edge<'_>| {
            !matches!(edge.predicate, Predicate::Imports | Predicate::Overrides)
                && graph.role(edge.subject) != Role::Test
                && !self.is_in_subject(edge.file, edge.line)
        };
        let edges: Vec<_> = uses.filter(counts).collect();
        self.add_edges(&edges, STRAY)
    }

    /// The uses of a symbol and of its members, other than their uses of each other.
    fn uses_of(&self, symbol: Symbol, is_wanted: impl Fn(FileId) -> bool) -> Vec<Edge<'i>> {
        let graph = self.graph;
        let is_member = |other: &Symbol| {
            graph.kind(symbol).is_type()
                && graph.facts(other.file).container_name(graph.definition(*other))
                    == Some(graph.name(symbol))
        };
        let own: Vec<Symbol> =
            std::iter::once(symbol).chain(graph.symbols_in(symbol.file).filter(is_member)).collect();
        let incoming = own.iter().map(|&symbol| {
            graph.relations.incoming_from(Node::Symbol(symbol), |files| files.retain(|&file| is_wanted(file)))
        });
        let is_foreign = |edge: &Edge<'_>| {
            edge.subject.symbol().is_none_or(|user| !graph.enclosing(user).any(|outer| own.contains(&outer)))
        };
        incoming.flat_map(|incoming| incoming.edges).filter(is_foreign).collect()
    }

    fn is_in_subject(&self, file: FileId, line: u32) -> bool {
        let of_file = &self.subjects[self.subjects.partition_point(|subject| subject.file < file)..];
        of_file.iter().take_while(|subject| subject.file == file).any(|subject| subject.lines.contains(&line))
    }

    /// A name that built-in types have too, such as `get`, proves nothing.
    fn add_edges(&mut self, edges: &[Edge<'_>], [sure, inferred]: [&str; 2]) -> Result<()> {
        for edge in edges.iter().filter(|edge| edge.resolution < Resolution::CommonName) {
            match edge.resolution {
                Resolution::Exact => {
                    self.outcome.violations.push(self.violation(edge.file, edge.line, sure, None)?)
                }
                _ => self.outcome.suspects.push(self.violation(edge.file, edge.line, inferred, None)?),
            }
        }
        Ok(())
    }
}
