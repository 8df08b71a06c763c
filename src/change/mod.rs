//! Compares two commits of one source: the changed files and symbols, the code that they affect, and dangling uses.

mod dangling;
mod files;
mod hunks;
mod symbols;
mod tests;
mod text;

use std::collections::{BTreeMap, BTreeSet};

pub use files::ChangedFile;
pub use hunks::{Hunk, hunks};
use serde::Serialize;
use strum::IntoStaticStr;
pub use symbols::ChangedSymbol;

use crate::code::Code;
use crate::extract::{Role, facts};
use crate::git::SourceCommit;
use crate::graph::{
    Graph, Incoming, Node, Reach, RelatedTest, RelationRecord, Resolution, SearchLimits, SymbolId,
};
use crate::knowledge::format::Anchor;
use crate::knowledge::pages::SectionKey;
use crate::knowledge::{AllowedClaim, Knowledge};
use crate::message::error::Result;
use crate::message::warning::{self, Warning};
use crate::system::interleave::interleave;

/// The maximum number of changed symbols whose callers, routes and tests are looked up.
const MAX_FOLLOWED_SYMBOLS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Added,
    Modified,
    Renamed,
    Deleted,
}

#[derive(Clone, Serialize)]
pub struct ChangeRecord {
    /// The merge base.
    pub base: String,
    /// In the order of their symbols, then those without a changed symbol, and untracked ones last.
    pub files: Vec<ChangedFile>,
    /// Symbols in non-test code come first.
    pub symbols: Vec<ChangedSymbol>,
    /// Remaining uses of deleted or renamed symbols.
    pub dangling: Vec<RelationRecord>,
    /// Changed functions that no test is known to reach.
    pub untested: Vec<SymbolId>,
}

pub struct Change<'v> {
    pub record: ChangeRecord,
    /// For the changed symbols that still exist and are not tests.
    pub effects: Vec<Effect<'v>>,
    /// Nearest first.
    pub routes: Vec<Reach>,
    pub tests: Vec<RelatedTest>,
    /// The claims that the change makes doubtful, and then those that it makes stale.
    pub touched_claims: Vec<AllowedClaim>,
    pub touched_sections: Vec<SectionKey>,
    pub warning: Option<Warning>,
    /// For a modified symbol or file, its first line that was not there before.
    pub first_lines: BTreeMap<Node, u32>,
}

/// Limits on how much of a change is analysed.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    /// For the routes and tests of each symbol.
    pub limits: &'a SearchLimits,
    /// The maximum number of symbols to follow, and of files to search for the uses of each.
    pub symbols: usize,
    pub users: usize,
    /// `None` for all files.
    pub only: Option<&'a [String]>,
}

pub struct Effect<'v> {
    pub node: Node,
    pub incoming: Incoming<'v>,
    pub is_tested: bool,
}

impl Extent<'_> {
    /// For results that only show a sample of the routes and tests.
    pub const USUAL: Self = Self {
        limits: &SearchLimits { depth: 3, farthest: 0, followed: 12, files: 64, enough: 5 },
        ..Self::THOROUGH
    };
    pub const THOROUGH: Self = Self {
        limits: &SearchLimits::THOROUGH,
        symbols: MAX_FOLLOWED_SYMBOLS,
        users: usize::MAX,
        only: None,
    };
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl ChangeRecord {
    pub fn longest_list(&self) -> usize {
        [self.files.len(), self.symbols.len(), self.dangling.len(), self.untested.len()]
            .into_iter()
            .max()
            .unwrap_or(0)
    }
}

