//! What `--base`, `--head` and `--worktree` bring in.

use serde_json::json;

use super::{HANDLER, TEST, WORKER, approved_invariant, assert_has, edges, replace};
use crate::support::{Repo, column, warning_codes};

/// On the branch `work`, with a later commit on `main` that is no part of it.
fn service_with_a_branch() -> Repo {
    let repo = Repo::service();
    approved_invariant(&repo, "Retries go to the back of the queue", WORKER);
    approved_invariant(&repo, "An owner may do anything", "app/auth.py#Role");
    repo.git(&["branch", "work"]);
    replace(&repo, "app/main.py", "True", "False");
    repo.commit();
    repo.git(&["switch", "work"]);
    replace(
        &repo,
        "app/payouts/worker.py",
        "QUEUE.append(payout)",
        "QUEUE.appendleft(payout)\n\n\ndef drain() -> None:\n    QUEUE.clear()",
    );
    replace(&repo, "app/bank.py", "def transfer(", "def wire(");
    repo.commit();
    repo
}

#[test]
fn a_branch_has_its_symbols_callers_routes_tests_and_stale_claims() {
    let repo = service_with_a_branch();
    let impact = repo.json(&["change-impact", "--base=main"]);
    assert_eq!(
        column(&impact["change"]["files"], "change path"),
        ["modified app/bank.py", "modified app/payouts/worker.py"]
    );
    assert_eq!(
        column(&impact["change"]["symbols"], "change name old_id"),
        ["renamed wire app/bank.py#Bank.transfer", "modified enqueue_retry null", "added drain null"]
    );
    assert_eq!(
        column(&impact["change"]["dangling"], "subject object"),
        ["app/payouts/worker.py#send_next app/bank.py#Bank.transfer"]
    );
    assert_eq!(impact["change"]["untested"], json!(["app/bank.py#Bank.wire", "app/payouts/worker.py#drain"]));
    assert_eq!(column(&impact["callers"], "id"), [HANDLER, "app/payouts/worker.py#send_next"]);
    assert_eq!(column(&impact["routes"], "handler"), [HANDLER]);
    assert_has(&column(&impact["tests"], "id"), &[TEST]);
    assert_eq!(column(&impact["claims_to_recheck"], "text"), ["Retries go to the back of the queue"]);
    insta::assert_snapshot!(repo.ctx(&["change-impact", "--base=main"]));
}

#[test]
fn a_packet_for_a_branch_needs_no_task_and_no_checkout_of_it() {
    let repo = service_with_a_branch();
    let expected = repo.json(&["context", "--base=main"]);
    repo.git(&["switch", "main"]);
    let packet = repo.json(&["context", "--base=main", "--head=work"]);
    assert_eq!(packet, expected);
    assert!(repo.ctx(&["context", "--base=main", "--head=work"]).starts_with("# Context for the change ("));
    assert_eq!(packet["change"], repo.json(&["change-impact", "--base=main", "--head=work"])["change"]);
    assert_eq!(packet["symbols"][0]["id"], WORKER);
    assert_has(
        &column(&packet["graph"]["nodes"], "kind trust_class"),
        &["change current-revision-fact", "claim stale-context", "route current-revision-fact"],
    );
    assert_has(
        &edges(&packet),
        &[
            &format!("change:app/payouts/worker.py changes {WORKER}"),
            &format!("{HANDLER} depends-on {WORKER}"),
        ],
    );
    assert_has(&column(&packet["tests"], "id"), &[TEST]);
}

#[test]
fn beside_a_task_the_change_takes_turns_with_its_matches() {
    let packet = service_with_a_branch().json(&["context", "rename a merchant", "--base=main"]);
    assert_eq!(
        column(&packet["evidence"], "symbol")[..2],
        ["app/merchants/routes.py#rename_merchant", WORKER]
    );
}

