//! JavaScript, TypeScript, TSX and the scripts of components, which share their modules and most of their syntax.

mod components;
mod frameworks;
mod imports;
mod locate;
mod manifests;
mod nest;
mod next;
mod objects;
mod options;
mod preprocess;
mod types;
mod web;

pub(super) use manifests::read_base_config;

use super::is_capitalized;
use crate::extract::facts::Usage;
use crate::extract::semantics::{Containers, Fields, Semantics, has_modifier};
use crate::extract::syntax::{Draft, Node, Part, RawExpr, RawExprId, field, named_children};
use crate::extract::syntax::{Language, Mining, Pattern, Purpose, Syntax};

const COMMONJS: &str = include_str!("commonjs.scm");
const DEFINITIONS: &str = include_str!("definitions.scm");
const JSX: &str = include_str!("jsx.scm");
const TYPES: &str = include_str!("typescript.scm");
const TYPE_REFERENCES: &str = include_str!("type_references.scm");

pub static JAVASCRIPT: Language = Language {
    name: "javascript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    file_names: &["Jakefile"],
    interpreters: &["node", "nodejs", "zx"],
    grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
    queries: &[COMMONJS, JSX, include_str!("javascript.scm"), DEFINITIONS],
    ..SHARED
};
pub static TYPESCRIPT: Language = Language {
    extensions: &["ts", "mts", "cts"],
    interpreters: &["ts-node", "tsx", "deno", "bun"],
    ..SHARED
};
pub static TSX: Language = Language {
    extensions: &["tsx"],
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
    queries: &[COMMONJS, JSX, TYPES, DEFINITIONS, TYPE_REFERENCES],
    ..SHARED
};
pub static VUE: Language = Language {
    name: "vue",
    extensions: &["vue"],
    queries: &[include_str!("vue.scm"), COMMONJS, TYPES, DEFINITIONS, TYPE_REFERENCES],
    scan: components::read_vue,
    ..COMPONENT
};
pub static SVELTE: Language = Language { name: "svelte", extensions: &["svelte"], ..COMPONENT };
pub static ASTRO: Language = Language { name: "astro", extensions: &["astro"], ..COMPONENT };

const COMPONENT: Language = Language {
    purpose: Purpose::Component,
    script: Some(components::scripts),
    scan: components::read_braces,
    ..SHARED
};
const SHARED: Language = Language {
    name: "typescript",
    grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    queries: &[COMMONJS, TYPES, DEFINITIONS, TYPE_REFERENCES],
    scan: frameworks::scan,
    syntax: &SYNTAX,
    semantics: &SEMANTICS,
    modules: &locate::MODULES,
    web: &web::WEB,
    ..Language::USUAL
};

static SYNTAX: Syntax = Syntax {
    value,
    instance: types::instance,
    pattern,
    part,
    parameter: types::parameter,
    custom,
    preprocess: Some(preprocess::preprocess_types),
    definition_starts: &[
        "export ",
        "function ",
        "async function ",
        "class ",
        "interface ",
        "const ",
        "describe(",
        "@",
    ],
    shadowing: false,
    mining: &MINING,
    ..Syntax::USUAL
};

#[rustfmt::skip]
static MINING: Mining = Mining {
    raises: &[("throw new ", "Throws")],
    environment: &["process.env.", "process.env[", "import.meta.env.", "Deno.env.get(", "Bun.env."],
    deprecation: &["@deprecated"],
    auth_guards: &["@UseGuards(", "@Roles(", "@Authorized(", "passport.authenticate(", "requireAuth(", "requireRole(",
        "requirePermission(", "ensureAuthenticated(", "basicAuth(", "bearerAuth(", "new UnauthorizedException",
        "new ForbiddenException"],
    shell: &["execSync(", "execFile(", "execFileSync(", "spawnSync(", "child_process.exec(", "child_process.spawn(",
        "execa(", "Bun.spawn(", "Deno.Command("],
    sql: &[".query(", ".execute(", ".exec(", ".prepare(", ".raw(", "$queryRawUnsafe(", "$executeRawUnsafe("],
    sql_leads: &[],
};

