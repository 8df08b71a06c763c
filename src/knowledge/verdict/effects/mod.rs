//! Finds the first edit that changes what the supporting statements do, either in them or in the code around them.

mod control;
mod data;
mod words;

use super::alignment::StatementAlignment;
use super::edits::Strictness;
use super::supporting::{Kind, SupportingStatements};
use super::{Cause, Doubt};
use crate::knowledge::statements::Statement;

/// Names that nearly every statement of some languages has.
const UBIQUITOUS: [&str; 7] = ["err", "ok", "_", "self", "this", "ctx", "diags"];

struct Effects<'e> {
    pairing: &'e StatementAlignment<'e>,
    supporting: &'e SupportingStatements,
}

/// A supporting statement: its position in the old code, and in the new.
#[derive(Clone, Copy)]
struct Pair {
    was: usize,
    now: usize,
}

pub fn first_doubt(pairing: &StatementAlignment<'_>, supporting: &SupportingStatements) -> Option<Doubt> {
    let effects = Effects { pairing, supporting };
    let own = effects.own_edit().or_else(|| effects.comment());
    if supporting.kind == Kind::Whole && supporting.parts.len() == pairing.old.len() {
        return own
            .or_else(|| effects.addition())
            .or_else(|| effects.any(Effects::guard))
            .or_else(|| effects.order());
    }
    own.or_else(|| effects.any(Effects::guard))
        .or_else(|| effects.any(Effects::early_exit))
        .or_else(|| effects.any(Effects::overwrite))
        .or_else(|| effects.any(Effects::input))
        .or_else(|| effects.any(Effects::cases))
        .or_else(|| effects.any(Effects::further_branch))
        .or_else(|| effects.any(Effects::further_case))
        .or_else(|| effects.addition())
        .or_else(|| effects.order())
        .or_else(|| effects.decorator())
        .or_else(|| effects.lost_word())
        .or_else(|| effects.gained_word())
}

impl Effects<'_> {
    /// Runs `check` on each supporting statement. A reason without a line of its own is located at that statement.
    fn any(&self, check: impl Fn(&Self, Pair) -> Option<Doubt>) -> Option<Doubt> {
        self.supporting.statements().find_map(|was| {
            let now = self.pairing.forward[was]?;
            let statement = &self.pairing.new[now];
            Some(check(self, Pair { was, now })?.or_at(&statement.excerpt.path, statement.first_line()))
        })
    }

    fn own_edit(&self) -> Option<Doubt> {
        let StatementAlignment { old, new, forward, .. } = self.pairing;
        self.supporting.parts.iter().find_map(|part| match forward[part.statement] {
            None => Some(self.removal(
                part.statement,
                Cause::Removed,
                "a line that it depends on was removed or rewritten",
            )),
            Some(now) => self.pairing.is_edited(part.statement, now, &part.reliance).then(|| {
                Doubt::showing(
                    Cause::Edited,
                    "a line that it depends on changed",
                    &[&old[part.statement]],
                    &[&new[now]],
                )
            }),
        })
    }

    /// If the claim depends on all of the cited code, finds a new statement anywhere in it.
    fn addition(&self) -> Option<Doubt> {
        let StatementAlignment { old, new, forward, backward, .. } = self.pairing;
        let today = self
            .supporting
            .statements()
            .filter_map(|was| forward[was])
            .filter(|_| self.supporting.kind == Kind::Whole);
        let mut span = match self.supporting.parts.len() == old.len() && self.supporting.kind == Kind::Whole {
            true => new.positions(),
            false => today.clone().min()?..today.max()?,
        };
        // A helper's head and the call of it are all that an extraction adds.
        let is_seam =
            |at: usize| new.starts_graft(at) || new.children(at).any(|inner| new.starts_graft(inner));
        let added = span.find(|&at| backward[at].is_none() && !is_seam(at))?;
        Some(Doubt::showing(
            Cause::Edited,
            "a line was added to the code that it depends on",
            &[],
            &[&new[added]],
        ))
    }

    /// The supporting statements were reordered: among themselves or, if the claim is about order, relative to a
    /// statement that shares its words.
    fn order(&self) -> Option<Doubt> {
        let StatementAlignment { old, new, forward, wording, .. } = self.pairing;
        let has_words =
            |at: usize| wording.speaks_of_order() && !wording.shared_terms(&old[at].tokens).is_empty();
        let telling =
            old.positions().filter(|&at| !old[at].is_entry() && (self.supporting.has(at) || has_words(at)));
        let pairs: Vec<Pair> = telling.filter_map(|was| Some(Pair { was, now: forward[was]? })).collect();
        if pairs.is_sorted_by_key(|pair| pair.now) {
            return None;
        }
        let in_order = |one: &Pair, other: &Pair| [one.now.min(other.now), one.now.max(other.now)];
        let crosses = |one: &Pair, other: &Pair| {
            let [first, second] = in_order(one, other);
            (one.was < other.was) != (one.now < other.now)
                && old[other.was].is_same(&new[other.now])
                && !new.are_alternatives(first, second)
        };
        let mut own = pairs.iter().filter(|pair| self.supporting.has(pair.was));
        let crossed =
            own.find_map(|one| Some(in_order(one, pairs.iter().find(|other| crosses(one, other))?)))?;
        Some(Doubt::showing(
            Cause::Reordered,
            "its lines run in a different order",
            &[],
            &crossed.map(|at| &new[at]),
        ))
    }

    /// A reason for a recheck, if the new statement at `at` is added or edited.
    fn change_at(&self, at: usize, cause: Cause, reason: &str) -> Option<Doubt> {
        let StatementAlignment { old, new, backward, .. } = self.pairing;
        let is_changed = backward[at].is_none_or(|was| self.pairing.is_edited(was, at, &Strictness::Loose));
        let former = Vec::from_iter(backward[at].map(|was| &old[was]));
        is_changed.then(|| Doubt::showing(cause, reason, &former, &[&new[at]]))
    }

    /// Shows an old statement, and what replaced it.
    fn removal(&self, gone: usize, cause: Cause, reason: &str) -> Doubt {
        let StatementAlignment { old, new, forward, backward, .. } = self.pairing;
        let place = forward[..gone].iter().rev().flatten().next().map_or(0, |before| before + 1);
        let today = forward[gone].or(Some(place).filter(|&place| backward.get(place) == Some(&None)));
        let today: Vec<&Statement> = today.map(|at| &new[at]).into_iter().collect();
        Doubt::showing(cause, reason, &[&old[gone]], &today)
    }
}
