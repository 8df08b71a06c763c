//! The URL of a screen. It contains everything that the screen depends on, so a bookmark shows the same content again.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::api::{OWN_SOURCE, Pins, ReadOptions};
use crate::codec::is_default;
use crate::extract::lines::LineRange;
use crate::message::error::{Error, Result};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Review,
    Knowledge,
    Claim,
    Page,
    Ask,
    Code,
    Symbol,
}

const PATHS: [(Screen, &str); 7] = [
    (Screen::Review, "/review"),
    (Screen::Knowledge, "/knowledge"),
    (Screen::Claim, "/claim"),
    (Screen::Page, "/page"),
    (Screen::Ask, "/ask"),
    (Screen::Code, "/code"),
    (Screen::Symbol, "/symbol"),
];

#[derive(Clone, Default)]
pub struct ScreenUrl {
    pub screen: Screen,
    pub query: Query,
    pub commits: Commits,
}

/// Each screen reads some of these. Empty means not given, as a form sends it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Query {
    /// Of a claim or a symbol, or the path of a page.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// The words that are searched for, or a task.
    #[serde(skip_serializing_if = "is_default")]
    pub q: String,
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    /// As `A-B`.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub status: String,
    #[serde(skip_serializing_if = "is_default")]
    pub verdict: String,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: String,
    /// Whether the queue includes the claims that are likely still true, and the overview more directories.
    #[serde(skip_serializing_if = "is_default")]
    pub all: bool,
    pub budget: Option<usize>,
    /// Of a long list or file, from 1.
    pub page: Option<u32>,
    /// The id of the notice that a write left to show.
    pub notice: Option<u32>,
}

/// Each is empty if it is not given, or if there is none.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Commits {
    /// Empty for `self`.
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    #[serde(skip_serializing_if = "is_default")]
    pub at: String,
    #[serde(skip_serializing_if = "is_default")]
    pub knowledge: String,
}

impl Screen {
    pub fn path(self) -> &'static str {
        PATHS.iter().find(|(screen, _)| *screen == self).map_or("/", |(_, path)| path)
    }

    pub fn at_path(path: &str) -> Option<Self> {
        PATHS.iter().find(|(_, own)| *own == path).map(|(screen, _)| *screen)
    }
}

impl Commits {
    pub fn of(pins: &Pins) -> Self {
        Self {
            source: if pins.source == OWN_SOURCE { String::new() } else { pins.source.clone() },
            at: pins.source_commit.clone().unwrap_or_default(),
            knowledge: pins.knowledge_commit.clone().unwrap_or_default(),
        }
    }

    /// It fetches nothing.
    pub fn revision(&self) -> ReadOptions<'_> {
        ReadOptions {
            source: given(&self.source),
            at: given(&self.at),
            knowledge: given(&self.knowledge),
            ..ReadOptions::default()
        }
    }

    pub fn source(&self) -> &str {
        given(&self.source).unwrap_or(OWN_SOURCE)
    }
}

impl Query {
    /// How many items lie before its page.
    pub fn offset(&self, page_size: usize) -> usize {
        (self.page.unwrap_or(1).max(1) as usize - 1) * page_size
    }

    pub fn selected_lines(&self) -> Option<LineRange> {
        let (first, last) = self.lines.split_once('-').unwrap_or((&self.lines, &self.lines));
        Some(first.parse().ok().filter(|&first| first > 0)?..=last.parse().ok()?)
    }
}

impl ScreenUrl {
    pub fn parse(screen: Screen, query: &str) -> Result<Self> {
        let invalid = |cause| Error::usage("this URL is not valid").cause(&cause);
        Ok(Self {
            screen,
            query: serde_html_form::from_str(query).map_err(invalid)?,
            commits: serde_html_form::from_str(query).map_err(invalid)?,
        })
    }

    /// Another screen at the same commits.
    pub fn to(&self, screen: Screen) -> Self {
        Self { screen, query: Query::default(), commits: self.commits.clone() }
    }

    pub fn with(&self, change: impl FnOnce(&mut Query)) -> Self {
        let mut changed = self.clone();
        change(&mut changed.query);
        changed
    }

    pub fn at(&self, commits: Commits) -> Self {
        Self { commits, ..self.clone() }
    }

    pub fn of_id(&self, screen: Screen, id: &str) -> Self {
        self.to(screen).with(|query| query.id = id.to_owned())
    }

    /// The code of `path`, with `lines` marked.
    pub fn of_code(&self, path: &str, lines: Option<LineRange>) -> Self {
        self.to(Screen::Code).with(|query| {
            query.path = path.to_owned();
            query.lines = lines.map(|lines| format!("{}-{}", lines.start(), lines.end())).unwrap_or_default();
        })
    }

    /// Adds a dummy parameter. A browser that is sent to its current URL would only scroll to the fragment.
    pub fn marked(&self, mark: u32) -> String {
        format!("{}?{}&again={mark}{}", self.screen.path(), self.encoded(), self.fragment())
    }

    /// As a form sends them.
    pub fn fields(&self) -> Vec<(String, String)> {
        serde_html_form::from_str(&self.encoded()).expect("it was just encoded")
    }

    fn fragment(&self) -> String {
        self.query.selected_lines().map(|lines| format!("#L{}", lines.start())).unwrap_or_default()
    }

    fn encoded(&self) -> String {
        let parts = [serde_html_form::to_string(&self.query), serde_html_form::to_string(&self.commits)];
        Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join("&")
    }
}

impl fmt::Display for ScreenUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.screen.path())?;
        given(&self.encoded()).iter().try_for_each(|query| write!(formatter, "?{query}"))?;
        formatter.write_str(&self.fragment())
    }
}

/// `None` for a field that is blank.
pub fn given(field: &str) -> Option<&str> {
    Some(field.trim()).filter(|field| !field.is_empty())
}
