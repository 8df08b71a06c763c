//! `knowledge search` and `knowledge overview`.

use super::{RETRY, section};
use crate::support::{Repo, column};

fn known_shop() -> Repo {
    let repo = Repo::shop();
    repo.commit_files("//- CODEOWNERS\n/shop/payouts.py @acme/payments\n");
    repo.claim("Tried three times", &["--on", RETRY, "--quote=self.attempts < MAX_ATTEMPTS"]);
    repo.claim("Only admins pass", &["--on=require_admin", "--kind=safety"]);
    repo.decide("reject", &repo.claim("Carts are free", &["--paths=shop/cart.py"]));
    repo.edit(&repo.claim("Sent weekly", &["--on=nightly"]), &["--text=Sent each night"]);
    repo.page("bank.md", &format!("# The bank\n\n{}", section("wire", "Money goes by wire.")));
    repo.ctx(&["page", "cite", "bank.md", "wire", "--on=Payout.__init__"]);
    repo.replace("shop/payouts.py", "attempts < MAX", "attempts <= MAX");
    repo
}

#[test]
fn claims_and_pages_are_found_by_each_filter() {
    let repo = known_shop();
    let found = |options: &[&str]| {
        column(&repo.json(&[&["knowledge", "search"], options].concat())["entries"], "text")
    };
    assert_eq!(
        found(&[]),
        ["Only admins pass", "Sent each night", "Tried three times", "Carts are free", "The bank"]
    );
    assert_eq!(found(&["WIRE", "money"]), ["The bank"]);
    assert_eq!(found(&["payout.retry"]), ["Tried three times"]);
    assert_eq!(found(&["--kind=safety"]), ["Only admins pass"]);
    assert_eq!(found(&["--kind=page"]), ["The bank"]);
    assert_eq!(found(&["--status=usable"]), ["Sent each night", "The bank"]);
    assert_eq!(found(&["--status=withheld"]), ["Only admins pass", "Carts are free"]);
    assert_eq!(found(&["--status=rejected"]), ["Carts are free"]);
    assert_eq!(found(&["--status=superseded"]), ["Sent weekly"]);
    assert_eq!(found(&["--status=doubtful"]), ["Tried three times"]);
    assert_eq!(found(&["--verdict=recheck"]), ["Tried three times"]);
    assert_eq!(found(&["--owner=@ACME/payments"]), ["Tried three times", "The bank"]);
    assert_eq!(found(&["--path=shop/ca*"]), ["Carts are free"]);
    assert_eq!(found(&["--limit=1", "--offset=1"]), ["Sent each night"]);
    let id = repo.claim("Found by its id", &[]);
    assert_eq!(found(&[&id[..6]]), ["Found by its id"]);
    assert!(
        repo.ctx(&["knowledge", "search", "three"])
            .contains("recheck; on `shop/payouts.py#Payout.retry`; owned by `@acme/payments`")
    );
}

#[test]
fn the_overview_sets_changes_beside_knowledge() {
    let repo = known_shop();
    for number in 0..3 {
        repo.commit_files(&format!(
            "//- ledger/book.py\nPAGES = {number}\n//- tests/test_book.py\nX = {number}\n"
        ));
    }
    repo.commit_files("//- mail/send.py\nPORT = 25\n");
    let overview = || repo.json(&["knowledge", "overview"]);
    assert_eq!(column(&overview()["without_knowledge"], "path commits"), ["ledger 3", "mail 1"]);
    assert_eq!(column(&overview()["doubtful"], "path claims pages in_doubt"), ["shop 3 1 1"]);
    assert_eq!(
        overview()["counts"],
        serde_json::json!({"claims": 3, "pages": 1, "usable": 2, "in_doubt": 1, "waiting": 2})
    );

    repo.claim("All is Python", &["--paths=*.py"]);
    repo.claim("Books are kept", &["--paths=ledger"]);
    assert_eq!(column(&overview()["without_knowledge"], "path"), ["mail"]);
    assert!(repo.ctx(&["knowledge", "overview"]).contains("no knowledge\n\n- `mail`: 1 commit\n"));
}

#[test]
fn a_repository_without_commits_has_an_empty_overview() {
    assert_eq!(Repo::init(&[]).json(&["knowledge", "overview"])["commits"], 0);
}
