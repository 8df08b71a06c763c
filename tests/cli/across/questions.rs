//! Each command that reads several sources: what it finds, and how it says where.

use serde_json::json;

use super::{crossings, family, warning};
use crate::support::client::Client;
use crate::support::servers::Service;
use crate::support::{Repo, column};

const PAY: &str = "self shop/checkout.py#pay calls ledger src/ledger/book.py#post_entry exact";

#[test]
fn a_task_about_another_repository_finds_its_code_with_a_pin_for_each_source() {
    let app = family();
    let packet = app.across(&["context", "append a balanced entry to the journal"]);
    let ledger = app.at("../ledger").git(&["rev-parse", "HEAD"]);
    assert_eq!(
        column(&packet["evidence"], "source symbol path commit")[0],
        format!("ledger src/ledger/book.py#post_entry src/ledger/book.py {ledger}")
    );
    assert_eq!(column(&packet["files"], "source path")[0], "ledger src/ledger/book.py");
    assert_eq!(crossings(&packet["relations"]), [PAY]);
    assert_eq!(column(&packet["tests"], "source id"), ["self tests/test_checkout.py#test_pay"]);
    assert_eq!(column(&packet["pins"]["sources"], "name"), ["self", "ledger", "mailer"]);
    assert_eq!(packet["pins"]["sources"][1]["commit"], ledger);
    assert_eq!(packet["warnings"], json!([]));
    let markdown = app.ctx(&["context", "append a balanced entry to the journal", "--all-sources"]);
    assert!(markdown.contains(&format!("{} of `ledger`", &ledger[..12])), "{markdown}");
    assert!(markdown.contains("## function `ledger:/src/ledger/book.py#post_entry`"), "{markdown}");
}

#[test]
fn all_sources_share_one_budget_and_their_order_makes_no_difference() {
    let app = family();
    let ask = |options: &[&str]| {
        app.ctx(&[&["context", "send a message for an entry", "--budget=300"], options].concat())
    };
    let all = ask(&["--all-sources"]);
    assert!(all.len() <= 1200, "{all}");
    assert_eq!(ask(&["--source=mailer", "--source=self", "--source=ledger", "--source=mailer"]), all);
}

#[test]
fn one_source_keeps_its_ids_and_has_no_list_of_pins() {
    let app = family();
    let answer = app.json(&["symbols", "get", "post_entry", "--source=ledger"]);
    assert_eq!(column(&json!([answer["symbol"]]), "source id"), ["ledger src/ledger/book.py#post_entry"]);
    assert!(answer["pins"].get("sources").is_none());
    assert!(crossings(&app.json(&["relations", "search"])["relations"]).is_empty());
}

#[test]
fn the_same_path_in_two_sources_stays_two_files() {
    let app = family();
    let symbols = app.across(&["symbols", "search", "tidy"]);
    assert_eq!(
        column(&symbols["symbols"], "source id"),
        ["self shop/util.py#tidy", "ledger shop/util.py#tidy"]
    );
    let files = app.across(&["files", "search", "shop/util.py", "--limit=2"]);
    assert_eq!(column(&files["files"], "source path"), ["self shop/util.py", "ledger shop/util.py"]);
    let packet = app.across(&["context", "tidy"]);
    assert_eq!(column(&packet["evidence"], "path"), ["shop/util.py"; 2]);
    let source_of = |argument| app.across(&["symbols", "get", argument])["symbol"]["source"].clone();
    assert_eq!(["tidy", "shop/util.py#tidy"].map(source_of), ["self"; 2]);
    assert_eq!(
        ["ledger:/tidy", "ledger:/shop/util.py#tidy", "src/ledger/book.py#post_entry"].map(source_of),
        ["ledger"; 3]
    );
}

