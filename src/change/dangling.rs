//! Finds the code that still uses what a change deleted, renamed or moved.

use std::collections::BTreeSet;

use super::{ChangedFile, ChangedSymbol, Kind, MAX_FOLLOWED_SYMBOLS};
use crate::extract::facts::{Binding, Reference};
use crate::graph::{Edge, Graph, Node, Predicate, RelationRecord, Resolution, Status, Symbol};
use crate::index::Key;

/// Each relation has the old id as its object. It is `unresolved`, or `inferred` if an external base class may define
/// the name.
pub fn uses(
    before: &Graph<'_>,
    now: &Graph<'_>,
    files: &[ChangedFile],
    symbols: &[ChangedSymbol],
) -> Vec<RelationRecord> {
    // A changed signature may mean that the symbol is no longer exported.
    let may_be_gone = |changed: &&ChangedSymbol| {
        let old_signature = changed.old.map(|old| before.signature(old));
        changed.change != Kind::Modified || old_signature != Some(&changed.symbol.signature)
    };
    let mut gone: Vec<Symbol> =
        symbols.iter().filter(may_be_gone).filter_map(|changed| changed.old).collect();
    let left_files = files.iter().filter_map(|file| before.view.find(file.old_path.as_ref()?));
    let moved = left_files
        .flat_map(|file| before.symbols_in(file))
        .filter(|&symbol| before.enclosing(symbol).count() == 1);
    gone.extend(moved.filter(|symbol| {
        symbols.iter().all(|changed| changed.old != Some(*symbol) || changed.change == Kind::Modified)
    }));

    // A type that has lost a field counts as modified, and its fields are not among the changed symbols.
    let kept_types = BTreeSet::from_iter(
        symbols.iter().filter(|changed| changed.node.is_some()).filter_map(|changed| changed.old),
    );
    let is_in_kept =
        |field: &Symbol| before.enclosing(*field).nth(1).is_some_and(|holder| kept_types.contains(&holder));
    let files_kept = BTreeSet::from_iter(kept_types.iter().map(|holder| holder.file));
    let is_lost = |field: &Symbol| {
        let file = now.view.find(before.view.path(field.file));
        file.is_some_and(|file| now.symbols_and_fields_named(file, before.name(*field)).next().is_none())
    };
    gone.extend(
        files_kept.into_iter().flat_map(|file| before.fields_in(file)).filter(is_in_kept).filter(is_lost),
    );

    let mut found = Vec::new();
    for old in gone.into_iter().take(MAX_FOLLOWED_SYMBOLS) {
        let Some(status) = dangling_status(before, now, old) else { continue };
        for edge in before
            .relations
            .incoming(Node::Symbol(old))
            .edges
            .iter()
            .filter(|edge| edge.resolution <= Resolution::Possible)
        {
            let Some(place) = still_made(before, now, files, edge, before.name(old)) else { continue };
            let relation = as_now(before, now, edge, place, status);
            found.extend(Some(relation).filter(|relation| !found.contains(relation)));
        }
    }
    found.extend(unserved_requests(before, now, files));
    found.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));
    found
}

/// The HTTP requests that matched a route in a changed file, are still sent, and now match no route.
fn unserved_requests(before: &Graph<'_>, now: &Graph<'_>, files: &[ChangedFile]) -> Vec<RelationRecord> {
    let mut handlers = BTreeSet::new();
    for changed in files.iter().take(MAX_FOLLOWED_SYMBOLS).filter(|_| before.view.has_key(Key::Requested)) {
        let Some(old) = before.view.find(changed.old_path.as_ref().unwrap_or(&changed.path)) else {
            continue;
        };
        let labels = std::cell::LazyCell::new(|| {
            let routes = now.view.find(&changed.path).map(|file| now.routes.around(file));
            BTreeSet::from_iter(routes.iter().flat_map(|routes| routes.iter()).map(|route| route.label()))
        });
        let routes = before.routes.around(old);
        handlers.extend(
            routes.iter().filter(|route| !labels.contains(&route.label())).filter_map(|route| route.node()),
        );
    }
    let unserved = |edge: &Edge<'_>| {
        let subject = subject_now(before, now, files, edge)?;
        let at_edge =
            before.relations.requests_in(edge.file).filter(|request| request.line.get() == edge.line);
        let sent =
            Vec::from_iter(at_edge.map(|request| before.relations.written_request(edge.file, request)));
        let (file, scope) = (subject.file(), subject.symbol().map(|symbol| symbol.definition));
        let request = now.relations.requests_in(file).find(|request| {
            request.scope.get() == scope
                && sent.contains(&now.relations.written_request(file, request))
                && now.relations.routes_requested(file, request).is_empty()
        })?;
        Some(as_now(before, now, edge, (subject, request.line.get()), Status::Inferred))
    };
    let edges = handlers
        .into_iter()
        .take(MAX_FOLLOWED_SYMBOLS)
        .flat_map(|handler| before.relations.incoming(handler).edges);
    edges.filter(|edge| edge.predicate == Predicate::Requests).filter_map(|edge| unserved(&edge)).collect()
}

