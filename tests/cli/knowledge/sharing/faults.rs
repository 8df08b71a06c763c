//! Whatever the remote does, local knowledge stays whole and the message says what happened.

use super::super::REF;
use super::{note, script, team, texts, tip};
use crate::support::{Repo, column, git_supports, warning_codes};

const BRANCH: &str = "refs/heads/ctx/knowledge";
pub const ONLY_BRANCHES: &str =
    "#!/bin/sh\ncase $1 in refs/heads/*) ;; *) echo 'only branches here' >&2; exit 1;; esac\n";

#[track_caller]
fn fails_and_keeps_all(repo: &Repo, arguments: &[&str], words: &[&str]) {
    let (before, outcome) = (tip(repo), repo.run(arguments));
    words.iter().for_each(|words| outcome.fails(1, words));
    assert_eq!(tip(repo), before);
    repo.git(&["fsck", "--no-dangling"]);
}

#[test]
fn an_unknown_or_unreachable_remote() {
    let (_, [repo]) = team();
    note(&repo, "Mine");
    fails_and_keeps_all(&repo, &["sync", "upstream"], &["no remote is named `upstream`", "origin"]);
    fails_and_keeps_all(
        &repo,
        &["sync", "--", "--upload-pack=touch ./ran"],
        &["cannot fetch knowledge from"],
    );
    assert!(!repo.path.join("ran").exists());
    repo.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    fails_and_keeps_all(
        &repo,
        &["sync"],
        &["cannot fetch knowledge from origin", "nowhere.git", "local knowledge is kept"],
    );
    repo.git(&["remote", "remove", "origin"]);
    fails_and_keeps_all(&repo, &["sync"], &["ctx.remote"]);
}

#[test]
fn a_host_that_takes_only_branches_is_served_by_a_branch_that_others_merge_too() {
    let (remote, [a, b]) = team();
    script(&remote, "hooks/update", ONLY_BRANCHES);
    note(&a, "Mine");
    fails_and_keeps_all(
        &a,
        &["sync"],
        &["refused the push", "only branches here", &format!("git config ctx.remoteRef {BRANCH}")],
    );
    a.git(&["config", "ctx.remoteRef", "ctx/knowledge"]);
    fails_and_keeps_all(&a, &["sync"], &["not a full ref name"]);
    a.git(&["config", "ctx.remoteRef", BRANCH]);
    a.ctx(&["sync"]);
    assert_eq!(remote.git(&["rev-parse", BRANCH]), tip(&a));
    b.ctx(&["sync", "--pull"]);
    assert_eq!(texts(&b), ["Mine"]);
}

#[test]
fn a_remote_with_a_newer_format_or_with_code_in_its_place() {
    let (remote, [a, b]) = team();
    note(&a, "Theirs");
    note(&b, "Mine");
    a.store("manifest.yaml", "git-ctx-bundle: 3\n");
    a.git(&["push", "origin", REF]);
    fails_and_keeps_all(&b, &["sync"], &["nothing was merged or pushed", "format 3", "upgrade git ctx"]);
    assert_eq!((tip(&remote), texts(&b)), (tip(&a), vec!["Mine".to_owned()]));
    remote.git(&["update-ref", REF, "main"]);
    fails_and_keeps_all(&b, &["sync"], &["is not a knowledge base"]);
}

#[test]
fn a_ref_that_was_deleted_or_rewound_is_reported_and_restored() {
    let (remote, [repo]) = team();
    note(&repo, "One");
    note(&repo, "Two");
    repo.ctx(&["init"]);
    repo.ctx(&["sync"]);
    for (damage, word) in [(["-d", REF], "deleted"), ([REF, "refs/ctx/knowledge~"], "rewound")] {
        remote.git(&[&["update-ref"], &damage[..]].concat());
        repo.git(&["fetch", "--prune"]);
        let answer = repo.json(&["sync"]);
        assert!(
            warning_codes(&answer) == ["remote_rewound"]
                && column(&answer["warnings"], "message")[0].contains(word),
            "{answer}"
        );
        assert_eq!((tip(&remote), texts(&repo).len()), (tip(&repo), 2));
    }
    assert_eq!(warning_codes(&repo.json(&["sync"])), [""; 0]);
}

