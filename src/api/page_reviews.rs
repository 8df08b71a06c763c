//! Pages under a review policy: what a reviewer is shown, and the automatic approval of a page that a person writes.

use serde::Serialize;

use super::writing::Writer;
use super::{Reading, Reviewer};
use crate::knowledge::format::{ClaimId, Decision, Origin};
use crate::knowledge::pages::Page;
use crate::knowledge::policy::OwnerGroups;
use crate::knowledge::{Change, Citation, Clearance, Event, Knowledge, PageStanding, Status};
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
    pub reviews: Vec<Event>,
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
    pub references: Vec<Citation>,
    pub other_references: Vec<crate::codec::yaml::Value>,
}

impl From<PageStanding> for PageRecord {
    fn from(page: PageStanding) -> Self {
        Self {
            status: page.status(),
            usable: page.clearance() == Clearance::Cleared,
            id: page.id,
            path: page.path,
            reviews: page.reviews.events,
            missing_owners: page.reviews.missing_owners,
        }
    }
}

impl PageDetails {
    pub(super) fn of(knowledge: &Knowledge<'_>, standing: PageStanding) -> Result<Self> {
        let page = Page::open(knowledge.bundle, &standing.path)?;
        let cited = page.cited_by(&(1..=u32::MAX), &knowledge.catalog.citations(Some(page.name())));
        Ok(Self {
            owners: knowledge.owners(standing.owned())?,
            page: standing.into(),
            text: page.text.as_str().to_owned(),
            references: knowledge.references(&cited.anchors)?,
            other_references: cited.other_references,
        })
    }
}

pub(super) fn standing(knowledge: &Knowledge<'_>, file: &str) -> Result<PageStanding> {
    Page::open(knowledge.bundle, file)?;
    knowledge.page_standing(file)?.ok_or_else(|| {
        Error::failure("pages are reviewed only under a review policy, and this commit has none")
            .hint("`git ctx init --policy` adds one to .ctx.yaml")
    })
}

/// Runs after these pages are written. A page has no origin, so if the policy needs no approval for a person's claims,
/// a person's page is approved in their name. Returns the resulting knowledge, and a warning about pages that need
/// approval.
pub(super) fn after_writing<'r>(
    written: Reading<'r>,
    writer: Writer,
    files: &[String],
) -> Result<(Reading<'r>, Option<Warning>)> {
    let Some(policy) = written.policy()? else { return Ok((written, None)) };
    let mut after = written.clone();
    if writer.origin == Origin::Human && !policy.holds_back(Origin::Human) {
        let mut author = written;
        author.caller = Origin::Human;
        let decider = Reviewer::default().decider(&author, writer, "Written by this person")?;
        let drafts = author.with_knowledge(|knowledge| {
            let approval =
                |page: &PageStanding| decider.draft(knowledge, &page.id, page.owned(), Decision::Approve);
            let unreviewed = |page: &&PageStanding| page.reviews.decision.is_none();
            waiting(knowledge, files)?.iter().filter(unreviewed).map(approval).collect::<Result<Vec<_>>>()
        })?;
        (after, _) = author.write(|_| {
            let mut change =
                Change::new(format!("Approve {}\n\n{}", count(drafts.len(), "page"), decider.note()));
            drafts.iter().try_for_each(|draft| change.add_review(&draft.review)).map(|()| change)
        })?;
    }
    let waiting = after.with_knowledge(|knowledge| Ok(waiting(knowledge, files)?.len()))?;
    let message =
        format!("No agent gets {} until a person approves, with `git ctx review`.", count(waiting, "page"));
    Ok((after, (waiting > 0).then(|| Code::ReviewRequired.says(message))))
}

fn waiting(knowledge: &Knowledge<'_>, files: &[String]) -> Result<Vec<PageStanding>> {
    let standings = files.iter().filter_map(|file| knowledge.page_standing(file).transpose());
    let mut standings = standings.collect::<Result<Vec<_>>>()?;
    standings.retain(|page| page.clearance() == Clearance::AwaitsReview);
    Ok(standings)
}
