//! What the pre-push hook says and does, under a real `git push`.

use super::super::section;
use super::faults::ONLY_BRANCHES;
use super::{note, script, team, tip};
use crate::support::{Outcome, Repo};

pub fn push(repo: &Repo, arguments: &[&str]) -> Outcome {
    repo.command("git").args(["push", "--quiet"]).args(arguments).output().unwrap().into()
}

/// What a push that succeeds prints.
#[track_caller]
fn said(repo: &Repo, arguments: &[&str]) -> String {
    let outcome = push(repo, arguments);
    assert_eq!(outcome.code, Some(0), "{outcome}");
    outcome.stderr
}

/// A clone whose one claim, on `Payout.retry`, is shared.
pub fn clone_with_hook(options: &[&str]) -> (Repo, Repo) {
    let (remote, [repo]) = team();
    note(&repo, "Three tries");
    repo.ctx(&["sync"]);
    repo.ctx(&[&["hook", "install"], options].concat());
    (remote, repo)
}

pub fn break_claim(repo: &Repo) -> String {
    repo.replace("shop/payouts.py", "self.attempts < MAX_ATTEMPTS", "True")
}

#[test]
fn it_reports_what_this_push_makes_stale_with_commands_that_mend_it() {
    let (_, repo) = clone_with_hook(&[]);
    repo.page("a.md", &section("why", "Banks fail."));
    repo.ctx(&["page", "cite", "a.md", "why", "--on=Payout.retry"]);
    repo.ctx(&["claim", "add", "Secret until approved", "--on=Payout.retry", "--kind=safety"]);
    break_claim(&repo);
    let report = said(&repo, &["--dry-run"]);
    insta::assert_snapshot!(report);
    for line in report.lines().filter_map(|line| line.strip_prefix("    still true:  git ctx ")) {
        repo.ctx(&line.split(' ').take_while(|word| *word != "--approve").collect::<Vec<_>>());
    }
    // The withheld claim's successor needs a person, so reconfirming it again would mend nothing.
    let report = said(&repo, &[]);
    assert!(report.starts_with("git ctx: pushing main makes 1 claim doubtful:"), "{report}");
    let approve = report.lines().find_map(|line| line.strip_prefix("    to approve:  git ctx ")).unwrap();
    repo.ctx(&approve.split(' ').chain(["--reviewer=Test"]).collect::<Vec<_>>());
    repo.ctx(&["check"]);
}

#[test]
fn an_approved_claim_that_was_reconfirmed_needs_only_its_successor_approved() {
    let (_, repo) = clone_with_hook(&[]);
    let id = repo.claim("Approved", &["--on=Payout.retry", "--kind=safety"]);
    repo.decide("approve", &id);
    break_claim(&repo);
    repo.ctx(&["claim", "reconfirm", "--stale"]);
    let report = said(&repo, &[]);
    assert!(
        report.contains("to approve:  git ctx review approve") && !report.contains("reconfirm"),
        "{report}"
    );
}

#[test]
fn it_is_silent_about_what_was_stale_before_and_about_harmless_pushes() {
    let (_, repo) = clone_with_hook(&["--strict"]);
    break_claim(&repo);
    said(&repo, &["--no-verify"]);
    repo.replace("shop/payouts.py", "and True", "and 1");
    assert_eq!(said(&repo, &[]), "");
    repo.git(&["tag", "-a", "-m", "One", "v1"]);
    repo.git(&["tag", "tree", "HEAD^{tree}"]);
    for arguments in [&["origin", "--tags"][..], &["origin", "main:copy"], &["origin", ":copy"], &[]] {
        assert_eq!(said(&repo, arguments), "", "{arguments:?}");
    }
}

#[test]
fn new_branches_several_refs_and_force_pushes() {
    let (_, repo) = clone_with_hook(&[]);
    repo.git(&["switch", "--create", "work"]);
    repo.commit_files("//- new.py\ndef fresh(): return 1");
    repo.ctx(&["claim", "add", "Made on the branch", "--on=fresh"]);
    repo.ctx(&["sync"]);
    repo.replace("new.py", "1", "2");
    repo.git(&["tag", "v1"]);
    repo.git(&["switch", "--create", "other", "main"]);
    let other = break_claim(&repo);
    repo.git(&["switch", "main"]);
    let report = said(&repo, &["origin", "v1", "work", "other"]);
    let headings: Vec<&str> = report.lines().filter(|line| line.starts_with("git ctx:")).collect();
    assert_eq!(headings.len(), 2, "{report}");
    assert!(
        [
            "pushing work makes 1 claim",
            "Made on the branch",
            "Three tries",
            &format!("--at {}", &other[..12])
        ]
        .iter()
        .all(|words| report.contains(words)),
        "{report}"
    );

    repo.commit_files("//- notes.txt\nText");
    assert_eq!(said(&repo, &[]), "");
    repo.git(&["reset", "--hard", "HEAD~"]);
    break_claim(&repo);
    assert!(said(&repo, &["--force"]).contains("Three tries"));
}

