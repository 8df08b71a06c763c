//! Submodules are part of their parent, each at the commit of its gitlink.

use super::warning;
use crate::support::servers::Listener;
use crate::support::{Repo, column, warning_codes};

const FILES: [&str; 2] = ["-c", "protocol.file.allow=always"];

/// A parent with `libs/books`, which has `tax`.
fn parent() -> Repo {
    let parent = Repo::with("//- app.py\nfrom libs.books.core import post\ndef pay(): post()");
    parent.sibling("tax", "//- rates.py\ndef rate(): return 'first'");
    let books = parent.sibling(
        "books",
        "//- core.py\ndef post(): return 'first'\n//- .ctx/proposals/a.yaml\ntext: first secret",
    );
    books.git(&[&FILES[..], &["submodule", "add", "../tax"]].concat());
    books.commit();
    parent.git(&[&FILES[..], &["submodule", "add", "--name", "ledger", "../books", "libs/books"]].concat());
    parent.git(&[&FILES[..], &["submodule", "update", "--init", "--recursive"]].concat());
    parent.commit();
    parent
}

fn found(repo: &Repo, options: &[&str]) -> Vec<String> {
    column(&repo.json(&[&["grep", "first|second"], options].concat())["matches"], "source path")
}

const BOTH: [&str; 2] = ["self libs/books/core.py", "self libs/books/tax/rates.py"];

#[test]
fn every_read_sees_their_files_under_their_paths() {
    let parent = parent();
    assert_eq!(found(&parent, &[]), BOTH);
    let packet = parent.json(&["context", "rate"]);
    assert_eq!(
        (&packet["evidence"][0]["symbol"], warning_codes(&packet)),
        (&"libs/books/tax/rates.py#rate".into(), vec![])
    );
    assert_eq!(
        column(&parent.json(&["change-impact", "post"])["callers"], "id status"),
        ["app.py#pay exact"]
    );
    assert!(parent.ctx(&["read", "libs/books/tax/rates.py"]).contains("'first'"));
    assert_eq!(column(&parent.json(&["ls", "libs"])["entries"], "path kind"), ["libs/books submodule"]);
    assert_eq!(
        column(&parent.json(&["ls", "libs/books/tax"])["entries"], "path kind"),
        ["libs/books/tax/rates.py file"]
    );
}

#[test]
fn each_commit_of_the_parent_has_its_own_version_whatever_is_checked_out() {
    let (parent, options) = (parent(), ["context", "post", "--format=json"]);
    let (books, before) = (parent.at("libs/books"), parent.ctx(&options));
    books.commit_files("//- core.py\ndef post(): return 'second'");
    assert_eq!(warning_codes(&parent.json(&options[..2])), ["worktree_differs"]);
    assert!(parent.ctx(&["read", "libs/books/core.py"]).contains("'first'"));
    parent.commit();
    let after = parent.ctx(&options);
    assert!(after.contains("'second'"));
    let change = &parent.json(&["change-impact", "--base=HEAD~"]);
    assert_eq!(column(&change["change"]["files"], "path change"), ["libs/books/core.py modified"]);
    assert_eq!(column(&change["callers"], "id"), ["app.py#pay"]);

    parent.git(&["submodule", "deinit", "--force", "--all"]);
    assert_eq!(parent.ctx(&options), after);
    parent.git(&["rm", "--quiet", "libs/books"]);
    parent.commit();
    assert_eq!(found(&parent, &[]), [""; 0]);
    parent.ctx(&["index", "--clear"]);
    assert_eq!(parent.ctx(&[&options[..], &["--at=HEAD~2"]].concat()), before);
    parent.git(&["worktree", "add", "--detach", "../linked", "HEAD~2"]);
    assert_eq!(found(&parent.at("../linked"), &[]), BOTH);
}

#[test]
fn uncommitted_edits_in_them_are_laid_over_too() {
    let parent = parent();
    parent.write("libs/books/tax/new.py", "def second(): pass\n");
    std::fs::remove_file(parent.path.join("libs/books/core.py")).unwrap();
    assert_eq!(found(&parent, &["--worktree"]), ["self libs/books/tax/new.py", BOTH[1]]);
    let impact = parent.json(&["change-impact", "--worktree"]);
    assert_eq!(column(&impact["change"]["dangling"], "path"), ["app.py"; 2]);
}

#[test]
fn one_that_is_not_here_gets_a_warning_with_the_remedy_until_it_is() {
    let clone = parent().cloned("clone", &[]);
    for command in [
        &["context", "post"][..],
        &["grep", "post"],
        &["grep", "x", "libs/books/core.py"],
        &["symbols", "search", "pay"],
        &["files", "search", "core"],
    ] {
        let said = warning(&clone.json(command), "submodule_missing");
        assert!(
            said.contains("`libs/books`") && said.contains("git submodule update --init"),
            "{command:?}: {said}"
        );
    }
    assert_eq!(warning_codes(&clone.json(&["grep", "post", "app.py"])), [""; 0]);
    clone
        .run(&["read", "libs/books/core.py"])
        .fails_with_answer("`libs/books` is a submodule, and its commit is not available locally");

    clone.git(&[&FILES[..], &["submodule", "update", "--init"]].concat());
    let packet = clone.json(&["context", "post"]);
    assert_eq!(packet["evidence"][0]["symbol"], "libs/books/core.py#post");
    assert!(warning(&packet, "submodule_missing").contains("`libs/books/tax`"));
    clone.commit_files("//- .ctx.yaml\nexclude: [libs/books/tax]");
    assert_eq!(warning(&clone.json(&["context", "post"]), "submodule_missing"), "");
}

