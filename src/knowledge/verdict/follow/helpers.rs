//! Inlines what a refactoring has extracted from a function: its new helpers, and the constants that it uses.

use std::collections::BTreeSet;

use super::StatementTracker;
use crate::graph::{Predicate, Resolution, Symbol};
use crate::index::Key;
use crate::knowledge::freshness::{CodeLocation, without_copies};
use crate::knowledge::statements::{Statement, Tree};
use crate::knowledge::verdict::alignment::NameContext;
use crate::message::error::Result;

/// The maximum number of new helpers that are read, and the maximum call depth.
const MAX_HELPERS: usize = 24;
const MAX_HELPER_DEPTH: usize = 2;
/// The maximum number of files defining a name that are checked for whether it may be a constant.
const MAX_DEFINERS: usize = 8;

impl StatementTracker<'_, '_> {
    /// Inserts each function that the old code did not call below the statement that calls it. Returns their locations.
    pub(super) fn graft_helpers(&self, tree: &mut Tree, home: &CodeLocation) -> Result<Vec<CodeLocation>> {
        let known: BTreeSet<&str> = self.old.iter().flat_map(Statement::names).collect();
        let (mut helpers, mut callers) = (Vec::<CodeLocation>::new(), vec![home.clone()]);
        for _ in 0..MAX_HELPER_DEPTH {
            let first = helpers.len();
            for caller in &callers {
                for (line, callee) in
                    self.used_at(caller, Resolution::SharedName, |name| !known.contains(name))
                {
                    let (name, place) = (self.graph.name(callee), CodeLocation::of_whole(self.graph, callee));
                    let is_call = |statement: &Statement| {
                        statement.excerpt.path == caller.path
                            && statement.has_name(name)
                            && statement.lines().contains(&line)
                    };
                    let is_new =
                        self.graph.kind(callee).is_function() && place != *home && !helpers.contains(&place);
                    if let Some(call) =
                        tree.iter().position(is_call).filter(|_| is_new && helpers.len() < MAX_HELPERS)
                        && !without_copies(self.code, self.anchor, vec![callee.file])?.is_empty()
                    {
                        tree.graft(call, self.tree_at(&place)?);
                        helpers.push(place);
                    }
                }
            }
            callers = helpers[first..].to_vec();
        }
        Ok(helpers)
    }

    /// `new` is the code at `home`.
    pub(super) fn surroundings(&self, new: &Tree, home: &CodeLocation) -> NameContext {
        let kept: BTreeSet<&str> = new.iter().flat_map(Statement::names).collect();
        let is_retired = |name: &&str| {
            !kept.contains(name)
                && [Key::Defined, Key::Field, Key::Referenced]
                    .into_iter()
                    .all(|key| self.graph.view.files_with(key, name).is_empty())
        };
        let retired_names =
            self.old.iter().flat_map(Statement::names).filter(is_retired).map(str::to_owned).collect();
        NameContext { constants: self.constants_at(home), retired_names }
    }

    fn constants_at(&self, home: &CodeLocation) -> Vec<Tree> {
        let graph = self.graph;
        let may_be_constant = |name: &str| {
            let definers = graph.view.files_with(Key::Defined, name).into_iter().take(MAX_DEFINERS);
            definers
                .flat_map(|file| graph.symbols_named(file, name))
                .any(|symbol| graph.kind(symbol).is_variable())
        };
        let used =
            self.used_at(home, Resolution::Exact, may_be_constant).into_iter().map(|(_, symbol)| symbol);
        let constants: BTreeSet<Symbol> = used.filter(|&symbol| graph.kind(symbol).is_variable()).collect();
        constants
            .into_iter()
            .filter_map(|symbol| self.tree_at(&CodeLocation::of_whole(graph, symbol)).ok())
            .collect()
    }

    /// The symbols that are called or mentioned at `place`, each with its line.
    fn used_at(
        &self,
        place: &CodeLocation,
        least: Resolution,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<(u32, Symbol)> {
        let Some(file) = self.graph.view.find(&place.path) else { return Vec::new() };
        let edges = self.graph.relations.edges_within(file, &place.lines(), is_wanted).into_iter();
        let uses = edges.filter(|edge| edge.predicate != Predicate::Imports && edge.resolution <= least);
        uses.filter_map(|edge| Some((edge.line, edge.target()?.symbol()?))).collect()
    }
}
