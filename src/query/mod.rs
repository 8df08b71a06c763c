//! A command that only reads, as plain data. The command line answers one here or sends it to a service, and the same
//! function prints it in both places, so that where it was answered does not show.

mod print;

pub use print::{Format, Printed};
use serde::{Deserialize, Serialize};

use crate::api::claims::{self, ClaimFilter, Selection};
use crate::api::read::{self, Range};
use crate::api::{self, Origin, Paging, Predicate, Reading, Requirements, Status};
use crate::error::Result;
use crate::render;

/// It travels between versions, so a name or a field is never changed, and a new field has a default.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Query {
    Context(Task),
    Describe {
        paging: Paging,
    },
    Files {
        query: String,
        language: Option<String>,
        paging: Paging,
    },
    Symbols {
        query: String,
        language: Option<String>,
        paging: Paging,
    },
    Symbol {
        symbol: String,
        paging: Paging,
    },
    Relations {
        subject: Option<String>,
        predicate: Option<Predicate>,
        object: Option<String>,
        status: Option<Status>,
        paging: Paging,
    },
    Neighborhood {
        node: String,
        depth: u32,
        paging: Paging,
    },
    Tests {
        symbol: String,
        paging: Paging,
    },
    ChangeImpact {
        symbol: Option<String>,
        base: Option<String>,
        depth: u32,
        paging: Paging,
    },
    Routes {
        filter: Option<String>,
        paging: Paging,
    },
    Read {
        ranges: Vec<String>,
        max_lines: usize,
    },
    Grep {
        pattern: String,
        paths: Vec<String>,
        ignore_case: bool,
        fixed: bool,
        words: bool,
        paging: Paging,
    },
    List {
        path: String,
        recursive: bool,
        paging: Paging,
    },
    ReadPages {
        ranges: Vec<String>,
        max_lines: usize,
    },
    Pages {
        paging: Paging,
    },
    Sources {
        paging: Paging,
    },
    /// Other lists of claims can show withheld ones, so no service gives them.
    UsableClaims {
        origin: Option<Origin>,
        kind: Option<String>,
        paths: Vec<String>,
        paging: Paging,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub task: Option<String>,
    pub query: Option<String>,
    pub language: Option<String>,
    pub paths: Vec<String>,
    /// What messages call the file, and its text.
    pub requirements: Option<(String, String)>,
    pub base: Option<String>,
    pub budget: usize,
    pub max_nodes: usize,
    /// It is sent only if set, so that an older service can answer any other request.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explain: bool,
}

/// What an answer is made from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matter {
    Code,
    Knowledge,
    Both,
}

impl Query {
    pub fn matter(&self) -> Matter {
        match self {
            Self::ReadPages { .. }
            | Self::Pages { .. }
            | Self::Sources { .. }
            | Self::UsableClaims { .. } => Matter::Knowledge,
            Self::Context(_) | Self::Describe { .. } | Self::Symbol { .. } | Self::ChangeImpact { .. } => {
                Matter::Both
            }
            _ => Matter::Code,
        }
    }

    pub fn can_be_drawn(&self) -> bool {
        matches!(
            self,
            Self::Symbol { .. }
                | Self::Relations { .. }
                | Self::Neighborhood { .. }
                | Self::ChangeImpact { .. }
        )
    }

