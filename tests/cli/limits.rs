//! Small inputs that would take a parser's whole stack, or gigabytes, and the limits that stop them.

use crate::support::{Repo, column};

/// Within the parser's limits on brackets and on dotted keys, and 2,500 deep.
fn deep_toml() -> String {
    format!("x = {}1{}\n", format!("{{{}a=", "a.".repeat(49)).repeat(50), "}".repeat(50))
}

#[test]
fn toml_is_refused_for_its_depth_and_not_for_its_length() {
    let repo = Repo::with("//- a/src/lib.rs\npub fn retry() {}\n//- b/src/lib.rs\nfn f() { a::retry() }");
    let long = format!("[x]\nn = [{}]\n{}", "1.5, {a.b = 1},".repeat(200), "[[y.z]]\na.b = 1\n".repeat(200));
    repo.write("a/Cargo.toml", format!("[package]\nname = 'a'\n{long}"));
    repo.write("b/Cargo.toml", "[package]\nname = 'b'\n[dependencies]\na = '1'\n");
    for path in ["c/Cargo.toml", "pyproject.toml", ".codex/config.toml"] {
        repo.write(path, deep_toml());
    }
    repo.commit();
    let relations = repo.json(&["relations", "search"]);
    assert_eq!(column(&relations["relations"], "object status"), ["a/src/lib.rs#retry exact"]);
    repo.run(&["mcp", "install", "codex"]).fails(1, "it nests over 128 levels deep");
}

#[test]
fn patterns_have_a_size() {
    let (repo, long) = (Repo::shop(), "a*".repeat(40_000));
    repo.run(&["grep", &long]).fails(2, "the pattern is over 64 KiB");
    repo.run(&["context", "retry", "--path", &long]).fails(2, "the globs are over 64 KiB in total");
    repo.write(".ctx.yaml", format!("exclude:\n{}", "  - '{a,b}{c,d}{e,f}{g,h}'\n".repeat(100)));
    repo.commit();
    repo.run(&["context", "retry"]).fails(1, "line 64: this list expands to over 1000 globs");
}

#[test]
fn a_report_and_an_import_have_a_number_of_values() {
    let repo = Repo::shop();
    let report = format!("<testsuite>{}</testsuite>", "<testcase/>".repeat(500_001));
    repo.run_with_stdin(&["proof", "add", "-"], report).fails(1, "it exceeds the limit of 500000 test cases");
    repo.write("memory.json", format!(r#"{{"flows": [], "more": [{}0]}}"#, "0,".repeat(1_000_000)));
    repo.run(&["import", "memory.json"]).fails(1, "it has over 1000000 values");
}

#[test]
fn a_rule_with_thousands_of_owners_gives_the_first() {
    let owners: String = (0..5000).map(|number| format!(" @u{number}")).collect();
    let repo = Repo::with(&format!("//- a.py\ndef retry(): pass\n//- CODEOWNERS\n*{owners}"));
    let packet = repo.json(&["context", "retry", "--budget=50000"]);
    let listed = column(&packet["owners"], "owner");
    assert!(listed[0] == "@u0" && listed.len() <= 100, "{listed:?}");
}

#[test]
fn a_long_row_of_stray_tokens_leaves_the_words_of_its_file() {
    let repo = Repo::init(&[]);
    repo.write("a.py", format!("zebrafish = {}", "{ ( [\n".repeat(20_000)));
    repo.commit();
    assert_eq!(column(&repo.json(&["describe"])["partly_parsed"], "path"), ["a.py"]);
    assert!(repo.ctx(&["files", "search", "zebrafish"]).contains("`a.py`"));
}

#[test]
fn twelve_files_are_read_for_the_tests_of_a_route() {
    let test = |number| format!("//- tests/test_{number}.py\ndef test_it(client): client.get('/fees')\n");
    let app = "//- a.py\nfrom fastapi import FastAPI\napp = FastAPI()\n@app.get('/fees')\ndef fees(): pass\n";
    let repo = Repo::with(&(app.to_owned() + &(0..13).map(test).collect::<String>()));
    assert_eq!(repo.json(&["tests", "for-symbol", "fees"])["total"], 12);
}

#[test]
fn a_node_with_too_many_matches_does_not_hide_the_rest_of_its_file() {
    let repo = Repo::init(&[]);
    repo.write("a.py", format!("{}def f(): pass\ndef last(): pass\n", "@a\n".repeat(2000)));
    repo.commit();
    assert_eq!(repo.json(&["symbols", "get", "last"])["symbol"]["id"], "a.py#last");
    assert!(repo.ctx(&["describe"]).contains("step limit"));
}
