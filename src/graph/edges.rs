//! Turns references into relations, and says how sure each one is.

use std::rc::Rc;

use super::evaluate::{Value, Values, Want};
use super::hierarchy::Ancestor;
use super::{Graph, Node, Symbol};
use crate::extract::Role;
use crate::extract::facts::{BindingKind, Expression, ExpressionId, Heritage, Kind, Reference, Usage};
use crate::index::{FileId, Key};

/// A call that could go to more methods than this is left unresolved.
const MAX_CANDIDATES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Predicate {
    Calls,
    References,
    Inherits,
    Implements,
    Overrides,
    Imports,
}

impl Predicate {
    pub const ALL: [Self; 6] =
        [Self::Calls, Self::References, Self::Inherits, Self::Implements, Self::Overrides, Self::Imports];

    /// Whether the subject runs or uses the object, as opposed to importing or extending it.
    pub fn is_use(self) -> bool {
        matches!(self, Self::Calls | Self::References)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Calls => "calls",
            Self::References => "references",
            Self::Inherits => "inherits",
            Self::Implements => "implements",
            Self::Overrides => "overrides",
            Self::Imports => "imports",
        }
    }
}

impl serde::Serialize for Predicate {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Why an edge exists, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Basis {
    /// Scope, imports and known types lead to this definition and no other.
    Exact,
    /// They lead to several, or to one that a subclass or a field can replace.
    Possible,
    /// The receiver's type is unknown, and this is the only method of that name.
    Name,
    /// The same, but it is one of a few.
    SharedName,
    /// The same, but built-in types have a method of that name too.
    CommonName,
    /// Nothing was found, or too many candidates.
    Unresolved,
    /// The target is known to be outside the repository.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object<'v> {
    Node(Node),
    /// An unresolved target, as written.
    Name(&'v str),
}

/// The order of the fields sorts edges by where they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge<'v> {
    pub file: FileId,
    pub line: u32,
    pub subject: Node,
    pub predicate: Predicate,
    pub object: Object<'v>,
    pub basis: Basis,
}

impl Edge<'_> {
    pub fn target(&self) -> Option<Node> {
        if let Object::Node(node) = self.object { Some(node) } else { None }
    }

    pub fn is_use(&self) -> bool {
        self.predicate.is_use()
    }
}

/// Sorts edges by place, and keeps the surest of any that say the same thing on one line.
pub(super) fn tidy(edges: &mut Vec<Edge<'_>>) {
    edges.sort_unstable();
    edges.dedup_by(|later, kept| Edge { basis: kept.basis, ..*later } == *kept);
}

