//! Stale or doubtful claims and sections, as `check`, the pre-push hook and `source update` report them.

use serde::Serialize;

use super::PinnedRepo;
use super::pinned_repo::OpenIndexes;
use crate::git::Snapshot;
use crate::knowledge::findings::{CitingSection, Records};
use crate::knowledge::format::ClaimId;
use crate::knowledge::freshness::Freshness;
use crate::knowledge::proposals::Proposals;
use crate::knowledge::verdict::Doubt;
use crate::knowledge::{
    AnchorRecord, BrokenFile, CheckedReview, ClaimRecord, ClaimState, Knowledge, Verdict,
};
use crate::message::error::Result;

#[derive(Serialize)]
pub struct SectionFinding {
    pub page: String,
    pub section: String,
    pub freshness: Freshness,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    pub references: Vec<AnchorRecord>,
}

/// A claim that had been approved, with the decision that retired or rejected it.
#[derive(Serialize)]
pub struct RetiredClaim {
    #[serde(flatten)]
    pub claim: ClaimRecord,
    pub review: CheckedReview,
}

impl RetiredClaim {
    pub(super) fn since<'i>(
        knowledge: &Knowledge<'i>,
        base: &Knowledge<'i>,
        touched: &[ClaimState],
    ) -> Result<Vec<Self>> {
        let mut retired = Vec::new();
        for state in knowledge.withdrawn_since(base, touched)? {
            let claim = knowledge.record(&state)?;
            retired.extend(state.reviews.withdrawal().map(|review| Self { claim, review: review.clone() }));
        }
        Ok(retired)
    }
}

/// The proposals that the knowledge ref lacks, and the broken ones, except those that the base of `branch` has too.
pub(super) fn proposals_since(
    opened: &OpenIndexes<'_>,
    branch: Option<&Branch>,
) -> Result<(Vec<ClaimState>, Vec<BrokenFile>)> {
    let knowledge = &opened.knowledge;
    let Proposals { claims, broken } = &*knowledge.proposals;
    let is_settled = |id: &ClaimId| {
        !knowledge.proposals.has(id) && broken.iter().all(|file| !file.path.contains(id.as_str()))
    };
    let earlier = branch.map(|branch| Proposals::read(&branch.base.reader(), is_settled));
    let earlier = earlier.transpose()?.unwrap_or_default();
    let claims = claims.iter().filter(|claim| !earlier.has(&claim.id));
    let broken = broken.iter().filter(|broken| !earlier.broken.contains(broken));
    Ok((knowledge.states(claims.cloned().collect())?, broken.cloned().collect()))
}

impl SectionFinding {
    pub(super) fn of(knowledge: &Knowledge<'_>, section: CitingSection) -> Result<Self> {
        let (freshness, assessment) = (section.freshness(), knowledge.assess_section(&section)?);
        Ok(Self {
            references: knowledge.citations(
                &section.entry.citations.anchors,
                &section.placements,
                &assessment,
            ),
            page: section.entry.page,
            section: section.entry.section,
            freshness,
            verdict: assessment.verdict,
            doubts: assessment.doubts,
        })
    }

    pub(super) fn of_all(
        knowledge: &Knowledge<'_>,
        sections: impl IntoIterator<Item = CitingSection>,
    ) -> Result<Vec<Self>> {
        sections.into_iter().map(|section| Self::of(knowledge, section)).collect()
    }
}

impl PinnedRepo<'_> {
    /// The merge base with `base`, and every path changed since, including files that were added and then removed.
    pub(super) fn branch_since(&self, base: Option<&str>) -> Result<Option<Branch>> {
        let Some(base) = base.map(|base| self.fork_point(base)).transpose()? else { return Ok(None) };
        let mut paths = self.code.repository.paths_changed_between(base.commit, self.code.commit)?;
        paths.extend(self.code.reader().change_since(base.tree)?.into_keys());
        Ok(Some(Branch { base, paths: paths.into_iter().collect() }))
    }
}

pub(super) struct Branch {
    pub base: Snapshot,
    paths: Vec<String>,
}

impl<'i> OpenIndexes<'i> {
    /// All claims and sections; or those that `branch` may affect, along with the knowledge evaluated at its base.
    pub fn records_of(&self, branch: Option<&Branch>) -> Result<(Records, Option<Knowledge<'i>>)> {
        let Some(branch) = branch else { return Ok((self.knowledge.all_records()?, None)) };
        let (at_base, paths) =
            (self.knowledge_at(&branch.base), Vec::from_iter(branch.paths.iter().map(String::as_str)));
        Ok((self.knowledge.touched_by(&at_base, &paths)?, Some(at_base)))
    }
}
