//! The Knowledge screen: a searchable list of all claims and pages, and an overview of where knowledge is missing or
//! doubtful.

use maud::{Markup, html};
use strum::VariantArray;

use super::{Content, ScreenContext, overview};
use crate::api::inventory::overview::Request as OverviewRequest;
use crate::api::inventory::search::{Found, Search, StatusFilter, kinds};
use crate::api::inventory::{Entry, Inventory};
use crate::api::{Answer, PagingArguments, Verdict};
use crate::knowledge::format::layout::page_name;
use crate::message::error::{Error, Result};
use crate::message::quote::shorten;
use crate::web::html::claims::statement;
use crate::web::html::widgets::{self, Pager, Tone, badge, name, number, status_badge, verdict_badge};
use crate::web::url::{Query, Screen, given};

const PAGE_SIZE: usize = 50;
const MAX_TEXT_BYTES: usize = 400;
const MAX_PLACES: usize = 2;
/// The length of each list in the overview: by default, and after "Show more".
const MAX_FOLDERS: [usize; 2] = [6, 100];

pub fn show(visit: &ScreenContext<'_>) -> Result<Content> {
    let (query, inventory) = (&visit.address.query, (visit.inventory)()?);
    let is_filtered = Query { all: false, page: None, ..query.clone() } != Query::default();
    let paging = PagingArguments { limit: Some(MAX_FOLDERS[usize::from(query.all)]), offset: 0 };
    let is_first = !is_filtered && query.page.unwrap_or(1) <= 1;
    let overview = is_first.then(|| OverviewRequest { paging }.within(&inventory, visit.repo)).transpose()?;
    let found = search(visit, &inventory);
    let owners = Vec::from_iter(found.iter().flat_map(|(answer, _)| &answer.body.owners).map(String::as_str));
    let body = html! {
        div.wide {
            h1 { "Knowledge" }
            @if let Some(overview) = &overview { (overview::of(visit, &overview.body)) }
            (filters(visit, &owners, is_filtered))
            @match &found {
                Ok((answer, pager)) => {
                    (widgets::warnings(&answer.warnings))
                    (list(visit, &answer.body, *pager, is_filtered))
                }
                Err(error) => (widgets::alert(error)),
            }
        }
    };
    Ok(Content { title: "Knowledge".to_owned(), body })
}

fn search(visit: &ScreenContext<'_>, inventory: &Inventory) -> Result<(Answer<Found>, Pager)> {
    let query = &visit.address.query;
    let owned = |field: &str| given(field).map(str::to_owned);
    let mut request = Search {
        words: vec![query.q.clone()],
        kind: owned(&query.kind),
        status: named(&query.status, StatusFilter::VARIANTS, StatusFilter::name)?,
        verdict: named(&query.verdict, Verdict::VARIANTS, Verdict::name)?,
        owner: owned(&query.owner),
        paths: Vec::from_iter(owned(&query.path)),
        paging: PagingArguments { limit: Some(PAGE_SIZE), offset: query.offset(PAGE_SIZE) },
    };
    let answer = request.within(inventory, visit.repo)?;
    let pager = Pager::new(query.page, PAGE_SIZE, answer.body.page.total);
    if pager.range().start == request.paging.offset {
        return Ok((answer, pager));
    }
    request.paging.offset = pager.range().start;
    Ok((request.within(inventory, visit.repo)?, pager))
}

fn named<T: Copy>(field: &str, values: &[T], name: fn(T) -> &'static str) -> Result<Option<T>> {
    let find = |wanted: &str| {
        let value = values.iter().copied().find(|&value| name(value) == wanted);
        value.ok_or_else(|| Error::usage(format!("there is no filter `{wanted}`")))
    };
    given(field).map(find).transpose()
}

fn filters(visit: &ScreenContext<'_>, owners: &[&str], is_filtered: bool) -> Markup {
    let query = &visit.address.query;
    let choice = |label: &str, field: &str, chosen: &str, values: &[&str]| {
        html! {
            label {
                (label)
                select name=(field) {
                    option value="" { "any" }
                    @for value in {
                        values
                            .iter()
                            .copied()
                            .chain(
                                given(chosen).filter(|chosen| !values.contains(chosen)),
                            )
                    } {
                        option selected[value == chosen] { (value) }
                    }
                }
            }
        }
    };
    html! {
        form #list.filters role="search" action=(Screen::Knowledge.path()) {
            (visit.commit_fields())
            label.wide {
                "Search"
                input type="search" name="q" value=(query.q) placeholder="Words, or a claim's id" data-key="/";
            }
            (choice("Kind", "kind", &query.kind, &Vec::from_iter(kinds())))
            ({
                choice(
                    "Status",
                    "status",
                    &query.status,
                    &Vec::from_iter(
                        StatusFilter::VARIANTS.iter().map(|status| status.name()),
                    ),
                )
            })
            ({
                choice(
                    "Verdict",
                    "verdict",
                    &query.verdict,
                    &Vec::from_iter(
                        Verdict::VARIANTS.iter().map(|verdict| verdict.name()),
                    ),
                )
            })
            (choice("Owner", "owner", &query.owner, owners))
            label {
                "Path"
                input
                    name="path"
                    value=(query.path)
                    placeholder="Directory, file or glob"
                    spellcheck="false"
                    autocapitalize="off";
            }
            button.primary { "Find" }
            @if is_filtered {
                a.button href=(visit.address.to(Screen::Knowledge)) { "Clear" }
            }
        }
    }
}

fn list(visit: &ScreenContext<'_>, found: &Found, pager: Pager, is_filtered: bool) -> Markup {
    html! {
        @if !found.entries.is_empty() {
            @if is_filtered {
                p.note role="status" { (number(found.page.total)) " found." }
            }
            ul.entries {
                @for entry in &found.entries { (row(visit, entry)) }
            }
            (pager.links("claims and pages", |page| visit.page_address(page)))
        } @else if is_filtered {
            ({
                widgets::empty(
                    "Nothing matches",
                    html! {
                        p {
                        "Try fewer words or filters. Earlier versions of a claim have the status “superseded”."
                        }
                    },
                )
            })
        } @else {
            ({
                widgets::empty(
                    "The knowledge base is empty",
                    html! {
                        p {
                        "A claim is one statement about some code, which agents get whenever they work on that code."
                        } p { a href = (visit.address.to(Screen::Code)) {
                        "Open a file and select some lines" }
                        " to add one, or have an agent run " code { "git ctx claim add" }
                        "." }
                    },
                )
            })
        }
    }
}

fn row(visit: &ScreenContext<'_>, entry: &Entry) -> Markup {
    let screen = if entry.is_page { Screen::Page } else { Screen::Claim };
    html! {
        li {
            a.text href=(visit.address.of_id(screen, &entry.id)) {
                (statement(&shorten(&entry.text, MAX_TEXT_BYTES)))
            }
            div.meta {
                @if entry.is_live() && !entry.about.is_empty() { (verdict_badge(entry.verdict)) }
                @if let Some(status) = entry.status { (status_badge(status)) }
                (badge(Tone::Plain, &entry.kind))
                @if entry.withheld && entry.is_live() { (badge(Tone::Notable, "withheld")) }
                @if entry.is_page { (name(page_name(&entry.id))) } @else {
                    @for label in entry.about.iter().take(MAX_PLACES) { (name(label)) " " }
                    @if entry.about.len() > MAX_PLACES {
                        span { "and " (entry.about.len() - MAX_PLACES) " more " }
                    }
                }
                @for owner in entry.owners.iter().take(MAX_PLACES) {
                    span { (owner) " " }
                }
            }
        }
    }
}
