//! One knowledge base in a repository of its own, which two others share.

use super::warning;
use crate::support::servers::Service;
use crate::support::{Repo, column};

const CODE: &str = "//- src/main.py\ndef run():\n    return 'NAME'";

/// Both have the same paths and names, and an `origin` that is never reached.
fn pair() -> [Repo; 2] {
    let first = Repo::with(&CODE.replace("NAME", "web"));
    first.git(&["init", "--bare", "../knowledge.git"]);
    let second = first.sibling("api", &CODE.replace("NAME", "api"));
    for (repo, name) in [(&first, "web"), (&second, "api")] {
        repo.git(&["remote", "add", "origin", &format!("git@example.com:acme/{name}.git")]);
        repo.git(&["config", "ctx.remote", "../knowledge.git"]);
    }
    [first, second]
}

fn register(repo: &Repo, name: &str, address: &str) {
    repo.ctx(&["source", "add", name, address, "--at", &repo.git(&["rev-parse", "HEAD"])]);
}

fn share([web, api]: &[Repo; 2]) {
    [web, api, web].iter().for_each(|repo| _ = repo.run(&["sync"]).success());
}

/// What an agent is told about `run`, and what it is asked to recheck.
fn told(repo: &Repo) -> Vec<String> {
    let packet = repo.json(&["context", "run"]);
    let mut texts =
        ["code_knowledge", "claims_to_recheck"].map(|list| column(&packet[list], "text verdict")).concat();
    texts.sort();
    texts
}

#[test]
fn a_source_with_the_address_of_origin_is_self_however_that_is_spelled() {
    let repo = Repo::with(CODE);
    repo.git(&["remote", "add", "origin", "https://token@example.com/Acme/web.git"]);
    repo.git(&["config", "url.https://example.com/.insteadOf", "ex:"]);
    repo.write("../home/.ssh/config", "Host work\n  HostName example.com\n");
    let spellings = [
        ("https://example.com/acme/web", true),
        ("https://EXAMPLE.com:443/acme/web.git/", true),
        ("http://www.example.com/acme/web", true),
        ("git@example.com:acme/web.git", true),
        ("ssh://git@ssh.example.com:2222/acme/web", true),
        ("git://example.com/acme/w%65b.git", true),
        ("ex:acme/web", true),
        ("git@work:acme/web.git", true),
        ("https://example.com:8443/acme/web", false),
        ("https://example.org/acme/web", false),
        ("https://example.com/acme/web2", false),
        ("https://example.com/other/acme/web", false),
        ("https://example.com/scm/acme/web.git", true),
        ("https://example.com/acme/_git/web", true),
        ("https://example.com/acme/v3/web", false),
        ("https://example.com/acme/scm/web", false),
    ];
    for (number, (address, _)) in spellings.iter().enumerate() {
        register(&repo, &format!("s{number:02}"), address);
    }
    let listed = repo.json(&["source", "list"]);
    let found = spellings
        .iter()
        .zip(listed["sources"].as_array().unwrap())
        .map(|((address, _), source)| (*address, source["is_self"] == true));
    assert_eq!(Vec::from_iter(found), spellings);

    let clone = repo.cloned("clone", &[]);
    register(
        &clone,
        "near",
        &repo.path.join("../repo/.git").display().to_string().replacen('/', "file:///", 1),
    );
    assert_eq!(clone.json(&["source", "list"])["sources"][0]["is_self"], true);

    let tip = repo.commit_files("//- new.py\ndef added(): pass");
    let answer = repo.json(&["symbols", "get", "added", "--source=s03", "--worktree"]);
    assert_eq!(column(&serde_json::json!([answer["pins"]]), "source source_commit"), [format!("self {tip}")]);
    assert_eq!(column(&repo.across(&["grep", "def run", "--offline"])["matches"], "source"), ["self"]);
}

