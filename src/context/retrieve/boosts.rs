//! Boosts code for reasons other than text match: acceptance criteria, a change, and URLs in the task.

use crate::change::Change;
use crate::context::records::CriterionRecord;
use crate::context::task::Query;
use crate::extract::lines::LineRange;
use crate::graph::{Graph, Handler, Node, Route, matches_url};
use crate::message::quote::code;

/// For a task that is nothing but a path or a symbol's name, or a change. It outweighs all words.
pub const WHOLE_TASK: f32 = 4.0;
/// For a caller or a test that a question asks for. Even the last result outranks the question's subject.
pub const ANSWER: f32 = 12.0;
/// For the code of a usable claim that has all of the task's words.
pub const CLAIM_WORDS: f32 = 1.5;
/// For the handler of a route whose URL is in the task, a criterion's candidate, and changed code if there is also a
/// task.
pub const NAMED_ROUTE: f32 = 1.0;
const CRITERION: f32 = 0.3;
const CHANGED: f32 = 0.3;

/// The maximum number of symbols and files named in a task that is generated from a change.
const MAX_NAMES: usize = 30;
/// What an excerpt shows before and after the first changed line.
const LEAD_LINES: u32 = 3;
const TRAIL_LINES: u32 = 20;

/// A boost for some code, for a reason other than text match.
pub struct Boost {
    pub node: Node,
    /// What it adds to the first pass, in which all words together give about 2. Ranking raises the odds by it too.
    pub weight: f32,
    pub reason: String,
    /// Whether it is shown however it scores.
    pub is_lead: bool,
    /// The part of it that is meant, if an excerpt cannot have it all.
    pub lines: Option<LineRange>,
}

/// The best candidate of each criterion, and then the second ones.
pub fn of_criteria(criteria: &[CriterionRecord]) -> Vec<Boost> {
    let in_turn = |turn: usize| {
        criteria.iter().filter_map(move |criterion| {
            let reason = format!("matches the text of {}", code(&criterion.id));
            Some(Boost {
                node: *criterion.code_nodes.get(turn)?,
                weight: CRITERION,
                reason,
                is_lead: turn == 0,
                lines: None,
            })
        })
    };
    in_turn(0).chain(in_turn(1)).collect()
}

/// The changed symbols, the most used first, and then the changed files.
pub fn of_change(graph: &Graph<'_>, change: &Change<'_>, has_task: bool) -> Vec<Boost> {
    let weight = if has_task { CHANGED } else { WHOLE_TASK };
    let mut effects: Vec<_> = change.effects.iter().collect();
    effects.sort_by_key(|effect| {
        let is_function = effect.node.symbol().is_some_and(|symbol| graph.kind(symbol).is_function());
        (!is_function, std::cmp::Reverse(effect.incoming.edges.len()))
    });
    let symbols = effects.into_iter().map(|effect| (effect.node, true));
    let files = change.record.files.iter().filter_map(|file| graph.view.find(&file.path));
    let files = files.map(|file| (Node::File(file), change.effects.is_empty()));
    let pointer = |(node, is_lead)| {
        let lines = change
            .first_lines
            .get(&node)
            .map(|line| line.saturating_sub(LEAD_LINES).max(1)..=line + TRAIL_LINES);
        Boost { node, weight, reason: "is part of the change".to_owned(), is_lead, lines }
    };
    let in_place = change
        .routes
        .iter()
        .filter(|reach| reach.depth == 0 && matches!(reach.route.handler, Handler::Inline(_)));
    let in_place = in_place.filter_map(|reach| {
        Some(Boost { lines: Some(reach.route.lines.clone()), ..pointer((reach.route.node()?, true)) })
    });
    in_place.chain(symbols.chain(files).map(pointer)).collect()
}

/// The routes whose URL the task has, with the method that it gives.
pub fn named_routes(graph: &Graph<'_>, query: &Query<'_>) -> Vec<Route> {
    let urls = query.urls();
    let routes = if urls.is_empty() { Default::default() } else { graph.routes.all() };
    let is_named = |route: &&Route| {
        urls.iter().any(|(method, url)| {
            matches_url(&route.path, url)
                && method.is_none_or(|method| [method, "ANY"].contains(&route.method.as_str()))
        })
    };
    routes.iter().filter(is_named).cloned().collect()
}

pub fn of_routes(routes: &[Route]) -> Vec<Boost> {
    let pointer = |route: &Route| {
        let reason = format!("serves {}, which the task names", code(&route.label()));
        let lines = matches!(route.handler, Handler::Inline(_)).then(|| route.lines.clone());
        Some(Boost { node: route.node()?, weight: NAMED_ROUTE, reason, is_lead: true, lines })
    };
    routes.iter().filter_map(pointer).collect()
}

/// Builds a substitute task from a change, to find the docs and the knowledge about it.
pub fn words_of(change: &Change<'_>) -> String {
    let mut names: Vec<&str> = Vec::new();
    let symbols = change.record.symbols.iter().map(|changed| changed.symbol.name.as_str());
    let files = change.record.files.iter().map(|file| crate::git::path::stem_and_extension(&file.path).0);
    for name in symbols.chain(files).filter(|name| !name.is_empty() && !name.contains(' ')) {
        if names.len() < MAX_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(" ")
}
