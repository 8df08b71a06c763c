//! `claim list` and `claim show`. Their output is meant for people, and can include withheld claims.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::PagingArguments;
use super::anchor_evidence::{self, AnchorEvidence};
use super::claim_edits::{kind_parser, no_file_warning};
use super::pinned_repo::OpenIndexes;
use super::request::one_of;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::codec::is_default;
use crate::context::{broken_warning, unavailable_warning};
use crate::git::PathFilter;
use crate::knowledge::format::Origin;
use crate::knowledge::policy::OwnerGroups;
use crate::knowledge::related_claims::RelatedClaim;
use crate::knowledge::{
    BrokenFile, CheckedReview, ClaimRecord, ClaimState, GateResult, Knowledge, Status, Verdict,
    ViolationRecord, mined,
};
use crate::message::error::{Error, Result};
use crate::message::warning::{Code, Warning};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, IntoStaticStr, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ClaimFilter {
    Current,
    All,
    Usable,
    ReviewRequired,
    Proposed,
    Stale,
    Unanchored,
    Retired,
    Superseded,
    Likely,
    Recheck,
    Violated,
}

/// Narrows a list of claims.
pub(super) struct Selection<'a> {
    /// `None` means all but the mined ones.
    pub origin: Option<Origin>,
    pub kind: Option<&'a str>,
    pub paths: &'a [String],
}

/// List claims, including those withheld from agents
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx claim list --filter stale src/pay")]
pub struct List {
    /// Only claims about these files, directories or globs
    #[arg(value_name = "PATH")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// Which claims to list. usable: those that agents get to rely on. current: all but superseded ones [default: all,
    /// or current in Markdown]
    #[arg(long, value_parser = one_of(ClaimFilter::VARIANTS, ClaimFilter::name))]
    #[serde(default, skip_serializing_if = "is_default")]
    pub filter: Option<ClaimFilter>,
    /// Only claims of this origin [default: all but mined]
    #[arg(long, value_parser = one_of(Origin::VARIANTS, Origin::name))]
    pub origin: Option<Origin>,
    /// Only claims of this kind
    #[arg(long, value_parser = kind_parser())]
    pub kind: Option<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<100>,
}

/// The only claim list that a service returns, whatever the filter says. Any other list can show withheld claims.
#[derive(Clone, Serialize, Deserialize)]
pub struct ListUsable(pub List);

/// Show a claim with its code and its reviews
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx claim show 3f9a")]
pub struct Show {
    /// A claim's id, or a prefix of it
    pub id: String,
}

