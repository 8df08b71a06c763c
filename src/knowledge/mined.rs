//! Builds mined claims, such as doc comments and raised errors, from a blob's facts. They need no knowledge base.

use super::Knowledge;
use super::format::{Anchor, Claim, Origin, digest};
use super::freshness::{AnchorMatch, CodeLocation, Freshness};
use crate::code::Code;
use crate::extract::Role;
use crate::extract::facts::MiningRule;
use crate::extract::lines::LineRange;
use crate::graph::{Graph, Node};
use crate::index::FileId;
use crate::message::error::Result;

pub const DOC_RULE: &str = "doc";
/// A shorter summary only says the symbol's name again.
const MIN_DOC_WORDS: usize = 3;
/// A comment with one of these is a note to maintainers or tools, or a claim that needs review.
const NOT_DOCS: [&str; 12] = [
    "SAFETY",
    "Safety:",
    "SECURITY",
    "INVARIANT",
    "Invariant:",
    "TODO",
    "FIXME",
    "eslint-",
    "@ts-",
    "noqa",
    "nolint",
    "Copyright",
];

/// The mining rule's name, which is part of a claim's id and so can never change, and the claim's kind.
fn name_and_kind(rule: MiningRule) -> (&'static str, &'static str) {
    match rule {
        MiningRule::SafetyComment => ("safety-comment", "safety"),
        MiningRule::InvariantComment => ("invariant-comment", "invariant"),
        MiningRule::AuthGuard => ("auth-guard", "safety"),
        MiningRule::Shell => ("shell", "safety"),
        MiningRule::RawSql => ("raw-sql", "safety"),
        MiningRule::Deprecated => ("deprecated", "behaviour"),
        MiningRule::Raises => ("raises", "behaviour"),
        MiningRule::Environment => ("environment", "behaviour"),
        MiningRule::Doc => (DOC_RULE, "doc"),
    }
}

/// The claims mined from a symbol, or from a file outside its symbols. The most important come first.
pub fn claims_of(code: &Code<'_>, graph: &Graph<'_>, node: Node) -> Vec<Claim> {
    if matches!(graph.role(node), Role::Test | Role::Vendored) {
        return Vec::new();
    }
    let (facts, definition) = (graph.facts(node.file()), node.symbol().map(|symbol| symbol.definition));
    let findings =
        &facts.findings[facts.findings.partition_point(|finding| finding.scope.get() < definition)..];
    let own = findings.iter().take_while(|finding| finding.scope.get() == definition);
    let mut found: Vec<(MiningRule, &str, LineRange)> = own
        .map(|finding| {
            (finding.rule, facts.text(finding.text), finding.start_line.get()..=finding.end_line.get())
        })
        .collect();
    if let Some(symbol) = node.symbol() {
        let definition = graph.definition(symbol);
        let (doc, start) = (facts.text(definition.doc), definition.start_line.get());
        // Chinese has no spaces to count words by.
        let says_enough = doc.split(' ').count() >= MIN_DOC_WORDS || !doc.is_ascii();
        let is_repeated = found.iter().any(|(_, text, _)| doc.contains(text) || text.contains(doc));
        if says_enough && !is_repeated && !NOT_DOCS.iter().any(|mark| doc.contains(mark)) {
            let above = Some(definition.doc_line.get()..=start - 1).filter(|lines| !lines.is_empty());
            found.push((MiningRule::Doc, doc, above.unwrap_or_else(|| graph.lines(symbol))));
        }
    }
    let claim = |(rule, text, lines): (MiningRule, &str, LineRange)| {
        let (path, id, (rule, kind)) = (graph.path(node), graph.id(node).to_string(), name_and_kind(rule));
        let anchor = Anchor {
            source: code.recorded_as.clone(),
            commit: code.reader.commit().to_string(),
            dirty: code.reader.is_uncommitted(path),
            path: path.to_owned(),
            start_line: *lines.start(),
            end_line: *lines.end(),
            symbol: Some(id.clone()),
            ..Anchor::default()
        };
        let (text, kind, rule) = (text.to_owned(), kind.to_owned(), Some(rule.to_owned()));
        Claim {
            text,
            kind,
            origin: Origin::Mined,
            anchors: vec![anchor],
            rule,
            symbol: Some(id),
            ..Claim::default()
        }
        .sealed()
    };
    found.into_iter().map(claim).collect()
}

/// In source order.
pub fn claims_in(code: &Code<'_>, graph: &Graph<'_>, file: FileId) -> Vec<Claim> {
    if graph.view.file(file).format.language().is_none() {
        return Vec::new();
    }
    let nodes = std::iter::once(Node::File(file)).chain(graph.symbols_in(file).map(Node::Symbol));
    nodes.flat_map(|node| claims_of(code, graph, node)).collect()
}

/// A freshly mined claim holds by definition. Only its stored copy has a hash, which says nothing about the current
/// code.
pub(super) fn placements(claim: &Claim) -> Vec<AnchorMatch> {
    let place = |anchor: &Anchor| match anchor.sha256 {
        Some(_) => AnchorMatch::UNKNOWN,
        None => AnchorMatch {
            freshness: Freshness::Fresh,
            current: Some(CodeLocation {
                symbol: anchor.symbol.clone(),
                ..CodeLocation::new(&anchor.path, anchor.lines())
            }),
        },
    };
    claim.anchors.iter().map(place).collect()
}

impl Knowledge<'_> {
    /// The copy that is stored in the knowledge base to carry the claim's reviews. Unless it is mined, that is the
    /// claim itself.
    pub fn stored_version(&self, claim: &Claim) -> Result<Claim> {
        let mut stored = claim.clone();
        for anchor in stored.anchors.iter_mut().filter(|anchor| anchor.sha256.is_none()) {
            let file = self.code.text(&anchor.path)?;
            anchor.sha256 = Some(digest(file.as_ref().map_or("", |file| file.get(&anchor.lines()))));
        }
        Ok(stored)
    }

    /// The mined claim that `copy` is a copy of, if this commit still yields it.
    pub(super) fn still_mined(&self, copy: &Claim) -> Result<Option<Claim>> {
        let graph = self.code.graph()?;
        let nodes = graph.matches(copy.symbol.as_deref().unwrap_or_default());
        let mut mined = nodes.into_iter().flat_map(|node| claims_of(self.code, graph, node));
        Ok(mined.find(|claim| claim.id == copy.id))
    }

    pub(super) fn mined_starting(&self, start: &str) -> Result<Vec<Claim>> {
        let graph = self.code.graph()?;
        let all = graph.view.files().flat_map(|file| claims_in(self.code, graph, file));
        Ok(all.filter(|claim| claim.id.as_str().starts_with(start)).collect())
    }
}
