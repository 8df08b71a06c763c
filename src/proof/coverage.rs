//! Reads an LCOV report, and counts the lines that ran in each function.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::MatchedReport;
use crate::extract::Role;
use crate::extract::lines::Lines;
use crate::git::{Reader, path};
use crate::graph::{Graph, Node, Symbol};
use crate::index::FileId;
use crate::message::error::Result;

/// By the path as written: whether each line ran.
pub type Files = BTreeMap<String, BTreeMap<u32, bool>>;

/// The error is a line and a cause. Records of one file add up, as when several reports were joined.
pub fn files(text: &str) -> Result<Files, (usize, String)> {
    let (mut files, mut current) = (Files::new(), None);
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if let Some(file) = line.strip_prefix("SF:") {
            current = Some(files.entry(file.trim().replace('\\', "/")).or_default());
        } else if let Some(counts) = line.strip_prefix("DA:") {
            let mut fields = counts.split(',').map(str::trim);
            let parsed = fields
                .next()
                .and_then(|line| line.parse().ok())
                .zip(fields.next().and_then(|runs| runs.parse::<f64>().ok()));
            let (line, runs) =
                parsed.ok_or((number, "`DA:` must be followed by a line and a count".to_owned()))?;
            let lines = current.as_mut().ok_or((number, "`DA:` is outside any `SF:` record".to_owned()))?;
            *lines.entry(line).or_default() |= runs != 0.0;
        } else if line == "end_of_record" {
            current = None;
        }
    }
    match current {
        Some(_) => {
            Err((text.lines().count(), "it ends without `end_of_record`, so it may be truncated".to_owned()))
        }
        None => Ok(files),
    }
}

pub fn of_files(graph: &Graph<'_>, reader: &Reader, files: &Files) -> Result<MatchedReport> {
    let mut by_name: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
    graph
        .view
        .files()
        .for_each(|file| by_name.entry(path::file_name(graph.view.path(file))).or_default().push(file));
    let candidates = |written: &str| {
        let written = written.trim_start_matches("./").trim_start_matches("../");
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let fit = |&file: &FileId| {
            let own = graph.view.path(file);
            let is_installed = ["site-packages/", "node_modules/"]
                .iter()
                .any(|folder| written.contains(folder) && !own.contains('/'));
            ((ends_with(written, own) && !is_installed) || ends_with(own, written))
                .then_some((own.len().min(written.len()), file))
        };
        let mut fitting: Vec<_> =
            by_name.get(path::file_name(written)).into_iter().flatten().filter_map(fit).collect();
        let longest = fitting.iter().map(|(shared, _)| *shared).max();
        fitting.retain(|(shared, _)| Some(*shared) == longest);
        // Each with the directory that the tool would have run in.
        let home = |file| graph.view.path(file).strip_suffix(written).unwrap_or_default();
        fitting.into_iter().map(|(_, file)| (home(file), file)).collect::<Vec<_>>()
    };
    let all: Vec<_> = files.keys().map(|written| candidates(written)).collect();
    // A report is written from one directory. If `src/index.ts` matches several packages, the other files decide which.
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    all.iter().flatten().for_each(|(home, _)| *votes.entry(home).or_default() += 1);

    let mut findings = MatchedReport {
        format: "lcov",
        results: Vec::new(),
        entries: files.len(),
        failed: 0,
        unmatched: Vec::new(),
    };
    for ((written, lines), mut fitting) in files.iter().zip(all) {
        let most = fitting.iter().map(|(home, _)| (votes[home], home.is_empty())).max();
        fitting.retain(|(home, _)| Some((votes[home], home.is_empty())) == most);
        let [(_, file)] = fitting[..] else {
            findings.unmatched.push(written.clone());
            continue;
        };
        let Some(text) = graph.view.text(reader, file)?.map(Lines::new) else { continue };
        for symbol in graph.symbols_in(file).filter(|&symbol| {
            graph.kind(symbol).is_function() && graph.role(Node::Symbol(symbol)) != Role::Test
        }) {
            let body: Vec<bool> =
                body_lines(graph, symbol, &text).filter_map(|line| lines.get(&line).copied()).collect();
            let run = body.iter().filter(|ran| **ran).count();
            findings.results.extend(
                (!body.is_empty()).then(|| (graph.id(Node::Symbol(symbol)), format!("{run}/{}", body.len()))),
            );
        }
    }
    Ok(findings)
}

/// Decorators and the line with the name run when a module is loaded, which says nothing about the function. So one
/// that is written on a single line has no result.
fn body_lines(graph: &Graph<'_>, symbol: Symbol, text: &Lines) -> std::ops::RangeInclusive<u32> {
    let (start, end) = graph.lines(symbol).into_inner();
    let signature = graph.signature(symbol);
    let head = signature.split('(').next().unwrap_or_default();
    let has = |wanted: &str| (start..=end).find(|&line| text.line(line).contains(wanted));
    has(head).or_else(|| has(graph.name(symbol))).unwrap_or(start) + 1..=end
}