#[test]
fn grep_pages_through_all_sources_and_a_path_holds_in_each_unless_it_names_one() {
    let app = family();
    let found = |arguments: &[&str]| {
        column(&app.across(&[&["grep", "def tidy"], arguments].concat())["matches"], "source path line")
    };
    assert_eq!(found(&["shop"]), ["self shop/util.py 1", "ledger shop/util.py 1"]);
    assert_eq!(found(&["--offset=1"]), ["ledger shop/util.py 1"]);
    assert_eq!(found(&["ledger:/shop"]), ["ledger shop/util.py 1"]);
    app.run(&["grep", "x", "nowhere", "--all-sources"]).fails(1, "no file in this commit matches `nowhere`");
}

#[test]
fn what_an_answer_cites_can_be_passed_back_as_it_is() {
    let app = family();
    assert!(app.ctx(&["read", "ledger:/shop/util.py:1"]).contains("of the ledger"));
    assert_eq!(column(&app.json(&["ls", "ledger:/"])["entries"], "path"), ["pyproject.toml", "shop", "src"]);
    let impact = app.json(&["change-impact", "ledger:/src/ledger/book.py#post_entry"]);
    assert_eq!(crossings(&impact["relations"]), [PAY]);
    app.run(&["read", "ledger:/shop/util.py", "shop/util.py"]).fails(2, "one source at a time");
}

#[test]
fn a_request_reaches_the_route_of_another_source() {
    let app = family();
    assert_eq!(
        column(&app.across(&["routes"])["routes"], "source method path handler"),
        ["mailer POST /messages/{id}/send app.py#send_message"]
    );
    let request = "self shop/checkout.py#notify requests mailer app.py#send_message inferred";
    assert_eq!(crossings(&app.across(&["change-impact", "send_message"])["relations"]), [request]);
    let paths = app.across(&["path", "notify", "deliver"]);
    assert_eq!(
        column(&paths["paths"][0], "subject_source object_source object"),
        ["self mailer app.py#send_message", "mailer mailer app.py#deliver"]
    );
}

#[test]
fn a_host_says_which_source_is_meant_and_tests_ask_only_their_own() {
    let app = family();
    app.with_source("billing", super::MAILER);
    app.commit_files(
        r#"
        //- shop/checkout.py
        import requests
        def named(): requests.post("https://billing-api.example.com/messages/1/send")
        def foreign(): requests.post("https://api.example.com/messages/1/send")
        def unnamed(base): requests.post(f"{base}/messages/1/send")
        //- tests/test_checkout.py
        def test_own(client): client.post("/messages/1/send")"#,
    );
    let relations = app.across(&["relations", "search", "--predicate=requests"]);
    assert_eq!(
        column(&relations["relations"], "subject object_source"),
        [
            "shop/checkout.py#named billing",
            "shop/checkout.py#unnamed billing",
            "shop/checkout.py#unnamed mailer"
        ]
    );
}

#[test]
fn a_change_to_a_library_lists_the_callers_and_the_dangling_uses_in_other_repositories() {
    let ledger = family().at("../ledger");
    ledger.ctx(&["source", "add", "shop", "../repo"]);
    ledger.rewrite("src/ledger/book.py", "return reconcile_journal(entry)", "return None");
    let impact = ledger.across(&["change-impact", "--worktree"]);
    assert_eq!(column(&impact["callers"], "source id status"), ["shop shop/checkout.py#pay exact"]);
    assert_eq!(column(&impact["tests"], "source id"), ["shop tests/test_checkout.py#test_pay"]);
    assert_eq!(impact["commands"], json!([]));

    ["src/ledger/book.py", "src/ledger/__init__.py"]
        .iter()
        .for_each(|file| ledger.rewrite(file, "post_entry", "record"));
    ledger.commit();
    let impact = ledger.across(&["change-impact", "--base=HEAD~"]);
    assert_eq!(
        column(&impact["change"]["dangling"], "subject_source path line"),
        ["shop shop/checkout.py 2", "shop shop/checkout.py 4"]
    );
}

