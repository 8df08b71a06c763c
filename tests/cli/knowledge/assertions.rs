//! Claims that carry their own test.

use serde_json::Value;

use super::{claim_path, findings, id_of, written};
use crate::support::{Repo, column, warning_codes};

const APP: &str = "
//- app/db.py
def query(sql):
    return sql

class Ledger:
    def post_entry(self, entry):
        return query(entry)
//- app/auth.py
def audit(user):
    return user

def require_user(user):
    return audit(user)
//- app/services.py
from app.db import query

def orders():
    return query('orders')
//- app/views/orders.py
from app.auth import require_user
from app.services import orders

def show(user):
    require_user(user)
    return orders()
//- tests/test_db.py
from app.db import query

def test_query():
    query('x')
";
const VIEW: &str = "app/views/orders.py";
const IN_VIEWS: &str = "--paths=app/views";

/// The verdict, and then each offending line.
fn outcome(repo: &Repo, id: &str) -> Vec<String> {
    let claim = repo.json(&["claim", "show", id])["claim"].take();
    [vec![claim["verdict"].as_str().unwrap().to_owned()], column(&claim["violations"], "path line text")]
        .concat()
}

#[test]
fn each_rule_holds_until_new_code_breaks_it() {
    let repo = Repo::with(APP);
    let rules: [&[&str]; 8] = [
        &[IN_VIEWS, "--must-match=require_user"],
        &[IN_VIEWS, r"--never-match=^\s*print\("],
        &[IN_VIEWS, "--must-call=audit"],
        &[IN_VIEWS, "--never-use=query"],
        &[IN_VIEWS, "--never-use=app/db.py"],
        &[IN_VIEWS, "--never-use=app.db"],
        &[IN_VIEWS, "--never-use=sqlite3"],
        &["--on=query", "--only-used-from=app/*s.py", "--only-used-from=app/db.py"],
    ];
    let ids = rules.map(|rule| repo.claim("A rule", rule));
    ids.iter().for_each(|id| assert_eq!(outcome(&repo, id), ["holds"]));
    repo.commit_files("//- app/views/raw.py\nimport sqlite3 as s\nfrom app import db\n\ndef raw():\n\n    print(db.query(s.version))");
    let [import, head, body] = ["2 from app import db", "4 def raw():", "6 print(db.query(s.version))"];
    let top = "1 import sqlite3 as s";
    let expected: [&[&str]; 8] =
        [&[top], &[body], &[head], &[body], &[import, body], &[import, body], &[top, body], &[body]];
    for ((id, lines), rule) in ids.iter().zip(expected).zip(rules) {
        let lines = lines.iter().map(|line| format!("app/views/raw.py {line}"));
        assert_eq!(
            outcome(&repo, id),
            Vec::from_iter(["violated".to_owned()].into_iter().chain(lines)),
            "{rule:?}"
        );
        assert_eq!(repo.json(&["claim", "show", id, "--at=HEAD~"])["claim"]["verdict"], "holds");
    }
    let report = findings(&repo, &["check", "--base=HEAD~", "--fail-on=tier4"]);
    assert_eq!((&report["verdicts"]["violated"], &report["total"]), (&7.into(), &7.into()));
}

#[test]
fn rules_on_relations_work_in_each_language() {
    // Each has `audit`, and `pay`, which calls it. The last two are an outside package and a use of it.
    let languages = [
        (
            "a.js",
            "function audit() {}\nfunction pay() { audit(); }",
            "node:fs",
            "import { readFile } from 'fs';",
        ),
        ("a.ts", "function audit() {}\nfunction pay() { audit(); }", "lodash", "import fp from 'lodash/fp';"),
        (
            "a.go",
            "package a\nfunc audit() {}\nfunc pay() { audit(); }",
            "database/sql",
            "package a\nimport \"database/sql\"",
        ),
        ("a.rs", "fn audit() {}\nfn pay() { audit(); }", "std::fs", "use std::{fs::File, io};"),
        ("a.c", "void audit() {}\nvoid pay() { audit(); }", "stdio.h", "#include <stdio.h>"),
        ("a.cpp", "void audit() {}\nvoid pay() { audit(); }", "thread", "#include <thread>"),
        (
            "A.java",
            "class A {\nstatic void audit() {}\nvoid pay() { audit(); } }",
            "java.sql",
            "import java.sql.Connection;",
        ),
        (
            "A.cs",
            "class A {\nstatic void audit() {}\nvoid pay() { audit(); } }",
            "System.IO",
            "using System.IO;",
        ),
        ("a.kt", "fun audit() {}\nfun pay() { audit(); }", "java.io", "import java.io.File"),
        ("a.swift", "func audit() {}\nfunc pay() { audit(); }", "UIKit", "import UIKit"),
        (
            "a.php",
            "<?php\nfunction audit() {}\nfunction pay() { audit(); }",
            "GuzzleHttp",
            "<?php\nuse GuzzleHttp\\Client;",
        ),
        ("a.rb", "def audit; end\ndef pay; audit(); end", "net/http", "require 'net/http'"),
    ];
    for (path, source, package, import) in languages {
        let repo = Repo::with(&format!("//- src/{path}\n{source}"));
        repo.run(&["claim", "add", "Unaudited", "--on=pay", "--never-use=audit"]).fails(1, "fails at 1 line");
        let ids = [
            repo.claim("Audited", &["--on=pay", "--must-call=audit"]),
            repo.claim("Pure", &["--paths=src", "--never-use", package]),
        ];
        ids.iter().for_each(|id| assert_eq!(outcome(&repo, id), ["holds"], "{path}"));
        repo.replace(&format!("src/{path}"), " audit();", "");
        repo.commit_files(&format!("//- src/other_{path}\n{import}"));
        ids.iter().for_each(|id| assert_eq!(outcome(&repo, id)[0], "violated", "{path}"));
    }
}

