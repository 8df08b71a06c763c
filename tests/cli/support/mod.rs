//! Scratch repositories, and running git and `git ctx` in them, cut off from the machine's own settings.

pub mod client;
pub mod imports;
mod outcome;
pub mod servers;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

pub use outcome::{Outcome, column, warning_codes};
use serde_json::Value;
use tempfile::TempDir;

/// One command of each kind that reads, with arguments that suit the shop fixture.
pub const READS: [&[&str]; 20] = [
    &["context", "allow admins to retry failed payouts"],
    &["describe"],
    &["files", "search", "payout"],
    &["symbols", "search", "payout"],
    &["symbols", "get", "Payout.retry"],
    &["relations", "search"],
    &["neighborhood", "Payout.retry", "--depth", "2"],
    &["tests", "for-symbol", "Payout.retry"],
    &["change-impact", "Payout.send", "--depth", "3"],
    &["routes"],
    &["proof", "list"],
    &["read", "shop/payouts.py:3-9"],
    &["grep", "retry"],
    &["ls", "shop"],
    &["outline", "shop/payouts.py"],
    &["map"],
    &["path", "nightly", "Gateway.transfer"],
    &["subclasses", "Payout"],
    &["unused"],
    &["tests", "for-change", "--base=HEAD"],
];

/// `TESTED_PROGRAM` names another build of `git-ctx`, such as a release.
fn program() -> PathBuf {
    std::env::var_os("TESTED_PROGRAM").map_or(env!("CARGO_BIN_EXE_git-ctx").into(), PathBuf::from)
}

#[derive(Clone)]
pub struct Repo {
    /// Holds the home directory, this repository, and any made from it.
    scratch: Rc<TempDir>,
    pub path: PathBuf,
    variables: Vec<(String, String)>,
}

/// Whether the git on `PATH` can run with these options. Reftable needs 2.45.
pub fn git_supports(options: &[&str]) -> bool {
    let has_reftable = || {
        let usage = Command::new("git").args(["init", "-h"]).output().unwrap();
        String::from_utf8_lossy(&[usage.stdout, usage.stderr].concat()).contains("ref-format")
    };
    !options.contains(&"--ref-format=reftable") || has_reftable()
}

impl Repo {
    /// A repository without commits. `options` go to `git init`.
    pub fn init(options: &[&str]) -> Self {
        let scratch = Rc::new(TempDir::new().unwrap());
        let repo = Self { path: scratch.path().join("repo"), scratch, variables: Vec::new() };
        fs::create_dir(&repo.path).unwrap();
        repo.git(&[&["init", "--initial-branch=main"], options].concat());
        repo
    }

    /// A repository with one commit. In `files`, each line `//- PATH` starts a file.
    pub fn with(files: &str) -> Self {
        let repo = Self::init(&[]);
        repo.commit_files(files);
        repo
    }

    /// A repository with one commit of `fixtures/shop`.
    pub fn shop() -> Self {
        Self::init(&[]).filled_with_shop()
    }

    /// A repository with one commit of `fixtures/service`.
    pub fn service() -> Self {
        Self::init(&[]).filled_with("service")
    }

    /// A repository with one commit of `fixtures/helpdesk`.
    pub fn helpdesk() -> Self {
        Self::init(&[]).filled_with("helpdesk")
    }

    pub fn filled_with_shop(self) -> Self {
        self.filled_with("shop")
    }

    pub fn filled_with(self, name: &str) -> Self {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
        self.git(&["--work-tree", fixture.to_str().unwrap(), "add", "--all"]);
        self.git(&["commit", &format!("--message=Open the {name}")]);
        self.git(&["reset", "--hard"]);
        self
    }

    /// Makes the files of `folder` the knowledge, with plain git.
    pub fn with_knowledge_of(self, folder: &Path) -> Self {
        self.git(&["read-tree", "--empty"]);
        self.git(&["--work-tree", folder.to_str().unwrap(), "add", "--all"]);
        let commit = self.git(&["commit-tree", &self.git(&["write-tree"]), "-m", "Stored"]);
        self.git(&["update-ref", "refs/ctx/knowledge", &commit]);
        self.git(&["reset", "--quiet"]);
        self
    }

    /// Another directory, given from this one. It need not exist.
    pub fn at(&self, relative: &str) -> Self {
        Self { path: self.path.join(relative), ..self.clone() }
    }

