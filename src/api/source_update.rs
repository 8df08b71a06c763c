//! `source fetch` and `source update`: fetches a source's code in advance, or moves the source to another commit and
//! reports the knowledge that goes stale.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::findings::SectionFinding;
use super::pinned_repo::OpenIndexes;
use super::request::{Operation, OperationKind};
use super::sources::{SourceRecord, check_subpath, record};
use super::writing::unchanged;
use super::{Answer, ClaimRecord, PinnedRepo};
use crate::codec::hex;
use crate::git::Snapshot;
use crate::knowledge::findings::Records;
use crate::knowledge::format::{Anchor, Registration};
use crate::knowledge::freshness::Freshness;
use crate::knowledge::{Knowledge, KnowledgeEdit, KnowledgeStore};
use crate::message::error::Result;

pub struct Fetch {
    pub name: String,
    /// The revision of the source.
    pub at: Option<String>,
}

pub struct Update {
    pub name: String,
    /// The revision of the source.
    pub at: Option<String>,
}

/// A planned update of a source, which is not recorded yet.
pub(super) struct Move {
    name: String,
    moved: Registration,
    previous_commit: String,
    stale: (Vec<ClaimRecord>, Vec<SectionFinding>),
}

#[derive(Serialize)]
pub struct Fetched {
    pub source: SourceRecord,
    pub blobs_fetched: usize,
}

#[derive(Serialize)]
pub struct Updated {
    pub source: SourceRecord,
    pub previous_commit: String,
    /// These were not stale at the previous commit.
    pub stale_claims: Vec<ClaimRecord>,
    pub stale_sections: Vec<SectionFinding>,
}

impl super::Request for Fetch {
    fn access(&self) -> OperationKind {
        OperationKind::Register
    }
}

/// Fetches every file below the subpath, and each cited file at the commit where it was cited.
impl Operation for Fetch {
    type Response = Fetched;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Fetched>> {
        let name = self.name.as_str();
        let at = self.at.as_deref();
        let registration = repo.store()?.registration(name)?;
        let code = repo.supply.source(repo.repository, name, &registration, at)?;
        let code = repo.supply.submodules(&code, None)?;
        let current = repo.supply.files(&code, |reader| reader.files(""))?;
        repo.fail_if_code_missing()?;
        let blobs_fetched = current + fetch_as_cited(repo, name, &registration, &anchors(repo, name)?);
        let source = record(repo.repository, name, registration, None);
        Ok(repo.answer(Fetched { source, blobs_fetched }, []))
    }
}

impl super::Request for Update {
    fn access(&self) -> OperationKind {
        OperationKind::Register
    }
}

impl Operation for Update {
    type Response = Updated;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Updated>> {
        let planned = Move::to(repo, &self.name, Move::target(repo, &self.name, self.at.as_deref())?)?;
        let (after, is_new, mut updated) = record_moves(repo, vec![planned])?;
        Ok(after.answer(updated.remove(0), [unchanged(is_new, "The source is already at this commit")]))
    }
}

impl Move {
    pub fn target(repo: &PinnedRepo<'_>, name: &str, at: Option<&str>) -> Result<String> {
        let remote = repo.store()?.registration(name)?.remote;
        repo.supply.resolve(repo.repository, name, &remote, at.unwrap_or("HEAD"))
    }

    pub fn to(repo: &PinnedRepo<'_>, name: &str, commit: String) -> Result<Self> {
        let old = repo.store()?.registration(name)?;
        let moved = Registration { commit, ..old.clone() };
        let code = repo.supply.source(repo.repository, name, &moved, None)?;
        check_subpath(&code)?;
        let stale = match moved.commit == old.commit {
            true => Default::default(),
            false => going_stale(repo, name, &old, &code)?,
        };
        Ok(Self { name: name.to_owned(), moved, previous_commit: old.commit, stale })
    }
}

