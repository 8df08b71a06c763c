//! Which claims reach an agent.

use super::{REF, RETRY, claim_path, written};
use crate::support::{Repo, column, warning_codes};

const TEXT: &str = "Zebras graze here";

#[test]
fn the_whole_table() {
    let table: [(&str, &[&str], bool); 14] = [
        ("note", &[], true),
        ("note", &["comment"], true),
        ("note", &["defer"], true),
        ("note", &["reject"], false),
        ("note", &["retire"], false),
        ("note", &["reject", "approve"], true),
        ("invariant", &[], false),
        ("invariant", &["comment"], false),
        ("invariant", &["defer"], false),
        ("invariant", &["approve"], true),
        ("invariant", &["approve", "comment"], true),
        ("invariant", &["approve", "defer"], false),
        ("invariant", &["approve", "reject"], false),
        ("invariant", &["approve", "retire"], false),
    ];
    let repo = Repo::shop();
    for (row, (kind, decisions, _)) in table.iter().enumerate() {
        let id = repo.claim(&format!("{TEXT} {row}."), &["--on", RETRY, "--kind", kind]);
        decisions.iter().for_each(|decision| repo.decide(decision, &id));
    }
    for answer in repo.agent_answers(&[]) {
        for (row, (kind, decisions, passes)) in table.iter().enumerate() {
            assert_eq!(
                answer.contains(&format!("{TEXT} {row}.")),
                *passes,
                "{kind} after {decisions:?}:\n{answer}"
            );
        }
    }
}

#[test]
fn a_warning_gives_only_the_ids_and_the_count_of_what_awaits_review() {
    let repo = Repo::shop();
    let id = repo.claim(TEXT, &["--on", RETRY, "--kind=safety"]);
    repo.decide("reject", &repo.claim("Rejected", &["--on", RETRY, "--kind=safety"]));
    let answer = repo.json(&["symbols", "get", RETRY]);
    let expected = format!("review_required Withheld until a person approves: 1 claim ({}).", &id[..12]);
    assert_eq!(column(&answer["warnings"], "code message"), [expected]);
    assert!(warning_codes(&repo.json(&["context", "retry payouts"])).contains(&"review_required".to_owned()));
    assert_eq!(warning_codes(&repo.json(&["symbols", "get", "total"])), [""; 0]);
}

#[test]
fn a_withheld_claim_changes_nothing_but_a_warning() {
    let repo = Repo::shop();
    repo.claim("Zebras are counted in the cart", &["--on", "total"]);
    let packets = || {
        ["300", "700", "2500"].map(|budget| {
            let mut packet = repo.json(&["context", "zebras graze retry", "--budget", budget]);
            packet["pins"].take();
            packet["warnings"].as_array_mut().unwrap().retain(|warning| warning["code"] != "review_required");
            packet
        })
    };
    let before = packets();
    for symbol in ["Gateway", RETRY, "total"] {
        repo.claim(TEXT, &["--on", symbol, "--kind=workflow"]);
        repo.decide("reject", &repo.claim(TEXT, &["--on", symbol]));
    }
    assert_eq!(packets(), before);
}

#[test]
fn an_older_knowledge_commit_gives_the_older_answer() {
    let repo = Repo::shop();
    let id = repo.claim(TEXT, &["--on", RETRY]);
    let (old, old_answers) = (repo.git(&["rev-parse", REF]), repo.agent_answers(&[]));
    repo.decide("reject", &id);
    assert!(repo.agent_answers(&[]).iter().all(|answer| !answer.contains(TEXT)));
    assert_eq!(repo.agent_answers(&["--knowledge", &old]), old_answers);
    repo.run(&["context", "retry", "--knowledge=HEAD"]).fails(1, "is not a knowledge base");
    repo.run(&["ls", "--knowledge=nowhere"]).fails(1, "unknown revision `nowhere`");
    repo.refuses(&["claim", "add", "More", "--knowledge", &old], "", 2, "newest knowledge");
}

#[test]
fn an_edit_there_and_back_leaves_one_usable_claim_each_time() {
    let repo = Repo::shop();
    let first = repo.claim("Form A", &["--on", RETRY]);
    let second = repo.edit(&first, &["--text=Form B"]);
    assert_eq!(repo.served(RETRY)[0], ["Form B"]);
    assert!(
        repo.agent_answers(&[])
            .iter()
            .all(|answer| !answer.contains("Form A") && !answer.contains(&first[..12]))
    );
    let third = repo.edit(&second, &["--text=Form A"]);
    assert_eq!(repo.served(RETRY)[0], ["Form A"]);
    assert_eq!(
        [&first, &second, &third].map(|id| repo.state(id, "status")),
        ["superseded", "superseded", "proposed"]
    );

    repo.edit(&first, &["--text=Form C"]);
    assert_eq!(repo.served(RETRY)[0], ["Form C"]);
}

#[test]
fn an_approved_claim_stays_until_its_successor_is_approved() {
    for kind in ["note", "invariant"] {
        let repo = Repo::shop();
        let first = repo.claim("Form A", &["--on", RETRY, "--kind", kind]);
        repo.decide("approve", &first);
        let second = repo.edit(&first, &["--text=Form B", "--kind=note"]);
        let third = repo.edit(&second, &["--text=Form C"]);
        assert_eq!(
            (repo.served(RETRY)[0].clone(), repo.state(&third, "tier")),
            (vec!["Form A".to_owned()], "4".into())
        );
        repo.decide("approve", &third);
        assert_eq!(repo.served(RETRY)[0], ["Form C"]);
    }
}

