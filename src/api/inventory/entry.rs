//! One claim or page in the inventory, with everything that a search can filter by.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::api::claims::{cited_files, is_replaced};
use crate::api::queue::Reason;
use crate::code::find_owners;
use crate::extract::owners::Owners;
use crate::git::path;
use crate::knowledge::findings::{CheckedSection, CodeOrder};
use crate::knowledge::format::{ClaimId, Origin};
use crate::knowledge::freshness::Freshness;
use crate::knowledge::pages::Page;
use crate::knowledge::{AnchorRecord, ClaimState, GateResult, Knowledge, Status, Verdict};
use crate::message::error::Result;

/// The kind of every page.
pub const PAGE_KIND: &str = "page";

#[derive(Clone, Serialize)]
pub struct Entry {
    /// A claim's id, or a page's path.
    pub id: String,
    pub kind: String,
    /// A claim's text, or a page's title.
    pub text: String,
    /// `None` for a page.
    pub origin: Option<Origin>,
    /// `None` for a page, if no review policy requires pages to be reviewed.
    pub status: Option<Status>,
    /// For a page, that of its worst section.
    pub verdict: Verdict,
    /// Whether no agent gets it.
    pub withheld: bool,
    /// Its anchors as they are now, and its globs.
    pub about: Vec<String>,
    /// The owners of those files, from CODEOWNERS.
    pub owners: BTreeSet<String>,
    #[serde(skip)]
    pub is_page: bool,
    /// Whether `reconfirm` would give it other anchors.
    #[serde(skip)]
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    pub can_be_reconfirmed: bool,
    /// Why it is in the review queue, and its position among the entries with that reason.
    #[serde(skip)]
    pub(super) queued: Option<(Reason, (bool, CodeOrder))>,
    #[serde(skip)]
    pub(super) facts: Facts,
}

/// What only filters and updates need.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// The same for all pages.
    pub order: CodeOrder,
    /// In lower case.
    pub searched_text: String,
    pub files: Vec<String>,
    pub globs: Vec<String>,
    /// The directories that contain a file that it is about.
    pub folders: BTreeSet<String>,
    /// For a page: those of `folders` that no doubtful section cites.
    pub sound_folders: BTreeSet<String>,
    /// What its reviews name: a claim, or a version of a page.
    pub subject: Option<ClaimId>,
    pub supersedes: Option<ClaimId>,
    /// Whether this clone lacked some of its code, which a fetch may bring at any time.
    pub is_code_missing: bool,
}

/// Builds inventory entries from the knowledge that it borrows.
pub(super) struct EntryBuilder<'k, 'i> {
    knowledge: &'k Knowledge<'i>,
    source: &'k str,
    owners: Option<Owners>,
}

impl Entry {
    /// Whether it is neither rejected, retired nor superseded.
    pub fn is_live(&self) -> bool {
        !matches!(self.status, Some(Status::Rejected | Status::Retired | Status::Superseded))
    }

    /// Whether agents get it as something to rely on.
    pub fn is_usable(&self) -> bool {
        !self.withheld && !self.verdict.is_doubtful()
    }

    /// Whether it is live, and is violated or needs a recheck.
    pub fn is_doubtful(&self) -> bool {
        self.is_live() && self.verdict.is_doubtful()
    }

    /// Why it is in the review queue, if it is.
    pub fn reason(&self) -> Option<Reason> {
        self.queued.as_ref().map(|(reason, _)| *reason)
    }
}

impl<'k, 'i> EntryBuilder<'k, 'i> {
    /// Owners and directories are those of `source`.
    pub fn new(knowledge: &'k Knowledge<'i>, source: &'k str) -> Result<Self> {
        let owners = knowledge.code_of(source).map(|code| find_owners(&code.reader, code.graph()?.view));
        Ok(Self { knowledge, source, owners: owners.transpose()?.flatten().map(|(_, owners)| owners) })
    }

