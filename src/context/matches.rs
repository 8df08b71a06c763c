//! Picks what a packet shows from a ranking, and says why the rest is left out.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::retrieve::file_terms;
use super::retrieve::{FoundFile, Retrieved, role_weight};
use super::retrieve::{bm25, pointers};
use super::task::Label;
use super::task::Query;
use crate::change::in_turns;
use crate::extract::facts::Kind;
use crate::extract::{Role, Skip, words};
use crate::graph::{Basis, Graph, Node};
use crate::index::FileId;

/// How many files an answer ranks. Matches come from these.
pub const LISTED_FILES: usize = 10;
/// So many candidates are weighed against each other.
const MAX_CANDIDATES: usize = 60;
/// Each further match from one file is worth this much of the one before, so that other files get their turn.
const SAME_FILE: f32 = 0.8;
/// The same for each further match of one name, which is often the same code again.
const SAME_NAME: f32 = 0.7;
/// The shares of the best match's worth that another needs: if its name has a word of the task that better ones lack,
/// if it is related to one of them, if its text has such a word, and otherwise.
const WEAKEST_MATCH: f32 = 0.15;
const RELATED_MATCH: f32 = 0.25;
const NEW_IN_TEXT: f32 = 0.33;
const LONE_MATCH: f32 = 0.7;
/// One with the same words as a kept match, and this much of its worth, is as good a guess.
const TIE: f32 = 0.9;
/// The share of the task that its new words must be.
const NEW_WORDS: f32 = 0.15;
/// What a passage is worth beside the best symbol, in an equally good file.
const PASSAGE: f32 = 0.7;
/// The share of the best file's relevance that earns a test a place beside the code.
const TEST_ASIDE: f32 = 0.3;

#[derive(Clone)]
pub struct Candidate {
    /// A file stands for its best passage.
    pub node: Node,
    /// As a share of the best one's.
    pub score: f32,
    /// The positions of the task's terms that it has.
    pub terms: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    Weak,
    LookAlike,
    NoRoom,
    NotChanged,
}

/// Those that are worth showing and those that are not, each best first.
pub fn matches(
    graph: &Graph<'_>,
    query: &Query<'_>,
    ranking: &Retrieved,
    label: Label,
) -> (Vec<Candidate>, Vec<(Candidate, Miss)>) {
    let (mut kept, mut missed, mut covered) = (Vec::<Candidate>::new(), Vec::new(), BTreeSet::new());
    let (whole, mut used) = (bm25::whole_task(&ranking.words.terms.own_values()), FxHashMap::default());
    for candidate in candidates(graph, query, ranking) {
        let new_terms = candidate.terms.iter().filter(|term| !covered.contains(*term));
        // Common words score little, and yet a task is not answered without half of them.
        let adds_half = 2 * new_terms.clone().count() >= query.terms.len();
        // A long text has a stray word of any task, so a weak match must have its new ones in its name.
        let in_name =
            candidate.node.symbol().map(|symbol| words::terms(graph.name(symbol))).unwrap_or_default();
        let telling = new_terms
            .filter(|&&term| candidate.score >= NEW_IN_TEXT || in_name.contains(&query.terms[term].text));
        let adds_words =
            telling.map(|&term| ranking.words.terms.own_values()[term]).sum::<f32>() >= NEW_WORDS * whole;
        let mut uses = |user: Node, other: Node| {
            let targets = used.entry(user).or_insert_with(|| targets_of(graph, user));
            targets.iter().any(|&target| target == other || is_member(graph, target, other))
        };
        let is_related = |other: &Candidate| {
            let (own, other) = (candidate.node, other.node);
            own.file() == other.file() || uses(own, other) || uses(other, own)
        };
        let is_tie =
            kept.iter().any(|other| other.terms == candidate.terms && candidate.score >= TIE * other.score);
        if candidate.score < WEAKEST_MATCH && !adds_half && !is_tie {
            missed.push((candidate, Miss::Weak));
        } else if candidate.score >= if label == Label::Find { RELATED_MATCH } else { LONE_MATCH }
            || adds_words
            || adds_half
            || is_tie
            || ranking.is_pointed_at(candidate.node)
            || (candidate.score >= RELATED_MATCH && kept.iter().any(is_related))
        {
            covered.extend(candidate.terms.iter().copied());
            kept.push(candidate);
        } else {
            let miss = if candidate.score < RELATED_MATCH { Miss::Weak } else { Miss::LookAlike };
            missed.push((candidate, miss));
        }
    }
    (kept, missed)
}

/// Lets the leads of criteria and of a change take turns with the matches of the task's words.
pub fn with_leads(ranking: &Retrieved, by_words: Vec<Candidate>) -> Vec<Candidate> {
    let mut leads: Vec<Candidate> = Vec::new();
    for pointer in ranking.pointers.iter().filter(|pointer| pointer.is_lead).take(MAX_CANDIDATES) {
        let known = by_words.iter().find(|candidate| candidate.node == pointer.node).cloned();
        leads.push(known.unwrap_or(Candidate { node: pointer.node, score: LONE_MATCH, terms: Vec::new() }));
    }
    // A URL says more than any word.
    let is_urgent =
        ranking.pointers.iter().any(|pointer| pointer.is_lead && pointer.weight >= pointers::NAMED_ROUTE);
    // The first answers to a question come before what it is about, and the others right after.
    let is_answered = ranking.pointers.first().is_some_and(|pointer| pointer.weight > pointers::WHOLE_TASK);
    if is_answered {
        let subject = by_words.into_iter().find(|candidate| ranking.mentions.names(candidate.node));
        leads.splice(leads.len().min(2)..leads.len().min(2), subject);
        return distinct(leads);
    }
    distinct(in_turns(if is_urgent { vec![leads, by_words] } else { vec![by_words, leads] }))
}

