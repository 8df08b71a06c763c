//! The six core tools.

use serde_json::json;

use crate::support::client::Client;
use crate::support::{Repo, column};

const CORE: [&str; 2] = ["--follow", "--tools=core"];

#[test]
fn there_are_six_in_a_short_list_and_no_other_can_be_called() {
    let mut client = Client::start(&Repo::shop(), &CORE);
    let listed = client.request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!(column(&listed, "name"), ["context", "map", "symbol", "read", "path", "impact"]);
    assert!(listed.to_string().len() < 5500 && !listed.to_string().contains("\"format\""));
    let refusal = client.request("tools/call", json!({"name": "task_context", "arguments": {}}));
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .ends_with("use context, map, symbol, read, path, impact")
    );
}

#[test]
fn each_gives_the_markdown_of_the_command_that_it_stands_for() {
    let repo = Repo::service();
    let (handler, worker) = ("retry_payout", "enqueue_retry");
    repo.rewrite("app/payouts/worker.py", "def enqueue_retry(", "def enqueue_retry(new, ");
    let mut client = Client::start(&repo, &CORE);
    for (tool, arguments, command) in [
        ("map", json!({}), &["map", "--budget=2500"][..]),
        ("map", json!({"path": "app/payouts/worker.py"}), &["outline", "app/payouts/worker.py"]),
        ("map", json!({"show": "routes", "path": "retry"}), &["routes", "retry"]),
        ("map", json!({"show": "unused", "path": "app"}), &["unused", "app"]),
        ("symbol", json!({"symbol": worker}), &["symbols", "get", worker]),
        ("symbol", json!({"symbol": "retry enqueue"}), &["symbols", "search", "retry enqueue"]),
        ("symbol", json!({"symbol": "Payout", "show": "subclasses"}), &["subclasses", "Payout"]),
        ("path", json!({"from": handler, "to": worker}), &["path", handler, worker]),
        ("impact", json!({"symbol": worker, "depth": 1, "show": "tests"}), &["tests", "for-symbol", worker]),
        ("impact", json!({"show": "tests"}), &["tests", "for-change"]),
        ("impact", json!({"depth": 2}), &["change-impact", "--depth=2"]),
        (
            "read",
            json!({"path": "app/payouts/worker.py", "end_line": 5}),
            &["read", "app/payouts/worker.py:1-5"],
        ),
    ] {
        assert_eq!(client.try_call(tool, arguments).unwrap(), repo.ctx(&[command, &["--worktree"]].concat()));
    }
    let [of_task, of_edits] = [json!({"task": "retry failed payouts"}), json!({})]
        .map(|task| client.try_call("context", task).unwrap());
    assert!(
        of_task.contains("def retry_payout")
            && !of_task.contains("## Diff")
            && of_edits.contains("+def enqueue_retry(new")
    );
}

#[test]
fn read_shows_the_claims_on_its_lines_and_no_others() {
    let repo = Repo::shop();
    for (text, about) in [
        ("On retry", "--on=Payout.retry"),
        ("On send", "--on=Payout.send"),
        ("On the folder", "--paths=shop"),
    ] {
        repo.ctx(&["claim", "add", text, about]);
    }
    repo.ctx(&["claim", "add", "On hold", "--on=Payout.retry", "--kind=invariant"]);
    let mut client = Client::start(&repo, &CORE);
    let mut shown = |path: &str| {
        let text = client.try_call("read", json!({"path": path})).unwrap();
        Vec::from_iter(
            ["retry", "send", "the folder", "hold"]
                .into_iter()
                .filter(|name| text.contains(&format!("`On {name}`"))),
        )
    };
    assert_eq!(shown("shop/payouts.py:23-24"), ["retry", "the folder"]);
    assert_eq!(shown("shop/payouts.py"), ["retry", "send", "the folder"]);
    assert!(shown("payouts.toml").is_empty());
    repo.rewrite("shop/payouts.py", "MAX_ATTEMPTS = 3", "MAX_ATTEMPTS = 3\n\n\n\n");
    assert_eq!(shown("shop/payouts.py:23-24"), ["send", "the folder"]);
}

#[test]
fn hints_name_only_tools_that_are_there() {
    let mut client = Client::start(&Repo::shop(), &CORE);
    for (tool, arguments, hint) in [
        ("read", json!({"path": "shop"}), "with `map`"),
        ("read", json!({"path": "shop/payouts.py#Payout"}), "with `symbol`"),
        ("impact", json!({"symbol": "nothing"}), "with `symbol`"),
        ("symbol", json!({"symbol": "zzz"}), "`context` searches"),
        ("context", json!({"task": "weather forecast"}), "`symbol` or `map`"),
        ("map", json!({"path": "nowhere"}), "is not in this commit"),
    ] {
        let said = client.try_call(tool, arguments).unwrap_or_else(|error| error);
        assert!(said.contains(hint) && !said.contains("`code_"), "{said}");
    }
}
