use std::path::{Path, PathBuf};

use crate::api::context::{DEFAULT_BUDGET, DEFAULT_MAX_NODES, MAX_TASK_BYTES};
use crate::cli::Session;
use crate::cli::arguments::{ChangeArgs, input_name, read_text};
use crate::error::{Error, Result};
use crate::form::MAX_FORM_BYTES;
use crate::query::{Query, Task};

/// Print the code, routes, tests, docs, owners and knowledge that a task needs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  git ctx context \"allow admins to retry failed payouts\"\n  git ctx context --task-file bug.txt --at v2.1 --path src --format json\n  git ctx context --base main --requirements criteria.yaml"
)]
pub struct Args {
    /// What you want to do: a few words, or a whole bug report. Requirements or a change can stand in for it
    #[arg(value_name = "TASK", conflicts_with_all = ["task", "task_file"])]
    words: Vec<String>,
    /// The same, for a task that may start with a dash
    #[arg(long, allow_hyphen_values = true, conflicts_with = "task_file")]
    task: Option<String>,
    /// Read the task from FILE, or from stdin for -
    #[arg(long, value_name = "FILE")]
    task_file: Option<PathBuf>,
    /// Search for TEXT instead of the task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// Match only files of this language
    #[arg(long)]
    language: Option<String>,
    /// Match only this file, folder or glob; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    paths: Vec<String>,
    /// Read acceptance criteria from FILE, in YAML or JSON
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    #[command(flatten)]
    change: ChangeArgs,
    /// Select at most N things: excerpts, tests, routes, docs, claims and so on. Fewer than N further places come on top
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_NODES)]
    max_nodes: usize,
    /// Keep the Markdown within so many tokens, at 4 bytes each
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    budget: usize,
    /// Add the features that placed each match. They do not count against the budget
    #[arg(long)]
    explain: bool,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    if [&args.task_file, &args.requirements].iter().all(|file| file.as_deref() == Some(Path::new("-"))) {
        return Err(Error::usage("the task and the requirements cannot both come from stdin")
            .hint("put one of them in a file"));
    }
    let task = match &args.task_file {
        Some(file) => Some(read_text(file, MAX_TASK_BYTES)?),
        None => args.task.clone().or((!args.words.is_empty()).then(|| args.words.join(" "))),
    };
    let read = |file: &PathBuf| Ok::<_, Error>((input_name(file), read_text(file, MAX_FORM_BYTES)?));
    session.at_head(&args.change)?.ask(Query::Context(Task {
        task,
        query: args.query.clone(),
        language: args.language.clone(),
        paths: args.paths.clone(),
        requirements: args.requirements.as_ref().map(read).transpose()?,
        base: args.change.base.clone(),
        budget: args.budget,
        max_nodes: args.max_nodes,
        explain: args.explain,
    }))
}
