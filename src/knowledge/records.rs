//! Claims and anchors as they appear in output: plain values that outlive the index.

use serde::Serialize;
use strum::IntoStaticStr;

use super::assertion::Violation;
use super::format::{Anchor, ClaimId, OWN_SOURCE, Origin, Rules};
use super::freshness::{AnchorMatch, CodeLocation, Freshness};
use super::policy::OwnerGroups;
use super::verdict::Doubt;
use super::{CheckedReview, ClaimState, GateResult, Knowledge, Status, Verdict, VerdictDetails};
use crate::codec::is_default;
use crate::message::error::Result;

/// The maximum number of violations in a record, and of reasons for a recheck.
const MAX_LISTED: usize = 100;

/// How far to trust an item of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum TrustClass {
    CurrentRevisionFact,
    Memory,
    HistoricalContext,
    StaleContext,
    AiSuggestion,
}

#[derive(Clone, Serialize)]
pub struct ClaimRecord {
    pub id: ClaimId,
    pub text: String,
    pub kind: String,
    pub tier: u8,
    pub origin: Origin,
    pub status: Status,
    pub freshness: Freshness,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    pub assertion: Option<AssertionRecord>,
    pub violations: Vec<ViolationRecord>,
    /// The total, including those that are not listed.
    #[serde(skip_serializing_if = "is_default")]
    pub violation_count: usize,
    /// For a claim that is withheld, the class that it would have.
    pub trust_class: TrustClass,
    pub usable: bool,
    pub anchors: Vec<AnchorRecord>,
    pub paths: Vec<String>,
    /// The source that the paths are in, unless that is `self`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths_source: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched_paths: Vec<String>,
    pub quote: Option<String>,
    pub quote_found: Option<bool>,
    /// What mined it.
    pub rule: Option<String>,
    /// Whether it is in a file of the code, and not in the ref yet.
    #[serde(skip_serializing_if = "is_default")]
    pub proposal: bool,
    /// The rejection of another claim with the same text, because of which this claim needs approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_rejection: Option<Box<CheckedReview>>,
    /// If only some owners have approved it: for each remaining file, the owners of whom one has to approve.
    #[serde(skip_serializing_if = "OwnerGroups::is_empty")]
    pub missing_owners: OwnerGroups,
    #[serde(flatten)]
    pub lineage: Option<Lineage>,
    #[serde(skip)]
    pub gate_result: GateResult,
    /// Whether `reconfirm` would give it other anchors.
    #[serde(skip)]
    pub can_be_reconfirmed: bool,
    #[serde(skip)]
    pub is_in_own_source: bool,
}

#[derive(Clone, Serialize)]
pub struct AssertionRecord {
    #[serde(flatten)]
    pub rules: Rules,
    pub known_exceptions: usize,
}

#[derive(Clone, Serialize)]
pub struct ViolationRecord {
    pub path: String,
    pub line: u32,
    pub text: String,
    pub reason: String,
}

#[derive(Clone, Serialize)]
pub struct Lineage {
    pub supersedes: Option<ClaimId>,
    pub superseded_by: Option<ClaimId>,
    /// A successor that holds here, and replaces the claim once it is approved.
    pub waiting_successor: Option<ClaimId>,
}

/// An anchor as it was recorded, and what has become of its code.
#[derive(Clone, Serialize)]
pub struct AnchorRecord {
    pub source: String,
    pub commit: String,
    pub dirty: bool,
    pub path: String,
    /// `None` for an imported citation of a whole file, and for an empty file.
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
    pub symbol: Option<String>,
    pub within: Option<String>,
    pub sha256: Option<String>,
    pub freshness: Freshness,
    pub current: Option<CodeLocation>,
    /// The current location of the lines that the claim depends on, if they are outside `current`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub followed_to: Option<CodeLocation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl TrustClass {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl From<&Violation> for ViolationRecord {
    fn from(Violation { path, line, text, reason, .. }: &Violation) -> Self {
        Self { path: path.clone(), line: *line, text: text.clone(), reason: reason.clone() }
    }
}

impl AnchorRecord {
    /// Where a reader finds its code.
    pub fn place(&self) -> Option<&CodeLocation> {
        self.current.as_ref().or(self.followed_to.as_ref())
    }

    /// The file that has its code now, or else the one that had it.
    pub fn current_path(&self) -> &str {
        self.place().map_or(&self.path, |place| &place.path)
    }

    /// What a user would type to cite it as it was recorded.
    pub fn label(&self) -> String {
        match (&self.symbol, self.start_line.zip(self.end_line)) {
            (None, Some((start, end))) => format!("{}:{start}-{end}", self.path),
            (symbol, _) => symbol.as_ref().unwrap_or(&self.path).clone(),
        }
    }

    /// The same for where it is now, as far as that is known.
    pub fn current_label(&self) -> String {
        match self.place() {
            Some(CodeLocation { symbol: Some(symbol), .. })
                if self.symbol.is_some() || self.freshness.is_stale() =>
            {
                symbol.clone()
            }
            Some(place) if self.freshness.is_stale() => place.path.clone(),
            Some(place) => format!("{}:{}-{}", place.path, place.start_line, place.end_line),
            None => self.label(),
        }
    }
}

