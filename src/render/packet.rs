//! A task's packet in Markdown. Each relation stands once, under the first match that it touches.

use super::document::{Document, Markdown, framed};
use super::graph::{incoming_line, outgoing_line, symbol_line, test_line};
use super::proof::observed;
use super::setting::{self, declared_line, owner_line, package_line, reaching_line};
use super::{change, notes};
use crate::api::context::TaskContext;
use crate::api::{
    CallerCount, CriterionRecord, DocRecord, Evidence, Match, Observation, Packet, PacketSymbol, Pins,
    RelationRecord, Status,
};
use crate::graph::SymbolId;
use crate::quote::{self, code, shorten};

const MAX_DOC_BYTES: usize = 200;

/// The size of a packet's Markdown, while the packet still holds its own warnings.
pub fn packet_bytes(pins: &Pins, packet: &Packet) -> usize {
    framed(pins, &packet.warnings, packet).len()
}

impl Markdown for TaskContext {
    fn title(&self) -> String {
        self.packet.title()
    }

    fn is_terse(&self) -> bool {
        self.packet.is_terse()
    }

    fn write(&self, document: &mut Document) {
        self.packet.write(document);
    }
}

impl Markdown for Packet {
    fn title(&self) -> String {
        format!("Context for {}", code(&self.task.id))
    }

    fn is_terse(&self) -> bool {
        !self.shown.sentences
    }

    fn write(&self, document: &mut Document) {
        document.section(
            "Requirements (memory): links are candidates, by their words",
            self.requirements[..self.shown.criteria].iter().map(criterion_lines),
        );
        self.change.iter().for_each(|record| change::write(document, record, self.shown.changes));
        let files = self.files.iter().zip(self.shown.files).filter(|(_, is_listed)| *is_listed);
        document.section("Files, best first", files.map(|(file, _)| code(&file.path)));
        let (matches, asides) = self.evidence.split_at(self.shown.matches.min(self.evidence.len()));
        let mut relations: Vec<&RelationRecord> = self.relations.iter().collect();
        matches.iter().for_each(|evidence| write_evidence(self, document, evidence, &mut relations));
        let with_result = |line: String, id: &SymbolId| {
            line + &result(self, id).map(|result| format!("; {result}")).unwrap_or_default()
        };
        let brief = self.symbols.iter().filter(|listed| listed.matched == Match::Query && !listed.in_full);
        document.section(
            "More matches",
            brief.map(|listed| with_result(symbol_line(&listed.symbol), &listed.symbol.id)),
        );
        document.section("Routes", self.routes.iter().map(reaching_line));
        notes::write(document, &self.notes, &self.evidence);
        let central = self.symbols.iter().filter(|listed| listed.matched == Match::Fallback);
        document.section(
            "Fallback: central symbols, not matches",
            central.map(|listed| symbol_line(&listed.symbol)),
        );
        let is_of_file = |seen: &&Observation| {
            self.tests.iter().any(|test| test.path == seen.symbol.as_str() && test.id != seen.symbol)
        };
        let of_files =
            self.proof.iter().filter(is_of_file).map(|seen| {
                format!("{}, or another test in it, {}", code(seen.symbol.as_str()), observed(seen))
            });
        document.section(
            "Tests",
            self.tests.iter().map(|test| with_result(test_line(test), &test.id)).chain(of_files),
        );
        asides.iter().for_each(|evidence| write_evidence(self, document, evidence, &mut relations));
        let unshown =
            self.docs.iter().filter(|doc| self.evidence.iter().all(|evidence| evidence.path != doc.path));
        document.section(
            "No longer in force (stale-context)",
            unshown.map(|doc| format!("{} {}: {}", code(&doc.path), code(&doc.title), standing(doc))),
        );
        document.section("Owners", self.owners.iter().map(owner_line));
        document.section(
            "Contracts, checks and packages",
            self.declared.iter().map(declared_line).chain(self.packages.iter().map(package_line)),
        );
        if self.shown.rules > 0 {
            document.block(&self.context_rules[..self.shown.rules].join(" "));
        }
    }
}

fn criterion_lines(criterion: &CriterionRecord) -> String {
    let ids = |lead: &str, ids: &mut dyn Iterator<Item = &SymbolId>| {
        notes::listed(lead, ids.map(|id| code(id.as_str())))
    };
    let mut lines = format!("{}: {}", code(&criterion.id), setting::text(&criterion.text));
    lines += &if criterion.code.is_empty() {
        "\n  - no code in sight".to_owned()
    } else {
        ids("\n  - code: ", &mut criterion.code.iter())
    };
    if criterion.required_proof.iter().all(|proof| proof.test.is_none()) {
        lines += &ids("\n  - related test: ", &mut criterion.tests.iter());
    }
    for proof in &criterion.required_proof {
        let test =
            proof.test.as_ref().map_or_else(|| "no test in sight".to_owned(), |test| code(test.as_str()));
        lines += &format!("\n  - proof {}: {test}", setting::text(&proof.text));
    }
    lines
}

