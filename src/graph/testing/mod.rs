//! Ranks the tests of a node: those that call it, those that reach it, and those named after it.

mod call_paths;
mod requests;

use super::dispatch::Dispatch;
use super::edge::Resolution;
use super::relations::{Incoming, Relations};
use super::resolver::Resolver;
use super::routes::Routes;
use super::search_limits::SearchLimits;
use super::symbols::{Node, Symbol, SymbolId, Symbols};
use crate::extract::lines::Lines;
use crate::index::{FileId, View, serialize_by_source};
use call_paths::{CallPath, Link};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use crate::extract::facts::{DefinitionFlags, Kind};
use crate::extract::{Role, words};
use crate::index::Key;
use crate::message::quote;

/// While it has fewer tests than this, the search goes on to [`SearchLimits::farthest`].
const FEW: usize = 5;

pub struct Tests<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    dispatch: Rc<Dispatch<'v>>,
    relations: Rc<Relations<'v>>,
    routes: Rc<Routes<'v>>,
    /// Several routes are often requested in one file.
    test_texts: RefCell<FxHashMap<FileId, Option<Rc<Lines>>>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(remote = "Self")]
pub struct TestRecord {
    pub id: SymbolId,
    pub source: String,
    pub path: String,
    pub line: u32,
    /// One line of Markdown.
    pub reason: String,
}

serialize_by_source!(TestRecord { source: id, path; });

#[derive(Clone)]
pub struct RelatedTest {
    /// A test; or a class, suite or file of tests, if the use is in code that they share.
    pub node: Node,
    pub reason: String,
    /// The weakest step on its way to the code. `None` if only its name or its words speak for it.
    pub resolution: Option<Resolution>,
}

impl RelatedTest {
    pub fn reaches(&self) -> bool {
        self.resolution.is_some_and(|resolution| resolution < Resolution::CommonName)
    }
}

impl<'v> Tests<'v> {
    pub(super) fn new(relations: Rc<Relations<'v>>) -> Self {
        Self {
            view: relations.symbols.view,
            symbols: relations.symbols.clone(),
            resolver: relations.resolver.clone(),
            dispatch: relations.dispatch.clone(),
            routes: relations.routes.clone(),
            relations,
            test_texts: RefCell::default(),
        }
    }

    pub fn record(&self, test: &RelatedTest) -> TestRecord {
        TestRecord {
            id: self.symbols.id(test.node),
            source: self.symbols.source(test.node.file()),
            path: self.symbols.path(test.node).to_owned(),
            line: test.node.symbol().map_or(1, |symbol| self.symbols.definition(symbol).start_line.get()),
            reason: test.reason.clone(),
        }
    }

    /// The tests that call `start`, then those with the shortest and most certain paths to it, then those named for it.
    pub fn of(&self, start: Node, direct: &Incoming<'v>, limits: &SearchLimits) -> Vec<RelatedTest> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::from([start]));
        let mut level = self.first_paths(start, direct, limits, &mut seen);
        for depth in 1.. {
            found.extend(
                level.iter().filter_map(|call_path| Some((self.around(call_path.node)?, call_path.clone()))),
            );
            let sure =
                found.iter().filter(|(_, call_path)| call_path.resolution < Resolution::CommonName).count();
            let limit = if sure < FEW { limits.farthest.max(limits.depth) } else { limits.depth };
            if depth >= limit || sure >= limits.enough || level.is_empty() {
                break;
            }
            level = self.next_paths(&level, limits, &mut seen);
        }
        let own_terms = self.telling_terms(start);
        found.sort_by_cached_key(|(test, call_path)| {
            // Among equally near tests, one that is named after the symbol is most likely about it.
            let terms = self.telling_terms(*test);
            let shared = own_terms.iter().filter(|term| terms.contains(term)).count() as i32;
            let is_single = test.symbol().is_some_and(|symbol| self.symbols.is_test(symbol));
            let is_weak = call_path.resolution >= Resolution::CommonName;
            let direct = (call_path.depth == 1 && call_path.link != Link::Implicit)
                .then_some(Reverse(call_path.resolution));
            (is_weak, Reverse(direct), call_path.cost as i32 + 2 * i32::from(!is_single) - 2 * shared)
        });
        let describe = |(node, call_path): (Node, CallPath)| RelatedTest {
            node,
            reason: self.test_reason(start, &call_path),
            resolution: Some(call_path.resolution),
        };
        let mut tests: Vec<_> = found.into_iter().map(describe).collect();
        tests.extend(start.symbol().into_iter().flat_map(|symbol| self.tests_named_after(symbol)));
        let mut listed = BTreeSet::new();
        tests.retain(|test| listed.insert(test.node));
        tests
    }