#[test]
fn claims_rules_and_owners_hold_only_in_their_own_source() {
    let app = family();
    app.commit_files("//- CODEOWNERS\n* @shop\n//- AGENTS.md\n---\n//- .cursor/rules/py.mdc\n---\nglobs: '*.py'\n---\nShop code is typed.");
    app.at("../ledger").commit_files("//- CODEOWNERS\n* @books");
    app.ctx(&["source", "update", "ledger"]);
    app.ctx(&["claim", "add", "Of the shop", "--paths=*.py"]);
    app.ctx(&["claim", "add", "Of the books", "--paths=*.py", "--source=ledger"]);
    app.ctx(&["claim", "add", "Never negative", "--on=ledger:/src/ledger/book.py#reconcile_journal"]);
    app.ctx(&["claim", "add", "Awaits review", "--on=reconcile_journal", "--source=ledger", "--kind=safety"]);
    let packet = app.across(&["context", "reconcile_journal", "--path=ledger:/src"]);
    let mut claims = column(&packet["code_knowledge"], "text");
    claims.retain(|text| !text.starts_with("Appends"));
    assert_eq!(claims, ["Never negative", "Of the books"]);
    assert!(warning(&packet, "review_required").contains("1 claim"));
    assert_eq!(column(&packet["owners"], "owner file"), ["@books ledger:/CODEOWNERS"]);
    assert!(!column(&packet["rules"], "text").concat().contains("typed"), "{packet}");
}

#[test]
fn sources_can_be_asked_without_this_repository_and_where_it_has_no_commit() {
    let app = family();
    let others = ["--source=mailer", "--source=ledger"];
    let answer = app.json(&[&["grep", "def tidy|def deliver"], &others[..]].concat());
    assert_eq!(column(&answer["matches"], "source"), ["ledger", "mailer"]);
    assert_eq!(answer["pins"]["source"], "ledger");
    app.run(&[&["context", "x", "--at=HEAD"], &others[..]].concat())
        .fails(2, "only `self` can be read at another revision");
    app.run(&[&["context", "--base=HEAD"], &others[..]].concat())
        .fails(2, "only `self` can be compared with a base");

    let empty = Repo::init(&[]);
    empty.with_source("ledger", super::LEDGER);
    assert_eq!(empty.across(&["context", "post_entry"])["evidence"][0]["source"], "ledger");
}

#[test]
fn a_wrong_name_and_a_command_for_one_source_are_refused() {
    let app = family();
    app.run(&["grep", "x", "--source=self", "--source=legder"]).fails(1, "no source is named `legder`");
    app.run(&["grep", "x", "--source=self", "--source=knowledge"])
        .fails(2, "cannot be combined with other sources");
    app.run(&["map", "--all-sources"]).fails(2, "one source at a time");
    app.run(&["claim", "add", "x", "--all-sources"]).fails(2, "one source at a time");
}

#[test]
fn a_budget_pays_only_for_the_pins_of_the_sources_that_an_answer_cites() {
    let app = family();
    (0..8).for_each(|number| _ = app.with_source(&format!("other-{number}"), "//- a.py\nx = 1"));
    let markdown = app.ctx(&["context", "reconcile_journal", "--all-sources"]);
    assert!(markdown.contains("of `ledger`") && !markdown.contains("other-"), "{markdown}");
    assert_eq!(app.across(&["routes"])["pins"]["sources"].as_array().unwrap().len(), 11);
    let reply = Client::start(&app, &[])
        .json("code_symbols_search", json!({"query": "deliver", "all_sources": true}));
    assert_eq!(column(&reply["pins"]["sources"], "name"), ["self", "mailer"]);
}

