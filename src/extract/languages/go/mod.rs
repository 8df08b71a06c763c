//! Go.

mod imports;
mod web;

use super::is_capitalized;
use crate::extract::facts::Usage;
use crate::extract::semantics::Semantics;
use crate::extract::syntax::{Draft, Node, Part, RawExpr, RawExprId, field, named_children};
use crate::extract::syntax::{Language, Mining, Pattern, Syntax};

pub static GO: Language = Language {
    name: "go",
    extensions: &["go"],
    grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &SYNTAX,
    semantics: &SEMANTICS,
    modules: &imports::MODULES,
    web: &web::WEB,
    ..Language::USUAL
};

static SYNTAX: Syntax = Syntax {
    value,
    instance,
    pattern,
    part,
    custom,
    definition_starts: &["func ", "type ", "var ", "const "],
    self_value: "",
    mining: &MINING,
    ..Syntax::USUAL
};

#[rustfmt::skip]
static MINING: Mining = Mining {
    raises: &[("errors.New(", "Fails with"), ("fmt.Errorf(", "Fails with"), ("panic(", "Panics with")],
    environment: &["os.Getenv(", "os.LookupEnv("],
    deprecation: &["Deprecated:"],
    auth_guards: &["gin.BasicAuth(", "middleware.BasicAuth(", "jwtauth.Authenticator", "RequireAuth(", "requireAuth(",
        "RequireRole(", "RequirePermission("],
    shell: &["exec.Command(", "exec.CommandContext("],
    sql: &[".Exec(", ".ExecContext(", ".Query(", ".QueryContext(", ".QueryRow(", ".QueryRowContext(", ".Prepare(", ".Raw("],
    sql_leads: &["ctx,", "fmt.Sprintf("],
};

static SEMANTICS: Semantics = Semantics {
    family: "go",
    entry_points: &["main", "init", "_", "String", "Error", "Unwrap", "ServeHTTP"],
    is_public: |name, _| is_capitalized(name),
    virtual_methods: false,
    structural_interfaces: true,
    folder_is_package: true,
    is_importable: |package| !package.ends_with("_test") && package != "main",
    glob_includes: is_capitalized,
    makes_outside_value: |name| name.starts_with("New") || matches!(name, "make" | "string" | "append"),
    is_open_type: |name| name.ends_with("er") || matches!(name, "error" | "Conn" | "Context" | "Interface"),
    common_methods: &[
        "Add", "Close", "Error", "Get", "Header", "Len", "Lock", "Read", "Set", "String", "Unlock", "Write",
    ],
    ..Semantics::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let first = |side| field(node, side)?.named_child(0);
    match node.kind() {
        "composite_literal" => _ = literal(draft, field(node, "type"), field(node, "body")),
        "assignment_statement" => first("left")
            .and_then(|target| field(target, "field"))
            .into_iter()
            .for_each(|name| draft.store(name, first("right"))),
        _ => imports::read(draft, node),
    }
}

/// The keys of a struct's literal set its fields. Within a list or a map, the type of an element may be left out.
fn literal<'s>(draft: &mut Draft<'s>, of: Option<Node<'s>>, body: Option<Node<'s>>) -> Option<()> {
    let (element, mut object) = (field(of?, "element").or(field(of?, "value")), None);
    for part in named_children(body?) {
        let (key, value) = (
            field(part, "key").and_then(|key| key.named_child(0)),
            field(part, "value").unwrap_or(part).named_child(0),
        );
        match (element, key.filter(|key| key.kind() == "identifier")) {
            (Some(_), _) if value.is_some_and(|value| value.kind() == "literal_value") => {
                _ = draft.nested(|draft| literal(draft, element, value))
            }
            (None, Some(key)) => {
                let object = *object.get_or_insert_with(|| draft.instance(of));
                draft.use_field(Usage::Initial, object, key);
                draft.store(key, value);
            }
            (Some(_), Some(key)) => {
                let constant = draft.name(key);
                draft.refer(Usage::Mention, constant, "");
            }
            _ => {}
        }
    }
    Some(())
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "type_identifier" | "package_identifier" => draft.name(node),
        "selector_expression" => draft.select(node, "operand", "field"),
        "qualified_type" => draft.select(node, "package", "name"),
        "call_expression" => match field(node, "function") {
            Some(callee) if matches!(draft.text(callee), "new" | "make") => {
                draft.instance(field(node, "arguments").and_then(|list| list.named_child(0)))
            }
            callee => draft.wrap(RawExpr::Call, callee),
        },
        "composite_literal" | "type_assertion_expression" | "type_conversion_expression" => {
            draft.instance(field(node, "type"))
        }
        "unary_expression" if draft.text(node).starts_with(['&', '*']) => draft.value(field(node, "operand")),
        "parenthesized_expression" => draft.value(node.named_child(0)),
        "index_expression" => draft.indexed(field(node, "operand")),
        "slice_expression" => draft.value(field(node, "operand")),
        "range_clause" => {
            let element = draft.indexed(field(node, "right"));
            draft.tuple(&[RawExprId::UNKNOWN, element])
        }
        "expression_list" => match named_children(node)[..] {
            [call] if call.kind() == "call_expression" => draft.value(call),
            ref all => {
                let parts: Vec<_> = all.iter().map(|&part| draft.value(part)).collect();
                draft.tuple(&parts)
            }
        },
        "nil" => RawExprId::NOTHING,
        "interpreted_string_literal" | "raw_string_literal" | "int_literal" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "type_identifier" | "identifier" | "qualified_type" | "selector_expression" => {
            draft.wrap(RawExpr::Instance, node)
        }
        "parameter_list" if node.named_child_count() > 1 || draft.text(node).contains(',') => {
            let repeated =
                |result: Node<'s>| vec![result; result.children_by_field_name("name").count().max(1)];
            let parts =
                draft.instances(&named_children(node).into_iter().flat_map(repeated).collect::<Vec<_>>());
            draft.tuple(&parts)
        }
        "pointer_type" | "parenthesized_type" | "parameter_list" | "type_constraint" | "type_elem" => {
            draft.instance(node.named_child(0))
        }
        "function_type" => {
            let result = draft.instance(field(node, "result"));
            draft.function(result, &[])
        }
        "generic_type" => {
            let of = draft.type_of(field(node, "type"));
            draft.applied_to(of, field(node, "type_arguments"))
        }
        "parameter_declaration" => draft.instance(field(node, "type")),
        "slice_type" | "array_type" | "implicit_length_array_type" => draft.sequence(field(node, "element")),
        "map_type" => draft.sequence(field(node, "value")),
        "channel_type" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn pattern(node: Node<'_>, _: &str) -> Pattern {
    match node.kind() {
        "identifier" => Pattern::Name,
        "expression_list" => Pattern::Children,
        _ => Pattern::Nothing,
    }
}

/// One name takes the whole of what a call gives, and several take its parts.
fn part<'s>(draft: &mut Draft<'s>, part: Part<'s>, whole: RawExprId) -> RawExprId {
    match draft.term(whole) {
        RawExpr::Call(_) | RawExpr::Instance(_) | RawExpr::Applied(..) | RawExpr::Literal
            if part.whole.named_child_count() == 1 =>
        {
            whole
        }
        _ => draft.nth(whole, part.position),
    }
}
