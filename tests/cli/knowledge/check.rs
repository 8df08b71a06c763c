//! `check`, for a person and for CI.

use super::{RETRY, findings, written};
use crate::support::{Repo, column, warning_codes};

#[test]
fn there_is_nothing_to_find_without_knowledge() {
    assert_eq!(Repo::shop().json(&["check"])["total"], 0);
}

#[test]
fn a_claim_of_another_branch_is_pending_and_no_finding() {
    let repo = Repo::shop();
    repo.git(&["switch", "--create", "topic"]);
    repo.commit_files("//- shop/refunds.py\ndef refund(order):\n    return order.undo()");
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    repo.claim("On new code", &["--on=refund"]);
    repo.claim("On changed code", &["--on", RETRY]);
    repo.claim("On shared code", &["--on=total"]);
    repo.git(&["switch", "main"]);
    let report = repo.json(&["check"]);
    assert_eq!(
        (written(&report["pending_claims"]), &report["total"]),
        (vec!["On changed code".into(), "On new code".into()], &0.into())
    );
    repo.replace("shop/cart.py", "sum", "max");
    assert_eq!(written(&findings(&repo, &["check"])["stale_claims"]), ["On shared code"]);
}

#[test]
fn with_a_base_only_what_the_branch_did_is_reported() {
    let repo = Repo::shop();
    repo.claim("Stale before", &["--on=total"]);
    repo.claim("Stale on the branch", &["--on", RETRY]);
    repo.claim("Stale on main", &["--on=Gateway"]);
    repo.replace("shop/cart.py", "sum", "max");
    repo.git(&["switch", "--create", "topic"]);
    repo.commit_files("//- new.py\ndef one(): return 1\n\ndef two(): return 2");
    repo.claim("New", &["--on=one"]);
    repo.claim("New and stale", &["--on=two"]);
    repo.replace("new.py", "return 2", "return 3");
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    repo.git(&["switch", "main"]);
    repo.replace("shop/gateway.py", "bool(", "int(");
    repo.store("claims/00/00.yaml", "broken");

    let report = findings(&repo, &["check", "--base=main", "--at=topic"]);
    assert_eq!(written(&report["stale_claims"]), ["New and stale", "Stale on the branch"]);
    assert_eq!(
        (written(&report["new_claims"]), warning_codes(&report)),
        (vec!["New".into()], vec!["broken_record".into()])
    );
    assert_eq!(repo.json(&["check", "--base=main"])["total"], 0);
    repo.run(&["check", "--base=absent"]).fails(1, "unknown revision");
}

#[test]
fn fail_on_picks_the_exit_code() {
    let repo = Repo::shop();
    repo.claim("Note", &["--on=total"]);
    repo.claim("Invariant", &["--on", RETRY, "--kind=invariant"]);
    let codes =
        || ["any", "tier4", "none"].map(|level| repo.run(&["check", "--fail-on", level]).code.unwrap());
    assert_eq!(codes(), [0, 0, 0]);
    repo.replace("shop/cart.py", "sum", "max");
    assert_eq!(codes(), [1, 0, 0]);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    assert_eq!(codes(), [1, 1, 0]);
}

#[test]
fn annotations_point_at_the_code_and_keep_text_as_text() {
    let repo = Repo::with("//- a,b.py\ndef f():\n    return 1");
    let id = repo.claim("100%\n::stop-commands::x", &["--on=f"]);
    repo.replace("a,b.py", "def f():\n    return 1", "\ndef f():\n    return 2");
    let id = &id[..12];
    let rest = format!(
        " file=a%2Cb.py,line=3,endLine=3,title=Claim to recheck::100%25 ::stop-commands::x (note {id})%0AWhy: a line that it depends on changed%0A- return 1%0A+ return 2%0AIf it still holds: git ctx claim reconfirm {id}\n"
    );
    assert_eq!(repo.run(&["check", "--format=github"]).stdout, format!("::error{rest}"));
    assert_eq!(repo.ctx(&["check", "--format=github", "--fail-on=none"]), format!("::warning{rest}"));
    repo.run(&["log", "--format=github"]).fails(2, "only check");
}

#[test]
fn a_conflict_is_listed_until_its_file_is_written_again() {
    let repo = Repo::shop();
    repo.page("a/b", "Ours.\n");
    repo.store("conflicts/knowledge/a/b.md/0123", "Theirs.\n");
    repo.page("other", "Unrelated.\n");
    assert_eq!(column(&findings(&repo, &["check"])["conflicts"], "path"), ["knowledge/a/b.md"]);
    repo.page("a/b", "Ours.\n");
    assert_eq!(repo.json(&["check"])["total"], 0);
}

#[test]
fn a_claim_whose_branch_landed_in_another_form_is_a_finding() {
    let repo = Repo::shop();
    repo.git(&["switch", "--create", "topic"]);
    repo.replace("shop/payouts.py", "            self.send()", "            self.send(True)");
    repo.claim("Rebased", &["--on", RETRY]);
    repo.commit_files("//- new.py\ndef refund(order):\n    check(order)\n    return order.undo()");
    repo.claim("Fixed up", &["--on=refund"]);
    repo.replace("new.py", "undo", "cancel");
    repo.git(&["switch", "main"]);
    repo.replace("shop/payouts.py", "def retry(self)", "def retry(self, force)");
    assert_eq!(repo.json(&["check"])["total"], 0);
    repo.git(&["merge", "--squash", "topic"]);
    repo.commit();
    assert_eq!(written(&findings(&repo, &["check"])["stale_claims"]), ["Fixed up", "Rebased"]);
}

#[test]
fn uncommitted_edits_to_cited_code_are_a_warning() {
    let repo = Repo::shop();
    repo.claim("Words", &["--on=total"]);
    repo.write("shop/cart.py", "def total(): pass\n");
    assert_eq!(warning_codes(&repo.json(&["check"])), ["worktree_differs"]);
}
