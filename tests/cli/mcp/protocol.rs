//! Handshakes, bad messages, concurrency, progress and the end of a session.

use std::fs::File;

use serde_json::json;

use super::Client;
use crate::support::Repo;

/// While this is held, nothing can be indexed.
fn stall_indexing(repo: &Repo) -> File {
    repo.write(".git/ctx/cache/lock", "");
    let lock = File::create(repo.path.join(".git/ctx/cache/lock")).unwrap();
    lock.lock().unwrap();
    lock
}

#[test]
fn the_newest_revision_needs_no_handshake() {
    let mut client = Client::spawn(&Repo::shop(), &[]);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    assert!(
        client.request("server/discover", json!({"_meta": meta}))["result"]["instructions"]
            .as_str()
            .unwrap()
            .contains("task_context")
    );
    let reply = client.request("tools/call", json!({"name": "list", "_meta": meta}));
    assert!(reply["result"]["content"][0]["text"].as_str().unwrap().contains("payouts.toml"), "{reply}");
}

#[test]
fn after_any_bad_message_the_next_call_works() {
    let mut client = Client::start(&Repo::shop(), &[]);
    for line in ["{not json", "[1, 2]", "\u{0}\u{1b}[2J", &"[".repeat(100_000), &"x".repeat(9 << 20)] {
        client.send_line(line);
        assert!(client.response()["error"]["code"].is_i64());
        client.json("list", json!({}));
    }
    let unknown = client.request("tools/call", json!({"name": "claim_add"}));
    assert!(
        unknown["error"]["code"] == -32602
            && unknown["error"]["message"].as_str().unwrap().contains("code_context")
    );
    assert!(client.request("tools/call", json!({"name": "list", "arguments": 7}))["error"].is_object());
    let expected = [
        ("search", json!({"query": 7}), "`query` must be a string"),
        ("search", json!({}), "the argument `query` is missing"),
        ("search", json!({"query": "("}), "regular expression"),
        ("list", json!({"limit": -1}), "`limit` must be a whole number"),
        ("list", json!({"limt": 1}), "did you mean `limit`?"),
        ("list", json!({"format": "xml"}), "one of json, markdown"),
        ("code_symbols_get", json!({"symbol_id": "Payuot"}), "shop/payouts.py#Payout"),
        (
            "task_context",
            json!({"requirements": {"acceptanceCriteria": [{"id": "A", "note": "x"}]}}),
            "has no `text`",
        ),
        ("read_many", json!({"files": []}), "give from 1 to 20"),
    ];
    expected.into_iter().for_each(|(tool, arguments, words)| client.refuses(tool, arguments, words));
    assert_eq!(
        client.json("list", json!({"limit": u64::MAX, "offset": "0", "budget": 1e300, "path": null}))["total"],
        5
    );
    assert_eq!(client.json("list", json!({"offset": u64::MAX}))["entries"], json!([]));
}

#[test]
fn a_message_past_a_limit_is_refused_under_its_id() {
    let mut client = Client::start(&Repo::shop(), &[]);
    let (deep, wide) = ("[".repeat(200) + &"]".repeat(200), format!("[{}0]", "0,".repeat(100_000)));
    for (value, words) in [(deep, "recursion limit"), (wide, "over 100000 values")] {
        client.send_line(&format!(
            r#"{{"jsonrpc":"2.0","id":"mine","method":"ping","params":{{"a":{value}}}}}"#
        ));
        let reply = client.response();
        assert!(
            reply["id"] == "mine" && reply["error"]["message"].as_str().unwrap().contains(words),
            "{reply}"
        );
        client.json("list", json!({}));
    }
}

#[test]
fn the_handshake_and_other_calls_do_not_wait_for_indexing_and_a_call_can_be_cancelled() {
    let repo = Repo::shop();
    let lock = stall_indexing(&repo);
    let mut client = Client::start(&repo, &[]);
    let describe = json!({"name": "code_repo_describe"});
    let (cancelled, waiting) =
        (client.send("tools/call", describe.clone()), client.send("tools/call", describe));
    client.send_line(
        &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": cancelled}})
            .to_string(),
    );
    client.json("read", json!({"path": "payouts.toml"}));
    drop(lock);
    assert_eq!(client.response()["id"], waiting);
    client.json("list", json!({}));
}

#[test]
fn a_call_that_waits_for_indexing_is_told_of_progress() {
    let repo = Repo::shop();
    (0..300).for_each(|number| {
        repo.write(&format!("more/{number}.py"), format!("def f{number}(): pass\n").repeat(30))
    });
    repo.commit();
    let lock = stall_indexing(&repo);
    let mut client = Client::start(&repo, &[]);
    client.send("tools/call", json!({"name": "code_repo_describe", "_meta": {"progressToken": "mine"}}));
    client.json("list", json!({}));
    drop(lock);
    assert_eq!(client.response()["result"]["isError"], false);
    let notes: Vec<_> = client.notifications.iter().map(|note| &note["params"]).collect();
    assert!(notes[0]["progressToken"] == "mine" && notes[0]["total"].as_f64() > Some(300.0), "{notes:?}");
    assert!(notes.is_sorted_by(|earlier, later| earlier["progress"].as_f64() < later["progress"].as_f64()));
}

#[test]
fn the_server_ends_when_stdin_does_though_indexing_never_would() {
    let repo = Repo::shop();
    let _lock = stall_indexing(&repo);
    assert_eq!(Client::spawn(&repo, &[]).close(), Some(0));
    assert_eq!(Client::start(&repo, &[]).close(), Some(0));
    let mut busy = Client::start(&repo, &[]);
    busy.send("tools/call", json!({"name": "code_repo_describe"}));
    assert_eq!(busy.close(), Some(0));
}

#[test]
fn a_server_outlives_its_cache() {
    let repo = Repo::shop();
    let mut client = Client::start(&repo, &[]);
    let expected = client.json("code_symbols_get", json!({"symbol_id": "Payout"}));
    repo.layers().iter().for_each(|layer| File::create(layer).map(drop).unwrap());
    assert_eq!(client.json("code_symbols_get", json!({"symbol_id": "Payout"})), expected);
    repo.ctx(&["index", "--clear"]);
    assert_eq!(client.json("code_symbols_get", json!({"symbol_id": "Payout"})), expected);
}

#[test]
fn a_server_that_cannot_start_says_why_on_stderr() {
    let repo = Repo::shop();
    repo.run(&["mcp", "serve", "--at=nowhere"]).fails(1, "unknown revision");
    repo.run(&["mcp", "serve", "--follow", "--at=HEAD"]).fails(2, "--follow tracks HEAD");
    repo.at("..").run(&["mcp", "serve", "--http=0"]).fails(1, "not a git repository");
}
