//! The values that an expression can resolve to.

use smallvec::{SmallVec, smallvec};

use crate::graph::symbols::{Node, Symbol};

/// A value that may be more things than this is unknown.
const MAX_VALUES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A definition or module itself.
    Node(Node),
    /// With the type's arguments, as far as they are known.
    Instance(Symbol, Arguments),
    /// An instance, seen from above the given class.
    Super(Symbol),
    /// An instance of a type from outside the repository, which holds values that may be of the repository's own.
    Holder(Shape, Arguments),
    /// Whatever the type parameter at this position stands for. Its bound is the one argument.
    Variable(u32, Arguments),
    /// A namespace, by its number in this graph.
    Space(u32),
    /// A name from outside the repository.
    Outside,
    /// An instance of a type from outside the repository.
    OutsideInstance,
    /// The same, with the number of the type's name, where types tell overloads apart.
    Named(u32),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A list, an option, a lock: its first argument is what it holds.
    Sequence,
    /// Its last argument is what it holds.
    Map,
    Tuple,
    /// Its result, and then its parameters.
    Function,
    /// What a tool generates to build an instance, which is its argument.
    Builder,
    /// Stands beside a function that is run on its argument.
    Receiver,
}

/// A list of [`Values`], by its number in this graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arguments(pub u32);

/// How a name is used. One name can mean a module, a type, a function and a macro at once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LookupKind {
    Callable,
    Macro,
    Type,
    /// The left side of a dot or `::`.
    Qualifier,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ancestor {
    Known(Symbol),
    /// A base class that is outside the repository or computed, and may have any member.
    Opaque,
}

impl Ancestor {
    pub fn known(self) -> Option<Symbol> {
        if let Self::Known(symbol) = self { Some(symbol) } else { None }
    }
}

impl Arguments {
    pub const NONE: Self = Self(0);
}

impl Value {
    pub fn of(symbol: Symbol) -> Self {
        Self::Node(Node::Symbol(symbol))
    }

    pub fn instance(of: Symbol) -> Self {
        Self::Instance(of, Arguments::NONE)
    }

    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Node(node) = self { node.symbol() } else { None }
    }

    /// An alias of a type with arguments stands for an instance, since only that can carry them.
    pub fn type_symbol(self) -> Option<Symbol> {
        if let Self::Instance(of, _) = self { Some(of) } else { self.symbol() }
    }

    pub fn is_external(self) -> bool {
        matches!(
            self,
            Self::Outside
                | Self::OutsideInstance
                | Self::Named(_)
                | Self::Holder(Shape::Sequence | Shape::Map | Shape::Tuple, _)
        )
    }
}

/// Everything that an expression can be. Empty means that nothing of that name exists.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Values {
    /// Nearly always one.
    items: SmallVec<[Value; 1]>,
    /// Whether a step on the way may go otherwise at run time.
    pub guessed: bool,
    /// Whether it lies inside a pointer or a promise.
    pub wrapped: bool,
}

impl Values {
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.items.iter().copied()
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.iter().filter_map(Value::symbol)
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Whether it can be just one thing.
    pub fn is_certain(&self) -> bool {
        self.items.len() == 1 && !self.guessed
    }

    pub fn is_external(&self) -> bool {
        !self.is_empty() && self.iter().all(Value::is_external)
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { other() } else { self }
    }

    pub fn or_unknown(self) -> Self {
        self.or_else(|| Value::Unknown.into())
    }

    pub fn guessed_if(self, is_guess: bool) -> Self {
        Self { guessed: self.guessed || (is_guess && !self.is_empty()), ..self }
    }

    pub fn wrapped_if(self, is_wrapped: bool) -> Self {
        Self { wrapped: self.wrapped || is_wrapped, ..self }
    }

    pub fn filter(mut self, is_kept: impl Fn(Value) -> bool) -> Self {
        self.items.retain(|value| is_kept(*value));
        self
    }

    /// Only those that are preferred, if any is.
    pub fn prefer(self, is_preferred: impl Fn(Value) -> bool) -> Self {
        if self.items.len() > 1 && self.iter().any(&is_preferred) { self.filter(is_preferred) } else { self }
    }

    pub fn flat_map(&self, step: impl FnMut(Value) -> Self) -> Self {
        let result: Self = self.iter().map(step).collect();
        Self { guessed: result.guessed || self.guessed, ..result }
    }
}

impl From<Value> for Values {
    fn from(value: Value) -> Self {
        Self { items: smallvec![value], ..Self::default() }
    }
}

impl<T: Into<Values>> FromIterator<T> for Values {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts.into_iter().map(Into::<Self>::into) {
            all.guessed |= part.guessed;
            all.wrapped |= part.wrapped;
            for item in part.items {
                if !all.items.contains(&item) {
                    all.items.push(item);
                }
            }
            if all.items.len() > MAX_VALUES {
                return Value::Unknown.into();
            }
        }
        all
    }
}
