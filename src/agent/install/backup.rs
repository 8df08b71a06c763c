//! Backs up a client's files before `agent install`, so that `agent uninstall` can restore them byte for byte.
//!
//! The backup is in the git directory. Without it, as in a teammate's clone, our entries are removed one by one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::system::atomic;

pub struct Backup {
    file: PathBuf,
    /// By path.
    edits: BTreeMap<String, Edit>,
}

#[derive(Serialize, Deserialize)]
struct Edit {
    /// `None` if there was no such file.
    before: Option<String>,
    after: String,
}

impl Backup {
    pub fn open(git_dir: &Path, client: &str) -> Self {
        let file = git_dir.join("ctx").join(format!("before-{client}.json"));
        let edits =
            fs::read(&file).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        Self { file, edits }
    }

    /// The file's original text if it is unchanged since the install, and otherwise its current text.
    pub fn original(&self, path: &str, now: Option<String>) -> Option<String> {
        self.edits
            .get(path)
            .filter(|edit| Some(&edit.after) == now.as_ref())
            .map_or(now, |edit| edit.before.clone())
    }

    pub fn note(&mut self, path: &str, before: Option<String>, after: String) {
        self.edits.insert(path.to_owned(), Edit { before: self.original(path, before), after });
    }

    /// A failure is ignored, since uninstalling works without the backup.
    pub fn save(&self) {
        let _ = serde_json::to_vec(&self.edits).map(|json| atomic::write(&self.file, &json));
    }

    pub fn discard(self) {
        let _ = fs::remove_file(self.file);
    }
}