#[test]
fn rejecting_an_edit_restores_the_claim_and_retiring_it_does_not() {
    let repo = Repo::shop();
    let second = repo.edit(&repo.claim("Form A", &["--on", RETRY]), &["--text=Form B"]);
    repo.decide("reject", &second);
    assert_eq!(repo.served(RETRY)[0], ["Form A"]);
    repo.decide("retire", &second);
    assert_eq!(repo.served(RETRY)[0], [""; 0]);
}

#[test]
fn trust_follows_origin_approval_and_freshness() {
    let repo = Repo::shop();
    repo.claim("By a person", &["--on", RETRY, "--origin=human"]);
    repo.claim("By an agent", &["--on", RETRY]);
    repo.decide("approve", &repo.claim("Vouched for", &["--on", RETRY]));
    let classes = |key: &str| {
        let mut rows = column(&repo.json(&["symbols", "get", RETRY])[key], "text trust_class");
        rows.sort();
        rows
    };
    let expected = [
        "By a person memory",
        "By an agent ai-suggestion",
        "Send a failed payout again. current-revision-fact",
        "Vouched for memory",
    ];
    assert_eq!(classes("code_knowledge"), expected);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    assert_eq!(
        classes("claims_to_recheck"),
        ["By a person", "By an agent", "Vouched for"].map(|text| format!("{text} stale-context"))
    );
}

#[test]
fn a_claim_edited_with_plain_git_inherits_no_approval() {
    let repo = Repo::shop();
    let id = repo.claim("The true words", &["--on", RETRY, "--kind=safety"]);
    repo.decide("approve", &id);
    repo.claim("Another", &["--on", RETRY]);
    let whole = repo.stored(&claim_path(&id));
    repo.store(&claim_path(&id), &whole.replace("The true words", TEXT));

    assert!(
        repo.agent_answers(&[])
            .iter()
            .all(|answer| !answer.contains(TEXT) && answer.contains("broken_record"))
    );
    assert_eq!(repo.served(RETRY)[0], ["Another"]);
    let broken = super::findings(&repo, &["check"])["broken"].take();
    assert_eq!(
        column(&broken, "path reason"),
        [format!("{} its contents do not match its id", claim_path(&id))]
    );

    // A whole claim in the place of the approved one is no better.
    let other = repo.claim(TEXT, &["--on", RETRY, "--kind=safety"]);
    repo.store(&claim_path(&id), &repo.stored(&claim_path(&other)));
    assert_eq!(repo.served(RETRY)[0], ["Another"]);
    repo.claim("The true words", &["--on", RETRY, "--kind=safety"]);
    assert_eq!(repo.served(RETRY)[0], ["Another", "The true words"]);
}

#[test]
fn a_claim_with_an_unreadable_review_is_withheld() {
    let repo = Repo::shop();
    let id = repo.claim(TEXT, &["--on", RETRY]);
    repo.decide("reject", &id);
    let path = repo.git(&["ls-tree", "-r", "--name-only", REF, "reviews"]);
    let whole = repo.stored(&path);
    for damaged in [&whole[..whole.len() / 2], &whole.replace("reject", "approve")] {
        repo.store(&path, damaged);
        assert_eq!(written(&repo.json(&["claim", "list", "--filter=usable"])["claims"]), [""; 0]);
    }
}

#[test]
fn of_decisions_that_have_not_seen_each_other_the_strictest_wins() {
    let repo = Repo::shop();
    let id = repo.claim(TEXT, &["--on", RETRY, "--kind=safety"]);
    let start = repo.git(&["rev-parse", REF]);
    repo.decide("reject", &id);
    let path = repo.git(&["ls-tree", "-r", "--name-only", REF, "reviews"]);
    let rejection = repo.stored(&path);
    repo.git(&["update-ref", REF, &start]);
    repo.decide("approve", &id);
    repo.store(&path, &rejection);
    assert_eq!(repo.state(&id, "status usable"), "rejected false");
    repo.decide("approve", &id);
    assert_eq!(repo.state(&id, "status usable"), "approved true");
}

#[test]
fn a_bundle_is_never_read_as_source() {
    let repo = Repo::shop();
    repo.claim(TEXT, &["--on", RETRY, "--kind=safety"]);
    repo.ctx(&["export", "backup"]);
    let is_hidden = |options: &[&str]| {
        let reads: [&[&str]; 4] = [
            &["context", "zebras"],
            &["grep", "Zebras"],
            &["ls", "--recursive"],
            &["files", "search", "yaml"],
        ];
        reads.iter().map(|read| repo.ctx(&[read, options].concat())).all(|answer| !answer.contains("backup/"))
    };
    assert!(is_hidden(&["--worktree"]));
    repo.commit();
    assert!(is_hidden(&[]));
    repo.run(&["read", "backup/manifest.yaml"]).fails_with_answer("is not in this commit");
    repo.git(&["branch", "ctx/knowledge", REF]);
    repo.run(&["grep", "Zebras", "--at=ctx/knowledge"]).fails(1, "read as code");
    assert_eq!(repo.json(&["grep", "Zebras", "--source=knowledge"])["total"], 0);
    repo.run(&["read", "../manifest.yaml", "--source=knowledge"]).fails_with_answer("not a plain path");
}

#[test]
fn rejected_words_come_back_through_no_other_form() {
    for rejected in 0..2 {
        let repo = Repo::shop();
        let first = repo.claim(TEXT, &["--on", RETRY]);
        repo.replace("shop/payouts.py", "< MAX", "<= MAX");
        let forms = [super::id_of(&repo.json(&["claim", "reconfirm", &first])["claims"][0]), first];
        repo.decide("reject", &forms[rejected]);
        repo.edit(&forms[0], &["--kind=doc"]);
        assert!(repo.agent_answers(&[]).iter().all(|answer| !answer.contains(TEXT)));
    }
}
