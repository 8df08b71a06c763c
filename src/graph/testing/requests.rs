//! Finds the tests that send a request to a route. They name no symbol, so only their URLs lead to it.

use super::{RelatedTest, Tests};
use crate::graph::edge::Resolution;
use crate::graph::relations::{Incoming, Reach};
use crate::graph::routes::{Route, is_variable, matches_url};
use crate::graph::search_limits::SearchLimits;
use crate::graph::symbols::Node;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use crate::extract::METHODS;
use crate::extract::lines::Lines;
use crate::extract::{Role, words};
use crate::git::Reader;
use crate::index::FileId;
use crate::message::error::Result;
use crate::message::quote;

/// The maximum number of files read for one route, and of routes whose tests are searched for.
const MAX_FILES: usize = 12;
const MAX_ROUTES: usize = 20;
const QUOTES: [char; 3] = ['"', '\'', '`'];

impl<'v> Tests<'v> {
    /// The routes that reach `start`, and the tests that do: by calls, or through one of those routes.
    pub fn with_routes(
        &self,
        reader: &Reader,
        start: Node,
        direct: &Incoming<'v>,
        limits: &SearchLimits,
    ) -> Result<(Vec<Reach>, Vec<RelatedTest>)> {
        let (routes, mut tests) =
            (self.relations.routes_reaching(start, direct, limits), self.of(start, direct, limits));
        self.add_requests(reader, &routes, &mut tests)?;
        Ok((routes, tests))
    }

    /// Puts the tests that request `routes` among `tests`, before those that only have a fitting name.
    pub fn add_requests(
        &self,
        reader: &Reader,
        routes: &[Reach],
        tests: &mut Vec<RelatedTest>,
    ) -> Result<()> {
        for reach in routes.iter().take(MAX_ROUTES) {
            let reason = format!("requests {} (inferred)", quote::code(&reach.route.label()));
            for node in self.tests_requesting(reader, &reach.route)? {
                tests.retain(|test| test.reaches() || test.node != node);
                if tests.iter().all(|test| test.node != node) {
                    let position = tests.iter().take_while(|test| test.reaches()).count();
                    tests.insert(
                        position,
                        RelatedTest { node, reason: reason.clone(), resolution: Some(Resolution::Possible) },
                    );
                }
            }
        }
        Ok(())
    }

    fn tests_requesting(&self, reader: &Reader, route: &Route) -> Result<Vec<Node>> {
        let is_telling = |part: &&str| !is_variable(part) && !words::terms(part).is_empty();
        let Some(last) = route.path.rsplit('/').find(is_telling) else { return Ok(Vec::new()) };
        let sent = self.relations.requests_for(route, |files| {
            files.retain(|&file| self.view.file(file).role == Role::Test);
            files.sort_by_key(|&file| {
                std::cmp::Reverse(crate::git::path::shared_folders(
                    self.view.path(file),
                    self.view.path(route.file),
                ))
            });
            files.truncate(MAX_FILES);
        });
        let mut tests = Vec::new();
        for (file, request) in sent {
            tests.extend(
                self.around(Node::of_scope(file, request.scope)).filter(|test| !tests.contains(test)),
            );
        }
        // A helper of the project's own may send it, and then only the string shows it.
        for file in self.test_files_with(last, route.file) {
            let Some(text) = self.test_text(reader, file)? else { continue };
            let found = memchr::memmem::find_iter(text.as_str().as_bytes(), last);
            for number in found.map(|at| text.number_at(at)).collect::<BTreeSet<_>>() {
                let is_requested = |url| matches_url(&route.path, url) && self.is_served_first(route, url);
                if !urls_in(text.line(number)).any(is_requested) || !has_method(&text, number, &route.method)
                {
                    continue;
                }
                let test = self
                    .symbols
                    .symbol_around(file, &(number..=number))
                    .and_then(|symbol| self.around(Node::Symbol(symbol)));
                tests.extend(test.filter(|test| !tests.contains(test)));
            }
        }
        Ok(tests)
    }

