//! The records that facts are made of. Every field has an alignment of one, so tables need no padding.

use zerocopy::little_endian::{U16, U32};
use zerocopy::{Immutable, IntoBytes, KnownLayout, TryFromBytes, Unaligned};

/// Derives what a type needs to be written as bytes and read back in place.
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, TryFromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        $item
    )*};
}

macro_rules! table_index {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        stored! {
            $(#[$doc])*
            #[derive(PartialOrd, Ord)]
            #[repr(transparent)]
            pub struct $name(pub(super) U32);
        }

        impl $name {
            pub const fn new(index: usize) -> Self {
                Self(U32::new(index as u32))
            }

            pub fn index(self) -> usize {
                self.0.get() as usize
            }
        }
    )*};
}

table_index! {
    /// A string of the same blob's facts.
    Text;
    DefinitionId;
    ExpressionId;
}

impl Text {
    pub const EMPTY: Self = Self::new(0);
}

impl ExpressionId {
    pub const UNKNOWN: Self = Self::new(0);
}

stored! {
    /// The definition that something lies in, or the top of the file.
    #[repr(transparent)]
    pub struct Scope(pub(super) U32);

    #[repr(u8)]
    pub enum Kind {
        Function,
        Method,
        Property,
        Class,
        Struct,
        Enum,
        Interface,
        Trait,
        Type,
        Module,
        Macro,
        Constant,
        Variable,
        /// A test that is declared by a call, such as `it("pays", …)`.
        Test,
        /// A group of such tests.
        Suite,
        /// A module that classes can take their methods from, as in Ruby.
        Mixin,
        /// Of a type, or a constant of an enum.
        Field,
    }

    /// A set of flags.
    #[repr(transparent)]
    pub struct DefinitionFlags(U16);

    /// How many arguments a function takes.
    #[repr(C)]
    pub struct Arity {
        pub least: u8,
        pub most: u8,
    }

    /// What the source alone says about a definition being test code.
    #[repr(u8)]
    pub enum Testing {
        No,
        /// It is named like a test, which makes it one in a test file.
        ByName,
        /// It is a test wherever it is.
        Case,
        /// It is compiled only for tests.
        Support,
    }

    #[repr(C)]
    pub struct Definition {
        pub name: Text,
        pub kind: Kind,
        pub testing: Testing,
        pub traits: DefinitionFlags,
        pub arity: Arity,
        /// The list of its parameters' types, perhaps with labels.
        pub parameters: ExpressionId,
        /// Its namespace, with dots.
        pub space: Text,
        pub parent: Scope,
        /// The type that it is attached to from outside: a Rust `impl`, a Go receiver, a prototype.
        pub owner: ExpressionId,
        pub owner_name: Text,
        /// The trait whose item it implements.
        pub contract: ExpressionId,
        /// What a function returns, a variable holds, or a type alias stands for.
        pub value: ExpressionId,
        pub signature: Text,
        /// The first paragraph of its documentation.
        pub doc: Text,
        /// Where the comment above it starts; without one, `start_line`.
        pub doc_line: U32,
        /// Decorators and attributes are part of the definition.
        pub start_line: U32,
        pub end_line: U32,
    }

    #[repr(u8)]
    pub enum Usage {
        Call,
        MacroCall,
        /// As a value, type or decorator.
        Mention,
        /// The same, on the left of an assignment.
        Write,
        /// A named argument or a part of a literal, which gives a field its first value or asks about it.
        Initial,
        Lookup,
        Import,
        /// An HTTP request, whose method is what is `written`.
        Request,
    }

    #[repr(C)]
    pub struct Reference {
        pub usage: Usage,
        /// How many a call has, or [`Arity::UNKNOWN`].
        pub arguments: u8,
        /// Whether only a type can be its target.
        pub names_type: bool,
        /// The list of their values, perhaps with labels, where those tell overloads apart.
        pub labels: ExpressionId,
        pub target: ExpressionId,
        /// The target as the source spells it. Empty for a mention, which is never listed as unresolved.
        pub written: Text,
        pub scope: Scope,
        pub line: U32,
    }

    /// Where a supertype stands in the order in which members are looked up.
    #[repr(u8)]
    pub enum LookupOrder {
        Above,
        /// Before the type itself.
        Before,
        /// Above the type as an object: it gives static methods.
        Static,
    }

    /// `subtype` inherits from or implements `supertype`. In Rust, neither need be defined in this file.
    #[repr(C)]
    pub struct Inheritance {
        pub implements: bool,
        pub place: LookupOrder,
        pub subtype: ExpressionId,
        pub supertype: ExpressionId,
        pub written: Text,
        pub line: U32,
    }

    #[repr(u8)]
    pub enum BindingKind {
        /// A name of a module that is no definition, usually an import.
        Alias,
        /// A name that other modules can import, in languages that list them.
        Export,
        /// A field of the class in `scope`, with a value that is assigned to it.
        Field,
        /// A field with its declared type.
        TypedField,
        /// A function or variable that another file defines, as a C header declares one.
        Declared,
        /// A name that a framework knows in every file. It starts with the kind of thing that it names.
        Registered,
        /// A function that some statement puts into a field of this name.
        Stored,
    }

    /// A name that stands for an expression. The name `*` brings in all names of a module.
    #[repr(C)]
    pub struct Binding {
        pub kind: BindingKind,
        pub name: Text,
        pub scope: Scope,
        pub value: ExpressionId,
        pub line: U32,
    }

    /// What a mined claim is about. The most pressing come first.
    #[derive(PartialOrd, Ord)]
    #[repr(u8)]
    pub enum MiningRule {
        SafetyComment,
        InvariantComment,
        AuthGuard,
        Shell,
        RawSql,
        Deprecated,
        Raises,
        Environment,
        Doc,
    }

    /// A claim that the source itself makes about the definition in `scope`.
    #[repr(C)]
    pub struct MinedClaim {
        pub rule: MiningRule,
        pub scope: Scope,
        pub text: Text,
        /// The lines that say so.
        pub start_line: U32,
        pub end_line: U32,
    }

    /// What a statement does with a router.
    #[repr(u8)]
    pub enum Step {
        /// It serves the method `word` at `path`: through what one of `targets` names, through the definition that
        /// the statement decorates, or through a function that is written in place.
        Route,
        Decorated,
        Inline,
        /// It serves that through a controller method, whose class or subclasses give the rest. If `other` is 1, the
        /// class's prefix does not apply. `written` is the path if there is no other.
        Action,
        /// The class in `scope` has the prefix `path`. If `other` is 1, only while its base is not in the tree.
        Prefix,
        /// The class in `scope` is marked as a controller, or as a client of the routes that it has.
        Controller,
        Client,
        /// It serves the router `other` at `path`: before that one's own prefix, or in its place.
        Mount,
        Remount,
        /// It is of the framework `word`, with its own prefix `path`. It is served as it is; only once it is mounted;
        /// or either way.
        Root,
        Part,
        Whole,
        /// All routers of the framework `word` are served at `path`.
        GlobalPrefix,
        /// That does not hold for its route at `path`.
        Exempt,
        /// Its routes have their version in their path, after `path`. `version` is that of those without one.
        Versioned,
        /// It is stored in the variable that the first target names, or is whatever that target holds.
        Assigned,
        Named,
        /// It is the field `word` of some object.
        Field,
        /// It is the parameter number `other` of the function in `scope`, or that function's result.
        Parameter,
        Returned,
        /// It is the argument number `other` in a call of the first target.
        Passed,
    }

    #[repr(C)]
    pub struct Routing {
        pub step: Step,
        pub conditional: bool,
        /// Routers are numbered within the file.
        pub router: U32,
        pub other: U32,
        pub word: Text,
        /// An expression's number between two [`PATH_HOLE`]s stands for its value.
        pub path: Text,
        /// Of the API that a route belongs to, for a framework that may put it into the path.
        pub version: Text,
        /// The name that a route has in the description of its API.
        pub operation: Text,
        pub targets: [ExpressionId; 2],
        /// The handler as the source spells it.
        pub written: Text,
        pub scope: Scope,
        pub start_line: U32,
        pub end_line: U32,
    }

    /// A variable or a field in `scope` that holds a piece of a path, in the same format as that of a [`Routing`].
    #[repr(C)]
    pub struct Constant {
        pub name: Text,
        pub scope: Scope,
        pub value: Text,
    }

    #[repr(C)]
    pub struct Setting {
        pub key: Text,
        pub value: Text,
    }
}

