//! The directory listing and the file search of the Code screen.

use maud::{Markup, html};

use super::ScreenContext;
use crate::api::list::{self, Entry};
use crate::api::{Operation, PagingArguments, PinnedRepo, files};
use crate::git::path;
use crate::message::error::Result;
use crate::web::html::widgets::{self, Pager, name};
use crate::web::url::Screen;

const PAGE_SIZE: usize = 200;
const FOUND_PAGE_SIZE: usize = 50;

/// Directories first. For a file, this is the file itself.
pub fn entries(repo: &PinnedRepo<'_>, folder: &str) -> Result<Vec<Entry>> {
    let paging = PagingArguments { limit: Some(usize::MAX), offset: 0 };
    let mut entries =
        list::Request { path: folder.to_owned(), recursive: false, paging }.run(repo)?.body.entries;
    entries.sort_by_key(|entry| !is_folder(entry));
    Ok(entries)
}

pub fn listing(visit: &ScreenContext<'_>, entries: &[Entry]) -> Markup {
    let pager = Pager::new(visit.address.query.page, PAGE_SIZE, entries.len());
    html! {
        @if entries.is_empty() { (widgets::empty("This commit has no files", Markup::default())) } @else {
            ul.files.card {
                @for entry in &entries[pager.range()] { (row(visit, entry)) }
            }
            (pager.links("entries", |page| visit.page_address(page)))
        }
    }
}

pub fn found(visit: &ScreenContext<'_>, repo: &PinnedRepo<'_>) -> Result<Markup> {
    let query = &visit.address.query;
    let paging = PagingArguments { limit: Some(usize::MAX), offset: 0 };
    let found = files::Search { query: vec![query.q.clone()], language: None, paging }.run(repo)?.body.files;
    let pager = Pager::new(query.page, FOUND_PAGE_SIZE, found.len());
    Ok(html! {
        @if found.is_empty() {
            ({
                widgets::empty(
                    "No file matches",
                    html! {
                        p { "Try a part of a path, some words, or a glob such as " code {
                        "*.proto" } "." }
                    },
                )
            })
        } @else {
            ul.files.card {
                @for file in &found[pager.range()] {
                    li {
                        a href=(visit.address.of_code(&file.path, None)) { (name(&file.path)) }
                        span.note { "by its " (file.matched) }
                    }
                }
            }
            (pager.links("files", |page| visit.page_address(page)))
        }
    })
}

/// The breadcrumbs from the root to `here`, and the file search.
pub fn header(visit: &ScreenContext<'_>, here: &str) -> Markup {
    let mut folders = Vec::from_iter(path::ancestors(here).filter(|folder| !folder.is_empty()));
    folders.reverse();
    html! {
        div.code-header {
            h1 {
                @if here.is_empty() { "Code" } @else {
                    a href=(visit.address.to(Screen::Code)) { "Code" }
                    span.note { " / " }
                    @for folder in folders {
                        a href=(visit.address.of_code(folder, None)) { (path::file_name(folder)) }
                        span.note { " / " }
                    }
                    (path::file_name(here))
                }
            }
            (visit.search_form("Find a file", &visit.address.query.q))
        }
    }
}

fn row(visit: &ScreenContext<'_>, entry: &Entry) -> Markup {
    let own = path::file_name(&entry.path);
    html! {
        li.folder[is_folder(entry)] {
            @if entry.kind == "symlink" {
                span { (own) " → " (entry.target.as_deref().unwrap_or_default()) }
            } @else {
                a href=(visit.address.of_code(&entry.path, None)) {
                    (own)
                    @if is_folder(entry) { "/" }
                }
            }
            span.note {
                @if let Some(bytes) = entry.size { (widgets::number(bytes.div_ceil(1024) as usize)) " KiB" } @else if entry.kind == "submodule" {
                    "submodule"
                }
            }
        }
    }
}

fn is_folder(entry: &Entry) -> bool {
    ["directory", "submodule"].contains(&entry.kind)
}
