//! Links each acceptance criterion to the code that may meet it, and to the tests that may prove it.
//!
//! The links come from text matching only. They say where to look, and never that a criterion is met.

use std::cmp::Reverse;

use super::records::{CriterionRecord, RequiredProof};
use super::retrieve::{Retrieved, file_terms};
use super::task::{Criterion, Filter, Query};
use crate::extract::file_kind::language_name;
use crate::extract::{Role, words};
use crate::graph::{Graph, Node};
use crate::knowledge::TrustClass;
use crate::message::quote::code;
use crate::message::warning::{Code, Warning};

/// The fraction of a criterion's words that code or a test must contain to be a candidate.
const CRITERION_SHARE: f32 = 0.3;
/// The fractions of words that a test must match: of the required proof; of the criterion, if the proof names only a
/// kind of test; and, for the test's file, of the criterion and the task. Hiding a real gap is worse than reporting a
/// false one.
const PROOF_SHARE: f32 = 0.8;
const BARE_PROOF_SHARE: f32 = 0.6;
const TOPIC_SHARE: f32 = 0.25;
const MAX_CANDIDATES: usize = 2;
/// The number of top files that candidates come from, and the fraction of the first candidate's score that a second
/// needs.
const CANDIDATE_FILES: usize = 10;
const NEXT_CANDIDATE: f32 = 0.33;
/// The score multiplier for symbols other than functions, whose few words overstate their relevance.
const DECLARATION: f32 = 0.7;
const MAX_NAMED: usize = 4;
/// Words that describe the kind of test that is required, not its subject.
const PROOF_WORDS: &str = "test tests unit integration e2e end automated regression acceptance api level show shows \
    prove proves proof verify verifies check checks cover covers covering assert asserts ensure confirm demonstrate must";

/// `task` breaks ties between code that contains the same words.
pub fn link(graph: &Graph<'_>, filter: &Filter, task: &str, criterion: &Criterion) -> CriterionRecord {
    let topic = task.lines().next().unwrap_or_default();
    // The first line has both, since some signals read no other. The repeat keeps the criterion ahead.
    let text = format!("{0}. {topic}\n{0}", criterion.text);
    let query = Query { subject: None, ..Query::new(&text) };
    let ranking = Retrieved::by_words(graph, &query, filter);
    // Code rarely contains every word of a criterion, and words that occur in no file do not help to identify it.
    let mut own = query.positions_in(&criterion.text);
    own.retain(|&position| ranking.words.terms[position].holders > 0);
    let code_nodes = best_code(graph, &ranking, &own);

    let general = best_tests(graph, &criterion.text, topic, CRITERION_SHARE);
    let about = format!("{} {topic}", criterion.text);
    let proving = |proof: &String| {
        // "An integration test" asks for a test of the criterion itself.
        let is_bare = words::terms(proof).iter().all(is_proof_word);
        let (claim, about) =
            if is_bare { (criterion.text.as_str(), topic) } else { (proof.as_str(), about.as_str()) };
        best_tests(graph, claim, about, if is_bare { BARE_PROOF_SHARE } else { PROOF_SHARE }).first().copied()
    };
    let proofs: Vec<Option<Node>> = criterion.required_proof.iter().map(proving).collect();
    let mut test_nodes = Vec::new();
    for test in proofs.iter().flatten().chain(general.iter().take(1)) {
        test_nodes.extend(Some(*test).filter(|test| !test_nodes.contains(test)));
    }
    let ids = |nodes: &[Node]| nodes.iter().map(|&node| graph.id(node)).collect();
    let required = |(text, test): (&String, Option<Node>)| RequiredProof {
        text: text.clone(),
        test: test.map(|test| graph.id(test)),
    };
    CriterionRecord {
        id: criterion.id.clone(),
        text: criterion.text.clone(),
        trust_class: TrustClass::Memory,
        code: ids(&code_nodes),
        tests: ids(&test_nodes),
        required_proof: criterion.required_proof.iter().zip(proofs).map(required).collect(),
        code_nodes,
        test_nodes,
    }
}

/// The tracked files that contain the criteria themselves. They match every word, but implement nothing.
pub fn their_files(graph: &Graph<'_>) -> Vec<String> {
    let key = words::terms("acceptanceCriteria").pop().unwrap_or_default();
    let holders = graph.view.postings(&key).into_iter().map(|posting| graph.view.path(posting.file));
    holders.filter(|path| matches!(language_name(path), "yaml" | "json")).map(str::to_owned).collect()
}

