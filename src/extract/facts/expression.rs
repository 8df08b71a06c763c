//! Expressions, and how one is stored.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::records::{DefinitionId, ExpressionId, Scope, Text};

/// How to reach a value, as far as one file can tell. Local variables are already replaced by what they hold, so
/// `db = Db(); db.save()` calls `Member(Call(Name("Db")), "save")`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Unknown,
    /// `None`, `null` and the like, which say nothing about a variable's type.
    Nothing,
    /// A value of a built-in type.
    Literal,
    /// A parameter or local variable whose value is unknown.
    Local(Text),
    /// The namespace that holds all others.
    Root,
    /// What a test runner passes for this parameter of the test in `Scope`.
    Fixture(Text, Scope),
    /// A name to look up in the module `Scope` or, in a language of namespaces, from within that definition.
    Name(Text, Scope),
    Definition(DefinitionId),
    /// The module that an import's specifier names, seen from the module `Scope`.
    Import(Text, Scope),
    /// The module `Scope` itself.
    Here(Scope),
    Member(ExpressionId, Text),
    /// The result of calling.
    Call(ExpressionId),
    /// A value of the type.
    Instance(ExpressionId),
    /// The type of a value.
    TypeOf(ExpressionId),
    /// A value inside a pointer or a promise, which has a few methods of its own.
    Wrapped(ExpressionId),
    /// An object seen as its base class, or a module's parent.
    Super(ExpressionId),
    /// A type parameter, with a value of its first bound, and its position among those of its type.
    Generic(ExpressionId, u32),
    /// A value of the type, with a list of values of the type's arguments.
    Applied(ExpressionId, ExpressionId),
    /// The first item and the rest. A list ends in any other form.
    List(ExpressionId, ExpressionId),
    Tuple(ExpressionId),
    /// A function, by the list of its result and its parameters.
    Function(ExpressionId),
    /// What iterating or unwrapping gives.
    Element(ExpressionId),
    Nth(ExpressionId, u32),
    /// A value of the type of a function's parameter.
    Parameter(ExpressionId, u32),
    Either(ExpressionId, ExpressionId),
    /// A value of the built-in type of this name, which may tell overloads apart.
    BuiltIn(Text),
    /// A parameter or an argument, with its label.
    Labelled(Text, ExpressionId),
    /// The file whose path ends so, such as a template.
    File(Text),
    /// What any file has registered under this name.
    Registered(Text),
    /// The object whose members the bare names of this template are.
    Host,
    /// The object that this function returns, or this variable is made from, as it is written there.
    Literally(DefinitionId),
    /// A name in a block that is run on an object: as its member if it has one, and else as the second.
    Implied(ExpressionId, ExpressionId),
    /// Beside a function's type, the object that it is run on.
    RunsOn(ExpressionId),
    /// That object, given the function's type.
    Receiver(ExpressionId),
    /// The target of a request, in the same format as the path of a route.
    Url(Text),
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct PackedExpression {
    tag: u8,
    first: U32,
    second: U32,
}

impl PackedExpression {
    pub fn pack(expression: Expression) -> Self {
        let none = U32::ZERO;
        let (tag, first, second) = match expression {
            Expression::Unknown => (0, none, none),
            Expression::Nothing => (1, none, none),
            Expression::Literal => (2, none, none),
            Expression::Root => (3, none, none),
            Expression::Local(one) => (4, one.0, none),
            Expression::Name(one, other) => (5, one.0, other.0),
            Expression::Fixture(one, other) => (6, one.0, other.0),
            Expression::Definition(one) => (7, one.0, none),
            Expression::Import(one, other) => (8, one.0, other.0),
            Expression::Here(one) => (9, one.0, none),
            Expression::Member(one, other) => (10, one.0, other.0),
            Expression::Call(one) => (11, one.0, none),
            Expression::Instance(one) => (12, one.0, none),
            Expression::Applied(one, other) => (13, one.0, other.0),
            Expression::Wrapped(one) => (14, one.0, none),
            Expression::Super(one) => (15, one.0, none),
            Expression::Generic(one, other) => (16, one.0, U32::new(other)),
            Expression::Either(one, other) => (17, one.0, other.0),
            Expression::List(one, other) => (18, one.0, other.0),
            Expression::Tuple(one) => (19, one.0, none),
            Expression::Function(one) => (20, one.0, none),
            Expression::Element(one) => (21, one.0, none),
            Expression::Nth(one, other) => (22, one.0, U32::new(other)),
            Expression::Labelled(one, other) => (24, one.0, other.0),
            Expression::File(one) => (25, one.0, none),
            Expression::Registered(one) => (26, one.0, none),
            Expression::Literally(one) => (29, one.0, none),
            Expression::Implied(one, other) => (30, one.0, other.0),
            Expression::RunsOn(one) => (31, one.0, none),
            Expression::Receiver(one) => (32, one.0, none),
            Expression::BuiltIn(one) => (33, one.0, none),
            Expression::TypeOf(one) => (34, one.0, none),
            Expression::Host => (27, none, none),
            Expression::Url(one) => (28, one.0, none),
            Expression::Parameter(one, other) => (23, one.0, U32::new(other)),
        };
        Self { tag, first, second }
    }

    pub fn unpack(&self) -> Expression {
        let Self { tag, first, second } = *self;
        match tag {
            1 => Expression::Nothing,
            2 => Expression::Literal,
            3 => Expression::Root,
            4 => Expression::Local(Text(first)),
            5 => Expression::Name(Text(first), Scope(second)),
            6 => Expression::Fixture(Text(first), Scope(second)),
            7 => Expression::Definition(DefinitionId(first)),
            8 => Expression::Import(Text(first), Scope(second)),
            9 => Expression::Here(Scope(first)),
            10 => Expression::Member(ExpressionId(first), Text(second)),
            11 => Expression::Call(ExpressionId(first)),
            12 => Expression::Instance(ExpressionId(first)),
            13 => Expression::Applied(ExpressionId(first), ExpressionId(second)),
            14 => Expression::Wrapped(ExpressionId(first)),
            15 => Expression::Super(ExpressionId(first)),
            16 => Expression::Generic(ExpressionId(first), second.get()),
            17 => Expression::Either(ExpressionId(first), ExpressionId(second)),
            18 => Expression::List(ExpressionId(first), ExpressionId(second)),
            19 => Expression::Tuple(ExpressionId(first)),
            20 => Expression::Function(ExpressionId(first)),
            21 => Expression::Element(ExpressionId(first)),
            22 => Expression::Nth(ExpressionId(first), second.get()),
            23 => Expression::Parameter(ExpressionId(first), second.get()),
            24 => Expression::Labelled(Text(first), ExpressionId(second)),
            25 => Expression::File(Text(first)),
            26 => Expression::Registered(Text(first)),
            29 => Expression::Literally(DefinitionId(first)),
            30 => Expression::Implied(ExpressionId(first), ExpressionId(second)),
            31 => Expression::RunsOn(ExpressionId(first)),
            32 => Expression::Receiver(ExpressionId(first)),
            33 => Expression::BuiltIn(Text(first)),
            34 => Expression::TypeOf(ExpressionId(first)),
            27 => Expression::Host,
            28 => Expression::Url(Text(first)),
            _ => Expression::Unknown,
        }
    }
}
