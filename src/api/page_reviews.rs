//! Pages under a review policy: what a reviewer is shown, and the automatic approval of a page that a person writes.

use serde::Serialize;

use super::writing::Writer;
use super::{PinnedRepo, Reviewer};
use crate::knowledge::format::{ClaimId, Decision, Origin};
use crate::knowledge::pages::Page;
use crate::knowledge::policy::OwnerGroups;
use crate::knowledge::{
    AnchorRecord, CheckedReview, GateResult, Knowledge, KnowledgeEdit, PageState, Status,
};
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::message::warning::{Code, Warning};

/// One version of a page, with its reviews and status.
#[derive(Serialize)]
pub struct PageRecord {
    pub id: ClaimId,
    pub path: String,
    pub status: Status,
    pub usable: bool,
    pub reviews: Vec<CheckedReview>,
    #[serde(skip_serializing_if = "OwnerGroups::is_empty")]
    pub missing_owners: OwnerGroups,
}

/// Everything that an approval of a page covers.
#[derive(Serialize)]
pub struct PageDetails {
    #[serde(flatten)]
    pub page: PageRecord,
    #[serde(skip_serializing_if = "OwnerGroups::is_empty")]
    pub owners: OwnerGroups,
    pub text: String,
    pub references: Vec<AnchorRecord>,
    pub other_references: Vec<crate::codec::yaml::Value>,
}

impl From<PageState> for PageRecord {
    fn from(page: PageState) -> Self {
        Self {
            status: page.status(),
            usable: page.gate_result() == GateResult::Cleared,
            id: page.id,
            path: page.path,
            reviews: page.reviews.events,
            missing_owners: page.reviews.missing_owners,
        }
    }
}

impl PageDetails {
    pub(super) fn of(knowledge: &Knowledge<'_>, state: PageState) -> Result<Self> {
        let page = Page::open(knowledge.store, &state.path)?;
        let cited = page.cited_by(&(1..=u32::MAX), &knowledge.catalog.citations(Some(page.name())));
        Ok(Self {
            owners: knowledge.owners(state.owned())?,
            page: state.into(),
            text: page.text.as_str().to_owned(),
            references: knowledge.references(&cited.anchors)?,
            other_references: cited.other_references,
        })
    }
}

pub(super) fn state(knowledge: &Knowledge<'_>, file: &str) -> Result<PageState> {
    Page::open(knowledge.store, file)?;
    knowledge.page_state(file)?.ok_or_else(|| {
        Error::failure("pages are reviewed only under a review policy, and this commit has none")
            .hint("`git ctx init --policy` adds one to .ctx.yaml")
    })
}

/// Runs after these pages are written. A page has no origin, so if the policy needs no approval for a person's claims,
/// a person's page is approved in their name. Returns the resulting knowledge, and a warning about pages that need
/// approval.
pub(super) fn after_writing<'r>(
    written: PinnedRepo<'r>,
    writer: Writer,
    files: &[String],
) -> Result<(PinnedRepo<'r>, Option<Warning>)> {
    let Some(policy) = written.policy()? else { return Ok((written, None)) };
    let mut after = written.clone();
    if writer.origin == Origin::Human && !policy.requires_approval(Origin::Human) {
        let mut author = written;
        author.caller = Origin::Human;
        let decider = Reviewer::default().decider(&author, writer, "Written by this person")?;
        let drafts = author.with_knowledge(|knowledge| {
            let approval =
                |page: &PageState| decider.draft(knowledge, &page.id, page.owned(), Decision::Approve);
            let unreviewed = |page: &&PageState| page.reviews.decision.is_none();
            waiting(knowledge, files)?.iter().filter(unreviewed).map(approval).collect::<Result<Vec<_>>>()
        })?;
        (after, _) = author.write(|_| {
            let mut change =
                KnowledgeEdit::new(format!("Approve {}\n\n{}", count(drafts.len(), "page"), decider.note()));
            drafts.iter().try_for_each(|draft| change.add_review(&draft.review)).map(|()| change)
        })?;
    }
    let waiting = after.with_knowledge(|knowledge| Ok(waiting(knowledge, files)?.len()))?;
    let message =
        format!("No agent gets {} until a person approves, with `git ctx review`.", count(waiting, "page"));
    Ok((after, (waiting > 0).then(|| Code::ReviewRequired.with_message(message))))
}

fn waiting(knowledge: &Knowledge<'_>, files: &[String]) -> Result<Vec<PageState>> {
    let states = files.iter().filter_map(|file| knowledge.page_state(file).transpose());
    let mut states = states.collect::<Result<Vec<_>>>()?;
    states.retain(|page| page.gate_result() == GateResult::AwaitsReview);
    Ok(states)
}
