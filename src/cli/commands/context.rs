use std::path::{Path, PathBuf};

use crate::api::MAX_TASK_BYTES;
use crate::api::context::Request;
use crate::api::criteria::CriteriaText;
use crate::cli::global_args::GlobalArgs;
use crate::cli::input::{input_name, read_text};
use crate::codec::user_document::MAX_FORM_BYTES;
use crate::message::error::{Error, Result};

/// Print the code, routes, tests, docs, owners and knowledge that a task needs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  git ctx context \"allow admins to retry failed payouts\"\n  git ctx context --task-file bug.txt --at v2.1 --path src --format json\n  git ctx context --base main --requirements criteria.yaml"
)]
pub struct Args {
    /// What you want to do: a few words, or a whole bug report. Optional with --requirements, --base or --worktree
    #[arg(value_name = "TASK", conflicts_with_all = ["task", "task_file"])]
    words: Vec<String>,
    /// Read the task from FILE (- for stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "task")]
    task_file: Option<PathBuf>,
    /// Read acceptance criteria from FILE, in YAML or JSON
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    #[command(flatten)]
    request: Request,
}

pub fn run(globals: &GlobalArgs, args: Args) -> Result<()> {
    if [&args.task_file, &args.requirements].iter().all(|file| file.as_deref() == Some(Path::new("-"))) {
        return Err(Error::usage("the task and the requirements cannot both come from stdin")
            .hint("put one of them in a file"));
    }
    let task = match &args.task_file {
        Some(file) => Some(read_text(file, MAX_TASK_BYTES)?),
        None => args.request.task.or((!args.words.is_empty()).then(|| args.words.join(" "))),
    };
    let read = |file: &Path| read_text(file, MAX_FORM_BYTES).map(|text| CriteriaText(input_name(file), text));
    globals.ask(Request {
        task,
        requirements: args.requirements.as_deref().map(read).transpose()?,
        ..args.request
    })
}
