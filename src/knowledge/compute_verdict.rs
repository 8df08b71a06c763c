//! Computes the verdict on a claim or a section, on demand.

use std::rc::Rc;

use super::assertion::{self, Outcome};
use super::claim_state::ClaimVersion;
use super::format::{Anchor, Assertion, Claim, Origin, Target};
use super::freshness::{AnchorMatch, CodeLocation, Freshness, suggest_location};
use super::verdict::{self, AnchorCheck, Cause, ClaimTerms, Doubt, Verdict};
use super::{Knowledge, VerdictDetails};
use crate::code::Code;
use crate::message::error::Result;

impl<'i> Knowledge<'i> {
    pub fn compute_verdict(&self, version: &ClaimVersion) -> Result<Rc<VerdictDetails>> {
        if let Some(known) = version.assessment.get() {
            return Ok(known.clone());
        }
        let assessment = Rc::new(self.assess_claim(version)?);
        Ok(version.assessment.get_or_init(|| assessment).clone())
    }

    pub(super) fn assess_words(
        &self,
        wording: &ClaimTerms<'_>,
        anchors: &[Anchor],
        placements: &[AnchorMatch],
    ) -> Result<VerdictDetails> {
        let trace = |(anchor, placement): (&Anchor, _)| {
            verdict::trace(self.code_at(anchor), anchor, placement, wording)
        };
        let traces: Vec<AnchorCheck> = anchors.iter().zip(placements).map(trace).collect::<Result<_>>()?;
        let assessment = VerdictDetails::of_doubts(traces.iter().filter_map(|trace| trace.doubt.clone()));
        let is_edited = placements.iter().any(|placement| placement.freshness.is_stale());
        let verdict = assessment.verdict.max(if is_edited { Verdict::Likely } else { Verdict::Holds });
        Ok(VerdictDetails { verdict, traces, ..assessment })
    }

    /// Checks the claim's assertion against the current code. An anchor whose code cannot be found asks for a recheck.
    pub fn outcome(&self, version: &ClaimVersion, assertion: &Assertion) -> Result<Outcome> {
        Ok(match self.subjects(version)? {
            Ok((code, places)) => assertion::outcome(code, &version.claim, assertion, &places)?,
            Err(doubt) => Outcome { doubts: vec![doubt], ..Outcome::default() },
        })
    }

    /// The code that an assertion is about, and where each anchor is in it.
    pub(super) fn subjects(
        &self,
        version: &ClaimVersion,
    ) -> Result<Result<(&'i Code<'i>, Vec<CodeLocation>), Doubt>> {
        let claim = &version.claim;
        let sources = self.sources_of(claim);
        let source = sources[0];
        let is_whole =
            version.freshness != Freshness::Unknown && sources.iter().all(|other| *other == source);
        let Some(code) = self.code_of(source).filter(|_| is_whole) else {
            return Ok(Err(Doubt::about(Cause::Unknown, "", "its code is not in this clone")));
        };
        let mut places = Vec::new();
        for (anchor, placement) in claim.anchors.iter().zip(&version.placements) {
            let is_lines = matches!(anchor.target(), Target::Lines { .. });
            match suggest_location(code, anchor, placement)?
                .or(placement.current.clone().filter(|_| !is_lines))
            {
                Some(place) => places.push(CodeLocation {
                    symbol: place.symbol.or(placement.current.as_ref().and_then(|own| own.symbol.clone())),
                    ..place
                }),
                None => return Ok(Err(Doubt::about(Cause::Gone, &anchor.path, "its code is gone"))),
            }
        }
        Ok(Ok((code, places)))
    }

    fn assess_claim(&self, version: &ClaimVersion) -> Result<VerdictDetails> {
        let claim = &version.claim;
        if claim.origin == Origin::Mined {
            let is_gone = version.freshness != Freshness::Fresh;
            return Ok(VerdictDetails::of_doubts(
                is_gone.then(|| Doubt::about(Cause::Gone, "", "it is no longer mined from the code")),
            ));
        }
        let unmatched_paths = self.unmatched_paths(claim)?;
        let assessment = match &claim.assertion {
            Some(assertion) => VerdictDetails::of_outcome(self.outcome(version, assertion)?),
            None if claim.anchors.is_empty() && unmatched_paths.len() == claim.paths.len() => {
                VerdictDetails::of_doubts(unmatched_paths.iter().map(|glob| Doubt::unmatched(glob)))
            }
            None => self.assess_anchors(version)?,
        };
        Ok(VerdictDetails { unmatched_paths, ..assessment })
    }

    fn assess_anchors(&self, version: &ClaimVersion) -> Result<VerdictDetails> {
        let (claim, placements) = (&version.claim, &version.placements);
        let wording = ClaimTerms::new(&claim.text, claim.quote.as_deref());
        let own = self.assess_words(&wording, &claim.anchors, placements)?;
        // It may have been reconfirmed because a constant changed, and this branch may still have the constant as it was.
        let hashes = |claim: &Claim| Vec::from_iter(claim.anchors.iter().map(|anchor| anchor.sha256.clone()));
        let is_twin = |earlier: &Claim| (&earlier.text, hashes(earlier)) == (&claim.text, hashes(claim));
        if own.doubts_any_anchor() {
            for earlier in self.ancestors(claim).take_while(is_twin) {
                let other = self.assess_words(&wording, &earlier.anchors, placements)?;
                if !other.verdict.is_doubtful() {
                    return Ok(other);
                }
            }
        }
        Ok(own)
    }

    fn unmatched_paths(&self, claim: &Claim) -> Result<Vec<String>> {
        let Some(code) = Some(claim)
            .filter(|claim| !claim.paths.is_empty())
            .and_then(|claim| self.code_of(self.source_of_paths(claim)))
        else {
            return Ok(Vec::new());
        };
        let view = code.graph()?.view;
        Ok(claim.paths.iter().filter(|glob| view.files_matching(glob).next().is_none()).cloned().collect())
    }
}
