//! What the policy withholds, which commit it is taken from, and what happens when it is broken.

use serde_json::json;

use super::super::{RETRY, findings, written};
use super::{HOLD_AGENTS, INVARIANT, SIGNED, SIGNERS, STRICT, decision};
use crate::support::client::Client;
use crate::support::{Repo, column, warning_codes};

#[test]
fn an_agents_claim_waits_from_the_commit_that_has_the_policy() {
    let repo = Repo::shop();
    let id = repo.claim("Guessed by an agent", &["--on", RETRY]);
    repo.claim("Known by a person", &["--on", RETRY, "--origin=human"]);
    repo.adopt("review:\n  agent_claims: serve\n", &[]);
    assert_eq!(repo.usable(), ["Guessed by an agent", "Known by a person"]);

    repo.adopt(HOLD_AGENTS, &[]);
    assert_eq!(repo.usable(), ["Known by a person"]);
    assert!(repo.agent_answers(&[]).iter().all(|answer| !answer.contains("Guessed")));
    assert!(repo.agent_answers(&["--at=HEAD~"]).iter().any(|answer| answer.contains("Guessed")));
    assert!(repo.ctx(&["symbols", "get", RETRY]).contains("Send a failed payout again"), "mined claims stay");
    assert_eq!(repo.json(&["review"])["queue"][0]["claim"]["id"], id);
    assert_eq!(warning_codes(&repo.json(&["claim", "add", "Another guess"])), ["review_required"]);

    repo.decide("approve", &id);
    assert_eq!(repo.usable(), ["Guessed by an agent", "Known by a person"]);
}

#[test]
fn under_signers_no_origin_and_no_unsigned_decision_counts() {
    let (repo, text) = (Repo::shop(), "Passed off as a person's");
    let ann = repo.key("ann");
    repo.adopt(STRICT, &[("ann@example.com", &ann)]);
    let id = repo.claim(text, &["--on", RETRY, "--origin=human"]);
    repo.refuses(&decision("approve", &id), "", 1, "git has no SSH signing key");
    repo.unchecked(&decision("approve", &id));
    assert!(repo.usable().is_empty());
    assert_eq!(column(&repo.reviews(&id).into(), "verified ignored"), ["false it is not signed"]);

    repo.signs_with(&ann);
    repo.decide("approve", &id);
    for verb in ["defer", "reject", "retire"] {
        repo.unchecked(&decision(verb, &id));
    }
    repo.store(&format!("reviews/{}/{id}/junk.yaml", &id[..2]), "decision: reject\n");
    repo.unchecked(&["claim", "edit", &id, "--text=Softened", "--origin=human"]);
    assert_eq!(repo.usable(), [text]);

    repo.decide("reject", &id);
    repo.unchecked(&decision("approve", &id));
    assert_eq!(repo.state(&id, "status usable"), "rejected false");
}

#[test]
fn no_uncommitted_file_other_source_or_missing_commit_lifts_the_policy() {
    let (repo, library) = (Repo::shop(), Repo::shop());
    repo.adopt(HOLD_AGENTS, &[]);
    repo.ctx(&["source", "add", "library", library.path.to_str().unwrap()]);
    repo.claim("Guessed here", &["--on", RETRY]);
    repo.claim("Guessed there", &["--on", RETRY, "--source=library"]);
    repo.run_with_stdin(&["page", "put", "guess.md", "-"], "Guessed on a page").success();
    std::fs::remove_file(repo.path.join(".ctx.yaml")).unwrap();
    for option in ["--worktree", "--source=library"] {
        assert!(repo.agent_answers(&[option]).iter().all(|answer| !answer.contains("Guessed")), "{option}");
    }
    let mut client = Client::start(&repo, &[]);
    let query = json!({"command": "usable_claims"});
    let request = json!({"query": query, "format": "json", "source": "self", "revision": "1".repeat(40), "warnings": []});
    let reply = client.request("git-ctx/query", request).to_string();
    assert!(reply.contains("claims") && !reply.contains("Guessed"), "{reply}");
}

