//! The one extractor that all languages share, and what a [`Language`] has to give it.
//!
//! [`parse`] gets syntax trees, [`rules`] runs a language's queries over them and fills a [`Draft`], and [`finish`]
//! turns the draft into facts, using [`scopes`] and [`bind`] to replace local names by what they stand for.
//! Before that, [`routers`] adds what the file does with HTTP routers. [`mine`] then adds
//! the claims that the source makes about itself.

mod bind;
mod brackets;
pub(super) mod conditionals;
mod declare;
mod draft;
mod expressions;
mod fields;
mod finish;
mod grammar;
mod inference;
mod links;
mod markup;
mod mine;
mod namespaces;
mod outline;
pub(super) mod parse;
mod query;
mod raw_expr;
mod requests;
mod rewrite;
mod route_paths;
mod router_calls;
mod routers;
mod routing;
mod rules;
mod scopes;
mod strings;
mod tree;

pub use brackets::closing_bracket;
pub use declare::{DeclaredValue, Part};
pub use draft::{Declares, Draft, child_after, child_of_kind, field, last_child, leaves, named_children};
pub use markup::Names;
pub use raw_expr::{RawExpr, RawExprId};
pub use rewrite::SourceRewrites;
pub use routers::{Call, Walker};
pub use routing::{Piece, Router};
pub use tree::{Node, Start, Tree, TreeBuilder};

pub use grammar::Grammar;
pub use rules::Rules;

use super::Parse;
use super::facts::{FactsBuilder, Step};
use super::modules::{Modules, Project};
use super::semantics::{ANY_FAMILY, Semantics};

pub(super) fn extract(
    language: &Language,
    loaded: Option<&'static (Grammar, Rules)>,
    text: &str,
    script: Option<&Script>,
    facts: &mut FactsBuilder,
) -> Parse {
    let source = script.map_or(text, |script| &script.code);
    let made_names = typed_arena::Arena::new();
    let (trees, parse) = match loaded {
        Some((grammar, _)) => parse::parse(grammar, language.syntax, source),
        None => (Vec::new(), Parse::Complete),
    };
    let branches = loaded
        .filter(|_| language.syntax.has_conditionals)
        .and_then(|(grammar, _)| parse::other_branches(grammar, language.syntax, source));
    let mut draft = Draft::new(language, source, &made_names);
    let mut has_all_matches = true;
    if let Some((_, rules)) = loaded {
        has_all_matches &= rules.apply(&trees, None, &mut draft);
        if let Some((tree, ranges)) = &branches {
            has_all_matches &= rules.apply(std::slice::from_ref(tree), Some(ranges), &mut draft);
        }
    }
    (language.scan)(&mut draft, text);
    let has_all_routes = routers::follow(language.web, &trees, &mut draft);
    draft.add_template_names();
    draft.add_requests();
    finish::finish(draft, facts);
    mine::mine(language.syntax.mining, &trees, source, facts);
    if let Some(lines) = script.and_then(|script| script.lines.as_ref()) {
        facts.move_lines(lines);
    }
    if has_all_matches && has_all_routes { parse } else { Parse::Abandoned }
}

pub struct Language {
    pub name: &'static str,
    /// How its files' names end, after a dot. Of two languages that fit a file, the first in the registry has it.
    pub extensions: &'static [&'static str],
    /// Whole names, such as `Rakefile`.
    pub file_names: &'static [&'static str],
    /// What the first line of a script without an extension may name, less any version.
    pub interpreters: &'static [&'static str],
    pub purpose: Purpose,
    /// For a file in which only some parts are code.
    pub(in crate::extract) script: Option<fn(&str) -> Script>,
    pub(in crate::extract) grammar: Option<fn() -> tree_sitter::Language>,
    /// Query files, joined in this order.
    pub(in crate::extract) queries: &'static [&'static str],
    /// Reads what the queries cannot, such as markup. It runs after them, and gets the text of the whole file.
    pub(in crate::extract) scan: for<'s> fn(&mut Draft<'s>, &'s str),
    pub(in crate::extract) syntax: &'static Syntax,
    pub semantics: &'static Semantics,
    pub modules: &'static Modules,
    pub web: &'static RouteRules,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Program,
    /// A program whose file can be rendered as a whole.
    Component,
    /// Markup that a program of any language may render.
    Template,
    /// Schemas, scripts and settings around a program.
    Support,
}

/// The code of a file that holds more than code.
pub(in crate::extract) struct Script {
    pub code: String,
    /// For each of its lines, that of the file. `None` if the rest was only blanked, which keeps every offset.
    pub lines: Option<Vec<u32>>,
    /// What is searched in place of the file's text, on the file's own lines.
    pub words: Option<String>,
}

impl From<String> for Script {
    fn from(code: String) -> Self {
        Self { code, lines: None, words: None }
    }
}

impl Language {
    /// For each language to start from.
    pub(in crate::extract) const USUAL: Self = Self {
        name: "",
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        purpose: Purpose::Program,
        script: None,
        grammar: None,
        queries: &[],
        scan: |_, _| {},
        syntax: &Syntax::USUAL,
        semantics: &Semantics::USUAL,
        modules: &Modules::NONE,
        web: &RouteRules::NONE,
    };

    /// Whether applications are written in it.
    pub fn is_program(&self) -> bool {
        matches!(self.purpose, Purpose::Program | Purpose::Component)
    }

    /// Whether a file as a whole can be rendered.
    pub fn is_markup(&self) -> bool {
        matches!(self.purpose, Purpose::Template | Purpose::Component)
    }

    /// Whether code in one can call code in the other.
    pub fn is_same_family(&self, other: &Self) -> bool {
        let is_shared = |language: &Self| language.semantics.family == ANY_FAMILY;
        self.semantics.family == other.semantics.family || is_shared(self) || is_shared(other)
    }
}

