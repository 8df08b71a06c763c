//! Installing the hook beside other hooks, and taking it out.
#![cfg(unix)]

use std::fs;

use super::hook::{break_claim, clone_with_hook, push};
use super::script;
use crate::support::{Outcome, Repo};

const HOOK: &str = ".git/hooks/pre-push";

/// Has a push to make that makes a claim doubtful, and no hook.
fn clone() -> Repo {
    let (_, repo) = clone_with_hook(&[]);
    assert_eq!(repo.json(&["hook", "uninstall"])["outcome"], "removed");
    assert!(!repo.path.join(HOOK).exists());
    break_claim(&repo);
    repo
}

fn text(repo: &Repo, path: &str) -> String {
    fs::read_to_string(repo.path.join(path)).unwrap()
}

#[test]
fn an_existing_hook_runs_once_under_its_own_name_gets_its_input_and_still_blocks() {
    let (repo, old) = (
        clone(),
        "#!/usr/bin/env bash\nset -eu\necho \"${0##*hooks/} $1 $(cut -d' ' -f1)\" >>ran\ntest -e allowed\n",
    );
    script(&repo, HOOK, old);
    let outcomes =
        [["hook", "install", "--strict"], ["hook", "install", "--push"], ["hook", "install", "--push"]]
            .map(|command| repo.json(&command)["outcome"].take());
    assert_eq!(outcomes, ["installed", "installed", "unchanged"]);
    repo.ctx(&["claim", "add", "Unshared"]);
    assert_eq!(push(&repo, &[]).code, Some(1));
    repo.write("allowed", "");
    let outcome = push(&repo, &[]);
    assert!(
        outcome.code == Some(0)
            && outcome.stderr.contains("Three tries")
            && outcome.stderr.contains("sent 1 claim"),
        "{outcome}"
    );
    assert_eq!(text(&repo, "ran"), "pre-push origin refs/heads/main\n".repeat(2));
    repo.ctx(&["hook", "uninstall"]);
    assert_eq!(text(&repo, HOOK), old);
}

#[test]
fn a_link_or_a_hook_in_another_language_is_run_from_beside_and_put_back() {
    let repo = clone();
    script(&repo, "tracked-hook", "#!/bin/sh\ncat >ran\n");
    std::os::unix::fs::symlink("../../tracked-hook", repo.path.join(HOOK)).unwrap();
    repo.ctx(&["hook", "install"]);
    repo.ctx(&["hook", "install"]);
    assert!(
        push(&repo, &[]).stderr.contains("Three tries") && text(&repo, "ran").starts_with("refs/heads/main")
    );
    repo.ctx(&["hook", "uninstall"]);
    assert!(repo.path.join(HOOK).is_symlink() && text(&repo, HOOK) == "#!/bin/sh\ncat >ran\n");

    fs::remove_file(repo.path.join(HOOK)).unwrap();
    script(&repo, HOOK, "#!/usr/bin/env false\n");
    repo.ctx(&["hook", "install"]);
    repo.commit();
    assert_eq!(push(&repo, &[]).code, Some(1));
}

#[test]
fn under_husky_both_hooks_run_and_the_setting_stays() {
    let repo = clone();
    script(&repo, ".husky/_/pre-push", "#!/bin/sh\nexec sh -e .husky/pre-push \"$@\"\n");
    repo.write(".husky/pre-push", "echo theirs >>ran\n");
    repo.git(&["config", "core.hooksPath", ".husky/_"]);
    assert_eq!(repo.at("shop").json(&["hook", "install"])["path"], ".husky/pre-push");
    assert!(push(&repo, &[]).stderr.contains("Three tries"));
    assert_eq!(
        (text(&repo, "ran"), repo.git(&["config", "core.hooksPath"])),
        ("theirs\n".to_owned(), ".husky/_".to_owned())
    );
}

