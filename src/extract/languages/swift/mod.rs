//! Swift. Only the build knows which files form a module, so all of a repository's count as one.

mod declarations;
mod expected;

use crate::extract::modules::Modules;
use crate::extract::semantics::{
    Containers, Fields, NO_LABEL, Namespaces, OPTIONAL_LABEL, Overloads, Semantics, TRAILING_BLOCK,
    has_modifier,
};
use crate::extract::syntax::{
    Draft, Node, RawExpr, RawExprId, child_after, field, last_child, named_children,
};
use crate::extract::syntax::{Language, Mining, Pattern, Slot, SourceRewrites, Syntax};
use crate::git::path;

pub static SWIFT: Language = Language {
    name: "swift",
    extensions: &["swift"],
    grammar: Some(|| tree_sitter_swift::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        instance,
        pattern: |node, _| if node.kind() == "simple_identifier" { Pattern::Name } else { Pattern::Children },
        parameter,
        label: Some(label),
        keywords: Some(|draft, callee, arguments| {
            draft.initialise(callee, arguments.iter().filter_map(|argument| field(*argument, "name")))
        }),
        custom: declarations::read,
        preprocess: Some(|source| REWRITES.apply(source)),
        self_value: "self",
        self_type: "Self",
        mining: &MINING,
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    interpreters: &["swift"],
    modules: &Modules {
        is_unit: |_, folder| path::file_name(path::parent(folder)) == "Sources",
        ..Modules::NONE
    },
    ..Language::USUAL
};

static REWRITES: SourceRewrites = SourceRewrites::new(&[
    (r#""""(?s:.)*?"""|"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.)*?\*/"#, None),
    // Each branch is whole code, so without directives the grammar reads them all.
    (r"^[ \t]*(#(?:if|elseif|else|endif|error|warning)\b[^\n]*)", Some("")),
    // It knows the empty tuple as a list of parameters, and not as a value.
    (r"(?:^[ \t]*|[:,(=] *|\b(?:in|return) )\(\) *(?:->|async|throws|in\b)", None),
    (r"case \.\w+(\(\))", Some("")),
    (r"(?:^[ \t]*|[:,(=] *|\b(?:in|return) )(\(\))", Some("_v")),
    (r"(?:->|:) (sending) ", Some("")),
    (r"(@_(?:specialize|lifetime)\([^\n]*|@convention\(\w+\)|\bnonisolated\(unsafe\))", Some("")),
    (r"(?:^[ \t]*|= )(/[^/ \n][^\n]*/)$", Some("_v")),
    (r"^[ \t]*(prefix|postfix|yield)(?: = |\(\))", Some("_vvvv")),
    (r"\bassociatedtype [^\n]*\n([ \t]*where\n(?:[^\n]*,\n)+[^\n]*)", Some("")),
    (r"^ {12,}(@inline\(\w+\))$", Some("")),
    (r"^[ \t]*case \w+\((_:) ", Some("")),
    (r"^[ \t]*(borrowing|consuming) get\b", Some("")),
    (r"\btypealias [^\n]*?( where [^\n]*)", Some("")),
    (r"\bcase (\([^()\n]*\)|\.\w+)\.\.[.<]", Some("0")),
]);

const MINING: Mining = Mining {
    raises: &[("throw ", "Throws"), ("fatalError(", "Stops with"), ("preconditionFailure(", "Stops with")],
    environment: &["processInfo.environment[", "getenv(", "Environment.get("],
    deprecation: &["@available(*, deprecated"],
    auth_guards: &["auth.require("],
    shell: &["Process(", "Process.run("],
    sql: &[".raw(", ".execute("],
    sql_leads: &[],
};

#[rustfmt::skip]
const SEMANTICS: Semantics = Semantics {
    family: "swift",
    entry_points: &["main", "deinit", "CodingKeys"],
    is_public: |_, signature| has_modifier(signature, &["public", "open"]),
    namespaces: Some(&Namespaces { overloads: Overloads::ByLabel, classes_are_values: true, has_extensions: true, ..Namespaces::USUAL }),
    constructor: Some("init"),
    call_method: Some("callAsFunction"),
    fields: Fields { apart_from_methods: true, ..Fields::USUAL },
    inert_bases: &["AnyObject", "Codable", "Decodable", "Encodable", "Equatable", "Error", "Hashable", "NSObject", "Sendable"],
    is_open_type: |name| matches!(name, "Any" | "AnyObject" | "Error"),
    containers: &Containers {
        give_element: &["first", "last", "popLast", "removeFirst", "removeLast"],
        give_container: &["filter", "reversed", "sorted"],
        pass_element: &["allSatisfy", "compactMap", "contains", "filter", "first", "flatMap", "forEach", "map"],
        give_keys: &["filter", "first"],
    },
    common_methods: &[
        "append", "async", "cancel", "contains", "decode", "encode", "filter", "first", "flatMap", "forEach", "get", "init",
        "insert", "map", "read", "remove", "resume", "sorted", "write",
        "abs", "acos", "asin", "atan", "atan2", "ceil", "cos", "floor", "log", "max", "min", "pow", "print", "round", "sin", "sqrt", "swap", "tan", "zip",
    ],
    ..Semantics::USUAL
};

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "simple_identifier" | "self_expression" => draft.name(node),
        "key_path_expression" => draft.wrap(RawExpr::Instance, node.named_child(0)),
        "type_identifier" => draft.name(node),
        "super_expression" => draft.base(node),
        "user_type" => {
            let mut names = named_children(node);
            names.retain(|name| name.kind() == "type_identifier");
            draft.path(None, &names)
        }
        "navigation_expression" => {
            let object = draft.value(node.named_child(0));
            draft.member(object, field(node, "suffix").and_then(last_child))
        }
        // The type of `.name` follows from where it is used.
        "prefix_expression" if draft.text(node).starts_with('.') => {
            let expected = expected::type_at(draft, node);
            draft.member(expected, last_child(node))
        }
        "call_expression" if is_subscript(draft, node) => draft.indexed(node.named_child(0)),
        "call_expression" => match node.named_child(0).map(|written| (written, callee_in(draft, written))) {
            Some((written, callee)) if written == callee => match draft.value(callee) {
                named if let RawExpr::Member { object, name: "init", .. } = draft.term(named) => {
                    draft.add(RawExpr::Instance(object))
                }
                named => draft.add(RawExpr::Call(named)),
            },
            _ => RawExprId::UNKNOWN,
        },
        "constructor_expression" => draft.instance(node.named_child(0)),
        "as_expression" => draft.instance(last_child(node)),
        "try_expression" | "await_expression" => draft.value(field(node, "expr")),
        "postfix_expression" => draft.value(field(node, "target")),
        "tuple_expression" if node.named_child_count() == 1 => draft.value(node.named_child(0)),
        "ternary_expression" => draft.one_of(node, ["if_true", "if_false"]),
        "nil_coalescing_expression" => draft.one_of(node, ["value", "if_nil"]),
        "nil" | "nil_literal" => RawExprId::NOTHING,
        "line_string_literal" | "multi_line_string_literal" => draft.built_in("String"),
        "lambda_literal" => draft.closure(),
        kind if kind.ends_with("_literal") => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

/// The grammar reads `!a.b()` as `(!a.b)()`, and `a + b()` as `(a + b)()`.
fn callee_in<'s>(draft: &Draft<'s>, written: Node<'s>) -> Node<'s> {
    let operand = |outer: &Node<'s>| match outer.kind() {
        "prefix_expression" if !draft.text(*outer).starts_with('.') => last_child(*outer),
        _ => field(*outer, "rhs").or(field(*outer, "end")),
    };
    std::iter::successors(Some(written), operand).last().unwrap_or(written)
}

fn is_subscript(draft: &Draft<'_>, call: Node<'_>) -> bool {
    last_child(call).is_some_and(|suffix| draft.text(suffix).starts_with('['))
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "user_type" => {
            let of = draft.value(node);
            draft.applied_to(of, last_child(node).filter(|list| list.kind() == "type_arguments"))
        }
        "type_annotation" | "opaque_type" | "existential_type" | "tuple_type_item" => {
            draft.instance(last_child(node))
        }
        "optional_type" | "protocol_composition_type" => draft.instance(node.named_child(0)),
        "tuple_type" if node.named_child_count() == 1 => draft.instance(node.named_child(0)),
        "array_type" | "dictionary_type" => draft.sequence(last_child(node)),
        "function_type" => {
            let list = node.named_child(0).map(named_children).unwrap_or_default();
            let (result, parameters) = (draft.instance(last_child(node)), draft.instances(&list));
            draft.function(result, &parameters)
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    child_after(node, ":").filter(|_| node.kind() == "parameter")?;
    let slot = match node.next_sibling() {
        _ if draft.text(node).ends_with("...") => Slot::Rest,
        Some(next) if next.kind() == "=" => Slot::Optional,
        _ => Slot::Required,
    };
    let of = draft.instance(last_child(node).filter(|_| !draft.text(node).contains("@autoclosure")));
    let (label, mark) =
        (draft.text(node.named_child(0)?), (slot != Slot::Required).then_some(OPTIONAL_LABEL));
    let label = draft.synthetic_name(&label.chars().chain(mark).collect::<String>());
    Some((slot, draft.add(RawExpr::Labelled(label, of))))
}

fn label<'s>(draft: &mut Draft<'s>, argument: Node<'s>) -> RawExprId {
    let (label, value) = match argument.kind() {
        "lambda_literal" => (TRAILING_BLOCK, Some(argument)),
        "value_argument" => {
            (field(argument, "name").map_or(NO_LABEL, |name| draft.text(name)), field(argument, "value"))
        }
        // Those of a property wrapper have no node of their own.
        "=" => ("wrappedValue", None),
        _ if draft.after(argument).starts_with(':') => (draft.text(argument), None),
        _ => (NO_LABEL, None),
    };
    // What takes its type from the parameter says nothing about that.
    let value = draft.value(value.filter(|value| !draft.text(*value).starts_with('.')));
    draft.add(RawExpr::Labelled(label, value))
}
