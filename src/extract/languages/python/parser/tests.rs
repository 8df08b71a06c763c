//! Tests that the parser builds the same trees as tree-sitter's grammar.

use std::path::Path;

use crate::extract::languages::python::PYTHON;
use crate::extract::loaded;
use crate::extract::syntax::Tree;

const SAMPLE: &str = include_str!("sample.txt");

/// `None` if the parser gives up.
fn ours(source: &str) -> Option<Tree> {
    super::parse(&loaded(&PYTHON).unwrap().0, source)
}

/// `None` if it has an error.
fn theirs(source: &str) -> Option<Tree> {
    let grammar = &loaded(&PYTHON).unwrap().0;
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.language).unwrap();
    let parsed = parser.parse(source, None).filter(|parsed| !parsed.root_node().has_error())?;
    Some(Tree::copy_of(&parsed, grammar))
}

/// The first node of each tree that the other lacks, with the source around it.
fn difference(source: &str, ours: &Tree, theirs: &Tree) -> Option<String> {
    let describe = |tree: &Tree| {
        let nodes = tree.root_node().descendants().map(|node| {
            let parent = node.parent().map(|parent| parent.index());
            (node.kind(), node.field_id(), node.is_extra(), node.byte_range(), parent)
        });
        Vec::from_iter(nodes)
    };
    let (ours, theirs) = (describe(ours), describe(theirs));
    let (one, other) = ours.iter().zip(&theirs).find(|(one, other)| one != other)?;
    let text = String::from_iter(source[one.3.clone()].chars().take(100));
    Some(format!("{one:?} is {other:?} for tree-sitter: {text:?}"))
}

fn assert_same(source: &str) {
    let ours = ours(source).unwrap_or_else(|| panic!("it gives up on {source:?}"));
    assert_eq!(difference(source, &ours, &theirs(source).unwrap()), None);
}

#[test]
fn every_construct_gets_the_grammars_tree() {
    SAMPLE.split("\n\n").for_each(assert_same);
    for source in [SAMPLE, &SAMPLE.replace('\n', "\r\n"), &SAMPLE.replace("    ", "\t"), "", "\n# alone"] {
        assert_same(source);
    }
}

#[test]
fn it_leaves_errors_and_rare_syntax_to_tree_sitter() {
    let deep = format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
    let long = format!("x = {}1", "-".repeat(50_000));
    let sources = [
        "print 'a'",
        "print >>log, 'a'",
        "match x:\n    case 1: pass",
        "def f[T](x: T): pass",
        "type A = int",
        "def f(:\n    pass",
        "x = (1,\ny = 2",
        "x = 'open\n",
        "if x:\npass",
        "if x:\n    a\n  b",
        "f(x) = 1",
        "x[]",
        "x = $",
        "x = 0x",
        "x = 0b2",
        "x = 1__0",
        "x = 1._5",
        "x² = 1",
        "def f(*: int): pass",
        "*f() = 1",
        "(a)() = 1",
        "from a import ()",
        "from __future__ import *",
        "x = {**a for a in b}",
        &deep,
        &long,
    ];
    for source in sources {
        assert!(ours(source).is_none(), "{source}");
    }
}

#[test]
fn edited_code_gets_a_well_nested_tree_or_none() {
    let samples = Vec::from_iter(SAMPLE.split("\n\n"));
    crate::fuzz::fuzz(&samples, |_, source| {
        let Some(tree) = ours(source) else { return };
        let mut nodes = tree.root_node().descendants();
        assert!(nodes.all(|node| node.parent().is_none_or(|parent| {
            parent.start_byte() <= node.start_byte() && node.end_byte() <= parent.end_byte()
        })));
    });
}

/// `PYTHON_CORPUS=DIRECTORY cargo test --lib python_corpus -- --ignored --nocapture`
#[test]
#[ignore = "it needs a directory of Python files"]
fn python_corpus() {
    let mut pending = vec![Path::new(&std::env::var_os("PYTHON_CORPUS").unwrap()).to_owned()];
    let [mut files, mut given_up, mut different] = [0; 3];
    while let Some(path) = pending.pop() {
        pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let is_python = path.extension().is_some_and(|extension| extension == "py");
        let Some(source) = is_python.then(|| std::fs::read_to_string(&path).ok()).flatten() else { continue };
        let Some(theirs) = theirs(&source) else { continue };
        files += 1;
        let Some(ours) = ours(&source) else {
            given_up += 1;
            println!("{}: given up", path.display());
            continue;
        };
        if let Some(difference) = difference(&source, &ours, &theirs) {
            different += 1;
            println!("{}: {difference}", path.display());
        }
    }
    println!("{files} files: {given_up} left to tree-sitter, {different} with another tree");
    assert!(different * 50 < files, "over 2% of the trees differ");
}
