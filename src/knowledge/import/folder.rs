//! Lists and reads the files to import. Symlinks inside the input are never followed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::extract::text;
use crate::git::path;
use crate::knowledge::format::layout::MAX_FILE_BYTES;
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote::size;

const MAX_FILES: usize = 1_000_000;

pub struct Folder {
    root: PathBuf,
    /// The name of the input, if that is one file.
    pub only: Option<String>,
}

impl Folder {
    pub fn new(input: &Path) -> Result<Self> {
        let real = dunce::canonicalize(input).or_fail(|| format!("cannot read {}", input.display()))?;
        if real.is_dir() {
            return Ok(Self { root: real, only: None });
        }
        let only = real.file_name().map(|name| name.to_string_lossy().into_owned());
        Ok(Self { root: real.parent().unwrap_or(&real).to_owned(), only })
    }

    pub fn has(&self, file: &str) -> bool {
        let full = self.root.join(file);
        self.only.as_ref().is_none_or(|only| only == file)
            && full.is_file()
            && dunce::canonicalize(&full).is_ok_and(|real| real == full)
    }

    /// Sorted. Files and directories whose name `is_hidden` are omitted.
    pub fn files(&self, top: &str, is_hidden: fn(&str) -> bool) -> Result<Vec<String>> {
        if let Some(only) = &self.only {
            return Ok(vec![only.clone()]);
        }
        let is_folder = fs::symlink_metadata(self.root.join(top)).is_ok_and(|metadata| metadata.is_dir());
        let (mut files, mut pending) = (Vec::new(), Vec::from_iter(is_folder.then(|| top.to_owned())));
        while let Some(folder) = pending.pop() {
            let unreadable = || format!("cannot read {}", self.name(&folder));
            for entry in fs::read_dir(self.root.join(&folder)).or_fail(unreadable)? {
                let entry = entry.or_fail(unreadable)?;
                let (name, kind) = (
                    entry.file_name().to_string_lossy().into_owned(),
                    entry.file_type().or_fail(unreadable)?,
                );
                let list = if kind.is_dir() { &mut pending } else { &mut files };
                list.extend(
                    (!is_hidden(&name) && (kind.is_dir() || kind.is_file()))
                        .then(|| path::join(&folder, &name)),
                );
            }
            if files.len() > MAX_FILES {
                return Err(Error::failure(format!(
                    "{} contains over {MAX_FILES} files, the limit",
                    self.name("")
                )));
            }
        }
        files.sort();
        Ok(files)
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        if !self.has(file) {
            return Err(Error::failure(format!("{} is missing, or is not a regular file", self.name(file))));
        }
        let (full, unreadable) = (self.root.join(file), || format!("cannot read {}", self.name(file)));
        if full.metadata().or_fail(unreadable)?.len() > MAX_FILE_BYTES as u64 {
            return Err(Error::failure(format!(
                "{} is over {}, the limit",
                self.name(file),
                size(MAX_FILE_BYTES)
            )));
        }
        fs::read(full).or_fail(unreadable)
    }

    pub fn text(&self, file: &str) -> Result<String> {
        let bytes = self.read(file)?;
        let text = text::decode_document(&bytes).map_err(|skip| {
            super::malformed(&self.name(file), format!("it is not text: {}", skip.reason()))
        })?;
        Ok(text.into_owned())
    }

    /// What a message calls the file.
    pub fn name(&self, file: &str) -> String {
        self.root.join(file).display().to_string()
    }
}
