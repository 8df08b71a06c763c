//! Joins HTTP requests to the handlers of the routes that serve them.

use super::Relations;
use crate::extract::facts::{Expression, Reference, Usage};
use crate::graph::edge::{Edge, Object, Predicate, Resolution};
use crate::graph::routes::{Route, is_variable};
use crate::graph::symbols::Node;
use crate::index::{FileId, Key};

impl<'v> Relations<'v> {
    /// The routes that a request may be for. It is never certain, since any server may have such a path.
    pub fn routes_requested(&self, file: FileId, reference: &Reference) -> Vec<(Route, Resolution)> {
        let facts = self.symbols.facts(file);
        let Expression::Url(url) = facts.expression(reference.target) else { return Vec::new() };
        // A route declaration often looks like a request.
        let declares = |route: &Route| {
            route.file == file
                && *route.lines.start() <= reference.line.get()
                && reference.line.get() <= route.lines.start() + 1
                && route.method == facts.text(reference.written)
                && route.lines.contains(&reference.line.get())
        };
        if !facts.routings.is_empty() && self.routes.beside(file).iter().any(declares) {
            return Vec::new();
        }
        self.routes.serving(file, facts.text(reference.written), &self.routes.written_path(file, url))
    }

    /// Its method and its path.
    pub fn written_request(&self, file: FileId, reference: &Reference) -> Option<(&'v str, String)> {
        let facts = self.symbols.facts(file);
        let Expression::Url(url) = facts.expression(reference.target) else { return None };
        Some((facts.text(reference.written), self.routes.written_path(file, url)))
    }

    /// The requests that may be for `route`, each with its file.
    pub fn requests_for(
        &self,
        route: &Route,
        choose: impl FnOnce(&mut Vec<FileId>),
    ) -> Vec<(FileId, &'v Reference)> {
        let mut files = self.files_requesting(route);
        choose(&mut files);
        let requests =
            files.into_iter().flat_map(|file| self.requests_in(file).map(move |reference| (file, reference)));
        requests
            .filter(|(file, reference)| self.may_be_for(*file, reference, route.file))
            .filter(|(file, reference)| {
                self.routes_requested(*file, reference).iter().any(|(other, _)| other == route)
            })
            .collect()
    }

    /// Rules out most requests of other sources for a handler near `file`, without finding the routes of every source.
    pub(super) fn may_be_for(&self, sender: FileId, reference: &Reference, file: FileId) -> bool {
        let fits = |source| {
            self.written_request(sender, reference)
                .is_some_and(|(method, path)| self.routes.may_serve(source, method, &path))
        };
        self.symbols.share_source(sender, file) || self.symbols.sources_using(file).into_iter().any(fits)
    }

    pub(super) fn add_request(&self, file: FileId, reference: &Reference, edges: &mut Vec<Edge<'v>>) {
        let subject = Node::of_scope(file, reference.scope);
        for (route, resolution) in self.routes_requested(file, reference) {
            let edge = |handler| {
                Edge::new(
                    subject,
                    Predicate::Requests,
                    Object::Node(handler),
                    reference.line.get(),
                    resolution,
                )
            };
            edges.extend(route.node().map(edge));
        }
    }

    /// The files that may send a request to a handler that is `node` or lies in it.
    pub(super) fn files_requesting_node(&self, node: Node) -> Vec<FileId> {
        if !self.view.has_key(Key::Requested) {
            return Vec::new();
        }
        let is_its = |route: &&Route| {
            route.node().is_some_and(|handler| handler == node || Node::File(handler.file()) == node)
        };
        self.routes
            .around(node.file())
            .iter()
            .filter(is_its)
            .flat_map(|route| self.files_requesting(route))
            .collect()
    }

    pub fn requests_in(&self, file: FileId) -> impl Iterator<Item = &'v Reference> + use<'v> {
        self.symbols.facts(file).references.iter().filter(|reference| reference.usage == Usage::Request)
    }

    fn files_requesting(&self, route: &Route) -> Vec<FileId> {
        let last = route.path.rsplit('/').find(|part| !part.is_empty() && !is_variable(part));
        let mut files = Vec::from_iter(
            last.into_iter()
                .flat_map(|last| [last, ""])
                .flat_map(|part| self.view.files_with(Key::Requested, part)),
        );
        files.sort_unstable();
        files.dedup();
        files
    }
}