impl<'v> Graph<'v> {
    /// The edges that start at a node. A file stands for itself and all that it defines.
    pub fn outgoing(&self, node: Node) -> Vec<Edge<'v>> {
        let (file, mut edges) = (node.file(), Vec::new());
        let facts = self.facts(file);
        match node {
            Node::Folder(..) => {}
            Node::File(_) => {
                facts.references.iter().for_each(|reference| self.add_reference(file, reference, &mut edges));
                facts.heritage.iter().for_each(|clause| self.add_heritage(file, clause, &mut edges));
                self.symbols_in(file).for_each(|symbol| self.add_overrides(symbol, &mut edges));
            }
            Node::Symbol(symbol) => {
                let own = facts
                    .references
                    .iter()
                    .filter(|reference| reference.scope.get() == Some(symbol.definition));
                own.for_each(|reference| self.add_reference(file, reference, &mut edges));
                self.heritage(symbol)
                    .into_iter()
                    .for_each(|(file, clause)| self.add_heritage(file, clause, &mut edges));
                self.add_overrides(symbol, &mut edges);
            }
        }
        tidy(&mut edges);
        edges
    }

    /// Whether an unresolved edge says something about its subject. A call of a built-in does not.
    pub fn is_notable(&self, edge: &Edge<'_>) -> bool {
        let (Object::Name(written), Predicate::Calls) = (edge.object, edge.predicate) else { return true };
        let mut names = written.split(['.', ':']);
        let first = names.next().unwrap_or_default();
        let is_common = |name| {
            self.language(edge.file).is_some_and(|language| language.semantics.common_methods.contains(&name))
        };
        match edge.basis {
            Basis::Outside => self
                .facts(edge.file)
                .bindings_named(first)
                .iter()
                .any(|binding| binding.kind == BindingKind::Alias),
            // A bare name that is not found is a parameter or a variable, which the code itself shows better.
            _ => names.next_back().is_some_and(|last| !is_common(last)),
        }
    }

    pub(super) fn add_reference(&self, file: FileId, reference: &Reference, edges: &mut Vec<Edge<'v>>) {
        let (predicate, want) = match reference.usage {
            Usage::Call => (Predicate::Calls, Want::Callable),
            Usage::MacroCall => (Predicate::Calls, Want::Macro),
            Usage::Mention => (Predicate::References, Want::Any),
            Usage::Import => (Predicate::Imports, Want::Any),
        };
        let subject = Node::of_scope(file, reference.scope);
        let edge =
            |object, basis| Edge { file, line: reference.line.get(), subject, predicate, object, basis };
        let (mut targets, is_outside) = self.targets(subject, reference, want);
        match reference.usage {
            // `models` in `models.Model` is only the way to something else.
            Usage::Mention => targets.retain(|&(node, _)| {
                node != subject && node.symbol().is_some_and(|symbol| self.kind(symbol) != Kind::Module)
            }),
            Usage::Import => {}
            Usage::Call | Usage::MacroCall => targets.retain(|(node, _)| node.symbol().is_some()),
        }
        if targets.is_empty() && reference.usage != Usage::Mention {
            let basis = if is_outside { Basis::Outside } else { Basis::Unresolved };
            edges.push(edge(Object::Name(self.facts(file).text(reference.written)), basis));
        }
        edges.extend(targets.into_iter().map(|(node, basis)| edge(Object::Node(node), basis)));
    }

    pub(super) fn add_heritage(&self, file: FileId, clause: &Heritage, edges: &mut Vec<Edge<'v>>) {
        let predicate = if clause.implements { Predicate::Implements } else { Predicate::Inherits };
        let mut subjects: Vec<Node> =
            self.extended_types(file, clause.subtype).into_iter().map(Node::Symbol).collect();
        if subjects.is_empty() {
            subjects.push(Node::File(file));
        }
        let bases = self.denoted(file, clause.supertype, Want::Type);
        let mut objects: Vec<_> = bases
            .iter()
            .filter_map(Value::symbol)
            .map(|base| (Object::Node(Node::Symbol(base)), basis_of(&bases)))
            .collect();
        if objects.is_empty() {
            objects.push((
                Object::Name(self.facts(file).text(clause.written)),
                if is_outside(&bases) { Basis::Outside } else { Basis::Unresolved },
            ));
        }
        for subject in subjects {
            edges.extend(objects.iter().map(|&(object, basis)| Edge {
                file,
                line: clause.line.get(),
                subject,
                predicate,
                object,
                basis,
            }));
        }
    }

    pub(super) fn add_overrides(&self, method: Symbol, edges: &mut Vec<Edge<'v>>) {
        edges.extend(self.overridden(method).into_iter().map(|(base, is_certain)| Edge {
            file: method.file,
            line: self.definition(method).start_line.get(),
            subject: Node::Symbol(method),
            predicate: Predicate::Overrides,
            object: Object::Node(Node::Symbol(base)),
            basis: if is_certain { Basis::Exact } else { Basis::Possible },
        }));
    }

    /// Where a reference can lead, and whether it surely leads outside the repository.
    fn targets(&self, subject: Node, reference: &Reference, want: Want) -> (Vec<(Node, Basis)>, bool) {
        let file = subject.file();
        let facts = self.facts(file);
        let mut values = self.evaluate(file, reference.target, want);
        if want == Want::Callable {
            values = values.flat_map(|value| self.main_export(value, want));
        }
        // Seeming recursion on another receiver, as in `Pin::new(self).read()`, is usually delegation.
        let is_own = |value: Value| value == Value::Node(subject);
        if let Expression::Member(object, _) = facts.expression(reference.target)
            && matches!(facts.expression(object), Expression::Wrapped(_))
        {
            let is_recursion = values.iter().any(is_own);
            values.guessed |= is_recursion;
        }
        let basis = basis_of(&values);
        let mut targets: Vec<(Node, Basis)> = values
            .iter()
            .filter_map(|value| if let Value::Node(node) = value { Some((node, basis)) } else { None })
            .collect();
        if reference.usage == Usage::Mention && values.guessed {
            // Reading a field does not name what the field holds.
            let name = facts.key_name(reference.target);
            targets.retain(|(node, _)| node.symbol().map(|symbol| self.name(symbol)) == name);
        }
        if want == Want::Callable {
            targets.extend(self.also_called(&values));
        }
        match facts.expression(reference.target) {
            _ if reference.usage == Usage::Import => {}
            // Rust's macros are in scope by their order in the text, without any import.
            _ if want == Want::Macro && targets.is_empty() => {
                targets.extend(self.macros_named(file, reference.target))
            }
            Expression::Member(object, name) => {
                let name = facts.text(name);
                for receiver in self.receivers(file, object, name).iter() {
                    let others = self.other_methods(subject, receiver, name, want);
                    let is_meant = |(method, _): &(Symbol, Basis)| {
                        want == Want::Callable || self.kind(*method) == Kind::Property
                    };
                    targets.extend(
                        others
                            .into_iter()
                            .filter(is_meant)
                            .map(|(method, basis)| (Node::Symbol(method), basis)),
                    );
                }
            }
            _ => {}
        }
        (targets, is_outside(&values))
    }

    /// Calling an alias calls what it stands for, and calling a class calls its constructor.
    fn also_called(&self, callees: &Values) -> Vec<(Node, Basis)> {
        let settled = self.settle(callees, Want::Callable);
        let mut called = Vec::new();
        for callee in settled.iter().filter_map(Value::symbol) {
            called.push((Node::Symbol(callee), basis_of(&settled)));
            let constructor = self.language(callee.file).and_then(|language| language.semantics.constructor);
            if let Some(constructor) = constructor.filter(|_| self.kind(callee).is_type()) {
                let found = self.type_member(callee, false, constructor, Want::Callable);
                let basis = basis_of(&settled).max(basis_of(&found));
                called.extend(
                    found.iter().filter_map(Value::symbol).map(|method| (Node::Symbol(method), basis)),
                );
            }
        }
        called
    }

    /// The methods that `receiver.name` may reach at run time, besides the one that its type declares.
    fn other_methods(
        &self,
        subject: Node,
        receiver: Value,
        name: &'v str,
        want: Want,
    ) -> Vec<(Symbol, Basis)> {
        let of = match receiver {
            Value::Unknown => return self.by_name(subject, name, want),
            Value::OutsideInstance if want == Want::Callable => {
                // An extension trait can give an outside type a method.
                let is_extension = |method: Symbol| {
                    self.contracts(method).next().is_some() && self.owners(method).is_empty()
                };
                return self
                    .by_name(subject, name, want)
                    .into_iter()
                    .filter(|&(method, _)| is_extension(method))
                    .collect();
            }
            Value::Instance(of) | Value::Super(of) => of,
            Value::Node(Node::Symbol(of)) if self.kind(of).is_interface() => of,
            _ => return Vec::new(),
        };
        let declared = self.member(receiver, name, want);
        if want != Want::Callable && declared.iter().all(|value| value.symbol().is_none()) {
            return Vec::new();
        }
        let overriders = if receiver == Value::Super(of) { Rc::default() } else { self.overriders(of, name) };
        if !declared.is_empty() || !overriders.is_empty() || self.ancestors(of).contains(&Ancestor::Opaque) {
            return overriders.iter().map(|&method| (method, Basis::Possible)).collect();
        }
        // The method comes from a mixin, a proxy or an extension trait. It cannot be another type's implementation
        // of a trait, such as `clone`: this type would have its own.
        let mut candidates = self.by_name(subject, name, want);
        candidates.retain(|&(method, _)| {
            self.definition(method).contract == ExpressionId::UNKNOWN && Node::Symbol(method) != subject
        });
        candidates
    }

    fn by_name(&self, subject: Node, name: &'v str, want: Want) -> Vec<(Symbol, Basis)> {
        let Some(language) = self.language(subject.file()) else { return Vec::new() };
        // Product code does not call into tests, examples or vendored code by name alone.
        let sees_all = self.role(subject) != Role::Source;
        let candidates = self.candidates.get((name, language.name, sees_all), || {
            let is_reachable = |&method: &Symbol| {
                self.are_kin(method.file, subject.file())
                    && (sees_all || self.role(Node::Symbol(method)) == Role::Source)
            };
            let found: Rc<[Symbol]> =
                self.each_method_named(name).filter(is_reachable).take(MAX_CANDIDATES + 1).collect();
            if found.len() <= MAX_CANDIDATES { found } else { Rc::default() }
        });
        // Any object can have a field of any name, so a read counts only if the name is a property and nothing else.
        if want != Want::Callable && candidates.len() > 1 {
            return Vec::new();
        }
        let basis = match candidates.len() {
            _ if language.semantics.common_methods.contains(&name) => Basis::CommonName,
            1 => Basis::Name,
            _ => Basis::SharedName,
        };
        candidates.iter().map(|&method| (method, basis)).collect()
    }

    fn macros_named(&self, file: FileId, target: ExpressionId) -> Vec<(Node, Basis)> {
        let name = self.facts(file).key_name(target).unwrap_or_default();
        let symbols = self
            .view
            .files_with(Key::Defined, name)
            .into_iter()
            .flat_map(|file| self.symbols_named(file, name));
        let is_reachable = |&symbol: &Symbol| {
            self.kind(symbol) == Kind::Macro
                && [Role::Source, self.view.file(file).role].contains(&self.view.file(symbol.file).role)
        };
        let macros: Vec<_> =
            symbols.filter(is_reachable).map(|symbol| (Node::Symbol(symbol), Basis::Name)).collect();
        if macros.len() <= MAX_CANDIDATES { macros } else { Vec::new() }
    }
}

fn basis_of(values: &Values) -> Basis {
    if values.is_certain() { Basis::Exact } else { Basis::Possible }
}

fn is_outside(values: &Values) -> bool {
    !values.is_empty() && values.iter().all(|value| matches!(value, Value::Outside | Value::OutsideInstance))
}
