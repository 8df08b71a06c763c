//! What the tools are, and what they answer.

use serde_json::{Value, json};

use super::{Client, shop_with_knowledge, twins, with};
use crate::support::{Repo, column, warning_codes};

fn check_flat(schema: &Value) {
    let keys = schema.as_object().unwrap().keys();
    keys.for_each(|key| {
        assert!(
            ["type", "properties", "required", "items", "enum", "description"].contains(&key.as_str()),
            "{schema}"
        )
    });
    assert!(
        schema["type"].is_string() && (schema["type"] == "array") == schema["items"].is_object(),
        "{schema}"
    );
    schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|all| all.values())
        .chain(schema.get("items"))
        .for_each(check_flat);
}

/// The command line's hints, as a tool words them.
fn for_tools(printed: &str) -> String {
    let words = [
        ("`git ctx read PATH:A-B`", "the tool `read`"),
        ("`git ctx change-impact ID`", "`code_change_impact`"),
        ("`--depth 2`", "a `depth` of 2"),
        ("`--offset 2`, or raise `--limit`", "an `offset` of 2, or raise `limit`"),
    ];
    words.iter().fold(printed.to_owned(), |text, (command, tool)| text.replace(command, tool))
}

#[test]
fn the_list_is_small_flat_and_read_only() {
    let listed = Client::start(&Repo::shop(), &[]).request("tools/list", json!({}));
    assert!(listed.to_string().len() <= 10_000, "{} bytes", listed.to_string().len());
    let tools = &listed["result"]["tools"];
    assert_eq!(column(tools, "name"), twins().iter().map(|(name, ..)| *name).collect::<Vec<_>>());
    for tool in tools.as_array().unwrap() {
        check_flat(&tool["inputSchema"]);
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
    }
}

#[test]
fn each_tool_agrees_with_its_twin_in_both_formats() {
    let repo = shop_with_knowledge();
    let mut client = Client::start(&repo, &[]);
    for (tool, arguments, mut command) in twins() {
        command.extend(tool.ends_with("context").then_some("--budget=9000"));
        let mut ask = |format| {
            client
                .try_call(tool, with(arguments.clone(), &json!({"format": format, "budget": 9000})))
                .unwrap()
        };
        let printed = for_tools(&repo.ctx(&command));
        assert_eq!(ask("markdown"), printed, "{tool}");
        let (reply, expected): (Value, Value) = (
            serde_json::from_str(&ask("json")).unwrap(),
            serde_json::from_str(&for_tools(&repo.json(&command).to_string())).unwrap(),
        );
        let keys: Vec<&String> =
            if tool.ends_with("context") { &reply } else { &expected }.as_object().unwrap().keys().collect();
        assert!(keys.len() > 2, "{tool}");
        keys.into_iter().for_each(|key| assert_eq!(reply[key], expected[key], "{tool}: {key}"));
    }
}

#[test]
fn the_two_context_tools_have_their_own_keys_and_formats() {
    let mut client = Client::start(&shop_with_knowledge(), &[]);
    assert!(client.try_call("task_context", json!({"task": "retry"})).unwrap().starts_with("# Context for"));
    let criteria = json!({"acceptanceCriteria": [{"id": "A", "text": "Retry sends again", "requiredProof": ["A zebra"]}]});
    let graph = client.json("task_context", json!({"requirements": criteria, "format": "json"}));
    let mut keys: Vec<&String> = graph.as_object().unwrap().keys().collect();
    keys.sort();
    assert_eq!(keys, ["confidence", "graph", "pins", "query", "rejected", "safety", "selected", "warnings"]);
    assert!(
        column(&graph["selected"], "id").contains(&"requirement:A".to_owned())
            && warning_codes(&graph)[0] == "missing_proof"
    );
    let text = client.try_call("code_context", json!({"task": "retry"})).unwrap();
    assert!(
        text.starts_with(r#"{"warnings":"#)
            && text.contains("Gives up after")
            && !text.contains(r#""graph""#),
        "{text}"
    );
}

#[test]
fn a_page_comes_with_the_code_that_it_cites() {
    let page = Client::start(&shop_with_knowledge(), &[])
        .json("read", json!({"path": "retries.md", "source": "knowledge"}));
    assert_eq!(
        column(&page["files"][0]["references"], "path start_line freshness"),
        ["shop/payouts.py 22 fresh"]
    );
}

#[test]
fn dotted_names_always_work_and_are_listed_on_request() {
    let repo = Repo::shop();
    let dotted = column(
        &Client::start(&repo, &["--dotted-names"]).request("tools/list", json!({}))["result"]["tools"],
        "name",
    );
    assert_eq!(dotted.iter().filter(|name| name.starts_with("code.")).count(), 9);
    let mut client = Client::start(&repo, &[]);
    for (name, (tool, arguments, _)) in dotted.iter().zip(twins()) {
        assert_eq!(client.try_call(name, arguments.clone()), client.try_call(tool, arguments));
    }
}

#[test]
fn every_reply_fits_its_budget_and_says_how_to_get_the_rest() {
    let repo = shop_with_knowledge();
    let users: String = (0..400)
        .map(|number| format!("def retry_payout_{number}(it: Payout):\n    it.retry(); it.send()\n"))
        .collect();
    repo.write("shop/users.py", format!("from shop import Payout\n{users}"));
    repo.write("shop/long.py", format!("X = '{}'\n", "retry ".repeat(3000)) + &"Y = 1\n".repeat(5000));
    repo.commit();
    let mut client = Client::start(&repo, &[]);
    let large = [
        ("read", json!({"path": "shop/users.py"}), vec![]),
        ("read", json!({"path": "shop/long.py"}), vec![]),
        ("code_symbols_get", json!({"symbol_id": "shop/users.py"}), vec![]),
    ];
    for (tool, arguments, _) in twins().into_iter().chain(large) {
        for (format, budget) in
            [("json", None), ("markdown", None), ("json", Some(900)), ("markdown", Some(500))]
        {
            let text = client
                .try_call(tool, with(arguments.clone(), &json!({"format": format, "budget": budget})))
                .unwrap_or_else(|error| panic!("{tool} {format}: {error}"));
            assert!(text.len() <= budget.unwrap_or(2500) * 4, "{tool} {format}: {}", text.len());
        }
    }

    let (mut seen, mut lines) = (Vec::new(), String::new());
    while seen.len() < 400 {
        let page = client.json(
            "code_symbols_search",
            json!({"query": "retry_payout", "limit": 1e30, "offset": seen.len()}),
        );
        seen.extend(column(&page["symbols"], "id"));
        assert!(
            seen.len() >= page["total"].as_u64().unwrap() as usize
                || page["warnings"].to_string().contains(&format!("an `offset` of {}", seen.len()))
        );
    }
    let mut next = json!(1);
    while !next.is_null() {
        let file =
            client.json("read", json!({"path": "shop/users.py", "start_line": next}))["files"][0].take();
        lines += file["text"].as_str().unwrap();
        next = file["next_line"].clone();
    }
    assert!(lines.ends_with(&users));
    client.refuses("code_symbols_get", json!({"symbol_id": "Payout", "budget": 50}), "give a `budget` of");
}

#[test]
fn each_of_many_files_fails_on_its_own_and_one_alone_fails_the_call() {
    let mut client = Client::start(&Repo::shop(), &[]);
    let files =
        client.json("read_many", json!({"files": [{"path": "none.py"}, "payouts.toml"]}))["files"].take();
    assert!(files[0]["error"].is_string() && files[1]["text"].is_string());
    client.refuses("read", json!({"path": "payouts.py"}), "- shop/payouts.py\nNext: paths start at");
}
