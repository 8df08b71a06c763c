//! The review queue.

use super::{RETRY, id_of};
use crate::support::{Repo, column};

/// A stale claim, one whose symbol was renamed, one whose code is gone, and two that await approval.
fn backlog() -> (Repo, String) {
    let repo = Repo::shop();
    repo.decide("defer", &repo.claim("Deferred", &["--on=require_admin", "--kind=safety"]));
    repo.claim("Unreviewed", &["--on=Gateway", "--kind=architecture"]);
    repo.claim("Renamed", &["--on=nightly"]);
    repo.claim("Gone", &["--on=total"]);
    repo.claim("Changed", &["--on", RETRY, "--kind=invariant"]);
    repo.claim("Needs nothing", &["--on=Payout.send"]);
    let base = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["rm", "shop/cart.py"]);
    repo.replace("shop/admin.py", "def nightly", "def every_night");
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    (repo, base)
}

fn waiting(repo: &Repo, options: &[&str]) -> Vec<String> {
    let queue = repo.json(&[&["review"], options].concat())["queue"].take();
    queue.as_array().unwrap().iter().map(|item| item["claim"]["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_queue_is_ordered_and_can_be_narrowed() {
    let (repo, base) = backlog();
    assert_eq!(waiting(&repo, &[]), ["Gone", "Changed", "Unreviewed", "Deferred"]);
    assert_eq!(repo.json(&["review"])["likely"], 1);
    assert_eq!(waiting(&repo, &["--all"]), ["Gone", "Changed", "Unreviewed", "Deferred", "Renamed"]);
    assert_eq!(waiting(&repo, &["--base", &base]), ["Gone", "Changed", "Deferred"]);
    assert_eq!(waiting(&repo, &["shop/gateway.py"]), ["Unreviewed"]);
    assert_eq!(waiting(&repo, &["--origin=human"]), [""; 0]);
}

#[test]
fn one_pass_empties_it() {
    let (repo, _) = backlog();
    let answers = "?\nc\no Gateway.transfer\nc\na\nStill true\nm Which bank?\napprove\n\nr Not so\n";
    let outcome = repo.run_with_stdin(&["review", "--reviewer=Reviewer"], answers);
    insta::assert_snapshot!(outcome.to_string());
    assert_eq!(waiting(&repo, &[]), [""; 0]);
    let usable = super::written(&repo.json(&["claim", "list", "--filter=usable"])["claims"]);
    assert_eq!(usable, ["Changed", "Gone", "Needs nothing", "Renamed", "Unreviewed"]);
}

#[test]
fn what_was_decided_before_quitting_stays() {
    for ending in ["q\n", "", "x\n"] {
        let (repo, _) = backlog();
        let printed =
            repo.run_with_stdin(&["review", "--reviewer=Reviewer"], format!("x Removed\n{ending}")).success();
        assert!(printed.ends_with("Decided 1 of 4 claims.\n"), "{printed}");
        assert_eq!(waiting(&repo, &[]), ["Changed", "Unreviewed", "Deferred"]);
    }
}

#[test]
fn without_a_terminal_or_a_reviewer_it_only_lists() {
    let (repo, _) = backlog();
    assert!(repo.run_with_stdin(&["review"], "a Yes\n".repeat(5)).success().contains("steps through these"));
    assert_eq!(waiting(&repo, &[]).len(), 4);
}

#[test]
fn a_reconfirmed_claim_waits_as_its_successor() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY]);
    repo.decide("approve", &id);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    let successor = id_of(&repo.json(&["claim", "reconfirm", &id])["claims"][0]);
    assert_eq!(id_of(&repo.json(&["review"])["queue"][0]["claim"]), successor);
    assert!(repo.ctx(&["review"]).contains("-        if self.failed and self.attempts < MAX"));
}

#[test]
fn events_name_their_reviewer_and_what_they_have_seen() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY]);
    repo.ctx(&["review", "comment", &id, "-m", "Is it so?"]);
    repo.decide("approve", &id);
    let reviews = repo.json(&["claim", "show", &id[..6]])["reviews"].take();
    let expected = ["comment an agent of Test <test@example.com> Is it so?", "approve Reviewer Because"];
    assert_eq!(column(&reviews, "decision reviewer rationale"), expected);
    assert_eq!(reviews[1]["seen"][0], reviews[0]["id"]);
}

#[test]
fn among_alarms_those_whose_own_code_was_edited_come_first() {
    let repo = Repo::with("//- a.py\ndef a():\n    return 1\n//- z.py\ndef z():\n    return 2\n");
    repo.claim("a is used only here", &["--on=a", "--only-used-from=a.py"]);
    repo.claim("z prints nothing", &["--on=z", "--never-match=print"]);
    repo.commit_files("//- z.py\nfrom a import a\ndef z():\n    print(a())\n");
    let queue = repo.json(&["review"]);
    let claims = serde_json::Value::from_iter(
        queue["queue"].as_array().unwrap().iter().map(|item| item["claim"].clone()),
    );
    assert_eq!(column(&claims, "verdict freshness"), ["violated changed", "violated fresh"]);
}
