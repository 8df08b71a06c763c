//! `check`: reports doubtful and stale knowledge, broken records and conflicts, for a person or for CI.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::PagingArguments;
use super::findings::{RetiredClaim, SectionFinding, proposals_since};
use super::pinned_repo::OpenIndexes;
use super::policy_warnings::{ignored_rejection_warning, policy_change_warning, waiting_pages_warning};
use super::registration_guard;
use super::request::one_of;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, Paging, PinnedRepo};
use crate::context::unavailable_warning;
use crate::knowledge::findings::{CitingSection, Conflict, Records};
use crate::knowledge::format::{OWN_SOURCE, REVIEWED_TIER};
use crate::knowledge::freshness::Freshness;
use crate::knowledge::{AnchorRecord, BrokenFile, ClaimRecord, ClaimState, Knowledge, Verdict};
use crate::message::error::Result;
use crate::message::quote;
use crate::message::warning::{Code, Warning};

#[derive(
    Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FailOn {
    #[default]
    Any,
    Recheck,
    Tier4,
    None,
}

/// List doubtful or stale claims and sections, broken records, and conflicts
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx check --base origin/main --fail-on recheck --format github")]
pub struct Request {
    /// Report only findings that are new since the merge base with REV, and list the claims added since then
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// Which findings cause exit code 1. any: stale claims and sections, broken records and conflicts. recheck: claims
    /// and sections that need a recheck, and broken records. tier4: stale tier 4 claims. These three also fail on a
    /// violated assertion. none: no finding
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
    /// The number of findings: what is stale or violated, broken records and conflicts.
    pub total: usize,
    pub failed: bool,
    #[serde(skip)]
    pub fail_on: FailOn,
    /// How many findings make it fail.
    #[serde(skip)]
    pub failures: usize,
    /// How many of the failures are stale but not doubtful.
    #[serde(skip)]
    pub likely_failures: usize,
    pub verdicts: Verdicts,
    /// Violated ones first. Most are stale too.
    pub claims_to_recheck: Vec<ClaimRecord>,
    pub sections_to_recheck: Vec<SectionFinding>,
    pub stale_claims: Vec<ClaimRecord>,
    pub stale_sections: Vec<SectionFinding>,
    pub broken: Vec<BrokenFile>,
    pub conflicts: Vec<Conflict>,
    /// These belong to another branch, and are not findings.
    pub pending_claims: Vec<ClaimRecord>,
    pub pending_sections: Vec<SectionFinding>,
    /// These hold at the commit being read, but not at the base.
    pub new_claims: Vec<ClaimRecord>,
    /// The claims in `.ctx/proposals` that the knowledge ref lacks. With a base, only those added since.
    pub proposals: Vec<ClaimRecord>,
    /// With a base: approved claims that were retired or rejected since, or that would be findings otherwise.
    pub retired_claims: Vec<RetiredClaim>,
}

/// How many of the findings have each verdict. One that `holds` is stale, and its assertion passes.
#[derive(Default, Serialize)]
pub struct Verdicts {
    pub violated: usize,
    pub recheck: usize,
    pub likely: usize,
    pub holds: usize,
}

