//! Which edits put a claim in doubt, and which only touch its code.

use serde_json::Value;

use super::{findings, section, written};
use crate::support::{Repo, column};

const PAY: &str = r#"from limits import MAX_ATTEMPTS, is_blocked


def retry(payout, bank):
    """Try again."""
    log("retrying")
    delay = 30
    if payout.attempts < MAX_ATTEMPTS:
        fee = payout.cents * 2
        bank.send(payout, fee, delay)
    audit(is_blocked(payout))
    return payout
"#;
const LIMITS: &str = "MAX_ATTEMPTS = 3\nOTHER = 1\n\n\ndef is_blocked(payout):\n    return payout.frozen\n";
pub(super) const QUOTE: &str = "--quote=bank.send(payout, fee, delay)";
pub(super) const SENDING: &str = "        fee = payout.cents * 2\n        bank.send(payout, fee, delay)\n";

pub(super) fn with_pay() -> Repo {
    let repo = Repo::init(&[]);
    repo.write("pay.py", PAY);
    repo.write("limits.py", LIMITS);
    repo.commit();
    repo
}

/// The verdict, and the cause of the first doubt.
fn verdict(repo: &Repo, id: &str) -> String {
    let claim = repo.json(&["claim", "show", id])["claim"].take();
    format!("{} {}", text(&claim["verdict"]), text(&claim["doubts"][0]["cause"])).trim().to_owned()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Makes each edit to `path` on its own, and compares the verdict that it leads to.
#[track_caller]
pub(super) fn check(repo: &Repo, id: &str, path: &str, cases: &[(&str, &str, &str)]) {
    for (old, new, expected) in cases {
        repo.replace(path, old, new);
        assert_eq!(verdict(repo, id), *expected, "{old:?} to {new:?}");
        repo.git(&["reset", "--hard", "HEAD~"]);
    }
}

#[test]
fn edits_to_other_lines_and_cosmetic_ones_leave_it_likely() {
    let repo = with_pay();
    let id = repo.claim("The bank gets it", &["--on=retry", QUOTE]);
    assert_eq!(verdict(&repo, &id), "holds");
    let edits = [
        ("\"retrying\"", "\"once more\""),
        ("    return payout", "    notify(payout)\n    return payout"),
        ("Try again.", "Try once more."),
        ("fee, delay)", "fee, delay)  # type: ignore"),
        ("retry(payout, bank)", "retry(payout: Payout, bank: Bank) -> Payout"),
        ("fee = ", "fee: int = "),
        ("fee", "charge"),
        ("def retry", "def try_again"),
        ("    log(", "    if not bank.is_open():\n        raise Closed()\n    log("),
    ];
    check(&repo, &id, "pay.py", &edits.map(|(old, new)| (old, new, "likely")));
}

#[test]
fn what_changes_the_effect_of_its_lines_is_noticed() {
    let repo = with_pay();
    let id = repo.claim("The bank gets it", &["--on=retry", QUOTE]);
    let cases = [
        ("fee, delay)", "fee, 0)", "recheck edited"),
        ("fee, delay)", "delay, fee)", "recheck edited"),
        ("fee, delay)", "fee, delay, dry_run=True)", "recheck edited"),
        ("bank.send(", "bank.hold(", "recheck edited"),
        ("        bank.send(payout, fee, delay)\n", "", "recheck removed"),
        ("        bank.send", "        if fee:\n            bank.send", "recheck guard"),
        ("< MAX_ATTEMPTS", "< MAX_ATTEMPTS and bank", "recheck guard"),
        ("    log(", "    if paused():\n        return None\n    log(", "recheck early-exit"),
        (
            "    log(",
            "    if payout.cents < 0 or not payout:\n        raise Refused()\n    log(",
            "recheck early-exit",
        ),
        ("delay = 30", "delay = 60", "recheck input"),
        ("        bank.send", "        fee = 0\n        bank.send", "recheck input"),
        ("def retry", "@cached\ndef retry", "recheck guard"),
    ];
    check(&repo, &id, "pay.py", &cases);
    let id = repo.claim("It costs double", &["--on=retry", "--quote=fee = payout.cents * 2"]);
    check(
        &repo,
        &id,
        "pay.py",
        &[("        bank.send", "        fee = min(fee, 9)\n        bank.send", "recheck overwritten")],
    );
}

#[test]
fn guards_and_early_returns_are_seen_in_each_language() {
    let braces = |head: &str, tail: &str| format!("{head} {{\n    log(1);\n    send(order, 3);\n}}\n{tail}");
    let (guard, exit) = ("if (paused()) { send(order, 3); }", "if (paused()) { return; }\n    log(1);");
    let sources = [
        ("a.js", braces("function pay(order)", "")),
        ("a.ts", braces("export function pay(order: Order): void", "")),
        ("a.go", braces("package a\nfunc pay(order int)", "")),
        ("a.rs", braces("fn pay(order: u8)", "")),
        ("a.c", braces("void pay(int order)", "")),
        ("a.cpp", braces("void pay(int order)", "")),
        ("A.java", braces("class A {\nvoid pay(int order)", "}")),
        ("A.cs", braces("class A {\nvoid pay(int order)", "}")),
        ("a.kt", braces("fun pay(order: Int)", "")),
        ("a.swift", braces("func pay(order: Int)", "")),
        ("a.php", braces("<?php\nfunction pay($order)", "")),
        ("a.rb", "def pay(order)\n    log(1);\n    send(order, 3);\nend\n".to_owned()),
    ];
    for (path, source) in sources {
        let repo = Repo::with(&format!("//- {path}\n{source}"));
        let id = repo.claim("It is sent", &["--on=pay", "--quote=send(order, 3)"]);
        let (guard, exit) = match path {
            "a.rb" => ("if paused()\n      send(order, 3)\n    end", "return if paused()\n    log(1)"),
            _ => (guard, exit),
        };
        let cases = [
            ("log(1)", "log(2)", "likely"),
            ("order, 3", "order, 4", "recheck edited"),
            ("send(order, 3);", guard, "recheck guard"),
            ("log(1);", exit, "recheck early-exit"),
        ];
        check(&repo, &id, path, &cases);
    }
}

#[test]
fn without_a_quote_it_rests_on_the_lines_with_its_identifiers_and_else_on_all() {
    let repo = with_pay();
    let added = repo.json(&["claim", "add", "It stops at MAX_ATTEMPTS", "--on=retry"]);
    assert_eq!(column(&added["rests_on"][0]["lines"], "line"), ["8"]);
    let cases = [("\"retrying\"", "\"again\"", "likely"), ("attempts <", "attempts <=", "recheck edited")];
    check(&repo, &super::id_of(&added["claim"]), "pay.py", &cases);

    let added = repo.json(&["claim", "add", "Finance signed this off", "--on=retry"]);
    assert_eq!(added["rests_on"][0]["whole"], true);
    let cases = [
        ("\"retrying\"", "\"again\"", "recheck edited"),
        ("    return payout", "    notify(payout)\n    return payout", "recheck edited"),
        ("fee", "charge", "likely"),
        ("    delay", "    # Banks are slow.\n    delay", "likely"),
    ];
    check(&repo, &super::id_of(&added["claim"]), "pay.py", &cases);
    assert!(repo.ctx(&["claim", "add", "It waits 30 seconds", "--on=retry"]).contains("   7     delay = 30"));
}

#[test]
fn comments_types_and_locals_count_if_the_claim_is_about_them() {
    let repo = Repo::with(
        "//- a.py\ndef f(cents: Decimal):\n    # Keep in step with the bank.\n    net_total = cents\n    return net_total",
    );
    let cases = [
        ("The cents are a Decimal", "cents: Decimal", "Decimal", "float"),
        ("The bank has the same rule", "Keep in step with the bank", "Keep in step with", "Ignore"),
        ("`net_total` is what is returned", "return net_total", "net_total", "result"),
    ];
    for (words, quote, old, new) in cases {
        let id = repo.claim(words, &["--on=f", "--quote", quote]);
        check(&repo, &id, "a.py", &[(old, new, "recheck edited")]);
    }
}

#[test]
fn its_lines_are_followed_into_a_helper_and_into_another_file() {
    let repo = with_pay();
    let id = repo.claim("The bank gets it", &["--on=retry", QUOTE]);
    let helper = format!("def deliver(payout, bank, delay):\n{}", SENDING.replace("        ", "    "));
    repo.replace("pay.py", SENDING, "        deliver(payout, bank, delay)\n");
    repo.replace("pay.py", "from limits", "from sending import deliver\nfrom limits");
    repo.commit_files(&format!("//- sending.py\n{helper}"));
    let followed =
        || repo.json(&["claim", "show", &id])["claim"]["anchors"][0]["followed_to"]["symbol"].take();
    assert_eq!((verdict(&repo, &id), followed()), ("likely".to_owned(), "sending.py#deliver".into()));
    check(
        &repo,
        &id,
        "sending.py",
        &[("    fee =", "    if paused():\n        return\n    fee =", "recheck early-exit")],
    );
    let successor = repo.json(&["claim", "reconfirm", &id])["claims"][0].take();
    assert_eq!(column(&successor["anchors"], "symbol"), ["pay.py#retry", "sending.py#deliver"]);
    assert_eq!(successor["quote_found"], true);

    repo.git(&["reset", "--hard", "HEAD~3"]);
    repo.git(&["rm", "pay.py"]);
    repo.write(
        "billing/again.py",
        PAY.replace("def retry", "def try_again").replace("retrying", "once more"),
    );
    repo.commit();
    assert_eq!((verdict(&repo, &id), followed()), ("likely".to_owned(), "billing/again.py#try_again".into()));
}

#[test]
fn neither_a_built_copy_nor_an_older_twin_passes_for_code_that_is_gone() {
    for copy in ["dist/pay.py", "build/lib/pay.py", "vendor/pay.py", "node_modules/x/pay.py", "made.py"] {
        let repo = with_pay();
        let ids = [
            repo.claim("Sent", &["--on=retry", QUOTE]),
            repo.claim("Sent", &["--on=pay.py:8-10"]),
            repo.claim("Sent", &["--on=pay.py"]),
        ];
        repo.git(&["rm", "pay.py"]);
        repo.write(copy, format!("{}{PAY}", if copy == "made.py" { "# @generated\n" } else { "" }));
        repo.commit();
        ids.iter().for_each(|id| assert_eq!(repo.state(id, "freshness verdict"), "gone recheck", "{copy}"));
        repo.run(&["claim", "reconfirm", &ids[0]]).fails(1, "cannot determine where");
    }
    let method = "    def retry(self):\n        log(self)\n        self.bank.send(self.cents, 3)\n";
    let repo =
        Repo::with(&format!("//- a.py\nclass Payout:\n    kind = 1\n{method}\nclass Refund:\n{method}"));
    let id = repo.claim("Sent", &["--on=Payout.retry", "--quote=self.bank.send(self.cents, 3)"]);
    check(&repo, &id, "a.py", &[(&format!("kind = 1\n{method}"), "kind = 1\n", "recheck gone")]);
}

#[test]
fn a_constant_or_a_callee_that_it_names_is_watched() {
    let repo = with_pay();
    let limit = repo.claim("At most three tries", &["--on=retry", "--quote=payout.attempts < MAX_ATTEMPTS"]);
    let callee = repo.claim("The audit gets what is_blocked says", &["--on=retry"]);
    check(
        &repo,
        &limit,
        "limits.py",
        &[("= 3", "= 5", "recheck named-edit"), ("= 1", "= 2", "holds"), (".frozen", ".held", "holds")],
    );
    check(
        &repo,
        &callee,
        "limits.py",
        &[
            (".frozen", ".held", "recheck named-edit"),
            ("= 3", "= 5", "holds"),
            (".frozen", ".frozen  # why", "holds"),
        ],
    );

    let base = repo.git(&["rev-parse", "HEAD"]);
    repo.replace("limits.py", "= 3", "= 5");
    assert_eq!(repo.json(&["check"])["failed"], false);
    let report = findings(&repo, &["check", "--fail-on=recheck", "--base", &base]);
    assert_eq!(column(&report["claims_to_recheck"], "freshness text"), ["fresh At most three tries"]);
    assert_eq!(
        report["claims_to_recheck"][0]["doubts"][0]["diff"],
        "- MAX_ATTEMPTS = 3\n+ MAX_ATTEMPTS = 5\n"
    );
    repo.ctx(&["claim", "reconfirm", "--base", &base]);
    for commit in ["HEAD", &base] {
        repo.ctx(&["check", "--fail-on=recheck", "--at", commit]);
    }
}

#[test]
fn a_constant_of_a_class_is_watched_too() {
    let sources = [
        ("a.py", "class A:\n    LIMIT = 3\n    def f(self, n):\n        return n < self.LIMIT"),
        ("A.java", "class A {\n  static final int LIMIT = 3;\n  boolean f(int n) { return n < LIMIT; }\n}"),
        ("a.rb", "class A\n  LIMIT = 3\n  def f(n)\n    n < LIMIT\n  end\nend"),
        ("a.c", "#define LIMIT (0 + 3)\nint f(int n) { return n < LIMIT; }"),
    ];
    for (path, source) in sources {
        let repo = Repo::with(&format!("//- {path}\n{source}"));
        check(
            &repo,
            &repo.claim("It stops at LIMIT", &["--on=f"]),
            path,
            &[(" 3", " 4", "recheck named-edit")],
        );
    }
}

#[test]
fn a_new_guard_around_cited_lines_is_seen_though_they_are_the_same() {
    let repo = Repo::with("//- a.js\nfunction pay(order) {\n  log(1);\n  send(order, 3);\n}");
    let id = repo.claim("Always happens", &["--on=a.js:3-3"]);
    let guard = ("  send(order, 3);", "  if (order.ok) {\n    send(order, 3);\n  }", "recheck guard");
    check(
        &repo,
        &id,
        "a.js",
        &[guard, ("log(1)", "log(2)", "holds"), ("order, 3", "order, 4", "recheck edited")],
    );
}

#[test]
fn the_stored_text_is_enough_where_the_cited_commit_is_gone() {
    let repo = with_pay();
    let id = repo.claim("The bank gets it", &["--on=retry", QUOTE]);
    repo.git(&["commit", "--amend", "--message=Squashed"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "--prune=now"]);
    let cases = [
        ("\"retrying\"", "\"again\"", "likely"),
        ("def retry", "def try_again", "likely"),
        ("        bank.send", "        if fee:\n            bank.send", "recheck guard"),
    ];
    check(&repo, &id, "pay.py", &cases);
}

#[test]
fn packets_serve_what_is_likely_with_a_label_and_checks_keep_their_modes() {
    let repo = with_pay();
    repo.claim("The bank gets it", &["--on=retry", QUOTE]);
    repo.claim("It waits", &["--on=retry", "--quote=log(\"retrying\")"]);
    repo.page(
        "a.md",
        &[section("limit", "It stops at `MAX_ATTEMPTS`."), section("all", "Finance agreed.")].concat(),
    );
    ["limit", "all"].iter().for_each(|id| _ = repo.ctx(&["page", "cite", "a.md", id, "--on=retry"]));
    let codes = || {
        ["any", "recheck", "tier4", "none"].map(|mode| repo.run(&["check", "--fail-on", mode]).code.unwrap())
    };
    repo.replace("pay.py", "Try again.", "Try once more.");
    assert_eq!(codes(), [1, 0, 0, 0]);
    assert!(repo.ctx(&["check", "--fail-on=recheck"]).contains("likely still true: 4."));
    repo.replace("pay.py", "log(\"retrying\")", "pass");
    assert_eq!(codes(), [1, 1, 0, 0]);

    let packet = repo.json(&["context", "retry"]);
    assert_eq!(
        [written(&packet["code_knowledge"]), written(&packet["claims_to_recheck"])],
        [["The bank gets it"], ["It waits"]]
    );
    assert!(repo.ctx(&["context", "retry"]).contains("ai-suggestion, likely: its code was edited since)"));
    let verdicts = || repo.json(&["page", "read", "a.md"])["files"][0]["verdicts"].to_string();
    assert_eq!(verdicts(), r#"{"all":"recheck","limit":"likely"}"#);
    insta::assert_snapshot!(repo.run(&["check", "--fail-on=recheck"]).to_string());

    repo.ctx(&["page", "cite", "a.md", "limit", "--reconfirm"]);
    repo.replace("limits.py", "= 3", "= 5");
    assert_eq!(verdicts(), r#"{"all":"recheck","limit":"recheck"}"#);
    repo.ctx(&["page", "cite", "a.md", "limit", "--reconfirm"]);
    assert_eq!(verdicts(), r#"{"all":"recheck","limit":"holds"}"#);
}

#[test]
fn paths_that_match_nothing_any_more_are_reported() {
    let repo = with_pay();
    let [lost, partly] = [&["--paths=limits.*"][..], &["--paths=limits.py", "--paths=pay.py"]]
        .map(|paths| repo.claim("Keep it small", paths));
    let base = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["mv", "limits.py", "bounds.py"]);
    repo.commit();
    assert_eq!([verdict(&repo, &lost), verdict(&repo, &partly)], ["recheck unmatched-paths", "holds"]);
    for options in [&[][..], &["--base", &base]] {
        let report = repo.ctx(&[&["check"], options].concat());
        assert!(
            report.contains("no file matches `limits.*`")
                && report.contains("No file matches `limits.py` of claim"),
            "{report}"
        );
    }
}

#[test]
fn a_missing_blob_makes_a_claim_unknown_only_if_its_code_may_be_there() {
    let repo = with_pay();
    let filler = |name: &str| format!("{name} = '{}'\n", "x".repeat(9000));
    ["data.bin", "table.py"].iter().for_each(|path| repo.write(path, filler(path)));
    repo.commit();
    let id = repo.claim("Sent", &["--on=retry"]);
    repo.git(&["rm", "pay.py"]);
    repo.commit();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let state = |name: &str| {
        let clone = repo.cloned(name, &["--bare", "--filter=blob:limit=4k"]);
        clone.git(&["fetch", "origin", "refs/ctx/*:refs/ctx/*"]);
        clone.state(&id, "freshness verdict")
    };
    assert_eq!(state("one.git"), "gone recheck");
    repo.write("table.py", filler("other"));
    repo.commit();
    assert_eq!(state("other.git"), "unknown recheck");
}
