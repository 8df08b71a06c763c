//! A `redact` that is killed leaves the old state or the new one, and the next command finishes it.

use std::os::unix::process::CommandExt;
use std::process::Command;

use super::super::REF;
use super::super::sharing::{note, script, team, tip};
use crate::support::{Repo, column};

const WORD: &str = "zanzibar";

/// Runs `killing` in one copy of a clone after another, with 1, 2, 3 and so on, until it is no longer killed. Gives how
/// many kills left the old state, and how many the new.
fn kill_at_each_step(killing: impl Fn(&Repo, &[&str], usize) -> Command) -> [usize; 2] {
    let (_, [original]) = team();
    note(&original, "Before");
    let id = note(&original, "For zanzibar");
    note(&original, "After");
    original.ctx(&["sync"]);
    original.ctx(&["context", "retry payouts"]);
    let (arguments, mut counts) = (["redact", &id, "-m", "Private"], [0, 0]);
    for step in 1.. {
        let repo = original.at("../copy");
        assert!(
            original
                .command("sh")
                .args(["-c", "rm -rf ../copy && cp -a . ../copy"])
                .status()
                .unwrap()
                .success()
        );
        if killing(&repo, &arguments, step).process_group(0).output().unwrap().status.success() {
            break;
        }
        repo.git(&["fsck", "--strict"]);
        let is_new = tip(&repo) != tip(&original);
        counts[usize::from(is_new)] += 1;
        let texts = column(&repo.json(&["claim", "list"])["claims"], "text");
        assert_eq!(texts, &["After", "Before", "For zanzibar"][..if is_new { 2 } else { 3 }], "step {step}");
        assert_eq!(repo.git(&["log", "--patch", REF]).contains(WORD), !is_new, "step {step}");
        assert_eq!(repo.git(&["ls-tree", REF]).contains("redactions"), is_new, "step {step}");
        repo.ctx(if is_new && step % 2 == 0 { &["sync", "--pull"] } else { &arguments });
        assert!(!repo.keeps(WORD), "step {step}");
    }
    counts
}

#[test]
fn before_and_after_each_call_of_git() {
    let counts = kill_at_each_step(|repo, arguments, step| {
        let real = crate::support::Outcome::from(
            repo.command("sh").args(["-c", "command -v git"]).output().unwrap(),
        )
        .success();
        let tick = format!("echo >>.git/ticks; [ $(wc -l <.git/ticks) -lt {step} ] || kill -9 0");
        script(
            repo,
            ".git/bin/git",
            &format!("#!/bin/sh\n{tick}\n{} \"$@\"\nstatus=$?\n{tick}\nexit $status\n", real.trim()),
        );
        let path = format!("{}:{}", repo.path.join(".git/bin").display(), std::env::var("PATH").unwrap());
        repo.with_variable("PATH", &path).ctx_command(arguments)
    });
    assert!(counts.iter().all(|&count| count > 2), "{counts:?}");
}

#[test]
#[ignore = "it needs strace, and takes minutes"]
fn at_each_system_call_that_changes_a_file() {
    for call in ["write", "rename,renameat,renameat2", "unlink,unlinkat", "mkdir", "fsync", "wait4"] {
        let counts = kill_at_each_step(|repo, arguments, step| {
            let (mut command, ours) = (repo.command("strace"), repo.ctx_command(arguments));
            command.args(["-o/dev/null", &format!("--inject={call}:signal=KILL:when={step}")]);
            command.arg(ours.get_program()).args(ours.get_args());
            command
        });
        println!("{call}: {counts:?}");
    }
}
