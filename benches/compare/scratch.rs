//! A scratch clone to measure in.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::measure::Cost;

pub const OURS: &str = env!("CARGO_BIN_EXE_git-ctx");

/// Keeps codegraph off the network, and from leaving a daemon whose work would go unmeasured.
const PEER_SETTINGS: [(&str, &str); 5] = [
    ("DO_NOT_TRACK", "1"),
    ("CODEGRAPH_TELEMETRY", "0"),
    ("CODEGRAPH_NO_UPDATE_CHECK", "1"),
    ("CODEGRAPH_NO_DOWNLOAD", "1"),
    ("CODEGRAPH_NO_DAEMON", "1"),
];

pub struct Scratch {
    _directory: tempfile::TempDir,
    pub clone: PathBuf,
    home: PathBuf,
}

impl Scratch {
    pub fn of(repository: &Path) -> io::Result<Self> {
        let repository = dunce::canonicalize(repository)
            .map_err(|error| io::Error::other(format!("{}: {error}", repository.display())))?;
        Self::made_by(&["clone", "--quiet", "--", &repository.to_string_lossy(), "."])
    }

    pub fn empty() -> io::Result<Self> {
        Self::made_by(&["init", "--quiet"])
    }

    /// Of the files directly in a folder.
    pub fn bytes_in(&self, folder: &str) -> io::Result<u64> {
        fs::read_dir(self.clone.join(folder))?.map(|entry| Ok(entry?.metadata()?.len())).sum()
    }

    fn made_by(git_arguments: &[&str]) -> io::Result<Self> {
        let directory = tempfile::tempdir()?;
        let scratch = Self {
            clone: directory.path().join("clone"),
            home: directory.path().join("home"),
            _directory: directory,
        };
        [&scratch.clone, &scratch.home].into_iter().try_for_each(fs::create_dir)?;
        scratch.text("git", git_arguments)?;
        scratch.text("git", &["config", "user.name", "Benchmark"])?;
        scratch.text("git", &["config", "user.email", "benchmark@example.com"])?;
        Ok(scratch)
    }

    pub fn commit(&self, file: &str, added: &str) -> io::Result<()> {
        writeln!(OpenOptions::new().append(true).open(self.clone.join(file))?, "\n{added}")?;
        self.text("git", &["-c", "gc.auto=0", "commit", "--quiet", "--message=Edit", "--", file]).map(drop)
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.clone)
            .env("HOME", &self.home)
            .envs(PEER_SETTINGS)
            .stdin(Stdio::null());
        command
    }

    pub fn text(&self, program: &str, arguments: &[&str]) -> io::Result<String> {
        let output = self.command(program, arguments).output()?;
        if !output.status.success() {
            return Err(io::Error::other(format!(
                "{program} {arguments:?} failed: {}",
                String::from_utf8_lossy(&output.stderr)
            )));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

pub fn report(step: &str, command: &str, runs: &[Cost]) -> Cost {
    let cost = Cost::median(runs);
    println!(
        "| {step} | `{command}` | {:.3} | {:.3} | {:.0} |",
        cost.seconds, cost.cpu_seconds, cost.peak_megabytes
    );
    cost
}

/// The middle file of the commonest parsed language, and how that language writes a function.
pub fn file_to_edit(files: &str) -> io::Result<(&str, &'static str)> {
    let languages = [
        (".py", "def NAME(): pass"),
        (".ts", "function NAME() {}"),
        (".js", "function NAME() {}"),
        (".rs", "fn NAME() {}"),
        (".go", "func NAME() {}"),
    ];
    let by_language = languages.map(|(extension, function)| {
        (files.lines().filter(|file| file.ends_with(extension)).collect::<Vec<_>>(), function)
    });
    let commonest = by_language.into_iter().max_by_key(|(files, _)| files.len());
    commonest
        .and_then(|(files, function)| Some((*files.get(files.len() / 2)?, function)))
        .ok_or_else(|| io::Error::other("the repository has no file in a parsed language"))
}
