//! One function for each tool. Each calls the operation of its twin on the command line.

use super::arguments::Arguments;
use super::fit::Fit;
use super::packet::{AsGraph, InJson, TaskGraph};
use super::reply::Reply;
use crate::api::context::{self, DEFAULT_MAX_NODES, MAX_NODES, TaskContext};
use crate::api::read::{DEFAULT_MAX_LINES, Range};
use crate::api::served::{self, Served, Wish};
use crate::api::{self, Answer, Paging, Reading};
use crate::error::{Error, Result};
use crate::index::Progress;
use crate::render::InMarkdown;

const MAX_LIMIT: usize = 1000;
const MAX_FILES: usize = 20;

pub struct Call<'a> {
    pub served: &'a Served,
    pub arguments: &'a Arguments,
    pub progress: Progress<'a>,
}

pub fn task_context(call: &Call<'_>) -> Result<String> {
    let (reading, reply) = (call.reading()?, Reply::new(call.arguments, true));
    let base = call.base(&reading)?;
    let requirements = call.arguments.requirements("requirements");
    let request = context::Request { requirements, base: base.as_deref(), ..call.request(&reply) };
    if reply.is_markdown {
        return reply.whole(&context::context(&reading, &request, &InMarkdown(&reading.pins))?);
    }
    let answer = context::context(&reading, &request, &AsGraph { pins: &reading.pins, reply: &reply })?;
    reply.whole(
        &answer
            .map(|context| TaskGraph::new(&context.packet, context.selection, context.safety, reply.bytes)),
    )
}

pub fn code_context(call: &Call<'_>) -> Result<String> {
    let (reading, reply) = (call.reading()?, Reply::new(call.arguments, false));
    let request = context::Request { ignores_edits: true, ..call.request(&reply) };
    let answer = match reply.is_markdown {
        true => context::context(&reading, &request, &InMarkdown(&reading.pins))?,
        false => context::context(&reading, &request, &InJson { pins: &reading.pins, reply: &reply })?,
    };
    reply.whole(&Answer::map(answer, |TaskContext { packet, .. }| packet))
}

pub fn describe(call: &Call<'_>) -> Result<String> {
    call.paged(20, api::describe::describe)
}

pub fn files_search(call: &Call<'_>) -> Result<String> {
    call.paged(20, |reading, paging| {
        api::files::search(reading, call.text("query"), call.arguments.text("language"), paging)
    })
}

pub fn symbols_search(call: &Call<'_>) -> Result<String> {
    call.paged(20, |reading, paging| {
        api::symbols::search(reading, call.text("query"), call.arguments.text("language"), paging)
    })
}

pub fn symbols_get(call: &Call<'_>) -> Result<String> {
    let max_code_bytes = Reply::new(call.arguments, false).bytes * 2 / 5;
    call.paged(50, |reading, paging| {
        api::symbols::get(reading, call.text("symbol_id"), paging, max_code_bytes)
    })
}

pub fn relations_search(call: &Call<'_>) -> Result<String> {
    let given = |name| call.arguments.text(name);
    call.paged(50, |reading, paging| {
        let request = api::relations::Request {
            subject: given("subject"),
            predicate: given("predicate").and_then(|name| name.parse().ok()),
            object: given("object"),
            status: given("resolution_status").and_then(|name| name.parse().ok()),
            paging,
        };
        api::relations::search(reading, &request)
    })
}

pub fn neighborhood(call: &Call<'_>) -> Result<String> {
    call.paged(50, |reading, paging| {
        api::neighborhood::neighborhood(reading, call.text("node_id"), call.depth(), paging)
    })
}

pub fn tests_for_symbol(call: &Call<'_>) -> Result<String> {
    call.paged(20, |reading, paging| api::tests::for_symbol(reading, call.text("symbol_id"), paging))
}

pub fn change_impact(call: &Call<'_>) -> Result<String> {
    call.paged(40, |reading, paging| match (call.arguments.text("symbol_id"), call.base(reading)?) {
        (Some(_), Some(_)) => {
            Err(Error::usage("`symbol_id` and `base` both say what changes").hint("give one of the two"))
        }
        (Some(symbol), None) => api::change_impact::of_symbol(reading, symbol, call.depth(), paging),
        (None, base) => api::change_impact::of_change(reading, base.as_deref(), call.depth(), paging),
    })
}