    /// The revision that a change is measured from.
    pub fn base_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Context(Task { base, .. }) | Self::ChangeImpact { base, .. } => base.as_mut(),
            _ => None,
        }
    }

    /// Without its code, a packet still has the knowledge and a read its paths. Other answers would pass for "none".
    pub fn answer(&self, reading: &Reading<'_>, format: Format) -> Result<Printed> {
        let needs_code =
            self.matter() != Matter::Knowledge && !matches!(self, Self::Context(_) | Self::Read { .. });
        if needs_code && reading.is_absent() {
            return Ok(format.unanswered(reading));
        }
        let depth_of = |depth: &u32| (*depth).clamp(1, api::MAX_DEPTH);
        Ok(match self {
            Self::Context(task) => task.answer(reading, format)?,
            Self::Describe { paging } => format.print(&api::describe::describe(reading, *paging)?),
            Self::Files { query, language, paging } => {
                format.print(&api::files::search(reading, query, language.as_deref(), *paging)?)
            }
            Self::Symbols { query, language, paging } => {
                format.print(&api::symbols::search(reading, query, language.as_deref(), *paging)?)
            }
            Self::Symbol { symbol, paging } => {
                format.draw(&api::symbols::get(reading, symbol, *paging, api::symbols::MAX_CODE_BYTES)?)
            }
            Self::Relations { subject, predicate, object, status, paging } => {
                let (subject, object) = (subject.as_deref(), object.as_deref());
                let (predicate, status, paging) = (*predicate, *status, *paging);
                let request = api::relations::Request { subject, predicate, object, status, paging };
                format.draw(&api::relations::search(reading, &request)?)
            }
            Self::Neighborhood { node, depth, paging } => {
                format.draw(&api::neighborhood::neighborhood(reading, node, depth_of(depth), *paging)?)
            }
            Self::Tests { symbol, paging } => {
                format.print(&api::tests::for_symbol(reading, symbol, *paging)?)
            }
            Self::ChangeImpact { symbol, base, depth, paging } => format.draw(&match symbol {
                Some(symbol) => api::change_impact::of_symbol(reading, symbol, depth_of(depth), *paging)?,
                None => api::change_impact::of_change(reading, base.as_deref(), depth_of(depth), *paging)?,
            }),
            Self::Routes { filter, paging } => {
                format.print(&api::routes::routes(reading, filter.as_deref(), *paging)?)
            }
            Self::Read { ranges, max_lines } => {
                format.texts(read::read(reading, &parse(reading, ranges)?, (*max_lines).max(1))?)
            }
            Self::Grep { pattern, paths, ignore_case, fixed, words, paging } => {
                let (ignore_case, fixed, whole_words, paging) = (*ignore_case, *fixed, *words, *paging);
                let request = api::grep::Request { pattern, paths, ignore_case, fixed, whole_words, paging };
                format.print(&api::grep::grep(reading, &request)?)
            }
            Self::List { path, recursive, paging } => {
                format.print(&api::list::list(reading, path, *recursive, *paging)?)
            }
            Self::ReadPages { ranges, max_lines } => {
                format.texts(api::pages::read(reading, &parse(reading, ranges)?, (*max_lines).max(1))?)
            }
            Self::Pages { paging } => format.print(&api::pages::list(reading, *paging)?),
            Self::Sources { paging } => format.print(&api::sources::list(reading, *paging)?),
            Self::UsableClaims { origin, kind, paths, paging } => {
                let selection = Selection { origin: *origin, kind: kind.as_deref(), paths };
                format.print(&claims::list(reading, ClaimFilter::Usable, &selection, *paging)?)
            }
        })
    }
}

impl Task {
    fn answer(&self, reading: &Reading<'_>, format: Format) -> Result<Printed> {
        let requirements = self.requirements.as_ref().map(|(name, text)| Requirements::parse(name, text));
        let requirements = requirements.transpose()?;
        let request = api::context::Request {
            task: self.task.as_deref(),
            query: self.query.as_deref(),
            language: self.language.as_deref(),
            paths: &self.paths,
            requirements: requirements.as_ref(),
            base: self.base.as_deref(),
            ignores_edits: false,
            explains: self.explain,
            budget: self.budget,
            max_nodes: self.max_nodes,
        };
        let answer = api::context::context(reading, &request, &render::InMarkdown(&reading.pins))?;
        let printed = format.print(&answer);
        let packet = if format == Format::Json { printed.text.clone() } else { render::json(&answer) };
        Ok(Printed { packet: Some(packet), ..printed })
    }
}

fn parse(reading: &Reading<'_>, ranges: &[String]) -> Result<Vec<Range>> {
    ranges.iter().map(|argument| Range::parse(reading, argument)).collect()
}
