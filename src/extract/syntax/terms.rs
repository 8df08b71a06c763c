//! Expressions as they are written, before their names are bound.

pub(super) use crate::extract::facts::MAX_LISTED;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TermId(pub(super) u32);

/// See `Expression` for what each form means once its names are bound.
#[derive(Clone, Copy)]
pub enum Term<'s> {
    Unknown,
    Nothing,
    Literal,
    Root,
    Name {
        name: &'s str,
        at: usize,
    },
    /// A name that no variable can hide, as that of a method in Java.
    Free {
        name: &'s str,
        at: usize,
    },
    /// The start of a path, which a local definition or import can hide but no variable, as in Rust.
    Item {
        name: &'s str,
        at: usize,
    },
    /// A variable if there is one of that name, and else a call without arguments.
    Bare {
        name: &'s str,
        at: usize,
    },
    Fixture {
        name: &'s str,
        at: usize,
    },
    Member {
        object: TermId,
        name: &'s str,
        at: usize,
    },
    Import {
        specifier: &'s str,
        at: usize,
    },
    Here {
        at: usize,
    },
    File {
        path: &'s str,
        at: usize,
    },
    Registered {
        name: &'s str,
        at: usize,
    },
    Host,
    Literally {
        at: usize,
    },
    RunsOn(TermId),
    Receiver(TermId),
    Call(TermId),
    Instance(TermId),
    TypeOf(TermId),
    Applied(TermId, TermId),
    Wrapped(TermId),
    Super(TermId),
    Generic(TermId, u32),
    Either(TermId, TermId),
    List(TermId, TermId),
    Tuple(TermId),
    Function(TermId),
    Element(TermId),
    Nth(TermId, u32),
    Parameter(TermId, u32),
    Labelled(&'s str, TermId),
    BuiltIn(&'s str),
}

impl TermId {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);
    pub const LITERAL: Self = Self(2);
    pub const ROOT: Self = Self(3);
}
