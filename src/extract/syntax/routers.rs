//! Follows routers through one file: where they are made, what they serve, and what they are mounted on or passed to.
//!
//! It knows variables, functions and calls. Each language's [`RouteRules`] says what its frameworks' calls mean. A router is
//! a number within the file, and the graph joins those of different files.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, DraftDefinition, field, named_children};
use super::raw_expr::RawExprId;
use super::routing::{DraftRouting, Piece, Router};
use super::tree::{Node, Tree};
use crate::extract::facts::{Kind, Step};
use crate::extract::syntax::RouteRules;

/// A chain of calls is as deep as it is long, and one may add hundreds of routes.
const MAX_DEPTH: usize = 600;
/// Nested blocks and lists of paths multiply, so a file is limited to this many steps, plus two for each byte.
const FREE_STEPS: usize = 200_000;
const STEPS_PER_ROUTING: usize = 8;
/// A parameter or a name from elsewhere that is called so is worth following as a router.
const USUAL_NAMES: [&str; 8] = ["fastify", "app", "application", "router", "api", "server", "mux", "routes"];

/// A call, in any language.
pub struct Call<'s> {
    pub node: Node<'s>,
    pub callee: Node<'s>,
    /// What stands before the last dot or `::`.
    pub object: Option<Node<'s>>,
    pub name: &'s str,
    pub arguments: Vec<Node<'s>>,
    keywords: Vec<(&'s str, Node<'s>)>,
}

#[derive(Clone)]
pub(super) enum TrackedValue<'s> {
    Router(Router),
    Text(Vec<Piece>),
    /// A parameter that has not been used as a router so far, with its position.
    Parameter(Node<'s>, u32),
}

pub struct Walker<'d, 's> {
    pub draft: &'d mut Draft<'s>,
    pub(super) web: &'static RouteRules,
    /// The module's variables, and then those of each function around the present node.
    pub(super) variables: Vec<FxHashMap<&'s str, TrackedValue<'s>>>,
    /// The routers that are surely such, where the handlers that are symbols start, and where the tests lie.
    pub(super) made: FxHashSet<Router>,
    pub(super) handlers: FxHashSet<usize>,
    pub(super) test_ranges: Vec<Range<usize>>,
    count: u32,
    conditions: usize,
    depth: usize,
    steps_left: usize,
}

/// Says whether it came to the end within its steps.
pub(super) fn follow<'s>(web: &'static RouteRules, trees: &'s [Tree], draft: &mut Draft<'s>) -> bool {
    if !(web.is_likely)(draft.source) {
        return true;
    }
    let (variables, steps_left) = (vec![FxHashMap::default()], FREE_STEPS + 2 * draft.source.len());
    let is_test = |definition: &&DraftDefinition<'s>| matches!(definition.kind, Kind::Test | Kind::Suite);
    let mut test_ranges =
        Vec::from_iter(draft.definitions.iter().filter(is_test).map(|test| test.range.clone()));
    test_ranges.sort_by_key(|range| range.start);
    test_ranges.dedup_by(|inner, outer| inner.end <= outer.end);
    let (made, handlers) = Default::default();
    let mut walker = Walker {
        draft,
        web,
        variables,
        made,
        handlers,
        test_ranges,
        count: 0,
        conditions: 0,
        depth: 0,
        steps_left,
    };
    trees.iter().for_each(|tree| walker.visit_all(&[tree.root_node()]));
    walker.steps_left > 0
}

impl<'s> Call<'s> {
    pub fn keyword(&self, name: &str) -> Option<Node<'s>> {
        self.keywords.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    pub fn argument(&self, position: usize, keyword: &str) -> Option<Node<'s>> {
        self.arguments.get(position).copied().or_else(|| self.keyword(keyword))
    }
}

