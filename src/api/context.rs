//! The packet for a task.

use serde::Serialize;

use super::{Answer, Reading};
use crate::change::Change;
use crate::context::{self, Brief, Budget, Filter, Item, Measure, Packed, Packet, Requirements, Selection};
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::quote::size;
use crate::warning::Code;

pub const MAX_TASK_BYTES: usize = 1 << 20;
pub const DEFAULT_BUDGET: usize = 2500;
pub const DEFAULT_MAX_NODES: usize = 24;
pub const MAX_NODES: usize = 1000;
/// Enough for the commit and the codes of all warnings.
const MIN_BUDGET: usize = 40;
pub const BYTES_PER_TOKEN: usize = 4;
const ARTIFACT: &str = "task-context.json";

#[derive(Default)]
pub struct Request<'a> {
    /// It may be left out if there are requirements or a change.
    pub task: Option<&'a str>,
    /// `None` means the task itself.
    pub query: Option<&'a str>,
    pub language: Option<&'a str>,
    pub paths: &'a [String],
    pub requirements: Option<&'a Requirements>,
    pub base: Option<&'a str>,
    /// Whether uncommitted files are only read, and are no change that the packet is about.
    pub ignores_edits: bool,
    /// Whether to give the features that placed each match.
    pub explains: bool,
    /// In tokens.
    pub budget: usize,
    pub max_nodes: usize,
}

#[derive(Serialize)]
pub struct TaskContext {
    #[serde(flatten)]
    pub packet: Packet,
    #[serde(flatten)]
    pub selection: Selection,
    pub safety: Safety,
}

/// What a request did beside reading this machine's repositories. Git itself does not count as a command.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Safety {
    pub model_called: bool,
    pub commands_executed: bool,
    pub network_used: bool,
    pub telemetry_sent: bool,
    pub hosted_service_used: bool,
}

/// Adds the warning about code that could not be had, which grows while a packet is made.
struct WithLack<'a> {
    measure: &'a dyn Measure,
    reading: &'a Reading<'a>,
}

impl Measure for WithLack<'_> {
    fn item(&self, item: &Item) -> usize {
        self.measure.item(item)
    }

    fn packet(&self, packet: &Packet) -> usize {
        self.measure.packet(packet) + self.reading.unavailable_bytes()
    }

    fn reply(&self, packed: &Packed) -> usize {
        self.measure.reply(packed) + self.reading.unavailable_bytes()
    }
}

pub fn context(
    reading: &Reading<'_>,
    request: &Request<'_>,
    measure: &dyn Measure,
) -> Result<Answer<TaskContext>> {
    check(reading, request)?;
    let filter = Filter::new(request.language, request.paths)?;
    let bytes = request.budget.min(u32::MAX as usize / 400) * BYTES_PER_TOKEN;
    let measure = WithLack { measure, reading };
    let budget = Budget { bytes, max_nodes: request.max_nodes, measure: &measure };
    let (declared, base, proofs) =
        (reading.config()?, reading.base_of_change(request.base)?, reading.proofs());
    let base = base.filter(|_| !request.ignores_edits);
    let no_knowledge = (declared.is_some() && reading.pins.knowledge_commit.is_none()).then(|| {
        Code::NoKnowledge
            .says("There is a `.ctx.yaml`, and this clone has no knowledge. `git ctx init` gets the team's.")
    });
    let config = declared.unwrap_or_default();
    reading.with_knowledge(|knowledge| {
        let change =
            base.as_ref().map(|base| Change::since(knowledge, base, |id| proofs.ran(id))).transpose()?;
        let is_empty = change.as_ref().is_some_and(|change| change.record.files.is_empty());
        let has_purpose = request.task.or(request.query).is_some() || request.requirements.is_some();
        let warnings = [
            config.warning.clone(),
            request.requirements.and_then(|requirements| requirements.warning.clone()),
            no_knowledge.clone(),
            change.as_ref().and_then(|change| change.warning.clone()),
            (is_empty && (request.base.is_some() || !has_purpose))
                .then(super::change_impact::unchanged_warning),
        ];
        let brief = Brief {
            task: request.task.or(request.query).unwrap_or_default(),
            query: request.query.or(request.task).unwrap_or_default(),
            filter: &filter,
            criteria: request.requirements.map_or(&[], |requirements| &requirements.criteria),
            change: change.as_ref().filter(|_| !is_empty || !has_purpose),
            config: &config,
            proofs: &proofs,
            explains: request.explains,
            warnings: warnings.into_iter().flatten().collect(),
        };
        let Packed { mut packet, selection } = context::assemble(knowledge, &brief, &budget)?;
        let cited = packet.evidence.iter().map(|evidence| evidence.path.as_str());
        let cited = cited.chain(packet.files.iter().map(|file| file.path.as_str()));
        let edits = reading.edits_warning(knowledge.code.graph()?, cited);
        let warnings = std::mem::take(&mut packet.warnings).into_iter().map(Some).chain([edits]);
        Ok(reading.answer(TaskContext { packet, selection, safety: reading.safety() }, warnings))
    })
}

/// Leaves the JSON of an answer where other tools can pick it up. A directory that does not allow it is no error.
pub fn keep(repository: &Repository, json: &str) {
    let _ = crate::atomic::write(&repository.git_dir().join("ctx").join(ARTIFACT), json.as_bytes());
}

fn check(reading: &Reading<'_>, request: &Request<'_>) -> Result<()> {
    let is_implied = request.requirements.is_some()
        || request.base.is_some()
        || (reading.pins.worktree && !request.ignores_edits);
    if request.task.or(request.query).is_none() && !is_implied {
        return Err(
            Error::usage("no task was given").hint("give a task in words, such as \"retry failed payouts\"")
        );
    }
    request.task.into_iter().try_for_each(|task| check_query(task, "task"))?;
    request.query.into_iter().try_for_each(|query| check_query(query, "query"))?;
    if request.budget < MIN_BUDGET {
        return Err(Error::usage(format!("a budget of {} tokens holds no answer", request.budget))
            .hint(format!("give at least {MIN_BUDGET}; the default is {DEFAULT_BUDGET}")));
    }
    if !(1..=MAX_NODES).contains(&request.max_nodes) {
        return Err(Error::usage(format!("a packet cannot have {} nodes", request.max_nodes))
            .hint(format!("give from 1 to {MAX_NODES}; the default is {DEFAULT_MAX_NODES}")));
    }
    reading.refuse_pages()
}

/// Refuses a query that is empty or far too long.
pub(super) fn check_query(query: &str, what: &str) -> Result<()> {
    if query.trim().is_empty() {
        return Err(Error::usage(format!("the {what} is empty"))
            .hint("say what you are looking for, as in \"retry failed payouts\""));
    }
    if query.len() > MAX_TASK_BYTES {
        return Err(Error::usage(format!("the {what} is over {}, the limit", size(MAX_TASK_BYTES)))
            .hint("keep the part that describes the problem"));
    }
    Ok(())
}
