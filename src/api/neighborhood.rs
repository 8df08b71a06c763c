//! The part of the graph around one node, in both directions.

use std::collections::BTreeSet;

use serde::Serialize;

use super::gaps::{open_calls_warning, unread_code_warning};
use super::{Answer, Page, Paging, Reading};
use crate::error::Result;
use crate::graph::{Basis, Edge, MAX_FOLLOWED, Node, Predicate, RelationRecord, SymbolRecord};
use crate::warning::Code;

#[derive(Serialize)]
pub struct Neighborhood {
    /// The node itself, and then the ends of the relations.
    pub symbols: Vec<SymbolRecord>,
    /// Nearest first, with one for all the places that say the same. The page is of this list.
    pub relations: Vec<RelationRecord>,
    pub depth: u32,
    /// Calls of the node's name that could not be resolved.
    pub unresolved_calls: usize,
    #[serde(flatten)]
    pub page: Page,
}

pub fn neighborhood(
    reading: &Reading<'_>,
    argument: &str,
    depth: u32,
    paging: Paging,
) -> Result<Answer<Neighborhood>> {
    reading.with_graph(|graph| {
        let center = graph.lookup(argument)?;
        let incoming = graph.incoming(center);
        let (mut edges, mut said) = (Vec::new(), BTreeSet::new());
        let (mut reached, mut is_cut) = (BTreeSet::from([center]), false);
        let mut level = graph.edges_around(center, &incoming);
        for step in 1..=depth {
            // Whoever imports a symbol in order to use it is listed already, by that use.
            level.retain(|edge| edge.predicate != Predicate::Imports || center.symbol().is_none());
            level.retain(|edge| said.insert((edge.subject, edge.predicate, edge.object)));
            let sure = level.iter().filter(|edge| edge.basis < Basis::CommonName);
            let mut next: Vec<Node> =
                sure.flat_map(ends).filter(|end| end.symbol().is_some() && reached.insert(*end)).collect();
            edges.append(&mut level);
            if step < depth {
                is_cut |= next.len() > MAX_FOLLOWED;
                next.truncate(MAX_FOLLOWED);
                level.extend(
                    next.into_iter()
                        .flat_map(|node| graph.edges_around(node, &graph.incoming(node)))
                        .filter(|edge| edge.target().is_some()),
                );
            }
        }

        let (edges, page) = paging.apply(edges);
        let mut listed = BTreeSet::new();
        let nodes =
            [center].into_iter().chain(edges.iter().flat_map(ends)).filter(|node| listed.insert(*node));
        let body = Neighborhood {
            symbols: nodes.map(|node| graph.symbol_record(node)).collect(),
            relations: edges.iter().map(|edge| graph.relation_record(edge)).collect(),
            depth,
            unresolved_calls: incoming.open_calls(),
            page,
        };
        let cut = is_cut.then(|| {
            Code::Truncated.says(format!("Only {MAX_FOLLOWED} symbols of each level were followed further."))
        });
        Ok(reading.answer(
            body,
            [
                open_calls_warning(incoming.open_calls()),
                page.warning("relations"),
                cut,
                unread_code_warning(graph),
            ],
        ))
    })
}

fn ends(edge: &Edge<'_>) -> impl Iterator<Item = Node> + use<> {
    [edge.subject].into_iter().chain(edge.target())
}
