//! Looks up claims, reviews and other records in the index of a knowledge commit.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::documents::{self, FLAW, RECORD, Tag};
use super::format::layout::{self, Role};
use super::format::structure::{Entry, SectionAnchors};
use super::format::{Claim, ClaimId, FormatError, MIN_ID_DIGITS, Review, Tombstone};
use crate::index::{FileId, View};

/// Without a view, it is empty.
#[derive(Clone, Copy)]
pub struct RecordIndex<'v>(pub Option<&'v View>);

/// A file that cannot be used, or can be only in part.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct BrokenFile {
    pub path: String,
    pub reason: FormatError,
}

impl<'v> RecordIndex<'v> {
    pub fn path(self, file: FileId) -> &'v str {
        self.0.map_or("", |view| view.path(file))
    }

    /// Whether it has no claims and no section anchors.
    pub fn is_empty(self) -> bool {
        self.0.is_none_or(|view| view.files_below(layout::CLAIMS).next().is_none())
            && self.find(layout::STRUCTURE).is_none()
    }

    pub fn find(self, path: &str) -> Option<FileId> {
        self.0?.find(path)
    }

    pub fn files_below(self, folder: &str) -> Vec<FileId> {
        self.0.map(|view| view.files_below(folder).collect()).unwrap_or_default()
    }

    pub fn files_of(self, folder: &str, role: Role) -> impl Iterator<Item = FileId> + use<'v> {
        self.files_below(folder).into_iter().filter(move |&file| Role::of(self.path(file)) == role)
    }

    /// The files of the claims whose id has this prefix.
    pub fn claims_starting(self, start: &str) -> Vec<FileId> {
        let stem = layout::claim_stem(start);
        let files = self.files_of(crate::git::path::parent(&stem), Role::Claim);
        files.filter(|&file| self.path(file).starts_with(&stem)).collect()
    }

    /// The fields that follow `fields` in each tag that starts with them, and the file that has it.
    pub fn tagged(self, tag: Tag, fields: &[&str]) -> Vec<(String, FileId)> {
        self.0.map(|view| view.root().tags(&tag.with(fields))).unwrap_or_default()
    }

    /// Like [`Self::tagged`], for the tags of `source` whose path is `folder` or lies in it.
    pub fn tagged_from(self, tag: Tag, source: &str, folder: &str) -> Vec<(String, FileId)> {
        let below = tag.with(&[source]) + folder + if folder.is_empty() { "" } else { "/" };
        [self.tagged(tag, &[source, folder]), self.0.map(|view| view.root().tags(&below)).unwrap_or_default()]
            .concat()
    }

    /// Whether any claim or section has an anchor or paths in `source`.
    pub fn cites(self, source: &str) -> bool {
        [Tag::File, Tag::Glob].into_iter().any(|tag| !self.tagged(tag, &[source]).is_empty())
    }

    pub fn claim(self, file: FileId) -> Result<Claim, BrokenFile> {
        let stored = |file| self.record(file, |claim: &Claim| layout::claim(&claim.id));
        let claim = stored(file)?;
        if claim.assertion.is_some() || claim.assertion_id.is_none() {
            return Ok(claim);
        }
        let predecessor =
            |successor: &Claim| stored(self.find(&layout::claim(successor.supersedes.as_ref()?))?).ok();
        let ancestors = std::iter::successors(predecessor(&claim), predecessor);
        let inherited = ancestors
            .filter(|earlier| earlier.assertion_id == claim.assertion_id)
            .find_map(|earlier| earlier.assertion);
        let missing =
            || BrokenFile { path: self.path(file).to_owned(), reason: "its assertion is missing".to_owned() };
        Ok(Claim { assertion: Some(inherited.ok_or_else(missing)?), ..claim })
    }

    /// All intact claims.
    pub fn claims(self) -> impl Iterator<Item = Claim> + use<'v> {
        self.files_of(layout::CLAIMS, Role::Claim).filter_map(move |file| self.claim(file).ok())
    }

    pub fn claim_with_id(self, id: &ClaimId) -> Option<Claim> {
        self.claim(self.find(&layout::claim(id))?).ok()
    }

    /// The intact tombstones for a record's id, or for a page's path.
    pub fn redactions(self, target: &str) -> impl Iterator<Item = Tombstone> + use<'v> {
        let files = self.files_of(&layout::redactions(target), Role::Redaction);
        files.filter_map(move |file| self.record(file, layout::redaction).ok())
    }

    pub fn successors(self, id: &ClaimId) -> impl Iterator<Item = Claim> + use<'v> {
        self.tagged(Tag::Supersedes, &[id.as_str()])
            .into_iter()
            .filter_map(move |(_, file)| self.claim(file).ok())
    }

    /// The intact reviews, each after the reviews that it has seen, and the broken ones.
    pub fn reviews(self, claim: &ClaimId) -> (Vec<Review>, Vec<BrokenFile>) {
        let (mut whole, mut broken) = (Vec::new(), Vec::new());
        for file in self.files_of(&layout::reviews(claim), Role::Review) {
            match self.review(file) {
                Ok(review) => whole.push(review),
                Err(flaw) => broken.push(flaw),
            }
        }
        whole.sort_by_key(|review| review.seen.len());
        (whole, broken)
    }

    pub fn review(self, file: FileId) -> Result<Review, BrokenFile> {
        self.record(file, layout::review)
    }

    /// An intact tombstone for a record whose id has this prefix, or for the page at this path.
    pub fn redaction_starting(self, start: &str) -> Option<Tombstone> {
        let (start, files) = (start.trim(), self.files_of(layout::REDACTIONS, Role::Redaction));
        let mut all = files.filter_map(|file| self.record(file, layout::redaction).ok());
        all.find(|found| start.len() >= MIN_ID_DIGITS && found.target.starts_with(start))
    }

    /// What indexing has noted about a file under `key`.
    pub fn setting(self, path: &str, key: &str) -> Option<&'v str> {
        self.0?.facts(self.find(path)?).setting(key)
    }

    /// Of all pages, withheld ones too.
    pub fn page_paths(self) -> impl Iterator<Item = &'v str> {
        self.files_of(layout::PAGES, Role::Page).map(move |file| self.path(file))
    }

    /// What the sections of one page cite, or those of all.
    pub fn citations(self, page: Option<&str>) -> Vec<Entry> {
        let start = page.map_or("\0".to_owned(), |page| documents::section_key(page, ""));
        let settings = self
            .0
            .zip(self.find(layout::STRUCTURE))
            .into_iter()
            .flat_map(|(view, file)| view.facts(file).settings_starting(&start));
        let entry = |(key, json): (&str, &str)| {
            let (page, section) = key[1..].split_once('\0')?;
            let citations: SectionAnchors = serde_json::from_str(json).ok()?;
            Some(Entry { page: page.to_owned(), section: section.to_owned(), citations })
        };
        // Another clone may have added anchors to a page while it was being redacted.
        let is_redacted =
            |file: String| self.find(&file).is_none() && self.redactions(&file).next().is_some();
        settings.filter_map(entry).filter(|entry| !is_redacted(layout::page_path(&entry.page))).collect()
    }

    pub fn citations_of(self, page: &str, section: &str) -> SectionAnchors {
        let json = self.setting(layout::STRUCTURE, &documents::section_key(page, section));
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    /// What indexing found wrong with a file.
    pub fn flaws(self, file: FileId) -> Vec<BrokenFile> {
        let Some(view) = self.0 else { return Vec::new() };
        let skipped = view.file(file).status.skip().map(|skip| skip.reason());
        let flaws = skipped.into_iter().chain(view.facts(file).settings_starting(FLAW).map(|(_, flaw)| flaw));
        flaws
            .map(|reason| BrokenFile { path: view.path(file).to_owned(), reason: reason.to_owned() })
            .collect()
    }

    /// The records that are broken regardless of their path. This opens no other record.
    pub fn unreadable(self) -> Vec<BrokenFile> {
        self.tagged(Tag::Flawed, &[]).into_iter().flat_map(|(_, file)| self.flaws(file)).collect()
    }

    /// Everything that is wrong with any file.
    pub fn all_flaws(self) -> Vec<BrokenFile> {
        let flaws = |file| match Role::of(self.path(file)) {
            Role::Claim => self.claim(file).err().into_iter().collect(),
            Role::Review => self.review(file).err().into_iter().collect(),
            Role::Redaction => self.record(file, layout::redaction).err().into_iter().collect(),
            Role::Other => Vec::new(),
            _ => self.flaws(file),
        };
        self.files_below("").into_iter().flat_map(flaws).collect()
    }

    /// A record counts only at the path that its id gives it. Otherwise an edit could take over another's reviews.
    fn record<T: DeserializeOwned>(self, file: FileId, place: fn(&T) -> String) -> Result<T, BrokenFile> {
        let json = self.0.and_then(|view| view.facts(file).setting(RECORD));
        let record = json.and_then(|json| serde_json::from_str(json).ok());
        record.filter(|record| place(record) == self.path(file)).ok_or_else(|| {
            let misplaced = || BrokenFile {
                path: self.path(file).to_owned(),
                reason: "its contents do not match its name".to_owned(),
            };
            self.flaws(file).pop().unwrap_or_else(misplaced)
        })
    }
}
