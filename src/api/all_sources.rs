//! Fetches or updates all sources in parallel. A source that fails is reported, and does not stop the others.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use super::pinned_repo::deadline;
use super::request::OperationKind;
use super::source_update::{self, Fetch, Fetched, Move, Updated};
use super::writing::unchanged;
use super::{Answer, Operation, PinnedRepo};
use crate::message::error::{Error, Result};
use crate::message::warning::{Code, Warning};
use crate::system::parallel;

/// A request for all sources. `at` is resolved separately for each source.
pub struct Request {
    pub at: Option<String>,
}

/// Called for each source as soon as it is done.
pub type Report<'a> = &'a (dyn Fn(Step<'_>) + Sync);

pub struct Step<'a> {
    pub done: usize,
    pub total: usize,
    pub name: &'a str,
    pub failure: Option<&'a Error>,
}

#[derive(Serialize)]
pub struct AllSources<T> {
    pub sources: Vec<T>,
    pub failed: Vec<Failed>,
}

#[derive(Serialize)]
pub struct Failed {
    pub name: String,
    pub reason: String,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::Register
    }
}

impl Request {
    pub fn fetch(&self, repo: &PinnedRepo<'_>, report: Report<'_>) -> Result<Answer<AllSources<Fetched>>> {
        let (all, warning) = each(repo, report, |name| {
            let own = repo.for_one_of_many(None);
            Ok(Fetch { name: name.to_owned(), at: self.at.clone() }.run(&own)?.body)
        })?;
        Ok(repo.answer(all, [warning]))
    }

    /// Records all updated sources in one knowledge commit.
    pub fn update(&self, repo: &PinnedRepo<'_>, report: Report<'_>) -> Result<Answer<AllSources<Updated>>> {
        let (AllSources { sources: moves, failed }, warning) = each(repo, report, |name| {
            // Only resolving the revision has a time limit. A remote that responds then gets as long as it needs.
            let time_limited = repo.for_one_of_many(Some(deadline(repo.repository)));
            let (own, commit) =
                (repo.for_one_of_many(None), Move::target(&time_limited, name, self.at.as_deref())?);
            Move::to(&own, name, commit).and_then(|planned| own.fail_if_code_missing().map(|()| planned))
        })?;
        let is_whole = failed.is_empty() && !moves.is_empty();
        let (after, is_new, sources) = source_update::record_moves(repo, moves)?;
        let is_same = unchanged(is_new || !is_whole, "Every source is already up to date");
        Ok(after.answer(AllSources { sources, failed }, [warning, is_same]))
    }
}

fn each<T: Send>(
    repo: &PinnedRepo<'_>,
    report: Report<'_>,
    work: impl Fn(&str) -> Result<T> + Sync,
) -> Result<(AllSources<T>, Option<Warning>)> {
    let (names, done) = (repo.store()?.source_names()?, AtomicUsize::new(0));
    let outcomes = parallel::map(&names, |name| {
        let outcome = work(name);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        report(Step { done, total: names.len(), name, failure: outcome.as_ref().err() });
        outcome
    });
    let (mut sources, mut errors) = (Vec::new(), Vec::new());
    for (name, outcome) in names.iter().zip(outcomes) {
        match outcome {
            Ok(found) => sources.push(found),
            Err(error) => errors.push((name, error)),
        }
    }
    let left_out = Vec::from_iter(errors.iter().map(|(name, _)| *name));
    let warning = match errors.first() {
        Some((_, first)) => Some(Warning::left_out(&left_out, first)),
        None => names
            .is_empty()
            .then(|| Code::NoMatch.with_message("No source is registered. `git ctx source add` adds one.")),
    };
    let failed = errors
        .iter()
        .map(|(name, error)| Failed { name: name.to_string(), reason: error.one_line_summary() });
    Ok((AllSources { sources, failed: failed.collect() }, warning))
}
