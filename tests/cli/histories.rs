//! Over random histories of edits, an index that was kept up to date answers byte for byte as a fresh one does.

use std::cell::Cell;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::Repo;

/// Few paths and names, so that imports, definitions and manifests keep meeting and parting.
const PATHS: [&str; 12] = [
    "a.py",
    "b.py",
    "pkg/__init__.py",
    "pkg/b.py",
    "tests/test_a.py",
    "a.ts",
    "b.ts",
    "b/index.ts",
    "tsconfig.json",
    "docs/pay.md",
    "src/lib.rs",
    "src/b.rs",
];
const NAMES: [&str; 3] = ["pay", "retry", "save"];

const QUESTIONS: [&[&str]; 9] = [
    &["context", "pay retry a.py"],
    &["context", "unmatched"],
    &["describe"],
    &["files", "search", "b"],
    &["symbols", "search", "a", "--limit=999"],
    &["symbols", "get", "savee"],
    &["relations", "search", "--limit=999"],
    &["change-impact", "b.py", "--depth=2"],
    &["neighborhood", "b.ts", "--depth=2"],
];

#[derive(Clone, Debug)]
enum Edit {
    Write(&'static str, Vec<(usize, &'static str, &'static str)>),
    Delete(&'static str),
    Rename(&'static str, &'static str),
}

#[derive(Clone, Debug)]
struct Step {
    edits: Vec<Edit>,
    /// Whether to ask about the work tree before the commit, instead of about the commit.
    uncommitted: bool,
    /// Whether to go on from an earlier commit, as when switching branches.
    from_parent: bool,
}

fn lines(path: &str) -> &'static [&'static str] {
    match path.rsplit('.').next().unwrap() {
        "py" => &[
            "def ONE(x): TWO(); x.TWO()",
            "from b import ONE as TWO",
            "from pkg import *",
            "from .b import ONE",
            "class Base:\n  def ONE(self): self.TWO()",
            "from b import Base\nclass Sub(Base):\n  def ONE(self): pass",
            "def test_ONE(): TWO()",
        ],
        "ts" => &[
            "export function ONE(x) { TWO(); x.TWO() }",
            "import {ONE} from './b'",
            "import {ONE as TWO} from '@/b'",
            "export * from './a'",
            "class C { ONE() { TWO() } }",
        ],
        "rs" => &["pub fn ONE() { TWO(); b::TWO() }", "mod b;", "use crate::ONE as TWO;", "pub use b::*;"],
        "json" => &[r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#],
        _ => &["How to ONE and TWO.", "\0"],
    }
}

fn history() -> impl Strategy<Value = Vec<Step>> {
    let (path, name) = (|| prop::sample::select(&PATHS[..]), || prop::sample::select(&NAMES[..]));
    let write = move || {
        (path(), prop::collection::vec((0..35usize, name(), name()), 1..5))
            .prop_map(|(path, lines)| Edit::Write(path, lines))
    };
    let edit = prop_oneof![4 => write(), 1 => path().prop_map(Edit::Delete), 1 => (path(), path()).prop_map(|(from, to)| Edit::Rename(from, to))];
    let step = (prop::collection::vec(edit, 1..4), prop::bool::weighted(0.3), prop::bool::weighted(0.2));
    let steps = prop::collection::vec(
        step.prop_map(|(edits, uncommitted, from_parent)| Step { edits, uncommitted, from_parent }),
        5,
    );
    (prop::collection::vec(write(), 20), steps).prop_map(|(edits, steps)| {
        [vec![Step { edits, uncommitted: false, from_parent: false }], steps].concat()
    })
}

fn apply(repo: &Repo, edit: &Edit) {
    match edit {
        Edit::Write(path, picks) => {
            let line = |&(pick, one, two): &(usize, &str, &str)| {
                lines(path)[pick % lines(path).len()].replace("ONE", one).replace("TWO", two) + "\n"
            };
            repo.write(path, picks.iter().map(line).collect::<String>());
        }
        Edit::Delete(path) => drop(fs::remove_file(repo.path.join(path))),
        Edit::Rename(from, to) => {
            if let Ok(contents) = fs::read(repo.path.join(from)) {
                fs::remove_file(repo.path.join(from)).unwrap();
                repo.write(to, contents);
            }
        }
    }
}

/// A packet is also about what is uncommitted, so `with_packets` is for commits only.
fn answers(repo: &Repo, options: &[&str], with_packets: bool) -> String {
    QUESTIONS
        .iter()
        .filter(|question| with_packets || question[0] != "context")
        .map(|question| repo.run(&[question, options, &["--format=json"]].concat()).to_string())
        .collect()
}

#[test]
fn an_updated_index_answers_as_a_fresh_one_does() {
    let config = Config {
        cases: 8,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 20,
        failure_persistence: None,
        ..Config::default()
    };
    let (bases, deltas) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(config).run(&history(), |steps| {
        let repo = Repo::init(&[]);
        (0..8).for_each(|number| {
            repo.write(&format!("notes/{number}.txt"), format!("pay {}", "note ".repeat(number)))
        });
        let mut commits = vec![repo.commit()];
        let fresh = repo.cloned("fresh.git", &["--bare", "--shared"]);
        for step in steps {
            if step.from_parent {
                repo.git(&["reset", "--hard", &commits[commits.len().saturating_sub(2).max(1)]]);
            }
            step.edits.iter().for_each(|edit| apply(&repo, edit));
            let before = repo.git(&["rev-parse", "HEAD"]);
            let overlaid = step.uncommitted.then(|| answers(&repo, &["--worktree"], false));
            let commit = repo.commit();
            repo.git(&["push", "--force", fresh.path.to_str().unwrap(), "main"]);
            fresh.ctx(&["index", "--clear"]);
            let expected = answers(&fresh, &[], !step.uncommitted);
            match overlaid {
                None => prop_assert_eq!(answers(&repo, &[], true), expected),
                // Only the labels of what is uncommitted may differ.
                Some(overlaid) => {
                    let unlabelled = ["worktree", "uncommitted"].iter().fold(overlaid, |text, key| {
                        text.replace(&format!("\"{key}\": true"), &format!("\"{key}\": false"))
                    });
                    let expected = expected.replace("; uncommitted files need --worktree", "");
                    prop_assert_eq!(unlabelled.replace(&before, &commit), expected);
                }
            }
            commits.push(commit);
        }
        for layer in repo.layers() {
            if layer.extension().unwrap() == "base" { &bases } else { &deltas }.update(|count| count + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(
        deltas.get() > 20 && bases.get() > 8,
        "the histories must need both kinds of update: {deltas:?} {bases:?}"
    );
}
