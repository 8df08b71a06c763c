//! Python.

mod fixtures;
mod imports;
mod links;
mod manifest;
mod models;
mod notebook;
mod parser;
mod requirements;
mod web;

use super::is_capitalized;
use crate::extract::semantics::{Containers, Fields, Semantics};
use crate::extract::syntax::{Draft, Node, Part, RawExpr, RawExprId, field, named_children};
use crate::extract::syntax::{Language, Mining, Pattern, Syntax};

pub static PYTHON: Language = Language {
    extensions: &["py", "pyi", "pyw", "wsgi"],
    file_names: &["SConstruct", "SConscript", "wscript"],
    interpreters: &["python", "pypy", "uv"],
    ..SHARED
};
pub static NOTEBOOK: Language =
    Language { name: "jupyter", extensions: &["ipynb"], script: Some(notebook::cells), ..SHARED };

const SHARED: Language = Language {
    name: "python",
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    scan: links::scan,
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
    count_arguments: |_| None,
    keywords: Some(models::keywords),
    custom,
    own_parser: Some(parser::parse),
    definition_starts: &["def ", "async def ", "class ", "@"],
    self_value: "self",
    self_type: "cls",
    shadowing: false,
    class_body_scope: true,
    mining: &MINING,
    ..Syntax::USUAL
};

#[rustfmt::skip]
static MINING: Mining = Mining {
    raises: &[("raise ", "Raises")],
    environment: &["environ[", "environ.get(", "getenv("],
    deprecation: &["@deprecated", "@warnings.deprecated", "@typing_extensions.deprecated", ".. deprecated::",
        "DeprecationWarning", "PendingDeprecationWarning"],
    auth_guards: &["@login_required", "@permission_required", "@user_passes_test", "@staff_member_required",
        "@jwt_required", "@roles_required", "@auth_required", "@requires_auth", "@require_auth", "@admin_required",
        "@permission_classes", "@method_decorator(login_required", "raise PermissionDenied", "Security(",
        "Depends(get_current"],
    shell: &["os.system(", "os.popen(", "subprocess.run(", "subprocess.call(", "subprocess.Popen(",
        "subprocess.check_call(", "subprocess.check_output(", "subprocess.getoutput(", "create_subprocess_shell("],
    sql: &[".execute(", ".executemany(", ".executescript(", ".raw(", "RawSQL(", ".exec_driver_sql("],
    sql_leads: &["text("],
};

