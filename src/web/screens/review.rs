//! The Review screen: the queue, next to the claim or page under review.

use std::sync::Arc;

use maud::{Markup, html};

use super::context::hidden_fields;
use super::decision::{self, InQueue};
use super::{Content, ScreenContext, claim, page};
use crate::api::inventory::queue::Listed;
use crate::api::inventory::search::StatusFilter;
use crate::api::inventory::{Entry, Inventory, PAGE_KIND};
use crate::api::queue::{QueueRequest, Reason};
use crate::api::{ClaimStatus, PagingArguments};
use crate::codec::hex;
use crate::git::path;
use crate::knowledge::format::layout::Role;
use crate::message::error::Result;
use crate::message::quote::{count, shorten};
use crate::web::html::widgets::{self, Pager, Tone, badge, number, phrase};
use crate::web::url::{Screen, ScreenUrl, given};

const PAGE_SIZE: usize = 25;
const MAX_TEXT_BYTES: usize = 200;

pub fn show(visit: &ScreenContext<'_>) -> Result<Content> {
    let query = &visit.address.query;
    let paths = Vec::from_iter(given(&query.path).map(str::to_owned));
    let request =
        QueueRequest { paths, base: None, origin: None, all: query.all, paging: PagingArguments::default() };
    let inventory = (visit.inventory)()?;
    let answer = inventory.queue(&request, visit.repo)?;
    let listed @ Listed { entries, .. } = &answer.body;

    let position = entries.iter().position(|entry| entry.id == query.id);
    let page_number = position.map(|position| (position / PAGE_SIZE + 1) as u32).or(query.page);
    let pager = Pager::new(page_number, PAGE_SIZE, entries.len());
    let position =
        position.or(Some(pager.range().start).filter(|&first| query.id.is_empty() && first < entries.len()));
    let id = position.map_or(&query.id, |position| &entries[position].id);
    let neighbour = |step| Some(&*entries.get(position?.checked_add_signed(step)?)?.id);

    // A failed write must come back to the same claim, whatever the queue starts with by then.
    let visit = &ScreenContext {
        address: showing(&visit.address, id).with(|query| query.page = page_number.filter(|&page| page > 1)),
        position: visit.position.clone(),
        ..*visit
    };
    let selected_elsewhere = &selected_elsewhere(visit, &inventory, &entries[pager.range()]);
    let in_queue = Some(InQueue { next: neighbour(1).unwrap_or_default(), selected_elsewhere });
    let subject = match Role::of(id) {
        _ if id.is_empty() => nothing_waits(visit, listed),
        Role::Page => page::show(visit, id, in_queue)?.body,
        _ => claim::show(visit, id, in_queue)?.body,
    };
    let has_queue = !entries.is_empty() || !query.path.is_empty();
    let body = html! {
        (widgets::warnings(&answer.warnings))
        div.review.with-queue[has_queue] {
            @if has_queue {
                a.to-queue href="#queue" { (number(entries.len())) " to review: go to the queue" }
            }
            (subject)
            @if has_queue {
                aside #queue.queue aria-label="Queue" {
                    div.heading {
                        h2 { (number(entries.len())) " to review" }
                        @if let Some(id) = neighbour(-1) {
                            a   .button
                                href=(showing(&visit.address, id))
                                data-key="k"
                                aria-label="Previous in the queue"
                            { "↑" }
                        }
                        @if let Some(id) = {
                            neighbour(1)
                                .or(
                                    entries
                                        .first()
                                        .filter(|_| position.is_none())
                                        .map(|first| &*first.id),
                                )
                        } {
                            a   .button
                                href=(showing(&visit.address, id))
                                data-key="j"
                                aria-label="Next in the queue"
                            { "↓" }
                        }
                    }
                    form role="search" action=(Screen::Review.path()) {
                        ({
                            hidden_fields(
                                &visit
                                    .address
                                    .to(Screen::Review)
                                    .with(|own| own.all = query.all),
                            )
                        })
                        input
                            type="search"
                            name="path"
                            value=(query.path)
                            aria-label="Filter by path"
                            placeholder="Filter by directory, file or glob"
                            data-key="/";
                    }
                    (items(visit, &entries[pager.range()], id))
                    ({
                        pager
                            .links(
                                "items",
                                |page| {
                                    showing(&visit.address, "")
                                        .with(|query| query.page = Some(page))
                                        .to_string()
                                },
                            )
                    })
                    (left_out(visit, listed))
                }
            }
        }
    };
    Ok(Content { title: format!("Review ({})", number(entries.len())), body })
}

fn showing(address: &ScreenUrl, id: &str) -> ScreenUrl {
    address.with(|query| (query.id, query.page) = (id.to_owned(), None))
}