type Reader = for<'s> fn(&mut Draft<'s>, Node<'s>) -> RawExprId;

/// How to read the nodes that the queries capture.
pub(in crate::extract) struct Syntax {
    /// The value of an expression.
    pub value: Reader,
    /// A value that has the given type.
    pub instance: Reader,
    /// Which part of a pattern binds names.
    pub pattern: fn(Node<'_>, &str) -> Pattern,
    /// The value of a part of a pattern, given that of the whole.
    pub part: for<'s> fn(&mut Draft<'s>, Part<'s>, RawExprId) -> RawExprId,
    /// What a child of `@parameters` takes, with a value of its type. `None` if it is no parameter.
    pub parameter: for<'s> fn(&mut Draft<'s>, Node<'s>) -> Option<(Slot, RawExprId)>,
    /// How many `@arguments` a call has. `None` if that cannot be told.
    pub count_arguments: fn(Node<'_>) -> Option<usize>,
    /// What an argument says about the overload that it is for.
    pub label: Option<Reader>,
    /// Reads the named arguments of a call of this callee, which may set or read fields.
    pub keywords: Option<for<'s> fn(&mut Draft<'s>, RawExprId, &[Node<'s>])>,
    /// Reads a `@custom` capture, such as an import, whose shape is too free for a query.
    pub custom: for<'s> fn(&mut Draft<'s>, Node<'s>),
    /// A faster parser that builds the grammar's trees. Where it gives `None`, the grammar is used.
    pub own_parser: Option<fn(&'static Grammar, &str) -> Option<Tree>>,
    /// Rewrites the source, keeping every offset, so that the grammar sees more of it.
    pub preprocess: Option<fn(&str) -> Option<String>>,
    /// Whether it has `#if`, whose branches may split a statement.
    pub has_conditionals: bool,
    /// How a line at the left margin starts a definition. After a syntax error, parsing restarts there.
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
    pub const USUAL: Self = Self {
        value: |_, _| RawExprId::UNKNOWN,
        instance: |_, _| RawExprId::UNKNOWN,
        pattern: |node, _| if node.named_child_count() == 0 { Pattern::Name } else { Pattern::Children },
        part: |_, _, _| RawExprId::UNKNOWN,
        parameter: |_, _| None,
        count_arguments: |list| Some(named_children(list).len()),
        label: None,
        keywords: None,
        custom: |_, _| {},
        own_parser: None,
        preprocess: None,
        has_conditionals: false,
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
pub(in crate::extract) enum Slot {
    Required,
    Optional,
    /// Any number of arguments.
    Rest,
}

/// The spellings that claims are mined from. Each counts only in code, and only where a name starts.
pub(in crate::extract) struct Mining {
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
pub(in crate::extract) type Visited = Option<Option<Router>>;

/// How a language's web frameworks declare routes.
pub struct RouteRules {
    /// Whether a file is worth walking.
    pub(in crate::extract) is_likely: fn(&str) -> bool,
    pub(in crate::extract) visit: for<'d, 's> fn(&mut Walker<'d, 's>, Node<'s>) -> Visited,
    pub(in crate::extract) visit_call: for<'d, 's> fn(&mut Walker<'d, 's>, &Call<'s>) -> Visited,
    /// The name and the declaration of each of a function's parameters, but its receiver.
    pub(in crate::extract) parameters: for<'s> fn(&Draft<'s>, Node<'s>) -> Vec<(&'s str, Node<'s>)>,
    /// How a type is served, and its framework, if it is a router.
    pub(in crate::extract) router_type: fn(&str) -> Option<(Step, &'static str)>,
    /// Whether a condition only says that the file is run as a program.
    pub(in crate::extract) is_main_guard: fn(&str) -> bool,
    /// The pieces of a path that a macro formats.
    pub(in crate::extract) formatted: for<'s> fn(&mut Draft<'s>, Node<'s>) -> Option<Vec<Piece>>,
    /// Kinds of node.
    pub(in crate::extract) calls: &'static [&'static str],
    pub(in crate::extract) members: &'static [&'static str],
    pub(in crate::extract) functions: &'static [&'static str],
    /// Each with the fields of its target and its value, and whether it declares the target.
    pub(in crate::extract) assignments: &'static [(&'static str, [&'static str; 2], bool)],
    /// Kinds of node whose value is that of their last child.
    pub(in crate::extract) wrappers: &'static [&'static str],
    /// Methods that make a handler of their object.
    pub(in crate::extract) adapters: &'static [&'static str],
    /// Whether a method calls its object by a short name of its own choice.
    pub(in crate::extract) has_receivers: bool,
    /// Where a file's place is its route. Without a project, it says only whether that could be so.
    pub file_routes: Option<RouteOfFile>,
    /// What a file's path puts before all of its routes, unless other code says where they are served.
    pub file_prefix: fn(&str) -> &'static str,
    /// Fills in a path from the names of a controller and its method.
    pub fill: fn(&str, &str, &str) -> String,
}

impl RouteRules {
    /// For a language without a known framework, and for one whose `visit` does all the work.
    pub(in crate::extract) const NONE: Self = Self {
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
        fill: |path, _, _| path.to_owned(),
    };
}

type RouteOfFile = fn(Option<&dyn Project>, &str) -> Option<FileRoute>;

pub struct FileRoute {
    pub framework: &'static str,
    pub path: String,
    /// Each export that would serve it, with its method.
    pub handlers: &'static [(&'static str, &'static str)],
}

pub(in crate::extract) enum Pattern {
    Name,
    Children,
    /// Every child but the one in this field.
    Except(&'static str),
    Nothing,
}
