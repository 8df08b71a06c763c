//! The ref itself: its commits, its writers, and the repositories that hold it.

use super::{REF, RETRY};
use crate::support::{Outcome, Repo, column, git_supports};

#[test]
fn sixteen_writers_at_once_lose_nothing() {
    let repo = Repo::shop();
    let command = |writer, number| {
        repo.ctx_command(&["claim", "add", &format!("Claim {number} of {writer}"), "--on=payouts.toml"])
    };
    std::thread::scope(|scope| {
        for writer in 0..16 {
            let commands: Vec<_> = (0..25).map(|number| command(writer, number)).collect();
            scope.spawn(|| {
                commands
                    .into_iter()
                    .for_each(|mut command| drop(Outcome::from(command.output().unwrap()).success()))
            });
        }
    });
    assert_eq!(repo.json(&["claim", "list"])["total"], 400);
    assert_eq!(repo.git(&["rev-list", "--count", REF]), "400");
    assert_eq!(repo.git(&["fsck", "--strict", "--no-dangling"]), "");
}

#[test]
fn writers_that_cannot_queue_race_and_lose_nothing() {
    let repo = Repo::shop();
    std::fs::create_dir_all(repo.path.join(".git/ctx/writers")).unwrap();
    let start = |writer| {
        repo.ctx_command(&["claim", "add", &format!("Of {writer}")])
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let writers: Vec<_> = (0..12).map(start).collect();
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    assert_eq!(repo.json(&["claim", "list"])["total"], 12);
}

#[test]
fn each_write_is_one_commit_apart_from_the_code() {
    let repo = Repo::shop();
    let head = repo.git(&["rev-parse", "HEAD"]);
    let id = repo.claim("Words", &["--on", RETRY]);
    repo.decide("approve", &id);
    assert_eq!(
        repo.git(&["log", "--format=%an %s", REF]),
        format!("Test Approve claim {0}: Words\nTest Add claim {0}: Words", &id[..12])
    );
    assert_eq!(repo.git(&["reflog", "show", REF]).lines().count(), 2);
    assert_eq!(repo.stored("manifest.yaml"), "git-ctx-bundle: 1\n");
    assert_eq!(
        [repo.git(&["rev-parse", "HEAD"]), repo.git(&["status", "--porcelain"])],
        [head, String::new()]
    );
    assert_eq!(
        column(&repo.json(&["log"])["entries"], "author body"),
        ["Test <test@example.com> Because\n\nReviewer: Reviewer", "Test <test@example.com> "]
    );
    repo.git(&["gc", "--quiet", "--prune=now"]);
    assert_eq!(repo.state(&id, "status"), "approved");
}

#[test]
fn every_kind_of_repository_can_hold_knowledge() {
    let shop = Repo::shop();
    shop.git(&["worktree", "add", "../linked"]);
    let kinds = [
        shop.cloned("bare.git", &["--bare"]),
        shop.cloned("shallow", &["--depth=1"]).at("shop"),
        shop.at("../linked"),
        Repo::init(&["--object-format=sha256"]).filled_with_shop(),
        Repo::init(Some(&["--ref-format=reftable"][..]).filter(|format| git_supports(format)).unwrap_or(&[]))
            .filled_with_shop(),
    ];
    let ids = kinds.map(|repo| {
        let id = repo.claim("Words", &["--on", RETRY, "--kind=safety"]);
        repo.decide("approve", &id);
        assert_eq!(repo.served(RETRY)[0], ["Words"]);
        assert_eq!([&repo.json(&["log"])["total"], &repo.json(&["check", "--base=HEAD"])["total"]], [2, 0]);
        id
    });
    assert!(ids.iter().all(|id| *id == ids[0]));
    assert_eq!(shop.served(RETRY)[0], ["Words"]);
}

#[test]
fn a_mirror_clone_refuses_writes_that_a_fetch_would_overwrite() {
    let shop = Repo::shop();
    shop.claim("Words", &["--on", RETRY]);
    let mirror = shop.cloned("mirror.git", &["--mirror"]);
    assert_eq!(mirror.served(RETRY)[0], ["Words"]);
    mirror.refuses(&["claim", "add", "More"], "", 1, "would overwrite");
}

#[test]
fn commits_follow_the_users_identity_and_signing_settings() {
    let repo = Repo::shop();
    repo.git(&["config", "user.useConfigOnly", "true"]);
    let mut nameless = repo.ctx_command(&["claim", "add", "Words"]);
    Outcome::from(nameless.env_remove("GIT_AUTHOR_EMAIL").output().unwrap())
        .fails(1, "user.name and user.email");
    repo.git(&["config", "commit.gpgSign", "true"]);
    repo.git(&["config", "gpg.program", "false"]);
    repo.run(&["claim", "add", "Words"]).fails(1, "failed to sign");
    assert_eq!(repo.git(&["for-each-ref", REF]), "");
}

#[test]
fn a_newer_format_is_refused_by_name_and_code_can_still_be_read() {
    let repo = Repo::shop();
    repo.claim("Words", &[]);
    repo.store("manifest.yaml", "git-ctx-bundle: 3\n");
    repo.run(&["context", "retry"]).fails(1, "format 3");
    repo.refuses(&["claim", "add", "More"], "", 1, "upgrade git ctx");
    repo.ctx(&["grep", "retry"]);
}

#[test]
fn unknown_files_and_fields_survive_writes() {
    let repo = Repo::shop();
    repo.page("a", &super::section("s", "Text."));
    let commit = repo.git(&["rev-parse", "HEAD"]);
    repo.store("later/thing.txt", "kept\n");
    repo.store("manifest.yaml", "git-ctx-bundle: 1\nlater: kept\n");
    repo.store(
        "knowledge/structure.yaml",
        "later: kept\npages:\n  a.md:\n    sections:\n      s:\n        later: kept\n",
    );
    repo.store(
        "sources/lib.yaml",
        &format!("remote: https://example.com/lib\ncommit: {commit}\nlater: kept\n"),
    );
    repo.ctx(&["page", "cite", "a", "s", "--on=total"]);
    repo.ctx(&["source", "update", "lib", "--at", &"a".repeat(40)]);
    assert_eq!(
        repo.git(&["grep", "--count", "kept", REF]).replace(&format!("{REF}:"), ""),
        "knowledge/structure.yaml:2\nlater/thing.txt:1\nmanifest.yaml:1\nsources/lib.yaml:1"
    );
}