    pub fn claim(&self, state: &ClaimState) -> Result<Entry> {
        let (claim, record) = (&state.claim, self.knowledge.record(state)?);
        let paths_source = self.knowledge.source_of_paths(claim);
        let is_superseded = !state.is_rejected_or_retired() && is_replaced(state);
        let entry = Entry {
            id: claim.id.as_str().to_owned(),
            kind: record.kind,
            text: record.text,
            origin: Some(claim.origin),
            status: Some(if is_superseded { Status::Superseded } else { record.status }),
            verdict: record.verdict,
            withheld: record.gate_result != GateResult::Cleared || state.is_shadowed(),
            about: claim.paths.iter().map(|glob| self.spelled(paths_source, glob)).collect(),
            owners: BTreeSet::new(),
            is_page: false,
            can_be_reconfirmed: record.can_be_reconfirmed,
            queued: None,
            facts: Facts {
                order: CodeOrder::of(claim),
                searched_text: format!("{}\n{}", claim.text, claim.quote.as_deref().unwrap_or_default()),
                files: cited_files(state),
                globs: claim.paths.clone(),
                subject: Some(claim.id.clone()),
                supersedes: claim.supersedes.clone(),
                ..Facts::default()
            },
        };
        self.placed(entry, &record.anchors, if paths_source == self.source { &claim.paths } else { &[] })
    }

    pub fn page(&self, page: &Page) -> Result<Entry> {
        let (knowledge, mut verdict) = (self.knowledge, Verdict::Holds);
        let (mut citations, mut doubtful_folders) = (Vec::new(), BTreeSet::new());
        for section in &page.outline.sections {
            let CheckedSection { assessment, references, .. } =
                knowledge.assessed_section(page, &section.id)?;
            if assessment.verdict.is_doubtful() {
                doubtful_folders.extend(
                    references.iter().map(|citation| path::parent(citation.current_path()).to_owned()),
                );
            }
            verdict = verdict.max(assessment.verdict);
            citations.extend(references);
        }
        let state = knowledge.page_state(&page.path)?;
        let waiting = state.as_ref().filter(|state| state.gate_result() == GateResult::AwaitsReview);
        let now = citations.iter().filter_map(|citation| Some(citation.place()?.path.clone()));
        let files = citations.iter().map(|citation| citation.path.clone()).chain(now);
        let entry = Entry {
            id: page.path.clone(),
            kind: PAGE_KIND.to_owned(),
            text: page.title().to_owned(),
            origin: None,
            status: state.as_ref().map(|state| state.status()),
            verdict,
            withheld: !knowledge.allows_page(&page.path)?,
            about: Vec::new(),
            owners: BTreeSet::new(),
            is_page: true,
            can_be_reconfirmed: false,
            queued: waiting.map(|state| (Reason::to_decide(state.status()), Default::default())),
            facts: Facts {
                searched_text: format!("{}\n{}", page.name(), page.text.as_str()),
                files: files.chain([page.name().to_owned()]).collect(),
                subject: state.map(|state| state.id),
                ..Facts::default()
            },
        };
        let mut entry = self.placed(entry, &citations, &[])?;
        entry.facts.sound_folders = &entry.facts.folders - &doubtful_folders;
        Ok(entry)
    }

    /// Adds the fields that depend on the location of its code. `globs` belong to the source being read.
    fn placed(&self, mut entry: Entry, citations: &[AnchorRecord], globs: &[String]) -> Result<Entry> {
        let labels =
            citations.iter().map(|citation| self.spelled(&citation.source, &citation.current_label()));
        entry.about.splice(..0, labels);
        let mut seen = BTreeSet::new();
        entry.about.retain(|label| seen.insert(label.clone()));
        let facts = &mut entry.facts;
        facts.searched_text = format!("{}\n{}", facts.searched_text, entry.about.join("\n")).to_lowercase();
        facts.is_code_missing = citations.iter().any(|citation| citation.freshness == Freshness::Unknown);

        let here = citations.iter().filter(|citation| citation.source == self.source);
        let mut files = Vec::from_iter(here.map(AnchorRecord::current_path));
        // A glob from the root, such as `*.py`, is not about any one directory.
        let narrow = globs.iter().filter(|glob| !path::start_of_glob(glob).is_empty());
        if let Some(code) = self.knowledge.code_of(self.source) {
            let view = code.graph()?.view;
            files.extend(narrow.flat_map(|glob| view.files_matching(glob)).map(|file| view.path(file)));
        }
        facts.folders = BTreeSet::from_iter(files.iter().map(|file| path::parent(file)))
            .into_iter()
            .map(str::to_owned)
            .collect();
        let rules = files.iter().flat_map(|file| self.owners.iter().flat_map(|owners| owners.of(file)));
        entry.owners = rules.flat_map(|rule| &rule.owners).cloned().collect();
        Ok(entry)
    }

    fn spelled(&self, source: &str, label: &str) -> String {
        if source == self.source { label.to_owned() } else { path::of_source(source, label) }
    }
}
