//! Records what a framework's calls do with routers: create and mount them, add routes to them, and pass them on.

use super::draft::field;
use super::raw_expr::{RawExpr, RawExprId};
use super::routers::Walker;
use super::routing::{DraftRouting, Piece, Router};
use super::tree::Node;
use crate::extract::facts::{DefinitionFlags, Kind, Step};

impl<'s> Walker<'_, 's> {
    /// A new router of a framework. `step` says whether it can be served as it is.
    pub fn make(&mut self, step: Step, framework: &str, prefix: Vec<Piece>, node: Node<'s>) -> Router {
        let router = self.fresh();
        self.mark(step, framework, router, prefix, node);
        router
    }

    pub fn mark(&mut self, step: Step, framework: &str, router: Router, prefix: Vec<Piece>, node: Node<'s>) {
        self.made.insert(router);
        let routing = self.add(step, router, node);
        (routing.word, routing.path) = (framework.to_owned(), prefix);
    }

    pub fn mount(&mut self, step: Step, parent: Router, prefix: Vec<Piece>, child: Router, node: Node<'s>) {
        let routing = self.add(step, parent, node);
        (routing.other, routing.path) = (child.0, prefix);
    }

    /// A new router below `parent`.
    pub fn group(&mut self, parent: Router, prefix: Vec<Piece>, node: Node<'s>) -> Router {
        let child = self.fresh();
        self.made.extend(self.made.contains(&parent).then_some(child));
        self.mount(Step::Mount, parent, prefix, child, node);
        child
    }

    /// Without a handler, it is served by the definition that `node` decorates.
    pub fn route(
        &mut self,
        router: Router,
        method: &str,
        path: Vec<Piece>,
        handler: Option<Node<'s>>,
        node: Node<'s>,
    ) {
        let (step, targets, inner) =
            handler.map_or((Step::Decorated, [RawExprId::UNKNOWN; 2], node), |handler| self.handler(handler));
        if step == Step::Inline {
            return self.route_inline(router, method, path, inner, node);
        }
        let written = handler.map_or("", |handler| self.draft.text(handler));
        let routing = self.add(step, router, node);
        (routing.word, routing.path, routing.targets, routing.written) =
            (method.to_ascii_uppercase(), path, targets, written);
    }

    /// A route whose handler is a `function` without a name, which becomes a symbol that is named after the route.
    pub fn route_inline(
        &mut self,
        router: Router,
        method: &str,
        path: Vec<Piece>,
        function: Node<'s>,
        node: Node<'s>,
    ) {
        let (method, at) = (method.to_ascii_uppercase(), function.start_byte());
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Value(term) => format!("{{{}}}", self.draft.last_name(*term).map_or("", |(name, _)| name)),
        };
        let spelled: String = path.iter().map(spell).collect();
        // Much that is no router has a `get` that takes a string and a function.
        let is_sure = spelled.starts_with('/') || self.made.contains(&router);
        let is_in_test = self.test_ranges.iter().any(|test| test.contains(&at));
        if is_sure && !is_in_test && self.handlers.insert(at) {
            let name = self.draft.synthetic_name(
                &format!("{method} {}", if spelled.is_empty() { "/" } else { &spelled })
                    .replace(['\n', '#', '~'], " "),
            );
            let definition = self.draft.define_as(Kind::Function, name, function.byte_range());
            definition.body = field(function, "body").map(|body| body.start_byte());
            definition.traits.add(DefinitionFlags::INLINE_HANDLER);
        }
        let routing = self.add(Step::Inline, router, node);
        (routing.word, routing.path, routing.inline_at) = (method, path, Some(at));
    }

    /// A route of a controller's method, which `node` annotates.
    pub fn action(
        &mut self,
        router: Router,
        method: &str,
        path: Vec<Piece>,
        node: Node<'s>,
    ) -> &mut DraftRouting<'s> {
        let routing = self.add(Step::Action, router, node);
        (routing.word, routing.path) = (method.to_ascii_uppercase(), path);
        routing
    }

    /// Says something of the class that is named at `name`.
    pub fn mark_class(&mut self, step: Step, path: Vec<Piece>, name: Node<'s>) -> &mut DraftRouting<'s> {
        let routing = self.add(step, Router(0), name);
        routing.path = path;
        routing
    }

    /// What was recorded last, for a framework to add to.
    pub fn latest(&mut self) -> Option<&mut DraftRouting<'s>> {
        self.draft.routings.last_mut()
    }

    /// The router of the file whose path ends so.
    pub fn of_file(&mut self, path: &str, node: Node<'s>) -> Router {
        let (router, path) = (self.fresh(), self.draft.synthetic_name(path));
        let file = self.draft.add(RawExpr::File { path, at: node.start_byte() });
        self.tie(Step::Named, router, file, node);
        router
    }

    /// Makes `router` that of this file, for [`Self::of_file`] to find.
    pub fn hold_in_file(&mut self, router: Router, node: Node<'s>) {
        let file = self.draft.add(RawExpr::Here { at: 0 });
        self.tie(Step::Assigned, router, file, node);
    }

    /// A route whose handler is not written as an expression.
    pub fn route_to(
        &mut self,
        router: Router,
        method: &str,
        path: Vec<Piece>,
        handler: (RawExprId, &str),
        node: Node<'s>,
    ) {
        let written = self.draft.synthetic_name(handler.1);
        let routing = self.add(Step::Route, router, node);
        (routing.word, routing.path, routing.targets[0], routing.written) =
            (method.to_ascii_uppercase(), path, handler.0, written);
    }

    /// Records that `router` is the parameter at `position` of the function that `callee` names.
    pub fn pass(&mut self, router: Router, callee: Node<'s>, position: usize) {
        let target = self.draft.value(callee);
        let routing = self.add(Step::Passed, router, callee);
        (routing.targets[0], routing.other) = (target, position as u32);
    }

    /// Records that `router` is the parameter at `position` of the function around `node`.
    pub fn take_as_parameter(&mut self, router: Router, node: Node<'s>, position: u32) {
        self.add(Step::Parameter, router, node).other = position;
    }

    /// Ties `router` to what `node` names.
    pub fn name(&mut self, step: Step, router: Router, node: Node<'s>) {
        let target = self.draft.value(node);
        self.tie(step, router, target, node);
    }

    pub fn tie(&mut self, step: Step, router: Router, target: RawExprId, node: Node<'s>) {
        self.add(step, router, node).targets[0] = target;
    }
}
