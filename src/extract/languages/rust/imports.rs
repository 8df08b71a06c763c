//! Rust's `use` and `mod` items.

use super::path as read_path;
use crate::extract::facts::Usage;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, named_children};

pub fn read<'s>(draft: &mut Draft<'s>, item: Node<'s>) {
    let at = item.start_byte();
    match (item.kind(), field(item, "name")) {
        ("mod_item", Some(name)) => {
            // The specifier is the module's name, or the quoted string of its `#[path]`.
            let specifier = draft.text(path_attribute(draft, item).unwrap_or(name));
            let module = draft.add(RawExpr::Import { specifier, at });
            draft.alias(draft.text(name), at, module);
        }
        ("extern_crate_declaration", Some(name)) => {
            let library = draft.name(name);
            field(item, "alias").into_iter().for_each(|alias| draft.alias(draft.text(alias), at, library));
        }
        _ => field(item, "argument").into_iter().for_each(|tree| use_tree(draft, None, tree)),
    }
    draft.mark_handled(item);
}

/// One more name of a path, after the part `outer`.
pub fn step<'s>(draft: &mut Draft<'s>, outer: Option<RawExprId>, name: Node<'s>) -> RawExprId {
    let at = name.start_byte();
    match (name.kind(), outer) {
        ("crate", _) => draft.add(RawExpr::Import { specifier: "crate", at }),
        ("self", _) => outer.unwrap_or_else(|| draft.add(RawExpr::Here { at })),
        ("super", _) => {
            let module = outer.unwrap_or_else(|| draft.add(RawExpr::Here { at }));
            draft.add(RawExpr::Super(module))
        }
        (_, Some(outer)) => draft.member(outer, Some(name)),
        _ if draft.text(name).starts_with(char::is_lowercase)
            && draft.slice(name.end_byte()..name.end_byte() + 2) == "::" =>
        {
            draft.add(RawExpr::Item { name: draft.text(name), at })
        }
        (_, None) => draft.name(name),
    }
}

fn use_tree<'s>(draft: &mut Draft<'s>, outer: Option<RawExprId>, tree: Node<'s>) {
    let at = tree.start_byte();
    match tree.kind() {
        "use_list" => {
            draft.nested(|draft| {
                named_children(tree).into_iter().for_each(|item| use_tree(draft, outer, item))
            });
        }
        "scoped_use_list" => {
            let outer = field(tree, "path").map(|path| below(draft, outer, path)).or(outer);
            field(tree, "list").into_iter().for_each(|list| use_tree(draft, outer, list));
        }
        "use_wildcard" => {
            let Some(module) = tree.named_child(0).map(|path| below(draft, outer, path)).or(outer) else {
                return;
            };
            draft.refer(Usage::Import, module, "");
            draft.glob(at, module);
        }
        _ => {
            let path = field(tree, "path").filter(|_| tree.kind() == "use_as_clause").unwrap_or(tree);
            let target = below(draft, outer, path);
            draft.refer(Usage::Import, target, if path.kind() == "self" { "" } else { draft.text(path) });
            let alias = field(tree, "alias").map(|alias| draft.text(alias));
            if let Some(name) = alias.or(draft.last_name(target).map(|(name, _)| name)) {
                draft.alias(name, at, target);
            }
        }
    }
}

/// The path `node`, continued from the part `outer` that an enclosing list gave.
fn below<'s>(draft: &mut Draft<'s>, outer: Option<RawExprId>, node: Node<'s>) -> RawExprId {
    match (outer, field(node, "path"), field(node, "name")) {
        (None, ..) => read_path(draft, node),
        (_, Some(path), Some(name)) => {
            let outer = draft.nested(|draft| below(draft, outer, path)).unwrap_or(RawExprId::UNKNOWN);
            step(draft, Some(outer), name)
        }
        _ => step(draft, outer, node),
    }
}

fn path_attribute<'s>(draft: &Draft<'s>, item: Node<'s>) -> Option<Node<'s>> {
    std::iter::successors(item.prev_named_sibling(), Node::prev_named_sibling)
        .take_while(|sibling| sibling.kind() == "attribute_item")
        .filter_map(|sibling| sibling.named_child(0))
        .find(|attribute| attribute.named_child(0).is_some_and(|name| draft.text(name) == "path"))
        .and_then(|attribute| field(attribute, "value"))
}
