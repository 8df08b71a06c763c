//! `page list` and `page read`. Reading a range of a page returns the anchors of only the sections in that range.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::pinned_repo::withheld_pages_warning;
use super::request::{Operation, OperationKind};
use super::texts::{self, PageParts, Range, Ranges, Text, Texts};
use super::{Answer, PageInfo as ListPage, PinnedRepo};
use crate::context::unavailable_warning;
use crate::extract::lines::overlap;
use crate::knowledge::Knowledge;
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::format::sections::Section;
use crate::knowledge::pages::{Page, lost_sections};
use crate::message::error::{Error, Result};
use crate::message::quote::{code, count};
use crate::message::warning::{Code, Warning};

/// Print pages, with the anchors of the printed sections
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[command(after_help = "Example:\n  git ctx page read payouts/retries.md:10-40")]
#[command(mut_arg("ranges", |arg| arg.value_name("PAGE[:A-B]").help("A page, optionally with a line range: A-B, A- (to the end), or A (one line)")))]
pub struct Read {
    #[command(flatten)]
    pub pages: Ranges,
}

/// List the pages and their sections
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx page list")]
pub struct List {
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<200>,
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

impl super::Request for List {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for List {
    type Response = Pages;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Pages>> {
        let paging = self.paging.get();
        let (store, withheld) = (repo.store()?, repo.withheld_pages()?);
        let (files, page) = paging.apply(store.reader.files(layout::PAGES)?.into_iter().filter(|entry| {
            Role::of(&entry.path) == Role::Page && withheld.binary_search(&entry.path).is_err()
        }));
        let pages = files
            .iter()
            .map(|entry| summary(&Page::new(&entry.path, store.text_of(entry).unwrap_or_default())))
            .collect();
        Ok(repo.answer(
            Pages { pages, page },
            [repo.no_knowledge_warning(), withheld_pages_warning(&withheld), page.warning("pages")],
        ))
    }
}

impl super::Request for Read {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

impl Operation for Read {
    type Response = Texts;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Texts>> {
        let ranges = &self.pages.split(repo)?;
        let max_lines = self.pages.max_lines.max(1);
        repo.with_knowledge(|knowledge| {
            let read_one = |range: &Range| {
                let page = Page::open(knowledge.store, &range.path)?;
                if !knowledge.allows_page(&page.path)? {
                    return Err(withheld(&page.path));
                }
                let text = texts::lines(page.text.as_str(), range, max_lines)?;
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
                    commit: repo.pins.knowledge_commit.clone().unwrap_or_default(),
                    ..read_one(range).unwrap_or_else(failed)
                }
            };
            let files: Vec<Text> = ranges.iter().map(describe).collect();
            let parts = || files.iter().filter_map(|file| file.page.as_ref());
            let references = parts().flat_map(|parts| &parts.references);
            let stale = references.filter(|reference| reference.freshness.is_stale()).count();
            let stale = (stale > 0).then(|| {
                Code::StaleClaim.with_message(format!(
                    "The code of {} has changed since it was cited, so the text may be out of date.",
                    count(stale, "anchor")
                ))
            });
            let conflicts = knowledge.conflicts();
            let contested =
                files.iter().find(|file| conflicts.iter().any(|conflict| conflict.path == file.path));
            let contested = contested.map(|file| {
                Code::Conflict.with_message(format!(
                    "{} is one side of a conflict. `git ctx check` shows the other.",
                    code(&file.path)
                ))
            });
            let warnings = [
                stale,
                contested,
                malformed_warning(parts().flat_map(|parts| &parts.diagnostics)),
                unavailable_warning(parts().flat_map(|parts| &parts.references)),
                texts::cut_warning(&files, ranges, max_lines),
            ];
            Ok(repo.answer(Texts { files, notes: None }, warnings))
        })
    }
}

fn withheld(file: &str) -> Error {
    let hint = "a person can read it with `git ctx review`, or with `git ctx page edit`";
    Error::failure(format!("`{file}` is withheld by the review policy")).hint(hint)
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
    // These errors may quote the anchors of any page, and no approval covers them.
    let structure = catalog.find(layout::STRUCTURE).filter(|_| !knowledge.pages_need_approval());
    let of_structure = structure.map(|file| catalog.flaws(file)).unwrap_or_default();
    let of_page = page.outline.flaws.iter().map(|flaw| format!("{}: {flaw}", page.path));
    let entries = catalog.citations(Some(page.name()));
    let flaws =
        of_structure.into_iter().map(|broken| broken.reason).chain(lost_sections(Some(page), &entries));
    of_page.chain(flaws.map(|flaw| format!("{}: {flaw}", layout::STRUCTURE))).collect()
}

pub(super) fn malformed_warning<'d>(diagnostics: impl IntoIterator<Item = &'d String>) -> Option<Warning> {
    let mut diagnostics = diagnostics.into_iter();
    let first = code(&crate::message::quote::shorten(diagnostics.next()?, 300).replace('`', "'"));
    let more = Some(diagnostics.count()).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    Some(
        Code::MalformedPage
            .with_message(format!("{first}{}. Some anchors may be missing.", more.unwrap_or_default())),
    )
}

fn parts(knowledge: &Knowledge<'_>, page: &Page, text: &Text) -> Result<PageParts> {
    let lines = text.start_line.unwrap_or(1) as u32..=text.end_line.unwrap_or(0) as u32;
    let cited = page.cited_by(&lines, &knowledge.catalog.citations(Some(page.name())));
    let sections = page.outline.sections.iter().filter(|section| overlap(&section.lines, &lines));
    let verdict = |section: &Section| {
        Ok((section.id.clone(), knowledge.assessed_section(page, &section.id)?.assessment.verdict))
    };
    Ok(PageParts {
        verdicts: sections.clone().map(verdict).collect::<Result<_>>()?,
        sections: sections.map(|section| section.id.clone()).collect(),
        references: knowledge.references(&cited.anchors)?,
        other_references: cited.other_references,
        diagnostics: diagnostics(knowledge, page),
    })
}
