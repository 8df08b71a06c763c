//! Other repositories, read through a local clone.

use super::{REF, claim_path, findings, section, written};
use crate::support::{Repo, column, warning_codes};

/// The shop, with `core/` of a ledger beside it registered. Gives the ledger and its registered commit too.
fn registered() -> (Repo, Repo, String) {
    let repo = Repo::shop();
    repo.git(&["init", "--initial-branch=main", "../ledger"]);
    let ledger = repo.at("../ledger");
    ledger.git(&["remote", "add", "origin", "https://user:secret@gitlab.com/example/ledger.git"]);
    let commit = ledger.commit_files("//- core/book.py\ndef post(entry):\n    return append(entry)\n//- private/keys.py\ndef post_key(): pass");
    repo.ctx(&["source", "add", "ledger", "../ledger", "--subpath=core/"]);
    (repo, ledger, commit)
}

#[test]
fn a_local_clone_is_mapped_and_its_origin_recorded() {
    let (repo, ledger, commit) = registered();
    assert_eq!(
        repo.stored("sources/ledger.yaml"),
        format!("remote: https://gitlab.com/example/ledger.git\ncommit: {commit}\nsubpath: core\n")
    );
    assert_eq!(
        repo.git(&["config", "ctx.source.ledger.path"]),
        dunce::canonicalize(&ledger.path).unwrap().to_str().unwrap()
    );
    assert_eq!(column(&repo.json(&["source", "list"])["sources"], "name available"), ["ledger true"]);
    assert_eq!(column(&repo.json(&["describe"])["sources"], "name"), ["self", "ledger"]);
}

#[test]
fn reads_stay_at_the_recorded_commit_and_within_the_subpath() {
    let (repo, ledger, commit) = registered();
    ledger.replace("core/book.py", "append", "insert");
    let packet = repo.json(&["context", "post an entry", "--source=ledger"]);
    assert_eq!([&packet["pins"]["source"], &packet["pins"]["source_commit"]], ["ledger", &commit]);
    assert_eq!(column(&packet["files"], "path"), ["core/book.py"]);
    assert!(repo.ctx(&["read", "core/book.py", "--source=ledger"]).contains("append"));
    assert!(repo.ctx(&["read", "core/book.py", "--source=ledger", "--at=main"]).contains("insert"));
    assert_eq!(repo.json(&["grep", "post", "--source=ledger"])["total"], 1);
    repo.run(&["read", "private/keys.py", "--source=ledger"]).fails_with_answer("is not in this commit");
    assert!(!ledger.path.join(".git/ctx").exists());
}

#[test]
fn a_citation_stores_no_text_and_goes_stale_only_when_the_source_is_updated() {
    let (repo, ledger, commit) = registered();
    let id =
        repo.claim("Entries are only appended", &["--source=ledger", "--on=post", "--quote=append(entry)"]);
    assert!(!repo.stored(&claim_path(&id)).contains("def post"));
    let anchors = repo.json(&["claim", "show", &id])["claim"]["anchors"].take();
    assert_eq!(
        column(&anchors, "source url"),
        [format!("ledger https://gitlab.com/example/ledger/-/blob/{commit}/core/book.py#L1-2")]
    );
    assert_eq!(
        written(&repo.json(&["context", "post", "--source=ledger"])["code_knowledge"]),
        ["Entries are only appended"]
    );
    assert_eq!(written(&repo.json(&["context", "entries are appended"])["code_knowledge"]), [""; 0]);

    ledger.replace("core/book.py", "(entry)\n", "( entry )\n");
    repo.ctx(&["source", "update", "ledger"]);
    ledger.replace("core/book.py", "append", "insert");
    assert_eq!(repo.state(&id, "freshness tier"), "fresh 3");
    repo.ctx(&["source", "update", "ledger"]);
    assert_eq!(written(&findings(&repo, &["check"])["stale_claims"]), ["Entries are only appended"]);
}

