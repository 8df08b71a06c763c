//! Defines the MCP tools, in two sets. Every word of a set's descriptions costs tokens in every conversation.

mod all;
mod core;

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::arguments::Arguments;
use super::calls::{Call, Common, MultiSourceArgs};
use super::schema::Schema;
use crate::api::served::ServedRepo;
use crate::index::Progress;
use crate::message::Audience;
use crate::message::error::Result;

type Run = dyn Fn(&Call<'_>, &Arguments, &Schema) -> Result<String> + Send + Sync;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Toolset {
    All,
    Core,
}

pub struct Tool {
    pub name: &'static str,
    /// The dotted name, which a call may always use. Some clients drop a tool that is listed with dots in its name.
    pub dotted: &'static str,
    pub about: &'static str,
    /// The schema of the tool's own request.
    own: Schema,
    spans_sources: bool,
    run: Box<Run>,
}

static COMMON: LazyLock<Schema> = LazyLock::new(Schema::of::<Common>);
static ACROSS: LazyLock<Schema> = LazyLock::new(Schema::of::<MultiSourceArgs>);

impl Toolset {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn tools(self) -> &'static [Tool] {
        if self == Self::Core { &core::TOOLS } else { &all::TOOLS }
    }

    pub(super) fn audience(self) -> Audience {
        if self == Self::Core { Audience::CoreTools } else { Audience::Tools }
    }

    pub(super) fn instructions(self, follows: bool) -> String {
        let pins = match follows {
            true => "Each call sees HEAD, uncommitted edits and the newest knowledge.",
            false => {
                "It is pinned to the commits in each result, and sees no later commit or uncommitted edit."
            }
        };
        if self == Self::Core { core::instructions(pins) } else { all::instructions(pins) }
    }

    pub(super) fn find(self, name: &str) -> Option<&'static Tool> {
        self.tools().iter().find(|tool| tool.name == name || tool.dotted == name)
    }

    pub(super) fn schema(self, tool: &Tool) -> Schema {
        let mut schema = tool.own.clone().with(&COMMON);
        if tool.spans_sources {
            schema = schema.with(&ACROSS);
        }
        schema.properties.retain(|name, _| self == Self::All || !core::NOT_TAKEN.contains(&name.as_str()));
        schema
    }

    pub(super) fn call(
        self,
        tool: &Tool,
        served: &ServedRepo,
        mut given: Map<String, Value>,
        progress: Progress<'_>,
    ) -> Result<String> {
        let _span = tracing::info_span!("tool", name = tool.name).entered();
        tracing::debug!("called");
        // A model that has read of several sources may well put a list here.
        if given.get("source").is_some_and(Value::is_array) && tool.spans_sources {
            let list = given.remove("source");
            given.extend(list.map(|list| ("sources".to_owned(), list)));
        }
        let arguments = Arguments::check(given, &self.schema(tool))?;
        let (common, warning) = (arguments.read(&COMMON)?, arguments.warning());
        (tool.run)(
            &Call {
                served,
                common,
                across: arguments.read(&ACROSS)?,
                audience: self.audience(),
                warning,
                progress,
            },
            &arguments,
            &tool.own,
        )
    }
}

impl Tool {
    /// Its arguments are the fields of `R`.
    fn new<R: DeserializeOwned + JsonSchema + 'static>(
        [name, dotted]: [&'static str; 2],
        about: &'static str,
        run: fn(&Call<'_>, R) -> Result<String>,
    ) -> Self {
        let run = Box::new(move |call: &Call<'_>, arguments: &Arguments, own: &Schema| {
            run(call, arguments.read(own)?)
        });
        Self { name, dotted, about, own: Schema::of::<R>(), spans_sources: false, run }
    }

    fn across_sources(self) -> Self {
        Self { spans_sources: true, ..self }
    }

    fn without(mut self, arguments: &[&str]) -> Self {
        self.own.properties.retain(|name, _| !arguments.contains(&name.as_str()));
        self
    }
}
