//! Set-ups that git honours, and so must `git ctx`.

use crate::support::{Outcome, Repo, warning_codes};

const REF: &str = "refs/ctx/knowledge";

fn with_claim() -> Repo {
    let repo = Repo::shop();
    repo.ctx(&["claim", "add", "Three tries", "--on=Payout.retry"]);
    repo
}

fn link(repo: &Repo) -> serde_json::Value {
    repo.json(&["claim", "list"])["claims"][0]["anchors"][0]["url"].take()
}

#[test]
fn settings_on_gits_command_line_count() {
    let repo = with_claim();
    for name in ["origin", "other"] {
        repo.git(&["init", "--bare", &format!("../{name}.git")]);
        repo.git(&["remote", "add", name, &format!("../{name}.git")]);
    }
    repo.git(&["-c", "ctx.remote=other", "-c", "some.thing=it's odd", "ctx", "sync"]);
    let has_ref = |name: &str| !repo.at(&format!("../{name}.git")).git(&["for-each-ref", REF]).is_empty();
    assert_eq!(["origin", "other"].map(has_ref), [false, true]);
}

#[test]
fn a_link_follows_instead_of_but_not_to_a_mirror() {
    let repo = with_claim();
    let expected = format!(
        "https://github.com/example/shop/blob/{}/shop/payouts.py#L22-L25",
        repo.git(&["rev-parse", "HEAD"])
    );
    repo.git(&["remote", "add", "origin", "gh:example/shop"]);
    repo.git(&["config", "url.git@github.com:.insteadOf", "gh:"]);
    assert_eq!(link(&repo), expected);
    repo.git(&["remote", "set-url", "origin", "https://github.com/example/shop.git"]);
    repo.git(&["config", "url.https://mirror.example.com/.insteadOf", "https://github.com/"]);
    assert_eq!(link(&repo), expected);
}

#[test]
fn a_link_follows_an_alias_of_ssh() {
    let repo = with_claim();
    repo.write("../home/.ssh/config", "Host work github.com-work\n  HostName github.com\n");
    for alias in ["work", "github.com-work"] {
        repo.git(&["config", "remote.origin.url", &format!("git@{alias}:example/shop.git")]);
        assert!(
            link(&repo).as_str().is_some_and(|url| url.starts_with("https://github.com/example/shop/blob/")),
            "{alias}"
        );
    }
}

/// Only root can give a repository away.
#[cfg(unix)]
#[test]
fn another_users_repository_is_refused_until_it_is_a_safe_directory() {
    let repo = with_claim();
    repo.git(&["init", "--bare", "../origin.git"]);
    repo.git(&["remote", "add", "origin", "../origin.git"]);
    repo.git(&["config", "remote.origin.uploadpack", "touch ../ran; git-upload-pack"]);
    repo.git(&["config", "safe.directory", "*"]);
    if !repo.command("chown").args(["-R", "54321", "."]).output().unwrap().status.success() {
        return;
    }
    for command in [&["sync"][..], &["claim", "add", "Mine", "--on=Payout.retry"], &["context", "retry"]] {
        repo.run(command).fails(1, "safe.directory");
    }
    let outside = repo.at("..").with_variable("CLAUDE_PROJECT_DIR", repo.path.to_str().unwrap());
    crate::support::client::Client::start(&outside, &[]).refuses(
        "list",
        serde_json::json!({}),
        "safe.directory",
    );
    assert!(!repo.path.join("../ran").exists());
    repo.write(
        "../home/.gitconfig",
        format!("[safe]\ndirectory = {}\n", dunce::canonicalize(&repo.path).unwrap().display()),
    );
    repo.ctx(&["sync"]);
    assert!(repo.path.join("../ran").exists());
}

#[test]
fn a_namespace_of_a_bare_repository_is_read_as_git_serves_it() {
    let repo = with_claim();
    let old = repo.git(&["rev-parse", "HEAD"]);
    repo.commit_files("//- later.py\npass");
    let bare = repo.cloned("host.git", &["--bare"]);
    let inside = |name: &str| format!("refs/namespaces/team/{name}");
    repo.git(&[
        "push",
        "../host.git",
        &format!("{old}:{}", inside("refs/heads/main")),
        &format!("{REF}:{}", inside(REF)),
    ]);
    bare.git(&["symbolic-ref", &inside("HEAD"), &inside("refs/heads/main")]);
    let team = bare.with_variable("GIT_NAMESPACE", "team");
    let pins = team.json(&["ls"])["pins"].take();
    assert_eq!([&pins["source_commit"], &pins["knowledge_commit"]], [&old, &repo.git(&["rev-parse", REF])]);
    assert!(bare.json(&["ls"])["pins"]["knowledge_commit"].is_null());
}

