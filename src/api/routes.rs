//! The HTTP routes that a commit serves or declares.

use serde::Serialize;

use super::gaps::unread_code_warning;
use super::{Answer, Page, Paging, Reading};
use crate::error::Result;
use crate::graph::{RouteRecord, matches_url};

#[derive(Serialize)]
pub struct Routes {
    /// In the order of their paths.
    pub routes: Vec<RouteRecord>,
    #[serde(flatten)]
    pub page: Page,
    /// Whether there are routes, and only some were asked for.
    #[serde(skip)]
    pub is_filtered: bool,
}

/// `wanted` is a URL that they would serve, perhaps after a method, or a piece of their method, path or handler.
pub fn routes(reading: &Reading<'_>, wanted: Option<&str>, paging: Paging) -> Result<Answer<Routes>> {
    let config = reading.config()?.unwrap_or_default();
    reading.with_graph(|graph| {
        let mut routes: Vec<RouteRecord> =
            graph.routes().iter().map(|route| graph.route_record(route)).collect();
        routes.extend(graph.only_declared(&config.endpoints));
        routes.sort_by(|one, other| (&one.path, &one.method).cmp(&(&other.path, &other.method)));
        let is_filtered = !routes.is_empty() && wanted.is_some();
        routes.retain(|route| wanted.is_none_or(|wanted| is_wanted(route, wanted)));
        let (routes, page) = paging.apply(routes);
        Ok(reading.answer(
            Routes { routes, page, is_filtered },
            [config.warning.clone(), page.warning("routes"), unread_code_warning(graph)],
        ))
    })
}

fn is_wanted(route: &RouteRecord, wanted: &str) -> bool {
    let text = format!("{} {}", route.label(), route.handler.as_deref().unwrap_or_default()).to_lowercase();
    let (method, url) = wanted.trim().split_once(' ').unwrap_or((&route.method, wanted));
    let takes_method = route.method == "ANY" || route.method.eq_ignore_ascii_case(method);
    text.contains(&wanted.to_lowercase())
        || (takes_method && url.contains('/') && matches_url(&route.path, url.trim()))
}
