//! What was rejected does not come back by a trivial change.

use super::super::RETRY;
use crate::support::{Repo, warning_codes};

const WORDS: &str = "Payouts aren't retried after 3 days";

#[test]
fn the_same_words_wait_and_show_the_rejection() {
    let repo = Repo::shop();
    let rejected = repo.claim(WORDS, &["--on", RETRY]);
    repo.ctx(&["review", "reject", &rejected, "-m", "They are", "--reviewer=Ann"]);
    repo.ctx(&["claim", "retire", &rejected, "-m", "This lifts no rejection"]);
    let again: [(&str, &[&str]); 5] = [
        (WORDS, &["--on", RETRY, "--kind=behaviour"]),
        (WORDS, &["--on=shop/payouts.py:22-25"]),
        (WORDS, &["--paths=shop", "--origin=human"]),
        ("PAYOUTS aren’t retried after 3 days", &["--on", RETRY]),
        ("`Payouts`  aren't retried,\nafter 3 days.", &["--on", RETRY]),
    ];
    let ids = again.map(|(text, options)| {
        let answer = repo.json(&[&["claim", "add", text], options].concat());
        let earlier = &answer["claim"]["earlier_rejection"];
        assert_eq!(
            [&earlier["claim"], &earlier["reviewer"], &earlier["rationale"]],
            [&rejected, "Ann", "They are"]
        );
        assert_eq!(warning_codes(&answer), ["review_required"]);
        super::super::id_of(&answer["claim"])
    });
    repo.claim("Payouts aren't retried after 30 days", &["--on", RETRY]);
    assert_eq!(repo.usable(), ["Payouts aren't retried after 30 days"]);
    assert!(repo.ctx(&["review"]).matches("was rejected by `Ann`").count() >= 5);

    repo.decide("approve", &ids[0]);
    assert_eq!(repo.usable().len(), 2);
    repo.decide("approve", &rejected);
    assert_eq!(repo.state(&ids[3], "usable"), "true");
}

#[test]
fn a_retirement_or_a_rejected_edit_holds_no_words_back() {
    let repo = Repo::shop();
    let retired = repo.claim("Retried nightly", &["--on=Payout.send"]);
    repo.decide("retire", &retired);
    let id = repo.claim("Retried nightly", &["--on", RETRY]);
    repo.decide("reject", &repo.edit(&id, &["--text=Retried nightly!"]));
    assert_eq!(repo.usable(), ["Retried nightly"]);
}
