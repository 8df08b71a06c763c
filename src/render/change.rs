//! Renders a change since a base commit as Markdown.

use std::collections::BTreeMap;

use super::document::Document;
use crate::api::{
    ChangeKind, ChangeRecord, ChangedFile, ChangedSymbol, Hunk, Predicate, RelationRecord, Status,
};
use crate::codec::hex;
use crate::message::quote::{self, code, count};

pub(super) const UNTESTED: &str = "Changed, with no known test";

/// Shows at most `most` of each of its lists.
pub(super) fn write(document: &mut Document, change: &ChangeRecord, most: usize) {
    if most == 0 || change.files.is_empty() {
        return;
    }
    document.block(&format!("## Changed since {}", hex::short(&change.base)));
    let mut by_file: BTreeMap<&str, Vec<&ChangedSymbol>> = BTreeMap::new();
    let shown = &change.files[..change.files.len().min(most)];
    // Files are in the order of their symbols.
    let of_shown = change
        .symbols
        .chunk_by(|one, other| one.symbol.path == other.symbol.path)
        .take(most.saturating_mul(2))
        .flatten();
    of_shown.for_each(|changed| by_file.entry(&changed.symbol.path).or_default().push(changed));
    let line = |file: &ChangedFile| {
        file_line(file, by_file.get(file.path.as_str()).map_or(&[], Vec::as_slice), most)
    };
    let rest = (change.files.len() > most).then(|| {
        format!(
            "… and {}. `{}` lists them.",
            count(change.files.len() - most, "more file"),
            document.audience.pick_each("git ctx change-impact", "code_change_impact", "impact")
        )
    });
    document.list(shown.iter().map(line).chain(rest));

    document.section("Still using removed code", at_most(change.dangling.iter().map(dangling_line), most));
    document.section(UNTESTED, at_most(change.untested.iter().map(|id| code(id.as_str())), most));
}

pub(super) fn dangling_line(relation: &RelationRecord) -> String {
    format!(
        "{} {} {} at line {}{}",
        code(relation.subject.as_str()),
        relation.predicate.name(),
        code(&relation.object),
        relation.line,
        match (relation.predicate, relation.status) {
            (Predicate::Requests, _) => ", but no route has that path now",
            (_, Status::Inferred) => ", unless a base class has that too",
            _ => "",
        }
    )
}

/// Grouped by file, in line order. `total` includes the hunks that did not fit.
pub(super) fn write_hunks(document: &mut Document, hunks: &[Hunk], total: usize) {
    if hunks.is_empty() {
        return;
    }
    document.block(&if hunks.len() < total {
        format!("## Diff: {} of {total} hunks", hunks.len())
    } else {
        "## Diff".to_owned()
    });
    let mut ordered = Vec::from_iter(hunks);
    ordered.sort_by_key(|hunk| (hunks.iter().position(|first| first.path == hunk.path), hunk.start_line));
    ordered.into_iter().for_each(|hunk| write_hunk(document, hunk));
}

pub(super) fn write_hunk(document: &mut Document, hunk: &Hunk) {
    let place = code(hunk.symbol.as_ref().map_or(&hunk.path, |id| id.as_str()));
    let cut = if hunk.truncated {
        format!(", truncated; it ends at line {}", hunk.end_line)
    } else {
        String::new()
    };
    document.block(&format!("{place}{cut}\n{}", quote::fenced("diff", &hunk.text)));
}

fn at_most(lines: impl ExactSizeIterator<Item = String>, most: usize) -> impl Iterator<Item = String> {
    let rest = lines.len().saturating_sub(most);
    lines.take(most).chain((rest > 0).then(|| format!("… and {rest} more")))
}

fn file_line(file: &ChangedFile, symbols: &[&ChangedSymbol], most: usize) -> String {
    let rest = if symbols.len() > most { format!("; {} more", symbols.len() - most) } else { String::new() };
    let from = file.old_path.as_ref().map(|old| format!(" from {}", code(old))).unwrap_or_default();
    format!(
        "{} ({}{from}){}{rest}",
        code(&file.path),
        file.change.name(),
        symbols_text(&symbols[..symbols.len().min(most)])
    )
}

fn symbols_text(symbols: &[&ChangedSymbol]) -> String {
    let local = |id: &str, path: &str| {
        code(id.strip_prefix(path).and_then(|rest| rest.strip_prefix('#')).unwrap_or(id))
    };
    let name = |changed: &&ChangedSymbol| {
        let from =
            changed.old_id.as_ref().map(|old| format!(" from {}", local(old.as_str(), &changed.symbol.path)));
        local(changed.symbol.id.as_str(), &changed.symbol.path) + &from.unwrap_or_default()
    };
    let of_kind = |kind: ChangeKind| {
        let names: Vec<String> = symbols.iter().filter(|changed| changed.change == kind).map(name).collect();
        (!names.is_empty()).then(|| format!("{} {}", kind.name(), names.join(", ")))
    };
    let kinds = [ChangeKind::Modified, ChangeKind::Added, ChangeKind::Renamed, ChangeKind::Deleted];
    let parts: Vec<String> = kinds.into_iter().filter_map(of_kind).collect();
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join("; ")) }
}
