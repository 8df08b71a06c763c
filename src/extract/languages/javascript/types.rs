//! Reads TypeScript's types.

use crate::extract::syntax::Slot;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, named_children};

/// Of the types that the overloads of a callable interface take.
const MAX_CALLBACK_TYPES: usize = 4;

pub fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "type_annotation" | "parenthesized_type" | "readonly_type" => draft.instance(node.named_child(0)),
        "type_identifier" | "nested_type_identifier" | "identifier" | "member_expression" => {
            draft.wrap(RawExpr::Instance, node)
        }
        "this_type" => draft.name(node),
        "generic_type" => {
            let name = field(node, "name");
            match name.map(|name| draft.text(name)) {
                Some("Promise") => {
                    let inner = draft.instance(
                        field(node, "type_arguments").and_then(|arguments| arguments.named_child(0)),
                    );
                    draft.wrapped(inner)
                }
                Some("Awaited" | "Readonly" | "Required" | "Partial" | "NonNullable" | "Pick" | "Omit") => {
                    draft.instance(
                        field(node, "type_arguments").and_then(|arguments| arguments.named_child(0)),
                    )
                }
                Some("ReturnType" | "InstanceType" | "Extract" | "Exclude" | "Record") => RawExprId::UNKNOWN,
                _ => {
                    let of = draft.value(name);
                    draft.applied_to(of, field(node, "type_arguments"))
                }
            }
        }
        "union_type" => draft.any_of(&named_children(node)),
        "intersection_type" => draft.instance(node.named_child(0)),
        "type_query" => draft.value(node.named_child(0)),
        "function_type" => signature(draft, node),
        "interface_body" | "object_type" => {
            let (calls, members): (Vec<_>, Vec<_>) =
                named_children(node).into_iter().partition(|member| member.kind() == "call_signature");
            // An alias that stood for a function would lose its members.
            if members.is_empty() || node.kind() == "interface_body" {
                overloads(draft, &calls)
            } else {
                RawExprId::UNKNOWN
            }
        }
        "literal_type" | "predefined_type" => match draft.text(node) {
            "null" | "undefined" | "void" => RawExprId::NOTHING,
            "any" | "unknown" | "object" => RawExprId::UNKNOWN,
            _ => RawExprId::LITERAL,
        },
        "array_type" => draft.sequence(node.named_child(0)),
        "tuple_type" => {
            let parts = draft.instances(&named_children(node));
            draft.tuple(&parts)
        }
        _ => RawExprId::UNKNOWN,
    }
}

/// For a rest parameter, the type is that of one argument.
pub fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    let of = argument_type(node);
    // JavaScript lets any call have any number of arguments.
    (!draft.text(node).starts_with("this:")).then(|| (Slot::Rest, draft.instance(of)))
}

fn argument_type(parameter: Node<'_>) -> Option<Node<'_>> {
    let of = field(parameter, "type")?.named_child(0)?;
    if field(parameter, "pattern")?.kind() != "rest_pattern" {
        return Some(of);
    }
    of.named_child(0).filter(|_| matches!(of.kind(), "array_type" | "tuple_type"))
}

fn signature<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let all = field(node, "parameters").map(named_children).unwrap_or_default();
    let parameters: Vec<_> = all.into_iter().filter_map(|each| Some(parameter(draft, each)?.1)).collect();
    let result = draft.instance(field(node, "return_type"));
    draft.function(result, &parameters)
}

/// Overloads differ in where their callback comes, so each position is given every type that may be one.
fn overloads<'s>(draft: &mut Draft<'s>, signatures: &[Node<'s>]) -> RawExprId {
    let (first, rest) = match signatures {
        [] => return RawExprId::UNKNOWN,
        [only] => return signature(draft, *only),
        [first, ..] => (*first, signatures.iter().filter_map(|each| field(*each, "parameters"))),
    };
    let (mut names, mut options) = (Vec::new(), Vec::new());
    for of in rest.flat_map(named_children).filter_map(argument_type) {
        let name = draft.text(of).split('<').next().unwrap_or_default();
        let may_be_function = matches!(of.kind(), "generic_type" | "function_type" | "intersection_type")
            || (of.kind() == "type_identifier" && name.len() > 2);
        if may_be_function && !names.contains(&name) && names.len() < MAX_CALLBACK_TYPES {
            names.push(name);
            options.extend(Some(draft.instance(of)).filter(|option| *option != RawExprId::UNKNOWN));
        }
    }
    let (result, callback) = (draft.instance(field(first, "return_type")), draft.either(options));
    draft.function(result, &[callback])
}
