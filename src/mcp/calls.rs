//! Runs a tool's request at the commits that the call asks for, and fits the result into the budget.

use schemars::JsonSchema;
use serde::Deserialize;

use super::packet::{AsGraph, AsPacket, TaskGraph};
use super::reply::{Format, Reply};
use super::truncate::Truncate;
use crate::api::context::{self, MAX_NODES};
use crate::api::served::{self, RequestedPins, ServedRepo};
use crate::api::texts::{DEFAULT_MAX_LINES, Range, Ranges};
use crate::api::{self, OWN_SOURCE, Operation, PagingArguments, PinnedRepo, Request, Sources, read, symbols};
use crate::index::Progress;
use crate::message::Audience;
use crate::message::error::{Error, Result};
use crate::message::warning::Warning;

const MAX_LIMIT: usize = 1000;
const MAX_FILES: usize = 20;

// Every tool takes these, and the server's instructions explain them once.
#[derive(Deserialize, JsonSchema)]
pub struct Common {
    budget: Option<usize>,
    format: Option<Format>,
    source: Option<String>,
    revision: Option<String>,
    knowledge_revision: Option<String>,
}

// The tools that can read several sources at once take these too.
#[derive(Default, Deserialize, JsonSchema)]
pub struct MultiSourceArgs {
    #[serde(default)]
    sources: Vec<String>,
    #[serde(default)]
    all_sources: bool,
}

pub struct Call<'a> {
    pub served: &'a ServedRepo,
    pub common: Common,
    pub across: MultiSourceArgs,
    pub audience: Audience,
    /// About the arguments.
    pub warning: Option<Warning>,
    pub progress: Progress<'a>,
}

impl Call<'_> {
    pub fn task_context(&self, request: context::Request) -> Result<String> {
        let reply = &self.reply(Format::Markdown);
        let (request, repo) = self.for_packet(request, reply)?;
        if reply.format == Format::Markdown {
            return reply.whole(&request.run(&repo, &AsPacket { pins: &repo.pins, reply })?);
        }
        let answer = request.run(&repo, &AsGraph { pins: &repo.pins, reply })?;
        reply.whole(
            &answer.map(|context| {
                TaskGraph::new(&context.packet, context.selection, context.safety, reply.bytes)
            }),
        )
    }

    pub fn code_context(&self, request: context::Request) -> Result<String> {
        let reply = &self.reply(Format::Json);
        let (request, repo) = self.for_packet(context::Request { ignores_edits: true, ..request }, reply)?;
        reply.whole(&request.run(&repo, &AsPacket { pins: &repo.pins, reply })?.map(|context| context.packet))
    }

    pub fn symbol(&self, request: symbols::Get) -> Result<String> {
        let max_code_bytes = Some(self.reply(Format::Json).bytes * 2 / 5);
        self.paged(symbols::Get { max_code_bytes, ..request }, |request| &mut request.paging)
    }

    /// An error for the one file fails the whole call.
    pub fn read(&self, range: Range) -> Result<String> {
        self.texts(
            read::Request {
                files: Ranges { ranges: vec![range], max_lines: DEFAULT_MAX_LINES },
                with_claims: self.audience == Audience::CoreTools,
            },
            true,
        )
    }

    pub fn read_many(&self, request: read::Request) -> Result<String> {
        match request.files.ranges.len() {
            1..=MAX_FILES => self.texts(request, false),
            files => Err(Error::usage(format!("`files` has {files} items"))
                .hint(format!("give from 1 to {MAX_FILES}"))),
        }
    }

    pub fn map(&self, path: Option<String>) -> Result<String> {
        let reply = self.reply(Format::Markdown);
        let mut request = api::map::Request { path, budget: reply.tokens() };
        let repo = self.repo(&mut request)?;
        reply.whole(&request.run(&repo, &|answer| reply.size(&answer.pins, &answer.warnings, &answer.body))?)
    }

    pub fn path(&self, mut request: api::path::Request) -> Result<String> {
        let repo = self.repo(&mut request)?;
        self.reply(Format::Markdown)
            .fitted(request.limit, |limit| api::path::Request { limit, ..request.clone() }.run(&repo))
    }

    /// For any request that returns a list. Its limit is lowered until the result fits.
    pub fn paged<R: Operation<Response: Truncate>, const LIMIT: usize>(
        &self,
        mut request: R,
        paging: fn(&mut R) -> &mut PagingArguments<LIMIT>,
    ) -> Result<String> {
        let repo = self.repo(&mut request)?;
        self.reply(Format::Json).fitted(paging(&mut request).get().limit.min(MAX_LIMIT), |limit| {
            paging(&mut request).limit = Some(limit);
            request.run(&repo)
        })
    }

    fn texts(&self, mut request: read::Request, is_single: bool) -> Result<String> {
        let repo = self.repo(&mut request)?;
        self.reply(Format::Json).fitted(request.files.max_lines, |max_lines| {
            request.files.max_lines = max_lines;
            let mut answer = request.run(&repo)?;
            for file in &mut answer.body.files {
                match file.error.take() {
                    Some(error) if is_single => return Err(error),
                    error => file.error = error.map(|error| error.worded_for(self.audience)),
                }
            }
            Ok(answer)
        })
    }

    fn for_packet(
        &self,
        mut request: context::Request,
        reply: &Reply,
    ) -> Result<(context::Request, PinnedRepo<'_>)> {
        let repo = self.repo(&mut request)?;
        Ok((
            context::Request {
                budget: reply.tokens(),
                max_nodes: request.max_nodes.min(MAX_NODES),
                ..request
            },
            repo,
        ))
    }

    fn reply(&self, usual: Format) -> Reply {
        let format = if self.audience == Audience::CoreTools {
            Format::Markdown
        } else {
            self.common.format.unwrap_or(usual)
        };
        Reply::new(self.common.budget, format, self.audience, self.warning.clone())
    }

    /// Also resolves the request's paths and base at the pinned commits.
    fn repo(&self, request: &mut dyn Request) -> Result<PinnedRepo<'_>> {
        let named = self.common.source.iter().chain(&self.across.sources).cloned();
        let mut given = Sources::new(named, self.across.all_sources);
        if !given.is_given() && request.spans_sources() {
            given.several = self.served.several().cloned();
        }
        let sources = api::sources_of(request, given)?;
        let requested = RequestedPins {
            source: sources.one.as_deref(),
            several: sources.several.as_ref(),
            revision: request.revision(self.common.revision.as_deref())?,
            knowledge: self.common.knowledge_revision.as_deref(),
            is_for_knowledge: false,
        };
        let mut repo = self.served.repo(&requested, self.progress)?;
        repo.uncommitted_hint =
            (!self.served.follows()).then_some("only a server started with --follow sees uncommitted files");
        if repo.pins.source == OWN_SOURCE {
            api::root_paths(request, self.served.repository(), None);
        }
        if let Some(base) = request.base_mut() {
            *base = served::allowed(&repo, base)?.to_string();
        }
        Ok(repo)
    }
}
