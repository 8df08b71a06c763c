//! What real clients do beside calling a tool as it is listed.

use serde_json::{Value, json};

use super::{Client, all_replies, shop_with_knowledge};
use crate::support::servers::Service;
use crate::support::{Repo, column};

fn first_entry(client: &mut Client) -> Value {
    client.json("list", json!({}))["entries"][0]["path"].take()
}

/// Answers the server's request for the roots.
fn give_roots(client: &mut Client, folders: &[&Repo]) {
    let request = client.receive();
    assert_eq!(request["method"], "roots/list");
    let root = |folder: &&Repo| json!({"uri": format!("file://{}", folder.path.display()).replace('%', "%25").replace(' ', "%20")});
    let roots: Vec<Value> = folders.iter().map(root).collect();
    client.send_line(&json!({"jsonrpc": "2.0", "id": request["id"], "result": {"roots": roots}}).to_string());
}

#[test]
fn outside_a_repository_it_shakes_hands_and_a_tool_says_what_is_wrong() {
    let mut client = Client::start(&Repo::shop().at(".."), &[]);
    assert!(client.request("tools/list", json!({}))["result"]["tools"][0].is_object());
    let error = client.try_call("task_context", json!({"task": "retry"})).unwrap_err();
    assert!(error.contains("not a git repository") && error.contains("-C DIR"), "{error}");
}

#[test]
fn the_project_variable_names_the_repository_unless_the_server_was_started_in_one() {
    let (one, other) = (Repo::with("//- one/a.py\npass"), Repo::with("//- other/a.py\npass"));
    let told = |repo: Repo| repo.with_variable("CLAUDE_PROJECT_DIR", one.at("one").path.to_str().unwrap());
    assert_eq!(first_entry(&mut Client::start(&told(other.at("..")), &[])), "one");
    assert_eq!(first_entry(&mut Client::start(&told(other.clone()), &[])), "other");
    let at_home = other.with_variable("HOME", other.path.to_str().unwrap());
    assert_eq!(first_entry(&mut Client::start(&told(at_home), &[])), "one");
}

