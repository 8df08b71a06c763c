//! A relation is the same whatever was resolved before it, also in code that is full of cycles.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Repo, column};

const MODULES: usize = 7;

/// Each way to define `n` by that of other modules, in a folder of its own. With `is_end`, it also stands for something itself.
fn modules(own: usize, others: &[usize], is_end: bool) -> [(&'static str, String); 4] {
    let each =
        |line: &str| others.iter().map(|other| line.replace('#', &other.to_string())).collect::<String>();
    let end = |line| if is_end { line } else { "" };
    let texts = [
        (
            "returns",
            format!("def n():\n{}{}", each("    if input(): return m#.n()\n"), end("    return Own()\n")),
        ),
        ("bases", format!("class n({}):\n    pass\n{}", each("m#.n, "), end("    def go(self): pass\n"))),
        ("stars", each("from .m# import *\n") + end("n = Own\n")),
        ("aliases", each("if input(): n = m#.n\n") + end("if input(): n = Own\n")),
    ];
    let start = format!("{}class Own:\n    def go(self): pass\n", each("from . import m#\n"));
    texts.map(|(folder, text)| {
        (folder, format!("//- {folder}/m{own}.py\n{start}{text}//- {folder}/use{own}.py\nfrom . import m{own}\ndef use():\n    m{own}.n().go()\n"))
    })
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..Config::default() })]

    #[test]
    fn all_relations_are_those_of_each_file_asked_alone(
        choices in prop::collection::vec((prop::collection::vec(0..MODULES, 1..5), prop::bool::weighted(0.3)), MODULES)
    ) {
        let (mut files, mut users) = (String::new(), Vec::new());
        for (own, (others, is_end)) in choices.iter().enumerate() {
            for (folder, text) in modules(own, others, *is_end) {
                files += &text;
                users.push(format!("{folder}/use{own}.py"));
            }
        }
        users.sort();
        let repo = Repo::with(&files);
        let relations = |more: &[&str]| {
            let answer = repo.json(&[&["relations", "search", "--predicate=calls", "--limit=9999"], more].concat());
            column(&answer["relations"], "subject object status")
        };
        let together: Vec<String> = relations(&[]).into_iter().filter(|row| row.contains("#use ")).collect();
        let alone: Vec<String> = users.iter().flat_map(|path| relations(&["--subject", path])).collect();
        prop_assert!(!alone.is_empty());
        prop_assert_eq!(together, alone);
    }
}
