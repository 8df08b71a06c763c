//! Lists claims and shows one. These answers are for people, and can hold withheld claims.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::exhibit::{self, Exhibit};
use super::{Answer, Page, Paging, Reading};
use crate::context::{broken_warning, unavailable_warning};
use crate::error::Result;
use crate::git::PathFilter;
use crate::knowledge::format::{Origin, Review};
use crate::knowledge::{Broken, ClaimRecord, Knowledge, Standing, Status, Verdict, mined};
use crate::warning::{Code, Warning};

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum ClaimFilter {
    All,
    Usable,
    ReviewRequired,
    Proposed,
    Stale,
    Unanchored,
    Retired,
}

/// Narrows a list of claims.
pub struct Selection<'a> {
    /// `None` means all but the mined ones.
    pub origin: Option<Origin>,
    pub kind: Option<&'a str>,
    pub paths: &'a [String],
}

#[derive(Serialize)]
pub struct Claims {
    pub claims: Vec<ClaimRecord>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Serialize)]
pub struct ClaimDetails {
    pub claim: ClaimRecord,
    /// One for each anchor.
    pub evidence: Vec<Exhibit>,
    pub reviews: Vec<Review>,
    pub broken_reviews: Vec<Broken>,
    /// What it says in the form that it supersedes, if that differs.
    pub previous_text: Option<String>,
    /// How the code has changed since that form, for each of its stale anchors.
    pub previous_diffs: Vec<String>,
}

impl ClaimFilter {
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn accepts(self, standing: &Standing) -> bool {
        match self {
            Self::All => true,
            Self::Usable => standing.verdict() == Verdict::Usable,
            Self::ReviewRequired => standing.verdict() == Verdict::AwaitsReview,
            Self::Proposed => standing.status() == Status::Proposed,
            Self::Stale => standing.is_last_to_mend(),
            Self::Unanchored => standing.claim.anchors.is_empty() && standing.is_live(),
            Self::Retired => standing.status() == Status::Retired,
        }
    }
}

impl Selection<'_> {
    /// For an empty list: a mistyped command or an id is taken for a path too.
    pub(super) fn stray_path(&self, reading: &Reading<'_>, page: &Page) -> Result<Option<Warning>> {
        if page.total > 0 {
            return Ok(None);
        }
        let advice = " Commands that take an id are `git ctx claim show` and `git ctx review approve`.";
        let is_word =
            self.paths.iter().any(|path| path.chars().all(|character| character.is_ascii_alphanumeric()));
        let warning = super::authoring::unmatched(reading, self.paths)?;
        Ok(warning
            .map(|warning| if is_word { Code::NoMatch.says(warning.message + advice) } else { warning }))
    }

    /// In the order of their code.
    pub(super) fn standings(&self, knowledge: &Knowledge<'_>) -> Result<Vec<Standing>> {
        let filter = PathFilter::new(self.paths)?;
        let mut standings = if self.origin == Some(Origin::Mined) {
            let graph = knowledge.code.graph()?;
            let files = graph.view.files().filter(|&file| filter.accepts(graph.view.path(file)));
            let claims = files.flat_map(|file| mined::claims_in(&knowledge.code, graph, file));
            claims.map(|claim| knowledge.standing(claim)).collect::<Result<_>>()?
        } else {
            knowledge.all_standings()?
        };
        standings.retain(|standing| {
            let claim = &standing.claim;
            let current =
                standing.placements.iter().filter_map(|placement| Some(&placement.current.as_ref()?.path));
            let mut paths =
                claim.anchors.iter().map(|anchor| &anchor.path).chain(current).chain(&claim.paths);
            let covers = |own: PathFilter| !own.is_empty() && self.paths.iter().any(|path| own.accepts(path));
            self.origin.is_none_or(|origin| origin == claim.origin)
                && self.kind.is_none_or(|kind| kind == claim.kind)
                && (filter.is_empty()
                    || paths.any(|path| filter.accepts(path))
                    || PathFilter::new(&claim.paths).is_ok_and(covers))
        });
        Ok(standings)
    }
}

pub fn list(
    reading: &Reading<'_>,
    filter: ClaimFilter,
    selection: &Selection<'_>,
    paging: Paging,
) -> Result<Answer<Claims>> {
    reading.with_knowledge(|knowledge| {
        let (standings, page) = paging
            .apply(selection.standings(knowledge)?.into_iter().filter(|standing| filter.accepts(standing)));
        let record = |standing| match filter {
            ClaimFilter::Usable => knowledge.admit(standing).map(|admitted| ClaimRecord::clone(&admitted)),
            _ => Some(knowledge.record(standing)),
        };
        let stray = selection.stray_path(reading, &page)?;
        let claims: Vec<ClaimRecord> = standings.iter().filter_map(record).collect();
        let unavailable = unavailable_warning(claims.iter().flat_map(|claim| &claim.anchors));
        Ok(reading.answer(
            Claims { claims, page },
            [stray, broken_warning(knowledge), unavailable, page.warning("claims")],
        ))
    })
}

pub fn show(reading: &Reading<'_>, id: &str) -> Result<Answer<ClaimDetails>> {
    reading.with_knowledge(|knowledge| {
        let details = details(knowledge, &knowledge.standing_of(id)?)?;
        let unavailable = unavailable_warning(&details.claim.anchors);
        Ok(reading.answer(details, [unavailable]))
    })
}

pub(super) fn details(knowledge: &Knowledge<'_>, standing: &Standing) -> Result<ClaimDetails> {
    let anchors = standing.claim.anchors.iter().zip(&standing.placements);
    let predecessor = standing.claim.supersedes.as_ref().and_then(|id| knowledge.catalog.claim_with_id(id));
    let mut previous_diffs = Vec::new();
    for anchor in
        predecessor.iter().flat_map(|claim| &claim.anchors).filter(|_| !standing.freshness.is_stale())
    {
        previous_diffs.extend(exhibit::of(knowledge, anchor, &knowledge.place(anchor)?)?.diff);
    }
    Ok(ClaimDetails {
        previous_diffs,
        claim: knowledge.record(standing),
        evidence: anchors
            .map(|(anchor, placement)| exhibit::of(knowledge, anchor, placement))
            .collect::<Result<_>>()?,
        reviews: standing.reviews.events.clone(),
        broken_reviews: standing.reviews.broken.clone(),
        previous_text: predecessor.map(|claim| claim.text).filter(|text| *text != standing.claim.text),
    })
}
