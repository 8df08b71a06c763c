//! The service as any MCP client meets it over HTTP.

use serde_json::{Value, json};

use super::{Listener, RECORDED_BOOK, Service, World};
use crate::support::Repo;

const PING: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#;

impl Service {
    fn call(&self, tool: &str, arguments: Value) -> Result<String, String> {
        let params = json!({"name": tool, "arguments": arguments});
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let (status, response) = self.request("POST /mcp", &[], &message.to_string());
        assert!(status == 200 && !response.to_lowercase().contains("mcp-session-id"), "{response}");
        let reply: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        let text = reply["result"]["content"][0]["text"].as_str().unwrap().to_owned();
        if reply["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }
}

#[test]
fn it_fetches_and_serves_only_what_is_registered() {
    let world = World::new();
    let service = Service::start(&world.team.cloned("mirror.git", &["--mirror"]), &["--follow"]);
    let read = |source: &str, path: &str, revision: &str| {
        service.call("read", json!({"source": source, "path": path, "revision": revision}))
    };
    assert!(read("ledger", "core/book.py", "").unwrap().contains(RECORDED_BOOK));
    assert!(read("ledger", "private/keys.py", "").unwrap_err().contains("is not in this commit"));
    assert!(read(&world.url("ledger"), "core/book.py", "").unwrap_err().contains("no source is named"));
    for unrecorded in ["main", &world.ledger.git(&["rev-parse", "main"])] {
        assert!(
            read("ledger", "core/book.py", unrecorded)
                .unwrap_err()
                .contains("not a revision that this server reads")
        );
    }
    assert!(
        !service.call("search", json!({"source": "ledger", "query": "post"})).unwrap().contains("post_key")
    );

    world.team.ctx(&["source", "update", "ledger"]);
    world.team.at("../mirror.git").git(&["fetch"]);
    assert!(read("ledger", "core/book.py", "").unwrap().contains("insert"));
    assert!(read("ledger", "core/book.py", &world.recorded).unwrap().contains(RECORDED_BOOK));
}

#[test]
fn a_wrong_token_host_or_origin_is_refused() {
    let repo = Repo::shop().with_variable("CTX_SERVICE_TOKEN", "right");
    let service =
        Service::start(&repo, &["--allow-host=ctx.example.com", "--allow-origin=https://app.example.com"]);
    let token = "Authorization: Bearer right";
    let cases: [(&[&str], u16); 11] = [
        (&[token], 200),
        (&[], 401),
        (&["Authorization: Bearer righ"], 401),
        (&["Authorization: Bearer right2"], 401),
        (&["Authorization: Basic right"], 401),
        (&[token, "Host: ctx.example.com"], 200),
        (&[token, "Host: other.example.com"], 403),
        (&[token, "Origin: https://app.example.com"], 200),
        (&[token, "Origin: https://app.example.com:8443"], 403),
        (&[token, "Origin: https://other.example.com"], 403),
        (&[token, "Origin: null"], 403),
    ];
    for (headers, status) in cases {
        assert_eq!(service.request("POST /mcp", headers, PING).0, status, "{headers:?}");
    }
    assert_eq!(service.request("GET /health", &[], "").0, 200);
    assert_eq!(service.request("GET /elsewhere", &[token], "").0, 404);
}

#[test]
fn without_a_token_it_stays_on_loopback_and_takes_no_origin() {
    let repo = Repo::shop();
    repo.run(&["mcp", "serve", "--http=0.0.0.0:0"]).fails(2, "needs a token");
    repo.run(&["mcp", "serve", "--http=0", "--allow-host=ctx.example.com"]).fails(2, "needs a token");
    repo.run(&["mcp", "serve", "--http=70000"]).fails(2, "not a valid address");
    let service = Service::start(&repo, &[]);
    assert!(service.address.starts_with("127.0.0.1:"));
    assert_eq!(service.request("POST /mcp", &[], PING).0, 200);
    assert_eq!(service.request("POST /mcp", &["Origin: http://localhost"], PING).0, 403);
    repo.run(&["mcp", "serve", "--http", &service.address]).fails(1, "cannot listen");
}

#[test]
fn size_and_time_are_bounded() {
    let (repo, silent) = (Repo::shop(), Listener::silent());
    repo.ctx(&["source", "add", "slow", &format!("git://{}/x", silent.address), "--at", &"1".repeat(40)]);
    let service = Service::start(&repo, &["--timeout=1"]);
    assert_eq!(service.request("POST /mcp", &[], &" ".repeat((8 << 20) + 1)).0, 413);
    assert_eq!(service.request("POST /mcp", &[], &format!("[{}0]", "0,".repeat(100_000))).0, 400);
    assert_eq!(service.request("POST /mcp", &[&format!("More: {}", "a".repeat(64 << 10))], PING).0, 431);
    assert_eq!(service.request("POST /mcp", &["Content-Length: 100"], "{").0, 408);
    assert!(service.call("list", json!({"source": "slow"})).unwrap_err().contains("time limit of 1 s"));
    assert_eq!(service.request("POST /mcp", &[], PING).0, 200);
}

#[cfg(unix)]
#[test]
fn a_signal_lets_a_request_finish_and_then_ends_it() {
    use std::io::{Read, Write};
    let repo = Repo::shop();
    let mut service = Service::start(&repo, &[]);
    let mut stream = std::net::TcpStream::connect(&service.address).unwrap();
    let headers =
        "Host: localhost\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
    write!(
        stream,
        "POST /mcp HTTP/1.1\r\n{headers}\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        PING.len()
    )
    .unwrap();
    stream.read_exact(&mut [0; 12]).unwrap();
    assert!(
        repo.command("sh")
            .args(["-c", &format!("kill {}", service.process.id())])
            .status()
            .unwrap()
            .success()
    );
    let mut response = String::new();
    stream.write_all(PING.as_bytes()).and_then(|()| stream.read_to_string(&mut response)).unwrap();
    assert!(response.contains("200 OK"), "{response}");
    assert_eq!(service.process.wait().unwrap().code(), Some(0));
}