    fn test_text(&self, reader: &Reader, file: FileId) -> Result<Option<Rc<Lines>>> {
        Ok(match self.test_texts.borrow_mut().entry(file) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unread) => {
                unread.insert(self.view.text(reader, file)?.map(Lines::new).map(Rc::new)).clone()
            }
        })
    }

    /// A request for `/users/me` is not one for `/users/{id}`, where both exist.
    fn is_served_first(&self, route: &Route, url: &str) -> bool {
        let variables = |route: &Route| route.path.split('/').filter(|part| is_variable(part)).count();
        let is_closer = |other: &Route| {
            other.method == route.method
                && variables(other) < variables(route)
                && matches_url(&other.path, url)
        };
        !self.routes.beside(route.file).iter().any(is_closer)
    }

    /// Those with all the words of `part`, the nearest to `home` first.
    fn test_files_with(&self, part: &str, home: FileId) -> Vec<FileId> {
        let holders = |term: String| {
            self.view.postings(&term).into_iter().map(|posting| posting.file).collect::<BTreeSet<_>>()
        };
        let all = words::terms(part).into_iter().map(holders).reduce(|one, other| &one & &other);
        let mut files: Vec<FileId> = all.into_iter().flatten().collect();
        files.retain(|&file| {
            self.view.file(file).definitions.get() > 0
                && (self.view.file(file).role == Role::Test
                    || (file == home
                        && self.symbols.symbols_in(file).any(|symbol| self.symbols.is_test(symbol))))
        });
        let home_terms = words::terms(self.view.path(home));
        files.sort_by_cached_key(|&file| {
            std::cmp::Reverse(
                words::terms(self.view.path(file)).iter().filter(|term| home_terms.contains(term)).count(),
            )
        });
        files.truncate(MAX_FILES);
        files
    }
}

/// The strings of a line that may be URLs. One without a slash in front is as often a view or a file, and so must be
/// the first argument of a method.
fn urls_in(line: &str) -> impl Iterator<Item = &str> {
    let parts = line.split(QUOTES);
    let is_url = |&(before, text): &(&str, &str)| {
        let callee = before.trim_end_matches(['f', '(', ' ']).to_ascii_lowercase();
        text.starts_with(['/', '{', '$', '%', '#'])
            || text.contains("://")
            || METHODS.iter().any(|method| callee.ends_with(method))
    };
    parts
        .clone()
        .zip(parts.skip(1))
        .filter(|(_, text)| text.contains('/'))
        .filter(is_url)
        .map(|(_, text)| text)
}

/// Goes by the nearest line that names a method. A request that names none is a `GET`.
fn has_method(text: &Lines, number: u32, wanted: &str) -> bool {
    let named = |number: u32| {
        let line = text.line(number).to_ascii_lowercase();
        let is_named = |method: &&&str| {
            line.match_indices(**method).any(|(at, _)| {
                let (before, after) = (&line[..at], &line[at + method.len()..]);
                let is_called = !before.ends_with(|last: char| last.is_alphanumeric() || last == '_')
                    && after.trim_start_matches("json").starts_with('(');
                let is_command = before.trim().is_empty() && after.starts_with(' ');
                let is_quoted = before.ends_with(QUOTES) && after.starts_with(QUOTES);
                is_called || is_command || is_quoted || before.ends_with("::") || before.ends_with("method")
            })
        };
        Some(METHODS.iter().filter(is_named).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    // A line that does not close its call goes on below, and one that opens none goes on from above.
    let line = text.line(number);
    let above = (!line.contains('(') || line.trim_start().starts_with('.')).then(|| number.saturating_sub(1));
    let below = (line.matches('(').count() > line.matches(')').count()).then_some(number + 1);
    let found = [Some(number), above, below].into_iter().flatten().find_map(named);
    wanted == "ANY"
        || found
            .map_or(wanted == "GET", |found| found.iter().any(|method| method.eq_ignore_ascii_case(wanted)))
}