#[test]
fn to_retire_an_approved_claim_takes_a_person() {
    let repo = Repo::shop();
    let (approved, draft) = (repo.claim("Approved", &INVARIANT), repo.claim("A draft", &INVARIANT));
    repo.decide("approve", &approved);
    repo.adopt("review:\n  agent_claims: serve\n", &[]);
    repo.ctx(&["claim", "retire", &draft, "-m", "Mine to withdraw"]);
    for command in [&["claim", "retire"][..], &["redact"]] {
        repo.refuses(&[command, &[&approved, "-m", "In the way"]].concat(), "", 2, "a person's decision");
    }
    repo.unchecked(&["claim", "retire", &approved, "-m", "In the way"]);
    repo.edit(&approved, &["--text=Softened", "--kind=note"]);
    assert_eq!(
        (repo.usable(), repo.state(&draft, "status")),
        (vec!["Approved".to_owned()], "retired".to_owned())
    );
    repo.decide("retire", &approved);
    assert!(repo.usable().is_empty());
}

#[test]
fn a_pull_request_cannot_loosen_its_own_gate() {
    let repo = Repo::shop();
    let (ann, mallory) = (repo.key("ann"), repo.key("mallory"));
    // The branch is older than the policy, so not even its merge base has one.
    repo.git(&["branch", "change"]);
    repo.adopt(SIGNED, &[("ann@example.com", &ann)]);
    let id = repo.claim("Never prints", &[&INVARIANT[..], &["--never-match=print"]].concat());
    repo.signs_with(&ann);
    repo.decide("approve", &id);

    repo.git(&["switch", "--quiet", "change"]);
    repo.adopt(SIGNED, &[("mallory@example.com", &mallory)]);
    repo.replace("shop/payouts.py", "            self.send()", "            print(self.send())");
    repo.signs_with(&mallory);
    repo.decide("retire", &id);
    repo.ctx(&["check"]);
    assert_eq!(
        column(&findings(&repo, &["check", "--base=main"])["claims_to_recheck"], "status verdict"),
        ["approved violated"]
    );

    repo.adopt("review:\n  signers: nowhere\n", &[]);
    repo.run(&["check", "--base=main", "--fail-on=none"]).fails(1, "nowhere");
}

#[test]
fn reconfirming_does_not_approve_a_successor_that_has_shed_the_assertion() {
    let repo = Repo::shop();
    let id = repo.claim("Never prints", &[&INVARIANT[..], &["--never-match=print"]].concat());
    repo.decide("approve", &id);
    let shed = repo.edit(&id, &["--no-assertion"]);
    repo.ctx(&["claim", "reconfirm", &id, "--approve", "-m", "Still true", "--reviewer=Ann"]);
    assert_eq!([repo.state(&id, "status"), repo.state(&shed, "status")], ["approved", "proposed"]);
}

#[test]
fn a_broken_policy_is_an_error_that_names_its_line_and_serves_nothing() {
    let repo = Repo::shop();
    repo.claim("Guessed", &["--on", RETRY]);
    repo.page("guess.md", "Guessed\n");
    let key = repo.key("ann").public;
    let policies = [
        ("review:\n  agent_claims: reviw\n", "line 2: `reviw` is neither `review` nor `serve`"),
        (
            "review:\n  signer: .ctx/allowed_signers\n",
            "line 2: `review` has no key `signer`; it takes `signers`",
        ),
        ("reveiw:\n  agent_claims: review\n", "must be below `review`"),
        ("review:\nagent_claims: review\n", "line 2: `agent_claims` must be indented"),
        ("review:\n  signers:\n", "`signers` has no value"),
        ("review: true\n", "must have keys such as"),
        ("review:\n  signers: ../keys\n", "a file in this repository"),
        ("review:\n  signers: ~/.ssh/allowed_signers\n", "a file in this repository"),
        ("review:\n  signers: .ctx\n", "not a committed file"),
        ("review:\n  code_owners: true\n", "no CODEOWNERS file"),
        ("review: {agent_claims: review\n", ".ctx.yaml, line"),
    ];
    let signers = [
        (format!("# Keys\n\nann {}", &key[..40]), "allowed_signers, line 3: expected an email address"),
        (key.clone(), "an email address must come before the key"),
        (format!("ann expires=\"2030\" {key}"), "`expires` is not a known option"),
        (format!("ann valid-before=20300101 {key}"), "double quotes"),
        (format!("ann valid-before=\"2030-01-01\" {key}"), "not a time of the form"),
        (format!("ann valid-after=\"20300101\",valid-before=\"20200101\" {key}"), "not later"),
    ];
    let cases = policies.map(|(policy, words)| (policy, String::new(), words)).into_iter();
    for (policy, allowed, words) in cases.chain(signers.map(|(allowed, words)| (SIGNED, allowed, words))) {
        repo.write(".ctx.yaml", policy);
        repo.write(SIGNERS, allowed);
        repo.commit();
        for read in [
            &["context", "retry"][..],
            &["claim", "list", "--filter=usable"],
            &["grep", "Guess", "--source=knowledge"],
        ] {
            repo.run(read).fails(1, words);
        }
    }
    assert!(repo.run(&["doctor", "--offline"]).stdout.contains("not later"));
}

