//! Local access: what is fetched into the private store, and when.

use super::super::{claim_path, findings, written};
use super::{Listener, RECORDED_BOOK, World, source};
use crate::support::{Repo, column, warning_codes};

#[test]
fn each_read_fetches_only_the_blobs_that_it_needs() {
    let world = World::new();
    let client = world.client("client");
    assert_eq!(column(&client.json(&["ls", "core", "--source=ledger"])["entries"], "path").len(), 3);
    assert_eq!(world.stored_files(&client), [""; 0]);
    client.reads_recorded_code(&[]);
    assert_eq!(world.stored_files(&client), ["core/book.py"]);
    assert_eq!(client.json(&["grep", "def", "core/deep", "--source=ledger"])["total"], 1);
    assert_eq!(world.stored_files(&client), ["core/book.py", "core/deep/audit.py"]);
    client.run(&["read", "private/keys.py", "--source=ledger"]).fails_with_answer("is not in this commit");

    let before = world.git.connections();
    let packet = client.json(&["context", "post an entry", "--source=ledger"]);
    assert_eq!(world.stored_files(&client), ["core/book.py", "core/deep/audit.py", "core/journal.py"]);
    assert_eq!(written(&packet["code_knowledge"]), ["Entries are only appended"]);
    assert_eq!([&packet["safety"]["network_used"], &packet["safety"]["hosted_service_used"]], [true, false]);
    assert_eq!(client.json(&["context", "post", "--source=ledger"])["safety"]["network_used"], false);
    assert_eq!(world.git.connections(), before + 1);
    assert_eq!(client.git(&["rev-parse", "--is-shallow-repository"]), "false");
    assert_eq!(client.git(&["for-each-ref", "refs/ctx"]).lines().count(), 1);
}

#[test]
fn a_fetched_source_answers_as_its_clone_does() {
    let world = World::new();
    let (fetching, mapping) = (world.client("fetching"), world.client("mapping"));
    mapping.ctx(&["source", "add", "ledger", "../ledger"]);
    for read in [
        &["symbols", "get", "post"][..],
        &["change-impact", "append"],
        &["describe"],
        &["ls", "-r"],
        &["check"],
    ] {
        let read = [read, &["--source=ledger"]].concat();
        assert_eq!(fetching.ctx(&read), mapping.ctx(&read), "{read:?}");
    }
}

#[test]
fn knowledge_and_context_without_a_source_fetch_nothing() {
    let world = World::new();
    let (client, before) = (world.client("client"), world.git.connections());
    for read in
        [&["page", "read", "flow"][..], &["context", "posting is final"], &["check"], &["claim", "list"]]
    {
        assert!(warning_codes(&client.json(read)).contains(&"source_unavailable".to_owned()), "{read:?}");
    }
    assert_eq!(world.git.connections(), before);
    assert_eq!(client.json(&["source", "fetch", "ledger"])["blobs_fetched"], 3);
    let page = client.json(&["page", "read", "flow", "--offline"]);
    assert_eq!(
        column(&page["files"][0]["references"], "source freshness"),
        ["ledger fresh", "mailer unknown"]
    );
    assert_eq!(
        column(&client.json(&["source", "list"])["sources"], "name available"),
        ["ledger true", "mailer false"]
    );
    client.ctx(&["source", "remove", "ledger"]);
    assert_eq!(world.stored_files(&client), [""; 0]);
}

#[test]
fn a_server_without_filters_sends_one_whole_commit() {
    let world = World::new();
    world.ledger.git(&["config", "uploadpack.allowFilter", "false"]);
    let client = world.client("client");
    client.reads_recorded_code(&[]);
    assert_eq!(world.stored_files(&client).len(), 4);
    client.run(&["read", "private/keys.py", "--source=ledger"]).fails_with_answer("is not in this commit");
}

#[test]
fn a_commit_that_the_remote_has_lost_is_an_error() {
    let world = World::new();
    world.lose_recorded_commit();
    let (client, lost) = (world.client("client"), format!("does not have commit {}", world.recorded));
    for read in [&["read", "core/book.py"][..], &["context", "post"], &["grep", "post"]] {
        client.run(&[read, &["--source=ledger"]].concat()).fails(1, &lost);
    }
    client.run(&["source", "fetch", "ledger"]).fails(1, &lost);
    assert_eq!(written(&client.json(&["source", "update", "ledger"])["stale_claims"]).len(), 2);
    client.refuses(&["source", "update", "ledger", "--at", &world.recorded], "", 1, &lost);
}

