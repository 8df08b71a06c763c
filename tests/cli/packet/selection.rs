//! The graph of a packet, its bounds, and the file that it is kept in.

use serde_json::{Value, json};

use super::{HANDLER, TASK, WORKER, approved_invariant, assert_has, replace};
use crate::support::{Repo, column};

#[test]
fn every_node_is_explained_and_every_edge_joins_two_of_them() {
    let repo = Repo::service();
    approved_invariant(&repo, "Never twice", WORKER);
    replace(&repo, "app/payouts/worker.py", "QUEUE.append(", "QUEUE.appendleft(");
    let commit = repo.git(&["rev-parse", "HEAD"]);
    for most in [1, 2, 3, 5, 8, 13, 24, 60] {
        let packet = repo.json(&[
            "context",
            TASK,
            "--worktree",
            "--requirements=retry-criteria.yaml",
            &format!("--max-nodes={most}"),
        ]);
        let ids = column(&packet["graph"]["nodes"], "id");
        assert!(ids.len() <= most && ids[0] == HANDLER, "{most}: {ids:?}");
        assert_eq!(
            (column(&packet["selected"], "id"), &packet["query"]["max_nodes"]),
            (ids.clone(), &json!(most))
        );
        for (node, selected) in
            packet["graph"]["nodes"].as_array().unwrap().iter().zip(packet["selected"].as_array().unwrap())
        {
            assert!(
                node["provenance"][0]["origin"].is_string()
                    && node["confidence"].is_string()
                    && node["limitations"].is_array(),
                "{node}"
            );
            assert!(node["source_revision"] == *commit && selected["reasons"][0].is_string(), "{selected}");
        }
        let ends = ["from", "to"].into_iter().flat_map(|end| column(&packet["graph"]["edges"], end));
        ends.for_each(|end| assert!(ids.contains(&end), "{most}: {end}"));
        column(&packet["rejected"], "id").iter().for_each(|id| assert!(!ids.contains(id), "{most}: {id}"));
        column(&packet["tests"], "id").iter().for_each(|id| assert!(ids.contains(id), "{most}: {id}"));
    }
    repo.run(&["context", TASK, "--max-nodes=0"]).fails(2, "from 1 to 1000");
}

#[test]
fn all_five_trust_classes_are_told_apart_and_words_are_never_proof() {
    let repo = Repo::service();
    approved_invariant(&repo, "Never twice", WORKER);
    repo.ctx(&["claim", "add", "Answers 409 when paid", "--on", HANDLER, "--origin=agent"]);
    let packet = repo.json(&["context", TASK]);
    assert_has(
        &column(&packet["graph"]["nodes"], "kind trust_class confidence"),
        &[
            "symbol current-revision-fact high",
            "claim memory medium",
            "claim ai-suggestion low",
            "doc historical-context medium",
            "doc stale-context low",
        ],
    );
    for node in packet["graph"]["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|node| node["trust_class"] != "current-revision-fact")
    {
        assert!(node["limitations"].to_string().contains("does not prove"), "{node}");
    }
}

#[test]
fn ids_stay_when_lines_move() {
    let repo = Repo::service();
    let ids = || column(&repo.json(&["context", TASK])["graph"]["nodes"], "id");
    let before = ids();
    for path in [
        "app/payouts/routes.py",
        "tests/test_payouts.py",
        ".github/CODEOWNERS",
        "docs/adr/0005-retry-payouts-through-the-queue.md",
    ] {
        repo.write(path, format!("\n\n{}", std::fs::read_to_string(repo.path.join(path)).unwrap()));
    }
    // A further commit would be history, which moves the ranking.
    repo.git(&["commit", "--all", "--amend", "--no-edit"]);
    assert_eq!(ids(), before);
}

#[test]
fn reasons_name_the_words_and_a_look_alike_says_what_it_lacks() {
    let repo = Repo::with(
        "//- pay.py\ndef retry_failed_payout(): pass\n//- mail.py\ndef retry_failed_mail(): pass\n//- cart.py\ndef total(): pass\n//- a.py\nA = 1\n//- b.py\nB = 1",
    );
    let packet = repo.json(&["context", "Retry failed payouts"]);
    assert_eq!(packet["query"]["tokens"], json!(["retry", "failed", "payouts"]));
    assert_eq!(column(&packet["selected"], "rank id"), ["1 pay.py#retry_failed_payout"]);
    assert_eq!(
        packet["selected"][0]["reasons"],
        json!(["its name matches the task: payouts, failed, Retry"])
    );
    assert_eq!(packet["selected"][0]["evidence"], json!(["pay.py:1-1"]));
    assert_eq!(column(&packet["rejected"], "id"), ["mail.py#retry_failed_mail"]);
    assert!(packet["rejected"][0]["reason"].as_str().unwrap().contains("failed, Retry"));
}

#[test]
fn a_config_file_that_names_a_match_beats_one_with_more_of_the_words() {
    let repo = Repo::with(
        "
        //- auth/password_rules.py
        class MinimumLengthRule:
            '''Rejects a password that has too few characters.'''
        //- template/settings.py-tpl
        RULES = ['auth.password_rules.MinimumLengthRule']
        //- deploy.yaml
        database:
          password: characters
        ",
    );
    let packet = repo.json(&["context", "Add a rule that rejects a password with repeated characters"]);
    assert_eq!(column(&packet["evidence"], "path"), ["auth/password_rules.py", "template/settings.py-tpl"]);
}

#[test]
fn the_packet_is_kept_in_the_git_directory_of_its_worktree_and_says_what_was_done() {
    let repo = Repo::service();
    repo.git(&["worktree", "add", "../other"]);
    let kept =
        |path: &str| serde_json::from_slice::<Value>(&std::fs::read(repo.path.join(path)).unwrap()).unwrap();
    repo.ctx(&["context", TASK]);
    repo.at("../other").ctx(&["context", "health"]);
    assert_eq!(kept(".git/worktrees/other/ctx/task-context.json")["query"]["task"], "health");
    let packet = kept(".git/ctx/task-context.json");
    assert_eq!(packet, repo.json(&["context", TASK]));
    let flags = packet["safety"].as_object().unwrap();
    assert!(flags.len() == 5 && flags.values().all(|flag| *flag == false));

    std::fs::remove_file(repo.path.join(".git/ctx/task-context.json")).unwrap();
    repo.write(".git/ctx/task-context.json/in-the-way", "");
    assert_eq!(repo.json(&["context", TASK]), packet);
}

#[test]
fn of_a_functions_many_tests_those_with_the_tasks_words_come_first() {
    let tests: String = (0..9).map(|number| format!("def test_case_{number}(): bulk_create()\n")).collect();
    let repo = Repo::with(&format!(
        "//- db.py\ndef bulk_create(): pass\n//- test_db.py\nfrom db import bulk_create\n{tests}def test_conflicts(): bulk_create()"
    ));
    assert_eq!(
        repo.json(&["context", "bulk_create ignores conflicts"])["tests"][0]["id"],
        "test_db.py#test_conflicts"
    );
}
