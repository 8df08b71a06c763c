//! Adds what the matches stand in: routes, config, owners, packages, what `.ctx.yaml` declares, and recorded proof.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Evidence;
use super::assemble::Assembly;
use super::retrieve::bm25;
use crate::error::Result;
use crate::extract::config::{CONFIG_FILE, Entry, EntryKind};
use crate::extract::lines::overlap;
use crate::extract::{Role, words};
use crate::git::path;
use crate::graph::{Basis, Graph, Handler, Node, Reach, Route, RouteRecord, Status, matches_url};
use crate::index::FileId;
use crate::project::{self, PackageRecord};

/// The most that a doc or a config file gains by naming the matches, where the best file has 1.
const NAMING_FILE: f32 = 0.6;
const CONFIG_PERCENT: usize = 5;
/// The share of the best file's relevance that earns a config file a place beside the code.
const RELEVANT_CONFIG: f32 = 0.45;
/// There is one route, owner, package and entry of each kind for so many bytes of the budget, and one more.
const BYTES_PER_ITEM: usize = 5000;
/// Code that more routes reach than this is general, and only routes with the task's words say anything about it.
const FEW_ROUTES: usize = 2;
/// The scripts that say how to check a change.
const CHECKING_SCRIPTS: [&str; 5] = ["test", "lint", "typecheck", "check", "build"];
const MAX_SCRIPTS: usize = 3;

#[derive(Clone, Serialize)]
pub struct ReachingRoute {
    #[serde(flatten)]
    pub route: RouteRecord,
    /// How many calls lie between its handler and the code. 0 if that is the handler, or the route was found by its path.
    pub depth: u32,
    /// That of the weakest call on the way.
    pub reach: Status,
}

/// A contract, a command or a probe.
#[derive(Clone, Serialize)]
pub struct DeclaredRecord {
    pub kind: &'static str,
    pub name: String,
    pub description: Option<String>,
    /// It is only ever reported.
    pub run: Option<String>,
    pub paths: Vec<String>,
    /// The files of the answer that `paths` cover.
    pub applies_to: Vec<String>,
}

impl ReachingRoute {
    pub fn new(graph: &Graph<'_>, reach: &Reach) -> Self {
        Self { route: graph.route_record(&reach.route), depth: reach.depth, reach: reach.basis.into() }
    }
}

