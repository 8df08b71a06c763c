//! Elixir. A module is known by its whole dotted name, and all clauses of a function are one symbol.
//!
//! Everything is a call to the grammar, so each is read here by the name that it calls.

mod declarations;

use crate::extract::facts::Usage;
use crate::extract::semantics::{Fields, ImplicitReceiver, Namespaces, Semantics};
use crate::extract::syntax::{
    Draft, Language, Node, RawExprId, Syntax, child_of_kind, field, last_child, named_children,
};

pub static ELIXIR: Language = Language {
    name: "elixir",
    extensions: &["ex", "exs"],
    interpreters: &["elixir"],
    grammar: Some(|| tree_sitter_elixir::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        custom: |draft, node| _ = read(draft, node),
        self_value: "",
        self_type: OWN_MODULE,
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    ..Language::USUAL
};

const OWN_MODULE: &str = "__MODULE__";
/// Starts the name under which a module is registered.
const MODULE: &str = "module ";
/// The forms of the language, which are no calls to a reader.
const FORMS: [&str; 12] =
    ["case", "cond", "for", "if", "quote", "raise", "receive", "try", "unless", "unquote", "with", "fn"];

#[rustfmt::skip]
const SEMANTICS: Semantics = Semantics {
    family: "elixir",
    // What `use` brings in is not seen, so a bare name may be a function of any module.
    namespaces: Some(&Namespaces { implied: ImplicitReceiver::Mixins, ..Namespaces::USUAL }),
    fields: Fields { apart_from_methods: true, ..Fields::USUAL },
    is_public: |_, signature| !signature.starts_with("defp "),
    entry_points: &[
        "call", "child_spec", "handle_call", "handle_cast", "handle_event", "handle_info", "init", "mount", "perform", "render", "start",
    ],
    common_methods: &[
        "apply", "assert", "assign", "cast", "change", "delete", "from", "get", "inspect", "json", "length", "max", "min", "post", "put",
        "redirect", "render", "select", "send", "setup", "to_string", "update", "where",
    ],
    ..Semantics::USUAL
};

fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (usage, written) = match node.kind() {
        "alias" => (Usage::Mention, node),
        "binary_operator" => (Usage::Call, field(node, "right")?),
        "map" => return name_fields(draft, node),
        "unary_operator" if draft.text(node).starts_with('@') => {
            return declarations::attribute(draft, field(node, "operand")?, node);
        }
        // `&total/1`.
        "unary_operator" => {
            let function =
                field(field(node, "operand")?, "left").filter(|_| draft.text(node).contains('/'))?;
            (Usage::Mention, field(function, "target").unwrap_or(function))
        }
        _ => {
            let target = field(node, "target")?;
            if draft.is_handled(target.start_byte()) && target.kind() == "identifier"
                || FORMS.contains(&draft.text(target))
            {
                return None;
            }
            if declarations::read(draft, node, draft.text(target)).is_some() {
                draft.take_name(target);
                return Some(());
            }
            // `cart.total` reads a key.
            let is_key = node.named_child_count() == 1 && !draft.text(target).starts_with(char::is_uppercase);
            (if is_key { Usage::Mention } else { Usage::Call }, target)
        }
    };
    let target = draft.value(written);
    draft.refer(usage, target, draft.text(written));
    Some(())
}

/// `%Cart{total: 5}` sets a field, and in a pattern reads it.
fn name_fields<'s>(draft: &mut Draft<'s>, map: Node<'s>) -> Option<()> {
    let (of, content) =
        (draft.value(map.named_child(0)?.named_child(0)), last_child(child_of_kind(map, &["map_content"])?)?);
    let after = draft.after(map).trim_start();
    let line = draft.slice(0..map.start_byte()).rsplit('\n').next()?.trim_start();
    let is_pattern = after.starts_with("= ")
        || after.starts_with("->")
        || (line.starts_with("def") && !line.contains("do:"));
    for key in named_children(field(content, "right").unwrap_or(content))
        .into_iter()
        .filter_map(|pair| field(pair, "key"))
    {
        let name = draft.text(key).trim_end().trim_end_matches(':');
        draft.use_field_at(
            if is_pattern { Usage::Lookup } else { Usage::Initial },
            of,
            name,
            key.start_byte(),
        );
    }
    Some(())
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let (written, at) = (draft.text(node), node.start_byte());
    match node.kind() {
        "identifier" if written == OWN_MODULE => draft.name(node),
        "identifier" => draft.free_name(node),
        "alias" => {
            let whole = declarations::expanded(draft, written);
            draft.registered(MODULE, &whole, at)
        }
        "dot" => {
            let object = match field(node, "left") {
                Some(left) if left.kind() == "alias" || draft.text(left) == OWN_MODULE => draft.value(left),
                Some(left) if left.kind() == "atom" => RawExprId::LITERAL,
                _ => RawExprId::UNKNOWN,
            };
            draft.member(object, field(node, "right").filter(|name| name.kind() == "identifier"))
        }
        _ => RawExprId::UNKNOWN,
    }
}