/// Records the updates in one commit. Also returns the resulting [`PinnedRepo`], and whether anything changed.
pub(super) fn record_moves<'r>(
    repo: &PinnedRepo<'r>,
    moves: Vec<Move>,
) -> Result<(PinnedRepo<'r>, bool, Vec<Updated>)> {
    let write = |store: &KnowledgeStore| {
        let (mut due, mut subjects) = (Vec::new(), Vec::new());
        for Move { name, moved, .. } in &moves {
            let stored = store.registration(name)?;
            if stored.commit != moved.commit {
                let (from, to) = (hex::short(&stored.commit), hex::short(&moved.commit));
                subjects.push(format!("Move source {name} from {from} to {to}"));
                due.push((name, Registration { commit: moved.commit.clone(), ..stored }));
            }
        }
        let mut change = KnowledgeEdit::new(match &subjects[..] {
            [only] => only.clone(),
            all => format!("Move {} sources", all.len()),
        });
        due.iter().try_for_each(|(name, registration)| change.put_registration(store, name, registration))?;
        Ok(change)
    };
    let (after, is_new) = if moves.is_empty() { (repo.clone(), false) } else { repo.write(write)? };
    let updated = |Move { name, moved, previous_commit, stale: (stale_claims, stale_sections) }| Updated {
        source: record(repo.repository, &name, moved, None),
        previous_commit,
        stale_claims,
        stale_sections,
    };
    Ok((after, is_new, moves.into_iter().map(updated).collect()))
}

/// It fetches the cited files, and the rest only if some code has left its file.
fn going_stale(
    repo: &PinnedRepo<'_>,
    name: &str,
    old: &Registration,
    code: &Snapshot,
) -> Result<(Vec<ClaimRecord>, Vec<SectionFinding>)> {
    let anchors = anchors(repo, name)?;
    if anchors.is_empty() || code.is_absent {
        return Ok(Default::default());
    }
    let paths: BTreeSet<&str> = anchors.iter().map(|anchor| anchor.path.as_str()).collect();
    repo.supply.files(code, |reader| reader.entries(&paths))?;
    // The remote may have dropped the old commit, which is one reason to move on.
    let before = repo.supply.source(repo.repository, name, old, None).ok();
    before
        .iter()
        .try_for_each(|before| repo.supply.files(before, |reader| reader.entries(&paths)).map(drop))?;
    fetch_as_cited(repo, name, old, &anchors);

    let moved = repo.over(name, code.clone())?;
    let is_in_doubt = moved.with_local_code_and_knowledge(|OpenIndexes { knowledge, .. }| {
        let placements = anchors.iter().map(|anchor| knowledge.place(anchor)).collect::<Result<Vec<_>>>()?;
        Ok(placements.iter().any(|placement| placement.freshness == Freshness::Unknown))
    })?;
    if is_in_doubt {
        repo.supply.files(code, |reader| reader.files(""))?;
    }
    moved.with_local_code_and_knowledge(|opened| {
        newly_stale(opened, before.as_ref().map(|before| opened.knowledge_at(before)).as_ref())
    })
}

fn newly_stale(
    OpenIndexes { code, knowledge, .. }: &OpenIndexes<'_>,
    before: Option<&Knowledge<'_>>,
) -> Result<(Vec<ClaimRecord>, Vec<SectionFinding>)> {
    let went_stale = |anchors: &[Anchor]| {
        let is_stale =
            |at: &Knowledge<'_>, anchor| at.place(anchor).is_ok_and(|now| now.freshness.is_stale());
        anchors.iter().filter(|anchor| anchor.source == code.source).any(|anchor| {
            is_stale(knowledge, anchor) && !before.is_some_and(|before| is_stale(before, anchor))
        })
    };
    let Records { claims, sections } = knowledge.all_records()?;
    let claims =
        claims.iter().filter(|state| state.is_latest_stale_version() && went_stale(&state.claim.anchors));
    let sections = sections.into_iter().filter(|section| went_stale(&section.entry.citations.anchors));
    Ok((
        claims.map(|state| Ok(knowledge.record(state)?.without_withheld_text())).collect::<Result<_>>()?,
        SectionFinding::of_all(knowledge, sections)?,
    ))
}

fn anchors(repo: &PinnedRepo<'_>, name: &str) -> Result<Vec<Anchor>> {
    repo.with_local_code_and_knowledge(|OpenIndexes { knowledge, .. }| {
        Ok(knowledge.anchors().filter(|anchor| anchor.source == name).collect())
    })
}

/// An anchor into a source stores no text, so its own commit is needed to distinguish reformatting from a change. A
/// commit that the remote has dropped is skipped.
fn fetch_as_cited(
    repo: &PinnedRepo<'_>,
    name: &str,
    registration: &Registration,
    anchors: &[Anchor],
) -> usize {
    let mut by_commit: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for anchor in anchors {
        by_commit.entry(&anchor.commit).or_default().insert(&anchor.path);
    }
    let fetch = |(commit, paths): (&str, BTreeSet<&str>)| {
        let cited = repo.supply.source(repo.repository, name, registration, Some(commit))?;
        repo.supply.files(&cited, |reader| reader.entries(&paths))
    };
    by_commit.into_iter().flat_map(fetch).sum()
}
