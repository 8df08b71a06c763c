//! The inputs of a packet (task, requirements and change), and the search text that is built from them.

use super::records::Task;
use super::retrieve::boosts;
use super::task::{Criterion, Filter, TaskMode};
use crate::change::{Change, Hunk};
use crate::extract::config::{Endpoint, Entry};
use crate::message::warning::Warning;
use crate::proof::Proofs;

pub struct PacketInput<'a, 'v> {
    /// Empty if there are only criteria or a change.
    pub task: &'a str,
    pub query: &'a str,
    pub filter: &'a Filter,
    pub criteria: &'a [Criterion],
    pub change: Option<&'a Change<'v>>,
    /// The hunks of the change, most important first.
    pub hunks: &'a [Hunk],
    pub declared: Vec<&'a Entry>,
    pub endpoints: &'a [Endpoint],
    pub proofs: &'a Proofs,
    /// Whether the packet lists the ranking features behind each match.
    pub explains: bool,
    /// The warnings that are known before the search.
    pub warnings: Vec<Warning>,
}

impl PacketInput<'_, '_> {
    pub(super) fn label(&self) -> TaskMode {
        TaskMode::split(self.task).0
    }

    pub(super) fn has_words(&self) -> bool {
        !self.words().trim().is_empty() || !self.criteria.is_empty()
    }

    /// Criteria follow the task, whose first line counts most.
    pub(super) fn searched_task(&self) -> Task {
        let criteria =
            self.criteria.iter().map(|criterion| criterion.text.as_str()).collect::<Vec<_>>().join(" ");
        // A script that takes a report out of JSON often leaves its quotes on, and its line breaks as `\n`.
        let unquoted = serde_json::from_str::<String>(self.words()).ok().filter(|text| text.contains('\n'));
        let (name, query) = match self.change {
            Some(change) if !self.has_words() => ("the change", boosts::words_of(change)),
            _ => (
                "the requirements",
                format!("{}\n{criteria}", unquoted.as_deref().unwrap_or(self.words()).trim_end()),
            ),
        };
        match self.task.trim() {
            "" => Task { is_implied: true, ..Task::new(name, &query) },
            _ => Task::new(self.task, &query),
        }
    }

    /// A mode prefix is not part of the search text, unless it is the whole task.
    fn words(&self) -> &str {
        let rest = if self.query == self.task { TaskMode::split(self.query).1 } else { self.query };
        if rest.is_empty() && self.criteria.is_empty() && self.change.is_none() { self.query } else { rest }
    }
}
