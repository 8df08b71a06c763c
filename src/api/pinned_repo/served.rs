//! A repository as a server exposes it: at its pinned commits, and at the other revisions that a client may request.

use std::sync::Arc;

use super::fetch::Supply;
use super::pins::{Pinned, own_code};
use super::{Network, OpenIndexes, PinnedRepo, ReadOptions, SourceSet};
use crate::codec::hex;
use crate::codec::user_document::MAX_FORM_BYTES;
use crate::git::{Blob, KnowledgeCommit, Repository, Snapshot, SourceCommit};
use crate::index::{Indexing, Progress, ViewCache};
use crate::knowledge::format::{OWN_SOURCE, PAGES_SOURCE, Registration, is_commit_id, layout};
use crate::message::error::{Error, Result};
use crate::message::warning::Code;

const MAX_REVISION_BYTES: usize = 250;
const MIN_ID_DIGITS: usize = 7;

pub struct ServedRepo {
    repository: Repository,
    /// `None` if each call resolves its own.
    pinned: Option<Pinned>,
    /// Whether the pinned commit was `HEAD`.
    is_at_head: bool,
    source: String,
    /// The default sources of the multi-source tools, unless a call names others.
    several: Option<SourceSet>,
    network: Network,
    view_cache: ViewCache,
}

/// What one call asks for. Each defaults to the server's own.
#[derive(Default)]
pub struct RequestedPins<'a> {
    pub source: Option<&'a str>,
    /// Used instead of `source`.
    pub several: Option<&'a SourceSet>,
    pub revision: Option<&'a str>,
    /// Only a check: the call fails unless this is the server's knowledge commit.
    pub knowledge: Option<&'a str>,
    /// Whether the request can succeed without the code. The freshness of anchors is then `unknown`.
    pub is_for_knowledge: bool,
}

impl ServedRepo {
    pub fn new(repository: Repository, start: &ReadOptions<'_>, follows: bool) -> Result<Self> {
        if follows && (start.at.is_some() || start.knowledge.is_some()) {
            return Err(Error::usage(
                "--follow tracks HEAD and the knowledge ref, and --at and --knowledge pin them",
            )
            .hint("leave out one or the other"));
        }
        let several = start.several.cloned();
        let start = &ReadOptions { several: None, ..*start };
        let open = || {
            let repo = PinnedRepo::open(&repository, start, Indexing::QUIET)?;
            repo.fail_if_code_missing().map(|()| repo.pinned())
        };
        Ok(Self {
            pinned: (!follows).then(open).transpose()?,
            is_at_head: start.at.is_none() && start.is_of_own_source(),
            source: start.source.unwrap_or(OWN_SOURCE).to_owned(),
            several,
            repository,
            network: start.network,
            view_cache: ViewCache::default(),
        })
    }

    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    pub fn several(&self) -> Option<&SourceSet> {
        self.several.as_ref()
    }

    pub fn follows(&self) -> bool {
        self.pinned.is_none()
    }

    pub fn repo<'s>(
        &'s self,
        requested: &RequestedPins<'_>,
        progress: Progress<'s>,
    ) -> Result<PinnedRepo<'s>> {
        if let Some(several) = requested.several {
            let of_self = RequestedPins {
                source: Some(OWN_SOURCE),
                several: None,
                is_for_knowledge: true,
                ..*requested
            };
            let repo = self.repo(&of_self, progress)?;
            if let Some(revision) = requested.revision.filter(|_| repo.is_absent()) {
                return Err(not_served(revision));
            }
            return repo.across(several, requested.revision.is_some())?.with_code();
        }
        let (source, indexing) = (
            requested.source.unwrap_or(&self.source),
            Indexing { progress, view_cache: Some(&self.view_cache), is_time_limited: false },
        );
        let is_default = source == self.source && requested.revision.is_none();
        let own = match &self.pinned {
            Some(pinned) => PinnedRepo::at(
                &self.repository,
                pinned.clone(),
                indexing,
                Arc::new(Supply::new(self.network)),
            ),
            None => {
                let has_files = self.repository.work_dir().is_some() && self.source == OWN_SOURCE;
                let worktree =
                    has_files && (is_default || source == PAGES_SOURCE) && !self.repository.is_unborn()?;
                PinnedRepo::open(
                    &self.repository,
                    &ReadOptions {
                        source: Some(&self.source),
                        worktree,
                        network: self.network,
                        ..ReadOptions::default()
                    },
                    indexing,
                )?
            }
        };
        if ![OWN_SOURCE, PAGES_SOURCE].contains(&source)
            && own.store()?.own_names().has(source)
            && source != self.source
        {
            return self.repo(&RequestedPins { source: Some(OWN_SOURCE), ..*requested }, progress);
        }
        let of_pages = requested.revision.filter(|_| source == PAGES_SOURCE);
        requested
            .knowledge
            .into_iter()
            .chain(of_pages)
            .try_for_each(|asserted| assert_knowledge(own.knowledge_commit, asserted))?;
        let repo = match source {
            _ if is_default => self.noting_head(own),
            PAGES_SOURCE => return own.of_pages(),
            _ => {
                let usual = if source == self.source { own } else { own.of_source(source)? };
                match requested.revision.map(|revision| (revision, usual.of_revision(revision))) {
                    Some((revision, Err(_))) if requested.is_for_knowledge && is_commit_id(revision) => {
                        usual.over(source, Snapshot::absent(&self.repository, revision, usual.subpath()))?
                    }
                    Some((_, repo)) => repo?,
                    None => usual,
                }
            }
        };
        if requested.is_for_knowledge { Ok(repo) } else { repo.with_code() }
    }

    /// The registered sources, as a call that starts now would see them.
    pub fn source_names(&self) -> Result<Vec<String>> {
        self.repo(&RequestedPins { is_for_knowledge: true, ..RequestedPins::default() }, &|_, _| {})?
            .store()?
            .source_names()
    }

    /// If `HEAD` has moved, warns about that instead of reporting the differences as uncommitted edits.
    fn noting_head<'s>(&self, mut repo: PinnedRepo<'s>) -> PinnedRepo<'s> {
        if self.is_at_head
            && !self.follows()
            && let Ok(head) = self.repository.resolve("HEAD")
            && head != repo.snapshot.commit
        {
            repo.stands_for_checkout = false;
            repo.local_warnings.push(Code::PinBehind.with_message(format!(
                "HEAD has moved to {}. Pass that as `revision`, or restart the server; `--follow` would track it.",
                hex::short(&head.to_string())
            )));
        }
        repo
    }
}