#[test]
fn the_first_root_that_is_a_repository_is_served_until_the_roots_change() {
    let (one, other) =
        (Repo::with("//- one.py\npass").cloned("my 100%25 project", &[]), Repo::with("//- other.py\npass"));
    let outside = other.at("..");
    let mut client = Client::start_with(&outside, &[], json!({"roots": {"listChanged": true}}));
    give_roots(&mut client, &[&outside, &one]);
    assert_eq!(first_entry(&mut client), "one.py");
    client.send_line(r#"{"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}"#);
    give_roots(&mut client, &[&other]);
    assert_eq!(first_entry(&mut client), "other.py");
}

#[test]
fn absolute_paths_inside_the_work_tree_are_taken() {
    let repo = Repo::shop();
    let mut client = Client::start(&repo, &[]);
    let calls = |root: &str| {
        [
            ("read", json!({"path": format!("{root}shop/cart.py:1-2")})),
            ("read_many", json!({"files": [format!("{root}shop/cart.py")]})),
            ("list", json!({"path": format!("{root}shop")})),
            ("search", json!({"query": "retry", "paths": [format!("{root}shop")]})),
            ("code_context", json!({"task": "retry", "paths": [format!("{root}shop")]})),
            ("code_symbols_get", json!({"symbol_id": format!("{root}shop/payouts.py#Payout")})),
        ]
    };
    for ((tool, absolute), (_, plain)) in
        calls(&format!("{}/", repo.path.display())).into_iter().zip(calls(""))
    {
        assert_eq!(client.json(tool, absolute), client.json(tool, plain), "{tool}");
    }
    client.refuses("read", json!({"path": repo.home().join("x")}), "is outside the repository");
}

#[test]
fn a_clients_own_arguments_are_ignored_and_a_models_are_named() {
    let mut client = Client::start(&shop_with_knowledge(), &[]);
    let usual = all_replies(&mut client, &json!({}));
    assert_eq!(all_replies(&mut client, &json!({"wait_for_previous": true, "_trace": {}})), usual);
    let reply = client.json("search", json!({"query": "retry", "context_lines": 2}));
    assert_eq!(column(&reply["warnings"], "message"), ["This tool ignores `context_lines`."]);
    client.refuses("search", json!({"query": "retry", "limt": 2}), "did you mean `limit`?");
}

#[test]
fn it_has_no_resources_and_no_prompts() {
    let mut client = Client::start(&Repo::shop(), &[]);
    for (method, key) in [
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
        ("prompts/list", "prompts"),
    ] {
        assert_eq!(client.request(method, json!({}))["result"][key], json!([]), "{method}");
    }
}

#[test]
fn a_long_task_leaves_the_budget_to_the_code() {
    let mut client = Client::start(&Repo::shop(), &[]);
    for bytes in [8 << 10, 10 << 10, 400 << 10] {
        let task = "A \"failed\" payout is never retried.\n".repeat(bytes / 36);
        let reply = client.json("code_context", json!({"task": task}));
        assert!(
            reply["symbols"][0].is_object() && reply["task"].to_string().len() < 1500,
            "{bytes}: {reply}"
        );
        assert!(
            client.json("task_context", json!({"task": task, "format": "json"}))["selected"][0].is_object()
        );
    }
}

#[test]
fn no_hint_names_a_flag_or_a_command_that_a_tool_stands_for() {
    let repo = shop_with_knowledge();
    repo.commit_files(&format!("//- huge.py\n{}", "x = 1\n".repeat(900_000)));
    repo.write("shop/payouts.py", "edited");
    let mut client = Client::start(&repo, &[]);
    let mut replies = all_replies(&mut client, &json!({"limit": 1, "budget": 400}));
    let calls = [
        ("read", json!({"path": "shop"})),
        ("read_many", json!({"files": ["shop", "shop/payouts.py#Payout"]})),
        ("list", json!({"path": "shop/cart.py"})),
        ("search", json!({"query": "("})),
        ("code_symbols_get", json!({"symbol_id": "nothing_like_it"})),
        ("code_symbols_search", json!({"query": "x", "source": "knowledge"})),
        ("code_change_impact", json!({})),
        ("code_change_impact", json!({"base": "main", "symbol_id": "Payout"})),
        ("task_context", json!({"task": "retry", "head": "main", "revision": "main"})),
        ("task_context", json!({"task": "huge.py retry", "budget": 300})),
        ("task_context", json!({"task": "zebra crossing"})),
        ("task_context", json!({"base": "main"})),
        ("code_context", json!({"task": "retry", "paths": ["none"], "format": "markdown"})),
    ];
    replies.extend(
        calls.map(|(tool, arguments)| client.try_call(tool, arguments).unwrap_or_else(|error| error)),
    );
    for reply in replies {
        // That flag is the server's own.
        let text = reply.replace("--follow", "").replace("<!--", "").replace("-->", "");
        assert!(!text.contains("--") && !text.contains("git ctx "), "{reply}");
    }
}

#[test]
fn what_is_no_json_or_no_message_gets_the_protocols_error_on_both_transports() {
    let repo = Repo::shop();
    let (service, mut client) = (Service::start(&repo, &[]), Client::start(&repo, &[]));
    for (body, code) in [("{\"jsonrpc\":", -32700), ("nonsense", -32700), ("{\"hello\": 1}", -32600)] {
        let (status, response) = service.request("POST /mcp", &[], body);
        let reply: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert_eq!(
            (status, &reply["error"]["code"], reply.get("id")),
            (400, &json!(code), Some(&Value::Null)),
            "{response}"
        );
        client.send_line(body);
        assert_eq!(client.response(), reply);
    }
}

#[test]
fn a_browser_gets_its_preflight_answered_for_an_allowed_origin_only() {
    let repo = Repo::shop().with_variable("CTX_SERVICE_TOKEN", "right");
    let service = Service::start(&repo, &["--allow-origin=https://app.example.com"]);
    let (origin, allowed) =
        ("Origin: https://app.example.com", "access-control-allow-origin: https://app.example.com\r");
    let preflight = |origin| {
        service.request(
            "OPTIONS /mcp",
            &[origin, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: authorization"],
            "",
        )
    };
    let (status, response) = preflight(origin);
    assert!(
        status == 204 && response.contains(allowed) && response.contains("allow-headers: authorization"),
        "{response}"
    );
    let (status, response) = preflight("Origin: https://other.example.com");
    assert!(status == 403 && !response.contains("access-control"), "{response}");
    for (token, expected) in [("Authorization: Bearer right", 200), ("Authorization: Bearer wrong", 401)] {
        let (status, response) = service.request(
            "POST /mcp",
            &[origin, token],
            r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#,
        );
        assert!(status == expected && response.contains(allowed), "{response}");
    }
}
