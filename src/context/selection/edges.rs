//! Builds the edges of a packet's graph. Edges to a node that is not selected are dropped later.

use super::nodes::page_id;
use super::{Edge, Subject, id_of};
use crate::context::Match;
use crate::git::PathFilter;
use crate::graph::{Node, Predicate, Resolution, Status};
use crate::knowledge::AnchorRecord;

struct Edges(Vec<Edge>);

impl Edges {
    fn add(
        &mut self,
        from: impl ToString,
        kind: &'static str,
        to: impl ToString,
        status: Status,
        detail: Option<&str>,
    ) {
        self.0.push(Edge {
            from: from.to_string(),
            to: to.to_string(),
            kind,
            status,
            detail: detail.map(str::to_owned),
        });
    }
}

pub fn all(subject: &Subject<'_, '_>) -> Vec<Edge> {
    let mut edges = Edges(Vec::new());
    of_code(subject, &mut edges);
    of_brief(subject, &mut edges);
    of_words(subject, &mut edges);
    of_paths(subject, &mut edges);
    edges.0
}

fn of_code(subject: &Subject<'_, '_>, edges: &mut Edges) {
    let (graph, packet) = (subject.search.graph, subject.packet);
    for route in packet.routes.iter().map(|reaching| &reaching.route) {
        route.handler.iter().for_each(|handler| {
            edges.add(handler, "serves", id_of("route", &route.label()), Status::Exact, None)
        });
    }
    for around in subject.around {
        let id = graph.id(around.node);
        for reach in &around.routes {
            let route = id_of("route", &reach.route.label());
            match reach.depth {
                0 => edges.add(&id, "serves", route, Status::Exact, None),
                _ => edges.add(route, "depends-on", &id, reach.resolution.into(), Some("reaches")),
            }
        }
        for test in around.tests.iter().filter(|test| packet.test_nodes().any(|node| node == test.node)) {
            edges.add(
                graph.id(test.node),
                "tests",
                &id,
                test.resolution.map_or(Status::Inferred, Status::from),
                Some(&test.reason),
            );
        }
        let is_listed = |node: &Node| packet.symbols.iter().any(|listed| listed.node == *node);
        for edge in around
            .uses
            .iter()
            .filter(|edge| edge.resolution <= Resolution::Name && edge.predicate != Predicate::Imports)
        {
            let target = edge.target().filter(is_listed).map(|target| graph.id(target));
            target.iter().for_each(|target| {
                edges.add(&id, "depends-on", target, edge.resolution.into(), Some(edge.predicate.name()))
            });
        }
    }
    for relation in &packet.relations {
        edges.add(
            &relation.subject,
            "depends-on",
            &relation.object,
            relation.status,
            Some(relation.predicate.name()),
        );
    }
    for seen in &packet.proof {
        edges.add(
            &seen.symbol,
            "observed-by",
            id_of("proof", &seen.report),
            Status::Exact,
            Some(&seen.result),
        );
    }
}

fn of_brief(subject: &Subject<'_, '_>, edges: &mut Edges) {
    for criterion in &subject.packet.requirements {
        let id = id_of("requirement", &criterion.id);
        criterion
            .code
            .iter()
            .for_each(|code| edges.add(code, "satisfies", &id, Status::Inferred, Some("candidate")));
        criterion
            .tests
            .iter()
            .for_each(|test| edges.add(test, "tests", &id, Status::Inferred, Some("candidate")));
    }
    for changed in subject.packet.change.iter().flat_map(|change| &change.symbols) {
        edges.add(
            id_of("change", &changed.symbol.path),
            "changes",
            &changed.symbol.id,
            Status::Exact,
            Some(changed.change.name()),
        );
    }
    for file in subject.packet.shown_changes() {
        edges.add(
            id_of("change", &file.path),
            "changes",
            &file.path,
            Status::Exact,
            Some(file.change.name()),
        );
    }
}

