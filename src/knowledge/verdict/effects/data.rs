//! Detects changes in the values that the supporting statements read, and in what happens to the values that they set.

use super::{Effects, Pair, UBIQUITOUS};
use crate::knowledge::statements::{Class, Statement, StatementToken};
use crate::knowledge::verdict::alignment::{StatementAlignment, is_variable};
use crate::knowledge::verdict::{Cause, Doubt};

const OPERATORS: [&str; 11] = ["+", "-", "*", "/", "!", "==", "!=", "<", ">", "&&", "||"];

impl Effects<'_> {
    /// A value that the statement sets is overwritten further down.
    pub(super) fn overwrite(&self, Pair { now, .. }: Pair) -> Option<Doubt> {
        let new = self.pairing.new;
        let targets = new[now].assigned();
        let overwrites = |at: &usize| {
            let is_target =
                |other: &&[StatementToken]| targets.iter().any(|own| is_same_target(own, other, &new[now]));
            let is_of_other_object = new[*at].is_entry() && new[*at].parent != new[now].parent;
            new[*at].assigned().iter().any(is_target)
                && !is_of_other_object
                && !new.are_alternatives(now, *at)
        };
        let mut later = (now + 1..new.len()).filter(|_| !targets.is_empty()).filter(overwrites);
        later.find_map(|at| {
            self.change_at(at, Cause::Overwritten, "a value that its lines set is overwritten later")
        })
    }

    /// A variable that the statement or its conditions read gets another value further up.
    pub(super) fn input(&self, Pair { was, now }: Pair) -> Option<Doubt> {
        let StatementAlignment { old, new, backward, .. } = self.pairing;
        let readers: Vec<usize> =
            new.guards(now).into_iter().filter(|&guard| !new[guard].is_loop()).chain([now]).collect();
        let is_read = |target: &[StatementToken], at: usize| {
            !target[target.len() - 1].is_any(&UBIQUITOUS)
                && readers.iter().any(|&reader| reader > at && reads(&new[reader], target))
        };
        // The origin of a value is often refactored. A value that is written out or computed here is more significant.
        let matters = |at: usize, target: &[StatementToken]| match backward[at] {
            Some(paired) => is_computed(&old[paired]) || is_computed(&new[at]),
            None => {
                let sets = |statement: &Statement| statement.assigned().contains(&target);
                let has_value = |earlier: usize| {
                    sets(&new[earlier]) || (new[earlier].is_function() && reads(&new[earlier], target))
                };
                (0..at).any(|earlier| backward[earlier].is_some() && has_value(earlier))
                    || old[..was].iter().any(|statement| sets(statement) && is_computed(statement))
            }
        };
        (0..now).filter(|&at| !new[at].is_entry() && !new[at].is_function()).find_map(|at| {
            let target = new[at].assigned().into_iter().find(|target| is_read(target, at))?;
            let doubt = self.change_at(at, Cause::Input, "a value that its lines use changed");
            doubt.filter(|_| matters(at, target) && !new.are_alternatives(at, now))
        })
    }

    /// The claim says "only", and the code now does the same in one more place or for one more thing.
    pub(super) fn further_case(&self, Pair { now, .. }: Pair) -> Option<Doubt> {
        let StatementAlignment { old, new, backward, wording, .. } = self.pairing;
        let callee = |statement: &'_ Statement| statement.tokens.iter().position(|token| token.code() == "(");
        let start =
            &new[now].tokens[..callee(&new[now]).filter(|_| wording.is_exclusive() && !new.is_guard(now))?];
        let own_terms = wording.shared_terms(&new[now].tokens);
        let is_alike = |statement: &&Statement| {
            statement.tokens.starts_with(start)
                && statement.exit().is_none()
                && (!wording.limits_occasions() || wording.shared_terms(&statement.tokens) == own_terms)
        };
        let has_more = new.iter().filter(is_alike).count() > old.iter().filter(is_alike).count();
        let added = new.positions().find(|&at| has_more && backward[at].is_none() && is_alike(&&new[at]))?;
        Some(Doubt::showing(
            Cause::Edited,
            "the code now makes the same call in another case",
            &[],
            &[&new[added]],
        ))
    }
}

fn is_computed(statement: &Statement) -> bool {
    statement.tokens.iter().any(|token| token.is_value() || token.is_any(&OPERATORS))
}

/// The key of an entry is also set by `options.key = …` or `options["key"] = …`.
fn is_same_target(own: &[StatementToken], other: &[StatementToken], statement: &Statement) -> bool {
    let last = other.iter().rfind(|token| token.class != Class::Mark);
    let is_member =
        statement.is_entry() && other.len() > 1 && last.is_some_and(|last| last.text == own[0].text);
    is_member || (own == other && !own[own.len() - 1].is_any(&UBIQUITOUS))
}

fn reads(statement: &Statement, target: &[StatementToken]) -> bool {
    let tokens = &statement.tokens;
    let is_written = |at: usize| {
        !statement.is_function()
            && tokens.get(at + target.len()).is_some_and(|next| next.is_any(&["=", ":="]))
    };
    let is_whole = |at: usize| {
        target.len() > 1 || is_variable(tokens, at) || tokens[at].text.starts_with(char::is_uppercase)
    };
    (0..tokens.len()).any(|at| tokens[at..].starts_with(target) && is_whole(at) && !is_written(at))
}
