//! The forms by which a person decides on claims and pages, and edits a claim.

use maud::{Markup, html};

use super::ScreenContext;
use crate::api::{CheckedReview, ClaimRecord, Verdict};
use crate::codec::hex;
use crate::knowledge::format::{KINDS, REVIEWED_TIER};
use crate::render::past_tense;
use crate::web::form::{Action, Form};
use crate::web::html::widgets::{Tone, badge, person, time};

/// The id of the form, by which the boxes of the queue belong to it.
pub const FORM: &str = "decision";

const DECISIONS: [Action; 6] =
    [Action::Approve, Action::Reconfirm, Action::Reject, Action::Retire, Action::Defer, Action::Comment];

/// The state of a decision form that is shown next to the queue.
#[derive(Clone, Copy)]
pub struct InQueue<'q> {
    /// What to show after a decision. It may be empty.
    pub next: &'q str,
    /// The boxes of what is selected, and is not on the queue's page.
    pub selected_elsewhere: &'q Markup,
}

/// `id` is that of a claim, or of a version of a page.
pub fn form(
    visit: &ScreenContext<'_>,
    id: &str,
    claim: Option<&ClaimRecord>,
    suggestion: Option<&str>,
    queue: Option<InQueue<'_>>,
) -> Markup {
    let blank = Form::default();
    let typed = visit.form.of(&DECISIONS).unwrap_or(&blank);
    let is_stale = claim.is_some_and(|claim| claim.can_be_reconfirmed);
    let at = &visit.address.commits.at;
    let other_commit = visit.position.head.as_ref().is_some_and(|head| head != at).then(|| hex::short(at));
    let noun = if claim.is_some() { "claim" } else { "page" };
    let (reviewer, is_signed) = visit.reviewer.preview(visit.repo);
    let button = |value: &str, key: &str, label: &str, is_primary: bool, is_shown: bool| {
        html! {
            button.primary[is_primary] name="action" value=(value) data-key=(key) hidden[!is_shown] {
                (label)
                kbd aria-hidden="true" { (key) }
            }
        }
    };
    html! {
        form #(FORM).card.decision method="post" action=(visit.address) aria-label="Decision" {
            // Enter in a field presses the first button, and must not approve by that.
            button disabled hidden {}
            (visit.head_field())
            input type="hidden" name="id" value=(id);
            input type="hidden" name="next" value=[queue.map(|queue| queue.next)];
            h2 #scope aria-live="polite" { "Decide on this " (noun) }
            @if let Some(queue) = queue {
                ul #ticked tabindex="0" aria-label="Selected" {}
                div #elsewhere { (queue.selected_elsewhere) }
            }
            @if let Some(commit) = other_commit {
                p.notice.doubtful {
                    "This is about commit "
                    code { (commit) }
                    ", which is not the one that is checked out."
                }
            }
            @if claim.is_some_and(|claim| claim.verdict == Verdict::Violated) {
                p.note {
                    "Approving does not fix a violation. Fix the code, allow these lines under Edit, or retire the claim."
                }
            }
            label {
                "Reason"
                input
                    name="reason"
                    value=(typed.reason)
                    required
                    autocomplete="off"
                    placeholder="The reason for your decision";
            }
            p #choose aria-live="polite" {}
            div.buttons {
                (button("approve", "a", "Approve", true, !is_stale))
                (button("reconfirm", "c", "Reconfirm and approve", true, is_stale))
                (button("reject", "r", "Reject", false, true))
                (button("defer", "d", "Defer", false, true))
                (button("retire", "x", "Retire", false, true))
                (button("comment", "m", "Comment", false, true))
            }
            p.note { "Reject what is wrong. Retire what no longer applies." }
            @if is_stale {
                details open[!typed.anchor.is_empty() || suggestion.is_none()] {
                    summary { "Reconfirm on other code" }
                    @if suggestion.is_none() {
                        p.note {
                            "If its code is now somewhere else, say where. If it is gone, retire the claim."
                        }
                    }
                    label {
                        "A symbol, or PATH:A-B"
                        input name="anchor" value=(typed.anchor) placeholder=[suggestion] spellcheck="false";
                    }
                }
            }
            p.note {
                @if let Some(reviewer) = &reviewer { "As " (person(reviewer)) } @else {
                    "Git does not know who you are: set user.name and user.email"
                }
                @if is_signed { ", signed with your SSH key" }
                "."
                @if queue.is_some() {
                    noscript { " If any boxes are ticked, the decision applies to the ticked items." }
                }
            }
        }
    }
}