    /// The test that a node is or is part of. Shared code such as `setUp` gives its class, suite or file.
    pub fn around(&self, node: Node) -> Option<Node> {
        if self.symbols.role(node) != Role::Test {
            return None;
        }
        let Some(symbol) = node.symbol() else {
            return self
                .symbols
                .symbols_in(node.file())
                .any(|symbol| self.symbols.is_test(symbol))
                .then_some(node);
        };
        let holds_tests = |&outer: &Symbol| match self.symbols.kind(outer) {
            Kind::Suite => true,
            Kind::Class => self.symbols.members(outer).any(|member| self.symbols.is_test(member)),
            _ => false,
        };
        let test = self.symbols.enclosing(symbol).find(|&outer| self.symbols.is_test(outer));
        test.or_else(|| self.symbols.enclosing(symbol).find(holds_tests)).map(Node::Symbol)
    }

    /// The words of its name and of its file's.
    fn telling_terms(&self, node: Node) -> Vec<String> {
        let name = node.symbol().map(|symbol| self.symbols.qualified_name(symbol)).unwrap_or_default();
        words::terms(&format!("{} {name}", crate::git::path::stem_and_extension(self.symbols.path(node)).0))
    }

    fn test_reason(&self, start: Node, call_path: &CallPath) -> String {
        let name = |node: Node| {
            quote::code(&node.symbol().map_or_else(
                || self.symbols.path(node).to_owned(),
                |symbol| self.symbols.member_name(symbol),
            ))
        };
        let is_fixture = call_path
            .toward
            .symbol()
            .is_some_and(|used| self.symbols.definition(used).traits.has(DefinitionFlags::FIXTURE));
        let base = start
            .symbol()
            .filter(|_| call_path.toward == start && call_path.resolution == Resolution::Possible);
        if let Some(&(base, _)) =
            base.map(|method| self.dispatch.overridden(method)).unwrap_or_default().first()
        {
            return format!(
                "may call {}, which overrides {} (inferred)",
                name(start),
                name(Node::Symbol(base))
            );
        }
        let verb = match call_path.link {
            Link::Implicit if is_fixture => "runs with the fixture",
            _ if is_fixture => "uses the fixture",
            Link::Call => "calls",
            Link::Use | Link::Implicit => "uses",
        };
        let onward = match (call_path.depth, call_path.entry) {
            (1, _) => String::new(),
            (2, Some(_)) => format!(", whose {} is called implicitly", name(start)),
            (2, None) => format!(", which uses {}", name(start)),
            (depth, Some(entry)) if entry != start => {
                format!(", which reaches {} through {} in {} steps", name(start), name(entry), depth - 1)
            }
            (depth, _) => format!(", which reaches {} in {} steps", name(start), depth - 1),
        };
        let doubt = if call_path.resolution == Resolution::Exact { "" } else { " (inferred)" };
        format!("{verb} {}{onward}{doubt}", name(call_path.toward))
    }

    fn tests_named_after(&self, symbol: Symbol) -> Vec<RelatedTest> {
        let name = self.symbols.name(symbol).trim_matches('_');
        let mut parts = Vec::new();
        words::each_part(name, |part| parts.push(part.to_lowercase()));
        let capitalized = |part: &String| {
            part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)).collect::<String>()
        };
        let pascal: String = parts.iter().map(capitalized).collect();
        let names = [
            format!("test_{}", parts.join("_")),
            format!("Test{pascal}"),
            format!("{pascal}Test"),
            format!("{pascal}Tests"),
            format!("{pascal}TestCase"),
            name.to_owned(),
        ];
        // A method's name alone, such as `save`, says too little: the test's id must name the type too.
        let owner_terms = self
            .symbols
            .facts(symbol.file)
            .container_name(self.symbols.definition(symbol))
            .map(words::terms)
            .unwrap_or_default();
        let names_owner = |test: Symbol| {
            let terms =
                words::terms(&format!("{} {}", self.view.path(test.file), self.symbols.qualified_name(test)));
            owner_terms.iter().all(|term| terms.contains(term))
                || owner_terms.last().is_some_and(|whole| terms.contains(whole))
        };
        let files = |name| {
            self.view
                .files_in_same_source(symbol.file, Key::Defined, name)
                .into_iter()
                .filter(|&file| self.symbols.same_language_family(file, symbol.file))
        };
        let namesakes =
            names.iter().flat_map(|name| files(name).flat_map(|file| self.symbols.symbols_named(file, name)));
        namesakes
            .filter(|&test| {
                test != symbol
                    && self.around(Node::Symbol(test)) == Some(Node::Symbol(test))
                    && names_owner(test)
            })
            .map(|test| RelatedTest {
                node: Node::Symbol(test),
                reason: format!("is named after {}", quote::code(self.symbols.name(symbol))),
                resolution: None,
            })
            .collect()
    }
}
