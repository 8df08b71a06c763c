//! Detects changes in whether the supporting statements run: their conditions, early exits, and function decorators.

use super::{Effects, Pair, UBIQUITOUS};
use crate::knowledge::statements::{Class, ConditionalExit, Exit, Statement, Tree};
use crate::knowledge::verdict::alignment::StatementAlignment;
use crate::knowledge::verdict::edits::Strictness;
use crate::knowledge::verdict::{Cause, Doubt};

impl Effects<'_> {
    /// A condition around the statement is new, gone or edited.
    pub(super) fn guard(&self, Pair { was, now }: Pair) -> Option<Doubt> {
        let StatementAlignment { old, new, forward, backward, .. } = self.pairing;
        let (before, after) = (old.guards(was), new.guards(now));
        let is_kept = |guard: usize| {
            let is_direct = old.holds(guard, was) && !old[guard].is_loop();
            let reliance = if is_direct { Strictness::WHOLE } else { Strictness::Loose };
            forward[guard].is_some_and(|paired| {
                after.contains(&paired) && !self.pairing.is_edited(guard, paired, &reliance)
            })
        };
        if let Some(&guard) = before.iter().find(|&&guard| !is_kept(guard)) {
            return Some(self.removal(guard, Cause::Guard, "a condition around its lines changed"));
        }
        // Code that was already in a loop may be put in another loop.
        let was_in_loop = before.iter().any(|&guard| old[guard].is_loop());
        // A lock or a context manager always runs its block.
        let is_wrapper = |guard: &Statement| {
            guard.tokens.iter().take(2).any(|token| token.is_keyword(&["with", "synchronized"]))
                && !guard.has_name("suppress")
                && self.pairing.wording.shared_terms(&guard.tokens).is_empty()
        };
        let conditions = after
            .iter()
            .copied()
            .filter(|&guard| !(is_wrapper(&new[guard]) || was_in_loop && new[guard].is_loop()));
        let is_caught = |outer: &usize| {
            new[*outer].tokens[0].is_keyword(&["try", "begin"]) && new[now].exit() == Some(Exit::Failure)
        };
        let is_new = |guard: &usize| {
            backward[*guard].is_none_or(|paired| !before.contains(&paired) && !old.holds(paired, was))
        };
        let added = conditions.chain(new.ancestors(now).filter(is_caught)).filter(is_new).min()?;
        Some(Doubt::showing(Cause::Guard, "its lines have a new condition", &[], &[&new[added]]))
    }

    /// An early exit before the statement is new, gone or taken on another condition.
    ///
    /// Code gains checks that raise errors all the time, so one counts only if it tests what the claim is about.
    pub(super) fn early_exit(&self, Pair { was, now }: Pair) -> Option<Doubt> {
        let StatementAlignment { old, new, forward, backward, .. } = self.pairing;
        let (before, after) = (old.exits_before(was), new.exits_before(now));
        let is_related = |tree: &Tree, way: &ConditionalExit| {
            way.conditions.last().is_none_or(|&last| self.is_related(&tree[last], &old[was]))
        };
        let is_same = |one: &ConditionalExit, other: &ConditionalExit| {
            let reliance = if is_related(old, one) { Strictness::WHOLE } else { Strictness::Loose };
            let is_kept = |(&was, &now): (&usize, &usize)| {
                (forward[was] == Some(now) || old[was].is_same(&new[now]))
                    && !self.pairing.is_edited(was, now, &reliance)
            };
            one.conditions.len() == other.conditions.len()
                && one.conditions.iter().zip(&other.conditions).all(is_kept)
        };
        let is_for_error = |way: &ConditionalExit| {
            way.exit == Exit::Failure
                || way.conditions.last().is_some_and(|&last| new[last].has_name("err"))
                || way.conditions.iter().any(|&at| new[at].has_keyword(&["catch", "except", "rescue"]))
        };
        // If the claim is about this same error, another reason to raise it does not affect the claim.
        let is_its_error = |way: &ConditionalExit| {
            self.supporting.statements().any(|own| {
                old[own].exit() == Some(Exit::Failure)
                    && old[own].tokens.get(..2) == new[way.position].tokens.get(..2)
                    && !old[own].has_keyword(&["return"])
            })
        };
        let mut telling = after.iter().filter(|way| {
            !is_for_error(way)
                || (is_related(new, way) && (self.pairing.wording.is_exclusive() || !is_its_error(way)))
        });
        if let Some(way) = telling.find(|way| !before.iter().any(|known| is_same(known, way))) {
            let is_edited = way.conditions.iter().any(|&at| backward[at].is_some());
            let former: Vec<_> =
                way.statements().filter_map(|at| Some(&old[backward[at]?])).filter(|_| is_edited).collect();
            let today: Vec<_> = way.statements().map(|at| &new[at]).collect();
            let reason = if is_edited {
                "a check before its lines changed"
            } else {
                "there is a new early exit before its lines"
            };
            return Some(Doubt::showing(Cause::EarlyExit, reason, &former, &today));
        }
        let is_gone = |way: &&ConditionalExit| {
            !way.conditions.is_empty() && way.conditions.iter().all(|&at| forward[at].is_none())
        };
        let lost = before.iter().filter(is_gone).find(|way| is_related(old, way))?;
        let former: Vec<_> = lost.statements().map(|at| &old[at]).collect();
        Some(Doubt::showing(Cause::EarlyExit, "a check before its lines is gone", &former, &[]))
    }

    /// The statement is a switch, and its cases have changed.
    pub(super) fn cases(&self, Pair { now, .. }: Pair) -> Option<Doubt> {
        let new = self.pairing.new;
        let mut cases = new.children(now).filter(|&inner| new[now].is_switch() && new.is_guard(inner));
        cases.find_map(|case| {
            self.change_at(case, Cause::Guard, "a switch that it depends on has different cases")
        })
    }

    /// The claim says "only", and its condition has gained another branch.
    pub(super) fn further_branch(&self, Pair { now, .. }: Pair) -> Option<Doubt> {
        let StatementAlignment { new, backward, wording, .. } = self.pairing;
        let next = new.descendants(now).end;
        let is_added =
            backward.get(next) == Some(&None) && wording.is_exclusive() && new.are_alternatives(now, next);
        // A final `else` covers only the cases in which nothing was done, so it matters only if it repeats the action.
        let is_repeated = |inner: usize| new.descendants(now).any(|own| new[own].is_same(&new[inner]));
        (is_added && (new[next].tokens.len() > 1 || new.descendants(next).any(is_repeated))).then(|| {
            Doubt::showing(
                Cause::Guard,
                "a condition that it depends on has a new branch",
                &[],
                &[&new[next]],
            )
        })
    }

    /// A decorator wraps all that a function does.
    pub(super) fn decorator(&self) -> Option<Doubt> {
        let StatementAlignment { old, new, forward, .. } = self.pairing;
        let on_top = |tree: &Tree| 0..tree.iter().take_while(|statement| statement.is_decorator()).count();
        let reason = "a decorator of its function changed";
        let removed =
            || Some(self.removal(on_top(old).find(|&at| forward[at].is_none())?, Cause::Guard, reason));
        on_top(new).find_map(|at| self.change_at(at, Cause::Guard, reason)).or_else(removed)
    }

    /// Whether a condition tests what the claim names, or a variable of the statement.
    fn is_related(&self, condition: &Statement, statement: &Statement) -> bool {
        let is_shared = |at: usize| {
            let token = &condition.tokens[at];
            let is_whole =
                condition.tokens.get(at + 1).is_none_or(|next| !next.is_dot() && next.code() != "(");
            token.class == Class::Name
                && is_whole
                && !token.is_any(&UBIQUITOUS)
                && statement.tokens.contains(token)
        };
        (0..condition.tokens.len()).any(is_shared)
            || condition.tokens.iter().any(|token| self.pairing.wording.names(token))
    }
}