pub fn read(call: &Call<'_>) -> Result<String> {
    call.read(std::slice::from_ref(call.arguments), true)
}

pub fn read_many(call: &Call<'_>) -> Result<String> {
    match call.arguments.objects("files") {
        files if (1..=MAX_FILES).contains(&files.len()) => call.read(files, false),
        files => Err(Error::usage(format!("`files` has {} items", files.len()))
            .hint(format!("give from 1 to {MAX_FILES}"))),
    }
}

pub fn search(call: &Call<'_>) -> Result<String> {
    call.paged(50, |reading, paging| {
        let request = api::grep::Request {
            pattern: call.text("query"),
            paths: call.arguments.texts("paths"),
            ignore_case: call.arguments.flag("ignore_case"),
            fixed: call.arguments.flag("fixed_strings"),
            whole_words: false,
            paging,
        };
        api::grep::grep(reading, &request)
    })
}

pub fn list(call: &Call<'_>) -> Result<String> {
    call.paged(200, |reading, paging| {
        api::list::list(reading, call.text("path"), call.arguments.flag("recursive"), paging)
    })
}

impl Call<'_> {
    fn reading(&self) -> Result<Reading<'_>> {
        let given = |name| self.arguments.text(name);
        if given("head").is_some() && given("revision").is_some() {
            return Err(Error::usage("`head` and `revision` both name the commit to read")
                .hint("give one of the two"));
        }
        let wish = Wish {
            source: given("source"),
            revision: given("head").or(given("revision")),
            knowledge: given("knowledge_revision"),
            is_for_knowledge: false,
        };
        let mut reading = self.served.reading(&wish, self.progress)?;
        reading.uncommitted_hint =
            (!self.served.follows()).then_some("only a server started with --follow sees uncommitted files");
        Ok(reading)
    }

    fn base(&self, reading: &Reading<'_>) -> Result<Option<String>> {
        self.arguments.text("base").map(|base| Ok(served::allowed(reading, base)?.to_string())).transpose()
    }

    fn text(&self, name: &str) -> &str {
        self.arguments.text(name).unwrap_or_default()
    }

    fn depth(&self) -> u32 {
        self.arguments.number("depth").unwrap_or(1).clamp(1, api::MAX_DEPTH as usize) as u32
    }

    fn request(&self, reply: &Reply) -> context::Request<'_> {
        context::Request {
            task: self.arguments.text("task"),
            query: self.arguments.text("query"),
            language: self.arguments.text("language"),
            paths: self.arguments.texts("paths"),
            budget: reply.tokens(),
            max_nodes: self.arguments.number("maxNodes").unwrap_or(DEFAULT_MAX_NODES).min(MAX_NODES),
            ..Default::default()
        }
    }

    fn paged<T: Fit>(
        &self,
        usual_limit: usize,
        operation: impl Fn(&Reading<'_>, Paging) -> Result<Answer<T>>,
    ) -> Result<String> {
        let (reading, offset) = (self.reading()?, self.arguments.number("offset").unwrap_or(0));
        let limit = self.arguments.number("limit").unwrap_or(usual_limit).min(MAX_LIMIT);
        Reply::new(self.arguments, false).fitted(limit, |limit| operation(&reading, Paging { limit, offset }))
    }

    /// With `is_single`, the one file's failure is the call's.
    fn read(&self, files: &[Arguments], is_single: bool) -> Result<String> {
        let reading = self.reading()?;
        let range = |file: &Arguments| {
            let path = file.text("path").unwrap_or_default();
            match (file.number("start_line"), file.number("end_line")) {
                // Answers cite lines as `PATH:A-B`, and a model passes that on.
                (None, None) => Range::parse(&reading, path),
                (start_line, end_line) => Ok(Range { path: path.to_owned(), start_line, end_line }),
            }
        };
        let ranges = files.iter().map(range).collect::<Result<Vec<_>>>()?;
        Reply::new(self.arguments, false).fitted(DEFAULT_MAX_LINES, |max_lines| {
            let mut answer = api::read::read(&reading, &ranges, max_lines.max(1))?;
            answer
                .body
                .files
                .iter_mut()
                .filter(|_| is_single)
                .find_map(|file| file.error.take())
                .map_or(Ok(answer), Err)
        })
    }
}
