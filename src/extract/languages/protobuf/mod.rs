//! Protocol Buffers.

use super::{file_ending_in, first_file};
use crate::extract::facts::Usage;
use crate::extract::modules::Modules;
use crate::extract::semantics::{Namespaces, Semantics};
use crate::extract::syntax::{
    Draft, Language, Node, Purpose, RawExpr, RawExprId, Syntax, child_of_kind, field, leaves,
};
use crate::git::path;

pub static PROTOBUF: Language = Language {
    name: "protobuf",
    extensions: &["proto"],
    purpose: Purpose::Support,
    grammar: Some(|| tree_sitter_proto::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax { custom, ..Syntax::USUAL },
    semantics: &Semantics {
        family: "protobuf",
        namespaces: Some(&Namespaces { sees_parents: true, ..Namespaces::USUAL }),
        virtual_methods: false,
        ..Semantics::USUAL
    },
    modules: &Modules {
        locate: |project, import| {
            let below_roots = path::ancestors(import.from)
                .map(|root| path::join(root, import.specifier.trim_start_matches('/')));
            first_file(project, below_roots)
                .or_else(|| file_ending_in(project, import.from, import.specifier.trim_start_matches('/')))
        },
        ..Modules::NONE
    },
    ..Language::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let (dotted, name) = (child_of_kind(node, &["full_ident"]), child_of_kind(node, &["identifier"]));
    match (node.kind(), name) {
        ("package", _) => draft.package(0, dotted.map_or("", |path| draft.text(path))),
        ("import", _) => {
            let Some(written) = field(node, "path") else { return };
            // The slash lets the index see it as a path.
            let specifier = draft.synthetic_name(&format!("/{}", draft.unquoted(written)));
            let file = draft.add(RawExpr::Import { specifier, at: written.start_byte() });
            draft.refer(Usage::Import, file, &specifier[1..]);
        }
        ("message_or_enum_type" | "extend", _) => {
            let written = dotted.unwrap_or(node);
            let of =
                draft.path(draft.text(written).starts_with('.').then_some(RawExprId::ROOT), &leaves(written));
            draft.refer(Usage::Mention, of, "");
        }
        (_, Some(name)) => draft.field_at(draft.text(name), node.byte_range(), RawExprId::UNKNOWN),
        _ => {}
    }
}
