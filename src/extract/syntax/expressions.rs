//! Helpers with which a language builds its expressions.

use super::draft::{Draft, field, named_children};
use super::raw_expr::{MAX_LISTED, RawExpr, RawExprId};
use super::tree::Node;
use crate::extract::semantics::INDEX;

impl<'s> Draft<'s> {
    pub fn add(&mut self, term: RawExpr<'s>) -> RawExprId {
        self.terms.push(term);
        RawExprId(self.terms.len() as u32 - 1)
    }

    pub fn term(&self, id: RawExprId) -> RawExpr<'s> {
        self.terms[id.0 as usize]
    }

    pub fn name(&mut self, node: Node<'_>) -> RawExprId {
        self.add(RawExpr::Name { name: self.text(node), at: node.start_byte() })
    }

    pub fn free_name(&mut self, node: Node<'_>) -> RawExprId {
        self.add(RawExpr::Free { name: self.text(node), at: node.start_byte() })
    }

    /// The object of the method around `node`.
    pub fn this(&mut self, node: Node<'_>) -> RawExprId {
        self.add(RawExpr::Name { name: self.syntax.self_value, at: node.start_byte() })
    }

    /// That object, seen as its base class.
    pub fn base(&mut self, node: Node<'_>) -> RawExprId {
        let this = self.this(node);
        self.add(RawExpr::Super(this))
    }

    pub fn member(&mut self, object: RawExprId, name: Option<Node<'_>>) -> RawExprId {
        name.map_or(RawExprId::UNKNOWN, |name| {
            self.add(RawExpr::Member { object, name: self.unquoted(name), at: name.start_byte() })
        })
    }

    /// The member that `node` selects, given the fields that hold the object and the member's name.
    pub fn select(&mut self, node: Node<'s>, object: &str, name: &str) -> RawExprId {
        let object = self.value(field(node, object));
        self.member(object, field(node, name))
    }

    /// The path of `names`, from `start` or else from the first of them.
    pub fn path(&mut self, start: Option<RawExprId>, names: &[Node<'s>]) -> RawExprId {
        let step = |outer, &name| {
            Some(match outer {
                Some(outer) => self.member(outer, Some(name)),
                None => self.name(name),
            })
        };
        names.iter().take(super::draft::MAX_DEPTH).fold(start, step).unwrap_or(RawExprId::UNKNOWN)
    }

    /// The result of a method that the source calls without naming it.
    pub fn implied_call(&mut self, object: RawExprId, name: &'s str) -> RawExprId {
        if object == RawExprId::UNKNOWN {
            return object;
        }
        let method = self.add(RawExpr::Member { object, name, at: 0 });
        self.add(RawExpr::Call(method))
    }

    /// What indexing the value of `node` gives.
    pub fn indexed(&mut self, node: impl Into<Option<Node<'s>>>) -> RawExprId {
        let object = self.value(node);
        self.implied_call(object, INDEX)
    }

    pub fn either(&mut self, options: impl IntoIterator<Item = RawExprId>) -> RawExprId {
        options
            .into_iter()
            .reduce(|one, other| self.add(RawExpr::Either(one, other)))
            .unwrap_or(RawExprId::UNKNOWN)
    }

    /// Either of the values of two fields.
    pub fn one_of(&mut self, node: Node<'s>, fields: [&str; 2]) -> RawExprId {
        let options = fields.map(|name| self.value(field(node, name)));
        self.either(options)
    }

    /// A value of any of the types.
    pub fn any_of(&mut self, types: &[Node<'s>]) -> RawExprId {
        let options = self.instances(types);
        self.either(options)
    }

    pub fn list(&mut self, items: &[RawExprId]) -> RawExprId {
        let kept = &items[..items.len().min(MAX_LISTED)];
        kept.iter().rev().fold(RawExprId::UNKNOWN, |rest, &first| self.add(RawExpr::List(first, rest)))
    }

    pub fn instances(&mut self, types: &[Node<'s>]) -> Vec<RawExprId> {
        types.iter().map(|&of| self.instance(of)).collect()
    }

    /// A value of the type `of`, whose arguments are values of the given types.
    pub fn applied(&mut self, of: RawExprId, arguments: &[RawExprId]) -> RawExprId {
        if arguments.iter().all(|argument| [RawExprId::UNKNOWN, RawExprId::LITERAL].contains(argument)) {
            return if of == RawExprId::LITERAL { of } else { self.add(RawExpr::Instance(of)) };
        }
        let list = self.list(arguments);
        self.add(RawExpr::Applied(of, list))
    }

    /// The same, for a node whose children are the types.
    pub fn applied_to(&mut self, of: RawExprId, list: Option<Node<'s>>) -> RawExprId {
        let arguments = self.instances(&list.map(named_children).unwrap_or_default());
        self.applied(of, &arguments)
    }

    /// A built-in container of values of the type that `element` spells.
    pub fn sequence(&mut self, element: impl Into<Option<Node<'s>>>) -> RawExprId {
        let element = self.instance(element);
        self.applied(RawExprId::LITERAL, &[element])
    }

    pub fn tuple(&mut self, parts: &[RawExprId]) -> RawExprId {
        let list = self.list(parts);
        self.add(RawExpr::Tuple(list))
    }

    pub fn function(&mut self, result: RawExprId, parameters: &[RawExprId]) -> RawExprId {
        let list = self.list(&[&[result], parameters].concat());
        self.add(RawExpr::Function(list))
    }

    /// A value of a built-in type that overloads can be told apart by.
    pub fn built_in(&mut self, name: &'s str) -> RawExprId {
        self.add(RawExpr::BuiltIn(name))
    }

    /// A parameter or an argument, under its name if it has one.
    pub fn labelled(&mut self, name: Option<Node<'s>>, value: RawExprId) -> RawExprId {
        name.map_or(value, |name| self.add(RawExpr::Labelled(self.text(name), value)))
    }

    /// A function that is written in place.
    pub fn closure(&mut self) -> RawExprId {
        self.function(RawExprId::UNKNOWN, &[])
    }

    pub fn nth(&mut self, of: RawExprId, position: usize) -> RawExprId {
        if of == RawExprId::UNKNOWN { of } else { self.add(RawExpr::Nth(of, position as u32)) }
    }

    /// Wraps the value of `node`, as in `wrap(Term::Call, callee)`.
    pub fn wrap(
        &mut self,
        form: fn(RawExprId) -> RawExpr<'s>,
        node: impl Into<Option<Node<'s>>>,
    ) -> RawExprId {
        let inner = self.value(node);
        self.add(form(inner))
    }

    /// The type that `node` spells, or unknown if it is no plain named type.
    pub fn type_of(&mut self, node: impl Into<Option<Node<'s>>>) -> RawExprId {
        let instance = self.instance(node);
        match self.term(self.unwrapped(instance)) {
            RawExpr::Instance(of) | RawExpr::Applied(of, _) if of != RawExprId::LITERAL => of,
            _ => RawExprId::UNKNOWN,
        }
    }

    /// Marks a value as lying inside a pointer or a promise.
    pub fn wrapped(&mut self, inner: RawExprId) -> RawExprId {
        if inner == RawExprId::UNKNOWN { inner } else { self.add(RawExpr::Wrapped(self.unwrapped(inner))) }
    }

    pub fn unwrapped(&self, term: RawExprId) -> RawExprId {
        if let RawExpr::Wrapped(inner) = self.term(term) { inner } else { term }
    }

    /// What a whole call or construction calls.
    pub fn callee(&mut self, call: Node<'s>) -> RawExprId {
        let value = self.value(call);
        match self.term(value) {
            RawExpr::Call(callee) | RawExpr::Instance(callee) | RawExpr::Applied(callee, _) => callee,
            _ => RawExprId::UNKNOWN,
        }
    }

    /// The path of a type as if its last name stood at `node`, for a word such as `super` that constructs it.
    pub fn moved(&mut self, path: RawExprId, node: Node<'_>) -> RawExprId {
        self.type_names.insert(node.start_byte());
        match (self.term(path), node.start_byte()) {
            (RawExpr::Name { name, .. }, at) => self.add(RawExpr::Free { name, at }),
            (RawExpr::Member { object, name, .. }, at) => self.add(RawExpr::Member { object, name, at }),
            _ => RawExprId::UNKNOWN,
        }
    }

    /// The last name of a path, with its position.
    pub fn last_name(&self, term: RawExprId) -> Option<(&'s str, usize)> {
        match self.term(term) {
            RawExpr::Name { name, at }
            | RawExpr::Free { name, at }
            | RawExpr::Item { name, at }
            | RawExpr::Bare { name, at }
            | RawExpr::Fixture { name, at }
            | RawExpr::Member { name, at, .. }
            | RawExpr::File { path: name, at }
            | RawExpr::Registered { name, at }
            | RawExpr::Import { specifier: name, at } => Some((name, at)),
            _ => None,
        }
    }
}