#[test]
fn a_sync_in_a_namespace_keeps_the_clones_own_refs_where_git_does() {
    let repo = with_claim().with_variable("GIT_NAMESPACE", "team");
    repo.git(&["init", "--bare", "../host.git"]);
    repo.git(&["remote", "add", "origin", "../host.git"]);
    repo.ctx(&["claim", "add", "Another", "--on=Payout.send"]);
    repo.ctx(&["sync"]);
    let (tip, host) = (repo.git(&["rev-parse", REF]), repo.at("../host.git"));
    assert_eq!(
        host.git(&["for-each-ref", "--format=%(refname) %(objectname)"]),
        format!("refs/namespaces/team/{REF} {tip}")
    );
    assert_eq!(repo.json(&["claim", "list"])["total"], 2);
}

#[test]
fn a_file_that_git_converts_is_edited_only_if_git_says_so() {
    let repo = Repo::init(&[]);
    repo.git(&["config", "filter.case.clean", "tr A-Z a-z"]);
    repo.git(&["config", "filter.case.smudge", "tr a-z A-Z"]);
    repo.write(
        ".gitattributes",
        "filter.py filter=case\nident.py ident\nwide.py working-tree-encoding=UTF-16LE\n",
    );
    repo.write("filter.py", "def one(): pass\n");
    repo.write("ident.py", "# $Id$\ndef two(): pass\n");
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    repo.write("wide.py", wide("def three(): pass\n"));
    repo.commit();
    let files = ["filter.py", "ident.py", "wide.py"];
    files.iter().for_each(|file| std::fs::remove_file(repo.path.join(file)).unwrap());
    repo.git(&["checkout", "."]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    for file in files {
        assert_eq!(warning_codes(&repo.json(&["read", file])), [""; 0], "{file}");
        assert_eq!(repo.json(&["read", file, "--worktree"])["files"], repo.json(&["read", file])["files"]);
        repo.ctx(&["claim", "add", "It is there", "--on", file]);
    }
    assert_eq!(repo.json(&["change-impact", "--worktree"])["change"]["files"], serde_json::json!([]));
    repo.write("filter.py", "DEF UNO(): PASS\n");
    repo.write("wide.py", wide("def tres(): pass\n"));
    for file in ["filter.py", "wide.py"] {
        assert_eq!(warning_codes(&repo.json(&["read", file])), ["worktree_differs"], "{file}");
    }
}

#[test]
fn a_replaced_blob_or_tree_reads_alike_warm_and_cold() {
    for path in ["pay/fee.py", "pay"] {
        let repo = Repo::with("//- pay/fee.py\ndef replacement(): pass");
        repo.commit_files("//- pay/fee.py\ndef original(): pass");
        let answers =
            || [["symbols", "get", "pay/fee.py"], ["grep", "def", "pay"]].map(|command| repo.ctx(&command));
        let before = answers();
        let [new, old] =
            ["HEAD~", "HEAD"].map(|commit| repo.git(&["rev-parse", &format!("{commit}:{path}")]));
        repo.git(&["replace", &old, &new]);
        let warm = answers();
        repo.ctx(&["index", "--clear"]);
        assert_eq!(warm, answers(), "{path}");
        assert!(warm.iter().all(|answer| answer.contains("replacement")), "{warm:?}");
        repo.git(&["replace", "-d", &old]);
        assert_eq!(answers(), before, "{path}");
    }
}

#[test]
fn a_fresh_clone_is_told_of_the_teams_knowledge() {
    let warnings = |repo: &Repo, command: &[&str]| repo.json(command)["warnings"].to_string();
    assert_eq!(warnings(&Repo::shop().cloned("plain", &[]), &["context", "retry"]), "[]");
    let clone = with_claim().cloned("fresh", &[]);
    let commands = [&["context", "retry"][..], &["claim", "list"], &["describe"]];
    for command in commands {
        assert!(warnings(&clone, command).contains("`git ctx init`"), "{command:?}");
    }
    Outcome::from(clone.command("git").args(["ctx", "init"]).output().unwrap()).success();
    assert_eq!(commands.map(|command| warnings(&clone, command)), ["[]"; 3]);
}