#[test]
fn branches_and_tags_are_resolved_on_the_remote() {
    let world = World::new();
    let (team, url) = (&world.team, world.url("ledger"));
    world.ledger.git(&["tag", "--annotate", "--message=One", "v1", &world.recorded]);
    world.ledger.git(&["branch", "old/main", &world.recorded]);
    let commit = |name: &str, at: &str| {
        team.json(&["source", "add", name, &url, "--at", at])["source"]["commit"].take()
    };
    assert_eq!(commit("tagged", "v1"), world.recorded);
    assert_eq!(commit("tip", "main"), world.ledger.git(&["rev-parse", "main"]));
    assert!(team.ctx(&["read", "core/book.py", "--source=ledger", "--at=main"]).contains("insert"));
    team.refuses(&["source", "add", "x", &url, "--at=absent"], "", 1, "has no branch or tag `absent`");
    team.refuses(&["source", "add", "x", &url, "--subpath=absent"], "", 1, "is not a directory");
    team.refuses(&["source", "add", "x", &world.url("absent")], "", 1, "cannot fetch from");
    team.refuses(&["source", "add", "x", &url, "--offline"], "", 1, "--offline");
}

#[test]
fn an_update_lists_what_goes_stale_and_sees_through_formatting_and_moves() {
    let world = World::new();
    let client = world.client("client");
    let updated = client.json(&["source", "update", "ledger"]);
    assert_eq!(updated["previous_commit"], world.recorded);
    assert_eq!(
        column(&updated["stale_claims"], "freshness text"),
        ["changed ", "changed Entries are only appended"]
    );
    assert_eq!(column(&updated["stale_sections"], "section"), ["posting"]);
    assert_eq!(findings(&client, &["check"])["total"], 3);
    assert_eq!(world.stored_files(&client), ["core/book.py"]);
    world.ledger.commit();
    assert_eq!(written(&client.json(&["source", "update", "ledger"])["stale_claims"]), [""; 0]);

    world.ledger.replace("core/book.py", "return insert(entry)", "return append( entry )");
    world.ledger.git(&["mv", "core/book.py", "core/books.py"]);
    world.ledger.commit();
    let other = world.client("other");
    assert_eq!(written(&other.json(&["source", "update", "ledger"])["stale_claims"]), [""; 0]);
    assert_eq!(column(&other.json(&["claim", "list"])["claims"], "freshness"), ["moved", "moved"]);
}

#[test]
fn code_that_may_be_in_a_file_not_fetched_is_not_called_gone() {
    let world = World::new();
    world.ledger.git(&["mv", "core/book.py", "core/books.py"]);
    world.ledger.commit();
    world.team.ctx(&["source", "update", "ledger"]);
    let client = world.client("client");
    client.ctx(&["ls", "--source=ledger"]);
    assert_eq!(column(&client.json(&["claim", "list"])["claims"], "freshness"), ["unknown", "unknown"]);
}

#[test]
fn a_bundle_inside_a_source_stays_hidden_though_its_mark_was_not_fetched() {
    let world = World::new();
    let id = world.team.claim("Withheld", &["--on=Payout.retry", "--kind=safety"]);
    world.team.ctx(&["export", "../ledger/core/backup"]);
    world.ledger.commit();
    world.team.ctx(&["source", "update", "ledger"]);
    let path = format!("core/backup/{}", claim_path(&id));
    world.client("one").run(&["read", &path, "--source=ledger"]).fails_with_answer("is not in this commit");
    assert_eq!(world.client("two").json(&["grep", "Withheld", "--source=ledger"])["total"], 0);
    assert!(!world.client("three").ctx(&["ls", "-r", "--source=ledger"]).contains("backup"));
}

#[test]
fn readers_that_race_for_one_store_all_answer() {
    let world = World::new();
    let client = world.client("client");
    let spawn = |_| {
        let mut command = client.ctx_command(&["grep", "return", "--source=ledger"]);
        command.stdout(std::process::Stdio::piped()).spawn().unwrap()
    };
    for reader in (0..4).map(spawn).collect::<Vec<_>>() {
        assert!(
            String::from_utf8(reader.wait_with_output().unwrap().stdout).unwrap().contains(RECORDED_BOOK)
        );
    }
}

