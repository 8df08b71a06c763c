//! Reads imports and exports, of ES modules and of CommonJS.
//!
//! The value of `module.exports` itself is recorded as the export `default`, which is how the two systems meet.

use crate::extract::facts::Usage;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, named_children};

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match node.kind() {
        "import_statement" => import(draft, node),
        "export_statement" => export(draft, node),
        "variable_declarator" => require(draft, node),
        "assignment_expression" => assign_exports(draft, node),
        _ => {
            if let Some(module) = loaded_module(draft, node) {
                draft.refer(Usage::Import, module, "");
                field(node, "function").into_iter().for_each(|loader| draft.mark_handled(loader));
            }
        }
    }
}

/// The module that `require("…")` or `import("…")` gives.
pub fn loaded_module<'s>(draft: &mut Draft<'s>, call: Node<'s>) -> Option<RawExprId> {
    let loader = field(call, "function").filter(|loader| matches!(loader.kind(), "identifier" | "import"))?;
    if !matches!(draft.text(loader), "require" | "import") {
        return None;
    }
    let source = field(call, "arguments")?.named_child(0).filter(|source| source.kind() == "string")?;
    Some(module(draft, source))
}

fn module<'s>(draft: &mut Draft<'s>, source: Node<'s>) -> RawExprId {
    draft.add(RawExpr::Import { specifier: draft.unquoted(source), at: source.start_byte() })
}

fn import<'s>(draft: &mut Draft<'s>, statement: Node<'s>) {
    let clause = statement.named_child(0);
    let Some(source) = field(statement, "source").or_else(|| field(clause?, "source")) else { return };
    let module = module(draft, source);
    let items = clause.filter(|clause| *clause != source).map(named_children).unwrap_or_default();
    let mut names_module = items.is_empty();
    for item in items {
        let at = item.start_byte();
        match item.kind() {
            "identifier" if clause.is_some_and(|clause| clause.kind() == "import_clause") => {
                let target = draft.add(RawExpr::Member { object: module, name: "default", at });
                bring(draft, item, target);
            }
            "named_imports" => {
                for specifier in named_children(item) {
                    let target = draft.member(module, field(specifier, "name"));
                    field(specifier, "alias")
                        .or(field(specifier, "name"))
                        .into_iter()
                        .for_each(|local| bring(draft, local, target));
                }
            }
            "identifier" | "namespace_import" => {
                draft.alias(draft.text(item.named_child(0).unwrap_or(item)), at, module);
                names_module = true;
            }
            _ => {}
        }
    }
    if names_module {
        draft.refer(Usage::Import, module, "");
    }
    draft.mark_handled(statement);
}

fn bring<'s>(draft: &mut Draft<'s>, local: Node<'s>, target: RawExprId) {
    let is_default = draft.last_name(target).is_some_and(|(name, _)| name == "default");
    draft.refer(Usage::Import, target, if is_default { draft.text(local) } else { "" });
    draft.alias(draft.text(local), local.start_byte(), target);
    draft.mark_handled(local);
}

/// `const a = require("…")`, `const {a, b: c} = require("…")` and `const a = require("…").a`.
fn require<'s>(draft: &mut Draft<'s>, declarator: Node<'s>) {
    let Some(pattern) = field(declarator, "name") else { return };
    let loaded = draft.value(field(declarator, "value"));
    if draft.text(declarator).contains("require(") {
        draft.setting(super::locate::USES_REQUIRE, "");
    }
    if pattern.kind() == "identifier" {
        return bring(draft, pattern, loaded);
    }
    for item in named_children(pattern) {
        let (name, local) = (field(item, "key").unwrap_or(item), field(item, "value").unwrap_or(item));
        if pattern.kind() == "object_pattern" && local.is_leaf() {
            let target = draft.member(loaded, Some(name));
            bring(draft, local, target);
        }
    }
}

