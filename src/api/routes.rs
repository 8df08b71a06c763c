//! `routes`: lists the HTTP routes that a commit serves or declares.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PagingArguments;
use super::graph_warnings::unread_code_warnings;
use super::request::{Operation, OperationKind};
use super::{Answer, PageInfo, PinnedRepo};
use crate::graph::{RouteRecord, matches_url};
use crate::index;
use crate::message::error::Result;

/// List the HTTP routes, each with its full path and its handler
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Examples:\n  git ctx routes\n  git ctx routes /api/payouts/7/retry")]
pub struct Request {
    /// Only routes that would serve this URL, or whose method, path or handler contains this text
    pub filter: Option<String>,
    #[command(flatten)]
    #[serde(default)]
    pub paging: PagingArguments<200>,
}

#[derive(Serialize)]
pub struct Routes {
    /// In the order of their paths.
    pub routes: Vec<RouteRecord>,
    #[serde(flatten)]
    pub page: PageInfo,
    /// Whether there are routes, and only some were asked for.
    #[serde(skip)]
    pub is_filtered: bool,
}

impl super::Request for Request {
    fn access(&self) -> OperationKind {
        OperationKind::ReadCode
    }

    fn spans_sources(&self) -> bool {
        true
    }
}

impl Operation for Request {
    type Response = Routes;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Routes>> {
        let paging = self.paging.get();
        let wanted = self.filter.as_deref();
        let config = repo.config()?.unwrap_or_default();
        repo.with_code_alone(|code| {
            let graph = code.graph()?;
            let mut routes: Vec<RouteRecord> =
                graph.routes.all().iter().map(|route| graph.routes.record(route)).collect();
            for source in graph.view.sources() {
                let declared =
                    index::config(code.reader.of_source(source.index())).ok().flatten().unwrap_or_default();
                routes.extend(graph.routes.only_declared(source, &declared.endpoints));
            }
            routes.sort_by(|one, other| (&one.path, &one.method).cmp(&(&other.path, &other.method)));
            let is_filtered = !routes.is_empty() && wanted.is_some();
            routes.retain(|route| wanted.is_none_or(|wanted| is_wanted(route, wanted)));
            let (routes, page) = paging.apply(routes);
            Ok(repo.answer(
                Routes { routes, page, is_filtered },
                [config.warning.clone(), page.warning("routes")]
                    .into_iter()
                    .chain(unread_code_warnings(graph)),
            ))
        })
    }
}

/// `wanted` is a URL that it would serve, perhaps after a method, or a piece of its method, path or handler.
fn is_wanted(route: &RouteRecord, wanted: &str) -> bool {
    let text = format!("{} {}", route.label(), route.handler.as_deref().unwrap_or_default()).to_lowercase();
    let (method, url) = wanted.trim().split_once(' ').unwrap_or((&route.method, wanted));
    let takes_method = route.method == "ANY" || route.method.eq_ignore_ascii_case(method);
    text.contains(&wanted.to_lowercase())
        || (takes_method && url.contains('/') && matches_url(&route.path, url.trim()))
}
