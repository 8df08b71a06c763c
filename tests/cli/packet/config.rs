//! `.ctx.yaml`, and the marks of `.gitattributes`.

use super::{TASK, assert_has, replace};
use crate::support::{Repo, column, warning_codes};

const TWINS: &str = "//- api/pay.py\ndef retry(): pass\n//- lib/gen/pay.py\ndef retry(): pass\n//- lib/pay.ts\nfunction retry() {}\n//- a.txt\n//- b.txt\n//- c.txt\n//- d.txt\n//- e.txt";

fn found(repo: &Repo, options: &[&str]) -> Vec<String> {
    column(&repo.json(&[&["context", "retry the pay"], options].concat())["files"], "path")
}

#[test]
fn an_excluded_file_is_in_no_answer_unless_it_is_named() {
    let (repo, file) = (Repo::service(), "exports/failed_payouts_retry.csv");
    assert!(!repo.json(&["context", TASK]).to_string().contains(file));
    assert_eq!(
        column(&repo.json(&["describe"])["skipped"], "path reason"),
        [format!("{file} excluded by .ctx.yaml")]
    );
    assert_eq!(repo.json(&["grep", "approved_by"])["total"], 0);
    assert_eq!(repo.json(&["grep", "approved_by", "exports"])["total"], 1);
}

#[test]
fn excludes_are_read_as_a_gitignore_is_at_each_commit_and_in_the_work_tree() {
    let repo = Repo::with(TWINS);
    let all = found(&repo, &[]);
    let expected: [(&str, &[&str]); 5] = [
        ("[gen]", &["api/pay.py", "lib/pay.ts"]),
        ("['*.{py,js}']", &["lib/pay.ts"]),
        ("[./lib/, '!lib/*.ts']", &["api/pay.py", "lib/pay.ts"]),
        ("'**/gen/**'", &["api/pay.py", "lib/pay.ts"]),
        ("[/gen]", &["api/pay.py", "lib/gen/pay.py", "lib/pay.ts"]),
    ];
    for (globs, paths) in expected {
        repo.write(".ctx.yaml", format!("exclude: {globs}"));
        let uncommitted = found(&repo, &["--worktree", "--path=api", "--path=lib"]);
        repo.commit();
        for mut files in [uncommitted, found(&repo, &["--path=api", "--path=lib"])] {
            files.sort();
            assert_eq!(files, paths, "{globs}");
        }
    }
    assert_eq!(found(&repo, &["--at=HEAD~5"]), all);
}

#[test]
fn a_generated_or_vendored_file_ranks_lower_however_the_index_got_there() {
    let repo = Repo::with(TWINS);
    assert_eq!(found(&repo, &[])[2], "lib/gen/pay.py");
    repo.commit_files("//- .gitattributes\n*.py linguist-generated=true\n*.ts text linguist-vendored\n//- lib/.gitattributes\ngen/** -linguist-generated");
    assert_eq!(found(&repo, &[])[0], "lib/gen/pay.py");
    repo.commit_files("//- api/pay_again.py\ndef retry_pay(): pass");
    let updated = repo.json(&["context", "retry the pay"]);
    repo.ctx(&["index", "--clear"]);
    assert_eq!(repo.json(&["context", "retry the pay"]), updated);
    assert_eq!(updated["files"][0]["path"], "lib/gen/pay.py");
}

#[test]
fn contracts_commands_and_probes_follow_their_paths_and_are_never_run() {
    let repo = Repo::service();
    replace(&repo, ".ctx.yaml", "commands:\n", "commands:\n  - {name: everywhere, run: touch ran}\n");
    repo.commit();
    assert_eq!(
        column(&repo.json(&["context", TASK])["declared"], "kind name"),
        [
            "contract payout-idempotency",
            "command payout-tests",
            "probe payout-queue-depth",
            "command everywhere"
        ]
    );
    assert!(!repo.path.join("ran").exists());
    assert_has(
        &column(&repo.json(&["context", "GET /metrics is slow, like health"])["routes"], "path status"),
        &["/metrics declared"],
    );
}

#[test]
fn an_endpoint_that_the_code_serves_is_listed_once() {
    let repo = Repo::service();
    replace(&repo, ".ctx.yaml", "/metrics", "/api/v1/payouts/:id");
    assert_eq!(
        column(&repo.json(&["routes", "--worktree", "GET /api/v1/pay"])["routes"], "status"),
        ["exact"]
    );
}

#[test]
fn a_clone_with_the_file_and_without_the_ref_is_told_so() {
    let repo = Repo::service();
    assert_has(&warning_codes(&repo.json(&["context", TASK])), &["no_knowledge"]);
    repo.ctx(&["claim", "add", "Anything"]);
    assert!(!warning_codes(&repo.json(&["context", TASK])).contains(&"no_knowledge".to_owned()));
}

#[test]
fn the_file_reads_the_same_however_it_was_saved() {
    let repo = Repo::service();
    let meaning = || ["declared", "routes", "warnings"].map(|key| repo.json(&["context", TASK])[key].clone());
    let (expected, clean) = (meaning(), std::fs::read_to_string(repo.path.join(".ctx.yaml")).unwrap());
    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("\n\n", "  # a comment\n\n"),
        clean.replace("exclude:", "Exclude:").replace("paths:", "PATHS:").replace("GET", "get"),
    ];
    for text in saved {
        repo.write(".ctx.yaml", &text);
        repo.commit();
        assert_eq!(meaning(), expected, "{text}");
    }
}

#[test]
fn a_broken_file_stops_its_own_commit_only_and_a_misspelled_key_is_named() {
    let repo = Repo::with(TWINS);
    let expected = [
        ("exclude:\n  - a\n - b", ".ctx.yaml, line 3: did not find expected key"),
        (
            "commands:\n  - name: a\n    run: b\n  - name: c",
            ".ctx.yaml, line 4: item 2 of `commands` has no `run`",
        ),
        ("endpoints:\n  - path: /a\n    method: FETCH", ".ctx.yaml, line 3: `FETCH` is not an HTTP method"),
        ("exclude: [a]\nEXCLUDE: [b]", ".ctx.yaml, line 2: `exclude` is given twice"),
    ];
    for (text, message) in expected {
        repo.write(".ctx.yaml", text);
        repo.commit();
        [&["context", "retry"][..], &["routes"], &["symbols", "get", "retry"]]
            .iter()
            .for_each(|command| repo.run(command).fails(1, message));
    }
    repo.ctx(&["read", ".ctx.yaml"]);
    repo.commit_files("//- .ctx.yaml\n# Ours\nexlude: [lib]\ncolour: blue");
    assert_has(
        &column(&repo.json(&["context", "retry", "--base=HEAD~"])["warnings"], "message"),
        &["Ignored in `.ctx.yaml`: `exlude` at line 2 (did you mean `exclude`?), `colour` at line 3."],
    );
}
