//! Test and coverage reports that were recorded in this clone, and their results for each symbol.
//!
//! A report is matched to symbols once, when it is added. It is valid for that exact tree, and outdated for any other.

mod coverage;
mod junit;
mod results;
mod store;

use std::cell::OnceCell;

use serde::Serialize;
pub use store::{ReportRecord, Store};

use crate::git::{Reader, Snapshot};
use crate::graph::{Graph, SymbolId};
use crate::knowledge::TrustClass;
use crate::message::error::{Error, Result};

pub const MAX_REPORT_BYTES: usize = 256 << 20;

/// What a report says about the symbols of one tree.
pub struct MatchedReport {
    /// `junit` or `lcov`.
    pub format: &'static str,
    /// For a test `passed`, `failed` or `skipped`. For a function, its lines that ran and all of them, as `3/4`.
    pub results: Vec<(SymbolId, String)>,
    /// Test cases, or files.
    pub entries: usize,
    pub failed: usize,
    /// The names of the entries that belong to nothing in the tree.
    pub unmatched: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct ProofRecord {
    pub symbol: SymbolId,
    /// `passed`, `failed`, `skipped`, `covered` or `not-covered`.
    pub result: String,
    /// For coverage: how many of its lines ran, and how many could have.
    pub lines: Option<[u32; 2]>,
    pub trust_class: TrustClass,
    /// The id, name and commit of the report.
    pub report: String,
    pub name: String,
    pub commit: String,
}

/// The stored reports, evaluated for one tree. Reports for that exact tree come first, and then the newest.
pub struct Proofs {
    store: Store,
    /// Each with its results, once they are read.
    reports: Vec<(ReportRecord, OnceCell<String>)>,
}

/// Detects the format from the text. `name` is used in errors.
pub fn read(graph: &Graph<'_>, reader: &Reader, name: &str, text: &str) -> Result<MatchedReport> {
    let broken = |(line, cause): (usize, String)| Error::failure(format!("{name}, line {line}: {cause}"));
    if text.trim_start().starts_with('<') {
        let cases = junit::cases(text)
            .map_err(|flaw| broken(flaw).hint("pass a complete JUnit XML or LCOV report"))?;
        return Ok(results::of_cases(graph, &cases));
    }
    if !text.lines().any(|line| line.trim_start().starts_with("SF:")) {
        return Err(Error::failure(format!("{name} is neither JUnit XML nor LCOV"))
            .hint("generate a report, for example with `pytest --junitxml=FILE` or `vitest --coverage.reporter=lcov`"));
    }
    coverage::of_files(graph, reader, &coverage::files(text).map_err(broken)?)
}

impl Proofs {
    pub fn open(store: Store, source: &str, snapshot: &Snapshot) -> Self {
        let mut reports = store.list(source, snapshot);
        reports.sort_by_key(|report| !report.current);
        Self { store, reports: reports.into_iter().map(|report| (report, OnceCell::new())).collect() }
    }

    /// The result from the first report that covers the symbol.
    pub fn about(&self, symbol: &SymbolId) -> Option<ProofRecord> {
        self.reports.iter().find_map(|(report, body)| {
            let body = body.get_or_init(|| self.store.body(report));
            let result = store::result_in(body, symbol)?;
            let lines =
                result.split_once('/').and_then(|(run, all)| Some([run.parse().ok()?, all.parse().ok()?]));
            Some(ProofRecord {
                symbol: symbol.clone(),
                result: lines
                    .map_or(result, |[run, _]| if run > 0 { "covered" } else { "not-covered" })
                    .to_owned(),
                lines,
                trust_class: if report.current {
                    TrustClass::CurrentRevisionFact
                } else {
                    TrustClass::StaleContext
                },
                report: report.id.clone(),
                name: report.name.clone(),
                commit: report.commit.clone(),
            })
        })
    }

    /// Whether tests ran this function in this very tree.
    pub fn ran(&self, symbol: &SymbolId) -> bool {
        self.about(symbol).is_some_and(|seen| {
            seen.result == "covered" && seen.trust_class == TrustClass::CurrentRevisionFact
        })
    }
}
