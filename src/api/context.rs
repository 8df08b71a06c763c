//! `context`: validates the request and builds the context packet for a task.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change_impact::paged_change;
use super::criteria::CriteriaText;
use super::graph_warnings::no_change_warning;
use super::pinned_repo::OpenIndexes;
use super::request::{OperationKind, check_query, number};
use super::{Answer, Paging, PinnedRepo, Safety};
use crate::change::{self, Change, Extent};
use crate::codec::is_default;
use crate::context::{self, Budget, CostModel, Filter, Item, Packed, Packet, PacketInput, Selection};
use crate::git::Repository;
use crate::message::Audience;
use crate::message::error::{Error, Result};
use crate::message::warning::{self, Code};
use crate::project;
use crate::sync::redaction::LAST_PACKET;

pub const DEFAULT_BUDGET: usize = 2500;
pub const DEFAULT_MAX_NODES: usize = 24;
pub const MAX_NODES: usize = 1000;
/// Enough for the commit and the codes of all warnings.
pub const MIN_BUDGET: usize = 40;
pub const BYTES_PER_TOKEN: usize = 4;

#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The task, as a flag. Use this if the task starts with a dash
    #[arg(long, allow_hyphen_values = true)]
    #[schemars(description = "A sentence or a whole bug report")]
    pub task: Option<String>,
    /// Search for TEXT instead of the task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[schemars(description = "Search this instead of the task")]
    pub query: Option<String>,
    /// Match only files in this language
    #[arg(long)]
    #[schemars(description = "")]
    pub language: Option<String>,
    /// Match only this file, directory or glob; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    #[serde(default)]
    #[schemars(description = "Paths or globs")]
    pub paths: Vec<String>,
    #[arg(skip)]
    pub requirements: Option<CriteriaText>,
    /// Include what has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    #[schemars(description = "Branch that a change started from")]
    pub base: Option<String>,
    /// The commit at which the change ends; the same as --at
    #[arg(long, value_name = "REV")]
    #[serde(skip_serializing)]
    #[schemars(description = "Last commit of the change")]
    pub head: Option<String>,
    /// Include at most N items, such as excerpts, tests, routes, docs and claims. Other locations (matches listed
    /// without an excerpt) do not count as items
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_NODES)]
    #[serde(default = "number::<usize, DEFAULT_MAX_NODES>", alias = "maxNodes")]
    #[schemars(rename = "maxNodes", description = "")]
    pub max_nodes: usize,
    /// The maximum size of the Markdown output, in tokens of 4 bytes
    #[arg(long, value_name = "TOKENS", default_value_t = DEFAULT_BUDGET)]
    #[serde(default = "number::<usize, DEFAULT_BUDGET>")]
    #[schemars(description = "")]
    pub budget: usize,
    /// Show the ranking features of each match. They do not count against the budget
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub explain: bool,
    /// In JSON, include at most N items in each list under `change` [default: all]
    #[arg(long, value_name = "N")]
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub limit: Option<usize>,
    /// In JSON, skip the first N items in each list under `change`
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(skip)]
    pub offset: usize,
    /// Whether to read uncommitted files without treating them as a change that the packet is about.
    #[arg(skip)]
    #[serde(skip)]
    pub ignores_edits: bool,
}

#[derive(Serialize)]
pub struct TaskContext {
    #[serde(flatten)]
    pub packet: Packet,
    #[serde(flatten)]
    pub selection: Selection,
    pub safety: Safety,
}

/// Adds the size of the warning about unavailable code, which can grow while a packet is built.
struct WithMissingCodeWarning<'a> {
    measure: &'a dyn CostModel,
    repo: &'a PinnedRepo<'a>,
}

impl CostModel for WithMissingCodeWarning<'_> {
    fn item(&self, item: &Item) -> usize {
        self.measure.item(item)
    }

    fn packet(&self, packet: &Packet) -> usize {
        self.measure.packet(packet) + self.repo.unavailable_bytes()
    }

    fn reply(&self, packed: &Packed) -> usize {
        self.measure.reply(packed) + self.repo.unavailable_bytes()
    }

    fn audience(&self) -> Audience {
        self.measure.audience()
    }

    fn max_query_bytes(&self) -> usize {
        self.measure.max_query_bytes()
    }
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadBoth
    }

    fn spans_sources(&self) -> bool {
        true
    }

    /// A task may be just a path. Paths in a longer task are left alone: they are relative to wherever a log was
    /// written.
    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.task
            .iter_mut()
            .filter(|task| task.starts_with('.') && !task.contains(char::is_whitespace))
            .collect()
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.paths.iter_mut().collect()
    }

    fn base_mut(&mut self) -> Option<&mut String> {
        self.base.as_mut()
    }

    fn head(&self) -> Option<&str> {
        self.head.as_deref()
    }
}

impl Request {
    /// A request for a task alone, which ignores any uncommitted change.
    pub(super) fn input(task: &str, budget: usize, max_nodes: usize) -> Self {
        Self { task: Some(task.to_owned()), budget, max_nodes, ignores_edits: true, ..Self::default() }
    }

