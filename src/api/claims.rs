//! `claim list` and `claim show`. Their output is meant for people, and can include withheld claims.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::PagingArguments;
use super::authoring::{kind_parser, no_file_warning};
use super::exhibit::{self, Exhibit};
use super::reading::Opened;
use super::request::one_of;
use super::request::{Access, Operation};
use super::{Answer, Page, Reading};
use crate::codec::is_default;
use crate::context::{broken_warning, unavailable_warning};
use crate::git::PathFilter;
use crate::knowledge::format::Origin;
use crate::knowledge::policy::OwnerGroups;
use crate::knowledge::similar::Similar;
use crate::knowledge::{
    Broken, ClaimRecord, Clearance, Event, Knowledge, Standing, Status, Verdict, ViolationRecord, mined,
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
    pub page: Page,
}

#[derive(Serialize)]
pub struct ClaimDetails {
    pub claim: ClaimRecord,
    /// One for each anchor.
    pub evidence: Vec<Exhibit>,
    pub reviews: Vec<Event>,
    pub broken_reviews: Vec<Broken>,
    /// Under `code_owners`: for each of its files, the owners of whom one has to approve.
    #[serde(skip_serializing_if = "OwnerGroups::is_empty")]
    pub owners: OwnerGroups,
    /// The text of the version that it supersedes, if that differs.
    pub previous_text: Option<String>,
    /// How the code has changed since that version, for each of its stale anchors.
    pub previous_diffs: Vec<String>,
    /// The lines that are known exceptions to its assertion.
    pub known_exceptions: Vec<ViolationRecord>,
    pub related: Vec<Similar>,
}

impl ClaimFilter {
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn accepts(self, knowledge: &Knowledge<'_>, standing: &Standing) -> Result<bool> {
        let has = |verdict| Ok(standing.is_current() && knowledge.assess(standing)?.verdict == verdict);
        Ok(match self {
            Self::Current => !is_replaced(standing),
            Self::All => true,
            Self::Usable => knowledge.admit(standing)?.is_some_and(|claim| claim.usable),
            Self::ReviewRequired => standing.clearance() == Clearance::AwaitsReview,
            Self::Proposed => standing.status() == Status::Proposed,
            Self::Stale => standing.is_last_to_mend(),
            Self::Unanchored => standing.claim.anchors.is_empty() && standing.is_live(),
            Self::Retired => standing.status() == Status::Retired,
            Self::Superseded => is_replaced(standing),
            Self::Likely => return has(Verdict::Likely),
            Self::Recheck => return has(Verdict::Recheck),
            Self::Violated => return has(Verdict::Violated),
        })
    }
}

/// A stale claim is superseded only at commits that have its successor's code. In a list, any successor is enough.
pub(super) fn is_replaced(standing: &Standing) -> bool {
    standing.replacement().is_some()
        || (standing.freshness.is_stale() && standing.stale_heirs().any(|heir| !heir.is_dismissed()))
}

