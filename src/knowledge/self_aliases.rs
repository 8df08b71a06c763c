//! Decides which records are about this repository, when several repositories share one knowledge base.
//!
//! `self` means a different repository in each of them. So a repository that is registered as a source writes records
//! under its registered name, and reads that name as `self`.

use super::Knowledge;
use super::format::{Anchor, Claim, OWN_SOURCE, Registration};
use crate::git::Repository;
use crate::message::error::Result;

/// A placeholder for the source of a record that says `self` but was written in another repository. It is not a valid
/// source name.
const ELSEWHERE: &str = "another repository";

#[derive(Default)]
pub struct SelfAliases {
    /// The names of the sources that register the whole of this clone's `origin`.
    registered: Vec<String>,
    /// Whether the knowledge comes from another repository than `origin`.
    uses_shared_knowledge: bool,
}

impl SelfAliases {
    pub(super) fn of(repository: &Repository, registrations: Vec<(String, Result<Registration>)>) -> Self {
        let is_own = std::cell::LazyCell::new(|| repository.recognizer());
        let registrations = registrations.into_iter();
        let own = registrations.filter(|(_, found)| {
            found.as_ref().is_ok_and(|found| found.subpath.is_none() && is_own(&found.remote))
        });
        Self {
            registered: own.map(|(name, _)| name).collect(),
            uses_shared_knowledge: repository.has_foreign_knowledge(),
        }
    }

    pub fn has(&self, source: &str) -> bool {
        source == OWN_SOURCE || self.registered.iter().any(|name| name == source)
    }

    /// What new records call this repository.
    pub fn for_records(&self) -> &str {
        self.registered.first().map_or(OWN_SOURCE, String::as_str)
    }

    /// Whether other repositories may read its records that say `self` as their own.
    pub fn is_unregistered_sharer(&self) -> bool {
        self.uses_shared_knowledge && self.registered.is_empty()
    }

    /// Whether it is registered in another repository's knowledge base, so that `self` probably means another
    /// repository.
    pub fn is_registered_sharer(&self) -> bool {
        self.uses_shared_knowledge && !self.registered.is_empty()
    }
}

impl Knowledge<'_> {
    /// The source that an anchor is in, as this clone calls it.
    pub fn source_of<'a>(&self, anchor: &'a Anchor) -> &'a str {
        let is_in_doubt = anchor.source == OWN_SOURCE && self.store.own_names().is_registered_sharer();
        if is_in_doubt && !self.is_of_this_repository(anchor) {
            ELSEWHERE
        } else {
            self.called(&anchor.source)
        }
    }

    /// The source that a claim's paths are in, as this clone calls it.
    pub fn source_of_paths<'c>(&self, claim: &'c Claim) -> &'c str {
        let repository = self.repository();
        match (&claim.source, &claim.root_commit) {
            (Some(source), _) => self.called(source),
            (None, Some(root)) if repository.lacks_history_of(root) => ELSEWHERE,
            (None, None) if self.store.own_names().is_registered_sharer() => {
                let anchor = claim.anchors.iter().find(|anchor| anchor.source == OWN_SOURCE);
                anchor.map_or(ELSEWHERE, |anchor| self.source_of(anchor))
            }
            (None, _) => OWN_SOURCE,
        }
    }

    /// The sources of its anchors, or else that of its paths.
    pub fn sources_of<'c>(&self, claim: &'c Claim) -> Vec<&'c str> {
        match &claim.anchors[..] {
            [] => vec![self.source_of_paths(claim)],
            anchors => anchors.iter().map(|anchor| self.source_of(anchor)).collect(),
        }
    }

    /// Whether this clone is responsible for checking and reviewing a record of this source, rather than another
    /// repository that shares the knowledge base.
    pub(super) fn answers_for(&self, source: &str) -> bool {
        source == self.code.source || !(self.store.own_names().is_registered_sharer() || source == ELSEWHERE)
    }

    pub fn is_responsible_for(&self, claim: &Claim) -> bool {
        self.sources_of(claim).into_iter().any(|source| self.answers_for(source))
    }

    /// Every name that records may use for the source being read.
    pub(super) fn recorded_names(&self) -> Vec<&str> {
        let registered = self.store.own_names().registered.iter().filter(|_| self.code.source == OWN_SOURCE);
        [&self.code.source].into_iter().chain(registered).map(String::as_str).collect()
    }

    /// `source update` reads this repository's registration under its own name, at the registered commit.
    fn called<'s>(&self, recorded: &'s str) -> &'s str {
        if recorded != self.code.source && self.store.own_names().has(recorded) {
            OWN_SOURCE
        } else {
            recorded
        }
    }

    /// After a squash merge no clone has the anchor's commit, and only its text can tell.
    fn is_of_this_repository(&self, anchor: &Anchor) -> bool {
        let file = || self.code_of(OWN_SOURCE)?.text(&anchor.path).ok()?;
        self.repository().find_commit(&anchor.commit).is_some()
            || anchor
                .text
                .as_ref()
                .is_some_and(|cited| file().is_some_and(|file| file.as_str().contains(cited)))
    }
}