    /// A packet is built to fit its budget, so `measure` gives the size of each item in the output format.
    pub fn run(&self, repo: &PinnedRepo<'_>, measure: &dyn CostModel) -> Result<Answer<TaskContext>> {
        let requirements =
            self.requirements.as_ref().map(CriteriaText::parse).transpose()?.unwrap_or_default();
        let has_criteria = !requirements.criteria.is_empty();
        check(repo, self, has_criteria)?;
        let base = repo.base_of_change(self.base.as_deref())?.filter(|_| !self.ignores_edits);
        let filter = Filter::new(self.language.as_deref(), &self.paths)?;
        let bytes = self.budget.min(u32::MAX as usize / 400) * BYTES_PER_TOKEN;
        let measure = WithMissingCodeWarning { measure, repo };
        let budget = Budget { bytes, max_nodes: self.max_nodes, measure: &measure };
        let config = repo.config()?;
        let no_knowledge = (config.is_some() && repo.pins.knowledge_commit.is_none()).then(|| {
            Code::NoKnowledge.with_message(
                "There is a `.ctx.yaml`, but this clone has no knowledge. `git ctx init` gets the team's.",
            )
        });
        let config = config.unwrap_or_default();
        let proofs = repo.proofs();
        let task = self.task.as_deref().or(self.query.as_deref());
        let has_purpose = task.is_some() || has_criteria;
        repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
            let before = base.as_ref().map(|base| opened.code_at(base));
            let since = |before| Change::since(before, code, knowledge, Extent::USUAL, |id| proofs.ran(id));
            let change = before.map(since).transpose()?;
            // A user who gives a task while editing is not reviewing those edits, so the diff is omitted.
            let hunks = before
                .filter(|_| self.base.is_some() || !has_purpose)
                .zip(change.as_ref())
                .map(|(before, change)| change::hunks(before, code, &change.record.files));
            let hunks = hunks.transpose()?.unwrap_or_default();
            let is_empty = change.as_ref().is_some_and(|change| change.record.files.is_empty());
            let (of_codedecay, unread) = project::codedecay_entries(code, knowledge)?;
            let warnings = [
                config.warning.clone(),
                unread,
                requirements.warning.clone(),
                no_knowledge.clone(),
                change.as_ref().and_then(|change| change.warning.clone()),
                (is_empty && (self.base.is_some() || !has_purpose)).then(no_change_warning),
            ];
            let input = PacketInput {
                task: task.unwrap_or_default(),
                query: self.query.as_deref().or(task).unwrap_or_default(),
                filter: &filter,
                criteria: &requirements.criteria,
                change: change.as_ref().filter(|_| !is_empty || !has_purpose),
                hunks: &hunks,
                declared: config.entries.iter().chain(&of_codedecay).collect(),
                endpoints: &config.endpoints,
                proofs: &proofs,
                explains: self.explain,
                warnings: warnings.into_iter().flatten().collect(),
            };
            let Packed { mut packet, selection } = context::assemble(code, knowledge, &input, &budget)?;
            let cited = packet.evidence.iter().map(|evidence| evidence.path.as_str());
            let cited = cited.chain(packet.files.iter().map(|file| file.path.as_str()));
            let local = [
                repo.edits_warning(code.graph()?, cited),
                repo.no_knowledge_warning().filter(|_| no_knowledge.is_none()),
            ];
            let warnings = std::mem::take(&mut packet.warnings).into_iter().map(Some).chain(local);
            Ok(repo.answer(TaskContext { packet, selection, safety: repo.safety() }, warnings))
        })
    }

    pub fn is_paged(&self) -> bool {
        self.limit.is_some() || self.offset > 0
    }

    /// Pages the lists of the change for JSON, where the budget does not limit them.
    pub fn page_change(&self, answer: &mut Answer<TaskContext>) {
        let Some(change) = answer.body.packet.change.take() else { return };
        let (change, cut) =
            paged_change(change, Paging { limit: self.limit.unwrap_or(usize::MAX), offset: self.offset });
        answer.body.packet.change = Some(change);
        answer.warnings.extend(cut);
        warning::tidy(&mut answer.warnings);
    }
}

/// Saves the packet's JSON where other tools can read it. An unwritable directory is not an error.
pub fn keep(repository: &Repository, json: &str) {
    let _ =
        crate::system::atomic::write(&repository.git_dir().join("ctx").join(LAST_PACKET), json.as_bytes());
}

pub(super) fn budget_error(given: usize, least: usize, default: usize) -> Error {
    Error::usage(format!("a budget of {given} tokens is too small"))
        .hint(format!("give at least {least}; the default is {default}"))
}

fn check(repo: &PinnedRepo<'_>, request: &Request, has_criteria: bool) -> Result<()> {
    let is_implied = has_criteria || request.base.is_some() || (repo.pins.worktree && !request.ignores_edits);
    if request.task.is_none() && request.query.is_none() && !is_implied {
        let nor = if request.requirements.is_some() { ", and the requirements have no criteria" } else { "" };
        return Err(Error::usage(format!("no task was given{nor}"))
            .hint("give a task in words, such as \"retry failed payouts\""));
    }
    request.task.iter().try_for_each(|task| check_query(task, "task"))?;
    request.query.iter().try_for_each(|query| check_query(query, "query"))?;
    if request.budget < MIN_BUDGET {
        return Err(budget_error(request.budget, MIN_BUDGET, DEFAULT_BUDGET));
    }
    if !(1..=MAX_NODES).contains(&request.max_nodes) {
        return Err(Error::usage(format!("a maximum of {} nodes is out of range", request.max_nodes))
            .hint(format!("give from 1 to {MAX_NODES}; the default is {DEFAULT_MAX_NODES}")));
    }
    repo.refuse_pages()
}
