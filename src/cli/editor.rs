//! Lets the user edit a text in the editor that git would start.

use super::input::read_text;
use crate::api::Repository;
use crate::message::error::{Error, OrFail, Result};

/// Gives the edited text to `store`. If that fails, the file is kept, and the error says where.
pub fn edit<T>(
    repository: &Repository,
    name: &str,
    text: &str,
    max_bytes: usize,
    store: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let (editor, unwritable) = (repository.editor()?, || "cannot write a temporary file".to_owned());
    let folder = tempfile::Builder::new().prefix("git-ctx-").tempdir().or_fail(unwritable)?;
    let file = folder.path().join(name);
    std::fs::write(&file, text).or_fail(unwritable)?;
    // As in git, the setting is shell code. The file name is passed as an argument, never inserted into that code.
    let status = crate::api::shell().args(["-c", &format!("{editor} \"$@\""), &editor]).arg(&file).status();
    if !status.or_fail(|| format!("cannot start the editor `{editor}`"))?.success() {
        let error = Error::failure(format!("the editor `{editor}` failed, and nothing was written"));
        let is_edited = std::fs::read(&file).is_ok_and(|bytes| bytes != text.as_bytes());
        return Err(if is_edited { kept(error, folder, &file) } else { error });
    }
    read_text(&file, max_bytes).and_then(|text| store(&text)).map_err(|error| kept(error, folder, &file))
}

fn kept(error: Error, folder: tempfile::TempDir, file: &std::path::Path) -> Error {
    drop(folder.keep());
    error.further_hint(&format!("your text is kept in {}", file.display()))
}
