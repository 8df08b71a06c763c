//! Infers the type that the context expects, which `.name` and `.init(…)` omit.

use crate::extract::syntax::{
    Draft, Node, RawExpr, RawExprId, child_after, child_of_kind, field, named_children,
};

/// How far up the function around a `return` is looked for.
const MAX_NESTING: usize = 16;

pub fn type_at<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let expected = value(draft, node);
    draft.add(RawExpr::TypeOf(expected))
}

/// A value of the type that is expected where `node` stands.
fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    draft.nested(|draft| of_place(draft, node)).flatten().unwrap_or(RawExprId::UNKNOWN)
}

fn of_place<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<RawExprId> {
    let outer = node.parent()?;
    Some(match outer.kind() {
        "call_expression"
        | "navigation_expression"
        | "try_expression"
        | "ternary_expression"
        | "nil_coalescing_expression" => value(draft, outer),
        "array_literal" => {
            let array = value(draft, outer);
            draft.add(RawExpr::Element(array))
        }
        "value_argument" => {
            let (list, call) = (outer.parent()?, outer.parent()?.parent()?.parent()?);
            let callee = draft.value(call.named_child(0));
            let position = named_children(list).iter().position(|&argument| argument == outer)?;
            let callee = draft.labelled(field(outer, "name"), callee);
            draft.add(RawExpr::Parameter(callee, position as u32))
        }
        "property_declaration" => draft.instance(child_of_kind(outer, &["type_annotation"])),
        "assignment" => draft.value(field(outer, "target")?.named_child(0)),
        "equality_expression" => draft.value(field(outer, "lhs").filter(|&other| other != node)),
        "control_transfer_statement" | "statements" => {
            let is_code = |around: &Node<'s>| {
                around.kind().ends_with("_declaration") && around.kind() != "property_declaration"
                    || matches!(around.kind(), "lambda_literal" | "computed_property")
            };
            let function =
                std::iter::successors(Some(outer), Node::parent).take(MAX_NESTING).find(is_code)?;
            draft.instance(child_after(function, "->").or_else(|| {
                child_of_kind(function.parent()?, &["type_annotation"])
                    .filter(|_| function.kind() == "computed_property")
            }))
        }
        _ => return None,
    })
}
