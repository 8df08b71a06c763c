//! Claims that may repeat or contradict each other, and the earlier forms of one claim.

use super::{RETRY, written};
use crate::support::{Repo, column};

#[test]
fn a_new_claim_is_shown_those_that_it_may_repeat_or_contradict() {
    let repo = Repo::shop();
    repo.claim("A payout is tried three times at most", &["--on", RETRY]);
    repo.claim("Failed payouts are sent again each night", &[]);
    repo.claim("Finance owns this", &["--on", RETRY]);
    repo.decide("retire", &repo.claim("Payouts are tried twice", &["--on", RETRY]));
    let related = |arguments: &[&str]| {
        column(&repo.json(&[&["claim", "add"], arguments].concat())["related"], "may text")
    };
    assert_eq!(
        related(&["It is tried five times", "--on", RETRY]),
        ["contradict A payout is tried three times at most"]
    );
    assert_eq!(
        related(&["Each night, failed payouts are sent again"]),
        ["repeat Failed payouts are sent again each night"]
    );
    assert_eq!(related(&["Totals include tax", "--on=total"]), [""; 0]);

    repo.claim("Totals never include tax", &["--on=total", "--kind=invariant"]);
    assert_eq!(
        column(&repo.json(&["review"])["queue"][0]["related"], "may text"),
        ["contradict Totals include tax"]
    );
    assert!(repo.ctx(&["review"]).contains("It may contradict:"));
    // An agent does not get the words of one that is withheld.
    assert_eq!(related(&["Tax is included", "--on=total"]), ["repeat Totals include tax", "contradict "]);
}

#[test]
fn markdown_lists_only_the_current_form_of_a_claim() {
    let repo = Repo::shop();
    let first = repo.claim("First", &["--on", RETRY]);
    repo.edit(&repo.edit(&first, &["--text=Second"]), &["--text=Third"]);
    for _ in 0..2 {
        let list = repo.ctx(&["claim", "list"]);
        assert!(list.starts_with("# 1 claim ") && list.contains("adds 2 superseded claims"), "{list}");
        assert_eq!(written(&repo.json(&["claim", "list"])["claims"]), ["First", "Second", "Third"]);
        assert_eq!(written(&repo.json(&["claim", "list", "--filter=usable"])["claims"]), ["Third"]);
        repo.replace(
            "shop/payouts.py",
            "    def retry(self) -> None:\n",
            "    def retry(self) -> None:\n        # Again.\n",
        );
    }
}

#[test]
fn a_script_that_only_moves_a_claim_does_not_become_its_author() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY, "--origin=human"]);
    let moved = repo.edit(&id, &["--on=Payout.send"]);
    assert_eq!(
        [&moved, &repo.edit(&moved, &["--text=Other words"])].map(|id| repo.state(id, "origin")),
        ["human", "agent"]
    );
}

#[test]
fn a_list_by_path_has_the_claims_that_were_there_and_those_that_came() {
    let repo = Repo::shop();
    repo.claim("Moved", &["--on=total"]);
    repo.claim("On the folder", &["--paths=shop"]);
    repo.claim("On a glob", &["--paths=shop/*.py"]);
    repo.claim("Elsewhere", &["--on=docs/payouts.md"]);
    repo.git(&["mv", "shop/cart.py", "basket.py"]);
    repo.commit();
    let listed = |path: &str| written(&repo.json(&["claim", "list", path])["claims"]);
    assert_eq!(["basket.py", "bas*"].map(listed), [["Moved"]; 2]);
    assert_eq!(["shop", "shop/cart.py"].map(listed), [["Moved", "On a glob", "On the folder"]; 2]);
}
