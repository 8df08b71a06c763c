//! A scratch clone, and what a team adds to it: a large bundle, the hook and the server.

use std::fs::{self, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::knowledge;
use crate::measure::{Cost, measure};

pub const FLAG: &str = "--team";
const KNOWLEDGE_RUNS: usize = 21;
pub const OURS: &str = env!("CARGO_BIN_EXE_git-ctx");
const KNOWLEDGE_REF: &str = "refs/ctx/knowledge";

/// Keeps codegraph off the network, and from leaving a daemon whose work would go unmeasured.
const PEER_SETTINGS: [(&str, &str); 5] = [
    ("DO_NOT_TRACK", "1"),
    ("CODEGRAPH_TELEMETRY", "0"),
    ("CODEGRAPH_NO_UPDATE_CHECK", "1"),
    ("CODEGRAPH_NO_DOWNLOAD", "1"),
    ("CODEGRAPH_NO_DAEMON", "1"),
];

pub struct Scratch {
    directory: tempfile::TempDir,
    pub clone: PathBuf,
    home: PathBuf,
}

pub fn run(repository: &Path, task: &str) -> io::Result<()> {
    let scratch = Scratch::of(repository)?;
    let files = scratch.text("git", &["-c", "core.quotePath=false", "ls-files"])?;
    let (file, function) = file_to_edit(&files)?;
    scratch.text(OURS, &["index"])?;
    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");
    let served = crate::server::run(&scratch, task)?;
    let [question, write] = scratch.with_knowledge(task, &scratch.directory.path().join("export"))?;
    let hook = scratch.hook(task, file, function)?;

    let bundle = format!("{} claims and {} pages", knowledge::CLAIMS, knowledge::PAGES);
    println!("\n{served}");
    println!(
        "With {bundle}, a warm `context` takes {question:.2} times as long, and a `claim add` {write:.2} times."
    );
    println!("The hook on a one-commit push takes {hook:.2} times as long as a warm `context`.");
    Ok(())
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
        let scratch =
            Self { clone: directory.path().join("clone"), home: directory.path().join("home"), directory };
        [&scratch.clone, &scratch.home].into_iter().try_for_each(fs::create_dir)?;
        scratch.text("git", git_arguments)?;
        scratch.text("git", &["config", "user.name", "Benchmark"])?;
        scratch.text("git", &["config", "user.email", "benchmark@example.com"])?;
        Ok(scratch)
    }

    /// How many times as long a question and a write take with a large bundle as with none.
    fn with_knowledge(&self, task: &str, export: &Path) -> io::Result<[f64; 2]> {
        // A child's peak memory starts at its parent's, so this process must stay small.
        let anchor = self.text(
            &std::env::current_exe()?.to_string_lossy(),
            &[knowledge::FLAG, &export.to_string_lossy()],
        )?;
        measure(self.command(OURS, &["import", "--allow-secrets"]).arg(export), &[0])?;
        report(
            "Cold index, large bundle",
            "git ctx index",
            &[measure(&mut self.command(OURS, &["index"]), &[0])?],
        );
        let large = self.text("git", &["rev-parse", KNOWLEDGE_REF])?;

        let compare = |step: &str, command: &str, arguments: &dyn Fn(usize) -> Vec<String>| {
            let mut costs = [Vec::new(), Vec::new()];
            for number in 0..2 * KNOWLEDGE_RUNS {
                self.text("git", &["update-ref", KNOWLEDGE_REF, &large])?;
                if number % 2 == 0 {
                    self.text("git", &["update-ref", "-d", KNOWLEDGE_REF])?;
                }
                costs[number % 2].push(measure(self.command(OURS, &[]).args(arguments(number)), &[0])?);
            }
            let without = report(&format!("{step}, no knowledge"), command, &costs[0]);
            Ok::<_, io::Error>(
                report(&format!("{step}, large bundle"), command, &costs[1]).seconds / without.seconds,
            )
        };
        let question =
            compare("Warm question", "git ctx context", &|_| vec!["context".to_owned(), task.to_owned()])?;
        let add = |number| {
            ["claim", "add", &format!("Added {number}"), "--on", &anchor].map(str::to_owned).to_vec()
        };
        let write = compare("One write", "git ctx claim add", &add)?;
        report(
            "Every claim and section",
            "git ctx check",
            &[measure(&mut self.command(OURS, &["check"]), &[0, 1])?],
        );
        Ok([question, write])
    }

    /// How many times as long as a question the hook takes, on a commit that nothing has indexed yet.
    fn hook(&self, task: &str, file: &str, function: &str) -> io::Result<f64> {
        self.text("git", &["update-ref", "refs/ctx/remotes/origin/knowledge", KNOWLEDGE_REF])?;
        let (mut hooks, mut questions) = (Vec::new(), Vec::new());
        for number in 0..KNOWLEDGE_RUNS {
            let old = self.text("git", &["rev-parse", "HEAD"])?;
            self.commit(file, &function.replace("NAME", &format!("pushed_{number}")))?;
            let mut input = tempfile::tempfile()?;
            writeln!(
                input,
                "refs/heads/main {} refs/heads/main {old}",
                self.text("git", &["rev-parse", "HEAD"])?
            )?;
            input.rewind()?;
            hooks.push(measure(
                self.command(OURS, &["hook", "run", "pre-push", "origin"]).stdin(input),
                &[0],
            )?);
            self.text(OURS, &["index"])?;
            questions.push(measure(&mut self.command(OURS, &["context", task]), &[0])?);
        }
        Ok(report("A one-commit push, large bundle", "git ctx hook run", &hooks).seconds
            / Cost::median(&questions).seconds)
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
