//! Checks the `must_call` assertion: a function must reach its target through a short chain of calls.

use std::collections::BTreeMap;

use super::targets::find_symbol;
use super::{Run, Subject};
use crate::extract::Parse;
use crate::extract::lines::LineRange;
use crate::graph::{Edge, Object, Predicate, Resolution, Symbol};
use crate::index::FileId;
use crate::knowledge::format::AssertionTarget;
use crate::knowledge::verdict::Cause;
use crate::message::error::Result;

/// The maximum number of calls between the function and its target.
const MAX_CALLS: usize = 3;

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Sure,
    Inferred,
    None,
}

#[derive(Clone, Copy)]
enum Goal<'g> {
    Symbol(Symbol),
    Outside(&'g str),
}

impl Run<'_, '_> {
    pub(super) fn must_call(&mut self, target: AssertionTarget<'_>) -> Result<()> {
        self.require_graph();
        let goal = match target {
            AssertionTarget::Symbol(id) => find_symbol(self.graph, id).map(Goal::Symbol),
            AssertionTarget::Package(name) | AssertionTarget::Paths(name) => Some(Goal::Outside(name)),
        };
        let Some(goal) = goal else {
            self.doubt(Cause::Gone, "", "the symbol that it must call is gone");
            return Ok(());
        };
        let callers: Vec<_> = self.subjects.iter().flat_map(|subject| self.functions_of(subject)).collect();
        if callers.is_empty() && self.only.is_none() && self.outcome.doubts.is_empty() {
            self.doubt(Cause::Gone, "", "the code that it covers has no function");
        }
        for (caller, lines) in callers
            .into_iter()
            .filter(|(caller, _)| !matches!(goal, Goal::Symbol(symbol) if symbol == *caller))
        {
            let (reach, first) = (self.reach(caller.file, lines.clone(), goal)?, *lines.start());
            let what =
                |kind: &str| format!("{kind} {} {}", target.stored(), self.graph.qualified_name(caller));
            match reach {
                Reach::Sure => {}
                Reach::Inferred => {
                    let reason = "may not make the required call: the call path is only inferred";
                    self.outcome.suspects.push(self.violation(
                        caller.file,
                        first,
                        reason,
                        Some(&what("may_call")),
                    )?);
                }
                Reach::None => {
                    let reason = "does not make the required call";
                    self.outcome.violations.push(self.violation(
                        caller.file,
                        first,
                        reason,
                        Some(&what("must_call")),
                    )?);
                }
            }
        }
        Ok(())
    }

    /// The function that the subject is or lies in, or else every function that it contains.
    fn functions_of(&self, subject: &Subject) -> Vec<(Symbol, LineRange)> {
        let graph = self.graph;
        if let Some(symbol) = subject
            .symbol
            .filter(|&symbol| graph.kind(symbol).is_function() || graph.kind(symbol).is_variable())
        {
            return vec![(symbol, subject.lines.clone())];
        }
        let is_held = |symbol: &Symbol| {
            let owner = graph.facts(symbol.file).container_name(graph.definition(*symbol));
            (subject.lines.contains(graph.lines(*symbol).start())
                || (owner.is_some() && owner == subject.symbol.map(|own| graph.name(own))))
                && graph.kind(*symbol).is_function()
                && graph
                    .enclosing(*symbol)
                    .skip(1)
                    .all(|outer| !graph.kind(outer).is_function() && !graph.kind(outer).is_interface())
        };
        graph.symbols_in(subject.file).filter(is_held).map(|symbol| (symbol, graph.lines(symbol))).collect()
    }

    /// Goes outward call by call. The last step looks only at files that may name the goal.
    fn reach(&self, file: FileId, lines: LineRange, goal: Goal<'_>) -> Result<Reach> {
        let graph = self.graph;
        let is_partly_read = graph.view.file(file).status.outcome() != Ok(Parse::Complete);
        let mut best = if is_partly_read { Reach::Inferred } else { Reach::None };
        let (mut level, mut seen) = (vec![(file, lines, Reach::Sure)], BTreeMap::new());
        for _ in 0..MAX_CALLS {
            let mut next = Vec::new();
            for (file, lines, so_far) in level {
                if matches!(goal, Goal::Outside(name) if self.calls_outside(file, &lines, name)) {
                    best = best.min(so_far);
                }
                for edge in graph.relations.edges_within(file, &lines, |_| true) {
                    let reach = so_far.max(self.certainty(&edge)?);
                    match (edge.object, goal) {
                        (Object::Node(node), Goal::Symbol(symbol)) if node.symbol() == Some(symbol) => {
                            best = best.min(reach)
                        }
                        (Object::Name(written), Goal::Symbol(symbol))
                            if edge.resolution == Resolution::Unresolved
                                && written.rsplit(['.', ':', '>']).next() == Some(graph.name(symbol)) =>
                        {
                            best = best.min(reach)
                        }
                        (Object::Node(node), _)
                            if reach < Reach::None && edge.resolution < Resolution::CommonName =>
                        {
                            let callee = node.symbol().filter(|&callee| {
                                !graph.kind(callee).is_type()
                                    && seen.get(&callee).is_none_or(|known| reach < *known)
                            });
                            seen.extend(callee.map(|callee| (callee, reach)));
                            next.extend(callee.map(|callee| (callee.file, graph.lines(callee), reach)));
                        }
                        _ => {}
                    }
                }
                if best == Reach::Sure {
                    return Ok(best);
                }
            }
            level = next;
        }
        Ok(best)
    }

    fn calls_outside(&self, file: FileId, lines: &LineRange, name: &str) -> bool {
        let edges = self.graph.relations.edges_within(file, lines, |_| true);
        let is_call =
            |line: &u32| edges.iter().any(|edge| edge.line == *line && edge.predicate == Predicate::Calls);
        self.graph.relations.lines_using_outside(file, name).iter().any(is_call)
    }

    /// A decorator always runs. A function that is only passed as a value may run.
    fn certainty(&self, edge: &Edge<'_>) -> Result<Reach> {
        let is_decorator = || -> Result<bool> {
            let file = self.code.text(self.graph.view.path(edge.file))?;
            Ok(file.is_some_and(|file| file.line(edge.line).trim_start().starts_with('@')))
        };
        Ok(match edge.predicate {
            Predicate::Calls if edge.resolution == Resolution::Exact => Reach::Sure,
            Predicate::References if edge.resolution == Resolution::Exact && is_decorator()? => Reach::Sure,
            Predicate::Calls | Predicate::References => Reach::Inferred,
            _ => Reach::None,
        })
    }
}