#[test]
fn what_a_branch_only_merges_or_is_rebased_onto_is_not_its_doing() {
    let (_, repo) = clone_with_hook(&["--strict"]);
    for branch in ["merging", "rebasing"] {
        repo.git(&["switch", "--create", branch, "main"]);
        repo.commit_files(&format!("//- {branch}.txt\nText"));
        said(&repo, &["origin", branch]);
    }
    repo.git(&["switch", "main"]);
    break_claim(&repo);
    said(&repo, &["--no-verify"]);
    repo.git(&["rebase", "main", "rebasing"]);
    repo.git(&["switch", "merging"]);
    repo.git(&["merge", "main", "-m", "Merge"]);
    assert_eq!(said(&repo, &["--force", "origin", "merging", "rebasing"]), "");
}

#[test]
fn strict_blocks_until_the_claim_is_mended_also_on_a_first_push() {
    let (remote, repo) = clone_with_hook(&["--strict", "--push"]);
    let before = [remote.git(&["rev-parse", "main"]), tip(&remote)];
    note(&repo, "Unshared");
    let commit = break_claim(&repo);
    push(&repo, &[]).fails(1, "git push --no-verify");
    assert_eq!([remote.git(&["rev-parse", "main"]), tip(&remote)], before);

    let alone = Repo::shop();
    note(&alone, "Three tries");
    break_claim(&alone);
    alone.git(&["init", "--bare", "../empty.git"]);
    alone.ctx(&["hook", "install", "--strict"]);
    push(&alone, &["../empty.git", "main"]).fails(1, "Three tries");

    repo.ctx(&["claim", "reconfirm", "--stale"]);
    assert_eq!(said(&repo, &[]), "git ctx: sent 3 claims to origin, and received nothing.\n");
    assert_eq!([remote.git(&["rev-parse", "main"]), tip(&remote)], [commit, tip(&repo)]);
}

#[test]
fn unshared_knowledge_is_only_mentioned_unless_the_hook_is_to_push_it() {
    let (remote, repo) = clone_with_hook(&[]);
    let before = tip(&remote);
    note(&repo, "Unshared");
    repo.commit();
    assert_eq!(
        (said(&repo, &[]), tip(&remote)),
        ("git ctx: not shared yet: 1 claim. Run `git ctx sync`.\n".to_owned(), before)
    );
    assert_eq!(said(&repo, &["origin", "refs/ctx/knowledge"]), "");
}

#[test]
fn no_knowledge_goes_to_another_remote_and_no_connection_is_opened_without_need() {
    let (remote, repo) = clone_with_hook(&["--push"]);
    let (fork, before) = (remote.cloned("fork.git", &["--bare"]), tip(&remote));
    repo.git(&["remote", "add", "fork", fork.path.to_str().unwrap()]);
    script(&repo, "../spy", "#!/bin/sh\ntouch \"$0.ran\"\nexec git upload-pack \"$@\"\n");
    repo.git(&["config", "remote.origin.uploadpack", repo.path.join("../spy").to_str().unwrap()]);
    repo.commit();
    said(&repo, &[]);
    note(&repo, "Private");
    said(&repo, &["fork", "main"]);
    assert_eq!(
        (tip(&fork), tip(&remote), repo.path.join("../spy.ran").exists()),
        (String::new(), before, false)
    );
    repo.commit();
    said(&repo, &[]);
    assert!(tip(&remote) == tip(&repo) && repo.path.join("../spy.ran").exists());
}

#[test]
fn neither_a_refused_sync_nor_a_fault_of_the_hook_stops_the_code() {
    let (remote, repo) = clone_with_hook(&["--push", "--strict"]);
    script(&remote, "hooks/update", ONLY_BRANCHES);
    note(&repo, "Unshared");
    let commit = repo.commit();
    assert!(said(&repo, &[]).contains("ctx.remoteRef"));
    assert_eq!(remote.git(&["rev-parse", "main"]), commit);
    repo.store("manifest.yaml", "git-ctx-bundle: 3\n");
    break_claim(&repo);
    let report = said(&repo, &[]);
    assert!(report.starts_with("git ctx: this push was not checked: "), "{report}");
}

#[test]
fn the_pre_commit_framework_gives_the_ref_in_variables() {
    let (_, repo) = clone_with_hook(&[]);
    let (old, new) = (repo.git(&["rev-parse", "HEAD"]), break_claim(&repo));
    let variables = [
        ("FROM_REF", old.as_str()),
        ("TO_REF", &new),
        ("REMOTE_BRANCH", "refs/heads/main"),
        ("REMOTE_NAME", "origin"),
    ];
    let mut command = repo.ctx_command(&["hook", "run", "pre-push", "--strict"]);
    Outcome::from(
        command.envs(variables.map(|(name, value)| (format!("PRE_COMMIT_{name}"), value))).output().unwrap(),
    )
    .fails(1, "Three tries");
}

