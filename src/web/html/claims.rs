//! Renders a claim as HTML, with the reasons why it is doubtful and the code that it cites.

use maud::{Markup, html};

use super::widgets::{Tone, badge, link, name, phrase, status_badge, verdict_badge};
use super::{Links, listing};
use crate::api::anchor_evidence::AnchorEvidence;
use crate::api::{AnchorRecord, ClaimRecord, Freshness, GateResult, OWN_SOURCE};
use crate::codec::hex;
use crate::knowledge::verdict::Doubt;
use crate::message::quote::count;
use crate::render;

/// The maximum number of violating lines, and of reasons for a recheck, that are shown for one claim.
const MAX_REASONS: usize = 20;
const MAX_SHORT_DIFF_LINES: usize = 16;

pub fn badges(claim: &ClaimRecord) -> Markup {
    // A claim that cites nothing has not been checked, and a rejected or retired claim needs no verdict.
    let has_verdict =
        claim.gate_result != GateResult::Withheld && !(claim.anchors.is_empty() && claim.paths.is_empty());
    html! {
        @if has_verdict { (verdict_badge(claim.verdict)) }
        (status_badge(claim.status))
        (badge(Tone::Plain, &claim.kind))
    }
}

/// The claim's text, exactly as an agent gets it.
pub fn statement(text: &str) -> Markup {
    html! {
        span.statement dir="auto" { (phrase(text)) }
    }
}

/// Rows of an HTML description list.
pub fn facts(claim: &ClaimRecord) -> Markup {
    html! {
        dt { "Claim" }
        dd {
            code title=(claim.id.as_str()) { (claim.id.short()) }
            ", tier "
            (claim.tier)
        }
        dt { "Origin" }
        dd {
            (claim.origin.name())
            @if claim.proposal { ", proposed in a file of this commit" }
        }
        @if let Some(quote) = &claim.quote {
            dt { "Quotes" }
            dd {
                code.statement { (quote) }
                @if claim.quote_found == Some(false) { " " (badge(Tone::Doubtful, "in none of its anchors")) }
            }
        }
        @if !claim.paths.is_empty() {
            dt { "Applies to" }
        }
        @for glob in &claim.paths {
            dd {
                (name(glob))
                @if let Some(source) = &claim.paths_source {
                    " in "
                    code { (source) }
                }
                @if claim.unmatched_paths.contains(glob) { " " (badge(Tone::Doubtful, "matches no file")) }
            }
        }
        @if let Some(rule) = render::assertion(claim) {
            dt { "Assertion" }
            dd { (phrase(&rule)) }
        }
    }
}

/// The violating lines, each reason for a recheck, and then each anchor.
pub fn evidence(claim: &ClaimRecord, exhibits: &[AnchorEvidence], links: &dyn Links) -> Markup {
    let source = claim.anchors.first().map(|anchor| &*anchor.source).or(claim.paths_source.as_deref());
    let source = source.unwrap_or(OWN_SOURCE);
    html! {
        @for found in claim.violations.iter().take(MAX_REASONS) {
            figure.bad {
                figcaption {
                    (location(links, source, &found.path, found.line))
                    span { (phrase(&found.reason)) }
                }
                (listing::fragment(&found.path, &found.text, Some(found.line), None))
            }
        }
        @if claim.violation_count > MAX_REASONS {
            p { "And " (count(claim.violation_count - MAX_REASONS, "more line")) "." }
        }
        (doubts(&claim.doubts, exhibits.iter(), source, links))
        @for (anchor, exhibit) in claim.anchors.iter().zip(exhibits) {
            (cited_code(anchor, exhibit, claim.quote.as_deref(), links))
        }
    }
}

/// The reasons' paths are in `source`. A reason's lines are omitted if a short diff in `exhibits` already shows them.
pub fn doubts<'e>(
    doubts: &[Doubt],
    exhibits: impl Iterator<Item = &'e AnchorEvidence>,
    source: &str,
    links: &dyn Links,
) -> Markup {
    let diffs = exhibits.filter_map(|exhibit| exhibit.diff.as_deref());
    let short = String::from_iter(diffs.filter(|diff| diff.lines().count() <= MAX_SHORT_DIFF_LINES));
    let is_news = |line: &str| !short.contains(line.get(1..).unwrap_or(line).trim());
    html! {
        @for doubt in doubts.iter().take(MAX_REASONS) {
            figure.doubtful {
                figcaption {
                    span {
                        strong { "Needs a recheck: " }
                        (phrase(&doubt.reason))
                    }
                    @if let Some(line) = doubt.line { (location(links, source, &doubt.path, line)) }
                }
                @if doubt.diff.lines().any(is_news) { (listing::diff(&doubt.path, &doubt.diff)) }
            }
        }
    }
}

/// The code of one anchor, or what has become of it.
pub fn cited_code(
    anchor: &AnchorRecord,
    exhibit: &AnchorEvidence,
    quote: Option<&str>,
    links: &dyn Links,
) -> Markup {
    let today = anchor.place().and_then(|place| links.code(&anchor.source, &place.path, Some(place.lines())));
    let is_stale = anchor.freshness.is_stale();
    let first_line =
        anchor.current.as_ref().filter(|_| !is_stale).map(|place| place.start_line).or(anchor.start_line);
    let as_cited = html! {
        @if let Some(text) = &exhibit.text {
            (listing::fragment(&anchor.path, text, first_line.or(Some(1)), quote))
        } @else {
            p.note { "This clone does not have the cited text." }
        }
    };
    let state = match anchor.freshness {
        Freshness::Changed => "changed",
        Freshness::Gone => "not in this commit",
        Freshness::Moved => "moved",
        Freshness::Unknown => "not in this clone",
        Freshness::Fresh | Freshness::Unanchored => "unchanged",
    };
    html! {
        figure {
            figcaption {
                span {
                    (link(today, name(&anchor.current_label())))
                    @if anchor.source != OWN_SOURCE {
                        " in "
                        code { (anchor.source) }
                    }
                }
                span.note {
                    (state)
                    " · cited at "
                    ({
                        link(
                            links.cited(anchor),
                            html! {
                                code { (hex::short(& anchor.commit)) }
                            },
                        )
                    })
                }
            }
            @if let Some(diff) = exhibit.diff.as_ref().filter(|diff| !diff.is_empty()) {
                (listing::diff(&anchor.path, diff))
                details {
                    summary { "The code as it was cited" }
                    (as_cited)
                }
            } @else { (as_cited) }
        }
    }
}

fn location(links: &dyn Links, source: &str, path: &str, line: u32) -> Markup {
    link(links.code(source, path, Some(line..=line)), name(&format!("{path}:{line}")))
}
