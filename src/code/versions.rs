//! Warns if a source is read at a different version than the sources that depend on it require.

use std::collections::BTreeSet;

use super::Code;
use crate::codec::hex;
use crate::extract::versions::Release;
use crate::graph::RelationRecord;
use crate::index::{FileId, SourceId};
use crate::message::error::Result;
use crate::message::quote::{code, shorten};
use crate::message::warning::{self, Warning};

/// The maximum number of packages named in the warning.
const MAX_NAMED: usize = 2;
const MAX_VERSION_BYTES: usize = 60;

impl Code<'_> {
    /// Checks the packages that `relations` lead into, and those of the `shown` files that the root depends on.
    pub fn version_warning<'r>(
        &self,
        relations: impl IntoIterator<Item = &'r RelationRecord>,
        shown: impl IntoIterator<Item = FileId>,
    ) -> Result<Option<Warning>> {
        let graph = self.graph()?;
        let view = graph.view;
        let used = relations.into_iter().filter_map(|relation| relation.crossing);
        let used = used.map(|(user, provider)| (view.source_of(user), Some(user), provider));
        let shown = shown.into_iter().filter(|&file| view.source_of(file) != SourceId::ROOT);
        let uses = BTreeSet::from_iter(used.chain(shown.map(|file| (SourceId::ROOT, None, file))));
        let (mut seen, mut said) = (BTreeSet::new(), Vec::new());
        for (source, user, provider) in uses {
            // The manifest nearest to a use counts, and else the outermost. A member of a workspace may name no version.
            let mut all = graph.requirements(source, user, provider).into_iter();
            let found =
                if user.is_some() { all.find(|found| !found.versions.is_empty()) } else { all.next_back() };
            let found = found.filter(|found| !found.versions.is_empty());
            let pinned = self.part(view.source_of(provider));
            let Some(wanted) = found.filter(|found| seen.insert((source, &pinned.source, found.package)))
            else {
                continue;
            };
            let (snapshot, commit) = (&pinned.reader.snapshot, pinned.reader.commit().to_string());
            let tags = || snapshot.repository.tags_at(snapshot.commit);
            let release = Release { commit: &commit, version: wanted.version, tags: &tags };
            if wanted.registry.is_met(wanted.versions, &release) == Some(false) {
                let quoted = |text: &str| code(&shorten(text, MAX_VERSION_BYTES));
                let version = wanted.version.map(|version| format!(", which is {}", quoted(version)));
                said.push(format!(
                    "{} asks for {} at {}, but {} is read at {}{}.",
                    code(view.path(wanted.manifest)),
                    code(wanted.package),
                    quoted(&crate::git::without_credentials(wanted.versions.trim_start_matches(['@', ' ']))),
                    code(&pinned.source),
                    hex::short(&commit),
                    version.unwrap_or_default(),
                ));
            }
        }
        if said.len() > MAX_NAMED {
            let others = said.split_off(MAX_NAMED).len();
            said.push(format!("The same applies to {others} more."));
        }
        Ok((!said.is_empty()).then(|| warning::Code::VersionDiffers.with_message(said.join(" "))))
    }
}
