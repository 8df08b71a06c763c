//! Finds the code of a registered source, if it is available locally.

use super::format::Registration;
use crate::git::{Repository, Snapshot, SourceCommit, SourceStore};
use crate::message::error::Result;

/// The key of git's config that maps a source to a local clone.
pub fn mapping_key(name: &str) -> String {
    format!("ctx.source.{name}.path")
}

/// `None` if the source is not mapped.
pub fn mapped_clone(repository: &Repository, name: &str) -> Result<Option<Repository>> {
    let open = |directory: std::path::PathBuf| {
        Repository::open(&directory)
            .map_err(|error| error.hint(format!("point {} at a clone of it", mapping_key(name))))
    };
    repository.config_path(&mapping_key(name)).map(open).transpose()
}

/// The source's code at its registered commit: from its clone, which may be this one, or else from the source store. No
/// other commit is ever used instead.
pub fn local(repository: &Repository, name: &str, registration: &Registration) -> Result<Option<Snapshot>> {
    let in_clone = mapped_clone(repository, name)?
        .and_then(|clone| Some((clone.clone(), clone.find_commit(&registration.commit)?)));
    let in_own = || {
        let commit = repository.find_commit(&registration.commit)?;
        repository.recognizer()(&registration.remote).then(|| (repository.clone(), commit))
    };
    let found = in_clone
        .or_else(in_own)
        .or_else(|| SourceStore::of_registered(repository, &registration.remote).find(&registration.commit));
    found.map(|found| code(registration, found)).transpose()
}

pub fn code(registration: &Registration, (holder, commit): (Repository, SourceCommit)) -> Result<Snapshot> {
    Snapshot::of_code(&holder, commit, registration.subpath.as_deref().unwrap_or_default())
}
