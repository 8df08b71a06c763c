//! Reads classes, and the calls that declare things: of the language, of Rails and of the test frameworks.

use crate::extract::facts::{DefinitionFlags, Kind, LookupOrder, Usage};
use crate::extract::languages::resources::camel;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, named_children};

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match (node.kind(), field(node, "method")) {
        ("class" | "module", _) => _ = class(draft, node),
        ("alias" | "block_argument", _) => {
            let Some(name) = named_children(node).pop() else { return };
            let object = if node.kind() == "alias" { draft.this(node) } else { RawExprId::UNKNOWN };
            let method = draft.add(RawExpr::Member {
                object,
                name: draft.text(name).trim_start_matches(':'),
                at: name.start_byte(),
            });
            draft.refer(if node.kind() == "alias" { Usage::Mention } else { Usage::Call }, method, "");
            draft.mark_handled(node);
        }
        ("super", _) => _ = call_above(draft, node),
        (_, Some(method)) if method.kind() == "super" || draft.is_handled(method.start_byte()) => {}
        (_, Some(method)) => {
            if declare(draft, node, draft.text(method)).is_none() {
                call(draft, node, method);
            }
            draft.take_name(method);
        }
        _ => {}
    }
}

fn class<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let written = field(node, "name")?;
    let name = field(written, "name").unwrap_or(written);
    if let Some(outer) = field(written, "scope") {
        draft.namespace(node.byte_range(), draft.text(outer));
    }
    let body = field(node, "superclass").unwrap_or(written).end_byte();
    draft.namespace(body..node.end_byte(), draft.text(name));
    let definition =
        draft.define(if node.kind() == "class" { Kind::Class } else { Kind::Mixin }, name, node)?;
    definition.body = Some(body);
    definition.traits.add(DefinitionFlags::OPEN);
    draft.mark_handled(written);
    Some(())
}

fn call<'s>(draft: &mut Draft<'s>, node: Node<'s>, method: Node<'s>) {
    let arguments = field(node, "arguments").map(named_children).unwrap_or_default();
    let is_open = |argument: &Node<'_>| argument.kind() == "pair" || argument.kind().ends_with("_argument");
    let mut count = Some(arguments.len()).filter(|_| !arguments.iter().any(is_open));
    let mut callee = draft.callee(node);
    count = count.filter(|_| !draft.text(method).starts_with("perform_"));
    // `send(:name)` calls the method of that name.
    if let ("send" | "public_send" | "try" | "method", Some(&symbol)) =
        (draft.text(method), arguments.first().filter(|first| first.kind() == "simple_symbol"))
    {
        let object = field(node, "receiver").map_or(draft.this(node), |receiver| draft.value(receiver));
        let named =
            draft.add(RawExpr::Member { object, name: &draft.text(symbol)[1..], at: symbol.start_byte() });
        draft.refer(Usage::Call, named, "");
    }
    let rest = draft.after(node).trim_start_matches([' ', '\t']);
    let is_assigned = rest.strip_prefix('=').is_some_and(|after| !after.starts_with(['=', '~', '>']));
    if let (RawExpr::Member { object, name, at }, true) = (draft.term(callee), is_assigned) {
        let setter = RawExpr::Member { object, name: draft.synthetic_name(&format!("{name}=")), at };
        (callee, count) = (draft.add(setter), Some(1));
    }
    draft.refer_with(Usage::Call, callee, draft.slice(node.start_byte()..method.end_byte()), count);
}

/// `super` calls the method of the same name.
fn call_above<'s>(draft: &mut Draft<'s>, word: Node<'s>) -> Option<()> {
    let mut around = std::iter::successors(Some(word), Node::parent).take(24);
    let name = draft.text(field(around.find(|outer| outer.kind().ends_with("method"))?, "name")?);
    let object = draft.base(word);
    let callee = draft.add(RawExpr::Member { object, name, at: word.start_byte() });
    draft.refer(Usage::Call, callee, "super");
    Some(())
}