#[rustfmt::skip]
static SEMANTICS: Semantics = Semantics {
    family: "python",
    is_public: |name, _| !name.starts_with('_'),
    constructor: Some("__init__"),
    call_method: Some("__call__"),
    fields: Fields { are_virtual: true, ..Fields::USUAL },
    glob_includes: |name| !name.starts_with('_'),
    glob_replaces: true,
    inert_bases: &["object", "ABC", "Generic", "Protocol"],
    makes_outside_value: |name| {
        is_capitalized(name)
            || matches!(name, "bytearray" | "bytes" | "defaultdict" | "deque" | "dict" | "float" | "frozenset" | "int"
                | "list" | "open" | "repr" | "set" | "sorted" | "str" | "tuple")
    },
    is_open_type: |name| matches!(name, "object" | "Exception" | "BaseException"),
    containers: &Containers {
        give_element: &["__enter__", "__getitem__", "get", "pop", "popleft", "setdefault"],
        give_container: &["values"],
        pass_element: &[],
        give_keys: &[],
    },
    fixture_file: Some("conftest.py"),
    common_methods: &[
        "add", "append", "clear", "close", "copy", "count", "decode", "discard", "encode", "endswith",
        "extend", "find", "format", "get", "group", "index", "insert", "items", "join", "keys", "lower",
        "lstrip", "match", "open", "partition", "pop", "read", "remove", "removeprefix", "removesuffix",
        "replace", "reverse", "rpartition", "rsplit", "rstrip", "search", "setdefault", "sort", "split",
        "splitlines", "startswith", "strip", "update", "upper", "values", "write",
    ],
    ..Semantics::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match node.kind() {
        // The body of a data class, whose generated constructor hides that of its base.
        "block" => draft.typed_field("__init__", node),
        "function_definition" => fixtures::inject(draft, node),
        _ => imports::read(draft, node),
    }
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" => draft.name(node),
        "attribute" => {
            links::setting(draft, node).unwrap_or_else(|| draft.select(node, "object", "attribute"))
        }
        "call" => call(draft, node),
        "parenthesized_expression" | "await" => draft.value(node.named_child(0)),
        "assignment" => draft.value(field(node, "right")),
        "conditional_expression" | "boolean_operator" => {
            let parts = named_children(node);
            let options = [draft.value(parts.first().copied()), draft.value(parts.last().copied())];
            draft.either(options)
        }
        "subscript" if field(node, "subscript").is_some_and(|index| index.kind() == "slice") => {
            draft.value(field(node, "value"))
        }
        "subscript" => {
            let container = draft.value(field(node, "value"));
            draft.implied_call(container, "__getitem__")
        }
        "for_statement" | "for_in_clause" => {
            let items = draft.value(field(node, "right"));
            models::row(draft, items).unwrap_or_else(|| draft.add(RawExpr::Element(items)))
        }
        "with_item" => {
            let manager = draft.value(node.named_child(0).and_then(|pattern| pattern.named_child(0)));
            draft.implied_call(manager, "__enter__")
        }
        "expression_list" | "tuple" if node.named_child_count() <= 4 => {
            let parts: Vec<_> = named_children(node).into_iter().map(|part| draft.value(part)).collect();
            if draft.text(node).contains('*') { RawExprId::LITERAL } else { draft.tuple(&parts) }
        }
        "none" => RawExprId::NOTHING,
        "string"
        | "concatenated_string"
        | "integer"
        | "float"
        | "true"
        | "false"
        | "list"
        | "tuple"
        | "set"
        | "dictionary"
        | "list_comprehension"
        | "set_comprehension"
        | "dictionary_comprehension" => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn call<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let Some(callee) = field(node, "function") else { return RawExprId::UNKNOWN };
    let first_argument = || field(node, "arguments")?.named_child(0);
    match draft.text(callee) {
        "super" => {
            let object = match first_argument() {
                Some(class) => draft.value(class),
                None => draft.add(RawExpr::Name { name: "cls", at: node.start_byte() }),
            };
            draft.add(RawExpr::Super(object))
        }
        "cast" | "typing.cast" | "t.cast" => draft.instance(first_argument()),
        "TypeVar" | "typing.TypeVar" | "t.TypeVar" => RawExprId::UNKNOWN,
        _ => {
            let callee = draft.value(callee);
            models::result(draft, callee, node).unwrap_or_else(|| draft.add(RawExpr::Call(callee)))
        }
    }
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let parts = named_children(node);
    match node.kind() {
        "type" | "parenthesized_expression" => draft.instance(parts.first().copied()),
        "none" => RawExprId::NOTHING,
        "union_type" | "binary_operator" => draft.any_of(&parts),
        "identifier" | "attribute" => {
            let path = draft.value(node);
            named_instance(draft, path)
        }
        "string" => match parts[..] {
            [_, content, _] => forward_reference(draft, content),
            _ => RawExprId::UNKNOWN,
        },
        "generic_type" | "subscript" => {
            let Some((&base, rest)) = parts.split_first() else { return RawExprId::UNKNOWN };
            let arguments = match rest {
                [list] if list.kind() == "type_parameter" => named_children(*list),
                _ => rest.to_vec(),
            };
            match draft.text(base).rsplit('.').next().unwrap_or_default() {
                "Optional" | "Union" => draft.any_of(&arguments),
                "Annotated" | "ClassVar" | "Final" => draft.instance(arguments.first().copied()),
                // The value may be any subclass, so calling it must not count as calling this very class.
                "type" | "Type" => RawExprId::UNKNOWN,
                "tuple" | "Tuple" if !draft.text(node).contains("...") => {
                    let parts = draft.instances(&arguments);
                    draft.tuple(&parts)
                }
                "Callable" => {
                    let result = draft.instance(arguments.last().copied());
                    draft.function(result, &[])
                }
                _ => {
                    let (of, arguments) = (draft.type_of(base), draft.instances(&arguments));
                    if of == RawExprId::UNKNOWN { of } else { draft.applied(of, &arguments) }
                }
            }
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn named_instance(draft: &mut Draft<'_>, path: RawExprId) -> RawExprId {
    match draft.last_name(path) {
        Some(("Any" | "TypeAlias" | "Final", _)) | None => RawExprId::UNKNOWN,
        Some(("Self", at)) => draft.add(RawExpr::Name { name: "self", at }),
        Some(_) => draft.add(RawExpr::Instance(path)),
    }
}

/// A type written as a string, such as `"models.Payout"`.
fn forward_reference<'s>(draft: &mut Draft<'s>, content: Node<'s>) -> RawExprId {
    let (text, at) = (draft.text(content), content.start_byte());
    if !text.chars().all(|character| character.is_alphanumeric() || character == '_' || character == '.') {
        return RawExprId::UNKNOWN;
    }
    let mut names = text.split('.');
    let first = draft.add(RawExpr::Name { name: names.next().unwrap_or_default(), at });
    let path = names.fold(first, |object, name| draft.add(RawExpr::Member { object, name, at }));
    named_instance(draft, path)
}

fn pattern(node: Node<'_>, text: &str) -> Pattern {
    match node.kind() {
        "identifier" => Pattern::Name,
        "as_pattern_target" if node.named_child_count() == 0 => Pattern::Name,
        "attribute" | "subscript" | "type" => Pattern::Nothing,
        "default_parameter" | "typed_default_parameter" => Pattern::Except("value"),
        // In a `case`, a dotted or capitalised name is a value or class to compare with.
        "dotted_name" if text.contains('.') || is_capitalized(text) => Pattern::Nothing,
        _ => Pattern::Children,
    }
}

fn part<'s>(draft: &mut Draft<'s>, part: Part<'s>, whole: RawExprId) -> RawExprId {
    match part.whole.kind() {
        "as_pattern_target" => whole,
        "pattern_list" | "tuple_pattern" | "tuple" if !part.follows(draft, "*") => {
            draft.nth(whole, part.position)
        }
        _ => RawExprId::UNKNOWN,
    }
}