impl Knowledge<'_> {
    /// For people. Output for agents uses the result of [`Knowledge::admit`].
    pub fn record(&self, state: &ClaimState) -> Result<ClaimRecord> {
        let (claim, gate_result, assessment) =
            (&state.claim, state.gate_result(), self.compute_verdict(state)?);
        // Code that this clone lacks is not evidence against a claim, and a reader without the code needs the claim
        // most.
        let is_only_unseen = state.freshness == Freshness::Unknown;
        let is_in_doubt = assessment.verdict.is_doubtful() && !is_only_unseen;
        Ok(ClaimRecord {
            id: claim.id.clone(),
            text: claim.text.clone(),
            kind: claim.kind.clone(),
            tier: claim.tier,
            origin: claim.origin,
            status: state.status(),
            freshness: state.freshness,
            verdict: assessment.verdict,
            doubts: assessment.doubts.iter().take(MAX_LISTED).cloned().collect(),
            assertion: claim.assertion.as_ref().map(|assertion| AssertionRecord {
                rules: assertion.rules.clone(),
                known_exceptions: assertion.exceptions.len(),
            }),
            violations: assessment.violations.iter().take(MAX_LISTED).map(Into::into).collect(),
            violation_count: assessment.violations.len(),
            unmatched_paths: assessment.unmatched_paths.clone(),
            trust_class: match claim.origin {
                _ if is_in_doubt => TrustClass::StaleContext,
                Origin::Mined => TrustClass::CurrentRevisionFact,
                Origin::Agent if !state.is_approved() => TrustClass::AiSuggestion,
                Origin::Agent | Origin::Human => TrustClass::Memory,
            },
            usable: gate_result == GateResult::Cleared && !is_in_doubt && !state.is_shadowed(),
            anchors: self.citations(&claim.anchors, &state.placements, &assessment),
            paths: claim.paths.clone(),
            paths_source: Some(self.source_of_paths(claim))
                .filter(|source| *source != OWN_SOURCE && !claim.paths.is_empty())
                .map(str::to_owned),
            quote: claim.quote.clone(),
            quote_found: claim.quote_found,
            rule: claim.rule.clone(),
            proposal: self.proposals.has(&claim.id),
            earlier_rejection: state.earlier_rejection.clone().map(Box::new),
            missing_owners: state.reviews.missing_owners.clone(),
            lineage: Some(Lineage {
                supersedes: claim.supersedes.clone(),
                superseded_by: state.replacement().map(|successor| successor.claim.id.clone()),
                waiting_successor: state.waiting_successor().map(|successor| successor.claim.id.clone()),
            }),
            gate_result,
            is_in_own_source: self.sources_of(claim).iter().all(|source| *source == OWN_SOURCE),
            can_be_reconfirmed: state.freshness.is_stale() || assessment.doubts_any_anchor(),
        })
    }

    /// Has only the violations that `base` lacks, if there are any.
    pub fn record_since(&self, state: &ClaimState, base: Option<&Self>) -> Result<ClaimRecord> {
        let record = self.record(state)?;
        let Some(base) = base.filter(|_| record.verdict == Verdict::Violated) else { return Ok(record) };
        let (now, before) =
            (self.compute_verdict(state)?, base.compute_verdict(&*base.claim_state(state.claim.clone())?)?);
        let new = now.violations_since(&before);
        let violations = new.iter().take(MAX_LISTED).map(|&found| found.into()).collect();
        Ok(if new.is_empty() {
            record
        } else {
            ClaimRecord { violations, violation_count: new.len(), ..record }
        })
    }

    pub fn citations(
        &self,
        anchors: &[Anchor],
        placements: &[AnchorMatch],
        assessment: &VerdictDetails,
    ) -> Vec<AnchorRecord> {
        let followed =
            assessment.traces.iter().map(|trace| trace.followed_to.clone()).chain(std::iter::repeat(None));
        let citation = |((anchor, placement), followed_to): ((_, &AnchorMatch), _)| AnchorRecord {
            followed_to,
            ..self.citation(anchor, placement.clone())
        };
        anchors.iter().zip(placements).zip(followed).map(citation).collect()
    }

    pub fn citation(&self, anchor: &Anchor, placement: AnchorMatch) -> AnchorRecord {
        AnchorRecord {
            source: self.source_of(anchor).to_owned(),
            commit: anchor.commit.clone(),
            dirty: anchor.dirty,
            path: anchor.path.clone(),
            start_line: Some(anchor.start_line).filter(|line| *line > 0),
            end_line: Some(anchor.end_line).filter(|line| *line > 0),
            symbol: anchor.symbol.clone(),
            within: anchor.within.clone(),
            sha256: anchor.sha256.clone(),
            freshness: placement.freshness,
            current: placement.current,
            followed_to: None,
            url: self.url_of(anchor),
        }
    }
}
