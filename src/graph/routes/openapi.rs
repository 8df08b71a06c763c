//! Completes a route's path from the repository's OpenAPI files, when the code computes its prefix at run time.

use super::paths::{UNKNOWN_PREFIX, is_same_path};
use super::{Route, Routes};
use crate::extract::facts::OPERATION_SETTING;
use crate::index::{FileId, Key, SourceId};

struct Operation<'v> {
    method: &'v str,
    path: &'v str,
    name: &'v str,
    file: FileId,
}

impl Routes<'_> {
    /// A route takes the prefix of the one operation that ends as it does. Of several, its name may tell which is its own.
    pub(super) fn add_described_prefixes(&self, source: SourceId, routes: &mut [Route]) {
        let operations = std::cell::LazyCell::new(|| self.operations(source));
        for route in routes {
            let Some(known) =
                route.path.strip_prefix(UNKNOWN_PREFIX).filter(|known| !known.contains(UNKNOWN_PREFIX))
            else {
                continue;
            };
            let parts = known.split('/').filter(|part| !part.is_empty()).count();
            let handler =
                route.node().and_then(|node| node.symbol()).map_or("", |symbol| self.symbols.name(symbol));
            let mut fitting = Vec::from_iter(
                operations.iter().filter(|operation| operation.method == route.method).filter_map(
                    |operation| {
                        let path = operation.path.trim_end_matches('/');
                        let start = path
                            .rmatch_indices('/')
                            .nth(parts.wrapping_sub(1))
                            .map_or(path.len(), |(at, _)| at);
                        is_same_path(&path[start..], known).then_some((&path[..start], operation))
                    },
                ),
            );
            let is_named = |operation: &Operation<'_>| {
                !operation.name.is_empty()
                    && operation.name == if route.operation.is_empty() { handler } else { &route.operation }
            };
            if !route.operation.is_empty()
                || parts == 0
                || fitting.iter().any(|(_, operation)| is_named(operation))
            {
                fitting.retain(|(_, operation)| is_named(operation));
            }
            if let Some(&(prefix, operation)) =
                fitting.first().filter(|(first, _)| fitting.iter().all(|(other, _)| other == first))
            {
                (route.path, route.prefix_from) = (format!("{prefix}{known}"), Some(operation.file));
            }
        }
    }

    fn operations(&self, source: SourceId) -> Vec<Operation<'_>> {
        let in_file = |file| {
            self.symbols.facts(file).settings_starting(OPERATION_SETTING).filter_map(move |(key, name)| {
                let (method, path) = key[OPERATION_SETTING.len()..].trim_start().split_once(' ')?;
                Some(Operation { method, path, name, file })
            })
        };
        self.files_that_route(source, Key::Tag, OPERATION_SETTING).into_iter().flat_map(in_file).collect()
    }
}
