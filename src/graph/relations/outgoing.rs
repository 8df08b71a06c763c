//! Turns references into relations, each with its certainty.

use super::Relations;
use super::fields::access_of;
use crate::extract::{Language, Purpose};
use crate::graph::dispatch::{CallArguments, Site};
use crate::graph::edge::{Edge, Object, Predicate, Resolution, tidy};
use crate::graph::resolver::{LookupKind, Value, Values};
use crate::graph::symbols::{Node, Symbol};
use crate::system::cancel;

use crate::extract::facts::{
    Arity, BindingKind, Expression, ExpressionId, Inheritance, Kind, Reference, Usage,
};
use crate::extract::lines::LineRange;
use crate::index::FileId;

impl<'v> Relations<'v> {
    /// The edges that start at a node. A file stands for itself and all that it defines.
    pub fn outgoing(&self, node: Node) -> Vec<Edge<'v>> {
        let mut edges = self.outgoing_but_fields(node);
        self.references_of(node)
            .for_each(|reference| self.add_field_uses(node.file(), reference, &mut edges));
        tidy(&mut edges);
        edges
    }

    /// Has all edges of [`Self::outgoing`] with the predicate, and skips what can only give others.
    pub fn outgoing_with(&self, file: FileId, predicate: Option<Predicate>) -> Vec<Edge<'v>> {
        let facts = self.symbols.facts(file);
        let mut edges = Vec::new();
        match predicate {
            None | Some(Predicate::References) => return self.outgoing(Node::File(file)),
            Some(Predicate::Inherits | Predicate::Implements) => {
                facts.inheritance.iter().for_each(|clause| self.add_inheritance(file, clause, &mut edges));
            }
            Some(Predicate::Overrides) => {
                self.symbols.symbols_in(file).for_each(|symbol| self.add_overrides(symbol, &mut edges));
            }
            Some(Predicate::Requests) => {
                self.requests_in(file).for_each(|request| self.add_request(file, request, &mut edges));
            }
            Some(Predicate::Imports) => {
                for import in facts.references.iter().filter(|reference| reference.usage == Usage::Import) {
                    self.add_reference(file, import, &mut edges);
                    self.add_field_uses(file, import, &mut edges);
                }
            }
            Some(Predicate::Calls) => {
                let calls = facts
                    .references
                    .iter()
                    .filter(|call| matches!(call.usage, Usage::Call | Usage::MacroCall));
                calls.for_each(|call| self.add_reference(file, call, &mut edges));
            }
        }
        tidy(&mut edges);
        edges
    }

    pub fn outgoing_but_fields(&self, node: Node) -> Vec<Edge<'v>> {
        let (file, mut edges) = (node.file(), Vec::new());
        self.references_of(node).for_each(|reference| self.add_reference(file, reference, &mut edges));
        match node {
            Node::Folder(..) => {}
            Node::File(_) => {
                self.symbols
                    .facts(file)
                    .inheritance
                    .iter()
                    .for_each(|clause| self.add_inheritance(file, clause, &mut edges));
                self.symbols.symbols_in(file).for_each(|symbol| self.add_overrides(symbol, &mut edges));
            }
            Node::Symbol(symbol) => {
                self.resolver
                    .inheritance(symbol)
                    .into_iter()
                    .for_each(|(file, clause)| self.add_inheritance(file, clause, &mut edges));
                self.add_overrides(symbol, &mut edges);
            }
        }
        tidy(&mut edges);
        edges
    }

    fn references_of(&self, node: Node) -> impl Iterator<Item = &'v Reference> {
        self.symbols.facts(node.file()).references.iter().filter(move |reference| match node {
            Node::Symbol(symbol) => reference.scope.get() == Some(symbol.definition),
            _ => matches!(node, Node::File(_)),
        })
    }

    /// The edges of the references on `lines` whose last name `is_wanted`.
    pub fn edges_within(
        &self,
        file: FileId,
        lines: &LineRange,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Edge<'v>> {
        let (facts, mut edges) = (self.symbols.facts(file), Vec::new());
        let references = facts.references.iter().filter(|reference| lines.contains(&reference.line.get()));
        references
            .filter(|reference| is_wanted(facts.key_name(reference.target).unwrap_or_default()))
            .for_each(|reference| self.add_reference(file, reference, &mut edges));
        tidy(&mut edges);
        edges
    }

    /// Whether it overrides or implements a method of the repository.
    pub fn is_override(&self, method: Symbol) -> bool {
        !self.dispatch.overridden(method).is_empty()
    }

    /// Whether an unresolved edge says something about its subject. A call of a built-in does not.
    pub fn is_notable(&self, edge: &Edge<'_>) -> bool {
        let (Object::Name(written), Predicate::Calls) = (edge.object, edge.predicate) else { return true };
        let mut names = written.split(['.', ':']);
        let first = names.next().unwrap_or_default();
        let is_common = |name| {
            self.symbols
                .language(edge.file)
                .is_some_and(|language| language.semantics.common_methods.contains(&name))
        };
        match edge.resolution {
            Resolution::Outside => self
                .symbols
                .facts(edge.file)
                .bindings_named(first)
                .iter()
                .any(|binding| binding.kind == BindingKind::Alias),
            // A bare name that is not found is a parameter or a variable, which the code itself shows better.
            _ => names.next_back().is_some_and(|last| !is_common(last)),
        }
    }

    pub(super) fn add_reference(&self, file: FileId, reference: &Reference, edges: &mut Vec<Edge<'v>>) {
        cancel::checkpoint();
        let (predicate, lookup) = match reference.usage {
            Usage::Call => (Predicate::Calls, LookupKind::Callable),
            Usage::MacroCall => (Predicate::Calls, LookupKind::Macro),
            Usage::Mention | Usage::Write => (Predicate::References, LookupKind::Any),
            Usage::Import => (Predicate::Imports, LookupKind::Any),
            Usage::Initial | Usage::Lookup => return,
            Usage::Request => return self.add_request(file, reference, edges),
        };
        let (subject, facts) = (Node::of_scope(file, reference.scope), self.symbols.facts(file));
        let edge =
            |object, resolution| self.edge(subject, predicate, object, reference.line.get(), resolution);
        let (mut targets, is_outside) = self.targets(subject, reference, lookup);
        // A template or a component is used as a whole. `models` in `models.Model` is only the way to something else.
        let names_file = matches!(facts.expression(reference.target), Expression::File(_));
        targets.retain(|&(node, _)| match node {
            _ if predicate == Predicate::Imports => true,
            _ if node == subject && predicate == Predicate::References => false,
            Node::Symbol(symbol) => {
                predicate == Predicate::Calls || self.symbols.kind(symbol) != Kind::Module
            }
            Node::File(other) => names_file || self.symbols.language(other).is_some_and(Language::is_markup),
            Node::Folder(..) => false,
        });
        // A call of a method that is generated for a field is a use of that field.
        let is_listed = !reference.usage.is_mention()
            && !matches!(facts.expression(reference.target), Expression::Registered(_));
        if targets.is_empty() && is_listed && !self.is_accessor_call(file, reference) {
            let resolution = if is_outside { Resolution::Outside } else { Resolution::Unresolved };
            edges.push(edge(Object::Name(facts.text(reference.written)), resolution));
        }
        edges.extend(targets.into_iter().map(|(node, resolution)| {
            let is_data = predicate == Predicate::References
                && node.symbol().is_some_and(|symbol| self.symbols.holds_data(symbol));
            Edge {
                access: is_data.then(|| access_of(reference.usage)),
                ..edge(Object::Node(node), resolution)
            }
        }));
    }

    pub(super) fn add_inheritance(&self, file: FileId, clause: &Inheritance, edges: &mut Vec<Edge<'v>>) {
        let mut subjects: Vec<Node> =
            self.resolver.extended_types(file, clause.subtype).into_iter().map(Node::Symbol).collect();
        if subjects.is_empty() {
            subjects.push(Node::File(file));
        }
        let bases = self.resolver.resolve_definitions(file, clause.supertype, LookupKind::Type);
        let mut objects: Vec<_> = bases
            .iter()
            .filter_map(Value::type_symbol)
            .map(|base| (Object::Node(Node::Symbol(base)), resolution_of(&bases)))
            .collect();
        // Some languages list a base class and interfaces alike.
        let is_interface = |symbol: Symbol| self.symbols.kind(symbol).is_interface();
        let implements = match bases.symbols().next().filter(|_| self.symbols.namespaces(file).is_some()) {
            Some(base) => {
                is_interface(base) && !subjects.iter().filter_map(|node| node.symbol()).any(is_interface)
            }
            None => clause.implements,
        };
        let predicate = if implements { Predicate::Implements } else { Predicate::Inherits };
        if objects.is_empty() {
            objects.push((
                Object::Name(self.symbols.facts(file).text(clause.written)),
                if bases.is_external() { Resolution::Outside } else { Resolution::Unresolved },
            ));
        }
        for subject in subjects {
            let edge = |&(object, resolution)| Edge {
                file,
                ..self.edge(subject, predicate, object, clause.line.get(), resolution)
            };
            edges.extend(objects.iter().map(edge));
        }
    }

    pub(super) fn add_overrides(&self, method: Symbol, edges: &mut Vec<Edge<'v>>) {
        let line = self.symbols.definition(method).start_line.get();
        edges.extend(self.dispatch.overridden(method).into_iter().map(|(base, is_certain)| {
            let resolution = if is_certain { Resolution::Exact } else { Resolution::Possible };
            self.edge(
                Node::Symbol(method),
                Predicate::Overrides,
                Object::Node(Node::Symbol(base)),
                line,
                resolution,
            )
        }));
    }

    /// Where a reference can lead, and whether it surely leads outside the repository.
    fn targets(
        &self,
        subject: Node,
        reference: &Reference,
        lookup: LookupKind,
    ) -> (Vec<(Node, Resolution)>, bool) {
        let file = subject.file();
        let facts = self.symbols.facts(file);
        let reference = &Reference { target: self.resolver.chosen(file, reference.target), ..*reference };
        let named = if reference.names_type { LookupKind::Type } else { lookup };
        let mut values = self.resolver.evaluate(file, reference.target, named);
        let is_on_object = matches!(facts.expression(reference.target), Expression::Member(object, name)
            if reference.labels != ExpressionId::UNKNOWN
                && self.resolver.receivers(file, object, facts.text(name)).symbols().next().is_none());
        let slots = self.dispatch.slots(file, reference.labels);
        let given = CallArguments { count: reference.arguments, slots: &slots, is_on_object };
        if lookup == LookupKind::Callable {
            values = self
                .dispatch
                .chosen(values.flat_map(|value| self.resolver.main_export(value, lookup)), given);
        }
        // Seeming recursion on another receiver, as in `Pin::new(self).read()`, is usually delegation.
        let is_own = |value: Value| value == Value::Node(subject);
        if let Expression::Member(object, _) = facts.expression(reference.target)
            && matches!(facts.expression(object), Expression::Wrapped(_))
        {
            let is_recursion = values.iter().any(is_own);
            values.guessed |= is_recursion;
        }
        // What only a build for another platform defines may well be the system's in this one.
        let is_foreign = self.symbols.needs_include(file)
            && values.iter().any(|value| self.resolver.is_compiled_out(value));
        let resolution = if is_foreign { Resolution::Possible } else { resolution_of(&values) };
        let mut targets: Vec<(Node, Resolution)> = values
            .iter()
            .filter_map(|value| if let Value::Node(node) = value { Some((node, resolution)) } else { None })
            .collect();
        let is_member =
            matches!(facts.expression(reference.target), Expression::Member(..) | Expression::Name(..));
        if reference.usage.is_mention() && values.guessed && is_member {
            // Reading a field does not name what the field holds.
            let name = facts.key_name(reference.target);
            targets.retain(|(node, _)| node.symbol().map(|symbol| self.symbols.name(symbol)) == name);
        }
        if lookup == LookupKind::Callable {
            targets.extend(self.also_called(&values, given));
            let twins = values.symbols().flat_map(|symbol| self.dispatch.compiled_out_variants(symbol));
            let twins = twins.filter(|&twin| {
                self.symbols.takes(twin, reference.arguments)
                    && self.dispatch.may_stand_for(twin, &values, given)
            });
            targets.extend(twins.map(|twin| (Node::Symbol(twin), Resolution::Possible)));
        }
        if lookup == LookupKind::Callable && targets.is_empty() {
            let stored = self.resolver.stored_functions(file, reference.target);
            targets.extend(stored.into_iter().map(|function| (Node::Symbol(function), Resolution::Possible)));
        }
        let name = facts.key_name(reference.target).unwrap_or_default();
        let object = if let Expression::Member(object, _) = facts.expression(reference.target) {
            object
        } else {
            ExpressionId::UNKNOWN
        };
        let site = Site {
            subject,
            name,
            written: facts.text(reference.written),
            object,
            lookup,
            labels: reference.labels,
            given,
        };
        let others = match facts.expression(reference.target) {
            _ if reference.usage == Usage::Import => {
                let spaces = values.iter().filter_map(|value| {
                    if let Value::Space(space) = value {
                        self.resolver.namespace_folder(file, space)
                    } else {
                        None
                    }
                });
                targets.extend(spaces.map(|(folder, is_only)| {
                    (folder, if is_only { Resolution::Exact } else { Resolution::Possible })
                }));
                Vec::new()
            }
            // Rust's macros are in scope by their order in the text, without any import.
            _ if lookup == LookupKind::Macro && targets.is_empty() => {
                return (self.dispatch.macros_named(file, name), values.is_external());
            }
            Expression::Member(object, _) => self
                .resolver
                .receivers(file, object, name)
                .iter()
                .flat_map(|receiver| self.dispatch.other_methods(site, receiver))
                .collect(),
            Expression::Name(text, scope) if lookup == LookupKind::Callable => {
                self.dispatch.without_receiver(site, &values, self.resolver.types_around(file, scope, text))
            }
            _ => Vec::new(),
        };
        let is_in_template =
            self.symbols.language(file).is_some_and(|language| language.purpose == Purpose::Template);
        let is_meant = |&(method, _): &(Symbol, Resolution)| match lookup {
            LookupKind::Callable => self.dispatch.may_stand_for(method, &values, given),
            // A template calls what it names, and a method that is passed on is called later.
            _ => {
                self.symbols.kind(method) == Kind::Property
                    || is_in_template
                    || values.symbols().next().is_some()
            }
        };
        targets.extend(
            others
                .into_iter()
                .filter(is_meant)
                .map(|(method, resolution)| (Node::Symbol(method), resolution)),
        );
        (targets, values.is_external())
    }

    /// Calling an alias calls what it stands for, and calling a class calls its constructor.
    fn also_called(&self, callees: &Values, given: CallArguments<'_, 'v>) -> Vec<(Node, Resolution)> {
        let settled = self.resolver.resolve_aliases(callees, LookupKind::Callable);
        let methods =
            self.dispatch.fitting(settled.flat_map(|object| self.resolver.call_methods(object)), given.count);
        let mut called = Vec::from_iter(
            methods
                .symbols()
                .map(|method| (Node::Symbol(method), resolution_of(&settled).max(resolution_of(&methods)))),
        );
        let is_component = |node: &Node| matches!(node, Node::File(file) if self.symbols.language(*file).is_some_and(Language::is_markup));
        let components = settled
            .iter()
            .filter_map(|value| if let Value::Node(node) = value { Some(node) } else { None })
            .filter(is_component);
        called.extend(components.map(|component| (component, resolution_of(&settled))));
        for callee in settled.symbols() {
            called.push((Node::Symbol(callee), resolution_of(&settled)));
            let found = self.dispatch.chosen(self.resolver.constructors(callee), given);
            // One that is implied, or part of the class's head, takes the other numbers of arguments.
            let is_strict = self.symbols.namespaces(callee.file).is_some_and(|rules| !rules.needs_include);
            let found = found.filter(|value| {
                !is_strict || value.symbol().is_none_or(|one| self.symbols.takes(one, given.count))
            });
            let head = self.symbols.definition(callee).arity;
            let found = found.guessed_if(head != Arity::ANY && head.admits(given.count));
            let resolution = resolution_of(&settled).max(resolution_of(&found));
            called.extend(found.symbols().map(|method| (Node::Symbol(method), resolution)));
        }
        called
    }
}

fn resolution_of(values: &Values) -> Resolution {
    if values.is_certain() { Resolution::Exact } else { Resolution::Possible }
}