#[test]
fn what_each_repository_writes_holds_there_and_nowhere_else() {
    let both @ [web, api] = &pair();
    register(web, "web", "https://example.com/acme/web");
    register(api, "api", "https://example.com/acme/api");
    for (repo, name) in [(web, "web"), (api, "api")] {
        repo.ctx(&["claim", "add", &format!("Paths of {name}"), "--paths=src", "--never-match=print"]);
        repo.ctx(&["claim", "add", &format!("It returns {name}"), "--on=run"]);
    }
    share(both);
    assert_eq!(told(web), ["It returns web holds", "Paths of web holds"]);
    assert_eq!(told(api), ["It returns api holds", "Paths of api holds"]);

    api.commit_files("//- src/main.py\ndef run():\n    print('other')");
    assert_eq!(told(api), ["It returns api recheck", "Paths of api violated"]);
    assert_eq!(api.run(&["check", "--base=HEAD~", "--fail-on=recheck"]).code, Some(1));
    assert_eq!(web.run(&["check", "--fail-on=recheck"]).code, Some(0));
    assert_eq!(api.json(&["context", "run"])["claims_to_recheck"][1]["anchors"][0]["source"], "self");
}

#[test]
fn a_claim_that_was_written_from_elsewhere_is_judged_by_this_clones_own_commit() {
    let both @ [web, api] = &pair();
    web.ctx(&["source", "add", "api", "../api"]);
    web.ctx(&["claim", "add", "It returns api", "--on=run", "--source=api"]);
    share(both);
    assert_eq!((told(web), told(api)), (vec![], vec!["It returns api holds".to_owned()]));
    api.commit_files("//- src/main.py\ndef run():\n    return 1");
    assert_eq!(told(api), ["It returns api recheck"]);
}