fn export<'s>(draft: &mut Draft<'s>, statement: Node<'s>) {
    let at = statement.start_byte();
    let source = field(statement, "source").map(|source| module(draft, source));
    let is_default = statement.children().any(|child| matches!(child.kind(), "default" | "="));
    if let Some(declaration) = field(statement, "declaration") {
        // The export is placed after the statement, so that it is not inside a namespace that this declares.
        for name in declared_names(draft, declaration) {
            let target = draft.name(name);
            draft.export(if is_default { "default" } else { draft.text(name) }, statement.end_byte(), target);
        }
    } else if is_default {
        let value = draft.value(field(statement, "value").or(statement.named_child(0)));
        // Anything but a plain name is a definition of its own, named `default`.
        let target = if draft.last_name(value).is_some() {
            value
        } else {
            draft.add(RawExpr::Name { name: "default", at })
        };
        draft.export("default", at, target);
    } else if let Some(clause) =
        named_children(statement).into_iter().find(|child| child.kind() == "export_clause")
    {
        for specifier in named_children(clause) {
            let Some(name) = field(specifier, "name") else { continue };
            let target =
                if let Some(source) = source { draft.member(source, Some(name)) } else { draft.name(name) };
            if source.is_some() {
                draft.refer(Usage::Import, target, "");
            }
            draft.export(draft.unquoted(field(specifier, "alias").unwrap_or(name)), at, target);
        }
        draft.mark_handled(clause);
    } else if let Some(source) = source {
        let namespace = statement.named_child(0).filter(|child| child.kind() == "namespace_export");
        let name =
            namespace.and_then(|namespace| namespace.named_child(0)).map_or("*", |name| draft.unquoted(name));
        draft.export(name, at, source);
        draft.refer(Usage::Import, source, "");
        draft.mark_handled(statement);
    }
}

fn declared_names<'s>(draft: &mut Draft<'s>, mut declaration: Node<'s>) -> Vec<Node<'s>> {
    if declaration.kind() == "ambient_declaration" {
        declaration = declaration.named_child(0).unwrap_or(declaration);
    }
    if let Some(name) = field(declaration, "name") {
        return vec![name];
    }
    let patterns = named_children(declaration).into_iter().filter_map(|declarator| field(declarator, "name"));
    patterns.flat_map(|pattern| draft.pattern_names(pattern)).collect()
}

/// `exports.a = …`, `module.exports.a = …` and `module.exports = …`.
fn assign_exports<'s>(draft: &mut Draft<'s>, assignment: Node<'s>) {
    let (Some(left), Some(right)) = (field(assignment, "left"), field(assignment, "right")) else { return };
    let (Some(object), Some(property)) = (field(left, "object"), field(left, "property")) else { return };
    if matches!(draft.text(object), "exports" | "module.exports") {
        export_value(draft, draft.text(property), property, right);
    } else if draft.text(left) != "module.exports" {
        return;
    } else if right.kind() == "object" {
        for item in named_children(right) {
            let name = field(item, "key").or(field(item, "name")).unwrap_or(item);
            if item.kind() == "spread_element" {
                let spread = draft.value(item.named_child(0));
                draft.export("*", item.start_byte(), spread);
            } else {
                export_value(draft, draft.unquoted(name), name, field(item, "value").unwrap_or(item));
            }
        }
    } else if let Some(module) = loaded_module(draft, right) {
        ["*", "default"].into_iter().for_each(|name| draft.export(name, left.start_byte(), module));
    } else {
        export_value(draft, "default", field(right, "name").unwrap_or(property), right);
    }
    draft.mark_handled(left);
}

/// A function or class written in place is a definition, which the queries named after `definition_name`.
fn export_value<'s>(draft: &mut Draft<'s>, name: &'s str, definition_name: Node<'s>, value: Node<'s>) {
    let at = definition_name.start_byte();
    let target = match value.kind() {
        "arrow_function" | "function_expression" | "method_definition" => {
            draft.add(RawExpr::Name { name: draft.unquoted(definition_name), at: 0 })
        }
        "class" => field(value, "name").map_or(RawExprId::UNKNOWN, |class| draft.name(class)),
        _ => draft.value(value),
    };
    draft.export(name, at, target);
}