    /// The same, with a variable set for every command.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut repo = self.clone();
        repo.variables.push((name.to_owned(), value.to_owned()));
        repo
    }

    /// Clones through git's transport, as from a server, into a directory beside this one.
    pub fn cloned(&self, name: &str, options: &[&str]) -> Self {
        let (url, target) = (format!("file://{}", self.path.display()), format!("../{name}"));
        self.git(&[&["clone", &url, &target], options].concat());
        self.at(&target)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let file = self.path.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    /// Replaces text in a file of the work tree.
    #[track_caller]
    pub fn rewrite(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks `{old}`");
        self.write(path, text.replace(old, new));
    }

    /// What the hook of a client adds to the conversation for an event. Empty if it is silent.
    #[track_caller]
    pub fn hook(&self, client: &str, event: &Value) -> String {
        let outcome = self.run_with_stdin(&["agent", "hook", client], event.to_string());
        assert_eq!(outcome.stderr, "");
        let Some(printed) = Some(outcome.success()).filter(|printed| !printed.is_empty()) else {
            return String::new();
        };
        let reply: Value = serde_json::from_str(&printed).unwrap();
        let text = match client {
            "cursor" => &reply["additional_context"],
            _ => {
                let name = event.get("hook_event_name").unwrap_or(&event["hookEventName"]);
                assert_eq!(&reply["hookSpecificOutput"]["hookEventName"], name);
                &reply["hookSpecificOutput"]["additionalContext"]
            }
        };
        text.as_str().unwrap().to_owned()
    }

    /// Commits all changes, and gives the commit's id.
    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn commit_files(&self, files: &str) -> String {
        let margin = files.lines().find_map(|line| line.find("//- ")).expect("a file is named");
        let text: String =
            files.lines().flat_map(|line| [line.get(margin..).unwrap_or_default(), "\n"]).collect();
        for file in text.split("//- ").skip(1) {
            let (path, contents) = file.split_once('\n').unwrap();
            self.write(path, format!("{}\n", contents.trim_end()));
        }
        self.commit()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        Outcome::from(self.command("git").args(arguments).output().unwrap()).success().trim_end().to_owned()
    }

    pub fn ctx_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(program().to_str().unwrap());
        command.args(arguments);
        command.envs(self.variables.clone());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.run_with_stdin(arguments, "")
    }

    pub fn run_with_stdin(&self, arguments: &[&str], stdin: impl Into<Vec<u8>>) -> Outcome {
        assert_cmd::Command::from_std(self.ctx_command(arguments)).write_stdin(stdin).output().unwrap().into()
    }

    /// The output of a command that must succeed without a word on stderr.
    #[track_caller]
    pub fn ctx(&self, arguments: &[&str]) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.stderr, "", "{arguments:?}");
        outcome.success()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ctx(&[&["--format=json"], arguments].concat())).unwrap()
    }

    /// What all of [`READS`] print, with `options` added to each.
    pub fn all_answers(&self, options: &[&str]) -> String {
        READS.iter().map(|read| self.ctx(&[read, options, &["--format=json"]].concat())).collect()
    }

    /// The index's layers, by name.
    pub fn layers(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path.join(".git/ctx/cache"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        let mut layers: Vec<_> = files
            .filter(|path| path.extension().is_some_and(|ending| ending == "base" || ending == "delta"))
            .collect();
        layers.sort();
        layers
    }

    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let binary_folder = self::program().parent().unwrap().to_owned();
        let path = std::env::join_paths(
            [binary_folder].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
        );
        command.current_dir(&self.path).env_clear().env("PATH", path.unwrap()).env("HOME", self.home());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.scratch.path());
        // Whatever a test registers, git reaches only local paths and plain HTTP on loopback.
        command.env("GIT_CONFIG_COUNT", "2");
        for (number, scheme) in ["https", "ssh"].iter().enumerate() {
            command.env(format!("GIT_CONFIG_KEY_{number}"), format!("protocol.{scheme}.allow"));
            command.env(format!("GIT_CONFIG_VALUE_{number}"), "never");
        }
        for role in ["AUTHOR", "COMMITTER"] {
            for (part, value) in
                [("NAME", "Test"), ("EMAIL", "test@example.com"), ("DATE", "2026-01-01T00:00:00Z")]
            {
                command.env(format!("GIT_{role}_{part}"), value);
            }
        }
        command
    }
}
