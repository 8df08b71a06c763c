//! What the graph needs to know of a language.

/// The names of the methods that `x[…]` and `*x` are taken to call.
pub const INDEX: &str = "[]";
pub const DEREFERENCE: &str = "*";

/// The tag of a file whose wholesale imports count for every other.
pub const GLOBAL_IMPORTS: &str = "global imports";

/// The family of templates that serve programs of any language.
pub const ANY_FAMILY: &str = "any";

/// The rules for looking names up.
pub struct Semantics {
    /// Languages of one family can call each other.
    pub family: &'static str,
    /// `None` where each file or folder is a module.
    pub namespaces: Option<&'static Namespaces>,
    /// The method that runs when a class is called. Empty if it has the name of its class.
    pub constructor: Option<&'static str>,
    /// The method that runs when an object is called.
    pub call_method: Option<&'static str>,
    /// Whether a subclass can override a concrete type's method. An interface's always can be implemented.
    pub virtual_methods: bool,
    pub fields: Fields,
    /// Whether the bare names of a template are members of the class that names it.
    pub hosts_templates: bool,
    /// Whether a definition that the default build excludes has no effect on the ids of same-named symbols.
    pub compiled_out_gives_way: bool,
    /// Whether a type implements an interface merely by having its methods.
    pub structural_interfaces: bool,
    /// Whether other modules see only what a module exports by name.
    pub explicit_exports: bool,
    /// Whether a module inside a file sees the names around it.
    pub inner_modules_see_outer: bool,
    /// Whether a name that a module does not have may be one that any file has registered as a global.
    pub has_globals: bool,
    /// Whether the files of a folder share their top-level names.
    pub folder_is_package: bool,
    /// Whether `import *` brings in this name.
    pub glob_includes: fn(&str) -> bool,
    /// Whether it also replaces a name that was bound above it.
    pub glob_replaces: bool,
    /// Outside base classes that add no methods of note.
    pub inert_bases: &'static [&'static str],
    /// Whether calling this outside name surely gives an outside value, as a constructor does.
    pub makes_outside_value: fn(&str) -> bool,
    /// Whether a value of this outside type is often of one of the repository's own, as with an interface.
    pub is_open_type: fn(&str) -> bool,
    /// Methods of the pointers and promises that are otherwise seen through.
    pub wrapper_methods: &'static [&'static str],
    /// The associated type by which a type of the repository's own is such a pointer.
    pub pointer_target: Option<&'static str>,
    pub containers: &'static Containers,
    /// Whether an outside type with arguments holds the last of them, and not the first.
    pub is_map: fn(&str) -> bool,
    /// Whether other folders can import the package of this name.
    pub is_importable: fn(&str) -> bool,
    /// How the names of methods start that the language calls by itself, as for an operator.
    pub special_methods: &'static [&'static str],
    /// The functions that the runtime, or a library that nearly every program has, calls by their names.
    pub entry_points: &'static [&'static str],
    /// Whether code outside the repository may name a definition, given its name and its signature.
    pub is_public: fn(&str, &str) -> bool,
    /// The file whose fixtures serve all tests in and below its folder.
    pub fixture_file: Option<&'static str>,
    /// Methods of built-in types. A match by such a name alone is too weak to spend a packet's budget on.
    pub common_methods: &'static [&'static str],
}

/// How fields are named and found.
pub struct Fields {
    /// Whether a type may have a field and a method of one name.
    pub apart_from_methods: bool,
    /// Whether a field is looked up in the object at run time, so that a subclass's takes the place of its base's.
    pub are_virtual: bool,
    /// Whether the constants of an enum can be named without it.
    pub has_bare_constants: bool,
    /// The field that a name stands for where no method has it, as `getSize` does for `size`. With `true`, it sets it.
    pub behind_accessor: fn(&str) -> Option<(String, bool)>,
    /// The reverse: the other names by which a field is used.
    pub accessors: fn(&str) -> Vec<String>,
}

