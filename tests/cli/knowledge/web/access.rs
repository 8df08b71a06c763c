//! Who may read and who may write.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use super::Site;
use crate::knowledge::{REF, RETRY};
use crate::support::Repo;

fn waiting() -> (Repo, String) {
    let repo = Repo::shop();
    let id = repo.claim("Tried three times", &["--on", RETRY, "--kind=invariant"]);
    (repo, id)
}

#[test]
fn a_write_needs_the_token_and_a_matching_origin() {
    let (repo, id) = waiting();
    let (site, before) = (Site::open(&repo, &[]), repo.git(&["rev-parse", REF]));
    let (address, form) =
        (site.get("/review").address(), format!("action=approve&id={id}&reason=Typed+words"));
    let wrong_cookie = format!("{}0", site.cookie);
    for cookie in ["", &wrong_cookie] {
        site.send("POST", &address, &[("Cookie", cookie)], &form)
            .has(403, "has read-only access")
            .has(403, "Typed words");
    }
    for origin in ["", "null", "http://example.com", "http://127.0.0.1:1", &format!("https://{}", site.host)]
    {
        site.send("POST", &address, &[("Origin", origin)], &form).has(403, "from the web UI itself");
    }
    site.send("GET", &format!("{address}&{form}"), &[], "").has(200, "Tried three times");
    site.send("PUT", &address, &[], &form).has(405, "GET and POST");
    site.send("POST", &address, &[], &format!("{form}{}", "x".repeat(1 << 20))).has(413, "1 MiB");
    assert_eq!(repo.git(&["rev-parse", REF]), before);

    assert_eq!(site.send("POST", &address, &[], &form).status, 303);
    assert_eq!(repo.state(&id, "status"), "approved");
}

#[test]
fn a_token_is_good_once_and_the_next_one_is_printed() {
    let mut site = Site::start(&Repo::shop(), &[]);
    assert!(site.host.starts_with("127.0.0.1:"));
    let cookie = |site: &Site, entry: &str| site.send("GET", entry, &[], "").header("set-cookie").to_owned();
    assert_eq!(cookie(&site, "/?token=0"), "");
    assert_eq!(cookie(&site, "/?token="), "");
    let first = cookie(&site, &site.entry);
    assert!(first.contains("HttpOnly") && first.contains("SameSite"), "{first}");
    assert_eq!(cookie(&site, &site.entry), "");
    let mut said = BufReader::new(site.process.stderr.take().unwrap()).lines().map(Result::unwrap);
    let next = said.find_map(|line| Some(line.split_once(&site.host)?.1.to_owned())).unwrap();
    assert_eq!(cookie(&site, &next), first);
}

#[test]
fn a_foreign_host_is_refused() {
    let (repo, _) = waiting();
    let site = Site::open(&repo, &[]);
    let address = site.get("/review").address();
    for host in ["example.com", "127.0.0.1.example.com", "localhost.example.com:80", "example.com:80@", ""] {
        let response = site.send("GET", &address, &[("Host", host)], "");
        assert!(response.status == 403 && !response.body.contains("three"), "{host}");
    }
    site.send("GET", &address, &[("Host", "localhost:9000")], "").has(200, "three");
}

#[test]
fn every_response_has_the_content_policy() {
    let (repo, _) = waiting();
    let site = Site::open(&repo, &[]);
    let page = site.get("/review");
    let assets = page.all(r#""(/assets/[^"]+)""#);
    assert_eq!(assets.len(), 3);
    for address in
        assets.iter().map(String::as_str).chain(["/review", "/nowhere", "/code?at=nothing", "/code?page=x"])
    {
        let response = site.get(address);
        let policy = response.header("content-security-policy");
        assert!(
            policy.starts_with("default-src 'none';") && policy.contains("frame-ancestors 'none'"),
            "{address}"
        );
        assert!(
            !policy.contains("unsafe") && response.header("x-content-type-options") == "nosniff",
            "{address}"
        );
    }
}

#[test]
fn what_keeps_it_from_starting_is_said_in_the_terminal() {
    let (repo, taken) = (Repo::shop(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    repo.run(&["web", "--no-open", "--port", &port]).fails(1, &format!("port {port} is already in use"));
    repo.run(&["web", "--no-open", "--at=nothing"]).fails(1, "nothing");
    repo.run(&["web", "--no-open", "--worktree"]).fails(2, "one commit of one source");
    repo.at("..").run(&["web", "--no-open"]).fails(1, "repository");
}

#[test]
fn a_bookmark_does_not_bring_back_what_was_redacted() {
    let (repo, id) = waiting();
    let site = Site::open(&repo, &[]);
    let page = site.get("/knowledge");
    page.has(200, "Tried three times");
    repo.ctx(&["redact", &id, "-m", "A secret", "--reviewer=Reviewer"]);
    for address in [&page.address(), "/knowledge", &format!("/claim?id={id}")] {
        assert!(!site.get(address).body.contains("Tried three"), "{address}");
    }
}