fn as_now(
    before: &Graph<'_>,
    now: &Graph<'_>,
    edge: &Edge<'_>,
    (subject, line): (Node, u32),
    status: Status,
) -> RelationRecord {
    RelationRecord {
        subject: now.id(subject),
        status,
        path: now.path(subject).to_owned(),
        line,
        crossing: None,
        ..before.relations.record(edge)
    }
}

fn subject_now(before: &Graph<'_>, now: &Graph<'_>, files: &[ChangedFile], edge: &Edge<'_>) -> Option<Node> {
    let old_path = before.path(edge.subject);
    let renamed = files.iter().find(|file| file.old_path.as_deref() == Some(old_path));
    let file = now.view.find(renamed.map_or(old_path, |file| &file.path))?;
    let Some(old) = edge.subject.symbol() else { return Some(Node::File(file)) };
    now.symbols_named(file, before.name(old))
        .find(|&new| now.qualified_name(new) == before.qualified_name(old))
        .map(Node::Symbol)
}

/// `None` if the name now resolves to something that is not a symbol: an import, a field, or a method of a built-in
/// base class.
fn dangling_status(before: &Graph<'_>, now: &Graph<'_>, old: Symbol) -> Option<Status> {
    let (name, home) = (before.name(old), now.view.find(before.view.path(old.file)));
    let Some(file) = home else { return Some(Status::Unresolved) };
    let container = before.facts(old.file).container_name(before.definition(old));
    let class = container.and_then(|container| now.symbols_named(file, container).next());
    let is_in_place = |binding: &Binding| binding.scope.get() == class.map(|class| class.definition);
    if now.facts(file).bindings_named(name).iter().any(is_in_place) {
        return None;
    }
    if !class.is_some_and(|class| now.resolver.has_unknown_base(class)) {
        return Some(Status::Unresolved);
    }
    let language = now.view.file(file).format.language()?;
    (!language.semantics.common_methods.contains(&name)).then_some(Status::Inferred)
}

/// The edge's current subject, and the line where it still uses `name` although that no longer resolves.
fn still_made(
    before: &Graph<'_>,
    now: &Graph<'_>,
    files: &[ChangedFile],
    edge: &Edge<'_>,
    name: &str,
) -> Option<(Node, u32)> {
    let subject = subject_now(before, now, files, edge)?;
    let file = subject.file();
    let aliases = now.facts(file).aliases().filter(|(original, ..)| *original == name);
    let names = Vec::from_iter(aliases.map(|(.., alias)| alias).chain([name]));
    let spelling = |graph: &Graph<'_>, node: Node, reference: &Reference| {
        let facts = graph.facts(node.file());
        let is_its = reference.scope.get() == node.symbol().map(|symbol| symbol.definition);
        (is_its && facts.key_name(reference.target).is_some_and(|used| names.contains(&used)))
            .then(|| (reference.usage, facts.text(reference.written).to_owned()))
    };
    let at_edge = before
        .facts(edge.subject.file())
        .references
        .iter()
        .filter(|reference| reference.line.get() == edge.line);
    let spellings: Vec<_> =
        at_edge.filter_map(|reference| spelling(before, edge.subject, reference)).collect();
    let facts = now.facts(file);
    let uses = facts.references.iter().filter(|reference| {
        spelling(now, subject, reference).is_some_and(|spelled| spellings.contains(&spelled))
    });
    let clauses = facts.inheritance.iter().filter(|clause| {
        !edge.is_use() && spellings.is_empty() && facts.key_name(clause.supertype) == Some(name)
    });
    let outgoing = std::cell::LazyCell::new(|| now.relations.outgoing(subject));
    let is_resolved = |line: u32| {
        let leads_to_name = |new: &Edge<'_>| {
            new.target().and_then(Node::symbol).is_some_and(|target| now.name(target) == name)
        };
        outgoing
            .iter()
            .any(|new| new.line == line && new.resolution <= Resolution::Possible && leads_to_name(new))
    };
    let in_subject = |line: &u32| subject.symbol().is_none_or(|symbol| now.lines(symbol).contains(line));
    let lines = uses
        .map(|reference| reference.line.get())
        .chain(clauses.map(|clause| clause.line.get()).filter(in_subject));
    lines.into_iter().find(|&line| !is_resolved(line)).map(|line| (subject, line))
}
