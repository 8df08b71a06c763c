//! Every kind of repository gives the same answers, and one that cannot gives a clear error.

use std::fs;

use crate::support::{Outcome, Repo, column, git_supports, warning_codes};

fn shop_with_two_commits(options: &[&str]) -> Repo {
    let repo = Repo::init(options).filled_with_shop();
    repo.commit_files("//- shop/refunds.py\ndef refund(): pass");
    repo
}

#[test]
fn bare_shallow_detached_and_subfolder_answers_are_the_same() {
    let repo = shop_with_two_commits(&[]);
    let expected = repo.all_answers(&[]);
    assert_eq!(repo.cloned("bare.git", &["--bare"]).all_answers(&[]), expected);
    assert_eq!(repo.cloned("shallow", &["--depth=1"]).all_answers(&[]), expected);
    assert_eq!(repo.at("web/src").all_answers(&[]), expected);
    assert_eq!(repo.at("..").all_answers(&["-C", "repo/shop"]), expected);
    repo.git(&["checkout", "--detach"]);
    repo.git(&["gc", "--quiet"]);
    assert_eq!(repo.all_answers(&[]), expected);
}

#[test]
fn sha256_and_reftable_repositories_answer_as_others_do() {
    let without_ids = |repo: &Repo, options: &[&str]| {
        let ids = repo.git(&["rev-list", "HEAD"]);
        ids.lines().fold(repo.all_answers(options), |answers, id| answers.replace(id, "ID"))
    };
    let plain = shop_with_two_commits(&[]);
    for formats in [
        &["--object-format=sha256"][..],
        &["--ref-format=reftable"],
        &["--object-format=sha256", "--ref-format=reftable"],
    ]
    .into_iter()
    .filter(|formats| git_supports(formats))
    {
        let repo = shop_with_two_commits(formats);
        for options in [&[][..], &["--at", "main~1"], &["--worktree"]] {
            assert_eq!(without_ids(&repo, options), without_ids(&plain, options), "{formats:?} {options:?}");
        }
        repo.write("new.py", "def uncommitted(): pass");
        assert_eq!(repo.json(&["symbols", "search", "uncommitted", "--worktree"])["total"], 1);
        repo.run(&["describe", "--at=--all"]).fails(1, "unknown revision `--all`");
    }
}

#[test]
fn git_runs_it_as_a_subcommand_and_its_environment_is_honoured() {
    let repo = Repo::shop();
    let expected = repo.ctx(&["ls"]);
    assert_eq!(repo.git(&["ctx", "ls"]), expected.trim_end());
    let elsewhere = repo.at("..").ctx_command(&["ls"]).env("GIT_DIR", "repo/.git").output().unwrap();
    assert_eq!(Outcome::from(elsewhere).success(), expected);
}

#[test]
fn at_reads_any_commit_and_pins_it() {
    let repo = shop_with_two_commits(&[]);
    let first = repo.git(&["rev-parse", "HEAD~1"]);
    repo.git(&["tag", "--annotate", "--message=Release", "v1", &first]);
    for revision in ["v1", "HEAD~1", &first[..8]] {
        let answer = repo.json(&["symbols", "search", "refund", "--at", revision]);
        assert_eq!(answer["total"], 0);
        assert_eq!(
            answer["pins"],
            serde_json::json!({"source": "self", "source_commit": first, "knowledge_commit": null, "worktree": false})
        );
    }
    assert_eq!(repo.json(&["symbols", "search", "refund"])["total"], 1);
}

#[test]
fn what_cannot_be_read_is_a_clear_error() {
    for formats in [&[][..], &["--ref-format=reftable"]].into_iter().filter(|formats| git_supports(formats)) {
        Repo::init(formats).run(&["context", "pay"]).fails(1, "HEAD has no commits yet");
    }
    let repo = shop_with_two_commits(&[]);
    repo.at("..").run(&["context", "pay"]).fails(1, "not a git repository");
    repo.run(&["describe", "-C", "nowhere"]).fails(1, "cannot change to the directory nowhere");
    repo.run(&["describe", "--at", "nope"]).fails(1, "unknown revision `nope`");
    repo.run(&["describe", "--at", &"1".repeat(40)]).fails(1, "unknown revision");
    repo.run(&["describe", "--at", "HEAD:shop"]).fails(1, "is a tree, not a commit");
    repo.cloned("shallow", &["--depth=1"])
        .run(&["describe", "--at", "HEAD~1"])
        .fails(1, "this clone is shallow");
}

#[test]
fn an_empty_commit_answers_with_nothing() {
    let repo = Repo::init(&[]);
    repo.commit();
    assert_eq!(warning_codes(&repo.json(&["context", "pay"])), ["no_match"]);
    assert_eq!(repo.json(&["describe"])["counts"]["files"], 0);
    assert_eq!(repo.json(&["ls"])["total"], 0);
}

#[test]
fn linked_worktrees_have_their_own_head_and_share_the_index() {
    for formats in [&[][..], &["--ref-format=reftable"]].into_iter().filter(|formats| git_supports(formats)) {
        let repo = Repo::init(formats).filled_with_shop();
        repo.ctx(&["index"]);
        repo.git(&["worktree", "add", "../linked"]);
        let linked = repo.at("../linked");
        linked.commit_files("//- only.py\ndef only_here(): pass");
        assert_eq!(linked.json(&["index"])["blobs_read"], 1);
        assert_eq!(linked.json(&["symbols", "search", "only_here"])["total"], 1);
        assert_eq!(repo.json(&["symbols", "search", "only_here"])["total"], 0);
        assert_eq!(repo.layers().len(), 2);
    }
}

#[test]
fn a_partial_clone_reports_what_it_lacks_and_never_fetches() {
    let origin = Repo::shop();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = origin.cloned("partial", &["--filter=blob:none", "--bare"]);
    let objects = partial.git(&["count-objects", "--verbose"]);
    assert_eq!(warning_codes(&partial.json(&["context", "retry"])), ["no_match", "skipped_files"]);
    assert_eq!(warning_codes(&partial.json(&["grep", "retry"])), ["skipped_files"]);
    assert!(partial.run(&["read", "shop/cart.py"]).stderr.contains("missing from this clone"));
    assert_eq!(partial.git(&["count-objects", "--verbose"]), objects);

    partial.git(&["show", "HEAD:shop/cart.py"]);
    assert_eq!(
        column(&partial.json(&["symbols", "search", "total"])["symbols"], "id"),
        ["shop/cart.py#total"]
    );
}

#[test]
fn a_damaged_object_is_named() {
    let repo = Repo::shop();
    let id = repo.git(&["rev-parse", "HEAD:shop/cart.py"]);
    let object = format!(".git/objects/{}/{}", &id[..2], &id[2..]);
    fs::remove_file(repo.path.join(&object)).unwrap();
    repo.write(&object, "not an object");
    repo.run(&["describe"]).fails(1, &format!("cannot read object {id}"));
}
