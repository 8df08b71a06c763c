//! Installs or uninstalls the MCP server, the agent hooks and the skill in a client's project files. Everything else in
//! those files is preserved, and nothing is written unless every file can be edited.

mod backup;
mod entry;
mod files;
mod json;
mod toml;

use std::path::Path;

use backup::Backup;
use entry::SERVER_NAME;
pub use entry::Setup;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::clients::{CLIENTS, Client};
use crate::api::Repository;
use crate::codec::hex;
use crate::message::error::{Error, Result};

const SKILL: &str = include_str!("skill.md");
/// Hash prefixes of the skill files that earlier releases wrote. A file that matches is unedited, so it is replaced.
const EARLIER_SKILLS: [&str; 4] =
    ["16d052fe2b0a6acf", "6a9b80f4b6c581ab", "1b861483c058e075", "45e75f0d312f79c0"];

#[derive(Serialize)]
pub struct Installed {
    pub files: Vec<InstalledFile>,
    pub next: String,
}

#[derive(Serialize)]
pub struct InstalledFile {
    pub path: String,
    pub outcome: Outcome,
    /// Only if it is printed.
    pub text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Written,
    Removed,
    Unchanged,
    /// Somebody has edited the skill.
    Kept,
    Printed,
}

/// The planned change to one file. `None` means that the file does not exist.
struct Edit {
    path: String,
    old: Option<String>,
    new: Option<String>,
    is_kept: bool,
}

impl Client {
    /// The settings that would be added, each as a complete file.
    pub fn snippets(&self, setup: Setup) -> Installed {
        let settings =
            self.settings(setup).into_iter().map(|path| (path.to_owned(), self.snippet(path, setup)));
        let texts = settings.chain(setup.with_skill.then(|| (self.skill_file(), SKILL.to_owned())));
        let files =
            texts.map(|(path, text)| InstalledFile { path, outcome: Outcome::Printed, text: Some(text) });
        Installed { files: files.collect(), next: self.next(setup) }
    }

    pub fn install(&self, repository: &Repository, setup: Setup) -> Result<Installed> {
        let (root, mut edits) = (root_of(repository)?, Vec::new());
        for path in self.settings(setup) {
            let by_hand = |cause| {
                cannot_edit(path, cause).hint(format!(
                    "fix the file, or add this by hand:\n{}",
                    self.snippet(path, setup).trim_end()
                ))
            };
            let old = files::read(root, path).map_err(|error| by_hand(error.to_string()))?;
            let new =
                after_mark(old.as_deref().unwrap_or_default(), |text| self.with_entries(path, text, setup))
                    .map_err(by_hand)?;
            edits.push(Edit { path: path.to_owned(), old, new: Some(new), is_kept: false });
        }
        if setup.with_hooks {
            let mut backup = Backup::open(repository.git_dir(), self.name);
            for edit in edits.iter().filter(|edit| edit.old != edit.new) {
                backup.note(&edit.path, edit.old.clone(), edit.new.clone().unwrap_or_default());
            }
            backup.save();
        }
        edits.extend(setup.with_skill.then(|| self.skill_edit(root, Some(SKILL))).transpose()?);
        Ok(Installed { files: apply(root, edits)?, next: self.next(setup) })
    }

    pub fn uninstall(&self, repository: &Repository) -> Result<Installed> {
        let (root, backup, mut edits) =
            (root_of(repository)?, Backup::open(repository.git_dir(), self.name), Vec::new());
        for path in self.settings(Setup::WHOLE) {
            let by_hand = |cause| {
                cannot_edit(path, cause)
                    .hint(format!("fix the file, or remove the {SERVER_NAME} entries by hand"))
            };
            let old = files::read(root, path).map_err(|error| by_hand(error.to_string()))?;
            let mut new = backup.original(path, old.clone());
            if let Some(original) = new.clone().filter(|original| original.contains("ctx")) {
                let rest = after_mark(&original, |text| self.without_entries(path, text)).map_err(by_hand)?;
                let is_emptied = rest != original && (rest.trim().is_empty() || json::is_blank(&rest));
                new = (!is_emptied).then_some(rest);
            }
            edits.push(Edit { path: path.to_owned(), old, new, is_kept: false });
        }
        let has_server = |text: &Option<String>| text.as_ref().is_some_and(|text| text.contains(SERVER_NAME));
        let is_shared_with = |other: &Client| {
            other.name != self.name
                && other.skills == self.skills
                && files::read(root, other.server.file).is_ok_and(|text| has_server(&text))
        };
        let keeps_server = has_server(&edits[0].new);
        if !keeps_server && !CLIENTS.iter().any(is_shared_with) {
            edits.push(self.skill_edit(root, None)?);
        }
        let files = apply(root, edits)?;
        backup.discard();
        let is_changed = files.iter().any(|file| matches!(file.outcome, Outcome::Written | Outcome::Removed));
        let next = match (is_changed, keeps_server) {
            (false, _) => "Found nothing to remove from `git ctx agent install`.",
            (true, false) => "The agent will not use git ctx from its next conversation on.",
            (true, true) => {
                "Removed the hooks. The MCP server and the skill were kept, because the server was set up earlier or you changed its settings."
            }
        };
        Ok(Installed { files, next: next.to_owned() })
    }

