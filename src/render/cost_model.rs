//! Computes the size of a packet's items in Markdown, for fitting them into the budget.

use super::document::{Document, framed};
use super::graph::{incoming_line, symbol_line, test_line};
use super::project::{declared_line, owner_line, package_line, reaching_line};
use super::proof::observed;
use super::{attached_knowledge, change, excerpts};
use crate::api::{CostModel, Item, Packet, Pins};
use crate::message::Audience;

pub struct InMarkdown<'p>(pub &'p Pins);

impl CostModel for InMarkdown<'_> {
    fn item(&self, item: &Item) -> usize {
        let line = |text: String| text.len() + "- \n".len();
        let blocks = |write: &dyn Fn(&mut Document)| {
            let mut document = Document::default();
            write(&mut document);
            document.into_text().len() + 1
        };
        match item {
            Item::Code(code) if code.place.is_some() => line(excerpts::place_line(code)),
            Item::Code(code) => blocks(&|document| excerpts::write_match(document, code, &[], None)),
            Item::Doc { record, evidence: None, .. } => line(excerpts::stale_doc_line(record)),
            Item::Doc { record, evidence: Some(evidence), .. } => {
                blocks(&|document| excerpts::write_doc(document, record, evidence))
            }
            Item::Config(evidence) => {
                blocks(&|document| excerpts::write_passages(document, std::slice::from_ref(evidence)))
            }
            Item::Section(section) => {
                blocks(&|document| attached_knowledge::write_section(document, section))
            }
            Item::Rule(rule) => blocks(&|document| attached_knowledge::write_rule(document, rule)),
            Item::Hunk(hunk) => blocks(&|document| change::write_hunk(document, hunk)),
            Item::Relation(relation, _) => line(incoming_line(relation, &[relation.line])),
            Item::Test(test, _) => line(test_line(test)),
            Item::Route(route, _) => line(reaching_line(route)),
            Item::Claim(claim) => line(attached_knowledge::claim_line(claim)),
            Item::Owner(owner) => line(owner_line(owner)),
            Item::Package(package) => line(package_line(package)),
            Item::Declared(declared) => line(declared_line(declared)),
            Item::Proof(observation) => line(observed(observation)),
            Item::Fallback(listed) => line(symbol_line(&listed.symbol)),
        }
    }

    fn packet(&self, packet: &Packet) -> usize {
        framed(self.0, &packet.warnings, packet, self.audience()).len()
    }

    fn audience(&self) -> Audience {
        Audience::CommandLine
    }
}
