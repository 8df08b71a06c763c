//! Helpers with which a language builds its expressions.

use super::draft::{Draft, field, named_children};
use super::terms::{MAX_LISTED, Term, TermId};
use super::tree::Node;
use crate::extract::semantics::INDEX;

impl<'s> Draft<'s> {
    pub fn add(&mut self, term: Term<'s>) -> TermId {
        self.terms.push(term);
        TermId(self.terms.len() as u32 - 1)
    }

    pub fn term(&self, id: TermId) -> Term<'s> {
        self.terms[id.0 as usize]
    }

    pub fn name(&mut self, node: Node<'_>) -> TermId {
        self.add(Term::Name { name: self.text(node), at: node.start_byte() })
    }

    pub fn free_name(&mut self, node: Node<'_>) -> TermId {
        self.add(Term::Free { name: self.text(node), at: node.start_byte() })
    }

    /// The object of the method around `node`.
    pub fn this(&mut self, node: Node<'_>) -> TermId {
        self.add(Term::Name { name: self.syntax.self_value, at: node.start_byte() })
    }

    /// That object, seen as its base class.
    pub fn base(&mut self, node: Node<'_>) -> TermId {
        let this = self.this(node);
        self.add(Term::Super(this))
    }

    pub fn member(&mut self, object: TermId, name: Option<Node<'_>>) -> TermId {
        name.map_or(TermId::UNKNOWN, |name| {
            self.add(Term::Member { object, name: self.unquoted(name), at: name.start_byte() })
        })
    }

    /// The member that `node` selects, given the fields that hold the object and the member's name.
    pub fn select(&mut self, node: Node<'s>, object: &str, name: &str) -> TermId {
        let object = self.value(field(node, object));
        self.member(object, field(node, name))
    }

    /// The path of `names`, from `start` or else from the first of them.
    pub fn path(&mut self, start: Option<TermId>, names: &[Node<'s>]) -> TermId {
        let step = |outer, &name| {
            Some(match outer {
                Some(outer) => self.member(outer, Some(name)),
                None => self.name(name),
            })
        };
        names.iter().take(super::draft::MAX_DEPTH).fold(start, step).unwrap_or(TermId::UNKNOWN)
    }

    /// The result of a method that the source calls without naming it.
    pub fn implied_call(&mut self, object: TermId, name: &'s str) -> TermId {
        if object == TermId::UNKNOWN {
            return object;
        }
        let method = self.add(Term::Member { object, name, at: 0 });
        self.add(Term::Call(method))
    }

    /// What indexing the value of `node` gives.
    pub fn indexed(&mut self, node: impl Into<Option<Node<'s>>>) -> TermId {
        let object = self.value(node);
        self.implied_call(object, INDEX)
    }

    pub fn either(&mut self, options: impl IntoIterator<Item = TermId>) -> TermId {
        options.into_iter().reduce(|one, other| self.add(Term::Either(one, other))).unwrap_or(TermId::UNKNOWN)
    }

    /// Either of the values of two fields.
    pub fn one_of(&mut self, node: Node<'s>, fields: [&str; 2]) -> TermId {
        let options = fields.map(|name| self.value(field(node, name)));
        self.either(options)
    }

    /// A value of any of the types.
    pub fn any_of(&mut self, types: &[Node<'s>]) -> TermId {
        let options = self.instances(types);
        self.either(options)
    }

    pub fn list(&mut self, items: &[TermId]) -> TermId {
        let kept = &items[..items.len().min(MAX_LISTED)];
        kept.iter().rev().fold(TermId::UNKNOWN, |rest, &first| self.add(Term::List(first, rest)))
    }

    pub fn instances(&mut self, types: &[Node<'s>]) -> Vec<TermId> {
        types.iter().map(|&of| self.instance(of)).collect()
    }

    /// A value of the type `of`, whose arguments are values of the given types.
    pub fn applied(&mut self, of: TermId, arguments: &[TermId]) -> TermId {
        if arguments.iter().all(|argument| [TermId::UNKNOWN, TermId::LITERAL].contains(argument)) {
            return if of == TermId::LITERAL { of } else { self.add(Term::Instance(of)) };
        }
        let list = self.list(arguments);
        self.add(Term::Applied(of, list))
    }

    /// The same, for a node whose children are the types.
    pub fn applied_to(&mut self, of: TermId, list: Option<Node<'s>>) -> TermId {
        let arguments = self.instances(&list.map(named_children).unwrap_or_default());
        self.applied(of, &arguments)
    }

    /// A built-in container of values of the type that `element` spells.
    pub fn sequence(&mut self, element: impl Into<Option<Node<'s>>>) -> TermId {
        let element = self.instance(element);
        self.applied(TermId::LITERAL, &[element])
    }

    pub fn tuple(&mut self, parts: &[TermId]) -> TermId {
        let list = self.list(parts);
        self.add(Term::Tuple(list))
    }

    pub fn function(&mut self, result: TermId, parameters: &[TermId]) -> TermId {
        let list = self.list(&[&[result], parameters].concat());
        self.add(Term::Function(list))
    }

    /// A value of a built-in type that overloads can be told apart by.
    pub fn built_in(&mut self, name: &'s str) -> TermId {
        self.add(Term::BuiltIn(name))
    }

    /// A parameter or an argument, under its name if it has one.
    pub fn labelled(&mut self, name: Option<Node<'s>>, value: TermId) -> TermId {
        name.map_or(value, |name| self.add(Term::Labelled(self.text(name), value)))
    }

    /// A function that is written in place.
    pub fn closure(&mut self) -> TermId {
        self.function(TermId::UNKNOWN, &[])
    }

    pub fn nth(&mut self, of: TermId, position: usize) -> TermId {
        if of == TermId::UNKNOWN { of } else { self.add(Term::Nth(of, position as u32)) }
    }

    /// Wraps the value of `node`, as in `wrap(Term::Call, callee)`.
    pub fn wrap(&mut self, form: fn(TermId) -> Term<'s>, node: impl Into<Option<Node<'s>>>) -> TermId {
        let inner = self.value(node);
        self.add(form(inner))
    }

    /// The type that `node` spells, or unknown if it is no plain named type.
    pub fn type_of(&mut self, node: impl Into<Option<Node<'s>>>) -> TermId {
        let instance = self.instance(node);
        match self.term(self.unwrapped(instance)) {
            Term::Instance(of) | Term::Applied(of, _) if of != TermId::LITERAL => of,
            _ => TermId::UNKNOWN,
        }
    }

    /// Marks a value as lying inside a pointer or a promise.
    pub fn wrapped(&mut self, inner: TermId) -> TermId {
        if inner == TermId::UNKNOWN { inner } else { self.add(Term::Wrapped(self.unwrapped(inner))) }
    }

    pub fn unwrapped(&self, term: TermId) -> TermId {
        if let Term::Wrapped(inner) = self.term(term) { inner } else { term }
    }

    /// What a whole call or construction calls.
    pub fn callee(&mut self, call: Node<'s>) -> TermId {
        let value = self.value(call);
        match self.term(value) {
            Term::Call(callee) | Term::Instance(callee) | Term::Applied(callee, _) => callee,
            _ => TermId::UNKNOWN,
        }
    }

    /// The path of a type as if its last name stood at `node`, for a word such as `super` that constructs it.
    pub fn moved(&mut self, path: TermId, node: Node<'_>) -> TermId {
        self.type_names.insert(node.start_byte());
        match (self.term(path), node.start_byte()) {
            (Term::Name { name, .. }, at) => self.add(Term::Free { name, at }),
            (Term::Member { object, name, .. }, at) => self.add(Term::Member { object, name, at }),
            _ => TermId::UNKNOWN,
        }
    }

    /// The last name of a path, with its position.
    pub fn last_name(&self, term: TermId) -> Option<(&'s str, usize)> {
        match self.term(term) {
            Term::Name { name, at }
            | Term::Free { name, at }
            | Term::Item { name, at }
            | Term::Bare { name, at }
            | Term::Fixture { name, at }
            | Term::Member { name, at, .. }
            | Term::File { path: name, at }
            | Term::Registered { name, at }
            | Term::Import { specifier: name, at } => Some((name, at)),
            _ => None,
        }
    }
}
