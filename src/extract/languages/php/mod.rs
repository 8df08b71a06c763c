//! PHP.

mod blade;
mod laravel;
mod symfony;

pub use blade::BLADE;

use crate::extract::facts::Usage;
use crate::extract::modules::Modules;
use crate::extract::semantics::{Fields, ImplicitReceiver, Namespaces, Semantics};
use crate::extract::syntax::{
    Draft, Node, RawExpr, RawExprId, child_of_kind, field, last_child, leaves, named_children,
};
use crate::extract::syntax::{Language, Mining, Pattern, RouteRules, Slot, Syntax};
use crate::git::path;

pub static PHP: Language = Language {
    name: "php",
    extensions: &["php", "phtml"],
    interpreters: &["php"],
    scan: blade::add_views,
    grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        instance,
        pattern,
        parameter,
        count_arguments,
        custom,
        self_value: "$this",
        self_type: "self",
        shadowing: false,
        mining: &MINING,
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    modules: &Modules {
        is_unit: |project, folder| project.has_file(&path::join(folder, "composer.json")),
        ..Modules::NONE
    },
    web: &RouteRules {
        is_likely: |source| ["Route::", "Route(", "withRouting("].iter().any(|clue| source.contains(clue)),
        visit: |walker, node| match node.kind() {
            "program"
                if !walker.draft.source.contains("Route(") || walker.draft.source.contains("Route::") =>
            {
                laravel::add_file(walker, node)
            }
            _ => symfony::add_class(walker, node).and(None),
        },
        file_prefix: |path| {
            if path == "routes/api.php" || path.ends_with("/routes/api.php") { "/api" } else { "" }
        },
        ..RouteRules::NONE
    },
    ..Language::USUAL
};

#[rustfmt::skip]
const MINING: Mining = Mining {
    raises: &[("throw new ", "Throws")],
    environment: &["getenv(", "env(", "$_ENV["],
    deprecation: &["@deprecated", "#[Deprecated"],
    auth_guards: &["$this->authorize(", "Gate::authorize(", "#[IsGranted(", "$this->denyAccessUnlessGranted("],
    shell: &["shell_exec(", "passthru(", "proc_open(", "Process::run(", "new Process("],
    sql: &["DB::select(", "DB::statement(", "DB::unprepared(", "->query(", "->prepare(", "->exec("],
    sql_leads: &[],
};

