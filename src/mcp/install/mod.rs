//! Adds the server to a client's settings for one project, and leaves all else in them as it is.

mod json;
mod toml;

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;

use crate::message::error::{Error, OrFail, Result};

const SERVER_NAME: &str = "git-ctx";
const PROGRAM: &str = "git-ctx";
const FOLLOW: &str = "--follow";
const SKILL: &str = include_str!("skill.md");

pub struct Client {
    pub name: &'static str,
    file: &'static str,
    /// What holds the servers.
    key: &'static str,
    /// Whether an entry says that it uses stdio.
    has_type: bool,
    /// Its variable for the project's folder, if it may start a server somewhere else.
    folder: Option<&'static str>,
    skills: &'static str,
    /// What is left for a person to do.
    next: &'static str,
}

pub static CLIENTS: [Client; 5] = [
    Client {
        name: "claude",
        file: ".mcp.json",
        key: "mcpServers",
        has_type: true,
        folder: None,
        skills: ".claude/skills",
        next: "Start Claude Code here, and approve the server when it asks. `/mcp` shows it.",
    },
    Client {
        name: "cursor",
        file: ".cursor/mcp.json",
        key: "mcpServers",
        has_type: true,
        folder: Some("${workspaceFolder}"),
        skills: ".cursor/skills",
        next: "Open this folder in Cursor, and turn the server on in its MCP settings.",
    },
    Client {
        name: "vscode",
        file: ".vscode/mcp.json",
        key: "servers",
        has_type: true,
        folder: Some("${workspaceFolder}"),
        skills: ".github/skills",
        next: "Open this folder in VS Code, and trust the workspace. \"MCP: List Servers\" shows it.",
    },
    Client {
        name: "codex",
        file: ".codex/config.toml",
        key: "mcp_servers",
        has_type: false,
        folder: None,
        skills: ".agents/skills",
        next: "Start Codex here and trust the project, or it ignores this file. `/mcp` shows the server.",
    },
    Client {
        name: "gemini",
        file: ".gemini/settings.json",
        key: "mcpServers",
        has_type: false,
        folder: None,
        // It reads `.gemini/skills` too, and would report a conflict with the copy for Codex.
        skills: ".agents/skills",
        next: "Start Gemini CLI here and trust the folder. `/mcp` shows the server.",
    },
];

#[derive(Serialize)]
pub struct Installed {
    pub files: Vec<InstalledFile>,
    pub next: &'static str,
}

#[derive(Serialize)]
pub struct InstalledFile {
    pub path: String,
    pub outcome: Outcome,
    /// Only if it is printed.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Written,
    Unchanged,
    /// Somebody has edited the skill.
    Kept,
    Printed,
}

impl Client {
    /// What would be added, as files of their own.
    pub fn snippets(&self, follows: bool, with_skill: bool) -> Installed {
        let settings = (self.file.to_owned(), self.edited("", follows).expect("an empty file can be edited"));
        let texts = [settings].into_iter().chain(with_skill.then(|| (self.skill_file(), SKILL.to_owned())));
        let files =
            texts.map(|(path, text)| InstalledFile { path, outcome: Outcome::Printed, text: Some(text) });
        Installed { files: files.collect(), next: self.next }
    }

    pub fn install(&self, root: &Path, follows: bool, with_skill: bool) -> Result<Installed> {
        let cannot_edit = |cause: String| {
            let snippet = self.edited("", follows).unwrap_or_default();
            Error::failure(format!("cannot edit {}, and nothing was written", self.file))
                .because(cause)
                .hint(format!("mend it, or add this by hand:\n{}", snippet.trim_end()))
        };
        let old = read(root, self.file).map_err(|error| cannot_edit(error.to_string()))?.unwrap_or_default();
        let (mark, text) = old.split_at(if old.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
        let new = mark.to_owned() + &self.edited(text, follows).map_err(cannot_edit)?;
        let old_skill = with_skill.then(|| read(root, &self.skill_file())).transpose()?;

        let mut files =
            vec![write(root, self.file, Some(&new).filter(|new| **new != old), Outcome::Unchanged)?];
        if let Some(old) = old_skill {
            let outcome = if old.as_ref().is_some_and(|old| old.replace("\r\n", "\n") == SKILL) {
                Outcome::Unchanged
            } else {
                Outcome::Kept
            };
            files.push(write(
                root,
                &self.skill_file(),
                old.is_none().then(|| SKILL.to_owned()).as_ref(),
                outcome,
            )?);
        }
        Ok(Installed { files, next: self.next })
    }

    fn skill_file(&self) -> String {
        format!("{}/{SERVER_NAME}/SKILL.md", self.skills)
    }

    /// The error is its cause.
    fn edited(&self, text: &str, follows: bool) -> Result<String, String> {
        // Whoever has given the server more flags keeps them.
        let arguments = |old: Vec<String>| {
            let usual = self
                .folder
                .into_iter()
                .flat_map(|folder| ["-C", folder])
                .chain(["mcp", "serve"])
                .map(str::to_owned);
            let mut new: Vec<String> =
                if old.iter().any(|word| word == "serve") { old } else { usual.collect() };
            if new.iter().any(|word| word == FOLLOW) != follows {
                new.retain(|word| word != FOLLOW);
                new.extend(follows.then(|| FOLLOW.to_owned()));
            }
            new
        };
        if self.file.ends_with(".toml") {
            toml::edited(self, text, arguments)
        } else {
            json::edited(self, text, arguments)
        }
    }
}

/// A repository's own link must not lead a write out of it, so such a path is an error.
fn read(root: &Path, path: &str) -> Result<Option<String>> {
    let (file, unreadable) = (root.join(path), || format!("cannot read {path}"));
    let nearest = file.ancestors().find(|step| step.symlink_metadata().is_ok()).unwrap_or(root);
    let real = |path| dunce::canonicalize(path).or_fail(unreadable);
    if !real(nearest)?.starts_with(real(root)?) {
        return Err(Error::failure(format!("{path} is a link out of the repository")));
    }
    match fs::read_to_string(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).or_fail(unreadable),
    }
}

/// Without a text, the outcome is `otherwise`.
fn write(root: &Path, path: &str, text: Option<&String>, otherwise: Outcome) -> Result<InstalledFile> {
    if let Some(text) = text {
        let file = root.join(path);
        crate::system::atomic::write(&dunce::canonicalize(&file).unwrap_or(file), text.as_bytes())
            .or_fail(|| format!("cannot write {path}"))?;
    }
    Ok(InstalledFile {
        path: path.to_owned(),
        outcome: text.map_or(otherwise, |_| Outcome::Written),
        text: None,
    })
}
