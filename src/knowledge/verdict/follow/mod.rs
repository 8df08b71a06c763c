//! Compares the supporting statements with their current code: the cited symbol, its replacement, or a new helper.

mod candidates;
mod helpers;

use super::alignment::StatementAlignment;
use super::effects::first_doubt;
use super::supporting::SupportingStatements;
use super::{AnchorCheck, Cause, ClaimTerms, Doubt};
use crate::code::Code;
use crate::graph::Graph;
use crate::knowledge::cited_code::{cited_text, file_as_cited, is_file_as_cited};
use crate::knowledge::format::documents::own_name;
use crate::knowledge::format::{Anchor, Target, digest};
use crate::knowledge::freshness::{AnchorMatch, CodeLocation, suggest_location, under};
use crate::knowledge::statements::{Statement, Tree};
use crate::message::error::Result;

struct StatementTracker<'f, 'i> {
    code: &'f Code<'i>,
    graph: &'f Graph<'i>,
    anchor: &'f Anchor,
    wording: &'f ClaimTerms<'f>,
    old: Tree,
    supporting: SupportingStatements,
}

pub fn trace(
    code: &Code<'_>,
    anchor: &Anchor,
    placement: &AnchorMatch,
    wording: &ClaimTerms<'_>,
) -> Result<AnchorCheck> {
    let (is_lines, is_stale) =
        (matches!(anchor.target(), Target::Lines { .. }), placement.freshness.is_stale());
    // Cited lines can be the same while a condition around them is not.
    let needs_context =
        is_lines && (is_stale || is_file_as_cited(code, anchor, &anchor.path)? == Some(false));
    let context = needs_context.then(|| context_as_cited(code, anchor, wording)).flatten();
    if !is_stale && context.is_none() {
        return Ok(AnchorCheck::default());
    }
    let is_bare = is_lines && context.is_none();
    let own_text = || Some(wording.tree(&anchor.path, *anchor.lines().start(), &cited_text(code, anchor)?));
    let Some(old) = context.or_else(own_text) else {
        let reason = "its code changed, and the old text is not in this clone";
        return Ok(Doubt::about(Cause::Unknown, &anchor.path, reason).into());
    };
    let follower = StatementTracker {
        code,
        graph: code.graph()?,
        anchor,
        wording,
        supporting: SupportingStatements::of(&old, anchor, wording),
        old,
    };
    if follower.supporting.parts.is_empty() {
        let doubt = Doubt::about(Cause::Edited, &anchor.path, "the text that it cites changed");
        return Ok(AnchorCheck { doubt: is_stale.then_some(doubt), followed_to: None });
    }
    if is_bare { follower.bare_lines(placement) } else { follower.anywhere(placement) }
}

impl StatementTracker<'_, '_> {
    fn anywhere(&self, placement: &AnchorMatch) -> Result<AnchorCheck> {
        let own = placement.current.as_ref().map(|place| self.whole_of(place)).transpose()?;
        let own = own.filter(|own| !placement.freshness.is_stale() || !self.was_a_twin(own));
        let at_own = own.as_ref().map(|home| self.at(home)).transpose()?;
        let is_lost =
            |trace: &AnchorCheck| trace.doubt.as_ref().is_some_and(|doubt| doubt.cause == Cause::Removed);
        if at_own.as_ref().is_none_or(is_lost) {
            for home in self.other_homes(own.as_ref())? {
                let trace = self.at(&home)?;
                if !is_lost(&trace) {
                    return Ok(AnchorCheck { followed_to: trace.followed_to.or(Some(home)), ..trace });
                }
            }
        }
        Ok(at_own.unwrap_or_else(|| self.gone().into()))
    }

    /// Without the old commit, nothing is known of the code around cited lines but what they were indented below.
    fn bare_lines(&self, placement: &AnchorMatch) -> Result<AnchorCheck> {
        let Some(place) = suggest_location(self.code, self.anchor, placement)? else {
            return Ok(self.gone().into());
        };
        let file = self.code.text(&place.path)?;
        if file.is_none_or(|file| under(&place.path, &file, place.start_line) != self.anchor.under) {
            let doubt = Doubt::about(Cause::Guard, &place.path, "a condition around its lines changed");
            return Ok(doubt.or_at(&place.path, place.start_line).into());
        }
        let doubt = self.compare(&self.tree_at(&place)?, &place).1;
        Ok(AnchorCheck { doubt, followed_to: placement.current.is_none().then_some(place) })
    }

    fn gone(&self) -> Doubt {
        let statements: Vec<&Statement> = self.supporting.statements().map(|at| &self.old[at]).collect();
        Doubt::showing(Cause::Gone, "its code is gone", &statements, &[])
    }