    /// The server's settings file comes first. The same file may hold the hooks too.
    fn settings(&self, setup: Setup) -> Vec<&'static str> {
        let hooks = Some(self.hooks.file).filter(|file| setup.with_hooks && *file != self.server.file);
        [self.server.file].into_iter().chain(hooks).collect()
    }

    fn snippet(&self, path: &str, setup: Setup) -> String {
        self.with_entries(path, "", setup).expect("an empty file can be edited")
    }

    fn with_entries(&self, path: &str, text: &str, setup: Setup) -> Result<String, String> {
        let text = match path {
            _ if path != self.server.file => text.to_owned(),
            _ if path.ends_with(".toml") => toml::with_server(&self.server, text, setup)?,
            _ => json::with_server(&self.server, text, setup)?,
        };
        if setup.with_hooks && path == self.hooks.file { json::with_hooks(self, &text) } else { Ok(text) }
    }

    fn without_entries(&self, path: &str, text: &str) -> Result<String, String> {
        let text = if path == self.hooks.file { json::without_hooks(self, text)? } else { text.to_owned() };
        match path {
            _ if path != self.server.file => Ok(text),
            _ if path.ends_with(".toml") => toml::without_server(&self.server, &text),
            _ => json::without_server(&self.server, &text),
        }
    }

    fn skill_file(&self) -> String {
        format!("{}/{SERVER_NAME}/SKILL.md", self.skills)
    }

    /// A skill that somebody has edited stays as it is.
    fn skill_edit(&self, root: &Path, wanted: Option<&str>) -> Result<Edit> {
        let (path, old) = (self.skill_file(), files::read(root, &self.skill_file())?);
        let plain = old.as_ref().map(|old| old.replace("\r\n", "\n"));
        let is_kept = plain.as_ref().is_some_and(|plain| {
            plain != SKILL && !EARLIER_SKILLS.contains(&hex::encode(&Sha256::digest(plain)[..8]).as_str())
        });
        let new = if is_kept || plain.as_deref() == wanted { old.clone() } else { wanted.map(str::to_owned) };
        Ok(Edit { path, old, new, is_kept })
    }

    fn next(&self, setup: Setup) -> String {
        if setup.with_hooks {
            format!("{} {}", self.server.next, self.hooks.next)
        } else {
            self.server.next.to_owned()
        }
    }
}

fn root_of(repository: &Repository) -> Result<&Path> {
    let bare = || {
        Error::failure("a bare repository has no working tree for the agent client's settings")
            .hint("run `install --print` to print the settings instead")
    };
    repository.work_dir().ok_or_else(bare)
}

fn cannot_edit(path: &str, cause: String) -> Error {
    Error::failure(format!("cannot edit {path}, and nothing was written")).because(cause)
}

/// Edits what follows a byte order mark, and keeps that.
fn after_mark(text: &str, edit: impl FnOnce(&str) -> Result<String, String>) -> Result<String, String> {
    let rest = text.trim_start_matches('\u{feff}');
    Ok(text[..text.len() - rest.len()].to_owned() + &edit(rest)?)
}

fn apply(root: &Path, edits: Vec<Edit>) -> Result<Vec<InstalledFile>> {
    let apply_one = |Edit { path, old, new, is_kept }: Edit| {
        if new != old {
            files::write(root, &path, new.as_deref())?;
        }
        let outcome = match new {
            _ if is_kept => Outcome::Kept,
            _ if new == old => Outcome::Unchanged,
            Some(_) => Outcome::Written,
            None => Outcome::Removed,
        };
        Ok(InstalledFile { path, outcome, text: None })
    };
    edits.into_iter().map(apply_one).collect()
}
