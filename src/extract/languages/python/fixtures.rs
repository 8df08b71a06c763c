//! The parameters that pytest fills by name.

use crate::extract::facts::Usage;
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Node, RawExpr, RawExprId, field, named_children,
};

/// Takes a test or a fixture.
pub fn inject<'s>(draft: &mut Draft<'s>, function: Node<'s>) {
    let mut parameters = field(function, "parameters").map(named_children).unwrap_or_default();
    parameters.retain(|parameter| {
        matches!(parameter.kind(), "identifier" | "typed_parameter") && draft.text(*parameter) != "self"
    });
    if parameters.is_empty() {
        return;
    }
    let decorated = function.parent().filter(|parent| parent.kind() == "decorated_definition");
    let decorators =
        decorated.map_or("", |decorated| draft.slice(decorated.start_byte()..function.start_byte()));
    // The first string of each `parametrize` names parameters that get their values from there.
    let listed = decorators
        .split("parametrize(")
        .skip(1)
        .filter_map(|rest| rest.split(['[', ']', ')']).find(|part| part.contains(['"', '\''])));
    let given: Vec<&str> = listed
        .flat_map(|names| names.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .collect();
    for parameter in parameters {
        let node = parameter.named_child(0).unwrap_or(parameter);
        let (name, at) = (draft.text(node), node.start_byte());
        if node.kind() != "identifier" || given.contains(&name) {
            continue;
        }
        // The name itself is claimed by its declaration, so the use stands just after its start.
        let fixture = draft.add(RawExpr::Fixture { name, at: at + 1 });
        draft.refer(Usage::Mention, fixture, name);
        let given = match draft.instance(field(parameter, "type")) {
            RawExprId::UNKNOWN => DeclaredValue::value(draft.add(RawExpr::Call(fixture))),
            declared => DeclaredValue::typed(declared),
        };
        draft.declare(Declares::Parameter, node, parameter.byte_range(), given);
    }
}
