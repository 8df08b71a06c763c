//! A page with the code that each section cites, for the web UI. It is meant for people, so the page may be withheld.

use crate::api::anchor_evidence::{self, AnchorEvidence};
use crate::api::page_reviews::PageRecord;
use crate::api::pages::{diagnostics, malformed_warning};
use crate::api::{Answer, PinnedRepo};
use crate::codec::yaml;
use crate::extract::lines::LineRange;
use crate::knowledge::findings::CheckedSection;
use crate::knowledge::format::structure::Entry;
use crate::knowledge::pages::Page;
use crate::knowledge::verdict::Doubt;
use crate::knowledge::{AnchorRecord, Knowledge, Verdict};
use crate::message::error::Result;

pub struct Show {
    pub page: String,
}

pub struct Shown {
    pub content: Content,
    /// `None` if no review policy requires pages to be reviewed.
    pub record: Option<PageRecord>,
}

pub struct Content {
    /// Includes the prefix `knowledge/`.
    pub path: String,
    pub title: String,
    pub text: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub id: String,
    /// From its opening marker to its closing one.
    pub lines: LineRange,
    pub verdict: Verdict,
    pub doubts: Vec<Doubt>,
    pub references: Vec<(AnchorRecord, AnchorEvidence)>,
    /// Imported references to things that are not code.
    pub other_references: Vec<yaml::Value>,
}

impl Show {
    pub fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Shown>> {
        repo.with_knowledge(|knowledge| {
            let page = Page::open(knowledge.store, &self.page)?;
            let shown = Shown {
                content: Content::of(knowledge, &page)?,
                record: knowledge.page_state(&page.path)?.map(PageRecord::from),
            };
            Ok(repo.answer(shown, [malformed_warning(&diagnostics(knowledge, &page))]))
        })
    }
}

impl Content {
    pub(super) fn of(knowledge: &Knowledge<'_>, page: &Page) -> Result<Self> {
        let mut sections = Vec::new();
        for section in &page.outline.sections {
            let CheckedSection { cited, assessment, references } =
                knowledge.assessed_section(page, &section.id)?;
            let Entry { citations, .. } = cited.entry;
            let exhibits = anchor_evidence::of_all(knowledge, &citations.anchors, &cited.placements)?;
            sections.push(Section {
                id: section.id.clone(),
                lines: section.lines.clone(),
                verdict: assessment.verdict,
                doubts: assessment.doubts,
                references: references.into_iter().zip(exhibits).collect(),
                other_references: citations.other_references,
            });
        }
        Ok(Self {
            path: page.path.clone(),
            title: page.title().to_owned(),
            text: page.text.as_str().to_owned(),
            sections,
        })
    }

    /// The verdict of its worst section.
    pub fn verdict(&self) -> Verdict {
        self.sections.iter().map(|section| section.verdict).max().unwrap_or(Verdict::Holds)
    }
}
