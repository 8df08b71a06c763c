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
}

/// `wanted` is a URL that they would serve, or a piece of their method, path or handler.
pub fn routes(reading: &Reading<'_>, wanted: Option<&str>, paging: Paging) -> Result<Answer<Routes>> {
    let config = reading.config()?.unwrap_or_default();
    reading.with_graph(|graph| {
        let mut routes: Vec<RouteRecord> =
            graph.routes().iter().map(|route| graph.route_record(route)).collect();
        routes.extend(graph.only_declared(&config.endpoints));
        routes.sort_by(|one, other| (&one.path, &one.method).cmp(&(&other.path, &other.method)));
        routes.retain(|route| {
            let text =
                format!("{} {}", route.label(), route.handler.as_deref().unwrap_or_default()).to_lowercase();
            wanted.is_none_or(|wanted| {
                text.contains(&wanted.to_lowercase())
                    || (wanted.contains('/') && matches_url(&route.path, wanted))
            })
        });
        let (routes, page) = paging.apply(routes);
        Ok(reading.answer(
            Routes { routes, page },
            [config.warning.clone(), page.warning("routes"), unread_code_warning(graph)],
        ))
    })
}
