//! Dart. A file sees all that the files which it imports declare, and what those import in turn.

mod imports;

use crate::extract::facts::{DefinitionFlags, Kind, Usage};
use crate::extract::semantics::{Containers, Namespaces, Semantics};
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Language, Mining, Node, RawExpr, RawExprId, Syntax, child_of_kind, field,
    last_child, named_children,
};

pub static DART: Language = Language {
    name: "dart",
    extensions: &["dart"],
    grammar: Some(|| tree_sitter_dart::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        instance,
        count_arguments: |_| None,
        keywords: Some(|draft, callee, arguments| {
            let labels =
                arguments.iter().filter_map(|argument| child_of_kind(*argument, &["label"])?.named_child(0));
            draft.initialise(callee, labels);
        }),
        custom: |draft, node| _ = read(draft, node),
        mining: &Mining {
            raises: &[("throw ", "Throws")],
            environment: &["Platform.environment[", ".fromEnvironment("],
            deprecation: &["@Deprecated", "@deprecated"],
            shell: &["Process.run(", "Process.start("],
            ..*Syntax::USUAL.mining
        },
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    modules: &imports::MODULES,
    ..Language::USUAL
};

#[rustfmt::skip]
const SEMANTICS: Semantics = Semantics {
    family: "dart",
    namespaces: Some(&Namespaces { needs_include: true, ..Namespaces::USUAL }),
    constructor: Some(""),
    call_method: Some("call"),
    is_public: |name, _| !name.starts_with('_'),
    entry_points: &["main", "toString", "toJson", "noSuchMethod"],
    wrapper_methods: &["catchError", "then", "timeout", "whenComplete"],
    containers: &Containers {
        give_element: &["elementAt", "firstWhere", "removeAt", "removeLast"],
        give_container: &["toList", "toSet", "where"],
        pass_element: &["any", "every", "firstWhere", "forEach", "map", "where"],
        give_keys: &[],
    },
    common_methods: &[
        "add", "addAll", "call", "clear", "close", "contains", "dispose", "forEach", "join", "listen", "map", "read", "remove", "then",
        "toList", "toString", "where", "write",
    ],
    ..Semantics::USUAL
};

fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    match node.kind() {
        "enum_entry" => draft.enum_constant(field(node, "name")?, node),
        "label" | "super_formal_parameter" => draft.mark_handled(node),
        "extension_declaration" => draft.mark_handled(field(node, "name")?),
        "field_formal_parameter" | "field_initializer" => {
            let (object, name) = (draft.this(node), field(node, "name")?);
            draft.use_field(Usage::Initial, object, name);
            draft.take_name(name);
        }
        // `a..b()..c = 1` does each to `a`.
        "cascade_section" => {
            let (object, step) = (draft.value(node.parent()?.named_child(0)), node.named_child(0)?);
            let member = draft.member(
                object,
                field(step, "property").or(step.named_child(0)).filter(|name| name.kind() == "identifier"),
            );
            draft.refer(
                if field(step, "arguments").is_some() { Usage::Call } else { Usage::Mention },
                member,
                "",
            );
        }
        "initialized_identifier" | "static_final_declaration" => {
            let given = match draft.instance(child_of_kind(node.parent()?.parent()?, &["type"])) {
                RawExprId::UNKNOWN => DeclaredValue::value(draft.value(field(node, "value"))),
                declared => DeclaredValue::typed(declared),
            };
            draft.declare(Declares::Variable, field(node, "name")?, node.byte_range(), given);
        }
        kind if kind.ends_with("_signature") => function(draft, node)?,
        _ => imports::read(draft, node)?,
    }
    Some(())
}

/// The grammar wraps a signature in one node or two before it meets its body.
fn function<'s>(draft: &mut Draft<'s>, signature: Node<'s>) -> Option<()> {
    let whole = std::iter::successors(signature.parent(), Node::parent)
        .find(|outer| outer.kind() != "method_signature")?;
    let name = signature.children_by_field_name("name").last()?;
    let is_constructor = signature.kind().contains("constructor");
    let result =
        if is_constructor { draft.this(signature) } else { draft.instance(field(signature, "return_type")) };
    let is_accessor = matches!(signature.kind(), "getter_signature" | "setter_signature")
        && whole.parent()?.kind() != "source_file";
    let definition = draft.define(if is_accessor { Kind::Property } else { Kind::Function }, name, whole)?;
    // Parameters are in reach in the list of initialisers too.
    (definition.value, definition.body) = (result, Some(signature.end_byte()));
    definition.traits.add(if is_constructor { DefinitionFlags::STATIC } else { DefinitionFlags::NONE });
    draft.mark_handled(field(signature, "name")?);
    Some(())
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "type_identifier" | "this" => draft.name(node),
        "super" => draft.base(node),
        "member_expression" | "null_aware_member_expression" => draft.select(node, "object", "property"),
        "call_expression" => draft.wrap(RawExpr::Call, field(node, "function")),
        "new_expression" | "const_object_expression" => {
            let callee = type_path(draft, field(node, "type"));
            draft.add(RawExpr::Call(callee))
        }
        "type_cast_expression" => draft.instance(last_child(node).and_then(last_child)),
        "parenthesized_expression"
        | "await_expression"
        | "null_assertion_expression"
        | "cascade"
        | "instantiation_expression" => draft.value(node.named_child(0)),
        "unary_expression" if draft.text(node).starts_with("await") => draft.value(node.named_child(0)),
        "index_expression" => draft.indexed(field(node, "object")),
        "null_literal" | "throw_expression" => RawExprId::NOTHING,
        kind if kind.ends_with("_literal") => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn type_path<'s>(draft: &mut Draft<'s>, written: Option<Node<'s>>) -> RawExprId {
    let mut names = written.map(named_children).unwrap_or_default();
    names.retain(|name| name.kind() == "type_identifier" && draft.text(*name) != "dynamic");
    draft.path(None, &names)
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let (of, list) = (type_path(draft, Some(node)), child_of_kind(node, &["type_arguments"]));
    match draft.last_name(of) {
        Some(("Future" | "FutureOr", _)) => {
            let result = draft.instance(list.and_then(|list| list.named_child(0)));
            draft.wrapped(result)
        }
        Some(_) => draft.applied_to(of, list),
        None => RawExprId::UNKNOWN,
    }
}
