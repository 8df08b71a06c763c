//! Reads the declarations whose parts the grammar does not name.

use super::specs;
use crate::extract::facts::{GLOB, Kind, Usage};
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Node, RawExpr, RawExprId, child_after, child_of_kind, field, last_child,
    leaves, named_children,
};

/// These pass their receiver to their block.
const PASS_RECEIVER: [&str; 5] = ["let", "also", "use", "takeIf", "takeUnless"];

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let modifiers = child_of_kind(node, &["modifiers"]).map_or("", |modifiers| draft.text(modifiers));
    // The `expect` declaration is the one that all platforms call.
    if modifiers.split_whitespace().any(|word| word == "actual") {
        draft.mark_compiled_out(node.byte_range());
    }
    let path = child_of_kind(node, &["qualified_identifier"]);
    match node.kind() {
        "package_header" => {
            draft.package(0, path.map_or("", |path| draft.text(path)));
            draft.mark_handled(node);
        }
        "import" => {
            let alias = child_after(node, "as").map(|alias| draft.text(alias));
            let mut names = path.map(leaves).unwrap_or_default();
            // A companion's members count as those of its class.
            names.retain(|&name| draft.text(name) != "Companion");
            draft.import(&names, child_of_kind(node, &["*"]).map(|_| GLOB).or(alias));
            draft.mark_handled(node);
        }
        "function_declaration" => _ = function(draft, node),
        "secondary_constructor" => _ = constructor(draft, node),
        "property_declaration" => _ = property(draft, node),
        "object_literal" => _ = anonymous(draft, node),
        "enum_entry" => _ = entry(draft, node),
        "constructor_invocation" | "constructor_delegation_call" => _ = construction(draft, node),
        "call_expression" => _ = call_with_block(draft, node),
        "string_literal" | "multiline_string_literal" => short_interpolations(draft, node),
        "infix_expression" => {
            specs::group(draft, node);
            let object = draft.value(node.named_child(0));
            let callee = draft.member(object, node.named_child(1));
            draft.refer_with(Usage::Call, callee, "", Some(1));
        }
        _ => {}
    }
}

fn function<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name = field(node, "name").filter(|&name| draft.take_name(name))?;
    let (result, owner) = (draft.instance(child_after(node, ":")), receiver(draft, node, name));
    let parts = ["function_value_parameters", "function_body"].map(|kind| child_of_kind(node, &[kind]));
    let definition = draft.define_function(draft.unquoted(name), node, parts, result);
    if owner.is_some() {
        (definition.kind, definition.owner) = (Kind::Method, owner);
    }
    Some(())
}

/// The type that an extension is written for.
fn receiver<'s>(draft: &mut Draft<'s>, node: Node<'s>, name: Node<'s>) -> Option<(RawExprId, &'s str)> {
    let of = child_of_kind(node, &["user_type", "nullable_type"])
        .filter(|of| of.end_byte() < name.start_byte())?;
    Some(draft.named_type(of))
}

fn constructor<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name = field(node.parent()?.parent()?, "name")?;
    if draft.take_name(child_of_kind(node, &["constructor"])?) {
        let parts = ["function_value_parameters", "block"].map(|kind| child_of_kind(node, &[kind]));
        draft.define_function(draft.text(name), node, parts, RawExprId::UNKNOWN);
    }
    Some(())
}

fn property<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let variable = child_of_kind(node, &["variable_declaration"])?;
    let (name, declared) =
        (child_of_kind(variable, &["identifier"])?, draft.instance(child_after(variable, ":")));
    let (getter, owner) = (child_of_kind(node, &["getter"]), receiver(draft, node, name));
    if getter.is_some() || owner.is_some() {
        let definition = draft.define(Kind::Property, name, node)?;
        let body = getter.and_then(|getter| child_of_kind(getter, &["function_body"]));
        (definition.value, definition.owner, definition.body) =
            (declared, owner, body.map(|body| body.start_byte()));
        return Some(());
    }
    let given = match declared {
        RawExprId::UNKNOWN => DeclaredValue::value(
            draft.value(child_after(node, "=").or(child_of_kind(node, &["property_delegate"]))),
        ),
        declared => DeclaredValue::typed(declared),
    };
    draft.declare(
        Declares::Variable,
        name,
        node.byte_range(),
        DeclaredValue { visible_from: node.end_byte(), ..given },
    );
    Some(())
}

