//! Lists pages, and reads them with the references of exactly the sections that are read.

use serde::Serialize;

use super::read::{self, Range, Text, Texts};
use super::{Answer, Page as ListPage, Paging, Reading};
use crate::context::unavailable_warning;
use crate::error::{Error, Result};
use crate::extract::lines::overlap;
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::pages::{Page, lost_sections};
use crate::knowledge::{Citation, Knowledge};
use crate::quote::{code, count};
use crate::warning::{Code, Warning};
use crate::yaml;

/// What a page's lines come with.
#[derive(Default, Serialize)]
pub struct PageParts {
    /// The ids of the sections that overlap the lines.
    pub sections: Vec<String>,
    pub references: Vec<Citation>,
    /// Imported references to things that are not code.
    pub other_references: Vec<yaml::Value>,
    /// What is wrong with the page's markers, or with `structure.yaml`.
    pub diagnostics: Vec<String>,
}

#[derive(Serialize)]
pub struct Pages {
    pub pages: Vec<PageSummary>,
    #[serde(flatten)]
    pub page: ListPage,
}

#[derive(Serialize)]
pub struct PageSummary {
    pub path: String,
    pub title: String,
    pub lines: u32,
    pub sections: Vec<SectionSummary>,
}

#[derive(Serialize)]
pub struct SectionSummary {
    pub id: String,
    pub start_line: u32,
    pub end_line: u32,
}

pub fn list(reading: &Reading<'_>, paging: Paging) -> Result<Answer<Pages>> {
    let bundle = reading.bundle()?;
    let (files, page) = paging.apply(
        bundle.reader.files(layout::PAGES)?.into_iter().filter(|entry| Role::of(&entry.path) == Role::Page),
    );
    let pages = files
        .iter()
        .map(|entry| summary(&Page::new(&entry.path, bundle.text_of(entry).unwrap_or_default())))
        .collect();
    Ok(reading.answer(Pages { pages, page }, [page.warning("pages")]))
}

pub fn read(reading: &Reading<'_>, ranges: &[Range], max_lines: usize) -> Result<Answer<Texts>> {
    reading.with_knowledge(|knowledge| {
        let read_one = |range: &Range| {
            let page = Page::open(knowledge.bundle, &range.path)?;
            let text = read::lines(page.text.as_str(), range, max_lines)?;
            let parts = parts(knowledge, &page, &text)?;
            Ok::<_, Error>(Text { path: page.path, page: Some(parts), ..text })
        };
        let describe = |range: &Range| {
            let failed = |error| Text {
                path: range.path.clone(),
                error: Some(error),
                page: Some(PageParts::default()),
                ..Text::default()
            };
            Text {
                commit: reading.pins.knowledge_commit.clone().unwrap_or_default(),
                ..read_one(range).unwrap_or_else(failed)
            }
        };
        let files: Vec<Text> = ranges.iter().map(describe).collect();
        let parts = || files.iter().filter_map(|file| file.page.as_ref());
        let stale = parts()
            .flat_map(|parts| &parts.references)
            .filter(|reference| reference.freshness.is_stale())
            .count();
        let stale = (stale > 0).then(|| {
            Code::StaleClaim.says(format!(
                "The code of {} has changed since it was cited, so the text may be out of date.",
                count(stale, "reference")
            ))
        });
        let conflicts = knowledge.conflicts();
        let contested = files.iter().find(|file| conflicts.iter().any(|conflict| conflict.path == file.path));
        let contested = contested.map(|file| {
            Code::Conflict.says(format!(
                "{} is one side of a conflict. `git ctx check` has the other.",
                code(&file.path)
            ))
        });
        let warnings = [
            stale,
            contested,
            malformed_warning(parts().flat_map(|parts| &parts.diagnostics)),
            unavailable_warning(parts().flat_map(|parts| &parts.references)),
            read::cut_warning(&files, ranges, max_lines),
        ];
        Ok(reading.answer(Texts { files }, warnings))
    })
}

pub(super) fn summary(page: &Page) -> PageSummary {
    let sections = page.outline.sections.iter().map(|section| SectionSummary {
        id: section.id.clone(),
        start_line: *section.lines.start(),
        end_line: *section.lines.end(),
    });
    PageSummary {
        path: page.path.clone(),
        title: page.outline.title().to_owned(),
        lines: page.text.count(),
        sections: sections.collect(),
    }
}

pub(super) fn diagnostics(knowledge: &Knowledge<'_>, page: &Page) -> Vec<String> {
    let catalog = knowledge.catalog;
    let of_structure = catalog.find(layout::STRUCTURE).map(|file| catalog.flaws(file)).unwrap_or_default();
    let of_page = page.outline.flaws.iter().map(|flaw| format!("{}: {flaw}", page.path));
    let entries = catalog.citations(Some(page.name()));
    let flaws =
        of_structure.into_iter().map(|broken| broken.reason).chain(lost_sections(Some(page), &entries));
    of_page.chain(flaws.map(|flaw| format!("{}: {flaw}", layout::STRUCTURE))).collect()
}

pub(super) fn malformed_warning<'d>(diagnostics: impl IntoIterator<Item = &'d String>) -> Option<Warning> {
    let mut diagnostics = diagnostics.into_iter();
    let first = code(&crate::quote::shorten(diagnostics.next()?, 300).replace('`', "'"));
    let more = Some(diagnostics.count()).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    Some(
        Code::MalformedPage
            .says(format!("{first}{}. Some references may be missing.", more.unwrap_or_default())),
    )
}

fn parts(knowledge: &Knowledge<'_>, page: &Page, text: &Text) -> Result<PageParts> {
    let lines = text.start_line.unwrap_or(1) as u32..=text.end_line.unwrap_or(0) as u32;
    let cited = page.cited_by(&lines, &knowledge.catalog.citations(Some(page.name())));
    let sections = page.outline.sections.iter().filter(|section| overlap(&section.lines, &lines));
    Ok(PageParts {
        sections: sections.map(|section| section.id.clone()).collect(),
        references: knowledge.references(&cited.anchors)?,
        other_references: cited.other_references,
        diagnostics: diagnostics(knowledge, page),
    })
}
