//! Wraps each answer with its pins, and with the warnings that any answer may need.

use serde::Serialize;

use super::context::Safety;
use super::{Pins, Reading};
use crate::error::Error;
use crate::git::ObjectId;
use crate::graph::Graph;
use crate::knowledge::format::OWN_SOURCE;
use crate::warning::{self, Code, Warning};

#[derive(Serialize)]
pub struct Answer<T> {
    pub pins: Pins,
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub body: T,
}

/// What happened to a request before it came to be read here.
#[derive(Clone, Default)]
pub struct Circumstances {
    pub safety: Safety,
    pub warnings: Vec<Warning>,
}

impl<T> Answer<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        Answer { pins: self.pins, warnings: self.warnings, body: change(self.body) }
    }
}

impl Reading<'_> {
    pub fn answer<T>(&self, body: T, warnings: impl IntoIterator<Item = Option<Warning>>) -> Answer<T> {
        let warnings = warnings.into_iter().chain([self.lack_warning()]);
        let mut warnings = warnings.flatten().chain(self.local_warnings.clone()).collect();
        warning::tidy(&mut warnings);
        Answer { pins: self.pins.clone(), warnings, body }
    }

    pub fn under(mut self, circumstances: &Circumstances) -> Self {
        self.safety = circumstances.safety;
        self.local_warnings.extend(circumstances.warnings.iter().cloned());
        self
    }

    pub(super) fn safety(&self) -> Safety {
        Safety { network_used: self.safety.network_used || self.supply.has_used_network(), ..self.safety }
    }

    /// What [`Self::answer`] adds to an answer for code that could not be had, as a line of any format.
    pub(super) fn unavailable_bytes(&self) -> usize {
        let lack = self.lack_warning();
        let all =
            self.local_warnings.iter().chain(&lack).filter(|warning| warning.code == Code::SourceUnavailable);
        all.map(|warning| serde_json::json!(warning).to_string().len() + 1).sum()
    }

    /// Warns if any of these files has uncommitted edits.
    pub(super) fn worktree_warning<'p>(
        &self,
        files: impl IntoIterator<Item = (&'p str, ObjectId)>,
    ) -> Option<Warning> {
        if !self.stands_for_checkout {
            return None;
        }
        let (reader, mut seen) = (self.snapshot.reader(), std::collections::BTreeSet::new());
        let edited =
            files.into_iter().filter(|&(path, id)| seen.insert(path) && reader.differs_on_disk(path, id));
        Warning::worktree_differs(&edited.map(|(path, _)| path).collect::<Vec<_>>())
    }

    /// Like [`Self::worktree_warning`], for files of the index.
    pub(super) fn edits_warning<'p>(
        &self,
        graph: &Graph<'_>,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Option<Warning> {
        let with_blob = |path| {
            let file = graph.view.file(graph.view.find(path)?);
            file.status.skip().is_none().then(|| (path, file.blob()))
        };
        self.worktree_warning(paths.into_iter().filter_map(with_blob))
    }

    /// Says how to see uncommitted files, if those may be what was not found.
    pub(super) fn explained(&self, error: Error) -> Error {
        let is_unseen = error.may_be_uncommitted && !self.pins.worktree && self.pins.source == OWN_SOURCE;
        match self.uncommitted_hint.filter(|_| is_unseen) {
            Some(hint) => Error { may_be_uncommitted: false, ..error }.further_hint(hint),
            None => error,
        }
    }

    /// A service's refusal says more than that nothing was fetched in its place.
    fn lack_warning(&self) -> Option<Warning> {
        let is_explained = self.local_warnings.iter().any(|warning| warning.code == Code::SourceUnavailable);
        self.supply.warning().filter(|_| !is_explained)
    }
}
