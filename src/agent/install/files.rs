//! Reads, writes and removes an agent client's files in the working tree.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::message::error::{Error, OrFail, Result};
use crate::system::atomic;

/// Fails if a symbolic link leads out of the repository, so that nothing outside it can be written.
pub fn read(root: &Path, path: &str) -> Result<Option<String>> {
    let (file, unreadable) = (root.join(path), || format!("cannot read {path}"));
    let nearest = file.ancestors().find(|step| step.symlink_metadata().is_ok()).unwrap_or(root);
    let real = |path| dunce::canonicalize(path).or_fail(unreadable);
    if !real(nearest)?.starts_with(real(root)?) {
        return Err(Error::failure(format!("{path} is a symbolic link to a path outside the repository")));
    }
    match fs::read_to_string(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).or_fail(unreadable),
    }
}

/// If `text` is `None`, removes the file and any directories that become empty.
pub fn write(root: &Path, path: &str, text: Option<&str>) -> Result<()> {
    let file = root.join(path);
    let Some(text) = text else {
        fs::remove_file(&file).or_fail(|| format!("cannot remove {path}"))?;
        let _ = file.ancestors().skip(1).take_while(|folder| *folder != root).try_for_each(fs::remove_dir);
        return Ok(());
    };
    atomic::write(&dunce::canonicalize(&file).unwrap_or(file), text.as_bytes())
        .or_fail(|| format!("cannot write {path}"))
}
