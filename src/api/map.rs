//! `map`: an overview of the repository or of one directory, within a budget.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::context::{BYTES_PER_TOKEN, budget_error};
use super::request::{OperationKind, number};
use super::select_files::files_named;
use super::{Answer, PinnedRepo};
use crate::git::path;
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::message::warning::Code;
use crate::project;

const DEFAULT_BUDGET: usize = 1500;
/// The minimum number of tokens that listing a directory or file takes.
const MIN_TOKENS_PER_PLACE: usize = 8;

/// Show an overview of the repository: packages, entry points, directories and commands
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Examples:\n  git ctx map\n  git ctx map shop --budget 500")]
pub struct Request {
    /// The directory to describe [default: the root]
    pub path: Option<String>,
    /// The maximum size of the Markdown output, in tokens of 4 bytes
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    #[serde(default = "number::<usize, DEFAULT_BUDGET>")]
    pub budget: usize,
}

#[derive(Serialize)]
pub struct Map {
    /// `.` for the root.
    pub path: String,
    #[serde(flatten)]
    pub map: project::Map,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.path.iter_mut().collect()
    }
}

impl Request {
    /// `size` returns the size in bytes of a response, in the format that the budget applies to.
    pub fn run(&self, repo: &PinnedRepo<'_>, size: &dyn Fn(&Answer<Map>) -> usize) -> Result<Answer<Map>> {
        let top = path::from_argument(self.path.as_deref().unwrap_or_default())?;
        let config = repo.config()?.unwrap_or_default();
        let whole = repo.with_graph(|graph| {
            if !top.is_empty() && graph.view.files_below(&top).next().is_none() {
                files_named(repo, graph, std::slice::from_ref(&top))?;
                return Err(Error::failure(format!("`{top}` is not a directory"))
                    .hint("`git ctx outline` lists what files define")
                    .tool_hint("set `show` to outline to list what files define"));
            }
            Ok(project::Map::of(
                graph,
                &repo.snapshot.reader(),
                &config,
                &top,
                self.budget / MIN_TOKENS_PER_PLACE,
            ))
        })?;
        let with_folders = |folders: usize| {
            let map = whole.shortened(folders);
            let cuts = whole.lengths().into_iter().zip(map.lengths()).filter(|(all, shown)| all > shown);
            let cuts =
                Vec::from_iter(cuts.map(|((all, name), (shown, _))| count(all - shown, name))).join(", ");
            let cut = (!cuts.is_empty()).then(|| {
                Code::Truncated
                    .with_message(format!("Omitted: {cuts}. Map a directory, or raise the budget."))
            });
            repo.answer(Map { path: if top.is_empty() { ".".to_owned() } else { top.clone() }, map }, [cut])
        };
        let bytes = self.budget.saturating_mul(BYTES_PER_TOKEN);
        let longest = whole.lengths().into_iter().map(|(length, _)| length).max().unwrap_or(0);
        let choices = Vec::from_iter(1..=(4 * longest).clamp(1, (self.budget / 2).max(1)));
        match choices.partition_point(|&folders| size(&with_folders(folders)) <= bytes) {
            0 => Err(budget_error(
                self.budget,
                size(&with_folders(1)).div_ceil(BYTES_PER_TOKEN),
                DEFAULT_BUDGET,
            )),
            folders => Ok(with_folders(folders)),
        }
    }
}