fn distinct(all: Vec<Candidate>) -> Vec<Candidate> {
    let mut seen = BTreeSet::new();
    all.into_iter().filter(|candidate| seen.insert(candidate.node)).collect()
}

/// The test that has the most of the task's words, in the best test file, if that is relevant enough.
pub fn best_test(graph: &Graph<'_>, ranking: &Retrieved) -> Option<Node> {
    let (scored, _) = ranking.of_role(graph, Role::Test).find(|(_, share)| *share >= TEST_ASIDE)?;
    let tests = scored
        .symbols
        .iter()
        .filter_map(|test| Some((graph.test_around(Node::Symbol(test.symbol))?, test.scores.all)));
    let best = tests.min_by(|a, b| b.1.total_cmp(&a.1));
    Some(best.map_or(Node::File(scored.file), |(node, _)| node))
}

/// The files that are not indexed although they could have mattered, each with the reason.
pub fn skipped<'v>(graph: &Graph<'v>, is_named: impl Fn(FileId) -> bool) -> Vec<(&'v str, &'static str)> {
    let gaps = graph.view.files().filter_map(|file| Some((file, graph.view.file(file).status.skip()?)));
    let matters = |&(file, skip): &(FileId, _)| match skip {
        Skip::Missing => true,
        Skip::Excluded => false,
        _ => graph.view.file(file).role != Role::Locale && is_named(file),
    };
    gaps.filter(matters).map(|(file, skip)| (graph.view.path(file), skip.reason())).collect()
}

fn candidates(graph: &Graph<'_>, query: &Query<'_>, ranking: &Retrieved) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (position, scored) in ranking.files.iter().take(LISTED_FILES).enumerate() {
        // These have a place of their own beside the code, unless they are what is asked for.
        let role = graph.view.file(scored.file).role;
        if matches!(role, Role::Doc | Role::Test)
            && position > 0
            && query.subject != Some(role)
            && !ranking.mentions.paths.contains_key(&scored.file)
        {
            continue;
        }
        let mut own = symbols_of(graph, query, ranking, scored);
        if own.is_empty() {
            own.push(Candidate {
                node: Node::File(scored.file),
                score: PASSAGE,
                terms: file_terms(graph, &ranking.words.terms, scored.file),
            });
        }
        let shares = std::iter::successors(Some(scored.signals.score()), |share| Some(share * SAME_FILE));
        all.extend(
            own.into_iter().zip(shares).map(|(own, share)| Candidate { score: own.score * share, ..own }),
        );
    }
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    all.truncate(MAX_CANDIDATES);
    let (best, mut shares) =
        (all.first().map_or(1.0, |best| best.score.max(f32::MIN_POSITIVE)), FxHashMap::default());
    for candidate in &mut all {
        candidate.score /= best;
        if let Some(symbol) = candidate.node.symbol() {
            let share = shares.entry(graph.name(symbol)).or_insert(1.0);
            candidate.score *= *share;
            *share *= SAME_NAME;
        }
    }
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
    all
}

/// Best first.
fn symbols_of(
    graph: &Graph<'_>,
    query: &Query<'_>,
    ranking: &Retrieved,
    scored: &FoundFile,
) -> Vec<Candidate> {
    let file_standing = role_weight(query, graph.view.file(scored.file).role);
    let best = scored.symbols.iter().map(|found| found.scores.all).fold(f32::MIN_POSITIVE, f32::max);
    let mut own = std::collections::BTreeMap::new();
    for found in &scored.symbols {
        let named = 0.5 * ranking.mentions.symbols.get(&found.symbol).unwrap_or(&0.0);
        own.insert(
            found.symbol,
            (found.scores.all / best * scored.signals.best_symbol + named, found.terms.clone()),
        );
    }
    let mut pointed = std::collections::BTreeMap::<Node, f32>::new();
    for pointer in &ranking.pointers {
        let weight = pointed.entry(pointer.node).or_default();
        *weight = weight.max(pointer.weight);
    }
    for (node, gain) in ranking.mentions.whole.iter().map(|&node| (node, 1.0)).chain(pointed) {
        if let Some(symbol) = node.symbol().filter(|symbol| symbol.file == scored.file) {
            own.entry(symbol).or_default().0 += gain;
        }
    }
    let candidate = |(symbol, (score, terms)): (&crate::graph::Symbol, &(f32, Vec<usize>))| {
        // Tests inside a source file stand as tests do, and a variable says less than its few words suggest.
        let role_share = role_weight(query, graph.role(Node::Symbol(*symbol))) / file_standing;
        let kind = graph.kind(*symbol);
        let kind_share =
            if kind.is_variable() || matches!(kind, Kind::Module | Kind::Suite) { 0.7 } else { 1.0 };
        Candidate {
            node: Node::Symbol(*symbol),
            score: score * role_share * kind_share,
            terms: terms.clone(),
        }
    };
    let mut symbols: Vec<_> = own.iter().map(candidate).collect();
    symbols.sort_by(|a, b| b.score.total_cmp(&a.score));
    symbols
}

fn targets_of(graph: &Graph<'_>, node: Node) -> Vec<Node> {
    let edges = node.symbol().map(|_| graph.outgoing(node)).unwrap_or_default();
    edges.iter().filter(|edge| edge.basis <= Basis::Name).filter_map(|edge| edge.target()).collect()
}

fn is_member(graph: &Graph<'_>, inner: Node, outer: Node) -> bool {
    inner.symbol().is_some_and(|inner| graph.enclosing(inner).any(|step| Node::Symbol(step) == outer))
}
