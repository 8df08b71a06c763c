//! Queries that resolve much of a tree: their totals, and that sharing the work among threads changes nothing.

use crate::support::{Outcome, Repo};

const CALLERS: usize = 400;

/// Each module has a subclass that overrides `run` and calls `pay`, and a test that calls that.
fn many_callers() -> Repo {
    let repo = Repo::init(&[]);
    repo.write("core.py", "class Job:\n    limit = 1\n    def run(self): pass\ndef pay(): pass\n");
    for number in 0..CALLERS {
        let module = format!(
            "from core import Job, pay\nclass Job{number}(Job):\n    def run(self):\n        pay()\n        return self.limit\n"
        );
        repo.write(&format!("jobs/job{number}.py"), &module);
        let test = format!("from jobs.job{number} import *\ndef test_it():\n    Job{number}().run()\n");
        repo.write(&format!("tests/test_job{number}.py"), &test);
    }
    repo.commit();
    repo
}

#[test]
fn json_has_the_exact_total_and_markdown_stops_counting() {
    let repo = many_callers();
    let all = repo.json(&["relations", "search", "--limit=99999"]);
    let relations = all["relations"].as_array().unwrap();
    assert_eq!(all["total"], relations.len());
    for offset in [0, 7, relations.len() - 2, relations.len() + 5] {
        let page = repo.json(&["relations", "search", "--limit=9", &format!("--offset={offset}")]);
        assert_eq!(page["total"], all["total"]);
        assert_eq!(
            page["relations"].as_array().unwrap()[..],
            relations[offset.min(relations.len())..(offset + 9).min(relations.len())]
        );
    }
    for predicate in ["calls", "references", "imports", "inherits", "implements", "overrides", "requests"] {
        let expected = Vec::from_iter(relations.iter().filter(|one| one["predicate"] == predicate).cloned());
        let found = repo.json(&["relations", "search", "--limit=99999", "--predicate", predicate]);
        assert_eq!(found["relations"], serde_json::Value::from(expected), "{predicate}");
    }

    let first = repo.ctx(&["relations", "search", "--limit=1"]);
    assert!(
        first.starts_with("# More than 1001 relations") && first.contains("1-1 of more than 1001 relations"),
        "{first}"
    );
    let few = repo.ctx(&["relations", "search", "--limit=1", "--predicate=inherits"]);
    assert!(few.starts_with(&format!("# {CALLERS} relations")), "{few}");

    repo.write("more.py", "import core\n");
    repo.commit();
    assert_eq!(repo.json(&["relations", "search", "--limit=1"])["total"], relations.len() + 1);
}

#[test]
fn the_number_of_threads_changes_no_caller_or_test() {
    let repo = many_callers();
    let impact = |threads: &str| {
        let arguments = ["change-impact", "pay", "--depth=3", "--limit=9999", "--format=json"];
        Outcome::from(repo.ctx_command(&arguments).env("RAYON_NUM_THREADS", threads).output().unwrap())
            .success()
    };
    let alone = impact("1");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&alone).unwrap()["total"], 2 * CALLERS);
    assert!(alone == impact("5"));
}
