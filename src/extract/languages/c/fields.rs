//! The constants of enums, and the statements that set a field by its name.

use crate::extract::facts::{Kind, Usage};
use crate::extract::syntax::{Draft, Node, RawExprId, field};

/// How deep initialisers may lie in each other.
const MAX_NESTING: usize = 8;

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    match node.kind() {
        "enumerator" => {
            let (name, of) = (field(node, "name")?, node.parent()?.parent()?);
            let is_named = field(of, "name").is_some() || of.parent()?.kind() == "type_definition";
            if is_named {
                draft.enum_constant(name, node)
            } else {
                _ = draft.define(Kind::Constant, name, node)
            }
        }
        "initializer_pair" => {
            let (name, object) = (designated(node)?, initialised(draft, node.parent()?, MAX_NESTING)?);
            draft.use_field(Usage::Initial, object, name);
            draft.store(name, field(node, "value").map(|value| field(value, "argument").unwrap_or(value)));
        }
        "assignment_expression" => draft.store(field(field(node, "left")?, "field")?, field(node, "right")),
        _ if !draft.is_handled(node.start_byte()) => {
            let object = draft.this(node);
            draft.use_field(Usage::Initial, object, node);
        }
        _ => {}
    }
    Some(())
}

fn designated(pair: Node<'_>) -> Option<Node<'_>> {
    field(pair, "designator").filter(|name| name.kind() == "field_designator")?.named_child(0)
}

/// What a list in braces makes. The lists within that of an array have its elements' type.
fn initialised<'s>(draft: &mut Draft<'s>, list: Node<'s>, depth: usize) -> Option<RawExprId> {
    let (holder, depth) = (list.parent()?, depth.checked_sub(1)?);
    match holder.kind() {
        "init_declarator" => Some(draft.instance(field(holder.parent()?, "type"))),
        "compound_literal_expression" => Some(draft.value(holder)),
        "initializer_list" => initialised(draft, holder, depth),
        "initializer_pair" => {
            let outer = initialised(draft, holder.parent()?, depth)?;
            Some(designated(holder).map_or(outer, |name| draft.member(outer, Some(name))))
        }
        _ => None,
    }
}
