//! Renders symbols and relations as Markdown.

use super::document::{Document, Markdown};
use super::project::reaching_line;
use super::{attached_knowledge, change, commands};
use crate::api::change_impact::Impact;
use crate::api::neighborhood::Neighborhood;
use crate::api::relations::Relations;
use crate::api::symbols::{Details, Symbols};
use crate::api::tests::{Tests, TestsOfChange};
use crate::api::{FieldAccess, Predicate, RelationRecord, Status, SymbolRecord, TestRecord};
use crate::codec::hex;
use crate::message::quote::{code, count};

impl Markdown for Symbols {
    fn title(&self) -> String {
        count(self.page.total, "symbol")
    }

    fn write(&self, document: &mut Document) {
        document.list(self.symbols.iter().map(symbol_line));
    }
}

impl Markdown for Details {
    fn title(&self) -> String {
        format!("{} {}", self.symbol.kind, code(self.symbol.id.as_str()))
    }

    fn write(&self, document: &mut Document) {
        if self.symbol.doc_is_above {
            document.block(&format!("Doc: {}", code(&self.symbol.doc)));
        }
        self.evidence.iter().for_each(|evidence| document.evidence(evidence, ""));
        attached_knowledge::write(document, &self.notes, &self.evidence);
        let is_shown = |member: &SymbolRecord| {
            self.evidence.iter().any(|evidence| {
                evidence.path == member.path
                    && (evidence.start_line..=evidence.end_line).contains(&member.start_line)
            })
        };
        document.section(
            "Members not shown above",
            self.members.iter().filter(|member| !is_shown(member)).map(symbol_line),
        );
        write_around(
            document,
            &self.symbol,
            &self.relations,
            self.page.length == self.page.total,
            self.unresolved_calls,
        );
    }
}

impl Markdown for Relations {
    fn title(&self) -> String {
        let total = count(self.page.total, "relation");
        if self.page.has_more { format!("More than {total}") } else { total }
    }

    fn write(&self, document: &mut Document) {
        document.list(merged(&self.relations, full_line));
    }
}

impl Markdown for Neighborhood {
    fn title(&self) -> String {
        format!("Within {} of {}", count(self.depth as usize, "step"), code(self.symbols[0].id.as_str()))
    }

    fn write(&self, document: &mut Document) {
        write_around(
            document,
            &self.symbols[0],
            &self.relations,
            self.page.length == self.page.total,
            self.unresolved_calls,
        );
    }
}

impl Markdown for Tests {
    fn title(&self) -> String {
        format!("{} for {}", count(self.page.total, "test"), code(self.symbol.id.as_str()))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.tests.iter().map(test_line));
        commands::write(document, &self.commands);
        document.block(&match self.page.total {
            0 => format!("{NO_TESTS} {}", open_calls(self.unresolved_calls)),
            _ => MAY_BE_MISSING.to_owned(),
        });
    }
}

impl Markdown for TestsOfChange {
    fn title(&self) -> String {
        format!("{} for the change since {}", count(self.page.total, "test"), hex::short(&self.base))
    }

    fn write(&self, document: &mut Document) {
        document.list(self.tests.iter().map(test_line));
        commands::write(document, &self.commands);
        document.section(change::UNTESTED, self.untested.iter().map(|id| code(id.as_str())));
        document.block(MAY_BE_MISSING);
    }
}

impl Markdown for Impact {
    fn title(&self) -> String {
        self.symbol.as_ref().map_or_else(
            || "Impact of the change".to_owned(),
            |symbol| format!("Impact of changing {}", code(symbol.id.as_str())),
        )
    }

    fn write(&self, document: &mut Document) {
        let (callers, open) = (count(self.page.total, "caller"), open_calls(self.unresolved_calls));
        document.block(&match self.depth {
            1 => format!(
                "{callers}, direct ones only ({} adds their callers). {open}",
                document.audience.pick("`--depth 2`", "a `depth` of 2")
            ),
            depth => format!("{callers} within {depth} steps. {open}"),
        });
        self.change.iter().for_each(|record| change::write(document, record, usize::MAX));
        attached_knowledge::write(document, &self.notes, &[]);
        let (uses, dependents): (Vec<_>, Vec<_>) =
            self.relations.iter().partition(|relation| relation.predicate.is_use());
        let mut uses_by_caller = uses.chunk_by(|a, b| a.subject == b.subject);
        for level in self.callers.chunk_by(|a, b| a.depth == b.depth) {
            let lines = level.iter().zip(&mut uses_by_caller).map(|(caller, uses)| {
                let first = uses[0];
                let alike =
                    uses.iter().filter(|other| (verb(other), &other.object) == (verb(first), &first.object));
                let object = if self.symbol.as_ref().is_some_and(|symbol| first.object == symbol.id.as_str())
                {
                    "it".to_owned()
                } else {
                    code(&first.object)
                };
                let place = at_lines(&alike.map(|relation| relation.line).collect::<Vec<_>>());
                format!(
                    "{} {} {object}{place}{}",
                    code(caller.symbol.id.as_str()),
                    verb(first),
                    doubt(caller.status)
                )
            });
            let heading = if level[0].depth == 1 {
                "Direct callers".to_owned()
            } else {
                format!("Callers {} steps away", level[0].depth)
            };
            document.section(&heading, lines);
        }
        document.section("Other dependents", merged(dependents, full_line));
        document.section("Routes", self.routes.iter().map(reaching_line));
        document.section("Tests", self.tests.iter().map(test_line));
        commands::write(document, &self.commands);
        if self.tests_total == 0 && self.symbol.is_some() {
            document.block(NO_TESTS);
        }
    }
}

