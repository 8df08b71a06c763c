//! `code_owners`: whose decisions count for which files.

use super::super::{RETRY, section};
use super::{INVARIANT, Key, decision};
use crate::support::{Repo, warning_codes};

const POLICY: &str =
    "review:\n  agent_claims: review\n  signers: .ctx/allowed_signers\n  code_owners: true\n";

/// Ann owns the shop through her team, and Bob the web folder.
fn owned() -> (Repo, [Key; 2]) {
    let repo = Repo::shop();
    let keys = ["ann", "bob"].map(|name| repo.key(name));
    repo.write(".github/CODEOWNERS", "/shop/ @Acme/Payments\n/web/ bob@example.com\n");
    repo.adopt(POLICY, &[("ann@example.com,@acme/payments", &keys[0]), ("bob@example.com", &keys[1])]);
    (repo, keys)
}

#[test]
fn only_an_owner_decides_on_anchors_globs_and_pages() {
    let (repo, [ann, bob]) = owned();
    repo.page("retries.md", &section("limits", "Three times."));
    repo.ctx(&["page", "cite", "retries.md", "limits", "--on", RETRY]);
    let claims = [&INVARIANT[..], &["--paths=*.py"], &["--paths=shop/new/**"]]
        .map(|place| repo.claim("Invariant", place));
    repo.signs_with(&bob);
    for id in claims.iter().map(String::as_str).chain(["retries.md"]) {
        repo.refuses(&decision("approve", id), "", 1, "not one of the code owners: @Acme/Payments");
    }
    repo.unchecked(&[&decision("approve", &claims[0])[..], &["--sign"]].concat());
    assert_eq!((&repo.reviews(&claims[0])[0]["verified"], repo.usable().len()), (&true.into(), 0));

    repo.signs_with(&ann);
    repo.decide("approve", &claims[0]);
    repo.signs_with(&bob);
    repo.unchecked(&[&decision("retire", &claims[0])[..], &["--sign"]].concat());
    repo.refuses(
        &["redact", &claims[0], "-m", "Away", "--reviewer=Bob"],
        "",
        1,
        "not one of the code owners",
    );
    assert_eq!(repo.usable(), ["Invariant"]);

    for place in [&["--on=payouts.toml"][..], &[]] {
        let unowned = repo.claim("About nobody's files", place);
        repo.decide("approve", &unowned);
        assert_eq!(repo.state(&unowned, "status"), "approved");
    }
}

#[test]
fn a_claim_on_two_teams_files_needs_both_and_either_can_reject_it() {
    let (repo, [ann, bob]) = owned();
    let id = repo.claim("Both agree", &["--on", RETRY, "--on=web/src/payouts.ts"]);
    let decide = |key, verb| {
        repo.signs_with(key);
        repo.json(&decision(verb, &id))
    };
    let first = decide(&bob, "approve");
    assert_eq!(warning_codes(&first), ["review_required"]);
    assert_eq!(first["claims"][0]["missing_owners"], serde_json::json!([["@Acme/Payments"]]));
    assert!(repo.usable().is_empty());
    let statuses = [(&ann, "approve"), (&bob, "reject"), (&bob, "approve"), (&ann, "approve")]
        .map(|(key, verb)| decide(key, verb)["claims"][0]["status"].take());
    assert_eq!(statuses, ["approved", "rejected", "proposed", "approved"]);
}

#[test]
fn without_signers_it_goes_by_the_stated_name() {
    let repo = Repo::shop();
    repo.write("CODEOWNERS", "* ann@example.com\n");
    repo.adopt("review:\n  code_owners: true\n", &[]);
    let id = repo.claim("Invariant", &INVARIANT);
    repo.refuses(&decision("approve", &id), "", 1, "their name as it is written in CODEOWNERS");
    repo.ctx(&["review", "approve", &id, "-m", "Checked", "--reviewer=Ann <ann@example.com>"]);
    assert_eq!(repo.usable(), ["Invariant"]);
}

#[test]
fn a_successor_on_other_files_needs_the_owners_of_the_approved_claim_too() {
    let (repo, [ann, bob]) = owned();
    let id = repo.claim("Invariant", &INVARIANT);
    let approve = |key, id: &str| {
        repo.signs_with(key);
        repo.decide("approve", id);
    };
    approve(&ann, &id);
    let moved = repo.edit(&id, &["--text=Moved", "--on=web/src/payouts.ts"]);
    approve(&bob, &moved);
    assert_eq!(repo.usable(), ["Invariant"]);
    approve(&ann, &moved);
    let reworded = repo.edit(&moved, &["--text=Reworded"]);
    approve(&bob, &reworded);
    assert_eq!(
        [&id, &moved, &reworded].map(|id| repo.state(id, "status")),
        ["superseded", "superseded", "approved"]
    );
}
