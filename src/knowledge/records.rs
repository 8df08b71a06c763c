//! Claims and citations as answers give them: plain values that outlive the index.

use serde::Serialize;
use strum::IntoStaticStr;

use super::format::{Anchor, ClaimId, Origin};
use super::freshness::{Freshness, Place, Placement};
use super::{Knowledge, Standing, Status, Verdict};

/// How far to trust a piece of an answer.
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
    /// For a claim that is withheld, the class that it would have.
    pub trust_class: TrustClass,
    pub usable: bool,
    pub anchors: Vec<Citation>,
    pub paths: Vec<String>,
    pub quote: Option<String>,
    pub quote_found: Option<bool>,
    /// What mined it.
    pub rule: Option<String>,
    #[serde(flatten)]
    pub lineage: Option<Lineage>,
    #[serde(skip)]
    pub verdict: Verdict,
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
pub struct Citation {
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
    pub current: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl TrustClass {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Citation {
    /// What a user would type to cite it as it was recorded.
    pub fn label(&self) -> String {
        match (&self.symbol, self.start_line.zip(self.end_line)) {
            (None, Some((start, end))) => format!("{}:{start}-{end}", self.path),
            (symbol, _) => symbol.as_ref().unwrap_or(&self.path).clone(),
        }
    }

    /// The same for where it is now, as far as that is known.
    pub fn current_label(&self) -> String {
        match &self.current {
            Some(Place { symbol: Some(symbol), .. })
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
    /// For people. An answer for an agent takes what [`Knowledge::admit`] gives.
    pub fn record(&self, standing: &Standing) -> ClaimRecord {
        let (claim, verdict) = (&standing.claim, standing.verdict());
        let anchors = claim.anchors.iter().zip(&standing.placements);
        ClaimRecord {
            id: claim.id.clone(),
            text: claim.text.clone(),
            kind: claim.kind.clone(),
            tier: claim.tier,
            origin: claim.origin,
            status: standing.status(),
            freshness: standing.freshness,
            trust_class: match claim.origin {
                _ if standing.freshness.is_stale() => TrustClass::StaleContext,
                Origin::Mined => TrustClass::CurrentRevisionFact,
                Origin::Agent if !standing.is_approved() => TrustClass::AiSuggestion,
                Origin::Agent | Origin::Human => TrustClass::Memory,
            },
            usable: verdict == Verdict::Usable,
            anchors: anchors.map(|(anchor, placement)| self.citation(anchor, placement.clone())).collect(),
            paths: claim.paths.clone(),
            quote: claim.quote.clone(),
            quote_found: claim.quote_found,
            rule: claim.rule.clone(),
            lineage: Some(Lineage {
                supersedes: claim.supersedes.clone(),
                superseded_by: standing.replacement().map(|heir| heir.claim.id.clone()),
                waiting_successor: standing.waiting_successor().map(|heir| heir.claim.id.clone()),
            }),
            verdict,
        }
    }

    pub fn citation(&self, anchor: &Anchor, placement: Placement) -> Citation {
        Citation {
            source: anchor.source.clone(),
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
            url: self.url_of(anchor),
        }
    }
}
