//! Keeps reports in `<common git dir>/ctx/proof/`, one file each: a line of JSON, then a line for each symbol.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::MatchedReport;
use crate::git::{Repository, Snapshot};
use crate::graph::SymbolId;
use crate::message::error::{OrFail, Result};

/// Adding one more removes the oldest.
const MAX_REPORTS: usize = 64;
const ENDING: &str = "report";

pub struct Store(PathBuf);

#[derive(Clone, Serialize, Deserialize)]
pub struct ReportRecord {
    pub id: String,
    /// The file that it was read from.
    pub name: String,
    pub format: String,
    pub source: String,
    pub commit: String,
    /// Whether it was recorded with uncommitted changes.
    pub worktree: bool,
    /// Identifies the exact file contents that the report is for.
    pub tree: String,
    /// Test cases or files, those that failed, those that were not found, and the symbols with a result.
    pub entries: usize,
    pub failed: usize,
    pub unmatched: usize,
    pub symbols: usize,
    /// Whether the report is for the tree being read.
    #[serde(skip_deserializing)]
    pub current: bool,
    /// Counts up, so that no clock decides which is the newest.
    #[serde(skip)]
    number: u64,
}

impl Store {
    pub fn of(repository: &Repository) -> Self {
        Self(repository.common_dir().join("ctx").join("proof"))
    }

    /// Newest first. A file that cannot be read is skipped.
    pub fn list(&self, source: &str, snapshot: &Snapshot) -> Vec<ReportRecord> {
        let (mut reports, tree) = (self.all(), snapshot.key());
        reports.retain(|report| report.source == source);
        reports.iter_mut().for_each(|report| report.current = report.tree == tree);
        reports
    }

    /// The same results for the same tree are kept once, as the newest.
    pub fn add(
        &self,
        name: &str,
        source: &str,
        snapshot: &Snapshot,
        findings: &MatchedReport,
    ) -> Result<ReportRecord> {
        let body: String = findings
            .results
            .iter()
            .map(|(symbol, result)| format!("{}{result}", line_start(symbol)))
            .collect();
        let earlier = self.all();
        let report = ReportRecord {
            id: crate::codec::hex::encode(
                &Sha256::digest(format!("{source}\n{}{body}", snapshot.key()))[..6],
            ),
            name: name.to_owned(),
            format: findings.format.to_owned(),
            source: source.to_owned(),
            commit: snapshot.commit.to_string(),
            worktree: snapshot.has_overlay(),
            tree: snapshot.key(),
            entries: findings.entries,
            failed: findings.failed,
            unmatched: findings.unmatched.len(),
            symbols: findings.results.len(),
            current: true,
            number: earlier.first().map_or(1, |newest| newest.number + 1),
        };
        let head = serde_json::to_string(&report).expect("a report is plain data");
        crate::system::atomic::write(&self.file(&report), format!("{head}{body}\n").as_bytes())
            .or_fail(|| format!("cannot write to {}", self.0.display()))?;
        let (same, others): (Vec<_>, Vec<_>) = earlier.iter().partition(|other| other.id == report.id);
        same.into_iter()
            .chain(others.into_iter().skip(MAX_REPORTS - 1))
            .for_each(|old| _ = fs::remove_file(self.file(old)));
        Ok(report)
    }

    /// Returns the number of deleted reports.
    pub fn clear(&self) -> Result<usize> {
        let count = self.all().len();
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(0),
            outcome => outcome.map(|()| count).or_fail(|| format!("cannot delete {}", self.0.display())),
        }
    }

    pub(super) fn body(&self, report: &ReportRecord) -> String {
        fs::read_to_string(self.file(report)).unwrap_or_default()
    }

    fn all(&self) -> Vec<ReportRecord> {
        let read = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(ENDING))?;
            let head = BufReader::new(File::open(entry.path()).ok()?).lines().next()?.ok()?;
            Some(ReportRecord {
                number: name.split('-').next()?.parse().ok()?,
                ..serde_json::from_str(&head).ok()?
            })
        };
        let mut reports: Vec<_> =
            fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(read).collect();
        reports.retain(|report| crate::codec::hex::is_digits(&report.id));
        reports.sort_by(|one, other| (other.number, &other.id).cmp(&(one.number, &one.id)));
        reports
    }

    fn file(&self, report: &ReportRecord) -> PathBuf {
        self.0.join(format!("{}-{}.{ENDING}", report.number, report.id))
    }
}

pub(super) fn result_in<'b>(body: &'b str, symbol: &SymbolId) -> Option<&'b str> {
    let start = line_start(symbol);
    body[memchr::memmem::find(body.as_bytes(), start.as_bytes())? + start.len()..].lines().next()
}

fn line_start(symbol: &SymbolId) -> String {
    format!("\n{}\t", symbol.as_str().replace(['\n', '\t'], " "))
}