#[test]
fn a_fork_is_not_blamed_for_upstream_and_upstream_hears_of_what_the_fork_has() {
    let (remote, repo) = clone_with_hook(&["--strict"]);
    let fork = remote.cloned("fork.git", &["--bare"]);
    repo.git(&["remote", "add", "--fetch", "fork", fork.path.to_str().unwrap()]);
    break_claim(&repo);
    said(&repo, &["--no-verify", "fork", "main:early"]);
    push(&repo, &["origin", "main"]).fails(1, "Three tries");
    said(&repo, &["--no-verify", "origin", "main"]);
    repo.git(&["switch", "--create", "work"]);
    repo.commit_files("//- notes.txt\nText");
    assert_eq!(said(&repo, &["fork", "main"]), "");
    fork.git(&["update-ref", "refs/heads/main", "main~"]);
    fork.git(&["branch", "-D", "early"]);
    repo.git(&["fetch", "--prune", "fork"]);
    assert_eq!(said(&repo, &["fork", "work"]), "");
}

#[test]
fn a_mistyped_remote_is_named_and_the_push_is_still_checked() {
    let (_, repo) = clone_with_hook(&[]);
    repo.git(&["config", "ctx.remote", "orign"]);
    break_claim(&repo);
    let report = said(&repo, &[]);
    assert!(report.contains("Three tries") && report.contains("set ctx.remote"), "{report}");
}

#[test]
fn a_claim_whose_code_is_gone_can_be_moved_by_the_printed_command() {
    let (_, repo) = clone_with_hook(&["--strict"]);
    repo.git(&["rm", "shop/payouts.py"]);
    repo.commit();
    let report = push(&repo, &[]).stderr;
    let command = report.lines().find_map(|line| line.strip_prefix("    if moved:    git ctx ")).unwrap();
    repo.ctx(&command.replace("SYMBOL", "nightly").split(' ').collect::<Vec<_>>());
    said(&repo, &[]);
}

#[test]
fn a_strict_hook_stops_a_violation_says_where_and_lets_a_likely_claim_pass() {
    let (_, repo) = clone_with_hook(&["--strict"]);
    repo.ctx(&["claim", "add", "Only admins retry", "--on=Payout.retry", "--only-used-from=shop/admin.py"]);
    repo.ctx(&["sync"]);
    repo.replace("shop/payouts.py", "payout again.", "payout once more.");
    assert_eq!(said(&repo, &[]), "git ctx: pushing main edits the code of 2 claims, likely still true.\n");
    repo.commit_files(
        "//- shop/cron.py\nfrom shop.payouts import Payout\n\ndef tick(payout: Payout):\n    payout.retry()",
    );
    let refused = push(&repo, &[]);
    assert_eq!(refused.code, Some(1));
    insta::assert_snapshot!(refused.stderr.split("error: failed").next().unwrap());
}

#[test]
fn it_sees_a_likely_claim_go_into_doubt_also_in_a_file_that_it_does_not_cite() {
    let (_, repo) = clone_with_hook(&[]);
    repo.ctx(&["claim", "add", "It is limited", "--on=Payout.retry", "--quote=self.attempts < MAX_ATTEMPTS"]);
    repo.git(&["mv", "shop/payouts.py", "shop/money.py"]);
    repo.replace("shop/money.py", "def retry", "def again");
    assert!(!said(&repo, &[]).contains("It is limited"));
    repo.replace("shop/money.py", "< MAX_ATTEMPTS", "<= MAX_ATTEMPTS");
    assert!(said(&repo, &[]).contains("It is limited"));
}

#[test]
fn the_command_that_it_prints_mends_an_approved_claim_each_time() {
    let (_, repo) = clone_with_hook(&["--strict"]);
    let id = super::super::id_of(
        &repo.json(&["claim", "add", "Vital", "--on=Payout.send", "--kind=safety"])["claim"],
    );
    repo.ctx(&["review", "approve", &id, "-m", "Yes", "--reviewer=Test"]);
    for (round, is_reconfirmed_first) in [false, true, false].into_iter().enumerate() {
        let edit = |name: &str| {
            repo.replace(
                "shop/payouts.py",
                "self.attempts += 1",
                &format!("self.attempts += 1\n        {name}{round}()"),
            )
        };
        if is_reconfirmed_first {
            edit("first");
            repo.ctx(&["claim", "reconfirm", "--stale"]);
        }
        edit("second");
        let report = push(&repo, &[]).stderr;
        let commands: Vec<&str> =
            report.lines().filter_map(|line| line.strip_prefix("    still true:  git ctx ")).collect();
        assert_eq!(commands.len(), 1, "{report}");
        repo.ctx(&commands[0].split(' ').chain(["--reviewer=Test"]).collect::<Vec<_>>());
        said(&repo, &[]);
    }
}
