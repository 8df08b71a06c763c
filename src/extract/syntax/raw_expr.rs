//! Expressions as they are written, before their names are bound.

pub(super) use crate::extract::facts::MAX_LISTED;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RawExprId(pub(super) u32);

/// See `Expression` for what each form means once its names are bound.
#[derive(Clone, Copy)]
pub enum RawExpr<'s> {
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
        object: RawExprId,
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
    RunsOn(RawExprId),
    Receiver(RawExprId),
    Call(RawExprId),
    Instance(RawExprId),
    TypeOf(RawExprId),
    Applied(RawExprId, RawExprId),
    Wrapped(RawExprId),
    Super(RawExprId),
    Generic(RawExprId, u32),
    Either(RawExprId, RawExprId),
    List(RawExprId, RawExprId),
    Tuple(RawExprId),
    Function(RawExprId),
    Element(RawExprId),
    Nth(RawExprId, u32),
    Parameter(RawExprId, u32),
    Labelled(&'s str, RawExprId),
    BuiltIn(&'s str),
}

impl RawExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);
    pub const LITERAL: Self = Self(2);
    pub const ROOT: Self = Self(3);
}