#[test]
fn uncommitted_edits_are_a_change_and_formatting_is_none() {
    let repo = Repo::service();
    assert_has(&warning_codes(&repo.json(&["context", "--worktree"])), &["unchanged"]);
    assert!(repo.json(&["context", "payouts", "--worktree"])["change"].is_null());
    replace(
        &repo,
        "app/payouts/routes.py",
        "enqueue_retry(payout)",
        "enqueue_retry(\n        payout,\n    )",
    );
    replace(&repo, "app/bank.py", "cents <= 0", "cents < 0");
    repo.write("app/fees.py", "def fee(): pass\n");
    for command in ["context", "change-impact"] {
        let change = &repo.json(&[command, "--worktree"])["change"];
        assert_eq!(
            column(&change["files"], "change path"),
            ["modified app/bank.py", "modified app/payouts/routes.py", "added app/fees.py"]
        );
        assert_eq!(
            column(&change["symbols"], "change id"),
            ["modified app/bank.py#Bank.transfer", "added app/fees.py#fee"]
        );
    }
}

#[test]
fn what_is_deleted_or_moved_is_listed_with_the_uses_that_are_left() {
    let repo = Repo::with(
        "
        //- pay.py
        def charge(card, cents):
            return card.debit(cents, reason='charge')
        def refund(card): pass
        class Base: pass
        //- tax.py
        def tax(cents): return cents / 5
        def rate(): return 5
        //- kept.py
        from pay import refund, Base
        from tax import tax
        def undo(card): refund(card)
        def total(): return tax(1)
        class Special(Base): pass
        //- mended.py
        from pay import charge
        def buy(card): charge(card, 1)
        ",
    );
    let claim = repo.json(&["claim", "add", "Refunds are whole", "--on=refund"])["claim"]["id"].clone();
    repo.git(&["mv", "tax.py", "vat.py"]);
    repo.git(&["rm", "pay.py"]);
    repo.write("cards.py", "import os, sys, json\nLIMIT = os.environ.get('LIMIT', json.dumps(sys.argv))\ndef charge(card, cents):\n    return card.debit(cents, reason='charge')\n");
    replace(&repo, "mended.py", "from pay", "from cards");
    repo.commit();
    let impact = repo.json(&["change-impact", "--base=HEAD~"]);
    assert_has(
        &column(&impact["change"]["files"], "change path old_path"),
        &["deleted pay.py null", "renamed vat.py tax.py"],
    );
    assert_has(
        &column(&impact["change"]["symbols"], "change id old_id"),
        &["renamed cards.py#charge pay.py#charge", "deleted pay.py#refund null"],
    );
    assert_eq!(
        column(&impact["change"]["dangling"], "subject predicate object"),
        [
            "kept.py imports pay.py#refund",
            "kept.py imports pay.py#Base",
            "kept.py imports tax.py#tax",
            "kept.py#undo calls pay.py#refund",
            "kept.py#total calls tax.py#tax",
            "kept.py#Special inherits pay.py#Base",
        ]
    );
    assert_eq!(impact["claims_to_recheck"][0]["id"], claim);
    assert_eq!(repo.json(&["context", "--base=HEAD~"])["claims_to_recheck"][0]["id"], claim);
}

#[test]
fn a_handler_that_is_written_in_place_changes_its_route() {
    let repo = Repo::with(
        "//- app.js\nconst app = express();\napp.get('/a', (req, res) => res.send(1));\napp.get('/b', (req, res) => res.send(2));",
    );
    replace(&repo, "app.js", "send(2)", "send(3)");
    assert_eq!(column(&repo.json(&["change-impact", "--worktree"])["routes"], "path"), ["/b"]);
}

#[test]
fn a_withheld_claim_stays_withheld_when_a_change_makes_it_stale() {
    let repo = Repo::service();
    repo.ctx(&["claim", "add", "Nobody has approved this", "--on", WORKER, "--kind=safety"]);
    replace(&repo, "app/payouts/worker.py", "QUEUE.append(", "QUEUE.appendleft(");
    for command in ["context", "change-impact"] {
        assert!(!repo.json(&[command, "--worktree"]).to_string().contains("Nobody has"));
    }
}