/// Git's own hook stops the sync at each move of a ref, in turn.
#[cfg(unix)]
#[test]
fn a_sync_that_is_killed_at_any_step_loses_nothing_and_the_next_one_finishes() {
    use std::os::unix::process::CommandExt;
    for (is_on_remote, pattern) in [(false, "refs/ctx/remotes/"), (false, REF), (true, REF)] {
        let (remote, [a, b]) = team();
        note(&a, "Theirs");
        a.ctx(&["sync"]);
        note(&b, "Mine");
        let (holder, hook) = if is_on_remote {
            (&remote, "hooks/reference-transaction")
        } else {
            (&b, ".git/hooks/reference-transaction")
        };
        script(
            holder,
            hook,
            &format!("#!/bin/sh\nif [ $1 = committed ] && grep -q ' {pattern}'; then kill -9 0; fi\n"),
        );
        assert_eq!(b.ctx_command(&["sync"]).process_group(0).output().unwrap().status.code(), None);
        std::fs::remove_file(holder.path.join(hook)).unwrap();
        assert!(texts(&b).contains(&"Mine".to_owned()));
        super::sync_all(&[&b, &a]);
        assert_eq!(texts(&a), ["Mine", "Theirs"]);
    }
}

#[test]
fn a_sync_changes_nothing_else_in_any_kind_of_clone() {
    let (remote, [a]) = team();
    remote.git(&["config", "uploadpack.allowFilter", "true"]);
    note(&a, "Theirs");
    note(&a, "Theirs too");
    a.ctx(&["sync"]);
    for (name, option) in [
        ("shallow", "--depth=1"),
        ("partial", "--filter=blob:none"),
        ("bare", "--bare"),
        ("table", "--ref-format=reftable"),
    ]
    .into_iter()
    .filter(|(_, option)| git_supports(&[option]))
    {
        let clone = remote.cloned(name, &[option]);
        clone.git(&["tag", "local-only"]);
        clone.git(&["config", "fetch.pruneTags", "true"]);
        clone.git(&["config", "push.followTags", "true"]);
        let state = || {
            [
                clone.git(&["for-each-ref", "refs/heads", "refs/tags", "refs/remotes"]),
                clone.git(&["config", "--local", "--list"]),
                remote.git(&["tag"]),
            ]
        };
        let before = state();
        note(&clone, name);
        clone.ctx(&["sync"]);
        assert_eq!((state(), tip(&clone)), (before, tip(&remote)), "{name}");
        assert!(texts(&clone).contains(&"Theirs".to_owned()), "{name}");
    }
    remote.cloned("mirror", &["--mirror"]).run(&["sync"]).fails(1, "would overwrite knowledge");
}

#[test]
fn in_a_checkout_of_depth_one_the_error_has_the_command_that_mends_it() {
    let (remote, [a]) = team();
    note(&a, "Three tries");
    a.ctx(&["sync"]);
    a.git(&["switch", "--create", "work"]);
    a.replace("shop/payouts.py", "self.attempts < MAX_ATTEMPTS", "True");
    a.git(&["push", "origin", "work"]);
    let job = remote.cloned("job", &["--depth=1", "--branch=work"]);
    job.ctx(&["sync", "--pull"]);
    let said = job.run(&["check", "--base=origin/main"]).stderr;
    job.git(
        &said
            .split("run `git ")
            .nth(1)
            .unwrap()
            .trim_end()
            .trim_end_matches('`')
            .split(' ')
            .collect::<Vec<_>>(),
    );
    job.run(&["check", "--base=origin/main"]).fails_with_answer("1 finding");
}
