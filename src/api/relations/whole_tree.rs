//! Lists the relations of a whole tree. One page of results is cheap, but the total requires resolving every reference.

use super::Search;
use crate::api::PageInfo;
use crate::code::Code;
use crate::graph::{Edge, Graph, Relations};
use crate::index::FileId;
use crate::message::error::Result;

/// How many relations past the page are counted, where the total is not needed.
const MAX_COUNTED: usize = 1000;

/// The page, with a total that may be only a lower bound.
pub(super) fn first_found<'v>(graph: &Graph<'v>, search: &Search) -> (Vec<Edge<'v>>, PageInfo) {
    let paging = search.paging.get();
    let mut all = graph.view.files().flat_map(|file| in_file(&graph.relations, search, file));
    let counted = paging.offset.saturating_add(paging.limit).saturating_add(MAX_COUNTED);
    let (edges, page) = paging.apply(all.by_ref().take(counted));
    (edges, PageInfo { has_more: all.next().is_some(), ..page })
}

/// The page, with the exact total.
pub(super) fn counted<'v>(
    code: &Code<'_>,
    graph: &Graph<'v>,
    search: &Search,
) -> Result<(Vec<Edge<'v>>, PageInfo)> {
    let paging = search.paging.get();
    let mut edges = Vec::new();
    let mut total = 0;
    for (file, count) in graph.view.files().zip(counts_by_file(code, graph, search)?) {
        if count > 0 && total < paging.offset.saturating_add(paging.limit) && total + count > paging.offset {
            let numbered = in_file(&graph.relations, search, file).into_iter().zip(total..);
            edges.extend(numbered.filter(|&(_, number)| paging.holds(number)).map(|(edge, _)| edge));
        }
        total += count;
    }
    Ok((edges, paging.page(total)))
}

/// They are counted on all cores, and cached for the next page.
fn counts_by_file(code: &Code<'_>, graph: &Graph<'_>, search: &Search) -> Result<Vec<usize>> {
    code.memoized(format!("relations {:?} {:?}", search.predicate, search.status), || {
        let files = Vec::from_iter(graph.view.files());
        Ok(graph.relations.on_all_cores(&files, |relations, &file| in_file(relations, search, file).len()))
    })
}

fn in_file<'v>(relations: &Relations<'v>, search: &Search, file: FileId) -> Vec<Edge<'v>> {
    let mut edges = relations.outgoing_with(file, search.predicate);
    edges.retain(|edge| search.wants(edge));
    edges
}
