//! Installs and uninstalls the pre-push hook, preserving any hook that is already there.
//!
//! An existing shell script gets a few lines at its top. It keeps its name and directory, which scripts use to find
//! their own files.

mod state;

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::Serialize;
pub use state::{State, leaves_out_lfs, state};

use crate::git::Repository;
use crate::message::error::{Error, OrFail, Result};

const SCRIPT: &str = include_str!("../../../hooks/pre-push");
const SHEBANG: &str = "#!/bin/sh\n";
const MARKS: [&str; 2] = ["# >>> git ctx", "# <<< git ctx"];
const COMMAND: &str = "git ctx hook run pre-push";
const PUSH_FLAG: &str = " --push";
const STRICT_FLAG: &str = " --strict";
/// An existing hook that the lines cannot be added to is renamed to this, and run from a new hook.
const SET_ASIDE: &str = "pre-push.before-ctx";
const CHAIN: &str = "exec \"$0.before-ctx\" \"$@\"\n";
/// Where pre-commit moves a hook that it finds, and runs it from.
const LEGACY: &str = "pre-push.legacy";
/// The name that a hook manager puts in the hook that it writes, and a file where it can be configured to run ours.
const MANAGERS: [(&str, &str); 4] = [
    ("pre-commit", ".pre-commit-config.yaml"),
    ("lefthook", ".lefthook/pre-push/git-ctx.sh"),
    ("lefthook", "lefthook.yml"),
    ("lefthook", ".lefthook.yml"),
];

#[derive(Serialize)]
pub struct HookFile {
    pub path: String,
    pub outcome: Outcome,
    /// The command that runs the hook, for another tool's configuration.
    pub line: String,
    /// What the hook now does, or what is left to do by hand.
    pub note: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Installed,
    Removed,
    Unchanged,
    /// The file is not changed automatically, and the user has to edit it.
    Manual,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub syncs: bool,
    pub is_strict: bool,
}

struct Place {
    file: PathBuf,
    /// Husky runs its files with `sh`, whatever their mode and their first line.
    is_husky: bool,
    is_own: bool,
}

pub fn install(repository: &Repository, options: Options) -> Result<HookFile> {
    let flags = [(options.syncs, PUSH_FLAG), (options.is_strict, STRICT_FLAG)];
    let flags: String = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    let (place, command) = (Place::of(repository)?, format!("{COMMAND}{flags}"));
    let done =
        |outcome| Ok(place.report(repository, outcome, &command, Some(place.effect(repository, options))));
    let manual = |why: &str| Ok(place.report(repository, Outcome::Manual, &command, Some(why.to_owned())));
    let old = place.file.symlink_metadata().ok();
    if let Some(entry) = place.managers_entry(repository) {
        return manual(&format!(
            "It already runs the hook through {entry}. To use these options, put this line there:"
        ));
    }
    if !place.is_own {
        return manual("Other repositories may share this file. To run the hook, add this line to it:");
    }
    if old.is_some() && !place.is_husky && !is_executable(&place.file) {
        return manual(
            "It is not executable, so git ignores it. To run the hook, it must be executable and have this line:",
        );
    }
    let mut lines = SCRIPT[SHEBANG.len()..].replace(COMMAND, &command);
    if place.is_husky {
        lines = lines.replace("=inner \"$0\"", "=inner sh -e \"$0\"");
    }
    let text =
        fs::read_to_string(&place.file).ok().filter(|_| old.as_ref().is_some_and(|old| !old.is_symlink()));
    let script = text.as_deref().map(without_lines).filter(|rest| is_shell(rest));
    let new = match script.clone() {
        Some(rest) if rest.contains(COMMAND) => {
            return manual(
                "It already has its own line for the hook, which must run before anything reads stdin. For these options, use:",
            );
        }
        Some(rest) => {
            let (first, others) = rest.split_at(if rest.starts_with("#!") {
                rest.find('\n').map_or(rest.len(), |end| end + 1)
            } else {
                0
            });
            format!(
                "{first}{}{lines}{others}",
                if first.is_empty() || first.ends_with('\n') { "" } else { "\n" }
            )
        }
        None if old.is_none() => format!("{SHEBANG}{lines}"),
        None => {
            let aside = place.file.with_file_name(SET_ASIDE);
            if aside.symlink_metadata().is_ok() || place.is_husky {
                return manual(
                    "It cannot be edited as a shell script, or renamed. Make it run this command, passing on git's stdin:",
                );
            }
            fs::rename(&place.file, aside).or_fail(|| place.unwritable())?;
            format!("{SHEBANG}{lines}{CHAIN}")
        }
    };
    // Without the record, the only loss is that `doctor` cannot distinguish an overwritten hook from none.
    let _ = crate::system::atomic::write(&record(repository), b"");
    if Some(&new) == text.as_ref() {
        return done(Outcome::Unchanged);
    }
    crate::system::atomic::write(&place.file, new.as_bytes()).or_fail(|| place.unwritable())?;
    if script.is_none() {
        make_executable(&place.file).or_fail(|| place.unwritable())?;
    }
    done(Outcome::Installed)
}

