//! Records, lists and deletes test and coverage reports.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::extract::Format;
use crate::message::error::{Error, Result};
use crate::message::quote::{code, count, shorten};
use crate::message::warning::Code;
pub use crate::proof::MAX_REPORT_BYTES;
use crate::proof::{self, ReportRecord, Store};

const MAX_NAMED: usize = 3;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Add {
    /// The report's name, for messages.
    pub name: String,
    /// JUnit XML or LCOV.
    pub text: String,
}

/// List the recorded reports, and show which apply to the code being read
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx proof list")]
pub struct List {
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<100>,
}

/// Delete all recorded reports
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx proof clear")]
pub struct Clear {}

#[derive(Serialize)]
pub struct Recorded {
    pub report: ReportRecord,
}

#[derive(Serialize)]
pub struct Reports {
    /// Newest first.
    pub reports: Vec<ReportRecord>,
    #[serde(flatten)]
    pub page: PageInfo,
}

#[derive(Serialize)]
pub struct ClearedReports {
    pub removed: usize,
}

impl super::Request for Add {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }
}

impl Operation for Add {
    type Response = Recorded;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Recorded>> {
        let Self { name, text } = self;
        refuse_edits(repo)?;
        let findings = repo.with_graph(|graph| proof::read(graph, &repo.snapshot.reader(), name, text))?;
        let noun = if findings.format == "junit" { "test case" } else { "file" };
        let mut named: Vec<String> =
            findings.unmatched.iter().map(|entry| shorten(entry, 100).into_owned()).collect();
        named.dedup();
        named.truncate(MAX_NAMED);
        if findings.unmatched.len() == findings.entries && findings.results.is_empty() {
            let message = match findings.entries {
                0 => format!("{name} has no {noun}"),
                _ => format!("no {noun} in {name} matches this commit; the first ones are"),
            };
            return Err(Error::failure(message)
                .candidates(named)
                .hint("check that the tests ran, and name the commit that they ran on with --at"));
        }
        let report = Store::of(repo.repository).add(name, &repo.pins.source, &repo.snapshot, &findings)?;
        let unmatched = (!named.is_empty()).then(|| {
            let named: Vec<String> = named.iter().map(|entry| code(entry)).collect();
            Code::UnmatchedReport.with_message(format!(
                "No unique test or file in this commit matches {}: {}{}.",
                count(report.unmatched, noun),
                named.join(", "),
                if report.unmatched > named.len() { ", and more" } else { "" }
            ))
        });
        Ok(repo.answer(Recorded { report }, [unmatched]))
    }
}

impl super::Request for List {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }
}

impl Operation for List {
    type Response = Reports;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Reports>> {
        let paging = self.paging.get();
        let (reports, page) =
            paging.apply(Store::of(repo.repository).list(&repo.pins.source, &repo.snapshot));
        Ok(repo.answer(Reports { reports, page }, [page.warning("reports")]))
    }
}

impl super::Request for Clear {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }
}

impl Operation for Clear {
    type Response = ClearedReports;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<ClearedReports>> {
        Ok(repo.answer(ClearedReports { removed: Store::of(repo.repository).clear()? }, []))
    }
}

/// Tests run on the files on disk. If those have edits, the report would be wrongly attributed to `HEAD`.
fn refuse_edits(repo: &PinnedRepo<'_>) -> Result<()> {
    if !repo.stands_for_checkout || repo.repository.work_dir().is_none() {
        return Ok(());
    }
    let on_disk = repo.snapshot.clone().with_worktree(None)?;
    match on_disk.uncommitted_paths().find(|path| Format::of(path).is_program() && !is_coverage_page(path)) {
        Some(path) => Err(Error::failure(format!(
            "`{path}` has uncommitted edits, so the report may not be about HEAD"
        ))
        .hint("add --worktree if the tests ran on these files, or --at REV if they ran on a commit")),
        None => Ok(()),
    }
}

/// Coverage tools leave scripts for their HTML report next to the LCOV file.
fn is_coverage_page(path: &str) -> bool {
    path.split('/').any(|folder| matches!(folder, "lcov-report" | "htmlcov"))
}
