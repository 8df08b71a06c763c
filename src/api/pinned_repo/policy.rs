//! Finds the review policy that applies to a request, and hides withheld pages from commands that read pages as files.

use super::{PinnedRepo, ReadOptions, pins};
use crate::git::Snapshot;
use crate::knowledge::format::layout;
use crate::knowledge::policy::Policy;
use crate::message::error::{ErrorKind, Result};
use crate::message::quote::count;
use crate::message::warning::{Code, Warning};

impl PinnedRepo<'_> {
    /// The policy of `self`, whichever source is read, since the knowledge base belongs to this repository. Naming an
    /// unavailable commit must not disable the policy, so in that case the policy of `HEAD` applies.
    pub(in crate::api) fn policy(&self) -> Result<Option<Policy>> {
        let Some(code) = self.policy_code.as_ref().or(self.own_code.as_ref()) else { return Ok(None) };
        let head =
            code.is_absent.then(|| pins::own_code(self.repository, &ReadOptions::default(), &self.supply));
        match Policy::of(head.transpose()?.as_ref().unwrap_or(code)) {
            Err(error) if error.kind == ErrorKind::Unavailable && !self.has_knowledge()? => Ok(None),
            policy => policy,
        }
    }

    /// A copy that uses the policy of the commit that `revision` names.
    pub(in crate::api) fn under_policy_of(&self, revision: &str) -> Result<Self> {
        if self.pins.source != crate::code::OWN_SOURCE {
            return Ok(self.clone());
        }
        Ok(Self { policy_code: Some(self.code.at(self.code.repository.resolve(revision)?)?), ..self.clone() })
    }

    /// Whether there is a knowledge ref, or any proposal.
    pub(in crate::api) fn has_knowledge(&self) -> Result<bool> {
        let proposals = || self.own_code.as_ref().map(|code| code.reader().proposals()).transpose();
        Ok(self.knowledge_commit.is_some() || !proposals()?.unwrap_or_default().is_empty())
    }

    /// The files being read, without withheld pages, and a warning if any are withheld.
    pub(in crate::api) fn admitted_files(&self) -> Result<(Snapshot, Option<Warning>)> {
        if !self.reads_pages() {
            return Ok((self.snapshot.clone(), None));
        }
        let withheld = self.withheld_pages()?;
        let warning = withheld_pages_warning(&withheld);
        Ok((self.snapshot.without(withheld), warning))
    }

    /// The files below `knowledge/` that no agent may read.
    pub(in crate::api) fn withheld_pages(&self) -> Result<Vec<String>> {
        if self.policy()?.is_none() {
            return Ok(Vec::new());
        }
        self.with_local_code_and_knowledge(|opened| {
            let mut withheld = Vec::new();
            for entry in opened.knowledge.store.reader.files(layout::PAGES)? {
                withheld.extend((!opened.knowledge.allows_page(&entry.path)?).then_some(entry.path));
            }
            Ok(withheld)
        })
    }
}

pub(in crate::api) fn withheld_pages_warning(withheld: &[String]) -> Option<Warning> {
    let pages = withheld.iter().filter(|file| layout::Role::of(file) == layout::Role::Page).count();
    (pages > 0).then(|| {
        Code::ReviewRequired
            .with_message(format!("Withheld, as rejected or not yet approved: {}.", count(pages, "page")))
    })
}