pub fn uninstall(repository: &Repository) -> Result<HookFile> {
    let place = Place::of(repository)?;
    let _ = fs::remove_file(record(repository));
    // A hook manager that came later has turned git's own hook off, or renamed it.
    let earlier = ["pre-push", LEGACY].map(|name| Place {
        file: hooks_folder(repository).join(name),
        is_husky: false,
        is_own: true,
    });
    let mut cleaned = None;
    for place in [&place].into_iter().chain(&earlier) {
        cleaned = cleaned.or(place.take_out()?.then_some(place));
    }
    let is_by_hand = says(&place.file, COMMAND);
    Ok(match cleaned {
        _ if is_by_hand => {
            let note = "It has its own line that runs the hook. Remove the line that looks like this:";
            place.report(repository, Outcome::Manual, COMMAND, Some(note.to_owned()))
        }
        Some(place) => {
            let note = "No hook uploads Git LFS files on a push now. Run `git lfs install`, or `git lfs update --manual` to see the lines to add.";
            place.report(
                repository,
                Outcome::Removed,
                COMMAND,
                lacks_lfs(repository, place).then(|| note.to_owned()),
            )
        }
        None => place.report(repository, Outcome::Unchanged, COMMAND, None),
    })
}

fn says(file: &Path, words: &str) -> bool {
    fs::read_to_string(file).is_ok_and(|text| text.contains(words))
}

fn lacks_lfs(repository: &Repository, place: &Place) -> bool {
    !says(&place.file, "lfs")
        && fs::read_dir(repository.common_dir().join("lfs/objects"))
            .is_ok_and(|mut objects| objects.next().is_some())
}

/// An empty file that says that the hook was installed in this clone.
fn record(repository: &Repository) -> PathBuf {
    repository.common_dir().join("ctx").join("hook-installed")
}

/// A linked worktree's path to it has `..` in it.
fn hooks_folder(repository: &Repository) -> PathBuf {
    let common = repository.common_dir();
    let is_roundabout = common.components().any(|step| step == Component::ParentDir);
    dunce::canonicalize(common).ok().filter(|_| is_roundabout).as_deref().unwrap_or(common).join("hooks")
}

impl Place {
    fn of(repository: &Repository) -> Result<Self> {
        let folder = repository.config_path("core.hooksPath").unwrap_or_else(|| hooks_folder(repository));
        // Husky regenerates its directory `_` on every install, and each file there runs the file of the same name one
        // level up.
        let husky = folder.parent().filter(|parent| {
            folder.ends_with("_") && (parent.ends_with(".husky") || folder.join("h").exists())
        });
        let real = |path: &Path| path.ancestors().find_map(|step| dunce::canonicalize(step).ok());
        let homes =
            [repository.work_dir(), Some(repository.common_dir())].into_iter().flatten().filter_map(real);
        let real_folder =
            real(&folder).ok_or_else(|| Error::failure(format!("cannot find {}", folder.display())))?;
        let place = Self {
            file: husky.unwrap_or(&folder).join("pre-push"),
            is_husky: husky.is_some(),
            is_own: homes.into_iter().any(|home| real_folder.starts_with(home)),
        };
        let legacy = place.file.with_file_name(LEGACY);
        let is_moved = says(&legacy, MARKS[0])
            && says(&place.file, "pre-commit")
            && !says(&place.file, MARKS[0])
            && place.managers_entry(repository).is_none();
        Ok(if is_moved { Self { file: legacy, ..place } } else { place })
    }

