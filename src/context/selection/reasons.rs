//! Says in words why a candidate was selected, or why not.

use crate::context::rank::{RankedMatch, RejectReason};
use crate::context::search::Search;
use crate::graph::Node;

/// The fraction of the best co-change score from which changing with the tests is given as a reason.
const OFTEN: f32 = 0.5;
const MAX_WORDS: usize = 6;

pub fn of_match(search: &Search<'_, '_>, node: Node, terms: &[usize]) -> Vec<String> {
    let (graph, named) = (search.graph, &search.retrieved.mentions);
    let own_name =
        node.symbol().map_or_else(|| graph.path(node).to_owned(), |symbol| graph.member_name(symbol));
    let name_terms = search.query.positions_in(&own_name);
    let (in_name, elsewhere): (Vec<usize>, Vec<usize>) =
        terms.iter().partition(|term| name_terms.contains(term));
    let having = |part: &str, terms: &[usize]| {
        (!terms.is_empty() && search.input.has_words())
            .then(|| format!("its {part} matches the task: {}", spelled(search, terms)))
    };
    let is_named = named.whole.contains(&node)
        || node.symbol().is_some_and(|symbol| named.symbols.contains_key(&symbol));
    let of_task = [
        (is_named, "the task names it"),
        (named.frames.contains_key(&node.file()), "its file is in the task's stack trace"),
        (named.paths.contains_key(&node.file()), "the task names its file"),
    ];
    let of_task = of_task
        .into_iter()
        .filter(|(holds, _)| *holds && search.input.has_words())
        .map(|(_, reason)| reason.to_owned());
    let pointers = search.retrieved.pointers.iter().filter(|pointer| pointer.node == node);
    let mut reasons: Vec<String> = pointers.map(|pointer| pointer.reason.clone()).chain(of_task).collect();
    reasons.extend(having(if node.symbol().is_some() { "name" } else { "path" }, &in_name));
    reasons.extend(having("text", &elsewhere));
    if let Some((_, commit)) = search.retrieved.commits.votes.get(&node.file()) {
        let commit = crate::codec::hex::short(&commit.to_string()).to_owned();
        reasons.push(format!("its file changed in {commit}, whose message matches the task"));
    }
    if search.retrieved.find(node.file()).is_some_and(|found| found.signals.changes_with_tests >= OFTEN) {
        reasons.push("its file often changes with the tests that match the task".to_owned());
    }
    reasons.dedup();
    reasons
}

pub fn of_miss(search: &Search<'_, '_>, candidate: &RankedMatch, miss: RejectReason) -> String {
    let words = spelled(search, &candidate.terms);
    match miss {
        RejectReason::Weak if words.is_empty() => {
            "scores far below the best match, and matches no task word".to_owned()
        }
        RejectReason::Weak => format!("scores far below the best match, and matches these words: {words}"),
        RejectReason::LookAlike => {
            format!("has only some of the best match's words: {words}")
        }
        RejectReason::NoRoom => "better matches filled the budget or the number of nodes".to_owned(),
        RejectReason::NotChanged => "shares names with the change, but is not in it".to_owned(),
    }
}

/// The most significant words first.
fn spelled(search: &Search<'_, '_>, terms: &[usize]) -> String {
    let mut terms = terms.to_vec();
    terms.sort_by(|&one, &other| {
        search.terms()[other].values().all.total_cmp(&search.terms()[one].values().all)
    });
    let mut spellings: Vec<&str> = Vec::new();
    for spelling in terms.into_iter().map(|term| search.query.spelling(term)) {
        spellings.extend(
            Some(spelling).filter(|spelling| spellings.len() < MAX_WORDS && !spellings.contains(spelling)),
        );
    }
    spellings.join(", ")
}