#[derive(Serialize)]
pub struct Claims {
    pub claims: Vec<ClaimRecord>,
    /// How many earlier versions the filter `current` has omitted.
    pub superseded: usize,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct ClaimDetails {
    pub claim: ClaimRecord,
    /// One for each anchor.
    pub evidence: Vec<AnchorEvidence>,
    pub reviews: Vec<CheckedReview>,
    pub broken_reviews: Vec<BrokenFile>,
    /// Under `code_owners`: for each of its files, the owners of whom one has to approve.
    #[serde(skip_serializing_if = "OwnerGroups::is_empty")]
    pub owners: OwnerGroups,
    /// The text of the version that it supersedes, if that differs.
    pub previous_text: Option<String>,
    /// How the code has changed since that version, for each of its stale anchors.
    pub previous_diffs: Vec<String>,
    /// The lines that are known exceptions to its assertion.
    pub known_exceptions: Vec<ViolationRecord>,
    pub related: Vec<RelatedClaim>,
}

impl ClaimFilter {
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn accepts(self, knowledge: &Knowledge<'_>, state: &ClaimState) -> Result<bool> {
        let has = |verdict| Ok(state.is_current() && knowledge.compute_verdict(state)?.verdict == verdict);
        Ok(match self {
            Self::Current => !is_replaced(state),
            Self::All => true,
            Self::Usable => knowledge.allow_claim(state)?.is_some_and(|claim| claim.usable),
            Self::ReviewRequired => state.gate_result() == GateResult::AwaitsReview,
            Self::Proposed => state.status() == Status::Proposed,
            Self::Stale => state.is_latest_stale_version(),
            Self::Unanchored => state.claim.anchors.is_empty() && state.is_live(),
            Self::Retired => state.status() == Status::Retired,
            Self::Superseded => is_replaced(state),
            Self::Likely => return has(Verdict::Likely),
            Self::Recheck => return has(Verdict::Recheck),
            Self::Violated => return has(Verdict::Violated),
        })
    }
}

/// A stale claim is superseded only at commits that have its successor's code. In a list, any successor is enough.
pub(super) fn is_replaced(state: &ClaimState) -> bool {
    state.replacement().is_some()
        || (state.freshness.is_stale()
            && state.stale_successors().any(|successor| !successor.is_rejected_or_retired()))
}

impl Selection<'_> {
    /// Warns about an unmatched path if the list is empty, since a mistyped command or an id is parsed as a path too.
    pub(super) fn stray_path(&self, repo: &PinnedRepo<'_>, page: &PageInfo) -> Result<Option<Warning>> {
        if page.total > 0 {
            return Ok(None);
        }
        let advice = " Commands that take an id are `git ctx claim show` and `git ctx review approve`.";
        let is_word =
            self.paths.iter().any(|path| path.chars().all(|character| character.is_ascii_alphanumeric()));
        let files = if self.paths.is_empty() { Vec::new() } else { repo.snapshot.reader().files("")? };
        let is_idle = |glob: &&String| {
            PathFilter::new(&[(*glob).clone()])
                .is_ok_and(|filter| files.iter().all(|file| !filter.accepts(&file.path)))
        };
        let warning = self.paths.iter().find(is_idle).map(|glob| no_file_warning(glob));
        Ok(warning.map(
            |warning| if is_word { Code::NoMatch.with_message(warning.message + advice) } else { warning },
        ))
    }

    /// In the order of their code.
    pub(super) fn states(
        &self,
        OpenIndexes { code, knowledge, .. }: &OpenIndexes<'_>,
    ) -> Result<Vec<ClaimState>> {
        let filter = PathFilter::new(self.paths)?;
        let mut states = if self.origin == Some(Origin::Mined) {
            let graph = code.graph()?;
            let files = graph.view.files().filter(|&file| filter.accepts(graph.view.path(file)));
            let claims = files.flat_map(|file| mined::claims_in(code, graph, file));
            claims.map(|claim| knowledge.claim_state(claim)).collect::<Result<_>>()?
        } else if filter.is_empty() {
            knowledge.all_claim_states()?
        } else {
            knowledge.states(knowledge.claims_near(self.paths)?)?
        };
        self.narrow(&mut states).map(|()| states)
    }

    pub(super) fn narrow(&self, states: &mut Vec<ClaimState>) -> Result<()> {
        let is_about = about_paths(self.paths)?;
        states.retain(|state| {
            let claim = &state.claim;
            self.origin.is_none_or(|origin| origin == claim.origin)
                && self.kind.is_none_or(|kind| kind == claim.kind)
                && is_about(&cited_files(state), &claim.paths)
        });
        Ok(())
    }
}

/// Returns a test of whether an item with these cited files and globs is about `patterns`. With no patterns, all are.
pub(super) fn about_paths(patterns: &[String]) -> Result<impl Fn(&[String], &[String]) -> bool> {
    let filter = PathFilter::new(patterns)?;
    Ok(move |files: &[String], globs: &[String]| {
        filter.is_empty()
            || files.iter().chain(globs).any(|path| filter.accepts(path))
            || (!globs.is_empty()
                && PathFilter::new(globs).is_ok_and(|own| patterns.iter().any(|path| own.accepts(path))))
    })
}