/// The name of a [`Binding`] that stands for every name of a module.
pub const GLOB: &str = "*";

/// Starts the registered name of a component, which a file of that name is by default.
pub const COMPONENT: &str = "component ";

/// The version of a route that has none, even where there is a default.
pub const NO_VERSION: &str = "-";

/// The same for a name that needs no import.
pub const GLOBAL: &str = "global ";
/// The same for a name that a namespace takes from another.
pub const USING: &str = "using ";

/// A list of type arguments, parameters or parts is truncated to this length.
pub const MAX_LISTED: usize = 12;

pub const PATH_HOLE: char = '\u{1}';

impl Usage {
    /// Whether it only names something, and so is never listed as unresolved.
    pub fn is_mention(self) -> bool {
        matches!(self, Self::Mention | Self::Write | Self::Initial | Self::Lookup)
    }
}

impl Step {
    pub fn is_route(self) -> bool {
        matches!(self, Self::Route | Self::Decorated | Self::Inline)
    }

    /// Whether it is more than a value being handed on, which any file does.
    pub fn is_telling(self) -> bool {
        !matches!(
            self,
            Self::Assigned | Self::Named | Self::Field | Self::Parameter | Self::Returned | Self::Passed
        )
    }
}

impl DefinitionFlags {
    pub const NONE: Self = Self(U16::new(0));
    /// It belongs to its class, and not to an instance.
    pub const STATIC: Self = Self(U16::new(1));
    /// Only its own file can name it.
    pub const PRIVATE: Self = Self(U16::new(2));
    /// Other files can add to the type.
    pub const OPEN: Self = Self(U16::new(4));
    /// A build with the default options leaves it out.
    pub const COMPILED_OUT: Self = Self(U16::new(8));
    /// A test runner calls it to fill a parameter of its name.
    pub const FIXTURE: Self = Self(U16::new(16));
    pub const YIELDS: Self = Self(U16::new(32));
    /// It can be called as a method of its first parameter.
    pub const EXTENSION: Self = Self(U16::new(64));
    /// A test runner calls it for every test in its reach.
    pub const AUTOMATIC: Self = Self(U16::new(128));