#[test]
fn a_large_change_stays_within_the_budget() {
    let repo = Repo::service();
    (0..150).for_each(|number| {
        repo.write(
            &format!("jobs/job_{number}.py"),
            format!("def first_{number}(): pass\ndef second_{number}(): pass\n"),
        )
    });
    let markdown = repo.ctx(&["context", "--worktree"]);
    assert!(
        markdown.len() <= 10_000 && markdown.contains("more files. `git ctx change-impact` lists them"),
        "{markdown}"
    );
    assert!(markdown.contains("the first 200 of 300 changed symbols"), "{markdown}");
}

#[test]
fn wrong_ways_to_name_a_change_are_refused() {
    let repo = Repo::service();
    repo.run(&["change-impact"]).fails(2, "no symbol or change was given");
    repo.run(&["change-impact", "health", "--base=HEAD"]).fails(2, "cannot be used with");
    repo.run(&["context", "--base=HEAD", "--head=HEAD", "--at=HEAD"]).fails(2, "--head and --at");
    repo.run(&["context", "--base=nowhere"]).fails(1, "unknown revision `nowhere`");
}

#[test]
fn a_name_that_something_else_supplies_is_not_gone_and_one_that_is_no_longer_exported_is() {
    let user = "def f(d: D): return d.get(1), d.flag(), d.rare()\n";
    let repo = Repo::with(&format!(
        "//- a.py\nfrom lib import Base\nclass D(Base):\n    def get(self, key): pass\n    def flag(self): pass\n    def rare(self): pass\ndef old(): pass\n{user}\
         //- b.py\nfrom a import old\nold()\n//- s.ts\nexport function foo() {{}}\nexport const other = 1;\n//- u.ts\nimport {{ foo }} from './s';"
    ));
    repo.write(
        "a.py",
        format!(
            "from lib import Base\nfrom os import getcwd as old\nclass D(Base):\n    flag = bool\n{user}"
        ),
    );
    replace(&repo, "s.ts", "export function", "function");
    let dangling =
        column(&repo.json(&["change-impact", "--worktree"])["change"]["dangling"], "subject object status");
    assert_eq!(dangling, ["a.py#f a.py#D.rare inferred", "u.ts s.ts#foo unresolved"]);
}

#[test]
fn what_a_fixture_runs_what_runs_implicitly_and_what_has_no_body_is_not_called_untested() {
    let repo = Repo::with("//- test_a.py\nfrom a import made\n@pytest.fixture\ndef value(): return made()");
    repo.write("a.py", "def made(): pass\ndef lonely(): pass\nclass A:\n    def __enter__(self): pass\n");
    repo.write("props.ts", "interface Props {\n  onDone: () => void\n}\n");
    assert_eq!(repo.json(&["change-impact", "--worktree"])["change"]["untested"], json!(["a.py#lonely"]));
}

#[test]
fn an_excerpt_of_long_code_is_of_its_changed_lines_or_of_the_route_that_is_named() {
    let route = |number| {
        format!(
            "app.get('/items/{number}/:id', (req, res) => {{\n  res.send({number});\n}});\napp.delete('/items/{number}/:id', (req, res) => {{}});\n"
        )
    };
    let steps: String = (0..400).map(|number| format!("    step({number})\n")).collect();
    let repo = Repo::with(&format!(
        "//- app.js\nconst app = express();\n{}//- long.py\ndef long():\n{steps}",
        (0..80).map(route).collect::<String>()
    ));
    let named = repo.json(&["context", "DELETE /items/70/3 returns 500"]);
    assert_eq!(named["evidence"][0]["text"], "app.delete('/items/70/:id', (req, res) => {});");
    assert_eq!(column(&named["routes"], "method path")[0], "DELETE /items/70/:id");
    replace(&repo, "app.js", "send(60)", "send('new')");
    replace(&repo, "long.py", "step(300)", "leap()");
    let texts = column(&repo.json(&["context", "--worktree"])["evidence"], "text");
    assert!(texts[0].contains("send('new')") && texts[1].contains("leap()"), "{texts:?}");
}
