//! Builds the shell commands that run exactly a given set of tests. Nothing here runs them.
//!
//! Each runner's module describes how to select one test, as a [`Choice`]. Choices that differ only in the selected
//! tests are merged into one command.

mod cargo;
mod choice;
mod dotnet;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;
mod tree;

use std::collections::BTreeSet;

use choice::Choice;
pub(super) use jvm::launcher;
use serde::Serialize;
use tree::{Test, Tree};

use crate::extract::facts::Kind;
use crate::git::Reader;
use crate::graph::{Graph, Node, Symbol};
use crate::index::FileId;

/// A test that only runs in subclasses is run in at most this many of them.
const MAX_SUBTYPES: usize = 10;

#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Command {
    /// For a POSIX shell.
    pub run: String,
    /// From the root, which is `.`.
    pub directory: String,
}

#[derive(Clone, Default, Serialize)]
pub struct TestCommands {
    pub commands: Vec<Command>,
    /// How many of the tests are in no command, because their runner is not known.
    pub tests_without_command: usize,
}

/// What is known of the runners of one family of languages.
struct Runners {
    family: &'static str,
    choose: fn(&Tree<'_, '_>, &Test) -> Option<Choice>,
    /// Whether a whole file can be chosen, and not only what it defines.
    takes_files: bool,
    /// Whether the tests of a class run in that class, and not only in its subclasses.
    runs_class: fn(&Tree<'_, '_>, Symbol) -> bool,
}

const RUNNERS: [Runners; 8] = [
    Runners { family: "python", choose: python::choose, takes_files: true, runs_class: python::is_collected },
    Runners { family: "javascript", choose: javascript::choose, takes_files: true, runs_class: |_, _| true },
    Runners { family: "go", choose: go::choose, takes_files: false, runs_class: |_, _| true },
    Runners { family: "rust", choose: cargo::choose, takes_files: false, runs_class: |_, _| true },
    Runners { family: "jvm", choose: jvm::choose, takes_files: false, runs_class: is_concrete },
    Runners { family: "csharp", choose: dotnet::choose, takes_files: false, runs_class: is_concrete },
    Runners { family: "ruby", choose: ruby::choose, takes_files: true, runs_class: |_, _| true },
    Runners { family: "php", choose: php::choose, takes_files: false, runs_class: is_concrete },
];

/// Each node is a test, or a class, suite or file of tests. The commands are in the order of their first tests.
pub fn test_commands(
    graph: &Graph<'_>,
    reader: &Reader,
    tests: impl IntoIterator<Item = Node>,
) -> TestCommands {
    let (tree, nodes) = (Tree::new(graph, reader), Vec::from_iter(tests));
    let all = BTreeSet::from_iter(nodes.iter().copied());
    let is_covered = |symbol: Symbol| {
        all.contains(&Node::File(symbol.file))
            || graph.enclosing(symbol).skip(1).any(|outer| all.contains(&Node::Symbol(outer)))
    };
    let (mut choices, mut tests_without_command) = (Vec::new(), 0);
    for node in nodes.into_iter().filter(|node| !node.symbol().is_some_and(is_covered)) {
        let own = choices_for(&tree, node);
        tests_without_command += usize::from(own.is_empty());
        choices.extend(own);
    }
    TestCommands { commands: choice::commands(choices), tests_without_command }
}

/// The command that runs the whole suite that contains this file, if omitting the test selection does that.
pub(super) fn suite_command(graph: &Graph<'_>, reader: &Reader, file: FileId) -> Option<Command> {
    let Choice { directory, program, .. } = choices_for(&Tree::new(graph, reader), Node::File(file)).pop()?;
    choice::commands(vec![Choice::new(&directory, program)]).pop()
}

fn choices_for(tree: &Tree<'_, '_>, node: Node) -> Vec<Choice> {
    let graph = tree.graph;
    let family = graph.semantics(node.file()).map(|semantics| semantics.family);
    let Some(runners) = RUNNERS.iter().find(|runners| Some(runners.family) == family) else {
        return Vec::new();
    };
    let tests = match node.symbol() {
        Some(symbol) => vec![Test::of(graph, symbol)],
        None if runners.takes_files => vec![Test { file: node.file(), holders: Vec::new(), case: None }],
        None => outermost_tests(graph, node.file()),
    };
    let runnable = tests.into_iter().flat_map(|test| as_run(tree, test, runners.runs_class));
    runnable.filter_map(|test| (runners.choose)(tree, &test)).collect()
}

/// The classes of a file that hold tests, and its tests that are in none.
fn outermost_tests(graph: &Graph<'_>, file: FileId) -> Vec<Test> {
    let cases = graph.symbols_in(file).filter(|&symbol| graph.is_test(symbol));
    let holder =
        |case| graph.enclosing(case).filter(|&outer| graph.kind(outer) == Kind::Class).last().unwrap_or(case);
    BTreeSet::from_iter(cases.map(holder)).into_iter().map(|symbol| Test::of(graph, symbol)).collect()
}

/// The test itself or, for one of a mixin or an abstract class, the same test in each class that inherits it.
fn as_run(tree: &Tree<'_, '_>, test: Test, runs_class: fn(&Tree<'_, '_>, Symbol) -> bool) -> Vec<Test> {
    let graph = tree.graph;
    let is_shared = |&class: &Symbol| graph.kind(class).is_type() && !runs_class(tree, class);
    let Some(base) = test.holders.last().copied().filter(is_shared) else { return vec![test] };
    let subtypes =
        graph.relations.subtypes(base).into_iter().filter_map(|subtype| subtype.edge.subject.symbol());
    let subtypes = subtypes.filter(|&subtype| runs_class(tree, subtype)).take(MAX_SUBTYPES);
    subtypes.map(|subtype| Test { case: test.case, ..Test::of(graph, subtype) }).collect()
}

fn is_concrete(tree: &Tree<'_, '_>, class: Symbol) -> bool {
    let graph = tree.graph;
    graph.kind(class) == Kind::Class && !graph.signature(class).split(' ').any(|word| word == "abstract")
}
