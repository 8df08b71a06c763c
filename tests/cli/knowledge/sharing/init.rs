//! The one command for a fresh clone.

use super::{note, team, texts, tip};
use crate::support::{Repo, warning_codes};

#[test]
fn it_pulls_the_knowledge_and_then_a_plain_fetch_tracks_it() {
    let (_, [a, b]) = team();
    note(&a, "First");
    a.ctx(&["sync"]);
    assert_eq!(b.json(&["init"])["received"]["claims"], 1);
    let config = b.git(&["config", "--local", "--list"]);
    b.ctx(&["init"]);
    assert_eq!((b.git(&["config", "--local", "--list"]), tip(&b)), (config, tip(&a)));

    note(&a, "Second");
    a.ctx(&["sync"]);
    note(&b, "Unshared");
    let before = b.json(&["context", "retry", "--budget=500"]);
    b.git(&["pull"]);
    let mut behind = b.json(&["context", "retry", "--budget=500"]);
    assert_eq!(behind["warnings"].as_array_mut().unwrap().remove(0)["code"], "knowledge_behind");
    assert_eq!(behind, before);
    b.ctx(&["sync", "--pull"]);
    assert_eq!((texts(&b).len(), warning_codes(&b.json(&["ls"]))), (3, vec![]));
}

#[test]
fn where_the_remote_has_none_it_begins_the_ref_and_breaks_neither_fetch_nor_push() {
    let (remote, [repo]) = team();
    assert_eq!(repo.json(&["init"])["created"], true);
    assert_eq!(repo.json(&["init"])["created"], false);
    repo.git(&["fetch"]);
    let commit = repo.commit();
    repo.git(&["push"]);
    assert_eq!((remote.git(&["rev-parse", "main"]), tip(&remote)), (commit, String::new()));
}

#[test]
fn it_never_fails_a_packages_install() {
    let (remote, [repo]) = team();
    repo.git(&["remote", "set-url", "origin", "../nowhere.git"]);
    assert_eq!(
        (warning_codes(&repo.json(&["init"])), tip(&repo)),
        (vec!["not_synced".to_owned()], String::new())
    );
    let mirrored = remote.cloned("mirror", &["--mirror"]).json(&["init"]);
    assert_eq!(warning_codes(&mirrored), ["not_synced"]);
    assert_eq!(mirrored["remote"], "origin");
    let outside = repo.at("..").run(&["init"]);
    assert!(
        outside.code == Some(0) && outside.stderr.contains("nothing was set up: not a git repository"),
        "{outside}"
    );
    assert_eq!(Repo::init(&[]).json(&["init"])["created"], true);
}

#[test]
fn a_ci_job_is_told_what_its_checkout_lacks() {
    let (remote, [repo]) = team();
    repo.git(&["push", "origin", "main:work"]);
    let job = remote.cloned("job", &["--single-branch", "--branch=work"]);
    let check = ["check", "--base=origin/main", "--format=github"];
    job.run(&check).fails(1, "`git fetch origin main:refs/remotes/origin/main`");
    job.git(&["fetch", "origin", "main:refs/remotes/origin/main"]);
    assert!(job.ctx(&check).starts_with("::warning title=no_knowledge::"));
}
