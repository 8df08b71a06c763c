//! Finds the chains of calls and references by which one piece of code reaches another.

use std::collections::{BTreeMap, BTreeSet};

use super::Relations;
use crate::extract::Role;
use crate::graph::edge::{Edge, Predicate, Resolution};
use crate::graph::symbols::Node;
use crate::system::interleave::interleave;

/// How many symbols one search may follow.
pub const MAX_VISITED: usize = 20_000;
/// Each search allows steps up to this basis, and the surer ones go first.
const SEARCHES: [Resolution; 3] = [Resolution::Exact, Resolution::Name, Resolution::SharedName];

pub struct Chains<'v> {
    /// Surest first, and then shortest.
    pub found: Vec<Vec<Edge<'v>>>,
    /// Whether a search stopped at [`MAX_VISITED`].
    pub is_cut: bool,
}

/// The part of the graph that one search has met.
struct Explored<'v> {
    /// Of each node, the edges that lead to it from one level nearer to the start.
    arrivals: BTreeMap<Node, Vec<Edge<'v>>>,
    /// The edges that end at the goal, nearest to the start first.
    last_steps: Vec<Edge<'v>>,
}

impl<'v> Relations<'v> {
    /// Up to `wanted` chains of at most `depth` steps. A type or a file stands for all that it holds.
    pub fn chains(&self, from: Node, to: Node, mut depth: u32, wanted: usize) -> Chains<'v> {
        let goals = self.contents(to);
        let mut starts = self.contents(from);
        if from != to {
            starts.retain(|start| !goals.contains(start));
        }
        let mut chains = Chains { found: Vec::new(), is_cut: false };
        for weakest in SEARCHES {
            // A guess by a shared name is worth following only where nothing better leads.
            if chains.found.len() >= wanted || (weakest > Resolution::Name && !chains.found.is_empty()) {
                break;
            }
            let (explored, is_cut) = self.explore(&starts, &goals, weakest, depth);
            chains.is_cut |= is_cut;
            let mut found = explored.chains(wanted);
            found.retain(|chain| !chains.found.contains(chain));
            chains.found.extend(found);
            // A doubtful chain that is no shorter than a sure one says little.
            depth = chains.found.iter().map(|chain| chain.len() as u32).fold(depth, u32::min);
        }
        if chains.found.is_empty() {
            chains.found = self.to_unresolved_calls(&starts, to, depth, wanted);
        }
        let is_doubtful =
            |chain: &Vec<Edge<'_>>| chain.iter().any(|edge| edge.resolution != Resolution::Exact);
        chains.found.sort_by_key(|chain| (is_doubtful(chain), chain.len()));
        chains.found.truncate(wanted);
        chains
    }

    /// Chains whose last step is a call of the goal's name on a value of unknown type.
    fn to_unresolved_calls(
        &self,
        starts: &BTreeSet<Node>,
        to: Node,
        depth: u32,
        wanted: usize,
    ) -> Vec<Vec<Edge<'v>>> {
        let calls =
            self.incoming(to).unresolved.into_iter().filter(|call| call.resolution == Resolution::Unresolved);
        let by_caller: BTreeMap<Node, Edge<'v>> = calls.rev().map(|call| (call.subject, call)).collect();
        let mut chains: Vec<_> =
            starts.iter().filter_map(|start| Some(vec![*by_caller.get(start)?])).collect();
        if chains.is_empty() && !by_caller.is_empty() {
            chains = self
                .explore(starts, &by_caller.keys().copied().collect(), Resolution::Name, depth - 1)
                .0
                .chains(wanted);
            chains
                .iter_mut()
                .for_each(|chain| chain.extend(chain.last().and_then(|last| by_caller.get(&last.target()?))));
        }
        chains
    }

    /// Goes outward level by level, and stops one level after it first meets the goal.
    fn explore(
        &self,
        starts: &BTreeSet<Node>,
        goals: &BTreeSet<Node>,
        weakest: Resolution,
        mut depth: u32,
    ) -> (Explored<'v>, bool) {
        let mut explored = Explored { arrivals: BTreeMap::new(), last_steps: Vec::new() };
        let is_from_test = starts.iter().any(|&start| self.symbols.role(start) == Role::Test);
        let mut level = Vec::from_iter(starts.iter().copied());
        let mut extra_levels = 1;
        while depth > 0 && !level.is_empty() {
            let mut next: BTreeMap<Node, Vec<Edge<'v>>> = BTreeMap::new();
            for (target, edge) in level.iter().flat_map(|&node| self.steps_from(node, weakest)) {
                if goals.contains(&target) {
                    explored.last_steps.push(edge);
                } else if !starts.contains(&target)
                    && !explored.arrivals.contains_key(&target)
                    && self.leads_on(&edge)
                    && (is_from_test || self.symbols.role(target) != Role::Test)
                {
                    next.entry(target).or_default().push(edge);
                }
            }
            depth = if explored.last_steps.is_empty() { depth - 1 } else { (depth - 1).min(extra_levels) };
            extra_levels = u32::from(explored.last_steps.is_empty());
            level = next.keys().copied().collect();
            explored.arrivals.extend(next);
            if explored.arrivals.len() > MAX_VISITED {
                return (explored, depth > 0);
            }
        }
        (explored, false)
    }

    /// The most certain use of each thing that `node` itself uses.
    fn steps_from(&self, node: Node, weakest: Resolution) -> Vec<(Node, Edge<'v>)> {
        let mut edges = self.outgoing(node);
        edges.retain(|edge| edge.is_use() && edge.subject == node && edge.resolution <= weakest);
        edges.sort_by_key(|edge| (edge.resolution, edge.predicate));
        let mut seen = BTreeSet::new();
        edges
            .into_iter()
            .filter_map(|edge| Some((edge.target()?, edge)))
            .filter(|(target, _)| seen.insert(*target))
            .collect()
    }

    /// A function that is only named may be called later. A type that is only named runs nothing.
    fn leads_on(&self, edge: &Edge<'_>) -> bool {
        let is_type =
            edge.target().and_then(Node::symbol).is_some_and(|target| self.symbols.kind(target).is_type());
        edge.predicate == Predicate::Calls || !is_type
    }

    /// The node, and all that is defined in it or attached to it.
    fn contents(&self, node: Node) -> BTreeSet<Node> {
        let mut nodes = BTreeSet::from([node]);
        match node {
            Node::Symbol(symbol) => {
                let mut pending = vec![symbol];
                while let Some(outer) = pending.pop() {
                    let members = self.resolver.all_members(outer).into_iter();
                    pending.extend(members.filter(|&member| nodes.insert(Node::Symbol(member))));
                }
            }
            Node::File(file) => nodes.extend(self.symbols.symbols_in(file).map(Node::Symbol)),
            Node::Folder(..) => {
                let files = self.view.files_below(self.symbols.path(node));
                nodes.extend(files.flat_map(|file| self.symbols.symbols_in(file)).map(Node::Symbol));
            }
        }
        nodes
    }
}

impl<'v> Explored<'v> {
    /// One chain for each last step before any second one, so that they differ where it tells most.
    fn chains(&self, wanted: usize) -> Vec<Vec<Edge<'v>>> {
        let of_each = self.last_steps.iter().take(wanted).map(|&last| self.ending_in(last, wanted));
        let mut chains = interleave(of_each.collect());
        chains.sort_by_key(Vec::len);
        chains.truncate(wanted);
        chains
    }

    fn ending_in(&self, last: Edge<'v>, wanted: usize) -> Vec<Vec<Edge<'v>>> {
        let Some(arrivals) = self.arrivals.get(&last.subject) else { return vec![vec![last]] };
        let mut chains = Vec::new();
        for &before in arrivals {
            if chains.len() < wanted {
                chains.extend(self.ending_in(before, wanted - chains.len()));
            }
        }
        chains.iter_mut().for_each(|chain| chain.push(last));
        chains
    }
}