impl Fields {
    pub(super) const USUAL: Self = Self {
        apart_from_methods: false,
        are_virtual: false,
        has_bare_constants: false,
        behind_accessor: |_| None,
        accessors: |_| Vec::new(),
    };
}

/// For a language in which a name is found by its namespace, whichever file defines it.
pub struct Namespaces {
    /// Whether code sees the namespaces around its own.
    pub sees_parents: bool,
    /// Whether opening a namespace also lets code name those inside it.
    pub opens_inner_spaces: bool,
    pub implied: ImplicitReceiver,
    pub overloads: Overloads,
    /// Whether a value is often passed for a parameter of another type, and a method hides its base's overloads.
    pub converts_freely: bool,
    /// Whether any file can give a type more methods.
    pub has_extensions: bool,
    /// Whether a receiver of unknown type may be a class, and so have static methods.
    pub classes_are_values: bool,
    /// Whether a file sees only what the files that it includes declare.
    pub needs_include: bool,
}

/// Whose members a name without a receiver can mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImplicitReceiver {
    Nobody,
    OwnType,
    /// Also those of a mixin that a framework may have added.
    Mixins,
    /// Also those of any object that a block is run on.
    AnyObject,
}

/// What tells functions of one name apart, besides the number of their arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overloads {
    None,
    ByType,
    ByLabel,
}

/// Among labels: an argument that has none, a block after the brackets, and what ends that of an optional parameter.
pub const NO_LABEL: &str = "_";
pub const TRAILING_BLOCK: &str = "{}";
pub const OPTIONAL_LABEL: char = '?';

impl Namespaces {
    pub(super) const USUAL: Self = Self {
        sees_parents: false,
        opens_inner_spaces: false,
        implied: ImplicitReceiver::OwnType,
        overloads: Overloads::None,
        converts_freely: false,
        has_extensions: false,
        classes_are_values: false,
        needs_include: false,
    };
}

/// The methods of built-in containers that lead to what they hold.
pub struct Containers {
    pub give_element: &'static [&'static str],
    /// These give another container of the same things, such as an iterator or an option.
    pub give_container: &'static [&'static str],
    /// These call their first argument with an element.
    pub pass_element: &'static [&'static str],
    /// Those of the others that give a map's keys too, and so say nothing about a map.
    pub give_keys: &'static [&'static str],
}

impl Semantics {
    /// What most languages with classes have, for each to start from.
    pub(super) const USUAL: Self = Self {
        family: "",
        namespaces: None,
        constructor: None,
        call_method: None,
        virtual_methods: true,
        fields: Fields::USUAL,
        hosts_templates: false,
        compiled_out_gives_way: false,
        structural_interfaces: false,
        explicit_exports: false,
        inner_modules_see_outer: true,
        has_globals: false,
        folder_is_package: false,
        glob_includes: |_| true,
        glob_replaces: false,
        inert_bases: &[],
        makes_outside_value: is_capitalized,
        is_open_type: |_| false,
        wrapper_methods: &[],
        pointer_target: None,
        containers: &Containers { give_element: &[], give_container: &[], pass_element: &[], give_keys: &[] },
        is_map: |name| ["Map", "Dict", "dict", "map"].iter().any(|word| name.contains(word)),
        is_importable: |_| true,
        special_methods: &["__", "operator", "~"],
        entry_points: &["main"],
        is_public: |_, signature| !has_modifier(signature, &["private", "internal"]),
        fixture_file: None,
        common_methods: &[],
    };

    /// Whether another file sees a name only by importing it, or the file that defines it.
    pub fn has_modules(&self) -> bool {
        self.namespaces.is_none() && !self.folder_is_package
    }
}

pub(super) fn is_capitalized(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Whether one of these words stands before a signature's parameters.
pub fn has_modifier(signature: &str, modifiers: &[&str]) -> bool {
    signature.split('(').next().unwrap_or_default().split(' ').any(|word| modifiers.contains(&word))
}
