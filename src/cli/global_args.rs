//! The global flags, and what they select: the repository, the commits to read and the output format.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::input::is_person;
use super::output::print;
use super::{progress, terminal};
use crate::access::{Mode, RequestSettings};
use crate::api::Answer;
use crate::api::{Operation, Origin, Prompts, ReadOptions, Repository, Sources};
use crate::message::error::{Error, OrFail, Result};
use crate::query::{self, Query};
use crate::render::{self, Markdown};

#[derive(Args, Clone)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// Read the code at this commit [default: HEAD, or a source's registered commit]
    #[arg(long, value_name = "REV", global = true)]
    pub at: Option<String>,
    /// Read the knowledge base at this knowledge commit [default: refs/ctx/knowledge]
    #[arg(long, value_name = "REV", global = true)]
    knowledge: Option<String>,
    /// Read the code of this registered source; repeat it to query several at once [default: self]
    #[arg(long, value_name = "NAME", global = true)]
    source: Vec<String>,
    /// Query this repository and every registered source at once
    #[arg(long, global = true)]
    all_sources: bool,
    /// Include uncommitted changes and untracked files
    #[arg(long, global = true)]
    worktree: bool,
    /// Where to get code that this clone lacks. auto: ask the service, then fetch. remote: only ask the service. local:
    /// only fetch [env: CONTEXT_QUERY_ACCESS_MODE]
    #[arg(long, value_enum, value_name = "MODE", global = true)]
    access: Option<Mode>,
    /// Never use the network
    #[arg(long, global = true)]
    pub offline: bool,
    /// The output format. mermaid is only for commands that print relations; github and sarif are only for check
    #[arg(long, value_enum, default_value_t, global = true)]
    pub format: Format,
    /// Log each step and its duration to stderr; repeat for more detail [env: CTX_LOG]
    #[arg(short, long, action = clap::ArgAction::Count, global = true)]
    pub verbose: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Markdown,
    Json,
    Mermaid,
    Github,
    Sarif,
}

impl GlobalArgs {
    pub fn enter(&self) -> Result<()> {
        // As in git, an empty directory means the current one.
        let Some(directory) = self.directory.as_ref().filter(|directory| !directory.as_os_str().is_empty())
        else {
            return Ok(());
        };
        std::env::set_current_dir(directory)
            .or_fail(|| format!("cannot change to the directory {}", directory.display()))
    }

    pub fn mode(&self) -> Result<Mode> {
        if self.offline { Ok(Mode::Offline) } else { self.access.map_or_else(Mode::of_environment, Ok) }
    }

    pub fn sources(&self) -> Sources {
        Sources::new(self.source.iter().cloned(), self.all_sources)
    }

    /// Does not include the sources, since a request's paths may name more of them.
    pub fn revision(&self) -> Result<ReadOptions<'_>> {
        let (at, knowledge) = (self.at.as_deref(), self.knowledge.as_deref());
        let network = self.mode()?.network(Prompts::OnTerminal);
        Ok(ReadOptions { at, knowledge, worktree: self.worktree, network, ..ReadOptions::default() })
    }

    pub fn repository(&self) -> Result<Repository> {
        Repository::discover(&current_directory()?)
    }

    /// Runs `work` on behalf of the user, with a progress bar for any indexing.
    pub fn call<T>(&self, work: impl FnOnce(&RequestSettings<'_>) -> Result<T>) -> Result<T> {
        let (mode, revision, directory) = (self.mode()?, self.revision()?, &current_directory()?);
        let origin = if is_person() { Origin::Human } else { Origin::Agent };
        progress::shown(|indexing| {
            work(&RequestSettings { directory, revision, sources: self.sources(), mode, origin, indexing })
        })
    }

    /// Runs a query, locally or on the service, and prints the result.
    pub fn ask(&self, query: impl Into<Query>) -> Result<()> {
        let query = query.into();
        self.allow_format(query.can_be_drawn().then_some(Format::Mermaid))?;
        let format = match self.format {
            Format::Json => query::Format::Json,
            Format::Mermaid => query::Format::Mermaid,
            _ => query::Format::Markdown,
        };
        let printed = self.call(|caller| caller.ask(query, format))?;
        self.show(&printed.text)?;
        printed.failure.map_or(Ok(()), Err)
    }

    /// A copy that includes uncommitted changes, unless another commit or source is named or there is no working tree.
    pub fn with_edits(&self) -> Self {
        let has_files = self.repository().is_ok_and(|repository| repository.work_dir().is_some());
        Self {
            worktree: self.worktree || (has_files && self.at.is_none() && self.source.is_empty()),
            ..self.clone()
        }
    }

    /// Runs an operation locally, and prints its result.
    pub fn perform(&self, request: impl Operation<Response: Markdown>) -> Result<()> {
        self.allow_format(None)?;
        self.print(&self.run(request)?, render::markdown)
    }

    pub fn run<R: Operation>(&self, request: R) -> Result<Answer<R::Response>> {
        self.call(|caller| caller.open(request, |request, repo| request.run(repo)))
    }

    pub fn print<T: Serialize>(&self, value: &T, as_text: fn(&T) -> String) -> Result<()> {
        self.show(&if self.format == Format::Json { render::json(value) } else { as_text(value) })
    }

    fn show(&self, text: &str) -> Result<()> {
        if self.format == Format::Markdown { terminal::show(text) } else { print(text) }
    }

    /// Refuses any format but Markdown, JSON and `special`.
    pub fn allow_format(&self, special: Option<Format>) -> Result<()> {
        match self.format {
            format if Some(format) == special => Ok(()),
            Format::Markdown | Format::Json => Ok(()),
            Format::Mermaid => Err(Error::usage("this command does not support --format mermaid").hint("use markdown or json; neighborhood, change-impact, path, relations search and symbols get support mermaid")),
            Format::Github => Err(Error::usage("only check supports --format github").hint("use markdown or json")),
            Format::Sarif => Err(Error::usage("only check writes SARIF").hint("use markdown or json")),
        }
    }
}

pub fn current_directory() -> Result<PathBuf> {
    std::env::current_dir().or_fail(|| "cannot find the current directory".to_owned())
}
