//! What a team adds: a large knowledge base with assertions, the hook and the server.

use std::io::{self, Seek, Write};
use std::path::Path;

use crate::knowledge::{self, ASSERTIONS};
use crate::measure::{Cost, measure};
use crate::scratch::{OURS, Scratch, file_to_edit, report};

pub const FLAG: &str = "--team";
pub const CLAIMS: &str = "10000";
const RUNS: usize = 21;
pub const KNOWLEDGE_REF: &str = "refs/ctx/knowledge";

pub struct Team<'t> {
    pub scratch: Scratch,
    task: &'t str,
    /// Ids of functions that claims cite.
    pub functions: Vec<String>,
    /// How the repository's commonest language writes a function.
    template: &'static str,
}

pub fn run(repository: &Path, task: &str, claims: &str) -> io::Result<()> {
    let scratch = Scratch::of(repository)?;
    scratch.text(OURS, &["index"])?;
    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");
    let served = crate::server::run(&scratch, task)?;
    let team = Team::import(scratch, task, claims)?;
    report("Cold index, large knowledge base", "git ctx index", &[team.cost(&["index"])?]);
    team.add_assertions()?;

    let findings = [team.hook()?, team.beside_no_knowledge()?, team.in_proportion()?];
    println!(
        "\n{served}\nWith {claims} claims, {ASSERTIONS} of them with assertions, and {} pages:",
        knowledge::PAGES
    );
    println!("{}", findings.join("\n"));
    Ok(())
}

impl<'t> Team<'t> {
    /// Imports the large knowledge base, less its assertions.
    pub fn import(scratch: Scratch, task: &'t str, claims: &str) -> io::Result<Self> {
        let files = scratch.text("git", &["-c", "core.quotePath=false", "ls-files"])?;
        let (file, template) = file_to_edit(&files)?;
        // A child's peak memory starts at its parent's, so this process must stay small.
        let export = tempfile::tempdir()?;
        let arguments = [knowledge::FLAG, &export.path().to_string_lossy(), claims];
        let ids = scratch.text(&std::env::current_exe()?.to_string_lossy(), &arguments)?;
        let extension = file.rsplit('.').next().unwrap_or_default();
        let functions =
            ids.lines().filter(|id| path_of(id).ends_with(extension)).map(str::to_owned).collect();
        measure(scratch.command(OURS, &["import", "--allow-secrets"]).arg(export.path()), &[0])?;
        Ok(Self { scratch, task, functions, template })
    }

    /// Each kind of rule takes its turn. One on paths covers a function's folder, or the folder above that.
    pub fn add_assertions(&self) -> io::Result<()> {
        let mut added = 0;
        for (number, pair) in self.functions.windows(2).enumerate() {
            let [own, other] = [&pair[0], &pair[1]].map(|id| folder_of(path_of(id)));
            let wide = Some(folder_of(own)).filter(|wide| !wide.is_empty() && number % 2 == 0).unwrap_or(own);
            let rule = match added % 8 {
                0 => ["--on", &pair[0], "--must-match", "."],
                1 => ["--on", &pair[0], "--must-call", &pair[1]],
                2 => ["--on", &pair[0], "--only-used-from", own],
                3 | 4 => ["--paths", wide, "--never-match", r"\bbreakpoint\("],
                5 => ["--paths", wide, "--never-use", &pair[1]],
                6 => ["--paths", wide, "--never-use", "package:pickle"],
                _ => ["--paths", own, "--never-use", other],
            };
            let text = format!("Rule {number}");
            let arguments =
                [&["claim", "add", &text, "--allow-existing", "--allow-secrets"], &rule[..]].concat();
            added += usize::from(self.scratch.text(OURS, &arguments).is_ok());
            if added == ASSERTIONS {
                return Ok(());
            }
        }
        Err(io::Error::other("the repository has too few functions for the assertions"))
    }

