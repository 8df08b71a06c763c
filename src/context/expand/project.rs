//! Selects the project context of the matches: routes, config files, owners, packages, `.ctx.yaml` entries, and
//! recorded test and coverage results.

use std::collections::{BTreeMap, BTreeSet};

use super::Expander;
use crate::context::item::{Item, Prerequisite, Priority};
use crate::context::rank::Level;
use crate::context::records::{DeclaredRecord, ReachingRoute};
use crate::context::retrieve::{FoundFile, bm25, boosts};
use crate::extract::config::{CONFIG_FILE, Entry, EntryKind};
use crate::extract::lines::overlap;
use crate::extract::{Role, words};
use crate::git::path;
use crate::graph::{Handler, Node, Reach, Resolution, Route, RouteRecord, Status, matches_url};
use crate::index::{FileId, SourceId};
use crate::message::error::Result;
use crate::project::{self, PackageRecord};

/// The maximum boost for a doc or config file that mentions the matches, where the best file scores 1.
const NAMING_FILE: f32 = 0.6;
const CONFIG_PERCENT: usize = 5;
/// The fraction of the best file's relevance that a config file needs to be included with the code.
const RELEVANT_CONFIG: f32 = 0.45;
/// A packet gets one route, owner, package and entry of each kind per this many bytes of budget, plus one.
const BYTES_PER_ITEM: usize = 5000;
/// Code that more routes than this reach is general-purpose, so only routes that match the task are relevant.
const FEW_ROUTES: usize = 2;
/// The scripts that say how to check a change.
const CHECKING_SCRIPTS: [&str; 5] = ["test", "lint", "typecheck", "check", "build"];
const MAX_SCRIPTS: usize = 3;

