//! `knowledge search`: finds claims and pages by text and state. It is meant for people, and includes withheld ones.

use std::collections::BTreeSet;

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::{Entry, Inventory, PAGE_KIND};
use crate::api::claims::about_paths;
use crate::api::request::{Operation, OperationKind, one_of};
use crate::api::{Answer, PageInfo, PagingArguments, PinnedRepo};
use crate::knowledge::format::{KINDS, MIN_ID_DIGITS};
use crate::knowledge::{Status, Verdict};
use crate::message::error::Result;

/// Search claims and pages, including withheld ones, by text, kind, status, verdict, owner or path
#[derive(Clone, Default, Args)]
#[command(after_help = "Example:\n  git ctx knowledge search retry --verdict recheck --owner @acme/payments")]
pub struct Search {
    /// Words that must all appear in the text or anchors of a result, or a prefix of a claim's id
    pub words: Vec<String>,
    /// Only claims of this kind, or only pages
    #[arg(long, value_parser = PossibleValuesParser::new(kinds()))]
    pub kind: Option<String>,
    /// Only results with this status. usable: given to agents to rely on. doubtful: violated, or needs a recheck
    /// [default: all but superseded]
    #[arg(long, value_parser = one_of(StatusFilter::VARIANTS, StatusFilter::name))]
    pub status: Option<StatusFilter>,
    /// Only results with this verdict. A page has the verdict of its worst section
    #[arg(long, value_parser = one_of(Verdict::VARIANTS, Verdict::name))]
    pub verdict: Option<Verdict>,
    /// Only results about files of this owner, as written in CODEOWNERS
    #[arg(long, value_name = "NAME")]
    pub owner: Option<String>,
    /// Only results about this file, directory or glob; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    pub paths: Vec<String>,
    #[command(flatten)]
    pub paging: PagingArguments<50>,
}

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum StatusFilter {
    Usable,
    Doubtful,
    Withheld,
    Proposed,
    Approved,
    Deferred,
    Rejected,
    Retired,
    Superseded,
}

#[derive(Serialize)]
pub struct Found {
    /// The claims in the order of their code, and then the pages.
    pub entries: Vec<Entry>,
    /// The owners of all claims and pages, not only of the results.
    pub owners: BTreeSet<String>,
    #[serde(flatten)]
    pub page: PageInfo,
}

/// All that [`Search::kind`] takes.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    KINDS.into_iter().map(|(kind, _)| kind).chain([PAGE_KIND])
}

impl StatusFilter {
    pub fn name(self) -> &'static str {
        self.into()
    }

    fn accepts(self, entry: &Entry) -> bool {
        match self {
            Self::Usable => entry.is_usable(),
            Self::Doubtful => entry.is_doubtful(),
            Self::Withheld => entry.withheld && entry.status != Some(Status::Superseded),
            _ => entry.status.is_some_and(|status| status.name() == self.name()),
        }
    }
}

impl crate::api::Request for Search {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }
}

impl Operation for Search {
    type Response = Found;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Found>> {
        self.within(&Inventory::take(repo, None, &|_, _| {})?, repo)
    }
}

impl Search {
    /// `inventory` must be the inventory of `repo`.
    pub fn within(&self, inventory: &Inventory, repo: &PinnedRepo<'_>) -> Result<Answer<Found>> {
        let is_about = about_paths(&self.paths)?;
        let words = self.words.join(" ").to_lowercase();
        let has = |entry: &Entry, word: &str| {
            entry.facts.searched_text.contains(word)
                || (!entry.is_page && word.len() >= MIN_ID_DIGITS && entry.id.starts_with(word))
        };
        let is_wanted = |entry: &&Entry| {
            self.kind.as_ref().is_none_or(|kind| *kind == entry.kind)
                && self
                    .status
                    .map_or(entry.status != Some(Status::Superseded), |status| status.accepts(entry))
                && self.verdict.is_none_or(|verdict| verdict == entry.verdict)
                && self
                    .owner
                    .as_ref()
                    .is_none_or(|owner| entry.owners.iter().any(|own| own.eq_ignore_ascii_case(owner)))
                && words.split_whitespace().all(|word| has(entry, word))
                && is_about(&entry.facts.files, &entry.facts.globs)
        };
        let (entries, page) =
            self.paging.get().apply(inventory.entries.iter().map(AsRef::as_ref).filter(is_wanted));
        let owners = BTreeSet::from_iter(inventory.entries.iter().flat_map(|entry| &entry.owners));
        let found = Found {
            entries: entries.into_iter().cloned().collect(),
            owners: owners.into_iter().cloned().collect(),
            page,
        };
        Ok(inventory.answer(repo, found, page.warning("claims and pages")))
    }
}
