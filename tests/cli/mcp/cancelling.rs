//! A call that nobody waits for stops. The server's log says so, since no test depends on time.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Repo;
use crate::support::servers::Service;

/// As many as a server runs at once.
const CALLS: usize = 16;
const LOG: &str = "git_ctx::mcp=debug,git_ctx::system=debug";

/// Every function calls thirty others, so a deep walk is long.
fn tangle() -> Repo {
    let repo = Repo::init(&[]);
    for module in 0..100 {
        let calls = |own: usize| {
            (1..=30)
                .map(|step| format!("    m{}.f{}()\n", (module + step * 7) % 100, (own + step) % 20))
                .collect::<String>()
        };
        let imports: String = (0..100).map(|other| format!("import m{other}\n")).collect();
        repo.write(
            &format!("m{module}.py"),
            (0..20).fold(imports, |text, own| format!("{text}def f{own}():\n{}", calls(own))),
        );
    }
    repo.commit();
    repo.ctx(&["index"]);
    repo.with_variable("CTX_LOG", LOG)
}

fn call(id: usize) -> Value {
    let params = json!({"name": "code_change_impact", "arguments": {"symbol_id": "m0.py#f0", "depth": 10}});
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
}

/// Reads on until [`CALLS`] lines have had `words`, and gives all that it has read.
fn until(log: &mut impl BufRead, words: &str) -> String {
    let mut text = String::new();
    while text.matches(words).count() < CALLS {
        assert!(log.read_line(&mut text).unwrap() > 0, "{text}");
    }
    text
}

#[track_caller]
fn assert_all_stop(log: impl Read, give_up: impl FnOnce()) {
    let mut log = BufReader::new(log);
    let begun = until(&mut log, "called");
    give_up();
    let ended = begun + &until(&mut log, " call: git_ctx::mcp::handler: close");
    assert_eq!(ended.matches("stopped, because the request was cancelled").count(), CALLS, "{ended}");
}

#[test]
fn a_call_stops_when_it_is_cancelled_hung_up_on_or_out_of_time() {
    let repo = tangle();
    let mut command = repo.ctx_command(&["mcp", "serve"]);
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": 99, "method": "initialize", "params": hello}))
        .unwrap();
    (0..CALLS).for_each(|id| writeln!(input, "{}", call(id)).unwrap());
    let cancel =
        |id| json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
    assert_all_stop(server.stderr.take().unwrap(), || {
        (0..CALLS).for_each(|id| writeln!(input, "{}", cancel(id)).unwrap())
    });
    drop(input);
    assert!(server.wait().unwrap().success());

    for (timeout, hangs_up) in [("--timeout=600", true), ("--timeout=1", false)] {
        let mut service = Service::start(&repo, &[timeout]);
        let mut streams: Vec<_> =
            (0..CALLS).map(|id| service.send("POST /mcp", &[], &call(id).to_string())).collect();
        assert_all_stop(service.process.stderr.take().unwrap(), || streams.retain(|_| !hangs_up));
    }
}
