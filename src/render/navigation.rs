//! Renders outlines, call paths, subclasses and unused symbols as Markdown.

use super::document::{Document, Markdown};
use super::graph::{doubt, line_span, open_calls, outgoing_line};
use crate::api::outline::{Nested, Outline};
use crate::api::path::Paths;
use crate::api::subclasses::{Subclass, Subclasses};
use crate::api::unused::{UnusedSymbol, UnusedSymbols};
use crate::api::{RelationRecord, Status};
use crate::graph::unused::Confidence;
use crate::message::quote::{code, count};

impl Markdown for Outline {
    fn title(&self) -> String {
        format!("Outline of {}", count(self.page.total, "symbol"))
    }

    fn write(&self, document: &mut Document) {
        for symbols in self.symbols.chunk_by(|one, other| one.symbol.path == other.symbol.path) {
            document.block(&format!("## {}", code(&symbols[0].symbol.path)));
            let mut open: Vec<&Nested> = Vec::new();
            let mut lines = Vec::new();
            for nested in symbols {
                while open.pop_if(|outer| Some(&outer.symbol.id) != nested.parent.as_ref()).is_some() {}
                lines.push(format!(
                    "{}- {}",
                    "  ".repeat(open.len()),
                    outline_line(nested, !open.is_empty())
                ));
                open.push(nested);
            }
            document.block(&lines.join("\n"));
        }
        if self.page.total == 0 {
            document.block("Nothing is defined there, or its language is only indexed for full-text search.");
        }
    }
}

impl Markdown for Paths {
    fn title(&self) -> String {
        format!(
            "{} from {} to {}",
            count(self.paths.len(), "path"),
            code(self.from.id.as_str()),
            code(self.to.id.as_str())
        )
    }

    fn write(&self, document: &mut Document) {
        for path in &self.paths {
            let status = path.iter().map(|step| step.status).max().unwrap_or(Status::Exact);
            let step = |step: &RelationRecord| outgoing_line(step, &[step.line]);
            document.section(
                &format!(
                    "{} from {}{}",
                    count(path.len(), "step"),
                    code(path[0].subject.as_str()),
                    doubt(status)
                ),
                path.iter().map(step),
            );
        }
        if self.paths.is_empty() {
            document.block(&format!(
                "No chain of up to {} calls or references is known in this direction. Events, queues and reflection are not detected. {}",
                self.depth,
                open_calls(self.unresolved_calls)
            ));
        }
    }
}

impl Markdown for Subclasses {
    fn title(&self) -> String {
        format!("{} of {}", count(self.page.total, "subtype"), code(self.symbol.id.as_str()))
    }

    fn write(&self, document: &mut Document) {
        let line = |Subclass { symbol, base, predicate, status, depth }: &Subclass| {
            let base = if *depth == 1 { "it".to_owned() } else { code(base) };
            format!(
                "{} (line {}) {} {base}{}",
                code(symbol.id.as_str()),
                symbol.start_line,
                predicate.name(),
                doubt(*status)
            )
        };
        for level in self.subclasses.chunk_by(|one, other| one.depth == other.depth) {
            let heading = if level[0].depth == 1 {
                "Direct".to_owned()
            } else {
                format!("{} levels down", level[0].depth)
            };
            document.section(&heading, level.iter().map(line));
        }
    }
}

impl Markdown for UnusedSymbols {
    fn title(&self) -> String {
        format!("{} without a known use", count(self.page.total, "symbol"))
    }

    fn write(&self, document: &mut Document) {
        let line = |UnusedSymbol { symbol, caveats, .. }: &UnusedSymbol| {
            let details = Vec::from_iter(caveats.iter().map(|caveat| caveat.detail.as_str())).join("; ");
            let mark = if details.is_empty() { "" } else { ": " };
            format!("{} ({}, {}){mark}{details}", code(symbol.id.as_str()), symbol.kind, line_span(symbol))
        };
        for group in self.symbols.chunk_by(|one, other| one.confidence == other.confidence) {
            let heading = match group[0].confidence {
                Confidence::High => format!("Nothing suggests a use ({})", self.counts.high),
                Confidence::Medium => {
                    format!("Unused here, but exported or imported ({})", self.counts.medium)
                }
                Confidence::Low => format!("May have undetected uses ({})", self.counts.low),
            };
            document.section(&heading, group.iter().map(line));
        }
        document.block(
            "Route handlers, overrides and known entry points are omitted. Uses through reflection, in generated code or in other repositories are not detected, so check each symbol before you delete it.",
        );
    }
}

/// A signature usually includes the name. A member that is listed below its parent needs no qualified name.
fn outline_line(Nested { symbol, parent, .. }: &Nested, is_below_parent: bool) -> String {
    let local = &symbol.id.as_str()[symbol.path.len() + 1..];
    let name = match parent {
        Some(_) if !is_below_parent => Some(local),
        _ => Some(symbol.name.as_str()).filter(|name| !symbol.signature.contains(name)),
    };
    let parts =
        name.into_iter().chain(Some(symbol.signature.as_str()).filter(|signature| !signature.is_empty()));
    format!("{} {}-{}", Vec::from_iter(parts.map(code)).join(": "), symbol.start_line, symbol.end_line)
}