#[rustfmt::skip]
static SEMANTICS: Semantics = Semantics {
    family: "javascript",
    entry_points: &["toJSON", "toString", "valueOf", "then", "connectedCallback", "disconnectedCallback"],
    is_public: |name, signature| !name.starts_with('#') && !has_modifier(signature, &["private"]),
    constructor: Some("constructor"),
    explicit_exports: true,
    fields: Fields { are_virtual: true, ..Fields::USUAL },
    hosts_templates: true,
    glob_includes: |name| name != "default",
    inert_bases: &["Object"],
    makes_outside_value: |name| is_capitalized(name) || name == "expect",
    is_open_type: |name| name == "Error",
    wrapper_methods: &["catch", "finally", "then"],
    containers: &Containers {
        give_element: &["at", "find", "findLast", "get", "pop", "shift"],
        give_container: &["concat", "filter", "reverse", "slice", "sort", "toReversed", "toSorted", "values"],
        pass_element: &["every", "filter", "find", "findIndex", "flatMap", "forEach", "map", "some"],
        give_keys: &["filter"],
    },
    common_methods: &[
        "add", "append", "apply", "at", "bind", "call", "catch", "charAt", "charCodeAt", "clear", "close",
        "concat", "delete", "endsWith", "entries", "every", "filter", "find", "flat", "flatMap", "forEach",
        "get", "has", "includes", "indexOf", "join", "json", "keys", "map", "match", "next", "on", "pop",
        "push", "read", "reduce", "replace", "reverse", "set", "shift", "slice", "some", "sort", "splice",
        "split", "startsWith", "substring", "test", "text", "then", "toLowerCase", "toString", "toUpperCase",
        "trim", "unshift", "values", "write",
    ],
    ..Semantics::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match node.kind() {
        "object" => objects::set_fields(draft, node),
        "enum_body" => {
            for member in named_children(node) {
                draft.enum_constant(field(member, "name").unwrap_or(member), member);
            }
        }
        "decorator" => _ = frameworks::decorator(draft, node),
        _ => imports::read(draft, node),
    }
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "this" | "shorthand_property_identifier" | "type_identifier" => draft.name(node),
        "member_expression" | "nested_identifier" => match field(node, "object") {
            Some(object) if object.kind() == "super" => {
                base_member(draft, object, field(node, "property").map(|name| (draft.text(name), name)))
            }
            _ => draft.select(node, "object", "property"),
        },
        "nested_type_identifier" => draft.select(node, "module", "name"),
        "super" => base_member(draft, node, Some(("constructor", node))),
        "call_expression" => imports::loaded_module(draft, node)
            .or_else(|| frameworks::result(draft, node))
            .unwrap_or_else(|| draft.wrap(RawExpr::Call, field(node, "function"))),
        "new_expression" => draft.wrap(RawExpr::Call, field(node, "constructor")),
        "parenthesized_expression" | "await_expression" | "non_null_expression" | "satisfies_expression" => {
            draft.value(node.named_child(0))
        }
        "as_expression" => match draft.instance(node.named_child(1)) {
            RawExprId::UNKNOWN => draft.value(node.named_child(0)),
            cast => cast,
        },
        "assignment_expression" => draft.value(field(node, "right")),
        "ternary_expression" => draft.one_of(node, ["consequence", "alternative"]),
        "binary_expression"
            if field(node, "operator").is_some_and(|operator| matches!(operator.kind(), "||" | "??")) =>
        {
            draft.one_of(node, ["left", "right"])
        }
        "subscript_expression" => draft.indexed(field(node, "object")),
        "object" if objects::is_returned(node) => objects::returned(draft, node),
        "null" | "undefined" => RawExprId::NOTHING,
        "string" | "template_string" | "number" | "true" | "false" | "array" | "regex" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn base_member<'s>(
    draft: &mut Draft<'s>,
    keyword: Node<'s>,
    member: Option<(&'s str, Node<'s>)>,
) -> RawExprId {
    let Some((name, node)) = member else { return RawExprId::UNKNOWN };
    let object = draft.base(keyword);
    draft.add(RawExpr::Member { object, name, at: node.start_byte() })
}

fn pattern(node: Node<'_>, _: &str) -> Pattern {
    match node.kind() {
        "identifier" | "type_identifier" | "shorthand_property_identifier_pattern" => Pattern::Name,
        "assignment_pattern" | "object_assignment_pattern" => Pattern::Except("right"),
        "pair_pattern" => Pattern::Except("key"),
        "required_parameter" | "optional_parameter" => Pattern::Except("value"),
        "formal_parameters" | "object_pattern" | "array_pattern" | "rest_pattern" => Pattern::Children,
        _ => Pattern::Nothing,
    }
}

fn part<'s>(draft: &mut Draft<'s>, part: Part<'s>, whole: RawExprId) -> RawExprId {
    match (part.whole.kind(), part.node.kind()) {
        (_, "rest_pattern") => RawExprId::UNKNOWN,
        ("object_pattern", _) if whole != RawExprId::UNKNOWN => {
            let key = field(part.node, "key").or(field(part.node, "left")).unwrap_or(part.node);
            // A name that is taken from a module is an import.
            if !matches!(draft.term(draft.unwrapped(whole)), RawExpr::Import { .. }) {
                draft.use_field(Usage::Mention, whole, key);
            }
            draft.member(whole, Some(key))
        }
        ("array_pattern", _) => draft.nth(whole, part.position),
        (
            "pair_pattern"
            | "assignment_pattern"
            | "object_assignment_pattern"
            | "required_parameter"
            | "optional_parameter",
            _,
        ) => whole,
        _ => RawExprId::UNKNOWN,
    }
}
