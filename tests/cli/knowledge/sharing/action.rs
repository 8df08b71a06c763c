//! The GitHub Action's script, on a checkout like the one that a pull request's job gets.

use super::team;
use crate::support::{Outcome, Repo};

/// Only the pull request's merge commit, with no branch.
fn checkout(remote: &Repo, name: &str) -> Repo {
    let job = remote.cloned(name, &["--depth=1", "--no-checkout"]);
    job.git(&["update-ref", "-d", "refs/remotes/origin/main"]);
    job.git(&["fetch", "--quiet", "--depth=1", "origin", "refs/pull/1/merge"]);
    job.git(&["checkout", "--quiet", "--detach", "FETCH_HEAD"]);
    job
}

fn check(job: &Repo, base: &str, fail_on: &str) -> Outcome {
    let mut script = job.command(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/action/check.sh"));
    Outcome::from(script.env("BASE", base).env("FAIL_ON", fail_on).output().unwrap())
}

#[test]
fn it_fetches_what_the_checkout_lacks_and_fails_on_a_doubtful_claim() {
    let (remote, [author]) = team();
    author.git(&["switch", "--quiet", "--create", "change"]);
    author.write(
        "shop/payouts.py",
        author.read("shop/payouts.py").replace("attempts < MAX", "attempts <= MAX"),
    );
    author.commit();
    author.git(&["switch", "--quiet", "--detach", "main"]);
    author.git(&["merge", "--quiet", "--no-ff", "--no-edit", "change"]);
    author.git(&["push", "--quiet", "origin", "HEAD:refs/pull/1/merge"]);
    check(&checkout(&remote, "without-knowledge"), "main", "recheck").success();

    author.git(&["switch", "--quiet", "main"]);
    author.ctx(&[
        "claim",
        "add",
        "At most three tries",
        "--on=Payout.retry",
        "--quote=self.attempts < MAX_ATTEMPTS",
    ]);
    author.ctx(&["sync"]);
    for (name, base) in [("pull-request", "main"), ("push", "")] {
        let job = checkout(&remote, name);
        assert_eq!(check(&job, base, "recheck").code, Some(1));
        let annotations = check(&job, base, "none").success();
        assert!(
            annotations.contains("file=shop/payouts.py") && annotations.contains("At most three tries"),
            "{annotations}"
        );
    }
}
