//! The screen for one claim: the claim next to its code, with everything that a reviewer needs.

use maud::{Markup, html};

use super::decision::{self, InQueue};
use super::{Content, ScreenContext, history};
use crate::api::claims::{ClaimDetails, Show};
use crate::api::{ClaimRecord, GateResult, Operation};
use crate::git::path::start_of_glob;
use crate::knowledge::format::ClaimId;
use crate::knowledge::related_claims::Relation;
use crate::message::error::Result;
use crate::message::quote::first_few;
use crate::web::html::widgets::{self, Tone, badge, name};
use crate::web::html::{claims, listing};
use crate::web::url::Screen;

pub fn show(visit: &ScreenContext<'_>, id: &str, queue: Option<InQueue<'_>>) -> Result<Content> {
    let answer = Show { id: id.to_owned() }.run(visit.repo)?;
    let details @ ClaimDetails { claim, evidence, .. } = &answer.body;
    let suggestion = evidence.iter().find_map(|exhibit| exhibit.suggestion.as_deref());
    let path = claim.anchors.first().map_or("", |anchor| &anchor.path);
    let body = html! {
        article.subject {
            header {
                p { (claims::badges(claim)) }
                h1.claim { (claims::statement(&claim.text)) }
                p.reach { (reach(claim)) " " (successors(visit, claim)) }
                (widgets::warnings(&answer.warnings))
            }
            section.evidence aria-label="Its code" {
                (claims::evidence(claim, evidence, visit))
                @for diff in &details.previous_diffs {
                    figure {
                        figcaption { "How the code has changed since the claim's previous version" }
                        (listing::diff(path, diff))
                    }
                }
                @if claim.anchors.is_empty() && claim.violations.is_empty() { (without_anchors(visit, claim)) }
            }
            div.side {
                ({
                    decision::form(
                        visit,
                        claim.id.as_str(),
                        Some(claim),
                        suggestion,
                        queue,
                    )
                })
                (decision::edit_form(visit, claim, suggestion))
                (facts(visit, details))
                (related(visit, details))
                (decision::reviews(&details.reviews))
                (history::of(visit, claim.id.as_str(), &claim.text)?)
            }
        }
    };
    Ok(Content { title: format!("Claim {}", claim.id.short()), body })
}

fn reach(claim: &ClaimRecord) -> &'static str {
    match claim.gate_result {
        GateResult::Withheld => "No agent gets it.",
        GateResult::AwaitsReview => "No agent gets it until it is approved.",
        GateResult::Cleared if claim.usable => "Agents get it.",
        GateResult::Cleared => "Agents are told to recheck it.",
    }
}

fn successors(visit: &ScreenContext<'_>, claim: &ClaimRecord) -> Markup {
    let Some(lineage) = &claim.lineage else { return Markup::default() };
    html! {
        @if let Some(id) = &lineage.superseded_by { "It is superseded by " (claim_link(visit, id)) ". " }
        @if let Some(id) = &lineage.waiting_successor {
            "Its successor "
            (claim_link(visit, id))
            " needs approval."
        }
    }
}

fn without_anchors(visit: &ScreenContext<'_>, claim: &ClaimRecord) -> Markup {
    let folder = |glob| visit.address.of_code(start_of_glob(glob), None);
    let advice = html! {
        @if claim.paths.is_empty() {
            p { "It is only found by full-text search, and no edit can make it doubtful." }
        }
        @for glob in &claim.paths {
            p {
                "It applies to all of "
                @if claim.paths_source.is_some() || claim.unmatched_paths.contains(glob) { (name(glob)) } @else {
                    a href=(folder(glob)) { (name(glob)) }
                }
                "."
            }
        }
    };
    widgets::empty("It cites no lines", advice)
}

fn facts(visit: &ScreenContext<'_>, details: &ClaimDetails) -> Markup {
    let claim = &details.claim;
    html! {
        dl.facts {
            (claims::facts(claim))
            @if let Some(id) = claim.lineage.as_ref().and_then(|lineage| lineage.supersedes.as_ref()) {
                dt { "Supersedes" }
                dd {
                    (claim_link(visit, id))
                    @if let Some(text) = &details.previous_text { ", which says: " (claims::statement(text)) }
                }
            }
            @if !details.known_exceptions.is_empty() {
                dt { "Known exceptions" }
                dd {
                    ({
                        first_few(
                            details
                                .known_exceptions
                                .iter()
                                .map(|found| format!("{}:{}", found.path, found.line)),
                        )
                    })
                }
            }
            @if !details.owners.is_empty() {
                dt { "Owners" }
            }
            @for owners in &details.owners {
                dd {
                    (owners.join(" or "))
                    " "
                    @if claim.missing_owners.contains(owners) { (badge(Tone::Doubtful, "has yet to approve")) }
                }
            }
            @if let Some(event) = &claim.earlier_rejection {
                dt { "Same text" }
                dd { (claim_link(visit, &event.review.claim)) ": " (decision::review(event)) }
            }
            @for broken in &details.broken_reviews {
                dt { "Broken review" }
                dd { (name(&broken.path)) ": " (broken.reason) }
            }
        }
    }
}

fn related(visit: &ScreenContext<'_>, details: &ClaimDetails) -> Markup {
    html! {
        @if !details.related.is_empty() {
            section {
                h2 { "Related claims" }
                ul.entries.compact {
                    @for other in &details.related {
                        li {
                            a.text href=(visit.address.of_id(Screen::Claim, other.claim.id.as_str())) {
                                (claims::statement(&other.claim.text))
                            }
                            div.meta {
                                @match other.may {
                                    Relation::Contradict => (badge(Tone::Doubtful, "may contradict")),
                                    Relation::Repeat => (badge(Tone::Plain, "may repeat")),
                                }
                                (widgets::status_badge(other.claim.status))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn claim_link(visit: &ScreenContext<'_>, id: &ClaimId) -> Markup {
    html! {
        a href=(visit.address.of_id(Screen::Claim, id.as_str())) {
            code { (id.short()) }
        }
    }
}
