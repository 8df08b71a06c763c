//! Reads the annotations of Java and Kotlin, and the attributes of C#, which differ only in their nodes' names.

use crate::extract::syntax::{Draft, Node, named_children};

const HOLDERS: [&str; 2] = ["modifiers", "attribute_list"];
const ANNOTATIONS: [&str; 3] = ["annotation", "marker_annotation", "attribute"];
const ARGUMENTS: [&str; 3] = ["element_value_pair", "value_argument", "attribute_argument"];
const LISTS: [&str; 2] = ["element_value_array_initializer", "collection_literal"];

pub struct Annotation<'s> {
    pub node: Node<'s>,
    /// Without its package.
    pub name: &'s str,
    /// Each with its key, which is empty if it has none.
    arguments: Vec<(&'s str, Node<'s>)>,
}

impl<'s> Annotation<'s> {
    pub fn all(draft: &Draft<'s>, declaration: Node<'s>) -> Vec<Self> {
        let holders = named_children(declaration).into_iter().filter(|child| HOLDERS.contains(&child.kind()));
        let nodes = holders.flat_map(named_children).filter(|child| ANNOTATIONS.contains(&child.kind()));
        nodes.map(|node| Self::read(draft, node)).collect()
    }

    /// The arguments under any of `keys`, with lists taken apart.
    pub fn values(&self, keys: &[&str]) -> Vec<Node<'s>> {
        let given = self.arguments.iter().filter(|(key, _)| keys.contains(key));
        given
            .flat_map(
                |&(_, value)| if LISTS.contains(&value.kind()) { named_children(value) } else { vec![value] },
            )
            .collect()
    }

    fn read(draft: &Draft<'s>, node: Node<'s>) -> Self {
        let name = draft.text(node).split('(').next().and_then(|path| path.rsplit(['.', '@']).next());
        let invocation = node.named_child(0).filter(|child| child.kind() == "constructor_invocation");
        let list =
            named_children(invocation.unwrap_or(node)).pop().filter(|list| list.kind().contains("argument"));
        let argument = |node: Node<'s>| match named_children(node)[..] {
            [key, value] if ARGUMENTS.contains(&node.kind()) => (draft.text(key), value),
            [value] if ARGUMENTS.contains(&node.kind()) => ("", value),
            _ => ("", node),
        };
        let arguments = list.map(named_children).unwrap_or_default().into_iter().map(argument).collect();
        Self { node, name: name.unwrap_or_default().trim(), arguments }
    }
}
