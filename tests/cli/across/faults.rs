//! Sources that are fetched: those that are down, slow or gone, moving all at once, and what a remote gets to see.

use super::{APP, LEDGER, MAILER, warning};
use crate::support::servers::Listener;
use crate::support::{Repo, column};

const COMMIT: &str = "--at=0123456789012345678901234567890123456789";

/// The shop, with the ledger and the mailer on a server.
fn served() -> (Repo, Listener) {
    let app = Repo::with(APP);
    let git = Listener::git(&app);
    for (name, files) in [("ledger", LEDGER), ("mailer", MAILER)] {
        app.sibling(name, files).git(&["config", "uploadpack.allowFilter", "true"]);
        app.ctx(&["source", "add", name, &format!("git://{}/{name}", git.address)]);
    }
    (app, git)
}

#[test]
fn sources_are_fetched_once_and_offline_they_cost_a_warning() {
    let (app, git) = served();
    let offline = app.across(&["context", "pay", "--offline"]);
    assert_eq!(offline["evidence"][0]["symbol"], "shop/checkout.py#pay");
    let said = warning(&offline, "source_unavailable");
    assert!(said.contains("Omitted `ledger`") && said.contains("Also omitted: `mailer`"), "{said}");
    assert_eq!(column(&offline["pins"]["sources"], "name"), ["self"]);

    let fetched = app.across(&["context", "post_entry"]);
    assert_eq!(
        (&fetched["evidence"][0]["source"], &fetched["safety"]["network_used"]),
        (&"ledger".into(), &true.into())
    );
    let connections = git.connections();
    assert_eq!(app.across(&["context", "post_entry"])["evidence"], fetched["evidence"]);
    assert_eq!(git.connections(), connections);
}

#[test]
fn a_source_that_is_down_slow_gone_or_broken_costs_a_warning_and_never_the_answer() {
    let (app, git) = served();
    app.run(&["source", "fetch", "--all"]).success();
    let (silent, refusing) = (Listener::silent(), Listener::answering("503 Down"));
    app.git(&["config", "ctx.sourceTimeout", "2"]);
    app.ctx(&["source", "add", "a-slow", &format!("http://{}/x", silent.address), COMMIT]);
    app.ctx(&["source", "add", "down", &format!("http://{}/x", refusing.address), COMMIT]);
    app.ctx(&["source", "add", "gone", &format!("git://{}/ledger", git.address), COMMIT]);
    std::fs::remove_dir_all(app.with_source("moved", MAILER).path).unwrap();

    for command in [&["context", "post_entry"][..], &["grep", "post_entry"], &["change-impact", "post_entry"]]
    {
        let answer = app.across(command);
        assert_eq!(column(&answer["pins"]["sources"], "name"), ["self", "ledger", "mailer"]);
        let said = warning(&answer, "source_unavailable");
        assert!(
            said.contains("took too long") && said.ends_with("Also omitted: `down`, `gone`, `moved`."),
            "{said}"
        );
    }
    assert_eq!(silent.connections(), 1, "a slow remote is not waited for again at once");
}

#[test]
fn updating_all_moves_what_it_can_in_one_commit_and_reports_each_source() {
    let (app, _git) = served();
    app.ctx(&["claim", "add", "Entries are reconciled", "--source=ledger", "--on=post_entry"]);
    let silent = Listener::silent();
    app.git(&["config", "ctx.sourceTimeout", "5"]);
    app.ctx(&["source", "add", "slow", &format!("git://{}/x", silent.address), COMMIT]);
    app.at("../ledger").rewrite("src/ledger/book.py", "return reconcile_journal(entry)", "return None");
    let tips = ["ledger", "mailer"].map(|name| format!("{name} {}", app.at(&format!("../{name}")).commit()));
    let before = app.git(&["rev-parse", "refs/ctx/knowledge"]);

    let outcome = app.run(&["source", "update", "--all", "--format=json"]);
    for line in ["] ledger: done\n", "] mailer: done\n", "[3/3] slow: "] {
        assert!(outcome.stderr.contains(line), "{outcome}");
    }
    let answer: serde_json::Value = serde_json::from_str(&outcome.success()).unwrap();
    assert_eq!(column(&answer["failed"], "name"), ["slow"]);
    assert!(warning(&answer, "source_unavailable").contains("took too long"));
    assert_eq!(column(&answer["sources"][0]["stale_claims"], "text"), ["Entries are reconciled"]);
    assert_eq!(column(&app.json(&["source", "list"])["sources"], "name commit")[..2], tips);
    assert_eq!(app.git(&["rev-parse", "refs/ctx/knowledge~"]), before);

    app.ctx(&["source", "remove", "slow"]);
    assert!(app.run(&["source", "update", "--all"]).success().starts_with("# Moved 0 of 2 sources"));
    app.run(&["source", "update"]).fails(2, "<NAME>");
}

