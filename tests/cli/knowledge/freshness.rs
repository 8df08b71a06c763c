//! What an anchor survives, and what makes it stale.

use super::{REF, RETRY, written};
use crate::support::{Repo, column, warning_codes};

const PAY: &str = "import bank\n\n\ndef charge(card, cents):\n    if cents > 0:\n        bank.debit(card, cents)\n        log('charged a card')\n    return cents\n";

/// The freshness of a claim on `anchor` of [`PAY`], once `pay.py` is replaced by `files`.
fn after(anchor: &str, files: &[(&str, &str)]) -> String {
    let repo = Repo::init(&[]);
    repo.write("pay.py", PAY);
    repo.commit();
    let id = repo.claim("Words", &["--on", anchor]);
    repo.git(&["rm", "pay.py"]);
    files.iter().for_each(|(path, text)| repo.write(path, text));
    repo.commit();
    let claim = repo.json(&["claim", "show", &id])["claim"].take();
    let (freshness, place) = (claim["freshness"].as_str().unwrap(), &claim["anchors"][0]["current"]);
    // Wherever it is found, an agent that asks about that place gets it.
    if let Some(path) = place["path"].as_str() {
        let key = usize::from(freshness == "changed");
        assert_eq!(
            repo.served(place["symbol"].as_str().unwrap_or(path))[key],
            ["Words"],
            "{anchor} in {files:?}"
        );
    }
    format!("{freshness} {}", place["path"].as_str().unwrap_or("-"))
}

#[test]
fn every_kind_of_anchor_survives_formatting_and_moves() {
    let formatted = "import bank\n\n\ndef charge(\n  card,\n  cents,\n):\n  if cents>0:\n    bank.debit(\n      card, cents\n    )\n\n    log(\"charged a card\")\n  return cents\n";
    let (lower, windows) = (format!("\n\n{PAY}"), format!("\u{feff}{}", PAY.replace('\n', "\r\n")));
    for (anchor, reformatted, shifted) in
        [("charge", "fresh", "moved"), ("pay.py:6-7", "moved", "moved"), ("pay.py", "fresh", "fresh")]
    {
        assert_eq!(after(anchor, &[("pay.py", formatted)]), format!("{reformatted} pay.py"), "{anchor}");
        assert_eq!(after(anchor, &[("pay.py", &lower)]), format!("{shifted} pay.py"), "{anchor}");
        assert_eq!(after(anchor, &[("pay.py", &windows)]), "fresh pay.py", "{anchor}");
        assert_eq!(after(anchor, &[("billing/cards.py", formatted)]), "moved billing/cards.py", "{anchor}");
    }
    assert_eq!(after("pay.py:1-4", &[("cards.py", &lower)]), "moved cards.py");
}

#[test]
fn a_change_is_not_hidden_by_a_twin_elsewhere() {
    let changed = PAY.replace("debit", "credit");
    for anchor in ["charge", "pay.py:6-7", "pay.py"] {
        assert_eq!(after(anchor, &[("pay.py", &changed), ("twin.py", PAY)]), "changed pay.py", "{anchor}");
        assert_eq!(after(anchor, &[("one.py", PAY), ("other.py", PAY)]), "gone -", "{anchor}");
        assert_eq!(after(anchor, &[("other.py", "x = 1\n")]), "gone -", "{anchor}");
    }
    assert_eq!(after("charge", &[("cards.py", &changed)]), "changed cards.py");
}

#[test]
fn indentation_and_strings_count() {
    assert_eq!(after("charge", &[("pay.py", &PAY.replace("        log", "    log"))]), "changed pay.py");
    assert_eq!(after("pay.py:7", &[("pay.py", &PAY.replace("        log", "    log"))]), "changed pay.py");
    assert_eq!(after("charge", &[("pay.py", &PAY.replace("a card", "a  card"))]), "changed pay.py");
}

#[test]
fn lines_follow_their_text_and_not_their_symbols_other_changes() {
    let other_change = PAY.replace("    return cents", "    return 0");
    assert_eq!(after("pay.py:6-7", &[("pay.py", &other_change)]), "fresh pay.py");
    assert_eq!(after("pay.py:6-7", &[("pay.py", &PAY.replace("def charge", "def bill"))]), "fresh pay.py");
}

#[test]
fn a_repeated_line_does_not_pass_for_the_cited_one() {
    let repo = Repo::with("//- a.py\ndef f():\n    lock()\n    one()\n    lock()\n    two()");
    let id = repo.claim("Words", &["--on=a.py:4"]);
    repo.replace("a.py", "def f", "\ndef f");
    assert_eq!(repo.state(&id, "freshness"), "moved");
    repo.replace("a.py", "lock()\n    two", "two");
    assert_eq!(repo.state(&id, "freshness"), "changed");
    assert_eq!(column(&repo.json(&["claim", "reconfirm", &id])["claims"], "freshness"), ["fresh"]);
}

#[test]
fn deleted_code_has_not_moved_to_a_copy_that_was_always_there() {
    let method = "    def allowed(self):\n        return False\n";
    let repo = Repo::with(&format!(
        "//- a.py\nclass A:\n    x = 1\n{method}class B:\n{method}//- a.yaml\nprod:\n  debug: false\ndev:\n  debug: true"
    ));
    let ids = ["A.allowed", "a.py:4", "a.yaml:2"].map(|anchor| repo.claim("Words", &["--on", anchor]));
    repo.write("a.yaml", "prod:\n  debug: true\ndev:\n  debug: false\n");
    repo.replace("a.py", &format!("x = 1\n{method}"), "x = 1\n");
    assert_eq!(ids.map(|id| repo.state(&id, "freshness")), ["gone", "gone", "changed"]);
}

