//! Renders a context packet as Markdown. Each relation appears once, under the first match that it involves.

use super::document::{Document, Markdown};
use super::graph::{symbol_line, test_line};
use super::project::{self, declared_line, owner_line, package_line, reaching_line};
use super::proof::observed;
use super::{attached_knowledge, change, excerpts};
use crate::api::context::TaskContext;
use crate::api::{
    Confidence, CriterionRecord, Explanation, Item, Level, Match, MatchedCode, Packet, ProofRecord,
    RelationRecord, Status,
};
use crate::graph::SymbolId;
use crate::message::Audience;
use crate::message::quote::code;

const MAX_UNMATCHED_WORDS: usize = 5;

impl Markdown for TaskContext {
    fn title(&self) -> String {
        self.packet.title()
    }

    fn terse_note(&self) -> Option<&'static str> {
        self.packet.terse_note()
    }

    fn write(&self, document: &mut Document) {
        self.packet.write(document);
    }
}

impl Markdown for Packet {
    fn title(&self) -> String {
        let task = if self.task.is_implied { self.task.id.clone() } else { code(&self.task.id) };
        format!("Context for {task} ({} confidence)", self.confidence.level.name())
    }

    fn terse_note(&self) -> Option<&'static str> {
        let note = if self.confidence.level == Level::Low { " Low confidence: try other words." } else { "" };
        (!self.room.sentences).then_some(note)
    }

    fn write(&self, document: &mut Document) {
        advice(&self.confidence, document.audience)
            .filter(|_| {
                self.room.sentences && self.change.as_ref().is_none_or(|change| !change.files.is_empty())
            })
            .iter()
            .for_each(|advice| document.block(advice));
        document.section(
            "Requirements (memory): code and tests matched by text only",
            self.requirements[..self.room.criteria].iter().map(criterion_lines),
        );
        self.change.iter().for_each(|record| change::write(document, record, self.room.changes));
        change::write_hunks(document, &self.hunks, self.hunks_total);
        write_docs(self, document, true);
        write_code(self, document);
        document.section("Routes", self.routes.iter().map(reaching_line));
        let excerpts = self
            .matches()
            .filter(|matched| matched.place.is_none())
            .flat_map(|matched| matched.evidence.clone());
        attached_knowledge::write(document, &self.notes, &Vec::from_iter(excerpts));
        self.rules.iter().for_each(|rule| attached_knowledge::write_rule(document, rule));
        let central = self.symbols.iter().filter(|listed| listed.matched == Match::Fallback);
        document.section(
            "Fallback: central symbols, not matches",
            central.map(|listed| symbol_line(&listed.symbol)),
        );
        write_tests(self, document);
        write_docs(self, document, false);
        document.section("Owners", self.owners.iter().map(owner_line));
        document.section(
            "Contracts, checks and packages",
            self.declared.iter().map(declared_line).chain(self.packages.iter().map(package_line)),
        );
        if self.room.sentences {
            document.block(&rules(self));
        }
        document.section(
            "Why these matches: each feature's value, and what it adds to the score",
            self.explanation.iter().flatten().map(explanation_lines),
        );
    }
}

/// What to try next after a low-confidence result, and the words that matched no file.
fn advice(Confidence { level, unmatched_words }: &Confidence, audience: Audience) -> Option<String> {
    let words: Vec<String> =
        unmatched_words.iter().take(MAX_UNMATCHED_WORDS).map(|word| code(word)).collect();
    let unmatched =
        (!words.is_empty() && *level != Level::High).then(|| format!("No file has {}.", words.join(", ")));
    let next = (*level == Level::Low).then(|| {
        let others = audience.pick_each("`git ctx grep PATTERN` or `git ctx symbols search NAME`", "the tools `search` or `code_symbols_search`", "the tools `symbol` or `map`");
        format!("This is a guess. Ask again with a name from the code, a path or the exact text of a message, or try {others}.")
    });
    Some(Vec::from_iter(unmatched.into_iter().chain(next)).join(" ")).filter(|advice| !advice.is_empty())
}