    /// Each push is one commit that nothing has indexed yet, and edits a cited file.
    fn hook(&self) -> io::Result<String> {
        self.git(&["update-ref", "refs/ctx/remotes/origin/knowledge", KNOWLEDGE_REF])?;
        let (mut hooks, mut queries) = (Vec::new(), Vec::new());
        for number in 0..RUNS {
            let old = self.git(&["rev-parse", "HEAD"])?;
            self.commit(number)?;
            let mut input = tempfile::tempfile()?;
            writeln!(input, "refs/heads/main {} refs/heads/main {old}", self.git(&["rev-parse", "HEAD"])?)?;
            input.rewind()?;
            hooks.push(measure(
                self.scratch.command(OURS, &["hook", "run", "pre-push", "origin"]).stdin(input),
                &[0],
            )?);
            self.cost(&["context", self.task])?;
            queries.push(self.cost(&["context", self.task])?);
        }
        let hook = report("A one-commit push, large knowledge base", "git ctx hook run", &hooks).seconds;
        Ok(format!(
            "The hook takes {:.2} times as long as a warm `context`.",
            hook / Cost::median(&queries).seconds
        ))
    }

    fn beside_no_knowledge(&self) -> io::Result<String> {
        let large = self.git(&["rev-parse", KNOWLEDGE_REF])?;
        let compare = |step: &str, command: &str, run: &dyn Fn(usize) -> io::Result<Cost>| {
            let mut costs = [Vec::new(), Vec::new()];
            for number in 0..2 * RUNS {
                self.git(&["update-ref", KNOWLEDGE_REF, &large])?;
                if number % 2 == 0 {
                    self.git(&["update-ref", "-d", KNOWLEDGE_REF])?;
                }
                costs[number % 2].push(run(number)?);
            }
            let without = report(&format!("{step}, no knowledge"), command, &costs[0]).seconds;
            let with = report(&format!("{step}, large knowledge base"), command, &costs[1]).seconds;
            io::Result::Ok(format!("{step} takes {:.2} times as long as with none.", with / without))
        };
        let ask = || self.cost(&["context", self.task]);
        let add = |number| {
            self.cost(&[
                "claim",
                "add",
                &format!("Added {number}"),
                "--on",
                &self.functions[0],
                "--allow-secrets",
            ])
        };
        let findings = [
            compare("A warm query", "git ctx context", &|_| ask())?,
            compare("The first query after a commit", "git ctx context", &|number| {
                self.commit(RUNS + number).and_then(|()| ask())
            })?,
            compare("One write", "git ctx claim add", &add)?,
        ];
        Ok(findings.join("\n"))
    }

    fn in_proportion(&self) -> io::Result<String> {
        let warm = |step: &str, arguments: &[&str]| {
            let runs = (0..5).map(|_| self.cost(arguments)).collect::<io::Result<Vec<_>>>()?;
            io::Result::Ok(report(step, &format!("git ctx {}", arguments.join(" ")), &runs).seconds)
        };
        let all = warm("Every claim and section", &["check"])?;
        let branch = warm("Those that three commits touch", &["check", "--base=HEAD~3"])?;
        let file = warm("The claims on one file", &["claim", "list", path_of(&self.functions[0])])?;
        Ok(format!(
            "`check --base` takes 1/{:.0} of the time of `check`, and `claim list PATH` 1/{:.0}.",
            all / branch,
            all / file
        ))
    }

    pub fn commit(&self, number: usize) -> io::Result<()> {
        let file = path_of(&self.functions[number % self.functions.len()]);
        self.scratch.commit(file, &self.template.replace("NAME", &format!("pushed_{number}")))
    }

    /// `check` ends in 1 if it finds anything.
    pub fn cost(&self, arguments: &[&str]) -> io::Result<Cost> {
        measure(
            &mut self.scratch.command(OURS, arguments),
            if arguments[0] == "check" { &[0, 1] } else { &[0] },
        )
    }

    fn git(&self, arguments: &[&str]) -> io::Result<String> {
        self.scratch.text("git", arguments)
    }
}

pub fn path_of(id: &str) -> &str {
    id.split('#').next().unwrap_or(id)
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
