//! Where each access mode gets missing code and knowledge from, and where it never goes.

use serde_json::Value;

use super::super::written;
use super::{Listener, RECORDED_BOOK, World};
use crate::support::{READS, column, warning_codes};

const BOOK: [&str; 3] = ["read", "core/book.py", "--source=ledger"];
const PACKET: [&str; 3] = ["context", "entries are appended", "--source=ledger"];

fn safety(packet: &Value) -> String {
    column(&Value::from([packet["safety"].clone()]), "network_used hosted_service_used").remove(0)
}

#[test]
fn every_mode_gives_the_recorded_commit_and_goes_only_where_it_may() {
    let world = World::new();
    let service = world.service(&[], &[]);
    for (mode, calls_service) in [("auto", true), ("remote", true), ("local", false)] {
        let (front, before) = (Listener::in_front_of(&service.address), world.git.connections());
        let client =
            world.client(mode).using(&front.address).with_variable("CONTEXT_QUERY_ACCESS_MODE", mode);
        client.reads_recorded_code(&[]);
        let packet = client.json(&PACKET);
        assert_eq!(packet["pins"]["source_commit"], world.recorded);
        assert_eq!(safety(&packet), format!("true {calls_service}"));
        assert_eq!(front.connections() > 0, calls_service, "{mode}");
        assert_eq!([world.git.connections() > before, client.has_store()], [!calls_service; 2], "{mode}");
    }
}

#[test]
fn auto_takes_what_is_local_first_and_context_stays_at_home() {
    let world = World::new();
    let front = Listener::answering("500 Oops");
    let client = world.client("client").using(&front.address);
    client.ctx(&["source", "fetch", "ledger"]);
    assert_eq!(safety(&client.json(&PACKET)), "false false");
    assert_eq!(safety(&client.json(&["context", "mail follows"])), "false false");
    client.all_answers(&[]);
    assert_eq!(front.connections(), 0);
}

#[test]
fn when_the_service_is_down_remote_gives_what_it_has_and_auto_fetches() {
    let world = World::new();
    // The port of a connection's own end refuses others, and no other test can take it.
    let other = Listener::silent();
    let held = std::net::TcpStream::connect(&other.address).unwrap();
    let address = held.local_addr().unwrap().to_string();
    let (client, before) = (world.client("client").using(&address), world.git.connections());
    let remote = client.with_variable("CONTEXT_QUERY_ACCESS_MODE", "remote");

    let page = remote.json(&["page", "read", "flow"]);
    assert!(page["files"][0]["text"].as_str().unwrap().contains("Posting is final."));
    assert_eq!(warning_codes(&page), ["source_unavailable"]);
    let packet = remote.json(&PACKET);
    assert_eq!(written(&packet["code_knowledge"]), ["Entries are only appended"]);
    assert_eq!(
        (warning_codes(&packet), safety(&packet)),
        (vec!["source_unavailable".to_owned()], "true false".to_owned())
    );
    for read in [&BOOK[..], &["grep", "post", "--source=ledger"]] {
        let outcome = remote.run(&[read, &["--format=json"]].concat());
        outcome.fails_with_answer("does not answer");
        assert_eq!(warning_codes(&serde_json::from_str(&outcome.stdout).unwrap()), ["source_unavailable"]);
    }
    remote.run(&["source", "fetch", "ledger"]).fails(1, "never fetches");
    assert_eq!((world.git.connections(), client.has_store()), (before, false));

    assert_eq!(warning_codes(&remote.json(&[&BOOK[..], &["--access=auto"]].concat())), [""; 0]);
    let kept = remote.json(&BOOK);
    assert!(kept["files"][0]["text"].as_str().unwrap().contains(RECORDED_BOOK));
    assert_eq!(warning_codes(&kept), ["source_unavailable"]);
}

#[test]
fn offline_opens_no_connection_whatever_the_mode() {
    let world = World::new();
    let front = Listener::answering("500 Oops");
    let (client, before) = (world.client("client").using(&front.address), world.git.connections());
    client.git(&["remote", "set-url", "origin", &world.url("repo")]);
    for mode in ["--access=auto", "--access=remote", "--access=local"] {
        let run = |arguments: &[&str]| client.run(&[arguments, &["--offline", mode]].concat());
        run(&BOOK).fails_with_answer("--offline");
        assert!(run(&PACKET).success().contains("source_unavailable"));
        for refused in [&["sync"][..], &["source", "fetch", "ledger"], &["source", "update", "ledger"]] {
            run(refused).fails(1, "--offline");
        }
        assert!(run(&["init"]).success().contains("not_synced"));
    }
    world
        .outside()
        .using(&front.address)
        .run(&["page", "list", "--offline"])
        .fails(1, "not a git repository");
    assert_eq!((front.connections(), world.git.connections()), (0, before));
    client.with_variable("CONTEXT_QUERY_ACCESS_MODE", "online").run(&BOOK).fails(2, "auto, remote or local");
}

