//! Finds the routes that serve a request.

use super::paths::{UNKNOWN_PREFIX, is_variable, matches_url};
use super::{Route, Routes};
use crate::extract::Role;
use crate::graph::edge::Resolution;
use crate::index::{FileId, SourceId};

/// A request that fits more routes equally well says too little.
const MAX_ROUTES: usize = 3;

impl Routes<'_> {
    /// Those that fit best: in the source that the URL's host is named after, else in that of `file`, else in any other.
    /// Tests send their requests to their own program.
    pub fn serving(&self, file: FileId, method: &str, url: &str) -> Vec<(Route, Resolution)> {
        let (url, own) = (url.replace(UNKNOWN_PREFIX, "{}"), self.view.source_of(file));
        let in_source = |source| self.serving_in(source, method, &url);
        let others = self.view.sources().filter(|&source| source != own);
        let named =
            others.clone().filter(|&source| is_named_after(&url, self.symbols.name_of_source(source)));
        let mut found = Vec::from_iter(named.flat_map(in_source));
        if found.is_empty() && !is_of_another_site(&url) {
            found = in_source(own);
            if found.is_empty() && self.view.file(file).role != Role::Test {
                found = others.flat_map(in_source).collect();
                // Among many programs, the end of a path says too little.
                found.retain(|(route, _)| matches_url(&route.path, &url));
            }
        }
        let least = if found.len() > 1 { Resolution::SharedName } else { Resolution::Possible };
        let few = Some(found).filter(|found| found.len() <= MAX_ROUTES).unwrap_or_default();
        few.into_iter().map(|(route, resolution)| (route, resolution.max(least))).collect()
    }

    pub fn may_serve(&self, source: SourceId, method: &str, url: &str) -> bool {
        !self.serving_in(source, method, &url.replace(UNKNOWN_PREFIX, "{}")).is_empty()
    }

    /// A client may add a base of its own, so a URL that fits no route is tried as the end of one.
    fn serving_in(&self, source: SourceId, method: &str, url: &str) -> Vec<(Route, Resolution)> {
        self.served.get((source, method.to_owned(), url.to_owned()), || {
            let (found, resolution) = match self.closest(source, method, url) {
                whole if !whole.is_empty() || url.contains("://") => (whole, Resolution::Possible),
                _ => (self.closest(source, method, &format!("{{}}/{url}")), Resolution::Name),
            };
            found.into_iter().map(|route| (route, resolution)).collect()
        })
    }

    /// A request for `/users/me` is not one for `/users/{id}`, where both exist.
    fn closest(&self, source: SourceId, method: &str, url: &str) -> Vec<Route> {
        let all = self.of_sources(vec![source]);
        let has_part = |route: &&Route| {
            route
                .path
                .rsplit('/')
                .find(|part| !part.is_empty() && !is_variable(part))
                .is_some_and(|last| url.contains(last))
        };
        let fitting =
            all.iter().filter(|route| [method, "ANY"].contains(&route.method.as_str())).filter(has_part);
        let fitting = Vec::from_iter(fitting.filter(|route| matches_url(&route.path, url)));
        let variables = |route: &Route| route.path.split('/').filter(|part| is_variable(part)).count();
        let fewest = fitting.iter().map(|route| variables(route)).min();
        fitting.into_iter().filter(|route| Some(variables(route)) == fewest).cloned().collect()
    }
}

/// A host with a public name is somebody else's. One without a dot is that of a service beside this one.
fn is_of_another_site(url: &str) -> bool {
    let Some(host) = host_of(url) else { return false };
    let is_local = ["127.", "0.0.0.0"].iter().any(|start| host.starts_with(start))
        || [".local", ".localhost", ".internal", ".svc", ".test"].iter().any(|end| host.ends_with(end));
    host.contains('.') && !is_local
}

/// As `billing-api.example.com` is after `billing`.
fn is_named_after(url: &str, source: &str) -> bool {
    let spelled = |name: &str| format!("-{}-", name.to_ascii_lowercase().replace(['_', '.'], "-"));
    host_of(url)
        .and_then(|host| host.split('.').next())
        .is_some_and(|first| spelled(first).contains(&spelled(source)))
}

fn host_of(url: &str) -> Option<&str> {
    url.split_once("://")?.1.split(['/', ':']).next()
}
