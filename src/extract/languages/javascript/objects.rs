//! Object literals: those that a function returns have members, and those of a declared type set its fields.

use crate::extract::facts::Usage;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, named_children};

/// How far up a function is looked for.
const MAX_NESTING: usize = 12;

pub fn is_returned(object: Node<'_>) -> bool {
    let mut around = std::iter::successors(object.parent(), Node::parent)
        .skip_while(|outer| outer.kind() == "parenthesized_expression");
    around.next().is_some_and(|outer| matches!(outer.kind(), "return_statement" | "arrow_function"))
}

/// Makes its entries members of the function or the variable around it.
pub fn returned<'s>(draft: &mut Draft<'s>, object: Node<'s>) -> RawExprId {
    let mut has_members = false;
    for entry in named_children(object) {
        let (key, value) = (field(entry, "key").unwrap_or(entry), field(entry, "value").unwrap_or(entry));
        match value.kind() {
            "method_definition" | "arrow_function" | "function_expression" => draft.mark_returned(entry),
            "identifier" | "shorthand_property_identifier" => {
                let value = draft.value(value);
                draft.literal_member(draft.unquoted(key), entry.start_byte(), value);
            }
            _ => continue,
        }
        has_members = true;
    }
    if has_members { draft.add(RawExpr::Literally { at: object.start_byte() }) } else { RawExprId::UNKNOWN }
}

pub fn set_fields<'s>(draft: &mut Draft<'s>, object: Node<'s>) {
    let Some(of) = expected_type(draft, object).filter(|of| *of != RawExprId::UNKNOWN) else { return };
    for entry in named_children(object)
        .into_iter()
        .filter(|entry| matches!(entry.kind(), "pair" | "shorthand_property_identifier"))
    {
        draft.use_field(Usage::Initial, of, field(entry, "key").unwrap_or(entry));
    }
}

fn expected_type<'s>(draft: &mut Draft<'s>, object: Node<'s>) -> Option<RawExprId> {
    let holder = object.parent()?;
    let written = match holder.kind() {
        "variable_declarator" => field(holder, "type"),
        "return_statement" => {
            let mut around = std::iter::successors(Some(holder), Node::parent).take(MAX_NESTING);
            field(
                around
                    .find(|outer| outer.kind().contains("function") || outer.kind() == "method_definition")?,
                "return_type",
            )
        }
        "arguments" => {
            let position =
                holder.named_children().take(MAX_NESTING).position(|argument| argument == object)?;
            let callee = draft.callee(holder.parent()?);
            return Some(draft.add(RawExpr::Parameter(callee, position as u32)));
        }
        _ => holder.named_child(1),
    };
    Some(draft.instance(written))
}
