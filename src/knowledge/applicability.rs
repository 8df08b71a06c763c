//! Finds the claims that apply to this repository only through a source registration, or that would apply if it were
//! registered correctly.

use std::collections::BTreeSet;

use super::format::documents::Tag;
use super::format::{Claim, OWN_SOURCE, Registration};
use super::{ClaimState, Knowledge};
use crate::message::error::Result;

impl Knowledge<'_> {
    /// The active claims that apply to this repository's code.
    pub fn own_claims(&self) -> Result<Vec<ClaimState>> {
        let claims = self.written_claims().filter(|claim| self.sources_of(claim).contains(&OWN_SOURCE));
        self.in_force(claims)
    }

    /// The active claims that have only paths and name no repository. A registered clone that uses a shared knowledge
    /// base assumes that they are about another repository.
    pub fn unplaced_claims(&self) -> Result<Vec<ClaimState>> {
        let is_unplaced = |claim: &Claim| claim.anchors.is_empty() && claim.root_commit.is_none();
        self.in_force(self.claims_with_paths_in(OWN_SOURCE).filter(is_unplaced))
    }

    /// The source names in claims or sections that may mean this repository, but are not treated as `self`: names that
    /// are not registered, and sources whose commit is in this history but whose remote is not `origin`.
    pub fn doubtful_names(&self) -> Result<Vec<String>> {
        let (own, registered) = (self.store.own_names(), self.store.registrations()?);
        let with_paths = self.catalog.tagged(Tag::Glob, &[]);
        let with_paths =
            BTreeSet::from_iter(with_paths.iter().filter_map(|(fields, _)| fields.split('\0').next()));
        let is_in_force =
            |name: &&str| self.in_force(self.claims_with_paths_in(name)).is_ok_and(|all| !all.is_empty());
        let is_unknown =
            |name: &&str| *name != OWN_SOURCE && registered.iter().all(|(known, _)| known != name);
        let is_akin = |found: &Registration| {
            found.subpath.is_none() && self.repository().find_commit(&found.commit).is_some()
        };
        let akin = registered.iter().filter(|(name, found)| {
            own.for_records() == OWN_SOURCE && found.as_ref().is_ok_and(is_akin) && self.catalog.cites(name)
        });
        let unknown = with_paths.iter().copied().filter(is_unknown).filter(is_in_force);
        Ok(akin.map(|(name, _)| name.as_str()).chain(unknown).map(str::to_owned).collect())
    }

    fn in_force(&self, claims: impl Iterator<Item = Claim>) -> Result<Vec<ClaimState>> {
        let mut states = self.states(claims.collect())?;
        states.retain(ClaimState::is_current);
        Ok(states)
    }

    fn claims_with_paths_in(&self, source: &str) -> impl Iterator<Item = Claim> {
        let files =
            BTreeSet::from_iter(self.catalog.tagged(Tag::Glob, &[source]).into_iter().map(|(_, file)| file));
        files.into_iter().filter_map(|file| self.catalog.claim(file).ok())
    }
}