/// Edges from docs, pages and claims to the code that they mention or cite.
fn of_words(subject: &Subject<'_, '_>, edges: &mut Edges) {
    let (packet, placed) = (subject.packet, placed(subject));
    let mut documents = |from: &str, target: &str, status| {
        let in_file = placed.iter().filter(|(_, path)| *path == target).map(|(id, _)| id.as_str());
        in_file.chain([target]).for_each(|id| edges.add(from, "documents", id, status, None));
    };
    let target = |citation: &AnchorRecord| {
        let place = citation.current.as_ref()?;
        subject.search.code.prefixed_path(&citation.source, place.symbol.as_ref().unwrap_or(&place.path))
    };
    for doc in &packet.docs {
        doc.mentions.iter().for_each(|id| documents(&doc.id, id.as_str(), Status::Inferred));
    }
    for section in &packet.notes.sections {
        section
            .references
            .iter()
            .filter_map(target)
            .for_each(|target| documents(&page_id(section), &target, Status::Exact));
    }
    for claim in packet.notes.code_knowledge.iter().chain(&packet.notes.claims_to_recheck) {
        let id = id_of("claim", claim.id.as_str());
        claim.anchors.iter().filter_map(target).for_each(|target| documents(&id, &target, Status::Exact));
        for filter in Some(&claim.paths)
            .filter(|paths| !paths.is_empty())
            .and_then(|paths| PathFilter::new(paths).ok())
            .iter()
        {
            placed
                .iter()
                .filter(|(_, path)| filter.accepts(path))
                .for_each(|(target, _)| documents(&id, target, Status::Exact));
        }
    }
    for doc in &packet.docs {
        let later = doc.superseded_by.as_ref().and_then(|path| packet.doc_at(path));
        later.iter().for_each(|later| edges.add(&later.id, "supersedes", &doc.id, Status::Exact, None));
    }
}

/// Edges from the items that apply by path: owners, packages, rules, and the entries of `.ctx.yaml`.
fn of_paths(subject: &Subject<'_, '_>, edges: &mut Edges) {
    let packet = subject.packet;
    let changes = packet.shown_changes().iter().map(|file| (id_of("change", &file.path), file.path.as_str()));
    for (id, path) in placed(subject).into_iter().chain(changes) {
        let is_among = |paths: &[String]| paths.iter().any(|known| known == path);
        for owner in packet.owners.iter().filter(|owner| is_among(&owner.paths)) {
            edges.add(id_of("owner", &owner.owner), "owns", &id, Status::Exact, None);
        }
        for declared in packet.declared.iter().filter(|declared| is_among(&declared.applies_to)) {
            edges.add(id_of(declared.kind, &declared.name), "applies-to", &id, Status::Exact, None);
        }
        for rule in packet.rules.iter().filter(|rule| is_among(&rule.applies_to)) {
            edges.add(id_of("rule", &rule.path), "applies-to", &id, Status::Exact, None);
        }
        let nearest = packet
            .packages
            .iter()
            .filter(|package| package.holds(path))
            .max_by_key(|package| package.manifest.len());
        nearest.iter().for_each(|package| {
            edges.add(id_of("package", &package.manifest), "contains", &id, Status::Exact, None)
        });
    }
    for package in &packet.packages {
        for other in packet.packages.iter().filter(|other| package.dependencies.contains(&other.name)) {
            edges.add(
                id_of("package", &package.manifest),
                "depends-on",
                id_of("package", &other.manifest),
                Status::Exact,
                None,
            );
        }
    }
}

/// The id and the path of each match and passage.
fn placed<'p>(subject: &'p Subject<'_, '_>) -> Vec<(String, &'p str)> {
    let packet = subject.packet;
    let symbols = packet
        .symbols
        .iter()
        .filter(|listed| listed.matched == Match::Query)
        .map(|listed| (listed.symbol.id.to_string(), listed.symbol.path.as_str()));
    let passages = packet.evidence.iter().filter(|evidence| evidence.symbol.is_none());
    symbols.chain(passages.map(|evidence| (evidence.path.clone(), evidence.path.as_str()))).collect()
}