impl Assembly<'_, '_> {
    pub(super) fn add_routes(&mut self) {
        let (graph, urls) = (self.graph, self.query.urls());
        let shared = |path: &str| {
            words::terms(path)
                .iter()
                .filter_map(|term| self.query.position(term))
                .collect::<BTreeSet<_>>()
                .len()
        };
        let of_match = |routes: &'_ [Reach]| {
            let mut routes = routes.to_vec();
            let is_general = routes.len() > FEW_ROUTES;
            routes.retain(|reach| reach.depth == 0 || !is_general || shared(&reach.route.path) > 1);
            routes
        };
        let mut found: Vec<Reach> = self.around.iter().flat_map(|around| of_match(&around.routes)).collect();
        found.extend(self.brief.change.iter().flat_map(|change| &change.routes).cloned());
        found.sort_by_cached_key(|reach| (reach.depth, std::cmp::Reverse(shared(&reach.route.path))));
        let is_shown = |route: &&Route| {
            let shows = |shown: &Evidence| {
                shown.path == graph.view.path(route.file)
                    && overlap(&route.lines, &(shown.start_line..=shown.end_line))
            };
            matches!(route.handler, Handler::Inline(_)) && self.packet.evidence.iter().any(shows)
        };
        let direct = super::retrieve::pointers::named_routes(graph, self.query)
            .into_iter()
            .chain(graph.routes().iter().filter(is_shown).cloned().collect::<Vec<_>>());
        found.splice(0..0, direct.map(|route| Reach { route, depth: 0, basis: Basis::Exact }));
        let mut routes: Vec<_> =
            found.iter().map(|reach| (ReachingRoute::new(graph, reach), reach.route.node())).collect();
        let is_meant = |route: &RouteRecord| {
            urls.iter().any(|(_, url)| matches_url(&route.path, url)) || shared(&route.path) > 1
        };
        let declared = graph.only_declared(&self.brief.config.endpoints).into_iter().filter(is_meant);
        routes
            .extend(declared.map(|route| (ReachingRoute { route, depth: 0, reach: Status::Inferred }, None)));
        for (route, handler) in routes {
            let is_new = self.packet.routes.iter().all(|known| known.route.label() != route.route.label());
            if is_new && self.packet.routes.len() < self.room() {
                self.attempt(100, |packet| {
                    packet.routes.push(route);
                    handler.into_iter().for_each(|handler| packet.add_neighbor(graph, handler));
                });
            }
        }
    }

    pub(super) fn add_config(&mut self) -> Result<()> {
        let is_shown = self.excerpts.iter().any(|excerpt| self.graph.role(excerpt.node) == Role::Config);
        // These are reported by what they say.
        let is_plain = |(file, _): &(FileId, f32)| self.graph.view.path(*file) != CONFIG_FILE;
        if let Some((file, _)) =
            self.files_beside(Role::Config, RELEVANT_CONFIG).into_iter().find(is_plain).filter(|_| !is_shown)
        {
            self.add_passage(file, CONFIG_PERCENT, 100)?;
        }
        Ok(())
    }

    /// The files of a role that deserve a place, best first, each with its worth beside that of the best file. Naming
    /// the matches or their module counts as much as having the task's words.
    pub(super) fn files_beside(&self, role: Role, least: f32) -> Vec<(FileId, f32)> {
        let mut naming: BTreeMap<FileId, usize> = BTreeMap::new();
        for term in self.distinct_names() {
            let postings = self.graph.view.postings(&term).into_iter().filter(|posting| posting.in_body > 0);
            postings.for_each(|posting| *naming.entry(posting.file).or_default() += 1);
        }
        let best = self.ranking.files[0].signals.relevance();
        let worth = |scored: &super::retrieve::FoundFile| {
            let names = naming.get(&scored.file).map_or(0.0, |&names| bm25::saturate(2.0 * names as f32));
            (scored.file, scored.signals.relevance() / best + NAMING_FILE * names)
        };
        let mut files: Vec<_> = self
            .ranking
            .of_role(self.graph, role)
            .map(|(found, _)| found)
            .map(worth)
            .filter(|(_, worth)| *worth >= least)
            .collect();
        files.sort_by(|one, other| other.1.total_cmp(&one.1));
        files
    }

    pub(super) fn add_owners(&mut self) -> Result<()> {
        let owners = project::owners_of(&self.knowledge.code.reader, self.graph.view, &self.subject_paths())?;
        for owner in owners.into_iter().take(self.room()) {
            self.attempt(100, |packet| packet.owners.push(owner));
        }
        Ok(())
    }

    /// A repository's only package is worth a line only for its scripts.
    pub(super) fn add_packages(&mut self) {
        let files: Vec<FileId> =
            self.subject_paths().iter().filter_map(|path| self.graph.view.find(path)).collect();
        for mut package in project::packages_of(self.graph.view, &files).into_iter().take(self.room()) {
            let rank = |name: &str| {
                let is_asked_for = words::terms(name).iter().any(|term| self.query.position(term).is_some());
                CHECKING_SCRIPTS.iter().position(|known| *known == name).or(is_asked_for.then_some(1))
            };
            package.scripts.retain(|script| rank(&script.name).is_some());
            package.scripts.sort_by_key(|script| rank(&script.name));
            package.scripts.truncate(MAX_SCRIPTS);
            let PackageRecord { dependencies, dependents, scripts, .. } = &package;
            if dependencies.len() + dependents.len() + scripts.len() > 0 {
                self.attempt(100, |packet| packet.packages.push(package));
            }
        }
    }

    /// An entry with paths applies by those, one without by its words, and a command without paths always.
    pub(super) fn add_declared(&mut self) {
        let paths = self.subject_paths();
        let record = |entry: &Entry| {
            let applies_to: Vec<String> =
                paths.iter().filter(|path| entry.paths.covers(path)).map(|&path| path.to_owned()).collect();
            let terms: BTreeSet<_> = words::terms(&format!("{} {}", entry.name, entry.text))
                .iter()
                .filter_map(|term| self.query.position(term))
                .collect();
            let is_general = entry.paths.written.is_empty()
                && (entry.kind == EntryKind::Command || terms.len() >= self.query.terms.len().min(2));
            let (text, is_contract) =
                (Some(entry.text.clone()).filter(|text| !text.is_empty()), entry.kind == EntryKind::Contract);
            (is_general || !applies_to.is_empty()).then(|| DeclaredRecord {
                kind: entry.kind.name(),
                name: entry.name.clone(),
                description: text.clone().filter(|_| is_contract),
                run: text.filter(|_| !is_contract),
                paths: entry.paths.written.clone(),
                applies_to,
            })
        };
        let mut records: Vec<DeclaredRecord> = self.brief.config.entries.iter().filter_map(record).collect();
        records.sort_by_key(|record| record.applies_to.is_empty());
        for record in records {
            let of_kind: Vec<_> =
                self.packet.declared.iter().filter(|known| known.kind == record.kind).collect();
            if of_kind.len() < self.room() && of_kind.iter().all(|known| known.name != record.name) {
                self.attempt(100, |packet| packet.declared.push(record));
            }
        }
    }

    /// About the tests and the matches so far.
    pub(super) fn add_proof(&mut self) {
        let nodes: Vec<Node> = self
            .tests
            .iter()
            .copied()
            .chain(self.tests.iter().map(|test| Node::File(test.file())))
            .chain(self.matched.iter().map(|candidate| candidate.node))
            .collect();
        for id in nodes.into_iter().map(|node| self.graph.id(node)) {
            let is_new = self.packet.proof.iter().all(|known| known.symbol != id);
            if let Some(observation) = self.brief.proofs.about(&id).filter(|_| is_new) {
                self.attempt(100, |packet| packet.proof.push(observation));
            }
        }
    }

    fn room(&self) -> usize {
        self.budget.bytes / BYTES_PER_ITEM + 1
    }

    /// The files that the work is likely to touch: those of the best matches, and the changed ones.
    fn subject_paths(&self) -> Vec<&str> {
        let changed =
            self.brief.change.iter().flat_map(|change| &change.record.files).map(|file| file.path.as_str());
        let mut seen = BTreeSet::new();
        let is_brief =
            |node: Node| self.packet.symbols.iter().any(|listed| listed.node == node && !listed.in_full);
        let matched = self
            .matched
            .iter()
            .enumerate()
            .filter(|(rank, candidate)| *rank == 0 || !is_brief(candidate.node));
        let matched = matched.map(|(_, candidate)| self.graph.path(candidate.node));
        matched.chain(changed).filter(|path| seen.insert(*path)).collect()
    }

    /// The terms of those names of the matches, their types and their files that are several words, and so no prose.
    fn distinct_names(&self) -> BTreeSet<String> {
        let names_of = |node: Node| {
            let enclosing = node.symbol().into_iter().flat_map(|symbol| self.graph.enclosing(symbol));
            enclosing
                .map(|symbol| self.graph.name(symbol))
                .chain([path::stem_and_extension(self.graph.path(node)).0])
        };
        let whole = |name: &str| {
            let mut terms = words::terms(name);
            terms.pop().filter(|_| terms.len() > 1 && !name.contains([' ', '-', '.']))
        };
        self.matched.iter().flat_map(|candidate| names_of(candidate.node)).filter_map(whole).collect()
    }
}