fn write_code(packet: &Packet, document: &mut Document) {
    let id_of = |matched: &MatchedCode| matched.symbol.as_ref().map(|listed| listed.symbol.id.clone());
    let mut relations: Vec<&RelationRecord> = packet.relations.iter().collect();
    for matched in packet.matches().filter(|matched| matched.place.is_none()) {
        let id = id_of(matched);
        let touches = |relation: &mut &RelationRecord| {
            id.as_ref().is_some_and(|id| relation.subject == *id || relation.object == id.as_str())
        };
        let own: Vec<_> = relations.extract_if(.., touches).collect();
        excerpts::write_match(document, matched, &own, id.and_then(|id| result(packet, &id)));
    }
    let places = packet.matches().filter(|matched| matched.place.is_some());
    document.section(
        "Other locations",
        places.map(|place| with_result(packet, excerpts::place_line(place), id_of(place).as_ref())),
    );
}

fn write_tests(packet: &Packet, document: &mut Document) {
    let is_of_file = |seen: &&ProofRecord| {
        packet.tests.iter().any(|test| test.path == seen.symbol.as_str() && test.id != seen.symbol)
    };
    let of_files = packet.proof.iter().filter(is_of_file);
    let of_files = of_files
        .map(|seen| format!("{}, or another test in it, {}", code(seen.symbol.as_str()), observed(seen)));
    let tests = packet.tests.iter().map(|test| with_result(packet, test_line(test), Some(&test.id)));
    document.section("Tests", tests.chain(of_files));
}

/// The docs that are matches themselves, or the docs and config files that accompany the code.
fn write_docs(packet: &Packet, document: &mut Document, are_matches: bool) {
    let mut stale = Vec::new();
    for item in &packet.items {
        match item {
            Item::Doc { record, evidence, is_match } if *is_match == are_matches => match evidence {
                Some(evidence) => excerpts::write_doc(document, record, evidence),
                None => stale.push(excerpts::stale_doc_line(record)),
            },
            Item::Config(evidence) if !are_matches => {
                excerpts::write_passages(document, std::slice::from_ref(evidence))
            }
            _ => {}
        }
    }
    document.section("No longer in force (stale-context)", stale);
}

/// Those that are about something in this packet.
fn rules(packet: &Packet) -> String {
    let has_words = packet
        .items
        .iter()
        .any(|item| matches!(item, Item::Doc { .. } | Item::Claim(_) | Item::Section(_) | Item::Rule(_)));
    let has_guess = packet.relations.iter().any(|relation| relation.status != Status::Exact);
    let rules = packet.context_rules.iter().zip([true, has_words, true, has_guess]);
    Vec::from_iter(rules.filter_map(|(rule, applies)| applies.then_some(*rule))).join(" ")
}

fn explanation_lines(explanation: &Explanation) -> String {
    let Explanation { id, probability, start_line, end_line, .. } = explanation;
    let mut lines =
        format!("{}: probability {probability}, best at lines {start_line}-{end_line}", code(id.as_str()));
    explanation.pointers.iter().for_each(|reason| lines += &format!("\n  - {reason}"));
    for (lead, effects) in [("", &explanation.features), ("its file: ", &explanation.file_features)] {
        let effects: Vec<String> = effects
            .iter()
            .map(|effect| format!("`{}` {} ({:+.1})", effect.name, effect.value, effect.effect))
            .collect();
        if !effects.is_empty() {
            lines += &format!("\n  - {lead}{}", effects.join(", "));
        }
    }
    lines
}

fn with_result(packet: &Packet, line: String, id: Option<&SymbolId>) -> String {
    line + &id.and_then(|id| result(packet, id)).map(|result| format!("; {result}")).unwrap_or_default()
}

fn criterion_lines(criterion: &CriterionRecord) -> String {
    let ids = |lead: &str, ids: &mut dyn Iterator<Item = &SymbolId>| {
        attached_knowledge::listed(lead, ids.map(|id| code(id.as_str())))
    };
    let mut lines = format!("{}: {}", code(&criterion.id), project::text(&criterion.text));
    lines += &if criterion.code.is_empty() {
        "\n  - no matching code".to_owned()
    } else {
        ids("\n  - code: ", &mut criterion.code.iter())
    };
    if criterion.required_proof.iter().all(|proof| proof.test.is_none()) {
        lines += &ids("\n  - related test: ", &mut criterion.tests.iter());
    }
    for proof in &criterion.required_proof {
        let test =
            proof.test.as_ref().map_or_else(|| "no matching test".to_owned(), |test| code(test.as_str()));
        lines += &format!("\n  - proof {}: {test}", project::text(&proof.text));
    }
    lines
}

fn result(packet: &Packet, id: &SymbolId) -> Option<String> {
    packet.proof.iter().find(|seen| seen.symbol == *id).map(observed)
}