#[test]
fn a_source_may_use_another_hash_and_the_clones_own_settings() {
    let team = Repo::shop();
    team.git(&["init", "--object-format=sha256", "--initial-branch=main", "../wide"]);
    source(&team, "wide", "//- a.py\ndef wide(): pass");
    team.git(&["config", &format!("url.file://{}/.insteadOf", team.at("..").path.display()), "company:"]);
    team.refuses(&["source", "add", "wide", "company:wide"], "", 1, "protocol.file.allow");
    team.git(&["config", "protocol.file.allow", "always"]);
    team.ctx(&["source", "add", "wide", "company:wide"]);
    assert_eq!(team.json(&["symbols", "get", "wide", "--source=wide"])["symbol"]["id"], "a.py#wide");
}

#[test]
fn a_remote_that_wants_a_password_fails_without_asking() {
    let (team, host) = (Repo::shop(), Listener::answering("401 Unauthorized\r\nWWW-Authenticate: Basic"));
    team.refuses(&["source", "add", "x", &format!("http://{}/x", host.address)], "", 1, "prompts disabled");
}

#[test]
fn a_dangerous_address_is_refused_when_it_is_added_and_when_it_arrives() {
    let world = World::new();
    let (team, host, before) = (&world.team, &world.git.address, world.git.connections());
    let addresses = [
        ("ext::sh -c touch% hunter2".to_owned(), "remote helper"),
        ("--upload-pack=touch hunter2".to_owned(), "dash"),
        ("ssh://-oProxyCommand=hunter2/x".to_owned(), "dash"),
        (format!("http://user:hunter2@{host}/x"), "credentials"),
        (format!("http://user:hunter2/more@{host}/x"), "credentials"),
        (format!("user:hunter2@{host}/x"), "credentials"),
    ];
    for (address, words) in addresses {
        let added = team.run(&["source", "add", "x", "--", &address]);
        added.fails(1, words);
        team.store("sources/y.yaml", &format!("remote: '{address}'\ncommit: {}\n", world.recorded));
        let read = team.run(&["ls", "--source=y"]);
        read.fails(1, words);
        let said = format!("{added}{read}{}{}", team.run(&["source", "list"]), team.run(&["check"]));
        assert!(!said.contains("hunter2"), "{said}");
    }
    assert_eq!(world.git.connections(), before);
}

#[test]
fn a_partial_clone_reports_what_it_lacks_until_index_fetches_it() {
    let world = World::new();
    world.team.git(&["clone", "--filter=blob:none", "--no-checkout", &world.url("ledger"), "../partial"]);
    let (partial, before) = (world.team.at("../partial"), world.git.connections());
    assert_eq!(partial.json(&["describe"])["counts"]["skipped"], 4);
    partial.run(&["read", "core/book.py"]).fails_with_answer("`git ctx index` fetches");
    for mode in ["--offline", "--access=remote"] {
        assert_eq!(warning_codes(&partial.json(&["index", mode])), ["source_unavailable"]);
    }
    assert_eq!(world.git.connections(), before);
    let indexed = partial.json(&["index"]);
    assert_eq!([&indexed["blobs_fetched"], &indexed["skipped"]], [4, 0]);
    assert_eq!(world.git.connections(), before + 1);
}

#[test]
fn a_missing_commit_of_the_own_code_comes_from_the_knowledge_remote() {
    let world = World::new();
    world.team.git(&["clone", "--depth=1", &world.url("ledger"), "../shallow"]);
    let (shallow, at) = (world.team.at("../shallow"), format!("--at={}", world.recorded));
    let before = world.git.connections();
    shallow.run(&["context", "post", &at]).fails(1, "--source self");
    assert_eq!(world.git.connections(), before);
    assert!(shallow.ctx(&["read", "core/book.py", &at]).contains(RECORDED_BOOK));
    assert!(shallow.ctx(&["context", "post", &at, "--source=self"]).contains(RECORDED_BOOK));
    assert_eq!(shallow.git(&["rev-list", "--all", "--count"]), "1");
}
