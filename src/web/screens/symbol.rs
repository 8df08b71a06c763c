//! The Symbol screen: one symbol with its callers, callees, routes and tests.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::diagram::{self, Neighbour};
use super::symbol_search::{self, symbol_link};
use super::{Content, ScreenContext};
use crate::api::browsing::symbol::{Outcome, Reach, Request};
use crate::api::symbols::Details;
use crate::api::{Paging, Predicate, RelationRecord, Status, SymbolRecord};
use crate::message::error::Result;
use crate::message::quote::{self, count};
use crate::message::warning::Code;
use crate::render;
use crate::web::html::claims::statement;
use crate::web::html::listing;
use crate::web::html::widgets::{self, Pager, Tone, badge, name, number, phrase, sureness, verdict_badge};
use crate::web::url::Screen;

/// All lists on the screen are paginated together.
const PAGE_SIZE: usize = 20;
const MAX_LINES: usize = 5;

pub fn show(visit: &ScreenContext<'_>) -> Result<Content> {
    let (query, repo) = (&visit.address.query, visit.with_code()?);
    if query.id.is_empty() {
        return Ok(symbol_search::show(visit, &repo, &query.q, Markup::default()));
    }
    let offset = query.offset(PAGE_SIZE);
    let request = Request {
        symbol: query.id.clone(),
        is_thorough: query.all,
        paging: Paging { limit: PAGE_SIZE, offset },
    };
    let search = |why: Markup| {
        let notice = html! {
            div.notice.doubtful role="alert" {
                p { (why) }
            }
        };
        symbol_search::show(visit, &repo, diagram::parts(&query.id).0, notice)
    };
    let answer = match request.run(&repo)? {
        Outcome::Found(answer) => answer,
        Outcome::Unknown => return Ok(search(html! { "No symbol or file is named " (name(&query.id)) "." })),
        Outcome::Ambiguous(symbols) => {
            return Ok(search(
                html! { (name(&query.id)) " names " (number(symbols)) " symbols. Choose one." },
            ));
        }
    };
    let (details @ Details { symbol, relations, .. }, reach) = &answer.body;
    let id = symbol.id.as_str();

    let is_shown =
        |relation: &&RelationRecord| relation.predicate != Predicate::Imports || symbol.kind == "file";
    let (incoming, outgoing): (Vec<_>, Vec<_>) =
        relations.iter().filter(is_shown).partition(|relation| relation.object == id);
    let (unresolved, outgoing): (Vec<_>, Vec<_>) =
        outgoing.into_iter().partition(|relation| relation.status == Status::Unresolved);
    let users = neighbours(&incoming, |relation| relation.subject.as_str());
    let used = neighbours(&outgoing, |relation| &relation.object);
    let longest = users.len().max(used.len()).max(reach.routes_total).max(reach.tests_total);
    let no_user = html! {
        "No known use. Unresolved calls of the same name: "
        (details.unresolved_calls)
        "."
    };
    let callers = list(visit, "Callers and other uses", &users, offset, no_user, Markup::default());
    let uses_nothing = html! {
        "It uses nothing that this repository defines."
    };
    let callees =
        list(visit, "Callees and other things it uses", &used, offset, uses_nothing, outside(&unresolved));
    // Doubtful claims are listed too, with their verdicts.
    let warnings = answer.warnings.iter().filter(|warning| warning.code != Code::StaleClaim);
    let body = html! {
        div.wide {
            div.code-header { (heading(visit, symbol)) (symbol_search::form(visit, "")) }
            (diagram::of(visit, symbol, &users, &used))
            (widgets::warnings(warnings))
            (knowledge(visit, details))
            div.columns {
                div.pile { (callers) (routes(visit, reach)) }
                div.pile { (callees) (tests(visit, reach)) }
            }
            @if !query.all {
                p.note {
                    "These are the nearest routes and tests. "
                    a href=(visit.address.with(|query| query.all = true)) { "Search further" }
                    " for all that "
                    code { "git ctx change-impact" }
                    " finds."
                }
            }
            ({
                Pager::new(query.page, PAGE_SIZE, longest)
                    .links("in the longest list", |page| visit.page_address(page))
            })
            (code(visit, details))
        }
    };
    Ok(Content { title: diagram::parts(id).0.to_owned(), body })
}