impl<'s> Walker<'_, 's> {
    /// Visits all of `node`, once. Gives the router that it is, if it is known to be one.
    pub fn visit(&mut self, node: Node<'s>) -> Option<Router> {
        if self.depth >= MAX_DEPTH || !self.consume_step() {
            return None;
        }
        self.depth += 1;
        let router = self.visit_anew(node);
        self.depth -= 1;
        router
    }

    /// Runs one step into `node` of a walk that a framework does by itself.
    pub fn within(&mut self, node: Node<'s>, step: impl FnOnce(&mut Self)) {
        let is_condition =
            usize::from(matches!(node.kind(), "if" | "unless") || node.kind().starts_with("if_"));
        if self.depth < MAX_DEPTH / 4 && self.consume_step() {
            (self.depth, self.conditions) = (self.depth + 1, self.conditions + is_condition);
            step(self);
            (self.depth, self.conditions) = (self.depth - 1, self.conditions - is_condition);
        }
    }

    /// Takes a step. A loop within a loop asks in each round.
    pub fn consume_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    pub fn visit_all(&mut self, nodes: &[Node<'s>]) {
        for &node in nodes {
            self.visit(node);
        }
    }

    /// Visits a node that is used as a router. Whether it is one is for the graph to find out.
    pub fn router(&mut self, node: Node<'s>) -> Router {
        if let Some(known) = self.visit(node) {
            return known;
        }
        let (router, name) = (self.fresh(), self.draft.text(node));
        match (self.lookup(name).cloned(), self.field_name(node)) {
            (Some(TrackedValue::Parameter(parameter, position)), _) => {
                self.take_as_parameter(router, parameter, position)
            }
            (_, Some(field)) => self.hold_in_field(field, router, node),
            _ => {}
        }
        self.name(Step::Named, router, node);
        if node.named_child_count() == 0 {
            self.hold(name, TrackedValue::Router(router), false);
        }
        router
    }

    /// Visits a function. With `first`, its first parameter is that router.
    pub fn visit_function(&mut self, function: Node<'s>, first: Option<Router>) {
        if let Some((router, body)) = self.visit_callback(function, first).zip(field(function, "body")) {
            self.add(Step::Returned, router, body);
        }
    }

    /// The same for a function whose result goes to the call that it is passed to. Gives that result.
    pub fn visit_callback(&mut self, function: Node<'s>, first: Option<Router>) -> Option<Router> {
        self.variables.push(FxHashMap::default());
        for (position, (name, declaration)) in (0..).zip((self.web.parameters)(self.draft, function)) {
            let typed = field(declaration, "type").and_then(|of| (self.web.router_type)(self.draft.text(of)));
            let held = match (first.filter(|_| position == 0), typed) {
                (Some(router), _) => TrackedValue::Router(router),
                (None, Some((step, framework))) => {
                    let router = self.make(step, framework, Vec::new(), declaration);
                    self.take_as_parameter(router, declaration, position);
                    TrackedValue::Router(router)
                }
                (None, None) => TrackedValue::Parameter(declaration, position),
            };
            self.hold(name, held, true);
        }
        let conditions = std::mem::take(&mut self.conditions);
        let result = field(function, "body").and_then(|body| self.visit(body));
        self.conditions = conditions;
        self.variables.pop();
        result
    }

    pub fn call(&self, node: Node<'s>) -> Option<Call<'s>> {
        let mut callee = ["function", "constructor"]
            .into_iter()
            .find_map(|name| field(node, name))
            .filter(|_| self.web.calls.contains(&node.kind()))?;
        // Type arguments wrap the name.
        callee =
            field(callee, "function").filter(|_| !self.web.calls.contains(&callee.kind())).unwrap_or(callee);
        let parts =
            if self.web.members.contains(&callee.kind()) { named_children(callee) } else { vec![callee] };
        let (mut arguments, mut keywords) = (Vec::new(), Vec::new());
        for argument in field(node, "arguments").map(named_children).unwrap_or_default() {
            match field(argument, "name").zip(field(argument, "value")) {
                Some((name, value)) => keywords.push((self.draft.text(name), value)),
                None => arguments.push(argument),
            }
        }
        let (name, object) =
            (self.draft.text(*parts.last()?), parts.first().copied().filter(|_| parts.len() > 1));
        Some(Call { node, callee, object, name, arguments, keywords })
    }

    pub fn is_function(&self, node: Node<'_>) -> bool {
        self.web.functions.contains(&node.kind())
    }

    /// Whether `node` is a parameter that has no type, and is named like a router.
    pub fn is_usual_parameter(&self, node: Node<'_>) -> bool {
        let name = self.draft.text(node);
        matches!(self.lookup(name), Some(TrackedValue::Parameter(..))) && USUAL_NAMES.contains(&name)
    }

    /// Makes the variable `target` hold a router.
    pub fn assign(&mut self, target: Node<'s>, router: Router, declares: bool) {
        match self.field_name(target) {
            Some(field) => self.hold_in_field(field, router, target),
            None => self.name(Step::Assigned, router, target),
        }
        self.hold(self.draft.text(target), TrackedValue::Router(router), declares);
    }

    pub fn hold_in_field(&mut self, name: &str, router: Router, node: Node<'s>) {
        self.add(Step::Field, router, node).word = name.to_owned();
    }

    pub fn fresh(&mut self) -> Router {
        self.count += 1;
        Router(self.count)
    }

    pub(super) fn lookup(&self, name: &str) -> Option<&TrackedValue<'s>> {
        self.variables.iter().rev().find_map(|variables| variables.get(name))
    }

    fn visit_anew(&mut self, node: Node<'s>) -> Option<Router> {
        let (web, kind) = (self.web, node.kind());
        if let Some(understood) = (web.visit)(self, node) {
            return understood;
        }
        if let Some(call) = self.call(node) {
            return (web.visit_call)(self, &call).unwrap_or_else(|| self.visit_other_call(&call));
        }
        if self.is_function(node) {
            self.visit_function(node, None);
            return None;
        }
        if let Some(&(_, [target, value], declares)) =
            web.assignments.iter().find(|(known, ..)| *known == kind)
        {
            return self.visit_assignment(field(node, target), field(node, value)?, declares);
        }
        if (node.named_child_count() == 0 || web.members.contains(&kind))
            && let Some(TrackedValue::Router(router)) = self.lookup(self.draft.text(node))
        {
            return Some(*router);
        }
        let is_condition = kind.starts_with("if_")
            && !field(node, "condition").is_some_and(|test| (web.is_main_guard)(self.draft.text(test)));
        self.conditions += usize::from(is_condition);
        let last = named_children(node).into_iter().map(|child| self.visit(child)).last().flatten();
        self.conditions -= usize::from(is_condition);
        if kind.starts_with("return_") {
            last.into_iter().for_each(|router| _ = self.add(Step::Returned, router, node));
        }
        last.filter(|_| web.wrappers.contains(&kind))
    }

    fn visit_assignment(
        &mut self,
        target: Option<Node<'s>>,
        value: Node<'s>,
        declares: bool,
    ) -> Option<Router> {
        let first =
            |list: Node<'s>| if list.kind() == "expression_list" { list.named_child(0) } else { Some(list) };
        let (router, target) = (self.visit(value), first(target?)?);
        let name = self.draft.text(target);
        match (router, self.literal(first(value)?)) {
            (Some(router), _) => self.assign(target, router, declares),
            // Which of several values it has at a later line is not followed.
            (None, Some(text)) if self.conditions == 0 && self.lookup(name).is_none() => {
                self.hold(name, TrackedValue::Text(text), declares)
            }
            (None, _) => match self.variables.last_mut().and_then(|variables| variables.get_mut(name)) {
                // What is set under a condition leaves the default as it is.
                Some(TrackedValue::Text(_)) if self.conditions > 0 => {}
                Some(TrackedValue::Text(text)) => *text = vec![Piece::UNKNOWN],
                Some(_) if declares => {
                    _ = self.variables.last_mut().and_then(|variables| variables.remove(name))
                }
                _ => {}
            },
        }
        router
    }

    /// Any other method of a router is taken to give that router again, as builders do.
    fn visit_other_call(&mut self, call: &Call<'s>) -> Option<Router> {
        let receiver = call.object.or(Some(call.callee)).and_then(|object| self.visit(object));
        for (position, &argument) in call.arguments.iter().enumerate() {
            let is_usual = USUAL_NAMES.contains(&self.draft.text(argument));
            let passed = if is_usual { Some(self.router(argument)) } else { self.visit(argument) };
            passed.into_iter().for_each(|router| self.pass(router, call.callee, position));
        }
        call.keywords.iter().for_each(|(_, value)| self.visit_all(&[*value]));
        receiver.filter(|_| call.object.is_some())
    }

    /// What a handler may name: what its wrappers hold, or else the function that makes it. With the innermost node.
    pub(super) fn handler(&mut self, mut node: Node<'s>) -> (Step, [RawExprId; 2], Node<'s>) {
        let mut maker = RawExprId::UNKNOWN;
        while let Some(call) = self.call(node) {
            let is_adapter = self.web.adapters.contains(&call.name);
            let is_held = |argument: &&Node<'s>| !argument.kind().contains("string");
            let Some(inner) =
                call.object.filter(|_| is_adapter).or(call.arguments.iter().rfind(is_held).copied())
            else {
                return (Step::Route, [self.draft.value(call.callee), maker], node);
            };
            (maker, node) = (if is_adapter { maker } else { self.draft.value(call.callee) }, inner);
        }
        if self.is_function(node) {
            (Step::Inline, [RawExprId::UNKNOWN; 2], node)
        } else {
            (Step::Route, [self.draft.value(node), maker], node)
        }
    }

    /// The last name of `self.router` or `s.mux`.
    fn field_name(&self, node: Node<'s>) -> Option<&'s str> {
        let parts = Some(node).filter(|node| self.web.members.contains(&node.kind())).map(named_children)?;
        let owner = self.draft.text(*parts.first()?);
        let is_own = owner == self.draft.syntax.self_value
            || (self.web.has_receivers && self.variables.len() > 1 && owner.len() <= 3);
        parts.last().map(|name| self.draft.text(*name)).filter(|_| is_own)
    }

    fn hold(&mut self, name: &'s str, held: TrackedValue<'s>, declares: bool) {
        let last = self.variables.len() - 1;
        let owner =
            self.variables.iter().rposition(|variables| variables.contains_key(name)).filter(|_| !declares);
        self.variables[owner.unwrap_or(last)].insert(name, held);
    }

    pub(super) fn add(&mut self, step: Step, router: Router, node: Node<'s>) -> &mut DraftRouting<'s> {
        self.steps_left = self.steps_left.saturating_sub(STEPS_PER_ROUTING);
        let (conditional, targets) = (self.conditions > 0, [RawExprId::UNKNOWN; 2]);
        let routing = DraftRouting {
            step,
            conditional,
            router,
            other: 0,
            word: String::new(),
            path: Vec::new(),
            version: String::new(),
            operation: "",
            inline_at: None,
            targets,
            written: "",
            node,
        };
        self.draft.routings.push(routing);
        self.draft.routings.last_mut().expect("it was just added")
    }
}