impl FailOn {
    /// Whether a claim or a section that is a finding fails the check. A section has no tier.
    pub fn covers(self, verdict: Verdict, freshness: Freshness, tier: Option<u8>) -> bool {
        match self {
            Self::None => false,
            _ if verdict == Verdict::Violated => true,
            Self::Recheck => verdict.is_doubtful(),
            Self::Any => freshness.is_stale(),
            Self::Tier4 => freshness.is_stale() && tier >= Some(REVIEWED_TIER),
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for Request {
    type Response = Report;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Report>> {
        let (branch, fail_on) = (repo.branch_since(self.base.as_deref())?, self.fail_on);
        // Use the base's policy, so that a change cannot loosen its own review gate, or break it for later changes.
        let gated = self.base.as_ref().map(|base| repo.under_policy_of(base)).transpose()?;
        let change = gated.as_ref().zip(branch.as_ref()).filter(|_| repo.pins.source == OWN_SOURCE);
        let change = change
            .map(|(gated, branch)| policy_change_warning(repo, gated, &branch.base))
            .transpose()?
            .flatten();
        let repo = gated.as_ref().unwrap_or(repo);
        repo.with_code_and_knowledge(|opened @ OpenIndexes { knowledge, .. }| {
            let (mut all, at_base) = opened.records_of(branch.as_ref())?;
            knowledge.keep_own(&mut all);
            let at_base = at_base.as_ref();
            let claims = knowledge.claim_findings(&all.claims, at_base)?;
            let sections = knowledge.section_findings(&all.sections, at_base)?;
            let mut new_claims = Vec::new();
            for (state, base) in
                at_base.iter().flat_map(|base| all.claims.iter().map(move |state| (state, base)))
            {
                new_claims.extend(knowledge.is_new_since(state, base)?.then(|| state.clone()));
            }
            new_claims.retain(|state| !knowledge.proposals.has(&state.claim.id));
            let (proposals, broken_proposals) = proposals_since(opened, branch.as_ref())?;
            let retired =
                at_base.map(|base| RetiredClaim::since(knowledge, base, &all.claims)).transpose()?;
            // A code change cannot break records in the knowledge ref, so they must not fail its check.
            let (broken, conflicts) = match at_base {
                Some(_) => (broken_proposals, Vec::new()),
                None => (knowledge.broken()?, knowledge.conflicts()),
            };

            let mut tally =
                Tally { fail_on, verdicts: Verdicts::default(), total: 0, failures: 0, likely_failures: 0 };
            for state in claims.each_once() {
                tally.add(knowledge.compute_verdict(state)?.verdict, state.freshness, Some(state.claim.tier));
            }
            for section in sections.each_once() {
                tally.add(knowledge.assess_section(section)?.verdict, section.freshness(), None);
            }
            let failures = tally.failures
                + match fail_on {
                    FailOn::Any => broken.len() + conflicts.len(),
                    FailOn::Recheck => broken.len(),
                    FailOn::Tier4 | FailOn::None => 0,
                };

            let mut pages = Pages { paging: self.paging.get(), pages: Vec::new() };
            let records = |states: Vec<ClaimState>| {
                states.iter().map(|state| knowledge.record_since(state, at_base)).collect::<Result<Vec<_>>>()
            };
            let findings = |sections| SectionFinding::of_all(knowledge, sections);
            let report = Report {
                base: branch.as_ref().map(|branch| branch.base.commit.to_string()),
                total: tally.total + broken.len() + conflicts.len(),
                failed: failures > 0,
                fail_on,
                failures,
                likely_failures: tally.likely_failures,
                verdicts: tally.verdicts,
                claims_to_recheck: records(pages.of(claims.alarms, "claims to recheck"))?,
                sections_to_recheck: findings(pages.of(sections.alarms, "sections to recheck"))?,
                stale_claims: records(pages.of(claims.stale, "stale claims"))?,
                stale_sections: findings(pages.of(sections.stale, "stale sections"))?,
                broken: pages.of(broken, "broken records"),
                conflicts: pages.of(conflicts, "conflicts"),
                pending_claims: records(pages.of(claims.pending, "pending claims"))?,
                pending_sections: findings(pages.of(sections.pending, "pending sections"))?,
                new_claims: records(pages.of(new_claims, "new claims"))?,
                proposals: records(pages.of(proposals, "proposals"))?,
                retired_claims: pages.of(retired.unwrap_or_default(), "retired claims"),
            };
            let warnings = warnings(repo, opened, &all, at_base.is_some())?;
            Ok(repo.answer(
                report,
                warnings.into_iter().chain([change.clone(), PageInfo::joint_warning(&pages.pages)]),
            ))
        })
    }
}

struct Tally {
    fail_on: FailOn,
    verdicts: Verdicts,
    total: usize,
    failures: usize,
    likely_failures: usize,
}

impl Tally {
    fn add(&mut self, verdict: Verdict, freshness: Freshness, tier: Option<u8>) {
        let Verdicts { violated, recheck, likely, holds } = &mut self.verdicts;
        *match verdict {
            Verdict::Violated => violated,
            Verdict::Recheck => recheck,
            Verdict::Likely => likely,
            Verdict::Holds => holds,
        } += 1;
        self.total += usize::from(FailOn::Any.covers(verdict, freshness, tier));
        let fails = self.fail_on.covers(verdict, freshness, tier);
        self.failures += usize::from(fails);
        self.likely_failures += usize::from(fails && !verdict.is_doubtful());
    }
}

struct Pages {
    paging: Paging,
    pages: Vec<(PageInfo, &'static str)>,
}

impl Pages {
    fn of<T>(&mut self, items: Vec<T>, name: &'static str) -> Vec<T> {
        let (items, page) = self.paging.apply(items);
        self.pages.push((page, name));
        items
    }
}

fn warnings(
    repo: &PinnedRepo<'_>,
    opened: &OpenIndexes<'_>,
    all: &Records,
    has_base: bool,
) -> Result<[Option<Warning>; 8]> {
    let OpenIndexes { code, knowledge, .. } = opened;
    let cited_paths = knowledge.cited_paths();
    let is_empty =
        all.claims.is_empty() && all.sections.is_empty() && (!has_base || knowledge.catalog.is_empty());
    let nothing = is_empty.then(|| {
        Code::NoKnowledge.with_message(
            "There are no claims or anchors to check. `git ctx sync --pull` fetches the team's.",
        )
    });
    let elsewhere = has_base.then(|| knowledge.catalog.unreadable().len() + knowledge.conflicts().len());
    let elsewhere = elsewhere.filter(|&found| found > 0).map(|found| {
        Code::BrokenRecord.with_message(format!(
            "Broken records and conflicts: {found}. `git ctx check` without `--base` lists them."
        ))
    });

    let mut unmatched = Vec::new();
    for state in all.claims.iter().filter(|state| state.is_current() && !state.claim.paths.is_empty()) {
        let assessment = knowledge.compute_verdict(state)?;
        let globs = assessment.unmatched_paths.iter().filter(|_| !assessment.verdict.is_doubtful());
        unmatched
            .extend(globs.map(|glob| format!("{} of claim {}", quote::code(glob), state.claim.id.short())));
    }
    let more = Some(unmatched.len().saturating_sub(1))
        .filter(|&more| more > 0)
        .map(|more| format!(", or {more} more"));
    let unmatched = unmatched.first().map(|first| {
        Code::NoMatch.with_message(format!("No file matches {first}{}.", more.unwrap_or_default()))
    });

    let moved = all
        .claims
        .iter()
        .flat_map(|state| &state.placements)
        .filter_map(|placement| Some(&placement.current.as_ref()?.path));
    let edits = repo.edits_warning(code.graph()?, cited_paths.iter().chain(moved).map(String::as_str));
    let unavailable = unavailable_warning(&unknown_citations(knowledge, &all.claims, &all.sections));
    Ok([
        nothing,
        elsewhere,
        unmatched,
        unavailable,
        edits,
        waiting_pages_warning(knowledge)?,
        ignored_rejection_warning(knowledge)?,
        (repo.pins.source == OWN_SOURCE)
            .then(|| registration_guard::unchecked_warning(knowledge))
            .transpose()?
            .flatten(),
    ])
}

fn unknown_citations(
    knowledge: &Knowledge<'_>,
    claims: &[ClaimState],
    sections: &[CitingSection],
) -> Vec<AnchorRecord> {
    let live = claims.iter().filter(|state| state.is_live());
    let of_claims = live.flat_map(|state| state.claim.anchors.iter().zip(&state.placements));
    let of_sections =
        sections.iter().flat_map(|section| section.entry.citations.anchors.iter().zip(&section.placements));
    let unknown =
        of_claims.chain(of_sections).filter(|(_, placement)| placement.freshness == Freshness::Unknown);
    unknown.map(|(anchor, placement)| knowledge.citation(anchor, placement.clone())).collect()
}