    /// The file through which a hook manager that controls this hook file runs our hook.
    fn managers_entry(&self, repository: &Repository) -> Option<&'static str> {
        let (root, script) = (repository.work_dir()?, fs::read_to_string(&self.file).ok()?);
        let runs_it = |file: &str| {
            let text = fs::read_to_string(root.join(file)).unwrap_or_default();
            text.lines()
                .filter(|line| !line.trim_start().starts_with('#'))
                .any(|line| line.contains("ctx hook run") || line.trim_end().ends_with("id: git-ctx"))
        };
        MANAGERS
            .into_iter()
            .find(|(manager, file)| script.contains(manager) && runs_it(file))
            .map(|(_, file)| file)
    }

    /// Returns whether the file had the lines.
    fn take_out(&self) -> Result<bool> {
        let text = fs::read_to_string(&self.file).unwrap_or_default();
        let rest = without_lines(&text);
        if rest == text {
            return Ok(false);
        }
        match rest.strip_prefix(SHEBANG) {
            Some("") => fs::remove_file(&self.file),
            Some(CHAIN) => fs::rename(self.file.with_file_name(SET_ASIDE), &self.file),
            _ => crate::system::atomic::write(&self.file, rest.as_bytes()),
        }
        .or_fail(|| self.unwritable())?;
        Ok(true)
    }

    fn effect(&self, repository: &Repository, options: Options) -> String {
        let verb = if options.is_strict { "blocks" } else { "warns of" };
        let sync = if options.syncs { ", and shares new knowledge" } else { "" };
        let awaits_husky =
            !self.is_husky && repository.work_dir().is_some_and(|root| root.join(".husky").is_dir());
        let husky = if awaits_husky {
            " Setting up Husky will disable it, so install it again afterwards."
        } else {
            ""
        };
        format!("It {verb} a push that makes knowledge doubtful{sync}.{husky}")
    }

    fn report(
        &self,
        repository: &Repository,
        outcome: Outcome,
        command: &str,
        note: Option<String>,
    ) -> HookFile {
        let inside = repository.work_dir().and_then(|root| self.file.strip_prefix(root).ok());
        HookFile {
            path: inside.unwrap_or(&self.file).display().to_string(),
            outcome,
            note,
            line: format!("{command} -- \"$@\""),
        }
    }

    fn unwritable(&self) -> String {
        format!("cannot change {}", self.file.display())
    }
}

/// Git runs a file without `#!` through the shell too.
fn is_shell(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    let is_known =
        |word: &str| matches!(word.rsplit('/').next(), Some("sh" | "bash" | "dash" | "zsh" | "ksh"));
    !text.contains(['\0', '\r'])
        && first.strip_prefix("#!").is_none_or(|command| command.split_whitespace().any(is_known))
}

/// Converts a script that had our lines back to line feeds, since no shell runs it with carriage returns.
fn without_lines(text: &str) -> String {
    let text = if text.contains(MARKS[0]) { text.replace("\r\n", "\n") } else { text.to_owned() };
    let parts =
        text.split_once(MARKS[0]).and_then(|(before, rest)| Some((before, rest.split_once(MARKS[1])?.1)));
    parts.map_or(text.clone(), |(before, after)| [before, after.strip_prefix('\n').unwrap_or(after)].concat())
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    file.metadata()
        .is_ok_and(|metadata| std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0)
}

#[cfg(unix)]
fn make_executable(file: &Path) -> std::io::Result<()> {
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn is_executable(file: &Path) -> bool {
    file.exists()
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
