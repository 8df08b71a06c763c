//! Renders the text that a packet quotes as Markdown: excerpts of code and docs, and one line for each other location.

use super::document::Document;
use super::graph::{incoming_line, outgoing_line};
use crate::api::{CallerCount, DocRecord, Evidence, MatchedCode, RelationRecord};
use crate::extract::file_kind::language_name;
use crate::message::quote::{self, code, shorten};

const MAX_DOC_BYTES: usize = 200;
const MAX_SIGNATURE_BYTES: usize = 110;

/// `relations` are listed under the match, and `result` is its recorded test or coverage result.
pub(super) fn write_match(
    document: &mut Document,
    matched: &MatchedCode,
    relations: &[&RelationRecord],
    result: Option<String>,
) {
    let Some(listed) = &matched.symbol else { return write_passages(document, &matched.evidence) };
    let (symbol, first) = (&listed.symbol, &matched.evidence[0]);
    let mut heading = format!("## {} {}, {}", symbol.kind, code(symbol.id.as_str()), lines(first));
    if first.truncated {
        heading += &format!(" of {}-{}", symbol.start_line, symbol.end_line);
    }
    if first.start_line > symbol.start_line && !symbol.signature.is_empty() {
        heading += &format!("\nIn {}", code(&shorten(&symbol.signature, MAX_SIGNATURE_BYTES)));
    }
    if matched.has_doc && symbol.doc_is_above {
        heading += &format!("\nDoc: {}", code(&shorten(&symbol.doc, MAX_DOC_BYTES)));
    }
    write_excerpts(document, heading, &matched.evidence);

    let (outgoing, incoming): (Vec<&RelationRecord>, Vec<_>) =
        relations.iter().partition(|relation| relation.subject == symbol.id);
    let shown = incoming.iter().filter(|relation| relation.predicate.is_use()).count();
    let callers = listed.callers.as_ref().filter(|callers| callers.found > shown || callers.found == 0);
    let incoming = incoming.into_iter().map(|relation| incoming_line(relation, &[relation.line]));
    let outgoing = outgoing.into_iter().map(|relation| outgoing_line(relation, &[]));
    document.list(incoming.chain(callers.map(callers_line)).chain(outgoing).chain(result));
}

/// Lines of one file that belong to no symbol.
pub(super) fn write_passages(document: &mut Document, evidence: &[Evidence]) {
    write_excerpts(document, format!("## {}, {}", code(&evidence[0].path), lines(&evidence[0])), evidence);
}

pub(super) fn write_doc(document: &mut Document, doc: &DocRecord, evidence: &Evidence) {
    let (kind, title) = if doc.kind == "decision" { ("Decision", &doc.title) } else { ("Doc", &doc.section) };
    let status = doc.status.map(|_| status_of(doc) + ", ").unwrap_or_default();
    document.block(&format!(
        "## {kind} {} ({status}{})",
        code(if title.is_empty() { &doc.path } else { title }),
        doc.trust_class.name()
    ));
    let is_cut = evidence.start_line > doc.start_line || evidence.end_line + 2 < doc.end_line;
    document.evidence(
        evidence,
        &if is_cut { format!(", of lines {}-{}", doc.start_line, doc.end_line) } else { String::new() },
    );
}

pub(super) fn stale_doc_line(doc: &DocRecord) -> String {
    format!("{} {}: {}", code(&doc.path), code(&doc.title), status_of(doc))
}

/// A location's id, line range and representative line. A signature that continues below that line is completed.
pub(super) fn place_line(matched: &MatchedCode) -> String {
    let (evidence, (first, last)) = (&matched.evidence[0], matched.place.unwrap_or_default());
    let symbol = matched.symbol.as_ref().map(|listed| &listed.symbol);
    let rest = symbol
        .and_then(|symbol| symbol.signature.strip_prefix(evidence.text.trim_start()))
        .unwrap_or_default();
    let line = format!(
        "{}{}",
        evidence.text,
        shorten(rest, MAX_SIGNATURE_BYTES.saturating_sub(evidence.text.len()))
    );
    format!(
        "{} {first}-{last}: {}",
        code(symbol.map_or(&evidence.path, |symbol| symbol.id.as_str())),
        code(&line)
    )
}

/// The heading gives the lines of the first.
fn write_excerpts(document: &mut Document, heading: String, excerpts: &[Evidence]) {
    let mut text = heading;
    for (position, evidence) in excerpts.iter().enumerate() {
        if position > 0 {
            text += &format!("\nAnd {}:", lines(evidence));
        }
        text += &format!("\n{}", quote::fenced(language_name(&evidence.path), &evidence.text));
    }
    document.block(&text);
}

fn lines(Evidence { start_line, end_line, uncommitted, .. }: &Evidence) -> String {
    format!("{}lines {start_line}-{end_line}", if *uncommitted { "uncommitted " } else { "" })
}

/// With what has replaced it.
fn status_of(doc: &DocRecord) -> String {
    let successor = doc.superseded_by.as_ref().map(|later| format!(" by {}", code(later)));
    format!("{}{}", doc.status.unwrap_or_default(), successor.unwrap_or_default())
}

fn callers_line(callers: &CallerCount) -> String {
    let CallerCount { found, in_tests, unresolved, complete, .. } = *callers;
    if found == 0 {
        let scope = if complete { "" } else { " in the nearest files" };
        let place =
            callers.may_hide.as_ref().map(|place| format!("; its name occurs {place}")).unwrap_or_default();
        let calls = match unresolved {
            0 => "no unresolved call of this name".to_owned(),
            _ => format!("{} of this name", quote::count(unresolved, "unresolved call")),
        };
        return format!("no known caller{scope}; {calls}{place}");
    }
    let tests = match in_tests {
        0 => String::new(),
        _ if in_tests == found => " in tests".to_owned(),
        _ => format!(", {in_tests} of them in tests"),
    };
    format!(
        "in total, used from {}{}{tests}",
        if complete { "" } else { "at least " },
        quote::count(found, "place")
    )
}