    /// A field that no declaration names: it exists because a method assigns to it.
    pub const ASSIGNED: Self = Self(U16::new(256));
    /// A method that only gives or sets the field of its name, and so stands for that.
    pub const ACCESSOR: Self = Self(U16::new(512));
    /// A function without a name that serves a route, and is named after that.
    pub const INLINE_HANDLER: Self = Self(U16::new(1024));
    /// A method of an object that a function returns.
    pub const RETURNED: Self = Self(U16::new(2048));
    /// It belongs to no namespace, wherever it is written.
    pub const UNSCOPED: Self = Self(U16::new(4096));

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn add(&mut self, flag: Self) {
        self.0 |= flag.0;
    }
}

impl Arity {
    pub const ANY: Self = Self { least: 0, most: u8::MAX };
    /// As a number of arguments.
    pub const UNKNOWN: u8 = u8::MAX;

    /// The number of arguments, if it is fixed.
    pub fn exactly(self) -> u8 {
        if self.least == self.most { self.most } else { Self::UNKNOWN }
    }

    pub fn admits(self, arguments: u8) -> bool {
        (self.least..=self.most).contains(&arguments)
    }
}

impl Scope {
    pub const FILE: Self = Self(U32::MAX_VALUE);

    pub fn get(self) -> Option<DefinitionId> {
        (self != Self::FILE).then_some(DefinitionId(self.0))
    }
}

impl From<DefinitionId> for Scope {
    fn from(definition: DefinitionId) -> Self {
        Self(definition.0)
    }
}

impl Kind {
    pub const ALL: [Self; 15] = {
        use Kind::*;
        [
            Function, Method, Property, Class, Struct, Enum, Interface, Trait, Type, Module, Macro, Constant,
            Variable, Test, Suite,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Method => "method",
            Self::Property => "property",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Type => "type",
            Self::Module | Self::Mixin => "module",
            Self::Macro => "macro",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Test => "test",
            Self::Suite => "suite",
            Self::Field => "field",
        }
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Enum | Self::Type | Self::Mixin)
            || self.is_interface()
    }

    pub fn is_interface(self) -> bool {
        matches!(self, Self::Interface | Self::Trait)
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Property)
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Self::Constant | Self::Variable)
    }
}
