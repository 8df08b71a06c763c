//! Renders the knowledge attached to a result for an agent as Markdown: claims with their trust class, and sections of
//! pages.

use super::document::Document;
use super::verdicts::{doubt_line, violations};
use crate::api::{
    AnchorRecord, AttachedKnowledge, ClaimRecord, Evidence, Freshness, OWN_SOURCE, Origin, RuleRecord,
    SectionRecord, Verdict,
};
use crate::codec::hex;
use crate::extract::text::one_line;
use crate::git::path;
use crate::message::quote::{self, code, shorten};

const MAX_CODE_LINES: usize = 60;
const MAX_TEXT_BYTES: usize = 700;
const MAX_PLACES: usize = 3;

/// A mined claim is left out if `evidence` shows what it was mined from.
pub(super) fn write(document: &mut Document, notes: &AttachedKnowledge, evidence: &[Evidence]) {
    let usable = notes.code_knowledge.iter().filter(|claim| !is_evident(claim, evidence));
    document.section("Claims", usable.map(|claim| claim_line(claim)));
    document.section(
        "Claims to recheck: they may no longer be true",
        notes.claims_to_recheck.iter().map(|claim| claim_line(claim)),
    );
    notes.sections.iter().for_each(|section| write_section(document, section));
}

/// The current location of an anchor's code, and its freshness unless it is unchanged.
pub(super) fn place(citation: &AnchorRecord) -> String {
    let source = source_of(citation);
    let state = match citation.freshness {
        Freshness::Fresh | Freshness::Moved => String::new(),
        Freshness::Gone if citation.followed_to.is_some() => " (moved and changed)".to_owned(),
        other => format!(" ({})", other.name()),
    };
    format!("{}{source}{state}", code(&citation.current_label()))
}

/// `lead`, and then such as "`a`, `b`". Empty for a claim about nothing in particular.
pub(super) fn places(lead: &str, claim: &ClaimRecord) -> String {
    let all = claim
        .anchors
        .iter()
        .map(place)
        .chain(claim.paths.iter().map(|glob| code(glob) + &source_of_paths(claim)));
    listed(lead, all)
}

pub(super) fn text_of(claim: &ClaimRecord) -> String {
    match claim.text.as_str() {
        "" => "A withheld claim".to_owned(),
        text => code(&shorten(&one_line(text), MAX_TEXT_BYTES)),
    }
}

/// A later release, or a manual edit, may have stored any text as a kind.
pub(super) fn kind_of(claim: &ClaimRecord) -> String {
    if claim.kind.chars().all(|character| character.is_ascii_alphabetic()) {
        claim.kind.clone()
    } else {
        code(&claim.kind)
    }
}

pub(super) fn listed(lead: &str, items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    match items.len() {
        0 => String::new(),
        1..=MAX_PLACES => format!("{lead}{}", items.join(", ")),
        length => format!("{lead}{} and {} more", items[..MAX_PLACES].join(", "), length - MAX_PLACES),
    }
}

pub(super) fn claim_line(claim: &ClaimRecord) -> String {
    let label = match claim.origin {
        Origin::Mined => "mined".to_owned(),
        _ => format!("{} {}", kind_of(claim), claim.id.short()),
    };
    let (trust, verdict) = (claim.trust_class.name(), verdict_label(claim.verdict));
    let doubt = claim.doubts.first().filter(|_| !claim.usable && claim.violations.is_empty());
    let why = doubt.map_or_else(|| violations(claim), |doubt| format!("\n  - {}", doubt_line(doubt)));
    format!("{} ({label}, {trust}{verdict}){}{why}", text_of(claim), places(" on ", claim))
}

fn verdict_label(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Likely => ", likely: its code was edited since",
        Verdict::Violated => ", violated",
        Verdict::Holds | Verdict::Recheck => "",
    }
}

