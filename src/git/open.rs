//! Opens a repository as git would: with the settings of `git -c`, and only if git trusts its owner.

use std::path::Path;

use gix::ThreadSafeRepository;
use gix::sec::Trust;

use super::binary::{self, Call};
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote;

pub fn discover(directory: &Path) -> Result<ThreadSafeRepository> {
    // As in git, a ceiling directory that is not above `directory` is not an error.
    let upwards = gix::discover::upwards::Options { match_ceiling_dir_or_error: false, ..Default::default() };
    let found =
        ThreadSafeRepository::discover_with_environment_overrides_opts(directory, upwards, |_, _| options());
    let mut repository = found.map_err(|cause| {
        if cause.downcast_any_ref::<gix::discover::upwards::Error>().is_some() {
            Error::unavailable(format!("not a git repository: {}", directory.display()))
                .hint("run this inside a repository, or name one with -C DIR")
        } else {
            Error::failure(format!("cannot open the repository at {}", directory.display()))
                .cause(&cause)
                .hint("check that `git status` works there")
        }
    })?;
    refuse_foreign(&repository, || Call::without_repository(&["rev-parse", "--git-dir"]).within(directory))?;
    // Git applies `GIT_NAMESPACE` to what a repository serves, and never to a working tree's own refs.
    if repository.work_dir().is_some() {
        repository.refs.namespace = None;
    }
    Ok(repository)
}

pub fn open(directory: &Path) -> Result<ThreadSafeRepository> {
    let mut repository = ThreadSafeRepository::open_opts(directory, options())
        .or_fail(|| format!("{} is not the root of a git repository", directory.display()))?;
    refuse_foreign(&repository, || {
        Call::without_repository(&["rev-parse", "--git-dir"]).in_other_repository().within(directory)
    })?;
    repository.refs.namespace = None;
    Ok(repository)
}

fn options() -> gix::open::Options {
    // gix fixes the number of packs that it can hold when it opens a repository, and a server outlives many fetches.
    let slots = gix::odb::store::init::Slots::AsNeededByDiskState { multiplier: 2.0, minimum: 256 };
    let settings = binary::command_line_settings().iter().map(|(key, value)| format!("{key}={value}"));
    // Opening runs nothing, and `refuse_foreign` comes next.
    gix::open::Options::default()
        .with_enforced_trust(Trust::Full)
        .object_store_slots(slots)
        .cli_overrides(settings)
}

/// Later calls of git name the git directory, which makes git skip its own check. So `find` has it look for the
/// repository once, and judge by `safe.directory`.
fn refuse_foreign(repository: &ThreadSafeRepository, find: impl FnOnce() -> Call) -> Result<()> {
    let root = repository.work_dir().unwrap_or(repository.git_dir());
    let is_foreign = |path: &Path| Trust::from_path_ownership(path).is_ok_and(|trust| trust != Trust::Full);
    if ![root, &root.join(".git"), repository.git_dir()].into_iter().any(is_foreign) {
        return Ok(());
    }
    find().reply()?.map(drop).map_err(|said| {
        let root = dunce::canonicalize(root).unwrap_or_else(|_| root.to_owned()).display().to_string();
        let message = format!("the repository at {root} belongs to another user, and git does not trust it");
        binary::refusal(&message, said.lines().next().unwrap_or_default()).hint(format!(
            "if you trust it, run `git config --global --add safe.directory {}`",
            quote::shell(&root)
        ))
    })
}
