//! The registry of parsed languages, and what a language has to provide. Each lives in its own folder.

mod annotations;
mod c;
mod conditionals;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod resources;
mod ruby;
mod rust;
mod semantics;
mod swift;

use std::sync::OnceLock;

pub use semantics::*;
use tree_sitter::Node;

use super::facts::{Facts, Step};
use super::syntax::{Call, Draft, Part, Piece, Router, Rules, TermId, Walker, named_children};

pub static LANGUAGES: &[&Language] = &[
    &python::PYTHON,
    &javascript::JAVASCRIPT,
    &javascript::TYPESCRIPT,
    &javascript::TSX,
    &rust::RUST,
    &go::GO,
    &javascript::VUE,
    &javascript::SVELTE,
    &java::JAVA,
    &kotlin::KOTLIN,
    &csharp::CSHARP,
    &c::C,
    &c::HEADER,
    &c::CPP,
    &ruby::RUBY,
    &php::PHP,
    &swift::SWIFT,
];

pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// For a file in which only some parts are code: the same text, with all else blanked.
    pub(super) script: Option<fn(&str) -> String>,
    pub(super) grammar: fn() -> tree_sitter::Language,
    /// Query files, joined in this order.
    pub(super) queries: &'static [&'static str],
    /// Compiled on first use, because answering from the index never needs them.
    pub(super) rules: OnceLock<Rules>,
    pub(super) syntax: &'static Syntax,
    pub semantics: &'static Semantics,
    pub modules: &'static Modules,
    pub web: &'static Web,
}

impl Language {
    /// Whether code in one can call code in the other.
    pub fn is_kin_of(&self, other: &Self) -> bool {
        self.semantics.family == other.semantics.family
    }
}

type Reader = for<'s> fn(&mut Draft<'s>, Node<'s>) -> TermId;

/// How to read the nodes that the queries capture.
pub(super) struct Syntax {
    /// The value of an expression.
    pub value: Reader,
    /// A value that has the given type.
    pub instance: Reader,
    /// Which part of a pattern binds names.
    pub pattern: fn(Node<'_>, &str) -> Pattern,
    /// The value of a part of a pattern, given that of the whole.
    pub part: for<'s> fn(&mut Draft<'s>, Part<'s>, TermId) -> TermId,
    /// What a child of `@parameters` takes, with a value of its type. `None` if it is no parameter.
    pub parameter: for<'s> fn(&mut Draft<'s>, Node<'s>) -> Option<(Slot, TermId)>,
    /// How many `@arguments` a call has. `None` if that cannot be told.
    pub count_arguments: fn(Node<'_>) -> Option<usize>,
    /// What an argument says about the overload that it is for.
    pub label: Option<Reader>,
    /// Reads a `@custom` capture, such as an import, whose shape is too free for a query.
    pub custom: for<'s> fn(&mut Draft<'s>, Node<'s>),
    /// Rewrites the source, keeping every offset, so that the grammar sees more of it.
    pub reveal: Option<fn(&str) -> Option<String>>,
    /// How a line at the left margin starts a definition. After a syntax error, parsing starts anew there.
    pub definition_starts: &'static [&'static str],
    /// What a method calls its object and its class. Empty where there is no such word.
    pub self_value: &'static str,
    pub self_type: &'static str,
    /// Whether a declaration hides earlier ones from there on. If not, all that share a name and scope are one
    /// variable.
    pub shadowing: bool,
    /// Whether statements in a class body see its members by their bare names.
    pub class_body_scope: bool,
    pub mining: &'static Mining,
}

impl Syntax {
    /// What most languages have, for each to start from.
    const USUAL: Self = Self {
        value: |_, _| TermId::UNKNOWN,
        instance: |_, _| TermId::UNKNOWN,
        pattern: |node, _| if node.named_child_count() == 0 { Pattern::Name } else { Pattern::Children },
        part: |_, _, _| TermId::UNKNOWN,
        parameter: |_, _| None,
        count_arguments: |list| Some(named_children(list).len()),
        label: None,
        custom: |_, _| {},
        reveal: None,
        definition_starts: &[],
        self_value: "this",
        self_type: "",
        shadowing: true,
        class_body_scope: false,
        mining: &Mining {
            raises: &[],
            environment: &[],
            deprecation: &[],
            auth_guards: &[],
            shell: &[],
            sql: &[],
            sql_leads: &[],
        },
    };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Required,
    Optional,
    /// Any number of arguments.
    Rest,
}

/// The spellings that claims are mined from. Each counts only in code, and only where a name starts.
pub(super) struct Mining {
    /// What comes before the name or message of an error, each with the verb for it.
    pub raises: &'static [(&'static str, &'static str)],
    /// What comes before the name of an environment variable.
    pub environment: &'static [&'static str],
    /// These also count in comments and docstrings, at the start of a line.
    pub deprecation: &'static [&'static str],
    pub auth_guards: &'static [&'static str],
    pub shell: &'static [&'static str],
    /// Calls that run their argument as SQL.
    pub sql: &'static [&'static str],
    /// What may stand between such a call's bracket and the SQL, in this order.
    pub sql_leads: &'static [&'static str],
}

/// The HTTP methods, in the case that most frameworks' functions have.
pub const METHODS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];

/// `None` leaves a node to the walker. Otherwise it has been dealt with, and may be a router.
type Visited = Option<Option<Router>>;