impl Selection<'_> {
    /// Warns about an unmatched path if the list is empty, since a mistyped command or an id is parsed as a path too.
    pub(super) fn stray_path(&self, reading: &Reading<'_>, page: &Page) -> Result<Option<Warning>> {
        if page.total > 0 {
            return Ok(None);
        }
        let advice = " Commands that take an id are `git ctx claim show` and `git ctx review approve`.";
        let is_word =
            self.paths.iter().any(|path| path.chars().all(|character| character.is_ascii_alphanumeric()));
        let files = if self.paths.is_empty() { Vec::new() } else { reading.snapshot.reader().files("")? };
        let is_idle = |glob: &&String| {
            PathFilter::new(&[(*glob).clone()])
                .is_ok_and(|filter| files.iter().all(|file| !filter.accepts(&file.path)))
        };
        let warning = self.paths.iter().find(is_idle).map(|glob| no_file_warning(glob));
        Ok(warning
            .map(|warning| if is_word { Code::NoMatch.says(warning.message + advice) } else { warning }))
    }

    /// In the order of their code.
    pub(super) fn standings(&self, Opened { code, knowledge, .. }: &Opened<'_>) -> Result<Vec<Standing>> {
        let filter = PathFilter::new(self.paths)?;
        let mut standings = if self.origin == Some(Origin::Mined) {
            let graph = code.graph()?;
            let files = graph.view.files().filter(|&file| filter.accepts(graph.view.path(file)));
            let claims = files.flat_map(|file| mined::claims_in(code, graph, file));
            claims.map(|claim| knowledge.standing(claim)).collect::<Result<_>>()?
        } else if filter.is_empty() {
            knowledge.all_standings()?
        } else {
            knowledge.standings(knowledge.claims_near(self.paths)?)?
        };
        self.narrow(&mut standings).map(|()| standings)
    }

    pub(super) fn narrow(&self, standings: &mut Vec<Standing>) -> Result<()> {
        let is_about = about_paths(self.paths)?;
        standings.retain(|standing| {
            let claim = &standing.claim;
            self.origin.is_none_or(|origin| origin == claim.origin)
                && self.kind.is_none_or(|kind| kind == claim.kind)
                && is_about(&cited_files(standing), &claim.paths)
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
pub(super) fn cited_files(standing: &Standing) -> Vec<String> {
    let current = standing.placements.iter().filter_map(|placement| Some(&placement.current.as_ref()?.path));
    standing.claim.anchors.iter().map(|anchor| &anchor.path).chain(current).cloned().collect()
}

impl super::Request for List {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl super::Request for ListUsable {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.0.paths.iter_mut().collect()
    }
}

impl Operation for ListUsable {
    type Response = Claims;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Claims>> {
        List { filter: Some(ClaimFilter::Usable), ..self.0.clone() }.run(reading)
    }
}

impl Operation for List {
    type Response = Claims;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Claims>> {
        let paging = self.paging.get();
        let filter = self.filter.unwrap_or(ClaimFilter::All);
        let selection = Selection { origin: self.origin, kind: self.kind.as_deref(), paths: &self.paths };
        reading.with_both(|opened @ Opened { knowledge, .. }| {
            let (mut standings, mut superseded) = (Vec::new(), 0);
            for standing in selection.standings(opened)? {
                match filter.accepts(knowledge, &standing)? {
                    true => standings.push(standing),
                    false => superseded += usize::from(filter == ClaimFilter::Current),
                }
            }
            let (standings, page) = paging.apply(standings);
            let record = |standing| match filter {
                ClaimFilter::Usable => {
                    Ok(knowledge.admit(standing)?.map(|admitted| ClaimRecord::clone(&admitted)))
                }
                _ => knowledge.record(standing).map(Some),
            };
            let stray = selection.stray_path(reading, &page)?;
            let claims: Vec<ClaimRecord> =
                standings.iter().map(record).filter_map(Result::transpose).collect::<Result<_>>()?;
            let unavailable = unavailable_warning(claims.iter().flat_map(|claim| &claim.anchors));
            Ok(reading.answer(
                Claims { claims, superseded, page },
                [
                    stray,
                    reading.no_knowledge_warning(),
                    broken_warning(knowledge),
                    unavailable,
                    page.warning("claims"),
                ],
            ))
        })
    }
}

impl super::Request for Show {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }
}

impl Operation for Show {
    type Response = ClaimDetails;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<ClaimDetails>> {
        reading.with_knowledge(|knowledge| {
            if let Some(page) = knowledge.page_named(&self.id)? {
                return Err(Error::failure(format!("`{}` is the page `{page}`, not a claim", self.id))
                    .hint("`git ctx review` shows a page that needs approval, and `git ctx page read` shows other pages"));
            }
            let details = details(knowledge, &knowledge.standing_of(&self.id)?)?;
            let unavailable = unavailable_warning(&details.claim.anchors);
            Ok(reading.answer(details, [unavailable]))
        })
    }
}

pub(super) fn details(knowledge: &Knowledge<'_>, standing: &Standing) -> Result<ClaimDetails> {
    let predecessor = standing.claim.supersedes.as_ref().and_then(|id| knowledge.catalog.claim_with_id(id));
    let mut previous_diffs = Vec::new();
    for anchor in
        predecessor.iter().flat_map(|claim| &claim.anchors).filter(|_| !standing.freshness.is_stale())
    {
        previous_diffs.extend(exhibit::of(knowledge, anchor, &knowledge.place(anchor)?)?.diff);
    }
    Ok(ClaimDetails {
        previous_diffs,
        owners: knowledge.owners((&standing.claim).into())?,
        known_exceptions: knowledge.assess(standing)?.excused.iter().map(Into::into).collect(),
        related: knowledge.similar_to(&standing.claim)?,
        claim: knowledge.record(standing)?,
        evidence: exhibit::of_all(knowledge, &standing.claim.anchors, &standing.placements)?,
        reviews: standing.reviews.events.clone(),
        broken_reviews: standing.reviews.broken.clone(),
        previous_text: predecessor.map(|claim| claim.text).filter(|text| *text != standing.claim.text),
    })
}