/// Where its code was, and where it is now.
pub(super) fn cited_files(state: &ClaimState) -> Vec<String> {
    let current = state.placements.iter().filter_map(|placement| Some(&placement.current.as_ref()?.path));
    state.claim.anchors.iter().map(|anchor| &anchor.path).chain(current).cloned().collect()
}

impl super::Request for List {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl super::Request for ListUsable {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.0.paths.iter_mut().collect()
    }
}

impl Operation for ListUsable {
    type Response = Claims;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Claims>> {
        List { filter: Some(ClaimFilter::Usable), ..self.0.clone() }.run(repo)
    }
}

impl Operation for List {
    type Response = Claims;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Claims>> {
        let paging = self.paging.get();
        let filter = self.filter.unwrap_or(ClaimFilter::All);
        let selection = Selection { origin: self.origin, kind: self.kind.as_deref(), paths: &self.paths };
        repo.with_code_and_knowledge(|opened @ OpenIndexes { knowledge, .. }| {
            let (mut states, mut superseded) = (Vec::new(), 0);
            for state in selection.states(opened)? {
                match filter.accepts(knowledge, &state)? {
                    true => states.push(state),
                    false => superseded += usize::from(filter == ClaimFilter::Current),
                }
            }
            let (states, page) = paging.apply(states);
            let record = |state| match filter {
                ClaimFilter::Usable => {
                    Ok(knowledge.allow_claim(state)?.map(|admitted| ClaimRecord::clone(&admitted)))
                }
                _ => knowledge.record(state).map(Some),
            };
            let stray = selection.stray_path(repo, &page)?;
            let claims: Vec<ClaimRecord> =
                states.iter().map(record).filter_map(Result::transpose).collect::<Result<_>>()?;
            let unavailable = unavailable_warning(claims.iter().flat_map(|claim| &claim.anchors));
            Ok(repo.answer(
                Claims { claims, superseded, page },
                [
                    stray,
                    repo.no_knowledge_warning(),
                    broken_warning(knowledge),
                    unavailable,
                    page.warning("claims"),
                ],
            ))
        })
    }
}

impl super::Request for Show {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for Show {
    type Response = ClaimDetails;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<ClaimDetails>> {
        repo.with_knowledge(|knowledge| {
            if let Some(page) = knowledge.page_named(&self.id)? {
                return Err(Error::failure(format!("`{}` is the page `{page}`, not a claim", self.id))
                    .hint("`git ctx review` shows a page that needs approval, and `git ctx page read` shows other pages"));
            }
            let details = details(knowledge, &knowledge.claim_state_by_id(&self.id)?)?;
            let unavailable = unavailable_warning(&details.claim.anchors);
            Ok(repo.answer(details, [unavailable]))
        })
    }
}

pub(super) fn details(knowledge: &Knowledge<'_>, state: &ClaimState) -> Result<ClaimDetails> {
    let predecessor = state.claim.supersedes.as_ref().and_then(|id| knowledge.catalog.claim_with_id(id));
    let mut previous_diffs = Vec::new();
    for anchor in predecessor.iter().flat_map(|claim| &claim.anchors).filter(|_| !state.freshness.is_stale())
    {
        previous_diffs.extend(anchor_evidence::of(knowledge, anchor, &knowledge.place(anchor)?)?.diff);
    }
    Ok(ClaimDetails {
        previous_diffs,
        owners: knowledge.owners((&state.claim).into())?,
        known_exceptions: knowledge.compute_verdict(state)?.excused.iter().map(Into::into).collect(),
        related: knowledge.similar_to(&state.claim)?,
        claim: knowledge.record(state)?,
        evidence: anchor_evidence::of_all(knowledge, &state.claim.anchors, &state.placements)?,
        reviews: state.reviews.events.clone(),
        broken_reviews: state.reviews.broken.clone(),
        previous_text: predecessor.map(|claim| claim.text).filter(|text| *text != state.claim.text),
    })
}