const MAY_BE_MISSING: &str = "Tests that are many calls away, or reach it dynamically, may be missing.";
const NO_TESTS: &str = "No test is known to reach it within 3 calls. Tests that go through a command line, reflection or a URL that they compute are not detected.";

pub(super) fn symbol_line(symbol: &SymbolRecord) -> String {
    let signature =
        if symbol.signature.is_empty() { String::new() } else { format!(": {}", code(&symbol.signature)) };
    format!("{} ({}, {}){signature}", code(symbol.id.as_str()), symbol.kind, line_span(symbol))
}

pub(super) fn line_span(symbol: &SymbolRecord) -> String {
    match (symbol.start_line, symbol.end_line) {
        (start, end) if start == end => format!("line {start}"),
        (start, end) => format!("lines {start}-{end}"),
    }
}

pub(super) fn test_line(test: &TestRecord) -> String {
    format!("{} (line {}) {}", code(test.id.as_str()), test.line, test.reason)
}

/// A relation as its subject sees it.
pub(super) fn outgoing_line(relation: &RelationRecord, lines: &[u32]) -> String {
    format!("{} {}{}", verb(relation), code(&relation.object), place(relation, lines))
}

/// A relation as its object sees it.
pub(super) fn incoming_line(relation: &RelationRecord, lines: &[u32]) -> String {
    let verb = match relation.predicate {
        _ if relation.access == Some(FieldAccess::Read) => "read",
        _ if relation.access == Some(FieldAccess::Write) => "written",
        Predicate::Calls => "called",
        Predicate::Requests => "requested",
        Predicate::References => "referenced",
        Predicate::Inherits => "inherited",
        Predicate::Implements => "implemented",
        Predicate::Overrides => "overridden",
        Predicate::Imports => "imported",
    };
    format!("{verb} by {}{}", code(relation.subject.as_str()), place(relation, lines))
}

pub fn verb(relation: &RelationRecord) -> &'static str {
    match relation.access {
        Some(FieldAccess::Read) => "reads",
        Some(FieldAccess::Write) => "writes",
        None => relation.predicate.name(),
    }
}

fn full_line(relation: &RelationRecord, lines: &[u32]) -> String {
    format!("{} {}", code(relation.subject.as_str()), outgoing_line(relation, lines))
}

fn write_around(
    document: &mut Document,
    center: &SymbolRecord,
    relations: &[RelationRecord],
    is_whole: bool,
    unresolved_calls: usize,
) {
    let id = center.id.as_str();
    let (outgoing, rest): (Vec<_>, Vec<_>) =
        relations.iter().partition(|relation| relation.subject == center.id);
    let (incoming, further): (Vec<_>, Vec<_>) = rest.into_iter().partition(|relation| relation.object == id);
    document.section("Outgoing", merged(outgoing, outgoing_line));
    document.section("Incoming", merged(incoming, incoming_line));
    document.section("Further relations", merged(further, full_line));
    let has_caller = relations.iter().any(|relation| relation.object == id && relation.predicate.is_use());
    if is_whole && !has_caller && !matches!(center.kind, "file" | "package" | "module" | "test" | "suite") {
        document.block(&format!("No known caller. {}", open_calls(unresolved_calls)));
    }
}

/// One line for all the relations that differ only in their line.
fn merged<'r>(
    relations: impl IntoIterator<Item = &'r RelationRecord>,
    line: fn(&RelationRecord, &[u32]) -> String,
) -> Vec<String> {
    let mut groups: Vec<(&RelationRecord, Vec<u32>)> = Vec::new();
    let mut positions = std::collections::BTreeMap::new();
    for relation in relations {
        let key = (&relation.subject, verb(relation), &relation.object, relation.status, &relation.path);
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((relation, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(relation.line);
    }
    groups.into_iter().map(|(relation, lines)| line(relation, &lines)).collect()
}

/// The file is named only if it is not the subject's own, as for a Rust `impl`.
fn place(relation: &RelationRecord, lines: &[u32]) -> String {
    let is_elsewhere = !lines.is_empty() && !relation.subject.as_str().starts_with(&relation.path);
    let file = if is_elsewhere { format!(" of {}", code(&relation.path)) } else { String::new() };
    format!("{}{file}{}", at_lines(lines), doubt(relation.status))
}

fn at_lines(lines: &[u32]) -> String {
    let numbers = lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    match lines.len() {
        0 => numbers,
        1 => format!(" at line {numbers}"),
        _ => format!(" at lines {numbers}"),
    }
}

pub(super) fn doubt(status: Status) -> String {
    if status == Status::Exact { String::new() } else { format!(" ({})", status.name()) }
}

pub(super) fn open_calls(number: usize) -> String {
    format!("Unresolved calls of the same name: {number}.")
}
