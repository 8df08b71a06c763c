//! Which commits a server reads, and what no call can get out of it or change.

use serde_json::{Value, json};

use super::{Client, all_replies, shop_with_knowledge};
use crate::support::{Repo, column, warning_codes};

const MARKER: &str = "zanzibar";

fn add_withheld(repo: &Repo) -> String {
    let claim = repo.json(&[
        "claim",
        "add",
        &format!("Retry payouts in {MARKER}"),
        "--on=Payout.retry",
        "--kind=safety",
    ]);
    claim["claim"]["id"].as_str().unwrap().to_owned()
}

fn symbol(client: &mut Client) -> Value {
    client.json("code_symbols_get", json!({"symbol_id": "Payout.retry"}))
}

#[test]
fn an_approval_a_commit_and_an_edit_reach_a_following_server_and_not_a_pinned_one() {
    let repo = shop_with_knowledge();
    let claim = add_withheld(&repo);
    let (mut pinned, mut following) = (Client::start(&repo, &[]), Client::start(&repo, &["--follow"]));
    let (before, first) = (all_replies(&mut pinned, &json!({})), symbol(&mut pinned));
    assert!(!symbol(&mut following).to_string().contains(MARKER));

    repo.ctx(&["review", "approve", &claim, "-m", "Yes", "--reviewer=Test"]);
    assert_eq!(all_replies(&mut pinned, &json!({})), before);
    assert!(symbol(&mut following).to_string().contains(MARKER));

    let commit =
        repo.commit_files("//- shop/late.py\nfrom shop import Payout\ndef late(it: Payout): it.retry()");
    repo.write("shop/edit.py", "from shop import Payout\ndef edit(it: Payout): it.retry()\n");
    let (mut old, new) = (symbol(&mut pinned), symbol(&mut following));
    assert_eq!(old["warnings"].as_array_mut().unwrap().remove(0)["code"], "pin_behind");
    assert_eq!(old, first);
    assert_eq!((&new["pins"]["source_commit"], &new["pins"]["worktree"]), (&json!(commit), &json!(true)));
    let users = column(&new["relations"], "subject");
    assert!(
        ["shop/late.py#late", "shop/edit.py#edit"].iter().all(|id| users.contains(&(*id).to_owned())),
        "{users:?}"
    );
    assert_eq!(
        column(&following.json("code_change_impact", json!({}))["change"]["files"], "path"),
        ["shop/edit.py"]
    );
    assert_eq!(pinned.json("list", json!({"revision": "HEAD"}))["pins"], first["pins"]);
    assert_eq!(pinned.json("list", json!({"revision": "main"}))["pins"]["source_commit"], *commit);
}

#[test]
fn a_server_that_started_without_knowledge_stays_without() {
    let repo = Repo::shop();
    let mut client = Client::start(&repo, &[]);
    repo.ctx(&["claim", "add", "Late", "--on=Payout.retry"]);
    assert_eq!(symbol(&mut client)["pins"]["knowledge_commit"], Value::Null);
    client.refuses(
        "list",
        json!({"knowledge_revision": repo.git(&["rev-parse", "refs/ctx/knowledge"])}),
        "reads no knowledge",
    );
}

#[test]
fn a_knowledge_revision_is_an_assertion() {
    let repo = shop_with_knowledge();
    let mut client = Client::start(&repo, &[]);
    let [own, earlier] =
        ["refs/ctx/knowledge", "refs/ctx/knowledge~"].map(|name| repo.git(&["rev-parse", name]));
    assert_eq!(
        client.json("list", json!({"knowledge_revision": own[..12]}))["pins"]["knowledge_commit"],
        *own
    );
    client.refuses(
        "list",
        json!({"knowledge_revision": earlier}),
        &format!("reads the knowledge commit {own}"),
    );
}

#[test]
fn no_tool_gives_out_a_withheld_claim_or_changes_a_ref() {
    let repo = shop_with_knowledge();
    let claim = add_withheld(&repo);
    let rejected = repo.json(&["claim", "add", &format!("Rejected {MARKER}"), "--on=Payout.retry"])["claim"]
        ["id"]
        .take();
    repo.ctx(&["review", "reject", rejected.as_str().unwrap(), "-m", MARKER, "--reviewer=Test"]);
    repo.ctx(&["export", "exported"]);
    repo.git(&["branch", "notes", "refs/ctx/knowledge"]);
    repo.git(&["tag", "-a", "-m", "Notes", "noted", "refs/ctx/knowledge"]);
    let file = format!("claims/{}/{claim}.yaml", &claim[..2]);
    let ids = ["notes", "notes^{tree}", "notes:claims", &format!("notes:{file}")]
        .map(|name| repo.git(&["rev-parse", name]));
    let names =
        ["notes", "noted", "notes~", "refs/ctx/knowledge", "notes:claims", "notes^{tree}"].map(str::to_owned);
    let state = || {
        [
            repo.git(&["for-each-ref"]),
            repo.git(&["status", "--porcelain"]),
            repo.git(&["config", "--local", "--list"]),
        ]
    };
    let before = state();

    for options in [&[][..], &["--follow"]] {
        let mut client = Client::start(&repo, options);
        let mut replies = Vec::new();
        for source in ["self", "knowledge", "../claims"] {
            for revision in ids.iter().chain(&names).map(|name| json!(name)).chain([Value::Null]) {
                let place = json!({"source": source, "revision": revision});
                let paths = [
                    file.clone(),
                    format!("../{file}"),
                    format!("knowledge/../{file}"),
                    format!("exported/{file}"),
                    ".git/ctx/task-context.json".to_owned(),
                ];
                let calls = [
                    ("read_many", json!({"files": paths})),
                    ("search", json!({"query": "zanz.bar"})),
                    ("search", json!({"query": "zanz.bar", "paths": ["../claims", "exported"]})),
                    ("list", json!({"recursive": true})),
                ];
                replies.extend(calls.map(|(tool, arguments)| {
                    client.try_call(tool, super::with(arguments, &place)).unwrap_or_else(|error| error)
                }));
            }
        }
        replies.extend(
            [json!({}), json!({"revision": "notes"})].iter().flat_map(|more| all_replies(&mut client, more)),
        );
        replies.push(client.try_call("task_context", json!({"task": "retry", "base": "notes"})).unwrap_err());
        replies.iter().for_each(|reply| assert!(!reply.contains(MARKER), "{reply}"));
        // Whether a search of commit messages finds anything must not show.
        let [hit, miss] = [MARKER, "nowhere"].map(|word| {
            client.try_call("list", json!({"revision": format!(":/{word}")})).unwrap_err().replace(word, "")
        });
        assert_eq!(hit, miss);
    }
    assert_eq!(state(), before);
}

