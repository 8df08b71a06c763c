//! What an agent's hooks cost, beside the `context` calls that take turns with them.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::knowledge;
use crate::measure::{Cost, measure};
use crate::scratch::{OURS, Scratch, file_to_edit};

pub const FLAG: &str = "--hooks";
pub const CLAIMS: &str = "1000";
const RUNS: usize = 21;

struct Hooks<'h> {
    scratch: Scratch,
    task: &'h str,
    /// The runs of each row, in the order in which the rows first came.
    rows: Vec<(&'static str, Vec<Cost>)>,
}

pub fn run(repository: &Path, task: &str, claims: &str) -> io::Result<()> {
    let scratch = Scratch::of(repository)?;
    let files = scratch.text("git", &["-c", "core.quotePath=false", "ls-files"])?;
    let extension = file_to_edit(&files)?.0.rsplit('.').next().unwrap_or_default();
    let export = tempfile::tempdir()?;
    let arguments = [knowledge::FLAG, &export.path().to_string_lossy(), claims];
    let cited = scratch.text(&std::env::current_exe()?.to_string_lossy(), &arguments)?;
    let is_product_code =
        |id: &&str| id.contains(&format!(".{extension}#")) && !id.to_lowercase().contains("test");
    let functions: Vec<&str> = cited.lines().filter(is_product_code).collect();
    measure(scratch.command(OURS, &["import", "--allow-secrets"]).arg(export.path()), &[0])?;
    scratch.text(OURS, &["index"])?;

    let mut hooks = Hooks { scratch, task, rows: Vec::new() };
    for (number, function) in functions.iter().step_by((functions.len() / RUNS).max(1)).take(RUNS).enumerate()
    {
        hooks.converse(&number.to_string(), function)?;
        hooks.go_wrong(&format!("wrong {number}"), function)?;
    }
    println!("| Step | Time (s) | Of a warm `context` |\n|---|--:|--:|");
    let context = hooks.rows.first().map_or(1.0, |(_, runs)| Cost::median(runs).seconds);
    for (step, runs) in &hooks.rows {
        let seconds = Cost::median(runs).seconds;
        println!("| {step} | {seconds:.3} | {:.2} |", seconds / context);
    }
    Ok(())
}

impl Hooks<'_> {
    /// The function has claims. One edit repeats its last line, and another renames it.
    fn converse(&mut self, conversation: &str, function: &str) -> io::Result<()> {
        let found: Value =
            serde_json::from_str(&self.scratch.text(OURS, &["symbols", "get", function, "--format=json"])?)?;
        let [path, name] = ["path", "name"].map(|key| found["symbol"][key].as_str().unwrap_or_default());
        let [first, last] =
            ["start_line", "end_line"].map(|key| found["symbol"][key].as_u64().unwrap_or(1) as usize - 1);
        let tool = |name: &str| json!({"hook_event_name": "PostToolUse", "tool_name": name, "tool_input": {"file_path": path}});
        let prompt = |text: &str| json!({"hook_event_name": "UserPromptSubmit", "prompt": text});
        self.command("`context`", &["context", self.task])?;
        self.hook("The start", conversation, json!({"hook_event_name": "SessionStart"}))?;
        self.hook("A prompt with the same task", conversation, prompt(self.task))?;
        self.hook("\"thanks, go on\"", conversation, prompt("thanks, go on"))?;
        self.hook("Reading a file", conversation, tool("Read"))?;

        let file = self.scratch.clone.join(path);
        let original = fs::read_to_string(&file)?;
        let lines: Vec<&str> = original.split_inclusive('\n').collect();
        fs::write(&file, [&lines[..=last], &lines[last..]].concat().concat())?;
        self.hook("After an edit of a function", conversation, tool("Edit"))?;
        self.hook("The same event again", conversation, tool("Edit"))?;
        fs::write(&file, lines[..first].concat() + &lines[first..].concat().replacen(name, "renamed", 1))?;
        self.hook("After renaming it", conversation, tool("Edit"))?;
        fs::write(&file, format!("{original}\n"))?;
        self.command("`context --worktree` after an edit", &["context", self.task, "--worktree"])?;
        fs::write(&file, original)
    }

    fn go_wrong(&mut self, conversation: &str, function: &str) -> io::Result<()> {
        let read = json!({"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": function.split('#').next()}});
        let own = self.scratch.clone.join(".git/ctx");
        let aside = own.with_extension("aside");
        fs::rename(&own, &aside)?;
        // A file in the folder's place keeps even root from writing there.
        File::create(&own)?;
        self.hook("A git directory that cannot be written", conversation, read.clone())?;
        fs::remove_file(&own).and_then(|()| fs::create_dir(&own))?;
        // With this held, the hook starts no indexing that would slow the other rows.
        let lock = File::create(own.join("indexing"))?;
        lock.lock()?;
        self.hook("A cold cache", conversation, read.clone())?;
        fs::remove_dir_all(&own).and_then(|()| fs::rename(&aside, &own))?;

        let mut outside = read;
        outside["cwd"] = json!(self.scratch.clone.parent());
        self.hook("No repository", conversation, outside)?;
        self.hook("Malformed input", conversation, json!({"hook_event_name": 7}))
    }

    fn hook(&mut self, step: &'static str, conversation: &str, mut event: Value) -> io::Result<()> {
        event["session_id"] = json!(conversation);
        let mut input = tempfile::tempfile()?;
        write!(input, "{event}").and_then(|()| input.rewind())?;
        let cost = measure(self.scratch.command(OURS, &["agent", "hook", "claude"]).stdin(input), &[0])?;
        self.note(step, cost);
        Ok(())
    }

    fn command(&mut self, step: &'static str, arguments: &[&str]) -> io::Result<()> {
        let cost = measure(&mut self.scratch.command(OURS, arguments), &[0])?;
        self.note(step, cost);
        Ok(())
    }

    fn note(&mut self, step: &'static str, cost: Cost) {
        match self.rows.iter_mut().find(|(known, _)| *known == step) {
            Some((_, runs)) => runs.push(cost),
            None => self.rows.push((step, vec![cost])),
        }
    }
}