#[test]
fn a_folder_of_hooks_for_all_repositories_and_a_hook_that_is_off_are_left_alone() {
    let repo = clone();
    repo.write(HOOK, "#!/bin/sh\nexit 1\n");
    assert_eq!(
        (repo.json(&["hook", "install"])["outcome"].take(), text(&repo, HOOK).len()),
        ("manual".into(), 17)
    );
    repo.git(&["config", "core.hooksPath", "../shared-hooks"]);
    let printed = repo.ctx(&["hook", "install", "--strict"]);
    assert!(!repo.path.join("../shared-hooks").exists());
    script(&repo, "../shared-hooks/pre-push", &format!("#!/bin/sh\n{}\n", printed.lines().last().unwrap()));
    push(&repo, &[]).fails(1, "Three tries");
}

#[test]
fn a_linked_worktree_shares_the_hook() {
    let repo = clone();
    repo.git(&["worktree", "add", "../linked"]);
    repo.at("../linked").ctx(&["hook", "install"]);
    assert!(
        repo.path.join(HOOK).exists()
            && push(&repo.at("../linked"), &["origin", "linked"]).stderr.contains("Three tries")
    );
}

#[test]
fn without_the_binary_a_push_still_works() {
    let repo = clone();
    repo.ctx(&["hook", "install", "--strict"]);
    let tools = repo.path.join("../tools");
    fs::create_dir(&tools).unwrap();
    for name in ["git", "cat", "sh"] {
        let found = std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .map(|folder| folder.join(name))
            .find(|file| file.is_file());
        std::os::unix::fs::symlink(found.unwrap(), tools.join(name)).unwrap();
    }
    let outcome =
        Outcome::from(repo.command("git").env("PATH", &tools).args(["push", "--quiet"]).output().unwrap());
    assert_eq!((outcome.code, outcome.stderr), (Some(0), String::new()));
}

#[test]
fn uninstall_finds_a_hook_that_a_manager_renamed_and_names_a_line_that_it_cannot_remove() {
    let repo = clone();
    assert!(repo.ctx(&["hook", "install", "--strict"]).contains("It blocks a push"));
    let renamed = repo.path.join(".git/hooks/pre-push.legacy");
    fs::rename(repo.path.join(HOOK), &renamed).unwrap();
    assert_eq!(
        (repo.json(&["hook", "uninstall"])["outcome"].take(), renamed.exists()),
        ("removed".into(), false)
    );
    script(&repo, HOOK, "#!/bin/sh\ngit ctx hook run pre-push -- \"$@\"\n");
    assert!(repo.ctx(&["hook", "install", "--push"]).contains("pre-push --push --"));
    assert!(repo.ctx(&["hook", "uninstall"]).contains("Remove the line that looks like this"));
}

#[test]
fn a_hook_that_a_manager_runs_is_not_installed_twice() {
    let (repo, managers) = (clone(), "#!/bin/sh\n# File generated by pre-commit\n");
    script(&repo, HOOK, managers);
    repo.write(".pre-commit-config.yaml", "repos:\n- repo: elsewhere\n  hooks:\n  - id: git-ctx\n");
    assert!(repo.ctx(&["hook", "install"]).contains("already runs the hook through .pre-commit-config.yaml"));
    assert_eq!(text(&repo, HOOK), managers);
}

#[test]
fn the_doctor_finds_a_damaged_hook_and_install_mends_it() {
    let repo = clone();
    repo.ctx(&["hook", "install", "--strict"]);
    let whole = text(&repo, HOOK);
    for damaged in [whole.replace("\nfi\n", "\n"), whole.replace('\n', "\r\n")] {
        script(&repo, HOOK, &damaged);
        assert!(repo.run(&["doctor"]).stdout.contains("hook (PROBLEM): its lines have been changed"));
        repo.ctx(&["hook", "install", "--strict"]);
        assert_eq!(text(&repo, HOOK), whole);
        assert!(repo.ctx(&["doctor"]).contains("hook (ok)"));
    }
    repo.command("chmod").args(["-x", HOOK]).status().unwrap();
    assert!(repo.run(&["doctor"]).stdout.contains("run `chmod +x "));
}
