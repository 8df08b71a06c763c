//! Reports what needs mending, for a person, a hook or CI.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::PagingArguments;
use super::reading::Opened;
use super::request::one_of;
use super::request::{Access, Operation};
use super::{Answer, Page, Paging, Reading};
use crate::context::unavailable_warning;
use crate::knowledge::audit::{CitingSection, Conflict};
use crate::knowledge::format::REVIEWED_TIER;
use crate::knowledge::freshness::Freshness;
use crate::knowledge::{Broken, Citation, ClaimRecord, Knowledge, Standing};
use crate::message::error::Result;
use crate::message::warning::Code;

#[derive(
    Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FailOn {
    #[default]
    Any,
    Tier4,
    None,
}

/// List stale claims and sections, broken records and conflicts
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx check --base origin/main --format github")]
pub struct Request {
    /// Only what went stale since the merge base with REV; also list the claims that are new since
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Which findings end in exit code 1; tier4 means stale claims of that tier
    #[arg(long, default_value = "any", value_parser = one_of(FailOn::VARIANTS, FailOn::name))]
    #[serde(default)]
    pub fail_on: FailOn,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<200, 20>,
}

/// Each list is paged on its own.
#[derive(Serialize)]
pub struct Report {
    /// The merge base that was compared with.
    pub base: Option<String>,
    /// The number of findings: stale claims and sections, broken records and conflicts.
    pub total: usize,
    pub failed: bool,
    #[serde(skip)]
    pub fail_on: FailOn,
    pub stale_claims: Vec<ClaimRecord>,
    pub stale_sections: Vec<SectionFinding>,
    pub broken: Vec<Broken>,
    pub conflicts: Vec<Conflict>,
    /// These belong to another branch, and are no findings.
    pub pending_claims: Vec<ClaimRecord>,
    pub pending_sections: Vec<SectionFinding>,
    /// These hold here, and not at the base.
    pub new_claims: Vec<ClaimRecord>,
}

#[derive(Serialize)]
pub struct SectionFinding {
    pub page: String,
    pub section: String,
    pub freshness: Freshness,
    pub references: Vec<Citation>,
}

impl FailOn {
    /// Whether a stale claim of this tier fails the check.
    pub fn covers(self, tier: u8) -> bool {
        self == Self::Any || (self == Self::Tier4 && tier >= REVIEWED_TIER)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl super::Request for Request {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }
}

impl Operation for Request {
    type Response = Report;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Report>> {
        let paging = self.paging.get();
        let fail_on = self.fail_on;
        let base = self.base.as_deref().map(|base| reading.fork_point(base)).transpose()?;
        reading.with_both(|opened @ Opened { code, knowledge, .. }| {
            let at_base = base.as_ref().map(|base| opened.knowledge_at(base));
            let (all, all_sections) = (knowledge.all_standings()?, knowledge.all_sections()?);
            let nothing = (all.is_empty() && all_sections.is_empty()).then(|| {
                Code::NoKnowledge
                    .says("There is no claim or citation to check. `git ctx sync --pull` gets the team's.")
            });
            let unavailable = unavailable_warning(&unknown_citations(knowledge, &all, &all_sections));
            let places = all
                .iter()
                .filter(|standing| standing.is_live())
                .flat_map(|standing| standing.claim.anchors.iter().zip(&standing.placements));
            let cited = places
                .filter(|(anchor, _)| anchor.source == reading.pins.source)
                .filter_map(|(_, placement)| placement.current.as_ref());
            let cited =
                cited.filter_map(|place| Some((place.path.as_str(), code.blob_at(&place.path).ok()??)));
            let edits = reading.worktree_warning(cited);
            let claims = knowledge.stale_claims(&all, at_base.as_ref())?;
            let sections = knowledge.stale_sections(all_sections, at_base.as_ref())?;
            let (mut broken, mut conflicts, mut new_claims) =
                (knowledge.broken()?, knowledge.conflicts(), Vec::new());
            let mut elsewhere = None;
            if let Some(at_base) = &at_base {
                for standing in &all {
                    new_claims.extend(knowledge.is_new_since(standing, at_base)?.then(|| standing.clone()));
                }
                // No change to the code causes these, so they must not fail one.
                elsewhere = Some(broken.drain(..).count() + conflicts.drain(..).count())
                    .filter(|&found| found > 0)
                    .map(|found| {
                        Code::BrokenRecord.says(format!(
                        "Broken records and conflicts: {found}. `git ctx check` without `--base` lists them."
                    ))
                    });
            }

            let total = claims.stale.len() + sections.stale.len() + broken.len() + conflicts.len();
            let failed = (fail_on == FailOn::Any && total > 0)
                || claims.stale.iter().any(|standing| fail_on.covers(standing.claim.tier));
            let mut pages = Vec::new();
            let record = |standing| knowledge.record(&standing);
            let report = Report {
                base: base.as_ref().map(|base| base.commit.to_string()),
                total,
                failed,
                fail_on,
                stale_claims: paged(claims.stale, "stale claims", paging, &mut pages).map(record).collect(),
                stale_sections: paged(sections.stale, "stale sections", paging, &mut pages)
                    .map(|section| finding(knowledge, section))
                    .collect(),
                broken: paged(broken, "broken records", paging, &mut pages).collect(),
                conflicts: paged(conflicts, "conflicts", paging, &mut pages).collect(),
                pending_claims: paged(claims.pending, "pending claims", paging, &mut pages)
                    .map(record)
                    .collect(),
                pending_sections: paged(sections.pending, "pending sections", paging, &mut pages)
                    .map(|section| finding(knowledge, section))
                    .collect(),
                new_claims: paged(new_claims, "new claims", paging, &mut pages).map(record).collect(),
            };
            Ok(reading.answer(report, [nothing, elsewhere, unavailable, edits, Page::joint_warning(&pages)]))
        })
    }
}

fn paged<T>(
    items: Vec<T>,
    name: &'static str,
    paging: Paging,
    pages: &mut Vec<(Page, &'static str)>,
) -> std::vec::IntoIter<T> {
    let (items, page) = paging.apply(items);
    pages.push((page, name));
    items.into_iter()
}

pub(super) fn finding(knowledge: &Knowledge<'_>, section: CitingSection) -> SectionFinding {
    let freshness = section.freshness();
    let anchors = section.entry.citations.anchors.iter().zip(section.placements);
    let references = anchors.map(|(anchor, placement)| knowledge.citation(anchor, placement)).collect();
    SectionFinding { page: section.entry.page, section: section.entry.section, freshness, references }
}

fn unknown_citations(
    knowledge: &Knowledge<'_>,
    claims: &[Standing],
    sections: &[CitingSection],
) -> Vec<Citation> {
    let live = claims.iter().filter(|standing| standing.is_live());
    let of_claims = live.flat_map(|standing| standing.claim.anchors.iter().zip(&standing.placements));
    let of_sections =
        sections.iter().flat_map(|section| section.entry.citations.anchors.iter().zip(&section.placements));
    let unknown =
        of_claims.chain(of_sections).filter(|(_, placement)| placement.freshness == Freshness::Unknown);
    unknown.map(|(anchor, placement)| knowledge.citation(anchor, placement.clone())).collect()
}
