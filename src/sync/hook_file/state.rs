//! Detects the state of the pre-push hook: whether it is installed, outdated, disabled or overwritten.

use std::fs;
use std::path::{Path, PathBuf};

use super::{
    COMMAND, LEGACY, MARKS, PUSH_FLAG, Place, SCRIPT, SHEBANG, STRICT_FLAG, hooks_folder, is_executable,
    lacks_lfs, record, says,
};
use crate::git::Repository;
use crate::message::error::Result;

/// Only the lines of earlier versions have this.
const EARLIER_MARK: &str = "GIT_CTX_IN_HOOK=1 ";

/// Whether git will run the hook.
pub enum State {
    Absent,
    Active,
    /// The pre-commit tool has moved it aside, and runs it until told to overwrite it.
    Legacy,
    /// It was installed here, and something else has replaced or deleted it.
    Overwritten,
    /// An earlier version wrote its lines.
    Outdated,
    /// Git has been told to look for hooks in another folder since.
    Displaced,
    NotExecutable(PathBuf),
    /// Its lines were edited, or saved with other line endings.
    Damaged,
}

pub fn state(repository: &Repository) -> Result<State> {
    let place = Place::of(repository)?;
    let with_command = |file: &Path| {
        fs::read_to_string(file).ok().filter(|text| text.contains(COMMAND) || text.contains(MARKS[0]))
    };
    let is_whole = |text: &str| {
        let plain = [PUSH_FLAG, STRICT_FLAG, "sh -e "]
            .iter()
            .fold(text.to_owned(), |text, added| text.replace(added, ""));
        !text.contains(MARKS[0]) || plain.contains(&SCRIPT[SHEBANG.len()..])
    };
    Ok(match with_command(&place.file) {
        Some(_) if !place.is_husky && !is_executable(&place.file) => State::NotExecutable(place.file),
        Some(text) if text.contains(EARLIER_MARK) && text.contains(COMMAND) && !text.contains('\r') => {
            State::Outdated
        }
        Some(text) if is_whole(&text) && place.file.ends_with(LEGACY) => State::Legacy,
        Some(text) if is_whole(&text) => State::Active,
        Some(_) => State::Damaged,
        None if place.managers_entry(repository).is_some() => State::Active,
        None if with_command(&hooks_folder(repository).join("pre-push")).is_some() => State::Displaced,
        None if record(repository).exists() => State::Overwritten,
        None => State::Absent,
    })
}

/// Whether the lines of an earlier version have kept Git LFS from adding its hook, in a clone that has files to upload.
pub fn leaves_out_lfs(repository: &Repository) -> bool {
    Place::of(repository).is_ok_and(|place| says(&place.file, EARLIER_MARK) && lacks_lfs(repository, &place))
}