#[test]
fn a_revision_is_reachable_or_recorded_and_never_a_stash() {
    let repo = Repo::shop();
    repo.git(&["switch", "--create", "short-lived"]);
    let cited = repo.commit_files("//- a.py\ndef a(): pass");
    repo.ctx(&["claim", "add", "Cited", "--on=a.py#a"]);
    let dropped = repo.commit_files("//- secret.txt\nkey");
    repo.git(&["switch", "main"]);
    repo.git(&["branch", "-D", "short-lived"]);
    repo.write("shop/cart.py", "def stashed(): pass\n");
    repo.git(&["stash"]);
    repo.ctx(&["claim", "add", "On a stash", "--on=shop/cart.py", "--at=stash"]);
    repo.git(&["tag", "first"]);
    repo.commit_files("//- b.txt\nb");

    let mut client = Client::start(&repo, &[]);
    for revision in [&cited, "first", "HEAD~1", "main^"] {
        assert_eq!(
            client.json("list", json!({"revision": revision}))["pins"]["source_commit"],
            *repo.git(&["rev-parse", revision])
        );
    }
    for revision in
        [&dropped, "stash", "stash^2", &repo.git(&["rev-parse", "stash"]), "HEAD@{2}", "--all", "HEAD:shop"]
    {
        client.refuses("list", json!({"revision": revision}), "is not a revision that this server reads");
        client.refuses(
            "code_change_impact",
            json!({"base": revision}),
            "is not a revision that this server reads",
        );
    }
}

#[test]
fn another_source_is_read_at_its_recorded_commit() {
    let (repo, ledger) =
        (Repo::shop(), Repo::with("//- core/book.py\ndef book(): pass\n//- private.txt\nno"));
    ledger.git(&["remote", "add", "origin", "https://example.com/ledger.git"]);
    repo.ctx(&["source", "add", "ledger", ledger.path.to_str().unwrap(), "--subpath=core"]);
    ledger.commit_files("//- core/book.py\ndef renamed(): pass");
    let mut client = Client::start(&repo, &["--follow"]);
    let found = client.json("code_symbols_search", json!({"query": "book", "source": "ledger"}));
    assert_eq!(
        (column(&found["symbols"], "id"), warning_codes(&found)),
        (vec!["core/book.py#book".to_owned()], vec![])
    );
    client.refuses(
        "read",
        json!({"path": "private.txt", "source": "ledger", "revision": "main"}),
        "is not in this commit",
    );
}

#[test]
fn only_a_pinned_server_says_that_a_missing_file_may_be_uncommitted() {
    let repo = shop_with_knowledge();
    let hint =
        |options| Client::start(&repo, options).try_call("read", json!({"path": "none.py"})).unwrap_err();
    let many = Client::start(&repo, &[]).try_call("read_many", json!({"files": ["none.py"]})).unwrap();
    assert!(many.contains("--follow") && !many.contains("--worktree"), "{many}");
    assert!(hint(&[]).ends_with("root; only a server started with --follow sees uncommitted files"));
    assert!(hint(&["--follow"]).ends_with("paths start at the repository's root"));
}

#[test]
fn under_another_source_the_own_code_is_pinned_too() {
    let repo = super::shop_with_knowledge();
    repo.cloned("other", &[]);
    repo.ctx(&["source", "add", "other", "../other"]);
    repo.ctx(&["page", "cite", "retries.md", "why", "--source=other", "--on=Payout.retry"]);
    let mut client = Client::start(&repo, &["--source=other"]);
    let mut ask = || client.json("code_symbols_get", json!({"symbol_id": "Payout.retry", "budget": 9000}));
    let before = ask();
    assert!(before["sections"][0].to_string().contains(r#""source":"self""#), "{before}");
    repo.commit_files("//- shop/payouts.py\npass");
    assert_eq!(ask(), before);
}