#[test]
fn tools_take_several_sources_as_the_command_line_does() {
    let app = family();
    let mut client = Client::start(&app, &[]);
    let expected = app.json(&["change-impact", "post_entry", "--source=self", "--source=ledger"]);
    for arguments in [
        json!({"symbol_id": "post_entry", "sources": ["self", "ledger"]}),
        json!({"symbol_id": "post_entry", "source": ["ledger", "self"]}),
        json!({"symbol_id": "ledger:/src/ledger/book.py#post_entry"}),
    ] {
        assert_eq!(client.json("code_change_impact", arguments), expected);
    }
    let graph = client.json("task_context", json!({"task": "tidy", "all_sources": true, "format": "json"}));
    let nodes = column(&graph["graph"]["nodes"], "source id");
    for node in ["self shop/util.py#tidy", "ledger ledger:/shop/util.py#tidy"] {
        assert!(nodes.iter().any(|found| found == node), "{nodes:?}");
    }
    client.refuses(
        "search",
        json!({"query": "x", "all_sources": true, "revision": "refs/ctx/knowledge"}),
        "not a revision",
    );

    let mut core = Client::start(&app, &["--tools=core", "--all-sources", "--follow"]);
    let path = core.try_call("path", json!({"from": "pay", "to": "reconcile_journal"})).unwrap();
    assert!(path.contains("ledger:/src/ledger/book.py#post_entry"), "{path}");
    assert!(
        core.try_call("read", json!({"path": "ledger:/shop/util.py"})).unwrap().contains("of the ledger")
    );
    assert!(core.try_call("map", json!({"show": "routes"})).unwrap().contains("mailer:/app.py#send_message"));
    assert!(core.try_call("map", json!({})).unwrap().contains("shop"));
}

#[test]
fn a_service_answers_across_sources_for_a_client_that_has_none() {
    let app = family();
    let service = Service::start(&app, &[]);
    let (clone, sandbox) = (app.cloned("clone", &[]), app.at("../sandbox"));
    clone.git(&["fetch", "origin", "refs/ctx/knowledge:refs/ctx/knowledge"]);
    std::fs::create_dir(&sandbox.path).unwrap();
    let expected = app.across(&["relations", "search", "--object=post_entry"]);
    for client in [clone, sandbox] {
        let client = client.with_variable("CTX_SERVICE_URL", &format!("http://{}", service.address));
        assert_eq!(client.across(&["relations", "search", "--object=post_entry"]), expected);
    }
}

#[test]
fn a_change_lists_the_calls_through_an_alias_and_the_requests_that_it_breaks_elsewhere() {
    let app = family();
    app.commit_files(
        "//- shop/refund.py\nfrom ledger.book import reconcile_journal as settle\ndef refund(): settle(1)",
    );
    let broken = |name: &str, file: &str, old: &str, new: &str| {
        let source = app.at(&format!("../{name}"));
        source.ctx(&["source", "add", "shop", "../repo"]);
        source.rewrite(file, old, new);
        let answer = source.across(&["change-impact", "--worktree"]);
        column(&answer["change"]["dangling"], "subject_source subject predicate status")
    };
    assert!(
        broken("ledger", "src/ledger/book.py", "def reconcile_journal", "def balance")
            .contains(&"shop shop/refund.py#refund calls unresolved".to_owned())
    );
    assert_eq!(
        broken("mailer", "app.py", "/send", "/post"),
        ["shop shop/checkout.py#notify requests inferred"]
    );
}

#[test]
fn a_server_that_follows_the_work_tree_reads_other_sources_without_its_own() {
    let app = family();
    let mut client = Client::start(&app, &["--follow"]);
    let packet = client
        .json("task_context", json!({"task": "deliver", "sources": ["ledger", "mailer"], "format": "json"}));
    assert_eq!(column(&packet["pins"]["sources"], "name"), ["ledger", "mailer"]);
}

#[test]
fn a_source_whose_settings_are_broken_is_left_out_since_they_may_exclude_files() {
    let app = family();
    app.with_source("vault", "//- .ctx.yaml\nexclude: [private\n//- private/key.py\nKEY = 'hidden'");
    let answer = app.across(&["grep", "hidden"]);
    assert_eq!(answer["matches"], json!([]));
    assert!(warning(&answer, "source_unavailable").starts_with("Omitted `vault`"));
}
