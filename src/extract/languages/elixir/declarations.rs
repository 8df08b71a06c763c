//! The calls that define modules, functions, fields and tests, and those that import.

use super::{MODULE, OWN_MODULE};
use crate::extract::facts::{Kind, Usage};
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, child_of_kind, field, leaves, named_children};

const FUNCTIONS: [&str; 7] = ["def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"];
/// The attributes that the language and its tools read.
const BUILT_IN: [&str; 12] = [
    "doc",
    "moduledoc",
    "spec",
    "type",
    "typep",
    "opaque",
    "impl",
    "behaviour",
    "callback",
    "derive",
    "tag",
    "enforce_keys",
];

/// `None` if it is an ordinary call.
pub fn read<'s>(draft: &mut Draft<'s>, call: Node<'s>, word: &str) -> Option<()> {
    let (arguments, block) = (child_of_kind(call, &["arguments"])?, child_of_kind(call, &["do_block"]));
    let (first, body) = (arguments.named_child(0)?, block.map(|block| block.start_byte()));
    match word {
        "defmodule" | "defprotocol" | "defimpl" => module(draft, call, first, word)?,
        "alias" => alias(draft, arguments, first)?,
        "import" | "use" | "require" => {
            let module = draft.value(first);
            draft.refer(Usage::Import, module, draft.text(first));
            if word == "import" {
                draft.glob(call.start_byte(), module);
            }
        }
        "test" | "describe" => {
            draft.define(if word == "test" { Kind::Test } else { Kind::Suite }, first, call)?.body = body
        }
        "defstruct" | "defexception" => {
            let entries = named_children(first).into_iter().flat_map(|entry| {
                if entry.kind() == "keywords" { named_children(entry) } else { vec![entry] }
            });
            entries.for_each(|entry| add_field(draft, field(entry, "key").unwrap_or(entry), entry));
        }
        "field" | "belongs_to" | "has_many" | "has_one" if first.kind() == "atom" => {
            add_field(draft, first, call)
        }
        _ if FUNCTIONS.contains(&word) => function(draft, call, arguments, body)?,
        _ => return None,
    }
    Some(())
}

/// `@limit 5` sets a constant of its module, and `@limit` reads it.
pub fn attribute<'s>(draft: &mut Draft<'s>, operand: Node<'s>, whole: Node<'s>) -> Option<()> {
    let name = field(operand, "target").unwrap_or(operand);
    if matches!(draft.text(name), "spec" | "callback" | "type" | "typep" | "opaque") {
        // What looks like a call there is a type.
        leaves(operand)
            .into_iter()
            .filter(|leaf| leaf.kind() == "identifier")
            .for_each(|leaf| _ = draft.take_name(leaf));
    } else if name == operand {
        let own = draft.add(RawExpr::Name { name: OWN_MODULE, at: name.start_byte() });
        draft.use_field(Usage::Lookup, own, name);
    } else if !BUILT_IN.contains(&draft.text(name)) {
        add_field(draft, name, whole);
    }
    draft.take_name(name);
    Some(())
}

/// The whole name of a module, by the aliases of the file. Where in it they stand is not looked at.
pub fn expanded(draft: &Draft<'_>, written: &str) -> String {
    let first = written.split('.').next().unwrap_or(written);
    draft
        .short_names
        .get(first)
        .map_or(written.to_owned(), |whole| format!("{whole}{}", &written[first.len()..]))
}

fn module<'s>(draft: &mut Draft<'s>, call: Node<'s>, name: Node<'s>, word: &str) -> Option<()> {
    let (written, at) = (draft.text(name), name.start_byte());
    let outer = draft.definitions().iter().filter(|outer| outer.kind.is_type() && outer.range.contains(&at));
    let whole = Vec::from_iter(outer.map(|outer| outer.name).chain([written])).join(".");
    let body = child_of_kind(call, &["do_block"]).map(|block| block.start_byte());
    if word == "defimpl" {
        let target = draft
            .text(call)
            .split_once("for: ")
            .map_or("", |(_, rest)| rest.split_whitespace().next().unwrap_or(rest));
        draft
            .define_as(Kind::Mixin, draft.synthetic_name(&format!("{written}({target})")), call.byte_range())
            .body = body;
        return Some(());
    }
    draft.define(if word == "defprotocol" { Kind::Interface } else { Kind::Mixin }, name, call)?.body = body;
    let own = draft.add(RawExpr::Free { name: written, at });
    draft.register(MODULE, &whole, at, own);
    let whole = draft.synthetic_name(&whole);
    draft.short_names.entry(OWN_MODULE).or_insert(whole);
    if whole != written {
        draft.short_names.insert(written, whole);
    }
    Some(())
}

/// `alias A.B`, `alias A.B, as: C` and `alias A.{B, C}`.
fn alias<'s>(draft: &mut Draft<'s>, arguments: Node<'s>, first: Node<'s>) -> Option<()> {
    let list = field(first, "right").filter(|right| right.kind() == "tuple");
    let start = list
        .and_then(|_| field(first, "left"))
        .map_or(String::new(), |start| format!("{}.", draft.text(start)));
    let renamed = draft.text(arguments).split_once("as: ").map(|(_, name)| name.trim_end_matches(')'));
    for name in list.map_or(vec![first], named_children) {
        let whole = draft.synthetic_name(&expanded(draft, &format!("{start}{}", draft.text(name))));
        let module = draft.registered(MODULE, whole, name.start_byte());
        draft.refer(Usage::Import, module, whole);
        draft.short_names.insert(renamed.or(whole.rsplit('.').next())?, whole);
    }
    draft.mark_handled(arguments);
    Some(())
}

fn function<'s>(
    draft: &mut Draft<'s>,
    call: Node<'s>,
    arguments: Node<'s>,
    block: Option<usize>,
) -> Option<()> {
    let first = arguments.named_child(0)?;
    let head = field(first, "left").filter(|_| first.kind() == "binary_operator").unwrap_or(first);
    let name = Some(field(head, "target").unwrap_or(head)).filter(|name| name.kind() == "identifier")?;
    let written = draft.text(name);
    if let Some((_, rest)) =
        draft.text(call).strip_prefix("defdelegate").and_then(|rest| rest.split_once("to: "))
    {
        let module = expanded(draft, rest.split([',', ')', '\n']).next()?.trim());
        let object = draft.registered(MODULE, &module, 0);
        let name = rest.split_once("as: :").map_or(written, |(_, name)| name.trim_end_matches(')'));
        let target = draft.add(RawExpr::Member { object, name, at: call.end_byte() - 1 });
        draft.refer(Usage::Call, target, name);
    }
    match draft.latest_definition().filter(|last| last.name == written && last.kind == Kind::Function) {
        Some(earlier_clause) => earlier_clause.range.end = call.end_byte(),
        None => draft.define(Kind::Function, name, call)?.body = block.or(Some(first.end_byte())),
    }
    draft.take_name(name);
    Some(())
}

fn add_field<'s>(draft: &mut Draft<'s>, name: Node<'s>, whole: Node<'s>) {
    draft.field_at(draft.text(name).trim_matches([':', ' ']), whole.byte_range(), RawExprId::UNKNOWN);
}
