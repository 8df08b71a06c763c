//! An untracked file must not lead a packet, unless it is asked for or in use.

use crate::support::{Repo, column};

const TASK: &str = "allow admins to retry failed payouts";

/// The paths of the first excerpt and of the best file.
fn leaders(repo: &Repo, task: &[&str]) -> [String; 2] {
    let packet = repo.json(&[&["context", "--worktree"], task].concat());
    ["evidence", "files"].map(|list| column(&packet[list], "path").remove(0))
}

#[test]
fn notes_and_trials_with_the_tasks_words_come_after_the_code() {
    for (path, text) in [
        ("notes.md", "# Allow admins to retry failed payouts\n\nAllow admins to retry failed payouts.\n"),
        (
            "scratch.py",
            "def allow_admins_to_retry_failed_payouts():\n    'Allow admins to retry failed payouts'\n",
        ),
    ] {
        let repo = Repo::shop();
        let usual = leaders(&repo, &[TASK]);
        repo.write(path, text);
        assert_eq!(leaders(&repo, &[TASK]), usual, "{path}");
        for purpose in [TASK, "--base=HEAD"] {
            assert!(!repo.ctx(&["context", purpose, "--worktree"]).contains("```diff"), "{path}");
        }
        assert_eq!(leaders(&repo, &[path])[1], path);

        repo.rewrite("shop/cart.py", "def ", "def new_");
        assert_eq!(leaders(&repo, &[]), ["shop/cart.py"; 2]);
    }
}

#[test]
fn new_code_leads_once_it_is_named_staged_or_used() {
    let (task, new) = ("refund a disputed payout to the seller", "shop/refunds.py");
    let with_new_file = || {
        let repo = Repo::shop();
        repo.write(
            new,
            "def refund_disputed(payout, seller):\n    'Refund a disputed payout to the seller'\n",
        );
        repo
    };
    let (named, staged, used) = (with_new_file(), with_new_file(), with_new_file());
    assert_ne!(leaders(&named, &[task])[0], new);
    assert!(named.ctx(&["context", task, "--worktree"]).contains("def refund_disputed"));
    assert_eq!(leaders(&named, &["fix `refund_disputed`"])[1], new);
    assert_eq!(leaders(&named, &["disputed refunds"])[1], new);
    staged.git(&["add", new]);
    used.rewrite("shop/admin.py", "import Payout", "import Payout\nfrom shop.refunds import refund_disputed");
    assert_eq!([&staged, &used].map(|repo| leaders(repo, &[task])[1].clone()), [new; 2]);
}
