//! A read-only request, as plain data. The command line runs a query locally or sends it to a service. The same
//! function prints the result in both places, so the output is identical.

mod print;

pub use print::{Format, Printed};
use serde::{Deserialize, Serialize};

use crate::api::{self, OperationKind, PinnedRepo, Request};
use crate::message::error::Result;

/// Each line has a request's serialized name, its type, and the method of [`Format`] that prints it.
macro_rules! queries {
    ($($name:ident($request:ty) => $print:ident,)*) => {
        /// Client and service may be different versions, so never rename a variant or field, and give new fields a
        /// default.
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(tag = "command", rename_all = "snake_case")]
        pub enum Query {
            $($name($request),)*
        }

        $(impl From<$request> for Query {
            fn from(request: $request) -> Self {
                Self::$name(request)
            }
        })*

        impl Query {
            pub fn request(&self) -> &dyn Request {
                match self {
                    $(Self::$name(request) => request,)*
                }
            }

            pub fn request_mut(&mut self) -> &mut dyn Request {
                match self {
                    $(Self::$name(request) => request,)*
                }
            }

            fn print(&self, repo: &PinnedRepo<'_>, format: Format) -> Result<Printed> {
                match self {
                    $(Self::$name(request) => format.$print(request, repo),)*
                }
            }
        }
    };
}

queries! {
    Context(api::context::Request) => packet,
    Describe(api::describe::Request) => print,
    Files(api::files::Search) => print,
    Symbols(api::symbols::Search) => print,
    Symbol(api::symbols::Get) => draw,
    Relations(api::relations::Search) => relations,
    Neighborhood(api::neighborhood::Request) => draw,
    Tests(api::tests::ForSymbol) => print,
    TestsOfChange(api::tests::ForChange) => print,
    Outline(api::outline::Request) => print,
    Map(api::map::Request) => map,
    Path(api::path::Request) => draw,
    Subclasses(api::subclasses::Request) => print,
    Unused(api::unused::Request) => print,
    ChangeImpact(api::change_impact::Request) => draw,
    Routes(api::routes::Request) => print,
    Read(api::read::Request) => texts,
    Grep(api::grep::Request) => print,
    List(api::list::Request) => print,
    ReadPages(api::pages::Read) => texts,
    Pages(api::pages::List) => print,
    Sources(api::sources::List) => print,
    UsableClaims(api::claims::ListUsable) => print,
}

impl Query {
    pub fn access(&self) -> OperationKind {
        self.request().access()
    }

    pub fn can_be_drawn(&self) -> bool {
        matches!(
            self,
            Self::Symbol(_)
                | Self::Relations(_)
                | Self::Neighborhood(_)
                | Self::ChangeImpact(_)
                | Self::Path(_)
        )
    }

    /// If the code is unavailable, `context` can still return knowledge, and `read` reports an error per path. Other
    /// queries fail, since their empty output would look like "nothing found".
    pub fn answer(&self, repo: &PinnedRepo<'_>, format: Format) -> Result<Printed> {
        let needs_code = self.access() != OperationKind::ReadKnowledge
            && !matches!(self, Self::Context(_) | Self::Read(_));
        if needs_code && repo.is_absent() {
            return Ok(format.unanswered(repo));
        }
        self.print(repo, format)
    }
}