fn result(packet: &Packet, id: &SymbolId) -> Option<String> {
    packet.proof.iter().find(|seen| seen.symbol == *id).map(observed)
}

/// Its status, and what has replaced it.
fn standing(doc: &DocRecord) -> String {
    let successor = doc.superseded_by.as_ref().map(|later| format!(" by {}", code(later)));
    format!("{}{}", doc.status.unwrap_or_default(), successor.unwrap_or_default())
}

fn write_evidence(
    packet: &Packet,
    document: &mut Document,
    evidence: &Evidence,
    relations: &mut Vec<&RelationRecord>,
) {
    if let Some(listed) =
        packet.symbols.iter().find(|listed| Some(&listed.symbol.id) == evidence.symbol.as_ref())
    {
        return if listed.in_full {
            write_match(packet, document, listed, evidence, relations)
        };
    }
    let mut note = String::new();
    match packet.doc_at(&evidence.path) {
        Some(doc) => {
            let (kind, title) =
                if doc.kind == "decision" { ("Decision", &doc.title) } else { ("Doc", &doc.section) };
            let status = doc.status.map(|_| standing(doc) + ", ").unwrap_or_default();
            document.block(&format!(
                "## {kind} {} ({status}{})",
                code(if title.is_empty() { &doc.path } else { title }),
                doc.trust_class.name()
            ));
            if (evidence.start_line, evidence.end_line + 2) < (doc.start_line, doc.end_line)
                || evidence.start_line > doc.start_line
            {
                note = format!(", of lines {}-{}", doc.start_line, doc.end_line);
            }
        }
        None if packet.shown.sentences => document.block(&format!("## {}", code(&evidence.path))),
        None => {}
    }
    document.evidence(evidence, &note);
}

/// Takes the relations that it shows out of `relations`.
fn write_match(
    packet: &Packet,
    document: &mut Document,
    listed: &PacketSymbol,
    evidence: &Evidence,
    relations: &mut Vec<&RelationRecord>,
) {
    let symbol = &listed.symbol;
    document.block(&format!("## {} {}", symbol.kind, code(symbol.id.as_str())));
    if symbol.doc_is_above && packet.shown.sentences {
        document.block(&format!("Doc: {}", code(&shorten(&symbol.doc, MAX_DOC_BYTES))));
    }
    let mut note = String::new();
    if evidence.truncated {
        note = format!(", of lines {}-{}", symbol.start_line, symbol.end_line);
    }
    if evidence.start_line > symbol.start_line && packet.shown.sentences {
        note += &format!(": {}", code(&symbol.signature));
    }
    document.evidence(evidence, &note);

    let id = symbol.id.as_str();
    let own: Vec<_> =
        relations.extract_if(.., |relation| relation.subject == symbol.id || relation.object == id).collect();
    let (outgoing, incoming): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|relation| relation.subject == symbol.id);
    let is_open_call =
        |relation: &&RelationRecord| relation.status == Status::Unresolved && relation.predicate.is_use();
    let (unresolved, outgoing): (Vec<_>, Vec<_>) = outgoing.into_iter().partition(is_open_call);
    let mut lines: Vec<String> =
        incoming.into_iter().map(|relation| incoming_line(relation, &[relation.line])).collect();
    let shown = packet
        .relations
        .iter()
        .filter(|relation| relation.object == id && relation.predicate.is_use())
        .count();
    let is_news =
        |callers: &CallerCount| packet.shown.sentences && (callers.found > shown || callers.found == 0);
    lines.extend(listed.callers.filter(is_news).map(callers_line));
    lines.extend(outgoing.into_iter().map(|relation| outgoing_line(relation, &[])));
    if !unresolved.is_empty() {
        lines.push(format!(
            "calls {} (unresolved)",
            unresolved.iter().map(|relation| code(&relation.object)).collect::<Vec<_>>().join(", ")
        ));
    }
    lines.extend(result(packet, &symbol.id));
    document.list(lines);
}

fn callers_line(CallerCount { found, in_tests, unresolved, complete }: CallerCount) -> String {
    if found == 0 {
        let scope = if complete { "" } else { " in the nearest files" };
        return format!(
            "no known caller{scope}; {} of this name unresolved",
            quote::count(unresolved, "call")
        );
    }
    let tests = match in_tests {
        0 => String::new(),
        _ if in_tests == found => " in tests".to_owned(),
        _ => format!(", {in_tests} of them in tests"),
    };
    format!("used from {}{}{tests}", if complete { "" } else { "at least " }, quote::count(found, "place"))
}
