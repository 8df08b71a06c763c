//! The cold index, a warm question, a one-file commit and a large bundle, each in turn with what it is compared to.

use std::fs::{self, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::knowledge;
use crate::measure::{Cost, measure};

const COLD_RUNS: usize = 3;
const WARM_RUNS: usize = 11;
const COMMITS: usize = 5;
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
    has_peer: bool,
}

pub fn run(repository: &Path, task: &str) -> io::Result<()> {
    let mut scratch = Scratch::of(repository)?;
    let version = scratch.text("codegraph", &["--version"]).ok();
    scratch.has_peer = version.is_some();

    let files = scratch.text("git", &["-c", "core.quotePath=false", "ls-files"])?;
    let commit = scratch.text("git", &["rev-parse", "--short=12", "HEAD"])?;
    let peer =
        version.map_or("codegraph is not on PATH".to_owned(), |version| format!("codegraph {version}"));
    println!(
        "Commit {commit}, {} files; {} cores; {peer}.\nTask: {task}\n",
        files.lines().count(),
        std::thread::available_parallelism()?
    );
    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");

    let cold = scratch.compare("Cold index", COLD_RUNS, [&["index"], &["init", "--yes"]], |_| {
        let mut caches = [".git/ctx", ".codegraph"]
            .map(|cache| scratch.clone.join(cache))
            .into_iter()
            .filter(|cache| cache.exists());
        caches.try_for_each(fs::remove_dir_all)
    })?;
    let warm =
        scratch.compare("Warm question", WARM_RUNS, [&["context", task], &["explore", task]], |_| Ok(()))?;
    let word = task.split_whitespace().max_by_key(|word| word.len()).unwrap_or(task);
    let greps = (0..WARM_RUNS)
        .map(|_| measure(&mut scratch.command("git", &["grep", "-nF", "-e", word, "HEAD"]), &[0, 1]));
    let grep = report("One word", "git grep", &greps.collect::<io::Result<Vec<_>>>()?);
    let (file, function) = file_to_edit(&files)?;
    let update =
        scratch.compare("After a one-file commit", COMMITS, [&["context", task], &["sync"]], |number| {
            scratch.commit(file, &function.replace("NAME", &format!("added_{number}")))
        })?;

    let remote = crate::remote::run(&scratch, task)?;
    let served = crate::server::run(&scratch, task)?;
    let [question, write] = scratch.with_knowledge(task, &scratch.directory.path().join("export"))?;
    let hook = scratch.hook(task, file, function)?;

    println!("\nA warm `context` takes 1/{:.1} of the time of `git grep`.", grep.seconds / warm.0.seconds);
    println!("{remote}\n{served}");
    let bundle = format!("{} claims and {} pages", knowledge::CLAIMS, knowledge::PAGES);
    println!(
        "With {bundle}, a warm `context` takes {question:.2} times as long, and a `claim add` {write:.2} times."
    );
    println!("The hook on a one-commit push takes {hook:.2} times as long as a warm `context`.");
    if let (Some(init), Some(explore), Some(sync)) = (cold.1, warm.1, update.1) {
        println!(
            "The cold index takes 1/{:.1} of the CPU of `codegraph init`.",
            init.cpu_seconds / cold.0.cpu_seconds
        );
        println!(
            "A warm `context` takes 1/{:.1} of the time of `codegraph explore`.",
            explore.seconds / warm.0.seconds
        );
        println!(
            "The first answer after a commit takes 1/{:.1} of the time of `codegraph sync`.",
            sync.seconds / update.0.seconds
        );
    }
    Ok(())
}

impl Scratch {
    pub fn of(repository: &Path) -> io::Result<Self> {
        let repository = repository
            .canonicalize()
            .map_err(|error| io::Error::other(format!("{}: {error}", repository.display())))?;
        let directory = tempfile::tempdir()?;
        let scratch = Self {
            clone: directory.path().join("clone"),
            home: directory.path().join("home"),
            has_peer: false,
            directory,
        };
        [&scratch.clone, &scratch.home].into_iter().try_for_each(fs::create_dir)?;
        measure(scratch.command("git", &["clone", "--quiet", "--"]).arg(&repository).arg("."), &[0])?;
        scratch.text("git", &["config", "user.name", "Benchmark"])?;
        scratch.text("git", &["config", "user.email", "benchmark@example.com"])?;
        Ok(scratch)
    }

    /// The tools take turns, so that a slow spell of the machine falls on both.
    fn compare(
        &self,
        step: &str,
        runs: usize,
        [ours, theirs]: [&[&str]; 2],
        prepare: impl Fn(usize) -> io::Result<()>,
    ) -> io::Result<(Cost, Option<Cost>)> {
        let (mut our_costs, mut their_costs) = (Vec::new(), Vec::new());
        for number in 0..runs {
            prepare(number)?;
            our_costs.push(measure(&mut self.command(OURS, ours), &[0])?);
            if self.has_peer {
                their_costs.push(measure(&mut self.command("codegraph", theirs), &[0])?);
            }
        }
        let our_cost = report(step, &format!("git ctx {}", ours[0]), &our_costs);
        Ok((our_cost, self.has_peer.then(|| report(step, &format!("codegraph {}", theirs[0]), &their_costs))))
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

    fn commit(&self, file: &str, added: &str) -> io::Result<()> {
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

fn report(step: &str, command: &str, runs: &[Cost]) -> Cost {
    let cost = Cost::median(runs);
    println!(
        "| {step} | `{command}` | {:.3} | {:.3} | {:.0} |",
        cost.seconds, cost.cpu_seconds, cost.peak_megabytes
    );
    cost
}

/// The middle file of the commonest parsed language, and how that language writes a function.
fn file_to_edit(files: &str) -> io::Result<(&str, &'static str)> {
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