fn is_evident(claim: &ClaimRecord, evidence: &[Evidence]) -> bool {
    let shows = |anchor: &AnchorRecord, shown: &Evidence| {
        let has =
            |line: Option<u32>| line.is_some_and(|line| (shown.start_line..=shown.end_line).contains(&line));
        let is_cited = |spelled: &str, cited: &str| {
            shown.source == anchor.source
                && (spelled == cited || spelled == path::of_source(&anchor.source, cited))
        };
        let symbols = shown.symbol.as_ref().zip(anchor.symbol.as_ref());
        let is_its_doc =
            claim.kind == "doc" && symbols.is_some_and(|(id, cited)| is_cited(id.as_str(), cited));
        // A docstring is cited as its whole symbol, and is at the symbol's start.
        is_its_doc
            || (is_cited(&shown.path, &anchor.path)
                && has(anchor.start_line)
                && (has(anchor.end_line) || claim.kind == "doc"))
    };
    claim.origin == Origin::Mined
        && claim.anchors.iter().all(|anchor| evidence.iter().any(|shown| shows(anchor, shown)))
}

pub(super) fn write_section(document: &mut Document, section: &SectionRecord) {
    let title = if section.title.is_empty() { &section.path } else { &section.title };
    document.block(&format!(
        "## Page {} ({}{})",
        code(title),
        section.trust_class.name(),
        verdict_label(section.verdict)
    ));
    let citation = code(&format!("{}:{}-{}", section.path, section.start_line, section.end_line));
    let more = if section.truncated {
        document.audience.pick(
            ", truncated; `git ctx page read` has the rest",
            ", truncated; `read` with the source knowledge has the rest",
        )
    } else {
        ""
    };
    let cites = listed("\nCites ", section.references.iter().map(place));
    document.block(&format!("{citation}{more}\n{}{cites}", quote::fenced("markdown", &section.text)));
}

pub(super) fn write_rule(document: &mut Document, rule: &RuleRecord) {
    let scope = listed(" for ", rule.scope.iter().filter(|glob| *glob != "**").map(|glob| code(glob)));
    let citation = code(&format!("{}:{}-{}", rule.path, rule.start_line, rule.end_line));
    let lead = rule
        .lead
        .as_ref()
        .map(|lead| format!(", under {}", code(&shorten(lead, MAX_TEXT_BYTES))))
        .unwrap_or_default();
    let more = if rule.truncated { "; the file has more" } else { "" };
    let text = quote::fenced("markdown", &rule.text);
    document.block(&format!("## Rules{scope} ({})\n{citation}{lead}{more}\n{text}", rule.trust_class.name()));
}

/// An anchor as it was recorded, with its link.
pub(super) fn reference_line(citation: &AnchorRecord) -> String {
    let source = source_of(citation);
    let lines = citation.start_line.zip(citation.end_line).filter(|_| citation.symbol.is_some());
    let lines = lines.map(|(start, end)| format!(", lines {start}-{end},")).unwrap_or_default();
    let dirty = if citation.dirty { " with uncommitted changes" } else { "" };
    let now = citation
        .current
        .as_ref()
        .filter(|place| citation.freshness == Freshness::Moved || place.path != citation.path);
    let now = now.map(|place| {
        format!(", now {}", code(&format!("{}:{}-{}", place.path, place.start_line, place.end_line)))
    });
    format!(
        "{}{lines}{source} at {}{dirty}: {}{}{}",
        code(&citation.label()),
        hex::short(&citation.commit),
        citation.freshness.name(),
        now.unwrap_or_default(),
        citation.url.as_ref().map(|url| format!(" <{url}>")).unwrap_or_default()
    )
}

/// Empty for the repository's own code.
pub(super) fn source_of_paths(claim: &ClaimRecord) -> String {
    claim.paths_source.as_ref().map(|source| format!(" in {}", code(source))).unwrap_or_default()
}

/// The same for an anchor.
fn source_of(citation: &AnchorRecord) -> String {
    if citation.source == OWN_SOURCE { String::new() } else { format!(" in {}", code(&citation.source)) }
}

/// The start of a long text, for a person to judge by.
pub(super) fn head(text: &str) -> String {
    let shown: String = text.split_inclusive('\n').take(MAX_CODE_LINES).collect();
    match text.lines().count().saturating_sub(MAX_CODE_LINES) {
        0 => shown,
        rest => format!("{shown}… and {} more", quote::count(rest, "line")),
    }
}
