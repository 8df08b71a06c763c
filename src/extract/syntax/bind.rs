//! Replaces each local name in an expression with what it resolves to, leaving only module-level names.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{BlockKind, Draft, MAX_DEPTH};
use super::inference::only_reaching;
use super::raw_expr::{RawExpr, RawExprId};
use super::scopes::{Owner, Region, Scopes};
use crate::extract::facts::{DefinitionId, Expression, ExpressionId, FactsBuilder};

/// A variable with more different values than this is of unknown type.
const MAX_ALTERNATIVES: usize = 4;
/// With more assignments than this, their order is not looked at.
const MAX_ORDERED: usize = 64;
/// With more than this, they are not looked at at all.
const MAX_ASSIGNMENTS: usize = 512;

#[derive(Clone, Copy)]
pub enum Meaning {
    Definition(DefinitionId),
    Import(RawExprId),
    Value(RawExprId),
    Typed(RawExprId),
    Outer,
}

#[derive(Clone, Copy)]
pub struct Local {
    pub meaning: Meaning,
    pub visible_from: usize,
    /// Where its statement starts and ends.
    pub statement: [usize; 2],
    /// Whether it is a member of the class whose scope holds it.
    pub is_member: bool,
}

pub struct Binder<'a, 's> {
    pub draft: &'a Draft<'s>,
    pub scopes: &'a Scopes<'s>,
    pub facts: &'a mut FactsBuilder,
    /// By region and name.
    locals: FxHashMap<(usize, &'s str), Vec<Local>>,
    /// By region, name, and which of its declarations count.
    variables: FxHashMap<(usize, &'s str, Range<usize>), ExpressionId>,
    /// The names that a region says belong to an outer one.
    outer: FxHashSet<(usize, &'s str)>,
    /// By name and the start of its narrowing: whether it is redeclared within that.
    rebound: FxHashMap<(&'s str, usize), bool>,
    bound: Vec<Option<ExpressionId>>,
    depth: usize,
}

impl<'a, 's> Binder<'a, 's> {
    pub fn new(draft: &'a Draft<'s>, scopes: &'a Scopes<'s>, facts: &'a mut FactsBuilder) -> Self {
        let bound = vec![None; draft.terms.len()];
        Self {
            draft,
            scopes,
            facts,
            locals: FxHashMap::default(),
            variables: FxHashMap::default(),
            outer: FxHashSet::default(),
            rebound: FxHashMap::default(),
            bound,
            depth: 0,
        }
    }

    /// All declarations must come before the first [`Self::bind`].
    pub fn declare(&mut self, region: usize, name: &'s str, local: Local) {
        self.outer.extend(matches!(local.meaning, Meaning::Outer).then_some((region, name)));
        let locals = self.locals.entry((region, name)).or_default();
        locals.insert(locals.partition_point(|other| other.visible_from <= local.visible_from), local);
    }

    /// The region that declares what `name` means at a position, and how many of its declarations are visible
    /// there. `None` if the name belongs to the module.
    pub fn find(&self, name: &'s str, at: usize) -> Option<(usize, usize)> {
        let mut in_function = false;
        for index in self.scopes.around(at) {
            let region = &self.scopes[index];
            if region.is_module() {
                break;
            }
            if let Some(locals) = self.locals.get(&(index, name)) {
                let visible = locals.partition_point(|local| local.visible_from <= at);
                let sees_members = self.draft.syntax.class_body_scope && !in_function;
                let is_outer = self.outer.contains(&(index, name));
                if visible > 0 && !is_outer && (sees_members || !locals[visible - 1].is_member) {
                    return Some((index, visible));
                }
            }
            in_function |= region.is_function() && at >= region.body;
        }
        None
    }

    /// Whether the name is a variable or parameter, as opposed to a definition or an import.
    pub fn is_variable(&self, name: &'s str, at: usize) -> bool {
        let syntax = self.draft.syntax;
        let is_variable = |(region, visible): (usize, usize)| {
            matches!(self.locals[&(region, name)][visible - 1].meaning, Meaning::Value(_) | Meaning::Typed(_))
        };
        name == syntax.self_value
            || name == syntax.self_type
            || self.narrowing(name, at).is_some()
            || self.find(name, at).is_some_and(is_variable)
    }

    /// The field of the class whose body names it at a position.
    pub fn own_field(&mut self, name: &'s str, at: usize) -> Option<ExpressionId> {
        let (region, visible) = self.find(name, at)?;
        let class = self.locals[&(region, name)][visible - 1].is_member.then(|| self.enclosing_type(at))?;
        let name = self.facts.text(name);
        Some(self.facts.add_expression(Expression::Member(class, name)))
    }

    pub fn bind(&mut self, term: RawExprId) -> ExpressionId {
        if let Some(known) = self.bound[term.0 as usize] {
            return known;
        }
        if self.depth >= 2 * MAX_DEPTH {
            return ExpressionId::UNKNOWN;
        }
        self.depth += 1;
        let expression = self.bind_uncached(term);
        self.depth -= 1;
        self.bound[term.0 as usize] = Some(expression);
        expression
    }

    /// One expression for a variable that may hold any of `options`.
    pub fn merge(&mut self, options: impl IntoIterator<Item = ExpressionId>) -> ExpressionId {
        let mut distinct = Vec::new();
        let mut pending: Vec<_> = options.into_iter().collect();
        while let Some(option) = pending.pop() {
            match self.facts.expression(option) {
                Expression::Nothing => {}
                Expression::Either(one, other) => pending.extend([one, other]),
                Expression::Unknown | Expression::Local(_) => return ExpressionId::UNKNOWN,
                _ if distinct.contains(&option) => {}
                _ if distinct.len() == MAX_ALTERNATIVES => return ExpressionId::UNKNOWN,
                _ => distinct.push(option),
            }
        }
        let merged = distinct
            .into_iter()
            .reduce(|one, other| self.facts.add_expression(Expression::Either(other, one)));
        merged.unwrap_or_else(|| self.facts.add_expression(Expression::Nothing))
    }

    /// The type whose method or body holds a position.
    pub fn enclosing_type(&mut self, at: usize) -> ExpressionId {
        match self.type_region(at).owner {
            Owner::Definition(id, _) => self.facts.add_expression(Expression::Definition(id)),
            Owner::Block(BlockKind::Extension { owner, .. }) => self.bind(owner),
            _ => ExpressionId::UNKNOWN,
        }
    }

    fn type_region(&self, at: usize) -> &'a Region<'s> {
        let stops = |region: &Region<'_>| {
            region.is_type() || matches!(region.owner, Owner::Block(BlockKind::Unbound))
        };
        &self.scopes[self.scopes.innermost(at, stops)]
    }

    /// A method that is attached from outside its type, as in C++, has that type too.
    fn own_type(&mut self, at: usize) -> ExpressionId {
        let attached = self.scopes.around(at).find_map(|region| match self.scopes[region].owner {
            _ if self.scopes[region].is_type() => Some(None),
            _ => self.scopes[region].attached_to.map(Some),
        });
        match attached.flatten().filter(|_| self.draft.has_namespaces) {
            Some(owner) => self.bind(owner),
            None => self.enclosing_type(at),
        }
    }

    pub fn free(&mut self, name: &str, at: usize) -> ExpressionId {
        let scope =
            if self.draft.has_namespaces { self.scopes.definition_at(at) } else { self.scopes.module_at(at) };
        let name = self.facts.text(name);
        let mut found = self.facts.add_expression(Expression::Name(name, scope));
        let blocks =
            &self.draft.receivers[..self.draft.receivers.partition_point(|(range, _)| range.start <= at)];
        let around = Vec::from_iter(
            blocks
                .iter()
                .rev()
                .take(MAX_ORDERED)
                .filter(|(range, _)| range.contains(&at))
                .take(MAX_ALTERNATIVES),
        );
        for &(_, receiver) in around.into_iter().rev() {
            let receiver = self.bind(receiver);
            if receiver != ExpressionId::UNKNOWN {
                let member = self.facts.add_expression(Expression::Member(receiver, name));
                found = self.facts.add_expression(Expression::Implied(member, found));
            }
        }
        found
    }

    fn bind_uncached(&mut self, term: RawExprId) -> ExpressionId {
        let expression = match self.draft.term(term) {
            RawExpr::Unknown => Expression::Unknown,
            RawExpr::Nothing => Expression::Nothing,
            RawExpr::Literal => Expression::Literal,
            RawExpr::Name { name, at } => return self.bind_name(name, at),
            RawExpr::Root => Expression::Root,
            RawExpr::Labelled(label, inner) => Expression::Labelled(self.facts.text(label), self.bind(inner)),
            RawExpr::BuiltIn(name) => Expression::BuiltIn(self.facts.text(name)),
            RawExpr::Free { name, at } => return self.free(name, at),
            RawExpr::Item { name, at } if self.is_variable(name, at) => return self.free(name, at),
            RawExpr::Item { name, at } => return self.bind_name(name, at),
            RawExpr::Bare { name, at } if self.is_variable(name, at) => return self.bind_name(name, at),
            RawExpr::Bare { name, at } => Expression::Call(self.free(name, at)),
            RawExpr::Fixture { name, at } => {
                Expression::Fixture(self.facts.text(name), self.scopes.definition_at(at))
            }
            RawExpr::Applied(of, list) => Expression::Applied(self.bind(of), self.bind(list)),
            RawExpr::List(first, rest) => Expression::List(self.bind(first), self.bind(rest)),
            RawExpr::Tuple(list) => return self.wrap(Expression::Tuple, list),
            RawExpr::Function(list) => return self.wrap(Expression::Function, list),
            RawExpr::Element(of) => return self.wrap(Expression::Element, of),
            RawExpr::Nth(of, position) => return self.wrap(|of| Expression::Nth(of, position), of),
            RawExpr::Parameter(of, position) => {
                return self.wrap(|of| Expression::Parameter(of, position), of);
            }
            RawExpr::Member { object, name, .. } => {
                Expression::Member(self.bind(object), self.facts.text(name))
            }
            RawExpr::Import { specifier, at } => {
                Expression::Import(self.facts.text(specifier), self.scopes.module_at(at))
            }
            RawExpr::File { path, .. } => Expression::File(self.facts.text(path)),
            RawExpr::Registered { name, .. } => Expression::Registered(self.facts.text(name)),
            RawExpr::Literally { at } => {
                self.scopes.definition_at(at).get().map_or(Expression::Unknown, Expression::Literally)
            }
            RawExpr::RunsOn(inner) => return self.wrap(Expression::RunsOn, inner),
            RawExpr::Receiver(inner) => return self.wrap(Expression::Receiver, inner),
            RawExpr::Host => Expression::Host,
            RawExpr::Here { at } => Expression::Here(self.scopes.module_at(at)),
            RawExpr::Call(inner) => return self.wrap(Expression::Call, inner),
            RawExpr::Instance(inner) => return self.wrap(Expression::Instance, inner),
            RawExpr::TypeOf(inner) => return self.wrap(Expression::TypeOf, inner),
            RawExpr::Wrapped(inner) => return self.wrap(Expression::Wrapped, inner),
            RawExpr::Super(inner) => return self.wrap(Expression::Super, inner),
            RawExpr::Generic(bound, position) => Expression::Generic(self.bind(bound), position),
            RawExpr::Either(one, other) => {
                let options = [self.bind(one), self.bind(other)];
                return self.merge(options);
            }
        };
        self.facts.add_expression(expression)
    }

    fn wrap(&mut self, form: impl FnOnce(ExpressionId) -> Expression, inner: RawExprId) -> ExpressionId {
        match self.bind(inner) {
            ExpressionId::UNKNOWN => ExpressionId::UNKNOWN,
            inner => self.facts.add_expression(form(inner)),
        }
    }

    fn bind_name(&mut self, name: &'s str, at: usize) -> ExpressionId {
        if let Some((range, value)) = self.narrowing(name, at) {
            let all = &self.draft.declarations;
            let is_rebound = *self.rebound.entry((name, range.start)).or_insert_with(|| {
                let later = all[all.partition_point(|declaration| declaration.at < range.start)..].iter();
                later
                    .take_while(|declaration| declaration.at < range.end)
                    .any(|declaration| declaration.name == name)
            });
            return if is_rebound { ExpressionId::UNKNOWN } else { self.bind(*value) };
        }
        if let Some((region, visible)) = self.find(name, at) {
            if visible > MAX_ASSIGNMENTS && !self.draft.syntax.shadowing {
                return ExpressionId::UNKNOWN;
            }
            return self.bind_local(region, name, self.reaching(region, name, visible, at));
        }
        let syntax = self.draft.syntax;
        if name != syntax.self_value && name != syntax.self_type {
            return self.free(name, at);
        }
        if let Owner::Block(BlockKind::Extension { instance, .. }) = self.type_region(at).owner
            && name == syntax.self_value
            && matches!(self.draft.term(instance), RawExpr::Applied(..))
        {
            return self.bind(instance);
        }
        match self.own_type(at) {
            of if of != ExpressionId::UNKNOWN && name == syntax.self_value => {
                self.facts.add_expression(Expression::Instance(of))
            }
            of => of,
        }
    }

    /// The innermost one at a position.
    fn narrowing(&self, name: &str, at: usize) -> Option<&'a (Range<usize>, RawExprId)> {
        let all = self.draft.narrowings.get(name)?;
        all[..all.partition_point(|(range, _)| range.start <= at)]
            .iter()
            .rev()
            .take(MAX_DEPTH)
            .find(|(range, _)| range.contains(&at))
    }

    /// Which of the `visible` declarations can give the name its value at a position.
    fn reaching(&self, region: usize, name: &'s str, visible: usize, at: usize) -> Range<usize> {
        if self.draft.syntax.shadowing {
            return visible - 1..visible;
        }
        let locals = &self.locals[&(region, name)][..visible];
        let typed = locals.iter().rposition(|local| matches!(local.meaning, Meaning::Typed(_)));
        let in_order = || {
            let function = |at| self.scopes.innermost(at, Region::is_function);
            let statements: Vec<_> =
                locals.iter().map(|local| local.statement[0]..local.statement[1]).collect();
            // A closure sees whatever was assigned last before it is called.
            only_reaching(self.draft.source, &statements, at)
                .filter(|&only| function(statements[only].start) == function(at))
        };
        let only = match typed {
            None if (2..=MAX_ORDERED).contains(&visible) => in_order(),
            typed => typed,
        };
        only.map_or(0..visible, |only| only..only + 1)
    }

    fn bind_local(&mut self, region: usize, name: &'s str, reaching: Range<usize>) -> ExpressionId {
        let key = (region, name, reaching.clone());
        if let Some(&known) = self.variables.get(&key) {
            return known;
        }
        // A variable that is made from itself, as in `node = node.next`, meets this placeholder.
        self.variables.insert(key.clone(), ExpressionId::UNKNOWN);
        let locals = &self.locals[&(region, name)][reaching];
        let meanings: Vec<Meaning> = locals.iter().map(|local| local.meaning).collect();
        let options: Vec<_> = meanings
            .into_iter()
            .map(|meaning| match meaning {
                Meaning::Definition(id) => self.facts.add_expression(Expression::Definition(id)),
                Meaning::Import(term) | Meaning::Value(term) | Meaning::Typed(term) => self.bind(term),
                Meaning::Outer => ExpressionId::UNKNOWN,
            })
            .collect();
        let merged = self.merge(options);
        self.variables.insert(key, merged);
        merged
    }
}