#[test]
fn a_call_counts_within_three_steps_and_a_pass_outweighs_an_edit() {
    let repo = Repo::with(APP);
    let id = repo.claim("Always audited", &["--on=show", "--must-call=audit"]);
    repo.replace(VIEW, "    require_user(user)\n", "    check(user)\n");
    repo.replace(VIEW, "def show", "def check(user):\n    require_user(user)\n\ndef show");
    assert_eq!(repo.state(&id, "freshness verdict usable"), "changed holds true");
    let base = repo.git(&["rev-parse", "HEAD"]);
    repo.replace(
        "app/auth.py",
        "    return audit(user)",
        "    return deep(user)\n\ndef deep(user):\n    return audit(user)",
    );
    assert_eq!(outcome(&repo, &id), ["violated", "app/views/orders.py 7 def show(user):"]);
    assert_eq!(findings(&repo, &["check", "--base", &base])["verdicts"]["violated"], 1);
}

#[test]
fn what_is_inferred_or_gone_is_to_be_rechecked_and_never_passes() {
    let repo = Repo::with(APP);
    let rules: [&[&str]; 4] = [
        &[IN_VIEWS, "--never-use=Ledger"],
        &[IN_VIEWS, "--never-use=app/db.py"],
        &["--on=show", "--must-call=audit"],
        &["--on=orders", "--only-used-from=app/views"],
    ];
    let ids = rules.map(|rule| repo.claim("A rule", rule));
    let verdicts = || ids.each_ref().map(|id| repo.state(id, "verdict"));
    repo.replace(VIEW, "    return", "    user.books.post_entry(1)\n    return");
    assert_eq!(verdicts(), ["recheck", "recheck", "holds", "holds"]);
    assert_eq!(repo.state(&repo.edit(&ids[0], &["--allow-existing"]), "verdict"), "holds");
    repo.git(&["reset", "--hard", "HEAD~"]);
    repo.git(&["rm", "app/db.py"]);
    repo.replace("app/auth.py", "audit", "trace");
    assert_eq!(verdicts(), ["recheck", "recheck", "recheck", "holds"]);
    repo.git(&["rm", "-r", "app/views"]);
    repo.commit();
    assert_eq!(verdicts(), ["recheck"; 4]);
}

#[test]
fn one_that_fails_is_refused_unless_its_lines_become_known_exceptions() {
    let repo = Repo::with(APP);
    let rule = ["claim", "add", "No raw queries", "--paths=app", r"--never-match=query\('"];
    repo.refuses(&rule, "", 1, "app/services.py:4: return query('orders')");
    let claim = repo.json(&[&rule[..], &["--allow-existing"]].concat())["claim"].take();
    let id = id_of(&claim);
    assert_eq!((&claim["verdict"], &claim["assertion"]["known_exceptions"]), (&"holds".into(), &1.into()));
    assert!(!repo.stored(&claim_path(&id)).contains("orders"));

    repo.replace("app/services.py", "def orders", "\n\ndef orders");
    repo.git(&["mv", "app/services.py", "app/logic.py"]);
    repo.commit();
    assert_eq!(
        column(&repo.json(&["claim", "show", &id])["known_exceptions"], "path line"),
        ["app/logic.py 6"]
    );
    repo.replace("app/logic.py", "('orders')", "('orders')\n\ndef more():\n    return query('orders')");
    assert_eq!(outcome(&repo, &id), ["violated", "app/logic.py 9 return query('orders')"]);
    let reworded = repo.edit(&id, &["--text=Keep raw queries out"]);
    assert_eq!(repo.state(&reworded, "verdict"), "violated");
    assert_eq!(repo.state(&repo.edit(&reworded, &["--no-assertion"]), "verdict assertion"), "holds null");
}