impl<'v> Change<'v> {
    /// `was_run` says whether a recorded report shows that tests ran a symbol.
    pub fn since(
        base: &'v Code<'v>,
        code: &'v Code<'v>,
        knowledge: &Knowledge<'v>,
        extent @ Extent { limits, only, .. }: Extent<'_>,
        was_run: impl Fn(&SymbolId) -> bool,
    ) -> Result<Self> {
        let _step = tracing::info_span!("compare with the base", base = %base.reader.commit()).entered();
        let before = knowledge.against(base);
        let graph = code.graph()?;
        let reader = &code.reader;
        let mut files = files::changed(base, code)?;
        let is_wanted = |path: &String| only.is_none_or(|paths| paths.contains(path));
        files.retain(|file| file.old_path.iter().chain([&file.path]).any(is_wanted));
        let mut symbols = symbols::changed(base, code, &files)?;
        symbols.sort_by_key(|changed| reader.snapshot.is_untracked(&changed.symbol.path));
        let nodes: Vec<Node> = symbols.iter().filter_map(|changed| changed.node).collect();
        let (of_tests, of_code): (Vec<Node>, Vec<Node>) =
            nodes.iter().partition(|&&node| graph.role(node) == Role::Test);

        let (mut effects, mut routes) = (Vec::new(), text::rewritten_routes(base, code, &files)?);
        let mut tests_of_each = vec![Vec::new()];
        graph.tests.add_requests(reader, &routes, &mut tests_of_each[0])?;
        for &node in of_code.iter().take(extent.symbols) {
            let incoming = graph.relations.incoming_nearest(node, extent.users);
            let (reaching, tests) = graph.tests.with_routes(reader, node, &incoming, limits)?;
            // A fixture or a helper is not a test itself, and only runs as part of one.
            let is_set_up = incoming.edges.iter().any(|edge| {
                edge.is_use()
                    && edge.resolution < Resolution::CommonName
                    && graph.role(edge.subject) == Role::Test
            });
            let is_tested = is_set_up || tests.iter().any(|test| test.reaches()) || was_run(&graph.id(node));
            effects.push(Effect { node, incoming, is_tested });
            routes.extend(reaching);
            tests_of_each.push(tests);
        }
        routes.sort_by_key(|reach| (reach.depth, reach.resolution));
        let mut seen = BTreeSet::new();
        routes
            .retain(|reach| seen.insert((reach.route.label(), reach.route.file, *reach.route.lines.start())));

        let dangling = dangling::uses(base.graph()?, graph, &files, &symbols);
        tests_of_each.extend(tests::further((base, code), &files, &symbols, &dangling, extent)?);
        let changed_tests = of_tests.iter().filter_map(|&node| graph.tests.around(node));
        let mut tests = interleave(tests_of_each);
        tests.extend(changed_tests.map(|node| RelatedTest {
            node,
            reason: "is part of the change".to_owned(),
            resolution: None,
        }));
        let mut seen = BTreeSet::new();
        tests.retain(|test| seen.insert(test.node));
        // Of the tests that reach the code, those that changed with it are the most relevant.
        tests.sort_by_key(|test| !of_tests.contains(&test.node));

        let untested =
            effects.iter().filter(|effect| !effect.is_tested && needs_test(graph, effect.node, &effects));
        let untested = untested.map(|effect| graph.id(effect.node)).collect();
        let paths: Vec<&str> = files
            .iter()
            .flat_map(|file| file.old_path.iter().chain([&file.path]))
            .map(String::as_str)
            .collect();
        // A claim that was made on the branch, before a later edit, never held at the base.
        let came_since =
            |anchor: &Anchor| {
                let is_before = |own: SourceCommit, tip: SourceCommit| {
                    base.reader.snapshot.repository.is_ancestor(own.id(), tip.id())
                };
                base.reader.snapshot.repository.find_commit(&anchor.commit).is_some_and(|own| {
                    is_before(own, reader.commit()) && !is_before(own, base.reader.commit())
                })
            };
        let (claims, sections) = knowledge.findings_of_change(&before, &paths, came_since)?;
        let admitted = claims.each_once().filter_map(|state| knowledge.allow_claim(state).transpose());
        let touched_claims = admitted.collect::<Result<_>>()?;
        let entries = sections.each_once().map(|section| &section.entry);
        let touched_sections =
            entries.map(|entry| SectionKey { page: entry.page.clone(), id: entry.section.clone() }).collect();
        let warning = (of_code.len() > effects.len()).then(|| {
            warning::Code::Truncated.with_message(format!(
                "Callers, routes and tests cover only the first {} of {} changed symbols.",
                effects.len(),
                of_code.len()
            ))
        });
        let unread = base.reader.snapshot.submodules.missing.iter().map(|missing| missing.path.as_str());
        let unread =
            Vec::from_iter(unread.filter(|path| {
                paths.contains(path) && reader.snapshot.submodules.missing_at(path).is_none()
            }));
        let warning = Warning::submodules_not_compared(&unread).or(warning);
        let places: BTreeMap<&str, usize> = symbols
            .iter()
            .enumerate()
            .rev()
            .map(|(place, changed)| (changed.symbol.path.as_str(), place))
            .collect();
        files.sort_by_key(|file| {
            (
                reader.snapshot.is_untracked(&file.path),
                places.get(file.path.as_str()).copied().unwrap_or(usize::MAX),
            )
        });
        let first_lines = text::first_lines(base, code, &files, &effects)?;
        let record =
            ChangeRecord { base: base.reader.commit().to_string(), files, symbols, dangling, untested };
        Ok(Self { record, effects, routes, tests, touched_claims, touched_sections, warning, first_lines })
    }
}

/// True for a non-test function that has a body and is called by name. A nested function counts as reached if its
/// parent is.
fn needs_test(graph: &Graph<'_>, node: Node, effects: &[Effect<'_>]) -> bool {
    let Some(symbol) = node.symbol().filter(|_| graph.role(node) == Role::Source) else { return false };
    let is_inner = graph.enclosing(symbol).skip(1).any(|outer| {
        graph.kind(outer).is_function() && effects.iter().any(|effect| effect.node == Node::Symbol(outer))
    });
    let (definition, name) = (graph.definition(symbol), graph.name(symbol));
    let is_declared = graph.enclosing(symbol).nth(1).is_some_and(|outer| match graph.kind(outer) {
        facts::Kind::Trait => definition.start_line == definition.end_line,
        kind => matches!(kind, facts::Kind::Interface | facts::Kind::Type),
    });
    let is_implicit = name.starts_with("__") && name.ends_with("__") && !graph.is_constructor(symbol);
    graph.kind(symbol).is_function() && !is_inner && !is_declared && !is_implicit
}
