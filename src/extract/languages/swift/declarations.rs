//! Reads the declarations and calls whose parts the grammar does not distinguish.

use super::{callee_in, expected, is_subscript};
use crate::extract::facts::{Kind, Usage};
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Node, RawExpr, RawExprId, child_after, child_of_kind, field, last_child,
    named_children,
};

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    _ = match node.kind() {
        "import_declaration" => import(draft, node),
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            function(draft, node)
        }
        "property_declaration" | "protocol_property_declaration" => property(draft, node),
        "call_expression" | "constructor_expression" => call(draft, node),
        "parameter" | "lambda_parameter" => parameter(draft, node),
        "inheritance_specifier" => conformance(draft, node),
        "enum_entry" => {
            for name in named_children(node).into_iter().filter(|name| name.kind() == "simple_identifier") {
                draft.enum_constant(name, node);
            }
            None
        }
        "attribute" => wrapper(draft, node),
        "simple_identifier" => implied_member(draft, node),
        _ => conditions(draft, node),
    };
}

fn import<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name = last_child(node)?;
    let module = draft.add(RawExpr::Import { specifier: draft.text(name), at: name.start_byte() });
    draft.refer(Usage::Import, module, "");
    draft.name_root(name);
    draft.mark_handled(node);
    Some(())
}

fn function<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name =
        child_after(node, "func").or(child_of_kind(node, &["init"])).filter(|&name| draft.take_name(name))?;
    let result = draft.instance(child_after(node, "->"));
    draft.define_function(draft.text(name), node, [Some(node), field(node, "body")], result);
    Some(())
}

fn property<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (pattern, declared) =
        (field(node, "name")?, draft.instance(child_of_kind(node, &["type_annotation"])));
    let code = child_of_kind(node, &["computed_property", "protocol_property_requirements"]);
    if let Some((name, code)) = field(pattern, "bound_identifier").zip(code) {
        let definition = draft.define(Kind::Property, name, node)?;
        (definition.value, definition.body) = (declared, Some(code.start_byte()));
        return Some(());
    }
    let given = match (field(pattern, "bound_identifier"), declared) {
        (None, _) => DeclaredValue::value(RawExprId::UNKNOWN),
        (_, RawExprId::UNKNOWN) => DeclaredValue::value(draft.value(field(node, "value"))),
        _ => DeclaredValue::typed(declared),
    };
    let given = DeclaredValue { visible_from: node.end_byte(), ..given };
    draft.declare(
        Declares::Variable,
        field(pattern, "bound_identifier").unwrap_or(pattern),
        node.byte_range(),
        given,
    );
    Some(())
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let mut names = named_children(node);
    names.retain(|name| name.kind() == "simple_identifier");
    let is_variadic = draft.text(node).ends_with("...");
    let declared =
        if is_variadic { draft.sequence(last_child(node)) } else { draft.instance(last_child(node)) };
    draft.declare(Declares::Parameter, *names.last()?, node.byte_range(), DeclaredValue::typed(declared));
    draft.mark_handled(names[0]);
    Some(())
}

/// `.north`. In a `case`, its type is that of what the `switch` is on.
fn implied_member<'s>(draft: &mut Draft<'s>, name: Node<'s>) -> Option<()> {
    let switch = std::iter::successors(Some(name), Node::parent)
        .nth(4)
        .filter(|_| name.parent().is_some_and(|pattern| pattern.kind() == "pattern"));
    let object = match switch {
        Some(switch) => draft.value(field(switch, "expr")),
        None => expected::type_at(draft, name.parent()?),
    };
    let member = draft.member(object, Some(name));
    draft.refer(Usage::Mention, member, "");
    Some(())
}

/// `@Name(…)` before a property constructs a wrapper, whose first argument is the property's value.
fn wrapper<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (name, property) = (node.named_child(0)?, node.parent()?.parent()?);
    let starts_argument =
        |child: &Node<'s>| child.prev_sibling().is_some_and(|before| matches!(before.kind(), "(" | ","));
    let written = named_children(node).into_iter().filter(starts_argument);
    let arguments = Vec::from_iter(child_of_kind(property, &["="]).into_iter().chain(written));
    arguments
        .iter()
        .filter(|label| draft.after(**label).starts_with(':'))
        .copied()
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|label| draft.mark_handled(label));
    let callee = draft.value(name);
    draft.call(callee, draft.text(name), &arguments);
    Some(())
}

/// Any supertype that is not a class's first.
fn conformance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    draft.implement_if_unclaimed(field(node, "inherits_from")?);
    Some(())
}

/// `if let name = value` and the like. Without a value, the name keeps the one that it has.
fn conditions<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    for name in node.children_by_field_name("bound_identifier").collect::<Vec<_>>() {
        match name.next_sibling().filter(|sign| sign.kind() == "=").and_then(|sign| sign.next_sibling()) {
            Some(value) if draft.text(name) != "self" => {
                let given = DeclaredValue {
                    visible_from: value.end_byte(),
                    ..DeclaredValue::value(draft.value(value))
                };
                draft.declare(Declares::Local, name, name.byte_range(), given);
            }
            _ => {}
        }
    }
    None
}

/// A block after the brackets is one more argument, and may call its first parameter `$0`.
fn call<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (written, suffix) =
        (callee_in(draft, node.named_child(0)?), last_child(node).filter(|_| !is_subscript(draft, node))?);
    let before = child_of_kind(suffix, &["value_arguments"]).map(named_children).unwrap_or_default();
    let mut blocks = named_children(suffix);
    blocks.retain(|block| block.kind() == "lambda_literal");
    let kind = match draft.text(written) {
        "it" => Some(Kind::Test),
        "describe" | "context" => Some(Kind::Suite),
        _ => None,
    };
    // Quick's tests are blocks with titles.
    if let (Some(kind), [title], [block], true) =
        (kind, &before[..], &blocks[..], draft.has_after("import ", "Quick"))
    {
        draft.define(kind, *title, node)?.body = Some(block.start_byte());
        draft.take_name(written);
        return None;
    }
    let callee = draft.value(written);
    draft.call(callee, draft.text(written), &[&before[..], &blocks].concat());
    let &[block] = &blocks[..] else { return None };
    let expected = draft.add(RawExpr::Parameter(callee, u32::MAX));
    draft.declare_block(expected, block, field(block, "type").and_then(|head| head.named_child(0)), "$0");
    Some(())
}
