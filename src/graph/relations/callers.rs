//! Walks outward from a node: who depends on it, level by level.

use super::Relations;
use super::incoming::Incoming;
use crate::graph::edge::{Edge, Predicate, Resolution};
use crate::graph::symbols::Node;
use std::collections::{BTreeMap, BTreeSet};

use crate::extract::Role;

/// How many callers of one level have their own callers looked up.
pub const MAX_FOLLOWED: usize = 500;

pub struct Caller<'v> {
    pub node: Node,
    pub depth: u32,
    /// The weakest step on the way from this caller.
    pub resolution: Resolution,
    /// Its uses of nodes one level nearer, most certain first.
    pub edges: Vec<Edge<'v>>,
}

impl<'v> Relations<'v> {
    /// The callers of `starts` within `depth` steps, nearest and most certain first, and whether any were not followed.
    pub fn callers(&self, starts: &[Node], direct: &Incoming<'v>, depth: u32) -> (Vec<Caller<'v>>, bool) {
        // A recursive function is its own caller, so a start is not marked as seen.
        let mut seen = BTreeSet::new();
        let mut all =
            self.next_level(1, direct.edges.iter().map(|&edge| (edge, Resolution::Exact)), &mut seen);
        let (mut level_start, mut is_cut) = (0, false);
        for depth in 2..=depth {
            let level = &all[level_start..];
            is_cut |= level.len() > MAX_FOLLOWED;
            let followed = level.iter().take(MAX_FOLLOWED).filter(|caller| !starts.contains(&caller.node));
            let next = self.next_level(depth, self.edges_into(followed), &mut seen);
            level_start = all.len();
            all.extend(next);
        }
        (all, is_cut)
    }

    /// A node's edges in the order in which a reader needs them: its own, those to it, and its unresolved ones
    /// but for calls of built-ins.
    pub fn edges_around(&self, node: Node, incoming: &Incoming<'v>) -> Vec<Edge<'v>> {
        let (mut edges, mut unresolved): (Vec<_>, Vec<_>) =
            self.outgoing(node).into_iter().partition(|edge| edge.target().is_some());
        if node.symbol().is_none() {
            // A file's own structure is not its relation to anything.
            edges.retain(|edge| edge.target().is_some_and(|target| target.file() != node.file()));
            edges.sort_by_key(|edge| edge.predicate != Predicate::Imports);
            unresolved.retain(|edge| edge.predicate == Predicate::Imports);
        }
        let mut users: Vec<_> =
            incoming.edges.iter().copied().filter(|edge| edge.subject != node || edge.is_use()).collect();
        users.retain(|edge| !edges.contains(edge));
        self.sort_by_certainty(&mut users);
        edges.extend(users);
        edges.extend(unresolved.into_iter().filter(|edge| self.is_notable(edge)));
        edges
    }

    /// Among equally sure edges, those of product code come first, and imports last.
    pub fn sort_by_certainty(&self, edges: &mut [Edge<'v>]) {
        edges.sort_by_cached_key(|edge| {
            (
                edge.predicate == Predicate::Imports,
                edge.resolution,
                self.symbols.role(edge.subject) != Role::Source,
            )
        });
    }

    fn edges_into<'c>(
        &self,
        callers: impl Iterator<Item = &'c Caller<'v>>,
    ) -> impl Iterator<Item = (Edge<'v>, Resolution)>
    where
        'v: 'c,
    {
        // Code at the top of a file runs when it is imported, which says nothing about the importer's behavior.
        let symbols = Vec::from_iter(callers.filter(|caller| caller.node.symbol().is_some()));
        let uses = self.incoming_of_each(Vec::from_iter(symbols.iter().map(|caller| caller.node)), |_| {});
        uses.zip(symbols)
            .flat_map(|(uses, caller)| uses.edges.into_iter().map(|edge| (edge, caller.resolution)))
    }

    /// Groups uses by their subject. Each edge comes with the basis of the way from its target to the start.
    pub fn next_level(
        &self,
        depth: u32,
        edges: impl Iterator<Item = (Edge<'v>, Resolution)>,
        seen: &mut BTreeSet<Node>,
    ) -> Vec<Caller<'v>> {
        let mut by_subject: BTreeMap<Node, Vec<(Resolution, Edge<'v>)>> = BTreeMap::new();
        for (edge, rest) in edges.filter(|(edge, _)| edge.is_use() && !seen.contains(&edge.subject)) {
            by_subject.entry(edge.subject).or_default().push((rest.max(edge.resolution), edge));
        }
        seen.extend(by_subject.keys());
        let mut level: Vec<_> = by_subject
            .into_iter()
            .map(|(node, mut uses)| {
                uses.sort_by_key(|&(resolution, edge)| (resolution, edge.predicate, edge));
                Caller {
                    node,
                    depth,
                    resolution: uses[0].0,
                    edges: uses.into_iter().map(|(_, edge)| edge).collect(),
                }
            })
            .collect();
        level.sort_by_cached_key(|caller| {
            (
                caller.resolution,
                self.symbols.role(caller.node) != Role::Source,
                caller.node.file(),
                caller.node,
            )
        });
        level
    }
}