#[test]
fn without_the_clone_the_words_still_come_and_say_so() {
    let (repo, _, commit) = registered();
    let id = repo.claim("Words", &["--source=ledger", "--on=post"]);
    repo.page("ledger", &section("posting", "Posting is final."));
    repo.ctx(&["page", "cite", "ledger", "posting", "--on=total"]);
    repo.ctx(&["page", "cite", "ledger", "posting", "--source=ledger", "--on=core/book.py:2"]);
    let mate = repo.cloned("mate", &[]);
    mate.git(&["fetch", "origin", &format!("{REF}:{REF}")]);

    let read = mate.json(&["page", "read", "ledger"]);
    assert_eq!(column(&read["files"][0]["references"], "source freshness"), ["self fresh", "ledger unknown"]);
    assert_eq!(warning_codes(&read), ["source_unavailable"]);
    assert!(
        warning_codes(&mate.json(&["context", "posting is final"]))
            .contains(&"source_unavailable".to_owned())
    );
    assert_eq!(mate.state(&id, "freshness usable"), "unknown true");
    let absent = format!("commit {} of `ledger` is not available locally", &commit[..12]);
    mate.run(&["ls", "--source=ledger", "--offline"]).fails_with_answer(&absent);
    mate.git(&["config", "ctx.source.ledger.path", "../repo"]);
    mate.run(&["ls", "--source=ledger", "--offline"]).fails_with_answer(&absent);

    let tip = mate.git(&["rev-parse", REF]);
    mate.ctx(&["source", "add", "ledger", "../ledger"]);
    assert_eq!((mate.state(&id, "freshness"), mate.git(&["rev-parse", REF])), ("fresh".to_owned(), tip));
    assert_eq!(warning_codes(&mate.json(&["source", "remove", "ledger"])), ["source_unavailable"]);
    assert_eq!(mate.state(&id, "freshness"), "unknown");
}

#[test]
fn a_repository_may_hold_nothing_but_knowledge() {
    let (repo, ..) = registered();
    repo.git(&["init", "--bare", "../wiki.git"]);
    let wiki = repo.at("../wiki.git");
    wiki.ctx(&["source", "add", "ledger", "../ledger", "--forge=gitea"]);
    wiki.claim("Words", &["--source=ledger", "--on=post"]);
    let listed = wiki.json(&["claim", "list"]);
    assert!(listed["pins"]["source_commit"].is_null());
    assert!(listed["claims"][0]["anchors"][0]["url"].as_str().unwrap().contains("/src/commit/"));
    assert_eq!(wiki.json(&["check"])["total"], 0);
    wiki.refuses(&["claim", "add", "X", "--on=post"], "", 1, "HEAD has no commits yet");
}

#[test]
fn invalid_registrations_write_nothing() {
    let (repo, _, commit) = registered();
    let at = format!("--at={commit}");
    let refusals: [(&[&str], i32, &str); 10] = [
        (&["self", "../ledger"], 2, "reserved"),
        (&["knowledge", "../ledger"], 2, "reserved"),
        (&["../x", "../ledger"], 2, "not a valid source name"),
        (&["x", "../nowhere"], 1, "neither a URL nor a directory"),
        (&["x", "shop"], 1, "not the root of a git repository"),
        (&["x", "../ledger", "--subpath=absent"], 1, "is not a directory"),
        (&["x", "../ledger", "--at=absent"], 1, "unknown revision"),
        (&["x", "https://user:secret@example.com/x", &at], 1, "contains credentials"),
        (&["x", "ext::sh -c true", &at], 1, "remote helper"),
        (&["ledger", "../ledger", "--subpath=private"], 1, "registered already"),
    ];
    for (arguments, code, words) in refusals {
        repo.refuses(&[&["source", "add"], arguments].concat(), "", code, words);
    }
    repo.refuses(&["source", "remove", "leger"], "", 1, "the sources are\n  ledger");
    repo.run(&["ls", "--source=ledger", "--worktree"]).fails(2, "own code");
    repo.run(&["context", "x", "--source=knowledge"]).fails(2, "works only with read, grep and ls");
}