impl<'a> Expander<'a, '_> {
    pub(super) fn add_routes(&mut self) {
        let (graph, urls) = (self.search.graph, self.search.query.urls());
        let shared = |path: &str| self.search.query.positions_in(path).len();
        let of_match = |routes: &'_ [Reach]| {
            let mut routes = routes.to_vec();
            let is_general = routes.len() > FEW_ROUTES;
            routes.retain(|reach| reach.depth == 0 || !is_general || shared(&reach.route.path) > 1);
            routes
        };
        let mut found: Vec<Reach> =
            self.found.around.iter().flat_map(|around| of_match(&around.routes)).collect();
        found.extend(self.search.input.change.iter().flat_map(|change| &change.routes).cloned());
        found.sort_by_cached_key(|reach| (reach.depth, std::cmp::Reverse(shared(&reach.route.path))));
        let is_shown = |route: &&Route| {
            let passages = self
                .search
                .ranking
                .matches
                .iter()
                .take(self.best.len())
                .filter(|ranked| ranked.node.file() == route.file);
            let mut best = passages.map(|ranked| &ranked.best_passage().lines);
            matches!(route.handler, Handler::Inline(_))
                && best.any(|lines| overlap(&route.lines, &(lines.start as u32 + 1..=lines.end as u32)))
        };
        let direct = boosts::named_routes(graph, self.search.query)
            .into_iter()
            .chain(self.best.iter().flat_map(|node| {
                Vec::from_iter(graph.routes.beside(node.file()).iter().filter(is_shown).cloned())
            }))
            .collect::<Vec<_>>();
        found.splice(
            0..0,
            direct.into_iter().map(|route| Reach { route, depth: 0, resolution: Resolution::Exact }),
        );
        let mut routes: Vec<_> =
            found.iter().map(|reach| (ReachingRoute::new(graph, reach), reach.route.node())).collect();
        let is_meant = |route: &RouteRecord| {
            urls.iter().any(|(_, url)| matches_url(&route.path, url)) || shared(&route.path) > 1
        };
        let declared = graph
            .routes
            .only_declared(SourceId::ROOT, self.search.input.endpoints)
            .into_iter()
            .filter(is_meant);
        routes
            .extend(declared.map(|route| (ReachingRoute { route, depth: 0, reach: Status::Inferred }, None)));
        let mut labels = BTreeSet::new();
        routes.retain(|(route, _)| labels.insert((route.route.source.clone(), route.route.label())));
        for (route, handler) in routes.into_iter().take(self.room()) {
            let is_near = route.depth == 0 || self.level == Level::High || self.search.input.change.is_some();
            let worth = if is_near { self.unless_guess(Priority::Useful) } else { Priority::Spare };
            self.offer(Item::Route(route, self.neighbors(handler)), worth, Prerequisite::Nothing);
        }
    }

    /// Finds a config file that mentions the matched code. One that matches the task's text is already ranked like
    /// code.
    pub(super) fn add_config(&mut self) -> Result<()> {
        let (graph, matches) = (self.search.graph, &self.search.ranking.matches);
        if !self.has_room || matches.iter().any(|ranked| graph.role(ranked.node) == Role::Config) {
            return Ok(());
        }
        // That file is reported through its entries.
        let is_plain = |(file, _): &(FileId, f32)| graph.view.path(*file) != CONFIG_FILE;
        if let Some((file, _)) = self.files_beside(Role::Config, RELEVANT_CONFIG).into_iter().find(is_plain)
            && let Some(source) = self.search.sources.get(file)?
        {
            let evidence =
                self.excerpt(file, &source, source.extent(graph, Node::File(file)), CONFIG_PERCENT);
            self.offer(Item::Config(evidence), Priority::Spare, Prerequisite::Nothing);
        }
        Ok(())
    }

    /// The files of a role that are relevant enough, best first, each with its score relative to the best file.
    /// Mentioning the matches or their module counts as much as matching the task.
    pub(super) fn files_beside(&self, role: Role, least: f32) -> Vec<(FileId, f32)> {
        let mut naming: BTreeMap<FileId, usize> = BTreeMap::new();
        for term in self.distinct_names() {
            let postings =
                self.search.graph.view.postings(&term).into_iter().filter(|posting| posting.in_body > 0);
            postings.for_each(|posting| *naming.entry(posting.file).or_default() += 1);
        }
        let best = self.search.retrieved.files[0].signals.relevance();
        let worth = |scored: &FoundFile| {
            let names = naming.get(&scored.file).map_or(0.0, |&names| bm25::saturate(2.0 * names as f32));
            (scored.file, scored.signals.relevance() / best + NAMING_FILE * names)
        };
        let mut files: Vec<_> = self
            .search
            .retrieved
            .of_role(self.search.graph, role)
            .map(|(found, _)| found)
            .filter(|found| self.is_beside_best(found.file))
            .map(worth)
            .filter(|(_, worth)| *worth >= least)
            .collect();
        files.sort_by(|one, other| other.1.total_cmp(&one.1));
        files
    }

    pub(super) fn add_owners(&mut self) -> Result<()> {
        let owners = project::owners_across(self.search.code, &self.subject_paths())?;
        for (rank, owner) in owners.into_iter().take(self.room()).enumerate() {
            let bears = self.search.input.change.is_some() || (rank == 0 && self.level == Level::High);
            self.offer(
                Item::Owner(owner),
                if bears { Priority::Useful } else { Priority::Spare },
                Prerequisite::Nothing,
            );
        }
        Ok(())
    }

    /// A repository's only package is listed only if it has scripts to show.
    pub(super) fn add_packages(&mut self) {
        let files: Vec<FileId> =
            self.subject_paths().iter().filter_map(|path| self.search.graph.view.find(path)).collect();
        for mut package in project::packages_of(self.search.graph.view, &files).into_iter().take(self.room())
        {
            let rank = |name: &str| {
                let is_asked_for = !self.search.query.positions_in(name).is_empty();
                CHECKING_SCRIPTS.iter().position(|known| *known == name).or(is_asked_for.then_some(1))
            };
            package.scripts.retain(|script| rank(&script.name).is_some());
            package.scripts.sort_by_key(|script| rank(&script.name));
            package.scripts.truncate(MAX_SCRIPTS);
            let PackageRecord { dependencies, dependents, scripts, .. } = &package;
            if dependencies.len() + dependents.len() + scripts.len() > 0 {
                let bears = self.search.input.change.is_some() && !dependents.is_empty();
                self.offer(
                    Item::Package(package),
                    if bears { Priority::Useful } else { Priority::Spare },
                    Prerequisite::Nothing,
                );
            }
        }
    }

    /// An entry with paths applies if they match, and one without if its text matches. A command without paths always
    /// applies.
    pub(super) fn add_declared(&mut self) {
        let mut paths = self.subject_paths();
        paths.retain(|path| self.search.graph.view.split(path).0 == SourceId::ROOT);
        let record = |entry: &Entry| {
            let applies_to: Vec<String> =
                paths.iter().filter(|path| entry.paths.covers(path)).map(|&path| path.to_owned()).collect();
            let terms = self.search.query.positions_in(&format!("{} {}", entry.name, entry.text));
            let is_general = entry.paths.written.is_empty()
                && (entry.kind == EntryKind::Command || terms.len() >= self.search.query.terms.len().min(2));
            let text = Some(entry.text.clone()).filter(|text| !text.is_empty());
            let is_prose = matches!(entry.kind, EntryKind::Contract | EntryKind::Memory);
            (is_general || !applies_to.is_empty()).then(|| DeclaredRecord {
                kind: entry.kind.name(),
                name: entry.name.clone(),
                description: text.clone().filter(|_| is_prose),
                run: text.filter(|_| !is_prose),
                paths: entry.paths.written.clone(),
                applies_to,
                file: entry.file,
            })
        };
        let mut records: Vec<DeclaredRecord> =
            self.search.input.declared.iter().copied().filter_map(record).collect();
        records.sort_by_key(|record| record.applies_to.is_empty());
        let mut offered: Vec<(&str, String)> = Vec::new();
        for record in records {
            let of_kind = || offered.iter().filter(|(kind, _)| *kind == record.kind);
            if of_kind().count() < self.room() && of_kind().all(|(_, name)| *name != record.name) {
                offered.push((record.kind, record.name.clone()));
                self.offer(
                    Item::Declared(record),
                    self.unless_guess(Priority::Useful),
                    Prerequisite::Nothing,
                );
            }
        }
    }

    /// Adds the recorded results for the tests, their files and the best matches.
    pub(super) fn add_proof(&mut self) {
        let tests = self.found.offers.iter().filter(|offer| matches!(offer.item, Item::Test(..)));
        let tests: Vec<Node> = tests.flat_map(|offer| offer.item.lists()).collect();
        let of_tests = tests
            .iter()
            .map(|&test| (test, test))
            .chain(tests.iter().map(|&test| (Node::File(test.file()), test)));
        for (node, listed) in of_tests.chain(self.best.clone().into_iter().map(|node| (node, node))) {
            if let Some(observation) = self.search.input.proofs.about(&self.search.graph.id(node)) {
                self.offer(Item::Proof(observation), Priority::Useful, Prerequisite::Listed(listed));
            }
        }
    }

    fn room(&self) -> usize {
        self.bytes / BYTES_PER_ITEM + 1
    }

    /// The files that the work is likely to touch: those of the best matches, and the changed ones.
    pub(super) fn subject_paths(&self) -> Vec<&'a str> {
        let changed = self
            .search
            .input
            .change
            .iter()
            .flat_map(|change| &change.record.files)
            .map(|file| file.path.as_str());
        let mut seen = BTreeSet::new();
        let matched = self.best.iter().map(|&node| self.search.graph.path(node));
        matched.chain(changed).filter(|path| seen.insert(*path)).collect()
    }

    /// The terms for the multi-word names of the matches, their types and their files. Such names cannot be ordinary
    /// prose.
    fn distinct_names(&self) -> BTreeSet<String> {
        let names_of = |node: Node| {
            let enclosing = node.symbol().into_iter().flat_map(|symbol| self.search.graph.enclosing(symbol));
            enclosing
                .map(|symbol| self.search.graph.name(symbol))
                .chain([path::stem_and_extension(self.search.graph.path(node)).0])
        };
        let whole = |name: &str| {
            let mut terms = words::terms(name);
            terms.pop().filter(|_| terms.len() > 1 && !name.contains([' ', '-', '.']))
        };
        self.best.iter().flat_map(|&node| names_of(node)).filter_map(whole).collect()
    }
}
