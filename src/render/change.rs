//! A change since a base, in Markdown.

use std::collections::BTreeMap;

use super::document::Document;
use crate::api::{ChangeKind, ChangeRecord, ChangedFile, ChangedSymbol, Status};
use crate::codec::hex;
use crate::message::quote::{code, count};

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
            document.audience.pick("git ctx change-impact", "code_change_impact")
        )
    });
    document.list(shown.iter().map(line).chain(rest));

    let dangling = change.dangling.iter().map(|relation| {
        format!(
            "{} {} {} at line {}{}",
            code(relation.subject.as_str()),
            relation.predicate.name(),
            code(&relation.object),
            relation.line,
            if relation.status == Status::Inferred { ", unless a base class has that too" } else { "" }
        )
    });
    document.section("Still using what is gone", at_most(dangling, most));
    document.section(
        "Changed, and no test is known to reach it",
        at_most(change.untested.iter().map(|id| code(id.as_str())), most),
    );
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
