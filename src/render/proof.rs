//! Renders recorded test and coverage reports, and their results for a symbol, as Markdown.

use super::document::{Document, Markdown};
use crate::api::proof::{ClearedReports, Recorded, Reports};
use crate::api::{ProofRecord, ReportRecord, TrustClass};
use crate::codec::hex;
use crate::message::quote::{code, count};

impl Markdown for Recorded {
    fn title(&self) -> String {
        "Recorded a report".to_owned()
    }

    fn write(&self, document: &mut Document) {
        document.list([report_line(&self.report)]);
    }
}

impl Markdown for Reports {
    fn title(&self) -> String {
        count(self.page.total, "report")
    }

    fn write(&self, document: &mut Document) {
        let (current, stale): (Vec<_>, Vec<_>) = self.reports.iter().partition(|report| report.current);
        document.section("For the current code", current.into_iter().map(report_line));
        document.section("Outdated: for other versions of the code", stale.into_iter().map(report_line));
    }
}

impl Markdown for ClearedReports {
    fn title(&self) -> String {
        format!("Removed {}", count(self.removed, "report"))
    }

    fn write(&self, _: &mut Document) {}
}

/// As in "passed in `report.xml`".
pub(super) fn observed(seen: &ProofRecord) -> String {
    let result = seen.lines.map_or_else(
        || seen.result.clone(),
        |[run, all]| format!("{run} of {} ran", count(all as usize, "line")),
    );
    match seen.trust_class {
        TrustClass::CurrentRevisionFact => format!("{result} in {}", code(&seen.name)),
        other => format!("{result} for another tree, at {} ({})", hex::short(&seen.commit), other.name()),
    }
}

fn report_line(report: &ReportRecord) -> String {
    let contents = match report.format.as_str() {
        "junit" => format!(
            "{} ({} failed), matched to {}",
            count(report.entries, "case"),
            report.failed,
            count(report.symbols, "test")
        ),
        _ => format!(
            "coverage of {} in {}",
            count(report.symbols, "function"),
            count(report.entries - report.unmatched, "file")
        ),
    };
    let edits = if report.worktree { " with uncommitted changes" } else { "" };
    format!("{} at {}{edits}: {contents}", code(&report.name), hex::short(&report.commit))
}