#[test]
fn a_policy_reads_the_same_however_it_was_saved() {
    let repo = Repo::shop();
    let ann = repo.key("ann");
    let (id, _) = (repo.claim("Approved", &["--on", RETRY]), repo.claim("Guessed", &["--on", RETRY]));
    repo.signs_with(&ann);
    repo.ctx(&[&decision("approve", &id)[..], &["--sign"]].concat());
    repo.write(".ctx.yaml", "\u{feff}Review:\r\n\tagentClaims: Review\r\n\tsigners: ./.ctx/allowed_signers # ours\r\n\tcode-owners: no");
    repo.write(
        SIGNERS,
        format!(
            "\u{feff}# Keys\r\n  \"ann@example.com\"\t{}  ann's \"laptop\r\n",
            ann.public.replace(' ', "  ")
        ),
    );
    repo.commit();
    assert_eq!(repo.usable(), ["Approved"]);
}

#[test]
fn a_clone_that_lacks_the_policys_file_serves_no_claim() {
    let repo = Repo::shop();
    repo.adopt(HOLD_AGENTS, &[]);
    repo.claim("Guessed", &["--paths=shop"]);
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.cloned("partial", &["--filter=blob:none", "--no-checkout"]);
    clone.ctx(&["init"]);
    clone.run(&["claim", "list", "--filter=usable"]).fails(1, "`git show ");
    clone.git(&["show", "HEAD:.ctx.yaml"]);
    assert!(written(&clone.json(&["claim", "list", "--filter=usable"])["claims"]).is_empty());
}

#[test]
fn copying_a_rule_into_a_claim_that_waits_does_not_hide_the_rule() {
    let repo = Repo::shop();
    repo.write(".cursor/rules/pay.mdc", "---\nglobs: shop/*.py\n---\nPayouts are counted in cents.\n");
    repo.adopt(HOLD_AGENTS, &[]);
    let id = super::super::id_of(&repo.json(&["import", ".cursor/rules"])["claims"][0]);
    let has_rule = || repo.ctx(&["context", "retry payouts"]).contains("counted in cents");
    assert!(has_rule());
    repo.decide("reject", &id);
    assert!(!has_rule());
}

#[test]
fn fields_that_an_id_does_not_cover_are_not_served() {
    let repo = Repo::shop();
    let id = repo.claim("Approved", &INVARIANT);
    repo.decide("approve", &id);
    let file = super::super::claim_path(&id);
    repo.store(&file, &(repo.stored(&file) + "rule: Smuggled\nsymbol: Smuggled\n"));
    assert_eq!(repo.usable(), ["Approved"]);
    assert!(repo.agent_answers(&[]).iter().all(|answer| !answer.contains("Smuggled")));
}

#[test]
fn a_script_cannot_redact_what_a_person_has_decided_on() {
    let repo = Repo::shop();
    repo.adopt(HOLD_AGENTS, &[]);
    let rejected = repo.claim("Rejected", &INVARIANT);
    repo.decide("reject", &rejected);
    repo.page("edited.md", "An earlier version may have been approved\n");
    for id in [&rejected, "edited.md", &super::super::id_of(&repo.reviews(&rejected)[0])] {
        repo.refuses(&["redact", id, "-m", "Away"], "", 2, "a person's decision");
    }
    repo.ctx(&["redact", &repo.claim("Its own draft", &INVARIANT), "-m", "Private"]);
}