fn anonymous<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (body, list) =
        (child_of_kind(node, &["class_body"])?, child_of_kind(node, &["delegation_specifiers"]));
    let mut supertypes = Vec::new();
    for specifier in list.map(named_children).unwrap_or_default() {
        let inner = specifier.named_child(0)?;
        supertypes.push(draft.type_of(if inner.kind() == "user_type" {
            Some(inner)
        } else {
            inner.named_child(0)
        }));
    }
    draft.define_anonymous("object", &supertypes, body);
    Some(())
}

fn entry<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name = child_of_kind(node, &["identifier"])?;
    draft.enum_constant(name, node);
    construction(draft, node);
    let (body, of) =
        (child_of_kind(node, &["class_body"])?, draft.value(field(node.parent()?.parent()?, "name")));
    draft.define_anonymous(draft.text(name), &[of], body);
    Some(())
}

/// `: Base(…)`, `: this(…)` and the arguments of an enum's constant.
fn construction<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (list, first) = (child_of_kind(node, &["value_arguments"])?, node.child(0)?);
    let class =
        std::iter::successors(node.parent(), Node::parent).take(3).find_map(|outer| field(outer, "name"));
    let named = match first.kind() {
        "user_type" => draft.value(first),
        "super" => return None,
        _ => draft.value(class),
    };
    let callee = draft.moved(named, list);
    draft.call(callee, "", &named_children(list));
    Some(())
}

/// The block after a call is its last argument, and names its only parameter `it`.
fn call_with_block<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let block = last_child(child_of_kind(node, &["annotated_lambda"])?)?;
    let head = node.named_child(0).filter(|inner| inner.kind() == "call_expression").unwrap_or(node);
    let (written, before) = (head.named_child(0)?, child_of_kind(head, &["value_arguments"]));
    let arguments = before.map(named_children).unwrap_or_default();
    if specs::case(draft, node, written, &arguments, block).is_some() {
        return Some(());
    }
    let callee = draft.value(written);
    draft.call(callee, draft.text(written), &[&arguments[..], &[block]].concat());
    let passed = draft.add(RawExpr::Parameter(callee, u32::MAX));
    let receiver = match (draft.term(callee), arguments.first()) {
        (RawExpr::Member { object, name: "apply" | "run", .. }, _) => Some(object),
        (RawExpr::Name { name: "with", .. }, Some(argument)) => Some(draft.value(last_child(*argument))),
        _ => None,
    };
    let expected = match (draft.term(callee), receiver) {
        (RawExpr::Member { object, name, .. }, _) if PASS_RECEIVER.contains(&name) => {
            draft.function(RawExprId::UNKNOWN, &[object])
        }
        (_, Some(receiver)) => {
            draft.narrow("this", block.byte_range(), receiver);
            draft.set_receiver(block.byte_range(), receiver);
            // It has no parameter, so `it` keeps its meaning.
            return Some(());
        }
        _ => {
            let receiver = draft.add(RawExpr::Receiver(passed));
            draft.set_receiver(block.byte_range(), receiver);
            passed
        }
    };
    draft.declare_block(expected, block, child_of_kind(block, &["lambda_parameters"]), "it");
    Some(())
}

/// The grammar leaves `$name` as text.
fn short_interpolations<'s>(draft: &mut Draft<'s>, string: Node<'s>) {
    let text = draft.text(string);
    for (offset, _) in text.match_indices('$').filter(|(at, _)| !text[..*at].ends_with('\\')) {
        if let Some(name) = text[offset + 1..]
            .split(|next: char| !next.is_alphanumeric() && next != '_')
            .next()
            .filter(|name| !name.is_empty())
        {
            let name = draft.add(RawExpr::Name { name, at: string.start_byte() + offset + 1 });
            draft.refer(Usage::Mention, name, "");
        }
    }
}
