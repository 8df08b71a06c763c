//! Builds `go test` commands. A pattern applies to every package of a command, so each package gets its own command.

use super::choice::{Choice, Filter};
use super::tree::{Test, Tree};
use crate::git::path;
use crate::graph::{Node, Symbol};

const RUN: Filter = Filter { option: "-run", open: "^(", separator: "|", close: ")$" };
const BENCH: Filter = Filter { option: "-bench", ..RUN };
const SUITE_METHODS: Filter = Filter { option: "-testify.m", ..RUN };
/// Build constraints that the toolchain sets by itself.
const PLATFORMS: [&str; 10] =
    ["linux", "darwin", "windows", "unix", "freebsd", "js", "wasm", "amd64", "arm64", "cgo"];

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let (file, case) = (tree.path(test), test.case?);
    let module = tree.folder_with(file, &["go.mod"]).unwrap_or_default();
    let mut program = vec!["go".to_owned(), "test".to_owned()];
    program.extend(build_tag(tree, file).into_iter().flat_map(|tag| ["-tags".to_owned(), tag]));
    program.push(path::join(".", path::relative(path::parent(file), module)));
    let name = tree.graph.name(case);
    let filter = if tree.graph.is_attached(case) {
        program.extend(["-run".to_owned(), format!("^{}$", tree.graph.name(suite_runner(tree, case)?))]);
        &SUITE_METHODS
    } else if name.starts_with("Benchmark") {
        program.extend(["-run", "^$"].map(str::to_owned));
        &BENCH
    } else {
        &RUN
    };
    Some(Choice::new(module, program).pattern(filter, name.to_owned()))
}

/// The one tag that a file asks for, such as `integration`.
fn build_tag(tree: &Tree<'_, '_>, file: &str) -> Option<String> {
    let text = tree.text(file);
    let mut head = text.as_str().lines().map(str::trim).take_while(|line| !line.starts_with("package "));
    let tag = head.find_map(|line| line.strip_prefix("//go:build "))?;
    (tag.chars().all(|character| character.is_alphanumeric() || character == '_')
        && !PLATFORMS.contains(&tag))
    .then(|| tag.to_owned())
}

/// The test function that runs the suite of which `method` is a part.
fn suite_runner(tree: &Tree<'_, '_>, method: Symbol) -> Option<Symbol> {
    let graph = tree.graph;
    let suite = *graph.resolver.owners(method).first()?;
    let mut users = graph
        .relations
        .incoming(Node::Symbol(suite))
        .edges
        .into_iter()
        .filter_map(|edge| edge.subject.symbol());
    users.find(|&user| graph.is_test(user) && !graph.is_attached(user))
}