#[test]
fn they_are_fetched_only_when_that_is_asked_for_and_the_mode_allows_it() {
    let parent = parent();
    let git = Listener::git(&parent);
    let clone = |name| {
        let clone = parent.cloned(name, &[]);
        clone.git(&["remote", "set-url", "origin", &format!("git://{}/repo", git.address)]);
        clone
    };
    let first = clone("first");
    for options in [&[][..], &["--source=self", "--offline"], &["--source=self", "--access=remote"]] {
        assert_eq!(found(&first, options), [""; 0]);
    }
    first.ctx(&["context", "post", "--access=local"]);
    assert_eq!(git.connections(), 0);

    assert_eq!(found(&first, &["--access=local"]), BOTH);
    let packet = clone("second").json(&["context", "rate", "--source=self"]);
    assert_eq!(
        (&packet["evidence"][0]["path"], &packet["safety"]["network_used"]),
        (&"libs/books/tax/rates.py".into(), &true.into())
    );
    assert_eq!(warning(&packet, "worktree_differs"), "");
    let third = clone("third");
    third.ctx(&["index"]);
    assert_eq!(found(&third, &["--offline"]), BOTH);
    assert_eq!(third.git(&["status", "--porcelain"]) + &third.git(&["submodule", "status"])[..1], "-");
}

#[test]
fn those_of_a_source_come_with_source_fetch() {
    let parent = parent();
    let (git, other) = (Listener::git(&parent), parent.sibling("other", "//- a.py\nx = 1"));
    parent.git(&["config", "uploadpack.allowFilter", "true"]);
    other.ctx(&["source", "add", "shop", &format!("git://{}/repo", git.address)]);
    let said = warning(&other.across(&["context", "rate"]), "submodule_missing");
    assert!(said.contains("`shop:/libs/books`") && said.contains("`git ctx source fetch shop`"), "{said}");
    other.ctx(&["source", "fetch", "shop"]);
    assert_eq!(
        column(&other.across(&["context", "rate"])["evidence"], "source path")[0],
        "shop libs/books/tax/rates.py"
    );
}

#[test]
fn a_claim_on_their_code_goes_stale_with_the_gitlink_and_is_unknown_without_them() {
    let parent = parent();
    parent.ctx(&["claim", "add", "It returns first", "--on=post"]);
    let freshness =
        |repo: &Repo| column(&repo.json(&["claim", "list", "--origin=agent"])["claims"], "freshness");
    assert_eq!(freshness(&parent), ["fresh"]);
    let clone = parent.cloned("clone", &[]);
    clone.git(&["fetch", "origin", "refs/ctx/knowledge:refs/ctx/knowledge"]);
    assert_eq!(freshness(&clone), ["unknown"]);
    parent.at("libs/books").commit_files("//- core.py\ndef post(): return 'second'");
    parent.commit();
    assert_eq!(freshness(&parent), ["changed"]);
}

#[test]
fn a_gitmodules_file_cannot_lead_to_another_folder_or_run_anything() {
    let parent = parent().cloned("clone", &[]);
    let books = dunce::canonicalize(parent.at("../books/.git").path).unwrap().display().to_string();
    for (name, url) in [
        ("../../../books/.git", "--upload-pack=touch ran"),
        (&books, ""),
        ("a", "ext::touch ran"),
        ("b", &books),
    ] {
        parent.write(".gitmodules", format!("[submodule \"{name}\"]\npath = libs/books\nurl = {url}\n"));
        parent.commit();
        let answer = parent.json(&["grep", "first", "--source=self"]);
        assert_eq!(answer["total"], 0, "{name}");
        assert_ne!(warning(&answer, "submodule_missing"), "");
    }
    assert!(!parent.path.join("ran").exists());
}

#[test]
fn a_gitmodules_file_reads_the_same_however_it_was_saved() {
    let parent = parent();
    parent.write(
        ".gitmodules",
        "\u{feff}; Ours\r\n[SubModule \"ledger\"]\r\n  PATH = \"libs/books/\" # here\r\n  url = ../books",
    );
    parent.commit();
    parent.git(&["-C", "libs/books", "config", "--unset", "core.worktree"]);
    std::fs::remove_dir_all(parent.path.join("libs/books")).unwrap();
    assert_eq!(found(&parent, &[]), BOTH);
}

#[test]
fn a_change_of_the_gitlink_is_compared_by_symbols_or_else_said_not_to_be() {
    let parent = parent();
    parent.write("vendor/.keep", "");
    parent.git(&["mv", "libs/books", "vendor/books"]);
    parent.commit();
    parent.at("vendor/books").commit_files("//- core.py\ndef post(): return 'second'");
    parent.commit();
    let changed = |repo: &Repo| repo.json(&["change-impact", "--base=HEAD~"]);
    assert_eq!(
        column(&changed(&parent)["change"]["symbols"], "id change"),
        ["vendor/books/core.py#post modified"]
    );

    let moved = parent.git(&["rev-parse", "HEAD:vendor/books"]);
    for commit in ["1".repeat(moved.len()), moved] {
        parent.git(&["update-index", "--cacheinfo", &format!("160000,{commit},vendor/books")]);
        parent.git(&["commit", "-m", "Move it"]);
    }
    let answer = changed(&parent);
    assert_eq!(column(&answer["change"]["files"], "path change"), ["vendor/books modified"]);
    assert!(warning(&answer, "submodule_missing").starts_with("Not compared: the submodule `vendor/books`"));
}