#[test]
fn outside_a_repository_the_service_prints_what_a_clone_would() {
    let world = World::new();
    let service = world.service(&[], &[]);
    let (outside, team) = (world.outside().using(&service.address), &world.team);
    let others: [&[&str]; 7] = [
        &["page", "read", "flow"],
        &["page", "list"],
        &["source", "list"],
        &["claim", "list", "--filter=usable"],
        &["grep", "final", "--source=knowledge"],
        &["symbols", "get", "post", "--source=ledger", "--format=mermaid"],
        &["read", "core/book.py", "absent.py", "--source=ledger"],
    ];
    for read in READS.iter().filter(|read| read[0] != "proof").chain(&others) {
        assert_eq!(outside.run(read).to_string(), team.run(read).to_string(), "{read:?}");
    }
    assert_eq!(
        outside.json(&["symbols", "get", "Payout.retry"]),
        team.json(&["symbols", "get", "Payout.retry"])
    );
    assert_eq!(safety(&outside.json(&PACKET)), "true true");
    assert!(!outside.ctx(&PACKET).contains("Awaits review"));
    outside.run(&["claim", "list"]).fails(1, "not a git repository");
    outside.run(&["symbols", "get", "absent"]).fails(1, "absent");
    outside.run(&["context"]).fails(2, "no task");
    outside
        .run(&["read", "manifest.yaml", "--at=refs/ctx/knowledge"])
        .fails(1, "not a revision that this server reads");
    outside
        .run(&["page", "list", "--knowledge=0123456789"])
        .fails(1, "this server reads the knowledge commit");
    assert_eq!(std::fs::read_dir(&outside.path).unwrap().count(), 0);

    std::fs::create_dir_all(team.home()).unwrap();
    team.git(&["config", "--global", "ctx.service", &format!("http://{}/mcp/", service.address)]);
    world.outside().with_variable("PATH", "").reads_recorded_code(&[]);
}

#[test]
fn a_clone_without_the_ref_reads_the_services_knowledge_at_its_own_commit() {
    let world = World::new();
    world.team.claim("Retries are capped", &["--on=Payout.retry"]);
    world.team.page("own", &super::section("retry", "About retries."));
    world.team.ctx(&["page", "cite", "own", "retry", "--on=Payout.retry"]);
    let service = world.service(&[], &[]);
    let clone = world.team.cloned("bare-of-knowledge", &[]).using(&service.address);
    clone.reads_recorded_code(&[]);
    clone.write("shop/payouts.py", "edited");
    let details = clone.json(&["symbols", "get", "Payout.retry"]);
    assert_eq!(written(&details["code_knowledge"]), ["Retries are capped"]);
    assert!(warning_codes(&details).contains(&"worktree_differs".to_owned()));
    assert!(clone.json(&["context", "retry"])["pins"]["knowledge_commit"].is_null());
    assert!(clone.ctx(&["context", "retry", "--access=remote"]).contains("Retries are capped"));

    // The service's own HEAD must not stand in for a commit that only this clone has.
    clone.git(&["checkout", "."]);
    let unpushed = clone.commit();
    let page = clone.json(&["page", "read", "own"]);
    assert_eq!(page["pins"]["source_commit"], unpushed);
    assert_eq!(column(&page["files"][0]["references"], "freshness"), ["unknown"]);
    let details = clone.json(&["symbols", "get", "Payout.retry"]);
    assert!(details["pins"]["knowledge_commit"].is_null());
    assert!(warning_codes(&details).contains(&"source_unavailable".to_owned()));
    clone.run(&["symbols", "get", "absent"]).fails(1, "absent");
    assert_eq!(clone.git(&["for-each-ref", "refs/ctx"]), "");
}

#[test]
fn one_answer_never_mixes_two_knowledge_commits() {
    let world = World::new();
    let behind = world.client("behind");
    world.team.ctx(&["source", "update", "ledger"]);
    world.team.ctx(&["source", "update", "mailer"]);
    let service = world.service(&[], &[]);
    let (behind, own) = (behind.using(&service.address), behind.git(&["rev-parse", super::REF]));
    behind.reads_recorded_code(&["--access=remote"]);
    assert_eq!(behind.json(&BOOK)["pins"]["knowledge_commit"], own);

    let packet = behind.json(&[&PACKET[..], &["--access=remote"]].concat());
    assert_eq!(packet["pins"]["knowledge_commit"], own);
    assert!(packet["warnings"].to_string().contains("this server reads the knowledge commit"), "{packet}");
    assert!(!behind.has_store());
    let packet = behind.json(&PACKET);
    assert_eq!(
        column(&Value::from([packet["pins"].clone()]), "source_commit knowledge_commit"),
        [format!("{} {own}", world.recorded)]
    );
    assert!(packet["evidence"].to_string().contains(RECORDED_BOOK));
}

#[test]
fn the_token_goes_only_to_the_configured_address() {
    let world = World::new();
    let service = world.service(&[("CTX_SERVICE_TOKEN", "right")], &[]);
    let outside = world.outside().using(&service.address);
    outside.run(&BOOK).fails(1, "put its token in CTX_SERVICE_TOKEN");
    outside.with_variable("CTX_SERVICE_TOKEN", "wrong").run(&BOOK).fails(1, "does not accept the token");
    world.client("client").using(&service.address).reads_recorded_code(&[]);

    let (outside, elsewhere) =
        (outside.with_variable("CTX_SERVICE_TOKEN", "right\n"), Listener::answering("200 OK"));
    outside.with_variable("ALL_PROXY", &format!("http://{}", elsewhere.address)).reads_recorded_code(&[]);
    let moved = Listener::answering(&format!("307 Moved\r\nLocation: http://{}/mcp", elsewhere.address));
    outside.using(&moved.address).run(&BOOK).fails(1, "redirects are not followed");
    let outcome = outside.using(&format!("user:hunter2@{}", elsewhere.address)).run(&BOOK);
    outcome.fails(1, "must not contain credentials");
    assert!(!outcome.stderr.contains("hunter2") && elsewhere.connections() == 0);
}
