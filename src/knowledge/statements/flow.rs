//! Finds what decides whether a statement runs: the conditions around it, and the early exits before it.

use super::{Exit, Tree};

const CONDITIONS: [&str; 11] =
    ["if", "elif", "elsif", "elseif", "else", "unless", "guard", "switch", "match", "when", "case"];
const LATER_BRANCHES: [&str; 4] = ["else", "elif", "elsif", "elseif"];
/// These start a block that runs at another time, after an error, or under a lock.
const SCOPES: [&str; 10] =
    ["except", "catch", "rescue", "finally", "ensure", "with", "synchronized", "defer", "go", "default"];

/// An exit, and the conditions on which it is taken that do not also govern the statement after it.
pub struct ConditionalExit {
    pub position: usize,
    pub exit: Exit,
    /// Outermost first. The exit itself is the last, if it has a condition of its own.
    pub conditions: Vec<usize>,
}

impl ConditionalExit {
    pub fn statements(&self) -> impl Iterator<Item = usize> {
        self.conditions.iter().copied().chain([self.position])
    }
}

impl Tree {
    /// Whether it decides if, when or how often the statements inside it run.
    pub fn is_guard(&self, position: usize) -> bool {
        let statement = &self[position];
        let is_scope = statement.tokens.iter().take(2).any(|token| token.is_keyword(&SCOPES));
        let is_condition = statement.has_keyword(&CONDITIONS) || statement.is_arm();
        !statement.is_definition() && (is_condition || statement.is_loop() || is_scope)
    }

    /// The conditions around a statement, and those of the branches that are tried before theirs.
    pub fn guards(&self, position: usize) -> Vec<usize> {
        let around = self.ancestors(position).filter(|&outer| self.is_guard(outer));
        let with_earlier = |head: usize| std::iter::once(head).chain(self.earlier_branches(head));
        self.earlier_branches(position).into_iter().chain(around.flat_map(with_earlier)).collect()
    }

    /// The early exits that can be taken before a statement is reached.
    pub fn exits_before(&self, position: usize) -> Vec<ConditionalExit> {
        let way_out = |at: usize| {
            let exit = self[at].exit()?;
            if self.holds(at, position) || self.are_alternatives(at, position) {
                return None;
            }
            let apart: Vec<usize> =
                self.ancestors(at).take_while(|&outer| !self.holds(outer, position)).collect();
            let stops_it = |outer: &usize| {
                let takes_jump = self[*outer].is_loop() || self[*outer].has_keyword(&["switch", "do"]);
                (self[*outer].is_function() && !self.is_guard(*outer)) || (exit == Exit::Jump && takes_jump)
            };
            let conditions =
                apart.iter().rev().chain([&at]).copied().filter(|&head| self.is_guard(head)).collect();
            (!apart.iter().any(stops_it)).then_some(ConditionalExit { position: at, exit, conditions })
        };
        (0..position).filter_map(way_out).collect()
    }

    /// Whether two statements lie in different branches of one `if` or `switch`. `one` comes first.
    pub fn are_alternatives(&self, one: usize, other: usize) -> bool {
        let branch = |own: usize, rival: usize| {
            std::iter::once(own)
                .chain(self.ancestors(own))
                .take_while(|&outer| !self.holds(outer, rival))
                .last()
        };
        let Some((first, second)) = branch(one, other).zip(branch(other, one)) else { return false };
        // Ruby indents a `when` no deeper than its `case`.
        let are_cases = self[second].parent.is_some_and(|outer| self[outer].is_switch())
            || [first, second].iter().all(|&head| self[head].tokens[0].is_keyword(&["when"]));
        self.is_guard(first)
            && self.is_guard(second)
            && (are_cases || self.earlier_branches(second).contains(&first))
    }

    /// The branches that are tried before this one, nearest first.
    fn earlier_branches(&self, position: usize) -> Vec<usize> {
        let (first, siblings) = (&self[position].tokens[0], self.earlier_siblings(position));
        if first.is_keyword(&["default"]) || (first.code() == "_" && self[position].is_arm()) {
            return siblings.collect();
        }
        let mut later = position;
        let leads_on = |branch: &usize| {
            self[std::mem::replace(&mut later, *branch)].tokens[0].is_keyword(&LATER_BRANCHES)
        };
        siblings.take_while(leads_on).collect()
    }
}
