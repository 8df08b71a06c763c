//! The MCP server: its tools, its pins, what it must never give out, and how clients are set up.

mod cancelling;
mod clients;
mod core;
mod install;
mod pins;
mod protocol;
mod tools;

use serde_json::{Value, json};

use crate::support::Repo;
use crate::support::client::Client;

const PAGE: &str =
    "# Retries\n\n<!-- context:section id=\"why\" -->\nBanks fail.\n<!-- /context:section -->\n";

/// Each tool, with arguments that suit the shop, and the same request on the command line.
pub fn twins() -> Vec<(&'static str, Value, Vec<&'static str>)> {
    let symbol = || json!({"symbol_id": "Payout.retry"});
    vec![
        (
            "task_context",
            json!({"task": "retry failed payouts", "maxNodes": 9}),
            vec!["context", "retry failed payouts", "--max-nodes=9"],
        ),
        (
            "code_context",
            json!({"task": "explain", "query": "retry", "language": "py"}),
            vec!["context", "explain", "--query=retry", "--language=py"],
        ),
        ("code_repo_describe", json!({}), vec!["describe"]),
        (
            "code_files_search",
            json!({"query": "payout", "limit": 2}),
            vec!["files", "search", "payout", "--limit=2"],
        ),
        (
            "code_symbols_search",
            json!({"query": "payout", "offset": 1}),
            vec!["symbols", "search", "payout", "--offset=1"],
        ),
        ("code_symbols_get", symbol(), vec!["symbols", "get", "Payout.retry"]),
        (
            "code_relations_search",
            json!({"predicate": "calls", "object": "Payout.send", "resolution_status": "exact"}),
            vec!["relations", "search", "--predicate=calls", "--object=Payout.send", "--status=exact"],
        ),
        (
            "code_callgraph_neighborhood",
            json!({"node_id": "Payout.retry", "depth": 2}),
            vec!["neighborhood", "Payout.retry", "--depth=2"],
        ),
        ("code_tests_for_symbol", symbol(), vec!["tests", "for-symbol", "Payout.retry"]),
        ("code_change_impact", symbol(), vec!["change-impact", "Payout.retry"]),
        (
            "read",
            json!({"path": "retries.md", "source": "knowledge"}),
            vec!["page", "read", "retries.md", "--source=knowledge"],
        ),
        (
            "read_many",
            json!({"files": [{"path": "shop/payouts.py", "start_line": 3, "end_line": 9}, {"path": "shop/cart.py:1-2"}]}),
            vec!["read", "shop/payouts.py:3-9", "shop/cart.py:1-2"],
        ),
        (
            "search",
            json!({"query": "RETRY", "paths": ["shop"], "ignore_case": true}),
            vec!["grep", "-i", "RETRY", "shop"],
        ),
        ("list", json!({"path": "shop"}), vec!["ls", "shop"]),
    ]
}

fn shop_with_knowledge() -> Repo {
    let repo = Repo::shop();
    repo.ctx(&["claim", "add", "Gives up after three tries", "--on=Payout.retry"]);
    repo.run_with_stdin(&["page", "put", "retries.md", "-"], PAGE).success();
    repo.ctx(&["page", "cite", "retries.md", "why", "--on=Payout.retry"]);
    repo
}

fn with(mut arguments: Value, more: &Value) -> Value {
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    arguments
}

/// What every tool says, in JSON, with `more` added to its arguments. Errors are answers too.
fn all_replies(client: &mut Client, more: &Value) -> Vec<String> {
    let call = |(tool, arguments, _)| {
        client
            .try_call(tool, with(with(arguments, &json!({"format": "json"})), more))
            .unwrap_or_else(|error| error)
    };
    twins().into_iter().map(call).collect()
}
