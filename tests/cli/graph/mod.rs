//! Which relations a few small files have. Most tests go through [`check`].

mod builds;
mod c;
mod components;
mod csharp;
mod dart;
mod elixir;
mod fields;
mod frameworks;
mod go;
mod guesses;
mod hiding;
mod inference;
mod java;
mod javascript;
mod kotlin;
mod listing;
mod lua;
mod order;
mod php;
mod protobuf;
mod python;
mod ruby;
mod rust;
mod scala;
mod scripts;
mod shell;
mod sql;
mod swift;
mod templates;
mod terraform;
mod test_choice;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Repo, column};

/// Compares all resolved relations but imports with `expected`, one a line, where ` ?` marks an inferred one.
///
/// It also asks for each relation from the side of its object, which takes another way through the index.
#[track_caller]
fn check(files: &str, expected: &str) -> Repo {
    let repo = Repo::with(files);
    let (expected, found) = (lines(expected), relations(&repo, &[]));
    let (missing, unexpected): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(
        missing.is_empty() && unexpected.is_empty(),
        "missing: {missing:#?}\nunexpected: {unexpected:#?}"
    );

    let objects: BTreeSet<&str> =
        found.iter().filter_map(|line| line.trim_end_matches(" ?").rsplit(' ').next()).collect();
    let by_object: BTreeSet<String> =
        objects.into_iter().flat_map(|object| relations(&repo, &["--object", object])).collect();
    assert_eq!(
        found.symmetric_difference(&by_object).collect::<Vec<_>>(),
        [""; 0],
        "found from one end only"
    );
    repo
}

/// Compares the uses of some symbols. That of a field has `read` or `write` in place of its predicate.
#[track_caller]
pub fn check_uses(files: &str, symbols: &[&str], expected: &str) {
    let (repo, mut found) = (Repo::with(files), Vec::new());
    for symbol in symbols {
        let mut answer = repo.json(&["relations", "search", "--object", symbol]);
        for relation in answer["relations"].as_array_mut().unwrap() {
            relation["predicate"] = relation.get("access").unwrap_or(&relation["predicate"]).clone();
        }
        found.extend(resolved(&answer));
    }
    assert_eq!(BTreeSet::from_iter(found), lines(expected));
}

#[track_caller]
fn check_imports(files: &str, expected: &str) {
    let answer = Repo::with(files).json(&["relations", "search", "--predicate=imports", "--status=exact"]);
    assert_eq!(BTreeSet::from_iter(column(&answer["relations"], "subject object")), lines(expected));
}

#[track_caller]
fn check_symbols(files: &str, expected: &str) {
    let answer = Repo::with(files).json(&["outline", "."]);
    assert_eq!(BTreeSet::from_iter(column(&answer["symbols"], "kind id")), lines(expected));
}

fn lines(text: &str) -> BTreeSet<String> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

fn relations(repo: &Repo, filter: &[&str]) -> BTreeSet<String> {
    resolved(&repo.json(&[&["relations", "search", "--limit=1000"], filter].concat()))
}

fn resolved(answer: &Value) -> BTreeSet<String> {
    let lines = column(&answer["relations"], "subject predicate object status").into_iter();
    let resolved = lines.filter(|line| !line.ends_with(" unresolved") && !line.contains(" imports "));
    resolved.map(|line| line.replace(" exact", "").replace(" inferred", " ?")).collect()
}

fn tests_of(repo: &Repo, symbol: &str) -> Vec<String> {
    column(&repo.json(&["tests", "for-symbol", symbol])["tests"], "id")
}

/// The top-level symbols of a file, each as the values of `keys`.
fn outline(repo: &Repo, path: &str, keys: &str) -> Vec<String> {
    column(&repo.json(&["symbols", "get", path])["members"], keys)
}