fn items(visit: &ScreenContext<'_>, entries: &[Arc<Entry>], current: &str) -> Markup {
    html! {
        @if entries.len() > 1 {
            label #select-all.check hidden {
                input type="checkbox";
                "Select all on this page"
            }
        }
        ul {
            @for entry in entries {
                @let text = shorten(&entry.text, MAX_TEXT_BYTES);
                @let is_current = entry.id == current;
                li.current[is_current] {
                    input
                        type="checkbox"
                        form=(decision::FORM)
                        name="ids"
                        value=(entry.id)
                        checked[visit.form.ids.contains(&entry.id)]
                        aria-label={ "Select: " (text) }
                        data-text=(text)
                        data-stale[entry.can_be_reconfirmed]
                        data-key=[is_current.then_some("v")];
                    a href=(showing(&visit.address, &entry.id)) aria-current=[is_current.then_some("true")] {
                        span
                            .text
                            title={
                                @if entry.is_page { (entry.id) } @else { "Claim " (hex::short(&entry.id)) }
                            }
                        { (phrase(&text)) }
                        span.meta {
                            @if let Some(reason) = entry.reason() { (reason_badge(reason)) }
                            @if {
                                entry.status == Some(ClaimStatus::Deferred)
                                    && entry.reason() != Some(Reason::Deferred)
                            } { (reason_badge(Reason::Deferred)) }
                            span.place {
                                @if entry.is_page { "page" } @else {
                                    ({
                                        entry
                                            .about
                                            .first()
                                            .map_or("", |label| path::file_name(label))
                                    })
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// After a failed write, some ticked items may no longer be on this page. Without their boxes, submitting the form
/// again would decide on the displayed claim instead.
fn selected_elsewhere(visit: &ScreenContext<'_>, inventory: &Inventory, shown: &[Arc<Entry>]) -> Markup {
    html! {
        @for id in visit.form.ids.iter().filter(|id| shown.iter().all(|entry| entry.id != **id)) {
            @let entry = inventory.entry(id);
            @let text = shorten(entry.map_or(id, |entry| &entry.text), MAX_TEXT_BYTES);
            label.check {
                input
                    type="checkbox"
                    name="ids"
                    value=(id)
                    checked
                    data-text=(text)
                    data-stale[entry.is_some_and(|entry| entry.can_be_reconfirmed)];
                span {
                    (text)
                    " "
                    @if let Some(status) = entry.and_then(|entry| entry.status) {
                        (widgets::status_badge(status))
                    }
                }
            }
        }
    }
}

fn reason_badge(reason: Reason) -> Markup {
    match reason {
        Reason::Violated => badge(Tone::Bad, "violated"),
        Reason::Recheck => badge(Tone::Doubtful, "recheck"),
        Reason::Unreviewed => badge(Tone::Notable, "to approve"),
        Reason::Deferred => badge(Tone::Plain, "deferred"),
        Reason::Likely => badge(Tone::Plain, "likely"),
    }
}

fn left_out(visit: &ScreenContext<'_>, listed: &Listed) -> Markup {
    let all = showing(&visit.address, "").with(|query| query.all = true);
    let pages = visit.address.to(Screen::Knowledge).with(|query| {
        (query.kind, query.status) = (PAGE_KIND.to_owned(), StatusFilter::Doubtful.name().to_owned());
    });
    html! {
        @if listed.doubtful_pages > 0 {
            p.note {
                "With a doubtful section: "
                a href=(pages) { (count(listed.doubtful_pages, "page")) }
                "."
            }
        }
        @if listed.likely > 0 {
            p.note {
                "Omitted as likely still true: "
                a href=(all) { (count(listed.likely, "claim")) " whose code was edited" }
                "."
            }
        }
    }
}

fn nothing_waits(visit: &ScreenContext<'_>, listed: &Listed) -> Markup {
    let address = &visit.address;
    html! {
        div.empty {
            @if !address.query.path.is_empty() {
                h1 { "Nothing to review for this path" }
                p {
                    a href=(address.to(Screen::Review)) { "Show the whole queue" }
                }
            } @else {
                h1 { "Nothing to review" }
                p {
                    "A claim comes here when it needs approval before agents get it, and when an edit to its code makes it doubtful."
                }
                (left_out(visit, listed))
                p.buttons {
                    a.button href=(address.to(Screen::Knowledge)) { "Browse the knowledge base" }
                    a.button href=(address.to(Screen::Code)) { "Add a claim to some code" }
                    a.button href=(address.to(Screen::Ask)) { "See what an agent gets" }
                }
            }
        }
    }
}
