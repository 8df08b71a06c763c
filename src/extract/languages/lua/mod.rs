//! Lua. What a file returns is its one export, and a function that is stored in a table is a method of that.

use super::{file_ending_in, first_file};
use crate::extract::facts::{GLOBAL, Kind, Usage};
use crate::extract::modules::{Import, Location, Modules, Project};
use crate::extract::semantics::Semantics;
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Language, Node, RawExpr, RawExprId, Syntax, child_of_kind, field,
    named_children,
};
use crate::git::path;

pub static LUA: Language = Language {
    name: "lua",
    extensions: &["lua"],
    interpreters: &["lua", "luajit", "resty"],
    grammar: Some(|| tree_sitter_lua::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        custom: |draft, node| _ = read(draft, node),
        definition_starts: &["function ", "local function "],
        self_value: "",
        ..Syntax::USUAL
    },
    semantics: &Semantics {
        family: "lua",
        explicit_exports: true,
        has_globals: true,
        is_public: |_, signature| !signature.starts_with("local "),
        common_methods: &[
            "close", "find", "format", "get", "gmatch", "gsub", "lower", "match", "new", "read", "set",
            "sub", "write",
        ],
        ..Semantics::USUAL
    },
    modules: &Modules { locate, folder_stems: &["init"], ..Modules::NONE },
    ..Language::USUAL
};

fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    match node.kind() {
        "function_declaration" => {
            function(draft, field(node, "name")?, node, node, !draft.text(node).starts_with("local"))
        }
        "assignment_statement" => assignment(draft, node),
        "field" => {
            let is_returned = node
                .parent()?
                .parent()?
                .parent()?
                .parent()
                .is_some_and(|outer| outer.kind() == "chunk" && is_last(outer, node));
            let definition = draft.define(
                if is_returned { Kind::Function } else { Kind::Method },
                field(node, "name")?,
                node,
            )?;
            definition.body = body_of(field(node, "value")?);
            Some(())
        }
        "chunk" => export(draft, child_of_kind(node, &["return_statement"])?.named_child(0)?.named_child(0)?),
        _ => {
            let module = draft.value(node);
            draft.refer(Usage::Import, module, "");
            draft.mark_handled(field(node, "name")?);
            Some(())
        }
    }
}

fn is_last(chunk: Node<'_>, inner: Node<'_>) -> bool {
    child_of_kind(chunk, &["return_statement"]).is_some_and(|last| last.start_byte() <= inner.start_byte())
}

fn body_of(function: Node<'_>) -> Option<usize> {
    field(function, "parameters").map(|list| list.end_byte())
}

fn function<'s>(
    draft: &mut Draft<'s>,
    target: Node<'s>,
    code: Node<'s>,
    whole: Node<'s>,
    is_global: bool,
) -> Option<()> {
    let (table, name) =
        (field(target, "table"), field(target, "field").or(field(target, "method")).unwrap_or(target));
    let owner = table.map(|table| (draft.value(table), draft.text(field(table, "field").unwrap_or(table))));
    let definition =
        draft.define(if owner.is_some() { Kind::Method } else { Kind::Function }, name, whole)?;
    (definition.owner, definition.body) = (owner, body_of(code));
    draft.mark_handled(target);
    match owner {
        Some((table, _)) if target.kind() == "method_index_expression" => {
            draft.imply_variable("self", name.start_byte(), table)
        }
        None if is_global => make_global(draft, name),
        _ => {}
    }
    Some(())
}

fn make_global<'s>(draft: &mut Draft<'s>, name: Node<'s>) {
    let own = draft.free_name(name);
    draft.register(GLOBAL, draft.text(name), name.start_byte(), own);
}

fn assignment<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (holder, values) = (node.parent()?, named_children(node.named_child(1)?));
    let (is_local, is_at_top) = (holder.kind() == "variable_declaration", holder.kind() == "chunk");
    let targets =
        named_children(node.named_child(0)?).into_iter().filter(|target| target.kind() != "attribute");
    for (position, target) in targets.enumerate() {
        let written = values.get(position).copied();
        if let Some(code) = written.filter(|code| {
            code.kind() == "function_definition" && target.kind() != "bracket_index_expression"
        }) {
            function(draft, target, code, node, is_at_top);
        } else if target.kind() == "identifier" {
            let value = draft.value(written);
            if is_local && written.is_some_and(|written| draft.text(written).starts_with("require")) {
                draft.alias(draft.text(target), target.start_byte(), value);
                draft.take_name(target);
            } else if is_local || is_at_top {
                draft.declare(
                    Declares::Variable,
                    target,
                    node.byte_range(),
                    DeclaredValue { visible_from: node.end_byte(), ..DeclaredValue::value(value) },
                );
                is_at_top.then(|| make_global(draft, target));
            }
        }
    }
    Some(())
}

fn export<'s>(draft: &mut Draft<'s>, returned: Node<'s>) -> Option<()> {
    let value = draft.value(returned);
    draft.export("default", 0, value);
    for entry in named_children(returned).into_iter().filter(|entry| entry.kind() == "field") {
        let Some((name, written)) = field(entry, "name").zip(field(entry, "value")) else { continue };
        let value = if written.kind() == "function_definition" {
            draft.free_name(name)
        } else {
            draft.value(written)
        };
        draft.export(draft.text(name), 0, value);
    }
    Some(())
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let argument = |position| field(node, "arguments")?.named_child(position);
    match (node.kind(), field(node, "name").map_or("", |callee| draft.text(callee))) {
        ("identifier", _) => draft.name(node),
        ("dot_index_expression", _) => draft.select(node, "table", "field"),
        ("method_index_expression", _) => draft.select(node, "table", "method"),
        ("function_call", "require") => match argument(0).filter(|name| name.kind() == "string") {
            Some(name) => {
                draft.add(RawExpr::Import { specifier: draft.unquoted(name), at: name.start_byte() })
            }
            None => RawExprId::UNKNOWN,
        },
        // An object has the methods of its metatable, or of the table that this indexes.
        ("function_call", "setmetatable") => {
            let (own, table) = (argument(0).filter(|own| own.kind() == "identifier"), argument(1));
            let is_index =
                |entry: &Node<'s>| field(*entry, "name").is_some_and(|key| draft.text(key) == "__index");
            let index = table
                .and_then(|table| named_children(table).into_iter().find(is_index))
                .and_then(|entry| field(entry, "value"));
            draft.value(index.or(table.filter(|table| table.kind() == "identifier")).or(own))
        }
        ("function_call", _) => draft.wrap(RawExpr::Call, field(node, "name")),
        ("parenthesized_expression", _) => draft.value(node.named_child(0)),
        ("nil", _) => RawExprId::NOTHING,
        ("string" | "number", _) => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let module = import.specifier.replace('.', "/");
    let endings = [format!("{module}.lua"), format!("{module}/init.lua")];
    let roots = path::ancestors(import.from)
        .flat_map(|folder| ["", "lua", "src", "lib"].map(|root| path::join(folder, root)));
    let files = roots
        .flat_map(|root| endings.each_ref().map(|ending| path::join(&root, ending)))
        .filter(|file| file != import.from);
    first_file(project, files).or_else(|| {
        endings
            .iter()
            .filter(|_| module.contains('/'))
            .find_map(|ending| file_ending_in(project, import.from, ending))
    })
}
