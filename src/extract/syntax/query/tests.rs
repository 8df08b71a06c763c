//! Tests that the matcher and the copied tree agree with tree-sitter itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tree_sitter::{Parser, QueryCursor, StreamingIterator};

use super::Query;
use crate::extract::languages::LANGUAGES;
use crate::extract::loaded;
use crate::extract::syntax::tree::Tree;
use crate::extract::{Format, Language};

/// A pattern's number, and the name and the bytes of each capture.
type Described = (usize, BTreeSet<(String, usize, usize)>);

/// Set `QUERY_CORPUS` to a directory to compare on its files too. Scala may then show extra matches: tree-sitter stops at
/// the first child of some fields that have several, as in `extends A with B`.
#[test]
fn matches_are_those_of_tree_sitter() {
    let mut files: Vec<(PathBuf, String)> = crate::fuzz::source::SAMPLES
        .into_iter()
        .flatten()
        .map(|&(name, text)| (name.into(), text.into()))
        .collect();
    read_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"), &mut files);
    std::env::var_os("QUERY_CORPUS").into_iter().for_each(|corpus| read_files(corpus.as_ref(), &mut files));
    let mut differences = Vec::new();
    for &language in LANGUAGES {
        let is_its = |path: &Path| {
            Format::of(&path.to_string_lossy()).language().is_some_and(|own| std::ptr::eq(own, language))
        };
        differences.extend(differences_in(language, files.iter().filter(|(path, _)| is_its(path))));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn differences_in<'f>(
    language: &Language,
    files: impl Iterator<Item = &'f (PathBuf, String)>,
) -> Vec<String> {
    let Some((grammar, _)) = loaded(language) else { return Vec::new() };
    let ours = Query::new(grammar, &language.queries.concat()).unwrap();
    let theirs = tree_sitter::Query::new(&grammar.language, &language.queries.concat()).unwrap();
    let mut parser = Parser::new();
    parser.set_language(&grammar.language).unwrap();
    let mut differences = Vec::new();
    for (path, text) in files {
        let parsed = parser.parse(text, None).unwrap();
        let tree = Tree::copy_of(&parsed, grammar);
        let mut found: BTreeSet<Described> = BTreeSet::new();
        assert!(ours.each_match(&tree, text, |one| {
            let captures = one.captures.iter().map(|&(capture, node)| {
                (ours.capture_names[capture].clone(), node.start_byte(), node.end_byte())
            });
            found.insert((one.pattern, captures.collect()));
        }));
        let mut expected = BTreeSet::new();
        QueryCursor::new().matches(&theirs, parsed.root_node(), text.as_bytes()).for_each(|one| {
            let captures = one.captures().iter().map(|capture| {
                let name = theirs.capture_names()[capture.index as usize];
                (name.to_owned(), capture.node.start_byte(), capture.node.end_byte())
            });
            expected.insert((one.pattern_index, captures.collect()));
        });
        for one in found.symmetric_difference(&expected) {
            let side = if found.contains(one) { "extra" } else { "missing" };
            differences.push(format!("{}: {side} {one:?}", path.display()));
        }
    }
    differences
}

fn read_files(path: &Path, files: &mut Vec<(PathBuf, String)>) {
    match path.read_dir() {
        Ok(entries) => entries.for_each(|entry| read_files(&entry.unwrap().path(), files)),
        Err(_) => files.extend(std::fs::read_to_string(path).map(|text| (path.to_owned(), text))),
    }
}
