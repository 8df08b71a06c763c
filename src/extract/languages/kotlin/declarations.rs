//! Reads the declarations whose parts the grammar does not name.

use tree_sitter::Node;

use crate::extract::facts::{GLOB, Kind, Usage};
use crate::extract::syntax::{
    Declares, Draft, Given, Term, TermId, child_after, child_of_kind, field, last_child, leaves,
    named_children,
};

/// These pass their receiver to their block.
const PASS_RECEIVER: [&str; 5] = ["let", "also", "use", "takeIf", "takeUnless"];

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let modifiers = child_of_kind(node, &["modifiers"]).map_or("", |modifiers| draft.text(modifiers));
    // The `expect` declaration is the one that all platforms call.
    if modifiers.split_whitespace().any(|word| word == "actual") {
        draft.leave_dormant(node.byte_range());
    }
    let path = child_of_kind(node, &["qualified_identifier"]);
    match node.kind() {
        "package_header" => {
            draft.package(0, path.map_or("", |path| draft.text(path)));
            draft.claim_all(node);
        }
        "import" => {
            let alias = child_after(node, "as").map(|alias| draft.text(alias));
            let mut names = path.map(leaves).unwrap_or_default();
            // A companion's members count as those of its class.
            names.retain(|&name| draft.text(name) != "Companion");
            draft.import(&names, child_of_kind(node, &["*"]).map(|_| GLOB).or(alias));
            draft.claim_all(node);
        }
        "function_declaration" => _ = function(draft, node),
        "secondary_constructor" => _ = constructor(draft, node),
        "property_declaration" => _ = property(draft, node),
        "object_literal" => _ = anonymous(draft, node),
        "enum_entry" => _ = entry(draft, node),
        "call_expression" => _ = call_with_block(draft, node),
        "infix_expression" => {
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
fn receiver<'s>(draft: &mut Draft<'s>, node: Node<'s>, name: Node<'s>) -> Option<(TermId, &'s str)> {
    let of = child_of_kind(node, &["user_type", "nullable_type"])
        .filter(|of| of.end_byte() < name.start_byte())?;
    Some(draft.named_type(of))
}

fn constructor<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name = field(node.parent()?.parent()?, "name")?;
    if draft.take_name(child_of_kind(node, &["constructor"])?) {
        let parts = ["function_value_parameters", "block"].map(|kind| child_of_kind(node, &[kind]));
        draft.define_function(draft.text(name), node, parts, TermId::UNKNOWN);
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
        TermId::UNKNOWN => {
            Given::value(draft.value(child_after(node, "=").or(child_of_kind(node, &["property_delegate"]))))
        }
        declared => Given::typed(declared),
    };
    draft.declare(
        Declares::Variable,
        name,
        node.byte_range(),
        Given { visible_from: node.end_byte(), ..given },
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
    let (name, own) = (child_of_kind(node, &["identifier"])?, draft.this(node));
    draft.declare(Declares::Field, name, node.byte_range(), Given::typed(own));
    draft.claim_all(name);
    let (body, of) =
        (child_of_kind(node, &["class_body"])?, draft.value(field(node.parent()?.parent()?, "name")));
    draft.define_anonymous(draft.text(name), &[of], body);
    Some(())
}

/// The block after a call is its last argument, and names its only parameter `it`.
fn call_with_block<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let block = last_child(child_of_kind(node, &["annotated_lambda"])?)?;
    let head = node.named_child(0).filter(|inner| inner.kind() == "call_expression").unwrap_or(node);
    let (written, before) = (head.named_child(0)?, child_of_kind(head, &["value_arguments"]));
    let (callee, before) = (draft.value(written), before.map_or(0, |list| named_children(list).len()));
    draft.refer_with(Usage::Call, callee, draft.text(written), Some(before + 1));
    let expected = match draft.term(callee) {
        Term::Member { object, name, .. } if PASS_RECEIVER.contains(&name) => {
            draft.function(TermId::UNKNOWN, &[object])
        }
        _ => draft.add(Term::Parameter(callee, if before == 0 { 0 } else { u32::MAX })),
    };
    draft.declare_block(expected, block, child_of_kind(block, &["lambda_parameters"]), "it");
    Some(())
}