#[test]
fn a_twin_that_was_always_there_does_not_hide_an_edit_in_a_renamed_file() {
    let repo = Repo::init(&[]);
    ["pay.py", "twin.py"].into_iter().for_each(|path| repo.write(path, PAY));
    repo.commit();
    let id = repo.claim("Words", &["--on=pay.py#charge"]);
    repo.git(&["mv", "pay.py", "cards.py"]);
    repo.replace("cards.py", "debit", "credit");
    assert_eq!(
        (repo.state(&id, "freshness"), repo.served("cards.py#charge")[1].len()),
        ("changed".to_owned(), 1)
    );
}

#[test]
fn symbols_survive_in_each_language() {
    let cases = [
        (
            "a.ts",
            "export class A {\n  run(x: number) { return go(x, 'a') }\n}",
            "export class A {\n  run(x: number) {\n    return go(x, \"a\");\n  }\n}",
        ),
        (
            "a.rs",
            "struct A;\nimpl A { fn run(&self, x: u8) -> u8 { go(x, 1) } }",
            "struct A;\nimpl A {\n    fn run(\n        &self,\n        x: u8,\n    ) -> u8 {\n        go(x, 1)\n    }\n}",
        ),
        (
            "a.go",
            "package a\ntype A struct{}\nfunc (a A) run(x int) int { return do(x) }",
            "package a\ntype A struct{}\nfunc (a A) run(x int) int {\n\treturn do(x)\n}",
        ),
    ];
    for (path, before, formatted) in cases {
        let repo = Repo::with(&format!("//- {path}\n{before}"));
        repo.claim("Words", &["--on=A.run"]);
        repo.git(&["rm", path]);
        repo.commit_files(&format!("//- moved/{path}\n{formatted}"));
        assert_eq!([repo.served("A.run")[0].clone(), repo.served("A")[0].clone()], [["Words"]; 2], "{path}");
        repo.replace(&format!("moved/{path}"), "o(x", "o(x + 1");
        assert_eq!(repo.served("A.run")[1], ["Words"], "{path}");
    }
}

#[test]
fn the_two_pins_move_independently() {
    let repo = Repo::shop();
    let old_code = repo.git(&["rev-parse", "HEAD"]);
    let id = repo.claim("First", &["--on", RETRY]);
    let old_knowledge = repo.git(&["rev-parse", REF]);
    let new_code = repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    assert_eq!(repo.git(&["rev-parse", REF]), old_knowledge);
    repo.claim("Second", &["--on", RETRY]);
    let new_knowledge = repo.git(&["rev-parse", REF]);
    assert_eq!(repo.git(&["rev-parse", "HEAD"]), new_code);

    let expected: [(_, _, &[&str], &[&str]); 4] = [
        (&old_code, &old_knowledge, &["First"], &[]),
        (&new_code, &old_knowledge, &[], &["First"]),
        (&old_code, &new_knowledge, &["First"], &["Second"]),
        (&new_code, &new_knowledge, &["Second"], &["First"]),
    ];
    for (code, knowledge, usable, stale) in expected {
        let packet = repo.json(&["context", "retry a payout", "--at", code, "--knowledge", knowledge]);
        assert_eq!(
            [&packet["pins"]["source_commit"], &packet["pins"]["knowledge_commit"]],
            [code, knowledge]
        );
        assert_eq!(
            [written(&packet["code_knowledge"]), written(&packet["claims_to_recheck"])],
            [usable, stale]
        );
        assert_eq!(warning_codes(&packet).contains(&"stale_claim".to_owned()), !stale.is_empty());
    }

    let shown = repo.json(&["claim", "show", &id]);
    assert_eq!(
        column(&shown["claim"]["anchors"], "commit start_line end_line"),
        [format!("{old_code} 22 25")]
    );
    let read = repo.json(&["read", "shop/payouts.py:22-25", "--at", &old_code]);
    assert_eq!(read["files"][0]["text"], shown["evidence"][0]["text"]);
    assert!(read["files"][0]["text"].as_str().unwrap().contains("< MAX"));
}

#[test]
fn a_claim_from_a_squashed_branch_is_found_by_content_in_a_fresh_clone() {
    let repo = Repo::shop();
    repo.git(&["switch", "--create", "topic"]);
    let lost = repo.commit_files("//- shop/refunds.py\ndef refund(order):\n    return order.undo()");
    let id = repo.claim("Words", &["--on=refund"]);
    repo.git(&["switch", "main"]);
    repo.git(&["merge", "--squash", "topic"]);
    repo.replace("shop/refunds.py", "def refund", "import os\n\n\ndef refund");
    repo.git(&["branch", "-D", "topic"]);

    let clone = repo.cloned("clone", &[]);
    clone.git(&["fetch", "origin", &format!("{REF}:{REF}")]);
    assert!(!clone.command("git").args(["cat-file", "-e", &lost]).output().unwrap().status.success());
    assert_eq!(clone.state(&id, "freshness usable"), "moved true");
    clone.replace("shop/refunds.py", "undo", "redo");
    assert_eq!(written(&super::findings(&clone, &["check"])["stale_claims"]), ["Words"]);
}

#[test]
fn a_file_too_large_to_store_is_compared_through_its_commit() {
    let repo = Repo::init(&[]);
    repo.write("data.py", format!("x = [\n{}]\n", "  'some words',\n".repeat(5000)));
    repo.commit();
    let id = repo.claim("Words", &["--on=data.py"]);
    assert!(repo.stored(&super::claim_path(&id)).len() < 1000);
    repo.replace("data.py", "  '", "    '");
    assert_eq!(repo.state(&id, "freshness"), "fresh");
    repo.replace("data.py", "x =", "y =");
    assert_eq!(repo.state(&id, "freshness"), "changed");
}
