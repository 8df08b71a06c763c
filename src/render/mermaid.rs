//! Relations as a Mermaid flowchart. Nodes get numbers, so that no name is ever read as syntax.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::api::change_impact::Impact;
use crate::api::neighborhood::Neighborhood;
use crate::api::path::Paths;
use crate::api::relations::Relations;
use crate::api::symbols::Details;
use crate::api::{Answer, RelationRecord, Status, SymbolRecord};
use crate::extract::Format;
use crate::message::quote;

/// A response that can be drawn as a graph.
pub trait ToGraph {
    /// The symbol that it is about, if there is one, and the relations.
    fn graph(&self) -> (Option<&SymbolRecord>, Vec<&RelationRecord>);
}

pub fn mermaid<T: ToGraph>(answer: &Answer<T>) -> String {
    let (center, relations) = answer.body.graph();
    let mut out = format!(
        "flowchart LR\n  %% at {}{}\n",
        answer.pins.source_commit.as_deref().unwrap_or_default(),
        if answer.pins.worktree { " with any uncommitted changes" } else { "" }
    );
    for warning in &answer.warnings {
        // Mermaid reads `%%{ … }%%` as a directive, even inside a comment.
        let _ =
            writeln!(out, "  %% warning {}: {}", warning.code.name(), warning.message.replace('%', "#37;"));
    }
    let mut numbers = BTreeMap::new();
    let mut number_of = |out: &mut String, id: &str, is_resolved: bool| {
        let next = numbers.len();
        *numbers.entry((id.to_owned(), is_resolved)).or_insert_with(|| {
            let label = label(id);
            let _ = if is_resolved {
                writeln!(out, "  n{next}[\"{label}\"]")
            } else {
                writeln!(out, "  n{next}([\"{label}\"])")
            };
            next
        })
    };
    if let Some(center) = center {
        let number = number_of(&mut out, center.id.as_str(), true);
        let _ = writeln!(out, "  style n{number} stroke-width:3px");
    }
    let mut drawn = BTreeSet::new();
    for RelationRecord { subject, predicate, object, status, .. } in relations {
        let from = number_of(&mut out, subject.as_str(), true);
        let to = number_of(&mut out, object, *status != Status::Unresolved);
        if drawn.insert((from, predicate, to, status)) {
            let _ = match status {
                Status::Exact => writeln!(out, "  n{from} -->|{}| n{to}", predicate.name()),
                _ => writeln!(out, "  n{from} -.->|{}, {}| n{to}", predicate.name(), status.name()),
            };
        }
    }
    out
}

/// A symbol's name above its path. Either may hold a `#`, but only the path ends in an extension.
fn label(id: &str) -> String {
    let mut halves = id.match_indices('#').map(|(at, _)| (&id[..at], &id[at + 1..]));
    let split = halves.find(|(path, _)| Format::of(path).language().is_some());
    split.map_or_else(|| escape(id), |(path, name)| format!("{}<br>{}", escape(name), escape(path)))
}

/// Labels are read as HTML and as Markdown, so all but plain characters become entities.
fn escape(text: &str) -> String {
    let line = quote::line(text);
    let characters: Vec<char> = line.chars().collect();
    let is_word = |index: Option<usize>| {
        index.and_then(|index| characters.get(index)).is_some_and(|character| character.is_alphanumeric())
    };
    let escape_one = |(index, &character): (usize, &char)| match character {
        '_' if is_word(index.checked_sub(1)) && is_word(Some(index + 1)) => character.to_string(),
        _ if character.is_alphanumeric() || " ./-".contains(character) => character.to_string(),
        _ => format!("#{};", u32::from(character)),
    };
    characters.iter().enumerate().map(escape_one).collect()
}

impl ToGraph for Paths {
    fn graph(&self) -> (Option<&SymbolRecord>, Vec<&RelationRecord>) {
        (None, self.paths.iter().flatten().collect())
    }
}

impl ToGraph for Neighborhood {
    fn graph(&self) -> (Option<&SymbolRecord>, Vec<&RelationRecord>) {
        (self.symbols.first(), self.relations.iter().collect())
    }
}

impl ToGraph for Impact {
    fn graph(&self) -> (Option<&SymbolRecord>, Vec<&RelationRecord>) {
        (self.symbol.as_ref(), self.relations.iter().collect())
    }
}

impl ToGraph for Details {
    fn graph(&self) -> (Option<&SymbolRecord>, Vec<&RelationRecord>) {
        (Some(&self.symbol), self.relations.iter().collect())
    }
}

impl ToGraph for Relations {
    fn graph(&self) -> (Option<&SymbolRecord>, Vec<&RelationRecord>) {
        (None, self.relations.iter().collect())
    }
}
