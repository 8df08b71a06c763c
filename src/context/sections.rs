//! Builds the output for a section of a knowledge page: an excerpt, and the state of the code that it cites.

use serde::Serialize;

use super::file_text::FileText;
use super::task::Query;
use crate::knowledge::findings::CheckedSection;
use crate::knowledge::format::sections::{Passage, is_marker_line};
use crate::knowledge::freshness::Freshness;
use crate::knowledge::pages::SectionKey;
use crate::knowledge::verdict::Doubt;
use crate::knowledge::{AnchorRecord, Knowledge, TrustClass, Verdict};
use crate::message::error::Result;
use crate::message::quote::shorten;

#[derive(Clone, Serialize)]
pub struct SectionRecord {
    pub path: String,
    /// `None` for text outside any section.
    pub id: Option<String>,
    pub title: String,
    pub start_line: u32,
    pub end_line: u32,
    pub text: String,
    pub truncated: bool,
    /// `code` if it cites code in the result, or else `words`.
    #[serde(rename = "match")]
    pub matched: &'static str,
    pub freshness: Freshness,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    pub trust_class: TrustClass,
    pub references: Vec<AnchorRecord>,
}

/// How a section was found.
pub enum SectionMatch<'a> {
    Code(&'a SectionKey),
    /// A page's path, and the first line of a passage.
    Words(&'a str, u32),
}

/// Truncates passages to a size limit.
pub struct SectionTrimmer<'a> {
    pub max_bytes: usize,
    /// The task and the weights of its terms. Without a task, a passage is shown from its start.
    pub task: Option<(&'a Query<'a>, &'a [f32])>,
}

impl SectionTrimmer<'_> {
    /// `None` if the page or the section is not there, which `check` reports, and if the page is withheld.
    pub fn section(
        &self,
        knowledge: &Knowledge<'_>,
        lead: &SectionMatch<'_>,
    ) -> Result<Option<SectionRecord>> {
        let (name, matched) = match lead {
            SectionMatch::Code(key) => (format!("knowledge/{}", key.page), "code"),
            SectionMatch::Words(path, _) => ((*path).to_owned(), "words"),
        };
        if !knowledge.allows_page(&name)? {
            return Ok(None);
        }
        let Some(page) = knowledge.page(&name) else { return Ok(None) };
        let is_meant = |passage: &Passage| match lead {
            SectionMatch::Code(key) => passage.id.as_ref() == Some(&key.id),
            SectionMatch::Words(_, line) => passage.lines.start() == line,
        };
        let Some(Passage { id, title, lines }) = page.passages().into_iter().find(is_meant) else {
            return Ok(None);
        };
        let has_text =
            |line: &u32| !page.text.line(*line).trim().is_empty() && !is_marker_line(page.text.line(*line));
        let Some((first, last)) = lines.clone().find(has_text).zip(lines.clone().rfind(has_text)) else {
            return Ok(None);
        };

        let within = first as usize - 1..last as usize;
        let source = FileText::new(page.text.as_str().to_owned(), knowledge.store.reader.commit(), false);
        let shown = match self.task {
            Some((query, values)) => source.best_window(within.clone(), self.max_bytes, query, values),
            None => source.head(within.clone(), self.max_bytes),
        };
        let start_line = shown.start as u32 + 1;
        let end_line = (start_line..=shown.end as u32).rfind(has_text).unwrap_or(start_line);
        let text = page.text.get(&(start_line..=end_line)).trim_end();

        let CheckedSection { cited, assessment, references } =
            knowledge.assessed_section(&page, id.as_deref().unwrap_or_default())?;
        let freshness = cited.freshness();
        Ok(Some(SectionRecord {
            path: page.path.clone(),
            id,
            title,
            start_line,
            end_line,
            text: shorten(text, self.max_bytes).into_owned(),
            truncated: shown != within || text.len() > self.max_bytes,
            matched,
            freshness,
            verdict: assessment.verdict,
            doubts: assessment.doubts,
            trust_class: if assessment.verdict.is_doubtful() && freshness != Freshness::Unknown {
                TrustClass::StaleContext
            } else {
                TrustClass::HistoricalContext
            },
            references,
        }))
    }
}
