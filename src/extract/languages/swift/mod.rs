//! Swift. Only the build knows which files form a module, so all of a repository's count as one.

mod declarations;

use tree_sitter::Node;

use crate::extract::modules::Modules;
use crate::extract::semantics::{
    Containers, Fields, NO_LABEL, Namespaces, OPTIONAL_LABEL, Overloads, Semantics, TRAILING_BLOCK,
    has_modifier,
};
use crate::extract::syntax::{Draft, Term, TermId, child_after, field, last_child, named_children};
use crate::extract::syntax::{Language, Mining, Pattern, Slot, Syntax};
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
        // The grammar does not know the empty tuple as an argument.
        reveal: Some(|source| source.contains("(())").then(|| source.replace("(())", "([])"))),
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
    namespaces: Some(&Namespaces { overloads: Overloads::ByLabel, classes_are_values: true, ..Namespaces::USUAL }),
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
    ],
    ..Semantics::USUAL
};

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> TermId {
    match node.kind() {
        "simple_identifier" | "self_expression" => draft.name(node),
        "key_path_expression" => draft.wrap(Term::Instance, node.named_child(0)),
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
            draft.member(TermId::UNKNOWN, last_child(node))
        }
        "call_expression" if is_subscript(draft, node) => draft.indexed(node.named_child(0)),
        "call_expression" => draft.wrap(Term::Call, node.named_child(0)),
        "constructor_expression" => draft.instance(node.named_child(0)),
        "as_expression" => draft.instance(last_child(node)),
        "try_expression" | "await_expression" => draft.value(field(node, "expr")),
        "postfix_expression" => draft.value(field(node, "target")),
        "tuple_expression" if node.named_child_count() == 1 => draft.value(node.named_child(0)),
        "ternary_expression" => draft.one_of(node, ["if_true", "if_false"]),
        "nil_coalescing_expression" => draft.one_of(node, ["value", "if_nil"]),
        "nil" | "nil_literal" => TermId::NOTHING,
        kind if kind.ends_with("_literal") && kind != "lambda_literal" => TermId::LITERAL,
        _ => TermId::UNKNOWN,
    }
}

fn is_subscript(draft: &Draft<'_>, call: Node<'_>) -> bool {
    last_child(call).is_some_and(|suffix| draft.text(suffix).starts_with('['))
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> TermId {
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
        _ => TermId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, TermId)> {
    child_after(node, ":").filter(|_| node.kind() == "parameter")?;
    let slot = match node.next_sibling() {
        _ if draft.text(node).ends_with("...") => Slot::Rest,
        Some(next) if next.kind() == "=" => Slot::Optional,
        _ => Slot::Required,
    };
    let of = draft.instance(last_child(node));
    let (label, mark) =
        (draft.text(node.named_child(0)?), (slot != Slot::Required).then_some(OPTIONAL_LABEL));
    let label = draft.made_name(&label.chars().chain(mark).collect::<String>());
    let of = if matches!(draft.term(of), Term::Function(_)) { of } else { TermId::UNKNOWN };
    Some((slot, draft.add(Term::Labelled(label, of))))
}

fn label<'s>(draft: &mut Draft<'s>, argument: Node<'s>) -> TermId {
    let label = match argument.kind() {
        "lambda_literal" => TRAILING_BLOCK,
        _ => field(argument, "name").map_or(NO_LABEL, |name| draft.text(name)),
    };
    draft.add(Term::Labelled(label, TermId::UNKNOWN))
}
