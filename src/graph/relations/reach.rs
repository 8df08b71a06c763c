//! Finds the routes whose handlers reach a node.

use super::{Incoming, Relations};
use crate::graph::edge::{Edge, Resolution};
use crate::graph::routes::Route;
use crate::graph::search_limits::SearchLimits;
use crate::graph::symbols::Node;
use std::collections::BTreeSet;

use crate::extract::Role;

#[derive(Clone)]
pub struct Reach {
    pub route: Route,
    /// How many calls lie between its handler and the node. 0 if the node is the handler.
    pub depth: u32,
    /// The weakest step on the way.
    pub resolution: Resolution,
}

impl<'v> Relations<'v> {
    /// Nearest first. `direct` are the uses of `start`.
    pub fn routes_reaching(&self, start: Node, direct: &Incoming<'v>, limits: &SearchLimits) -> Vec<Reach> {
        let (routes, mut found) = (self.routes.around(start.file()), Vec::new());
        let mut pending: Vec<&Route> = routes.iter().collect();
        let mut take = |depth: u32, resolution: Resolution, is_reaching: &dyn Fn(&Route) -> bool| {
            let reaching = pending.extract_if(.., |route| is_reaching(route));
            found.extend(reaching.map(|route| Reach { route: route.clone(), depth, resolution }));
            !pending.is_empty()
        };
        let mut goes_on = take(0, Resolution::Exact, &|route| match start {
            Node::Symbol(symbol) => route.is_served_by(&self.symbols, symbol),
            _ => {
                route.file == start.file()
                    || route.node().is_some_and(|handler| handler.file() == start.file())
            }
        });
        let leads_on = |(edge, _): &(Edge<'v>, Resolution)| {
            edge.resolution <= Resolution::Name && self.symbols.role(edge.subject) != Role::Test
        };
        let mut edges: Vec<_> = direct.edges.iter().map(|&edge| (edge, Resolution::Exact)).collect();
        let mut seen = BTreeSet::from([start]);
        for depth in 1..=limits.depth {
            let level = self.next_level(depth, edges.into_iter().filter(leads_on), &mut seen);
            for caller in &level {
                goes_on = take(depth, caller.resolution, &|route| {
                    caller.edges.iter().any(|edge| route.makes(&self.symbols, edge))
                });
            }
            if !goes_on || depth == limits.depth {
                break;
            }
            let followed = level.iter().filter(|caller| caller.node.symbol().is_some()).take(limits.followed);
            let uses = self.incoming_of_each(followed.clone().map(|caller| caller.node), |files| {
                files.retain(|&file| self.view.file(file).role != Role::Test);
                files.truncate(limits.files);
            });
            edges = uses
                .zip(followed)
                .flat_map(|(uses, caller)| uses.edges.into_iter().map(|edge| (edge, caller.resolution)))
                .collect();
        }
        found
    }
}