pub fn missing_proof_warning(criteria: &[CriterionRecord]) -> Option<Warning> {
    let lacking: Vec<String> = criteria
        .iter()
        .filter(|criterion| criterion.required_proof.iter().any(|proof| proof.test.is_none()))
        .map(|criterion| code(&criterion.id))
        .collect();
    let more = if lacking.len() > MAX_NAMED {
        format!(" and {} more", lacking.len() - MAX_NAMED)
    } else {
        String::new()
    };
    (!lacking.is_empty()).then(|| {
        let named = lacking[..lacking.len().min(MAX_NAMED)].join(", ");
        Code::MissingProof
            .with_message(format!("No test matches some of the required proof of {named}{more}."))
    })
}

/// The symbols with enough of the `wanted` terms, best first. A file without symbols is returned itself.
fn best_code(graph: &Graph<'_>, ranking: &Retrieved, wanted: &[usize]) -> Vec<Node> {
    let mut candidates = Vec::new();
    for found in ranking.files.iter().take(CANDIDATE_FILES) {
        let best = found.symbols.iter().map(|scored| scored.scores.all).fold(0.0, f32::max);
        let symbols = found.symbols.iter().map(|scored| {
            let weight = if graph.kind(scored.symbol).is_function() { 1.0 } else { DECLARATION };
            (
                Node::Symbol(scored.symbol),
                weight * found.signals.best_symbol * scored.scores.all / best,
                scored.terms.clone(),
            )
        });
        let whole = found.symbols.is_empty().then(|| {
            (Node::File(found.file), DECLARATION, file_terms(graph, &ranking.words.terms, found.file))
        });
        for (node, score, terms) in symbols.chain(whole) {
            if !matches!(graph.role(node), Role::Test | Role::Doc)
                && share(ranking, wanted, &terms) >= CRITERION_SHARE
            {
                candidates.push((node, score * found.signals.score()));
            }
        }
    }
    candidates.sort_by(|one, other| other.1.total_cmp(&one.1));
    let near_best = candidates
        .iter()
        .take(MAX_CANDIDATES)
        .filter(|(_, score)| *score >= NEXT_CANDIDATE * candidates[0].1);
    near_best.map(|(node, _)| *node).collect()
}

/// The tests with at least `least` of the words of `claim`, in files that have some of `about` too. Best first.
fn best_tests(graph: &Graph<'_>, claim: &str, about: &str, least: f32) -> Vec<Node> {
    let text = format!("{claim}\n{about}");
    let query = Query { subject: Some(Role::Test), ..Query::new(&text) };
    let ranking = Retrieved::by_words(graph, &query, &Filter::default());
    let mut wanted = query.positions_in(claim);
    wanted.retain(|&position| !is_proof_word(&query.terms[position].text));
    let background = query.positions_in(about);
    let mut found = Vec::new();
    for scored in &ranking.files {
        let tests = scored.symbols.iter().filter(|symbol| graph.is_test(symbol.symbol));
        let shares = tests
            .map(|test| (share(&ranking, &wanted, &test.terms), test))
            .filter(|(share, _)| *share >= least);
        let mut shares = shares.peekable();
        let is_on_topic = || {
            background.is_empty()
                || share(&ranking, &background, &file_terms(graph, &ranking.words.terms, scored.file))
                    >= TOPIC_SHARE
        };
        if shares.peek().is_some() && is_on_topic() {
            found.extend(shares.map(|(share, test)| {
                (
                    Reverse((share * 20.0) as u32),
                    test.scores.all * scored.signals.score(),
                    Node::Symbol(test.symbol),
                )
            }));
        }
    }
    found.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
    found.into_iter().map(|(.., test)| test).collect()
}

fn is_proof_word(term: &String) -> bool {
    static TERMS: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| words::terms(PROOF_WORDS));
    TERMS.contains(term)
}

/// The fraction of the `wanted` terms that `found` covers, weighted by IDF.
fn share(ranking: &Retrieved, wanted: &[usize], found: &[usize]) -> f32 {
    let worth = |position: &usize| ranking.words.terms[*position].idf;
    let all: f32 = wanted.iter().map(worth).sum();
    wanted.iter().filter(|position| found.contains(position)).map(worth).sum::<f32>()
        / all.max(f32::MIN_POSITIVE)
}