/// The edit of a stale claim is anchored to the current code, so that one approval then resolves it.
pub fn edit_form(visit: &ScreenContext<'_>, claim: &ClaimRecord, suggestion: Option<&str>) -> Markup {
    let as_it_is = Form {
        anchor: suggestion.filter(|_| claim.anchors.len() == 1).unwrap_or_default().to_owned(),
        text: claim.text.clone(),
        kind: claim.kind.clone(),
        quote: claim.quote.clone().unwrap_or_default(),
        ..Form::default()
    };
    let typed = visit.form.of(&[Action::Edit]);
    let shown = typed.unwrap_or(&as_it_is);
    html! {
        details.card open[typed.is_some()] {
            summary data-key="e" {
                "Edit"
                kbd aria-hidden="true" { "e" }
            }
            form.stack method="post" action=(visit.address) aria-label="Edit" {
                (visit.head_field())
                input type="hidden" name="id" value=(claim.id.as_str());
                label {
                    "Text"
                    textarea name="text" rows="4" required { (shown.text) }
                }
                (kind_field(&shown.kind))
                label {
                    "Supporting quote from the code"
                    textarea.code name="quote" rows="2" required[claim.quote.is_some()] spellcheck="false" {
                        (shown.quote)
                    }
                }
                label {
                    "Cite this code instead: a symbol, or PATH:A-B"
                    input name="anchor" value=(shown.anchor) spellcheck="false";
                }
                @if claim.assertion.is_some() && claim.verdict >= Verdict::Recheck {
                    label.check {
                        input
                            type="checkbox"
                            name="allow_existing"
                            value="true"
                            checked[shown.allow_existing];
                        "Allow the lines that currently violate its assertion"
                    }
                }
                label {
                    "Note for the log"
                    input name="reason" value=(shown.reason) autocomplete="off";
                }
                div.buttons {
                    button.primary name="action" value="edit" { "Save as a new claim" }
                }
                p.note { "The new claim replaces this one, and does not inherit its approval." }
            }
        }
    }
}

/// A later release may have stored a kind that this one does not know, and an edit keeps that kind.
pub fn kind_field(chosen: &str) -> Markup {
    html! {
        label {
            "Kind"
            select name="kind" {
                @if !chosen.is_empty() && KINDS.iter().all(|(kind, _)| *kind != chosen) {
                    option selected { (chosen) }
                }
                @for (kind, tier) in KINDS {
                    option value=(kind) selected[kind == chosen] {
                        (kind)
                        @if tier >= REVIEWED_TIER { " (needs approval)" }
                    }
                }
            }
        }
    }
}

/// Newest first.
pub fn reviews(events: &[CheckedReview]) -> Markup {
    html! {
        @if !events.is_empty() {
            section {
                h2 { "Reviews" }
                ul.timeline {
                    @for event in events.iter().rev() {
                        li { (review(event)) }
                    }
                }
            }
        }
    }
}

pub fn review(event: &CheckedReview) -> Markup {
    let review = &event.review;
    html! {
        strong { (past_tense(review.decision)) }
        " by "
        (person(&review.reviewer))
        " "
        @match (&event.signer, &review.signature) {
            (Some(signer), _) => (badge(Tone::Good, &format!("signed by {}", signer.name()))),
            (None, Some(_)) => (badge(Tone::Plain, "signed with a key that no review policy trusts")),
            (None, None) => {}
        }
        div.statement { (review.rationale) }
        @if let Some(why) = &event.ignored {
            div { (badge(Tone::Doubtful, "does not count")) (why) }
        }
        div.note { (time(&review.time)) }
    }
}
