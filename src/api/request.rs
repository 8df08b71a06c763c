//! What all requests have in common.
//!
//! A request is one struct. Clap derives its flags, serde the JSON that is sent to a service, and schemars the
//! arguments of an MCP tool. Its doc comments are the help. Serde's names are shared between versions and never change,
//! so where a tool has another name for an argument, serde accepts that as an alias. A new field is sent only if it is
//! set, so an older service can still handle every request that does not use it.

use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use serde::Serialize;

use super::{Answer, PinnedRepo};
use crate::message::error::{Error, Result};
use crate::message::quote::size;

/// The maximum size of a task or any other query.
pub const MAX_TASK_BYTES: usize = 1 << 20;
/// The maximum depth of a walk through the graph.
pub const MAX_DEPTH: u32 = 10;

/// What an operation reads or changes. That decides where it may run, and which global flags apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperationKind {
    ReadCode,
    /// These work in a repository that has no commit of its own.
    ReadKnowledge,
    ReadBoth,
    Write,
    /// Here `--at` is a revision of the source that is registered.
    Register,
}

/// What a front end must know of a request before it runs.
pub trait Request {
    fn access(&self) -> OperationKind;

    /// Whether it can read several sources at once.
    fn spans_sources(&self) -> bool {
        false
    }

    /// The arguments that may be paths of the code.
    fn paths_mut(&mut self) -> Vec<&mut String> {
        Vec::new()
    }

    /// Those that may also be globs.
    fn globs_mut(&mut self) -> Vec<&mut String> {
        Vec::new()
    }

    /// The revision that a change is measured from.
    fn base_mut(&mut self) -> Option<&mut String> {
        None
    }

    /// The commit to read, if the request names it itself.
    fn head(&self) -> Option<&str> {
        None
    }

    /// The commit to read, given the front end's `at`.
    fn revision<'a>(&'a self, at: Option<&'a str>) -> Result<Option<&'a str>> {
        if self.head().is_some() && at.is_some() {
            return Err(Error::usage("the commit to read was given twice")
                .hint("leave out one of --head and --at")
                .tool_hint("leave out one of `head` and `revision`"));
        }
        Ok(self.head().or(at))
    }
}

/// A request that needs only a [`PinnedRepo`] to run.
pub trait Operation: Request {
    type Response: Serialize;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Self::Response>>;
}

/// Parses one of `values` by its name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let by_name = move |given: String| {
        *values.iter().find(|&&value| name(value) == given).expect("clap has checked the name")
    };
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).map(by_name)
}

pub(super) fn depth_parser() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH))
}

/// For serde, which takes a default from a function.
pub(super) fn number<T: TryFrom<usize, Error: std::fmt::Debug>, const VALUE: usize>() -> T {
    T::try_from(VALUE).expect("the default fits its field")
}

/// Serializes several command-line words as one string.
pub(super) mod words {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(words: &[String], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&words.join(" "))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(vec![String::deserialize(deserializer)?])
    }
}

/// Refuses a query that is empty or far too long.
pub(super) fn check_query(query: &str, what: &str) -> Result<()> {
    if query.trim().is_empty() {
        return Err(Error::usage(format!("the {what} is empty"))
            .hint("say what you are looking for, as in \"retry failed payouts\""));
    }
    if query.len() > MAX_TASK_BYTES {
        return Err(Error::usage(format!("the {what} is over {}, the limit", size(MAX_TASK_BYTES)))
            .hint("keep the part that describes the problem"));
    }
    Ok(())
}
