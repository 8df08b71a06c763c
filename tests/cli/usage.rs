//! Exit codes, streams and pipes.

use std::process::Stdio;

use crate::support::{Outcome, Repo};

#[test]
fn wrong_usage_exits_with_2() {
    let repo = Repo::shop();
    repo.run(&[]).fails(2, "Usage: git ctx");
    repo.run(&["contxt"]).fails(2, "'context'");
    repo.run(&["context", "a", "--task", "b"]).fails(2, "cannot be used with");
    repo.run(&["ls", "--format=mermaid"]).fails(2, "does not support --format mermaid");
    repo.run(&["neighborhood", "retry", "--depth=11"]).fails(2, "1..=10");
    repo.run(&["relations", "search", "--predicate=loves"]).fails(2, "calls, references");
    repo.run(&["symbols", "search", ""]).fails(2, "the query is empty");
}

#[test]
fn help_and_version_need_no_repository() {
    let outside = Repo::init(&[]).at("..");
    assert!(outside.ctx(&["help"]).contains("change-impact"));
    assert_eq!(outside.ctx(&["--version"]), format!("git-ctx {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn the_largest_numbers_are_taken() {
    let (repo, most) = (Repo::shop(), usize::MAX.to_string());
    assert_eq!(
        repo.json(&["grep", "retry", "--limit", &most, "--offset", &most])["matches"],
        serde_json::json!([])
    );
    assert!(repo.ctx(&["read", &format!("shop/cart.py:2-{most}"), "--limit", &most]).contains("return sum"));
    assert!(repo.ctx(&["context", "retry", "--budget", &most]).contains("Payout.retry"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        Repo::shop().ctx_command(&["describe"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(Outcome::from(output).to_string(), "[exit 0]");
}

#[test]
fn a_wrong_turn_is_told_the_right_one() {
    let repo = Repo::shop();
    repo.run(&["contxt"]).fails(2, "try '-h'");
    repo.run(&["sync", "--at=HEAD"]).fails(2, "leave out --at");
    repo.run(&["read", "shop/payouts.py#Payout"]).fails_with_answer("git ctx symbols get");
    for words in [&["review", "aprove", "3f9a"][..], &["claim", "list", "3f9a"]] {
        assert!(repo.ctx(words).contains("Commands that take an id"), "{words:?}");
    }
    assert_eq!(
        repo.ctx(&["symbols", "search", "payout", "retry"]),
        repo.ctx(&["symbols", "search", "payout retry"])
    );
}

#[test]
fn only_a_read_without_the_work_tree_says_that_a_missing_name_may_be_uncommitted() {
    let repo = Repo::shop();
    for words in
        [&["read", "none.py"][..], &["ls", "none"], &["grep", "a", "none"], &["symbols", "get", "zzz"]]
    {
        let says_so =
            |option| repo.run(&[words, &[option]].concat()).stderr.matches("need --worktree").count();
        assert_eq!(["--offline", "--worktree"].map(says_so), [1, 0], "{words:?}");
    }
}