/// One entry per neighbour: the most certain first, and among those the calls.
fn neighbours<'r>(
    relations: &[&'r RelationRecord],
    end: fn(&'r RelationRecord) -> &'r str,
) -> Vec<Neighbour<'r>> {
    let (mut all, mut positions) = (Vec::<Neighbour<'_>>::new(), BTreeMap::new());
    for relation in relations {
        let position = *positions.entry(end(relation)).or_insert_with(|| {
            let (status, verb) = (relation.status, render::verb(relation));
            all.push(Neighbour { id: end(relation), status, verb, path: &relation.path, lines: Vec::new() });
            all.len() - 1
        });
        all[position].status = all[position].status.min(relation.status);
        all[position].lines.push(relation.line);
        all[position].lines.dedup();
    }
    all.sort_by_key(|neighbour| (neighbour.status, neighbour.verb != Predicate::Calls.name()));
    all
}

fn heading(visit: &ScreenContext<'_>, symbol: &SymbolRecord) -> Markup {
    let lines =
        Some(symbol.start_line..=symbol.end_line).filter(|_| !["file", "package"].contains(&symbol.kind));
    html! {
        div {
            h1 { (diagram::parts(symbol.id.as_str()).0) }
            p {
                (badge(Tone::Plain, symbol.kind))
                a href=(visit.address.of_code(&symbol.path, lines)) {
                    (name(&format!("{}:{}", symbol.path, symbol.start_line)))
                }
            }
            @if !symbol.doc.is_empty() {
                p.lead { (phrase(&symbol.doc)) }
            }
        }
    }
}

fn list(
    visit: &ScreenContext<'_>,
    title: &str,
    all: &[Neighbour<'_>],
    offset: usize,
    none: Markup,
    remark: Markup,
) -> Markup {
    let rows = all.iter().skip(offset).take(PAGE_SIZE).map(|neighbour| {
        html! {
            (symbol_link(visit, neighbour.id))
            " "
            (sureness(neighbour.status))
            div.meta {
                (name(diagram::parts(neighbour.id).1))
                span {
                    (neighbour.verb)
                    " at "
                    @for (position, &line) in neighbour.lines.iter().take(MAX_LINES).enumerate() {
                        @if position > 0 { ", " }
                        a href=(visit.address.of_code(neighbour.path, Some(line..=line))) { "line " (line) }
                    }
                    @if neighbour.lines.len() > MAX_LINES { ", …" }
                }
            }
        }
    });
    card(title, all.len(), rows.collect(), none, remark)
}

fn outside(unresolved: &[&RelationRecord]) -> Markup {
    let names = BTreeSet::from_iter(unresolved.iter().map(|relation| relation.object.as_str()));
    let listed = quote::first_few(names.iter().map(|name| quote::code(name)));
    html! {
        @if !names.is_empty() {
            p.note { "Unresolved, or outside the repository: " (phrase(&listed)) }
        }
    }
}

fn routes(visit: &ScreenContext<'_>, reach: &Reach) -> Markup {
    let rows = reach.routes.iter().map(|reaching| {
        let route = &reaching.route;
        html! {
            a href=(visit.address.of_code(&route.file, Some(route.line..=route.line))) {
                (name(&format!("{} {}", route.method, route.path)))
            }
            " "
            (sureness(reaching.reach))
            div.meta {
                @if reaching.depth == 0 { "handles it" } @else {
                    (count(reaching.depth as usize, "call"))
                    " away"
                }
            }
        }
    });
    card(
        "Routes",
        reach.routes_total,
        rows.collect(),
        html! {
            "No route was found that reaches it."
        },
        Markup::default(),
    )
}

fn tests(visit: &ScreenContext<'_>, reach: &Reach) -> Markup {
    let rows = reach.tests.iter().map(|test| {
        html! {
            (symbol_link(visit, test.id.as_str()))
            div.meta {
                (name(&test.path))
                span { (phrase(&test.reason)) }
            }
        }
    });
    let commands = html! {
        @if !reach.commands.commands.is_empty() {
            details {
                summary { "How to run these" }
                @for command in &reach.commands.commands {
                    @if command.directory != "." {
                        p.note { "In " (name(&command.directory)) ":" }
                    }
                    pre.raw { (command.run) }
                }
            }
        }
    };
    card(
        "Tests",
        reach.tests_total,
        rows.collect(),
        html! {
            "No test was found that reaches it."
        },
        commands,
    )
}

fn card(title: &str, total: usize, rows: Vec<Markup>, none: Markup, remark: Markup) -> Markup {
    html! {
        section.card {
            h2 {
                (title)
                " "
                span.note { (number(total)) }
            }
            @if total == 0 {
                p.note { (none) }
            } @else if rows.is_empty() {
                p.note { "All are on earlier pages." }
            } @else {
                ul.entries.compact {
                    @for row in rows {
                        li { (row) }
                    }
                }
            }
            (remark)
        }
    }
}

fn knowledge(visit: &ScreenContext<'_>, Details { notes, .. }: &Details) -> Markup {
    let written = Vec::from_iter(notes.written_claims());
    html! {
        @if !written.is_empty() || !notes.sections.is_empty() {
            section.card {
                h2 { "Knowledge that agents get about it" }
                ul.entries.compact {
                    @for claim in written {
                        li {
                            (verdict_badge(claim.verdict))
                            a href=(visit.address.of_id(Screen::Claim, claim.id.as_str())) {
                                (statement(&claim.text))
                            }
                        }
                    }
                    @for section in &notes.sections {
                        li {
                            (verdict_badge(section.verdict))
                            a href=(visit.address.of_id(Screen::Page, &section.path)) {
                                (name(&section.path))
                                " "
                                (section.title)
                            }
                        }
                    }
                }
            }
        }
    }
}

fn code(visit: &ScreenContext<'_>, Details { evidence, members, symbol, .. }: &Details) -> Markup {
    html! {
        @if !members.is_empty() {
            section.card {
                h2 { "Members" }
                ul.members {
                    @for member in members {
                        li {
                            a href=(visit.address.of_id(Screen::Symbol, member.id.as_str())) {
                                (name(&member.name))
                            }
                        }
                    }
                }
            }
        }
        @for excerpt in evidence {
            figure {
                figcaption {
                    a   href=({
                            visit
                                .address
                                .of_code(
                                    &excerpt.path,
                                    Some(symbol.start_line..=symbol.end_line),
                                )
                        })
                    { (name(&excerpt.path)) }
                    @if excerpt.truncated {
                        span.note { "truncated" }
                    }
                }
                ({
                    listing::fragment(
                        &excerpt.path,
                        &excerpt.text,
                        Some(excerpt.start_line),
                        None,
                    )
                })
            }
        }
    }
}