#[test]
fn a_fetched_go_module_is_known_by_its_tag() {
    let app = Repo::with(
        "//- go.mod\nmodule app\nrequire example.com/books v1.4.0\n//- main.go\npackage main\nimport \"example.com/books\"\nfunc main() { books.Open() }",
    );
    let (git, books) = (
        Listener::git(&app),
        app.sibling("books", "//- go.mod\nmodule example.com/books\n//- a.go\npackage books\nfunc Open() {}"),
    );
    books.git(&["tag", "--annotate", "--message=Release", "v1.4.0"]);
    books.commit();
    app.ctx(&["source", "add", "books", &format!("git://{}/books", git.address), "--at=v1.4.0"]);
    let said = || warning(&app.across(&["change-impact", "Open"]), "version_differs");
    assert_eq!(said(), "");
    app.ctx(&["source", "update", "books"]);
    assert!(
        said().starts_with("`go.mod` asks for `example.com/books` at `v1.4.0`, but `books` is read at "),
        "{}",
        said()
    );
}

#[test]
fn no_credentials_reach_another_remote_or_the_knowledge() {
    let app = Repo::with(APP);
    let [(one, heard_by_one), (other, heard_by_other)] = [(); 2].map(|()| Listener::overhearing());
    let [one, other] = [&one, &other].map(|listener| format!("http://{}/", listener.address));
    app.write("../home/.gitconfig", "[http]\nextraHeader = X-Token: global-secret\n");
    app.git(&["config", "http.extraHeader", "X-Token: local-secret"]);
    app.git(&["config", &format!("http.{one}.extraHeader"), "X-Token: scoped-secret"]);
    app.git(&["config", &format!("url.{}.insteadOf", one.replace("//", "//me:typed-secret@")), &one]);
    app.ctx(&["source", "add", "one", &format!("{one}x"), COMMIT]);
    app.ctx(&["source", "add", "other", &format!("{other}x"), COMMIT]);

    let app = app.with_variable("CTX_SERVICE_TOKEN", "service-secret");
    let commands = [
        &["grep", "pay", "--all-sources"][..],
        &["source", "update", "--all"],
        &["source", "fetch", "--all"],
    ];
    let printed: String = commands.iter().map(|command| app.run(command).to_string()).collect();
    assert!(heard_by_one.try_iter().all(|head| head.contains("scoped-secret")));
    let heard = Vec::from_iter(heard_by_other.try_iter());
    assert_eq!(heard.len(), commands.len());
    let stored = app.git(&["log", "--patch", "refs/ctx/knowledge"]);
    for text in heard.iter().chain([&printed, &stored]) {
        assert!(!text.contains("secret") && !text.contains("Authorization"), "{text}");
    }
}

#[test]
fn each_source_has_its_own_share_of_the_cache() {
    let app = super::family();
    app.git(&["config", "ctx.cacheSize", "1"]);
    app.across(&["routes"]);
    assert_eq!(app.json(&["index", "--source=ledger"])["blobs_read"], 0);
    app.ctx(&["index", "--clear"]);
    assert_eq!(app.json(&["index", "--source=ledger"])["blobs_read"], 4);
}
