//! Opens several sources at once. Each is prepared separately, so one that is down, slow or broken only causes a
//! warning.

use super::fetch::Supply;
use super::pins::SourcePin;
use super::{PinnedRepo, Pins, SourceSet};
use crate::git::{Repository, Snapshot};
use crate::knowledge::format::{OWN_SOURCE, PAGES_SOURCE, Registration};
use crate::message::error::{Error, Result};

/// Per query.
const MAX_SOURCES: usize = 1000;

impl PinnedRepo<'_> {
    /// `self` must have been opened for the source `self`. If that source was not requested, the root has no code.
    pub(in crate::api) fn across(self, several: &SourceSet, names_revision: bool) -> Result<Self> {
        let store = self.store()?;
        let (mut wanted, own) = (store.registrations()?, store.own_names());
        let has_self = match several {
            SourceSet::All => true,
            SourceSet::Named(names) => {
                if names.contains(PAGES_SOURCE) {
                    return Err(Error::usage(
                        "the source `knowledge` contains the pages, and cannot be combined with other sources",
                    ));
                }
                let is_unknown =
                    |name: &&String| *name != OWN_SOURCE && wanted.iter().all(|(known, _)| known != *name);
                names.iter().find(is_unknown).map(|name| store.registration(name)).transpose()?;
                wanted.retain(|(name, _)| names.contains(name));
                names.iter().any(|name| own.has(name))
            }
        };
        wanted.retain(|(name, _)| !own.has(name));
        check(wanted.len(), !has_self && names_revision)?;

        let (repository, _step) = (self.repository, tracing::info_span!("open the sources").entered());
        let ready = |(name, registration): &(String, Result<Registration>), supply: &Supply| {
            Ok((name.clone(), whole_source(repository, name, &registration.clone()?, supply)?))
        };
        let deadline = Some(self.supply.deadline(repository));
        let others = self.supply.for_each(&wanted, |(name, _)| name.clone(), ready, deadline);
        let others: Vec<(String, Snapshot)> = others.into_iter().flatten().collect();

        let own_pin = self.pins.source_commit.clone().filter(|_| has_self);
        let own_pin = own_pin.map(|commit| SourcePin { name: OWN_SOURCE.to_owned(), commit });
        let pin = |(name, code): &(String, Snapshot)| SourcePin {
            name: name.clone(),
            commit: code.commit.to_string(),
        };
        let sources = Vec::from_iter(own_pin.into_iter().chain(others.iter().map(pin)));
        let pins = match has_self {
            true => Pins { sources, ..self.pins.clone() },
            false => Pins {
                source: sources.first().map_or(&wanted[0].0, |first| &first.name).clone(),
                source_commit: sources.first().map(|first| first.commit.clone()),
                sources,
                worktree: false,
                ..self.pins.clone()
            },
        };
        let (root, source) = match has_self {
            true => (self.code.clone(), OWN_SOURCE),
            false => (Snapshot::empty(repository), ""),
        };
        let code = root.beside(others);
        Ok(Self {
            snapshot: code.clone(),
            code,
            pins,
            root_source: source.to_owned(),
            is_across: true,
            ..self
        })
    }
}

fn check(count: usize, has_unused_revision: bool) -> Result<()> {
    if count > MAX_SOURCES {
        return Err(Error::usage(format!(
            "a query can read at most {MAX_SOURCES} sources, and this one has {count}"
        ))
        .hint("name only the relevant sources"));
    }
    if has_unused_revision {
        return Err(Error::usage(
            "when reading several sources, only `self` can be read at another revision",
        )
        .hint("add `--source self`, or leave out --at and --worktree")
        .tool_hint("add `self` to the sources, or leave out `revision`"));
    }
    Ok(())
}

/// Fetches all the files that its index reads. The store records that, so later requests need not walk the tree.
fn whole_source(
    repository: &Repository,
    name: &str,
    registration: &Registration,
    supply: &Supply,
) -> Result<Snapshot> {
    let mut code = supply.source(repository, name, registration, None)?;
    if code.repository.is_store() && !code.is_noted_whole() {
        supply.indexed_files(&code)?;
        if supply.first_failure().is_none() {
            code.note_whole();
        }
        code = code.at(code.commit)?;
    }
    // A broken `.ctx.yaml` may be meant to exclude files, so the source is skipped rather than served without it.
    crate::index::config(&code.reader())
        .map_err(|error| error.hint("fix it in that source, and update the source"))?;
    Ok(code)
}