#[test]
fn paths_do_not_leak_between_repositories_that_are_not_registered() {
    let both @ [web, api] = &pair();
    web.ctx(&["claim", "add", "Stay small", "--paths=src"]);
    share(both);
    assert_eq!((told(web), told(api)), (vec!["Stay small holds".to_owned()], vec![]));
    assert_eq!(
        column(&api.json(&["claim", "list"])["claims"], "paths paths_source"),
        [r#"["src"] another repository"#]
    );

    let fork = web.cloned("fork", &[]);
    fork.git(&["config", "ctx.remote", "../knowledge.git"]);
    fork.run(&["sync"]).success();
    register(web, "web", "https://example.com/acme/web");
    assert_eq!([told(&fork), told(web)], [["Stay small holds"]; 2]);
}

#[test]
fn records_that_say_self_stay_with_the_repository_that_holds_the_knowledge() {
    let both @ [web, api] = &pair();
    web.git(&["remote", "set-url", "origin", "../knowledge.git"]);
    web.git(&["config", "--unset", "ctx.remote"]);
    web.ctx(&["claim", "add", "Paths of web", "--paths=src"]);
    web.ctx(&["claim", "add", "It returns web", "--on=run"]);
    api.ctx(&["claim", "add", "It returns api", "--on=run"]);
    register(api, "api", "https://example.com/acme/api");
    web.ctx(&["source", "add", "web", "."]);
    share(both);
    assert!(told(web).ends_with(&["It returns web holds".to_owned(), "Paths of web holds".to_owned()]));
    assert_eq!(told(api), ["It returns api holds"]);
    assert_eq!(api.run(&["check", "--fail-on=recheck"]).code, Some(0));
}

#[test]
fn a_folder_of_origin_stays_a_source_at_its_own_commit() {
    let [web, _] = &pair();
    let pinned = web.git(&["rev-parse", "HEAD"]);
    web.ctx(&["source", "add", "core", ".", "--subpath=src"]);
    web.commit_files("//- secret.py\ndef run(): pass");
    let answer = web.json(&["grep", "def run", "--source=core"]);
    assert_eq!(column(&answer["matches"], "path"), ["src/main.py"]);
    assert_eq!(answer["pins"]["source_commit"], pinned);
}

fn approve_a_rule(repo: &Repo) -> String {
    repo.commit_files("//- .ctx.yaml\nreview:\n  agent_claims: review");
    let added = repo.json(&["claim", "add", "Never print", "--paths=src", "--never-match=print"]);
    let id = added["claim"]["id"].as_str().unwrap().to_owned();
    repo.ctx(&["review", "approve", &id, "-m", "Yes", "--reviewer=Ann"]);
    id
}

#[test]
fn a_script_cannot_put_approved_claims_aside_by_changing_a_registration() {
    let [web, api] = &pair();
    web.ctx(&["source", "add", "web", "."]);
    let id = approve_a_rule(web);
    web.run(&["source", "remove", "web"]).fails(1, "approved claims would no longer apply");
    web.ctx(&["claim", "retire", &id, "-m", "Done", "--reviewer=Ann"]);
    web.ctx(&["source", "remove", "web"]);
    assert_eq!(warning(&web.json(&["check"]), "not_checked"), "");

    api.git(&["config", "--unset", "ctx.remote"]);
    let id = approve_a_rule(api);
    api.git(&["config", "ctx.remote", "../knowledge.git"]);
    api.run(&["source", "add", "api", "."]).fails(1, "approved claims would no longer apply");
    api.commit_files("//- .ctx.yaml\nexclude: []");
    for command in [&["source", "add", "api", "."][..], &["check"], &["check", "--base=HEAD~"]] {
        assert!(warning(&api.json(command), "not_checked").contains(&id[..7]), "{command:?}");
    }
}

#[test]
fn check_says_so_when_this_repository_has_lost_its_name() {
    let [web, _] = &pair();
    web.ctx(&["source", "add", "web", "."]);
    web.ctx(&["claim", "add", "Never print", "--paths=src", "--never-match=print"]);
    let said = || warning(&web.json(&["check", "--base=HEAD"]), "not_checked");
    assert_eq!(said(), "");
    web.git(&["remote", "set-url", "origin", "https://example.com/fork/web"]);
    assert!(said().contains("`web` was not checked"));
    assert!(warning(&web.json(&["source", "remove", "web"]), "source_unavailable").contains("still cite it"));
    assert!(said().contains("`web` was not checked"));
}

#[test]
fn each_repository_reviews_its_own_claims() {
    let both @ [web, api] = &pair();
    for (repo, name) in [(web, "web"), (api, "api")] {
        repo.ctx(&["source", "add", name, "."]);
        repo.ctx(&["claim", "add", &format!("Of {name}"), "--on=run", "--kind=safety"]);
    }
    share(both);
    let queue = &web.json(&["review"])["queue"];
    assert_eq!((queue.as_array().unwrap().len(), &queue[0]["claim"]["text"]), (1, &"Of web".into()));
}

#[test]
fn a_service_in_the_repository_of_the_knowledge_reads_the_asking_one_by_its_name() {
    let both @ [web, api] = &pair();
    web.ctx(&["source", "add", "web", "."]);
    api.ctx(&["source", "add", "api", "."]);
    share(both);
    let hub = web.sibling("hub", "//- README.md\nThe hub");
    hub.git(&["config", "ctx.remote", "../knowledge.git"]);
    hub.run(&["sync"]).success();
    hub.ctx(&["source", "add", "web", "../repo"]);
    hub.ctx(&["source", "add", "api", "../api"]);
    let service = Service::start(&hub, &[]);
    let web = web.with_variable("CTX_SERVICE_URL", &format!("http://{}", service.address));
    web.commit_files("//- new.py\npass");
    for sources in [&["--all-sources"][..], &["--source=self", "--source=api"]] {
        let answer = web.json(&[&["grep", "def run", "--access=remote"], sources].concat());
        assert_eq!(column(&answer["matches"], "source"), ["api", "web"]);
        assert!(warning(&answer, "pin_behind").contains("as the source `web`"));
    }
}
