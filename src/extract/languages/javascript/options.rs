//! Reads the objects and arrays that configure a route.

use crate::extract::syntax::{Node, Piece, Walker, field, named_children};

/// The value under a key of an object that is written in place.
pub fn option<'s>(walker: &Walker<'_, 's>, object: Node<'s>, key: &str) -> Option<Node<'s>> {
    let has_key = |entry: &Node<'s>| {
        walker.draft.unquoted(field(*entry, "key").or(field(*entry, "name")).unwrap_or(*entry)) == key
    };
    let entry = named_children(object).into_iter().filter(|_| object.kind() == "object").find(has_key)?;
    field(entry, "value").or(Some(entry))
}

pub fn listed(node: Node<'_>) -> Vec<Node<'_>> {
    if node.kind() == "array" { named_children(node) } else { vec![node] }
}

pub fn paths<'s>(walker: &mut Walker<'_, 's>, node: Node<'s>) -> Vec<Vec<Piece>> {
    listed(node).into_iter().map(|path| walker.path_or_prefix(path)).collect()
}
