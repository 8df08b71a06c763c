//! Writes and removes pages, and sets what their sections cite.

use serde::Serialize;

use super::pages::{PageSummary, diagnostics, malformed_warning, summary};
use super::writing::{Writer, unchanged};
use super::{Answer, Reading};
use crate::error::{Error, Result};
use crate::knowledge::format::Anchor;
pub use crate::knowledge::format::layout::MAX_PAGE_BYTES;
use crate::knowledge::format::layout::{self, STRUCTURE};
use crate::knowledge::format::structure::Structure;
use crate::knowledge::pages::Page;
use crate::knowledge::{Bundle, Change, Citation, Knowledge};

pub struct Put<'a> {
    pub page: &'a str,
    pub text: &'a str,
    /// Whether to refuse if the page has changed since the pinned knowledge.
    pub is_edit: bool,
    pub why: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Citing<'a> {
    /// These, in place of what the section cites in the same source.
    Replace(&'a [String]),
    Add(&'a [String]),
    /// Each stale anchor moves to today's code.
    Reconfirm,
    Clear,
}

#[derive(Serialize)]
pub struct Stored {
    pub page: PageSummary,
}

#[derive(Serialize)]
pub struct Cited {
    pub page: String,
    pub section: String,
    pub references: Vec<Citation>,
}

#[derive(Serialize)]
pub struct Removed {
    pub removed: String,
}

/// A page's path, and its text if it has any yet.
pub fn draft(reading: &Reading<'_>, page: &str) -> Result<(String, Option<String>)> {
    let file = layout::page(page)?;
    let text = reading.bundle()?.text(&file)?;
    Ok((file, text))
}

pub fn put(reading: &Reading<'_>, writer: Writer, request: &Put<'_>) -> Result<Answer<Stored>> {
    let (file, old) =
        draft(reading, request.page).or_else(|_| Ok::<_, Error>((layout::page(request.page)?, None)))?;
    if request.text.trim().is_empty() {
        return Err(Error::failure(format!("the text for `{file}` is empty, and nothing was written"))
            .hint("`git ctx page rm` removes a page"));
    }
    writer.screen().check("the page", request.text)?;
    if file == STRUCTURE {
        let malformed = |flaw| {
            Error::failure(format!("the text for `{file}` is malformed, and nothing was written"))
                .because(flaw)
        };
        Structure::parse_whole(request.text).map_err(malformed)?;
    }
    let verb = if old.is_some() { "Update" } else { "Add" };
    let message = writer.message(&format!("{verb} page {}", layout::page_name(&file)), request.why)?;
    let (after, is_new) = reading.write(|bundle| {
        if request.is_edit && bundle.text(&file)? != old {
            return Err(Error::failure(format!(
                "`{file}` was changed while you edited it, and nothing was written"
            )));
        }
        let mut change = Change::new(&message);
        change.put(&file, request.text);
        if file == STRUCTURE {
            change.decide(layout::page_name(&file), None);
        }
        Ok(change)
    })?;
    let page = Page::new(&file, request.text.to_owned());
    let flaws = after.with_knowledge(|knowledge| Ok(diagnostics(knowledge, &page)))?;
    Ok(after.answer(
        Stored { page: summary(&page) },
        [unchanged(is_new, "The page reads so already"), malformed_warning(&flaws)],
    ))
}

pub fn cite(
    reading: &Reading<'_>,
    writer: Writer,
    [page, section]: [&str; 2],
    citing: Citing<'_>,
    why: Option<&str>,
) -> Result<Answer<Cited>> {
    let file = layout::page(page)?;
    let name = layout::page_name(&file);
    let (anchors, outdated) = match citing {
        Citing::Replace(arguments) | Citing::Add(arguments) => {
            (reading.with_sources(|knowledge| writer.anchors(reading, knowledge, arguments))?, Vec::new())
        }
        Citing::Reconfirm => {
            reading.with_knowledge(|knowledge| reconfirmed(reading, knowledge, writer, name, section))?
        }
        Citing::Clear => Default::default(),
    };
    let message = writer.message(&format!("Set the citations of section {section} of page {name}"), why)?;
    let (after, is_new) = reading.write(|bundle| {
        let (mut structure, mut change) = (bundle.structure()?, Change::new(&message));
        change.decide(name, Some(section));
        let old = structure.clone();
        if matches!(citing, Citing::Clear) && structure.remove(name, Some(section)) {
            change.put_structure(&structure);
            return Ok(change);
        }
        require_section(bundle, &file, section)?;
        structure.cite(name, section, &anchors, |known| match citing {
            Citing::Replace(_) => known.source == reading.pins.source,
            _ => outdated.contains(known),
        });
        if structure != old && !anchors.is_empty() {
            change.put_structure(&structure);
        }
        Ok(change)
    })?;
    let references = after.with_knowledge(|knowledge| {
        knowledge.references(&knowledge.catalog.citations_of(name, section).anchors)
    })?;
    let cited = Cited { page: file.clone(), section: section.to_owned(), references };
    Ok(after.answer(cited, [unchanged(is_new, "The section cites just that already")]))
}

pub fn remove(
    reading: &Reading<'_>,
    writer: Writer,
    page: &str,
    why: Option<&str>,
) -> Result<Answer<Removed>> {
    let file = layout::page(page)?;
    let message = writer.message(&format!("Remove page {}", layout::page_name(&file)), why)?;
    let (after, _) = reading.write(|bundle| {
        if !bundle.has(&file)? {
            Page::open(bundle, &file)?;
        }
        let mut change = Change::new(&message);
        change.remove(&file);
        change.decide(layout::page_name(&file), None);
        if file != STRUCTURE {
            let mut structure = bundle.structure()?;
            if structure.remove(layout::page_name(&file), None) {
                change.put_structure(&structure);
            }
        }
        Ok(change)
    })?;
    Ok(after.answer(Removed { removed: file }, []))
}

/// The section's new anchors, and the stale ones that they replace.
fn reconfirmed(
    reading: &Reading<'_>,
    knowledge: &Knowledge<'_>,
    writer: Writer,
    page: &str,
    section: &str,
) -> Result<(Vec<Anchor>, Vec<Anchor>)> {
    let (mut mended, mut outdated) = (Vec::new(), Vec::new());
    for anchor in knowledge.catalog.citations_of(page, section).anchors {
        let placement = knowledge.place(&anchor)?;
        if placement.freshness.is_stale() {
            mended.push(
                knowledge.mended(&anchor, &placement, writer.author(reading).anchoring)?.ok_or_else(
                    || {
                        Error::failure(format!(
                            "nothing is clearly what became of `{}`, and nothing was written",
                            anchor.label()
                        ))
                        .hint("name all that the section cites with --on")
                    },
                )?,
            );
            outdated.push(anchor);
        }
    }
    Ok((mended, outdated))
}

fn require_section(bundle: &Bundle, file: &str, section: &str) -> Result<()> {
    let page = Page::open(bundle, file)?;
    if page.has_section(section) {
        return Ok(());
    }
    let ids: Vec<String> = page.outline.sections.iter().map(|section| section.id.clone()).collect();
    let lead = if ids.is_empty() { "" } else { "; its sections are" };
    let error = Error::failure(format!("`{file}` has no section `{section}`{lead}")).candidates(ids);
    Err(Error { causes: page.outline.flaws, ..error }.hint(format!(
        "put its text between <!-- context:section id=\"{section}\" --> and <!-- /context:section -->"
    )))
}