/// The commit that a client's `revision` names in the source being read. `HEAD` means the commit being read.
///
/// Every failure has the same error, so that it reveals nothing about commits that are not served.
pub fn allowed(repo: &PinnedRepo<'_>, revision: &str) -> Result<SourceCommit> {
    let (snapshot, own) = (&repo.snapshot, repo.snapshot.commit);
    let refused = || not_served(revision);
    // Other syntax searches messages and reflogs, of the knowledge ref too.
    let is_plain = |character: char| character.is_alphanumeric() || "._-/~^+@".contains(character);
    if revision.len() > MAX_REVISION_BYTES || !revision.chars().all(is_plain) {
        return Err(refused());
    }
    let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
    let spelled = if matches!(name, "HEAD" | "@") { format!("{own}{steps}") } else { revision.to_owned() };
    let commit = snapshot
        .repository
        .resolve(&spelled)
        .ok()
        .filter(|&commit| snapshot.at(commit).is_ok())
        .ok_or_else(refused)?;
    let is_served = snapshot.repository.is_ancestor(commit.id(), own.id())
        || (!snapshot.repository.is_store() && snapshot.repository.is_on_branch_or_tag(commit)?)
        || (is_recorded(repo, &commit.to_string())? && !snapshot.repository.is_stashed(commit)?);
    if is_served { Ok(commit) } else { Err(refused()) }
}

fn not_served(revision: &str) -> Error {
    Error::failure(format!("`{revision}` is not a revision that this server reads"))
        .hint("name a branch, a tag, a commit reachable from one, or the commit of an anchor")
}

/// Whether a claim or a section cites it, or the source was once registered at it. After a squash merge, no branch
/// reaches such a commit.
fn is_recorded(repo: &PinnedRepo<'_>, commit: &str) -> Result<bool> {
    let source = &repo.pins.source;
    let is_cited = repo.with_local_code_and_knowledge(|OpenIndexes { knowledge, .. }| {
        Ok(knowledge
            .anchors()
            .any(|anchor| anchor.commit == commit && knowledge.source_of(&anchor) == source))
    });
    Ok(is_cited? || was_registered(repo, commit)?)
}

/// A client whose knowledge is a little behind asks for such a commit.
fn was_registered(repo: &PinnedRepo<'_>, commit: &str) -> Result<bool> {
    let (store, file) = (repo.store()?, layout::source(&repo.pins.source));
    let Ok(now) = store.registration(&repo.pins.source) else { return Ok(false) };
    let versions = repo.repository.versions(store.reader.commit(), &[file.as_str()].into())?;
    let parse = |blob| match store.reader.blob(blob, MAX_FORM_BYTES as u64) {
        Ok(Blob::Bytes(bytes)) => Registration::parse(&String::from_utf8_lossy(&bytes)).ok(),
        _ => None,
    };
    Ok(versions
        .into_values()
        .flatten()
        .filter_map(parse)
        .any(|old| old.commit == commit && old.remote == now.remote))
}

fn assert_knowledge(own: Option<KnowledgeCommit>, asserted: &str) -> Result<()> {
    let own = own.map(|commit| commit.id().to_string());
    if asserted.len() >= MIN_ID_DIGITS
        && own.as_ref().is_some_and(|own| own.starts_with(&asserted.to_ascii_lowercase()))
    {
        return Ok(());
    }
    let own = own.map_or_else(|| "no knowledge".to_owned(), |own| format!("the knowledge commit {own}"));
    Err(Error::failure(format!("this server reads {own}, and not `{asserted}`"))
        .hint("leave the argument out to read what it has"))
}

impl PinnedRepo<'_> {
    /// Another source at its default commit, with the same knowledge.
    fn of_source(&self, source: &str) -> Result<Self> {
        let code = match source {
            OWN_SOURCE => match &self.own_code {
                Some(pinned) => pinned.clone(),
                None => own_code(self.repository, &ReadOptions::default(), &self.supply)?,
            },
            _ => self.supply.source(self.repository, source, &self.store()?.registration(source)?, None)?,
        };
        self.over(source, code)
    }

    /// Fetches only a cited or once-registered commit, so a client cannot make the server fetch or show any other.
    fn of_revision(&self, revision: &str) -> Result<Self> {
        let source = &self.pins.source;
        if self.pins.source_commit.as_deref() == Some(revision) {
            return self.over(source, self.snapshot.committed());
        }
        if *source != OWN_SOURCE
            && is_commit_id(revision)
            && self.snapshot.repository.find_commit(revision).is_none()
            && is_recorded(self, revision)?
        {
            let registration = self.store()?.registration(source)?;
            return self
                .over(source, self.supply.source(self.repository, source, &registration, Some(revision))?);
        }
        self.over(source, self.snapshot.at(allowed(self, revision)?)?)
    }

    fn of_pages(&self) -> Result<Self> {
        self.over(PAGES_SOURCE, self.code.clone())
    }
}