/// How a language's web frameworks declare routes.
pub struct Web {
    /// Whether a file is worth walking.
    pub(super) is_likely: fn(&str) -> bool,
    pub(super) visit: for<'d, 's> fn(&mut Walker<'d, 's>, Node<'s>) -> Visited,
    pub(super) visit_call: for<'d, 's> fn(&mut Walker<'d, 's>, &Call<'s>) -> Visited,
    /// The name and the declaration of each of a function's parameters, but its receiver.
    pub(super) parameters: for<'s> fn(&Draft<'s>, Node<'s>) -> Vec<(&'s str, Node<'s>)>,
    /// How a type is served, and its framework, if it is a router.
    pub(super) router_type: fn(&str) -> Option<(Step, &'static str)>,
    /// Whether a condition only says that the file is run as a program.
    pub(super) is_main_guard: fn(&str) -> bool,
    /// The pieces of a path that a macro formats.
    pub(super) formatted: for<'s> fn(&mut Draft<'s>, Node<'s>) -> Option<Vec<Piece>>,
    /// Kinds of node.
    pub(super) calls: &'static [&'static str],
    pub(super) members: &'static [&'static str],
    pub(super) functions: &'static [&'static str],
    /// Each with the fields of its target and its value, and whether it declares the target.
    pub(super) assignments: &'static [(&'static str, [&'static str; 2], bool)],
    /// Kinds of node whose value is that of their last child.
    pub(super) wrappers: &'static [&'static str],
    /// Methods that make a handler of their object.
    pub(super) adapters: &'static [&'static str],
    /// Whether a method calls its object by a short name of its own choice.
    pub(super) has_receivers: bool,
    /// Where a file's place is its route. Without a project, it says only whether that could be so.
    pub file_routes: Option<RouteOfFile>,
    /// What a file's path puts before all of its routes.
    pub file_prefix: fn(&str) -> &'static str,
}

impl Web {
    /// For a language without a known framework, and for one whose `visit` does all the work.
    const NONE: Self = Self {
        is_likely: |_| false,
        visit: |_, _| None,
        visit_call: |_, _| None,
        parameters: |_, _| Vec::new(),
        router_type: |_| None,
        is_main_guard: |_| false,
        formatted: |_, _| None,
        calls: &[],
        members: &[],
        functions: &[],
        assignments: &[],
        wrappers: &[],
        adapters: &[],
        has_receivers: false,
        file_routes: None,
        file_prefix: |_| "",
    };
}

type RouteOfFile = fn(Option<&dyn Project>, &str) -> Option<FileRoute>;

pub struct FileRoute {
    pub framework: &'static str,
    pub path: String,
    /// Each export that would serve it, with its method.
    pub handlers: &'static [(&'static str, &'static str)],
}

pub(super) enum Pattern {
    Name,
    Children,
    /// Every child but the one in this field.
    Except(&'static str),
    Nothing,
}

/// The rules for finding the file that an import names.
pub struct Modules {
    pub locate: fn(&dyn Project, &Import<'_>) -> Option<Location>,
    /// A module that is reached as a member of the module at the given path, without an import.
    pub submodule: fn(&dyn Project, &str, &str) -> Option<Location>,
    /// A module that the given file can name without importing it.
    pub global: fn(&dyn Project, &str, &str) -> Option<Location>,
    /// File stems that stand for their folder, such as `index`.
    pub folder_stems: &'static [&'static str],
    pub manifests: &'static [Manifest],
}

impl Modules {
    /// For a language whose imports name no files.
    const NONE: Self = Self {
        locate: |_, _| None,
        submodule: no_module,
        global: no_module,
        folder_stems: &[],
        manifests: &[],
    };
}

/// The specifier by which the graph asks for a module's parent.
pub const PARENT_MODULE: &str = "super";

/// The setting under which a source file names its package, where a folder is one.
pub const PACKAGE_CLAUSE: &str = "package clause";

pub struct Import<'a> {
    /// The path of the importing file.
    pub from: &'a str,
    /// The modules inside that file that hold the import, outermost first.
    pub inside: &'a [&'a str],
    pub specifier: &'a str,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Location {
    File(String),
    Folder(String),
}

/// A file that configures how imports are found.
pub struct Manifest {
    /// Takes a file name.
    pub matches: fn(&str) -> bool,
    /// Its name, if such a file makes its folder a package.
    pub package_file: Option<&'static str>,
    /// Gives `None` if the file is malformed.
    pub read: fn(&str) -> Option<Settings>,
}

/// Keys and values, in the manifest's order.
pub type Settings = Vec<(String, String)>;

/// What import rules may ask about the tree. The graph answers from the index, which this module must not know.
pub trait Project {
    fn has_file(&self, path: &str) -> bool;
    fn has_folder(&self, path: &str) -> bool;
    /// The first file directly in `folder` that is wanted.
    fn find_in(&self, folder: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<&str>;
    /// `None` if there is no such file.
    fn facts(&self, path: &str) -> Option<Facts<'_>>;
    /// The files named `name` in any folder named `folder`.
    fn files_named(&self, folder: &str, name: &str) -> Vec<&str>;
    /// The manifests named `file_name` that declare the package `name`.
    fn manifests_of(&self, name: &str, file_name: &str) -> Vec<&str>;
}

fn first_file(project: &dyn Project, candidates: impl IntoIterator<Item = String>) -> Option<Location> {
    candidates.into_iter().find(|path| project.has_file(path)).map(Location::File)
}

/// Of several files that could be meant, the one that shares the most folders with `from`. A tie gives `None`,
/// because a guess here would become a wrong `exact` edge.
fn nearest<'p>(from: &str, paths: Vec<&'p str>) -> Option<&'p str> {
    let shared = |path: &str| path.split('/').zip(from.split('/')).take_while(|(a, b)| a == b).count();
    let most = paths.iter().map(|path| shared(path)).max()?;
    let mut best = paths.into_iter().filter(|path| shared(path) == most);
    best.next().filter(|_| best.next().is_none())
}

fn no_module(_: &dyn Project, _: &str, _: &str) -> Option<Location> {
    None
}

fn is_capitalized(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
