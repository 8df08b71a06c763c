//! The inputs and the output of a screen.

use std::sync::Arc;

use maud::{Markup, html};

use crate::api::browsing::history::HistoryCache;
use crate::api::browsing::position::PinStatus;
use crate::api::inventory::Inventory;
use crate::api::{AnchorRecord, OWN_SOURCE, PinnedRepo, Reviewer};
use crate::extract::lines::LineRange;
use crate::message::error::Result;
use crate::web::form::Form;
use crate::web::html::Links;
use crate::web::url::{Commits, Screen, ScreenUrl};

pub struct ScreenContext<'a> {
    /// With full commit ids.
    pub address: ScreenUrl,
    pub repo: &'a PinnedRepo<'a>,
    pub position: PinStatus,
    /// The inventory, which is only computed if a screen needs it.
    pub inventory: &'a dyn Fn() -> Result<Arc<Inventory>>,
    pub histories: &'a HistoryCache,
    pub reviewer: &'a Reviewer,
    /// Empty unless this answers a write.
    pub form: &'a Form,
    pub may_write: bool,
}

pub struct Content {
    pub title: String,
    pub body: Markup,
}

impl<'a> ScreenContext<'a> {
    /// Fails without a commit's code.
    pub fn with_code(&self) -> Result<PinnedRepo<'a>> {
        self.repo.clone().with_code()
    }

    /// The field by which a write tells whether `HEAD` has moved since. A form that comes back keeps its own.
    pub fn head_field(&self) -> Markup {
        let head = Some(&self.form.head).filter(|head| !head.is_empty()).or(self.position.head.as_ref());
        html! {
            input type="hidden" name="head" value=[head];
        }
    }

    /// The URL of another page of this screen's list.
    pub fn page_address(&self, number: u32) -> String {
        self.address.with(|query| query.page = Some(number)).to_string()
    }

    /// The hidden fields that keep a GET form at these commits.
    pub fn commit_fields(&self) -> Markup {
        hidden_fields(&self.address.to(self.address.screen))
    }

    /// Sends its words to this screen. `label` says what they find.
    pub fn search_form(&self, label: &str, words: &str) -> Markup {
        html! {
            form role="search" action=(self.address.screen.path()) {
                (self.commit_fields())
                input type="search" name="q" value=(words) aria-label=(label) placeholder=(label) data-key="/";
            }
        }
    }

    /// An empty `at` is the source's usual commit.
    fn in_source(&self, source: &str, at: &str) -> ScreenUrl {
        let source = if source == OWN_SOURCE { String::new() } else { source.to_owned() };
        self.address.at(Commits { source, at: at.to_owned(), ..self.address.commits.clone() })
    }
}

impl Links for ScreenContext<'_> {
    fn code(&self, source: &str, path: &str, lines: Option<LineRange>) -> Option<String> {
        let commits = &self.address.commits;
        let at = if source == commits.source() { &commits.at } else { "" };
        Some(self.in_source(source, at).of_code(path, lines).to_string())
    }

    fn cited(&self, citation: &AnchorRecord) -> Option<String> {
        let lines = citation.start_line.zip(citation.end_line).map(|(first, last)| first..=last);
        let address = self.in_source(&citation.source, &citation.commit).of_code(&citation.path, lines);
        (!citation.dirty).then(|| address.to_string())
    }

    fn page(&self, path: &str) -> Option<String> {
        Some(self.address.of_id(Screen::Page, path).to_string())
    }
}

/// A GET form replaces the query string of its URL, so the query is passed along as hidden fields.
pub fn hidden_fields(address: &ScreenUrl) -> Markup {
    html! {
        @for (name, value) in address.fields() {
            input type="hidden" name=(name) value=(value);
        }
    }
}
