//! How soon a service stops working once its clients have hung up.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::scratch::{OURS, Scratch};

pub const FLAG: &str = "--cancel";
/// As many as the service runs at once.
const CLIENTS: usize = 16;
/// How long the calls have run when their clients hang up.
const DELAYS_IN_MS: [u64; 7] = [20, 50, 100, 200, 500, 1000, 3000];

/// Prints a row for each tool. The service's log says when a call's thread has ended.
pub fn run(scratch: &Scratch, symbol: &str) -> io::Result<()> {
    scratch.text(OURS, &["symbols", "get", symbol])?;
    let mut service = scratch.command(OURS, &["mcp", "serve", "--http=0"]);
    let mut service = service.env("CTX_LOG", "git_ctx::mcp=debug").stderr(Stdio::piped()).spawn()?;
    let mut log = BufReader::new(service.stderr.take().expect("it is piped")).lines().map_while(Result::ok);
    let address = log.next().unwrap_or_default().replace("Listening on http://", "").replace("/mcp", "");
    let calls = [
        ("code_change_impact", json!({"symbol_id": symbol, "depth": 10})),
        ("code_callgraph_neighborhood", json!({"node_id": symbol, "depth": 10})),
        ("code_relations_search", json!({})),
        ("search", json!({"query": r"\w+\s+\w+\d"})),
        ("task_context", json!({"base": "HEAD~200"})),
    ];
    for (tool, arguments) in calls {
        let mut longest = Duration::ZERO;
        for delay in DELAYS_IN_MS {
            let streams =
                (0..CLIENTS).map(|_| send(&address, tool, &arguments)).collect::<io::Result<Vec<_>>>()?;
            // A call that has not begun never shows in the log.
            let (mut begun, mut ended) = (0, 0);
            while begun < CLIENTS {
                let line = log.next().ok_or(io::ErrorKind::UnexpectedEof)?;
                (begun, ended) =
                    (begun + usize::from(line.ends_with("called")), ended + usize::from(is_end(&line)));
            }
            std::thread::sleep(Duration::from_millis(delay));
            drop(streams);
            let start = Instant::now();
            log.by_ref().filter(|line| is_end(line)).take(CLIENTS - ended).for_each(drop);
            longest = longest.max(start.elapsed());
        }
        println!("| `{tool}` | {} |", longest.as_millis());
    }
    service.kill().and_then(|()| service.wait()).map(drop)
}

fn is_end(line: &str) -> bool {
    line.contains(" call: git_ctx::mcp::handler: close")
}

fn send(address: &str, tool: &str, arguments: &Value) -> io::Result<TcpStream> {
    let params = json!({"name": tool, "arguments": arguments});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
    let headers = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
    let mut stream = TcpStream::connect(address)?;
    let request = format!(
        "POST /mcp HTTP/1.1\r\nHost: {address}\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).map(|()| stream)
}
