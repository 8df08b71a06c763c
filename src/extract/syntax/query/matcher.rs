//! Finds every way in which a query's patterns match a tree, by backtracking.

use super::{CaptureId, Pattern, Query, Shape, Step};
use crate::extract::syntax::grammar::ERROR;
use crate::extract::syntax::tree::{Node, Siblings, Tree};

/// Nodes nested deeper than this are not searched. It bounds the time that machine-made nesting can take.
const MAX_NESTING: usize = 256;
/// Real code needs fewer than 10 tries for each node. Thousands of siblings that a pattern pairs up need more.
const MAX_TRIES_PER_NODE: usize = 100;
const SPARE_TRIES: usize = 1_000_000;

pub struct Match<'m, 't> {
    /// The number of its pattern.
    pub pattern: usize,
    pub captures: &'m [(CaptureId, Node<'t>)],
    /// What its pattern's last step matched.
    pub last_node: Node<'t>,
}

/// The rest of a pattern, after a step that has matched up to the given node. It says whether it has matched too.
type Rest<'r, 't> = &'r mut dyn FnMut(&mut Matcher<'t>, Node<'t>) -> bool;

struct Matcher<'t> {
    captures: Vec<(CaptureId, Node<'t>)>,
    tries_left: usize,
}

impl Query {
    pub fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    /// Calls `found` for each match, in the order of their first nodes. Says whether it got through the whole tree.
    pub fn each_match<'t>(&self, tree: &'t Tree, source: &str, mut found: impl FnMut(Match<'_, 't>)) -> bool {
        let mut matcher = Matcher { captures: Vec::new(), tries_left: SPARE_TRIES };
        let mut is_complete = true;
        for node in tree.nodes_down_to(MAX_NESTING) {
            matcher.tries_left += MAX_TRIES_PER_NODE;
            for &number in self.patterns_by_kind.get(usize::from(node.kind_id())).into_iter().flatten() {
                let Pattern { steps, predicates } = &self.patterns[number];
                let mut finish = |matcher: &mut Matcher<'t>, last_node| {
                    let captures = &matcher.captures[..];
                    let holds = predicates.iter().all(|predicate| {
                        let mut tested = captures.iter().filter(|(capture, _)| *capture == predicate.capture);
                        tested
                            .all(|(_, node)| predicate.holds_for(source.get(node.byte_range()).unwrap_or("")))
                    });
                    if holds {
                        found(Match { pattern: number, captures, last_node });
                    }
                    true
                };
                matcher.node(&steps[0], node, &mut |matcher, last| {
                    matcher.siblings(&steps[1..], node.later_siblings(), last, &mut finish)
                });
            }
            // The next nodes bring new tries, so one costly node does not hide the rest of the file.
            is_complete &= matcher.tries_left > 0;
        }
        is_complete
    }
}

impl<'t> Matcher<'t> {
    /// Matches `steps` with some of `nodes`, in order. `last` is the node that was matched before.
    fn siblings(
        &mut self,
        steps: &[Step],
        mut nodes: Siblings<'t>,
        last: Node<'t>,
        rest: Rest<'_, 't>,
    ) -> bool {
        let Some((step, later_steps)) = steps.split_first() else { return rest(self, last) };
        let all_nodes = nodes;
        let mut has_matched = false;
        while let Some(node) = nodes.next().filter(|_| self.tries_left > 0) {
            self.tries_left -= 1;
            if !step.is_last || !nodes.clone().any(Node::is_named) {
                has_matched |= self
                    .node(step, node, &mut |matcher, last| matcher.siblings(later_steps, nodes, last, rest));
            }
            if (step.is_anchored && node.is_named()) || (has_matched && !step.has_captures) {
                break;
            }
        }
        has_matched || (step.is_optional && self.siblings(later_steps, all_nodes, last, rest))
    }

    fn node(&mut self, step: &Step, node: Node<'t>, rest: Rest<'_, 't>) -> bool {
        if node.kind_id() == ERROR || step.field.is_some_and(|field| node.field_id() != Some(field)) {
            return false;
        }
        let earlier_captures = self.captures.len();
        self.captures.extend(step.captures.iter().map(|&capture| (capture, node)));
        let has_matched = match &step.shape {
            Shape::Any => rest(self, node),
            Shape::Node { kind, absent_fields, children } => {
                let has_field = |&field| node.children().any(|child| child.field_id() == Some(field));
                kind.map_or_else(|| node.is_named(), |kind| kind == node.kind_id())
                    && !absent_fields.iter().any(has_field)
                    && self.siblings(children, node.children(), node, rest)
            }
            Shape::Either(options) => {
                options.iter().filter(|option| self.node(option, node, rest)).count() > 0
            }
        };
        self.captures.truncate(earlier_captures);
        has_matched
    }
}
