//! Lines of a file for the web UI, with links to definitions and the knowledge about them, including withheld claims.

use std::collections::BTreeMap;

use super::{Link, links};
use crate::api::claims::is_replaced;
use crate::api::pinned_repo::OpenIndexes;
use crate::api::request::Operation;
use crate::api::texts::{Range, Ranges};
use crate::api::{Answer, PinnedRepo, read};
use crate::extract::highlight::{self, Token};
use crate::extract::lines::{LineRange, Lines, overlap};
use crate::git::PathFilter;
use crate::index::FileId;
use crate::knowledge::findings::CheckedSection;
use crate::knowledge::format::{Anchor, Target, layout};
use crate::knowledge::{AnchorRecord, ClaimRecord, CodeTarget, Knowledge, Verdict};
use crate::message::error::Result;

pub struct Request {
    pub path: String,
    /// Clamped to the length of the file.
    pub lines: LineRange,
}

pub struct File {
    /// The whole file.
    pub text: Lines,
    pub tokens: Vec<Token>,
    /// The links in the requested lines, keyed by the offset of their token.
    pub links: BTreeMap<usize, Link>,
    /// Notes about the whole file, then notes about the requested lines in line order.
    pub notes: Vec<Note>,
}

pub struct Note {
    /// `None` if it is about the whole file, or its lines are gone.
    pub lines: Option<LineRange>,
    pub subject: Subject,
}

pub enum Subject {
    Claim(Box<ClaimRecord>),
    Section { page: String, title: String, id: String, verdict: Verdict },
}

impl Request {
    pub fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<File>> {
        let whole = Range { path: self.path.clone(), start_line: Some(1), end_line: None };
        let files = Ranges { ranges: vec![whole], max_lines: usize::MAX };
        let Answer { mut body, warnings, .. } = read::Request { files, with_claims: false }.run(repo)?;
        let read = body.files.remove(0);
        if let Some(error) = read.error {
            return Err(error);
        }
        let (path, text) = (read.path, Lines::new(read.text.unwrap_or_default()));
        let tokens = highlight::tokens(&path, text.as_str());
        let (links, mut notes) =
            repo.with_code_and_knowledge(|OpenIndexes { code, knowledge, .. }| {
                let graph = code.graph()?;
                let file = graph.view.find(&path);
                let links = file.map(|file| links::within(graph, file, &text, &tokens, &self.lines));
                let about = About { knowledge, source: &code.source, path: &path };
                let sections = file.map(|file| about.sections(file, &self.lines)).transpose()?;
                Ok((
                    links.unwrap_or_default(),
                    Vec::from_iter(about.claims()?.into_iter().chain(sections.into_iter().flatten())),
                ))
            })?;
        notes.retain(|note| note.lines.as_ref().is_none_or(|lines| overlap(lines, &self.lines)));
        notes.sort_by_key(|note| note.lines.as_ref().map(|lines| *lines.start()));
        Ok(repo.answer(File { text, tokens, links, notes }, warnings.into_iter().map(Some)))
    }
}

struct About<'a, 'i> {
    knowledge: &'a Knowledge<'i>,
    source: &'a str,
    path: &'a str,
}

impl About<'_, '_> {
    /// Without those that are rejected, retired or superseded.
    fn claims(&self) -> Result<Vec<Note>> {
        let (knowledge, mut notes) = (self.knowledge, Vec::new());
        for state in knowledge.states(knowledge.claims_near(&[self.path.to_owned()])?)? {
            if !state.is_current() || is_replaced(&state) {
                continue;
            }
            let (claim, record) = (&state.claim, knowledge.record(&state)?);
            let mut places = self.places(&claim.anchors, &record.anchors);
            let covers = knowledge.source_of_paths(claim) == self.source
                && claim.paths.iter().any(|glob| PathFilter::is_match(glob, self.path));
            if places.is_empty() && covers {
                places.push(None);
            }
            let note = |lines| Note { lines, subject: Subject::Claim(Box::new(record.clone())) };
            notes.extend(places.into_iter().map(note));
        }
        Ok(notes)
    }

    fn sections(&self, file: FileId, lines: &LineRange) -> Result<Vec<Note>> {
        let (knowledge, mut notes) = (self.knowledge, Vec::new());
        for key in knowledge.about(CodeTarget::Lines(file, *lines.start(), *lines.end()))?.sections {
            let Some(page) = knowledge.page(&layout::page_path(&key.page)) else { continue };
            let CheckedSection { cited, assessment, references } =
                knowledge.assessed_section(&page, &key.id)?;
            let places = self.places(&cited.entry.citations.anchors, &references);
            notes.extend(places.into_iter().map(|lines| Note {
                lines,
                subject: Subject::Section {
                    page: page.path.clone(),
                    title: page.title().to_owned(),
                    id: key.id.clone(),
                    verdict: assessment.verdict,
                },
            }));
        }
        Ok(notes)
    }

    /// The lines of each anchor that lies in this file.
    fn places(&self, anchors: &[Anchor], citations: &[AnchorRecord]) -> Vec<Option<LineRange>> {
        let is_here = |(_, citation): &(&Anchor, &AnchorRecord)| {
            citation.source == self.source && citation.current_path() == self.path
        };
        let lines = |(anchor, citation): (&Anchor, &AnchorRecord)| {
            citation.place().filter(|_| anchor.target() != Target::File).map(|place| place.lines())
        };
        anchors.iter().zip(citations).filter(is_here).map(lines).collect()
    }
}
