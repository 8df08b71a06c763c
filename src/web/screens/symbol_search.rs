//! Finds symbols by the words of their name.

use maud::{Markup, html};

use super::{Content, ScreenContext, diagram};
use crate::api::symbols::Search;
use crate::api::{Operation, PagingArguments, PinnedRepo};
use crate::web::html::widgets::{self, Pager, Tone, badge, name};
use crate::web::url::{Screen, given};

const PAGE_SIZE: usize = 20;

pub fn symbol_link(visit: &ScreenContext<'_>, id: &str) -> Markup {
    html! {
        a href=(visit.address.of_id(Screen::Symbol, id)) { (name(diagram::parts(id).0)) }
    }
}

pub fn form(visit: &ScreenContext<'_>, words: &str) -> Markup {
    visit.search_form("Find a symbol", words)
}

/// `notice` says why a symbol is searched for, and not shown.
pub fn show(visit: &ScreenContext<'_>, repo: &PinnedRepo<'_>, words: &str, notice: Markup) -> Content {
    let page = visit.address.query.page;
    let paging = PagingArguments { limit: Some(PAGE_SIZE), offset: visit.address.query.offset(PAGE_SIZE) };
    let found =
        given(words).map(|words| Search { query: vec![words.to_owned()], language: None, paging }.run(repo));
    let body = html! {
        div.wide {
            div.code-header {
                h1 { "Symbol" }
                (form(visit, words))
            }
            (notice)
            @match found {
                None => ({
                    widgets::empty(
                        "Follow a symbol through the code",
                        html! {
                            p {
                            "Find a function, a class or a field by the words of its name, to see what calls it, what it calls, and which routes and tests reach it."
                            } p { "In a " a href = (visit.address.to(Screen::Code)) {
                            "file" } ", a click on a definition leads here too." }
                        },
                    )
                }),
                Some(Err(error)) => (widgets::alert(&error)),
                Some(Ok(answer)) if answer.body.page.total == 0 => ({
                    widgets::empty(
                        "No symbol name matches",
                        html! {
                            p { a href = (visit.address.to(Screen::Ask).with(| query |
                            query.q = words.to_owned())) { "Ask for it" }
                            " to search bodies and docs too." }
                        },
                    )
                }),
                Some(Ok(answer)) => {
                    ul.entries {
                        @for symbol in &answer.body.symbols {
                            li {
                                (symbol_link(visit, symbol.id.as_str()))
                                div.meta {
                                    (badge(Tone::Plain, symbol.kind))
                                    (name(&format!("{}:{}", symbol.path, symbol.start_line)))
                                }
                            }
                        }
                    }
                    ({
                        Pager::new(page, PAGE_SIZE, answer.body.page.total)
                            .links("symbols", |page| visit.page_address(page))
                    })
                }
            }
        }
    };
    Content { title: "Symbol".to_owned(), body }
}
