//! Finds the routes that serve a request.

use super::paths::{UNKNOWN_PREFIX, is_variable, matches_url};
use super::{Route, Routes};
use crate::graph::edge::Basis;

/// A request that fits more routes equally well says too little.
const MAX_ROUTES: usize = 3;

impl Routes<'_> {
    /// Those that fit best. A client may add a base of its own, so a URL that fits no route is tried as the end of one.
    pub fn serving(&self, method: &str, url: &str) -> Vec<(Route, Basis)> {
        self.served.get((method.to_owned(), url.to_owned()), || {
            let url = url.replace(UNKNOWN_PREFIX, "{}");
            if is_of_another_site(&url) {
                return Vec::new();
            }
            let whole = self.closest(method, &url);
            let is_whole = !whole.is_empty();
            let found = if is_whole || url.contains("://") {
                whole
            } else {
                self.closest(method, &format!("{{}}/{url}"))
            };
            let basis = match found.len() {
                1 if is_whole => Basis::Possible,
                1 => Basis::Name,
                2..=MAX_ROUTES => Basis::SharedName,
                _ => return Vec::new(),
            };
            found.into_iter().map(|route| (route, basis)).collect()
        })
    }

    /// A request for `/users/me` is not one for `/users/{id}`, where both exist.
    fn closest(&self, method: &str, url: &str) -> Vec<Route> {
        let all = self.all();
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
    let Some(host) = url.split_once("://").and_then(|(_, rest)| rest.split(['/', ':']).next()) else {
        return false;
    };
    let is_local = ["127.", "0.0.0.0"].iter().any(|start| host.starts_with(start))
        || [".local", ".localhost", ".internal", ".svc", ".test"].iter().any(|end| host.ends_with(end));
    host.contains('.') && !is_local
}
