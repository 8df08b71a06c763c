//! Which relations a few small files have. Each test goes through [`check`].

mod c;
mod components;
mod csharp;
mod go;
mod inference;
mod java;
mod javascript;
mod kotlin;
mod order;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;
mod test_choice;

use std::collections::BTreeSet;

use crate::support::{Repo, column};

/// Compares all resolved relations but imports with `expected`, one a line, where ` ?` marks an inferred one.
///
/// It also asks for each relation from the side of its object, which takes another way through the index.
#[track_caller]
fn check(files: &str, expected: &str) -> Repo {
    let repo = Repo::with(files);
    let expected: BTreeSet<String> =
        expected.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect();
    let found = relations(&repo, &[]);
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

fn relations(repo: &Repo, filter: &[&str]) -> BTreeSet<String> {
    let answer = repo.json(&[&["relations", "search", "--limit=1000"], filter].concat());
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
