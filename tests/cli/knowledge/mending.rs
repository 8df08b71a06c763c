//! Reconfirming stale claims.

use super::{REF, RETRY, findings, id_of, written};
use crate::support::{Repo, column, warning_codes};

const APPROVE: [&str; 4] = ["--approve", "-m", "Only refactored", "--reviewer=Reviewer"];

#[test]
fn one_command_mends_forty_claims_after_a_refactor() {
    let repo = Repo::init(&[]);
    let function =
        |n: usize| format!("def step_{n}(order):\n    log('step')\n    return order.part_{n}({n})\n\n\n");
    repo.write("steps.py", (0..40).map(function).collect::<String>());
    let base = repo.commit();
    let ids: Vec<String> = (0..40)
        .map(|n| repo.claim(&format!("Step {n}"), &["--kind=invariant", "--on", &format!("step_{n}")]))
        .collect();
    repo.ctx(
        &[
            &["review", "approve", "-m", "True", "--reviewer=Reviewer"],
            &ids.iter().map(String::as_str).collect::<Vec<_>>()[..],
        ]
        .concat(),
    );
    let refactor = |n: usize| {
        if n < 20 {
            function(n).replace("log(", "trace(")
        } else {
            function(n).replace("def step", "def stage")
        }
    };
    repo.write("steps.py", (0..40).map(refactor).collect::<String>());
    repo.commit();
    assert_eq!(findings(&repo, &["check", "--base", &base])["total"], 40);

    let before = repo.git(&["rev-parse", REF]);
    let mended = repo.json(&[&["claim", "reconfirm", "--base", &base], &APPROVE[..]].concat());
    let anchors: Vec<String> = mended["claims"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|claim| column(&claim["anchors"], "symbol"))
        .collect();
    assert_eq!(
        anchors,
        (0..40)
            .map(|n| format!("steps.py#{}_{n}", if n < 20 { "step" } else { "stage" }))
            .collect::<Vec<_>>()
    );
    assert_eq!(
        column(&mended["claims"], "text usable"),
        (0..40).map(|n| format!("Step {n} true")).collect::<Vec<_>>()
    );
    assert_eq!(repo.git(&["rev-parse", &format!("{REF}~1")]), before);
    assert_eq!(repo.json(&["check"])["total"], 0);

    // The branch that lacks the refactor keeps the old forms, and is not told of the new ones.
    let at_base = repo.json(&["symbols", "get", "step_3", "--at", &base]);
    assert_eq!(
        (column(&at_base["code_knowledge"], "id"), warning_codes(&at_base)),
        (vec![ids[3].clone()], vec![])
    );
    assert_eq!(repo.json(&["check", "--at", &base])["total"], 0);
}

#[test]
fn edited_lines_are_found_again() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on=shop/payouts.py:19-20"]);
    repo.replace(
        "shop/payouts.py",
        "        self.attempts += 1\n",
        "        audit()\n        self.attempts += 1\n        wait()\n",
    );
    let anchors = repo.json(&["claim", "reconfirm", &id])["claims"][0]["anchors"].take();
    assert_eq!(column(&anchors, "start_line end_line freshness"), ["20 22 fresh"]);
}

#[test]
fn a_claim_whose_code_is_gone_is_left_for_a_person() {
    let repo = Repo::shop();
    let (gone, _) =
        (repo.claim("Gone", &["--on=total", "--on=nightly"]), repo.claim("Changed", &["--on", RETRY]));
    repo.git(&["rm", "shop/cart.py"]);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    repo.refuses(&["claim", "reconfirm", &gone], "", 1, "--on ANCHOR");
    let answer = findings(&repo, &["claim", "reconfirm", "--stale"]);
    assert_eq!([written(&answer["claims"]), written(&answer["unplaced"])], [["Changed"], ["Gone"]]);
    let anchors = repo.json(&["claim", "reconfirm", &gone, "--on=Gateway"])["claims"][0]["anchors"].take();
    assert_eq!(column(&anchors, "symbol"), ["shop/admin.py#nightly", "shop/gateway.py#Gateway"]);
}

#[test]
fn a_neighbour_does_not_pass_for_a_renamed_symbol() {
    let repo =
        Repo::with("//- a.py\ndef one(x):\n    return send(x, 1)\n\ndef two(x):\n    return send(x, 1)");
    let id = repo.claim("Words", &["--on=one"]);
    repo.replace("a.py", "def one(x):\n    return send(x, 1)\n", "");
    assert!(repo.json(&["claim", "show", &id])["evidence"][0]["suggestion"].is_null());
}

#[test]
fn reconfirming_carries_no_approval_and_repeats_harmlessly() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY, "--kind=safety", "--origin=human"]);
    repo.decide("approve", &id);
    assert_eq!(warning_codes(&repo.json(&["claim", "reconfirm", &id])), ["unchanged"]);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    let successor = id_of(&repo.json(&["claim", "reconfirm", &id])["claims"][0]);
    assert_eq!(
        repo.state(&successor, "origin tier status usable supersedes"),
        format!("human 4 proposed false {id}")
    );
    assert_eq!(repo.served(RETRY), [vec![], vec!["Words"]]);
    assert_eq!(column(&repo.json(&["claim", "reconfirm", &id])["claims"], "id"), [successor.as_str()]);
    repo.ctx(&[&["claim", "reconfirm", &id], &APPROVE[..]].concat());
    assert_eq!(
        (repo.served(RETRY), repo.state(&id, "superseded_by")),
        ([vec!["Words".to_owned()], vec![]], successor)
    );
}

#[test]
fn a_claim_that_goes_stale_again_and_again_is_reported_once() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY]);
    for (old, new) in [("< MAX", "<= MAX"), ("<= MAX", "!= MAX"), ("!= MAX", "> MAX")] {
        repo.replace("shop/payouts.py", old, new);
        assert_eq!(repo.served(RETRY), [vec![], vec!["Words"]]);
        assert_eq!(findings(&repo, &["check"])["total"], 1);
        repo.ctx(&["claim", "reconfirm", &id]);
        assert_eq!(repo.served(RETRY), [vec!["Words"], vec![]]);
    }
}

#[test]
fn an_unreviewed_edit_moves_along_and_is_not_approved_on_the_way() {
    let repo = Repo::shop();
    let id = repo.claim("Old", &["--on", RETRY, "--kind=invariant"]);
    repo.decide("approve", &id);
    repo.edit(&id, &["--text=New"]);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    let mended = repo.json(&[&["claim", "reconfirm", "--stale"], &APPROVE[..]].concat())["claims"].take();
    assert_eq!(column(&mended, "text status freshness"), ["Old approved fresh", "New proposed fresh"]);
    assert_eq!(repo.json(&["check"])["total"], 0);
    repo.decide("approve", &id_of(&mended[1]));
    assert_eq!(repo.served(RETRY), [vec!["New"], vec![]]);
}