#[rustfmt::skip]
const SEMANTICS: Semantics = Semantics {
    family: "php",
    namespaces: Some(&Namespaces { implied: ImplicitReceiver::Nobody, ..Namespaces::USUAL }),
    constructor: Some("__construct"),
    call_method: Some("__invoke"),
    fields: Fields { apart_from_methods: true, are_virtual: true, ..Fields::USUAL },
    is_open_type: |name| matches!(name, "Exception" | "Throwable"),
    common_methods: &[
        "all", "count", "create", "delete", "each", "filter", "find", "first", "get", "has", "make", "map", "save", "set",
        "toArray", "update", "where", "with",
    ],
    ..Semantics::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match (node.kind(), field(node, "body")) {
        ("namespace_definition", body) => {
            let name = field(node, "name").map_or("", |name| draft.text(name));
            match body {
                Some(_) => draft.namespace(node.byte_range(), name),
                None => draft.package(node.start_byte(), name),
            }
        }
        ("enum_case", _) => field(node, "name").into_iter().for_each(|name| draft.enum_constant(name, node)),
        // Laravel runs a job that is dispatched.
        ("scoped_call_expression", _) => {
            let (object, at) = (draft.wrap(RawExpr::Instance, field(node, "scope")), node.end_byte() - 1);
            let handle = draft.add(RawExpr::Member { object, name: "handle", at });
            draft.refer(Usage::Mention, handle, "");
        }
        ("anonymous_class", Some(body)) => {
            let clauses =
                named_children(node).into_iter().filter(|clause| clause.kind().ends_with("_clause"));
            let supertypes: Vec<_> = clauses.flat_map(named_children).map(|of| draft.value(of)).collect();
            draft.define_anonymous("new", &supertypes, body);
        }
        (_, group) => {
            let shared = child_of_kind(node, &["namespace_name"]).map(leaves).unwrap_or_default();
            for clause in named_children(group.unwrap_or(node))
                .into_iter()
                .filter(|clause| clause.kind() == "namespace_use_clause")
            {
                let names = [shared.clone(), clause.named_child(0).map(leaves).unwrap_or_default()].concat();
                draft.import(&names, field(clause, "alias").map(|alias| draft.text(alias)));
            }
        }
    }
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match (node.kind(), draft.text(node)) {
        ("name" | "relative_scope", "self" | "static") => {
            draft.add(RawExpr::Name { name: "self", at: node.start_byte() })
        }
        ("name" | "relative_scope", "parent") => draft.base(node),
        ("name" | "variable_name", _) => draft.name(node),
        ("qualified_name", text) => {
            draft.path(text.starts_with('\\').then_some(RawExprId::ROOT), &leaves(node))
        }
        ("member_access_expression" | "nullsafe_member_access_expression", _) => {
            member(draft, node, "object")
        }
        ("scoped_property_access_expression", _) => {
            let class = draft.value(field(node, "scope"));
            draft.member(class, field(node, "name").and_then(last_child))
        }
        ("class_constant_access_expression", text) if text.ends_with("::class") => {
            draft.value(node.named_child(0))
        }
        ("class_constant_access_expression", _) => {
            let class = draft.value(node.named_child(0));
            draft.member(class, last_child(node))
        }
        ("member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression", _) => {
            let method = member(draft, node, if field(node, "scope").is_some() { "scope" } else { "object" });
            draft.add(RawExpr::Call(method))
        }
        ("function_call_expression", _) => draft.wrap(RawExpr::Call, field(node, "function")),
        ("object_creation_expression", _) => draft.instance(node.named_child(0)),
        ("parenthesized_expression" | "argument" | "clone_expression", _) => draft.value(last_child(node)),
        ("assignment_expression", _) => draft.value(field(node, "right")),
        ("binary_expression", _) if child_of_kind(node, &["??"]).is_some() => {
            draft.one_of(node, ["left", "right"])
        }
        ("conditional_expression", _) => draft.one_of(node, ["body", "alternative"]),
        ("null" | "throw_expression", _) => RawExprId::NOTHING,
        ("string" | "encapsed_string" | "integer" | "boolean" | "array_creation_expression", _) => {
            RawExprId::LITERAL
        }
        _ => RawExprId::UNKNOWN,
    }
}

/// A name that a variable holds is not known.
fn member<'s>(draft: &mut Draft<'s>, node: Node<'s>, object: &str) -> RawExprId {
    let object = draft.value(field(node, object));
    draft.member(object, field(node, "name").filter(|name| name.kind() == "name"))
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match (node.kind(), draft.text(node)) {
        ("name" | "qualified_name", _) => draft.wrap(RawExpr::Instance, node),
        ("named_type" | "optional_type" | "intersection_type", _) => draft.instance(node.named_child(0)),
        ("union_type" | "type_list", _) => draft.any_of(&named_children(node)),
        ("primitive_type", "null") => RawExprId::NOTHING,
        ("primitive_type", name) if !matches!(name, "mixed" | "object" | "callable" | "iterable") => {
            RawExprId::LITERAL
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn pattern(node: Node<'_>, _: &str) -> Pattern {
    match node.kind() {
        "variable_name" | "name" => Pattern::Name,
        "list_literal" | "pair" | "by_ref" => Pattern::Children,
        _ => Pattern::Nothing,
    }
}

fn parameter(_: &mut Draft<'_>, node: Node<'_>) -> Option<(Slot, RawExprId)> {
    let slot = match field(node, "default_value") {
        _ if node.kind() == "variadic_parameter" => Slot::Rest,
        Some(_) => Slot::Optional,
        None => Slot::Required,
    };
    Some((slot, RawExprId::UNKNOWN))
}

fn count_arguments(list: Node<'_>) -> Option<usize> {
    let all = named_children(list);
    let is_spread =
        |argument: &Node<'_>| argument.named_child(0).unwrap_or(*argument).kind().starts_with("variadic_");
    (!all.iter().any(is_spread)).then_some(all.len())
}
