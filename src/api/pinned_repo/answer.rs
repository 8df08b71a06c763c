//! Wraps each response with its pinned commits, and with the warnings that any response may need.

use serde::Serialize;

use super::Safety;
use super::{PinnedRepo, Pins};
use crate::git::ObjectId;
use crate::graph::Graph;
use crate::knowledge::format::OWN_SOURCE;
use crate::message::error::Error;
use crate::message::warning::{self, Code, Warning};

#[derive(Serialize)]
pub struct Answer<T> {
    pub pins: Pins,
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub body: T,
}

impl<T> Answer<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        Answer { pins: self.pins, warnings: self.warnings, body: change(self.body) }
    }
}

impl PinnedRepo<'_> {
    pub fn answer<T>(&self, body: T, warnings: impl IntoIterator<Item = Option<Warning>>) -> Answer<T> {
        let warnings = warnings.into_iter().chain([self.missing_code_warning()]);
        let mut warnings = warnings.flatten().chain(self.local_warnings.clone()).collect();
        warning::tidy(&mut warnings);
        Answer { pins: self.pins.clone(), warnings, body }
    }

    /// Records what happened before the request ran here, such as a call to a service.
    pub fn after(mut self, safety: Safety, warnings: &[Warning]) -> Self {
        self.safety = safety;
        self.local_warnings.extend_from_slice(warnings);
        self
    }

    /// `git clone` does not fetch the knowledge ref, so this says how to get it. The text must be no longer than
    /// [`Warning::knowledge_behind`], whose reserved space it uses in a packet.
    pub(in crate::api) fn no_knowledge_warning(&self) -> Option<Warning> {
        let repository = self.repository;
        let is_said = self.local_warnings.iter().any(|warning| warning.code == Code::KnowledgeBehind);
        if self.knowledge_commit.is_some() || is_said || repository.is_mirror() {
            return None;
        }
        let verb = match repository.remote_has_knowledge(&repository.knowledge_remote(None).ok()??) {
            Some(true) => "has",
            Some(false) => return None,
            None => "may have",
        };
        Some(
            Code::NoKnowledge
                .with_message(format!("The remote {verb} team knowledge. `git ctx init` gets it.")),
        )
    }

    pub(in crate::api) fn safety(&self) -> Safety {
        Safety { network_used: self.safety.network_used || self.supply.has_used_network(), ..self.safety }
    }

    /// The size of the warnings about unavailable code that [`Self::answer`] adds, in any format.
    pub(in crate::api) fn unavailable_bytes(&self) -> usize {
        let lack = self.missing_code_warning();
        let all =
            self.local_warnings.iter().chain(&lack).filter(|warning| warning.code == Code::SourceUnavailable);
        all.map(|warning| serde_json::json!(warning).to_string().len() + 1).sum()
    }

    /// Warns if any of these files has uncommitted edits.
    pub(in crate::api) fn worktree_warning<'p>(
        &self,
        files: impl IntoIterator<Item = (&'p str, ObjectId)>,
    ) -> Option<Warning> {
        if !self.stands_for_checkout {
            return None;
        }
        let mut seen = std::collections::BTreeSet::new();
        let files: Vec<_> = files.into_iter().filter(|&(path, _)| seen.insert(path)).collect();
        Warning::worktree_differs(&self.snapshot.reader().edited_on_disk(&files))
    }

    /// Like [`Self::worktree_warning`], for files of the index.
    pub(in crate::api) fn edits_warning<'p>(
        &self,
        graph: &Graph<'_>,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Option<Warning> {
        let with_blob = |path| {
            let file = graph.view.root().file(graph.view.root().find(path)?);
            file.status.skip().is_none().then(|| (path, file.blob()))
        };
        self.worktree_warning(paths.into_iter().filter_map(with_blob))
    }

    /// Adds a hint on how to include uncommitted files, if the missing item may be in one.
    pub(in crate::api) fn explained(&self, error: Error) -> Error {
        let is_unseen = error.may_be_uncommitted && !self.pins.worktree && self.pins.source == OWN_SOURCE;
        match self.uncommitted_hint.filter(|_| is_unseen) {
            Some(hint) => Error { may_be_uncommitted: false, ..error }.further_hint(hint),
            None => error,
        }
    }

    /// A service's error is more informative than a warning that nothing was fetched.
    fn missing_code_warning(&self) -> Option<Warning> {
        let is_explained = self.local_warnings.iter().any(|warning| warning.code == Code::SourceUnavailable);
        self.supply.warning().filter(|_| !is_explained)
    }
}