#[test]
fn a_rule_that_cannot_be_run_is_refused() {
    let repo = Repo::with(&format!("{APP}//- docs/a.md\nText"));
    let cases: [(&[&str], i32, &str); 9] = [
        (&["--never-match=x"], 2, "needs code to check"),
        (&[IN_VIEWS, "--never-match=("], 2, "not a valid regular expression"),
        (&[IN_VIEWS, "--must-match="], 2, "is empty"),
        (&[IN_VIEWS, "--allow-existing"], 2, "needs an assertion"),
        (&[IN_VIEWS, "--only-used-from=app"], 2, "name it with --on"),
        (&[IN_VIEWS, "--never-use=app/dbs"], 1, "no file in this commit matches `app/dbs`"),
        (&["--on=show", "--must-call=audti"], 1, "no symbol or file is named `audti`"),
        (&["--paths=app/vews", "--never-match=x"], 1, "no file matches `app/vews`"),
        (&["--paths=docs", "--never-use=query"], 1, "with call and import analysis"),
    ];
    for (options, code, words) in cases {
        repo.refuses(&[&["claim", "add", "A rule"], options].concat(), "", code, words);
    }
    assert_eq!(
        warning_codes(&repo.json(&["claim", "add", "A rule", IN_VIEWS, "--never-use=qeury"])),
        ["no_match"]
    );
}

#[test]
fn an_assertion_is_part_of_the_claim_and_cannot_be_changed_by_hand() {
    let repo = Repo::with(APP);
    let id = repo.claim("A rule", &[IN_VIEWS, "--never-match=print"]);
    assert_ne!(id, repo.claim("A rule", &[IN_VIEWS, "--never-match=eval"]));
    assert_eq!(repo.stored("manifest.yaml"), "git-ctx-bundle: 1\n");
    let whole = repo.stored(&claim_path(&id));
    for damaged in
        [whole.replace("print", "nothing"), whole[..whole.find("\nassertion:").unwrap()].to_owned()]
    {
        repo.store(&claim_path(&id), &damaged);
        assert_eq!(column(&findings(&repo, &["check"])["broken"], "path"), [claim_path(&id)]);
    }
}

fn violated() -> Repo {
    let repo = Repo::with(APP);
    repo.claim("Views never touch the [database](x)", &[IN_VIEWS, "--never-use=app/db.py"]);
    repo.claim("It needs a user", &["--on=show", "--quote=require_user(user)"]);
    repo.claim("It lists orders", &["--on=show", "--quote=return orders()"]);
    repo.replace(VIEW, "    require_user(user)\n", "");
    repo.commit_files("//- app/views/a b.py\nfrom app.db import query");
    repo
}

#[test]
fn a_packet_leads_its_doubts_with_the_violated_claim_whatever_the_cache_holds() {
    let repo = violated();
    let packets = [(); 2].map(|()| repo.json(&["context", "show orders"]));
    assert_eq!(packets[0], packets[1]);
    assert_eq!(column(&packets[0]["claims_to_recheck"], "verdict"), ["violated", "recheck"]);
    assert_eq!(written(&packets[0]["code_knowledge"]), ["It lists orders"]);
    assert!(
        repo.ctx(&["context", "show orders"]).contains("`app/views/a b.py:1` uses a forbidden dependency")
    );
    repo.write("app/views/a b.py", "");
    assert_eq!(
        column(&repo.json(&["context", "show orders", "--worktree"])["claims_to_recheck"], "verdict"),
        ["recheck"]
    );
}

#[test]
fn check_writes_annotations_and_sarif() {
    let repo = violated();
    let run = |format: &str| repo.run(&["check", "--base=HEAD~2", "--fail-on=recheck", "--format", format]);
    insta::assert_snapshot!(["markdown", "github"].map(|format| run(format).to_string()).join("\n"));
    let sarif: Value = serde_json::from_str(&run("sarif").stdout).unwrap();
    let results = &sarif["runs"][0]["results"];
    assert_eq!(sarif["version"], "2.1.0");
    assert_eq!(column(results, "ruleId level"), ["violated-claim error", "claim-to-recheck error"]);
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&"app/views/a%20b.py".into(), &1.into())
    );
    assert!(!results[0]["message"]["text"].as_str().unwrap().contains("[database](x)"));
    repo.run(&["claim", "list", "--format=sarif"]).fails(2, "only check writes SARIF");
}

#[test]
fn with_a_base_only_new_violations_count() {
    let repo = violated();
    repo.replace("app/views/a b.py", "from", "\nfrom");
    repo.ctx(&["check", "--base=HEAD~"]);
    repo.replace("app/views/a b.py", "import query", "import query\nquery(1)");
    let report = findings(&repo, &["check", "--base=HEAD~"]);
    assert_eq!(column(&report["claims_to_recheck"][0]["violations"], "line"), ["3"]);
}