    /// Compares with the code at `home`. If that lacks the supporting statements, compares again with its new helpers
    /// inlined.
    fn at(&self, home: &CodeLocation) -> Result<AnchorCheck> {
        let mut new = self.tree_at(home)?;
        let (_, doubt) = self.compare(&new, home);
        let is_missing = doubt.as_ref().is_some_and(|doubt| doubt.cause != Cause::Unknown);
        let helpers = if is_missing { self.graft_helpers(&mut new, home)? } else { Vec::new() };
        if helpers.is_empty() {
            return Ok(AnchorCheck { doubt, followed_to: None });
        }
        let (found, deeper) = self.compare(&new, home);
        let has_supporting = |helper: &CodeLocation| {
            found.iter().any(|&at| {
                new[at].excerpt.path == helper.path && helper.lines().contains(&new[at].first_line())
            })
        };
        Ok(match helpers.into_iter().find(has_supporting) {
            Some(helper) if deeper.as_ref().is_none_or(|doubt| doubt.cause != Cause::Removed) => {
                AnchorCheck { doubt: deeper, followed_to: Some(helper) }
            }
            _ => AnchorCheck { doubt: deeper.and(doubt), followed_to: None },
        })
    }

    /// The current form of the supporting statements, and the first reason for a recheck.
    fn compare(&self, new: &Tree, home: &CodeLocation) -> (Vec<usize>, Option<Doubt>) {
        let surroundings = self.surroundings(new, home);
        let (found, doubt) = match StatementAlignment::new(&self.old, new, &surroundings, self.wording) {
            Some(pairing) => {
                let found = self.supporting.statements().filter_map(|at| pairing.forward[at]).collect();
                (found, first_doubt(&pairing, &self.supporting).filter(|_| !self.is_same_inlined(&pairing)))
            }
            None => (
                Vec::new(),
                Some(Doubt::about(Cause::Edited, &home.path, "too much of its code changed to compare")),
            ),
        };
        (found, doubt.map(|doubt| doubt.or_at(&home.path, home.start_line)))
    }

    /// Whether no reason for a recheck is left once the variables that only one side has are inlined.
    fn is_same_inlined(&self, pairing: &StatementAlignment<'_>) -> bool {
        let (old, places) = pairing
            .old
            .inlined(|name| !pairing.new_names.contains(name) && !self.wording.has_identifier(name));
        let (new, _) = pairing.new.inlined(|name| !pairing.old_names.contains(name));
        (old.len() < pairing.old.len() || new.len() < pairing.new.len())
            && StatementAlignment::new(&old, &new, pairing.surroundings, self.wording)
                .is_some_and(|inlined| first_doubt(&inlined, &self.supporting.moved(&places)).is_none())
    }

    /// For cited lines, their symbol or file.
    fn whole_of(&self, place: &CodeLocation) -> Result<CodeLocation> {
        let Target::Lines { within } = self.anchor.target() else { return Ok(place.clone()) };
        let file = self.graph.view.find(&place.path).filter(|_| within.is_some());
        Ok(match file.and_then(|file| self.graph.symbol_around(file, &place.lines())) {
            Some(symbol) => CodeLocation::of_whole(self.graph, symbol),
            None => CodeLocation::new(
                &place.path,
                self.code.text(&place.path)?.map_or(place.lines(), |text| text.all()),
            ),
        })
    }

    fn tree_at(&self, place: &CodeLocation) -> Result<Tree> {
        let file = self.code.text(&place.path)?;
        Ok(self.wording.tree(
            &place.path,
            place.start_line,
            file.as_ref().map_or("", |file| file.get(&place.lines())),
        ))
    }
}

/// The symbol or file around cited lines, as it was. `None` if this clone cannot tell.
fn context_as_cited(code: &Code<'_>, anchor: &Anchor, wording: &ClaimTerms<'_>) -> Option<Tree> {
    let file = file_as_cited(code, anchor).filter(|_| !anchor.dirty)?;
    anchor.sha256.as_ref().filter(|sha256| **sha256 == digest(file.get(&anchor.lines())))?;
    let tree = wording.tree(&anchor.path, 1, file.as_str());
    let Some(name) = anchor.target().symbol().map(own_name) else { return Some(tree) };
    let first = tree.iter().position(|statement| statement.lines().last() >= Some(&anchor.start_line))?;
    let around = std::iter::once(first).chain(tree.ancestors(first));
    let head = around.filter(|&at| tree[at].has_name(name) && !tree.is_guard(at)).last()?;
    Some(tree.definition(head))
}
