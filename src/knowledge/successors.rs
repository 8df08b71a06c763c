//! Creates new claims and successors, and finds the versions that must be retired along with a claim.

use super::anchor_builder::AnchorBuilder;
use super::claim_state::ClaimVersion;
use super::format::{Anchor, Claim, Origin, REVIEWED_TIER, Target};
use super::freshness::{AnchorMatch, suggest_location};
use super::{ClaimState, Knowledge, VerdictDetails};
use crate::extract::lines::overlap;
use crate::extract::text::one_line;
use crate::knowledge::cited_code::cited_text;
use crate::message::error::{Error, Result};

impl Knowledge<'_> {
    /// Checks the quote against the anchors, and gives the claim its tier and id.
    pub fn finish(&self, claim: Claim) -> Claim {
        let has = |anchor: &Anchor, quote: &str| {
            let code = self.code_at(anchor);
            let cited = code.and_then(|code| cited_text(code, anchor)).or(anchor.text.clone());
            let declared = code.and_then(|code| code.as_declared(&anchor.path, &anchor.lines()));
            cited.into_iter().chain(declared).any(|text| one_line(&text).contains(&one_line(quote)))
        };
        let quote_found =
            claim.quote.as_ref().map(|quote| claim.anchors.iter().any(|anchor| has(anchor, quote)));
        Claim { quote_found, ..claim }.sealed()
    }

    /// The successor with the contents of `claim`, which is an edited copy of `state`'s claim. An existing successor
    /// with those contents is reused.
    pub fn edited(&self, state: &ClaimState, origin: Origin, claim: Claim) -> Result<Claim> {
        refuse_mined(state)?;
        // It follows the latest edit, so that agents never get two edits of one claim.
        let latest = latest(state, |_| true);
        if says_the_same(&claim, &latest.claim) {
            return Ok(latest.claim.clone());
        }
        // Otherwise agents would get it in addition to the approved claim, which stays until this one is approved too.
        let is_vouched = state.is_approved() || latest.is_approved() || self.has_approved_ancestor(&claim)?;
        let tier =
            claim.tier.max(if is_vouched || state.is_rejected_or_retired() { REVIEWED_TIER } else { 0 });
        Ok(self.successor(Claim { tier, ..claim }, &latest.claim, origin))
    }

    /// A successor with the same text on `anchors`, and the claim's own origin unless `origin` says otherwise. With
    /// `after`, it is the successor of that claim, which is not stored yet.
    pub fn reconfirmed(
        &self,
        state: &ClaimState,
        origin: Option<Origin>,
        anchors: Vec<Anchor>,
        after: Option<&Claim>,
    ) -> Result<Claim> {
        refuse_mined(state)?;
        // Citing the same text at a later commit resolves a recheck that the surrounding code caused.
        let renews = !state.freshness.is_stale() && self.compute_verdict(state)?.doubts_any_anchor();
        // If the chain of versions forked, agents could get the claim twice.
        let follows = |successor: &ClaimVersion| {
            (renews || successor.freshness.is_stale())
                && (successor.claim.text == state.claim.text || state.is_overtaking(successor))
        };
        let claim = Claim { anchors, ..state.claim.clone() };
        if after.is_none() && !renews && says_the_same(&claim, &state.claim) {
            return Ok(state.claim.clone());
        }
        let origin = origin.filter(|_| claim.origin != Origin::Agent).unwrap_or(claim.origin);
        Ok(self.successor(claim, after.unwrap_or(&latest(state, follows).claim), origin))
    }

    /// The versions of a claim that have exactly its text. Rejecting that text rejects them all.
    pub fn rejected_with(&self, state: &ClaimState) -> Result<Vec<ClaimState>> {
        let relatives = self.claim_versions(state).into_iter().skip(1);
        let alike =
            relatives.filter(|claim| claim.text == state.claim.text).map(|claim| self.claim_state(claim));
        // Rejecting an unapproved edit does not reject the approved version.
        let goes_too = |other: &ClaimState| {
            !other.is_rejected_or_retired() && (state.is_approved() || !other.is_approved())
        };
        Ok(alike.collect::<Result<Vec<_>>>()?.into_iter().filter(goes_too).collect())
    }

    /// Moves each anchor to the current code, and adds an anchor for the helper that its lines have moved into. An
    /// anchor that is neither stale nor doubtful is unchanged. Returns the first anchor that has no clear new location,
    /// if there is one.
    pub fn reanchored<'a>(
        &self,
        anchors: &'a [Anchor],
        placements: &[AnchorMatch],
        assessment: &VerdictDetails,
        anchoring: AnchorBuilder,
    ) -> Result<Result<Vec<Anchor>, &'a Anchor>> {
        let mut reanchored = Vec::new();
        for (position, (anchor, placement)) in anchors.iter().zip(placements).enumerate() {
            let needs_reconfirming = placement.freshness.is_stale() || assessment.doubts_anchor(position);
            let Some(code) = self.code_at(anchor).filter(|_| needs_reconfirming) else {
                reanchored.push(anchor.clone());
                continue;
            };
            let own = suggest_location(code, anchor, placement)?;
            let followed = assessment.traces.get(position).and_then(|trace| trace.followed_to.as_ref());
            let followed = followed.filter(|place| {
                place.symbol.is_some()
                    && own
                        .as_ref()
                        .is_none_or(|own| own.path != place.path || !overlap(&own.lines(), &place.lines()))
            });
            if own.is_none() && followed.is_none() {
                return Ok(Err(anchor));
            }
            let cite = |place| match anchor.target() {
                Target::Lines { .. } => anchoring.of_lines(code, &place),
                Target::File | Target::Symbol(_) => anchoring.of_whole(code, &place),
            };
            reanchored.extend(own.map(cite).transpose()?);
            reanchored.extend(followed.map(|place| anchoring.of_whole(code, place)).transpose()?);
        }
        Ok(Ok(reanchored))
    }

    /// The earlier versions of a claim that agents would get again if only this version were retired.
    pub fn retired_with(&self, state: &ClaimState) -> Result<Vec<ClaimState>> {
        let mut earlier = Vec::new();
        for ancestor in self.ancestors(&state.claim) {
            let ancestor = self.claim_state(ancestor)?;
            // Retiring an unapproved edit does not retire the approved version.
            if ancestor.is_approved() && !state.is_approved() {
                break;
            }
            earlier.extend(Some(ancestor).filter(|ancestor| !ancestor.is_rejected_or_retired()));
        }
        Ok(earlier)
    }

    fn has_approved_ancestor(&self, claim: &Claim) -> Result<bool> {
        let states = self.ancestors(claim).map(|ancestor| self.claim_state(ancestor));
        Ok(states.collect::<Result<Vec<_>>>()?.iter().any(|ancestor| ancestor.is_approved()))
    }

    fn successor(&self, claim: Claim, old: &Claim, origin: Origin) -> Claim {
        // Re-anchoring an agent's claim does not make it a person's claim.
        let origin =
            if claim.text == old.text && old.origin == Origin::Agent { Origin::Agent } else { origin };
        let claim =
            Claim { supersedes: Some(old.id.clone()), tier: claim.tier.max(old.tier), origin, ..claim };
        // The cited text may be unavailable in this clone, which must not undo the earlier check that it contains the
        // quote.
        match (&claim.quote, &claim.anchors) == (&old.quote, &old.anchors) {
            true => Claim { quote_found: old.quote_found, ..claim }.sealed(),
            false => self.finish(claim),
        }
    }
}

/// The claim's last descendant that is wanted and neither rejected nor retired, or else the claim.
fn latest(state: &ClaimState, is_wanted: impl Fn(&ClaimVersion) -> bool) -> &ClaimVersion {
    let mut successors = state.descendants.iter().map(|successor| &**successor);
    successors.rfind(|successor| !successor.is_rejected_or_retired() && is_wanted(successor)).unwrap_or(state)
}

/// Ignores their authors and their predecessors.
fn says_the_same(one: &Claim, other: &Claim) -> bool {
    let (supersedes, tier, origin, quote_found) =
        (other.supersedes.clone(), other.tier, other.origin, other.quote_found);
    Claim { supersedes, tier, origin, quote_found, ..one.clone() }.sealed().id == other.id
}

fn refuse_mined(state: &ClaimState) -> Result<()> {
    if state.claim.origin != Origin::Mined {
        return Ok(());
    }
    Err(Error::failure(format!(
        "claim {} is mined from the code, and changes only when the code does",
        state.claim.id.short()
    ))
    .hint("edit the code, or reject the claim and add your own"))
}