/// `None` if it is an ordinary call.
fn declare<'s>(draft: &mut Draft<'s>, node: Node<'s>, word: &str) -> Option<()> {
    if field(node, "receiver").is_some_and(|receiver| draft.text(receiver) != "RSpec") {
        return None;
    }
    let (arguments, block) =
        (field(node, "arguments").map(named_children).unwrap_or_default(), field(node, "block"));
    let symbols: Vec<(Node<'s>, &'s str)> = arguments
        .iter()
        .filter_map(|&symbol| {
            Some((symbol, draft.text(symbol).strip_prefix(':').filter(|_| symbol.is_leaf())?))
        })
        .collect();
    let is_in_class = || {
        node.parent()
            .and_then(|body| body.parent())
            .is_some_and(|outer| matches!(outer.kind(), "class" | "module" | "singleton_class"))
    };
    let is_static = || {
        node.parent().and_then(|body| body.parent()).is_some_and(|outer| outer.kind() == "singleton_class")
    };
    match word {
        "require" | "require_relative" => {
            let path =
                arguments.first().filter(|path| path.kind() == "string" && path.named_child_count() == 1)?;
            let (name, start) = (draft.unquoted(*path), if word == "require" { "/" } else { "./" });
            let file = draft.add(RawExpr::Import {
                specifier: draft.synthetic_name(&format!("{start}{name}")),
                at: path.start_byte(),
            });
            draft.refer(Usage::Import, file, name);
        }
        "describe" | "context" | "feature" | "it" | "specify" | "scenario" | "test" => {
            let kind =
                if matches!(word, "describe" | "context" | "feature") { Kind::Suite } else { Kind::Test };
            let (title, body) = (draft.unquoted(*arguments.first()?), block?.start_byte());
            let title = Some(title).filter(|title| !title.is_empty() && !title.contains('\n'))?;
            draft.define_as(kind, title, node.byte_range()).body = Some(body);
            if kind == Kind::Suite && matches!(arguments[0].kind(), "constant" | "scope_resolution") {
                let class = draft.value(arguments[0]);
                draft.imply_variable("described_class", body, class);
            }
        }
        "let" | "let!" | "subject" => {
            let value = draft.value(field(block?, "body"));
            draft.imply_variable(
                symbols.first().map_or("subject", |(_, name)| name),
                node.start_byte(),
                value,
            );
        }
        "include" | "prepend" | "extend" if is_in_class() => {
            let place = [("prepend", LookupOrder::Before), ("extend", LookupOrder::Static)]
                .into_iter()
                .find(|(known, _)| *known == word);
            for mixin in arguments.into_iter().filter(|mixin| mixin.kind() != "self") {
                let usual = if is_static() { LookupOrder::Static } else { LookupOrder::Above };
                draft.mix_in(mixin, place.map_or(usual, |(_, place)| place));
            }
        }
        "attr_reader" | "attr_writer" | "attr_accessor" if is_in_class() => {
            for (symbol, name) in symbols {
                let object = draft.this(symbol);
                let held = draft.add(RawExpr::Member {
                    object,
                    name: draft.synthetic_name(&format!("@{name}")),
                    at: 0,
                });
                if word == "attr_writer" {
                    draft.field_at(
                        draft.synthetic_name(&format!("@{name}")),
                        symbol.byte_range(),
                        RawExprId::UNKNOWN,
                    );
                    continue;
                }
                let definition = draft.define_as(Kind::Method, name, symbol.byte_range());
                definition.value = held;
                definition.traits.add(DefinitionFlags::ACCESSOR);
                definition.traits.add(if is_static() {
                    DefinitionFlags::STATIC
                } else {
                    DefinitionFlags::NONE
                });
            }
        }
        "belongs_to" | "has_one" | "has_many" | "scope" if is_in_class() => {
            let &(symbol, name) = symbols.first()?;
            let is_plain = !["class_name", "polymorphic", "source"]
                .iter()
                .any(|option| draft.text(node).contains(option));
            let class = draft
                .add(RawExpr::Name { name: draft.synthetic_name(&camel(name)), at: symbol.start_byte() });
            let is_one = is_plain && matches!(word, "belongs_to" | "has_one");
            let value = if is_one { draft.add(RawExpr::Instance(class)) } else { RawExprId::UNKNOWN };
            let definition = draft.define_as(Kind::Method, name, node.byte_range());
            definition.value = value;
            definition.traits.add(if word == "scope" {
                DefinitionFlags::STATIC
            } else {
                DefinitionFlags::NONE
            });
        }
        _ if is_callback(word) && !symbols.is_empty() => {
            for (symbol, name) in symbols {
                let method = draft.add(RawExpr::Free { name, at: symbol.start_byte() });
                draft.refer(Usage::Mention, method, name);
            }
        }
        _ => return None,
    }
    Some(())
}

fn is_callback(word: &str) -> bool {
    ["before_", "after_", "around_"].iter().any(|start| word.starts_with(start))
        || matches!(word, "validate" | "helper_method")
}
